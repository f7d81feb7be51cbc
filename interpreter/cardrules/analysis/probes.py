"""What a playout tries at a decision, besides making a move.

It works out all that the table could show the player, to find the faults in it. It also warns where
a secret has left the player unsure of the point of play, which makes computer players slow.
"""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import Any

from cardrules.analysis.findings import Findings, WorkCounter, replayable
from cardrules.base.problems import Label, Problem, RulesError
from cardrules.compiler.queries import function_of, refuser
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.knowledge.making_up import outline_of
from cardrules.knowledge.tracker import Tracker
from cardrules.runtime.faults import blaming
from cardrules.runtime.moves import Move

# Each decision and action is probed the first few times, and then ever more seldom.
FIRST_TIMES = 3


class Probes:
    def __init__(self, findings: Findings, meter: WorkCounter) -> None:
        self._findings, self._meter = findings, meter
        self._times: Counter[tuple[int, str]] = Counter()

    def play(self, state: State, move: Move, luck: Random) -> None:
        if isinstance(watcher := state.watcher, Tracker):
            self._times[state.step, move.action] += 1
            if luck.random() ** 2 * self._times[state.step, move.action] <= FIRST_TIMES:
                with self._findings.noting(), replayable(state):
                    self._meter.aim(state, state.to_move or 0)
                    self._doubts(state, watcher)
                    self._texts(state, luck)
        self._meter.play(state, move)

    def scores(self, state: State) -> None:
        with self._findings.noting(), replayable(state):
            state.scores()
            for seat in state.code.everyone:
                self._meter.aim(state, seat)

    def _doubts(self, state: State, watcher: Tracker) -> None:
        seat = state.to_move or 0
        if cause := outline_of(state, watcher.memories[seat].doubts, seat, {}).cause:
            message = (
                f"this turns on cards that player {seat + 1} cannot know,"
                " and the result is kept from them across a `choose`"
            )
            advice = (
                "ask first and test the cards afterwards, or tell everybody the result"
                " with `say` or a track"
            )
            label = Label(state.code.decisions[state.step].span, "it is still kept here")
            problem = Problem("kept-secret", message, cause, advice, "warning", (label,))
            self._findings.add(problem, state)

    def _texts(self, state: State, luck: Random) -> None:
        """The statuses, and the answer to some move of each action."""
        code, seat = state.code, state.to_move or 0
        for status in code.program.statuses:
            if status.test is None or state.ask(status.test, status.me, seat):
                state.ask(status.text, status.me, seat)
            self._meter.charge(state)
        for action in code.decisions[state.step].actions:
            if (picked := self._some_picks(state, action, luck)) is not None:
                with blaming(code.program, action.span):
                    refuser(code, action)(state, state.zones, state.values, seat, *picked)
                self._meter.charge(state)

    def _some_picks(self, state: State, action: p.Routine, luck: Random) -> tuple[Any, ...] | None:
        picked: list[Any] = []
        for pick in action.picks:
            items = self._work_out(state, pick.items, action.parameters[: len(picked) + 1], picked)
            if not items:
                return None
            item = items[int(luck.random() * len(items))]
            picked.append([item] if pick.size else item)
        return tuple(picked)

    def _work_out(
        self, state: State, value: p.Value, parameters: list[p.Variable], picked: list[Any]
    ) -> Any:
        """Gives None at a fault. That is not reported, since an earlier guard may prevent it."""
        try:
            with blaming(state.code.program, value.span):
                function = function_of(state.code, value, *parameters)
                return function(state, state.zones, state.values, state.to_move, *picked)
        except RulesError:
            return None
        finally:
            self._meter.charge(state)
