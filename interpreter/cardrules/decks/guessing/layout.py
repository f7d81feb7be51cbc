"""Guesses which rows are cards, and what odd headings mean.

Name,Speed,Age,⚔,              `⚔` is called `crossed_swords`; the last column is for notes
,higher,lower,,                remarks on the headings
-- Quick ones --,,,,           a title, and no card
Hare,9,3,1,too strong?
Total,9,3,1,                   no card either
"""

from __future__ import annotations

import re

from cardrules.decks.columns import NO_SCORE, looks_like_a_score
from cardrules.decks.guessing import fixed
from cardrules.decks.guessing.scores import is_unit
from cardrules.decks.numbers import read_quantity
from cardrules.decks.reading import sum_in_last_row
from cardrules.decks.sheet import (
    CAPTIONS,
    HIGHER_WINS,
    LOWER_WINS,
    ROLES,
    Column,
    Findings,
    Heading,
    Sheet,
    and_more,
    give_role,
    one_word,
    shown,
    take_remark,
)

COPIES = re.compile(
    r"duplicat(?:ions?|es?)|dupe?s|dyblygu|(?:number|num|no|cards?)_(?:in|per)_deck|(?:in|per)_deck"
    r"|(?:copies|qty|quantity)_(?:to_print|per_deck|in_(?:the_)?(?:box|game|set)|needed)"
    r"|(?:num|n|total)_(?:cards|copies|qty)|to_print|multiples?"
)
# What a sheet that a program reads says under its headings.
DATA_TYPES = ("string", "str", "int", "integer", "float", "number", "bool", "boolean")
# `-- Spells --`, `# cut for now`, `Spells:`
TITLE = re.compile(r"(?:[-=*~_—]{2}|#+ |//).*|.*:")
TRANSLATED = re.compile(r"(.+)_(cy|en|ga|gd|br|kw|fr|de|es|it|nl|pl|pt|ja|zh)")
LONGEST_UNIT = 12


def guess_hidden(sheet: Sheet, findings: Findings) -> None:
    """A workbook's hidden rows are cards that were cut, and its hidden columns are workings."""
    for column in [column for column in sheet.columns if column.heading.is_hidden]:
        name = column.heading.name
        if name not in (*CAPTIONS, *sheet.declared) and not column.heading.role:
            is_needed = fixed.QUANTITY.fullmatch(name) or COPIES.fullmatch(name)
            if not is_needed and len(sheet.columns) > 1:
                sheet.columns.remove(column)
                message = f"the hidden column {column.label} is left out"
                findings.guess(message, column.heading.span, "to use it, unhide it")
    help = "to have it as a card, unhide it"
    _leave_out(sheet, findings, sorted(sheet.hidden), "is hidden", help)


def guess_translations(sheet: Sheet, findings: Findings) -> None:
    """Beside a column `Text`, one headed `Text (cy)` or `text_cy` is the same in that language."""
    for column in [column for column in sheet.columns if column.heading.name not in CAPTIONS]:
        heading = column.heading
        found = TRANSLATED.fullmatch(f"{heading.name}_{heading.unit.lower()}".rstrip("_"))
        original = sheet.column(found[1]) if found else None
        if found and original and original is not column and not fixed.holds_scores(original):
            heading.name, heading.language, heading.unit = found[0], found[2], ""
            heading.role, heading.text = "plain", True
            original.heading.unit = ""


def guess_headings(sheet: Sheet, findings: Findings) -> None:
    """Names the columns that have no heading, a symbol for one, or the same as another."""
    taken = {column.heading.name for column in sheet.columns}
    seen = set()
    for column in sheet.columns:
        heading, help = column.heading, "give it a heading of its own"
        if not heading.name and not heading.labels.get(""):
            heading.name = fixed.unused("notes", taken).replace("-", "_")
            if not any(map(fixed.PICTURE_FILE.search, column.cells.values())):
                give_role(heading, "notes")
                row, cell = next(iter(column.cells.items()), (0, ""))
                message = f"{shown(cell)} is in a column with no heading, which is taken as notes"
                findings.warn(message, column.locate(row), "to use the column, give it a heading")
        elif not heading.name or (heading.name, heading.language) in seen:
            word = heading.name or one_word(fixed.spelt_out(heading.labels[""])) or "column"
            heading.name, heading.language = fixed.unused(word, taken).replace("-", "_"), ""
            tell = findings.warn if word != heading.name else findings.guess
            tell(f"this {column.label} is called `{heading.name}` in play", heading.span, help)
        seen.add((heading.name, heading.language))


def guess_second_headings(sheet: Sheet, findings: Findings) -> None:
    """A first row with words over every column of numbers holds remarks on the headings."""
    if not sheet.spreadsheet or len(sheet.cards) < 2:
        return
    firsts = ((column, column.cells.get(0, "-")) for column in sheet.columns)
    remarks = {column: cell for column, cell in firsts if not NO_SCORE.fullmatch(cell)}
    over_scores = {column: cell for column, cell in remarks.items() if _has_scores_below(column)}
    if not remarks or any(map(looks_like_a_score, remarks.values())):
        return
    is_unnamed = not any(
        column in remarks for column in fixed.name_columns(sheet) or sheet.columns[:1]
    )
    is_known = all(_is_remark(cell) for cell in (over_scores or remarks).values())
    if not ((over_scores and is_unnamed) or is_known):
        return
    parts = ((c, part) for c, cell in remarks.items() for part in re.split("[,;]", cell))
    for column, part in parts:
        remark = part.strip("()[] ")
        if remark.lower() in (*fixed.LOW, *fixed.HIGH):
            remark = "lower wins" if remark.lower() in fixed.LOW else "higher wins"
        is_short = column in over_scores and len(remark) <= LONGEST_UNIT
        if (_is_remark(remark) or is_short) and remark.lower() not in DATA_TYPES:
            take_remark(column.heading, remark)
    message = "this row is taken as remarks on the headings, and no card"
    findings.guess(message, sheet.cards[0], "if it is a card, give it a name and its numbers")
    sheet.leave_out({0})


def _has_scores_below(column: Column) -> bool:
    below = [cell for row, cell in column.cells.items() if row]
    return bool(below) and 2 * sum(map(looks_like_a_score, below)) > len(below)


def _is_remark(cell: str) -> bool:
    text = cell.lower().strip("()[]")
    is_listed = text in (*fixed.LOW, *fixed.HIGH, *DATA_TYPES, *ROLES, "not a category")
    return is_listed or is_unit(text) or bool(LOWER_WINS.search(text) or HIGHER_WINS.search(text))


def guess_other_rows(sheet: Sheet, findings: Findings) -> None:
    """Titles between groups of cards, stray remarks and a last row of sums are no cards."""
    if sum_in_last_row(sheet):
        help = "if it is a card, move it higher up"
        _leave_out(sheet, findings, [len(sheet.cards) - 1], "is a sum of the others", help)
    if not sheet.spreadsheet or len(sheet.columns) < 3:
        return
    filled: dict[int, list[Column]] = {}
    for column in sheet.columns:
        for row in column.cells:
            filled.setdefault(row, []).append(column)
    lone = {row: columns[0] for row, columns in sorted(filled.items()) if len(columns) == 1}
    names = [column for column in sheet.columns if column.heading.name in ("name", "id")]
    # One row in capitals may be a JOKER, but several that each lead a group are titles.
    leading = [row for row in lone if row + 1 in filled and row + 1 not in lone]
    capitals = [row for row in leading if lone[row].cells[row].isupper()]
    titles = set(capitals if len(capitals) > 1 else ())
    for row, column in lone.items():
        cell = column.cells[row]
        is_nameless = column not in names if names else bool(read_quantity(cell))
        if TITLE.fullmatch(cell) or is_nameless or column.heading.role == "notes":
            titles.add(row)
    help = "if it is a card, give it a name and another cell"
    _leave_out(sheet, findings, sorted(titles), "is taken as a title or a remark", help)


def _leave_out(sheet: Sheet, findings: Findings, rows: list[int], why: str, help: str) -> None:
    if 0 < len(rows) < len(sheet.cards):
        message = f"this row {why}, so it is left out{and_more(rows)}"
        findings.warn(message, sheet.cards[rows[0]], help)
        sheet.leave_out(set(rows))


def guess_copies(sheet: Sheet, findings: Findings) -> None:
    """Under headings that the fixed guess does not know. A `#` that repeats numbers no cards."""
    if sheet.with_role("copies"):
        return
    for column in sheet.spare:
        heading, cells = column.heading, column.cells.values()
        is_hash = heading.labels.get("") == "#" and len(set(cells)) < len(cells)
        is_hash = is_hash and bool(sheet.with_role("rules")) and fixed.is_few(column)
        if fixed.says_nothing(heading) and (is_hash or _is_copies(column)):
            fixed.take_as_copies(sheet, column, findings, is_sure=not is_hash)
            return


def _is_copies(column: Column) -> bool:
    name = column.heading.name
    return bool(COPIES.fullmatch(name) or fixed.QUANTITY.fullmatch(name)) and fixed.is_few(column)


def keep_copies_from_scoring(sheet: Sheet, findings: Findings) -> None:
    """When guesses are dropped, the copies must not become the deck's only category."""
    scores = [column for column in sheet.spare if fixed.holds_scores(column)]
    scores = [column for column in scores if column.heading.category is not False]
    if len(scores) == 1 and _is_copies(scores[0]) and not scores[0].heading.higher_wins:
        scores[0].heading.category = False


def guess_pictures(sheet: Sheet, findings: Findings) -> None:
    """The pictures in a workbook are those of the cards in whose rows they lie."""
    if not sheet.pictures:
        return
    if not sheet.with_role("picture"):
        empty = [c for c in sheet.spare if not c.cells and fixed.PICTURE.search(c.heading.name)]
        if not empty:
            heading = Heading("_pictures", sheet.cards[min(sheet.pictures)])
            sheet.columns += (empty := [Column(heading, {}, sheet.cards.__getitem__)])
        empty[0].heading.role = "picture"
    column = sheet.with_role("picture")[0]
    column.cells |= sheet.pictures
    message = f"the pictures in {len(sheet.pictures):,} of the rows are taken as those cards'"
    help = "if one is on the wrong card, move it so that its middle is in its card's row"
    findings.guess(message, column.heading.span, help)
