"""Random play of some classics, beside the rulebook's sums worked out again in plain Python."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

import cardrules
from made_up_games import legal, tracks, zones


@cache
def load(name, **options):
    return cardrules.load(name, options)


def rank(card):
    return "joker" if card.startswith("JOKER") else card.partition("-")[0][:-1]


def suit(card):
    return card.partition("-")[0][-1]


def decisions(match, seed, most=10_000):
    """Yields before each of a random game's moves."""
    luck = random.Random(seed)
    for _ in range(most):
        if match.over:
            return
        yield
        match.apply(luck.choice(match.legal_moves()))


def finished(name, players, seed, **options):
    match = load(name, **options).start(players, seed)
    list(decisions(match, seed))
    assert match.over
    return match


def alone_best(values):
    """1 for the highest value if no other equals it, and 0 for the rest."""
    return [int(value == max(values) and values.count(value) == 1) for value in values]


SCOPA_RANKS = ["A", "2", "3", "4", "5", "6", "7", "J", "Q", "K"]
PRIME = dict(zip(SCOPA_RANKS, [16, 12, 13, 14, 15, 18, 21, 10, 10, 10], strict=True))


def scopa_value(*cards):
    return sum(SCOPA_RANKS.index(rank(card)) + 1 for card in cards)


def scopa_moves(hand, middle):
    for card in hand:
        ways = [
            way
            for size in range(1, len(middle) + 1)
            for way in combinations(middle, size)
            if scopa_value(*way) == scopa_value(card)
        ]
        ways = [way for way in ways if len(way) == 1] or ways
        yield from [{"capture", card, *way} for way in ways] or [{"trail", card}]


def primiera(pile):
    best = {suit(card): PRIME[rank(card)] for card in sorted(pile, key=lambda c: PRIME[rank(c)])}
    return sum(best.values()) if len(best) == 4 else 0


@pytest.mark.parametrize("seed", range(9))
def test_scopa_offers_every_capture_and_scores_the_piles(seed):
    match = load("scopa", target=1).start(2 + seed % 3, seed)
    before = None
    for _ in decisions(match, seed):
        before, table = tracks(match)["score"], zones(match)
        expected = scopa_moves(table["hand"][match.to_move], table["middle"])
        assert sorted(sorted(move.split()) for move in legal(match)) == sorted(
            map(sorted, expected)
        )
    piles = zones(match)["pile"]
    points = [
        before,
        tracks(match)["sweeps"],
        alone_best([len(pile) for pile in piles]),
        alone_best([sum(suit(card) == "D" for card in pile) for pile in piles]),
        alone_best([primiera(pile) for pile in piles]),
        ["7D" in pile for pile in piles],
    ]
    assert sum(map(len, piles)) == 40
    assert tracks(match)["score"] == [sum(side) for side in zip(*points, strict=True)]


@pytest.mark.parametrize("seed", range(6))
def test_golf_scores_each_column(seed):
    match = finished("golf", 3 + seed, seed, holes=1, decks=2)
    worth = {"A": 1, "2": -2, "J": 10, "Q": 10, "K": 0} | {str(n): n for n in range(3, 11)}
    for layout, score in zip(zones(match)["up"], match.scores, strict=True):
        ranks = [rank(card) for [card] in layout]
        columns = zip(ranks[:3], ranks[3:], strict=True)
        assert score == sum(
            worth[upper] + worth[lower] for upper, lower in columns if upper != lower
        )


@pytest.mark.parametrize("seed", range(18))
def test_pitch_scores_high_low_jack_and_game(seed):
    match = finished("pitch", 2 + seed % 6, seed, hand_limit=1, partners=False)
    table, piles = tracks(match), zones(match)["taken"]
    order = [*map(str, range(2, 11)), "J", "Q", "K", "A"]
    letter = table["trump"][0].upper()
    trumps = [name + letter for name in order if any(name + letter in pile for pile in piles)]
    pips = {"10": 10, "A": 4, "K": 3, "Q": 2, "J": 1}
    game = alone_best([sum(pips.get(rank(card), 0) for card in pile) for pile in piles])
    points = [
        sum(card in pile for card in (trumps[0], trumps[-1], "J" + letter)) + for_game
        for pile, for_game in zip(piles, game, strict=True)
    ]
    pitcher, bid = table["pitcher"], table["contract"]
    if bid == 5 and points[pitcher] == 4 and table["tricks"][pitcher] == 6:
        points[pitcher] = 5
    if points[pitcher] < bid:
        points[pitcher] = -bid
    assert match.scores == points


@pytest.mark.parametrize("players", range(2, 7))
def test_durak_keeps_its_limits_and_finds_one_fool_at_most(players):
    for seed in range(3):
        match = load("durak").start(players, seed)
        for _ in decisions(match, seed):
            table, defender = zones(match), tracks(match)["defender"]
            could_answer = len(table["hand"][defender]) + len(table["defences"])
            assert len(table["attacks"]) <= min(6, could_answer)
            if not table["attacks"] and table["upcard"]:
                assert min(map(len, table["hand"])) >= 6
        assert match.outcome == "fool_found"
        assert match.winners == [n for n, hand in enumerate(zones(match)["hand"]) if not hand]
        assert len(match.winners) >= players - 1


def is_wild(card):
    return rank(card) in ("joker", "2")


def canasta_points(cards):
    worth = {"joker": 50, "A": 20, "2": 20} | dict.fromkeys("34567", 5)
    return sum(worth.get(rank(card), 10) for card in cards)


@pytest.mark.parametrize("seed", range(8))
def test_canasta_melds_are_sound_and_score_by_the_book(seed):
    match = finished("canasta", 4, seed, hand_limit=1)
    table = zones(match)
    for team in (0, 1):
        melds = [meld for meld in table["table"][team] if meld]
        for meld in melds:
            [naturals] = Counter(rank(card) for card in meld if not is_wild(card)).values()
            assert len(meld) >= 3 and naturals >= 2 and len(meld) - naturals <= 3
        canastas = [300 if any(map(is_wild, meld)) else 500 for meld in melds if len(meld) >= 7]
        threes = [0, 100, 200, 300, 800][len(table["red_threes"][team])] * (1 if melds else -1)
        hands = table["hand"][team::2]
        cards = sum(map(canasta_points, melds)) - sum(map(canasta_points, hands))
        going_out = match.scores[team] - sum(canastas) - threes - cards
        assert going_out in ((0,) if all(hands) else (100, 200))
        assert all(hands) or canastas


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_canasta_goes_on_when_somebody_hoards_the_pile(seed):
    """A hand of fifty cards has thousands of melds, which must not all be tried."""
    match, luck = load("canasta", hand_limit=3).start(4, seed), random.Random(seed)
    while not match.over:
        moves = match.legal_moves()
        taking = [move for move in moves if move.action in ("take", "open_with_pile")]
        natural = [move for move in moves if move.action == "discard" and not is_wild(move.args[0])]
        match.apply(luck.choice((taking if match.to_move == 0 else []) or natural or moves))
    assert match.outcome == "game_over"


@pytest.mark.parametrize(
    ("sheet", "cards", "families"),
    [
        (
            "Animal,Scariness,Weight\nLion,9/10,190 kg\nMouse,1/10,20 g\nElephant,6/10,6 tonnes\n",
            12,
            3,
        ),
        ("Name,family\nMum,Us\nDad,Us\nMe,Us\nNain,Them\nTaid,Them\nSmot,\n", 6, 3),
    ],
)
def test_happy_families_takes_a_childs_own_sheet(tmp_path, sheet, cards, families):
    (path := tmp_path / "mine.csv").write_text(sheet, encoding="utf-8")
    game = cardrules.load("happy-families", deck=path)
    assert len(game.cards) == cards
    for seed in range(4):
        match = game.start(3 + seed % 2, seed)
        while not match.over:
            match.apply(cardrules.bot("random", seed).choose(match.seat(match.to_move)))
        assert match.outcome == "all_at_home" and sum(match.scores) == families


def splits(numbers, total):
    """Tries every group that could hold the first number."""
    first, *rest = numbers
    others = (way for size in range(len(rest) + 1) for way in combinations(range(len(rest)), size))
    lefts = (
        [x for n, x in enumerate(rest) if n not in way]
        for way in others
        if first + sum(rest[n] for n in way) == total
    )
    return any(not left or splits(left, total) for left in lefts)


@pytest.mark.parametrize("seed", range(3))
def test_basra_offers_just_the_groups_that_each_add_up(seed):
    game, luck = cardrules.load("basra", {"target": 1}), random.Random(seed)
    match, number = game.start(2, seed), {id: card["number"] for id, card in game.cards.items()}
    while not match.over:
        zones, legal = match.reveal()["zones"], match.legal_moves()
        middle = zones["middle"]
        assert {move.args for move in legal if move.action == "capture"} == {
            (card, way)
            for card in zones["hand"][match.to_move]
            for size in range(1, len(middle) + 1)
            for way in combinations(middle, size)
            if number[card] != 11
            and (number[card] <= 10 or {number[x] for x in way} == {number[card]})
            and splits([number[x] for x in way], number[card])
        }
        trails = [move for move in legal if move.action == "trail" and len(middle) < 8]
        match.apply(luck.choice(trails or [x for x in legal if x.action != "trail"] or legal))
