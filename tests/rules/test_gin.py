"""Gin Rummy's printed rules and rulings, through the public API."""

import pytest

import cardrules
from made_up_games import legal, play, play_out, said, tracks, transcript, zones

GIN = "AS 2S 3S 9H 10H JH 6C 6D 6S 6H"
PRINTED_LOSER = "8C 8D 8S 4C 4D 4H 5S 2C 2D AH"


def dealt(first, second, rest, **options):
    """`rest` is the upcard and then the top of the stock."""
    stack = [card for pair in zip(first.split(), second.split(), strict=True) for card in pair]
    return cardrules.load("gin", options).start(seed=1, stack=stack + rest.split())


def knocked(knocker, defender, upcard, **options):
    return play(dealt(knocker, defender, upcard, **options), "take", f"knock {upcard}")


def is_fresh_hand(match):
    return legal(match) == ["take", "pass"] and len(zones(match)["stock"]) == 31


def test_the_options_and_their_defaults():
    assert cardrules.load("gin").options == {
        "target": 100,
        "hand_size": 10,
        "knock_limit": 10,
        "gin_bonus": 25,
        "undercut_bonus": 25,
        "may_return_upcard": True,
        "stall_limit": 50,
    }


def test_ten_each_non_dealer_first_and_then_the_upcard():
    match = dealt(GIN, PRINTED_LOSER, "KD QS")
    table = zones(match)
    assert [set(hand) for hand in table["hand"]] == [set(GIN.split()), set(PRINTED_LOSER.split())]
    assert (table["discards"], table["stock"][0], len(table["stock"])) == (["KD"], "QS", 31)
    assert match.to_move == 0


def test_the_upcard_is_offered_to_each_and_then_the_non_dealer_must_draw():
    match = dealt(GIN, PRINTED_LOSER, "KD QS")
    assert (match.to_move, legal(match)) == (0, ["take", "pass"])
    assert (play(match, "pass").to_move, legal(match)) == (1, ["take", "pass"])
    assert (play(match, "pass").to_move, legal(match)) == (0, ["draw"])
    play(match, "draw", "discard QS")
    assert (match.to_move, legal(match)) == (1, ["draw", "take"])


def test_after_the_dealer_takes_the_upcard_the_non_dealer_has_an_ordinary_turn():
    match = play(dealt(GIN, PRINTED_LOSER, "KD"), "pass", "take", "discard 5S")
    assert (match.to_move, legal(match)) == (0, ["draw", "take"])


def test_the_card_just_taken_may_be_discarded_unless_the_option_forbids_it():
    assert "discard KD" in legal(play(dealt(GIN, PRINTED_LOSER, "KD"), "take"))
    match = play(dealt(GIN, PRINTED_LOSER, "KD QS JS", may_return_upcard=False), "take")
    assert not {"discard KD", "knock KD"} & set(legal(match))
    play(match, "discard AS", "draw", "discard QS", "draw")
    assert {"discard KD", "discard JS"} <= set(legal(match))


def test_only_the_top_discard_is_on_view_and_hands_are_private():
    view = dealt(GIN, PRINTED_LOSER, "KD").seat(1).view()["zones"]
    assert view["discards"] == ["KD"]
    assert view["hand"][0] == [None] * 10
    assert view["stock"] == [None] * 31


def test_gin_scores_35_against_the_printed_hand_and_ends_only_the_hand():
    match = knocked(GIN, PRINTED_LOSER, "KD")
    assert match.scores == tracks(match)["score"] == [35, 0]
    assert is_fresh_hand(match)
    assert match.to_move == 1


def test_nothing_is_laid_off_on_gin():
    assert knocked(GIN, "8C 8D 8S 4C 4D 4H 2C 2D 2H QH", "KD").scores == [25 + 10, 0]


def test_a_knock_of_5_against_30_scores_25_after_the_printed_lay_off():
    match = knocked("2D 3D 4D 9C 9H 9S JC JH JS 5C", "5D 7C 7H 7S AC AH AS KC KH QS", "10D")
    assert match.scores == [25, 0]
    assert said(match)[1:7] == [
        "Player 1 melds 9♣ 9♥ 9♠ · J♣ J♥ J♠ · 2♦ 3♦ 4♦.",
        "Player 1 is left with 5♣: 5 deadwood.",
        "Player 2 melds A♣ A♥ A♠ · 7♣ 7♥ 7♠.",
        "Player 2 lays off 5♦.",
        "Player 2 is left with K♣ K♥ Q♠: 30 deadwood.",
        "Player 1 scores 30 - 5 = 25.",
    ]


@pytest.mark.parametrize(
    ("hand", "deadwood"),
    [
        ("6D 7D 8D 9D 10D JD JC JS 8S 8H", 16),
        ("7C 7D 7H 8H 9H 2C 3C 4C 5C AC", 14),
        ("QS KS AS 2C 3C 4C 5C 6C 7C 8C", 21),
        ("AS 2S 3S 4S 9D 9H 9S KC QD JH", 30),
        ("2S 3S 4S 5S 9D 9H 9S 9C 10D AH", 11),
    ],
)
def test_deadwood_is_what_the_knock_limit_must_allow(hand, deadwood):
    other = "AD 2D 3D 4D 5D 2H 3H 4H 5H 6H"
    for limit, is_allowed in ((deadwood, True), (deadwood - 1, False)):
        match = play(dealt(hand, other, "KH", knock_limit=limit), "take")
        assert ("knock KH" in legal(match)) is is_allowed


def test_knocking_is_never_forced_even_with_gin():
    match = play(dealt(GIN, PRINTED_LOSER, "KD"), "take", "discard KD")
    assert (match.scores, match.to_move) == ([0, 0], 1)


def test_two_cards_laid_off_make_an_undercut_that_wins_the_game():
    knocker, defender = "5D 6D 7D 9S 10S JS KS KH KC 8C", "4D 3D 2C 2H 2S QH QD QC AH 4S"
    match = knocked(knocker, defender, "9H", target=25)
    assert (match.scores, match.winners, match.over) == ([0, 28], [1], True)
    assert "Player 2 lays off 3♦ 4♦." in said(match)
    assert match.seat(1).view()["zones"]["discards"] == ["9H"]
    assert set(match.seat(1).view()["zones"]["hand"][0]) == set(knocker.split())


@pytest.mark.parametrize(
    ("knocker", "defender", "scores"),
    [
        pytest.param(
            "7C 7D 7H 7S 4S 5S 6S 2H 2D AC",
            "8S KC KD KH QC QD QH JC JD JH",
            [8 - 5, 0],
            id="7S goes in the set, so that 8S cannot be laid off",
        ),
        pytest.param(
            "2D 3D 4D 9C 9H 9S JC JH JS AC",
            "5C 5D 5H 5S 6D QC QD QH QS 8H",
            [8 - 1, 0],
            id="a set of four gives up 5D, so that 6D can follow",
        ),
        pytest.param(
            "2D 3D 4D 9C 9H 9S JC JH JS 4C",
            "5C 6C 7C 8C QC QD QH AH AS 2H",
            [0, 25],
            id="equal deadwood undercuts, and the knocker cannot lay off 4C",
        ),
        pytest.param(
            "2D 3D 4D 9C 9H 9S JC JH JS 4C",
            "5H 6H 7H QC QD QH 5D 6D 9D JD",
            [0, 25 + 4],
            id="laying off everything is an undercut, not gin",
        ),
    ],
)
def test_melds_and_lay_offs_are_the_best_for_each_side(knocker, defender, scores):
    assert knocked(knocker, defender, "10S").scores == scores


def test_the_bonuses_are_options():
    assert knocked(GIN, PRINTED_LOSER, "KD", gin_bonus=20).scores == [30, 0]
    undercut = "2D 3D 4D 9C 9H 9S JC JH JS 4C", "5C 6C 7C 8C QC QD QH AH AS 2H", "KD"
    assert knocked(*undercut, undercut_bonus=10).scores == [0, 10]


@pytest.mark.parametrize(("target", "winners"), [(35, [0]), (36, [])])
def test_reaching_the_target_exactly_wins(target, winners):
    assert knocked(GIN, PRINTED_LOSER, "KD", target=target).winners == winners


def down_to_the_last_draw():
    match = play(dealt(GIN, PRINTED_LOSER, "KD"), "pass", "pass")
    for _ in range(29):
        drawn = zones(match)["stock"][0]
        match.apply("draw")
        if len(zones(match)["stock"]) > 2:
            match.apply(f"discard {drawn}")
    return match, drawn


def test_a_discard_that_leaves_two_in_the_stock_voids_the_hand_and_the_dealer_stays():
    match, drawn = down_to_the_last_draw()
    match.apply(f"discard {drawn}")
    assert is_fresh_hand(match)
    assert (match.scores, match.to_move) == ([0, 0], 0)


def test_the_last_draw_may_still_be_followed_by_a_knock():
    match, drawn = down_to_the_last_draw()
    assert play(match, f"knock {drawn}").scores == [35, 0]


def test_fifty_turns_with_no_draw_void_the_hand_and_passes_are_no_turns():
    match = play(dealt(GIN, PRINTED_LOSER, "KD"), "pass", *["take", "discard KD"] * 49)
    assert legal(match) == ["draw", "take"]
    play(match, "take", "discard KD")
    assert is_fresh_hand(match)
    assert (match.scores, match.to_move) == ([0, 0], 0)


def test_a_draw_starts_the_count_of_stalled_turns_again():
    match = dealt(GIN, PRINTED_LOSER, "KD QS", stall_limit=2)
    play(match, "take", "discard KD", "draw", "discard QS", "take", "discard QS")
    assert legal(match) == ["draw", "take"]
    assert is_fresh_hand(play(match, "take", "discard QS"))


def test_transcript(snapshot):
    game = cardrules.load("gin", {"target": 40, "hand_size": 7, "knock_limit": 30})
    assert transcript(play_out(game.start(seed=3), seed=3)) == snapshot
