"""Finds melds that may hold wild cards, wrap, or count a card high or low. Sets are bit masks.

Wild cards are all alike until the end, so melds are found as frames. A frame is the cards that
stand for themselves, and how many wild cards it needs and can take. With runs of three or more
and two jokers, the clubs 5 6 8 give:

    5, or 6, or 8   and 2 wild cards
    5 6             and 1 or 2
    6 8             and 1 or 2, of which one fills the gap
    5 8             and 2
    5 6 8           and 1 or 2

A wild card may also stand for itself. That gains something only if no other card in the meld
does, or if the meld is at its limit of wild cards, so no other such frames are made.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from cardrules.base.masks import cards_in, mask_of
from cardrules.melds.cover import Effort
from cardrules.melds.shapes import Shape

# Some cards that stand for themselves: their mask, the cards in order, and their places in a run.
Naturals = tuple[int, tuple[int, ...], tuple[int, ...]]


class Frame(NamedTuple):
    mask: int
    fewest: int
    most: int
    cards: tuple[int, ...]
    # Empty for a set. In a run that wraps, places count on past the highest value.
    places: tuple[int, ...]


class Frames:
    """The frames of one shape."""

    def __init__(self, shape: Shape, cards: int) -> None:
        self._shape = shape
        self.sizes = range(max(shape.least, 1), (cards if shape.most is None else shape.most) + 1)
        # For each card: its group's mask (0 for none), its places in a run, and its group's range.
        self.group = [0] * cards
        self._places: list[tuple[int, ...]] = [()] * cards
        self._range = [range(0)] * cards
        for members in _groups(shape, cards):
            mask = mask_of(members)
            for card in members:
                self.group[card] = mask
            if shape.consecutive is not None:
                self._place(members, shape.consecutive)

    def _place(self, members: list[int], column: Sequence[int | None]) -> None:
        values = {card: int((column[card] or 0) // 1) for card in members}
        ends = range(min(values.values()), max(values.values()) + 1)
        others: dict[int | None, list[int]] = {}
        for value, other in self._shape.also:
            if other in ends or not self._shape.wraps:
                others.setdefault(value, []).append(other)
        for card, value in values.items():
            self._places[card] = tuple({value, *others.get(column[card], ())})
        places = [place for card in members for place in self._places[card]]
        ends = range(min(places), max(places) + 1)
        for card in members:
            self._range[card] = ends

    def fits(self, held: int, wild: int, effort: Effort) -> bool:
        """Whether the cards are exactly one meld."""
        size = held.bit_count()
        found = self.among(held, wild, effort, range(size, size + 1), held & ~wild)
        return size in self.sizes and any(found)

    def melds(self, held: int, wild: int, effort: Effort) -> Iterator[list[int]]:
        """Every meld among the cards, once each."""
        found = set()
        for frame in self.among(held, wild, effort, self.sizes):
            spare = cards_in(held & wild & ~frame.mask)
            for count in range(frame.fewest, frame.most + 1):
                for fillers in combinations(spare, count):
                    effort.spend(2 + count)
                    if (mask := frame.mask | mask_of(fillers)) not in found:
                        found.add(mask)
                        yield self.in_order(frame, fillers, effort)

    def among(
        self, held: int, wild: int, effort: Effort, sizes: range, needed: int = 0
    ) -> Iterator[Frame]:
        """The frames of melds of these sizes. Each holds the `needed` cards, which are not wild."""
        wild &= held
        effort.spend(2 + held.bit_count())
        for group in dict.fromkeys(self.group[card] for card in cards_in(needed or held)):
            part = held & group
            yield from self.in_group(part, part & wild, wild.bit_count(), effort, sizes, needed)

    def in_group(
        self,
        part: int,
        wild: int,
        wilds: int,
        effort: Effort,
        sizes: range,
        needed: int = 0,
        short: bool = False,
    ) -> Iterator[Frame]:
        """The frames in part of one group, for a hand that has `wilds` wild cards in all.

        With `short`, skips frames long enough to split in two, as they cover nothing new.
        """
        limit = wilds if self._shape.wilds is None else min(self._shape.wilds, wilds)
        pools = [part & ~wild, *(1 << card for card in cards_in(wild))]
        for pool in [part] if limit < wilds else pools:
            effort.spend(6 + 2 * pool.bit_count())
            if not pool or needed & ~pool or pool.bit_count() + limit < sizes.start:
                continue
            longest = sizes.stop - 1
            if self._shape.consecutive is not None:
                longest = min(longest, len(self._range[pool.bit_length() - 1]))
            widest = min(longest, 2 * sizes.start - 1) if short else longest
            if self._shape.consecutive is None:
                found = _sets(pool, needed, range(max(sizes.start - limit, 1), widest + 1))
            else:
                found = self._runs(pool, needed, limit, widest, effort)
            for mask, cards, places in found:
                count, own = len(cards), (mask & wild).bit_count()
                effort.spend(4 + count // 4)
                width = places[-1] - places[0] + 1 if places else count
                fewest = max(max(sizes.start, width) - count, limit if own and count > 1 else 0)
                most = min(limit, wilds - own, longest - count)
                if fewest <= most and mask & needed == needed:
                    yield Frame(mask, fewest, most, cards, places)

    def _runs(
        self, pool: int, needed: int, most_gaps: int, widest: int, effort: Effort
    ) -> Iterator[Naturals]:
        """Each way to put some of the cards at rising places."""
        at: dict[int, list[int]] = {}
        for card in cards_in(pool):
            effort.spend(len(self._places[card]))
            for place in self._places[card]:
                at.setdefault(place, []).append(card)
        # A needed card with only one place has it to itself, and a run cannot skip it.
        fixed = {self._places[c][0]: [c] for c in cards_in(needed) if len(self._places[c]) == 1}
        line = [(place, fixed.get(place, at[place]), place in fixed) for place in sorted(at)]
        stack: list[tuple[int, int, tuple[int, ...], tuple[int, ...]]] = [
            (index, 1 << card, (card,), (place,))
            for index, (place, cards, _) in enumerate(line)
            for card in cards
        ]
        stack.reverse()
        if self._shape.wraps:
            lap = len(self._range[pool.bit_length() - 1])
            line += [(place + lap, cards, is_fixed) for place, cards, is_fixed in line]
        while stack:
            last, mask, run, places = stack.pop()
            yield mask, run, places
            furthest = places[0] + min(widest - 1, len(run) + most_gaps)
            longer = []
            for index in range(last + 1, len(line)):
                place, cards, is_fixed = line[index]
                if place > furthest:
                    break
                effort.spend(len(cards) * (1 + len(run) // 16))
                for card in cards:
                    if not mask >> card & 1:
                        longer.append((index, mask | 1 << card, (*run, card), (*places, place)))
                if is_fixed:
                    break
            stack += reversed(longer)

    def in_order(self, frame: Frame, fillers: Sequence[int], effort: Effort) -> list[int]:
        """The meld in playing order. A wild card lies in its own place if it can.

        Otherwise wild cards fill the gaps, then the high end, then the low end.
        """
        size = len(frame.cards) + len(fillers)
        effort.spend(2 + size // 4)
        if not (frame.places and fillers):
            return [*frame.cards, *fillers]
        ends, group = self._range[frame.cards[0]], self.group[frame.cards[0]]
        lowest, highest = frame.places[-1] - size + 1, frame.places[0]
        if not self._shape.wraps:
            lowest, highest = max(lowest, ends.start), min(highest, ends.stop - size)
        own = [(p, card) for card in fillers if group >> card & 1 for p in self._places[card]]
        best: dict[int, int] = {}
        for start in range(highest, lowest - 1 if own else highest - 1, -1):
            effort.spend(4 + size + len(own))
            row = {p - start: card for p, card in zip(frame.places, frame.cards, strict=True)}
            for place, card in own:
                index = (place - start) % len(ends)
                if index < size and card not in row.values():
                    row.setdefault(index, card)
            best = max(best, row, key=len)
        rest = iter(sorted(set(fillers).difference(best.values())))
        return [best[index] if index in best else next(rest) for index in range(size)]


def _groups(shape: Shape, cards: int) -> Iterable[list[int]]:
    groups: dict[tuple[object, ...], list[int]] = {}
    none_is_a_value = shape.is_plain
    for card in range(cards):
        same = [column[card] for column in shape.same]
        value = 0 if shape.consecutive is None else shape.consecutive[card]
        if value is not None and (none_is_a_value or None not in same):
            # 1.5 runs with 2.5, but never with 2.
            part = 0 if isinstance(value, int) else Fraction(str(value)) % 1
            groups.setdefault((*same, part), []).append(card)
    return groups.values()


def _sets(pool: int, needed: int, counts: range) -> Iterator[Naturals]:
    held, spare = cards_in(needed), cards_in(pool & ~needed)
    for count in range(max(counts.start, len(held)), min(counts.stop, pool.bit_count() + 1)):
        for added in combinations(spare, count - len(held)):
            yield needed | mask_of(added), (*held, *added), ()
