"""What the search should find, in positions where the right move follows from the rules."""

import random
from collections import Counter

import pytest

import cardrules
from cardrules.api.match import knowledge_of, state_of
from cardrules.bots import kinds
from cardrules.bots.advice import advise
from cardrules.bots.playouts import LUCK_BITS, Batch, PolicyPlayer, play_out
from cardrules.bots.training import train
from rule_text import game_from

SHUTTLE = """language 1
game "Shuttle"
players 1
deck standard where suit is spades and number at most 2
zone left: seen by all, starts full
zone right: seen by all
zone away: seen by all
action across:
    only if any(left) else "Empty."
    move top(left) to right
action back:
    only if any(right) else "Empty."
    move top(right) to left
action resign:
    move deck to away
play:
    as seat(1):
        repeat until any(away):
            choose across or back or resign
ending resigned:
    winners []
aim -count(away)
"""
# Whoever holds a red card is paid for saying so, and the next player is paid for naming its colour.
SIGNAL = """language 1
game "Signal"
players 3
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner
track points per player = 0
track said = no
track named: colour
action boast:
    set said to yes
action hush
action name(guess from [red, black]):
    set named to guess
tip boast "Boast of red." if top(my.hand).colour is red
tip hush "Keep black quiet." if top(my.hand).colour is black
play:
    shuffle stock
    deal 1 from stock to each hand
    as seat(1):
        choose boast or hush
    as seat(2):
        choose name
    show seat(1).hand
    add 1 if said is (top(seat(1).hand).colour is red) else 0 to seat(1).points
    add 1 if named is top(seat(1).hand).colour else 0 to seat(2).points
ending done:
    winners []
aim my.points
"""
# Both players show 1 or 2 at once. The first wins that many if they match, and otherwise loses 1.
MATCHING = """language 1
game "Matching"
players 2
track shown per player = 0
action put(n from 1 to 2):
    set my.shown to n
define gain = seat(1).shown * 2 - 1 if seat(1).shown is seat(2).shown else -1
play:
    together:
        choose put
ending done:
    winners []
aim gain if me is seat(1) else -gain
"""
# A bet wins 50 and the game one time in 13, and otherwise loses 6: a loss of 1.7 on average.
GAMBLE = """language 1
game "Gamble"
players 1
deck standard
zone stock: hidden, starts full
track chips = 0
action bet:
    show top(stock)
    add 50 if top(stock).rank is A else -6 to chips
play:
    repeat:
        shuffle stock
        as seat(1):
            may choose bet
ending rich, after bet:
    when chips at least 50
    winners players
aim chips
"""


@pytest.fixture(autouse=True)
def a_quicker_bot(monkeypatch):
    monkeypatch.setitem(kinds.WORK, "bot", 40_000)
    monkeypatch.setitem(kinds.TRAINING_WORK, "bot", 2_000_000)


def chances(match):
    return {each.move: each.chance for each in advise(match.seat(match.to_move))}


@pytest.mark.parametrize(("card", "calls"), [("JS", 0), ("QS", 1 / 3), ("KS", 1)])
def test_it_calls_a_bet_in_kuhn_poker_as_often_as_theory_says(card, calls):
    match = cardrules.load("kuhn-poker", {"hands": 2}).start(
        stack=[["JS", "QS"], ["JS" if card == "KS" else "KS", card]]
    )
    for move in ("check", "check", "bet"):
        match.apply(move)
    assert chances(match)["call"] == pytest.approx(calls, abs=0.03)
    seat = match.seat(match.to_move)
    made = Counter(cardrules.bot(seed=seed).choose(seat) for seed in range(300))
    assert made["call"] / 300 == pytest.approx(calls, abs=0.08)


def test_it_mixes_a_secret_choice_whatever_the_other_has_put(tmp_path):
    # Against 1 with chance p, putting 1 pays 2p - 1 and putting 2 pays 3 - 4p: level at p = 2/3.
    game = game_from(tmp_path, MATCHING)
    for first in (None, "put 1", "put 2"):
        match = game.start()
        if first:
            match.apply(first)
        assert chances(match)["put 1"] == pytest.approx(2 / 3, abs=0.03)


@pytest.mark.parametrize(("card", "bid"), [("AS", "bid 1"), ("2H", "bid 0")])
def test_with_one_card_it_bids_on_the_ace_of_trumps_and_not_on_a_two(card, bid):
    match = cardrules.load("oh-hell", {"largest_hand": 1}).start(stack=[card, "9D", "9C", "5S"])
    assert cardrules.bot().choose(match.seat(0)) == bid


def test_it_makes_trumps_with_both_bowers_and_not_with_nothing():
    game, rest = cardrules.load("euchre"), ["9C", "10C", "QC", "KC", "AC", "JC", "JS", "QS"]
    for hand, move in (("JH JD AH KH AS", "order_up"), ("9S 10S 9D 10D QD", "pass")):
        others = iter(card for card in [*rest, *game.cards] if card not in hand and card != "9H")
        others = iter(dict.fromkeys(others))
        stack = [card for own in hand.split() for card in (own, *(next(others) for _ in range(3)))]
        assert cardrules.bot().choose(game.start(stack=[*stack, "9H"]).seat(0)) == move


@pytest.mark.parametrize(("said", "colour"), [("boast", "red"), ("hush", "black")])
def test_it_reads_a_hand_from_what_its_holder_chose(tmp_path, said, colour):
    match = game_from(tmp_path, SIGNAL).start(seed=1)
    match.apply(said)
    best, other = advise(match.seat(1))
    assert best.move == f"name {colour}" and best.estimate > 0.7 > 0.3 > other.estimate


def test_a_tip_is_quoted_and_settles_a_close_call(tmp_path):
    game = game_from(tmp_path, SIGNAL.replace("add 1 if said", "add 0 if said"))
    for card, move, tip in (("AH", "boast", "Boast of red."), ("AS", "hush", "Keep black quiet.")):
        best, other = advise(game.start(stack=[card]).seat(0), "easy")
        assert (best.move, best.tips, other.tips) == (move, (tip,), ())


@pytest.mark.parametrize("pick", ["gift from my.hand", "some gift from my.hand"])
def test_two_do_not_pass_a_card_back_and_forth_for_ever(tmp_path, pick):
    rules = f"""language 1
game "Hot Potato"
players 2
deck standard where suit is hearts and number is 1
zone stock: seen by all, starts full
zone hand per player: seen by all
action hand_on({pick}):
    move gift to next(me).hand
action keep
play:
    move stock to seat(1).hand
    turns until chose keep:
        choose hand_on or keep
ending over:
    winners players where none(hand)
"""
    match, moves = game_from(tmp_path, rules).start(), 0
    while not match.over and moves < 30:
        match.apply(cardrules.bot("easy").choose(match.seat(match.to_move)))
        moves += 1
    assert match.over and moves > 2


def test_it_would_rather_resign_than_go_round_in_circles(tmp_path):
    match = game_from(tmp_path, SHUTTLE).start()
    for _ in range(6):
        if not match.over:
            match.apply(cardrules.bot("easy").choose(match.seat(0)))
    assert match.record()["moves"] == ["across", "across", "resign"]


@pytest.mark.parametrize("name", ["spades", "euchre", "cribbage", "goofspiel", "trumps"])
def test_the_policy_reads_nothing_that_the_mover_cannot_see(name):
    match, luck = cardrules.load(name).start(seed=2), random.Random(2)
    player, compared = PolicyPlayer(train(state_of(match).code, 500_000).plan), 0
    for _ in range(16):
        state, seat = state_of(match), match.seat(match.to_move)
        evaluator = player.plan.policies[seat.number].get(state.step)
        if evaluator:
            tables = state.copy(), state_of(seat.sample(1))
            true, guessed = (player.priors(evaluator, table, state.moves()) for table in tables)
            assert true == guessed
            compared += len(set(true)) > 1
        match.apply(luck.choice(match.legal_moves()))
    assert compared >= 3


def test_a_batch_gives_each_line_the_same_cards_and_luck_and_stops_when_its_work_is_spent():
    match = cardrules.load("whist").start(seed=1)
    belief, (first, second, *_) = knowledge_of(match.seat(0)).belief, match.legal_moves()
    seeds = [number << LUCK_BITS for number in range(8)]
    lines = [(first,), (second,), (first,)]
    batch = Batch(belief, seeds, lines, train(belief.code, 30_000).plan, 10**6)
    rows, work = play_out(batch)
    assert all(row[0] == row[2] for row in rows) and len({row[0] for row in rows}) > 1
    assert play_out(batch) == (rows, work)
    cut = play_out(batch._replace(most_work=work // 2)).rows
    assert 3 <= len(cut) <= 5 and cut[:3] == rows[:3]


@pytest.mark.parametrize("name", ["gin", "oh-hell", "kuhn-poker"])
def test_advice_ranks_every_move_and_the_first_is_the_bots(name):
    match = cardrules.load(name).start(seed=4)
    for _ in range(2):
        seat = match.seat(match.to_move)
        ranked = advise(seat, "easy", seed=3)
        assert sorted(each.move for each in ranked) == sorted(seat.legal_moves())
        assert ranked[0].move == cardrules.bot("easy", 3).choose(seat)
        match.apply(ranked[0].move)
        if match.over:
            break


def test_it_does_not_gamble_because_it_could_win_the_game_and_could_only_nearly_lose_it(tmp_path):
    assert cardrules.bot().choose(game_from(tmp_path, GAMBLE).start(seed=1).seat(0)) == "pass"


def test_a_bad_tip_is_overruled(tmp_path):
    match = game_from(tmp_path, SIGNAL + 'tip name "Say black." if guess is black\n').start(seed=1)
    match.apply("boast")
    assert cardrules.bot().choose(match.seat(1)) == "name red"


@pytest.mark.parametrize(("cards", "folds"), [(("7C", "2D"), True), (("AC", "AD"), False)])
def test_raised_twice_it_gives_up_the_worst_poker_hand_and_not_the_best(cards, folds, monkeypatch):
    monkeypatch.undo()
    game = cardrules.load("holdem")
    for seed in range(3):
        match = game.start(stack=["9H", cards[0], "5S", cards[1]])
        for move in ("raise 6", "raise 20"):
            match.apply(move)
        seat = match.seat(match.to_move)
        assert set(seat.view()["zones"]["hand"][seat.number]) == set(cards)
        assert (cardrules.bot(seed=seed).choose(seat) == "fold") == folds


def test_of_cards_that_are_just_as_good_it_has_no_favourite(monkeypatch):
    """The last pick can only be of Gwerth 2 or less, and all five of Gwerth 2 have the same sum."""
    monkeypatch.undo()
    game = cardrules.load("brwydro")
    match = game.start(seed=5)
    picks = "eryr blodeuwedd ceffyl-dwr rhita coraniaid nynnio draig-wen arawn math rhiannon bwbach"
    for card in picks.split():
        match.apply(f"pick {card}")
    chosen = {str(cardrules.bot(seed=seed).choose(match.seat(1))) for seed in range(30)}
    assert chosen == {f"pick {name}" for name, card in game.cards.items() if card["gwerth"] == 2}


TOWERS = """language 1
game "Towers"
players 1
deck standard where suit is spades and number at most 4
zone stock: seen by all, starts full
zone peg[3]: seen by all
track moves_made = 0
action shift(source from 1 to 3, target from 1 to 3):
    only if any(peg[source]) and source is not target else "Pick two pegs."
    only if none(peg[target] where number below top(peg[source]).number) else "Too large."
    move top(peg[source]) to peg[target]
    add 1 to moves_made
play:
    for card in sort stock by higher number:
        move card to peg[1]
    as seat(1):
        repeat until count(peg[3]) is 4 or moves_made is 15:
            choose shift
ending done:
    winners players where count(peg[3]) is 4
"""


def test_it_solves_a_puzzle_that_has_only_one_way_through(tmp_path, monkeypatch):
    """The Tower of Hanoi with four discs takes 15 moves, and no more are allowed."""
    monkeypatch.undo()
    match = game_from(tmp_path, TOWERS).start(seed=0)
    while not match.over:
        match.apply(cardrules.bot().choose(match.seat(0)))
    assert match.winners == [0]


BORROWING = """language 1
game "Borrowing"
players 2
track coins per player = 0
track loan = 0
action borrow:
    add 10 to my.coins
    add 11 to loan
action work:
    add 1 to my.coins
action rest
action wait
play:
    repeat 2 times:
        each player:
            choose borrow or work
            choose rest or wait
            subtract loan from my.coins
            set loan to 0
ending done:
    winners best players by higher coins
aim my.coins
"""


def test_a_short_playout_does_not_stop_in_the_middle_of_a_turn(tmp_path):
    match = game_from(tmp_path, BORROWING).start(seed=0)
    plan = train(state_of(match).code, 0).plan._replace(trace=0.0, uses_value=False)
    lines = [(move,) for move in match.legal_moves()]
    (row,) = play_out(Batch(knowledge_of(match.seat(0)).belief, [0], lines, plan, 10**6)).rows
    assert [each.aim for each in row] == [10 - 11, 1]


ONE_THROW = """language 1
game "Gamble"
players 1
track needed = 0
track thrown = 0
action bold:
    set needed to 6
action careful:
    set needed to 3
action throw:
    roll thrown from 1 to 6
action hurl:
    roll thrown from 1 to 6
play:
    as seat(1):
        choose bold or careful
        choose throw or hurl
ending done:
    winners players where thrown at least needed
"""


def test_it_does_not_take_a_game_of_chance_for_a_puzzle(tmp_path):
    seat = game_from(tmp_path, ONE_THROW).start(seed=0).seat(0)
    assert {cardrules.bot(seed=seed).choose(seat) for seed in range(20)} == {"careful"}


@pytest.mark.parametrize(("called", "held"), [(5, 3), (1, 0)])
def test_it_reads_a_secret_number_from_what_its_holder_chose(called, held, monkeypatch):
    """By Spoof's tip, a call is one or two more than the caller holds."""
    monkeypatch.setitem(kinds.TRAINING_WORK, "bot", 0)
    monkeypatch.setitem(kinds.WORK, "bot", 200_000)
    match = cardrules.load("spoof", {"round_limit": 1}).start(seed=0)
    for move in ("hide 2", "hide 0", f"call {called}"):
        match.apply(move)
    assert cardrules.bot().choose(match.seat(1)) == f"call {held}"
