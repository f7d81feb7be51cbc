"""What the playouts have found, and how much work they have done."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cardrules.base.limits import STEPS
from cardrules.base.problems import Problem, RulesError, Span
from cardrules.engine.state import State
from cardrules.knowledge.tracker import Tracker
from cardrules.runtime.moves import Move

# A unit of work is about a microsecond on a laptop.
STEPS_PER_UNIT = 8
MOVE_WORK, START_WORK, EVENT_WORK = 6, 30, 4


def with_replay(problem: Problem, state: State) -> Problem:
    moves = state.move_texts()
    return replace(
        problem, replay={"players": state.code.players, "seed": state.origin.seed, "moves": moves}
    )


@contextmanager
def replayable(state: State) -> Iterator[None]:
    """Adds the replay to a fault, since one in working out a value comes without it."""
    try:
        yield
    except RulesError as error:
        raise RulesError(with_replay(problem, state) for problem in error.problems) from None


class Findings:
    """One problem for each line and code: the one with the shortest replay."""

    def __init__(self) -> None:
        self.reached: set[str] = set()
        self._found: dict[tuple[str, Span], Problem] = {}

    def add(self, problem: Problem, state: State | None = None) -> None:
        problem = with_replay(problem, state) if state else problem
        key = problem.code, problem.span
        self._found[key] = min(self._found.get(key, problem), problem, key=_length)

    def add_all(self, error: RulesError) -> None:
        for problem in error.problems:
            self.add(problem)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """For a fault that need not stop the game in hand."""
        try:
            yield
        except RulesError as error:
            self.add_all(error)

    def problems(self) -> list[Problem]:
        return sorted(self._found.values(), key=_length)


def _length(problem: Problem) -> int:
    return len(problem.replay["moves"]) if problem.replay else 0


class WorkCounter:
    """Plays, and counts the work, whether or not it ends in a fault."""

    def __init__(self) -> None:
        self.work = 0

    def charge(self, state: State, work: int = MOVE_WORK) -> None:
        self.work += work + (STEPS - state.fuel) // STEPS_PER_UNIT
        state.fuel = STEPS

    def start(self, state: State) -> None:
        with self._watching(state):
            self.work += START_WORK + state.code.deck_size + len(state.zones)
            state.run(state.step)

    def moves(self, state: State) -> list[Move]:
        try:
            return state.moves()
        finally:
            self.charge(state, len(state.legal or ()) // 2)

    def play(self, state: State, move: Move) -> None:
        if isinstance(state.watcher, Tracker):
            with self._watching(state):
                state.watcher.play(move)
            return
        try:
            state.play(move)
        finally:
            self.charge(state, MOVE_WORK + (len(state.zones) + state.code.deck_size // 16) // 8)

    def aim(self, state: State, seat: int) -> float:
        try:
            with replayable(state):
                aim: float = state.aim(seat)
        finally:
            self.charge(state)
        return aim

    @contextmanager
    def _watching(self, state: State) -> Iterator[None]:
        memories = state.watcher.memories if isinstance(state.watcher, Tracker) else []
        before = sum(memory.logged for memory in memories)
        try:
            yield
        finally:
            events = sum(memory.logged for memory in memories) - before
            self.charge(state, MOVE_WORK + events * (EVENT_WORK + state.code.deck_size // 16))
