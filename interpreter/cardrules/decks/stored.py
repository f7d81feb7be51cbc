"""A deck as it was read, as JSON data. Opening it again guesses nothing.

{"fields": [{"name": "speed", "kind": "number", "category": true, ...}],
 "cards": [{"id": "otter", "names": {"": "Otter"}, "values": [9], "picture": "otter.png"},
           {"id": "otter-2", "copy_of": 0}]}
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, get_args

from cardrules.base import limits
from cardrules.base.problems import UNPRINTABLE, refusal
from cardrules.decks.deck import Card, Deck, Field, FieldKind, Role, Value, Wanted


def stored_deck(deck: Deck) -> dict[str, Any]:
    cards: list[dict[str, Any]] = []
    # Copies share their values.
    originals: dict[int, int] = {}
    for place, card in enumerate((*deck.cards, *deck.left_out)):
        if (original := originals.setdefault(id(card.values), place)) != place:
            cards.append({"id": card.id, "copy_of": original})
            continue
        texts = {
            "names": dict(card.names),
            "about": dict(card.about),
            "written": dict(card.written),
        }
        rest = {"id": card.id, **texts, "picture": card.picture, "row": card.row}
        values = [card.values[name] for name in deck.fields]
        cards.append({key: value for key, value in rest.items() if value} | {"values": values})
    fields = list(map(asdict, deck.fields.values()))
    left_out = {"left_out": len(deck.left_out)} if deck.left_out else {}
    return {"fields": fields, "cards": cards, "has_names": deck.has_names, **left_out}


def deck_from(stored: Any) -> Deck:
    """Raises `ValueError` if this is not what `stored_deck` gives."""
    try:
        fields = {each["name"]: Field(**each) for each in stored["fields"][: limits.DECK_FIELDS]}
        cards: list[Card] = []
        for each in stored["cards"][: limits.DECK_CARDS]:
            if "copy_of" in each:
                cards.append(replace(cards[each["copy_of"]], id=each["id"]))
                continue
            values = dict(zip(fields, each["values"], strict=True))
            cards.append(Card(**{"about": {}, **each, "values": values, "derived": {}}))
            _require(_is_card(cards[-1], fields))
        _require(all(map(_is_field, fields.values())) and _are_texts(card.id for card in cards))
        _require(0 < len({card.id for card in cards}) == len(stored["cards"]))
        dealt, has_names = len(cards) - stored.get("left_out", 0), stored["has_names"] is True
        _require(0 < dealt <= len(cards))
        return Deck(tuple(cards[:dealt]), fields, has_names=has_names, left_out=(*cards[dealt:],))
    except (TypeError, LookupError, AttributeError):
        raise ValueError from None


def check_fields(deck: Deck, wanted: Sequence[Wanted]) -> None:
    """A saved game's rules, or their base, may ask for more than its deck was read with."""
    for field in wanted:
        found = deck.fields.get(field.name)
        if not (found and found.kind == field.kind) or not all(
            _suits(card.values[field.name], field) for card in (*deck.cards, *deck.left_out)
        ):
            message = f"the saved game's deck has no such `{field.name}`"
            raise refusal("bad-record", message, field.span, "use an undamaged copy")


def _suits(value: Value, field: Wanted) -> bool:
    if value is None:
        return field.can_be_blank
    if field.kind == "words":
        return set(str(value).split()) <= set(field.words)
    return value in field.words or not field.words


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError


def _are_texts(texts: Any) -> bool:
    return all(len(text) <= limits.TEXT_LENGTH and not UNPRINTABLE.search(text) for text in texts)


def _is_field(field: Field) -> bool:
    return (
        _are_texts([field.name, field.unit, field.language, *field.labels.values()])
        and field.kind in get_args(FieldKind)
        and field.role in get_args(Role)
        and type(field.column) is int
        and (field.kind == "number" or not field.category)
    )


def _is_card(card: Card, fields: dict[str, Field]) -> bool:
    filled: list[tuple[str, Any]]
    filled = [(fields[name].kind, x) for name, x in card.values.items() if x is not None]
    numbers: list[Any] = [value for kind, value in filled if kind == "number"]
    texts = [card.names[""], card.picture, *card.names.values(), *card.about.values()]
    texts += [line for name, x in card.written.items() if fields[name] for line in x.split()]
    texts += [line for kind, x in filled if kind == "effects" for line in x.split()]
    return (
        _are_texts([*texts, *(x for kind, x in filled if kind in ("word", "words", "text"))])
        and all(type(x) is bool for kind, x in filled if kind == "truth")
        and all(type(x) in (int, float) and abs(x) <= limits.NUMBER for x in numbers)
        and type(card.row) is int
    )
