"""The workshop in Chromium, as a parent and a designer would use it."""

import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import cardrules
from browser import BETWEEN_MOVES, DESKTOP, PHONE, open_page
from cardrules.analysis.review import run_examples
from served import HOST

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
expect.set_options(timeout=60_000)
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><circle r="25"/></svg>'


@pytest.fixture
def visit(browser, url):
    errors, pages = [], []

    def visit(route, screen=DESKTOP):
        pages.append(open_page(browser, f"{url}/#host={HOST}", errors, screen))
        pages[-1].wait_for_selector(".tile")
        pages[-1].goto(f"{url}/#{route}")
        return pages[-1]

    yield visit
    for page in pages:
        page.context.close()
    assert errors == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def start(page, title):
    page.get_by_label("What shall we call it?").fill(title)
    press(page, "Start")
    page.wait_for_selector(".workshop")


def saved(page):
    expect(page.locator(".save-state")).to_have_text("Saved")


def test_a_house_rule_with_no_typing_on_a_phone(visit, folder):
    page = visit("/game/crazy-eights", PHONE)
    page.get_by_role("link", name="Change this game").click()
    start(page, "Sevens")
    page.get_by_label("When somebody makes this move").select_option(label="play 7")
    page.get_by_label("Then:").select_option(label="the next player misses a turn")
    expect(page.locator(".rule-code")).to_contain_text("if card.rank is 7")
    press(page, "Add this rule")
    expect(page.locator(".added")).to_contain_text("misses a turn")
    page.locator("[name=target]").fill("30")
    page.locator("[name=target]").blur()
    press(page, "Rules")
    expect(page.locator(".layer")).to_contain_text("target = 30")
    saved(page)
    assert cardrules.load(folder / "sevens.cardrules").options["target"] == 30
    press(page, "Try it")
    page.frame_locator("iframe").locator(".card").first.wait_for()
    page.get_by_alt_text("All games").click()
    expect(page.locator(".tile", has_text="Sevens")).to_be_visible()


def test_typing_rules_and_trying_them(visit, folder):
    page, file = visit("/workshop/from/gin"), folder / "typed.cardrules"
    start(page, "Typed")
    press(page, "Rules")
    page.locator("textarea").press("Control+End")
    page.keyboard.type("replace option tagret = 5\nreplace option hand_")
    expect(page.locator(".completions")).to_contain_text("hand_size")
    page.keyboard.type("\n = 7\n")
    expect(page.locator(".layer > div").nth(2)).to_have_class("error")
    press(page, "Mend it")
    table = page.frame_locator("iframe")
    expect(page.locator(".editor .fine")).to_be_visible()
    saved(page)
    assert file.read_text().endswith("option target = 5\nreplace option hand_size = 7\n")
    expect(table.locator(".own .card")).to_have_count(7)
    address = page.locator("iframe").get_attribute("src")
    page.get_by_label("Seats").select_option("me")
    expect(page.locator("iframe")).not_to_have_attribute("src", address)
    table.get_by_role("button", name=re.compile("^Take")).wait_for()
    page.wait_for_timeout(BETWEEN_MOVES)
    table.get_by_role("button", name=re.compile("^Take")).click()
    expect(table.locator(".own .card")).to_have_count(8)
    press(page, "Which line?")
    expect(page.locator(".trial-lines")).to_contain_text("deadwood")
    press(page, "Keep as an example")
    expect(page.locator(".layer")).to_contain_text('moves "take"')
    saved(page)
    assert [trial.problem for trial in run_examples(file)] == [None]
    press(page, "Step back")
    expect(table.locator(".own .card")).to_have_count(7)
    press(page, "Look it up")
    page.get_by_role("searchbox").fill("missing turns")
    expect(page.locator(".entry").first).to_contain_text("skip up_next")
    press(page, "Balance")
    expect(page.locator(".shares li")).to_have_count(2)
    press(page, "Stop")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)


def test_nothing_is_lost_to_a_reload_or_an_edit_from_outside(visit, folder):
    file = folder / "kept.cardrules"
    file.write_text(text := 'language 1\ngame "Kept" extends war\n')
    page = visit("/workshop/rules/kept.cardrules")
    page.route("**/workshop-save", lambda route: route.abort())
    page.locator("textarea").fill(text + "# mine\n")
    expect(page.locator(".save-state")).to_contain_text("Not saved")
    file.write_text(text + "# theirs\n")
    page.reload()
    page.unroute("**/workshop-save")
    press(page, "Keep mine")
    saved(page)
    assert file.read_text() == text + "# mine\n"
    press(page, "Versions")
    expect(page.locator("dialog pre")).to_contain_text("# theirs")
    press(page, "Go back to this one")
    expect(page.locator(".layer")).to_contain_text("# theirs")
    saved(page)
    file.write_text(text + "# outside\n")
    expect(page.locator(".layer")).to_contain_text("# outside")


def test_cards_are_typed_pasted_pictured_and_printed(visit, folder):
    page = visit("/")
    page.get_by_role("link", name="Make my own cards").click()
    start(page, "Pets")
    page.get_by_placeholder("New card").fill("Newt")
    expect(page.locator(".face-preview")).to_contain_text("Newt")
    page.locator("textarea[data-row='5'][data-column='1']").evaluate(
        """(cell, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        '1\t2\t3\t"Says ""hi"",\nquietly"\r\n',
    )
    picture = {"name": "newt.svg", "mimeType": "image/svg+xml", "buffer": PICTURE}
    page.locator("input[accept^=image]").set_input_files(picture)
    expect(page.locator(".face-preview image")).to_have_count(1)
    page.get_by_label("How to read Noise").select_option("lower wins")
    expect(page.get_by_label("How to read Noise (lower wins)")).to_have_value("lower wins")
    saved(page)
    assert (
        (folder / "pets.csv")
        .read_text()
        .endswith('Newt,1,2,3,"Says ""hi"",\nquietly",pictures/newt.png\n')
    )
    assert cardrules.load(folder / "pets.cardrules").cards["newt"]["noise"] == 3
    press(page, "Print")
    expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("Newt")
    page.keyboard.press("Escape")
    press(page, "Share")
    with page.expect_download() as download:
        press(page, "Download the game")
    assert "pictures/newt.png" in ZipFile(download.value.path()).namelist()
