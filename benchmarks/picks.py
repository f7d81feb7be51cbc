"""Times picks of several cards: listing them, and how many playouts a bot gets.

python benchmarks/picks.py
"""

from __future__ import annotations

import tempfile
import time
from pathlib import Path
from statistics import median

import cardrules

CLIMBING = """language 1
game "Climbing"
players 2
deck standard
card height = 15 if rank is 2 else 14 if rank is A else number
meld flush: 5, same suit
meld straight: 5, consecutive height
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone pile: seen by all
zone spent: hidden
define shape(cards) = (count(group) for group in groups(cards, rank))
define fits(cards) = {guard}
action play({pick} from my.hand):
    only if fits(cards) else "No."
    only if none(pile) or count(cards) is count(pile) and max(cards.height) above max(pile.height)
        else "Beat the pile."
    move pile to spent
    move cards to pile
action pass:
    move pile to spent
play:
    shuffle stock
    deal {hand} from stock to each hand
    repeat 20 times:
        each player:
            choose play or pass
ending over:
    winners best players by lower count(hand)
aim -count(my.hand)
"""
ONE_RANK = "count(distinct(cards.rank)) is 1"
GUARDS = {
    "Sets and poker hands": (
        "1 to 5 cards",
        f"{ONE_RANK} or straight(cards) or flush(cards) or shape(cards) in [[3, 2], [4, 1]]",
    ),
    "Four of a kind": ("some cards", f"count(cards) is 4 and {ONE_RANK}"),
    "Adding up to 15": ("some cards", "sum(cards.number) is 15"),
}
DEALS = 9


def measure(path: Path) -> str:
    game, moves, seconds, playouts = cardrules.load(path), [], [], []
    for seed in range(DEALS):
        match, start = game.start(2, seed), time.process_time()
        moves.append(len(match.legal_moves()) - 1)
        seconds.append(time.process_time() - start)
        if moves[-1] and len(playouts) < 3:
            playouts.append(max(each.playouts for each in cardrules.advise(match.seat(0))))
    return f"{sum(moves):,} | {median(seconds) * 1000:.1f} ms | {median(playouts or [0])}"


def main() -> None:
    print(f"| Guard | Hand | Moves in {DEALS} deals | Listing | Playouts of the most tried move |")
    with tempfile.TemporaryDirectory() as folder:
        for name, (pick, guard) in GUARDS.items():
            for hand in 13, 26:
                path = Path(folder, "climbing.cardrules")
                path.write_text(CLIMBING.format(guard=guard, pick=pick, hand=hand), "utf-8")
                print(f"| {name} | {hand} | {measure(path)} |")


if __name__ == "__main__":
    main()
