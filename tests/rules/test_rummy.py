"""Rummy's legal melds and lay-offs against a search of every selection of cards."""

import random
from itertools import combinations

import pytest

import cardrules

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


def is_meld(cards, order):
    places = sorted(order.index(card[:-1]) for card in cards)
    if len(cards) < 3:
        return False
    in_a_row = places == list(range(places[0], places[0] + len(cards)))
    return places[0] == places[-1] or (in_a_row and len({card[-1] for card in cards}) == 1)


def ways_to_lay(hand, laying, table, order):
    moves = {"done"} if is_meld(laying, order) else set()
    for size in range(1, len(hand) + 1):
        for some in combinations(hand, size):
            if is_meld([*laying, *some], order):
                moves |= {f"meld {card}" for card in some}
    for place, meld in enumerate([] if laying else table, 1):
        moves |= {f"lay_off {card} {place}" for card in hand if is_meld([*meld, card], order)}
    return moves


@pytest.mark.parametrize("aces_high", [False, True])
def test_exactly_the_cards_that_lead_to_a_meld_are_offered(aces_high):
    game = cardrules.load("rummy", {"aces_high": aces_high, "target": 1})
    order = [*RANKS[1:], "A"] if aces_high else RANKS
    # Cards from both ends of the suits make many melds, and would show a run that wraps.
    ends = [card for card in game.cards if card[0] in "JQKA234"]
    offered = set()
    for seed in range(12):
        luck = random.Random(seed)
        match = game.start(3, seed, luck.sample(ends, len(ends)))
        while not match.over:
            legal = match.legal_moves()
            if legal[0].action != "draw":
                zones = match.reveal()["zones"]
                table = list(filter(None, zones["table"]))
                assert all(is_meld(meld, order) for meld in table)
                expected = ways_to_lay(zones["hand"][match.to_move], zones["laying"], table, order)
                assert {str(move) for move in legal if move.action != "discard"} == expected
                offered |= {move.action for move in legal}
            match.apply(luck.choice(legal))
    assert offered == {"meld", "done", "lay_off", "discard"}
