"""A deck: its cards, and the fields that they all have."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from cardrules.base.problems import Problem, Span

FieldKind = Literal["number", "word", "text"]
Value = int | float | str | None


@dataclass(frozen=True)
class Wanted:
    """A field that the rules declare, and so require of every card."""

    name: str
    kind: FieldKind
    words: tuple[str, ...]
    span: Span


@dataclass(frozen=True)
class Field:
    """A column of the deck. `name` is one word, fit for a move's text: `top_speed`."""

    name: str
    kind: FieldKind
    # By language code. The label under "" serves every other language.
    labels: Mapping[str, str] = field(default_factory=dict)
    unit: str = ""
    lower_wins: bool = False
    category: bool = False


@dataclass(frozen=True)
class Card:
    id: str
    # By language code, as for a field's labels. `names` always has "".
    names: Mapping[str, str]
    about: Mapping[str, str]
    # In a number field, None is no score, which loses to any score.
    values: Mapping[str, Value]
    # By field, the text to show in place of a number: `500 BC` for -500.
    written: Mapping[str, str] = field(default_factory=dict)
    # A path from the deck's folder, as the sheet gives it. Open it with `read_picture`.
    picture: str = ""


@dataclass(frozen=True)
class Deck:
    cards: tuple[Card, ...]
    fields: Mapping[str, Field]
    # Where its pictures are. A deck from a saved game has no folder.
    folder: Path | None = None
    # The guesses that were made in reading it, and any warnings.
    notes: tuple[Problem, ...] = field(default=(), compare=False)

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(name for name, column in self.fields.items() if column.category)

    def written(self, name: str, number: object) -> str | None:
        """How the sheet writes this number of this field, if not as a plain number."""
        return self._written.get((name, number))

    @cached_property
    def _written(self) -> dict[tuple[str, object], str]:
        return {
            (name, card.values[name]): text
            for card in self.cards
            for name, text in card.written.items()
        }
