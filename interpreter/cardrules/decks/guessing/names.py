"""Gives a name and an id to each card that the sheet leaves without one of its own."""

from __future__ import annotations

from itertools import count
from textwrap import shorten

from cardrules.decks.captions import NOT_IN_AN_ID, by_language, slug
from cardrules.decks.columns import NO_SCORE
from cardrules.decks.guessing import fixed
from cardrules.decks.sheet import CAPTIONS, Column, Findings, Heading, Sheet, and_more, shown

# A name is made of this many cells at most, and cut to this length.
NAMING_CELLS = 3
LONGEST_NAME = 40


def guess_missing_names(sheet: Sheet, findings: Findings) -> None:
    """A card with no name is called by its first cells, as `1 red`."""
    columns, ids = fixed.name_columns(sheet), sheet.column("id")
    givers = [*columns, *filter(None, [ids])]
    rows = [row for row in sheet.different if not any(row in column.cells for column in givers)]
    if not rows or not (givers or fixed.is_headed(sheet)):
        return
    fields = [column for column in sheet.columns if column.heading.name not in CAPTIONS]
    plain = [c for c in fields if c.heading.role in ("", "plain", "cost", "type")]
    texts = [c for c in fields if c.heading.role in ("rules", "flavour")]
    names = {
        row: _name_from(texts or plain, row) or _name_from(plain, row) or "Card" for row in rows
    }
    if not columns:
        heading = Heading("name", sheet.columns[0].heading.span)
        sheet.columns += (columns := [Column(heading, {}, sheet.cards.__getitem__)])
    columns[0].cells |= names
    example = shown(names[rows[0]])
    if givers:
        who = "this card has" if len(rows) == 1 else f"{len(rows):,} cards have"
        message = f"{who} no name, so one is made from the other cells: {example}"
        findings.warn(message, columns[0].locate(rows[0]), "give it a name, or take it out")
    else:
        sheet.has_names = False
        message = f"no column names the cards, so each is called by its cells, as {example}"
        findings.guess(message, columns[0].heading.span, "to name them, add a column `name`")


def _name_from(columns: list[Column], row: int) -> str:
    cells = [c.cells[row] for c in columns if not NO_SCORE.fullmatch(c.cells.get(row, "-"))]
    return shorten(" ".join(cells[:NAMING_CELLS]), LONGEST_NAME, placeholder="…")


def guess_repeated_ids(sheet: Sheet, findings: Findings) -> None:
    """Different cards with one id are numbered, and an id of several words is made one word."""
    names, given = fixed.name_columns(sheet), sheet.column("id")
    if not (names or given):
        return
    cells = given.cells if given else {}
    written = {r: cells.get(r) or slug(by_language(names, r).get("", "")) for r in sheet.different}
    ids = {
        row: slug(id) or "card" if NOT_IN_AN_ID.search(id) else id for row, id in written.items()
    }
    taken = {id.casefold() for id in ids.values()}
    numbers: dict[str, count[int]] = {}
    repeats = []
    for row, id in ids.items():
        if id.casefold() in numbers:
            numbered = (f"{id}-{number}" for number in numbers[id.casefold()])
            ids[row] = next(each for each in numbered if each.casefold() not in taken)
            repeats.append(row)
        numbers.setdefault(id.casefold(), count(2))
    changed = {row: id for row, id in ids.items() if id != written[row]}
    if not changed:
        return
    row = (repeats or list(changed))[0]
    span = (given if given and row in cells else names[0]).locate(row)
    fixed.id_column(sheet).cells |= changed
    if not repeats:
        message = f"an id is typed in moves, so {shown(written[row])} is taken as {shown(ids[row])}"
        findings.guess(message, span, "write each id as one word")
    elif sheet.has_names:
        message = (
            f"this card differs from an earlier {shown(written[row])}, so it is {shown(ids[row])}"
        )
        message += and_more(repeats)
        findings.warn(message, span, "rename it, or give each an `id` of its own")
