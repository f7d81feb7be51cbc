import io
import random
import sys
import zipfile
from datetime import time, timedelta
from types import SimpleNamespace

import pytest
from openpyxl import Workbook
from openpyxl.drawing.image import Image as Pasted
from PIL import Image

import cardrules
from cardrules.api.match import rulebook_of, state_of
from cardrules.decks.pictures import read_picture
from sheets import read_file

ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>
<table:table table:name="One">{}</table:table></office:spreadsheet></office:body>
</office:document-content>"""


def xlsx(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def ods(path, rows):
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", ODS.format(rows))


def refusal(path):
    with pytest.raises(cardrules.RulesError) as caught:
        cardrules.load("trumps", deck=path)
    return caught.value.problems[0]


def test_a_workbook_is_read_and_survives_in_a_record(tmp_path):
    rows = [[], ["Name", "Qty", "Speed"], ['Otter, "Big"\nand wet', 2, 1.234], ["Heron", None, 4.0]]
    path = xlsx(tmp_path / "class.xlsx", About=[["Read me"], ["first"]], Animals=rows)
    game = cardrules.load("trumps", deck=path)
    assert "only `Animals` is read" in rulebook_of(game).deck.notes[0].message
    path.unlink()
    deck = state_of(cardrules.restore(game.start(seed=1).record())).code.deck
    assert [(card.names[""], card.values["speed"]) for card in deck.cards] == [
        *[('Otter, "Big" and wet', 1.234)] * 2,
        ("Heron", 4),
    ]


def test_a_formula_gives_its_stored_value(tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = (
        '<table:table-cell table:formula="of:=.1+.2" office:value-type="float" office:value="{}"/>'
    )
    rows = [text.format("Name") + text.format("Speed")]
    rows += [text.format(name) + number.format(n) for name, n in [("A", 0.1 + 0.2), ("B", 7)]]
    ods(
        tmp_path / "class.ods", "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    )
    deck = rulebook_of(cardrules.load("trumps", deck=tmp_path / "class.ods")).deck
    assert [card.values["speed"] for card in deck.cards] == [0.3, 7]


def test_a_fault_names_its_row(tmp_path):
    rows = [[], [], ["Name", "Speed"], ["Two\nlines", 1], ["B", "fast"], ["C", 2]]
    problem = refusal(xlsx(tmp_path / "class.xlsx", Cards=rows))
    assert (problem.line, problem.span.text) == (5, "fast")


def values(path, field):
    return [card[field] for card in cardrules.load("trumps", deck=path).cards.values()]


def test_a_cell_merged_downwards_belongs_to_each_row_that_has_a_card(tmp_path):
    book = Workbook()
    headings = [["Animal", "Group", "Body"], [None, None, "Size", "Speed"]]
    cards = [["Otter", "Mammal", 9, 1], ["Vole", None, 1, 2], ["Heron", "Bird", 2, 3], []]
    for row in [*headings, *cards, ["Wren", "Bird", 0, 4]]:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "C1:D1", "B3:B4", "A5:A6", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "class.xlsx")
    assert values(tmp_path / "class.xlsx", "group") == ["Mammal", "Mammal", "Bird", "Bird"]


@pytest.mark.parametrize(
    ("unit", "cells", "wanted"),
    [
        ("%", [0.58, 1, "n/a", 0.075], [58, 100, None, 7.5]),
        ("per cent", [0.58, 1], [0.58, 1]),
        ("%", [0.58, 12], [0.58, 12]),
        ("%", [0, 1], [0, 1]),
    ],
)
def test_shares_under_a_heading_in_per_cent_are_percentages(tmp_path, unit, cells, wanted):
    rows = [["Name", f"Luck ({unit})"], *([f"Card {n}", cell] for n, cell in enumerate(cells))]
    assert values(xlsx(tmp_path / "class.xlsx", Cards=rows), "luck") == wanted


@pytest.mark.parametrize(
    ("last", "wanted"), [([12, 100], "total"), ([4, 33.3], "average"), ([4, 50], None)]
)
def test_a_last_row_that_sums_the_others_up_is_a_warning(tmp_path, last, wanted):
    rows = [["Name", "Size", "Speed"], ["A", 1, 70], ["B", 2, 10], ["C", 9, 20], ["Pawb", *last]]
    game = cardrules.load("trumps", deck=xlsx(tmp_path / "class.xlsx", Cards=rows))
    notes = [(note.line, note.message.split()[5]) for note in rulebook_of(game).deck.notes]
    assert notes == ([(5, wanted)] if wanted else [])


def test_a_damaged_workbook_is_refused(tmp_path):
    path = xlsx(tmp_path / "class.xlsx", Cards=[["Name"], ["A"]])
    path.write_bytes(path.read_bytes()[:-200])
    assert refusal(path).code == "unreadable-file"


def test_a_small_workbook_that_unpacks_past_the_limit_is_refused(tmp_path):
    assert refusal(xlsx(tmp_path / "big.xlsx", Cards=[["x" * 30_000, 1]] * 70)).code == "limit"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems may not limit the memory")
def test_a_cell_in_the_far_corner_is_refused(tmp_path):
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    assert refusal(tmp_path / "far.xlsx").code == "limit"


def book_of(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book, book.active


def saved(book, tmp_path):
    book.save(tmp_path / "class.xlsx")
    return read_file(tmp_path / "class.xlsx")


def column(deck, name):
    return [(card.values[name], card.written.get(name)) for card in deck.cards]


@pytest.mark.parametrize(
    ("format", "cells", "wanted"),
    [
        ("0%", [0.45, 1.2, 0.8], [(45, "45%"), (120, "120%"), (80, "80%")]),
        ('0"%"', [45, 2], [(45, "45%"), (2, "2%")]),
        ("0.0", [0.25, 2], [(0.25, "0.3"), (2, "2.0")]),
        ("[$£-809]#,##0.00;[Red]-0", [1234.5, -1], [(1234.5, "£1,234.50"), (-1, "-£1.00")]),
        ("0.##\\ \\k\\g", [1.5, 20], [(1.5, "1.5 kg"), (20, "20 kg")]),
        ("General", [1.125, "1,5"], [(1.125, None), (1.5, None)]),
        ("mm:ss", [time(0, 1, 10), time(0, 0, 59)], [(70, "01:10"), (59, "00:59")]),
        (
            "[h]:mm:ss",
            [timedelta(hours=28), timedelta(hours=1)],
            [(100800, "28:00:00"), (3600, "1:00:00")],
        ),
    ],
)
def test_a_number_cell_is_what_the_sheet_shows(format, cells, wanted, tmp_path):
    book, sheet = book_of(["Name", "Score"], *([f"c{n}", cell] for n, cell in enumerate(cells)))
    for cell in sheet["B"][1:]:
        cell.number_format = format
    assert column(saved(book, tmp_path), "score") == wanted


def test_errors_and_formulas_with_no_value_are_warned_of_by_their_cells(tmp_path):
    rows = ["A", "#REF!", 1, "=C2*2"], ["B", 3, "#DIV/0!", "=C3*2"], ["C", 1, 2]
    deck = saved(book_of(["Name", "Qty", "Speed", "Double"], *rows)[0], tmp_path)
    warnings = [note.message for note in deck.notes if note.severity == "warning"]
    assert [message.split(",")[0] for message in warnings] == [
        "B2 holds the error `#REF!`",
        "D2 holds a formula with no stored value",
        "C3 holds the error `#DIV/0!`",
    ]


@pytest.mark.parametrize(("is_filtered", "ids"), [(False, ["a", "c"]), (True, ["a", "b", "c"])])
def test_what_is_hidden_is_left_out_and_told_unless_a_filter_hides_it(is_filtered, ids, tmp_path):
    book, sheet = book_of(["Name", "Sum", "Speed"], ["A", 1, 1], ["B", 2, 2], ["C", 3, 3])
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
    if is_filtered:
        sheet.auto_filter.ref = "A1:C4"
        sheet.auto_filter.add_filter_column(0, ["A", "C"])
    deck = saved(book, tmp_path)
    assert ([card.id for card in deck.cards], deck.categories) == (ids, ("speed",))
    assert [note.line for note in deck.notes] == [1, 3]


def pictures(deck):
    return [card.picture and read_picture(deck.folder, card.picture).data for card in deck.cards]


def png(seed, side=8):
    noise = random.Random(seed).randbytes(side * side * 3)
    Image.frombytes("RGB", (side, side), noise).save(file := io.BytesIO(), "PNG", compress_level=0)
    return file.getvalue()


def test_a_pasted_picture_is_that_of_the_row_that_its_middle_is_in(tmp_path):
    book, sheet = book_of(["Name", "Speed"], ["A", 1], ["B", 2], ["C", 3])
    sheet.row_dimensions[2].height = sheet.row_dimensions[4].height = 100
    # The first is larger than any deck file may be. The second starts in the row above its own.
    for data, cell in ((png(1, 900), "C2"), (png(2), "C3")):
        picture = Pasted(io.BytesIO(data))
        picture.width = picture.height = 120
        sheet.add_image(picture, cell)
    assert pictures(saved(book, tmp_path)) == [png(1, 900), "", png(2)]


def test_a_picture_placed_in_a_cell_is_its_cards(tmp_path):
    book, _ = book_of(["Name", "Picture", "Speed"], ["A", None, 1], ["B", "#VALUE!", 2])
    book.save(tmp_path / "plain.xlsx")
    link = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    parts = {
        "metadata.xml": '<metadata><futureMetadata><bk><rvb i="0"/></bk></futureMetadata>'
        '<valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata></metadata>',
        "richData/rdrichvalue.xml": '<rvData><rv s="0"><v>0</v><v>5</v></rv></rvData>',
        "richData/rdrichvaluestructure.xml": '<all><s t="_localImage">'
        '<k n="_rvRel:LocalImageIdentifier"/><k n="CalcOrigin"/></s></all>',
        "richData/richValueRel.xml": f'<richValueRels {link}><rel r:id="rId1"/></richValueRels>',
        "richData/_rels/richValueRel.xml.rels": "<Relationships>"
        '<Relationship Id="rId1" Target="../media/image1.png"/></Relationships>',
        "media/image1.png": png(1),
    }
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as plain,
        zipfile.ZipFile(tmp_path / "class.xlsx", "w") as placed,
    ):
        for name in plain.namelist():
            placed.writestr(name, plain.read(name).replace(b't="e"', b't="e" vm="1"'))
        for name, held in parts.items():
            placed.writestr(f"xl/{name}", held)
    deck = read_file(tmp_path / "class.xlsx")
    assert (pictures(deck), list(deck.fields)) == (["", png(1)], ["speed"])
    assert {note.severity for note in deck.notes} == {"note"}


def test_an_ods_has_its_merged_hidden_and_shown_cells(tmp_path):
    def cell(shown, value=None, kind="float", more=""):
        typed = f'office:value-type="{kind}" office:value="{value}"'
        typed = 'office:value-type="string"' if value is None else typed
        return f"<table:table-cell {typed} {more}><text:p>{shown}</text:p></table:table-cell>"

    merged, covered = 'table:number-rows-spanned="2"', "<table:covered-table-cell/>"
    rows = [
        ("", cell("Name") + cell("Copies") + cell("Luck")),
        ("", cell("A") + cell(2, 2, more=merged) + cell("45%", 0.45, "percentage")),
        ("", cell("B") + covered + cell("#REF!", more='table:formula="of:=#REF!"')),
        ('table:visibility="collapse"', cell("C") + cell(1, 1) + cell("5%", 0.05, "percentage")),
        (
            'table:number-rows-repeated="1000000"',
            '<table:table-cell table:number-columns-repeated="999"/>',
        ),
    ]
    ods(
        tmp_path / "class.ods",
        "".join(f"<table:table-row {a}>{b}</table:table-row>" for a, b in rows),
    )
    deck = read_file(tmp_path / "class.ods")
    assert column(deck, "luck") == [(45, "45%")] * 2 + [(None, "#REF!")] * 2


def test_a_workbook_is_read_where_there_are_no_processes(tmp_path, monkeypatch):
    monkeypatch.setattr("cardrules.decks.workbook.sys", SimpleNamespace(platform="emscripten"))
    deck = saved(book_of(["Name", "Size"], ["Alone", "Two\nlines"])[0], tmp_path)
    assert column(deck, "size") == [("Two lines", "Two\nlines")]
