"""Finds melds among cards, and the arrangement that leaves least over. Cards are 0..n-1.

A hand is a bit mask. Most of its cards lie in no meld at all, which a few cached look-ups
show. Only the rest, the core, is searched, and few enough cores occur to cache those too.
A card that is given twice counts once. Shapes that are not plain go to frames.py and
wild_solver.py instead.

Each question takes `wild`, the mask of the cards that are wild now, and `charge`, which is told
the steps that the answer took. Steps are counted as if nothing were cached, so a question always
costs the same. A step is at most about a microsecond.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, product
from math import lcm
from typing import TYPE_CHECKING, cast

from cardrules.base import limits
from cardrules.base.masks import cards_in, mask_of
from cardrules.melds.cover import Charge, Cover, Effort, TooManyMelds
from cardrules.melds.shapes import Shape

if TYPE_CHECKING:
    from cardrules.melds.frames import Frames

__all__ = ["Melds", "Shape", "Solver", "TooManyMelds"]

# Groups are looked up this many cards at a time: few look-ups, yet few patterns to cache.
BANK_CARDS = 13
# In a deck with more banks than this, a hand visits only those that it has a card in.
FEW_BANKS = 40
# The steps that any call takes, and that each card takes for each shape, before any meld is found.
CALL_STEPS = 10
CARD_STEPS = 3

# Some whole groups of one shape: their mask, which cards of each part can meld, and the shape.
Bank = tuple[int, dict[int, int], int]


class Melds:
    def __init__(self, shapes: Sequence[Shape], cards: int) -> None:
        self.shapes = tuple(shapes)
        self.cards = cards
        # For each shape, each card's group: the cards that agree with it on every `same`.
        self.group_of = [_number_groups(shape, cards) for shape in shapes]
        self.plain = [shape.is_plain for shape in shapes]
        # The columns of plain shapes, which hold no None.
        self._values = [cast("Sequence[int] | None", shape.consecutive) for shape in shapes]

    @cached_property
    def frames(self) -> list[Frames]:
        from cardrules.melds.frames import Frames

        return [Frames(shape, self.cards) for shape in self.shapes]

    def fits(
        self, cards: Sequence[int], shape: int, wild: int = 0, charge: Charge | None = None
    ) -> bool:
        """Whether these cards are exactly one meld of the shape."""
        if charge is not None:
            charge(2 + len(cards))
        if not self.plain[shape]:
            effort = Effort(self.cards)
            fits = self.frames[shape].fits(mask_of(cards), wild, effort)
            effort.report(charge)
            return fits
        form, group_of, held = self.shapes[shape], self.group_of[shape], set(cards)
        if len(held) < form.least or (form.most is not None and len(held) > form.most):
            return False
        if len({group_of[card] for card in held}) != 1:
            return False
        if (column := self._values[shape]) is None:
            return True
        values = sorted(column[card] for card in held)
        return all(value == values[0] + step for step, value in enumerate(values))

    def within(
        self, cards: Sequence[int], shape: int, wild: int = 0, charge: Charge | None = None
    ) -> list[list[int]]:
        """Every meld of the shape among the cards. Runs are in playing order."""
        if self.plain[shape]:
            melds = [list(meld) for meld in _limited(self.find(cards, shape))]
        else:
            effort = Effort(self.cards)
            found = self.frames[shape].melds(mask_of(cards), wild, effort)
            melds = [list(meld) for meld in _limited(found)]
            effort.report(charge)
        if charge is not None:
            charge(CALL_STEPS + CARD_STEPS * len(cards) + sum(map(len, melds)))
        return melds

    def groups(self, cards: Iterable[int], shape: int) -> list[list[int]]:
        group_of = self.group_of[shape]
        groups: dict[int, list[int]] = {}
        for card in sorted(set(cards)):
            groups.setdefault(group_of[card], []).append(card)
        return list(groups.values())

    def find(
        self, cards: Iterable[int], shape: int, short: bool = False
    ) -> Iterator[Sequence[int]]:
        """A plain shape's melds. With `short`, only those too short to split in two."""
        form = self.shapes[shape]
        least = max(form.least, 1)
        most = self.cards if form.most is None else form.most
        sizes = range(least, min(most + 1, 2 * least) if short else most + 1)
        for group in self.groups(cards, shape):
            if len(group) >= least:
                yield from _melds_around((), group, self._values[shape], sizes)

    def extensions(self, cards: Iterable[int], meld: Sequence[int]) -> Iterator[Sequence[int]]:
        """Each longer meld, of any shape, that some of the cards make of this one."""
        laid = set(meld)
        for form, group_of, values in zip(self.shapes, self.group_of, self._values, strict=True):
            groups = {group_of[card] for card in laid}
            if len(groups) != 1:
                continue
            spare = [card for card in cards if group_of[card] in groups and card not in laid]
            most = self.cards if form.most is None else form.most
            sizes = range(max(form.least, len(laid) + 1), most + 1)
            yield from _melds_around(tuple(laid), spare, values, sizes)


def _number_groups(shape: Shape, cards: int) -> list[int]:
    numbers: dict[tuple[object, ...], int] = {}
    keys = (tuple(column[card] for column in shape.same) for card in range(cards))
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _melds_around(
    laid: tuple[int, ...], spare: list[int], values: Sequence[int] | None, sizes: range
) -> Iterator[Sequence[int]]:
    """The melds that hold every laid card and some spare ones, all of one group."""
    if values is None:
        for size in range(sizes.start, min(sizes.stop, len(laid) + len(spare) + 1)):
            yield from (laid + added for added in combinations(spare, size - len(laid)))
        return
    fixed = {values[card]: [card] for card in laid}
    if len(fixed) < len(laid):
        return
    by_value: dict[int, list[int]] = {}
    for card in spare:
        by_value.setdefault(values[card], []).append(card)
    by_value |= fixed
    low, high = min(fixed, default=0), max(fixed, default=0)
    for first, stretch in _stretches(by_value):
        for start in range(len(stretch)):
            if fixed and first + start > low:
                break
            shortest = max(sizes.start, int(high - first) - start + 1 if fixed else 0)
            for size in range(shortest, min(sizes.stop, len(stretch) - start + 1)):
                yield from product(*stretch[start : start + size])


def _stretches(by_value: dict[int, list[int]]) -> list[tuple[int, list[list[int]]]]:
    """Each unbroken stretch of values: its first value, and the cards at each step."""
    stretches: list[tuple[int, list[list[int]]]] = []
    for value in sorted(by_value):
        if not stretches or value != stretches[-1][0] + len(stretches[-1][1]):
            stretches.append((value, []))
        stretches[-1][1].append(by_value[value])
    return stretches


def _limited(melds: Iterable[Sequence[int]]) -> Iterator[Sequence[int]]:
    cards = 0
    for count, meld in enumerate(melds, 1):
        cards += len(meld)
        if count > limits.MELDS or cards > limits.MELD_SEARCH:
            raise TooManyMelds
        yield meld


class Solver:
    """Arranges cards into melds so that the cards left over cost least."""

    def __init__(self, melds: Melds, cost: Sequence[int | float | Fraction]) -> None:
        self._melds = melds
        self._shapes = range(len(melds.shapes))
        self._cards = melds.cards
        self._deck = (1 << melds.cards) - 1
        self._cost, self._scale = _whole_costs(cost)
        # A card's cost sits above its bit, so that one sum gives a hand's mask and its cost.
        self._packed = [price << melds.cards | 1 << card for card, price in enumerate(self._cost)]
        # A large deck's masks are long, so fewer are kept.
        self._most_entries = limits.CACHE_ENTRIES // (1 + melds.cards // 256)
        self._bank_entries = 0
        # By core, the cost that its best melds take away.
        self._saved: dict[int, int] = {}
        # By core, the steps that its search took.
        self._steps: dict[int, int] = {}
        self._card_steps = CARD_STEPS * max(len(melds.shapes), 1)
        self._banks: list[Bank] = []
        self._banks_of: list[list[int]] = [[] for _ in range(melds.cards)]
        self._wild_solver = None
        if all(melds.plain):
            for shape in self._shapes:
                self._add_banks(shape)
        else:
            from cardrules.melds.wild_solver import WildSolver

            self._wild_solver = WildSolver(melds.frames, self._cost, self._most_entries)
        self._few_banks = len(self._banks) <= FEW_BANKS

    def leftover(
        self, cards: Sequence[int], wild: int = 0, charge: Charge | None = None
    ) -> int | Fraction:
        """The least total cost of the cards that are in no meld."""
        if self._wild_solver is not None:
            effort = self._start(cards, charge)
            left = self._wild_solver.leftover(mask_of(cards), wild, effort)
            effort.report(charge)
            return self._unscaled(left) if self._scale else left
        packed = self._packed
        total = 0
        for card in cards:
            total += packed[card]
        hand = total & self._deck
        if hand.bit_count() != len(cards):
            self._start(cards, charge)
            return self.leftover(list(set(cards)), wild, charge)
        core = 0
        banks = self._banks if self._few_banks else self._banks_with(cards)
        try:
            for bank, meldable, _ in banks:
                core |= meldable[hand & bank]
        except KeyError:
            core = self._learn_core(banks, hand)
        saved = self._saved.get(core)
        if saved is None:
            saved = self._learn_saved(core)
        if charge is not None:
            steps = CALL_STEPS + self._card_steps * len(cards) + self._steps[core]
            charge(steps * (1 + self._cards // 2048))
        left = (total >> self._cards) - saved
        return self._unscaled(left) if self._scale else left

    def layoffs(
        self,
        cards: Sequence[int],
        table: Sequence[Sequence[int]],
        wild: int = 0,
        charge: Charge | None = None,
    ) -> list[int]:
        """The fewest cards to add to the table's melds so that the rest leave least over.

        A table meld is only its cards, so a wild card in it may come to stand for another.
        """
        effort = self._start(cards, charge, table)
        if self._wild_solver is not None:
            masks = [mask_of(meld) for meld in table]
            laid = self._wild_solver.layoffs(mask_of(cards), masks, wild, effort)
        else:
            laid = self._plain_layoffs(sorted(set(cards)), table, effort)
        effort.report(charge)
        return laid

    def arrangements(
        self, cards: Sequence[int], wild: int = 0, charge: Charge | None = None
    ) -> list[list[list[int]]]:
        """Every arrangement that leaves least over, each as its melds."""
        effort = self._start(cards, charge)
        if self._wild_solver is not None:
            ways = self._wild_solver.arrangements(mask_of(cards), wild, effort)
        else:
            each = chain.from_iterable(self._melds.find(cards, shape) for shape in self._shapes)
            found = list(_limited(each))
            melds = {mask_of(meld): meld for meld in found}
            cover = Cover(melds, self._cost)
            ways = [[list(melds[piece]) for piece in pieces] for pieces in cover.every_best()]
            effort.steps += sum(map(len, found)) + cover.steps + len(ways) * (len(cards) // 16)
        effort.report(charge)
        return ways

    def _start(
        self, cards: Sequence[int], charge: Charge | None, table: Sequence[Sequence[int]] = ()
    ) -> Effort:
        """Charges for reading the cards before any are read, as a table can be very long."""
        if charge is not None:
            read = len(cards) + sum(1 + len(cards) // 4 + len(meld) // 2 for meld in table)
            charge(CALL_STEPS + self._card_steps * read)
        return Effort(self._cards + len(table))

    def _unscaled(self, cost: int) -> int | Fraction:
        whole, part = divmod(cost, self._scale)
        return Fraction(cost, self._scale) if part else whole

    def _plain_layoffs(
        self, hand: list[int], table: Sequence[Sequence[int]], effort: Effort
    ) -> list[int]:
        # A table meld grows in one way only, so its lay-offs all claim one spare bit.
        grown = (
            (*meld, self._cards + place)
            for place, laid in enumerate(table)
            for meld in self._melds.extensions(hand, laid)
        )
        fees = {}
        for *meld, claim in _limited(grown):
            added = set(meld).difference(table[claim - self._cards])
            fees[mask_of(added) | 1 << claim] = len(added)
            effort.steps += 3 + len(meld)
        if not fees:
            return []
        # Each card laid off pays 1, and all of them together less than any card that has a cost.
        cost = [price * (len(hand) + 1) for price in self._cost] + [0] * len(table)
        melds = self._short_melds(hand)
        cover = Cover([*melds, *fees], cost, fees)
        best = next(cover.every_best())
        effort.steps += len(cost) // 16 + sum(meld.bit_count() for meld in melds) + cover.steps
        return cards_in(sum(piece for piece in best if piece in fees) & self._deck)

    def _add_banks(self, shape: int) -> None:
        banks: list[list[int]] = []
        for group in self._melds.groups(range(self._cards), shape):
            if len(group) < self._melds.shapes[shape].least:
                continue
            if not banks or len(banks[-1]) + len(group) > BANK_CARDS:
                banks.append([])
            banks[-1] += group
        for bank in banks:
            for card in bank:
                self._banks_of[card].append(len(self._banks))
            self._banks.append((mask_of(bank), {}, shape))

    def _banks_with(self, cards: Sequence[int]) -> list[Bank]:
        return [self._banks[bank] for bank in {b for card in cards for b in self._banks_of[card]}]

    def _learn_core(self, banks: list[Bank], hand: int) -> int:
        """The cards that can meld, when some bank has not met its part of the hand before."""
        if self._bank_entries >= self._most_entries:
            self._bank_entries = 0
            for _, cache, _ in self._banks:
                cache.clear()
        core = found = 0
        for bank, meldable, shape in banks:
            part = hand & bank
            if part not in meldable:
                melds = list(_limited(self._melds.find(cards_in(part), shape, short=True)))
                # The search of the core would refuse these too, but only after every bank.
                found += len(melds)
                if found > limits.MELDS:
                    raise TooManyMelds
                self._bank_entries += 1
                meldable[part] = mask_of(set(chain.from_iterable(melds)))
            core |= meldable[part]
        return core

    def _learn_saved(self, core: int) -> int:
        if len(self._saved) >= self._most_entries:
            self._saved.clear()
            self._steps.clear()
        melds = self._short_melds(cards_in(core))
        cover = Cover(melds, self._cost)
        saved = self._cost_of(core) - cover.least(core)
        # The melds were found twice: in the banks, and here.
        self._steps[core] = 2 * sum(meld.bit_count() for meld in melds) + cover.steps
        self._saved[core] = saved
        return saved

    def _short_melds(self, cards: list[int]) -> list[int]:
        found = (self._melds.find(cards, shape, short=True) for shape in self._shapes)
        return [mask_of(meld) for meld in _limited(chain.from_iterable(found))]

    def _cost_of(self, hand: int) -> int:
        return sum(self._cost[card] for card in cards_in(hand))


def _whole_costs(costs: Sequence[int | float | Fraction]) -> tuple[list[int], int]:
    """Costs as whole numbers, so that 0.1 + 0.2 ties with 0.3, and their scale (0 for none)."""
    if all(isinstance(cost, int) for cost in costs):
        return [int(cost) for cost in costs], 0

    exact = [Fraction(str(cost)) for cost in costs]
    scale = lcm(*(cost.denominator for cost in exact))
    return [int(cost * scale) for cost in exact], scale
