"""Our bot against OpenSpiel's hand-written simple Gin Rummy bot, in points a hand.

Each deal is played twice, with the seats swapped. Both engines play the hand in step, and ours
scores it, which gives the simple bot the best melds and lay-offs.

    python benchmarks/simple_gin.py [--deals 300] [--level bot] [--seed 0]
"""

import argparse
import random
import statistics
import time

import pyspiel

import cardrules

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
IDS = [rank + suit for suit in "SCDH" for rank in RANKS]
ACTIONS = {"take": 52, "draw": 53, "pass": 54, "knock": 55}
NAMES = {number: name for name, number in ACTIONS.items()}
THEIRS = pyspiel.load_game("gin_rummy")
OURS = cardrules.load("gin")


def their_move(simple, state):
    """One of our moves is two of theirs when it is a knock."""
    action = simple.step(state)
    state.apply_action(action)
    if action == ACTIONS["knock"]:
        return f"knock {IDS[simple.step(state)]}"
    return NAMES.get(action) or f"discard {IDS[action]}"


def points(cards, our_seat, bot):
    """What our bot gains on one hand."""
    in_turn = [card for pair in zip(cards[:10], cards[10:20], strict=True) for card in pair]
    match = OURS.start(seed=0, stack=[IDS[card] for card in in_turn + cards[20:]])
    state, stock = THEIRS.new_initial_state(), iter(cards)
    simple = pyspiel.make_simple_gin_rummy_bot(THEIRS.get_parameters(), 1 - our_seat)
    while True:
        while state.is_chance_node():
            state.apply_action(next(stock))
        if state.is_terminal():
            return 0
        if match.to_move == our_seat:
            move = bot.choose(match.seat(our_seat))
            if move.action != "knock":
                state.apply_action(IDS.index(move.args[0]) if move.args else ACTIONS[move.action])
        else:
            move = their_move(simple, state)
        stock_left = len(match.reveal()["zones"]["stock"])
        match.apply(move)
        if move.startswith("knock"):
            return match.scores[our_seat] - match.scores[1 - our_seat]
        if len(match.reveal()["zones"]["stock"]) > stock_left:
            return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=300)
    parser.add_argument("--level", default="bot")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    pairs, started = [], time.process_time()
    for seed in range(given.seed, given.seed + given.deals):
        cards = random.Random(seed).sample(range(52), 52)
        bot = cardrules.bot(given.level, seed)
        pairs.append(statistics.mean(points(cards, seat, bot) for seat in (0, 1)))
    mean, margin = statistics.mean(pairs), 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5
    print(f"{mean:+.1f} points a hand (95%: {mean - margin:+.1f} to {mean + margin:+.1f})")
    print(f"{2 * len(pairs)} hands in {time.process_time() - started:.0f} s")


if __name__ == "__main__":
    main()
