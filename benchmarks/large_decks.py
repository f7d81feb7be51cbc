"""What a move of Trumps costs at each table, with the largest deck and with one a tenth the size.

    PYTHONPATH=tests python benchmarks/large_decks.py

Each figure is the processor time of the terminal's process, or of the server and its one client,
for a move by a person. Two people play, so that no bot's thinking is counted. It needs Linux.
"""

import os
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from cardrules.base import limits
from cardrules_cli.web import limits as server_limits
from pseudo_terminal import Terminal
from served import HOST, Device, running, seated

MOVES = 30


def at_the_terminal(deck: Path) -> float:
    with Terminal(f"play trumps --deck {deck} --players Nia,Huw --seed 1") as terminal:
        process = psutil.Process(terminal.process.pid)

        def seconds_after(moves: int) -> float:
            for _ in range(moves):
                while not terminal.prompt.endswith(">"):
                    terminal.type()
                terminal.type("1")
            return sum(process.cpu_times()[:2])

        before = seconds_after(2)
        return (seconds_after(MOVES) - before) / MOVES


def in_the_browser(deck: Path) -> float:
    # No person sends as fast as this does.
    server_limits.MESSAGES = 10_000, 10_000.0
    with running(deck.parent) as (url, _):
        host = Device(url, HOST)
        offered = host.ask("setup", game="trumps")["decks"]
        (key,) = (each["key"] for each in offered if each["label"] == deck.name)
        devices = seated(host, "trumps", 2, deck=key)

        def seconds_after(moves: int) -> float:
            for _ in range(moves):
                next(each for each in devices if each.view["seat"] in each.view["waiting"]).move()
                for device in devices * 2:
                    device.catch_up()
                    device.read()
            return time.process_time()

        before = seconds_after(2)
        seconds = (seconds_after(MOVES) - before) / MOVES
        for device in devices:
            device.leave()
        return seconds


def write_deck(folder: str, size: int) -> Path:
    luck, path = Random(1), Path(folder, f"{size}.csv")
    rows = (f"Card {n},{','.join(str(luck.randrange(1000)) for _ in 'ABCDE')}" for n in range(size))
    path.write_text("\n".join(["Name,A,B,C,D,E", *rows]), encoding="utf-8")
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        decks = [write_deck(folder, limits.DECK_CARDS // part) for part in (10, 1)]
        for measure in (at_the_terminal, in_the_browser):
            small, large = (1000 * measure(deck) for deck in decks)
            times = large / small
            print(f"{measure.__name__:16} {small:.0f} ms, then {large:.0f} ms: {times:.1f} times")
