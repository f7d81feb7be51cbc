"""A first visit to a published site, in Chromium: how soon it can be played, and how smoothly.

The whole gallery is published, and served from loopback by a host that compresses nothing. A
visitor with an empty cache taps Play on Gin as soon as it shows, and then plays `bot` at random. It
needs `npm install`, for Pyodide.

Then a variant of Gin is edited in the workshop, there and under `serve`. Each edit brings a new
mistake or mends one, and is timed until the list of problems shows that.

    python benchmarks/published.py [VISITS] [MOVES]    # by default 3 and 20
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import DESKTOP, PHONE, READY, await_turn, chromium, tap_a_move
from served import killed_afterwards
from web_host import PYODIDE, hosting

# A bot's time runs from the answer that asks for its move until the one that brings it. That is its
# thinking, or the pause of 0.7 s that it leaves people if that is longer.
WATCH = """
window.seen = { freezes: [0], bots: [], progress: new Set() };
new PerformanceObserver((tasks) => seen.freezes.push(...tasks.getEntries().map((t) => t.duration)))
  .observe({ type: "longtask" });
new MutationObserver(() => {
  const play = document.querySelector("[data-game=gin] .quick");
  if (play && !seen.gallery) (seen.gallery = performance.now()), play.click();
  if (document.querySelector(READY)) seen.playable ??= performance.now();
  if (document.querySelector("[data-python=ready]")) seen.python ??= performance.now();
  seen.progress.add(document.querySelector("progress")?.value);
}).observe(document, { childList: true, subtree: true, attributes: true });
window.Worker = class extends Worker {
  constructor(...details) {
    super(...details);
    let asked = 0;
    this.addEventListener("message", ({ data }) => {
      if (asked && data.sent?.length) seen.bots.push(performance.now() - asked), (asked = 0);
      if (data.jobs?.length) asked = performance.now();
    });
  }
};
""".replace("READY", repr(READY))


def worker_seconds():
    """The processor time of the thread that runs Python. It holds on a busy machine. Linux only."""
    return sum(
        thread.user_time + thread.system_time
        for process in psutil.Process().children(recursive=True)
        if "--type=renderer" in " ".join(process.cmdline())
        for thread in process.threads()
        if (name := Path(f"/proc/{process.pid}/task/{thread.id}/comm")).exists()
        and name.read_text().startswith("DedicatedWorker")
    )


def visit(site, url, asked, moves):
    with chromium() as browser:
        page = browser.new_context(**PHONE, service_workers="block").new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(WATCH)
        asked.clear()
        page.goto(url)
        page.wait_for_selector(f"{READY}:visible")
        spent = worker_seconds()
        files = (
            site / (path.lstrip("/") or "index.html") for path, status in asked if status == 200
        )
        size = sum(file.stat().st_size for file in files)
        luck = Random(1)
        for _ in range(moves):
            if await_turn(page):
                tap_a_move(page, luck)
        playing = worker_seconds() - spent
        seen = page.evaluate("({ ...seen, progress: seen.progress.size - 1 })")
    print(
        f"gallery {seen['gallery'] / 1000:.2f} s, Python up {seen['python'] / 1000:.2f} s, "
        f"first move {seen['playable'] / 1000:.2f} s ({spent:.1f} s of the worker's), "
        f"{size / 1e6:.2f} MB, {seen['progress']} steps of progress; "
        f"bot {statistics.mean(seen['bots']) / 1000:.2f} s a move over {len(seen['bots'])} "
        f"({playing / len(seen['bots']):.2f} s of the worker's), "
        f"longest {max(seen['bots']) / 1000:.2f} s; longest freeze {max(seen['freezes']):.0f} ms"
    )


EDIT = """async (number) => {
  const area = document.querySelector(".editor textarea");
  const list = document.querySelector(".editor .problems");
  const name = number % 2 ? "target" : `tagret${number}`;
  area.value = `${area.value.split("replace")[0]}replace option ${name} = ${number + 1}\\n`;
  const start = performance.now();
  area.dispatchEvent(new InputEvent("input"));
  while (number % 2 ? list.querySelector(".error") : !list.textContent.includes(name)) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  return performance.now() - start;
}"""


def edit(form, first_page):
    with chromium() as browser:
        page = browser.new_context(**DESKTOP).new_page()
        page.set_default_timeout(120_000)
        page.goto(first_page)
        page.wait_for_selector(".tile")
        page.goto(f"{page.url}#/workshop/from/gin")
        page.click(".naming [type=submit]")
        page.click("[data-tab=rules]")
        page.frame_locator("iframe").locator(".card").first.wait_for()
        times = []
        # The pauses let the trial table deal again, and some let the check by playing begin.
        for number, pause in enumerate([300, 800, 3000] * 6):
            page.wait_for_timeout(pause)
            times.append(page.evaluate(EDIT, number) / 1000)
    print(f"an edit, {form}: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


def main(visits=3, moves=20):
    with tempfile.TemporaryDirectory() as site:
        publish = "-m", "cardrules_cli", "publish", "--out", site, "--runtime", PYODIDE
        subprocess.run([sys.executable, *publish], check=True, stdout=subprocess.DEVNULL)
        with hosting(site) as (url, asked):
            for _ in range(visits):
                visit(Path(site), url, asked, moves)
            edit("published", url)
    with tempfile.TemporaryDirectory() as folder, killed_afterwards(Path(folder)) as (url, token):
        edit("served", f"{url}/#host={token}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
