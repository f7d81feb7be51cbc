"""What a table draws on a card whose values play has changed."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from cardrules.engine.marks import Mark, marks_on
from cardrules.ir import types as t
from cardrules.knowledge.belief import Belief
from cardrules.runtime.layout import Layout
from cardrules.wording.narration import Narrator


def marks_of(belief: Belief) -> dict[int, list[Mark]]:
    """Of the cards that the viewer can place. They are worked out from its knowledge alone."""
    if not belief.code.program.marks:
        return {}
    known = [card for zone in belief.now.places for card in zone if card >= 0]
    return marks_on(Belief(belief.now).sample(0, attempts=0), known)


def kinds_of(code: Layout, marks: dict[int, list[Mark]]) -> list[int]:
    """As `Layout.alike`, but copies are alike only if their marks are the same too."""
    first: dict[tuple[int, str], int] = {}
    keys = ((kind, repr(marks.get(card))) for card, kind in enumerate(code.alike))
    return [first.setdefault(key, card) for card, key in enumerate(keys)] if marks else code.alike


class MarkingNarrator(Narrator):
    """For a table of words at one moment. It names a card with its marks: "Pwyll [damage 2]".

    Copies are alike only if they also lie in one zone, and have the same marks.
    """

    def __init__(
        self, plain: Narrator, zones: Iterable[Iterable[int]], marks: dict[int, list[Mark]]
    ) -> None:
        super().__init__(plain.code, plain.language, plain.names)
        self._plain, self._marks = plain.unmarked, marks
        self._zone_of = {card: zone for zone, cards in enumerate(zones) for card in cards}

    @cached_property
    def kinds(self) -> list[int]:
        first: dict[tuple[int, int | None], int] = {}
        kinds = enumerate(kinds_of(self.code, self._marks))
        return [first.setdefault((kind, self._zone_of.get(card)), card) for card, kind in kinds]

    @property
    def unmarked(self) -> Narrator:
        return self._plain

    def card(self, card: int | None) -> str:
        words = mark_words(self._marks.get(card, []), self._plain) if card is not None else []
        return self._plain.card(card) + f" [{', '.join(words)}]" * bool(words)


def mark_words(marks: list[Mark], narrator: Narrator) -> list[str]:
    """Such as "attack 5 (+2)", "damage 2", "tired" and "+flying". An empty label hides one."""
    return [_words(mark, narrator) for mark in marks if not narrator.is_unlabelled(mark.name)]


def _words(mark: Mark, narrator: Narrator) -> str:
    label, value = narrator.label(mark.name), narrator.value(mark.type, mark.value)
    if mark.value is True:
        return label
    if mark.type.kind == "list" and mark.is_printed:
        gained = [("+", word) for word in mark.value if word not in mark.usual]
        lost = [("−", word) for word in mark.usual if word not in mark.value]
        changes = dict.fromkeys(gained + lost)
        words = " ".join(sign + narrator.value(mark.type.element, word) for sign, word in changes)
        return words or f"{label} {value}"
    if mark.type == t.NUMBER and mark.is_printed and None not in (mark.value, mark.usual):
        change = mark.value - mark.usual
        return f"{label} {value} ({'+' if change > 0 else '−'}{narrator.number(abs(change))})"
    return f"{label} {value}"
