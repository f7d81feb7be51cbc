"""`cardrules print` to a PDF and to PNGs."""

import base64
import io
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image
from pypdf import PdfReader

from cardrules.base import colours
from cardrules_cli.main import cardrules

pytest.importorskip("typst")

MM = 25.4 / 72
SHEET = """Name,Qty,Type,Cost,Text,Notes
Wall,9,red,1,Stand **still**.,secret
#panic("x"),1,green,2,"#read(""/etc/passwd"") $x$ @y",secret
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cards.csv").write_text(SHEET, "utf-8")


def run(line, status=0):
    ran = CliRunner().invoke(cardrules, ["print", "--lang", "en", *line.split()])
    assert ran.exit_code == status, ran.output
    return ran


def pages_of(line):
    run(f"{line} --out cards.pdf")
    return PdfReader("cards.pdf").pages


def size_of(box):
    return pytest.approx((box.width * MM, box.height * MM), abs=0.02)


def cards_on(page, size):
    """The left and bottom, in mm, of each filled shape of exactly this size."""
    found, points = [], []

    def visit(operator, operands, matrix, _):
        a, b, c, d, e, f = matrix
        if operator in (b"m", b"l", b"c"):
            x, y = map(float, operands[-2:])
            points.append(((a * x + c * y + e) * MM, (b * x + d * y + f) * MM))
        elif operator in (b"f", b"f*", b"S", b"B", b"n") and points:
            (left, *_, right), (bottom, *_, top) = map(sorted, zip(*points, strict=True))
            if operator == b"f" and (right - left, top - bottom) == pytest.approx(size, abs=0.02):
                found.append((left, bottom))
            points.clear()

    page.extract_text(visitor_operand_before=visit)
    return found


@pytest.mark.parametrize(
    ("flags", "paper", "card", "counts"),
    [
        ("", (210, 297), (63, 88), [9, 1]),
        ("--size bridge --paper letter", (215.9, 279.4), (57, 89), [6, 4]),
        ("--size tarot", (210, 297), (70, 120), [4, 4, 2]),
        ("--size 88x63.5mm", (210, 297), (88, 63.5), [8, 2]),
    ],
)
def test_cards_are_of_the_exact_size_and_backs_line_up(flags, paper, card, counts):
    pages = pages_of(f"cards.csv --backs {flags}")
    assert all(size_of(page.mediabox) == paper for page in pages)
    assert [len(cards_on(page, card)) for page in pages[::2]] == counts
    for faces, backs in zip(pages[::2], pages[1::2], strict=True):
        for face, (left, bottom) in zip(cards_on(faces, card), cards_on(backs, card), strict=True):
            assert face == pytest.approx((paper[0] - left - card[0], bottom), abs=0.02)


def test_text_stays_text_and_a_sheet_has_no_rulebook():
    first, last = (re.sub(r"\s", "", page.extract_text()) for page in pages_of("cards.csv"))
    assert first.count("Standstill.") == 9 and "50mm" in first and "secret" not in first + last
    assert '#panic("x")' in last and '#read("/etc/passwd")$x$@y' in last


def test_a_games_rulebook_comes_last():
    *sheets, rules = pages_of("kuhn-poker")
    assert len(sheets) == 1 and "How it ends" in rules.extract_text()
    assert len(pages_of("kuhn-poker --no-rules")) == 1


def test_with_bleed_a_page_is_a_card_and_says_where_to_cut():
    pages = pages_of("cards.csv --backs --bleed")
    assert len(pages) == 20
    assert (size_of(pages[0].mediabox), size_of(pages[0].trimbox)) == ((69, 94), (63, 88))
    assert cards_on(pages[0], (69, 94))[0] == pytest.approx((0, 0), abs=0.02)


def colour_at(image, x, y):
    return "#" + bytes(image.getpixel((x, y))).hex()


def test_images_and_a_sheet_for_tabletop_simulator():
    run("cards.csv --size 63.5x88.9 --bleed 3.175 --images out")
    names = [*(f"00{n}-wall.png" for n in range(1, 10)), "010-panic-x.png", "back.png"]
    assert sorted(path.name for path in Path("out").glob("*.png")) == names
    card = Image.open("out/010-panic-x.png")
    assert card.size == (825, 1125) and card.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert colour_at(card, 0, 0) == colour_at(card, 824, 1124) == colours.GREEN
    sheet = Image.open("out/tabletop-simulator/sheet1-4x3-10-cards.png")
    assert sheet.size == (4 * 750, 3 * 1050)
    edges = [colour_at(sheet, 750 * (n % 4) + 9, 1050 * (n // 4) + 500) for n in range(12)]
    back = Image.open("out/tabletop-simulator/sheet1-4x3-10-cards-back.png")
    assert edges == [*[colours.RED] * 9, colours.GREEN, "#ffffff", colour_at(back, 9, 500)]


def test_a_large_deck_takes_several_sheets_and_backs_that_differ_have_their_own():
    Path("many.csv").write_text("Name,Qty,Text,Back\nA,68,Go.,Day\nB,2,Stop.,Night\n")
    run("many.csv --size 25x25 --images out")
    assert sorted(path.stem for path in Path("out/tabletop-simulator").iterdir()) == [
        "sheet1-10x7-69-cards",
        "sheet1-10x7-69-cards-unique-backs",
        "sheet2-2x2-1-cards",
        "sheet2-2x2-1-cards-back",
    ]
    assert len(list(Path("out/backs").iterdir())) == 70


def test_a_large_picture_is_scaled_down_and_a_damaged_one_is_told():
    Image.effect_noise((2400, 1800), 60).save("big.jpg")
    Path("bad.png").write_bytes(b"\x89PNG\r\n\x1a\n and no more")
    Path("art.csv").write_text("Name,Picture,Text\nA,big.jpg,Go.\nB,bad.png,Stop.\n")
    assert "the picture `bad.png` is damaged" in run("art.csv --out cards.html").stderr
    (data,) = re.findall(r"base64,([^\"]+)", Path("cards.html").read_text("utf-8"))
    assert Image.open(io.BytesIO(base64.b64decode(data))).size == (1039, 779)
    assert [each.image.size for each in pages_of("art.csv")[0].images] == [(1039, 779)]


@pytest.mark.parametrize(
    "wrong",
    [
        *(f"--out x.pdf --size {size}" for size in ("huge", "5x5", "30x90", "220x220", "63")),
        *("--out x.pdf --bleed 11", "--out x.pdf --bleed nan", "--out x.pdf --set a=1"),
        *("", "--images cards.csv"),
    ],
)
def test_wrong_usage_writes_nothing(wrong):
    run(f"cards.csv {wrong}", status=2)
    assert [path.name for path in Path().iterdir()] == ["cards.csv"]
