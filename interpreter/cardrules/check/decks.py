"""Finds a game's deck, and the fields and words that the rules may name."""

from __future__ import annotations

from dataclasses import replace

from cardrules.base.problems import RulesError, Source, Span, closest, refusal
from cardrules.check.listed_cards import listed_deck, listed_fields
from cardrules.check.merging import Rules
from cardrules.decks.deck import Deck, FieldKind, Wanted
from cardrules.decks.standard import WORDS, standard_deck
from cardrules.loading.files import Files
from cardrules.syntax import nodes

_KINDS: dict[str, FieldKind] = {
    "number": "number",
    "text": "text",
    "yes": "truth",
    "effects": "effects",
}


def is_standard(rules: Rules) -> bool:
    part = rules.settings.get("deck")
    if isinstance(part, nodes.ListedDeck):
        return False
    if not isinstance(part, nodes.Deck):
        # A game with no deck and no zones has no cards at all.
        has_zones = any(isinstance(each, nodes.Zone) for each in rules.parts.values())
        return rules.is_library or has_zones or bool(rules.unread)
    return isinstance(part.reference, nodes.Name) and part.reference.text == "standard"


def wanted_fields(rules: Rules) -> list[Wanted]:
    """The deck's columns that the rules declare. The standard deck declares its own."""
    wanted = []
    if is_standard(rules):
        span = rules.settings["deck"].span if "deck" in rules.settings else rules.source.at()
        wanted += [Wanted(name, "word", words, span) for name, words in WORDS.items()]
        wanted += [Wanted("number", "number", (), span)]
    for name, part in rules.parts.items():
        if isinstance(part, nodes.CardField):
            wanted.append(_wanted(name, part))
    if isinstance(listed := rules.settings.get("deck"), nodes.ListedDeck):
        return listed_fields(listed, wanted)
    return wanted


def _wanted(name: str, part: nodes.CardField) -> Wanted:
    kind, span = _kind(part.kind), part.name.span
    words = tuple(part.kind.distinct) if isinstance(part.kind, nodes.Words) else ()
    if part.blank is None or kind == "truth":
        return Wanted(name, kind, words, span)
    blank = part.blank.value if isinstance(part.blank, nodes.Number) else part.blank.text
    is_number = kind == "number" and not isinstance(blank, str)
    if not (is_number or blank in words or blank == "nothing"):
        advice = "after `or`, say what a blank cell means: `number or 0`, `number or nothing`"
        raise refusal("wrong-type", f"`{name}` cannot be `{blank}`", part.blank.span, advice)
    return Wanted(name, kind, words, span, True, None if blank == "nothing" else blank)


def _kind(kind: nodes.Name | nodes.Words) -> FieldKind:
    if isinstance(kind, nodes.Words):
        return "words" if isinstance(kind, nodes.WordList) else "word"
    if kind.text in _KINDS:
        return _KINDS[kind.text]
    meant = closest(kind.text, ["number", "text", "effects"])
    advice = (
        "a field is `number`, `text`, `yes or no`, `one of [a, b]`, `list of [a, b]`, `a beats b`"
        " or `effects`"
    )
    advice = f"did you mean `{meant}`?" if meant else advice
    raise refusal(
        "unknown-name", f"there is no kind of field called `{kind.text}`", kind.span, advice
    )


def deck_lists(rules: Rules) -> list[Wanted]:
    """The columns of `each player brings one of […]`: how many of each card each deck has."""
    part = rules.settings.get("deck")
    words = part.lists.words if isinstance(part, nodes.Deck) and part.lists else ()
    return [Wanted(word.text, "number", (), word.span, True, 0) for word in words]


def other_decks(rules: Rules, files: Files) -> list[Deck]:
    """Those that an option can choose, but for the last."""
    part = rules.settings.get("deck")
    others = part.others if isinstance(part, nodes.Deck) else ()
    return [read_deck_file(files.named(each.reference, "deck"), rules, files) for each in others]


def find_deck(rules: Rules, files: Files, instead: Source | None) -> Deck:
    wanted = wanted_fields(rules) + deck_lists(rules)
    part = rules.settings.get("deck")
    own = part.reference if isinstance(part, nodes.Deck) and not is_standard(rules) else None
    if instead and isinstance(part, nodes.ListedDeck):
        advice = "change its cards in a variant, with `replace deck:`"
        raise refusal("deck-field", "this game lists its own cards", part.name.span, advice)
    if instead:
        deck = files.deck(instead, wanted)
        rules.decks[instead] = _in_usual_order(deck, own, files, wanted) if own else deck
        return rules.decks[instead]
    if own:
        return read_deck_file(files.named(own, "deck"), rules, files)
    if isinstance(part, nodes.ListedDeck):
        return listed_deck(part, wanted, rules)
    if not is_standard(rules):
        return Deck((), {})
    for field in wanted[len(WORDS) + 1 :]:
        _refuse_standard_field(field.name, field.span)
    return standard_deck()


def read_deck_file(source: Source, rules: Rules, files: Files) -> Deck:
    """A deck that is played with, and so one that a saved game holds."""
    rules.decks[source] = files.deck(source, wanted_fields(rules) + deck_lists(rules))
    return rules.decks[source]


def _in_usual_order(
    deck: Deck, own: nodes.Name | nodes.Quoted, files: Files, wanted: list[Wanted]
) -> Deck:
    """The game's own cards, typed into a spreadsheet, must give the moves in the same order."""
    try:
        usual = files.deck(files.named(own, "deck"), wanted).fields
    except RulesError:
        return deck
    shared = {name: deck.fields[name] for name in usual if name in deck.fields}
    return replace(deck, fields={**shared, **deck.fields})


def _refuse_standard_field(name: str, span: Span) -> None:
    advice = (
        f"its cards have `rank`, `suit`, `colour` and `number`; work others out: `card {name} = …`"
    )
    raise refusal("deck-field", f"the standard deck takes no field `{name}`", span, advice)
