"""Tiny games whose odds can be worked out by hand, and ways to simulate them."""

import json
from pathlib import Path

from click.testing import CliRunner

from cardrules_cli.main import cardrules

# Each player is dealt one card and names a number. Only the endings differ.
RULES = """language 1
game "{title}"
players {players}
deck {deck}
option bonus = 0, from 0
option unused = 0, from 0
zone stock: hidden, starts full
zone hand per player: seen by owner
track said per player = 0
define height per player = top(hand).number + (bonus if it_is_first(hand) else 0)
define it_is_first(cards) = cards is seat(1).hand
action name(n from 1 to 2):
    set my.said to n
play:
    shuffle stock
    deal 1 from stock to each hand
    each player:
        choose name
scores my.said
{rest}
"""
HIGHEST = "ending shown:\n    winners best players by higher height"
LOUDEST = "ending heard:\n    winners best players by higher said"
BOTS = """import os, sys, time
class High:
    def choose(self, seat):
        return "name 2"
class Low:
    def choose(self, seat):
        return "name 1"
class Chatty(High):
    def choose(self, seat):
        print("thinking")
        return "name 2"
class Fussy(High):
    def choose(self, seat):
        return 1 / 0 if seat.number else "name 2"
class Quitter:
    def choose(self, seat):
        sys.exit(0)
class Crasher:
    def choose(self, seat):
        os._exit(3)
class Slow(High):
    def choose(self, seat):
        with open("busy", "a") as file:
            file.write(f"{os.getpid()}\\n")
        time.sleep(0.01)
        return "name 2"
"""


def write(rest=HIGHEST, players=2, deck="standard", title="Small", name="small.cardrules"):
    text = RULES.format(title=title, players=players, deck=deck, rest=rest)
    Path(name).write_text(text, encoding="utf-8")
    Path("small_bots.py").write_text(BOTS, encoding="utf-8")
    return name


def run(line, *more):
    words = [*line.split(), *more]
    jobs = [] if {"--jobs", "--scheduler"} & set(words) else ["--jobs", "1"]
    return CliRunner().invoke(
        cardrules, [*words, *jobs], catch_exceptions=False, env={"COLUMNS": "80"}
    )


def report(line, *more, code=0):
    done = run(line, *more, "--json")
    assert done.exit_code == code, done.output
    return json.loads(done.stdout)


def topics(found):
    return [finding["topic"] for finding in found["findings"]]


def holds(estimate, value):
    return estimate["low"] <= value <= estimate["high"]
