"""Published sites under real Pyodide, in Chromium and Firefox, from a host that only has files."""

import json
import time
from random import Random
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from cardrules.bots import kinds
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
    sites, browser, errors, tmp_path, monkeypatch
):
    # The site's bots learn in full, since no setting reaches them.
    monkeypatch.setitem(kinds.TRAINING_WORK, "bot", 100 * kinds.TRAINING_WORK["bot"] // 2)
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
        other.get_by_role("button", name="show my cards").wait_for(timeout=1000 * PATIENCE)
        other.wait_for_timeout(BETWEEN_MOVES)
        other.get_by_role("button", name="show my cards").click()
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


def name_it(page, title):
    page.get_by_label("What shall we call it?").fill(title)
    button(page, "Start").click()
    page.wait_for_selector(".workshop")


def test_a_game_made_in_the_workshop_is_kept_and_goes_by_link_and_zip(
    sites, browser, errors, tmp_path
):
    with hosting(sites) as (host, _):
        url = f"{host}/a%20class/all/"
        page = visit(browser, url, errors)
        page.get_by_role("link", name="Make my own cards").click()
        name_it(page, "Ours")
        # Only the extra pack can read a sheet that is not in UTF-8.
        sheet = "Name,Speed,Size\n" + "".join(f"Tŵr y ddraig {n},{n},{9 - n}\n" for n in range(6))
        old = {"name": "old.csv", "mimeType": "text/csv", "buffer": sheet.encode("utf-16")}
        page.locator("input[accept*=csv]").set_input_files(old)
        expect(page.locator(".face-preview")).to_contain_text("Tŵr")
        picture = {"name": "cat.svg", "mimeType": "image/svg+xml", "buffer": CAT.encode()}
        page.locator("input[accept^=image]").set_input_files(picture)
        expect(page.locator(".face-preview image")).to_have_count(1)
        button(page, "House rules").click()
        page.locator("[name=round_limit]").fill("7")
        page.locator("[name=round_limit]").blur()
        button(page, "Rules").click()
        expect(page.locator(".layer")).to_contain_text("round_limit = 7")
        expect(page.locator(".editor .fine")).to_have_text("No problems found.")
        button(page, "Try it").click()
        expect(page.frame_locator("iframe").locator(".felt")).to_contain_text("Tŵr")
        # The table shares the page's Python. The other is the checker.
        assert len(page.workers) == 2
        page.reload()
        button(page, "Share").click()
        link = page.get_by_label("Link", exact=True).input_value()
        page.goto(f"{url}#/workshop")
        with page.expect_download() as download:
            button(page, "Download all my games").click()
        download.value.save_as(tmp_path / "work.zip")
        page.context.close()

        friend = visit(browser, url, errors)
        friend.goto(f"{url}#/workshop/from/war")
        name_it(friend, "Ours")
        friend.goto(link)
        button(friend, "Add it and play").click()
        expect(friend.locator("[name=round_limit]")).to_have_value("7")
        friend.goto(f"{url}#/workshop")
        friend.locator("input[accept*=zip]").set_input_files(tmp_path / "work.zip")
        friend.wait_for_selector(".workshop")
        friend.goto(f"{url}#/")
        ours = friend.locator(".tile", has=friend.get_by_role("link", name="Ours", exact=True))
        expect(ours).to_have_count(2)
        assert ours.filter(has_text="battles").count() == 1
    with ZipFile(tmp_path / "work.zip") as work:
        work.extractall(tmp_path)
    assert cardrules.load(tmp_path / "ours.cardrules").options["round_limit"] == 7


@pytest.fixture
def tab():
    if not firefox.PROGRAM:
        pytest.skip("needs Firefox")
    with firefox.firefox() as tab:
        yield tab
        assert tab.errors == []


def until(tab, expression):
    deadline = time.monotonic() + PATIENCE
    while not (found := tab.evaluate(expression)):
        assert time.monotonic() < deadline, expression
        time.sleep(0.2)
    return found


def click(tab, selector):
    """Waits for the first that matches, and returns its tag and classes."""
    script = f"""(() => {{
        const found = document.querySelector({json.dumps(selector)});
        found?.dispatchEvent(new MouseEvent("click", {{ bubbles: true }}));
        return found && `${{found.tagName}} ${{found.getAttribute("class")}}`;
    }})()"""
    found = until(tab, script)
    time.sleep(BETWEEN_MOVES / 1000)
    return found


def test_in_firefox_a_game_is_changed_tried_played_to_its_end_and_kept(sites, tab):
    with hosting(sites) as (host, _):
        url = f"{host}/a%20class/all/"
        tab.goto(f"{url}#/workshop/from/trumps")
        click(tab, ".naming [type=submit]")
        click(tab, "[data-tab=rules]")
        tab.evaluate("""(() => {
            const area = document.querySelector(".editor textarea");
            area.value += "replace option round_limit = 2\\n";
            area.dispatchEvent(new InputEvent("input"));
        })()""")
        until(tab, "document.querySelector('.save-state').textContent === 'Saved'")
        click(tab, "[data-tab=try]")
        until(tab, "!!document.querySelector('iframe')?.contentDocument.querySelector('.card')")
        tab.goto(f"{url}?again")
        click(tab, ".shelves > :nth-child(2):has(.tiles):not(:has(details)) .quick")
        choices = f".felt:not(.sent) :is(.result, .go-on, {LIVE})"
        choices += ", .felt:not(.sent, :has([aria-pressed])) .legal"
        assert any("result" in click(tab, choices) for _ in range(30))
