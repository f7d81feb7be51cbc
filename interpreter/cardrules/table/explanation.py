"""How to play a game, from its own texts and its options as they stand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import RulesError
from cardrules.base.tree import walk
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes
from cardrules.table.differences import about_source, base_of, changed_rules, is_outdated
from cardrules.table.faces import rules_on
from cardrules.table.scene import stacks_of
from cardrules.wording.move_text import shape_of
from cardrules.wording.narration import Narrator


class Section(NamedTuple):
    # One of: differences, base, play, zones, moves, cards, categories, endings, options.
    key: str
    heading: str
    # Each is a term and what is said of it. Either may be empty. Where the text has several
    # lines, all but the first are rule text, whose indents matter.
    entries: list[tuple[str, str]]


class Explanation(NamedTuple):
    title: str
    facts: str
    paragraphs: list[str]
    sections: list[Section]


def explanation(rulebook: Rulebook, narrator: Narrator, is_typed: bool = True) -> Explanation:
    """With `is_typed`, moves and options are named as in a terminal, such as `ask PLAYER`."""
    _, program = narrator.gettext, rulebook.program
    about, sections = narrator.about("game"), []
    if base := base_of(rulebook):
        # What the base says of itself may no longer be true, so it comes after the differences.
        about = about if about_source("game", narrator) is program.rules.source else None
        sections += _variant_sections(rulebook, base, narrator, is_typed)
    kept_apart = nodes.Action | nodes.Option | nodes.Ending | nodes.Zone
    parts = program.rules.parts
    # In the order that the author wrote of them.
    wordings = (program.wordings.get(language) for language in ("en", narrator.language))
    written = dict.fromkeys(name for wording in wordings if wording for name in wording.about)
    steps = [name for name in written if name in parts and not isinstance(parts[name], kept_apart)]

    farthest = max(rulebook.player_counts, key=lambda count: abs(count - narrator.code.players))
    other_table = Narrator(rulebook.code(farthest), narrator.language)

    def entries(names: Iterable[str]) -> list[tuple[str, str]]:
        told = ((name, _for_players(name, narrator, other_table, is_typed)) for name in names)
        return [_noted(entry, name, rulebook, narrator) for name, entry in told]

    endings = (name for name, part in parts.items() if isinstance(part, nodes.Ending))
    fields = (field for field in rulebook.deck.fields.values() if field.kind == "words")
    keywords = (word for field in fields for word in program.words[field.name].words)
    zones = [
        _noted(_zone(slot, narrator), name, rulebook, narrator)
        for name, slot in program.zones.items()
        if not slot.is_internal
    ]
    sections += [
        Section("play", _("How it is played"), entries(filter(narrator.about, steps))),
        Section("zones", _("Where the cards lie"), zones),
        Section("moves", _("Moves"), entries(a for a in program.actions if a in program.reached)),
        Section(
            "cards", _("The cards"), entries(filter(narrator.about, keywords)) + _cards(narrator)
        ),
        Section("categories", _("Categories"), _categories(rulebook, narrator)),
        Section("endings", _("How it ends"), entries(endings)),
        Section("options", _("Options"), entries(rulebook.options)),
    ]
    return Explanation(
        narrator.title(),
        _facts(rulebook, narrator),
        list(filter(None, [about, narrator.about("players")])),
        [section for section in sections if section.entries],
    )


def option_in_words(value: p.OptionValue, narrator: Narrator) -> str:
    _ = narrator.gettext
    if value is None:
        return _("off")
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return narrator.label(value) if isinstance(value, str) else narrator.number(value)


def _facts(rulebook: Rulebook, narrator: Narrator) -> str:
    counts = rulebook.program.players
    players = str(counts[0]) + (f"–{counts[-1]}" if len(counts) > 1 else "")
    if not rulebook.deck.cards:
        return f"{narrator.gettext('Players: ')}{players}."
    facts = narrator.gettext("Players: {players}. Cards: {cards}.")
    return facts.format(
        players=players, cards=sum(p.CREATED not in card.derived for card in rulebook.deck.cards)
    )


def _entry(name: str, narrator: Narrator, is_typed: bool) -> tuple[str, str]:
    code, about = narrator.code, narrator.about(name) or ""
    if name in code.options:
        value = option_in_words(code.options[name], narrator)
        return f"{name} = {value}" if is_typed else f"{narrator.label(name)} ({value})", about
    action, _ = code.program.actions.get(name), narrator.gettext
    if action and not (about or action.body):
        about = {"pass": _("Choose nothing this time."), "done": _("Stop choosing.")}.get(name, "")
    if action and action.is_internal and action.picks and not about:
        about = _("Make a choice that a card or a rule asks of you.")
    return shape_of(action, narrator) if action and is_typed else narrator.label(name), about


def _noted(
    entry: tuple[str, str], name: str, rulebook: Rulebook, narrator: Narrator
) -> tuple[str, str]:
    """With a warning, if it is the base's account of a part that a variant has since changed."""
    if not (narrator.about(name) and is_outdated(name, rulebook.program.rules, narrator)):
        return entry
    note = narrator.gettext("(This variant changes it.) In the original: {about}")
    return entry[0], note.format(about=entry[1])


def _described(name: str, narrator: Narrator, is_typed: bool) -> str:
    zone = narrator.code.program.zones.get(name)
    return ": ".join(
        filter(None, _zone(zone, narrator) if zone else _entry(name, narrator, is_typed))
    )


def _cards(narrator: Narrator) -> list[tuple[str, str]]:
    cards, kinds = narrator.code.deck.cards, narrator.kinds
    copies = Counter(kinds[at] for at, card in enumerate(cards) if p.CREATED not in card.derived)
    return [
        (narrator.card(card) + f" ×{copies[kinds[card]]}" * (copies[kinds[card]] > 1), text)
        for card in stacks_of(range(len(cards)), kinds)
        if (text := rules_on(card, narrator))
    ]


def _categories(rulebook: Rulebook, narrator: Narrator) -> list[tuple[str, str]]:
    """As the deck was read, where players choose among them."""
    _, routines = narrator.gettext, rulebook.program.routines
    if not any(pick.variable.type == t.CATEGORY for each in routines for pick in each.picks):
        return []
    # The rules may pay no heed to which way the deck says that a category runs.
    is_heeded = any(
        isinstance(node, p.Score) and node.signed
        for each in routines
        for node in walk(*each.trees())
    )
    return [
        (
            narrator.label(name) + f" ({field.unit})" * bool(field.unit),
            (_("The lowest wins.") if field.lower_wins else _("The highest wins.")) * is_heeded,
        )
        for name, field in rulebook.deck.fields.items()
        if field.category
    ]


def _zone(slot: p.Slot, narrator: Narrator) -> tuple[str, str]:
    _ = narrator.gettext
    sights = {
        ("all", False): _("Face up."),
        ("all", True): _("Everybody sees the top card."),
        ("owner", False): _("Only its owner sees it."),
        ("owner", True): _("Only its owner sees the top card."),
        ("team", False): _("Only its owner's team sees it."),
        ("team", True): _("Only its owner's team sees the top card."),
        ("others", False): _("Everybody but its owner sees it."),
        ("others", True): _("Everybody but its owner sees the top card."),
    }
    name = slot.name
    about = narrator.about(name) or sights.get(slot.visibility, _("Face down."))
    return narrator.label(name), about


def _for_players(
    name: str, narrator: Narrator, other_table: Narrator, is_typed: bool
) -> tuple[str, str]:
    """A part's entry. If that changes with the number of players, it says how many it is for."""
    term, text = _entry(name, narrator, is_typed)
    if name not in narrator.code.options and narrator.about(name) != other_table.about(name):
        seated = narrator.gettext("(This is for {count} playing.)")
        text += " " + seated.format(count=narrator.code.players)
    return term, text


def _variant_sections(
    variant: Rulebook, base: Rulebook, narrator: Narrator, is_typed: bool
) -> list[Section]:
    _, told = narrator.gettext, Narrator(base.code(base.fewest_players), narrator.language)
    differences = [
        *_changed_settings(variant, narrator, base, told, is_typed),
        *changed_rules(
            variant.program.rules,
            base.program.rules,
            narrator,
            partial(_described, narrator=narrator, is_typed=is_typed),
        ),
    ]
    stories: list[str | None] = []
    earlier: Rulebook | None = base
    while earlier:
        stories.insert(0, _as_set_up(earlier, variant, narrator).about("game"))
        earlier = base_of(earlier)
    return [
        Section(
            "differences", _("What differs from {game}").format(game=told.title()), differences
        ),
        Section(
            "base",
            _("{game}, except where this differs").format(game=told.title()),
            [("", story) for story in dict.fromkeys(stories) if story],
        ),
    ]


def _as_set_up(base: Rulebook, variant: Rulebook, narrator: Narrator) -> Narrator:
    """The base's words, with the variant's options and players wherever the base can take them."""
    options = {name: variant.options.get(name, value) for name, value in base.options.items()}
    try:
        changed, players = Rulebook(base.program, base.files, options), narrator.code.players
        players = players if players in changed.player_counts else changed.fewest_players
        return Narrator(changed.code(players), narrator.language)
    except RulesError:
        return Narrator(base.code(base.fewest_players), narrator.language)


def _changed_settings(
    variant: Rulebook, narrator: Narrator, base: Rulebook, told: Narrator, is_typed: bool
) -> Iterator[tuple[str, str]]:
    """The players, the number of cards and the options."""
    _ = narrator.gettext
    changed = _("{now} (Before: {before})")
    if (facts := _facts(base, told)) != _facts(variant, narrator):
        yield "", changed.format(now=_facts(variant, narrator), before=facts)
    for name, value in variant.options.items():
        if name not in base.options:
            yield _("New"), _described(name, narrator, is_typed)
        elif value != base.options[name]:
            before = option_in_words(base.options[name], told)
            yield "", changed.format(now=_described(name, narrator, is_typed), before=before)
