"""What a playout tries at a decision, besides making a move.

It works out all that the table could show the player. Then it deals the cards that a seat does not
know afresh: whatever that seat is told must stay the same.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from cardrules.analysis.findings import Findings, Meter, replayable
from cardrules.base.problems import Label, Problem, RulesError, Span
from cardrules.base.tree import walk
from cardrules.compiler.queries import function_of, refuser
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief
from cardrules.knowledge.to_belief import belief_of
from cardrules.knowledge.tracker import Tracker, watcher_of
from cardrules.runtime.faults import blaming
from cardrules.runtime.moves import Move

# Each decision and action is probed the first few times, and then ever more seldom.
FIRST_TIMES = 3
SWAP_WORK = 200
REPLAYED_MOVE_WORK = 30

_SHOW = "read only what that player sees, or has been shown on every way that leads here"


class Probes:
    def __init__(self, findings: Findings, meter: Meter) -> None:
        self._findings, self._meter = findings, meter
        self._times: Counter[tuple[int, str]] = Counter()

    def play(self, state: State, move: Move, luck: Random) -> None:
        watcher = state.watcher if isinstance(state.watcher, Tracker) else None
        mover = state.to_move
        assert mover is not None
        if watcher:
            self._times[state.step, move.action] += 1
        if not watcher or luck.random() ** 2 * self._times[state.step, move.action] > FIRST_TIMES:
            self._meter.play(state, move)
            return
        with self._findings.noting(), replayable(state):
            self._meter.aim(state, mover)
            self._compare_offers(state, self._swapped(watcher, mover, luck), luck)
        hearer = int(luck.random() * state.code.players)
        twin = None if watcher.block else self._swapped(watcher, hearer, luck)
        memory = watcher.memories[hearer]
        before = memory.logged
        self._meter.play(state, move)
        if twin:
            self._compare_sayings(state, memory.events_since(before), twin, move, hearer)

    def scores(self, state: State) -> None:
        with self._findings.noting(), replayable(state):
            state.scores()
            for seat in state.code.everyone:
                self._meter.aim(state, seat)

    def leaks(self, state: State, watcher: Tracker) -> None:
        """Cards that the engine had to hide from a text or a track."""
        for seat, memory in enumerate(watcher.memories[:-1]):
            for span in memory.leaks:
                self._give_away(
                    state, span, f"this names a card that player {seat + 1} has not seen"
                )
            memory.leaks = ()

    def _give_away(self, state: State, span: Span, message: str) -> None:
        self._findings.add(Problem("hidden-card", message, span, _SHOW), state)

    def _changed(self, state: State, span: Span, seat: int) -> None:
        message = f"this depends on cards that player {seat + 1} cannot know"
        self._give_away(state, span, message)

    def _doubts(self, state: State, belief: Belief) -> None:
        """Warns where hidden cards have set the course of play, and the seat cannot tell how."""
        replay = belief.replay
        if replay and replay.causes and belief.needs_replay:
            message = (
                f"this turns on cards that player {belief.seat + 1} cannot know,"
                " and the result is kept from them across a `choose`"
            )
            advice = (
                "ask first and test the cards afterwards, or tell everybody the result"
                " with `say` or a track"
            )
            label = Label(state.code.decisions[state.step].span, "it is still kept here")
            problem = Problem("kept-secret", message, replay.causes[0], advice, "warning", (label,))
            self._findings.add(problem, state)
        self._meter.work += REPLAYED_MOVE_WORK * replay.moves_made if replay else 0

    def _swapped(self, watcher: Tracker, seat: int, luck: Random) -> State | None:
        """None if the guess is a deal that the rules could not have come to."""
        state = watcher.state
        self._meter.work += SWAP_WORK + 4 * state.code.deck_size
        belief = belief_of(watcher, seat)
        self._doubts(state, belief)
        try:
            twin = Belief(belief.now, belief.entry, belief.moves).sample(
                int(luck.random() * 2**32), 1
            )
            self._meter.moves(twin)
        except RulesError:
            return None
        return twin if (twin.step, twin.to_move) == (state.step, state.to_move) else None

    def _compare_offers(self, state: State, twin: State | None, luck: Random) -> None:
        actions = state.code.decisions[state.step].actions
        tries = [(action, self._some_picks(state, action, luck)) for action in actions]
        if twin:
            odd = sorted(set(state.moves()) ^ set(twin.moves()))[:1]
            tries += [(move.routine, move.values) for move in odd]
        told = dict(self._told(state, tries))
        try:
            otherwise = dict(self._told(twin, tries)) if twin else told
        except RulesError:
            return
        for key, (span, _) in (*told.items(), *otherwise.items()):
            if (told.get(key) or (span, None))[1:] != (otherwise.get(key) or (span, None))[1:]:
                self._changed(state, span, state.to_move or 0)
                return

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
        """None after a fault, which the guards before it may keep play from ever meeting."""
        try:
            with blaming(state.code.program, value.span):
                function = function_of(state.code, value, *parameters)
                return function(state, state.zones, state.values, state.to_move, *picked)
        except RulesError:
            return None
        finally:
            self._meter.charge(state)

    def _told(
        self, state: State, tries: list[tuple[p.Routine, tuple[Any, ...] | None]]
    ) -> Iterator[tuple[object, tuple[Span, Any]]]:
        """The statuses, and the answer to each of these moves, each with the line that gives it."""
        code, seat = state.code, state.to_move or 0
        for number, (_, me, test, text, _) in enumerate(code.program.statuses):
            if test is None or state.ask(test, me, seat):
                yield f"status {number}", (text.span, _in_any_order(state.ask(text, me, seat)))
            self._meter.charge(state)
        for number, (action, picked) in enumerate(tries):
            if picked is None:
                continue
            with blaming(code.program, action.span):
                refusal = refuser(code, action)(state, state.zones, state.values, seat, *picked)
            self._meter.charge(state)
            if refusal and isinstance(refusal[0], p.Text):
                guard = next(guard for guard in action.guards if guard.reason is refusal[0])
                yield number, (guard.test.span, (guard.test.span, _in_any_order(refusal[1])))
            elif refusal:
                yield number, (action.picks[refusal[0]].items.span, "not on offer")

    def _compare_sayings(
        self, state: State, heard: list[events.Event], twin: State, move: Move, seat: int
    ) -> None:
        """Only where all else that the seat saw is the same: then just the words tell it more."""
        if move not in twin.moves() or not any(isinstance(event, events.Said) for event in heard):
            return
        try:
            watcher = watcher_of(twin)
            watcher.state.watcher = watcher
            before = watcher.memories[seat].logged
            self._meter.work += SWAP_WORK
            self._meter.play(watcher.state, move)
        except RulesError:
            return
        other = watcher.memories[seat].events_since(before)
        if list(map(_but_for_words, heard)) != list(map(_but_for_words, other)):
            return
        for one, two in zip(heard, other, strict=True):
            if isinstance(one, events.Said) and isinstance(two, events.Said):
                for hole, *values in zip(one.text.values, one.values, two.values, strict=True):
                    if _in_any_order(values[0]) != _in_any_order(values[1]) and _reads_zone(hole):
                        self._changed(state, hole.span, seat)


def _but_for_words(event: events.Event) -> object:
    return event.text.span if isinstance(event, events.Said) else event


def _in_any_order(value: Any) -> object:
    """A seat may know which cards a zone holds, and not their order."""
    return sorted(map(repr, map(_in_any_order, value))) if isinstance(value, list) else value


def _reads_zone(value: p.Value) -> bool:
    """A plain `let` may have been set by an `if`, which is the rules making something public."""
    return any(
        isinstance(node, p.Zone) or (isinstance(node, p.Use) and "table" in node.routine.needs)
        for node in walk(value)
    )
