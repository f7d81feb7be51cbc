import random
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product

import pytest

from cardrules.base import limits
from cardrules.decks.standard import standard_deck
from cardrules.melds.solver import Melds, Shape, Solver, TooManyMelds

IDS = [card.id for card in standard_deck().cards]


class Pack:
    """Standard cards with sets and runs, and a brute force that shares no code with the solver."""

    def __init__(self, copies=1, least=3, most=None, price=lambda number: min(number, 10)):
        cards = standard_deck().cards * copies
        self.number = [card.values["number"] for card in cards]
        self.suit = [card.values["suit"] for card in cards]
        self.cost = [price(number) for number in self.number]
        self.sizes = range(least, (most or len(cards)) + 1)
        shapes = [
            Shape(least, most, [self.number], None),
            Shape(least, most, [self.suit], self.number),
        ]
        self.melds = Melds(shapes, len(cards))
        self.solver = Solver(self.melds, self.cost)

    def is_set(self, cards):
        return len(cards) in self.sizes and len({self.number[card] for card in cards}) == 1

    def is_run(self, cards):
        numbers = sorted(self.number[card] for card in cards)
        return (
            len(cards) in self.sizes
            and len({self.suit[card] for card in cards}) == 1
            and all(high == low + 1 for low, high in pairwise(numbers))
        )

    def is_meld(self, cards):
        return self.is_set(cards) or self.is_run(cards)

    def arrangements(self, hand):
        """The cost of every way to meld the hand."""
        ways = {frozenset(): frozenset(hand)}
        for meld in map(frozenset, filter(self.is_meld, subsets(hand))):
            ways |= {way | {meld}: left - meld for way, left in ways.items() if meld <= left}
        return {way: sum(self.cost[card] for card in left) for way, left in ways.items()}

    def layoffs(self, hand, table):
        """Every choice of cards to lay off, and the least that it leaves over."""
        least = cache(lambda kept: min(self.arrangements(kept).values()))
        choices = [
            [added for added in subsets(hand) if not added or self.is_meld([*meld, *added])]
            for meld in table
        ]
        return {
            tuple(sorted(set().union(*laid))): least(frozenset(hand).difference(*laid))
            for laid in product(*choices)
            if len(set().union(*laid)) == sum(map(len, laid))
        }

    def crowded(self, seed):
        """Cards from a few neighbouring ranks, shuffled, so that melds overlap."""
        chance = random.Random(seed)
        low = chance.randint(1, 8)
        suits = chance.sample(sorted(set(self.suit)), chance.randint(3, 4))
        cards = [
            card
            for card, number in enumerate(self.number)
            if low <= number < low + 6 and self.suit[card] in suits
        ]
        chance.shuffle(cards)
        return cards


def subsets(cards):
    return [some for size in range(len(cards) + 1) for some in combinations(sorted(cards), size)]


def cards(text):
    return [IDS.index(id) for id in text.split()]


PACKS = {
    "one deck": Pack(),
    "two decks": Pack(copies=2),
    "three or four": Pack(most=4),
    "pairs": Pack(least=2, most=3),
    "free cards": Pack(price=lambda number: number % 3),
    "quarters": Pack(price=lambda number: number / 4),
}
PLAIN = PACKS["one deck"]
each_pack = pytest.mark.parametrize("pack", PACKS.values(), ids=PACKS)


@each_pack
def test_leftover_and_arrangements_agree_with_brute_force(pack):
    melded = 0
    for seed in range(80):
        hand = pack.crowded(seed)[: 8 + seed % 4]
        ways = pack.arrangements(hand)
        least = min(ways.values())
        found = [frozenset(map(frozenset, way)) for way in pack.solver.arrangements(hand)]
        assert pack.solver.leftover(hand) == least
        assert len(found) == len(set(found))
        assert set(found) == {way for way, cost in ways.items() if cost == least}
        melded += len(ways) > 2
    assert melded > 20


@each_pack
def test_layoffs_agree_with_brute_force(pack):
    helped = 0
    for seed in range(60):
        crowd = pack.crowded(seed)
        table = pack.solver.arrangements(crowd[8:18])[0]
        choices = pack.layoffs(crowd[:8], table)
        laid = tuple(pack.solver.layoffs(crowd[:8], table))
        assert (choices[laid], len(laid)) == min((left, len(c)) for c, left in choices.items())
        helped += bool(laid)
    assert helped > 15


@each_pack
def test_fits_and_within_agree_with_brute_force(pack):
    for seed in range(15):
        hand = pack.crowded(seed)[:9]
        for shape, is_meld in enumerate([pack.is_set, pack.is_run]):
            melds = [some for some in subsets(hand) if is_meld(some)]
            assert [some for some in subsets(hand) if pack.melds.fits(some, shape)] == melds
            within = pack.melds.within(hand, shape)
            assert sorted(tuple(sorted(meld)) for meld in within) == sorted(melds)
            assert within == pack.melds.within(hand[::-1], shape)
            assert all(m == sorted(m, key=lambda card: (pack.number[card], card)) for m in within)


def test_a_run_gives_up_its_jack_to_a_set():
    assert PLAIN.solver.leftover(cards("6D 7D 8D 9D 10D JD JC JS 8S 8H")) == 16


def test_layoffs_chain():
    knocker = cards("5D 6D 7D 9S 10S JS KS KH KC 8C")
    defender = cards("4D 3D 2C 2H 2S QH QD QC AH 4S")
    (table,) = PLAIN.solver.arrangements(knocker)
    assert PLAIN.solver.leftover(knocker) == 8
    laid = PLAIN.solver.layoffs(defender, table)
    assert laid == cards("3D 4D")
    assert PLAIN.solver.leftover([card for card in defender if card not in laid]) == 5


def test_a_meld_is_broken_to_lay_off_more_but_only_for_gain():
    table = [cards("2D 3D 4D")]
    assert PLAIN.solver.layoffs(cards("5D 5H 5S 5C 6D"), table) == cards("5D 6D")
    assert PLAIN.solver.layoffs(cards("5D 6D 7D"), table) == []


def test_runs_do_not_wrap():
    assert PLAIN.solver.leftover(cards("QS KS AS")) == 21


def test_a_hand_with_no_meld_has_one_empty_arrangement():
    assert PLAIN.solver.arrangements(cards("QS 2H")) == PLAIN.solver.arrangements([]) == [[]]
    assert PLAIN.solver.leftover([]) == 0


def test_a_card_given_twice_counts_once():
    assert PLAIN.solver.leftover(cards("KS KS KH")) == 20
    assert not PLAIN.melds.fits(cards("KS KS KH"), 0)


def test_decimal_costs_tie_exactly():
    melds = Melds([Shape(2, 2, [], [1, 2, 3, 9, 9]), Shape(3, 3, ["abbcb"], None)], 5)
    solver = Solver(melds, [0.3, 1, 0.1, 0, 0.2])
    assert solver.leftover([0, 1, 2, 4]) == Fraction(3, 10)
    assert solver.arrangements([0, 1, 2, 4]) == [[[0, 1]], [[1, 2, 4]]]


@pytest.mark.parametrize(("suits", "numbers"), [(1, 8), (2, 4), (4, 2), (1, 13), (3, 3)])
def test_the_densest_hands_of_fifteen_stay_within_the_limits(suits, numbers):
    pack = PACKS["two decks"]
    crowd = [c for c in range(104) if c % 52 // 13 < suits and pack.number[c] <= numbers]
    for seed in range(3):
        hand = random.Random(seed).sample(crowd, 15)
        least = pack.solver.leftover(hand)
        for way in pack.solver.arrangements(hand):
            assert sum(pack.cost[card] for card in set(hand).difference(*way)) == least


def test_a_whole_deck_melds_but_has_too_many_arrangements():
    assert PLAIN.solver.leftover(range(52)) == 0
    with pytest.raises(TooManyMelds):
        PLAIN.solver.arrangements(range(52))


@pytest.mark.parametrize(
    "shape",
    [
        Shape(3, None, [], None),
        Shape(3, None, [], range(limits.DECK_CARDS)),
        Shape(5_000, None, [], range(limits.DECK_CARDS)),
    ],
)
def test_a_huge_hand_is_refused(shape):
    hand = range(limits.DECK_CARDS)
    melds = Melds([shape], len(hand))
    solver = Solver(melds, [1] * len(hand))
    for ask in (solver.leftover, solver.arrangements, lambda hand: melds.within(hand, 0)):
        with pytest.raises(TooManyMelds):
            ask(hand)


def test_a_deep_search_does_not_recurse():
    pairs = [card // 2 for card in range(4_000)]
    solver = Solver(Melds([Shape(2, 2, [pairs], None)], 4_000), [1] * 4_000)
    assert solver.leftover(range(3_999)) == 1
    assert solver.leftover([0, 1, 2, 3_998, 3_999]) == 1


def test_answers_survive_the_caches_being_emptied(monkeypatch):
    monkeypatch.setattr(limits, "CACHE_ENTRIES", 3)
    forgetful = Pack().solver
    for seed in range(50):
        hand = PLAIN.crowded(seed)[:10]
        assert forgetful.leftover(hand) == PLAIN.solver.leftover(hand)
    assert len(forgetful._saved) <= 3
