import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

from cardrules.base import limits
from cardrules.decks.standard import standard_deck
from cardrules.melds.solver import Melds, Shape, Solver, TooManyMelds

HIGH = ((1, 14),)


class Pack:
    """Sets and runs, and a brute force that tries every row of places that a run could fill."""

    def __init__(self, copies=1, jokers=2, twos=False, top=13, sizes=(3, None), price=None, **run):
        plain = [card for card in standard_deck().cards if card.values["number"] <= top]
        deck = [*plain * copies, *standard_deck(jokers).cards[52:]]
        self.ids = [card.id for card in deck]
        rank, self.suit, self.number = (
            [card.values[field] for card in deck] for field in ("rank", "suit", "number")
        )
        price = price or (lambda number: {0: 25, 2: 20}.get(number, min(number, 10)))
        self.cost = [price(number) for number in self.number]
        self.wilds = {c for c, n in enumerate(self.number) if n == 0 or (twos and n == 2)}
        self.wild = sum(1 << card for card in self.wilds)
        self.shapes = [
            Shape(*sizes, [rank], None, wilds=run.pop("set_wilds", run.get("wilds", 0))),
            Shape(*sizes, [self.suit], self.number, **run),
        ]
        self.top = top
        self.melds = Melds(self.shapes, len(deck))
        self.solver = Solver(self.melds, self.cost)
        self.fits, self.ways = cache(self._fits), cache(self._ways)

    def rows(self, size):
        run = self.shapes[1]
        line = list(range(1, self.top + 1))
        if run.wraps:
            return [(line * 2)[at : at + size] for at in range(self.top) if size <= self.top]
        line += [other for _, other in run.also]
        return [line[at : at + size] for at in range(len(line) - size + 1)]

    def places(self, card):
        return {self.number[card], *(b for a, b in self.shapes[1].also if a == self.number[card])}

    def _fits(self, cards, kind):
        shape = self.shapes[kind]
        if not shape.least <= len(cards) <= (shape.most or 99):
            return False
        for fillers in subsets(self.wilds & cards):
            own = cards - fillers
            if shape.wilds is not None and len(fillers) > shape.wilds:
                continue
            values = {shape.same[0][card] for card in own}
            if len(values) != 1 or None in values:
                continue
            if kind == 0 or any(
                len(set(places)) == len(own) and set(places) <= set(row)
                for places in product(*map(self.places, own))
                for row in self.rows(len(cards))
            ):
                return True
        return False

    def is_meld(self, cards):
        return self.fits(cards, 0) or self.fits(cards, 1)

    def is_in_order(self, run):
        return any(
            all(c in self.wilds or p in self.places(c) for c, p in zip(run, row, strict=True))
            for row in self.rows(len(run))
        )

    def _ways(self, hand):
        """The cost of every way to meld the hand."""
        ways = {frozenset(): hand}
        for meld in filter(self.is_meld, subsets(hand)):
            ways |= {way | {meld}: left - meld for way, left in ways.items() if meld <= left}
        return {way: sum(self.cost[card] for card in left) for way, left in ways.items()}

    def layoffs(self, hand, table):
        """Every choice of cards to lay off, and the least that it leaves over."""
        choices = {frozenset()}
        for meld in table:
            more = [added for added in subsets(hand) if self.is_meld(added.union(meld))]
            choices |= {laid | added for laid in choices for added in more if not laid & added}
        return {laid: min(self.ways(frozenset(hand) - laid).values()) for laid in choices}

    def crowded(self, seed):
        """Wild cards and those near the corner, shuffled, so that melds overlap."""
        chance = random.Random(seed)
        low = chance.randint(-4, 1)
        numbers = {0, *((low + step) % self.top + 1 for step in range(6))}
        suits = {None, *chance.sample(sorted(set(self.suit) - {None}), chance.randint(2, 3))}
        near = [c for c, n in enumerate(self.number) if n in numbers and self.suit[c] in suits]
        crowd = sorted({*near, *self.wilds})
        chance.shuffle(crowd)
        return crowd

    def cards(self, text):
        return [self.ids.index(id) for id in text.split()]


def subsets(cards):
    sizes = range(len(cards) + 1)
    return [frozenset(some) for size in sizes for some in combinations(sorted(cards), size)]


PACKS = {
    "jokers": Pack(wilds=None),
    "one joker a meld": Pack(jokers=4, wilds=1),
    "twos": Pack(twos=True, wilds=1),
    "twos, two decks": Pack(copies=2, twos=True, wilds=2, also=HIGH),
    "any twos": Pack(jokers=1, twos=True, wilds=None, wraps=True),
    "corner": Pack(copies=2, wraps=True),
    "high or low": Pack(copies=2, jokers=0, also=HIGH),
    "corner and high": Pack(wraps=True, also=HIGH, wilds=1),
    "wild runs only": Pack(twos=True, wilds=2, set_wilds=0),
    "wild sets only": Pack(twos=True, set_wilds=2),
    "short suits": Pack(copies=2, top=4, twos=True, wilds=3, also=((1, 5),)),
    "short corner": Pack(top=5, jokers=3, wilds=None, wraps=True),
    "pairs": Pack(twos=True, sizes=(2, 3), wilds=1),
    "free cards": Pack(twos=True, sizes=(3, 4), wilds=2, price=lambda number: number % 3),
    "quarters": Pack(wilds=1, price=lambda number: Fraction(number, 4)),
}
each_pack = pytest.mark.parametrize("pack", PACKS.values(), ids=PACKS)
SEEDS = range(25)


@each_pack
def test_leftover_and_arrangements_agree_with_brute_force(pack):
    melded = 0
    for seed in SEEDS:
        hand = pack.crowded(seed)[: 6 + seed % 4]
        ways = pack.ways(frozenset(hand))
        least = min(ways.values())
        found = [frozenset(map(frozenset, w)) for w in pack.solver.arrangements(hand, pack.wild)]
        assert pack.solver.leftover(hand, pack.wild) == least
        assert len(found) == len(set(found))
        assert set(found) == {way for way, cost in ways.items() if cost == least}
        melded += len(ways) > 2
    assert melded > 3


@each_pack
def test_layoffs_agree_with_brute_force(pack):
    helped = 0
    for seed in SEEDS:
        crowd = pack.crowded(seed)
        table = pack.solver.arrangements(crowd[6:14], pack.wild)[0]
        choices = pack.layoffs(crowd[:6], table)
        laid = frozenset(pack.solver.layoffs(crowd[:6], table, pack.wild))
        assert (choices[laid], len(laid)) == min((left, len(c)) for c, left in choices.items())
        helped += bool(laid)
    assert helped > 2


@each_pack
def test_fits_and_within_agree_with_brute_force(pack):
    for seed, kind in product(SEEDS[::3], (0, 1)):
        hand = pack.crowded(seed)[:7]
        melds = [some for some in subsets(hand) if pack.fits(some, kind)]
        assert [s for s in subsets(hand) if pack.melds.fits(list(s), kind, pack.wild)] == melds
        within = pack.melds.within(hand, kind, pack.wild)
        assert sorted(map(sorted, within)) == sorted(map(sorted, melds))
        assert within == pack.melds.within(hand[::-1], kind, pack.wild)
        assert kind == 0 or all(map(pack.is_in_order, within))


@pytest.mark.parametrize(
    ("name", "text", "is_run"),
    [
        ("corner", "KS AS 2S", True),
        ("corner", "KS JOKER1 2S", False),
        ("high or low", "AS 2S 3S", True),
        ("high or low", "QS KS AS", True),
        ("high or low", "KS AS 2S", False),
        ("jokers", "KS JOKER1 AS", False),
        ("twos", "2S 3S 2H", True),
        ("twos", "2C 3S 2H", False),
        ("jokers", "AS 2S 3S 4S 5S 6S 7S 8S 9S 10S JS QS JOKER1", True),
        ("jokers", "AS 2S 3S 4S 5S 6S 7S 8S 9S 10S JS QS JOKER1 JOKER2", False),
    ],
)
def test_rulings_on_runs(name, text, is_run):
    pack = PACKS[name]
    assert pack.melds.fits(pack.cards(text), 1, pack.wild) == is_run


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("jokers", "5S JOKER1 7S JOKER2"),
        ("jokers", "JOKER1 QS KS"),
        ("corner", "QS KS AS 2S"),
        ("high or low", "QS KS AS"),
        ("any twos", "2S 3S 4S 2H"),
    ],
)
def test_a_run_is_in_playing_order(name, text):
    pack = PACKS[name]
    run = pack.cards(text)
    assert pack.solver.arrangements(sorted(run), pack.wild) == [[run]]


def test_what_is_wild_can_change_between_calls():
    pack = PACKS["jokers"]
    hand = pack.cards("7C 7D KS 4H")
    wilds = [0, 1 << hand[2], 1 << hand[3], 0]
    assert [pack.solver.leftover(hand, wild) for wild in wilds] == [28, 4, 10, 28]


def test_a_card_with_no_number_does_not_lengthen_the_range():
    melds = Melds([Shape(3, None, [], [None, 1, 2, 3, 4], wraps=True)], 5)
    assert melds.within(range(5), 0).count([3, 4, 1]) == 1
    assert not melds.fits([0, 1, 2], 0)


def test_values_may_be_far_apart_or_not_whole():
    values = [1, 1.1, 3.1, limits.NUMBER, None]
    melds = Melds([Shape(3, None, [], values, wraps=True, wilds=1)], 5)
    assert melds.within(range(5), 0, 1 << 4) == [[3, 0, 4], [1, 4, 2]]


@pytest.mark.parametrize("wilds", [1, 3, None])
def test_a_large_hand_with_twelve_wild_cards_is_answered(wilds):
    pack = Pack(copies=2, jokers=4, twos=True, wilds=wilds)
    for size in (15, 20, 25):
        others = random.Random(size).sample(sorted(set(range(104)) - pack.wilds), size - 12)
        left = pack.solver.leftover([*others, *pack.wilds], pack.wild)
        # With one wild card a meld, the wild cards can at least meld among themselves.
        assert left <= (sum(pack.cost[card] for card in others) if wilds == 1 else 0)


@pytest.mark.parametrize("values", [None, range(limits.DECK_CARDS)])
def test_a_huge_hand_is_refused(values):
    hand = range(limits.DECK_CARDS)
    melds = Melds([Shape(3, None, [], values, wraps=True, wilds=None)], len(hand))
    solver = Solver(melds, [1] * len(hand))
    for ask in (solver.leftover, solver.arrangements, lambda h, wild: melds.within(h, 0, wild)):
        with pytest.raises(TooManyMelds):
            ask(hand, 255)


def charges(pack, hand, table):
    """The steps that each of the five questions costs."""
    questions = [
        (pack.solver.leftover, hand),
        (pack.solver.arrangements, hand),
        (pack.solver.layoffs, hand, table),
        (pack.melds.within, hand, 1),
        (pack.melds.fits, hand, 1),
    ]
    totals = []
    for ask, *given in questions:
        steps = []
        ask(*given, pack.wild, steps.append)
        totals.append(sum(steps))
    return totals


@pytest.mark.parametrize("traits", [{}, {"wilds": 1, "wraps": True}])
def test_the_charge_does_not_depend_on_what_is_cached(traits, monkeypatch):
    used = Pack(**traits)
    monkeypatch.setattr(limits, "CACHE_ENTRIES", 3)
    forgetful = Pack(**traits)
    for seed in [*range(10), *range(10)]:
        hand, table = used.crowded(seed)[:10], [used.cards("6S 7S 8S")]
        first = charges(Pack(**traits), hand, table)
        assert first == charges(used, hand, table) == charges(forgetful, hand, table)
        assert min(first) > 0


@pytest.mark.parametrize("traits", [{}, {"wilds": 1}])
def test_the_charge_follows_the_search_and_not_just_the_number_of_cards(traits):
    pack = Pack(copies=2, **traits)
    ordinary = pack.cards("2C 3C 4C 7D 7H 7S 9S JD QH KC KD AS")
    dense = [card for card in range(104) if card % 52 < 6]
    assert charges(pack, ordinary, [])[0] < 500
    assert charges(pack, dense, [])[1] > 10 * charges(pack, ordinary, [])[1]
