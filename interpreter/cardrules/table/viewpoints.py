"""Whose eyes a match is seen through: a seat's, a referee's, or an onlooker's."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from cardrules.api.match import Match, state_of
from cardrules.base.problems import RulesError
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief
from cardrules.knowledge.copies import renamed_state
from cardrules.knowledge.to_belief import belief_of, position_of
from cardrules.knowledge.working_out import items_of
from cardrules.runtime.layout import ALL
from cardrules.table.results import Change, Result, Snapshot, result_tracker


class Viewpoint(NamedTuple):
    """All that one viewer knows at one moment."""

    # None for a referee or an onlooker.
    seat: int | None
    sight: list[int]
    log: events.Log
    logged: int
    belief: Belief

    def events(self, since: int = 0) -> list[events.Event]:
        """At a result, the log runs on past the moment, so it is cut."""
        return self.log.since(since)[: max(self.logged - since, 0)]


def viewpoint(match: Match, seat: int | None) -> Viewpoint:
    """With no seat, that of the referee, who sees every card."""
    return _through(match, seat, match.players if seat is None else seat)


def onlooker(match: Match) -> Viewpoint:
    """Sees only what every seat sees."""
    return _through(match, None, match.players + 1)


def _through(match: Match, seat: int | None, number: int) -> Viewpoint:
    tracker = result_tracker(state_of(match), with_referee=number == match.players)
    memory = tracker.memories[number]
    return Viewpoint(seat, memory.sight, memory.log, memory.logged, belief_of(tracker, number))


class Moment(NamedTuple):
    """A result, as one viewer saw it."""

    number: int
    # As things stood in its picture.
    eyes: Viewpoint
    # It is told in the viewer's events from `start`, up to `end`.
    start: int
    end: int
    changes: tuple[Change, ...]
    # As things stood once its cards had been cleared, if that is known.
    after: Viewpoint | None

    def events(self) -> list[events.Event]:
        return self.eyes._replace(logged=self.end).events(self.start)


def moment_of(result: Result, now: Viewpoint) -> Moment:
    """`now` is the viewer's viewpoint at any time since."""
    number = now.belief.seat

    def at(snapshot: Snapshot) -> Viewpoint:
        position = position_of(snapshot.state, snapshot.memories[number], number)
        return now._replace(logged=snapshot.heard[number], belief=Belief(position))

    has_numbers = any(each.kind == "always show" for each in now.belief.code.program.statuses)
    after = at(result.aftermath) if result.aftermath and has_numbers else None
    told = result.start[number], result.end[number]
    return Moment(result.number, at(result.picture), *told, result.changes, after)


def with_nothing_hidden(eyes: Viewpoint, match: Match, results_read: int) -> Viewpoint:
    """For a designer who is trying a game out: the same moment, with every card face up."""
    tracker = result_tracker(state_of(match))
    unread = (each.picture for each in tracker.results if each.number > results_read)
    table = next(unread, tracker)
    state = renamed_state(table.state, table.memories[eyes.belief.seat].names.changed)
    return eyes._replace(sight=[ALL] * len(eyes.sight), belief=Belief.of_everything(state))


def picks_in_secret(match: Match) -> bool:
    """Whether some action on offer would keep from another seat what it picks."""
    for move in {move.action: move for move in match.legal_moves() if move.args}.values():
        after = match.copy()
        with suppress(RulesError):
            after.apply(move)
            for seat in range(match.players):
                heard = viewpoint(after, seat).events(viewpoint(match, seat).logged)
                if any(
                    isinstance(e, events.Moved) and None in items_of(e.values) for e in heard[:1]
                ):
                    return True
    return False
