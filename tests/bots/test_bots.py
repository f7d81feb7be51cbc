import gc
import random

import pytest

import cardrules
from cardrules.base import bundled
from cardrules.bots import kinds
from cardrules.engine.state import State
from rule_text import game_from

PICK_ONE = """language 1
game "Pick"
players 4
teams 2
deck standard
zone stock: hidden, starts full
track points per team = 0
action help(who from players):
    add 1 to who.points
play:
    as seat(1):
        choose help
ending done:
    winners best teams by higher points
"""
REMEMBER = """language 1
game "Remember"
players 1
deck standard where suit is spades
zone stock: hidden, starts full
track guess = 0
action wait
action name(n from 1 to 13):
    set guess to n
play:
    shuffle stock
    show top(stock)
    as seat(1):
        choose wait
        choose name
ending done:
    winners players if top(stock).number is guess else []
"""
AWKWARD = """language 1
game "Awkward"
players 2
deck "cards.csv"
card size: number
zone stock: hidden, starts full
zone hand per player: seen by owner
zone table per player: seen by all
action play(card from my.hand):
    move card to my.table
play:
    shuffle stock
    deal 3 from stock to each hand
    repeat 2 times:
        each player:
            choose play
ending done:
    winners best players by higher [top(table).size, count(hand)]
aim top(my.table).size
"""


@pytest.mark.parametrize("level", ["easy", "bot", "hard"])
def test_it_plays_for_its_team_with_no_aim(tmp_path, level):
    seat = game_from(tmp_path, PICK_ONE).start().seat(0)
    assert {cardrules.bot(level, seed).choose(seat) for seed in range(6)} <= {"help 1", "help 3"}


def test_with_no_aim_it_sees_that_the_lowest_score_wins(tmp_path):
    long_game = PICK_ONE.replace("choose help", "repeat 500 times:\n            choose help")
    seat = (
        game_from(tmp_path, long_game.replace("higher", "lower") + "scores my.points\n")
        .start()
        .seat(0)
    )
    assert {cardrules.bot("easy", seed).choose(seat) for seed in range(6)} <= {"help 2", "help 4"}


@pytest.mark.parametrize(
    ("winners", "scores"),
    [
        ("best players by lower fines", "0 - my.fines"),
        ("best players by higher 0 - fines", "my.fines"),
        ("players where fines is min(players.fines)", "my.fines"),
        ("best players by lower fines", "my.fines"),
    ],
)
def test_with_no_aim_it_avoids_fines_however_they_are_scored(tmp_path, winners, scores):
    rules = f"""\
language 1
game "Fines"
players 2
track fines per player = 0
action fine:
    add 10 to my.fines
action behave
play:
    repeat 100 times:
        each player:
            choose fine or behave
ending over:
    winners {winners}
scores {scores}
"""
    seat = game_from(tmp_path, rules).start().seat(0)
    assert {cardrules.bot("easy", seed).choose(seat) for seed in range(4)} == {"behave"}


CUPS = """\
language 1
game "Cups"
players 2
track die per player: 1 to 6, seen by owner
track points per player = 0
action claim:
    show my.die
    add 1 if my.die is 6 else -1 to my.points
action pass
play:
    repeat 30 times:
        roll players.die from 1 to 6
        as seat(1):
            choose claim or pass
ending over:
    winners []
aim my.points
example "a six":
    rolls 6, 1
    expect to_move is seat(1)
example "a six, given":
    rolls 2, 1, 6, 1
    given seat(1).points is 3
    moves "pass"
    expect to_move is seat(1)
example "a one":
    rolls 1, 6
    expect to_move is seat(1)
"""


@pytest.mark.parametrize(("title", "gain"), [("a six", 1), ("a six, given", 1), ("a one", -1)])
def test_it_knows_its_own_die_and_looks_as_far_as_the_next_secret_roll(tmp_path, title, gain):
    (tmp_path / "cups.cardrules").write_text(CUPS)
    advice = cardrules.advise(cardrules.example_match(tmp_path / "cups.cardrules", title).seat(0))
    assert {each.move: each.estimate for each in advice} == {"claim": gain, "pass": 0}


def test_it_remembers_a_card_that_it_was_shown(tmp_path):
    game = game_from(tmp_path, REMEMBER)
    for seed in range(5):
        match = game.start(seed=seed)
        match.apply("wait")
        match.apply(cardrules.bot("easy").choose(match.seat(0)))
        assert match.winners == [0]


def test_it_cannot_name_a_card_that_it_was_not_shown(tmp_path):
    game = game_from(tmp_path, REMEMBER.replace("    show top(stock)\n", ""))
    guesses = set()
    for seed in range(5):
        match = game.start(seed=seed)
        match.apply("wait")
        guesses.add(cardrules.bot("easy").choose(match.seat(0)))
    assert len(guesses) == 1


def test_it_goes_gin():
    ours = ["AS", "2S", "3S", "9H", "10H", "JH", "6C", "6D", "6S", "KC"]
    theirs = ["8C", "8D", "8H", "4C", "4D", "4H", "5S", "2C", "2D", "AH"]
    stack = [card for pair in zip(ours, theirs, strict=True) for card in pair] + ["6H"]
    match, bot = cardrules.load("gin").start(stack=stack), cardrules.bot()
    for _ in range(2):
        match.apply(bot.choose(match.seat(0)))
    assert match.record()["moves"] == ["take", "knock KC"]


@pytest.mark.parametrize("kind", ["random", "easy"])
@pytest.mark.slow
def test_a_restored_game_goes_on_the_same_way(kind):
    match, bot = cardrules.load("gin").start(seed=5), cardrules.bot(kind, 2)
    for _ in range(12):
        move = bot.choose(match.seat(match.to_move))
        again = cardrules.restore(match.record())
        assert cardrules.bot(kind, 2).choose(again.seat(again.to_move)) == move
        match.apply(move)


def test_the_easy_bot_beats_random_play():
    game, wins = cardrules.load("gin", {"target": 25}), 0
    for seed in range(10):
        match, bot, luck = game.start(seed=seed), cardrules.bot("easy", seed), random.Random(seed)
        while not match.over:
            is_ours = match.to_move == seed % 2
            match.apply(
                bot.choose(match.seat(seed % 2)) if is_ours else luck.choice(match.legal_moves())
            )
        wins += match.winners == [seed % 2]
    assert wins >= 9


def test_a_seat_that_is_not_to_move_and_an_unknown_kind_are_refused():
    with pytest.raises(ValueError, match="not to move"):
        cardrules.bot().choose(cardrules.load("gin").start().seat(1))
    with pytest.raises(ValueError, match="easy"):
        cardrules.bot("clever")


@pytest.fixture
def guests(tmp_path, monkeypatch):
    (tmp_path / "guest_bots.py").write_text(
        "handed = []\n"
        "class First:\n"
        "    def __init__(self, seed): self.seed = seed\n"
        "    def choose(self, seat):\n"
        "        handed.append(seat)\n"
        "        return str(seat.legal_moves()[self.seed])\n"
        "class Cheat:\n"
        "    def choose(self, seat): return 'win'\n"
        "class Broken:\n"
        "    def choose(self, seat): return 1 / 0\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_guest_bot_gets_a_seat_with_no_match_behind_it(guests):
    match = cardrules.load("gin").start(seed=1)
    assert cardrules.bot("guest_bots:First", seed=1).choose(match.seat(0)) == match.legal_moves()[1]
    seat = __import__("guest_bots").handed.pop()
    assert seat.view() == match.seat(0).view() and seat.events() == match.seat(0).events()
    assert seat.sample(1).reveal() == match.seat(0).sample(1).reveal()
    reached, waiting = set(), [seat]
    while waiting:
        thing = waiting.pop()
        assert not isinstance(thing, State)
        # Classes and functions lead to every module, and so to this test's own match.
        if id(thing) not in reached and not callable(thing):
            reached.add(id(thing))
            waiting += gc.get_referents(thing)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("Cheat", "not a legal move"),
        ("Broken", r"guest_bots.py:\d+: ZeroDivision"),
        ("Absent", "cannot be loaded"),
    ],
)
def test_a_guest_bot_s_faults_are_told_plainly(guests, kind, words):
    with pytest.raises(ValueError, match=words):
        cardrules.bot(f"guest_bots:{kind}").choose(cardrules.load("gin").start().seat(0))


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled.games())
def test_it_can_play_every_bundled_game_at_the_fullest_table(name, monkeypatch):
    monkeypatch.setitem(kinds.TRAINING_WORK, "easy", 60_000)
    game = cardrules.load(name)
    match = game.start(game.player_counts[-1], seed=1)
    for _ in range(20):
        if not match.over:
            seat = match.seat(match.to_move)
            move = cardrules.bot("easy").choose(seat)
            assert move in seat.legal_moves()
            match.apply(move)


def test_it_copes_with_a_huge_deck_a_ranking_by_lists_and_an_aim_that_goes_wrong(tmp_path):
    rows = "".join(f"c{n},{n % 97}\n" for n in range(1_000))
    (tmp_path / "cards.csv").write_text("name,size\n" + rows)
    match = game_from(tmp_path, AWKWARD).start(seed=1)
    while not match.over:
        match.apply(cardrules.bot("easy").choose(match.seat(match.to_move)))
    assert match.outcome == "done"
