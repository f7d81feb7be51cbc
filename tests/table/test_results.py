"""A result is shown as it stood, and stays until it has been read."""

import re
from random import Random

import pytest

from cardrules.api.match import state_of
from cardrules.table.hosting.host import Hooks
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.stores import MemoryStore
from hosted import Hosted, rulebook
from sweeps import sweep


def everybody(game, players=None, **settings):
    guests = (players or rulebook(game).fewest_players) - 1
    return Hosted(game, "here", *["guest"] * guests, **settings)


def play(hosted, *moves):
    """Makes the moves, and returns the results that the first page reads on the way."""
    views = []
    for move in moves:
        views += hosted.read()
        hosted.pages[hosted.session.match.to_move].move(move)
    return views + hosted.read()


def play_at_random(hosted, moves):
    luck, views = Random(1), hosted.read()
    while moves and not hosted.session.over:
        hosted.make_any(luck)
        views += hosted.read()
        moves -= 1
    return views


def words(view):
    return " ".join(remark["text"] for remark in view["remarks"])


def numbers(view, label):
    tracks = sorted(
        (each["seats"], each["text"]) for each in view["tracks"] if each["label"] == label
    )
    return [text for _, text in tracks]


class Film:
    """Takes the watcher's place, and keeps the true zones after each line. It knows no results."""

    def __init__(self, match):
        played = state_of(match)
        state = self.state = type(played)(played.code, played.origin)
        self.frames, state.watcher = [], self
        state.run(state.step)
        for move in played.history.since(0):
            state.play(move)

    def __getattr__(self, report):
        return lambda *_: self.frames.append(list(map(list.copy, self.state.zones)))


def is_drawn_from(view, frame, code):
    def fits(pile):
        true = [code.alike[card] for card in frame[pile["zone"]]]
        drawn = [code.alike[code.card_numbers[card]] for card in pile["cards"] if card]
        return pile["count"] == len(true) and set(drawn) <= set(true)

    return all(map(fits, view["piles"]))


@pytest.mark.parametrize("game", sweep(quick=["brwydro", "holdem", "scopa"]))
def test_every_result_is_the_true_table_at_some_moment_and_they_come_in_order(game):
    hosted = everybody(game)
    views = play_at_random(hosted, 45)
    frames, code = iter(Film(hosted.session.match).frames), state_of(hosted.session.match).code
    assert [view["moment"]["id"] for view in views] == [*range(1, hosted.session.results() + 1)]
    for view in views:
        assert any(is_drawn_from(view, frame, code) for frame in frames)
        assert view["choice"] is None and view["remarks"]


def test_each_card_of_a_bridge_trick_lies_before_the_player_whose_it_is():
    hosted = everybody("bridge", boards=1)
    hands = hosted.session.match.reveal()["zones"]["hand"]
    play(hosted, "bid 1 hearts", "pass", "pass")
    calls = ["bid 1, hearts", "pass", "pass"]
    assert [call["text"] for call in hosted.reload(hosted.come()).view["calls"]] == calls
    tricks = play(hosted, "pass") + play_at_random(hosted, 52)
    assert len(tricks) == 14 and re.search("makes the contract|down", words(tricks[-1]))
    for number, view in enumerate(tricks[:13], 1):
        played = [pile["cards"] for pile in view["piles"] if pile["shape"] == "front"]
        assert all(card in hand for [card], hand in zip(played, hands, strict=True))
        assert sum(map(int, numbers(view, "tricks"))) == number
        assert "The contract is 1. Trumps: hearts." in " ".join(view["statuses"])


@pytest.mark.parametrize("game", ["brwydro", "twrnamaint"])
def test_a_duel_shows_both_cards_with_the_duels_that_its_words_tell(game):
    hosted = everybody(game)
    duels = [view for view in play_at_random(hosted, 200) if "Duels won" in words(view)]
    assert hosted.session.over and hosted.pages[0].view["result"]["reason"]
    for view in duels:
        told = re.search(r"Duels won by .*: (\d) and (\d)", words(view)).groups()
        fighting = [each for each in view["piles"] if each["shape"] == "front" and each["cards"]]
        assert sorted(numbers(view, "duels")[each["seats"][0]] for each in fighting) == sorted(told)
    assert re.search("wins the (round|bout)", words(duels[-1]))


def test_a_hand_won_by_folds_is_announced_with_its_chips_and_old_calls_go():
    hosted = everybody("holdem")
    page = hosted.pages[0]
    play(hosted, "call")
    assert [call["text"] for call in page.view["calls"]] == ["call"]
    assert numbers(hosted.pages[1].view, "pot") == numbers(page.view, "pot") == ["4"]
    play(hosted, "check")
    assert page.view["calls"] == [] and not page.piles("board")[0]["reversed"]
    [view] = play(hosted, "bet 10", "fold")
    assert view["remarks"][0]["text"].endswith(": fold")
    assert "wins 4 from a pot of 4" in words(view) and numbers(view, "chips") == ["102", "98"]


def test_every_fight_is_shown_and_the_lives_are_on_the_table():
    hosted = Hosted("antur")
    page, fights = hosted.pages[0], []
    while not hosted.session.over:
        assert page.view["category"] is None
        page.move()
        assert page.button("wait")["label"] == "Fight with no hero" and page.view["category"]
        page.tap(page.choice["next"][0])
        assert not page.button("wait")["moves"]
        fights += play(hosted, "wait")
    assert [numbers(view, "lives") for view in fights] == [["2"], ["1"], ["0"]]
    assert "Lose 3 lives" in page.view["result"]["reason"]


def test_each_front_has_its_own_category_and_last_rounds_category_is_not_marked():
    page = Hosted("rhyfela").pages[0]
    ground = page.hosted.session.match.reveal()["tracks"]["ground"]
    assert [pile["category"] for pile in page.piles("prize")] == ground
    assert page.view["category"] is None and page.piles("front")[0]["numbered"]
    hosted = everybody("trumps")
    [view] = play(hosted, "call ofn")
    assert view["category"] == "ofn" and hosted.pages[0].view["category"] is None
    assert [(x["label"], x["from"], x["to"]) for x in view["moment"]["changes"]] == [
        ("cards", "23", "25")
    ]


def test_the_end_gives_the_endings_own_words_and_the_last_result_counts_what_was_won():
    hosted = everybody("trumps", round_limit=1)
    [view] = play(hosted, "call ofn")
    assert sorted(numbers(view, "cards")) == ["23", "25"] and view["statuses"] == ["Round 1 of 1."]
    end = hosted.pages[0].view
    assert end["result"]["reason"] == "That was the last round, so most cards wins."
    assert end["category"] is None and not numbers(end, "category")


def test_a_player_is_told_what_the_last_one_did_and_shown_the_card_just_drawn():
    hosted = everybody("gin")
    first, second = hosted.pages
    places = [[button["action"] for button in first.choice["buttons"]].index("take")]
    play(hosted, "pass", "pass")
    before = first.hand()
    play(hosted, "draw")
    assert first.view["fresh"] == [card for card in first.hand() if card not in before]
    assert first.view["calls"] == second.view["fresh"] == []
    first.move(f"discard {before[0]}")
    assert re.fullmatch(r"Player 1: draw; discard \w+.", words(second.view))
    places.append([button["action"] for button in second.choice["buttons"]].index("take"))
    assert places == [1, 1]


def test_a_front_is_settled_at_its_place_and_its_main_line_is_who_takes_the_prize():
    hosted = everybody("rhyfela")
    for page in hosted.pages:
        page.move(f"march {page.hand()[0]} 2")
    views = play(hosted, *["hold"] * 4)
    assert [view["moment"]["position"] for view in views] == [1, 2, 3]
    [main] = [remark["text"] for remark in views[1]["remarks"] if remark["main"]]
    assert "goes to" in main and "retreats" in views[1]["remarks"][-1]["text"]


def test_a_card_shown_in_a_result_is_face_down_once_that_is_read():
    page = everybody("twrnamaint").pages[0]
    [herald] = page.read()
    assert herald["moment"]["shown"][0]["groups"] and page.piles("stock")[0]["cards"] == [None]


def test_a_showdown_shows_each_hand_as_well_as_its_best_five():
    hosted = everybody("holdem")
    hands = hosted.session.match.reveal()["zones"]["hand"]
    [view] = play(hosted, "call", *["check"] * 7)
    assert sorted(each["groups"][0] for each in view["moment"]["shown"]) == sorted(hands)


def test_a_result_survives_a_reload_and_a_restart_and_a_double_tap_skips_none():
    store = MemoryStore()
    hosted = Hosted("rhyfela", "here", "guest", store=store)
    for page in hosted.pages * 2:
        page.press("hold")
    page = hosted.reload(hosted.pages[0])
    assert page.view["moment"]["id"] == 1 and page.view["moment"]["more"] == 2
    for _ in range(2):
        page.do("read", moment=1)
    second = page.view
    assert second["moment"]["id"] == 2
    assert hosted.lobby.save_all() == []
    hosted.host = Lobby(store, Hooks(hosted.jobs.append)).find(hosted.host.table.record.id)
    again = hosted.come(page.device)
    assert [again.view[key] for key in ("piles", "remarks")] == [second["piles"], second["remarks"]]
    again.do("read", moment=2, all=True)
    assert again.choice


def test_bots_wait_until_a_result_has_been_read():
    hosted = Hosted("trumps", "random", "here", seed=1)
    hosted.think()
    assert len(hosted.moves()) == 1 and hosted.pages[0].view["moment"] and not hosted.jobs


def test_three_cards_drawn_together_are_spread_out():
    page = Hosted("klondike", draw_three=True).pages[0]
    for _ in range(2):
        page.press("draw")
    waste = page.hosted.session.match.reveal()["zones"]["waste"]
    assert page.piles("waste")[0]["cards"] == waste[:3] and len(waste) == 6
