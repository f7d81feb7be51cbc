"""Splits a table whose cells are parted only by spaces, as when it is copied from a page.

This is one of the fixed guesses, which saved games rest on.
"""

from __future__ import annotations

import re
from itertools import islice

from cardrules.base import limits
from cardrules.base.problems import Source
from cardrules.decks.csv_sheet import Row
from cardrules.decks.numbers import read_quantity
from cardrules.decks.sheet import Findings

# Tried in turn: cells that are lined up with two spaces or more, and then single words.
# A cell takes along the spaces before it but one, so that its column can be worked out again.
CELLS = (
    re.compile(r"(?:^| )( *+[^ ]++(?: [^ ]++)*+)"),
    re.compile(r'(?:^| )( *+(?:"[^"]*+"|[^ ]++)(?: [(\[][^()\[\]]*+[)\]])?)'),
)
OTHER_SEPARATORS = re.compile(r"[,;\t|](?![^(]*\))")
OPENING_LINES = 40


def spaced_rows(source: Source, text: str, findings: Findings) -> list[Row] | None:
    """The rows from the headings down. None if this is no such table."""
    filled = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    lines = list(islice(filled, OPENING_LINES + limits.DECK_CARDS + 1))
    for cell in CELLS:
        opening = [cell.findall(line[: limits.TEXT_LENGTH]) for _, line in lines[:OPENING_LINES]]
        # The headings are the last line above the cards that has no number in it.
        scored = [any(map(_is_number, cells[1:])) for cells in opening]
        top = next((at for at in range(len(opening) - 1) if scored[at + 1] > scored[at]), None)
        if top is None or OTHER_SEPARATORS.search(lines[top][1][: limits.TEXT_LENGTH]):
            continue
        width = len(opening[top])
        rows = [_with_name_joined(cells, width) for cells in opening[top + 1 :]]
        fitting = sum(len(cells) == width and any(map(_is_number, cells[1:])) for cells in rows)
        if width > 1 and 2 * fitting > len(rows):
            help = "if they are not, put commas between the cells, or head a single column `name`"
            findings.guess("spaces are taken to part the cells", source.at(lines[top][0]), help)
            split = ((at, cell.findall(line)) for at, line in lines[top:])
            return [Row(at, _with_name_joined(cells, width), at) for at, cells in split]
    return None


def _is_number(cell: str) -> bool:
    return read_quantity(cell.strip()) is not None


def _with_name_joined(cells: list[str], width: int) -> list[str]:
    """`Red Kite 9 3` under three headings has a name of two words."""
    words = len(cells) - width + 1
    if not 1 < words < len(cells):
        return cells
    if any(map(_is_number, cells[1:words])) or not _is_number(cells[words]):
        return cells
    return [" ".join(cells[:words]), *cells[words:]]
