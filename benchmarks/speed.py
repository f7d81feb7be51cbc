"""Decisions a second in cardrules, OpenSpiel and RLCard, with every player choosing at random.

Each is driven through its public Python API. Dealing takes time but is no decision. The engines
take short turns, and CPU time is counted, so that a busy machine slows all alike.

    python benchmarks/speed.py [--seconds 5] [--long]
"""

import argparse
import itertools
import random
import statistics
import time
import timeit
from functools import partial
from importlib.util import find_spec

import cardrules

ROUNDS = 10


def in_cardrules(name, players, options):
    game, seeds, choice = cardrules.load(name, options), itertools.count(), random.Random(0).choice

    def play():
        match, decisions = game.start(players, next(seeds)), 0
        while not match.over:
            match.apply(choice(match.legal_moves()))
            decisions += 1
        return decisions

    return play


def in_open_spiel(name, parameters):
    import pyspiel

    game, choice = pyspiel.load_game(name, parameters), random.Random(0).choice

    def play():
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            # Every chance outcome in these games is as likely as any other, and this is the
            # quickest way to pick one.
            decisions += not state.is_chance_node()
            state.apply_action(choice(state.legal_actions()))
        return decisions

    return play


def in_rlcard(name):
    import rlcard

    env, choice = rlcard.make(name, config={"seed": 0}), random.Random(0).choice

    def play():
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(choice(list(state["legal_actions"])))
            decisions += 1
        return decisions

    return play


GAMES = {
    "Gin Rummy": {
        "cardrules": partial(in_cardrules, "gin", 2, {}),
        "pyspiel": partial(in_open_spiel, "gin_rummy", {}),
        "rlcard": partial(in_rlcard, "gin-rummy"),
    },
    "Hearts": {
        "cardrules": partial(in_cardrules, "hearts", 4, {}),
        "pyspiel": partial(in_open_spiel, "hearts", {}),
    },
    "Oh Hell": {
        "cardrules": partial(in_cardrules, "oh-hell", 4, {}),
        "pyspiel": partial(in_open_spiel, "oh_hell", {"players": 4}),
    },
}


def rate(play, seconds):
    started, decisions = time.process_time(), 0
    while time.process_time() - started < seconds:
        decisions += play()
    return decisions / (time.process_time() - started)


def compare(seconds):
    print("| Game | cardrules | OpenSpiel | Ratio | RLCard | Ratio |\n|---|---|---|---|---|---|")
    for title, engines in GAMES.items():
        plays = {name: make() for name, make in engines.items() if find_spec(name)}
        rounds = [
            {name: rate(play, seconds / ROUNDS) for name, play in plays.items()}
            for _ in range(ROUNDS)
        ]
        medians = {name: statistics.median(each[name] for each in rounds) for name in plays}
        cells = [title, f"{medians['cardrules']:,.0f}"]
        for other in ("pyspiel", "rlcard"):
            if other in plays:
                cells += [f"{medians[other]:,.0f}", f"{medians['cardrules'] / medians[other]:.2f}×"]
            else:
                cells += ["", ""]
        print("| " + " | ".join(cells) + " |", flush=True)


def copying():
    for name in ("gin", "hearts", "brwydro"):
        match, choice = cardrules.load(name).start(seed=0), random.Random(0).choice
        for _ in range(30):
            match.apply(choice(match.legal_moves()))
        best = min(timeit.repeat(match.copy, timer=time.process_time, number=20_000, repeat=5))
        print(f"copy() in {name}: {best / 20_000 * 1e6:.1f} µs")


def memory():
    import resource

    play, decisions = in_cardrules("gin", 2, {}), 0
    for millions in range(1, 11):
        while decisions < millions * 1_000_000:
            decisions += play()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"peak memory after {millions} million decisions: {peak:.1f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="for each engine in each game")
    parser.add_argument("--long", action="store_true", help="watch memory over 10 million instead")
    given = parser.parse_args()
    if given.long:
        memory()
    else:
        compare(given.seconds)
        copying()


if __name__ == "__main__":
    main()
