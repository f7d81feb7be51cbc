"""Counts a deck's cards, with their copies, by kind and by cost."""

from __future__ import annotations

from collections import Counter
from typing import Any

from cardrules.base.decimals import as_score
from cardrules.decks.deck import Card, Deck, Field

# A text column with more values than this sorts cards into no kinds.
MOST_KINDS = 12


def counts(deck: Deck) -> list[dict[str, Any]]:
    """For each field that groups the cards, how many have each value, and their mean cost."""
    fields = sorted(deck.fields.values(), key=lambda field: (field.role != "type", field.column))
    costs = [field for field in fields if field.role == "cost"][:1]
    found = []
    for field in [*(field for field in fields if _is_kind(deck, field)), *costs]:
        groups: dict[str, list[Card]] = {}
        for card in deck.cards:
            groups.setdefault(_shown(card, field), []).append(card)
        rows = [
            {"value": value, "cards": len(cards), "mean_cost": _mean(cards, costs)}
            for value, cards in sorted(groups.items(), key=lambda item: _order(field, *item))
        ]
        found.append({"field": field.name, "values": rows})
    return found


def _is_kind(deck: Deck, field: Field) -> bool:
    if field.language or field.role not in ("", "type") or field.kind not in ("text", "word"):
        return False
    values = Counter(card.values[field.name] for card in deck.cards)
    different = len({card.names[""] for card in deck.cards})
    return field.role == "type" or 1 < len(values) <= min(MOST_KINDS, different - 1)


def _shown(card: Card, field: Field) -> str:
    value = card.values[field.name]
    text = as_score(value, "") if isinstance(value, int | float) else value or ""
    return " ".join(card.written.get(field.name, text).split())


def _order(field: Field, shown: str, cards: list[Card]) -> tuple[bool, float, str]:
    """Costs go up, and the commonest kind comes first. Blanks and odd costs come last."""
    value = cards[0].values[field.name]
    place = value if isinstance(value, int | float) else -len(cards)
    return value in (None, ""), place, shown


def _mean(cards: list[Card], costs: list[Field]) -> float | None:
    values = (card.values[cost.name] for cost in costs for card in cards)
    numbers = [value for value in values if isinstance(value, int | float)]
    return sum(numbers) / len(numbers) if numbers else None
