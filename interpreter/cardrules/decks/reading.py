"""Reads a deck from YAML, JSON or a spreadsheet, and checks it against what the rules want.

Every format becomes a `Sheet` of text, so one piece of code decides what every cell means.

A sheet is read with guesses (see `guesses.py`) or without. Without, it is read just as version 0.1
read it. Games saved by that version depend on this, so what it accepts must never change meaning.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, pairwise
from math import fsum, isclose
from pathlib import Path
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.bundled import WORKBOOK_SUFFIXES
from cardrules.base.problems import UNPRINTABLE, Label, Problem, RulesError, Source, Span, closest
from cardrules.decks import guesses
from cardrules.decks.captions import read_captions
from cardrules.decks.columns import NO_SCORE, ColumnReader, ReadColumn
from cardrules.decks.deck import Card, Deck, Wanted
from cardrules.decks.limits import PICTURE_WARNINGS
from cardrules.decks.numbers import read_quantity
from cardrules.decks.pictures import OPENING_BYTES, UnusablePicture, read_picture
from cardrules.decks.sheet import CAPTIONS, Column, Findings, Sheet, one_word, shown

# YAML takes some of these for line ends and others for letters; editors show them as spaces.
ODD_SPACES = re.compile("[\x0b\x0c\x85\xa0\u2028\u2029]")
CONTROL_CODES = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Text copied from a chat comes between two such lines.
FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
LOOKS_LIKE_YAML = re.compile(r"""\A\s*+[{\[]|^["']?cards["']? *:|^ *+- +\w+:""", re.M | re.I)


class _Extras(NamedTuple):
    """What the columns that are no fields say about each row."""

    copies: list[int]
    # The first row that says just the same, which is mostly the row itself.
    originals: list[int]
    pictures: dict[int, str]


def read_deck(
    source: Source, wanted: Sequence[Wanted], folder: Path | None = None, guessing: bool = True
) -> Deck:
    """The deck, or a RulesError with every problem in it. `folder` is where its pictures are."""
    try:
        return _read(source, wanted, folder, Findings(), guessing)
    except RulesError as error:
        if not guessing:
            raise
        # A guess must never stop a deck from loading.
        try:
            deck = _read(source, wanted, folder, Findings(), guessing=False)
        except RulesError:
            raise error from None
        return replace(deck, notes=(guesses_dropped(error.problems[0]),))


def guesses_dropped(cause: Problem) -> Problem:
    message = f"the deck is read with no guesses at its columns, since with them {cause.message}"
    return Problem("deck-guess", message, cause.span, cause.help, "warning")


def _read(
    source: Source,
    wanted: Sequence[Wanted],
    folder: Path | None,
    findings: Findings,
    guessing: bool,
) -> Deck:
    by_name = {one_word(field.name): field for field in wanted}
    sheet = _read_sheet(source, by_name, findings, guessing)
    if not sheet.cards:
        if findings.problems:
            raise findings.error()
        help = "list the cards under a row of headings" if sheet.spreadsheet else "list some"
        raise findings.fatal("deck-syntax", "this deck has no cards", source.at(), help)
    columns = _checked_columns(sheet, findings)
    fields = {c.heading.name: c for c in columns if c.heading.name not in CAPTIONS}
    reader = ColumnReader(sheet, fields.values(), findings, guessing)
    rows = list(range(len(sheet.cards)))
    extras = _Extras([1] * len(rows), rows, {})
    if guessing:
        extras = _guess_extras(sheet, fields, by_name, folder, findings)
        rows = sorted(set(extras.originals))
    spare = [column for name, column in fields.items() if name not in by_name]
    if names := _column_of_names(reader, spare, rows):
        del fields[names.heading.name]
        names.heading.name = "name"
    _check_wanted(sheet, by_name, fields, findings)
    # The order of a file's columns must not change the order of moves, and so the game.
    order = dict.fromkeys([*by_name, *sheet.order, *sorted(fields)])
    read = [reader.read(fields[name], by_name.get(name)) for name in order if name in fields]
    cards = {
        row: Card(
            *caption,
            {column.field.name: column.values[row] for column in read},
            {column.field.name: column.written[row] for column in read if row in column.written},
            extras.pictures.get(row, ""),
        )
        for row, caption in read_captions(columns, rows, findings, guessing).items()
    }
    _check_scoreless_rows(sheet, read, findings)
    _check_summary_row(sheet, read, findings)
    if findings.problems:
        raise findings.error()
    dealt = (
        cards[original]
        for original, copies in zip(extras.originals, extras.copies, strict=True)
        for _ in range(copies)
    )
    return Deck(
        _numbered(dealt, {card.id.casefold() for card in cards.values()}),
        {column.field.name: column.field for column in read},
        folder,
        tuple(sorted(findings.notes, key=lambda note: (note.line, note.column))),
    )


def _guess_extras(
    sheet: Sheet,
    fields: dict[str, Column],
    wanted: dict[str, Wanted],
    folder: Path | None,
    findings: Findings,
) -> _Extras:
    """Takes the columns of quantities and of pictures out of `fields`."""
    spare = [column for name, column in fields.items() if name not in wanted]
    declared = [column for name, column in fields.items() if name in wanted]
    guesses.guess_directions(sheet, spare, declared, findings)
    quantities, copies = guesses.guess_quantities(sheet, spare, findings)
    spare = [column for column in spare if column is not quantities]
    numbering = guesses.guess_row_numbers(sheet, spare, findings)
    pictures = guesses.guess_pictures(sheet, spare, findings)
    for column in filter(None, (quantities, pictures)):
        del fields[column.heading.name]
    telling = [c for c in sheet.columns if all(c is not d for d in (quantities, *numbering))]
    originals = _originals(sheet, telling, findings)
    return _Extras(copies, originals, _pictures(pictures, folder, findings) if pictures else {})


def _originals(sheet: Sheet, columns: list[Column], findings: Findings) -> list[int]:
    first: dict[tuple[str | None, ...], int] = {}
    originals = [
        first.setdefault(tuple(column.cells.get(row) for column in columns), row)
        for row in range(len(sheet.cards))
    ]
    if repeats := [row for row, original in enumerate(originals) if original != row]:
        message = "this card is the same as an earlier one, so it is taken as a copy"
        message += f", as are {len(repeats) - 1:,} more" * (len(repeats) > 1)
        findings.guess(message, sheet.cards[repeats[0]], "if it is there by mistake, delete it")
    return originals


def _numbered(cards: Iterable[Card], taken: set[str]) -> tuple[Card, ...]:
    """Later copies of `otter` are `otter-2`, `otter-3` and so on, but for ids that are `taken`."""
    numbers: dict[str, count[int]] = {}
    numbered = []
    for card in cards:
        if card.id in numbers:
            ids = (f"{card.id}-{number}" for number in numbers[card.id])
            card = replace(card, id=next(id for id in ids if id.casefold() not in taken))
        else:
            numbers[card.id] = count(2)
        numbered.append(card)
    return tuple(numbered)


def _pictures(column: Column, folder: Path | None, findings: Findings) -> dict[int, str]:
    """Each row's picture, with a warning for those that cannot be used."""
    pictures = {row: cell for row, cell in column.cells.items() if not NO_SCORE.fullmatch(cell)}
    first_rows = {cell: row for row, cell in reversed(pictures.items())}
    faults = []
    for cell in dict.fromkeys(pictures.values()):
        try:
            if folder:
                read_picture(folder, cell, OPENING_BYTES)
        except UnusablePicture as fault:
            faults.append((cell, fault))
    for number, (cell, why) in enumerate(faults[:PICTURE_WARNINGS], 1):
        message = f"{shown(cell)} {why.why}, so the card is drawn without it"
        if number == PICTURE_WARNINGS < len(faults):
            message += f"; {len(faults) - number:,} more pictures cannot be used either"
        span = column.locate(first_rows[cell])
        findings.notes.append(Problem("deck-picture", message, span, why.help, "warning"))
    return pictures


def _check_scoreless_rows(sheet: Sheet, read: list[ReadColumn], findings: Findings) -> None:
    """A footnote, or a title between two groups of cards, would pass for a card with no scores."""
    scores = [column.values for column in read if column.field.category]
    rows = range(len(sheet.cards) if len(scores) > 1 else 0)
    if lacking := [row for row in rows if all(values[row] is None for values in scores)]:
        message = "this row has no scores at all, but is taken as a card"
        message += f", as are {len(lacking) - 1:,} more" * (len(lacking) > 1)
        help = "if it is a title or a remark, delete it"
        span = sheet.cards[lacking[0]]
        findings.notes.append(Problem("deck-guess", message, span, help, "warning"))


def _check_summary_row(sheet: Sheet, read: list[ReadColumn], findings: Findings) -> None:
    """A last row of totals or averages is known by its numbers, whatever it is called."""
    columns = [column.values for column in read if column.field.category]
    scores = [[x for x in values if isinstance(x, int | float)] for values in columns if values[-1]]
    scores = [numbers for numbers in scores if len(set(numbers[:-1])) > 2]
    for name in ("total", "average"):
        fitting = sum(
            isclose(last * (1 if name == "total" else len(rest)), fsum(rest), rel_tol=0.005)
            for *rest, last in scores
        )
        if sheet.spreadsheet and fitting >= 2 and 2 * fitting > len(scores):
            message = f"this row looks like the {name} of the others, but is taken as a card"
            help = "delete the row; if it is a card, move it higher up"
            findings.notes.append(Problem("deck-guess", message, sheet.cards[-1], help, "warning"))


def _read_sheet(
    source: Source, wanted: dict[str, Wanted], findings: Findings, guessing: bool
) -> Sheet:
    text = ODD_SPACES.sub(" ", source.text)
    if code := CONTROL_CODES.search(text):
        start = code.start()
        span = source.at(text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))
        raise findings.fatal("deck-syntax", _control_code(code[0]), span, "delete it")
    text = FENCE.sub("", text) if guessing else text
    ending = source.name.lower().rpartition(".")[2]
    is_table = ending in ("csv", "tsv") or (guessing and f".{ending}" in WORKBOOK_SUFFIXES)
    if ending in ("yaml", "yml", "json") or (not is_table and LOOKS_LIKE_YAML.search(text)):
        from cardrules.decks.yaml_sheet import read_yaml

        return read_yaml(source, text, findings, guessing)
    from cardrules.decks.csv_sheet import read_csv

    return read_csv(source, text, {"id", "name", *wanted}, findings, guessing)


def _control_code(character: str) -> str:
    return f"there is an invisible control character here (U+{ord(character):04X})"


def _checked_columns(sheet: Sheet, findings: Findings) -> list[Column]:
    columns: dict[tuple[str, str], Column] = {}
    for column in sheet.columns:
        heading = column.heading
        first = columns.get((heading.name, heading.language))
        if not heading.name:
            message = "this field's name has no letters in it"
            findings.add("deck-field", message, heading.span, "name it with a word")
        elif first:
            message = f"two columns are called {shown(heading.name)}"
            label = Label(first.heading.span, "the first is here")
            findings.add("deck-duplicate", message, heading.span, "rename or drop one", label)
        else:
            columns[heading.name, heading.language] = column
        for text in dict.fromkeys((*heading.labels.values(), heading.unit)):
            _check_text(text, limits.NAME_LENGTH, heading.span, findings)
        most = limits.NAME_LENGTH if heading.name in ("id", "name") else limits.TEXT_LENGTH
        for card, cell in column.cells.items():
            if len(cell) > most or not cell.isprintable():
                _check_text(cell, most, column.locate(card), findings)
    return list(columns.values())


def _check_text(text: str, most: int, span: Span, findings: Findings) -> None:
    if len(text) > most:
        message = f"this is {len(text):,} characters long, and the limit is {most:,}"
        findings.add("limit", message, span, "shorten it")
    elif code := UNPRINTABLE.search(text):
        findings.add("deck-value", _control_code(code[0]), span, "delete it")


def _column_of_names(reader: ColumnReader, spare: list[Column], rows: list[int]) -> Column | None:
    """The column to take as the names, if none is headed `name`."""
    sheet, findings = reader.sheet, reader.findings
    headings = {column.heading.name for column in sheet.columns}
    if "name" in headings:
        return None
    texts = [column for column in spare if reader.kind_of(column) == "text"]
    if reader.guessing:
        texts = [column for column in texts if column.heading.category is not False]
    if "id" in headings:
        # Ids will do as names, so only a heading that suggests names, or the next column, is taken.
        following = [b for a, b in pairwise(sheet.columns) if a.heading.name == "id"]
        least = {column.heading.name: 0 for column in following}
        likely = [c for c in texts if guesses.name_likelihood(c) >= least.get(c.heading.name, 1)]
        if reader.guessing:
            return guesses.guess_names(likely, rows, findings, has_ids=True)
        return None
    distinct = [c for c in texts if len(set(c.cells.values())) == len(sheet.cards)]
    distinct = [c for c in distinct if c.heading.name == "enw"] or distinct
    # Numbers among the headings mean that there are none, and the first card was taken for them.
    headed = not any(read_quantity(c.heading.labels.get("", "")) for c in sheet.columns)
    if reader.guessing:
        likely = [column for column in texts if headed or guesses.name_likelihood(column) > 0]
        if names := guesses.guess_names(likely, rows, findings):
            return names
    elif headed and len(distinct) == 1:
        return distinct[0]
    span = next((c.heading.span for c in (*distinct, *texts, *sheet.columns)), sheet.cards[0])
    help = "give each card a `name`"
    if sheet.spreadsheet:
        help = "start with a row of headings, and call the column of the cards' names `name`"
    raise findings.fatal("deck-field", "these cards have no `name`", span, help)


def _check_wanted(
    sheet: Sheet, wanted: dict[str, Wanted], fields: dict[str, Column], findings: Findings
) -> None:
    for name, field in wanted.items():
        if name in fields:
            continue
        slip = closest(name, (other for other in fields if other not in wanted))
        span = (fields[slip] if slip else sheet.columns[0]).heading.span
        help = f"add a column `{name}`" if sheet.spreadsheet else f"give every card `{name}`"
        if slip:
            help = f"if `{slip}` is meant to be it, call it `{name}`"
        message = f"the rules need `{field.name}`, which this deck does not have"
        if name in CAPTIONS:
            message = f"a deck file's `{name}` is no field, so the rules cannot declare it"
            help = 'take that line out; rules name a card in quotes, as in `card is "Otter"`'
        label = Label(field.span, "the rules ask for it here")
        findings.add("deck-field", message, span, help, label)
