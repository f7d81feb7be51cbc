"""Lays a rule file over its base and its libraries, giving one set of named parts.

A name belongs to its file. Each file sees its own parts and those of the files that it builds on,
and its own hide theirs. If `house.cardrules` extends `base`, and both declare `track bonus`:

    rules.parts    {"base.bonus": the base's, "bonus": the variant's}
    rules.key(n)   "base.bonus" for a name written in the base, and "bonus" in the variant

The user's file keeps the plain name, so a base can gain any part without changing a variant.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Source, Span, closest, listed
from cardrules.decks.deck import Deck
from cardrules.decks.standard import WORDS
from cardrules.ir.program import own_name
from cardrules.loading.files import Files, Kind
from cardrules.loading.migrations import Dialect
from cardrules.syntax import nodes

LANGUAGE = 1
BROUGHT_IN = "brought in here"
DECKS_OWN = (
    "A deck's own field cannot be changed: declare one with a new name, and `replace` the parts"
    " that should use it"
)
# Without these lines, every later problem would be a guess.
_FOUNDATIONS = {"extends", "use", "deck", "game", "library"}


@dataclass
class Rules:
    source: Source
    title: nodes.Title | None = None
    # `players`, `teams`, `deck`, `play`, `aim`, `scores` and `effects`, which a game has one of.
    settings: dict[str, nodes.Part] = field(default_factory=dict)
    parts: dict[str, nodes.Part] = field(default_factory=dict)
    hooks: dict[str, list[nodes.Hook]] = field(default_factory=dict)
    # Each `replace option deck_1 = …`. No line declares the option for a seat's deck.
    deck_defaults: dict[str, nodes.Option] = field(default_factory=dict)
    after_effects: list[nodes.Hook] = field(default_factory=list)
    # Each cell of effects that has been read, with its place in the sheet and what to call it.
    cells: dict[Source, Label] = field(default_factory=dict)
    texts: list[nodes.Texts] = field(default_factory=list)
    tips: list[nodes.Tip] = field(default_factory=list)
    table: list[nodes.TableLine] = field(default_factory=list)
    face: list[nodes.FaceLine] = field(default_factory=list)
    # Words that `add WORD to FIELD` puts beside a field's own.
    added_words: dict[str, list[nodes.Name]] = field(default_factory=dict)
    # Those of `source` alone.
    examples: list[nodes.Example] = field(default_factory=list)
    # Bases and libraries come before the files that name them.
    trees: dict[Source, nodes.RuleFile] = field(default_factory=dict)
    libraries: set[Source] = field(default_factory=set)
    # For each other file, the `extends` or `use` of `source` that leads to it.
    links: dict[Source, Span] = field(default_factory=dict)
    replaced: dict[str, nodes.Part] = field(default_factory=dict)
    removed: dict[str, Span] = field(default_factory=dict)
    # Words of declarations that could not be read.
    unread: set[str] = field(default_factory=set)

    # For each file, the key in `parts` of each name that it can see, and the files that it sees.
    visible: dict[Source, dict[str, str]] = field(default_factory=dict)
    sees: dict[Source, set[Source]] = field(default_factory=dict)
    # Where two files have one name, the higher rank wins: a user's file, and then the later one.
    ranks: dict[Source, tuple[bool, int]] = field(default_factory=dict)
    # The keys of the parts that each part hides.
    hidden: dict[str, list[str]] = field(default_factory=dict)
    # A part that was removed and declared afresh hands its uses to the new one.
    successors: dict[str, str] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    # The deck files in play, as they were read.
    decks: dict[Source, Deck] = field(default_factory=dict)

    def key(self, name: nodes.Name) -> str:
        """The key of the part that the name's own file means by it; failing that, the name."""
        key = self.visible.get(name.span.source, {}).get(name.text, name.text)
        while key in self.successors:
            key = self.successors[key]
        return key

    def can_see(self, name: nodes.Name) -> bool:
        own = self.visible.get(name.span.source, ())
        return name.text in own or name.text in self.dialect.shared_names

    def add_cell(self, cell: Source, place: Label) -> None:
        """A card's effects see the same names as the file that has the `deck` line."""
        home = self.settings["deck"].span.source
        self.cells[cell], self.visible[cell] = place, self.visible[home]
        self.sees[cell], self.ranks[cell] = self.sees[home] | {cell}, self.ranks[home]

    @property
    def is_library(self) -> bool:
        return self.source in self.libraries

    def linked(self, problem: Problem) -> Problem:
        """A problem in a base or a library also names the line of this file that brought it in."""
        link = self.links.get(problem.span.source)
        if link is None or any(label.span.source is self.source for label in problem.labels):
            return problem
        return replace(problem, labels=(*problem.labels, Label(link, BROUGHT_IN)))


def kind_of(part: nodes.Part) -> str:
    """What the manual calls such a part."""
    if isinstance(part, nodes.CardField | nodes.CardDefine):
        return "card field"
    if isinstance(part, nodes.CardTrack | nodes.CardEffects):
        return "track" if isinstance(part, nodes.CardTrack) else "effect"
    return part.name.text if is_setting(part) else type(part).__name__.lower()


def merge(source: Source, files: Files) -> tuple[Rules, list[Problem]]:
    """Raises `RulesError` when too little can be read to go on."""
    merger = _Merger(Rules(source, dialect=files.dialect), files)
    try:
        merger.read(source, None, is_users=True)
        for tree in merger.rules.trees.values():
            merger.apply(tree)
    except RulesError as error:
        raise RulesError(map(merger.rules.linked, merger.problems + error.problems)) from None
    return merger.rules, merger.problems


def is_setting(part: nodes.Part) -> bool:
    """Whether it is one of those that a game has one of, and so is named by its keyword."""
    decks = nodes.Deck | nodes.ListedDeck
    return isinstance(part, nodes.Players | nodes.Formula | decks | nodes.Play | nodes.InPlay)


def parts_of(declaration: nodes.Declaration) -> tuple[nodes.Part, ...]:
    if isinstance(declaration, nodes.CardFields):
        return declaration.fields
    return (declaration,) if isinstance(declaration, nodes.Part) else ()


class _Merger:
    def __init__(self, rules: Rules, files: Files) -> None:
        self.rules = rules
        self.files = files
        self.problems: list[Problem] = []
        self.open: list[Source] = []
        self.built_on: dict[Source, list[Source]] = {}
        self.homes: dict[str, Source] = {}

    def refuse(self, code: str, message: str, span: Span, help: str, *labels: Label) -> None:
        self.problems.append(Problem(code, message, span, help, labels=labels))

    def read(self, source: Source, wanted: tuple[Kind, Span] | None, is_users: bool) -> None:
        """Parses the file and all that it builds on. Those come first in `rules.trees`."""
        self.built_on[source] = []
        tree, problems = self.files.parse(source)
        self.problems += problems
        self.rules.unread |= tree.unread
        title = self.heading(tree, bool(problems))
        if wanted and title.library != (wanted[0] == "library"):
            right = "`use` it" if title.library else "a game is built on with `extends`"
            self.refuse("bad-override", f"this file is no {wanted[0]}", wanted[1], right)
            raise RulesError([])
        self.open.append(source)
        if title.base:
            self.bring(title.base, "game", is_users)
        for use in tree.declarations:
            if isinstance(use, nodes.Use):
                self.bring(use.reference, "library", is_users)
        self.open.pop()
        self.rules.trees[source] = tree
        self.rules.ranks[source] = is_users, len(self.rules.trees)
        if title.library:
            self.rules.libraries.add(source)
        if not self.open:
            self.rules.title = title

    def heading(self, tree: nodes.RuleFile, damaged: bool) -> nodes.Title:
        versions = [line for line in tree.declarations if isinstance(line, nodes.Language)]
        titles = [line for line in tree.declarations if isinstance(line, nodes.Title)]
        if versions and versions[0].version.value != LANGUAGE:
            message = f"this cardrules reads only language {LANGUAGE}"
            advice = f"write `language {LANGUAGE}`, or install a newer cardrules"
            # Whatever else failed to parse may be right in that language.
            self.problems.clear()
            self.refuse("bad-heading", message, versions[0].version.span, advice)
            raise RulesError([])
        if not tree.declarations and not damaged:
            advice = "`cardrules new NAME` writes a game to start from"
            self.refuse("bad-heading", "there are no rules in this file", tree.span, advice)
            raise RulesError([])
        if not versions and not damaged:
            message = "a rule file starts by saying which language it is in"
            self.refuse("bad-heading", message, tree.span, "put `language 1` on the first line")
        if not titles and not damaged:
            advice = 'add `game "Its Name"` below `language 1`'
            self.refuse("bad-heading", "this file does not name its game", tree.span, advice)
        for again in (*versions[1:], *titles[1:]):
            self.refuse("bad-heading", "a file says this only once", again.span, "delete one")
        if not titles or tree.unread & _FOUNDATIONS:
            raise RulesError([])
        return titles[0]

    def bring(self, reference: nodes.Name | nodes.Quoted, kind: Kind, is_users: bool) -> None:
        source = self.files.named(reference, kind)
        self.built_on[reference.span.source].append(source)
        if source in self.open:
            message = f"`{reference.text}` leads back to this file"
            self.refuse("circular", message, reference.span, "a file cannot be built on itself")
            raise RulesError([])
        if len(self.open) > limits.EXTENDS_DEPTH:
            message = f"files are built on each other more than {limits.EXTENDS_DEPTH} deep"
            self.refuse("limit", message, reference.span, "join some of them")
            raise RulesError([])
        if source not in self.rules.trees:
            self.rules.links[source] = self.rules.links.get(reference.span.source, reference.span)
            self.read(
                source, (kind, reference.span), is_users and isinstance(reference, nodes.Quoted)
            )

    def apply(self, tree: nodes.RuleFile) -> None:
        """Removals, then new parts, then changes, so that the order of lines never matters."""
        rules, source = self.rules, tree.span.source
        is_root = source is rules.source
        borrowed = source in rules.libraries and not is_root
        self.inherit_names(source)
        for line in tree.declarations:
            if isinstance(line, nodes.Remove) and line.holder is None:
                self.remove(line)
        for line in tree.declarations:
            for part in parts_of(line):
                # A library's own players and deck serve only to check it and run its examples.
                if not (
                    borrowed and isinstance(part, nodes.Players | nodes.Deck | nodes.ListedDeck)
                ):
                    self.declare(part)
        replacements: dict[tuple[str, bool], nodes.Part] = {}
        for line in tree.declarations:
            for part in parts_of(line.part) if isinstance(line, nodes.Replace) else ():
                first = replacements.setdefault((part.name.text, is_setting(part)), part)
                if first is part:
                    self.replace(part)
                else:
                    message = f"`{part.name.text}` is replaced twice in this file"
                    label = Label(first.name.span, "first replaced here")
                    self.refuse("duplicate-name", message, part.name.span, "keep only one", label)
        for line in tree.declarations:
            match line:
                case nodes.Remove(holder=nodes.Name() as holder):
                    self.withdraw(line.name, holder)
                case nodes.Addition():
                    self.extend(line)
                case nodes.Hook(moment="after", name=nodes.Name(text="effects")) if (
                    "effects" not in rules.parts
                ):
                    rules.after_effects.append(line)
                case nodes.Hook() if self.find(line.name, nodes.Phase, nodes.Action, nodes.Ending):
                    rules.hooks.setdefault(rules.key(line.name), []).append(line)
                case nodes.Face():
                    rules.face += line.lines
                case nodes.Table():
                    rules.table += line.lines
                case nodes.Texts():
                    self.rules.texts.append(line)
                case nodes.Tip() if self.find(line.action, nodes.Action):
                    rules.tips.append(line)
                case nodes.Example() if is_root:
                    rules.examples.append(line)

    def inherit_names(self, source: Source) -> None:
        rules = self.rules
        names = [pair for other in self.built_on[source] for pair in rules.visible[other].items()]
        rules.visible[source] = dict(
            sorted(names, key=lambda pair: rules.ranks[self.homes[pair[1]]])
        )
        rules.sees[source] = {source}.union(*(rules.sees[other] for other in self.built_on[source]))

    @cached_property
    def name_holders(self) -> dict[str, Source]:
        """For each name, the file whose part keeps it. A deck's column must keep its own."""
        declared = [
            (isinstance(part, nodes.CardField), self.rules.ranks[source], part.name.text, source)
            for source, tree in self.rules.trees.items()
            for line in tree.declarations
            for part in parts_of(line)
            if not is_setting(part)
        ]
        return {name: source for *_, name, source in sorted(declared, key=lambda each: each[:2])}

    def key_for(self, part: nodes.Part) -> str:
        text, source = part.name.text, part.span.source
        if self.name_holders[text] is source or isinstance(
            part, nodes.CardField | nodes.Effect | nodes.CardEffects
        ):
            return text
        stem = re.sub(r"\W", "_", os.path.basename(source.name).split(".")[0])
        while self.homes.get(f"{stem}.{text}", source) is not source:
            stem += "_"
        return f"{stem}.{text}"

    def declare(self, part: nodes.Part) -> None:
        rules, name = self.rules, part.name
        if is_setting(part):
            earlier = rules.settings.setdefault(name.text, part)
            # A base may gain one of these after a variant has given itself one.
            is_optional = name.text in ("aim", "scores", "effects")
            if is_optional and earlier.span.source is not part.span.source:
                earlier = rules.settings[name.text] = part
        else:
            key, hidden = self.key_for(part), rules.key(name)
            if hidden in rules.removed and hidden != key:
                rules.successors[hidden] = key
            elif hidden != key:
                rules.hidden.setdefault(key, []).append(hidden)
            rules.removed.pop(hidden, None)
            rules.successors.pop(key, None)
            rules.visible[name.span.source][name.text] = key
            self.homes[key] = name.span.source
            part = part.but(name=name.but(text=key))
            earlier = rules.parts.setdefault(key, part)
        is_elsewhere = earlier.span.source is not part.span.source
        if earlier is not part and not (is_elsewhere and earlier == part and not is_setting(part)):
            advice = (
                "keep only one of them" if is_setting(part) else "give one of them another name"
            )
            advice = "to change it, start this line with `replace`" if is_elsewhere else advice
            label = Label(earlier.name.span, "first declared here")
            self.refuse(
                "duplicate-name", f"`{name.text}` is declared twice", name.span, advice, label
            )

    def find(
        self, name: nodes.Name, *kinds: type[nodes.Part], replacing: bool = False
    ) -> nodes.Part | None:
        part = self.rules.parts.get(self.rules.key(name))
        if part and isinstance(part, kinds):
            return part
        if part:
            fitting = " or ".join(
                f"{'an' if kind.__name__[0] in 'AEO' else 'a'} {kind.__name__.lower()}"
                for kind in kinds
            )
            message = f"`{name.text}` is declared with `{kind_of(part)}`, so this cannot change it"
            advice = f"write `replace {kind_of(part).removesuffix(' field')} {name.text} …`"
            if not replacing:
                is_value = nodes.Ranking in kinds and not isinstance(
                    part, nodes.Phase | nodes.Action
                )
                advice = f"name {fitting}" + f"; or to change this one, {advice}" * is_value
            self.refuse(
                "bad-override", message, name.span, advice, Label(part.name.span, "declared here")
            )
        elif name.text in self.rules.settings:
            advice = f"write `replace {name.text} …`" + ", or change a phase that it does" * (
                name.text == "play"
            )
            self.refuse("bad-override", f"`{name.text}` can only be replaced", name.span, advice)
        elif name.text not in self.rules.unread and len(self.problems) < limits.PROBLEMS:
            self.not_there(name, kinds, replacing)
        return None

    def not_there(
        self, name: nodes.Name, kinds: tuple[type[nodes.Part], ...], replacing: bool
    ) -> None:
        others = [
            own_name(text) for text, other in self.rules.parts.items() if isinstance(other, kinds)
        ]
        meant, labels = closest(name.text, others), []
        advice = f"there {'is' if len(others) == 1 else 'are'} {listed(others[:12], 'and')}"
        advice = advice if 0 < len(others) <= 12 else "spell it as the base game does"
        if replacing and kinds == (nodes.Option,):
            advice += (
                ". A new option does nothing until a rule reads it: to change a rule that has no"
                " option, `replace` that rule"
            )
        elif replacing:
            advice += "; if this is a new part, drop `replace`"
        if nodes.CardField in kinds:
            advice += f". {DECKS_OWN}"
        if removal := self.rules.removed.get(self.rules.key(name)):
            meant, labels = None, [Label(removal, "removed here")]
        elif meant:
            advice = f"did you mean `{meant}`?"
        elif replacing and len(self.rules.trees) == 1:
            advice = 'name the game that this one changes: `game "Title" extends GAME`'
        message = f"there is no `{name.text}` to change"
        self.problems.append(
            Problem("bad-override", message, name.span, advice, labels=tuple(labels), fix=meant)
        )

    def replace(self, part: nodes.Part) -> None:
        name = part.name.text
        if is_setting(part):
            self.rules.settings[name] = part
            return
        is_for_a_seat = re.fullmatch(r"deck_\d+", name) and name not in self.rules.parts
        if isinstance(part, nodes.Option) and is_for_a_seat:
            self.rules.deck_defaults[name] = part
            return
        is_field = kind_of(part) == "card field"
        kinds = (nodes.CardField, nodes.CardDefine) if is_field else (type(part),)
        old = self.find(part.name, *kinds, replacing=True)
        if isinstance(part, nodes.Option) and isinstance(old, nodes.Option):
            bounds = part if part.low else old
            part = part.but(low=bounds.low, high=bounds.high, words=part.words or old.words)
            part = part.but(asked=part.asked or old.asked, about=part.about or old.about)
        if old:
            key = old.name.text
            self.rules.replaced.setdefault(key, old)
            self.rules.parts[key] = part.but(name=part.name.but(text=key))

    def remove(self, line: nodes.Remove) -> None:
        name = self.rules.key(line.name)
        is_optional = name not in self.rules.parts and name in ("aim", "scores", "teams")
        if is_optional and name in self.rules.settings:
            del self.rules.settings[name]
        elif self.find(line.name, nodes.Part):
            del self.rules.parts[name]
            self.rules.hooks.pop(name, None)
            self.rules.tips = [tip for tip in self.rules.tips if self.rules.key(tip.action) != name]
            self.rules.replaced.pop(name, None)
            self.rules.removed[name] = line.span
            for holder in list(self.rules.parts.values()):
                if isinstance(holder, nodes.Choice):
                    self.drop_offer(holder, name)

    def drop_offer(self, choice: nodes.Choice, name: str) -> None:
        offers = tuple(offer for offer in choice.offers if self.rules.key(offer) != name)
        self.rules.parts[choice.name.text] = choice.but(offers=offers)

    def withdraw(self, name: nodes.Name, holder: nodes.Name) -> None:
        choice = self.find(holder, nodes.Choice)
        if not isinstance(choice, nodes.Choice):
            return
        offered = [offer.text for offer in choice.offers]
        if name.text not in offered:
            message = f"`{holder.text}` does not offer `{name.text}`"
            self.refuse("bad-override", message, name.span, f"it offers {' or '.join(offered)}")
        self.drop_offer(choice, self.rules.key(name))

    def deck_words(self) -> set[str]:
        """The fields of words that the deck has without a `card` line."""
        deck = self.rules.settings.get("deck")
        if not isinstance(deck, nodes.ListedDeck):
            return set(WORDS)
        given = (setting for card in deck.cards for setting in card.values)
        return {"name", *(each.name.text for each in given if isinstance(each.value, nodes.Name))}

    def extend(self, line: nodes.Addition) -> None:
        key, name = line.keys[0], self.rules.key(line.holder)
        field = self.rules.parts.get(name)
        words = field.kind if isinstance(field, nodes.CardField | nodes.Track) else None
        has_words = (
            not words.ordered
            if isinstance(words, nodes.Words)
            else not field and name in self.deck_words()
        )
        if has_words and len(line.keys) == 1 and key.direction == "named":
            assert isinstance(key.value, nodes.Name)
            self.rules.added_words.setdefault(name, []).append(key.value)
            return
        holder = self.find(line.holder, nodes.Choice, nodes.Ranking)
        if isinstance(holder, nodes.Ranking):
            self.rules.parts[holder.name.text] = holder.but(keys=holder.keys + line.keys)
        elif isinstance(holder, nodes.Choice):
            if len(line.keys) > 1 or key.direction != "named":
                advice = f"write `add ACTION to {holder.name.text}`"
                self.refuse("bad-override", "a choice holds only actions", key.span, advice)
            else:
                self.rules.parts[holder.name.text] = holder.but(offers=(*holder.offers, key.value))
