"""A program that reads a workbook on standard input, and prints its likeliest sheet as JSON.

It runs in a process of its own, since the library aborts when it runs out of memory, as it does
on a sheet with one cell in its far corner. It imports nothing of cardrules, so as to start quickly.
"""

from __future__ import annotations

import io
import json
import sys
from contextlib import suppress
from datetime import time, timedelta
from typing import Any

SHEETS_OF_CARDS = ("cards", "deck", "cardiau", "pecyn")


def likeliest_sheet(data: bytes, most_characters: int) -> dict[str, Any] | None:
    """Its name, its rows of numbers and texts, and its merged blocks. None if it is too large."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    chosen: dict[str, Any] = {"sheet": "", "rows": [], "merged": []}
    for name in sorted(names, key=lambda name: name.strip().lower() not in SHEETS_OF_CARDS):
        sheet = book.get_sheet_by_name(name)
        rows = sheet.to_python(skip_empty_area=False)
        # A sheet of instructions has one cell to a row.
        is_table = sum(len(row) - row.count("") > 1 for row in rows) > 1
        if is_table or not chosen["rows"]:
            chosen = {"sheet": name, "rows": rows, "merged": sheet.merged_cell_ranges or []}
        if is_table or (rows and name.strip().lower() in SHEETS_OF_CARDS):
            break
    rows = [[] if row.count("") == len(row) else list(map(_plain, row)) for row in chosen["rows"]]
    if sum(len(cell) if isinstance(cell, str) else 1 for r in rows for cell in r) > most_characters:
        return None
    return chosen | {"rows": rows, "sheets": len(names)}


def _plain(cell: object) -> Any:
    if isinstance(cell, time):
        return str(cell).removeprefix("0")
    if isinstance(cell, timedelta):
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    return cell if type(cell) in (int, float) else str(cell)


if __name__ == "__main__":
    most_memory, most_characters = map(int, sys.argv[1:])
    # Not every system has this limit.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (most_memory, most_memory))
    print(json.dumps(likeliest_sheet(sys.stdin.buffer.read(), most_characters)))
