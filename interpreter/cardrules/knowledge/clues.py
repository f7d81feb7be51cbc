"""What a seat has worked out about cards that it has not seen, and how that lasts as they move.

A clue follows pieces of cardboard, as a `Memory` does. Take a hand of cards a, b and c:

    its owner cannot follow hearts          all 3 of {a, b, c} are not hearts
    they draw d, and sort their hand        at least 3 of {a, b, c, d} are not hearts
    they play b, which is a club            at least 2 of {a, c, d} are not hearts
    they play d, which is a heart           all 2 of {a, c} are not hearts
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardrules.base.masks import cards_in

# Each makes samples slower to deal. Past this, the oldest that are not of every card are dropped.
MOST_CLUES = 16


class Clue(NamedTuple):
    """At least `fewest` of the `cards` are among those of `mask`. Both are bit masks."""

    cards: int
    mask: int
    fewest: int
    # See `dealing.Need`.
    were_mixed_in: bool = False

    @property
    def is_of_all(self) -> bool:
        return self.fewest >= self.cards.bit_count()


Clues = tuple[Clue, ...]


def all_of(cards: int, mask: int) -> Clue:
    return Clue(cards, mask, cards.bit_count())


def after_seeing(clues: Iterable[Clue], seen: int) -> Clues:
    left = []
    for clue in clues:
        cards, mask, fewest, were_mixed_in = clue
        if cards & seen:
            cards, fewest = cards & ~seen, fewest - (cards & seen & mask).bit_count()
            clue = Clue(cards, mask, fewest, were_mixed_in)
        if cards and fewest > 0:
            left.append(clue)
    return tuple(left)


def after_mixing(clues: Clues, group: int, own_mask: Callable[[int], int]) -> Clues:
    """The seat no longer knows which of the group is which. `own_mask` is what each could be."""
    touched = _union(clue.cards for clue in clues if clue.cards & group) | group
    masks = {card: own_mask(card) for card in cards_in(touched)}
    members = cards_in(group)
    own_masks = {masks[card] for card in members}
    for clue in clues:
        for card in cards_in(clue.cards & touched) if clue.is_of_all else ():
            masks[card] &= clue.mask
    kinds = Counter(masks[card] for card in members)
    anything = _union(kinds)
    found = []
    for clue in clues:
        if not clue.cards & group or not group & ~clue.cards:
            found.append(clue)
        elif clue.is_of_all:
            found.append(all_of(clue.cards & ~group, clue.mask))
        else:
            mask = clue.mask & _union({masks[card] for card in cards_in(clue.cards)})
            more = sum(not masks[card] & ~mask for card in cards_in(group & ~clue.cards))
            found.append(Clue(clue.cards | group, mask, clue.fewest + more, clue.were_mixed_in))
    if anything != _union(own_masks):
        found.append(all_of(group, anything))
    for mask in sorted(kinds):
        fewest = sum(count for other, count in kinds.items() if not other & ~mask)
        # A card that was known can be nowhere else, and too few other cards leave no doubt.
        is_plain = mask in own_masks and (anything & ~mask).bit_count() <= len(members) - fewest
        if mask.bit_count() > fewest and not is_plain:
            found.append(Clue(group, mask, fewest, True))
    return tidied(found)


def tidied(clues: Iterable[Clue]) -> Clues:
    """Joins those that are of all the same cards, and drops those that another implies."""
    whole: dict[int, int] = {}
    partial: list[Clue] = []
    for clue in clues:
        if clue.is_of_all:
            whole[clue.cards] = whole.get(clue.cards, clue.mask) & clue.mask
        elif not any(_implies(other, clue) for other in partial):
            partial = [*(other for other in partial if not _implies(clue, other)), clue]
    joined = [all_of(cards, mask) for cards, mask in whole.items() if cards]
    partial = [clue for clue in partial if not any(_implies(other, clue) for other in joined)]
    return (*joined, *partial[-MOST_CLUES:])


def _implies(one: Clue, other: Clue) -> bool:
    if one.mask & ~other.mask:
        return False
    return one.fewest - (one.cards & ~other.cards).bit_count() >= other.fewest


def _union(masks: Iterable[int]) -> int:
    union = 0
    for mask in masks:
        union |= mask
    return union
