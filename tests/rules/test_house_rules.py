"""Games whose options change the flow of play still end, whichever options are taken together."""

import random

import pytest

import cardrules

HOUSE_RULES = [
    ("blackjack", {"decks": 1, "most_hands": 1, "bankroll": 30, "may_surrender": True}),
    ("cheat", {"claims": "near", "most_cards": 1, "turn_limit": 60}),
    ("crazy-eights", {"draw_limit": 1, "restocks": 2, "queens_skip": True, "target": 30}),
    ("crazy-eights", {"must_play": True, "twos_draw_two": True, "aces_reverse": True}),
    ("cribbage", {"lowball": True, "target": 61}),
    ("go-fish", {"pairs": True, "turn_to_asked": True, "lucky_draw": False}),
    ("president", {"exchange": 3, "pass_is_final": True, "equal_beats": True, "hands": 2}),
    ("president", {"exchange": 0, "hands": 2}),
    ("rummy", {"one_meld_a_turn": True, "meld_first": True, "restocks": 0, "target": 10}),
    ("war", {"face_down": 10, "aces_high": False}),
]


@pytest.mark.parametrize(("name", "options"), HOUSE_RULES)
def test_random_play_ends_at_every_table(name, options):
    game = cardrules.load(name, options)
    for players in game.player_counts:
        for seed in range(3):
            match, luck = game.start(players, seed), random.Random(seed)
            for _ in range(5_000):
                if not match.over:
                    match.apply(luck.choice(match.legal_moves()))
            assert match.over, (players, seed)
