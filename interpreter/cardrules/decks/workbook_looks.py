"""Reads what a workbook shows beyond its values, which is all that the library gives.

That is formats, errors, formulas with no stored value, hidden rows and columns, and pictures.
Cells are given as (row, column), from 0.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

Cell = tuple[int, int]
NO_VALUE = "a formula with no stored value"
# The formats that Excel knows by number alone.
FORMATS = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
FORMATS |= {"20": "h:mm", "45": "mm:ss"}
# In a format: text in quotes, an escaped sign, a currency, or padding or a colour.
LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|[_*].|\[[^\]]*\]')
DIGITS = re.compile(r"(?=[#,]*0|#)([#0,]*[#0])(?:\.(0*)(#*))?")
# A drawing is measured in units of which this many make a point.
POINT = 12_700


@dataclass
class Looks:
    # How a number or a time is shown.
    shown: dict[Cell, str] = field(default_factory=dict)
    percentages: set[Cell] = field(default_factory=set)
    # An error such as `#REF!`, or `NO_VALUE`.
    faults: dict[Cell, str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # Whether the hidden rows are only filtered out of sight.
    is_filtered: bool = False
    # The first and last cell of each merged block that the library does not tell of.
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    # By row, the name in the zip of its first picture.
    pictures: dict[int, str] = field(default_factory=dict)

    def copy(self, cell: Cell, to: Cell) -> None:
        self.shown.update([(to, self.shown[cell])] if cell in self.shown else [])
        self.percentages.update([to] * (cell in self.percentages))


def xlsx_looks(book: ZipFile, name: str, values: list[list[Any]]) -> Looks:
    index, looks = _part(book, "xl/workbook.xml"), Looks()
    sheet = next(each for each in index.iterfind(".//{*}sheet") if each.get("name") == name)
    path = _links(book, "xl/workbook.xml")[_get(sheet, "id")]
    formats, in_cells = _formats(book), _pictures_in_cells(book)
    # XlsxWriter stores 0 for every formula, and asks for them all to be worked out on opening.
    is_stale = any(_is_on(each, "fullCalcOnLoad") for each in index.iterfind("{*}calcPr"))
    formulas: dict[Cell, str | None] = {}
    heights: dict[int, float] = {}
    row = -1
    for tag, element in _elements(book, path):
        if tag == "row":
            row = int(element.get("r") or row + 2) - 1
            heights[row] = 0 if _is_on(element, "hidden") else float(element.get("ht") or 15)
            looks.hidden_rows.update([row] * _is_on(element, "hidden"))
            for column, cell in _cells_of(element):
                stored = cell.findtext("{*}v")
                if picture := in_cells.get(cell.get("vm", "")):
                    looks.pictures.setdefault(row, picture)
                elif cell.get("t") == "e" and stored:
                    looks.faults[row, column] = stored
                elif cell.find("{*}f") is not None and cell.get("t") != "str":
                    formulas[row, column] = stored
                if (format := formats.get(cell.get("s", ""))) and row < len(values):
                    for value in values[row][column : column + 1]:
                        _show(looks, (row, column), value, format)
            element.clear()
        elif tag == "col" and _is_on(element, "hidden"):
            last = min(int(element.attrib["max"]), max(map(len, values), default=0))
            looks.hidden_columns.update(range(int(element.attrib["min"]) - 1, last))
        elif tag == "filterColumn":
            looks.is_filtered = True
        elif tag == "drawing":
            drawing = _links(book, path)[_get(element, "id")]
            looks.pictures = _pasted_pictures(book, drawing, heights) | looks.pictures
    is_stale = is_stale and set(formulas.values()) == {"0"}
    looks.faults |= {cell: NO_VALUE for cell, stored in formulas.items() if is_stale or not stored}
    return looks


def _cells_of(row: Element) -> Iterator[tuple[int, Element]]:
    column = -1
    for cell in row:
        letters = reversed(cell.get("r", "").rstrip("0123456789"))
        column = (sum((ord(x) - 64) * 26**n for n, x in enumerate(letters)) or column + 2) - 1
        yield column, cell


def _formats(book: ZipFile) -> dict[str, str]:
    """By the number of a cell's style."""
    styles = _part(book, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    known = FORMATS | {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in own}
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(n): known.get(style.get("numFmtId", ""), "") for n, style in used}


def _show(looks: Looks, cell: Cell, value: object, format: str) -> None:
    """Follows the usual formats: places, thousands, per cent, a unit or a currency, and times."""
    format = format.split(";")[0]
    bare = LITERAL.sub(lambda literal: " " * len(literal[0]), format)
    if isinstance(value, str) and re.fullmatch(r"[0-9]+:[0-9]{2}:[0-9.]+", value):
        value = value if "s" in format else value.rpartition(":")[0]
        looks.shown[cell] = value if "h" in format else value.removeprefix("0:")
    digits = DIGITS.search(bare)
    if type(value) not in (int, float) or not digits or re.search("[Ee/,]", bare[digits.end() :]):
        return
    looks.percentages.update([cell] * ("%" in bare))
    number = float(str(value)) * (100 if "%" in bare else 1)
    needed, optional = len(digits[2] or ""), len(digits[3] or "")
    # A spreadsheet rounds a half up.
    text = f"{abs(number) * (1 + 1e-14):{',' * (',' in digits[1])}.{needed + optional}f}"
    text = re.sub(rf"0{{0,{optional}}}$", "", text).rstrip(".") if optional else text
    before, after = (
        LITERAL.sub(lambda literal: "".join(literal.groups("")), part)
        for part in (format[: digits.start()], format[digits.end() :])
    )
    looks.shown[cell] = f"{'-' * (number < 0)}{before}{text.zfill(digits[1].count('0'))}{after}"


def _pictures_in_cells(book: ZipFile) -> dict[str, str]:
    """By a cell's `vm`. Excel leads from that to the picture through four tables."""
    metadata, path = _part(book, "xl/metadata.xml"), "xl/richData/richValueRel.xml"
    blocks = [int(each.attrib["i"]) for each in metadata.iterfind(".//{*}rvb")]
    values = _part(book, "xl/richData/rdrichvalue.xml").findall("{*}rv")
    kinds = _part(book, "xl/richData/rdrichvaluestructure.xml").findall("{*}s")
    links, ids = _links(book, path), [_get(each, "id") for each in _part(book, path)]
    found = {}
    for number, entry in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
        value = values[blocks[int(entry.attrib["v"])]]
        for key, held in zip(kinds[int(value.attrib["s"])], value, strict=False):
            if key.get("n") == "_rvRel:LocalImageIdentifier":
                found[str(number)] = links[ids[int(held.text or 0)]]
    return found


def _pasted_pictures(book: ZipFile, path: str, heights: dict[int, float]) -> dict[int, str]:
    """A picture belongs to the row that its middle is in."""
    links, found = _links(book, path), {}
    for anchor in _part(book, path):
        picture, start, end = (anchor.find(f".//{{*}}{tag}") for tag in ("blip", "from", "to"))
        if picture is None or start is None or _get(picture, "embed") not in links:
            continue
        first, top = _corner(start)
        if end is None:
            bottom = top + sum(int(each.attrib["cy"]) for each in anchor.iterfind("{*}ext")) / POINT
        else:
            last, bottom = _corner(end)
            bottom += sum(heights.get(row, 15) for row in range(first, min(last, first + 100)))
        middle, row = (top + bottom) / 2, first
        while middle > heights.get(row, 15) and row < first + 100:
            middle, row = middle - heights.get(row, 15), row + 1
        found[int(start.findtext("{*}col") or 0), row] = links[_get(picture, "embed")]
    return {row: name for (_, row), name in sorted(found.items(), reverse=True)}


def _corner(corner: Element) -> tuple[int, float]:
    """Its row, and how many points below that row's top it is."""
    return int(corner.findtext("{*}row") or 0), int(corner.findtext("{*}rowOff") or 0) / POINT


def ods_looks(book: ZipFile, name: str, values: list[list[Any]]) -> Looks:
    looks, row, column = Looks(), 0, 0
    height, width = len(values), max(map(len, values), default=0)
    for tag, element in _elements(book, "content.xml"):
        is_hidden = _get(element, "visibility") in ("collapse", "filter")
        if tag == "table" and _get(element, "name") == name:
            break
        if tag == "table":
            looks, row, column = Looks(), 0, 0
        elif tag == "table-column":
            places, column = _repeats(element, "columns", column, width)
            looks.hidden_columns.update(places if is_hidden else ())
        elif tag == "table-row":
            rows, row = _repeats(element, "rows", row, height)
            looks.hidden_rows.update(rows if is_hidden else ())
            looks.is_filtered |= _get(element, "visibility") == "filter"
            for each in rows:
                _ods_row(looks, element, each, width)
            element.clear()
    return looks


def _ods_row(looks: Looks, cells: Element, row: int, width: int) -> None:
    column = 0
    for cell in cells:
        places, column = _repeats(cell, "columns", column, width)
        text = " ".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
        kinds = {kind for key, kind in cell.attrib.items() if key.endswith("}value-type")}
        for image in cell.iterfind(".//{*}image"):
            looks.pictures.setdefault(row, _get(image, "href"))
        for at in ((row, place) for place in places):
            if "error" in kinds or (_get(cell, "formula") and re.match("#[A-Z]|Err:", text)):
                looks.faults[at] = text
            elif _get(cell, "formula") and not kinds and cell.find("{*}p") is None:
                looks.faults[at] = NO_VALUE
            elif text and kinds - {"string"}:
                looks.shown[at] = text
            looks.percentages.update([at] * ("percentage" in kinds))
            if (below := int(_get(cell, "number-rows-spanned") or 1) - 1) > 0:
                looks.merged.append((at, (row + below, at[1])))


def _repeats(element: Element, way: str, first: int, most: int) -> tuple[range, int]:
    """The rows or columns that it stands for, as far as there are values, and the next one."""
    after = first + int(_get(element, f"number-{way}-repeated") or 1)
    return range(first, min(after, most)), after


def _elements(book: ZipFile, path: str) -> Iterator[tuple[str, Element]]:
    """Each as it ends, with its bare tag."""
    with book.open(path) as part:
        for _, element in iterparse(part):
            yield element.tag.rpartition("}")[2], element


def _part(book: ZipFile, path: str) -> Element:
    return fromstring(book.read(path)) if path in book.namelist() else Element("")


def _links(book: ZipFile, path: str) -> dict[str, str]:
    """The parts that this one names, by id."""
    folder, name = posixpath.split(path)
    return {
        link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        for link in _part(book, f"{folder}/_rels/{name}.rels")
        if (target := link.get("Target"))
    }


def _get(element: Element, name: str) -> str:
    """An attribute, in whatever namespace."""
    return next((text for key, text in element.attrib.items() if key.endswith("}" + name)), "")


def _is_on(element: Element, name: str) -> bool:
    return element.get(name) in ("1", "true")
