"""A device that is passed round is sent the public view alone, until a player lifts the cover."""

import json
from random import Random

import pytest

from hosted import Hosted, Refused, rulebook
from sweeps import sweep

DRAWN = "piles", "tracks", "remarks", "calls", "rolls", "moment"


def shared(game, **settings):
    hosted = Hosted(game, *["here"] * max(rulebook(game).fewest_players, 2), **settings)
    return hosted, hosted.pages[0]


def faces(page):
    return {card for pile in page.view["piles"] for card in pile["cards"] if card}


def to_the_lines(hosted, page):
    while not page.read():
        assert page.view["cover"] is None
        page.move()


@pytest.mark.parametrize("game", sweep(quick=["brwydro", "gin", "trumps"]))
def test_outside_a_lifted_cover_it_has_just_what_an_onlooker_has(game):
    if max(rulebook(game).player_counts) == 1:
        pytest.skip("it has one player")
    hosted, page = shared(game)
    onlooker, luck, compared = hosted.come(), Random(1), 0
    onlooker.read()
    page.read()
    for _ in range(90):
        if not page.view["lifted"]:
            assert [page.view[key] for key in DRAWN] == [onlooker.view[key] for key in DRAWN]
            compared += 1
        if moment := page.view["moment"]:
            assert not page.view["lifted"]
            for each in (page, onlooker):
                each.do("read", moment=moment["id"])
        elif page.view["cover"] is not None:
            assert page.choice is None
            page.lift()
        elif page.choice and page.view["seat"] is None:
            page.move()
        elif page.choice:
            page.move(str(luck.choice(hosted.session.state_to_move(page.view["seat"]).moves())))
        elif page.view["lifted"]:
            page.do("hide")
    assert compared


def test_the_drafts_last_pick_brings_a_cover_and_no_secret_card():
    hosted, page = shared("brwydro")
    page.move()
    assert page.choice["prompt"].startswith("Player 2: ")
    page.tap(page.choice["next"][0])
    assert page.tap(f"card:{page.piles('squad')[0]['cards'][0]}") == "" and page.choice["chosen"]
    to_the_lines(hosted, page)
    known = hosted.session.match.reveal()
    secret = {*known["zones"]["squad"][0], *known["zones"]["squad"][1]} - {
        move.split()[1] for move in hosted.moves()
    }
    assert page.view["cover"] == 0 and len(secret) == 2 and not secret & faces(page)
    assert len(secret & faces(page.lift())) == 1


def test_only_lift_lifts_the_cover_and_a_reload_puts_it_back():
    hosted, page = shared("gin")
    page.lift().move("take")
    page.move()
    assert page.view["cover"] == 1
    page.do("ask", what="undo")
    assert page.view["cover"] == 1 and "hidden card" in page.room["asking"]["text"]
    page.do("answer", agrees=True)
    assert page.view["cover"] == 0 and len(faces(page)) <= 1 and hosted.moves() == ["take"]
    for command, details in (("lift", {"seat": 1}), ("hint", {})):
        with pytest.raises(Refused):
            page.do(command, **details)
    assert len(faces(page.lift())) == 11
    assert hosted.reload(page).view["cover"] == 0


def test_undo_takes_back_only_this_players_last_pick_and_keeps_the_others_line():
    hosted, page = shared("brwydro")
    to_the_lines(hosted, page)
    for _ in range(8):
        page.lift().move()
    page.do("ask", what="undo")
    lines = hosted.session.match.reveal()["zones"]["line"]
    assert list(map(len, lines)) == [5, 2] and page.view["seat"] == 1 and not page.room["asking"]


def test_an_earlier_seats_undo_leaves_what_a_later_seat_has_chosen():
    hosted = Hosted("hearts", "here", *["guest"] * 3)
    first, second = hosted.pages[:2]
    for page in (first, first, first, second, second):
        page.move()
    hand, heard = second.hand(), len(second.heard)
    first.do("ask", what="undo")
    assert len(first.hand()) == 11 and second.hand() == hand
    assert not any(json.loads(each).get("asking") for each in second.heard[heard:])


def test_a_player_who_draws_with_their_last_move_is_left_to_look():
    _, page = shared("switch")
    page.lift().move("draw")
    assert page.view["lifted"] and page.choice is None and None not in page.hand()
    page.do("hide")
    assert page.view["cover"] == 1
