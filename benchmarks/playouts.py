"""The native engine against OpenSpiel's C++, against the Python engine, and against a release.

All figures are processor time. Rivals take short turns, so that a busy machine slows all alike.

    python benchmarks/playouts.py random [--seconds 3]
    python benchmarks/playouts.py moves [--kind bot] [GAME ...]
    python benchmarks/playouts.py simulate --against OLD/bin/cardrules [GAME ...]
    python benchmarks/playouts.py memory [GAME ...]
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from time import process_time
from unittest.mock import patch

import cardrules
from cardrules.api.match import knowledge_of, state_of
from cardrules.bots import kinds, successive_elimination
from cardrules.bots.native_playouts import play_out
from cardrules.bots.playouts import LUCK_BITS, Batch, Plan, PolicyPlayer
from cardrules.bots.sampling import Sampler
from cardrules.native.choice import SETTING, engine_name

ROUNDS = 10
OPEN_SPIEL = {
    "hearts": ("hearts", {}),
    "oh-hell": ("oh_hell", {"players": 4}),
    "spades": ("spades", {}),
    "euchre": ("euchre", {}),
    "gin": ("gin_rummy", {}),
}
OURS = Path(sys.executable).with_name("cardrules")


def table(*headings):
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    return lambda *cells: print(f"| {' | '.join(cells)} |", flush=True)


def started(name, seed):
    game = cardrules.load(name) if isinstance(name, str) else name
    return game.start(4 if 4 in game.player_counts else None, seed)


def our_playouts(name):
    """Whole games, with every shuffle and all the scoring. Gives the decisions that each took."""
    match = started(name, 0)
    belief, seeds = knowledge_of(match.seat(match.to_move)).belief, itertools.count()
    assert engine_name(belief.code) == "native"
    plan = Plan([{}] * match.players, 10**6, False)

    def batch(count):
        fresh = [next(seeds) << LUCK_BITS for _ in range(count)]
        return Batch(belief, fresh, [tuple(match.legal_moves()[:1])], plan, 10**12)

    # The native engine reports work, not decisions, so Python counts how many go to a unit of it.
    with patch.object(PolicyPlayer, "make", autospec=True, side_effect=PolicyPlayer.make) as make:
        player, sample = PolicyPlayer(plan), batch(10)
        for number in range(10):
            player.row(sample, number, 2**62)
        each = make.call_count / play_out(sample).work
    return lambda: each * play_out(batch(20)).work


def their_playouts(name, parameters):
    import pyspiel

    game, seeds = pyspiel.load_game(name, parameters), itertools.count()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play_one():
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, next(seeds))
        return state

    each = statistics.fmean(
        sum(step.player >= 0 for step in play_one().full_history()) for _ in range(300)
    )
    return lambda: play_one() and each


def rate(play, seconds):
    start, decisions = process_time(), 0
    while process_time() - start < seconds:
        decisions += play()
    return decisions / (process_time() - start)


def random_playouts(given):
    row = table("Game", "Decisions a second", "OpenSpiel", "Ratio")
    for name in given.games or OPEN_SPIEL:
        plays = our_playouts(name), their_playouts(*OPEN_SPIEL[name])
        rounds = [[rate(play, given.seconds / ROUNDS) for play in plays] for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        row(name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}×")


class Stopwatch:
    """Shares time out among parts. What a part calls counts for that part, unless it is another."""

    def __init__(self):
        self.times, self._parts, self._since = Counter(), ["outside"], process_time()

    def _lap(self):
        now = process_time()
        self.times[self._parts[-1]] += now - self._since
        self._since = now

    def timed(self, part, function):
        def run(*given, **named):
            self._lap()
            self._parts.append(part)
            try:
                return function(*given, **named)
            finally:
                self._lap()
                self._parts.pop()

        return run


def timed_move(bot, seat, watch):
    parts = [
        (kinds, "knowledge_of", "catching up"),
        (successive_elimination, "play_out", "playouts"),
    ]
    parts += [(Sampler, name, "sampling") for name in vars(Sampler) if name[0] != "_"]
    with ExitStack() as stack:
        for owner, name, part in parts:
            stack.enter_context(patch.object(owner, name, watch.timed(part, getattr(owner, name))))
        return watch.timed("search", bot.choose)(seat)


def bot_moves(given):
    """Both engines make every seventh choice of the same games, and `easy` makes the rest.

    Studying and compiling come first, and are not timed.
    """
    parts = "sampling", "catching up", "playouts", "search"
    row = table("Game", "Moves", "Python", "Native", "Ratio", *map(str.capitalize, parts))
    for name in given.games or [*OPEN_SPIEL, "brwydro"]:
        game, bot = cardrules.load(name), cardrules.bot(given.kind)
        assert engine_name(state_of(started(game, 0)).code) == "native"
        watches, moves = {"python": Stopwatch(), "native": Stopwatch()}, 0
        for number, match in enumerate(choices_in(game)):
            if number == 0:
                bot.choose(match.seat(match.to_move))
            elif number % 7 == 0:
                made, moves = set(), moves + 1
                for engine, watch in watches.items():
                    os.environ[SETTING] = engine
                    made.add(timed_move(bot, match.copy().seat(match.to_move), watch))
                assert len(made) == 1
            if spent(watches["python"]) >= given.seconds:
                break
        slow, quick = map(spent, watches.values())
        shares = (f"{watches['native'].times[part] / quick:.0%}" for part in parts)
        times = (f"{1000 * each / moves:.1f} ms" for each in (slow, quick))
        row(name, str(moves), *times, f"{slow / quick:.1f}×", *shares)


def choices_in(game):
    """The match, whenever somebody has more than one move, in game after game."""
    easy = cardrules.bot("easy")
    for seed in itertools.count():
        match = started(game, seed)
        while not match.over:
            if len(match.legal_moves()) > 1:
                yield match
            match.apply(easy.choose(match.seat(match.to_move)))


def spent(watch):
    return watch.times.total() - watch.times["outside"]


def simulated(program, name, *flags):
    """The games played, the processor time, and the peak memory in MB."""
    command = [program, "simulate", name, "--jobs", "1", "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        report = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    return report["games"], usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def simulate(given):
    """Start-up is counted, and so are the games that test the bots against random play."""
    row = table("Game", "This version", "The other", "Ratio")
    for name in given.games or ("brwydro", "gin", "hearts"):
        runs = simulated(OURS, name), simulated(given.against, name)
        ours, theirs = (games / seconds for games, seconds, _ in runs)
        row(
            name,
            *(f"{games} games in {seconds:.0f} s" for games, seconds, _ in runs),
            f"{ours / theirs:.1f}×",
        )


def memory(given):
    row = table("Game", f"{given.count:,} games", f"{10 * given.count:,} games")
    for name in given.games or ("brwydro",):
        runs = (simulated(OURS, name, f"--games={times * given.count}") for times in (1, 10))
        row(name, *(f"{peak:.0f} MB, {seconds:.0f} s" for _, seconds, peak in runs))


MEASURES = {"random": random_playouts, "moves": bot_moves, "simulate": simulate, "memory": memory}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--seconds", type=float, default=3, help="for each rival in each game")
    parser.add_argument("--kind", default="bot", help="the player whose moves are timed")
    parser.add_argument("--count", type=int, default=1000, help="games, for `memory`")
    parser.add_argument("--against", help="another version's `cardrules` program")
    given = parser.parse_intermixed_args()
    MEASURES[given.measure](given)


if __name__ == "__main__":
    main()
