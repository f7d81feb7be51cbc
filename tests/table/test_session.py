"""The session that every client of the table uses."""

import json
from functools import cache
from random import Random

import pytest

import cardrules
from cardrules import IllegalMove, RulesError
from cardrules.table.players import HUMAN, Player
from cardrules.table.save_files import session_from
from cardrules.table.session import Session, StaleMove

load = cache(cardrules.load)


def session_of(name, seats=None):
    match = load(name).start(seats, seed=1)
    return Session(match, [Player(HUMAN)] * match.players)


def seen_by(session, seat):
    view = session.view(seat)
    return view._replace(waiting_for=None), session.teller().lines(session.viewpoint(seat))


def moves_of(session):
    return session.match.record()["moves"]


@pytest.mark.parametrize(
    ("name", "seats"), [("hearts", 4), ("goofspiel", 3), ("rhyfela", 4), ("brwydro", 3)]
)
def test_choosing_in_any_order_gives_what_choosing_in_turn_does(name, seats):
    session, chance, shown = session_of(name, seats), Random(1), {}
    ahead = 0
    while not session.over and (len(shown) < 45 or "ahead" in json.loads(session.saved())["table"]):
        seat = chance.choice(session.waiting_for())
        ahead += seat != session.match.to_move
        view = session.view(seat)
        shown[seat, view.cursor] = seen_by(session, seat)
        session.submit(seat, chance.choice(view.menu).move, view.cursor)
    assert ahead > 3
    in_turn = session_of(name, seats)
    for move in moves_of(session):
        seat = in_turn.match.to_move
        assert shown.pop((seat, in_turn.cursor(seat))) == seen_by(in_turn, seat)
        in_turn.submit(seat, move)
    assert not shown


def test_nobody_sees_what_another_has_chosen_until_all_have():
    session = session_of("hearts")
    for seat in (3, 0, 1):
        others = [other for other in (None, 0, 1, 2, 3) if other != seat]
        before = [seen_by(session, other) for other in others]
        hand = session.view(seat).scene.own.piles[0].seen
        for _ in range(3):
            session.submit(seat, session.view(seat).menu[0].move)
        assert [seen_by(session, other) for other in others] == before
        assert session.view(seat).scene.own.piles[0].seen == hand[3:]
    assert session.waiting_for() == [2] and len(moves_of(session)) == 6


def test_moves_chosen_ahead_are_saved_and_can_be_taken_back():
    session = session_of("hearts")
    fresh = session.view(2).scene
    session.submit(2, session.view(2).menu[0].move)
    again = session_from(json.loads(session.saved()))
    assert again.view(2) == session.view(2)
    assert not again.undo_for([1])
    again.undo(again.undo_for([2]))
    assert again.view(2).scene == fresh != session.view(2).scene


def test_a_double_tap_makes_one_move_and_only_in_turn():
    session = session_of("gin")
    cursor = session.cursor(0)
    with pytest.raises(IllegalMove, match="not your move"):
        session.submit(1, "pass")
    session.submit(0, "take", cursor)
    with pytest.raises(StaleMove):
        session.submit(0, "discard KS", cursor)
    with pytest.raises(IllegalMove, match="25 deadwood"):
        session.submit(0, "knock KS")
    assert moves_of(session) == ["take"]


def test_an_onlooker_sees_only_the_upcard():
    scene = session_of("gin").view(None).scene
    piles = [pile for area in (scene.middle, *scene.others) for pile in area.piles]
    assert scene.own is None and sum(pile.size for pile in piles) == 52
    assert sum(card is not None for pile in piles for card in pile.cards) == 1


def test_an_open_draft_has_no_secrets_but_a_hand_or_a_secret_choice_has():
    assert session_of("gin").has_secrets(0) and session_of("goofspiel").has_secrets(0)
    session, picks = session_of("brwydro"), 0
    while not session.has_secrets(seat := session.match.to_move):
        session.submit(seat, session.view(seat).menu[0].move)
        picks += 1
    assert picks > 4 and session.view(seat).menu[0].verb == "lay"


def test_a_task_is_not_disturbed_by_later_moves():
    session = session_of("gin")
    session.reseat(0, Player("easy"))
    task = session.bot_task()
    assert session.step_bot()
    assert task.run() == moves_of(session)[0]
    with pytest.raises(StaleMove):
        session.submit(task.seat, task.run(), task.cursor)


def test_what_is_saved_is_the_record_after_every_move_and_undo():
    session = session_of("gin")
    for move in ("pass", "pass", None, "take", None, None):
        session.submit(session.match.to_move, move) if move else session.undo(
            session.undo_for([0, 1])
        )
        saved = json.loads(session.saved())
        assert saved.pop("table")["finished"] is False and saved == session.match.record()
    assert not session.undo_for([0, 1])


def test_a_fault_in_the_rules_leaves_the_session_sound(tmp_path):
    path = tmp_path / "v.cardrules"
    path.write_text(
        'language 1\ngame "V" extends gin\ntrack z = 0\nafter take:\n    set z to 1 / z\n'
    )
    session = session_of(path)
    with pytest.raises(RulesError):
        session.submit(0, "take")
    session.submit(0, "pass")
    assert moves_of(session) == ["pass"]


@pytest.mark.parametrize("name", ["whist", "durak", "gin"])
def test_following_a_game_move_by_move_shows_what_coming_to_it_fresh_does(name):
    session, chance, lines = session_of(name), Random(1), []
    for _ in range(40):
        told = session.viewpoint(0).logged if lines else 0
        session.submit(session.match.to_move, chance.choice(session.match.legal_moves()))
        lines += session.teller().lines(session.viewpoint(0), told)
        assert session.view(0) == Session(session.match, session.players).view(0)
    assert lines == session.teller().lines(session.viewpoint(0))
