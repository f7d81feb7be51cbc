"""Published sites under real Pyodide, in Chromium and Firefox, from a host that only has files."""

import json
import time
from random import Random

import pytest
from click.testing import CliRunner

from cardrules.table.save_files import open_saved, session_at
from cardrules_cli.main import cardrules as program
from web_host import PYODIDE, hosting

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("browser"),
    pytest.mark.skipif(not PYODIDE.exists(), reason="run `npm install` for Pyodide"),
]
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

import cardrules  # noqa: E402
import firefox  # noqa: E402
from browser import BETWEEN_MOVES, LIVE, PHONE, await_turn, chromium, open_page, tap_a_move  # noqa: E402

PETS = """language 1
game "Pets" extends trumps
replace deck "pets.csv"
replace option round_limit = 2
"""
CAT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>'
PATIENCE = 120
expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The whole gallery and one game of an author's, each under a path of its own."""
    folder = tmp_path_factory.mktemp("published")
    (folder / "pets.cardrules").write_text(PETS)
    (folder / "cat.svg").write_text(CAT)
    rows = "".join(f"Ŵy {n},{n},{9 - n},cat.svg\n" for n in range(8))
    (folder / "pets.csv").write_text(f"Name,Speed,Size,Picture\n{rows}", encoding="utf-8")
    for path, published in (("a class/all", []), ("pets", [str(folder / "pets.cardrules")])):
        where = ["--out", folder / "www" / path, "--runtime", PYODIDE]
        assert CliRunner().invoke(program, ["publish", *published, *where]).exit_code == 0
    return folder / "www"


@pytest.fixture
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def errors():
    errors = []
    yield errors
    assert errors == []


def visit(browser, url, errors):
    page = open_page(browser, "about:blank", errors, PHONE, reduced_motion="reduce")
    page.set_default_timeout(1000 * PATIENCE)
    page.context.on("request", lambda asked: is_from(url, asked.url) or errors.append(asked.url))
    page.goto(url)
    return page


def is_from(site, address):
    return address.startswith((site, "blob:", "data:"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def play(page, moves=100):
    luck = Random(1)
    while await_turn(page) and (moves := moves - 1) >= 0:
        tap_a_move(page, luck)


def cards(page):
    return page.locator(".felt [data-card]").evaluate_all("(all) => all.map((c) => c.dataset.card)")


def test_gin_is_played_then_goes_on_offline_and_is_the_same_game_in_cpython(
    sites, browser, errors, tmp_path
):
    with hosting(sites) as (host, asked):
        page = visit(browser, f"{host}/a%20class/all/", errors)
        button(page, "Play Gin Rummy against the computer").click()
        page.wait_for_selector("progress")
        play(page, 4)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        assert {status for _, status in asked} <= {200, 304}
    before = cards(page)
    page.reload()
    assert await_turn(page) and cards(page) == before
    play(page, 2)
    held = cards(page)
    page.go_back()
    with page.expect_download() as download:
        button(page, "Download").click()
    download.value.save_as(tmp_path / "gin.json")
    session = open_saved(tmp_path / "gin.json")
    assert set(session.match.seat(0).view()["zones"]["hand"][0]) <= set(held)
    record = json.loads(session.saved())
    again = session_at(cardrules.load("gin").start(seed=record["seed"]), record)
    for move in record["moves"]:
        if task := again.bot_task():
            assert str(task.run()) == move
        again.submit(again.match.to_move, move)
    assert len(record["moves"]) >= 9
    button(page, "Remove").click()
    page.wait_for_timeout(BETWEEN_MOVES)
    button(page.locator("dialog"), "Remove").click()
    expect(page.locator(".tables")).to_have_count(0)


def test_an_authors_game_is_read_printed_and_passed_round_in_two_tabs(sites, browser, errors):
    with hosting(sites) as (host, _):
        page = visit(browser, f"{host}/pets/", errors)
        page.get_by_role("link", name="Pets").click()
        button(page, "How to play").click()
        expect(page.locator("dialog")).to_contain_text("Speed")
        page.keyboard.press("Escape")
        button(page, "Print").click()
        expect(page.frame_locator("iframe").locator(".sheet").first).to_contain_text("Ŵy 7")
        page.keyboard.press("Escape")
        page.get_by_label("Seat 2", exact=True).select_option("here")
        button(page, "Deal the cards").click()
        lift = page.get_by_role("button", name="show my cards")
        lift.wait_for()
        assert cards(page) == []
        other = page.context.new_page()
        other.goto(page.url)
        other.get_by_role("button", name="show my cards").click(timeout=1000 * PATIENCE)
        assert other.locator(".felt image").first.get_attribute("href").startswith("data:image/svg")
        await_turn(other)
        tap_a_move(other, Random(1))
        other.wait_for_selector(".go-on")
        turned = cards(other)
        # The first tab is behind. It must catch up, and not write its old game over the new.
        lift.click()
        page.wait_for_selector(".go-on")
        assert cards(page) == turned and len(turned) == 2


def test_a_site_whose_python_is_missing_says_so(sites, browser):
    with hosting(sites) as (host, _):
        page = browser.new_page(locale="cy")
        page.context.route("**/python/library-*", lambda route: route.fulfill(status=404))
        page.goto(f"{host}/pets/")
        expect(page.locator(".worker-notice")).to_contain_text("Ni all y gêm redeg")


def test_a_whole_game_in_firefox_is_still_there_after_a_reload(sites):
    if not firefox.PROGRAM:
        pytest.skip("needs Firefox")

    def click(selector):
        """Waits for the first that matches, and returns its class."""
        deadline = time.monotonic() + PATIENCE
        script = f"""(() => {{
            const found = document.querySelector({json.dumps(selector)});
            found?.dispatchEvent(new MouseEvent("click", {{ bubbles: true }}));
            return found && `${{found.getAttribute("class")}}`;
        }})()"""
        while (found := tab.evaluate(script)) is None:
            assert time.monotonic() < deadline, selector
            time.sleep(0.2)
        time.sleep(0.4)
        return found

    with hosting(sites) as (host, _), firefox.firefox() as tab:
        tab.goto(f"{host}/pets/")
        click(".quick")
        choices = f".felt:not(.sent) :is(.result, .go-on, {LIVE})"
        choices += ", .felt:not(.sent, :has([aria-pressed])) .legal"
        assert any("result" in click(choices) for _ in range(30))
        tab.goto(f"{host}/pets/?again")
        click(".tables a")
        assert any("result" in click(".result, .go-on") for _ in range(5)) and tab.errors == []
