"""Gives a column its kind and its cells their values, by what the rules want or what it holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from cardrules.base import limits
from cardrules.base.problems import Label, closest, listed
from cardrules.decks.deck import Field, FieldKind, Value, Wanted
from cardrules.decks.numbers import Quantity, read_quantity
from cardrules.decks.sheet import CAPTIONS, Column, Findings, Sheet, shown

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
DASH = re.compile("[-–—]+")
TRUTHS: dict[str, Any] = {
    **dict.fromkeys(["yes", "y", "x", "true", "1", "ie", "ydy", "✓", "✔"], True),
    **dict.fromkeys(["no", "n", "false", "0", "na", "nage"], False),
}
# How many of a column's faulty cells a message names.
NAMED_CELLS = 4


class ReadColumn(NamedTuple):
    field: Field
    values: list[Value]
    # By row, the cells that are shown as they are written.
    written: dict[int, str]


def looks_like_a_score(cell: str) -> bool:
    return bool(read_quantity(cell) or NEARLY_A_NUMBER.fullmatch(cell[: limits.NAME_LENGTH]))


def kind_of(column: Column, no_score: re.Pattern[str] = NOT_YET, scores: int = 0) -> FieldKind:
    """Of a column that the rules do not declare. At least `scores` cells are known to be scores."""
    heading, cells = column.heading, Counter(column.cells.values())
    if heading.text:
        return "text"
    if heading.lower_wins or heading.category:
        return "number"
    if heading.category is False:
        return "number" if all(map(read_quantity, cells)) else "text"
    scores = max(scores, sum(times for cell, times in cells.items() if looks_like_a_score(cell)))
    filled = sum(times for cell, times in cells.items() if not no_score.fullmatch(cell))
    return "number" if scores and 2 * scores >= filled else "text"


class ColumnReader:
    def __init__(self, sheet: Sheet, findings: Findings) -> None:
        self.sheet = sheet
        self.findings = findings
        self.cards = range(len(sheet.cards))
        columns = (column for column in sheet.columns if column.heading.name not in CAPTIONS)
        cells = {cell for column in columns for cell in column.cells.values()}
        self.quantities = {cell: found for cell in cells if (found := read_quantity(cell))}
        self.deck_marks = _decimal_marks(self.quantities.values())

    def read(self, column: Column, wanted: Wanted | None) -> ReadColumn:
        heading = column.heading
        kind = wanted.kind if wanted else kind_of(column)
        category = kind == "number" and heading.category is not False
        labels = (Label(wanted.span, "the rules ask for it here"),) if wanted else ()
        # The way out, for a column that only looks like scores.
        otherwise = "" if wanted else f"; if `{heading.name}` is no score, {self._as_text()}"
        if wanted and (wanted.can_be_blank or kind in ("truth", "words")):
            cells = {row: x for row, x in column.cells.items() if not DASH.fullmatch(x)}
            column = replace(column, cells=cells)
        elif category or (wanted and kind in ("word", "number")):
            self._check_filled(column, labels, otherwise)
        unit, values = heading.unit, dict[int, Value](column.cells)
        written = column.shown
        if kind == "number":
            cells = {row: cell for row, cell in column.cells.items() if row not in column.numbers}
            unit = self._unit(column, cells, otherwise)
            values = self._numbers(column, cells, labels, otherwise) | column.numbers
            plain = {x for x in cells.values() if self._unit_of(x) in ("", unit)}
            odd = (r for r, x in column.cells.items() if x not in plain or values[r] is None)
            written = {row: column.cells[row] for row in odd} | written
            written = {row: cell for row, cell in written.items() if cell != str(values.get(row))}
        elif wanted and kind == "word" and wanted.words:
            values = self._words(column, wanted, labels)
        elif wanted and kind in ("truth", "words"):
            values, written = self._keywords(column, wanted, labels), {}
        elif kind == "effects":
            values, written = {**column.cells, **column.shown}, {}
        name = wanted.name if wanted else heading.name
        blank = wanted.if_blank if wanted else "" if kind == "text" else None
        role = "" if heading.role == "plain" else heading.role
        settings = heading.labels, unit, heading.lower_wins, category, role, heading.place
        filled = [values.get(card, blank) for card in self.cards]
        return ReadColumn(Field(name, kind, *settings, heading.language), filled, written)

    def _unit_of(self, cell: str) -> str | None:
        return self.quantities[cell].unit if cell in self.quantities else None

    def _named(self, column: Column, cards: list[int]) -> str:
        """Such as: D4 is `3 to 5`, D9 is `many` and 12 more are like them."""
        named = [
            f"{self.sheet.cell_name(column, card)} is "
            + (shown(column.cells[card]) if card in column.cells else "blank")
            for card in cards[:NAMED_CELLS]
        ]
        named += [f"{len(cards) - NAMED_CELLS:,} more are like them"] * (len(cards) > NAMED_CELLS)
        return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))

    def _as_text(self) -> str:
        return self.sheet.remark("text", "text: true")

    def _check_filled(self, column: Column, labels: tuple[Label, ...], otherwise: str) -> None:
        name, filled = column.heading.name, column.cells.keys() | column.numbers.keys()
        if 2 * len(filled) < len(self.cards):
            span = column.locate(min(filled)) if filled else column.heading.span
            others = (other.heading.name for other in self.sheet.columns)
            meant = closest(name, others) if filled and not labels else None
            help = f"did you mean `{meant}`?" if meant else f"give it to every card{otherwise}"
            message = f"`{name}` is filled in for only {len(filled)} of the {len(self.cards)} cards"
            self.findings.add("deck-value", message, span, help, *labels)
        elif blanks := [card for card in self.cards if card not in filled]:
            message = f"every card needs `{name}`, but {self._named(column, blanks)}"
            help = f"fill it in{otherwise}"
            self.findings.add("deck-value", message, column.locate(blanks[0]), help, *labels)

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

    def _keywords(
        self, column: Column, wanted: Wanted, labels: tuple[Label, ...]
    ) -> dict[int, Value]:
        """Yes or no; or some of the declared words, where `first strike` is `first_strike`."""
        is_truth = wanted.kind == "truth"
        known = TRUTHS if is_truth else {word.casefold(): word for word in wanted.words}
        values: dict[int, Value] = {}
        wrong = []
        for card, cell in column.cells.items():
            pieces = [piece.casefold().split() for piece in re.split("[,;/|·•]", cell)]
            words = [w for x in pieces for w in (["_".join(x)] if "_".join(x) in known else x)]
            if all(word in known for word in words):
                found = tuple(dict.fromkeys(known[word] for word in words))
                values[card] = all(found) if is_truth else " ".join(found)
            else:
                wrong.append(card)
        if wrong:
            allowed = "`yes` or `no`" if is_truth else f"any of {listed(wanted.words, 'and')}"
            message = f"`{wanted.name}` holds {allowed}, but {self._named(column, wrong)}"
            help = "mend the cell" + ", or declare the word" * (not is_truth)
            self.findings.add("deck-value", message, column.locate(wrong[0]), help, *labels)
        return values

    def _unit(self, column: Column, cells: dict[int, str], otherwise: str) -> str:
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
        units = {card: found[cell].unit for card, cell in cells.items() if cell in found}
        usual = heading.unit or next(iter(Counter(units.values()).most_common(1)), ("", 0))[0]
        if odd := [c for c, unit in units.items() if unit != usual and (unit or not heading.unit)]:
            rest = f"is in {shown(usual)}" if usual else "is plain numbers"
            message = f"`{heading.name}` {rest}, but {self._named(column, odd)}"
            help = f"use one unit for every card{otherwise}"
            self.findings.add("deck-value", message, column.locate(odd[0]), help)
        return usual

    def _numbers(
        self, column: Column, cells: dict[int, str], labels: tuple[Label, ...], otherwise: str
    ) -> dict[int, Value]:
        """Each kind of fault is told once for the whole column."""
        found = {cell: self.quantities[cell] for cell in cells.values() if cell in self.quantities}
        mark = self._decimal_mark(found)
        numbers: dict[int, Value] = dict.fromkeys(cells)
        faults: dict[tuple[str, str, str], list[int]] = {}
        for card, cell in cells.items():
            number = found[cell].number(mark) if cell in found else None
            if number is not None and abs(number) <= limits.NUMBER:
                numbers[card] = int(number) if number.is_integer() else number
            else:
                faults.setdefault(_fault(cell in found, number), []).append(card)
        for (code, needs, help), cards in faults.items():
            message = f"`{column.heading.name}` needs {needs}, but {self._named(column, cards)}"
            self.findings.add(code, message, column.locate(cards[0]), help + otherwise, *labels)
        return numbers

    def _decimal_mark(self, found: dict[str, Quantity]) -> str:
        """The mark that settles `1,200` and `1.200` among these cells, or "" if nothing does."""
        marks = _decimal_marks(found.values()) or self.deck_marks
        doubtful = [cell for cell, quantity in found.items() if quantity.ambiguous]
        if self.sheet.decimal_point and any("." in cell for cell in doubtful):
            plain = "," not in marks and not any("," in cell for cell in doubtful)
            return "." if plain or marks == {"."} else ""
        return next(iter(marks)) if len(marks) == 1 else ""


def _fault(is_quantity: bool, number: float | None) -> tuple[str, str, str]:
    """Why a cell is no score: the problem's code, what the column needs, and what to do."""
    if not is_quantity:
        return "deck-value", "a number", "write one number in each cell, such as `12` or `1.5`"
    if number is None:
        help = "write thousands with no mark, as `1200`, and a decimal as `1.2` or `1.2000`"
        return "deck-value", "numbers that can be read in only one way", help
    return "limit", f"numbers no larger than {limits.NUMBER:,}", "use a larger unit"


def _decimal_marks(quantities: Iterable[Quantity]) -> set[str]:
    """The decimal marks shown by numbers that can be read in only one way."""
    return {mark for found in quantities if len(found.readings) == 1 for mark in found.readings}
