"""Brwydro's printed rules and rulings, through the public API."""

import pytest

import cardrules
from made_up_games import (
    legal,
    play,
    play_out,
    random_moves,
    said,
    small_deck,
    tracks,
    transcript,
    write_deck,
    zones,
)

SEATS = "abcd"
SPARES = [f"spare{n}" for n in range(1, 9)]


def row(name, card):
    """`card` is its score in every category, and then any Maint and Gwerth: `62`, `62C`, `62C3`."""
    score, maint, gwerth = next(
        (card.partition(size) for size in "MCB" if size in card), (card, "M", "")
    )
    return name, score, score, score, score, gwerth or 1, maint


@pytest.fixture
def battle(tmp_path):
    def start(*hands, turned=(1, 1, 9, 1), seed=1, **options):
        """Drafts and draws seven cards each, `a1` to `a7` for the first seat, and so on."""
        seats = SEATS[: len(hands)]
        rows = [
            row(f"{seat}{n}", card)
            for seat, hand in zip(seats, hands, strict=True)
            for n, card in enumerate(hand.split(), 1)
        ]
        rows += [("turned", *turned, 1, "M"), *(row(spare, "1") for spare in SPARES)]
        game = cardrules.load("brwydro", options, write_deck(tmp_path, rows))
        match = game.start(len(hands), seed, [*(f"{seat}7" for seat in seats), "turned", *SPARES])
        return play(match, *(f"pick {seat}{n}" for n in range(1, 7) for seat in seats))

    return start


def fought(match):
    """Everyone lays their first five cards."""
    return play(match, *(f"lay {seat}{n}" for seat in SEATS[: match.players] for n in range(1, 6)))


def drafting(folder, costs, **options):
    rows = [(name, 1, 1, 1, 1, cost, "M") for name, cost in costs.items()]
    return cardrules.load("brwydro", options, write_deck(folder, rows)).start(seed=1)


def test_the_options_and_their_defaults():
    game = cardrules.load("brwydro")
    assert game.player_counts == [2, 3, 4]
    assert game.options == {
        "squad_size": 6,
        "budget": 30,
        "hand_size": 7,
        "line_size": 5,
        "duels_to_win": 3,
        "rounds_to_win": 3,
    }


def test_the_draft_goes_round_in_seat_order_with_everything_face_up():
    game = cardrules.load("brwydro")
    match = game.start(3, seed=1)
    market = match.seat(0).view()["zones"]["market"]
    costs = [game.cards[card]["gwerth"] for card in market]
    assert (len(market), costs) == (48, sorted(costs, reverse=True))
    for turn in range(17):
        assert match.to_move == turn % 3
        match.apply(match.legal_moves()[-1])
        assert match.seat(0).view()["zones"]["squad"] == zones(match)["squad"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_pick_is_legal_just_when_the_squad_could_still_be_filled(players):
    game = cardrules.load("brwydro")
    cost = {name: card["gwerth"] for name, card in game.cards.items()}
    for seed in range(3):
        match = game.start(players, seed)
        moves = random_moves(match, seed)
        while market := zones(match)["market"]:
            squad = [cost[card] for card in zones(match)["squad"][match.to_move]]
            fitting = set()
            for card in market:
                rest = sorted(cost[other] for other in market if other != card)
                if sum(squad) + cost[card] + sum(rest[: 5 - len(squad)]) <= 30:
                    fitting.add(f"pick {card}")
            assert set(legal(match)) == fitting
            next(moves)
        assert [len(squad) for squad in zones(match)["squad"]] == [7] * players


SMALL = {"squad_size": 3, "hand_size": 3, "line_size": 3, "budget": 9}
TWOS = dict.fromkeys(["p", "q", "r", "s", "t"], 2)


@pytest.mark.parametrize(
    ("costs", "kept"), [({"early": 4, "late": 4}, "early"), ({"early": 5, "late": 3}, "late")]
)
def test_with_no_legal_pick_the_dearest_goes_back_and_the_player_catches_up(tmp_path, costs, kept):
    match = drafting(tmp_path, {**costs, "one": 1, **TWOS}, **SMALL)
    play(match, "pick early", "pick p", "pick late", "pick one")
    assert zones(match)["squad"][0] == [kept]
    assert set(costs) - {kept} <= set(zones(match)["market"])
    assert play(match, "pick q").to_move == 0
    assert play(match, "pick r").to_move == 1


@pytest.mark.parametrize(
    ("costs", "options", "advice"),
    [
        ([1] * 14, {}, "needs 15 cards. Add some, or lower hand_size"),
        ([1] * 6 + [5] * 5 + [6] * 4, {}, "could cost 31. Raise budget"),
        ([1] * 15, {"squad_size": 8}, "squad_size"),
        ([1] * 15, {"line_size": 8}, "line_size"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_option_to_change(
    tmp_path, costs, options, advice
):
    with pytest.raises(cardrules.RulesError, match=advice):
        drafting(tmp_path, {f"c{n}": cost for n, cost in enumerate(costs)}, **options)


def test_the_smallest_and_dearest_deck_that_is_allowed_plays_to_the_end(tmp_path):
    costs = {f"c{n}": cost for n, cost in enumerate([1] * 6 + [5] * 6 + [9] * 3)}
    for seed in range(5):
        assert max(play_out(drafting(tmp_path, costs), seed).scores) == 3


PLAIN = "1 1 1 1 1 1 1"


def test_the_drawn_card_and_the_lines_are_secret(battle):
    match = battle(PLAIN, PLAIN)
    assert "a7" in match.seat(0).view()["zones"]["squad"][0]
    assert "a7" not in match.seat(1).view()["zones"]["squad"][0]
    before = match.seat(1).view()
    play(match, "lay a5", "lay a4", "lay a3", "lay a2", "lay a1")
    assert zones(match)["line"][0] == ["a5", "a4", "a3", "a2", "a1"]
    assert match.seat(1).view() == before


@pytest.mark.parametrize(
    ("turned", "category"),
    [((1, 2, 3, 4), "ofn"), ((1, 7, 1, 7), "medr"), ((0, 0, 0, 0), "cryfder")],
)
def test_the_turned_card_names_the_first_category_and_goes_to_the_bottom(battle, turned, category):
    match = battle(PLAIN, PLAIN, turned=turned)
    assert tracks(match)["category"] == category
    assert zones(match)["renewal"] == [*SPARES, "turned"]


def test_three_duels_end_the_round_and_only_beaten_cards_are_lost(battle):
    match = fought(battle("9 1 9 9 1 1 1", "5 5 5 5 5 5 5"))
    assert (tracks(match)["duels"], tracks(match)["rounds"], match.scores) == (
        [3, 1],
        [1, 0],
        [1, 0],
    )
    first, second = map(set, zones(match)["squad"])
    assert first == {"a1", "a3", "a4", "a5", "a6", "a7", "spare1"}
    assert second == {"b2", "b5", "b6", "b7", "spare2", "spare3", "spare4"}
    assert zones(match)["renewal"] == [*SPARES[4:], "turned", "b1", "a2", "b3", "b4"]
    assert match.to_move == 1
    assert legal(match) == ["call cryfder", "call medr", "call swyn", "call ofn"]
    assert tracks(play(match, "call ofn"))["category"] == "ofn"


@pytest.mark.parametrize(
    ("cards", "winner", "why"),
    [
        ("63B 62C9", 0, "63 beats 62"),
        ("62M 62C9", 0, "62 each: M beats C"),
        ("62B9 62C", 1, "62 each: C beats B"),
        ("62M9 62B", 1, "62 each: B beats M"),
        ("62C2 62C3", 1, "Gwerth 3 beats 2"),
        ("62M 62C9 10B", 0, "M beats C"),
        ("62M2 62M3 62C9", 1, "Gwerth 3 beats 2"),
        ("62M2 62C4 62B3", 1, "Gwerth 4 beats 2 and 3"),
        ("62M2 62C3 62B4 62M5", 3, "Gwerth 5 beats"),
    ],
)
def test_a_duel_goes_by_score_then_maint_then_gwerth(battle, cards, winner, why):
    hands = [f"{card} 1 1 1 1 1 1" for card in cards.split()]
    match = fought(battle(*hands, duels_to_win=1, rounds_to_win=1))
    assert match.winners == [winner]
    assert why in next(line for line in said(match) if "wins the duel" in line)


def test_cards_level_after_gwerth_draw_and_return_while_the_rest_are_lost(battle):
    hands = "9 9 1 1 1 1 1", "9 2 1 1 1 1 1", "3 2 1 1 1 1 1"
    match = fought(battle(*hands, rounds_to_win=1))
    assert (tracks(match)["duels"], match.winners) == ([1, 0, 0], [0])
    assert zones(match)["renewal"][-3:] == ["c1", "b2", "c2"]
    assert {"a1", "b1"} <= {card for squad in zones(match)["squad"] for card in squad}


def test_two_players_level_on_duels_send_unused_cards_in_secret(battle):
    match = fought(battle("9 9 1 1 5 3 3", "1 1 9 9 5 4 4"))
    assert set(legal(match)) == {"send a6", "send a7"}
    before = match.seat(1).view()
    assert play(match, "send a6").seat(1).view() == before
    play(match, "send b7")
    assert (tracks(match)["duels"], match.scores, match.to_move) == ([2, 2], [0, 1], 0)
    assert zones(match)["renewal"][-1] == "a6"
    assert "b7" in zones(match)["squad"][1]


def test_a_drawn_sudden_death_is_played_again_and_then_goes_to_lots(battle):
    victors = set()
    for seed in range(10):
        match = play(fought(battle(PLAIN, PLAIN, seed=seed)), "send a6", "send b6")
        assert legal(match) == ["send a7"]
        victors.add(play(match, "send a7", "send b7").scores.index(1))
    assert victors == {0, 1}


def test_only_those_still_level_play_a_sudden_death_again(battle):
    match = fought(battle("1 1 1 1 1 5 1", "1 1 1 1 1 2 9", "1 1 1 1 1 5 3"))
    play(match, "send a6", "send b6", "send c6", "send a7", "send c7")
    assert match.scores == [0, 0, 1]


def test_two_with_two_duels_each_play_for_the_round_and_the_third_calls(battle):
    match = fought(battle("9 9 1 1 1 3 3", "1 1 1 1 9 9 9", "1 1 9 9 1 4 4"))
    play(match, "send a6", "send c6")
    assert (match.scores, match.to_move, legal(match)[0]) == ([0, 0, 1], 1, "call cryfder")


SWEEP = "9 9 9 1 1 1 1", "1 1 1 2 1 1 1", "1 1 1 5 1 1 1", "1 1 1 3 1 1 1"


def test_the_winner_of_a_sudden_death_for_last_calls_and_unturned_cards_may_be_sent(battle):
    match = fought(battle(*SWEEP))
    assert set(legal(match)) == {"send b4", "send b5", "send b6", "send b7"}
    play(match, "send b4", "send c4", "send d4")
    assert (match.to_move, legal(match)[0], match.scores) == (2, "call cryfder", [1, 0, 0, 0])
    assert [len(squad) for squad in zones(match)["squad"]] == [7] * 4


def test_with_more_than_two_the_lost_cards_are_shuffled_in_before_anyone_draws(battle):
    match = play(fought(battle(*SWEEP)), "send b4", "send c4", "send d4")
    held = {card for squad in zones(match)["squad"] for card in squad}
    assert len(held & {f"{seat}{n}" for seat in "bcd" for n in (1, 2, 3)}) > 2


def test_nobody_plays_for_last_once_the_battle_is_won(battle):
    match = fought(battle(*SWEEP, rounds_to_win=1))
    assert (match.over, match.winners, match.outcome) == (True, [0], "battle_won")


def test_play_goes_on_past_five_rounds_until_somebody_has_three(tmp_path):
    game = cardrules.load("brwydro", deck=small_deck(tmp_path, 29))
    matches = [play_out(game.start(4, seed), seed) for seed in range(20)]
    for match in matches:
        assert [seat for seat, rounds in enumerate(match.scores) if rounds >= 3] == match.winners
        assert max(match.scores) == 3
    assert any(sum(match.scores) > 5 for match in matches)


@pytest.mark.parametrize(
    "options",
    [
        {"squad_size": 1, "hand_size": 1, "line_size": 1},
        {"squad_size": 2, "budget": 6},
        {"squad_size": 7, "line_size": 7, "duels_to_win": 9, "budget": 35},
    ],
)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_odd_options_still_give_one_winner(tmp_path, options, players):
    game = cardrules.load("brwydro", options, small_deck(tmp_path, 29))
    assert len(play_out(game.start(players, seed=1), 1).winners) == 1


def test_transcript(tmp_path, snapshot):
    options = {"squad_size": 3, "budget": 9, "hand_size": 4, "line_size": 3, "duels_to_win": 2}
    game = cardrules.load("brwydro", options | {"rounds_to_win": 2}, small_deck(tmp_path, 15))
    assert transcript(play_out(game.start(3, seed=2), seed=2)) == snapshot
