"""What a bot gains against other players, on paired deals.

    python benchmarks/opponents.py thumb [GAME...] [--deals 50] [--seed 0] [--level bot]
    python benchmarks/opponents.py ismcts [GAME...]
    python benchmarks/opponents.py released [GAME...] --no-tips --python OLD_VENV/bin/python
    python benchmarks/opponents.py random [GAME...] --level easy

Each deal is played with the bot on each side in turn, and the opponent in every other seat. With
two sides, the gain is the bot's score less the other side's. Otherwise it is the bot's score less
what the opponent scores in the same seat on the same deal. Margins are Student's, at 95%.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import time
from functools import cache
from pathlib import Path
from unittest.mock import patch

import thumb

import cardrules
from cardrules.api.match import state_of
from cardrules.base import bundled
from cardrules.bots import kinds, search

GIN = ["gin", "oklahoma-gin", "straight-gin", "three-player-gin", "tournament-gin", "corner-gin"]
GIN += ["hollywood-gin", "joker-gin", "rummy", "corner-rummy", "high-low-rummy", "canasta"]
TRUMPS = ["trumps", "hand-trumps", "lowest-wins-trumps", "tie-break-trumps", "two-pack-trumps"]
# These are played for one hand, as the first of a long game. The others are played to the end.
ONE_HAND = ["hearts", "spades", "oh-hell", "euchre", "whist", "president", "holdem", "omaha", *GIN]
ONE_HAND += ["dou-dizhu", "skat", "bridge", "pitch", "sueca", "nomination-whist", "learners-whist"]
ONE_HAND += ["basra", "cassino", "scopa", "cribbage", "golf", "switch"]
PLAYERS = {"twyll": 3, "president": 4}
OPTIONS = {
    "blackjack": {"rounds": 5},
    "crazy-eights": {"target": 1},
    "cheat": {"turn_limit": 30},
    **{name: {"round_limit": 20} for name in TRUMPS},
}
LOWEST_WINS = ["hearts", "golf"]
FEWEST_DEALS = 4
LONGEST_GAME = 2_000


class Timed:
    """A player, with the processor time of each choice that it had to think about."""

    def __init__(self, choose):
        self.choose, self.times = choose, []

    def __call__(self, match, seed):
        legal, started = match.legal_moves(), time.process_time()
        if len(legal) == 1:
            return legal[0]
        move = self.choose(match, seed)
        self.times.append(time.process_time() - started)
        return move


def ours(level, tips=True, without=()):
    parts = search.PARTS - set(without)

    def choose(match, seed):
        bot = cardrules.bot(level, seed) if tips else kinds.without_tips(level, seed)
        with patch.object(search, "PARTS", parts):
            return bot.choose(match.seat(match.to_move))

    return Timed(choose)


def released(python, name, options, level):
    """An older release's player, which plays its own copy of the game in its own process."""
    script = Path(__file__).with_name("released_bot.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([python, "-I", script, name, json.dumps(options), level], **pipes)

    def choose(match, seed):
        print(
            json.dumps([match.players, seed, state_of(match).move_texts()]),
            file=process.stdin,
            flush=True,
        )
        return process.stdout.readline().strip()

    return choose


def options_for(given, name):
    if given.opponent == "ismcts":
        import ismcts

        return ismcts.OPTIONS.get(name, {})
    return OPTIONS.get(name, {})


def opponent_for(given, name, game, bot):
    match given.opponent:
        case "thumb":
            return lambda match, seed: thumb.PLAYERS[name](match.seat(match.to_move))
        case "ismcts":
            from ismcts import Ismcts

            return Ismcts(name, game, bot.times)
        case "released":
            return released(given.python, name, options_for(given, name), given.level)
        case "random":
            luck = random.Random(given.seed)
            return lambda match, seed: luck.choice(match.legal_moves())
    return ours(given.opponent)


def scores(name, game, seed, players, wins=False):
    match = game.start(PLAYERS.get(name), seed)
    state_of(match).stops_at_shuffle = name in ONE_HAND
    for _ in range(LONGEST_GAME):
        if match.to_move is None:
            break
        match.apply(players[match.to_move](match, seed))
    if wins:
        return [
            100 * (x in match.winners) / max(len(match.winners), 1) for x in range(match.players)
        ]
    return [-score if name in LOWEST_WINS else score for score in match.scores]


def gain(name, game, seed, bot, opponent, wins=False):
    team_of = state_of(game.start(PLAYERS.get(name), 0)).code.team_of
    sides, gains = sorted(set(team_of)), []
    without_bot = cache(lambda: scores(name, game, seed, [opponent] * len(team_of), wins))
    for side in sides:
        got = scores(
            name, game, seed, [bot if team == side else opponent for team in team_of], wins
        )
        gains.append(got[side] - (got[1 - side] if len(sides) == 2 else without_bot()[side]))
    return statistics.mean(gains)


def interval(gains):
    """The mean, and its 95% margin by a close approximation to Student's t."""
    t = 1.96 + 2.4 / (len(gains) - 1.9)
    margin = t * statistics.stdev(gains) / len(gains) ** 0.5
    return f"{statistics.mean(gains):+.2f} ± {margin:.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent", choices=["thumb", "ismcts", "released", *kinds.KINDS])
    parser.add_argument("games", nargs="*")
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--seconds", type=float, help="stop a game early, after so long")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--level", default="bot")
    parser.add_argument("--wins", action="store_true", help="count games won in 100, not scores")
    parser.add_argument("--no-tips", action="store_true")
    parser.add_argument("--python", help="the Python that has the older release")
    parser.add_argument("--without", nargs="+", default=[], choices=sorted(search.PARTS))
    given = parser.parse_args()
    usual = {"thumb": list(thumb.PLAYERS), "ismcts": ["hearts", "oh-hell", "euchre"]}
    print("| Game | Deals | Gain | Mean move, ms | Slowest, ms | Opponent's mean here, ms |")
    print("|---|---|---|---|---|---|")
    for name in given.games or usual.get(given.opponent) or bundled.games():
        own = Path(__file__).with_name("games") / f"{name}.cardrules"
        game = cardrules.load(own if own.exists() else name, options_for(given, name))
        bot = ours(given.level, not given.no_tips, given.without)
        opponent = Timed(opponent_for(given, name, game, bot))
        # Learning the game is not timed.
        first = game.start(PLAYERS.get(name), 0)
        while first.to_move is not None and not bot.times:
            first.apply(bot(first, 0))
        bot.times.clear()
        seeds = range(given.seed, given.seed + given.deals)
        gains, deadline = [], time.monotonic() + (given.seconds or math.inf)
        for seed in seeds:
            if len(gains) < FEWEST_DEALS or time.monotonic() < deadline:
                gains.append(gain(name, game, seed, bot, opponent, given.wins))
        mine, theirs = bot.times or [0], opponent.times or [0]
        times = [statistics.mean(mine), max(mine), statistics.mean(theirs)]
        shown = " | ".join(f"{1000 * each:.0f}" for each in times)
        print(f"| {name} | {len(gains)} | {interval(gains)} | {shown} |", flush=True)


if __name__ == "__main__":
    main()
