"""Changes a card's number without a copy of its sheet, as in `Giant.cost=4`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardrules.base.problems import closest, listed
from cardrules.decks.deck import Card, Deck
from cardrules.decks.sheet import one_word


class CardChange(NamedTuple):
    """It is made to every copy of the card."""

    name: str
    field: str
    value: int | float

    def __str__(self) -> str:
        return f"{self.name}.{self.field}={self.value}"


def read_change(deck: Deck, subject: str, value: str) -> CardChange:
    """`subject` is a card's name or id, a dot, and a field. Raises `ValueError` with advice."""
    card, _, field = subject.rpartition(".")
    cards = (*deck.cards, *deck.left_out)
    names = {one_word(x): each.names[""] for each in cards for x in (each.id, *each.names.values())}
    if (name := names.get(one_word(card))) is None:
        meant = closest(card, set(names.values()))
        raise ValueError(f"there is no card called `{card}`" + f"; try `{meant}`" * bool(meant))
    numbers = {one_word(x): x for x, each in deck.fields.items() if each.kind == "number"}
    if one_word(field) not in numbers:
        raise ValueError(f"`{field}` is not one of its numbers: {listed(numbers.values())}")
    if not value.removeprefix("-").replace(".", "", 1).isdecimal() or len(value) > 15:
        raise ValueError(f"`{value}` is not a number")
    return CardChange(name, numbers[one_word(field)], float(value) if "." in value else int(value))


def with_changes(deck: Deck, changes: Sequence[CardChange]) -> Deck:
    def changed(card: Card) -> Card:
        values = {each.field: each.value for each in changes if each.name == card.names[""]}
        written = {field: text for field, text in card.written.items() if field not in values}
        return replace(card, values={**card.values, **values}, written=written)

    return deck.changed(changed) if changes else deck
