"""The table passes for somebody with no answer, keeps time in a race, and draws marks on cards."""

import pytest

from cardrules.bots.reactions import WAIT
from cardrules.table.hosting.host import SECONDS_FOR_A_MOVE
from hosted import Hosted, Refused

RULES = """language 1
game "Quick"
players 2
deck standard where suit is spades and number at most 2
zone stock: hidden, starts full
zone hand per player: seen by owner
zone board: seen by all
effects work in board
track score per player = 0
track wounds per card = 0
action lay(card from my.hand):
    move card to board
    add 2 to card.wounds
    others may answer with deny
action deny(card from my.hand):
    only if card.rank is J else "Only a jack can deny."
    move card to board
action grab:
    add 1 to my.score
play:
    deal 1 from stock to each hand
    as seat(1):
        choose lay
    race: grab
ending over:
    winners best players by higher score
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    (path := tmp_path_factory.mktemp("rules") / "quick.cardrules").write_text(RULES)
    return path


def one_job(hosted):
    [job] = hosted.jobs
    hosted.jobs.clear()
    hosted.deliver(hosted.host.finish(job, job.run()))
    return job


def test_it_passes_after_a_bots_pause_tells_nobody_and_undo_goes_back_past_it(game):
    hosted = Hosted(game, "here", "guest")
    host, guest = hosted.pages
    host.move()
    assert host.piles("board")[0]["badges"] == [[{"text": "wounds 2", "changed": False}]]
    assert host.view["waiting"] == [1] and guest.choice is None
    assert one_job(hosted).pause == SECONDS_FOR_A_MOVE and hosted.moves()[1:] == ["pass"]
    assert host.view["lines"] == host.view["calls"] == []
    host.do("ask", what="undo")
    assert "moves made since" not in guest.room["asking"]["text"]
    guest.do("answer", agrees=True)
    assert hosted.moves() == []


def test_on_a_shared_device_everybody_is_asked_and_everybody_has_a_button_to_race(game):
    hosted = Hosted(game, "here", "here")
    page = hosted.pages[0]
    page.lift().move()
    assert not hosted.jobs
    page.lift().press("pass")
    labels = [button["label"] for button in page.choice["buttons"]]
    assert labels == ["Player 1: grab", "Player 2: grab"] and not page.view["lifted"]
    assert one_job(hosted).pause == WAIT and hosted.moves()[-1] == "nobody"


def test_a_person_can_call_only_for_themselves_and_beats_a_bot_that_is_slower(game):
    hosted = Hosted(game, "here", "random")
    page = hosted.pages[0]
    page.move()
    one_job(hosted)
    with pytest.raises(Refused):
        page.move("grab 2")
    page.move(*page.choice["buttons"][0]["moves"])
    assert one_job(hosted).move == "grab 2" and page.view["result"]["winners"] == [0]
