"""Sets of cards as bit masks: card n is the bit `1 << n`."""

from __future__ import annotations

from collections.abc import Iterable

# Each step on a mask copies it, so beyond this many cards it is quicker to go through its digits.
_MANY = 64


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def cards_in(mask: int) -> list[int]:
    """From the lowest up."""
    if mask > 0 and mask.bit_count() > _MANY:
        return [card for card, digit in enumerate(bin(mask)[:1:-1]) if digit == "1"]
    cards = []
    while mask > 0:
        cards.append(card := mask.bit_length() - 1)
        mask ^= 1 << card
    cards.reverse()
    return cards
