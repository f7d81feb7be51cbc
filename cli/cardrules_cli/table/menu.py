"""The legal moves, numbered from 1 in the engine's order."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardrules import Move
from cardrules.check import types as t
from cardrules.engine.narration import Narrator


class Entry(NamedTuple):
    number: int
    verb: str
    # What the move picks, in words.
    picked: str
    # If the first pick is a card: which, and the picks after it.
    card: int | None
    after_card: list[str]

    @property
    def text(self) -> str:
        return f"{self.verb} {self.picked}".rstrip()


def menu_of(moves: list[Move], narrator: Narrator) -> list[Entry]:
    return [entry_for(move, narrator, number) for number, move in enumerate(moves, 1)]


def entry_for(move: Move, narrator: Narrator, number: int = 0) -> Entry:
    types = [pick.variable.type for pick in narrator.code.program.actions[move.action].picks]
    words = list(map(narrator.value, types, move._values))
    card = move._values[0] if types[:1] == [t.CARD] else None
    return Entry(number, narrator.label(move.action), ", ".join(words), card, words[1:])


def numbers_by_card(menu: Sequence[Entry], cards: Collection[int]) -> dict[int, str]:
    """Each card's number, or its run of them, if that is enough to tell the moves apart."""
    entries: dict[int, list[Entry]] = {}
    for entry in menu:
        if entry.card is not None and entry.card in cards:
            entries.setdefault(entry.card, []).append(entry)
    shapes = {
        tuple((entry.verb, *entry.after_card, entry.number - run[0].number) for entry in run)
        for run in entries.values()
    }
    if len(shapes) != 1 or len({entry.verb for run in entries.values() for entry in run}) > 1:
        return {}
    return {
        card: str(run[0].number) + (f"–{run[-1].number}" if run[1:] else "")
        for card, run in entries.items()
    }
