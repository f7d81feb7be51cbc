"""What a seat remembers, and what it must not find out."""

import weakref
from itertools import permutations
from textwrap import dedent

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.knowledge.tracker import watcher_of

TABLE = """\
language 1
game "Memory"
players 4
teams 2
deck standard
zone stock: hidden, starts full
zone discards: top seen by all
zone table: seen by all
zone hand per player: seen by owner, sorted
zone laid per player: seen by owner
zone chest per team: seen by owner
track called: card
track bid per player = 0
action pass
action lay(card from my.hand):
    move card to my.laid
play:
    shuffle stock
    deal 2 from stock to each hand
    do main
    as seat(1):
        choose pass
    shuffle stock
    as seat(1):
        choose pass
ending over:
    winners []
"""
# The hands are AS 2S, AH 2H, AD 2D and AC 2C. Then come KS, QS and JS.
STACK = ["AS", "AH", "AD", "AC", "2S", "2H", "2D", "2C", "KS", "QS", "JS"]
SAMPLES = range(40)


@pytest.fixture
def play(tmp_path):
    def play(rules, *moves, stack=STACK, seed=1):
        (tmp_path / "game.cardrules").write_text(TABLE + dedent(rules))
        match = cardrules.load(tmp_path / "game.cardrules").start(4, seed, stack)
        for move in moves:
            match.apply(move)
        return match

    return play


def zones(seat):
    return seat.view()["zones"]


def guesses(seat):
    return [seat.sample(seed).reveal()["zones"] for seed in SAMPLES]


def texts(seat):
    return [event["text"] for event in seat.events()]


def told(seat):
    return seat.view(), seat.events(), seat.legal_moves(), seat.sample(1).reveal()


TAKES = """
    action throw(card from my.hand):
        move card to discards
    phase main:
        move top(stock) to discards
        move top(discards) to seat(1).hand
        move top(stock) to seat(1).hand
        as seat(1):
            choose throw or lay
"""


def test_a_taken_upcard_stays_known_through_a_draw_and_a_discard(play):
    seat = play(TAKES, "throw QS").seat(1)
    assert zones(seat)["hand"][0] == ["KS", None, None]
    assert all("KS" in guess["hand"][0] for guess in guesses(seat))


def test_a_known_card_may_be_the_one_that_was_laid_face_down(play):
    kept, laid = (play(TAKES, move).seat(1) for move in ("lay AS", "lay KS"))
    assert told(kept) == told(laid)
    assert zones(kept)["hand"][0] == [None] * 3
    assert {"KS" in guess["hand"][0] for guess in guesses(kept)} == {True, False}
    assert all("KS" in guess["hand"][0] + guess["laid"][0] for guess in guesses(kept))


def test_a_drafted_hand_stays_known_as_a_set_when_it_is_laid_face_down(play):
    rules = """
        action draft(card from table):
            move card to my.hand
        phase main:
            move seat(1).hand to stock
            move top(3, stock) to table
            as seat(1):
                repeat 3 times:
                    choose draft
                repeat 2 times:
                    choose lay
    """
    seat = play(rules, "draft AS", "draft KS", "draft 2S", "lay KS", "lay AS").seat(1)
    assert zones(seat)["laid"][0] == [None, None]
    assert [pool["cards"] for pool in seat.view()["known"]] == [["AS", "2S", "KS"]]
    hands = [(*guess["hand"][0], *guess["laid"][0]) for guess in guesses(seat)]
    assert {frozenset(hand) for hand in hands} == {frozenset(["AS", "2S", "KS"])}
    assert len(set(hands)) == 6


def test_covered_discards_are_remembered_in_order(play):
    rules = "phase main:\n    repeat 3 times:\n        move top(stock) to discards\n"
    assert zones(play(rules).seat(2))["discards"] == ["JS", "QS", "KS"]


def test_of_a_packet_only_the_top_card_is_seen(play):
    seat = play("phase main:\n    move top(3, stock) to discards\n").seat(2)
    assert zones(seat)["discards"] == ["KS", None, None]
    assert not any("Q" in text for text in texts(seat))


def test_a_shuffle_merges_the_pools_of_its_zone_and_no_others(play):
    rules = """
        phase main:
            move top(stock) to table
            move table to bottom of stock
    """
    match = play(rules)
    assert zones(match.seat(1))["stock"][-1] == "KS"
    match.apply("pass")
    assert set(zones(match.seat(1))["stock"]) == {None}
    assert len({guess["stock"].index("KS") for guess in guesses(match.seat(1))}) > 10


def test_a_card_shown_to_one_seat_is_known_to_that_seat_alone(play):
    match = play("phase main:\n    show top(stock) to seat(2)\n")
    assert [zones(match.seat(seat))["stock"][0] for seat in range(4)] == [None, "KS", None, None]
    assert ["KS" in str(match.seat(seat).events()) for seat in range(4)] == [0, 1, 0, 0]


def test_a_card_shown_from_a_sorted_hand_does_not_tell_its_place(play):
    rules = "phase main:\n    show seat(1).hand where rank is 2\n"
    below, above = (play(rules, stack=[card, *STACK[1:]]).seat(1) for card in ("AS", "9S"))
    assert told(below) == told(above)
    assert zones(below)["hand"][0] == ["2S", None]


def test_cards_that_are_shown_and_handed_over_are_followed(play):
    rules = """
        phase main:
            let caught = seat(1).hand where rank is 2
            show caught
            say "{caught} changes hands."
            move caught to seat(2).hand
    """
    seat = play(rules).seat(2)
    assert zones(seat)["hand"][:2] == [[None], ["2S", None, None]]


def test_a_secret_pick_is_not_followed_just_because_it_was_also_shown(play):
    rules = """
        before lay:
            show my.hand where rank is 2
        phase main:
            as seat(1):
                choose lay
    """
    assert told(play(rules, "lay 2S").seat(1)) == told(play(rules, "lay AS").seat(1))


def test_a_pick_that_is_shown_is_named_in_the_move(play):
    rules = """
        action flash(card from my.hand):
            show card to seat(2)
        phase main:
            as seat(1):
                choose flash
    """
    match = play(rules, "flash 2S")
    moves = [[e["args"] for e in match.seat(n).events() if e["kind"] == "move"] for n in (1, 2)]
    assert moves == [[["2S"]], [[None]]]


def test_a_team_sees_its_own_zone(play):
    match = play("phase main:\n    move top(stock) to seat(3).chest\n")
    assert [zones(match.seat(seat))["chest"][0] for seat in range(4)] == [["KS"], [None]] * 2


def test_a_card_named_from_the_whole_deck_is_heard_by_all_and_found_by_none(play):
    rules = """
        action call(card from deck):
            set called to card
            say "{me} calls {card}."
        phase main:
            as seat(1):
                choose call
    """
    seat = play(rules, "call AH").seat(2)
    assert texts(seat)[-3:] == ["Player 1: call A♥", "called: A♥", "Player 1 calls A♥."]
    assert seat.view()["tracks"]["called"] == "AH"
    assert zones(seat)["hand"][1] == [None, None]
    assert any("AH" in guess["stock"] for guess in guesses(seat))


def test_a_card_that_slips_past_the_checker_is_still_not_told(play):
    rules = """
        phase main:
            if count(stock) is 0:
                show top(stock)
            say "Next is {top(stock)}."
            set called to top(stock)
    """
    seat = play(rules).seat(0)
    assert "KS" not in str(told(seat)[:3]) and "Next is a hidden card." in texts(seat)
    assert seat.view()["tracks"]["called"] is None


TOGETHER = """
    action offer(n from 1 to 9):
        set my.bid to n
        say "{me} offers {n}."
    phase main:
        together:
            choose offer
            choose lay
"""


def test_nobody_learns_what_the_others_did_together_until_all_have_finished(play):
    one = play(TOGETHER, "offer 1", "lay AS", "offer 5")
    other = play(TOGETHER, "offer 9", "lay 2S", "offer 5")
    for seat in (1, 2, 3):
        assert told(one.seat(seat)) == told(other.seat(seat))
    assert one.seat(1).view()["tracks"]["bid"] == [0, 5, 0, 0]
    for move in ("lay AH", "offer 2", "lay AD", "offer 3", "lay AC"):
        one.apply(move)
    assert one.seat(2).view()["tracks"]["bid"] == [1, 5, 2, 3]
    assert "Player 1 offers 1." in texts(one.seat(2))
    assert zones(one.seat(2))["laid"] == [[None], [None], ["AD"], [None]]


def test_a_sample_inside_together_chooses_afresh_for_the_earlier_seats(play):
    seat = play(TOGETHER, "offer 1", "lay AS", "offer 5").seat(1)
    samples = [seat.sample(seed) for seed in SAMPLES]
    bids = [sample.reveal()["tracks"]["bid"] for sample in samples]
    assert len({bid[0] for bid in bids}) > 4 and {tuple(bid[1:]) for bid in bids} == {(5, 0, 0)}
    for sample in samples:
        assert told(sample.seat(1))[::2] == told(seat)[::2]


def test_words_held_back_by_together_tell_how_things_stood_when_they_were_said(play):
    rules = """
        zone open per player: seen by all
        phase main:
            each player:
                move top(stock) to my.open
            together:
                say "{me} has {my.open}."
                move my.open to my.hand
    """
    assert "Player 1 has K♠." in texts(play(rules).seat(1))


def test_a_seat_that_is_done_keeps_its_hand_in_a_sample_after_hiding_cards_among_others(play):
    rules = """
        zone heap per player: hidden, sorted
        action bury(card from my.hand):
            move card to my.heap
        phase main:
            deal 1 from stock to each heap
            together:
                choose bury
                choose pass
    """
    seat = play(rules, "bury AS").seat(0)
    for seed in SAMPLES:
        sample = seat.sample(seed)
        assert told(sample.seat(0))[::2] == told(seat)[::2]


def test_a_sample_carries_no_stack_and_no_future_shuffle(play):
    rules = "phase main:\n    move deck to stock\n"
    matches = [play(rules, stack=[STACK, ["9H", "9C"]], seed=seed) for seed in (1, 2)]
    samples = [match.seat(0).sample(7) for match in matches] + [matches[0].seat(0).sample(8)]
    for match in matches + samples:
        match.apply("pass")
    stocks = [match.reveal()["zones"]["stock"] for match in matches + samples]
    assert stocks[0][:2] == stocks[1][:2] == ["9H", "9C"] != stocks[2][:2]
    assert stocks[2] == stocks[3] != stocks[4]
    assert stocks[2][2:] not in (stocks[0][2:], stocks[1][2:])


def test_changing_a_view_or_an_event_changes_nothing(play):
    seat = play(TAKES).seat(0)
    before = repr(told(seat))
    zones(seat)["hand"][0].clear()
    seat.view()["tracks"]["bid"].clear()
    seat.events()[1]["cards"].clear()
    assert repr(told(seat)) == before


def test_what_a_seat_knew_before_is_freed_without_the_collector():
    match = cardrules.load("hearts").start(seed=1)
    earlier = weakref.ref(watcher_of(state_of(match)))
    match.apply(match.legal_moves()[0])
    assert earlier() is not None
    match.seat(0).view()
    assert earlier() is None


COPIES = """\
language 1
game "Copies"
players 2
deck:
    4 Apple: value 1
    2 Pear: value 2
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone spent: seen by all
action play(card from my.hand):
    move card to spent
play:
    shuffle stock
    show top(2, stock)
    move top(4, stock) to seat(2).hand
    repeat:
        as seat(2):
            choose play
ending over:
    winners []
"""


@pytest.mark.parametrize("played", [*permutations(["Apple", "Apple-2", "Apple-3"], 2)])
def test_which_alike_copy_is_played_tells_nothing(tmp_path, played):
    (tmp_path / "game.cardrules").write_text(COPIES)
    game = cardrules.load(tmp_path / "game.cardrules")
    match = game.start(2, 1, ["Apple", "Apple-2", "Apple-3", "Pear"])
    for known_to_be_left, card in zip((1, 0), played, strict=True):
        match.apply(f"play {card}")
        seat = match.seat(0)
        assert len(list(filter(None, seat.view()["zones"]["hand"][1]))) == known_to_be_left
        hands = [seat.sample(seed).reveal()["zones"]["hand"][1] for seed in range(60)]
        assert min(sum("Apple" in each for each in hand) for hand in hands) == known_to_be_left
