"""The gallery and the set-up form in real Chromium. Any script error fails the test."""

import re

import pytest

import cardrules
from served import HOST, key_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser import BETWEEN_MOVES, PHONE, await_turn, open_page  # noqa: E402

expect.set_options(timeout=60_000)


@pytest.fixture
def visit(browser, url):
    errors = []
    yield lambda path, **settings: open_page(browser, url + path, errors, PHONE, **settings)
    for context in browser.contexts:
        context.close()
    assert errors == []


def games(page):
    page.wait_for_selector(".shelves > *")
    return page.locator(".tile").evaluate_all("(tiles) => tiles.map((tile) => tile.dataset.game)")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_the_first_page_is_short_and_small_and_a_double_tap_opens_one_table(visit, url):
    page = visit(f"/#host={HOST}")
    assert games(page) == ["trumps", "brwydro", "gin"] and page.url == f"{url}/"
    assert page.evaluate("document.body.scrollHeight") < 3 * PHONE["viewport"]["height"]
    button(page, "Play Gin Rummy against the computer").evaluate("(b) => [b.click(), b.click()]")
    assert await_turn(page)
    loads = page.evaluate("performance.getEntriesByType('resource').map((e) => e.toJSON())")
    assert all(entry["name"].startswith(url) for entry in loads)
    assert 10_000 < sum(entry["transferSize"] for entry in loads) < 300_000
    page.go_back()
    expect(page.locator(".tables li")).to_have_count(1)
    expect(page.locator(".tables li")).to_contain_text("Today")
    button(page, "Remove").click()
    page.wait_for_timeout(BETWEEN_MOVES)
    button(page.locator("dialog"), "Remove").click()
    expect(page.locator(".tables li")).to_have_count(0)


def test_games_are_found_by_words_and_by_menus(visit):
    page = visit(f"/#host={HOST}")
    for words, among, not_among in [
        ("children", "go-fish", "bridge"),
        ("easy", "war", "canasta"),
        ("3 players", "cheat", "gin"),
        ("3", "oh-hell", "hearts"),
        ("solitaire", "klondike", "pig"),
        ("holdem", "holdem", "gin"),
        ("age 5", "trumps", "cheat"),
        ("5 minutes", "spoof", "trumps"),
        ("TRYMPIAU", "trumps", "war"),
    ]:
        page.get_by_label("Find a game").fill(words)
        assert among in games(page) and not_among not in games(page), words
    page.get_by_label("Find a game").fill("")
    menus = {"Players": "5", "Age": "6", "Level": "easy", "Length": "10", "Kind of game": "Dice"}
    for label, value in menus.items():
        page.get_by_label(label, exact=True).select_option(value)
    assert games(page) == ["pig"]
    page.get_by_role("link", name="Pig").click()
    button(page, "How to play").wait_for()
    page.go_back()
    assert games(page) == ["pig"]


def test_the_form_keeps_its_choices_and_marks_a_bad_number(visit, host, folder, tmp_path):
    file, text = folder / "ours.cardrules", 'language 1\ngame "Ours" extends go_fish\n'
    file.write_text(text)
    page = visit(f"/game/{key_of(host, 'Ours')}#host={HOST}")
    limit = page.locator("[name=stall_limit]")
    button(page, "4").click()
    page.get_by_label("Name for seat 1").fill("Nia")
    limit.fill("0")
    expect(limit).to_have_attribute("aria-invalid", "true")
    button(page, "Deal the cards").click()
    expect(limit).to_be_focused()
    limit.fill("30")

    def check_choices():
        expect(page.locator(".seat-forms li")).to_have_count(4)
        expect(page.locator(".seat-forms input")).to_have_value("Nia")
        expect(limit).to_have_value("30")

    page.reload()
    check_choices()
    file.write_text(text + "replace option pears = yes\n")
    expect(page.locator(".problems mark")).to_have_text("pears")
    file.write_text(text)
    check_choices()
    button(page, "How to play").click()
    expect(page.locator("dialog")).to_contain_text("dealt 5 cards")
    page.keyboard.press("Escape")
    page.wait_for_selector("[data-tried]", state="attached")
    expect(page.locator("[name=deck]")).to_be_hidden()
    with page.expect_download() as download:
        button(page, "Download as a variant file").click()
    download.value.save_as(folder / "kept.cardrules")
    assert cardrules.load(folder / "kept.cardrules").options["stall_limit"] == 30
    page.get_by_label("Language").select_option("cy")
    button(page, "Sut i chwarae").wait_for()
    check_choices()
    file.write_text(text + "replace option stall_limit = 60\n")
    expect(limit).to_have_value("60")


def test_a_wrong_address_says_so_and_a_cut_link_takes_nothing_away(visit, url):
    stranger = visit(f"/#host={HOST[:20]}")
    expect(stranger.locator("#toast")).to_contain_text("not the whole of the host's link")
    page = visit(f"/game/no-such#host={HOST}")
    expect(page.locator("h1")).to_contain_text("is not here")
    for path in ("/gam", "/#/table/"):
        page.goto(url + path)
        expect(page.locator("h1")).to_contain_text("nothing at this address")
    page.goto(f"{url}/#host={HOST[:20]}")
    assert "gin" in games(page)


def test_a_guest_joins_by_the_code_and_an_old_link_leads_to_the_table(visit):
    page = visit(f"/game/gin#host={HOST}")
    page.get_by_label("Seat 2", exact=True).select_option("guest")
    button(page, "Deal the cards").click()
    guest = visit("/", locale="cy")
    guest.get_by_label("Cod y bwrdd").fill(page.locator(".short-code").inner_text())
    button(guest, "Ymuno").click()
    expect(guest).to_have_url(re.compile(re.escape(page.url) + "$"))
    expect(visit("/table/" + page.url.rpartition("/")[2])).to_have_url(page.url)
