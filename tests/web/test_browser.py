"""Real Chromium, with a context of its own for each player. Any script error fails the test."""

import re
from pathlib import Path
from random import Random

import pytest

import cardrules
from cardrules.base import bundled
from cardrules.table.save_files import open_saved
from served import HOST, key_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser import BETWEEN_MOVES, DESKTOP, PHONE, await_turn, chromium, open_page, tap, tap_a_move  # noqa: E402

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
NOTE_FLIGHTS = """() => {
    const animate = Element.prototype.animate;
    window.flown = [];
    Element.prototype.animate = function (...details) {
        flown.push(this.dataset.card);
        return animate.apply(this, details);
    };
}"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, url):
    """Opens a path on a new device. Cards do not fly unless it asks for motion, to save time."""
    errors = []

    def visit(path, screen=PHONE, reduced_motion="reduce", **settings):
        return open_page(
            browser, url + path, errors, screen, reduced_motion=reduced_motion, **settings
        )

    yield visit
    for context in browser.contexts:
        context.close()
    assert errors == []


def sit(visit, table, name="Nia", **settings):
    page = visit(f"/table/{table}", **settings)
    page.locator(".your-name input").fill(name)
    page.locator("button[data-seat]").first.click()
    expect(page.locator(".your-name")).to_have_count(0)
    return page


def new_table(host, game, *kinds, **wish):
    return host.ask("start", game=game, seats=[{"kind": kind} for kind in kinds], **wish)["table"]


def saved(rooms, page):
    return open_saved(Path(rooms.find(page.url.rpartition("/")[2]).table.booking.save))


def moves_made(rooms, page):
    return saved(rooms, page).match.record()["moves"]


def hand(page):
    return page.locator(".own .card").evaluate_all("(cards) => cards.map((c) => c.dataset.card)")


def check_accessibility(page):
    if not AXE.exists():
        pytest.skip("run `npm install` for the accessibility checker")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:150]) for each in found] == []


@pytest.mark.parametrize("name", bundled.games())
def test_every_bundled_game_is_played_by_tapping_on_a_small_phone(name, visit, host, rooms):
    others = ["random"] * (cardrules.load(name).player_counts[0] - 1)
    page, luck, made = sit(visit, new_table(host, name, "guest", *others)), Random(name), 0
    while made < 3 and await_turn(page):
        assert page.evaluate("() => document.querySelector('.felt').scrollWidth") <= 360
        tap_a_move(page, luck)
        made += 1
    assert 0 < made <= len(moves_made(rooms, page))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gin", {"target": "1", "knock_limit": "30"}),
        ("trumps", {"round_limit": "6"}),
        (
            "brwydro",
            {"rounds_to_win": "2", "squad_size": "2", "line_size": "3", "duels_to_win": "2"},
        ),
    ],
)
def test_a_whole_game_between_two_phones_and_a_rematch(name, options, visit, host, rooms):
    table = new_table(host, name, "guest", "guest", options=options)
    pages, luck = [sit(visit, table, each) for each in ("Nia", "Huw")], Random(1)
    while not (session := saved(rooms, pages[0])).over:
        page = pages[session.waiting_for()[-1]]
        assert await_turn(page)
        tap_a_move(page, luck)
    for seat, page in enumerate(pages):
        assert not await_turn(page)
        heading = "You win!" if seat in session.match.winners else "The game is over"
        expect(page.locator(".result h2")).to_have_text(heading)
    check_accessibility(pages[0])
    pages[0].get_by_role("button", name="Rematch").click()
    pages[1].get_by_role("button", name="Agree").click()
    expect(pages[0].locator(".result")).to_have_count(0)
    assert moves_made(rooms, pages[0]) == []


def test_reasons_hints_double_taps_and_coming_back(visit, host, rooms):
    page = sit(visit, new_table(host, "hearts", "guest", *["random"] * 3))
    await_turn(page)
    page.locator(".own .card").last.dblclick(delay=40)
    await_turn(page)
    assert len(hand(page)) == 12 and len(moves_made(rooms, page)) == 1
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".own .card")).to_have_count(13)
    while await_turn(page) and not page.locator(".own .card:not(.legal)").count():
        tap_a_move(page, Random(0))
    card = page.locator(".own .card:not(.legal)").first
    reason = saved(rooms, page).refusal(0, f"play {card.get_attribute('data-card')}")
    tap(page, card)
    expect(page.locator("#toast")).to_have_text(reason)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".hinted.legal")).to_have_count(1)
    held = hand(page)
    page.reload()
    assert await_turn(page) and hand(page) == held
    room = rooms.find(page.url.rpartition("/")[2])
    [lost] = room.viewers[-1:]
    lost.is_stalled._loop.call_soon_threadsafe(lost.is_stalled.set)
    while lost in room.viewers or not room.viewers:
        page.wait_for_timeout(50)
    expect(page.locator(".banner")).to_have_count(0)
    await_turn(page)
    tap_a_move(page, Random(0))
    expect(page.locator(".own .card")).to_have_count(len(held) - 1)


def test_a_category_is_tapped_on_the_card_and_the_duel_stays(visit, host, rooms):
    page = sit(visit, new_table(host, "trumps", "guest", "guest"))
    sit(visit, page.url.rpartition("/")[2], "Huw")
    await_turn(page)
    tap(page, page.locator(".large [data-category=swyn]"))
    expect(page.locator(".fronts .in-play[data-category=swyn]")).to_have_count(2)
    assert moves_made(rooms, page) == ["call swyn"]


def test_the_keyboard_goes_down_the_rows_of_the_card(visit, host, rooms):
    page = sit(visit, new_table(host, "trumps", "guest", "guest"))
    sit(visit, page.url.rpartition("/")[2], "Huw")
    await_turn(page)
    page.locator(".on-card button").first.focus()
    page.keyboard.press("Tab")
    expect(page.locator(".score.focused")).to_have_attribute("data-category", "medr")
    page.keyboard.press("Enter")
    expect(page.locator(".fronts .in-play[data-category=medr]")).to_have_count(2)
    assert moves_made(rooms, page) == ["call medr"]


def test_one_device_is_passed_round_by_keyboard_alone(visit, rooms):
    page = visit(f"/game/gin#host={HOST}", DESKTOP)
    page.get_by_label("Seat 2", exact=True).select_option("here")
    page.get_by_label("Name for seat 2").fill("Huw")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="I am Player 1")).to_be_focused()
    assert not page.locator("[data-card]").count()
    page.keyboard.press("Enter")
    await_turn(page)
    first = hand(page)
    for keys in (["Enter"], ["ArrowRight", "Enter"]):
        expect(page.locator(".felt button:focus")).to_have_count(1)
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_timeout(BETWEEN_MOVES)
    expect(page.get_by_role("button", name="I am Huw")).to_be_focused()
    assert not page.locator("[data-card], .story li").count()
    assert re.fullmatch(r"take discard \w+", " ".join(moves_made(rooms, page)))
    page.keyboard.press("Enter")
    assert await_turn(page) and not set(hand(page)) & set(first)


def test_a_designer_sees_problems_on_their_lines_and_then_a_new_deal(visit, host, folder):
    file, text = folder / "mine.cardrules", 'language 1\ngame "Mine" extends gin\n'
    file.write_text(text)
    page = visit(f"/game/{key_of(host, 'Mine')}#host={HOST}", DESKTOP)
    page.get_by_role("button", name="Deal the cards").click()
    await_turn(page)
    file.write_text(text + "replace option hand_sise = 5\n")
    expect(page.locator(".problems mark").first).to_have_text("hand_sise")
    expect(page.locator(".problems .where").first).to_have_text("mine.cardrules:3")
    assert len(hand(page)) == 10
    file.write_text(text + "replace option hand_size = 5\n")
    page.get_by_role("button", name="Deal with the new rules").click()
    expect(page.locator(".own .card")).to_have_count(5)


@pytest.mark.parametrize(("screen", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_the_accessibility_checker_finds_nothing(screen, scheme, visit, url):
    page = visit(f"/#host={HOST}", screen, color_scheme=scheme)
    page.wait_for_selector(".tile")
    check_accessibility(page)
    for game in ("trumps", "hearts"):
        page.goto(f"{url}/game/{game}")
        page.wait_for_selector(".seat-forms")
        check_accessibility(page)
        page.get_by_role("button", name="Deal the cards").click()
        await_turn(page)
        check_accessibility(page)
    for tool in ("Rules", "Seats"):
        page.get_by_role("button", name=tool).click()
        page.wait_for_selector("dialog")
        check_accessibility(page)
        page.keyboard.press("Escape")


def test_several_cards_make_one_move_and_an_amount_is_typed(visit, host, rooms, folder):
    (folder / "stakes.cardrules").write_text(
        """language 1
game "Stakes"
players 1
deck standard where rank in [2, 3] and colour is red
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone laid: seen by all
action lay(2 to 3 cards from my.hand):
    only if sum(cards.number) at most 5 else "That comes to more than 5."
    move cards to laid
action stake(any amount from 2 to 900):
    say "Staked {amount}."
play:
    deal 4 from stock to each hand
    each player:
        choose lay
        choose stake
ending done:
    winners everyone
"""
    )
    page = sit(visit, new_table(host, key_of(host, "Stakes"), "guest"))
    await_turn(page)
    for card in ("3H", "3D"):
        tap(page, page.locator(f"[data-card='{card}']"))
    expect(page.locator("#toast")).to_have_text("That comes to more than 5.")
    tap(page, page.locator("[data-card='2D']"))
    await_turn(page)
    page.get_by_role("spinbutton", name="stake").fill("437")
    check_accessibility(page)
    page.get_by_role("button", name="stake").click()
    assert not await_turn(page)
    laid, staked = moves_made(rooms, page)
    assert (sorted(laid.split()), staked) == (["2D", "3H", "lay"], "stake 437")


def test_the_ranks_show_in_another_players_long_row_on_a_small_phone(visit, host, folder):
    (folder / "rows.cardrules").write_text(
        """language 1
game "Rows"
players 4
deck standard
zone stock: hidden, starts full
zone laid[2] per player: seen by all
action pass:
    say "Passed."
play:
    each player:
        move top(11, stock) to my.laid[1]
    each player:
        choose pass
ending done:
    winners everyone
"""
    )
    page = sit(visit, new_table(host, key_of(host, "Rows"), "guest", *["random"] * 3))
    await_turn(page)
    shares = page.locator(".others .slot").evaluate_all(
        "(slots) => slots.map((slot) => slot.offsetWidth / slot.firstChild.offsetWidth)"
    )
    assert len(shares) == 33 and min(shares) > 0.3
