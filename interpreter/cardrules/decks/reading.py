"""Reads a deck from YAML, JSON or a spreadsheet, and checks it against what the rules want.

    text --read_sheet--> Sheet --a guess--> Sheet that says all outright --read_deck--> Deck

Every format becomes a `Sheet` of text, so one piece of code decides what every cell means. It takes
nothing that the sheet does not say. Old saved games are read by it too, so what it accepts must
never change meaning: a better reading is a new guess, in `guessing/`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from math import fsum, isclose
from pathlib import Path

from cardrules.base import limits
from cardrules.base.bundled import WORKBOOK_SUFFIXES
from cardrules.base.problems import UNPRINTABLE, Label, Problem, Source, Span, closest, printable
from cardrules.base.stores import DISK, Store
from cardrules.decks.captions import read_captions
from cardrules.decks.columns import NO_SCORE, ColumnReader, ReadColumn
from cardrules.decks.csv_sheet import Splitter, read_csv
from cardrules.decks.deck import Card, Deck, Wanted
from cardrules.decks.limits import PICTURE_WARNINGS
from cardrules.decks.numbers import read_copies
from cardrules.decks.pictures import OPENING_BYTES, UnusablePicture, read_picture
from cardrules.decks.sheet import (
    CAPTIONS,
    Column,
    Findings,
    Heading,
    Sheet,
    and_more,
    one_word,
    shown,
)
from cardrules.decks.workbook import Workbook

# YAML takes some of these for line ends and others for letters; editors show them as spaces.
ODD_SPACES = re.compile("[\x0b\x0c\x85\xa0\u2028\u2029]")
CONTROL_CODES = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Text copied from a chat comes between two such lines.
FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
LOOKS_LIKE_YAML = re.compile(r"""\A\s*+[{\[]|^["']?cards["']? *:|^ *+- +\w+:""", re.M | re.I)
SUM = re.compile(r"(?:(?:grand )?totals?|sum|average|mean|cyfanswm):?", re.IGNORECASE)

# Gives a file's sheet, with its guesses made, from the kinds of the fields that the rules declare.
Reading = Callable[[Source, Mapping[str, str], Findings], Sheet]


def read_deck(
    source: Source,
    wanted: Sequence[Wanted],
    reading: Reading,
    folder: Path | None = None,
    store: Store = DISK,
    for_play: bool = True,
) -> Deck:
    """The deck, or a RulesError with every problem in it. `folder` is where its pictures are."""
    findings, by_name = Findings(for_play), {one_word(field.name): field for field in wanted}
    sheet = reading(source, {name: field.kind for name, field in by_name.items()}, findings)
    # Only play needs numbers. Otherwise a cell that is none is just shown as it is written.
    reader = ColumnReader(sheet, findings if for_play else Findings(False))
    columns = _checked_columns(sheet, findings)
    _settle_names(sheet, findings)
    fields = {
        column.heading.name: column
        for column in columns
        if column.heading.name not in CAPTIONS
        and (column.heading.name in by_name or column.heading.role not in ("copies", "picture"))
    }
    _check_wanted(sheet, by_name, fields, findings)
    # The order of a file's columns must not change the order of moves, and so the game.
    order = dict.fromkeys([*by_name, *sheet.order, *sorted(fields)])
    read = [reader.read(fields[name], by_name.get(name)) for name in order if name in fields]
    pictures = _pictures(sheet, folder, store, findings)
    cards = {
        row: Card(
            *caption,
            {column.field.name: column.values[row] for column in read},
            {column.field.name: column.written[row] for column in read if row in column.written},
            pictures.get(row, ""),
            sheet.rows[row] if sheet.rows else 0,
        )
        for row, caption in read_captions(sheet.columns, sheet.different, findings).items()
    }
    copies = _copies(sheet, findings)
    if not any(field.can_be_blank for field in wanted):
        _check_scoreless_rows(sheet, read, findings)
    _check_summary_row(sheet, read, findings)
    if findings.problems:
        raise findings.error()
    places = [sheet.originals.get(row, row) for row, n in enumerate(copies) for _ in range(n)]
    dealt = _numbered(map(cards.__getitem__, places), {c.id.casefold() for c in cards.values()})
    left_out = {row: cards[row] for row in sorted(cards.keys() - set(places))}
    return Deck(
        dealt,
        {column.field.name: column.field for column in read},
        folder,
        tuple(sorted(findings.notes, key=lambda note: (note.line, note.column))),
        sheet.has_names,
        store=store,
        sheet=sheet,
        places={card.id: place for card, place in zip(dealt, places, strict=True)}
        | {card.id: row for row, card in left_out.items()},
        left_out=tuple(left_out.values()),
    )


def read_sheet(
    source: Source,
    declared: Mapping[str, str],
    findings: Findings,
    otherwise: Splitter | None = None,
) -> Sheet:
    """The cells as they stand. `otherwise` may split a text that has no separators."""
    text = ODD_SPACES.sub(" ", source.text)
    if code := CONTROL_CODES.search(text):
        start = code.start()
        span = source.at(text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))
        findings.add("deck-value", _control_code(code[0]), span, "delete it")
        text = CONTROL_CODES.sub(" ", text)
    text, name = FENCE.sub("", text), source.name.lower()
    if isinstance(source, Workbook) or name.endswith(WORKBOOK_SUFFIXES):
        sheet = read_csv(source, text, declared, findings, None)
    elif name.endswith((".yaml", ".yml", ".json")) or (
        not name.endswith((".csv", ".tsv")) and LOOKS_LIKE_YAML.search(text)
    ):
        from cardrules.decks.yaml_sheet import read_yaml

        sheet = read_yaml(source, text, declared, findings)
    else:
        sheet = read_csv(source, text, declared, findings, otherwise)
    if isinstance(source, Workbook):
        source.add_looks(sheet, findings)
    if not sheet.cards:
        if findings.problems:
            raise findings.error()
        help = "list the cards under a row of headings" if sheet.spreadsheet else "list some"
        raise findings.fatal("deck-syntax", "this deck has no cards", source.at(), help)
    return sheet


def _settle_names(sheet: Sheet, findings: Findings) -> None:
    """Calls the column with the role of names `name`. Ids will do as names too."""
    if sheet.column("name") is None:
        for column in sheet.with_role("name")[:1]:
            column.heading.name = "name"
    if not (sheet.column("name") or sheet.column("id")):
        span = next((column.heading.span for column in sheet.columns), sheet.cards[0])
        help = "give each card a `name`"
        if sheet.spreadsheet:
            help = "start with a row of headings, and call the column of the cards' names `name`"
        raise findings.fatal("deck-field", "these cards have no `name`", span, help)


def _copies(sheet: Sheet, findings: Findings) -> list[int]:
    """How many there are of each row's card."""
    copies = [1] * len(sheet.cards)
    for column in sheet.with_role("copies")[:1]:
        otherwise = f"if it is a score, {sheet.remark('higher wins', 'category: true')}"
        for row, cell in column.cells.items():
            if (number := read_copies(cell)) is None:
                message = f"{sheet.cell_name(column, row)}, {shown(cell)}, is no number of copies"
                help = f"write a whole number, or nothing for one; {otherwise}"
                findings.add("deck-value", message, column.locate(row), help)
            copies[row] = 1 if number is None else number
        if sum(copies) > limits.DECK_CARDS:
            raise findings.too_many("cards", limits.DECK_CARDS, column.heading.span)
        if not any(copies):
            message = f"this deck has no cards, since every {column.label} is 0"
            raise findings.fatal("deck-value", message, column.heading.span, otherwise)
    return copies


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


def _pictures(
    sheet: Sheet, folder: Path | None, store: Store, findings: Findings
) -> dict[int, str]:
    """Each row's picture, with a warning for those that cannot be used."""
    if not (columns := sheet.with_role("picture")):
        return {}
    column = columns[0]
    pictures = {row: cell for row, cell in column.cells.items() if not NO_SCORE.fullmatch(cell)}
    first_rows = {cell: row for row, cell in reversed(pictures.items())}
    faults = []
    for cell in dict.fromkeys(pictures.values()):
        try:
            if folder:
                read_picture(folder, cell, OPENING_BYTES, store)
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
    if not sheet.with_role("rules") and (
        lacking := [row for row in rows if all(values[row] is None for values in scores)]
    ):
        message = "this row has no scores at all, but is taken as a card"
        message += and_more(lacking)
        findings.warn(message, sheet.cards[lacking[0]], "if it is a title or a remark, delete it")


def _check_summary_row(sheet: Sheet, read: list[ReadColumn], findings: Findings) -> None:
    """A last row of totals or averages is refused by its name, and warned of by its numbers."""
    help = "delete the row; if it is a card, move it higher up"
    if column := sum_in_last_row(sheet):
        message = "this last row looks like a sum of the others, not a card"
        findings.add("deck-value", message, column.locate(len(sheet.cards) - 1), help)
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
            findings.warn(message, sheet.cards[-1], help)


def sum_in_last_row(sheet: Sheet) -> Column | None:
    """The column in which a spreadsheet's last row has its only word, if that is like `Total`."""
    last = len(sheet.cards) - 1
    words = [column for column in sheet.columns if column.cells.get(last, "")[:1].isalpha()]
    is_sum = sheet.spreadsheet and len(words) == 1 and SUM.fullmatch(words[0].cells[last])
    return words[0] if is_sum else None


def _control_code(character: str) -> str:
    return f"there is an invisible control character here (U+{ord(character):04X})"


def _checked_columns(sheet: Sheet, findings: Findings) -> list[Column]:
    columns: dict[tuple[str, str], Column] = {}
    for column in sheet.columns:
        heading = column.heading
        first = columns.get((heading.name, heading.language))
        if not heading.name and sheet.spreadsheet and not heading.labels[""]:
            row, cell = next(iter(column.cells.items()), (0, ""))
            message = f"{shown(cell)} is in a column that has no heading"
            findings.add("deck-syntax", message, column.locate(row), "head it, or empty it")
        elif not heading.name:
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
                column.cells[card] = printable(cell)
        for card, text in column.shown.items():
            column.shown[card] = "\n".join(map(printable, text.split("\n")))
    return list(columns.values())


def _check_text(text: str, most: int, span: Span, findings: Findings) -> None:
    if len(text) > most:
        message = f"this is {len(text):,} characters long, and the limit is {most:,}"
        findings.add("limit", message, span, "shorten it")
    elif code := UNPRINTABLE.search(text):
        findings.add("deck-value", _control_code(code[0]), span, "delete it")


def _check_wanted(
    sheet: Sheet, wanted: dict[str, Wanted], fields: dict[str, Column], findings: Findings
) -> None:
    for name, field in wanted.items():
        if name in fields:
            continue
        slip = closest(name, (other for other in fields if other not in wanted))
        span = (fields[slip] if slip else sheet.columns[0]).heading.span
        if field.can_be_blank and field.blank is None and not slip and name not in CAPTIONS:
            # A field that can be `nothing` needs no column, if no card has it.
            fields[name] = Column(Heading(name, span), {}, sheet.columns[0].locate)
            continue
        help = f"add a column `{name}`" if sheet.spreadsheet else f"give every card `{name}`"
        if slip:
            help = f"if `{slip}` is meant to be it, call it `{name}`"
        message = f"the rules need `{field.name}`, which this deck does not have"
        if name in CAPTIONS:
            message = f"a deck file's `{name}` is no field, so the rules cannot declare it"
            help = 'take that line out; `card.name is "Otter"` works without it'
        label = Label(field.span, "the rules ask for it here")
        findings.add("deck-field", message, span, help, label)
