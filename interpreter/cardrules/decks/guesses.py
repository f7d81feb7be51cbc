"""Guesses what a sheet's columns are for, where its headings do not say in so many words.

    #,Animal,Qty,Weight (kg ↓),Photo          `#` numbers the rows, so is no category
    1,Otter,3,9,otter.png                     `Animal` holds the names
    2,Heron,,2,heron.png                      `Qty` gives three otters and one heron
                                              the lowest `Weight` wins
                                              `Photo` holds the pictures

Each function is given only the columns that the rules do not declare, and leaves a note that says
what it guessed and how to overrule it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from cardrules.base import limits
from cardrules.base.problems import Problem
from cardrules.decks.pictures import ADDRESS
from cardrules.decks.sheet import Column, Findings, Heading, Sheet, shown, tidy

QUANTITY = re.compile(
    r"qty|qnty|quantit(?:y|ies)|(?:(?:number|num|no)_)?(?:of_)?copies|(?:number|no)_of_cards"
    r"|(?:card|copy|deck|print)_(?:count|qty|quantity)|(?:qty|quantity|count|copies|number)_in_deck"
    r"|cop[iï]au|nifer_(?:y_|o_)?(?:[cg]op[iï]au|[cg]ardiau)|sawl_(?:copi|cerdyn)"
)
# These could be scores too, so they are quantities only if every cell is a small whole number.
PERHAPS_QUANTITY = re.compile(r"count|amount|how_many|nifer|sawl(?:_un)?|faint|swm")
USUAL_COPIES = 30
COPIES = re.compile(r"[x×]? ?([0-9]{1,9})(?:[.,]0{1,2})? ?[x×]?", re.IGNORECASE)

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


def _says_nothing(heading: Heading) -> bool:
    """Whether the heading has no remark, which would overrule a guess."""
    return heading.category is None and not (
        heading.text or heading.unit or heading.lower_wins or heading.higher_wins
    )


def _label(column: Column) -> str:
    return shown(column.heading.labels.get("") or column.heading.name)


def guess_directions(
    sheet: Sheet, columns: Sequence[Column], declared: Sequence[Column], findings: Findings
) -> None:
    """`(low)` or `↓` makes the lowest win."""
    for column in columns:
        heading = column.heading
        is_low = _hints_low(heading)
        remarks = (tidy(ARROWS.sub("", remark)) for remark in heading.unit.split(", "))
        heading.unit = ", ".join(r for r in remarks if r and r.lower() not in (*LOW, *HIGH))
        heading.labels = {code: tidy(ARROWS.sub("", text)) for code, text in heading.labels.items()}
        if is_low:
            heading.lower_wins = True
            help = f"if the highest wins, {sheet.remark('higher wins', 'lower_wins: false')}"
            findings.guess(f"the lowest {_label(column)} wins", heading.span, help)
    for column in declared:
        if _hints_low(column.heading):
            message = f"the highest {_label(column)} wins: a field of the rules is not guessed at"
            help = f"if the lowest wins, {sheet.remark('lower wins', 'lower_wins: true')}"
            findings.guess(message, column.heading.span, help)


def _hints_low(heading: Heading) -> bool:
    if heading.lower_wins or heading.higher_wins or heading.text or heading.category is False:
        return False
    written = heading.labels.get("", "") + heading.unit
    remarks = heading.unit.lower().split(", ")
    return any(arrow in written for arrow in DOWN_ARROWS) or any(r in LOW for r in remarks)


def guess_percentages(columns: Sequence[Column], findings: Findings) -> None:
    """For a workbook, where a cell that shows 58% holds 0.58."""
    for column in columns:
        heading = column.heading
        cells = {row: cell for row, cell in column.cells.items() if any(map(str.isdigit, cell))}
        are_shares = all(map(SHARE.fullmatch, cells.values())) and "." in "".join(cells.values())
        if are_shares and "%" in heading.unit + heading.labels.get("", ""):
            column.cells |= {row: f"{100 * float(cell):.12g}" for row, cell in cells.items()}
            message = f"the cells of {_label(column)} are taken as percentages: 0.5 is 50%"
            findings.guess(message, heading.span, "if 0.5 is 0.5%, write `per cent` for the `%`")


def guess_quantities(
    sheet: Sheet, columns: Sequence[Column], findings: Findings
) -> tuple[Column | None, list[int]]:
    """The column of quantities, if there is one, and how many there are of each row's card."""
    rows = range(len(sheet.cards))
    plain = [column for column in columns if _says_nothing(column.heading)]
    likely = [c for c in plain if QUANTITY.fullmatch(c.heading.name)]
    likely += [c for c in plain if PERHAPS_QUANTITY.fullmatch(c.heading.name) and _is_few(c)]
    if not likely:
        return None, [1 for _ in rows]
    column, counts = likely[0], []
    otherwise = f"if it is a score, {sheet.remark('higher wins', 'category: true')}"
    for row in rows:
        found = COPIES.fullmatch(column.cells.get(row, "1"))
        counts.append(int(found[1]) if found else 1)
        if not found:
            message = f"{shown(column.cells[row])} is no number of copies"
            help = f"write a whole number, or nothing for one; {otherwise}"
            findings.add("deck-value", message, column.locate(row), help)
    if sum(counts) > limits.DECK_CARDS:
        raise findings.too_many("cards", limits.DECK_CARDS, column.heading.span)
    if not any(counts):
        message = f"this deck has no cards, since every {_label(column)} is 0"
        raise findings.fatal("deck-value", message, column.heading.span, otherwise)
    message = f"{_label(column)} is taken as the number of copies, making {sum(counts):,} cards"
    message += f" and leaving out {counts.count(0):,}" * (0 in counts)
    if 0 in counts and not QUANTITY.fullmatch(column.heading.name):
        # A card must not vanish on so weak a guess.
        help = f"if so, head it `Copies`; {otherwise}"
        findings.notes.append(Problem("deck-guess", message, column.heading.span, help, "warning"))
    else:
        findings.guess(message, column.heading.span, otherwise)
    return column, counts


def _is_few(column: Column) -> bool:
    counts = [COPIES.fullmatch(cell) for cell in column.cells.values()]
    return bool(counts) and all(found and int(found[1]) <= USUAL_COPIES for found in counts)


def guess_row_numbers(sheet: Sheet, columns: Sequence[Column], findings: Findings) -> list[Column]:
    """Marks the columns that only number the cards as no category, and returns them."""
    found = []
    for column in columns:
        heading, cells = column.heading, column.cells.values()
        numbers = sorted(int(whole[1]) for cell in cells if (whole := WHOLE.fullmatch(cell)))
        if not numbers or not _says_nothing(heading):
            continue
        counts_up = numbers[0] < 2 and numbers == [*range(numbers[0], numbers[0] + len(cells))]
        if (
            heading.labels.get("", "").endswith(("#", "№"))
            or ROW_NUMBER.fullmatch(heading.name)
            or (PERHAPS_ROW_NUMBER.fullmatch(heading.name) and counts_up)
        ):
            heading.category = False
            found.append(column)
            message = f"{_label(column)} is taken as the cards' numbering, so it is no category"
            help = f"if it is a score, {sheet.remark('higher wins', 'category: true')}"
            findings.guess(message, heading.span, help)
    return found


def guess_pictures(sheet: Sheet, columns: Sequence[Column], findings: Findings) -> Column | None:
    likely: list[tuple[bool, bool, int, Column]] = []
    for column in columns:
        cells, is_headed = column.cells.values(), PICTURE.search(column.heading.name)
        files = sum(bool(PICTURE_FILE.search(cell)) for cell in cells)
        addresses = sum(bool(ADDRESS.match(cell)) for cell in cells)
        enough = files or 2 * addresses > len(cells) if is_headed else 2 * files > len(cells)
        if enough and not column.heading.text:
            likely.append((bool(addresses), not is_headed, len(likely), column))
    if not likely:
        return None
    column = min(likely)[-1]
    help = f"if it is only text, {sheet.remark('text', 'text: true')}"
    findings.guess(f"{_label(column)} is taken as the cards' pictures", column.heading.span, help)
    return column


def name_likelihood(column: Column) -> int:
    """Positive for a heading that suggests names, and negative for one that suggests otherwise."""
    name = column.heading.name
    places = (place for place, pattern in enumerate(NAMES) if pattern.fullmatch(name))
    return len(NAMES) - next(places, len(NAMES) + bool(UNLIKELY_NAMES.fullmatch(name)))


def guess_names(
    texts: Sequence[Column], rows: Sequence[int], findings: Findings, has_ids: bool = False
) -> Column | None:
    """The likeliest column of names, by heading and then by place. `rows` leaves repeats out."""

    def tells_apart(column: Column) -> bool:
        names = {column.cells.get(row, "") for row in rows} - {""}
        return len(names) == len(rows) and max(map(len, names)) <= limits.NAME_LENGTH

    # A column headed `Title` with a slip in it is still the names, and the slip is then reported.
    usable = [column for column in texts if tells_apart(column) or name_likelihood(column) > 1]
    column = max(
        usable,
        key=lambda c: (name_likelihood(c) >= 0, tells_apart(c), name_likelihood(c)),
        default=None,
    )
    # `Enw` is the Welsh for `name`, so is no guess where nothing else could name the cards.
    if column and (has_ids or column.heading.name != "enw"):
        message = f"{_label(column)} is taken as the cards' names"
        findings.guess(message, column.heading.span, "if another column is, head that one `name`")
    return column
