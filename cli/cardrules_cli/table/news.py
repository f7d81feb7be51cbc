"""Keeps track of what each person has been told, so that they hear everything once."""

from __future__ import annotations

from cardrules import Match
from cardrules.engine import events
from cardrules.engine.narration import Narrator
from cardrules_cli.table.account import Account, Passage, without_repeats
from cardrules_cli.table.viewpoints import Onlooker, Viewpoint, viewpoint

# In place of a seat: everybody in the room.
ROOM = None


class News:
    """The room hears what a lone human knows, and otherwise only what is public."""

    def __init__(self, match: Match, humans: list[int], narrator: Narrator) -> None:
        self._match, self._humans, self._account = match, humans, Account(narrator)
        self._onlooker = None if len(humans) == 1 else Onlooker(match)
        self._told: dict[int | None, int] = {}
        # Lines that the room has had, for each of several humans since their own last turn.
        self._overheard: dict[int, list[str]] = {seat: [] for seat in humans}
        self._waiting: list[str] = []
        for listener in (ROOM, *humans):
            self._told[listener] = _last_move(self._eyes(listener))
        if self._told[ROOM]:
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
        if self._onlooker:
            lines = []
            for line in (line for passage in self._fresh(seat) for line in passage.lines):
                if line in overheard:
                    overheard.remove(line)
                else:
                    lines.append(line)
        overheard.clear()
        return without_repeats(lines)

    def history(self, listener: int | None) -> list[str]:
        return without_repeats(self._account.lines(self._eyes(listener)))

    def _eyes(self, listener: int | None) -> Viewpoint:
        if self._onlooker and listener is ROOM:
            return self._onlooker.viewpoint()
        return viewpoint(self._match, self._humans[0] if listener is ROOM else listener)

    def _fresh(self, listener: int | None) -> list[Passage]:
        eyes = self._eyes(listener)
        since, self._told[listener] = self._told[listener], eyes.logged
        return self._account.passages(eyes, since)


def _last_move(eyes: Viewpoint) -> int:
    """Where to take up the story of a game that is under way."""
    moves = (
        number
        for number, event in enumerate(eyes.events())
        if isinstance(event, events.Moved) and eyes.seat in (None, event.seat)
    )
    return max(moves, default=0)
