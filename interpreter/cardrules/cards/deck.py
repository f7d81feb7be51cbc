"""A deck: its cards, and the fields that they all have."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cardrules.problems import Span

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
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Deck:
    cards: tuple[Card, ...]
    fields: Mapping[str, Field]

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(name for name, column in self.fields.items() if column.category)
