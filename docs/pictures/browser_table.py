"""Takes the README's picture of the browser table.

PYTHONPATH=tests python docs/pictures/browser_table.py
"""

import base64
import os
import tempfile
from pathlib import Path
from random import Random

from browser import PHONE, await_turn, chromium, open_page, tap, tap_a_move
from cardrules.table.hosting import table
from served import HOST, Device, running

PICTURE = Path(__file__).parents[2] / "docs/browser.jpg"
LAPTOP = {"viewport": {"width": 1100, "height": 720}}
TALL_PHONE = PHONE | {"viewport": {"width": 375, "height": 720}}
FRAME = """<body style="margin: 0; padding: 24px; display: flex; gap: 24px; background: #f6f1e6">
<style>img { height: 720px; border: 8px solid #16191c; border-radius: 26px }</style>"""


def shot(browser, url, screen, game, players, wanted):
    """Plays on until the page has what is wanted, which is a selector."""
    seats = [{"kind": "guest"}] + [{"kind": "easy"}] * (players - 1)
    opened = Device(url, HOST).ask("start", game=game, seats=seats)["table"]
    page = open_page(
        browser, f"{url}/table/{opened}", [], screen, device_scale_factor=2, reduced_motion="reduce"
    )
    page.locator(".your-name input").fill("Nia")
    page.locator("button[data-seat]").click()
    luck = Random(1)
    while await_turn(page) and not page.locator(wanted).count():
        tap_a_move(page, luck)
    if page.locator("[data-do=commit]").count():
        tap(page, page.locator("button.legal").last)
    page.mouse.move(0, 0)
    page.evaluate("() => document.activeElement.blur()")
    page.wait_for_timeout(1000)
    return f'<img src="data:image/png;base64,{base64.b64encode(page.screenshot()).decode()}">'


if __name__ == "__main__":
    table.new_seed = lambda: 3
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        with running(Path(folder)) as (url, _), chromium() as browser:
            shots = [
                shot(browser, url, LAPTOP, "hearts", 4, ".cross > :nth-child(2) .card"),
                shot(browser, url, TALL_PHONE, "trumps", 3, ".large"),
                shot(browser, url, TALL_PHONE, "gin", 2, "[data-action=knock]"),
            ]
            page = browser.new_page(viewport={"width": 1994, "height": 784})
            page.set_content(FRAME + "".join(shots))
            page.screenshot(path=PICTURE, quality=85)
