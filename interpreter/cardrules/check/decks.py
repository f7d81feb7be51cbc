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
            if isinstance(part.kind, nodes.Words):
                words = tuple(part.kind.distinct)
                wanted.append(Wanted(name, "word", words, part.name.span))
            else:
                wanted.append(Wanted(name, _kind(part.kind), (), part.name.span))
    if isinstance(listed := rules.settings.get("deck"), nodes.ListedDeck):
        return listed_fields(listed, wanted)
    return wanted


def _kind(kind: nodes.Name) -> FieldKind:
    if kind.text == "number":
        return "number"
    if kind.text == "text":
        return "text"
    meant = closest(kind.text, ["number", "text"])
    advice = "a field is `number`, `text`, `one of [a, b]` or `a beats b`"
    advice = f"did you mean `{meant}`?" if meant else advice
    raise refusal(
        "unknown-name", f"there is no kind of field called `{kind.text}`", kind.span, advice
    )


def find_deck(rules: Rules, files: Files, instead: Source | None) -> Deck:
    wanted = wanted_fields(rules)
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
    rules.decks[source] = files.deck(source, wanted_fields(rules))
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
