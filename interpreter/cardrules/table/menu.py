"""The legal moves, numbered from 1 in the engine's order."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from cardrules.runtime.moves import Move, OpenPick, likeness
from cardrules.wording.narration import Narrator


class Entry(NamedTuple):
    number: int
    verb: str
    # What the move picks, in words.
    picked: str
    # If the first pick is a card, which.
    card: int | None
    # The words for each pick after the first.
    after_card: list[str]
    move: Move
    # Every card that it picks.
    cards: list[int]

    @property
    def text(self) -> str:
        return f"{self.verb} {self.picked}".rstrip()


def menu_of(moves: list[Move], narrator: Narrator) -> list[Entry]:
    return [entry_for(move, narrator, number) for number, move in enumerate(moves, 1)]


def entry_words(move: Move, narrator: Narrator) -> list[str]:
    """The words for each pick. No cards at all are left unsaid, as in the move's own text."""
    pairs = zip(move.routine.picks, move.values, strict=True)
    return [narrator.value(pick.variable.type, value) for pick, value in pairs if value != ()]


def entry_for(move: Move, narrator: Narrator, number: int = 0) -> Entry:
    picks, words = move.routine.picks, entry_words(move, narrator)
    card = move.values[0] if picks and picks[0].kind == "card" else None
    cards = cards_picked([pick.kind for pick in picks], move.values)
    verb = narrator.label(move.action)
    return Entry(number, verb, ", ".join(words), card, words[1:], move, cards)


def cards_picked(kinds: Sequence[str], values: Sequence[Any]) -> list[int]:
    pairs = zip(kinds, values, strict=True)
    picked = ([value] if kind == "card" else value or () for kind, value in pairs if "card" in kind)
    return [card for cards in picked for card in cards]


def without_copies(menu: Sequence[Entry], kinds: Sequence[int]) -> list[Entry]:
    """Of the moves that differ only in which alike copies they pick, the first."""
    first: dict[object, Entry] = {}
    for entry in menu:
        first.setdefault(likeness(entry.move, kinds.__getitem__), entry)
    return list(first.values())


def what_to_type(pick: OpenPick, narrator: Narrator) -> str:
    _, fewest, most = narrator.gettext, narrator.number(pick.fewest), narrator.number(pick.most)
    if pick.kind == "amount":
        return _("a number from {low} to {high}").format(low=fewest, high=most)
    cards = narrator.count(int(pick.most))
    return cards if fewest == most else _("{fewest} to {most}").format(fewest=fewest, most=cards)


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
