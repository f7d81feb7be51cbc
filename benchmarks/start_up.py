"""How long `cardrules play` takes to ask its first question, in a terminal, by the clock.

python benchmarks/start_up.py
"""

import os
import statistics
import sys
import tempfile
import time

import pexpect

RUNS = 9
PROMPTS = {"gin": "[100]:", "trumps": "[off]:", "brwydro": "Player 1>"}


def wait_for(game, prompt, data):
    settings = os.environ | {"XDG_DATA_HOME": data, "TERM": "xterm", "NO_COLOR": "1"}
    words = ["-m", "cardrules_cli", "play", game, "--lang", "en"]
    started = time.perf_counter()
    with pexpect.spawn(sys.executable, words, env=settings) as table:
        table.expect_exact(prompt)
        return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, words in PROMPTS.items():
            waits = [wait_for(name, words, folder) for _ in range(RUNS)]
            print(f"{name}: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s")
