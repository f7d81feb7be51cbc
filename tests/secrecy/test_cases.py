"""Small rule files that once gave a secret away, each with what a seat must still be told."""

from random import Random

import pytest

import cardrules
from cardrules.analysis.review import review
from cardrules.api.match import detached, state_of
from cardrules.knowledge import replaying, tracker
from cardrules.table.players import HUMAN, Player
from cardrules.table.session import Session

HEAD = 'language 1\ngame "Case"\n'
OVER = "ending over:\n    winners players\n"


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        load.path = tmp_path / "game.cardrules"
        load.path.write_text(HEAD + text + OVER * ("ending" not in text))
        return cardrules.load(load.path, options)

    return load


def errors(path):
    return [(x.code, x.span.text) for x in review(path).problems if x.severity == "error"]


def after(match, *moves):
    match = match.copy()
    for move in moves:
        match.apply(move)
    return match


def texts(match, seat, *kinds):
    return [x["text"] for x in match.seat(seat).events() if x["kind"] in kinds or not kinds]


def told(match, number):
    seat = match.seat(number)
    samples = (state_of(seat.sample(seed)) for seed in range(3))
    moves = list(map(str, seat.legal_moves()))
    return seat.events(), seat.view(), moves, [(x.step, x.zones, x.values) for x in samples]


HANDS = """\
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
action stand
play:
    shuffle stock
    deal 2 from stock to each hand
    do main
"""
DEAL = ["2C", "3C", "9H", "KH"]


def test_a_total_is_told_only_to_whoever_knows_every_card(load):
    game = load(
        HANDS + "phase main:\n    each player:\n        show top(my.hand)\n"
        '        say "{me} has {top(my.hand).number} of {sum(my.hand.number)}."\n'
        "    as seat(1):\n        choose stand\n"
    )
    assert errors(load.path) == [("hidden-card", "sum(my.hand.number)")]
    match = game.start(seed=1, stack=DEAL)
    assert texts(match, 0, "say") == ["Player 1 has 9 of 11.", "Player 2 has 13 of a secret."]
    assert texts(match, 1, "say") == ["Player 1 has 9 of a secret.", "Player 2 has 13 of 16."]


@pytest.mark.parametrize(("to", "hearer", "heard"), [(1, 1, "a secret"), (2, 2, "4")])
def test_a_teams_secret_reaches_only_a_partner(load, to, hearer, heard):
    game = load(
        "players 4\nteams 2\ntrack bid per player: 0 to 5, seen by team\n"
        "action vow(n from 0 to 5):\n    set my.bid to n\n"
        f'    say "I vow {{my.bid}}." to next(me, {to})\n'
        "play:\n    each player:\n        choose vow\n"
    )
    assert errors(load.path) == [("hidden-card", "my.bid")] * (to == 1)
    assert texts(after(game.start(seed=1), "vow 4"), hearer, "say") == [f"I vow {heard}."]


def test_a_refusal_a_status_and_a_tip_keep_a_secret(load):
    game = load(
        HANDS
        + 'status next "Next is {top(stock)}."\nstatus hot "Hot!" if top(stock).number above 0\n'
        'tip stand "It is safe." if top(stock).number above 0\n'
        'action hit:\n    only if no else "It would be {top(stock).number}."\n'
        "phase main:\n    as seat(1):\n        choose stand or hit\n"
    )
    assert [code for code, _ in errors(load.path)] == ["hidden-card"] * 4
    match = game.start(seed=1)
    with pytest.raises(cardrules.IllegalMove, match="It would be a secret"):
        match.apply("hit")
    scene = Session(match, [Player(HUMAN, "")] * 2).view(0).scene
    assert scene.statuses == ["Next is a hidden card."]
    assert cardrules.advise(match.seat(0), "easy")[0].tips == ()


@pytest.mark.parametrize("before", ["", "    show top(seat(2).hand)\n"])
def test_a_guard_that_peeks_stops_a_game_loading_only_if_it_always_has(load, before):
    text = HANDS + 'action hit:\n    only if sum(next(me).hand.number) above 5 else "No."\n'
    text += f"phase main:\n{before}    as seat(1):\n        choose stand or hit\n"
    if before:
        load(text)
    else:
        with pytest.raises(cardrules.RulesError, match="hidden-card"):
            load(text)
    assert [code for code, _ in errors(load.path)] == ["hidden-card"]


PLACE = """\
players 2
deck standard where rank is A
zone stock: hidden, starts full
zone open: seen by all
zone lifted: hidden
track depth per player: 0 to 3, seen by owner
action bury(n from [0, 3]):
    set my.depth to n
action stand
play:
    move "AS" to open
    shuffle stock
    as seat(2):
        choose bury
        do put_back
    as seat(1):
        choose stand
phase put_back:
"""
LIFT = "    move open to stock\n    move lifted to stock\n"
WAYS = {
    "an if": "    if my.depth is 0:\n        move open to stock\n"
    "    else:\n        move open to bottom of stock\n",
    "a number of cards": "    move top(my.depth, stock) to lifted\n" + LIFT,
    "a loop": "    repeat my.depth times:\n        move top(stock) to lifted\n" + LIFT,
    "a cut": "    move open to stock\n    move last(my.depth, stock) to stock\n",
    "a swap": "    move open to stock\n    swap top(stock) with stock[my.depth + 1]\n",
}


@pytest.mark.parametrize("way", WAYS)
def test_a_card_that_is_put_back_in_secret_is_followed_only_by_whoever_put_it(load, way):
    start = load(PLACE + WAYS[way]).start(seed=1)
    top, bottom = after(start, "bury 0"), after(start, "bury 3")
    assert errors(load.path) == []
    assert told(top, 0) == told(bottom, 0)
    assert texts(top, 0, "cards")[-1] == "From open to stock: A♠"
    assert [pool["cards"] for pool in top.seat(0).view()["known"]] == [["AS"]]
    samples = [top.seat(0).sample(seed).reveal() for seed in range(20)]
    places = {(x["tracks"]["depth"][1], x["zones"]["stock"].index("AS")) for x in samples}
    assert places == {(0, 0), (3, 3)}
    assert [x.seat(1).view()["zones"]["stock"].index("AS") for x in (top, bottom)] == [0, 3]


BRANCH = """\
players 2
deck standard
option wait = 61, from 0 to 400
zone stock: hidden, starts full
track right = no
action pass
action guess(c from [red, black])
phase dawdle:
    repeat wait times:
        as seat(2):
            choose pass
play:
    shuffle stock
    as seat(1):
        if top(stock).colour is red:
            do dawdle
            choose guess
            set right to yes
        else:
            do dawdle
            choose guess
        choose pass
"""


@pytest.mark.parametrize("lack", ["nothing", "moments", "moves"])
def test_a_sample_never_takes_the_true_branch(load, monkeypatch, lack):
    if lack == "moments":
        monkeypatch.setattr(tracker, "MOMENTS", 10)
    if lack == "moves":
        monkeypatch.setattr(replaying.Replay, "_play", lambda *_: None)
    game = load(BRANCH)
    red, black = (after(game.start(seed=1, stack=[top]), *["pass"] * 61) for top in ("9H", "9C"))
    assert told(red, 0) == told(black, 0)
    seat = detached(red.seat(0))
    guessed = [after(seat.sample(seed), "guess red") for seed in range(24)]
    assert 5 <= sum(each.reveal()["tracks"]["right"] for each in guessed) <= 19


COPIES = """\
players 2
deck:
    2 Guard: value 1
    Priest: value 2
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone open: seen by all
action lay(card from my.hand):
    move card to open
action give(card from my.hand):
    move card to next(me).hand
action take(card from open + my.hand):
    move card to stock
play:
    as seat(2):
        move last(stock where name is Guard) to my.hand
        show my.hand
        shuffle stock
        move top(stock) to my.hand
        choose lay or give
    as seat(1):
        repeat 2 times:
            may choose take
"""


@pytest.mark.parametrize("action", ["lay", "give"])
def test_nothing_tells_which_alike_copy_was_played(load, action):
    game = load(COPIES)
    two, one = (game.start(seed=1, stack=[top]) for top in ("Guard", "Priest"))
    worlds = [after(two, f"{action} Guard"), *(after(x, f"{action} Guard-2") for x in (two, one))]
    assert told(worlds[0], 0) == told(worlds[1], 0) == told(worlds[2], 0)
    assert len({repr(Session(x, [Player(HUMAN, "")] * 2).view(0).menu) for x in worlds}) == 1


def test_a_program_can_play_by_a_seats_ids_or_by_the_matchs(load):
    game = load(COPIES)
    match = after(game.start(seed=1, stack=["Guard"]), "lay Guard")
    [seen], [move, _] = match.seat(0).view()["zones"]["open"], match.seat(0).legal_moves()
    assert (seen, move.args, match.reveal()["zones"]["open"]) == (
        "Guard-2",
        ("Guard-2",),
        ["Guard"],
    )
    assert move in match.legal_moves() and match.seat(0).legal_moves() == match.legal_moves()
    assert move in match.seat(0).sample().legal_moves()
    for way in (move, f"take {seen}", "take Guard", match.seat(0).sample().legal_moves()[0]):
        record = after(match, way).record()
        assert record["moves"] == ["lay Guard", "take Guard"]
        assert cardrules.restore(record).reveal()["zones"]["open"] == []


def test_who_is_waited_for_does_not_tell_who_had_a_choice(load):
    game = load(
        HANDS.replace("players 2", "players 3") + "phase main:\n    together:\n"
        "        if any(my.hand where suit is hearts):\n            choose stand\n"
    )
    deals = ["2H", "2C", "3H", "3C", "4C", "5C"], ["2D", "2C", "3H", "3C", "4C", "5C"]
    sessions = [Session(game.start(seed=1, stack=x), [Player(HUMAN, "")] * 3) for x in deals]
    for seat, waiting in ((1, [0, 2]), (2, [0, 1, 2]), (None, [0, 1, 2])):
        assert [session.view(seat).waiting_for for session in sessions] == [waiting] * 2
    assert told(sessions[0].match, 1) == told(sessions[1].match, 1)


def test_a_private_show_does_not_tell_whether_any_card_passed(load):
    game = load(
        HANDS + "phase main:\n    as seat(1):\n        show (my.hand where suit is hearts) to me\n"
        "        show top(my.hand) to me\n        choose stand\n"
    )
    some, none = (game.start(seed=1, stack=[*DEAL[:2], top, "KH"]) for top in ("9H", "9S"))
    assert told(some, 1) == told(none, 1)
    assert texts(some, 1, "show") == ["Shown from hand (Player 1): 1 card"]


def test_the_index_in_a_secret_row_is_secret(load):
    start = load(
        "players 2\ntrack mine[3] per player: 0 to 1, seen by owner\n"
        "action lay(place from 1 to 3):\n    set my.mine[place] to 1\n"
        "play:\n    set players.mine to 0\n    each player:\n        choose lay\n"
    ).start(seed=1)
    first, last = after(start, "lay 1"), after(start, "lay 3")
    assert told(first, 1) == told(last, 1)
    assert last.seat(0).view()["tracks"]["mine"] == [[0, 0, 1], [0, 0, 0]]
    assert sum(last.seat(1).sample().reveal()["tracks"]["mine"][0]) == 1


@pytest.mark.parametrize(("first", "heard"), [("", None), ("choose stand\n        ", 2)])
def test_a_pick_is_secret_only_if_it_settles_a_secret_before_anybody_is_asked(load, first, heard):
    start = load(
        "players 2\ntrack goal per player: 0 to 1, seen by owner\naction stand\n"
        f"action call(n from 1 to 2):\n    if n is 2:\n        {first}do aim_high\n"
        "phase aim_high:\n    set my.goal to 1\nplay:\n    each player:\n        choose call\n"
    ).start(seed=1)
    assert after(start, "call 2").seat(1).events()[0]["args"] == [heard]


def test_a_seat_can_follow_a_game_that_asks_can_of_several_cards():
    match, luck = cardrules.load("canasta").start(seed=1), Random(1)
    for made in range(1, 151):
        match.apply(luck.choice(match.legal_moves()))
        assert sum(map(len, match.seat(made % 2).view()["zones"]["hand"])) > 0
