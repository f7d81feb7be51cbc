"""A deck: its cards, and the fields that they all have."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cardrules.base.problems import Problem, Source, Span
from cardrules.base.stores import DISK, Store

if TYPE_CHECKING:
    from cardrules.decks.sheet import Sheet

# "truth" is yes or no, and "words" is keywords with spaces between. "effects" is run as rules.
FieldKind = Literal["number", "word", "text", "truth", "words", "effects"]
# What a column is for. Names, copies and pictures are no fields, and `notes` are never printed.
# In a sheet, `plain` says that a column has no role, so that none is guessed.
Role = Literal[
    "", "plain", "name", "copies", "numbering", "picture",
    "cost", "type", "keywords", "rules", "flavour", "notes", "foot", "colour", "back",
]  # fmt: skip
Value = int | float | str | None


@dataclass(frozen=True)
class Wanted:
    """A field that the rules declare, and so require of every card."""

    name: str
    kind: FieldKind
    words: tuple[str, ...]
    span: Span
    # Whether a number or a word can be left out, and what it then is.
    can_be_blank: bool = False
    blank: Value = None

    @property
    def if_blank(self) -> Value:
        if self.kind in ("number", "word"):
            return self.blank
        return False if self.kind == "truth" else ""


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
    role: Role = ""
    # Its place in the sheet, from 0.
    column: int = field(default=0, compare=False)
    # A field such as `text_cy` is the field `text` in the language `cy`.
    language: str = ""


@dataclass(frozen=True)
class Card:
    id: str
    # By language code, as for a field's labels. `names` always has "".
    names: Mapping[str, str]
    about: Mapping[str, str]
    # In a number field, None is no score, which loses to any score.
    values: Mapping[str, Value]
    # By field, the cell as it is written, where that is more than its value: `500 BC` for -500,
    # or a text with its line breaks.
    written: Mapping[str, str] = field(default_factory=dict)
    # A path from the deck's folder, as the sheet gives it. Open it with `read_picture`.
    picture: str = ""
    # The number of its row in a spreadsheet. Any other card has 0.
    row: int = field(default=0, compare=False)
    # Columns that the checker adds, and that nobody sees. One that a card lacks is 0 for it.
    derived: dict[str, Value] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Deck:
    cards: tuple[Card, ...]
    fields: Mapping[str, Field]
    # Where its pictures are, in `store`. A deck from a saved game has no folder.
    folder: Path | None = None
    # The guesses that were made in reading it, and any warnings.
    notes: tuple[Problem, ...] = field(default=(), compare=False)
    # False if the sheet names no card, so that names were made from the cards' fields.
    has_names: bool = True
    store: Store = field(default=DISK, compare=False, repr=False)
    # The sheet that was read, with what was guessed of each column. A saved game has none.
    sheet: Sheet | None = field(default=None, compare=False, repr=False)
    # By id, each card's place among the sheet's.
    places: Mapping[str, int] = field(default_factory=dict, compare=False, repr=False)
    # Rows with no copies. They are not dealt, but the rules can create them.
    left_out: tuple[Card, ...] = ()

    def changed(self, change: Callable[[Card], Card], without: Collection[str] = ()) -> Deck:
        """With each card changed, and then these fields taken away."""

        def made(card: Card) -> Card:
            card = change(card)
            values = {name: x for name, x in card.values.items() if name not in without}
            written = {name: x for name, x in card.written.items() if name not in without}
            return replace(card, values=values, written=written)

        fields = {name: each for name, each in self.fields.items() if name not in without}
        cards, left_out = tuple(map(made, self.cards)), tuple(map(made, self.left_out))
        return replace(self, cards=cards, left_out=left_out, fields=fields)

    def cell(self, card: Card, name: str) -> tuple[str, Span]:
        """What a spreadsheet calls a card's cell of a field, such as `D14`, and where it is."""
        label = cell_name(self.fields[name].column, card.row) if card.row else ""
        column = self.sheet.column(name) if self.sheet else None
        if column and card.id in self.places:
            return label, column.locate(self.places[card.id])
        return label, Source("the deck", "").at()

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(name for name, column in self.fields.items() if column.category)

    @property
    def has_rules_text(self) -> bool:
        return any(column.role == "rules" for column in self.fields.values())

    @property
    def is_for_calling(self) -> bool:
        """Whether these are named cards with scores to call, and no costs or rules of their own."""
        roles = {column.role for column in self.fields.values()}
        return bool(self.categories) and self.has_names and not roles & {"rules", "cost"}

    def translation(self, name: str, language: str) -> Field | None:
        """The field that holds this one's text in a language, if there is one."""
        found = self.fields.get(f"{name}_{language}")
        return found if found and found.language else None

    def written(self, name: str, number: object) -> str | None:
        """How the sheet writes this number of this field, if not as a plain number."""
        return self._written.get((name, number))

    @cached_property
    def _written(self) -> dict[tuple[str, object], str]:
        """Only where all the cards with that number write it alike: `3` is not `3+`."""
        found: dict[tuple[str, object], str] = {}
        for name in {name for card in self.cards for name in card.written}:
            for card in self.cards:
                key, text = (name, card.values[name]), card.written.get(name, "")
                found[key] = text if found.get(key, text) == text else ""
        return {key: text for key, text in found.items() if text and key[1] is not None}


def cell_name(column: int, row: int) -> str:
    """`D14` for column 3, counted from 0, and row 14."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row}"
