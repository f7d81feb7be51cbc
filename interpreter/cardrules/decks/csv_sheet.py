"""Reads a deck saved from a spreadsheet: one card a row, under a row of headings.

The standard `csv` module cannot say where in its line a cell begins, and messages need that.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.problems import Source, Span
from cardrules.decks.numbers import read_quantity
from cardrules.decks.sheet import (
    Column,
    Findings,
    Sheet,
    read_heading,
    shown,
    tidy,
    with_line_breaks,
)

SEPARATORS = ",;\t|"
# How far down the headings are looked for.
OPENING_ROWS = 40
OPENING_LENGTH = 50_000


class Row(NamedTuple):
    line: int
    # Each cell as it is written, with its quotes and spaces.
    written: list[str]
    # A spreadsheet's number for it, which is less than `line` below a cell of several lines.
    number: int

    def locate(self, source: Source, place: int) -> Span:
        cell = self.written[place] if place < len(self.written) else ""
        indent = cell[: len(cell) - len(cell.lstrip(" "))]
        before = " ".join([*self.written[:place], indent][: len(self.written)])
        column = len(before) - before.rfind("\n")
        width = len(cell.partition("\n")[0].strip())
        return source.at(self.line + before.count("\n"), column, max(width, 1))

    def cells(self) -> dict[int, str]:
        """The cells that are not blank, by their place in the row."""
        texts = ((place, _unquoted(cell)) for place, cell in enumerate(self.written) if cell)
        return {place: text for place, text in texts if text}


# Splits a text into rows in some other way than at a separator, if it can.
Splitter = Callable[[Source, str, Findings], list[Row] | None]


def read_csv(
    source: Source,
    text: str,
    declared: Mapping[str, str],
    findings: Findings,
    otherwise: Splitter | None,
) -> Sheet:
    """`otherwise` is tried if no row has a heading that is `name`, `id` or `declared`."""
    expected = {"id", "name", *declared}
    (is_headed, _), separator, line = max(
        (_find_headings(source, text, separator, expected) for separator in SEPARATORS),
        key=lambda found: found[0],
    )
    rows = (row for row in _rows(text, separator) if row.line >= line)
    if otherwise and not is_headed and (split := otherwise(source, text, findings)):
        separator, rows = " ", (row for row in split)
    header = next(rows, Row(1, [], 1))
    headings = header.cells()
    cards = list(islice(rows, limits.DECK_CARDS + 1))
    if len(cards) > limits.DECK_CARDS:
        raise findings.too_many("cards", limits.DECK_CARDS, source.at(cards[-1].line))
    kept: list[Row] = []
    columns: dict[int, Column] = {}

    def column_at(place: int) -> Column:
        if place not in columns:
            if len(columns) == limits.DECK_FIELDS:
                raise findings.too_many("columns", limits.DECK_FIELDS, source.at(header.line))
            heading = read_heading(headings.get(place, ""), header.locate(source, place))
            heading.place = place
            columns[place] = Column(heading, {}, partial(_locate, source, kept, place))
        return columns[place]

    last = [column_at(place) for place in headings][-1:]
    _check_quotes(source, header, findings)
    for row in (
        _rejoined(source, cards, len(header.written), findings) if separator == "," else cards
    ):
        cells = row.cells()
        # Sheets that were joined together repeat their headings.
        if not cells or cells == headings or not _check_quotes(source, row, findings):
            continue
        if beyond := [place for place in cells if place >= len(header.written)]:
            _report_stray(source, row, beyond[0], separator, findings)
            continue
        for place, cell in cells.items():
            column_at(place).cells[len(kept)] = cell
            if "\n" in row.written[place]:
                columns[place].shown[len(kept)] = _unquoted(row.written[place], with_line_breaks)
        kept.append(row)
    if separator == "," and last:
        _check_split_numbers(source, header, kept, last[0], findings)
    return Sheet(
        [columns[place] for place in sorted(columns)],
        [source.at(row.line, 1, len(source.lines[row.line - 1])) for row in kept],
        decimal_point=separator != ";",
        rows=[row.number for row in kept],
        declared=declared,
    )


def _rejoined(source: Source, rows: list[Row], width: int, findings: Findings) -> Iterator[Row]:
    """A row that is too long by just its commas with a space after them has those in a sentence."""
    is_told = False
    for row in rows:
        inner = [at for at, cell in enumerate(row.written) if at and re.match(r' +[^\s"]', cell)]
        if inner and len(row.written) - len(inner) == width and max(row.cells()) >= width:
            written = list(row.written)
            for at in reversed(inner):
                written[at - 1 : at + 1] = [",".join(written[at - 1 : at + 1])]
            if not is_told:
                message = "a comma with a space after it is taken as part of its cell"
                findings.guess(message, row.locate(source, inner[0]), 'put the cell in "quotes"')
            row, is_told = row._replace(written=written), True
        yield row


def _check_split_numbers(
    source: Source, header: Row, rows: list[Row], last: Column, findings: Findings
) -> None:
    """An unquoted `1,5` moves its row along, unseen if the last cell is text and was blank."""
    numbers = {card for card, cell in last.cells.items() if read_quantity(cell)}
    if 2 * len(numbers) <= len(rows):
        for card in sorted(numbers):
            if len(rows[card].written) > len(header.written):
                message = "this row has more cells than there are headings"
                help = 'if a number in it has a comma, put that number in "quotes"'
                findings.add("deck-syntax", message, source.at(rows[card].line), help)


def _locate(source: Source, rows: list[Row], place: int, card: int) -> Span:
    return rows[card].locate(source, place)


def _rows(text: str, separator: str) -> Iterator[Row]:
    mark = re.escape(separator)
    blank_rows = re.compile(rf'(?:(?:[^\S\n]|{mark}|"")*+\n)*+')
    cell = re.compile(rf' *+"(?:[^"]++|"")*+" *+(?=[{mark}\n])|[^{mark}\n]*+')
    text += "\n"
    start, line, lines_in_cells = 0, 1, 0
    while True:
        first = _end_of(blank_rows, text, start)
        if first == len(text):
            return
        line += text.count("\n", start, first)
        end = text.index("\n", first)
        if text.find('"', first, end) < 0:
            written = text[first:end].split(separator)
        else:
            written, end = [], first - 1
            while not written or text[end] != "\n":
                start, end = end + 1, _end_of(cell, text, end + 1)
                written.append(text[start:end])
        yield Row(line, written, line - lines_in_cells)
        lines_in_cells += text.count("\n", first, end)
        start = end + 1
        line += text.count("\n", first, start)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _unquoted(cell: str, tidied: Callable[[str], str] = tidy) -> str:
    cell = tidied(cell)
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _find_headings(
    source: Source, text: str, separator: str, expected: Collection[str]
) -> tuple[tuple[bool, int], str, int]:
    """How well the separator suits, the separator, and the line that the headings are on."""
    opening = text.lstrip("\n")
    skipped = len(text) - len(opening)
    rows = islice(_rows(opening[:OPENING_LENGTH], separator), OPENING_ROWS)
    filled = [(row.line + skipped, list(row.cells().values())) for row in rows]
    if not filled:
        return (False, 0), separator, 1
    # A title or a note above the headings fills fewer cells than the cards do.
    widths = sorted(len(cells) for _, cells in filled[len(filled) // 2 :])
    usual = widths[(len(widths) - 1) // 2]
    for line, cells in filled:
        names = (read_heading(cell, source.at()).name for cell in cells[: limits.DECK_FIELDS])
        if 2 * len(cells) > usual and any(name in expected for name in names):
            return (len(cells) > 1, len(cells)), separator, line
    line, cells = next(row for row in filled if len(row[1]) >= usual)
    return (False, len(cells) if usual > 1 else 0), separator, line


def _check_quotes(source: Source, row: Row, findings: Findings) -> bool:
    for place, cell in enumerate(row.written):
        if '"' in cell and cell.count('"') % 2 and cell.lstrip().startswith('"'):
            help = 'end the cell with `"`, and write a quote mark inside it twice: `""`'
            span = row.locate(source, place)
            findings.add("deck-syntax", "this quote mark is never closed", span, help)
            return False
    return True


def _report_stray(source: Source, row: Row, place: int, separator: str, findings: Findings) -> None:
    message = f"{shown(_unquoted(row.written[place]))} is in a column that has no heading"
    help = "give the column a heading, or empty it"
    if separator != "\t":
        help += f'; if a cell in this row has `{separator}` in it, put that cell in "quotes"'
    findings.add("deck-syntax", message, row.locate(source, place), help)
