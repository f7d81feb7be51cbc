"""Cribbage's scores against a brute-force scorer that shares nothing with the rule file."""

import random
from itertools import combinations

import pytest

import cardrules

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def number(card):
    return RANKS.index(card[:-1]) + 1


def count(cards):
    return sum(min(number(card), 10) for card in cards)


def is_run(cards):
    numbers = sorted(map(number, cards))
    return len(cards) >= 3 and numbers == list(range(numbers[0], numbers[0] + len(cards)))


def show(hand, starter, is_crib=False):
    groups = [set(some) for size in range(2, 6) for some in combinations([*hand, starter], size)]
    runs = list(filter(is_run, groups))
    points = sum(2 for group in groups if count(group) == 15)
    points += sum(2 for group in groups if len(group) == 2 and len(set(map(number, group))) == 1)
    points += sum(len(run) for run in runs if not any(run < longer for longer in runs))
    if len({card[-1] for card in hand}) == 1:
        points += 5 if hand[0][-1] == starter[-1] else 0 if is_crib else 4
    return points + (f"J{starter[-1]}" in hand)


def pegged(series):
    alike = 1
    while alike < len(series) and number(series[-1 - alike]) == number(series[-1]):
        alike += 1
    run = max((size for size in range(len(series) + 1) if is_run(series[::-1][:size])), default=0)
    return 2 * (count(series) in (15, 31)) + [0, 2, 6, 12][alike - 1] + run


def referee_a_hand(match, luck):
    """Plays the first hand at random, checking every turn, legal move and score."""
    seats = match.players
    sides, dealer = (2 if seats == 4 else seats), seats - 1
    while match.legal_moves()[0].action == "discard":
        match.apply(luck.choice(match.legal_moves()))
    zones = match.reveal()["zones"]
    kept, (starter,) = zones["hand"], zones["starter"]
    hands, scores = [hand[:] for hand in kept], [0] * sides
    scores[dealer % sides] += 2 * starter.startswith("J")
    series, seat = [], 0
    while any(hands):
        while match.legal_moves()[0].action == "go":
            match.apply("go")
        assert match.scores[:sides] == scores
        while not (playable := [card for card in hands[seat] if count([*series, card]) <= 31]):
            seat = (seat + 1) % seats
        assert match.to_move == seat
        assert {str(move) for move in match.legal_moves()} == {f"play {card}" for card in playable}
        card = luck.choice(playable)
        match.apply(f"play {card}")
        hands[seat].remove(card)
        series.append(card)
        scores[seat % sides] += pegged(series)
        if all(count([*series, card]) > 31 for hand in hands for card in hand):
            scores[seat % sides] += count(series) < 31
            series = []
        seat = (seat + 1) % seats
    for seat, hand in enumerate(kept):
        scores[seat % sides] += show(hand, starter)
    scores[dealer % sides] += show(zones["crib"], starter, is_crib=True)
    assert match.scores[:sides] == scores


@pytest.fixture(scope="module")
def game():
    return cardrules.load("cribbage", {"target": 1000})


@pytest.mark.parametrize(
    ("hand", "starter", "points"),
    [("5C 5D 5H JS", "5S", 29), ("4C 4D 5H 6S", "6C", 24), ("2C 4D 6H 8S", "KC", 0)],
)
def test_the_scorer_knows_the_well_known_hands(hand, starter, points):
    assert show(hand.split(), starter) == points


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    "on_top",
    [lambda card: False, lambda card: 3 <= number(card) <= 7, lambda card: card[-1] == "H"],
    ids=["any cards", "many pairs and runs", "many flushes"],
)
def test_pegging_and_the_show(game, players, on_top):
    for seed in range(40):
        luck = random.Random(seed)
        stack = [card for card in game.cards if on_top(card)]
        luck.shuffle(stack)
        referee_a_hand(game.start(players, seed, stack), luck)


def test_the_best_hand_scores_29(game):
    deal = "5C 2C 5D 4D 5H 6H JS 8S KC KD QC QD 5S"
    match = game.start(2, 0, deal.split())
    for card in ["KC", "QC", "KD", "QD"]:
        match.apply(f"discard {card}")
    for move in ["play JS", "play 8S", "play 5C", "play 6H", "go", "play 2C"]:
        match.apply(move)
    for move in ["play 5D", "play 4D", "play 5H"]:
        before = match.scores[0]
        match.apply(move)
    last_card = 1
    assert match.scores[0] - before == last_card + 29
