"""Keeps track of what each person has been told, so that they hear everything once."""

from __future__ import annotations

from cardrules.knowledge import events
from cardrules.table.account import Passage, without_repeats
from cardrules.table.session import Session
from cardrules.table.viewpoints import Viewpoint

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
        self._cursors = {each: session.cursor_at(start) for each, start in starts.items()}
        # For each human, how far the room had got when they were last told their own news.
        self._public_cursors = dict.fromkeys(humans, self._cursors[ROOM])
        if starts[ROOM]:
            self._waiting = [line for passage in self._fresh(ROOM) for line in passage.lines]

    def moments(self) -> list[Passage]:
        """What the room should stop and look at. Other lines wait for the next screen."""
        moments = []
        for passage in self._fresh(ROOM):
            self._waiting += passage.lines
            if passage.turned:
                for lines in self._overheard.values():
                    lines += passage.lines
                moments.append(passage._replace(lines=self.for_room()))
        return moments

    def for_room(self) -> list[str]:
        lines, self._waiting = self._waiting, []
        return without_repeats(lines)

    def for_seat(self, seat: int) -> list[str]:
        lines, overheard = self.for_room(), self._overheard[seat]
        if self._lone_human is None:
            lines = []
            for line in (line for passage in self._fresh(seat) for line in passage.lines):
                if line in overheard:
                    overheard.remove(line)
                else:
                    lines.append(line)
        overheard.clear()
        self._public_cursors[seat] = self._cursors[ROOM]
        return without_repeats(lines)

    def has_secrets_for(self, seat: int) -> bool:
        """Whether its next news holds a line that the room may not read."""
        own = self._session.account(seat, self._cursors[seat]).passages
        public = self._session.account(ROOM, self._public_cursors[seat]).passages
        heard = {line for passage in public for line in passage.lines}
        return any(line not in heard for passage in own for line in passage.lines)

    def history(self, listener: int | None) -> list[str]:
        passages = self._session.account(self._seat(listener)).passages
        return without_repeats([line for passage in passages for line in passage.lines])

    def _seat(self, listener: int | None) -> int | None:
        return self._lone_human if listener is ROOM else listener

    def _fresh(self, listener: int | None) -> list[Passage]:
        account = self._session.account(self._seat(listener), self._cursors[listener])
        self._cursors[listener] = account.cursor
        return account.passages


def _last_move(eyes: Viewpoint) -> int:
    """Where to take up the story of a game that is under way."""
    moves = (
        number
        for number, event in enumerate(eyes.events())
        if isinstance(event, events.Moved) and eyes.seat in (None, event.seat)
    )
    return max(moves, default=0)
