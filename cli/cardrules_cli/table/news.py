"""Keeps track of what each person has been told, so that they hear everything once."""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.knowledge import events
from cardrules.table.account import without_repeats
from cardrules.table.scene import Scene
from cardrules.table.session import Session
from cardrules.table.viewpoints import Moment, Viewpoint
from cardrules_cli.table.compact import laid_out

# In place of a seat: everybody in the room.
ROOM = None


class News:
    """The room hears what a lone human knows, and otherwise only what is public."""

    def __init__(self, session: Session) -> None:
        self._session, humans = session, session.humans
        self._lone_human = humans[0] if len(humans) == 1 else None
        # Lines that the room has had, for each of several humans since their own last turn.
        self._overheard: dict[int, list[str]] = {seat: [] for seat in humans}
        self._waiting: list[str] = []
        starts = {each: _last_move(session.viewpoint(self._seat(each))) for each in (ROOM, *humans)}
        # How many events each has been told of.
        self._told = dict(starts)
        # For each human, how far the room had got when they were last told their own news.
        self._public_told = dict.fromkeys(humans, starts[ROOM])
        # Results that are told of before that start are past.
        self._results = 0
        while (moment := self._next_moment()) and moment.end <= starts[ROOM]:
            self._results = moment.number

    def _next_moment(self) -> Moment | None:
        return self._session.moment(self._seat(ROOM), self._results)

    def moments(self) -> Iterator[tuple[list[str], Scene]]:
        """The results for the room to stop and look at. Other lines wait for the next screen."""
        session, seat = self._session, self._seat(ROOM)
        while moment := self._next_moment():
            self._results = moment.number
            self._waiting += (fresh := self._fresh(ROOM, moment.end))
            for lines in self._overheard.values():
                lines += fresh
            shown = {event.zone for event in moment.events() if isinstance(event, events.Shown)}
            scene = session.scenes(seat).at_result(moment)
            yield self.for_room(), laid_out(scene, shown, session.narrator())
        self._waiting += self._fresh(ROOM)

    def for_room(self) -> list[str]:
        lines, self._waiting = self._waiting, []
        return without_repeats(lines)

    def for_seat(self, seat: int) -> list[str]:
        lines, overheard = self.for_room(), self._overheard[seat]
        if self._lone_human is None:
            lines = []
            for line in self._fresh(seat):
                if line in overheard:
                    overheard.remove(line)
                else:
                    lines.append(line)
        overheard.clear()
        self._public_told[seat] = self._told[ROOM]
        return without_repeats(lines)

    def has_secrets_for(self, seat: int) -> bool:
        """Whether its next news holds a line that the room may not read."""
        heard = set(self._lines(ROOM, self._public_told[seat]))
        return not heard.issuperset(self._lines(seat, self._told[seat]))

    def history(self, listener: int | None) -> list[str]:
        return without_repeats(self._lines(listener, 0))

    def _seat(self, listener: int | None) -> int | None:
        return self._lone_human if listener is ROOM else listener

    def _lines(self, listener: int | None, start: int, end: int | None = None) -> list[str]:
        eyes = self._session.viewpoint(self._seat(listener))
        return self._session.teller().lines(eyes._replace(logged=end or eyes.logged), start)

    def _fresh(self, listener: int | None, end: int | None = None) -> list[str]:
        """Up to so many events, or else up to now."""
        lines = self._lines(listener, self._told[listener], end)
        self._told[listener] = end or self._session.viewpoint(self._seat(listener)).logged
        return lines


def _last_move(eyes: Viewpoint) -> int:
    """Where to take up the story of a game that is under way."""
    moves = (
        number
        for number, event in enumerate(eyes.events())
        if isinstance(event, events.Moved) and eyes.seat in (None, event.seat)
    )
    return max(moves, default=0)
