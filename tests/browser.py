"""Drives the browser table in Chromium, as a player's finger would."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1366, "height": 820}}
# Just longer than the page's guard against double taps.
BETWEEN_MOVES = 380
LIVE = "[data-do=commit]:not([aria-disabled], .quiet)"
READY = ".felt:not(.sent) :is(.yours, .note, .legal, [data-do=commit], .go-on, .result)"


@contextmanager
def chromium():
    """The one on PATH if there is one, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


def open_page(browser, url, errors, screen=PHONE, **settings):
    """A new device. Script errors, and anything that the content policy blocks, go to `errors`."""
    page = browser.new_context(**screen, **settings).new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error.stack or str(error)))
    page.on("console", lambda note: "Content Security" in note.text and errors.append(note.text))
    page.goto(url)
    return page


def tap(page, target, **how):
    """Fanned cards overlap, so this finds a point at which the target is on top."""
    point = target.evaluate(
        """(element) => {
            element.scrollIntoView({ block: "nearest" });
            const box = element.getBoundingClientRect();
            for (const y of [0.5, 0.3, 0.15, 0.07]) for (const x of [0.5, 0.3, 0.2, 0.12, 0.85]) {
                const point = [box.x + x * box.width, box.y + y * box.height];
                if (element.contains(document.elementFromPoint(...point))) return point;
            }
        }"""
    )
    assert point, f"nothing can reach {target.evaluate('(element) => element.outerHTML')[:200]}"
    page.mouse.click(*point, **how)


def await_turn(page):
    """Passes any results. Returns False if the game is over."""
    while True:
        page.wait_for_selector(f"{READY}:visible")
        page.wait_for_timeout(BETWEEN_MOVES)
        if page.locator(".result").count():
            return False
        if page.locator(".go-on").count():
            page.locator(".go-on").click()
            page.wait_for_selector(".felt:not(.sent)")
            page.wait_for_timeout(BETWEEN_MOVES)
        elif page.locator(READY).count():
            return True


def tap_a_move(page, luck):
    """Taps things that stand out, at random, until a move has been made."""
    before = page.locator(".felt").get_attribute("data-cursor")
    for _ in range(200):
        page.wait_for_selector(".felt:not(.sent)")
        if page.locator(".felt").get_attribute("data-cursor") != before:
            return
        chosen = page.locator(".felt [aria-pressed]").count()
        buttons = page.locator(LIVE + ":not(.lesser)" * bool(chosen)).all()
        spots = [] if chosen and buttons else page.locator(".felt .legal").all()
        tap(page, luck.choice([*spots, *buttons] or page.locator("[data-do=clear]").all()))
    raise AssertionError("no taps made a move")
