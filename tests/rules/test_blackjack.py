"""Blackjack's legal moves and payouts against a round written out plainly in Python."""

import random
from fractions import Fraction
from itertools import product

import pytest

import cardrules


def values(card):
    rank = card.split("-")[0][:-1]
    return (1, 11) if rank == "A" else (10,) if rank in "JQK" else (int(rank),)


def totals(cards):
    return {sum(way) for way in product(*map(values, cards))}


def total(cards):
    return max((way for way in totals(cards) if way <= 21), default=min(totals(cards)))


def play_hands(hands, draw, decide, options):
    """Each hand is its stake and its cards. A surrendered hand has no cards."""
    for hand in hands:
        cards = hand["cards"]
        while True:
            if len(cards) == 1:
                cards.append(draw())
            if total(cards) >= 21 or (len(hands) > 1 and 11 in values(cards[0])):
                break
            two, unsplit = len(cards) == 2, len(hands) == 1
            alike = two and values(cards[0]) == values(cards[1])
            move = decide(
                hit=True,
                stand=True,
                double=two and (unsplit or options["double_after_split"]),
                split=alike and len(hands) < options["most_hands"],
                surrender=two and unsplit and options["may_surrender"],
            )
            if move in ("hit", "double"):
                cards.append(draw())
            if move == "double":
                hand["stake"] *= 2
            if move == "split":
                hands.append({"stake": hand["stake"], "cards": [cards.pop()]})
            if move == "surrender":
                cards.clear()
            if move not in ("hit", "split"):
                break


def winnings(shoe, bet, decide, options):
    draw = iter(shoe).__next__
    cards, dealer = [draw(), draw()][::-1], [draw(), draw()]
    won = 0
    if 11 in values(dealer[0]) and decide(insure=True, decline=True) == "insure":
        won = bet if total(dealer) == 21 else -bet // 2
    if total(dealer) == 21:
        return won - (0 if total(cards) == 21 else bet)
    if total(cards) == 21:
        return won + bet * Fraction(str(options["blackjack_pays"]))
    hands = [{"stake": bet, "cards": cards}]
    play_hands(hands, draw, decide, options)
    while total(dealer) < 17 or (options["hits_soft_17"] and {7, 17} <= totals(dealer)):
        dealer.append(draw())
    for hand in hands:
        if not hand["cards"]:
            won -= bet // 2
        elif total(hand["cards"]) > 21 or total(hand["cards"]) < total(dealer) <= 21:
            won -= hand["stake"]
        elif total(hand["cards"]) != total(dealer):
            won += hand["stake"]
    return won


HOUSE_RULES = {
    "hits_soft_17": True,
    "double_after_split": False,
    "may_surrender": True,
    "most_hands": 2,
    "blackjack_pays": 1.2,
}


@pytest.mark.parametrize("options", [{}, HOUSE_RULES], ids=["usual", "house rules"])
@pytest.mark.parametrize("ranks", ["A23456789JQK1", "A68K"], ids=["whole shoe", "many splits"])
def test_a_round_offers_the_right_moves_and_pays_the_right_chips(options, ranks):
    game = cardrules.load("blackjack", {"rounds": 1, "bankroll": 1000, **options})
    cards = [card for card in game.cards if card[0] in ranks]
    made = set()
    for seed in range(300):
        luck = random.Random(seed)
        shoe, bet = luck.sample(cards, 50), luck.choice([10, 20, 50])
        match = game.start(1, seed, shoe)
        match.apply(f"bet {bet}")

        def decide(match=match, luck=luck, **moves):
            allowed = [move for move in moves if moves[move]]
            assert sorted(map(str, match.legal_moves())) == sorted(allowed)
            move = luck.choice(allowed)
            match.apply(move)
            made.add(move)
            return move

        won = winnings(shoe, bet, decide, game.options)
        assert match.over
        assert match.scores == [1000 + won]
    assert made >= {"hit", "stand", "double", "split", "insure"}
