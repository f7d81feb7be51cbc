"""Measures what many cards with triggers cost: to load, and for each move.

    python benchmarks/many_cards.py [CARDS...]

Each size is Gornest with a sheet of that many different cards, in a process of its own. Every card
has a trigger, and no two cells are the same. The players bring the same thirty cards at every size,
so the moves are the same too. With --shared, all the cards lie in the game, in the libraries.
"""

from __future__ import annotations

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cardrules

CELLS = [
    "when this moves from board to grave: do draw(1 + {n} / 9999)",
    "when my turn starts: do heal(remainder({n}, 3))",
    "when I cast if card.cost below {n}: add 1 to this.attack until turn ends",
    "when another card moves from board to grave: do hurt(rival, min({n}, 1))",
    "when charge if attacker is this: choose target from creatures or players;"
    " do hurt(target, min({n}, 2))",
    "when my turn ends if my.life below {n}: add 1 to this.health",
    "when hurt if target is this and amount below {n}: do heal(1)",
    "when this moves to board: may choose target from foes where cost below {n};"
    " do destroy([target])",
]
HEADINGS = "Name,Kind,Cost,Attack,Health,Power,Keywords,Effect,Dyfed,Annwn,Gwynedd"
BROUGHT, GAMES = 30, 20


def write_sheet(path: Path, cards: int, brought: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(HEADINGS.split(","))
        for n in range(cards):
            cell = CELLS[n % len(CELLS)].format(n=n + 10)
            numbers = 1 + n % 5, 1 + n % 4, 1 + n % 3, ""
            rows.writerow([f"Card {n}", "creature", *numbers, "", cell, *[int(n < brought)] * 3])


def measure(cards: int, is_shared: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        write_sheet(sheet := Path(folder, "cards.csv"), cards, cards if is_shared else BROUGHT)
        start = time.process_time()
        game = cardrules.load("gornest", deck=sheet)
        loading = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    # An effect is compiled when it first runs, so the best of three rounds is taken.
    each_move = min(time_a_move(game) for _ in range(3))
    return {"seconds": loading, "megabytes": megabytes, "move": 1e6 * each_move}


def time_a_move(game: cardrules.Game) -> float:
    moves, playing = 0, 0.0
    for seed in range(GAMES):
        match, luck = game.start(seed=seed), random.Random(seed)
        start = time.process_time()
        while not match.over:
            match.apply(luck.choice(match.legal_moves()))
            moves += 1
        playing += time.process_time() - start
    return playing / moves


def main() -> None:
    flags = [word for word in sys.argv[1:] if word.startswith("--")]
    sizes = [word for word in sys.argv[1:] if word not in flags] or ["100", "1000"]
    if "--one" in flags:
        print(json.dumps(measure(int(sizes[0]), "--shared" in flags)))
        return
    print("cards  load (s of processor time)  peak MB  µs a move")
    for size in sizes:
        command = [sys.executable, __file__, "--one", *flags, size]
        found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        print(
            f"{size:>5}  {found['seconds']:26.2f}  {found['megabytes']:7.0f}  {found['move']:9.0f}"
        )


if __name__ == "__main__":
    main()
