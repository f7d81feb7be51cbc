"""Keeps the table as it stood at each result, which is mostly gone again by the next decision.

`facts/looks.py` says which phases are results. One is pictured just before it first clears any
cards away, or else after its last words and scores. Its words are all that was said since the move:

    phase take_trick(winner):
        say "{winner} takes the trick."
                                                    <- the picture
        move players.table to winner.taken
        add 1 to winner.tricks                      <- which is given this score too
        say "{winner} has {winner.tricks}."
                                                    <- the end of its words

So the numbers in the picture agree with the words. Inside a larger result, such as a round of
duels, it also takes the words and scores that follow it, up to the next cards that are turned.

Only what everybody sees decides where results fall, so they are the same for every viewer.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cardrules.check.turn_order import MISSES
from cardrules.engine.state import State
from cardrules.facts.looks import looks
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge.doubts import DoubtingMemory
from cardrules.knowledge.tracker import Tracker, watcher_of
from cardrules.runtime.moves import Move

# Somebody who is further behind than this misses the earliest.
RESULTS_KEPT = 30


class Snapshot(NamedTuple):
    state: State
    memories: list[DoubtingMemory]
    # How many events each memory had heard.
    heard: list[int]


class Change(NamedTuple):
    track: int
    before: Any
    after: Any


class Result(NamedTuple):
    # From 1, in the whole match.
    number: int
    picture: Snapshot
    # For each memory, the events that it is told in: from `start`, up to `end`.
    start: list[int]
    end: list[int]
    changes: tuple[Change, ...]
    # The table once the cards had been cleared, unless a new deal came straight after.
    aftermath: Snapshot | None


@dataclass(frozen=True)
class _Pending:
    """What has happened since the last move or result."""

    start: list[int]
    picture: Snapshot | None = None
    # Once cards have been cleared away, the picture stays as it is.
    is_cleared: bool = False
    has_spoken: bool = False
    # Whether it must be seen even if play stops for a decision before the phase ends.
    is_settled: bool = False
    # Whether its own phase is over.
    is_over: bool = False
    shown_zones: frozenset[int] = frozenset()
    changes: tuple[Change, ...] = ()


class ResultTracker(Tracker):
    """It has a memory for an onlooker too. All that it adds is replaced, never changed."""

    def __init__(self, state: State) -> None:
        super().__init__(state, onlooker=True)
        self._looks = looks(state.code.program)
        self.results: tuple[Result, ...] = ()
        # The results that are running, outermost first, and how many of them a move has put aside.
        play = state.code.program.play
        self._running: tuple[p.Routine, ...]
        self._running = (play,) if play and play.name in self._looks.results else ()
        self._aside = 0
        self._pending = _Pending(self._heard())

    def _heard(self) -> list[int]:
        return [memory.heard for memory in self.memories]

    @property
    def _is_watching(self) -> bool:
        return len(self._running) > self._aside and self._is_in_sight

    @property
    def _is_in_sight(self) -> bool:
        """Whether an onlooker can follow play. If not, a picture would tell them too much."""
        return self.block is None and not self.memories[-1].is_veiled

    def _note(self, **changes: Any) -> None:
        self._pending = replace(self._pending, **changes)

    def _snapshot(self) -> Snapshot:
        state = self.state.copy()
        state.shadow = None
        return Snapshot(state, [each.copy() for each in self.memories], self._heard())

    def _take_picture(self) -> None:
        if self._running and self._is_in_sight and not self._pending.is_cleared:
            self._note(picture=self._snapshot())

    def _close(self, is_mid_line: bool = False) -> None:
        """Keeps the result if it has anything to show. What follows is a new one."""
        pending = self._pending
        if self.memories[-1].is_veiled:
            return
        if pending.picture and (pending.has_spoken or pending.is_settled):
            number, end = self.results[-1].number + 1 if self.results else 1, self._heard()
            after = None if is_mid_line else self._snapshot()
            result = Result(number, pending.picture, pending.start, end, pending.changes, after)
            self.results = (*self.results[1 - RESULTS_KEPT :], result)
            self._pending = _Pending(end)
        else:
            self._pending = _Pending(pending.start)

    def at_decision(self) -> None:
        if self._pending.is_settled:
            self._close()

    # What play reports

    def play(self, move: Move) -> None:
        is_result = move.action in self._looks.results
        if self.block is None:
            self._pending = _Pending(self._heard())
        if is_result:
            self.entered(move.routine)
        else:
            self._aside = len(self._running)
        super().play(move)
        self.at_decision()

    def acted(self) -> None:
        super().acted()
        self._aside = 0
        if self._running and self._running[-1].kind == "action":
            self.left(self._running[-1])
        elif not self._pending.has_spoken:
            self._take_picture()

    def entered(self, phase: p.Routine) -> None:
        if self._pending.is_over:
            self._close()
        self._running += (phase,)
        if not self._pending.has_spoken:
            self._take_picture()

    def left(self, phase: p.Routine) -> None:
        self._running, pending = self._running[:-1], self._pending
        outer = self._running[self._aside :]
        if not self._is_in_sight or not all("decision" in each.needs for each in outer):
            return
        if outer and (pending.has_spoken or pending.is_settled):
            self._note(is_over=True, is_cleared=True, is_settled=True)
        else:
            self._close()
            self._take_picture()

    def begin_together(self, step: int) -> None:
        self.at_decision()
        super().begin_together(step)

    def end_together(self) -> None:
        super().end_together()
        self._pending = _Pending(self._heard())
        self._take_picture()

    def ended(self, outcome: str, winners: list[int]) -> None:
        if self._is_watching:
            self._close()
        super().ended(outcome, winners)

    def moved(
        self, cards: list[int], zone: list[int], by_position: bool, line: p.Statement
    ) -> None:
        if cards and self._is_watching:
            self._before_moving(cards, self._number_of(zone))
        super().moved(cards, zone, by_position, line)
        self._take_picture()

    def _before_moving(self, cards: list[int], target: int) -> None:
        pending, places = self._pending, self.state.code.zones.places
        sources = {self.zone_of[card] for card in cards}
        open_ones = {n for n in (*sources, target) if n < len(places) and _is_open(places[n].slot)}
        if len(cards) == len(self.zone_of) > 1:
            self._close(is_mid_line=True)
        elif sources & (open_ones | pending.shown_zones):
            is_swept = any(places[n].name in self._looks.facing for n in sources & open_ones)
            innermost = self._running[-1]
            is_named = innermost.name in self._looks.named_results and bool(sources & open_ones)
            is_wanted = is_swept or (is_named and not _asks(innermost))
            self._note(
                is_cleared=True, is_settled=pending.is_settled or is_wanted or pending.has_spoken
            )
        elif pending.is_cleared and target in open_ones:
            self._close(is_mid_line=True)

    def shuffled(self, zone: list[int]) -> None:
        if self._pending.is_over:
            self._close(is_mid_line=True)
        super().shuffled(zone)

    def swapped(self, one: list[int], other: list[int], line: p.Swap) -> None:
        super().swapped(one, other, line)
        self._take_picture()

    def shown(self, cards: list[int], to: list[int] | None, line: p.Show) -> None:
        if to is None and self._is_watching:
            if self._pending.is_cleared:
                self._close()
            self._note(shown_zones=self._pending.shown_zones.union(self._by_zone(cards)))
        super().shown(cards, to, line)
        self._take_picture()

    def track_shown(self, track: int, to: list[int] | None) -> None:
        super().track_shown(track, to)
        self._take_picture()

    def rolled(self, value: Any, faces: list[Any], line: p.Roll) -> None:
        if line.is_secret and self._is_watching and self._pending.has_spoken:
            # New dice in secret are a new deal.
            self._close()
        super().rolled(value, faces, line)

    def said(self, text: p.Text, values: list[Any], to: list[int] | None) -> None:
        super().said(text, values, to)
        if to is None and self._is_watching:
            pending = self._pending
            self._note(has_spoken=True, is_settled=pending.is_settled or bool(pending.changes))
            self._take_picture()

    def noted(self, track: int, value: Any, source: p.Value) -> None:
        super().noted(track, value, source)
        pending, before = self._pending, self.state.values[track]
        place = self.state.code.tracks[track]
        if not (self._is_watching and place.slot.visibility.is_public and value != before):
            return
        is_added = id(source) in self._looks.amounts_added
        is_reset = value == self.state.code.first_values[track] and not is_added
        is_pinned = (
            place.name in self._looks.pinned and place.slot.type == t.NUMBER and not is_reset
        )
        is_owned = place.slot.owner in ("player", "team")
        is_score = is_pinned or (is_added and is_owned and place.name != MISSES)
        if is_score:
            first = next((each.before for each in pending.changes if each.track == track), before)
            others = (each for each in pending.changes if each.track != track)
            changes = (*others, Change(track, first, value))
            self._note(changes=changes, is_settled=pending.is_settled or pending.has_spoken)
        # After its words, a result sets things back for the next round, and that is not pictured.
        if not pending.is_cleared and (is_score or is_added or not pending.has_spoken):
            self._take_picture()
        elif not is_score:
            return
        if picture := self._pending.picture:
            scored = picture.state.copy()
            scored.values[track] = value
            self._note(picture=picture._replace(state=scored))


def _asks(result: p.Routine) -> bool:
    return result.kind != "action" and "decision" in result.needs


def _is_open(zone: p.Slot) -> bool:
    return zone.visibility.audience == "all"


def result_tracker(state: State, with_referee: bool = False) -> ResultTracker:
    """One that is level with the match. From now on it is the match's own tracker."""
    tracker, referee = state.shadow, state.code.players
    if not isinstance(tracker, ResultTracker) or (
        with_referee and referee not in tracker.listeners
    ):
        start = State(state.code, state.origin)
        start.fix_rolls(state.origin.rolls)
        state.shadow = start.watcher = tracker = ResultTracker(start)
        tracker.listeners = [each for each in tracker.listeners if each != referee or with_referee]
        start.run(start.step)
        tracker.at_decision()
    tracker = watcher_of(state)
    assert isinstance(tracker, ResultTracker)
    return tracker
