"""What a name can mean at one place in the rules, and where problems are collected."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Source, Span, closest, listed
from cardrules.check.card_names import as_cards
from cardrules.check.checked import Checked, Mention
from cardrules.check.merging import kind_of
from cardrules.ir import program as p
from cardrules.ir.operations import OPERATIONS
from cardrules.ir.types import ANY, CARD, CARDS, PLAYER, TEXT, Type, common
from cardrules.syntax import nodes
from cardrules.syntax.mistakes import RESERVED

if TYPE_CHECKING:
    from cardrules.check.effects import Effects

ALL_FIELDS = "*"
# Unlike other built-in names, these cannot be hidden by a part of the same name.
FIXED_NAMES = RESERVED | {"me", "my", "it", "yes", "no", "nothing", "off"}
HOW_TO_USE = {
    "phase": "a phase is run with `do`",
    "action": "an action is offered with `choose`, or tested with `can`",
    "choice": "a choice is offered with `choose`, or tested with `can`",
    "ranking": "a ranking goes after `by`",
    "meld": "test cards against it by writing its name and then the cards in brackets",
}


class Checker(ABC):
    """The state of one check. Parts are checked on first use, by `routines.PartChecker`."""

    effects: Effects

    def __init__(self, program: Checked) -> None:
        self.program = program
        self.rules = program.rules
        self.parts = program.rules.parts
        self.problems: dict[tuple[str, Span], Problem] = {}
        # Each word, with each part that lists it and the file that says so.
        self.word_sets: dict[str, dict[str, Source | None]] = {}
        # How many card effects are under way at the line being checked.
        self.effect_depth = 0
        self.deepest_effect = 1
        # Whether that line is in a queued effect or a replacement. See `effects/queue.py`.
        self.context = ""
        self.new_number = count(1).__next__
        # Actions that the checker has made, such as the `pass` of `may choose`.
        self.own_actions: dict[Hashable, p.Routine] = {}
        self.names_of_actions = {n for n, x in self.parts.items() if isinstance(x, nodes.Action)}
        # Whether some target has been met that can be a card or a player.
        self.has_mixed_targets = False
        # Tracks that it has made, and that no table is to draw.
        self.unlabelled: set[str] = set()
        self.fields: dict[str, Type] = {}
        self.reached: set[str] = program.reached
        decks = program.deck, *(deck for _, deck in program.other_decks)
        self.card_ids = {card.id for deck in decks for card in deck.cards}
        # The last replaced part to be mentioned: the likely cause of a problem in a base file.
        self.last_change: nodes.Part | None = None
        self._names: dict[tuple[type[nodes.Part], ...], list[str]] = {}

    @abstractmethod
    def routine(self, part: nodes.Part, arguments: tuple[Type, ...], at: Span) -> p.Routine: ...

    @abstractmethod
    def slot(self, part: nodes.Zone | nodes.Track, at: Span) -> p.Slot: ...

    @abstractmethod
    def fill(self, slot: p.Slot, part: nodes.Zone | nodes.Track) -> None: ...

    @abstractmethod
    def enter(self, name: str, at: Span) -> bool:
        """Begins to check a part. False if it uses itself; otherwise call `leave` afterwards."""

    @abstractmethod
    def leave(self) -> None: ...

    @abstractmethod
    def is_sound(self, part: nodes.Part, arguments: tuple[Type, ...]) -> bool: ...

    def part(self, name: nodes.Name) -> nodes.Part | None:
        """The part that the name means in its own file.

        A library may use what only its game declares, but a later file never hides a built-in
        name, a field or a word from an earlier one.
        """
        part, text, ranks = self.parts.get(self.rules.key(name)), name.text, self.rules.ranks
        if not self.rules.can_see(name):
            is_taken = text in OPERATIONS or text in ("team", "members") or text in self.fields
            is_hidden = is_taken or self._words_seen(name)
            return None if is_hidden and not isinstance(part, nodes.CardField) else part
        if isinstance(
            part, nodes.Zone | nodes.Track | nodes.Option | nodes.Define | nodes.CardDefine
        ):
            home = ranks[self.rules.replaced.get(part.name.text, part).span.source]
            if any(file and ranks[file] > home for file in self._words_seen(name).values()):
                return None
        return part

    def is_secret(self, track: p.Track) -> bool:
        part = self.parts.get(track.name)
        return isinstance(part, nodes.Track) and part.seen_by != "all"

    def _words_seen(self, name: nodes.Name) -> dict[str, Source | None]:
        seen = self.rules.sees.get(name.span.source, ())
        sets = self.word_sets.get(name.text, {})
        return {key: file for key, file in sets.items() if file is None or file in seen}

    def word_set(self, name: nodes.Name, hint: Type | None = None) -> str | None:
        """The part that lists this word: the one that is wanted, or else the nearest file's."""
        sets = self._words_seen(name) or self.word_sets.get(name.text, {})
        if hint and hint.kind == "word" and hint.name in sets:
            return hint.name
        ranks = {key: self.rules.ranks[file] if file else (False, 0) for key, file in sets.items()}
        return max(ranks, key=ranks.__getitem__, default=None)

    def refuse(
        self, code: str, message: str, span: Span, help: str, *labels: Label, fix: str | None = None
    ) -> p.Value:
        """Notes a problem, and gives a value that fits anywhere."""
        changed = self.last_change
        named = changed and any(label.span == changed.name.span for label in labels)
        if changed and changed.span.source is not span.source and not named:
            labels += (Label(changed.name.span, f"`{changed.name.text}` is replaced here"),)
        problem = Problem(code, message, span, help, labels=labels, fix=fix)
        self.problems.setdefault((code, span), problem)
        if len(self.problems) >= limits.PROBLEMS:
            raise RulesError(self.problems.values())
        return p.Constant(span, ANY, None)

    def unknown(self, name: nodes.Name, what: str, known: Iterable[str], advice: str) -> p.Value:
        if name.text in self.rules.unread or ("unknown-name", name.span) in self.problems:
            return p.Constant(name.span, ANY, None)
        message = f"there is {f'no {what}' if what else 'nothing'} called `{name.text}`"
        if removal := self.rules.removed.get(self.rules.key(name)):
            advice = "keep it, or replace the parts that still use it"
            return self.refuse(
                "unknown-name", message, name.span, advice, Label(removal, "removed here")
            )
        if meant := closest(name.text, known):
            advice = f"did you mean `{meant}`?"
            part = self.parts.get(meant)
            if part and part.span.source is name.span.source:
                advice = f"did you mean `{meant}`, declared on line {part.span.line}?"
        return self.refuse("unknown-name", message, name.span, advice, fix=meant)

    def names_of(self, *kinds: type[nodes.Part]) -> list[str]:
        if kinds not in self._names:
            self._names[kinds] = [
                p.own_name(n) for n, part in self.parts.items() if isinstance(part, kinds)
            ]
        return self._names[kinds]

    def mention(self, name: nodes.Name, part: nodes.Part, type: Type | None = None) -> None:
        self.program.mentions.append(Mention(name.span, part, type))
        self.reached.add(part.name.text)
        if part.name.text in self.rules.replaced:
            self.last_change = part

    def find(self, name: nodes.Name, what: str, *kinds: type[nodes.Part]) -> nodes.Part | None:
        part = self.part(name)
        if part and isinstance(part, kinds):
            self.mention(name, part)
            return part
        known = self.names_of(*kinds)
        if part:
            message = f"`{name.text}` is no {what}: it is declared with `{kind_of(part)}`"
            advice = (
                f"name one of: {', '.join(known[:12])}" if known else f"declare the {what} first"
            )
            advice = HOW_TO_USE.get(kind_of(part), advice)
            self.refuse(
                "wrong-type", message, name.span, advice, Label(part.name.span, "declared here")
            )
        else:
            self.unknown(name, what, known, "check the spelling, or declare it")
        return None

    def claim(self, name: nodes.Name) -> None:
        if name.text in FIXED_NAMES:
            message = f"`{name.text}` has a fixed meaning, so nothing else can be called that"
            self.refuse("duplicate-name", message, name.span, "choose another name")


@dataclass
class Scope:
    checker: Checker
    routine: p.Routine
    me: p.Variable | None = None
    variables: dict[str, p.Variable] = field(default_factory=dict)
    # The things that `where` and `by` are looking at, innermost last.
    items: tuple[p.Variable, ...] = ()
    in_example: bool = False
    # Rankings being written out, so that one that holds itself is caught.
    rankings: tuple[str, ...] = ()
    in_loop: bool = False
    # Holds the name of the action last chosen in this phase, if any line asks with `chose`.
    last_choice: p.Variable | None = None
    # The `let`s that hold a text and are never set again. Each can serve as cards.
    texts: dict[p.Variable, p.Value] = field(default_factory=dict)
    # The part that `before` or `after` lines are being added to.
    hooked: nodes.Part | None = None
    # Lines that must run just before the one being checked. None where none can, as in a guard.
    preamble: list[p.Statement] | None = None
    # How many `choose NAME from …` lines lead here.
    targets: int = 0
    # The field or define that is read as it is printed, with no lasting effect; or ALL_FIELDS.
    printed: str = ""

    def inner(self) -> Scope:
        return replace(self, variables=dict(self.variables))

    def acting(self, span: Span) -> tuple[Scope, p.Variable]:
        me = p.Variable("me", PLAYER, span)
        return replace(self.inner(), me=me), me

    def looking_at(self, type: Type, span: Span) -> tuple[Scope, p.Variable]:
        item = p.Variable("it", type, span)
        return replace(self, items=(*self.items, item)), item

    def declare(self, name: nodes.Name, type: Type) -> p.Variable:
        self.checker.claim(name)
        variable = p.Variable(name.text, type, name.span)
        part = self.checker.part(name)
        is_value = isinstance(part, nodes.Zone | nodes.Track | nodes.Option | nodes.Define)
        # A base or a library cannot have meant a part that another file declares.
        clash = part.name if part and is_value and part.span.source is name.span.source else None
        if earlier := self.variables.get(name.text) or clash:
            advice = "choose another name; a value is changed with `set`"
            label = Label(earlier.span, "it already means this")
            message = f"`{name.text}` would mean two things here"
            self.checker.refuse("duplicate-name", message, name.span, advice, label)
        self.variables[name.text] = variable
        self.checker.program.mentions.append(Mention(name.span, variable, type))
        return variable

    def actor(self, span: Span, *labels: Label) -> p.Value:
        if self.me is None:
            advice = "say who, by putting this inside `as PLAYER:`, `each player:` or `turns …:`"
            if self.routine.kind in ("ending", "play"):
                advice += "; or look at everyone, as in `players where none(hand)`"
            message = "this needs a player, but nobody is acting here"
            return self.checker.refuse("nobody-acting", message, span, advice, *labels)
        return local(self.me, span)

    def inherit_needs(self, routine: p.Routine, span: Span) -> tuple[p.Value, ...]:
        """Adds a routine's needs to this scope's. Gives the `me` to pass, if it takes one."""
        self.routine.needs |= routine.needs
        self.routine.depth = max(self.routine.depth, routine.depth + 1)
        if routine.me is None:
            return ()
        # The `me` or `my` that it all comes down to, however many parts lie between.
        wanted_at = routine.me.first_use or routine.span
        if self.me:
            self.me.first_use = self.me.first_use or wanted_at
        elif wanted_at.source is self.checker.rules.source is not span.source:
            return (self.actor(wanted_at, Label(span, "reached from here, with nobody acting")),)
        return (self.actor(span, Label(wanted_at, f"`{routine.name}` needs one here")),)

    def fit(self, value: p.Value, wanted: Type) -> p.Value:
        if common(value.type, wanted):
            return value
        if wanted.plain in (CARD, CARDS) and (cards := self.cards_from(value, wanted)):
            return self.fit(cards, wanted)
        advice = f"put {wanted} here"
        if wanted.kind == "truth" and value.type.kind == "list":
            advice = "to ask whether it holds anything, write `any(…)` or `none(…)`"
        elif wanted.kind == "truth" and isinstance(value, p.Constant):
            advice = "to test for one of several, write `… in [a, b]` or `… not in [a, b]`"
        elif value.type.kind == "text" and wanted.kind in ("word", "number"):
            advice = "write it without the quotes"
        elif value.type.kind == "word" and wanted == CARD:
            advice = f"name the card's field, as in `card.{value.type.name} is {value.span.text}`"
        elif wanted.kind == "word" and (words := self.checker.program.words.get(wanted.name)):
            advice = choice_of(wanted, words)
        elif value.type.name == "rank" and wanted.kind == "number":
            advice = "a rank is a word; a card's `number` runs from 1 for the ace to 13"
        elif wanted.kind == "truth":
            advice = "compare it with something, using `is`, `above`, `at least` or the like"
        elif value.type.item == wanted:
            advice = "use `the(…)` if there is exactly one, or `first(…)`; there may be a tie"
        elif wanted.kind == "number" and value.type.kind == "list":
            advice = "did you mean `count(…)` or `sum(…)` of it?"
        elif wanted.item == value.type:
            advice = "put it in square brackets to make a list of one"
        return self.mismatch(value, str(wanted), advice)

    def cards_from(self, value: p.Value, wanted: Type) -> p.Value | None:
        """A fixed text as the cards that it names, even through a `let` or a define."""
        text = self.texts.get(value.variable) if isinstance(value, p.Local) else value
        while isinstance(text, p.Use) and text.routine.value:
            text = text.routine.value
        if isinstance(text, p.Constant) and text.type == TEXT and isinstance(text.value, str):
            if isinstance(value, p.Local):
                self.checker.program.read_as_cards.add(value.variable.span)
            return self.named_cards(text.value, value.span, wanted)
        return None

    def named_cards(self, text: str, span: Span, wanted: Type) -> p.NamedCards:
        checker = self.checker
        ids, problems = as_cards(text, checker.card_ids, checker.program.deck)
        for message, advice in problems:
            checker.refuse("unknown-card", message, span, advice)
        if problems:
            return p.NamedCards(span, ANY, ids, False)
        return p.NamedCards(span, CARD if wanted == CARD and len(ids) == 1 else CARDS, ids, False)

    def names_cards(self, text: str) -> bool:
        ids, problems = as_cards(text, self.checker.card_ids, self.checker.program.deck)
        return bool(ids) and not problems

    def mismatch(self, value: p.Value, wanted: str, advice: str) -> p.Value:
        if value.type == ANY:
            return value
        if isinstance(value, p.Operation) and value.name == "deck" and "zone" in wanted:
            advice = "`deck` is every card, wherever it lies; name the zone that holds them"
        message = f"`{value.span.text[:60]}` is {value.type}, but this needs {wanted}"
        return self.checker.refuse("wrong-type", message, value.span, advice)

    def a_list(self, value: p.Value) -> p.Value:
        if value.type.kind == "list":
            return value
        return self.cards_from(value, CARDS) or self.mismatch(
            value, "a list", "name a zone, `players`, or a list such as `[a, b]`"
        )

    def a_zone(self, value: p.Value) -> p.Value:
        if value.type.is_zone:
            return value
        return self.mismatch(value, "one zone", "name a zone; if each player has one, say whose")


def local(variable: p.Variable, span: Span) -> p.Local:
    variable.first_use = variable.first_use or span
    return p.Local(span, variable.type, variable)


def choice_of(kind: Type, words: p.Words) -> str:
    return f"{kind} is {listed(words.distinct[:20])}"
