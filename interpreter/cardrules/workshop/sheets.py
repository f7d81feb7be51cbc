"""Writes any deck as the plain CSV that the workshop's grid edits: headings first, and commas."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from cardrules.api.rulebook import Rulebook
from cardrules.decks.deck import Deck
from cardrules.decks.sheet import BRACKETS, CAPTIONS, Heading, Sheet, one_word
from cardrules.workshop.folder import Folder


def is_plain(sheet: Sheet) -> bool:
    """Whether the grid can show its file, and write it back, just as it is."""
    spans = [column.heading.span for column in sheet.columns]
    if not spans or not spans[0].source.name.lower().endswith(".csv"):
        return False
    first = next(csv.reader(spans[0].source.lines[:1]), [])
    has_commas = sheet.decimal_point and len(first) > max(x.heading.place for x in sheet.columns)
    return has_commas and all(span.line == 1 for span in spans)


def as_csv(rows: Sequence[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def rows_of(deck: Deck, with_notes: bool = True) -> list[list[str]]:
    """Its headings, with remarks for all that the file said in other ways, and then its cards."""
    sheet = deck.sheet
    assert sheet
    columns = [each for each in sheet.columns if with_notes or each.heading.role != "notes"]
    cards = range(len(sheet.cards))
    rows = [[x.shown.get(card) or x.cells.get(card, "") for x in columns] for card in cards]
    return [[_heading(column.heading) for column in columns], *rows]


def _heading(heading: Heading) -> str:
    if heading.name in CAPTIONS:
        return heading.name.capitalize() + f" ({heading.language})" * bool(heading.language)
    # A remark cannot hold brackets or commas of its own.
    labels = {
        x: BRACKETS.sub("", text).replace(",", "").strip() for x, text in heading.labels.items()
    }
    label = labels.pop("", "")
    label = label if one_word(label) == heading.name else heading.name.capitalize()
    remarks = [
        heading.unit,
        "lower wins" * heading.lower_wins,
        "higher wins" * heading.higher_wins,
        "not a category" * (heading.category is False and not heading.role),
        f"as {heading.role}" if heading.role else "text" * heading.text,
        *(f"{language}: {text}" for language, text in labels.items() if text != label),
    ]
    said = ", ".join(filter(None, remarks))
    return label + f" ({said})" * bool(said)


def without_notes(folder: Folder, rulebook: Rulebook) -> dict[str, bytes]:
    """By name, each of the game's sheets that has private notes, written again without them."""
    return {
        name: as_csv(rows_of(deck, with_notes=False)).encode()
        for source, deck in rulebook.program.rules.decks.items()
        if any(field.role == "notes" for field in deck.fields.values())
        and (name := folder.name_of(rulebook.files.paths[source]))
    }
