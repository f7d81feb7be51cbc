"""Gives a column its kind and its cells their values, by what the rules want or what it holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.problems import Label, closest, listed
from cardrules.decks.deck import Field, FieldKind, Value, Wanted
from cardrules.decks.numbers import Quantity, read_quantity, read_year
from cardrules.decks.sheet import Column, Findings, Sheet, shown

# Not a number, but surely meant as a score: a time, a range, a fraction, a guess.
NEARLY_A_NUMBER = re.compile(
    r"[~<>≈]? ?[0-9][0-9.,]*(?: ?(?:[-–:/_'’′]|[a-z]{1,4}) ?[0-9][0-9.,]*)?[+\"”″]?(?: ?\w+)?"
)
# What people write for a score that they have yet to find.
NOT_YET = re.compile(r"[-–—?]+|n/?a|tb[acd]|unknown", re.IGNORECASE)
# And what programs write for it.
NO_SCORE = re.compile(rf"{NOT_YET.pattern}|[−‐‑‒―~]|#n/a|n\.a\.?|null|nan|amh\.?", re.IGNORECASE)
# "Youngest wins" is no unit, and only its author knows which way it points.
VERDICT = re.compile(r"\w.*\b(?:wins?|loses?|best|better|worse|worst|good|ennill|g?orau)\b", re.I)
# A misspelt "lower wins" must not pass for a unit.
REMARKS = ("lower wins", "not a category")


class ReadColumn(NamedTuple):
    field: Field
    values: list[Value]
    # By row, the cells that are shown as they are written.
    written: dict[int, str]


class ColumnReader:
    def __init__(
        self, sheet: Sheet, columns: Iterable[Column], findings: Findings, guessing: bool
    ) -> None:
        self.sheet = sheet
        self.guessing = guessing
        self.findings = findings
        self.cards = range(len(sheet.cards))
        cells = {cell for column in columns for cell in column.cells.values()}
        self.quantities = {cell: found for cell in cells if (found := read_quantity(cell))}
        self.deck_marks = _decimal_marks(self.quantities.values())

    def kind_of(self, column: Column) -> FieldKind:
        heading, cells = column.heading, column.cells.values()
        if heading.text:
            return "text"
        if heading.lower_wins or heading.category:
            return "number"
        if heading.category is False:
            return "number" if all(cell in self.quantities for cell in cells) else "text"
        numbers = sum(
            cell in self.quantities or bool(NEARLY_A_NUMBER.fullmatch(cell[: limits.NAME_LENGTH]))
            for cell in cells
        )
        if self.guessing:
            numbers = max(numbers, len(_years(column)))
        filled = sum(not (NO_SCORE if self.guessing else NOT_YET).fullmatch(c) for c in cells)
        return "number" if numbers and 2 * numbers >= filled else "text"

    def read(self, column: Column, wanted: Wanted | None) -> ReadColumn:
        heading = column.heading
        kind = wanted.kind if wanted else self.kind_of(column)
        category = kind == "number" and heading.category is not False
        labels = (Label(wanted.span, "the rules ask for it here"),) if wanted else ()
        # The way out, for a column that only looks like scores.
        otherwise = "" if wanted else f"; if `{heading.name}` is no score, {self._as_text()}"
        years: dict[int, int] = {}
        written: dict[int, str] = {}
        if category and self.guessing and not wanted and not self._is_slip(column):
            column = self._scored(column)
            years = _years(column)
            written = self._written_years(column, years)
            rest = {row: cell for row, cell in column.cells.items() if row not in years}
            column = replace(column, cells=rest)
        elif category or (wanted and kind != "text"):
            self._check_filled(column, labels, otherwise)
        unit, values = heading.unit, dict[int, Value](column.cells)
        if kind == "number":
            unit = self._unit(column, otherwise)
            values = self._numbers(column, labels, otherwise) | years
        elif wanted and kind == "word" and wanted.words:
            values = self._words(column, wanted, labels)
        name = wanted.name if wanted else heading.name
        blank = "" if kind == "text" else None
        field = Field(name, kind, heading.labels, unit, heading.lower_wins, category)
        return ReadColumn(field, [values.get(card, blank) for card in self.cards], written)

    def _is_slip(self, column: Column) -> bool:
        """Whether this is a key that a few cards have in place of one spelt much like it."""
        if self.sheet.spreadsheet or 2 * len(column.cells) >= len(self.cards):
            return False
        others = (c for c in self.sheet.columns if c.cells.keys().isdisjoint(column.cells))
        return bool(closest(column.heading.name, (other.heading.name for other in others)))

    def _scored(self, column: Column) -> Column:
        """The column without the cells that say there is no score."""
        cells = {row: cell for row, cell in column.cells.items() if not NO_SCORE.fullmatch(cell)}
        if lacking := [row for row in self.cards if row not in cells]:
            who = "this card has" if len(lacking) == 1 else f"{len(lacking):,} cards have"
            message = f"{who} no `{column.heading.name}`, and will lose to any score there"
            help = f"fill it in; or, if it is no score, {self._as_text()}"
            self.findings.guess(message, column.locate(lacking[0]), help)
        return replace(column, cells=cells)

    def _written_years(self, column: Column, years: dict[int, int]) -> dict[int, str]:
        written = {row: column.cells[row] for row in years if not column.cells[row].isdigit()}
        if written:
            row = min(written, key=years.__getitem__)
            message = f"{shown(written[row])} is taken as a year, and counts as {years[row]}"
            help = f"write plain numbers; or, if it is no score, {self._as_text()}"
            self.findings.guess(message, column.locate(row), help)
        return written

    def _as_text(self) -> str:
        return self.sheet.remark("text", "text: true")

    def _check_filled(self, column: Column, labels: tuple[Label, ...], otherwise: str) -> None:
        name, filled = column.heading.name, len(column.cells)
        if 2 * filled < len(self.cards):
            span = column.locate(min(column.cells)) if filled else column.heading.span
            others = (other.heading.name for other in self.sheet.columns)
            meant = closest(name, others) if filled and not labels else None
            help = f"did you mean `{meant}`?" if meant else f"give it to every card{otherwise}"
            message = f"`{name}` is filled in for only {filled} of the {len(self.cards)} cards"
            self.findings.add("deck-value", message, span, help, *labels)
        elif filled < len(self.cards):
            for card in self.cards:
                if card not in column.cells:
                    message, help = f"this card has no `{name}`", f"fill it in{otherwise}"
                    self.findings.add("deck-value", message, column.locate(card), help, *labels)

    def _words(self, column: Column, wanted: Wanted, labels: tuple[Label, ...]) -> dict[int, Value]:
        words = {word.casefold(): word for word in wanted.words}
        words |= {word: word for word in wanted.words}
        values: dict[int, Value] = {}
        untold = Counter(column.cells.values())
        for card, cell in column.cells.items():
            values[card] = words.get(cell, words.get(cell.casefold()))
            if values[card] is None and (times := untold.pop(cell, 0)):
                message = f"`{wanted.name}` cannot be {shown(cell)}"
                message += f", which {times} cards have" * (times > 1)
                help = f"write {listed(wanted.words)}"
                self.findings.add("deck-value", message, column.locate(card), help, *labels)
        return values

    def _unit(self, column: Column, otherwise: str) -> str:
        heading = column.heading
        for remark in heading.unit.split(", ") if heading.unit else ():
            if len(remark) > 4 and (meant := closest(remark, REMARKS)):
                message = f"{shown(remark)} would be taken for a unit"
                self.findings.add("deck-field", message, heading.span, f"did you mean `{meant}`?")
            elif VERDICT.search(remark[: limits.NAME_LENGTH]):
                message = f"{shown(remark)} does not say which number is best"
                help = "write `lower wins`, or `higher wins`"
                self.findings.add("deck-field", message, heading.span, help)
        found = self.quantities
        units = {card: found[cell].unit for card, cell in column.cells.items() if cell in found}
        usual = heading.unit or next(iter(Counter(units.values()).most_common(1)), ("", 0))[0]
        for card, unit in units.items():
            if unit != usual and (unit or not heading.unit):
                rest = f"is in {shown(usual)}" if usual else "is plain numbers"
                message = f"{shown(column.cells[card])} does not match: `{heading.name}` {rest}"
                help = f"use one unit for every card{otherwise}"
                self.findings.add("deck-value", message, column.locate(card), help)
        return usual

    def _numbers(
        self, column: Column, labels: tuple[Label, ...], otherwise: str
    ) -> dict[int, Value]:
        mark = self._decimal_mark(column)
        numbers: dict[str, Value] = {}
        for cell in set(column.cells.values()) & self.quantities.keys():
            quantity = self.quantities[cell]
            if mark or not quantity.ambiguous:
                number = quantity.readings.get(mark, next(iter(quantity.readings.values())))
                if abs(number) <= limits.NUMBER:
                    numbers[cell] = int(number) if number.is_integer() else number
        for card, cell in column.cells.items():
            if cell not in numbers:
                code, message, help = self._fault(column, cell, otherwise)
                self.findings.add(code, message, column.locate(card), help, *labels)
        return {card: numbers.get(cell) for card, cell in column.cells.items()}

    def _decimal_mark(self, column: Column) -> str:
        """The mark that settles `1,200` and `1.200` in this column, or "" if nothing does."""
        found = {c: self.quantities[c] for c in set(column.cells.values()) if c in self.quantities}
        marks = _decimal_marks(found.values()) or self.deck_marks
        doubtful = [cell for cell, quantity in found.items() if quantity.ambiguous]
        if self.sheet.decimal_point and any("." in cell for cell in doubtful):
            plain = "," not in marks and not any("," in cell for cell in doubtful)
            return "." if plain or marks == {"."} else ""
        return next(iter(marks)) if len(marks) == 1 else ""

    def _fault(self, column: Column, cell: str, otherwise: str) -> tuple[str, str, str]:
        quantity = self.quantities.get(cell)
        if quantity is None:
            message = f"`{column.heading.name}` needs a number, but this is {shown(cell)}"
            return "deck-value", message, f"write a number such as `12` or `1.5`{otherwise}"
        small, large = (
            min(quantity.readings.values(), key=abs),
            max(quantity.readings.values(), key=abs),
        )
        if abs(large) > limits.NUMBER:
            message = f"{shown(cell)} is larger than the limit of {limits.NUMBER:,}"
            return "limit", message, f"use a larger unit{otherwise}"
        message = f"{shown(cell)} could mean {large:.0f} or {small:g}"
        return "deck-value", message, f"write `{large:.0f}`, or `{small:.4f}` for the decimal"


def _years(column: Column) -> dict[int, int]:
    """The cells that are years, by row, if some have an era. If all end in one, it is a unit."""
    cells = column.cells
    if all(map(str.isdigit, cells.values())):
        return {}
    if column.heading.unit.lower() not in ("", "year", "ad", "ce", "blwyddyn", "oc", "bc/ad"):
        return {}
    years = {row: year for row, cell in cells.items() if (year := read_year(cell))}
    eras = {era for _, era in years.values()}
    is_unit = len(eras) == 1 and all(cells[row][0].isdigit() for row in years)
    # A lower-case `cc` is the size of an engine.
    if is_unit or not eras - {"", "cc"}:
        return {}
    return {row: year for row, (year, _) in years.items()}


def _decimal_marks(quantities: Iterable[Quantity]) -> set[str]:
    """The decimal marks shown by numbers that can be read in only one way."""
    return {mark for found in quantities if len(found.readings) == 1 for mark in found.readings}
