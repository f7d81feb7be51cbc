"""The guesses that saved games rest on. NEVER CHANGE WHAT THEY TAKE: add a guess beside them.

    #,Animal,Qty,Weight (kg ↓),Photo          `#` numbers the rows, so is no category
    1,Otter,3,9,otter.png                     `Animal` holds the names
    2,Heron,,2,heron.png                      `Qty` gives three otters and one heron
                                              the lowest `Weight` wins
                                              `Photo` holds the pictures

A save of version 2 holds a sheet's text, and is read with just these. They pass over the columns
that the rules declare, and those that a remark or an earlier guess has given a role.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise

from cardrules.base import limits
from cardrules.base.bundled import WORKBOOK_SUFFIXES
from cardrules.base.problems import closest
from cardrules.decks.captions import by_language, slug
from cardrules.decks.columns import NO_SCORE, kind_of
from cardrules.decks.numbers import read_copies, read_quantity, read_year
from cardrules.decks.pictures import ADDRESS
from cardrules.decks.sheet import (
    Column,
    Findings,
    Heading,
    Sheet,
    and_more,
    read_heading,
    shown,
    tidy,
)

QUANTITY = re.compile(
    r"qty|qnty|quantit(?:y|ies)|(?:(?:number|num|no)_)?(?:of_)?copies|(?:number|no)_of_cards"
    r"|(?:card|copy|deck|print)_(?:count|qty|quantity)|(?:qty|quantity|count|copies|number)_in_deck"
    r"|cop[iï]au|nifer_(?:y_|o_)?(?:[cg]op[iï]au|[cg]ardiau)|sawl_(?:copi|cerdyn)"
)
# These could be scores too, so they are quantities only if every cell is a small whole number.
PERHAPS_QUANTITY = re.compile(r"count|amount|how_many|nifer|sawl(?:_un)?|faint|swm")
USUAL_COPIES = 30

ROW_NUMBER = re.compile(
    r"(?:card|row|item|serial|ref|s|sr|sl)_?(?:no|nr|num|number|index)|no|nr|nº|row|index|idx|ref"
    r"|serial|unnamed_0|\w+_id|(?:card|row|u)id|rhif_(?:y_)?(?:cerdyn|rhes)|rhes|mynegai"
)
# These could be scores too, so they are row numbers only if they leave no number out.
PERHAPS_ROW_NUMBER = re.compile(r"number|num|n|rhif|card|item|order|key|code")
WHOLE = re.compile(r"#?([0-9]{1,15})(?:[.,]0{0,2})?")

SHARE = re.compile(r"-?(?:0|1|0\.[0-9]+)")

PICTURE = re.compile(r"image|img|picture|pic|photo|art|icon|illustration|llun|delwedd|ffoto")
PICTURE_FILE = re.compile(r".\.(?:png|jpe?g|webp|svg|gif|bmp|tiff?|heic|avif)$", re.IGNORECASE)

# Headings of a column of names, likeliest first.
NAMES = (
    re.compile(r"enw"),
    re.compile(r"(?:card_?)?(?:name|title)s?|teitl|enwr_cerdyn"),
    re.compile(r"card|cerdyn|character|cymeriad|(?!file|image)\w+_name|(?:name|enw)_\w+"),
)
UNLIKELY_NAMES = re.compile(
    r"(?:\w+_)?(?:code|cod|key|ref|slug|url|link|description|disgrifiad|text|notes?|story|stori)"
)

DOWN_ARROWS = "↓⬇▼▾⇩🔻🔽"
ARROWS = re.compile(f"[{DOWN_ARROWS}↑⬆▲▴⇧🔺🔼]\ufe0f?")
LOW = ("low", "lower", "lowest", "isel", "is", "isaf")
HIGH = ("high", "higher", "highest", "uchel", "uwch", "uchaf")
# Words in Unicode's names for symbols that an id can do without: `♀` is FEMALE SIGN.
FILLER = re.compile(r"\b(?:SIGN|MARK|SYMBOL|SUIT)\b")


def says_nothing(heading: Heading) -> bool:
    """Whether the heading has no remark, which would overrule a guess."""
    return heading.category is None and not (
        heading.text or heading.unit or heading.lower_wins or heading.higher_wins
    )


def if_a_score(sheet: Sheet) -> str:
    return f"if it is a score, {sheet.remark('higher wins', 'category: true')}"


def guess_blanks(sheet: Sheet, findings: Findings) -> None:
    """JSON's `null` is a blank. Programs often save their row numbers first, under no heading."""
    if sheet.cards[0].source.name.endswith(".json"):
        drop_nulls(sheet, findings)
    for first in sheet.columns[:1]:
        is_whole = sum(map(str.isdigit, first.cells.values())) == len(sheet.cards)
        if is_whole and first.heading.labels == {"": ""} and not sheet.column("number"):
            first.heading = read_heading("#", first.heading.span)


def drop_nulls(sheet: Sheet, findings: Findings) -> None:
    for column in sheet.columns:
        column.cells = {row: cell for row, cell in column.cells.items() if row not in column.nulls}


def guess_percentages(sheet: Sheet, findings: Findings) -> None:
    """For a workbook, where a cell that means 58% may hold 0.58."""
    is_workbook = sheet.cards[0].source.name.lower().endswith(WORKBOOK_SUFFIXES)
    for column in sheet.scorable * is_workbook:
        heading = column.heading
        cells = {row: cell for row, cell in column.cells.items() if any(map(str.isdigit, cell))}
        are_shares = all(map(SHARE.fullmatch, cells.values())) and "." in "".join(cells.values())
        if are_shares and "%" in heading.unit + heading.labels.get("", ""):
            column.cells |= {row: f"{100 * float(cell):.12g}" for row, cell in cells.items()}
            column.shown = {}
            message = f"the cells of {column.label} are taken as percentages: 0.5 is 50%"
            findings.guess(message, heading.span, "if 0.5 is 0.5%, write `per cent` for the `%`")


def guess_directions(sheet: Sheet, findings: Findings) -> None:
    """`(low)` or `↓` makes the lowest win."""
    for column in sheet.scorable:
        heading = column.heading
        is_low = _hints_low(heading)
        remarks = (tidy(ARROWS.sub("", remark)) for remark in heading.unit.split(", "))
        heading.unit = ", ".join(r for r in remarks if r and r.lower() not in (*LOW, *HIGH))
        heading.labels = {code: tidy(ARROWS.sub("", text)) for code, text in heading.labels.items()}
        if is_low:
            heading.lower_wins = True
            help = f"if the highest wins, {sheet.remark('higher wins', 'lower_wins: false')}"
            findings.guess(f"the lowest {column.label} wins", heading.span, help)
    for column in sheet.columns:
        if column.heading.name in sheet.declared and _hints_low(column.heading):
            message = f"the highest {column.label} wins: a field of the rules is not guessed at"
            help = f"if the lowest wins, {sheet.remark('lower wins', 'lower_wins: true')}"
            findings.guess(message, column.heading.span, help)


def _hints_low(heading: Heading) -> bool:
    if heading.lower_wins or heading.higher_wins or heading.text or heading.category is False:
        return False
    written = heading.labels.get("", "") + heading.unit
    remarks = heading.unit.lower().split(", ")
    return any(arrow in written for arrow in DOWN_ARROWS) or any(r in LOW for r in remarks)


def guess_copies(sheet: Sheet, findings: Findings) -> None:
    plain = [column for column in sheet.spare if says_nothing(column.heading)]
    likely = [c for c in plain if QUANTITY.fullmatch(c.heading.name)]
    likely += [c for c in plain if PERHAPS_QUANTITY.fullmatch(c.heading.name) and is_few(c)]
    if likely and not sheet.with_role("copies"):
        take_as_copies(sheet, likely[0], findings, bool(QUANTITY.fullmatch(likely[0].heading.name)))


def take_as_copies(sheet: Sheet, column: Column, findings: Findings, is_sure: bool) -> None:
    column.heading.role = "copies"
    counts = [read_copies(column.cells.get(row, "1")) for row in range(len(sheet.cards))]
    total = sum(1 if count is None else count for count in counts)
    message = f"{column.label} is taken as the number of copies, making {total:,} cards"
    message += f" and leaving out {counts.count(0):,}" * (0 in counts)
    if 0 in counts and not is_sure:
        # A card must not vanish on so weak a guess.
        findings.warn(message, column.heading.span, f"if so, head it `Copies`; {if_a_score(sheet)}")
    else:
        confirm = "; if it is right, `(as copies)`" * bool(sheet.spreadsheet)
        findings.guess(message, column.heading.span, if_a_score(sheet) + confirm)


def is_few(column: Column) -> bool:
    counts = list(map(read_copies, column.cells.values()))
    return bool(counts) and all(count is not None and count <= USUAL_COPIES for count in counts)


def guess_numbering(sheet: Sheet, findings: Findings) -> None:
    """A column that only numbers the cards is no category."""
    for column in sheet.spare:
        heading, cells = column.heading, column.cells.values()
        numbers = sorted(int(whole[1]) for cell in cells if (whole := WHOLE.fullmatch(cell)))
        if not numbers or not says_nothing(heading):
            continue
        counts_up = numbers[0] < 2 and numbers == [*range(numbers[0], numbers[0] + len(cells))]
        if (
            heading.labels.get("", "").endswith(("#", "№"))
            or ROW_NUMBER.fullmatch(heading.name)
            or (PERHAPS_ROW_NUMBER.fullmatch(heading.name) and counts_up)
        ):
            heading.role, heading.category = "numbering", False
            message = f"{column.label} is taken as the cards' numbering, so it is no category"
            findings.guess(message, heading.span, if_a_score(sheet))


def guess_pictures(sheet: Sheet, findings: Findings) -> None:
    likely: list[tuple[bool, bool, int, Column]] = []
    for column in sheet.spare:
        cells, is_headed = column.cells.values(), PICTURE.search(column.heading.name)
        files = sum(bool(PICTURE_FILE.search(cell)) for cell in cells)
        addresses = sum(bool(ADDRESS.match(cell)) for cell in cells)
        enough = files or 2 * addresses > len(cells) if is_headed else 2 * files > len(cells)
        if enough and not column.heading.text:
            likely.append((bool(addresses), not is_headed, len(likely), column))
    if likely and not sheet.with_role("picture"):
        column = min(likely)[-1]
        column.heading.role = "picture"
        message = f"{column.label} is taken as the cards' pictures"
        help = f"if it is only text, {sheet.remark('text', 'text: true')}"
        findings.guess(message, column.heading.span, help)


def guess_repeats(sheet: Sheet, findings: Findings) -> None:
    """A row that repeats another, but for its number or its quantity, is a copy."""
    telling = [c.cells for c in sheet.columns if c.heading.role not in ("copies", "numbering")]
    first: dict[tuple[str | None, ...], int] = {}
    for row in range(len(sheet.cards)):
        if (original := first.setdefault(tuple(cells.get(row) for cells in telling), row)) != row:
            sheet.originals[row] = original
    if repeats := list(sheet.originals):
        message = "this card is the same as an earlier one, so it is taken as a copy"
        message += and_more(repeats)
        findings.guess(message, sheet.cards[repeats[0]], "if it is there by mistake, delete it")


def holds_scores(column: Column) -> bool:
    return kind_of(column, NO_SCORE, len(_years(column.heading, column.cells))) == "number"


def guess_names(sheet: Sheet, findings: Findings) -> None:
    """The likeliest column of text, by its heading and then by its place."""
    if sheet.column("name") or sheet.with_role("name"):
        return
    texts = [c for c in sheet.spare if c.heading.category is not False and not holds_scores(c)]
    ids, rows = sheet.column("id"), sheet.different
    if ids:
        # Ids will do as names, so only a heading that suggests names, or the next column, is taken.
        following = [after for before, after in pairwise(sheet.columns) if before is ids]
        texts = [c for c in texts if _name_likelihood(c) >= (0 if c in following else 1)]
    elif not is_headed(sheet):
        texts = [column for column in texts if _name_likelihood(column) > 0]

    def tells_apart(column: Column) -> bool:
        names = {column.cells.get(row, "") for row in rows} - {""}
        return len(names) == len(rows) and max(map(len, names)) <= limits.NAME_LENGTH

    # A column headed `Title` with a slip in it is still the names, and the slip is then reported.
    if usable := [c for c in texts if tells_apart(c) or _name_likelihood(c) > 1]:
        column = max(
            usable, key=lambda c: (_name_likelihood(c) >= 0, tells_apart(c), _name_likelihood(c))
        )
        column.heading.role = "name"
        # `Enw` is the Welsh for `name`, so is no guess where nothing else could name the cards.
        if ids or column.heading.name != "enw":
            message = f"{column.label} is taken as the cards' names"
            help = "if another column is, head that one `name`"
            findings.guess(message, column.heading.span, help)


def take_only_text_as_names(sheet: Sheet, findings: Findings) -> None:
    """All that is assumed when every guess is dropped."""
    texts = [column for column in sheet.spare if kind_of(column) == "text"]
    distinct = [c for c in texts if len(set(c.cells.values())) == len(sheet.cards)]
    distinct = [c for c in distinct if c.heading.name == "enw"] or distinct
    if len(distinct) == 1 and is_headed(sheet) and not (sheet.column("name") or sheet.column("id")):
        distinct[0].heading.role = "name"


def is_headed(sheet: Sheet) -> bool:
    """Numbers among the headings mean that there are none, and a card was taken for them."""
    return not any(read_quantity(c.heading.labels.get("", "")) for c in sheet.columns)


def _name_likelihood(column: Column) -> int:
    """Positive for a heading that suggests names, and negative for one that suggests otherwise."""
    name = column.heading.name
    places = (place for place, pattern in enumerate(NAMES) if pattern.fullmatch(name))
    return len(NAMES) - next(places, len(NAMES) + bool(UNLIKELY_NAMES.fullmatch(name)))


def guess_scores(sheet: Sheet, findings: Findings) -> None:
    """Among scores, a blank or `n/a` is no score, and `500 BC` is a year."""
    otherwise = f"or, if it is no score, {sheet.remark('text', 'text: true')}"
    for column in sheet.scorable:
        if column.heading.category is False or not holds_scores(column):
            continue
        column.heading.category = True
        if is_slip(sheet, column):
            continue
        cells = {row: cell for row, cell in column.cells.items() if not NO_SCORE.fullmatch(cell)}
        rows = [row for row in range(len(sheet.cards)) if row not in column.numbers]
        if lacking := [row for row in rows if row not in cells]:
            column.numbers |= dict.fromkeys(lacking)
            who = "this card has" if len(lacking) == 1 else f"{len(lacking):,} cards have"
            message = f"{who} no `{column.heading.name}`, and will lose to any score there"
            findings.guess(message, column.locate(lacking[0]), f"fill it in; {otherwise}")
        column.numbers |= (years := _years(column.heading, cells))
        if with_eras := [row for row in years if not cells[row].isdigit()]:
            row = min(with_eras, key=years.__getitem__)
            message = f"{shown(cells[row])} is taken as a year, and counts as {years[row]}"
            findings.guess(message, column.locate(row), f"write plain numbers; {otherwise}")


def is_slip(sheet: Sheet, column: Column) -> bool:
    """Whether this is a key that a few cards have in place of one spelt much like it."""
    if sheet.spreadsheet or 2 * len(column.cells) >= len(sheet.cards):
        return False
    others = (c for c in sheet.columns if c.cells.keys().isdisjoint(column.cells))
    return bool(closest(column.heading.name, (other.heading.name for other in others)))


def _years(heading: Heading, cells: dict[int, str]) -> dict[int, int]:
    """The cells that are years, by row, if some have an era. If all end in one, it is a unit."""
    if all(map(str.isdigit, cells.values())):
        return {}
    if heading.unit.lower() not in ("", "year", "ad", "ce", "blwyddyn", "oc", "bc/ad"):
        return {}
    years = {row: year for row, cell in cells.items() if (year := read_year(cell))}
    eras = {era for _, era in years.values()}
    is_unit = len(eras) == 1 and all(cells[row][0].isdigit() for row in years)
    # A lower-case `cc` is the size of an engine.
    if is_unit or not eras - {"", "cc"}:
        return {}
    return {row: year for row, (year, _) in years.items()}


def guess_ids(sheet: Sheet, findings: Findings) -> None:
    """Gives ids where different names would have one id, or none: `Wisp♀` is `wisp-female`."""
    columns, given = name_columns(sheet), sheet.column("id")
    rows = [row for row in sheet.different if not (given and row in given.cells)]
    names = {row: by_language(columns, row).get("", "") for row in rows}
    slugs = {row: slug(name) for row, name in names.items()}
    alike = defaultdict(set)
    for row, id in slugs.items():
        alike[id].add(names[row].casefold())
    clashing = [row for row, id in slugs.items() if len(alike[id]) > 1 or not id]
    taken = {id for id, spellings in alike.items() if len(spellings) == 1}
    ids: dict[str, str] = {"": ""}
    for name in (names[row].casefold() for row in clashing):
        if name not in ids:
            ids[name] = unused(slug(spelt_out(name)) or "card", taken)
    changed = {row: id for row in clashing if (id := ids[names[row].casefold()]) != slugs[row]}
    if changed:
        id_column(sheet).cells |= changed
        row = min(changed)
        message = f"{shown(names[row])} is a card of its own, with the id {shown(changed[row])}"
        help = "to make it a copy of another, spell both alike; an `id` column chooses its id"
        findings.guess(message, columns[0].locate(row), help)


def name_columns(sheet: Sheet) -> list[Column]:
    return [c for c in sheet.columns if c.heading.name == "name"] or sheet.with_role("name")[:1]


def id_column(sheet: Sheet) -> Column:
    """It is added if the sheet has none."""
    if (column := sheet.column("id")) is None:
        names = name_columns(sheet)[0]
        sheet.columns.append(column := Column(Heading("id", names.heading.span), {}, names.locate))
    return column


def unused(id: str, taken: set[str]) -> str:
    """The id, or it with a number after it, which is then added to those that are `taken`."""
    found, number = id, 1
    while found.casefold() in taken:
        number += 1
        found = f"{id}-{number}"
    taken.add(found.casefold())
    return found


def spelt_out(text: str) -> str:
    return "".join(
        f" {FILLER.sub('', unicodedata.name(letter, ''))} "
        if unicodedata.category(letter)[0] in "SP" and letter not in "-'’.,()"
        else letter
        for letter in text
    )


GUESSES = (
    *(guess_blanks, guess_percentages, guess_directions, guess_copies, guess_numbering),
    *(guess_pictures, guess_repeats, guess_names, guess_scores, guess_ids),
)
