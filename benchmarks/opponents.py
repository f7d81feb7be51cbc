"""How a bot fares against random players, beside what a random player gets in its place.

Each deal is played with the bot in every seat in turn. A shared win counts in part.

    python benchmarks/opponents.py [GAME...] [--deals 50] [--level bot] [--seed 0]
"""

import argparse
import random
import statistics
import time

import cardrules
from cardrules import bundled
from cardrules.engine.match import state_of

LONGEST_GAME = 200_000


def share(game, seed, seat, bot, times):
    """The seat's share of the win, with every other seat playing at random."""
    match, luck = game.start(seed=seed), random.Random(seed)
    for _ in range(LONGEST_GAME):
        if match.over:
            break
        if bot and match.to_move == seat:
            started = time.process_time()
            move = bot.choose(match.seat(seat))
            times.append(time.process_time() - started)
        else:
            move = luck.choice(match.legal_moves())
        match.apply(move)
    sides = {state_of(match).code.team_of[winner] for winner in match.winners}
    return 1 / len(sides) if seat in match.winners else 0


def interval(mean, games, z=1.96):
    """Wilson's, at 95%. It takes no credit for the pairing of deals."""
    middle = (mean + z * z / (2 * games)) / (1 + z * z / games)
    margin = z * (mean * (1 - mean) / games + (z / (2 * games)) ** 2) ** 0.5 / (1 + z * z / games)
    return f"{mean:.1%} ({middle - margin:.1%} to {middle + margin:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(bundled.games()))
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--level", default="bot")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print("| Game | Games | Bot wins | Random in its place | Mean move | Slowest move |")
    print("|---|---|---|---|---|---|")
    for name in given.games:
        game, times = cardrules.load(name), []
        seats = range(game.player_counts[0])
        seeds = range(given.seed, given.seed + given.deals)
        shares = [
            statistics.mean(
                share(game, seed, seat, cardrules.bot(given.level, seed), times) for seat in seats
            )
            for seed in seeds
        ]
        trials = range(2_000 if len(set(state_of(game.start()).code.team_of)) == 1 else 20)
        chance = statistics.mean(
            share(game, seed, seat, None, []) for seed in trials for seat in seats
        )
        games = len(seeds) * len(seats)
        moves = f"{statistics.mean(times) * 1000:.0f} ms | {max(times) * 1000:.0f} ms"
        wins = interval(statistics.mean(shares), games)
        print(f"| {name} | {games} | {wins} | {chance:.1%} | {moves} |", flush=True)


if __name__ == "__main__":
    main()
