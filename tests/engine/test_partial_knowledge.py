"""What each seat knows after the lines that tell some players part of the truth."""

from textwrap import dedent

import pytest

import cardrules
from cardrules.api.match import knowledge_of
from cardrules.wording.narration import Narrator

TABLE = """\
language 1
game "Partly"
players 4
teams 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone brow per player: seen by others
zone shared per player: seen by team
zone down per player: hidden
zone table: seen by all
zone box: hidden
track bid per player: 0 to 13, seen by owner
track total = 0
action pass
play:
    do main
    as seat(1):
        choose pass
ending over:
    winners []
"""
STACK = ["AS", "2H", "3D", "4C", "5S", "6H"]


@pytest.fixture
def play(tmp_path):
    def play(rules, *moves, stack=STACK):
        (tmp_path / "game.cardrules").write_text(TABLE + dedent(rules))
        match = cardrules.load(tmp_path / "game.cardrules").start(4, 1, stack)
        for move in moves:
            match.apply(move)
        return match

    return play


def main(*lines):
    return "phase main:\n" + "".join(f"    {line}\n" for line in lines)


def zones(seat):
    return seat.view()["zones"]


def guesses(seat, part="zones"):
    return [seat.sample(seed).reveal()[part] for seed in range(40)]


def texts(seat):
    return [event["text"] for event in seat.events()]


def told(seat):
    return seat.view(), seat.events(), seat.sample(1).reveal()


def test_cards_that_are_named_are_the_ones_dealt(play):
    lines = 'move "AS KH QH JH" to box', "shuffle box", "deal 1 from box to each hand"
    hands = [guess["hand"] for guess in guesses(play(main(*lines)).seat(0))]
    assert {frozenset(hand[0] for hand in each) for each in hands} == {
        frozenset(["AS", "KH", "QH", "JH"])
    }
    assert len(set(map(repr, hands))) == 6


def test_goofspiel_samples_keep_each_player_to_their_suit():
    for guess in guesses(cardrules.load("goofspiel").start(seed=1).seat(0)):
        assert [{card[-1] for card in guess[zone]} for zone in ("stock", "box")] == [{"D"}, {"H"}]
        assert {card[-1] for card in guess["hand"][1]} == {"C"}


def test_a_deck_that_was_never_shuffled_is_known(play):
    match = play(main("deal 2 from stock to each down"))
    assert zones(match.seat(1)) == match.reveal()["zones"]


def test_a_named_card_is_not_known_if_a_hidden_one_decided_which(play):
    lines = ["shuffle stock", "if top(stock).colour is red:", '    move "KH" to box', "else:"]
    rules = main(*lines, '    move "KS" to box')
    assert told(play(rules).seat(0)) == told(play(rules, stack=["9H"]).seat(0))


@pytest.mark.parametrize(
    "lines", ["move my.down[place] to table", "let card = my.down[place]\n    do lay(card)"]
)
def test_a_pick_by_place_keeps_what_was_known_of_the_rest(play, lines):
    rules = f"action play(place from 1 to 3):\n    {lines}\n"
    rules += "phase lay(card):\n    move card to table\n"
    rules += main(
        "shuffle stock",
        "move top(3, stock) to seat(1).down",
        "show seat(1).down to seat(2)",
        "as seat(1):",
        "    choose play",
    )
    match = play(rules, "play 2")
    assert [zones(match.seat(n))["down"][0] for n in (1, 2)] == [["AS", "3D"], [None, None]]


def test_who_sees_a_zone_that_is_seen_by_others_or_by_a_team(play):
    lines = "move top(stock) to seat(1).brow", "move top(stock) to seat(1).shared"
    views = [zones(play(main("shuffle stock", *lines)).seat(number)) for number in range(4)]
    assert [view["brow"][0] for view in views] == [[None], ["AS"], ["AS"], ["AS"]]
    assert [view["shared"][0] for view in views] == [["2H"], [None], ["2H"], [None]]


HINTS = main(
    "shuffle stock",
    "move top(4, stock) to seat(1).brow",
    "point out seat(1).brow where colour is red",
    "point out seat(1).brow where number is 3",
    "move seat(1).brow[1] to table",
    "move top(stock) to bottom of seat(1).brow",
)


def test_what_is_pointed_out_stays_with_each_card(play):
    seat = play(HINTS).seat(0)
    assert "Pointed out in brow (Player 1): cards 2 and 3 (colour red)" in texts(seat)
    brows = [guess["brow"][0] for guess in guesses(seat)]
    assert {brow[1] for brow in brows} == {"3D", "3H"}
    assert all(a[-1] in "HD" and c[-1] in "CS" and "3" not in a + c for a, _, c, _ in brows)
    assert {brow[3][-1] for brow in brows} == set("CDHS")
    place = {"zone": "brow", "seat": 0, "position": 1}
    assert seat.view()["facts"][1] == place | {"fields": {"colour": ["red"], "number": [3]}}
    assert seat.sample(1).seat(0).view() == seat.view()
    belief = knowledge_of(seat).belief
    assert list(
        map(Narrator(belief.code).facts, belief.facts(belief.code.zones.start["brow"]))
    ) == [
        "colour red, number not 3",
        "colour red, number 3",
        "colour black, number not 3",
        "",
    ]


def test_a_fact_that_follows_from_another_is_not_spelt_out(play):
    tests = "suit is spades", "colour is red"
    lines = [f"point out top(1, stock) where {test}" for test in tests]
    seat = play(main("shuffle stock", *lines)).seat(0)
    assert [text.split("(")[-1] for text in texts(seat)[-2:]] == ["suit spades)", "colour red)"]
    assert [fact["fields"] for fact in seat.view()["facts"]] == [{"suit": ["spades"]}]


def test_pointing_out_in_a_sorted_hand_tells_only_how_many(play):
    rules = main(
        "shuffle stock",
        "move top(3, stock) to seat(1).hand",
        "point out seat(1).hand where rank is A to seat(2)",
    )
    low, high = (play(rules, stack=[ace, "2H", "3D"]) for ace in ("AC", "AS"))
    assert told(low.seat(1)) == told(high.seat(1))
    aces = [[sum(c[0] == "A" for c in g["hand"][0]) for g in guesses(low.seat(n))] for n in (1, 2)]
    assert set(aces[0]) == {1} and 0 in aces[1]


def test_words_said_to_one_player_are_heard_by_no_other(play):
    lines = "shuffle stock", "deal 1 from stock to each hand", "as seat(2):"
    match = play(main(*lines, '    say "You hold {my.hand}." to me'))
    assert ["You hold 2♥." in texts(match.seat(number)) for number in range(4)] == [0, 1, 0, 0]


BIDS = """
    action offer(n from 1 to 5):
        only if n is not 2 else "Not two."
        set my.bid to n
    phase main:
        set players.bid to 0
        as seat(1):
            repeat 2 times:
                choose offer
            choose pass
        show seat(1).bid
"""


def test_a_secret_track_is_hidden_and_dealt_afresh_until_it_is_shown(play):
    assert play(BIDS).seat(1).view()["tracks"]["bid"] == [0] * 4
    same, changed = play(BIDS, "offer 3", "offer 3"), play(BIDS, "offer 1", "offer 4")
    assert told(same.seat(1)) == told(changed.seat(1))
    assert texts(same.seat(1))[-2:] == ["Player 1: offer a secret", "bid (Player 1): a secret"]
    assert [same.seat(n).view()["tracks"]["bid"][0] for n in (0, 1)] == [3, None]
    bids = {tuple(guess["bid"]) for guess in guesses(same.seat(1), "tracks")}
    assert bids == {(n, 0, 0, 0) for n in (1, 3, 4, 5)}
    assert same.seat(1).sample(1).seat(1).view() == same.seat(1).view()
    same.apply("pass")
    assert {guess["bid"][0] for guess in guesses(same.seat(1), "tracks")} == {3}


def test_everybody_sees_a_roll_and_no_sample_knows_the_next(play):
    lines = ["repeat 2 times:", "    roll die from 1 to 6", "    set total to die"]
    match = play(main(*lines, "    as seat(1):", "        choose pass"))
    [roll] = [event for event in match.seat(3).events() if event["kind"] == "roll"]
    assert roll["value"] == match.reveal()["tracks"]["total"]
    samples = [match.seat(0).sample(seed) for seed in range(40)]
    for sample in samples:
        sample.apply("pass")
    assert {sample.reveal()["tracks"]["total"] for sample in samples} == set(range(1, 7))


@pytest.mark.parametrize(
    "lines", [["roll players.bid from 1 to 6"], ["each player:", "    roll my.bid from 1 to 6"]]
)
def test_a_roll_into_a_secret_track_is_seen_only_by_its_owner(play, lines):
    match = play(main(*lines))
    dice = match.reveal()["tracks"]["bid"]
    assert len(set(dice)) > 1
    assert match.seat(1).view()["tracks"]["bid"] == [None, dice[1], None, None]
    heard = [event.get("value") for event in match.seat(1).events()]
    assert list(filter(None, heard)) == [dice[1]]
    guessed = [guess["bid"] for guess in guesses(match.seat(1), "tracks")]
    faces = set(range(1, 7))
    assert list(map(set, zip(*guessed, strict=True))) == [faces, {dice[1]}, faces, faces]


SWAPS = """
    action trade(card from my.hand):
        swap card with my.down[2]
    phase main:
        shuffle stock
        move top(3, stock) to seat(1).down
        move top(2, stock) to seat(1).hand
        show seat(1).down
        swap seat(1).down[1] with top(stock)
        as seat(1):
            choose trade
        swap seat(1).down with box
"""


def test_a_swap_is_followed_as_far_as_each_seat_can_see_it(play):
    match, other = play(SWAPS, "trade 4C"), play(SWAPS, "trade 5S")
    assert told(match.seat(1)) == told(other.seat(1))
    own, rival = (zones(match.seat(number)) for number in (0, 1))
    assert (own["box"], rival["box"]) == ([None, "4C", "3D"], [None, None, "3D"])
    assert (rival["hand"][0], rival["stock"][0], rival["down"][0]) == (["2H", None], "AS", [])


SEVERAL = """
    action bury(2 cards from my.hand):
        move cards to box
    action lay(2 cards from my.hand):
        move cards to table
    phase main:
        shuffle stock
        move top(4, stock) to seat(1).hand
        as seat(1):
            choose bury or lay
"""


def test_several_cards_are_named_in_a_move_only_to_those_who_see_them(play):
    def args(move, seat):
        return [e["args"] for e in play(SEVERAL, move).seat(seat).events() if e["kind"] == "move"]

    assert args("bury 4C 3D", 0) == args("lay 4C 3D", 1) == [[["4C", "3D"]]]
    assert told(play(SEVERAL, "bury 4C 3D").seat(1)) == told(play(SEVERAL, "bury 2H AS").seat(1))
    assert args("bury 4C 3D", 1) == [[[None, None]]]


ASKS = """
    action hold(card from my.hand):
        as next(me):
            choose pass
        move card to table
    phase main:
        shuffle stock
        move top(2, stock) to seat(1).hand
        show seat(1).hand
        as seat(1):
            repeat:
                choose hold
                leave the loop
"""


def test_a_card_that_is_picked_before_an_action_asks_stays_secret_meanwhile(play):
    one, other = (play(ASKS, move).seat(1) for move in ("hold AS", "hold 2H"))
    assert told(one) == told(other)
    samples = [one.sample(seed) for seed in range(20)]
    for sample in samples:
        sample.apply("pass")
    assert {sample.reveal()["zones"]["table"][0] for sample in samples} == {"AS", "2H"}
