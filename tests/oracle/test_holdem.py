"""Hold'em's showdowns, beside the hand evaluator `treys`. See docs/contributors/oracle.md."""

import os
import random
from collections import Counter

import pytest

import cardrules

treys = pytest.importorskip("treys")

HANDS = int(os.environ.get("ORACLE_HANDS", "150"))
PLAYERS = 9
# By the class that treys gives. It counts a royal flush apart.
KINDS = [
    *("a_straight_flush", "a_straight_flush", "quads", "a_full_house", "a_flush", "a_straight"),
    *("trips", "two_pairs", "a_pair", "high_card"),
]


def theirs(cards):
    return [treys.Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in cards]


def compare_showdowns(game, evaluator, deck, hands):
    """Everybody goes all in. Each must show a best five and name it, and the best must win."""
    rng, seen = random.Random(0), Counter()
    while seen["hands"] < hands:
        match = game.start(PLAYERS, stack=rng.sample(deck, len(deck)))
        for move in ["raise 100", *["call"] * (PLAYERS - 1)]:
            match.apply(move)
        table = match.reveal()
        zones, tracks = table["zones"], table["tracks"]
        ranks = [evaluator.evaluate(theirs(hand), theirs(zones["board"])) for hand in zones["hand"]]
        assert [evaluator.evaluate(theirs(five), []) for five in tracks["shown"]] == ranks, zones
        assert tracks["called"] == [KINDS[evaluator.get_rank_class(rank)] for rank in ranks], zones
        best = [seat for seat in range(PLAYERS) if ranks[seat] == min(ranks)]
        assert [seat for seat in range(PLAYERS) if match.scores[seat]] == best, zones
        seen.update(tracks["called"], hands=PLAYERS, shared_pots=len(best) > 1)
    print(dict(seen))
    return seen


def test_showdowns():
    game, evaluator = cardrules.load("holdem", {"hands": 1}), treys.Evaluator()
    deck = sorted(game.cards)
    seen = compare_showdowns(game, evaluator, deck, HANDS)
    # Short decks bring up the rare hands: one of low cards and aces, and one of two suits.
    seen += compare_showdowns(game, evaluator, [card for card in deck if card[0] in "A234567"], 200)
    seen += compare_showdowns(game, evaluator, [card for card in deck if card[-1] in "HS"], 400)
    assert set(seen) == {*KINDS, "hands", "shared_pots"}
