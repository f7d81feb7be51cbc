"""Reads a deck from YAML or from a spreadsheet's CSV, and checks it against what the rules want.

Either format becomes a `Sheet` of text, so one piece of code decides what every cell means.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from cardrules import limits
from cardrules.cards.columns import ColumnReader
from cardrules.cards.deck import Card, Deck, Wanted
from cardrules.cards.numbers import read_quantity
from cardrules.cards.sheet import CAPTIONS, Column, Findings, Sheet, one_word, shown
from cardrules.problems import UNPRINTABLE, Label, Source, Span, closest

# YAML takes some of these for line ends and others for letters; editors show them as spaces.
ODD_SPACES = re.compile("[\x0b\x0c\x85\xa0\u2028\u2029]")
CONTROL_CODES = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
LOOKS_LIKE_YAML = re.compile(r"""\A\s*+[{\[]|^["']?cards["']? *:|^ *+- +\w+:""", re.M | re.I)
NOT_IN_AN_ID = re.compile(r"""[\s,"'‘’“”`]""")
LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


def read_deck(source: Source, wanted: Sequence[Wanted]) -> Deck:
    """The deck, or a RulesError with every problem in it."""
    findings = Findings()
    by_name = {one_word(field.name): field for field in wanted}
    sheet = _read_sheet(source, by_name, findings)
    if not sheet.cards:
        if findings.problems:
            raise findings.error()
        help = "list the cards under a row of headings" if sheet.spreadsheet else "list some"
        raise findings.fatal("deck-syntax", "this deck has no cards", source.at(), help)
    columns = _checked_columns(sheet, findings)
    fields = {c.heading.name: c for c in columns if c.heading.name not in CAPTIONS}
    reader = ColumnReader(sheet, fields.values(), findings)
    if not any(column.heading.name in ("id", "name") for column in columns):
        spare = [column for name, column in fields.items() if name not in by_name]
        names = _column_of_names(sheet, [c for c in spare if reader.kind_of(c) == "text"], findings)
        del fields[names.heading.name]
        names.heading.name = "name"
    _check_wanted(sheet, by_name, fields, findings)
    # The order of a file's columns must not change the order of moves, and so the game.
    order = dict.fromkeys([*by_name, *sheet.order, *sorted(fields)])
    read = [reader.read(fields[name], by_name.get(name)) for name in order if name in fields]
    cards = tuple(
        Card(id, names, about, {field.name: values[card] for field, values in read})
        for card, (id, names, about) in enumerate(_captions(sheet, columns, findings))
    )
    if findings.problems:
        raise findings.error()
    return Deck(cards, {field.name: field for field, _ in read})


def _read_sheet(source: Source, wanted: dict[str, Wanted], findings: Findings) -> Sheet:
    text = ODD_SPACES.sub(" ", source.text)
    if code := CONTROL_CODES.search(text):
        start = code.start()
        span = source.at(text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))
        raise findings.fatal("deck-syntax", _control_code(code[0]), span, "delete it")
    ending = source.name.lower().rpartition(".")[2]
    if ending in ("yaml", "yml", "json") or (
        ending not in ("csv", "tsv") and LOOKS_LIKE_YAML.search(text)
    ):
        from cardrules.cards.yaml_sheet import read_yaml

        return read_yaml(source, text, findings)
    from cardrules.cards.csv_sheet import read_csv

    return read_csv(source, text, {"id", "name", *wanted}, findings)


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


def _column_of_names(sheet: Sheet, texts: list[Column], findings: Findings) -> Column:
    """With no `name`, the one column of text that differs on every card must be the names."""
    distinct = [c for c in texts if len(set(c.cells.values())) == len(sheet.cards)]
    distinct = [c for c in distinct if c.heading.name == "enw"] or distinct
    # Numbers among the headings mean that there are none, and the first card was taken for them.
    headed = not any(read_quantity(c.heading.labels.get("", "")) for c in sheet.columns)
    if headed and len(distinct) == 1:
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
        label = Label(field.span, "the rules ask for it here")
        findings.add("deck-field", message, span, help, label)


def _captions(
    sheet: Sheet, columns: list[Column], findings: Findings
) -> list[tuple[str, dict[str, str], dict[str, str]]]:
    """Each card's id, names and about lines."""
    ids, names, abouts = ([c for c in columns if c.heading.name == name] for name in CAPTIONS)
    taken: dict[str, tuple[Column, int]] = {}
    captions = []
    for card in range(len(sheet.cards)):
        named, about = _by_language(names, card), _by_language(abouts, card)
        giver = next((c for c in (*ids, *names) if card in c.cells), (*names, *ids)[0])
        given = giver.heading.name == "id"
        id = giver.cells.get(card, "") if given else _slug(named.get("", ""))
        first, earlier = taken.setdefault(id.casefold(), (giver, card))
        if not id:
            message = "no id can be made from this name" if named else "this card has no name"
            help = "give the card an `id`" if named else "give it a `name`, or take it out"
            findings.add("deck-value", message, giver.locate(card), help)
        elif NOT_IN_AN_ID.search(id):
            message = f"the id {shown(id)} has a space, a comma or a quote mark in it"
            help = f"an id is typed in moves, so write it as one word: {shown(_slug(id))}"
            findings.add("deck-value", message, giver.locate(card), help)
        elif earlier != card:
            help = "change one id" if given else "rename one, or give each an `id` of its own"
            label = Label(first.locate(earlier), "the first is here")
            message = f"two cards are called {shown(id)}"
            findings.add("deck-duplicate", message, giver.locate(card), help, label)
        captions.append((id, named or {"": id}, about))
    return captions


def _by_language(columns: list[Column], card: int) -> dict[str, str]:
    texts = {c.heading.language: c.cells[card] for c in columns if card in c.cells}
    if texts and "" not in texts:
        texts[""] = texts.get("en") or texts[min(texts)]
    return texts


def _slug(name: str) -> str:
    """`Siôn's Cat` as `sions-cat`, which any keyboard can type."""
    plain = LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", name[: limits.NAME_LENGTH]))
    return one_word(unicodedata.normalize("NFC", plain), "-")
