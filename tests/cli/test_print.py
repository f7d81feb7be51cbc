"""`cardrules print`. The slow tests print its page to PDF in Chromium, and measure that."""

import io
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from cardrules.base import bundled
from cardrules_cli.main import cardrules

MM = 25.4 / 72
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="console.log('ran')">
<script>console.log('ran')</script><circle cx="4" cy="4" r="4"/></svg>"""
TEN = ["Top speed over rough ground (km/h)", "Age (million years)", "Cost (£)", "Size ↓", *"ABCDEF"]
CROWDED = "\n".join(
    [
        ",".join(["Name,Qty,Kind,Picture,About", *TEN]),
        f"{'W' * 80},1,{'Wide ' * 6},,{'A long story. ' * 20}" + ",1234567" * 10,
        "<script>console.log('ran')</script>,2,x,art.svg,</svg><img src=x>" + ",0.25" * 10,
        f"{'Жираф ' * 9},7,x,,{'Много слов. ' * 9}" + ",3" * 10,
    ]
)
# Each text's box must lie inside its card's frame, and clear of every other text.
MISPLACED_TEXTS = """() => [...document.querySelectorAll('.card')].flatMap(card => {
  const paper = card.querySelector('.paper')?.getBoundingClientRect();
  const texts = [...card.querySelectorAll('text')]
    .map(t => [t.textContent, t.getBoundingClientRect()]);
  const edge = paper?.width * 0.035, slack = 1.5;
  return texts.filter(([, a]) =>
    a.left < paper.left + edge || a.right > paper.right - edge ||
    a.top < paper.top + edge / 2 || a.bottom > paper.bottom - edge / 2 ||
    texts.some(([, b]) => a !== b && a.left < b.right && b.left < a.right &&
      a.top + slack < b.bottom && b.top + slack < a.bottom)
  ).map(([words]) => words);
})"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crowded.csv").write_text(CROWDED, "utf-8")
    Path("art.svg").write_text(PICTURE)


def run(line):
    return CliRunner().invoke(cardrules, ["print", "--lang", "en", *line.split()])


def printed(line):
    assert run(f"{line} --out cards.html").exit_code == 0
    return Path("cards.html").read_text("utf-8")


def test_every_copy_is_printed_and_its_picture_is_held_once():
    page = printed("trumps --deck crowded.csv")
    assert (page.count('class="card"'), page.count("data:image/svg+xml;base64,")) == (10, 1)
    assert "<script" not in page and "<img" not in page
    assert set(re.findall(r'(?:href|src)="(.)', page)) == {"#", "d"}


def test_the_rulebook_is_of_this_variant_in_this_language():
    page = printed("oklahoma-gin --set target=77")
    assert "The first to reach 77 wins." in page and "first upcard sets the limit" in page
    assert "--set" not in page and "CARD" not in page
    assert "Y cawr o frenin" in printed("brwydro --lang cy")
    assert "<article" not in printed("gin --no-rules")


def test_a_variants_own_lines_keep_their_shape():
    rules = 'language 1\ngame "Loud" extends gin\nafter discard:\n    say "<Hah>"\n'
    Path("loud.cardrules").write_text(rules)
    assert "<pre>after discard:\n    say &quot;&lt;Hah&gt;&quot;</pre>" in printed("loud.cardrules")


def test_a_game_with_no_cards_is_just_its_rulebook():
    rules = 'language 1\ngame "Bare"\nplayers 2\nplay:\n    say "Hi."\n'
    Path("bare.cardrules").write_text(rules + "ending over:\n    winners players\n")
    page = printed("bare.cardrules --backs")
    assert "<h1>Bare</h1>" in page and "<section" not in page


def test_guesses_and_text_that_does_not_fit_are_told():
    Path("long.csv").write_text(f"Name,Qty,Speed,About\nOtter,2,1,{'word ' * 400}\nEel,1,2,Short.")
    told = run("trumps --deck long.csv --out cards.html").stderr
    assert "number of copies" in told and "more text than fits on Otter;" in told


@pytest.mark.parametrize("out", ["crowded.csv", "art.svg", "no/cards.pdf", "no/cards.html", "."])
def test_a_file_that_cannot_or_must_not_be_written(out):
    assert run(f"trumps --deck crowded.csv --out {out}").exit_code == 2
    assert (Path("crowded.csv").read_text("utf-8"), Path("art.svg").read_text()) == (
        CROWDED,
        PICTURE,
    )


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path).new_page()


def pdf_of(page, line):
    page.set_content(printed(line))
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages


def cards_on(sheet):
    """The left, top, width and height in mm of each white shape that is about a card's size."""
    found, points, is_white = [], [], False

    def visit(operator, operands, matrix, _):
        nonlocal is_white
        if operator in (b"m", b"l", b"c"):
            a, b, c, d, e, f = matrix
            x, y = map(float, operands[-2:])
            points.append(((a * x + c * y + e) * MM, (sheet.mediabox.top - b * x - d * y - f) * MM))
        elif operator == b"rg":
            is_white = list(operands) == [1, 1, 1]
        elif operator in (b"f", b"f*", b"S", b"B", b"n") and points:
            (left, *_, right), (top, *_, bottom) = map(sorted, zip(*points, strict=True))
            if is_white and 60 < right - left < 66 and 85 < bottom - top < 91:
                found.append((left, top, right - left, bottom - top))
            points.clear()

    sheet.extract_text(visitor_operand_before=visit)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("paper", PAPERS)
def test_sizes_page_counts_and_backs_that_line_up(page, paper):
    pages = pdf_of(page, f"trumps --deck crowded.csv --backs --paper {paper}")
    assert [len(cards_on(sheet)) for sheet in pages] == [9, 9, 1, 1, 0]
    for sheet in pages:
        size = sheet.mediabox.width * MM, sheet.mediabox.height * MM
        assert size == pytest.approx(PAPERS[paper], abs=0.3)
    for faces, backs in (pages[0:2], pages[2:4]):
        for face, back in zip(cards_on(faces), cards_on(backs), strict=True):
            assert face[2:] == pytest.approx((63, 88), abs=0.1)
            turned_over = PAPERS[paper][0] - back[0] - back[2], *back[1:]
            assert face == pytest.approx(turned_over, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "brwydro --lang cy",
        "brwydro --ink-saving",
        "trumps --deck dinosaurs",
        "trumps --deck crowded.csv",
        "gin",
    ],
)
@pytest.mark.parametrize("font", ["", "DejaVu Sans"], ids=["usual font", "wider font"])
def test_no_text_overflows(page, line, font):
    html = printed(line)
    page.set_content(html.replace('font-family="Arial', f'font-family="{font or "Arial"}'))
    assert page.locator(".card text").count() > 50
    assert page.evaluate(MISPLACED_TEXTS) == []


@pytest.mark.slow
def test_nothing_from_a_sheet_runs_even_without_the_content_policy(page):
    heard = []
    page.on("console", lambda message: heard.append(message.text))
    page.set_content(re.sub("<meta http-equiv.*", "", printed("trumps --deck crowded.csv")))
    page.evaluate("console.log('listening')")
    assert heard == ["listening"]


@pytest.mark.slow
@pytest.mark.parametrize("game", bundled.games())
def test_a_rulebook_takes_two_pages_at_most(page, game):
    page.set_content(re.sub("<section.*</section>", "", printed(f"{game} --paper letter")))
    assert len(PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) in (1, 2)
