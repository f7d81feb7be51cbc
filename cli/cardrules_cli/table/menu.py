"""The legal moves, numbered from 1 in the engine's order."""

from __future__ import annotations

from typing import NamedTuple

from cardrules import Move
from cardrules.engine.narration import Narrator


class Entry(NamedTuple):
    number: int
    verb: str
    # What the move picks, in words.
    picked: str
    # Set if that is a single card.
    card: int | None

    @property
    def text(self) -> str:
        return f"{self.verb} {self.picked}".rstrip()


def menu_of(moves: list[Move], narrator: Narrator) -> list[Entry]:
    return [entry_for(move, narrator, number) for number, move in enumerate(moves, 1)]


def entry_for(move: Move, narrator: Narrator, number: int = 0) -> Entry:
    types = [pick.variable.type for pick in narrator.code.program.actions[move.action].picks]
    picked = ", ".join(map(narrator.value, types, move._values))
    is_card = [type.kind for type in types] == ["card"]
    return Entry(number, narrator.label(move.action), picked, move._values[0] if is_card else None)
