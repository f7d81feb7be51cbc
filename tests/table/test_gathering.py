"""Sitting down, standing up, and asking the others for an undo or a rematch."""

import pytest

from cardrules.table.hosting.requests import Device, Refusal
from hosted import Hosted, Refused, rulebook


def finished():
    hosted = Hosted("kuhn-poker", "here", "guest", hands=1)
    for page in hosted.pages:
        page.move("check")
    hosted.read()
    return hosted, *hosted.pages


def test_two_players_cannot_have_one_name_and_a_guest_can_stand_up():
    hosted = Hosted("hearts", "here", "guest", "guest", "random")
    hosted.pages[2].do("stand")
    assert hosted.pages[0].room["seats"][2] == {
        "name": "Player 3",
        "holder": "nobody",
        "present": False,
    }
    assert hosted.pages[2].view["seat"] is None
    for name in (" guest  1", "Bot 4"):
        with pytest.raises(Refused, match="Choose another name"):
            hosted.pages[2].do("sit", seat=2, name=name)
    with pytest.raises(Refusal, match="called Nia"):
        hosted.lobby.open(
            hosted.pages[0].device, rulebook("gin"), [{"kind": "here", "name": "Nia"}] * 2
        )


def test_a_player_whose_seat_went_to_a_bot_is_told_and_can_take_it_back():
    hosted = Hosted("gin", "here", "guest")
    host, guest = hosted.pages
    hand = guest.hand()
    guest.leave()
    host.do("give", seat=1, to="bot")
    with pytest.raises(Refused, match="taken that seat"):
        hosted.come().do("sit", seat=1, name="Stranger")
    guest = hosted.come(guest.device)
    assert guest.room["lost"] == 1 and guest.view["seat"] is None
    guest.do("sit", seat=1, name="Huw")
    assert guest.hand() == hand and guest.room["lost"] is None


def test_undo_needs_the_others_and_its_question_warns_of_a_card_seen():
    hosted = Hosted("gin", "here", "guest")
    host, guest = hosted.pages
    with pytest.raises(Refused, match="no move to take back"):
        host.do("ask", what="undo")
    host.move("pass")
    host.do("ask", what="undo")
    assert guest.room["asking"]["text"] == "Player 1 asks to take back their last move."
    host.do("answer", agrees=True)
    guest.do("answer", agrees=False)
    assert hosted.moves() == ["pass"] and "The answer is no." in host.heard[-1]
    guest.move("pass")
    host.move("draw")
    host.do("ask", what="undo")
    assert "knowing a hidden card" in guest.room["asking"]["text"]
    assert host.room["asking"]["waiting"] == [1]
    guest.do("answer", agrees=True)
    assert hosted.moves() == ["pass", "pass"] and len(host.hand()) == 10


def test_between_people_undo_never_crosses_a_shuffle_but_against_a_bot_it_may():
    for rival, moves in (("guest", 1), ("random", 0)):
        hosted = Hosted("trumps", "here", rival)
        page = hosted.pages[0]
        page.move("call ofn")
        try:
            page.do("ask", what="undo")
        except Refused as refusal:
            assert "shuffle" in str(refusal)
        assert len(hosted.moves()) == moves and bool(page.view["moment"]) == bool(moves)


def test_an_undo_does_not_wait_for_somebody_who_has_left():
    hosted = Hosted("gin", "here", "guest")
    host, guest = hosted.pages
    host.move("pass")
    host.do("ask", what="undo")
    guest.leave()
    assert host.room["asking"] is None and hosted.moves() == ["pass"]
    with pytest.raises(Refused, match="Guest 1 is away"):
        host.do("ask", what="undo")


def test_a_rematch_goes_ahead_when_the_last_to_be_asked_leaves():
    hosted, host, guest = finished()
    host.do("ask", what="rematch")
    assert host.room["asking"]["waiting"] == [1] and host.view["result"]
    guest.leave()
    assert host.view["result"] is None and host.view["deal"] == 2 and hosted.moves() == []


def test_a_trial_has_no_cover_replays_what_it_can_and_alone_shows_every_card():
    hosted = Hosted("gin")
    with pytest.raises(Refused):
        hosted.pages[0].do("reveal", all=True)
    designer, seats = Device("designer", True, "en"), [{"kind": "here"}] * 2
    hosted.host = hosted.lobby.open_trial(designer, rulebook("gin"), seats, 1, ["pass", "knock AS"])
    page = hosted.come(designer)
    assert hosted.moves() == ["pass"] and page.view["seat"] == 1 and None not in page.hand()
    page.do("reveal", all=True)
    assert [pile["cards"] for pile in page.piles("hand")] == hosted.session.match.reveal()["zones"][
        "hand"
    ]
    assert hosted.lobby.tables_of(designer) == []


def test_a_fault_in_a_status_does_not_hide_the_table(tmp_path):
    path = tmp_path / "boast.cardrules"
    path.write_text('language 1\ngame "B" extends gin\nstatus boast "You hold {the(my.hand)}."\n')
    page = Hosted(path).pages[0]
    assert page.room["fault"] and page.choice
