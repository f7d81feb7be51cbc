"""A program that reads a workbook on standard input, and prints its likeliest sheet as JSON.

It runs in a process of its own, since the library aborts when it runs out of memory, as it does
on a sheet with one cell in its far corner. It imports nothing of cardrules, so as to start quickly.
"""

from __future__ import annotations

import csv
import io
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

SHEETS_OF_CARDS = ("cards", "deck", "cardiau", "pecyn")
# A row and a column, from 0.
Cell = tuple[int, int]


def main(most_memory: int, most_characters: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Not every system has this limit.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    chosen = {"sheet": "", "text": ""}
    for name in sorted(names, key=lambda name: name.strip().lower() not in SHEETS_OF_CARDS):
        sheet = book.get_sheet_by_name(name)
        rows = sheet.to_python(skip_empty_area=False)
        _fill_down(rows, sheet.merged_cell_ranges or ())
        # A sheet of instructions has one cell to a row.
        is_table = sum(len(row) - row.count("") > 1 for row in rows) > 1
        if is_table or not chosen["text"]:
            chosen = {"sheet": name, "text": _as_csv(rows, most_characters)}
        if is_table or (rows and name.strip().lower() in SHEETS_OF_CARDS):
            break
    print(json.dumps({**chosen, "sheets": len(names)}))


def _fill_down(rows: list[list[Any]], merged: Iterable[tuple[Cell, Cell]]) -> None:
    """A cell that is merged downwards belongs to each of its rows, unless that row is empty."""
    is_filled = [row.count("") < len(row) for row in rows]
    for (top, column), (bottom, _) in merged:
        for below in range(top + 1, min(bottom + 1, len(rows))):
            if is_filled[below] and column < len(rows[below]):
                rows[below][column] = rows[top][column]


def _as_csv(rows: Iterable[Iterable[object]], most_characters: int) -> str:
    """One line for each row, so that a message's line number is the row's."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        cells = [_as_text(cell) for cell in row]
        writer.writerow(cells if any(cells) else [])
        if text.tell() > most_characters:
            break
    return text.getvalue()


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        # Spreadsheets show 15 digits, which hides the error in a formula such as 0.1 + 0.2.
        return f"{cell:.15g}"
    return " ".join(str(cell).split())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
