import sys
import zipfile

import pytest
from openpyxl import Workbook

import cardrules
from cardrules.api.match import rulebook_of, state_of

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
    with zipfile.ZipFile(tmp_path / "class.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        cells = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        book.writestr("content.xml", ODS.format(cells))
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
