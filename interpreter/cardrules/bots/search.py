"""Monte Carlo search over samples of what one seat knows.

Every move is tried on the same samples with the same luck, and the moves race: one that is clearly
behind drops out, so the work goes to the close calls.
"""

from __future__ import annotations

from math import ceil, fsum, sqrt
from random import Random

from cardrules.bots.playouts import Outcome, Playouts
from cardrules.engine.match import Seat, state_of
from cardrules.engine.moves import Move
from cardrules.problems import RulesError

SAMPLE_WORK = 60
MOST_SAMPLES = 1_000
# How many standard errors behind the leader a move must be to drop out, and on how many samples.
CLEARLY = 3.0
FEWEST_SAMPLES = 8
# Moves that have done just the same on this many samples are level.
LEVEL_AFTER = 24


def best_move(seat: Seat, moves: list[Move], seed: str, work: int) -> Move:
    """Of moves that do equally well, the first."""
    luck = Random(seed)
    playouts = Playouts(seat.number)
    if playouts.is_greedy(state_of(seat.sample(0))):
        # Looking further is noisy, so it only parts the moves that this turn leaves level.
        moves = _race(seat, moves, playouts, luck, work // 2, finalists=len(moves))
        playouts.turns_ahead = 1
    return _race(seat, moves, playouts, luck, work, finalists=2)[0]


def _race(
    seat: Seat, moves: list[Move], playouts: Playouts, luck: Random, work: int, finalists: int
) -> list[Move]:
    """The moves still in, best first. As the work runs down, they are cut to `finalists`."""
    results: dict[Move, list[Outcome]] = {move: [] for move in moves}
    samples, next_cull = 0, FEWEST_SAMPLES
    for _ in range(MOST_SAMPLES):
        if len(results) == 1 or playouts.work >= work:
            break
        playouts.work += SAMPLE_WORK
        # Only `random()` is promised to give the same numbers on every Python.
        seed = int(luck.random() * 2**48)
        try:
            tried = playouts.try_each(state_of(seat.sample(seed)), list(results), seed, 2 * work)
        except RulesError:
            # A guess can be a deal that the rules could never have come to.
            continue
        if len(tried) < len(results):
            if samples:
                break
            results = {move: [] for move in tried}
        for move, outcome in tried.items():
            results[move].append(outcome)
        samples += 1
        room = max(finalists, ceil(len(moves) ** min(1.0, 1.25 - 1.5 * playouts.work / work)))
        if samples >= next_cull or room < len(results):
            results = {move: results[move] for move in _still_in(results)[:room]}
            next_cull = max(next_cull, samples * 4 // 3 + 1)
            first, *others = results.values()
            if samples >= LEVEL_AFTER and all(outcomes == first for outcomes in others):
                break
    return _still_in(results) if samples else moves


def _still_in(results: dict[Move, list[Outcome]]) -> list[Move]:
    """The moves that may yet be best, the best first."""
    aims = [aim for outcomes in results.values() for aim, _ in outcomes]
    # Winning the game is worth as much as the whole spread of the aim, whatever its scale is.
    prize = max(aims) - min(aims) or 1
    worths = {
        move: [aim + prize * won for aim, won in outcomes] for move, outcomes in results.items()
    }
    # Unlike `sum`, `fsum` rounds alike on every Python.
    leader, *others = sorted(worths, key=lambda move: -fsum(worths[move]))
    return [leader, *(move for move in others if not _is_behind(worths[move], worths[leader]))]


def _is_behind(worths: list[float], leading: list[float]) -> bool:
    count = len(worths)
    if count < FEWEST_SAMPLES:
        return False
    gaps = [ahead - worth for ahead, worth in zip(leading, worths, strict=True)]
    mean = fsum(gaps) / count
    spread = fsum((gap - mean) ** 2 for gap in gaps) / (count - 1)
    return mean > CLEARLY * sqrt(spread / count)
