"""Shares deals out in batches, and hands them back in order, whoever played them and when."""

from __future__ import annotations

import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from cardrules.analysis.simulation.playing import Played, play
from cardrules.analysis.simulation.seating import Table

# Long enough to be worth sending, and short enough for a lively progress bar.
BATCH_SECONDS = 0.25
# Waiting for each worker, so that one long game does not leave the others idle.
BATCHES_AHEAD = 8
# The games of one deal, at each of the plan's tables.
Deal = list[list[Played]]


class WorkersFailed(Exception):
    """The message says what happened and what to do."""


class Plan(NamedTuple):
    """The tables have the same players, and each plays the same deals."""

    tables: tuple[Table, ...]
    seed: int
    games: int

    @property
    def deals(self) -> int:
        return -(-self.games // self.tables[0].games_per_deal)

    def deal(self, number: int) -> Deal:
        size = self.tables[0].games_per_deal
        games = range(number * size, min((number + 1) * size, self.games))
        return [[play(table, self.seed, game) for game in games] for table in self.tables]


class PlayedDeals(NamedTuple):
    deals: list[Deal]
    seconds: float


class Workers(Protocol):
    def count(self) -> int:
        """How many batches can be played at once just now."""

    def start(self, plan: bytes, first: int, stop: int) -> Callable[[], PlayedDeals]:
        """Has `play_batch` called somewhere. What it gives waits for the result."""


# A thread has its own copy of the game, whose caches are not made to be shared.
_loaded = threading.local()


def play_batch(plan: bytes, first: int, stop: int) -> PlayedDeals:
    """The plan holds the text of the rules and deck, so a worker reads no file."""
    if getattr(_loaded, "pickled", None) != plan:
        _loaded.plan, _loaded.pickled = pickle.loads(plan), plan
    started = time.perf_counter()
    deals = [_loaded.plan.deal(number) for number in range(first, stop)]
    return PlayedDeals(deals, time.perf_counter() - started)


def shared_out(plan: Plan, workers: Workers) -> Iterator[Deal]:
    pickled = pickle.dumps(plan)
    waiting: deque[Callable[[], PlayedDeals]] = deque()
    sent, size = 0, 1
    while waiting or sent < plan.deals:
        while sent < plan.deals and len(waiting) < BATCHES_AHEAD * workers.count():
            stop = min(sent + size, plan.deals)
            waiting.append(workers.start(pickled, sent, stop))
            sent = stop
        batch = waiting.popleft()()
        yield from batch.deals
        fitting = int(len(batch.deals) * BATCH_SECONDS / max(batch.seconds, 1e-6))
        size = max(1, min(fitting, 4 * len(batch.deals)))
