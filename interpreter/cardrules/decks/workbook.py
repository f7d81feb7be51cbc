"""Turns a workbook into CSV text, which is then read, quoted and saved like any other deck."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardrules.base.problems import Problem, Source, Span, refusal
from cardrules.decks.limits import WORKBOOK_MEMORY, WORKBOOK_SECONDS

SAVE_AS = 'open it in a spreadsheet, and use "Save as" with .xlsx, .ods or "CSV UTF-8"'
OUT_OF_MEMORY = re.compile(
    rb"memory|allocat|capacity overflow|too (?:large|many)|limit", re.IGNORECASE
)


def read_workbook(
    data: bytes, name: str, most_bytes: int, named_at: Span
) -> tuple[Source, list[Problem]]:
    """The sheet that holds the cards, and a note if there were others."""
    found = _cells(data, most_bytes)
    if found == "unreadable":
        message = f"`{name}` is not a workbook, or is damaged or locked with a password"
        raise refusal("unreadable-file", message, named_at, SAVE_AS)
    if found == "too large" or len(found["text"].encode(errors="replace")) > most_bytes:
        message = f"the cells of `{name}` come to more than the limit of {most_bytes:,} bytes"
        help = "copy just the cards into a new workbook; look for stray cells far from them"
        raise refusal("limit", message, named_at, help)
    source = Source(name, found["text"])
    if found["sheets"] < 2:
        return source, []
    message = f"of this workbook's {found['sheets']} sheets, only `{found['sheet']}` is read"
    help = "to have another read instead, call that one `Cards`"
    return source, [Problem("deck-guess", message, source.at(), help, "note")]


# An editor checks a game again at each key press.
@lru_cache(maxsize=4)
def _cells(data: bytes, most_bytes: int) -> Any:
    program = Path(__file__).with_name("workbook_cells.py")
    # -P keeps this folder off the path, where numbers.py would hide the standard module.
    command = [sys.executable, "-P", str(program), str(WORKBOOK_MEMORY), str(most_bytes)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired:
        return "too large"
    if done.returncode:
        return "too large" if OUT_OF_MEMORY.search(done.stderr) else "unreadable"
    return json.loads(done.stdout)
