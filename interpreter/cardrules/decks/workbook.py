"""Turns a workbook into CSV text, which is then read and quoted like any other deck.

What CSV cannot hold, such as formats, hidden rows and pictures, is added to the sheet afterwards.
"""

from __future__ import annotations

import csv
import io
import json
import os
import re
import subprocess
import sys
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from cardrules.base.problems import Problem, Source, Span, refusal
from cardrules.decks import workbook_cells
from cardrules.decks.limits import WORKBOOK_BYTES, WORKBOOK_MEMORY, WORKBOOK_SECONDS
from cardrules.decks.pictures import IN_WORKBOOK
from cardrules.decks.sheet import Column, Findings, Sheet, and_more, shown, tidy, with_line_breaks
from cardrules.decks.workbook_looks import NO_VALUE, Looks, ods_looks, xlsx_looks

SAVE_AS = 'in a spreadsheet, use "Save as" or "Export To", and choose .xlsx, .ods or "CSV UTF-8"'
OUT_OF_MEMORY = re.compile(
    rb"memory|allocat|capacity overflow|too (?:large|many)|limit", re.IGNORECASE
)
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError)


class _TooLarge(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Workbook(Source):
    """One sheet of a workbook. Each row is one line of its text."""

    values: list[list[Any]] = field(repr=False)
    looks: Looks = field(repr=False)

    def add_looks(self, sheet: Sheet, findings: Findings) -> None:
        rows = [span.line - 1 for span in sheet.cards]
        for column in sheet.columns:
            place = column.heading.place
            column.heading.is_hidden = place in self.looks.hidden_columns
            for card in column.cells:
                self._add_look(column, card, rows[card], place)
            faults = {card: self.looks.faults.get((row, place)) for card, row in enumerate(rows)}
            _warn_of_faults(sheet, column, {c: x for c, x in faults.items() if x}, findings)
        hidden = {card for card, row in enumerate(rows) if row in self.looks.hidden_rows}
        if hidden and self.looks.is_filtered:
            message = "a filter hides some rows, such as this, but they are all taken as cards"
            findings.guess(message, sheet.cards[min(hidden)], "to leave a card out, delete its row")
        else:
            sheet.hidden = hidden
        named = ((card, self.looks.pictures.get(row)) for card, row in enumerate(rows))
        book = os.path.basename(self.name) + IN_WORKBOOK
        sheet.pictures = {card: book + name for card, name in named if name}

    def _add_look(self, column: Column, card: int, row: int, place: int) -> None:
        value = next(iter(self.values[row][place : place + 1]), "")
        look = tidy(self.looks.shown.get((row, place), ""))
        if isinstance(value, str):
            look = look or with_line_breaks(value)
        else:
            is_share = (row, place) in self.looks.percentages
            text = _as_text(value * 100.0 if is_share else value)
            sign = "%" * (is_share and column.heading.unit in ("", "%"))
            look = look or text + sign
            # A fourth place shows that the point in 1.125 is no mark of thousands.
            column.cells[card] = text + "0" * (text[-4:-3] == ".") + sign
        if look != column.cells[card] or look.endswith("%"):
            column.shown[card] = look


def _warn_of_faults(
    sheet: Sheet, column: Column, faults: dict[int, str], findings: Findings
) -> None:
    for card, fault in faults.items():
        column.cells.pop(card, None)
        column.shown |= {card: tidy(fault)} if fault != NO_VALUE else {}
    for card, fault in list(faults.items())[:1]:
        what = fault if fault == NO_VALUE else f"the error {shown(fault)}"
        message = f"{sheet.cell_name(column, card)} holds {what}, and is taken as a blank"
        message += and_more(faults)
        help = "open the workbook in a spreadsheet, and save it" if fault == NO_VALUE else "mend it"
        findings.warn(message, column.locate(card), help)


def read_workbook(
    file: IO[bytes], name: str, most_bytes: int, named_at: Span
) -> tuple[Source, list[Problem]]:
    """The sheet that holds the cards, and notes of what was not read."""
    if find_spec("python_calamine") is None:
        message = f"`{name}` is a workbook, and those cannot be read here"
        help = 'save it as "CSV UTF-8", or copy its cells and paste them'
        raise refusal("unreadable-file", message, named_at, help)
    try:
        found, looks = _read(_without_pictures(file), most_bytes)
        text = _as_csv(found["rows"])
        if len(text.encode(errors="replace")) > most_bytes:
            raise _TooLarge
    except _TooLarge:
        message = f"the cells of `{name}` come to more than the limit of {most_bytes:,} bytes"
        help = "copy just the cards into a new workbook; look for stray cells far from them"
        raise refusal("limit", message, named_at, help) from None
    except (*DAMAGE, StopIteration):
        message = f"`{name}` is not a workbook, or is damaged or locked with a password"
        raise refusal("unreadable-file", message, named_at, SAVE_AS) from None
    source, findings = Workbook(name, text, found["rows"], looks or Looks()), Findings()
    if found["sheets"] > 1:
        message = f"of this workbook's {found['sheets']} sheets, only `{found['sheet']}` is read"
        findings.guess(message, source.at(), "to have another read instead, call that one `Cards`")
    if looks is None:
        message = "in this kind of workbook, formats, errors, hiding and pictures cannot be seen"
        findings.guess(message, source.at(), "if it has any, such as 45%, save it as .xlsx")
    return source, findings.notes


def _without_pictures(file: IO[bytes]) -> bytes:
    """They may be of any size, and are opened only when they are drawn."""
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        return file.read(WORKBOOK_BYTES)
    with ZipFile(file) as book, ZipFile(bare := io.BytesIO(), "w") as copy:
        parts = [each for each in book.infolist() if not re.match("xl/media|Pict", each.filename)]
        if sum(each.file_size for each in parts) > WORKBOOK_BYTES:
            raise _TooLarge
        for part in parts:
            copy.writestr(ZipInfo(part.filename), book.read(part), ZIP_DEFLATED, 1)
    return bare.getvalue()


# An editor checks a game again at each key press.
@lru_cache(maxsize=4)
def _read(data: bytes, most_bytes: int) -> tuple[Any, Looks | None]:
    found, looks = _cells(data, most_bytes), None
    rows, merged = found["rows"], found["merged"]
    if data.startswith(b"PK") and rows:
        with ZipFile(io.BytesIO(data)) as book:
            for part, read in (("xl/workbook.xml", xlsx_looks), ("content.xml", ods_looks)):
                looks = read(book, found["sheet"], rows) if part in book.namelist() else looks
    # A cell that is merged downwards belongs to each of its rows, unless that row is empty.
    is_filled = [row.count("") < len(row) for row in rows]
    for (top, column), (bottom, _) in [*merged, *(looks.merged if looks else ())]:
        for below in range(top + 1, min(bottom + 1, len(rows))):
            if is_filled[below] and column < len(rows[below]):
                rows[below][column] = rows[top][column]
                if looks:
                    looks.copy((top, column), (below, column))
    return found, looks


def _cells(data: bytes, most_bytes: int) -> Any:
    if sys.platform == "emscripten":
        # A browser has no processes.
        try:
            found = workbook_cells.likeliest_sheet(data, most_bytes)
        except Exception as error:
            raise ValueError from error
    else:
        # -P keeps this folder off the path, where numbers.py would hide the standard module.
        command = [sys.executable, "-P", str(Path(workbook_cells.__file__))]
        command += [str(WORKBOOK_MEMORY), str(most_bytes)]
        try:
            done = subprocess.run(
                command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise _TooLarge from None
        if done.returncode:
            raise _TooLarge if OUT_OF_MEMORY.search(done.stderr) else ValueError
        found = json.loads(done.stdout)
    if found is None:
        raise _TooLarge
    return found


def _as_csv(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    cells = ([_as_text(value) for value in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(row if any(row) else [] for row in cells)
    return text.getvalue()


def _as_text(value: object) -> str:
    # Spreadsheets show 15 digits, which hides the error in a formula such as 0.1 + 0.2.
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
