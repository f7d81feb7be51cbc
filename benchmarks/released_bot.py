"""Run by `opponents.py` with an older release's Python. Answers each position with its move."""

import json
import sys

import cardrules

game = cardrules.load(sys.argv[1], json.loads(sys.argv[2]))
match, played = None, None
for line in sys.stdin:
    players, seed, moves = json.loads(line)
    if played is None or played != [seed, moves[: len(played[1])]]:
        match, played = game.start(players, seed), [seed, []]
    for move in moves[len(played[1]) :]:
        match.apply(move)
    played = [seed, moves]
    print(cardrules.bot(sys.argv[3], seed).choose(match.seat(match.to_move)), flush=True)
