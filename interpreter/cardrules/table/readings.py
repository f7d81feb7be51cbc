"""Works out the rules' statuses and `table:` lines for one viewer, from what that viewer knows.

They are worked out on a stand-in for the match, whose hidden places are filled in the deck's order.
So whatever a line reads, it can tell the viewer nothing new.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from cardrules.base.problems import RulesError
from cardrules.engine.state import Origin, State
from cardrules.facts.looks import looks
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.layout import Layout
from cardrules.table.viewpoints import Moment, Viewpoint

# A text with the values for its gaps.
Words = tuple[p.Text, list[Any]]


class Number(NamedTuple):
    """The value of a define that is always shown."""

    name: str
    seats: tuple[int, ...]
    position: int | None
    type: t.Type
    value: Any


class Readings:
    def __init__(self, eyes: Viewpoint, decision: State | None) -> None:
        self._eyes, self._code = eyes, eyes.belief.code
        self._looks = looks(self._code.program)
        self._decision = decision
        self._mover = decision.to_move if decision else None
        self._offered = self._code.decisions[decision.step].actions if decision else ()

    @cached_property
    def _stand_in(self) -> State:
        zones = self._eyes.belief.zones
        known = {card for zone in zones for card in zone}
        spare = (card for card in range(self._code.deck_size) if card not in known)
        return self._with([[next(spare) if x is None else x for x in zone] for zone in zones])

    @cached_property
    def _unfilled(self) -> State:
        """It is quicker to make, and will do for a line that at most counts the hidden cards."""
        return self._with(self._eyes.belief.now.places)

    def _with(self, zones: list[list[int]]) -> State:
        now, state = self._eyes.belief.now, State(self._code, Origin(0))
        state.zones, state.values, state.to_move = zones, now.values[:], now.to_move
        for track, possible in now.unknown.items():
            state.values[track] = possible[0]
        return state

    def _of_kind(self, kind: str) -> list[p.Status]:
        return self._looks.statuses.get(kind, [])

    def _read(self, line: p.Status, seat: int) -> list[Any] | None:
        """None if its test fails. A line may make sense only at some times, such as on a turn."""
        state = self._unfilled if self._is_public(line) else self._stand_in
        try:
            if line.test is None or state.ask(line.test, line.me, seat):
                return list(state.ask(line.text, line.me, seat))
        except RulesError:
            if line.kind == "status" and self._mover is not None:
                raise
        return None

    def wild(self) -> int:
        return self._stand_in.wild()

    def statuses(self) -> list[Words]:
        """They are for the player to move, but for those that are always shown."""
        found, seat = [], self._eyes.seat if self._mover is None else self._mover
        for line in self._of_kind("status") if self._eyes.belief.now.outcome is None else ():
            is_readable = seat is not None or not line.me.first_use
            if self._mover is not None or (line.name in self._looks.pinned and is_readable):
                values = self._read(line, seat or 0)
                found += [] if values is None else [(line.text, values)]
        return found

    def _is_public(self, line: p.Status) -> bool:
        return id(line.text) in self._looks.public_texts

    def for_actions(self, kind: str) -> dict[str, Words]:
        """The buttons of the actions on offer, or the prompts of the legal ones. The last wins."""
        offered = {action.name for action in self._offered}
        if kind == "prompt" and self._decision and self._of_kind(kind):
            offered = {move.action for move in self._decision.moves()}
        return {
            line.name: (line.text, values)
            for line in self._of_kind(kind)
            if line.name in offered and (values := self._read(line, self._mover or 0)) is not None
        }

    def numbers(self) -> Iterator[Number]:
        lines = {line.name: line for line in self._of_kind("always show")}
        for name, line in lines.items():
            [shown] = line.text.values
            for seats in self._owners(line) if name in self._looks.pinned else ():
                [value] = self._read(line, seats[0] if seats else 0) or [None]
                if isinstance(shown, p.Each):
                    row = [(at, item) for at, item in enumerate(value or (), 1) if item is not None]
                    yield from (Number(name, seats, at, shown.type.element, x) for at, x in row)
                elif value is not None:
                    yield Number(name, seats, None, shown.type, value)

    def _owners(self, line: p.Status) -> list[tuple[int, ...]]:
        """Those who each have the number, and whose number this viewer can work out."""
        code, [shown] = self._code, line.text.values
        if not line.me.first_use:
            return [()]
        owners: list[tuple[int, ...]] = [(seat,) for seat in code.everyone]
        if isinstance(shown, p.Use) and shown.routine.parameters[-1].type == t.TEAM:
            owners = [members_of(team, code) for team in dict.fromkeys(code.team_of)]
        return [seats for seats in owners if self._is_public(line) or self._eyes.seat in seats]

    def category(self) -> str | None:
        """The one that matters now. A track's is out of date while somebody is to set it anew."""
        code, now = self._code, self._eyes.belief.now
        if now.outcome is not None:
            return None
        lines = [x for x in self._of_kind("highlight") if x.name in self._looks.highlighted]
        for line in reversed(lines):
            [category] = self._read(line, self._eyes.seat or 0) or [None]
            if category:
                return str(category)
        decision = code.decisions.get(now.step) if now.to_move is not None else None
        for name in () if lines else self._looks.highlighted:
            actions = decision.actions if decision else ()
            is_stale = any(name in self._looks.sets.get(each.name, ()) for each in actions)
            if name in code.tracks.start and not is_stale:
                return now.values[code.tracks.start[name]] or None
        return None


def gains(moment: Moment) -> Iterator[tuple[Any, Number]]:
    """A player's numbers that go up once a result's cards are cleared, each with what it was."""
    if moment.after is None:
        return
    before = {each[:3]: each.value for each in Readings(moment.eyes, None).numbers()}
    for now in Readings(moment.after, None).numbers():
        was = before.get(now[:3], now.value)
        if now.seats and now.position is None and now.type == t.NUMBER and now.value > was:
            yield was, now


def members_of(team: int, code: Layout) -> tuple[int, ...]:
    return tuple(seat for seat, own in enumerate(code.team_of) if own == team)
