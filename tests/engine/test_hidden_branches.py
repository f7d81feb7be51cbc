"""A sample carries nothing of the true match: not the branch taken, nor what a phase has kept.

In each game the first seat guesses at a coin that the rules have tossed with a hidden card.
"""

from textwrap import dedent, indent

import pytest

import cardrules
from cardrules.api.match import detached, state_of

TABLE = """\
language 1
game "Toss"
players 2
deck standard
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone table: seen by all
zone box: hidden
track score = 0
track called: colour
action guess(c from [red, black]):
    set called to c
action play(card from my.hand):
    move card to table
action pass
phase ask(answer):
    choose guess
    do mark(answer)
phase mark(answer):
    set score to 1 if called is answer else -1
phase look:
    if top(stock).colour is red:
        give red
    give black
ending done:
    winners seat(1) if score is 1 else seat(2)
play:
    shuffle stock
    deal 3 from stock to each hand
    as seat(1):
        do main
phase main:
"""
TOSS = """
    if top(stock).colour is red:
        choose guess
        do mark(red)
    else:
        choose guess
        do mark(black)
"""
# The lines, and the moves that come before the guess.
TOSSES = {
    "a branch": (TOSS, []),
    "a phase that is done in either branch": (
        """
        if top(stock).colour is red:
            do ask(red)
        else:
            do ask(black)
        """,
        [],
    ),
    "a name that a branch has set": (
        """
        let answer = black
        if top(stock).colour is red:
            set answer to red
        choose pass
        do ask(answer)
        """,
        ["pass"],
    ),
    "what a phase gives": ("let answer = do look\ndo ask(answer)", []),
    "a branch that leaves early": (
        """
        if top(stock).colour is red:
            repeat 8 times:
                choose pass
            do ask(red)
            stop
        repeat 8 times:
            choose pass
        do ask(black)
        """,
        ["pass"] * 8,
    ),
    "a choice that is sometimes skipped": (
        """
        if top(stock).colour is red:
            do ask(red)
        if score is 0:
            do ask(black)
        """,
        [],
    ),
    "cards that are played and shuffled since": (
        """
        move top(stock) to box
        if top(box).colour is red:
            do pause
            do ask(red)
        else:
            do pause
            do ask(black)
        """,
        ["play 2H", "play 3H"],
    ),
    "a branch around `together`": (
        """
        if top(stock).colour is red:
            together:
                choose pass
            do ask(red)
        else:
            together:
                choose pass
            do ask(black)
        """,
        ["pass", "pass"],
    ),
    "the tenth toss": (
        "repeat 10 times:\n    shuffle stock" + TOSS,
        ["guess red"] * 9,
    ),
    "lots": ("let lots = [red, black]\nshuffle lots\nchoose guess\ndo mark(first(lots))", []),
}
PAUSE = """
phase pause:
    as seat(2):
        repeat 2 times:
            choose play
            shuffle stock
            move top(stock) to seat(1).hand
"""
HANDS = ["AS", "2H", "2S", "3H", "3S", "4H"]


def load(tmp_path, lines):
    (tmp_path / "game.cardrules").write_text(TABLE + indent(dedent(lines), "    ") + PAUSE)
    return cardrules.load(tmp_path / "game.cardrules")


def start(game, top, moves):
    drawn = [["KC"], ["QC"]] if "play 2H" in moves else [[top]] * 10
    match = game.start(seed=1, stack=[[*HANDS, top], *drawn])
    for move in moves:
        match.apply(move)
    return match


def red_wins(sample):
    sample.apply("guess red")
    return sample.reveal()["tracks"]["score"] == 1


@pytest.mark.parametrize("name", TOSSES)
def test_a_sample_tosses_the_coin_afresh(tmp_path, name):
    lines, moves = TOSSES[name]
    game = load(tmp_path, lines)
    for top in ("9H", "9C"):
        seat = detached(start(game, top, moves).seat(0))
        samples = [seat.sample(seed) for seed in range(40)]
        assert all(sample.seat(0).view() == seat.view() for sample in samples)
        tops = [(z["box"] or z["stock"])[0] for z in (s.reveal()["zones"] for s in samples)]
        wins = list(map(red_wins, samples))
        assert 9 <= sum(wins) <= 31
        # No replay finds the cards drawn after an unseen shuffle, so the way is made up.
        assert (
            name == "lots" or "shuffled since" in name or wins == [top[-1] in "HD" for top in tops]
        )


@pytest.mark.parametrize("name", [name for name in TOSSES if name != "the tenth toss"])
def test_the_samples_are_the_same_however_the_coin_fell(tmp_path, name):
    lines, moves = TOSSES[name]
    game = load(tmp_path, lines)
    for number in (0, 1):
        one, other = (start(game, top, moves).seat(number) for top in ("9H", "9C"))
        for seed in range(5):
            states = [state_of(seat.sample(seed)) for seat in (one, other)]
            assert len({repr((each.step, each.zones, each.values)) for each in states}) == 1


def test_a_branch_taken_before_together_is_secret_inside_it(tmp_path):
    lines, _ = TOSSES["a branch around `together`"]
    seat = start(load(tmp_path, lines), "9H", ["pass"]).seat(1)
    samples = [seat.sample(seed) for seed in range(40)]
    for sample in samples:
        sample.apply("pass")
    assert 9 <= sum(map(red_wins, samples)) <= 31


def test_a_value_that_is_finished_with_is_wiped(tmp_path):
    lines = """
        let answer = do look
        choose pass
        if answer is nothing:
            stop
        repeat 9 times:
            choose pass
    """
    game = load(tmp_path, lines)
    one, other = (start(game, top, ["pass"] * 8).seat(0) for top in ("9H", "9C"))
    assert state_of(one.sample()).values == state_of(other.sample()).values


def test_a_bot_wins_about_half_of_its_tosses(tmp_path):
    game, bot, wins = load(tmp_path, TOSS), cardrules.bot("easy", seed=1), 0
    for seed in range(30):
        match = game.start(seed=seed)
        match.apply(bot.choose(match.seat(0)))
        wins += match.reveal()["tracks"]["score"] == 1
    assert 7 <= wins <= 23
