"""The table in real Chromium, with a context of its own for each player.

Any script error fails the test. test_sweep.py checks what is drawn, for every game.
"""

import re
from pathlib import Path
from random import Random

import pytest

from cardrules import IllegalMove
from served import HOST, key_of

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
pytest.importorskip("playwright")

from playwright.sync_api import expect  # noqa: E402

from browser import BETWEEN_MOVES, DESKTOP, PHONE, await_turn, open_page, tap, tap_a_move  # noqa: E402

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
NOTE_FLIGHTS = """() => {
    const animate = Element.prototype.animate;
    window.flown = [];
    Element.prototype.animate = function (...details) {
        flown.push(this.dataset.card);
        return animate.apply(this, details);
    };
}"""
NOTE_TONES = """() => {
    window.tones = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => tones++;
}"""
expect.set_options(timeout=60_000)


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
    expect(page.locator(".your-name")).to_be_hidden()
    return page


def new_table(host, game, *kinds, **wish):
    return host.ask("start", game=game, seats=[{"kind": kind} for kind in kinds], **wish)["table"]


def session_of(rooms, page):
    return rooms.find(page.url.rpartition("/")[2]).table.session


def moves_made(rooms, page):
    page.wait_for_selector(".felt:not(.sent)")
    return session_of(rooms, page).match.record()["moves"]


def two_phones(visit, host, game, **wish):
    table = new_table(host, game, "guest", "guest", **wish)
    return [sit(visit, table, name) for name in ("Nia", "Huw")]


def button(page, name):
    return page.get_by_role("button", name=name)


def hand(page):
    return page.locator(".own .card").evaluate_all("(cards) => cards.map((c) => c.dataset.card)")


def check_accessibility(page):
    if not AXE.exists():
        pytest.skip("run `npm install` for the accessibility checker")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:150]) for each in found] == []


def agree(page):
    page.wait_for_selector("dialog.question")
    page.wait_for_timeout(BETWEEN_MOVES)
    page.locator("dialog.question .primary").click()


def test_a_whole_game_between_two_phones_and_a_rematch(visit, host, rooms):
    pages, luck = two_phones(visit, host, "trumps", options={"round_limit": "4"}), Random(1)
    session = session_of(rooms, pages[0])
    while not session.over:
        page = pages[session.waiting_for()[0]]
        assert await_turn(page)
        tap_a_move(page, luck)
    for seat, page in enumerate(pages):
        assert not await_turn(page)
        heading = "You win!" if seat in session.match.winners else "The game is over"
        expect(page.locator(".result h2")).to_have_text(heading)
    check_accessibility(pages[0])
    button(pages[0], "Rematch").click()
    expect(pages[0].locator(".banner")).to_contain_text("Waiting for Huw")
    button(pages[1], "Agree").click()
    expect(pages[0].locator(".result")).to_have_count(0)
    assert moves_made(rooms, pages[0]) == []


def test_reasons_hints_double_taps_and_coming_back(visit, host, rooms):
    page = sit(visit, new_table(host, "hearts", "guest", *["random"] * 3))
    await_turn(page)
    while not page.locator(".own .card:not(.legal)").count():
        tap_a_move(page, Random(0))
        await_turn(page)
    held, card = hand(page), page.locator(".own .card:not(.legal)").first
    with pytest.raises(IllegalMove) as refusal:
        session_of(rooms, page).match.copy().apply(f"play {card.get_attribute('data-card')}")
    tap(page, card)
    expect(page.locator(".note")).not_to_be_empty()
    assert page.locator(".note").inner_text() in str(refusal.value)
    button(page, "Hint").click()
    expect(page.locator(".card.hinted")).to_have_count(1)
    page.reload()
    assert await_turn(page) and hand(page) == held
    [lost] = list(rooms.find(page.url.rpartition("/")[2]).host.screens)[-1:]
    lost.is_stalled._loop.call_soon_threadsafe(lost.is_stalled.set)
    page.wait_for_selector(".banner", state="attached")
    expect(page.locator(".banner")).to_have_count(0)
    await_turn(page)
    tap(page, page.locator(".own .legal").last, click_count=2)
    await_turn(page)
    assert len(hand(page)) == len(held) - 1
    button(page, "Undo").click()
    expect(page.locator(".own .card")).to_have_count(len(held))


def test_trying_to_knock_gives_the_reason_and_keeps_the_card(visit, host, rooms):
    nia, huw = two_phones(visit, host, "gin")
    assert await_turn(nia)
    expect(nia).to_have_title(re.compile("Your turn"))
    expect(huw).not_to_have_title(re.compile("Your turn"))
    button(nia, "Take").click()
    await_turn(nia)
    tap(nia, nia.locator(".own .legal").last)
    expect(nia.locator(".own [aria-pressed]")).to_have_count(1)
    tap(nia, nia.locator("[data-action=knock]"))
    expect(nia.locator(".note")).to_contain_text("deadwood")
    huw.reload()
    huw.wait_for_selector(".own")
    expect(nia.locator(".own [aria-pressed]")).to_have_count(1)
    assert moves_made(rooms, nia) == ["take"]
    tap(nia, nia.locator(".middle .space.legal"))
    expect(nia.locator(".own .card")).to_have_count(10)
    expect(huw).to_have_title(re.compile("Your turn"))


@pytest.mark.parametrize("is_on", [True, False])
def test_a_turn_is_signalled_by_a_sound_that_can_be_turned_off(is_on, visit, host):
    nia, huw = two_phones(visit, host, "gin")
    huw.evaluate(NOTE_TONES)
    button(huw, "Table").click()
    huw.get_by_label("Sound on my turn").set_checked(is_on)
    huw.keyboard.press("Escape")
    while "Your turn" in nia.title() and await_turn(nia):
        tap_a_move(nia, Random(1))
    await_turn(huw)
    assert bool(huw.evaluate("tones")) == is_on


def test_a_category_is_selected_and_the_duel_stays_through_a_reload(visit, host, rooms):
    page, _ = two_phones(visit, host, "trumps")
    await_turn(page)
    tap(page, page.locator(".large [data-category=swyn]"))
    expect(page.locator(".pick[aria-pressed]")).to_contain_text("Swyn")
    assert moves_made(rooms, page) == []
    button(page, "Call Swyn").click()
    for _ in range(2):
        expect(page.locator(".meeting .in-play[data-category=swyn]")).to_have_count(2)
        page.reload()
    assert moves_made(rooms, page) == ["call swyn"]
    page.wait_for_selector(".go-on")
    page.wait_for_timeout(BETWEEN_MOVES)
    tap(page, page.locator(".meeting .card").last)
    expect(page.locator(".enlarged .card")).to_have_count(1)
    assert page.locator(".enlarged .card").bounding_box()["width"] > 200


def test_a_move_that_would_leave_the_chosen_card_is_not_made(visit, host, rooms):
    page, _ = two_phones(visit, host, "rhyfela")
    await_turn(page)
    tap(page, page.locator(".own .legal").first)
    expect(page.locator(".own [aria-pressed]")).to_have_count(1)
    tap(page, page.locator("[data-action=hold]"))
    expect(page.locator(".note")).not_to_be_empty()
    expect(page.locator(".own [aria-pressed]")).to_have_count(1)
    assert moves_made(rooms, page) == []


def test_a_folded_pile_shows_its_cards(visit, host, rooms):
    nia, huw = two_phones(visit, host, "brwydro")
    await_turn(nia)
    picked = nia.locator(".middle .legal").first.get_attribute("data-card")
    tap(nia, nia.locator(".middle .legal").first)
    button(nia, "Pick ").last.click()
    await_turn(huw)
    huw.locator(".folded").click()
    expect(huw.locator(".enlarged [data-card]")).to_have_attribute("data-card", picked)


def test_one_device_is_passed_round_by_keyboard_alone(visit, rooms):
    page = visit(f"/game/gin#host={HOST}", DESKTOP)
    page.get_by_label("Seat 2", exact=True).select_option("here")
    page.get_by_label("Name for seat 2").fill("Huw")
    page.keyboard.press("Enter")

    def press(*keys):
        for key in keys:
            page.wait_for_selector(".felt:not(.sent)")
            page.wait_for_timeout(BETWEEN_MOVES)
            page.keyboard.press(key)

    expect(button(page, "I am Player 1")).to_be_focused()
    assert not hand(page)
    press("Enter")
    await_turn(page)
    first = hand(page)
    # Held down, the key takes a card and does no more.
    for _ in range(5):
        page.keyboard.down("Enter")
        page.wait_for_timeout(BETWEEN_MOVES / 2)
    page.keyboard.up("Enter")
    expect(page.locator(".own .card")).to_have_count(11)
    expect(page.locator(".own [aria-pressed]")).to_have_count(0)
    page.locator(".own .legal").first.focus()
    press("ArrowRight", "Enter")
    expect(page.locator(".own [aria-pressed]")).to_be_focused()
    press("ArrowDown", "Enter")
    expect(button(page, "I am Huw")).to_be_focused()
    assert re.fullmatch(r"take discard \w+", " ".join(moves_made(rooms, page)))
    press("Enter")
    assert await_turn(page) and not set(hand(page)) & set(first)


def test_undo_on_the_cover_lifts_no_cover(visit, host, rooms):
    page = visit(f"/game/gin#host={HOST}")
    page.get_by_label("Seat 2", exact=True).select_option("here")
    button(page, "Deal the cards").click()
    page.wait_for_selector("[data-do=lift]")
    page.wait_for_timeout(BETWEEN_MOVES)
    button(page, "I am Player 1").click()
    await_turn(page)
    button(page, "Pass").click()
    expect(button(page, "I am Player 2")).to_be_visible()
    button(page, "Undo").click()
    expect(button(page, "I am Player 1")).to_be_visible()
    assert page.locator("[data-card]").count() == 1


def test_an_amount_outlasts_a_hint_and_a_reload(visit, host, rooms):
    pages = two_phones(visit, host, "holdem")
    page = pages[session_of(rooms, pages[0]).waiting_for()[0]]
    await_turn(page)
    page.get_by_role("slider").fill("55")
    button(page, "Hint").click()
    expect(page.locator(".hinted")).to_have_count(1)
    for each in pages:
        each.reload()
    await_turn(page)
    check_accessibility(page)
    button(page, "Raise").click()
    assert moves_made(rooms, page) == ["raise 55"]


def test_giving_up_and_closing_the_table_ask_first(visit, rooms):
    page = visit(f"/game/klondike#host={HOST}")
    button(page, "Deal the cards").click()
    await_turn(page)
    for _ in range(23):
        session_of(rooms, page).submit(0, "draw")
    page.reload()
    await_turn(page)
    # The second tap lands where Draw was, once the stock is empty.
    tap(page, page.locator("[data-action=draw]"))
    await_turn(page)
    tap(page, page.locator("[data-action=draw]"))
    button(page, "Give up").click()
    button(page, "Cancel").click()
    assert moves_made(rooms, page) == ["draw"] * 24
    button(page, "Table").last.click()
    button(page, "Close the table").click()
    button(page, "Cancel").click()
    button(page, "Close the table").click()
    agree(page)
    expect(page.locator(".curtain")).to_contain_text("closed")


def test_a_half_typed_name_keeps_its_focus_and_a_guest_can_stand_up(visit, host):
    table = new_table(host, "hearts", *["guest"] * 4)
    page = visit(f"/table/{table}")
    page.get_by_label("Your name").press_sequentially("Gwe")
    other = sit(visit, table, "Huw")
    expect(page.locator(".seat-list")).to_contain_text("Huw")
    page.keyboard.type("n")
    expect(page.get_by_label("Your name")).to_have_value("Gwen")
    button(other, "Stand up").click()
    agree(other)
    expect(page.locator(".seat-list")).not_to_contain_text("Huw")


def test_a_card_flies_to_the_hand(visit, host):
    table = new_table(host, "gin", "guest", "guest")
    page, _ = sit(visit, table, reduced_motion="no-preference"), sit(visit, table, "Huw")
    await_turn(page)
    page.wait_for_function("() => !document.getAnimations().length")
    page.evaluate(NOTE_FLIGHTS)
    top = page.locator(".middle [data-card]")
    card = top.get_attribute("data-card")
    tap(page, top)
    expect(page.locator(".own .card")).to_have_count(11)
    assert card in hand(page) and card in page.evaluate("flown")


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
    button(page, "Deal with the new rules").click()
    agree(page)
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
    for tool in ("Rules", "Table"):
        page.get_by_role("button", name=tool, exact=True).click()
        page.wait_for_selector("dialog")
        check_accessibility(page)
        page.keyboard.press("Escape")
