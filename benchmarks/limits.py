"""Measures how refusals and static checks cope with big and awkward files.

    python benchmarks/limits.py [NAME...]

Each figure is the processor time and peak memory of one whole `cardrules check`, or for growth,
of loading and the static checks alone. It needs a Unix.
"""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cardrules.analysis.review import review
from cardrules.base import limits

GAME = """language 1
game "Test"
players 2
deck {deck}
zone stock: hidden, starts full
track total = 0
action pass
ending over:
    winners players
play:
    as seat(1):
        choose pass
"""


def game(more: str = "", deck: str = "standard") -> dict[str, str]:
    return {"game.cardrules": GAME.format(deck=deck) + more + "\n"}


def lines(pattern: str, count: int) -> str:
    return "".join(pattern.format(n=n, next=n + 1) + "\n" for n in range(count))


def doubling(first: str, step: str, levels: int = 22) -> dict[str, str]:
    return game(f"{first}\n{lines(step, levels)}")


def csv_deck(cards: int) -> dict[str, str]:
    return game(deck='"d.csv"') | {"d.csv": "name,speed\n" + lines("Card {n},{n}", cards)}


def yaml_deck(cards: int) -> dict[str, str]:
    text = "cards:\n" + lines("  - name: Card {n}\n    speed: {n}", cards)
    return game(deck='"d.yaml"') | {"d.yaml": text}


def chain(files: int) -> dict[str, str]:
    heading = 'language 1\ngame "V" extends "{}.cardrules"\n'
    return {"game.cardrules": heading.format(0)} | {
        f"{n}.cardrules": heading.format(n + 1) for n in range(files)
    }


# Each fills most of the largest file allowed when it is given 10, and a tenth of that for 1.
GROWING: dict[str, Callable[[int], dict[str, str]]] = {
    "defines": lambda size: game(lines("define d{n} = total + {n}", 800 * size)),
    "tracks": lambda size: game(
        lines("    add 1 to t{n}", 600 * size) + lines("track t{n} = 0", 600 * size)
    ),
    "statements": lambda size: game(lines("    add {n} to total", 1000 * size)),
    "lets": lambda size: game(
        lines("    let v{n} = 1\n    if v{n} is 1:\n        shuffle stock", 400 * size)
    ),
    "phases": lambda size: game(
        lines("    do p{n}", 500 * size) + lines("phase p{n}:\n    shuffle stock", 500 * size)
    ),
    "actions": lambda size: game(
        lines("        choose a{n}", 600 * size) + lines("action a{n}", 600 * size)
    ),
    "long list": lambda size: game(f"    set total to sum([{'1, ' * 240 * size}1])\n" * 10),
    "texts": lambda size: game(
        lines('    say "Text {n}"', 450 * size)
        + "text cy:\n"
        + lines('    "Text {n}" = "T {n}"', 450 * size)
    ),
    "csv deck": lambda size: csv_deck(1000 * size),
    "yaml deck": lambda size: yaml_deck(1000 * size),
}

REFUSED: dict[str, Callable[[], dict[str, str]]] = {
    "huge file": lambda: game("# padding\n" * 500_000),
    "brackets": lambda: game(f"define d = {'[' * 100_000}1{']' * 100_000}"),
    "round brackets": lambda: game(f"define d = {'(' * 100_000}1{')' * 100_000}"),
    "unclosed brackets": lambda: game(f"define d = {'(' * 200_000}"),
    "long sum": lambda: game(f"define d = {'1+' * 100_000}1"),
    "blocks": lambda: game("".join(" " * (8 + n) + "if yes:\n" for n in range(600))),
    "big number": lambda: game(f"define d = {'9' * 200_000}"),
    "long text": lambda: game(f'    say "{"{" * 200_000}"'),
    "open quotes": lambda: game('    say "' + '\\"' * 100_000),
    "bad lines": lambda: game(lines("zone z{n} face down", 10_000)),
    "bad block": lambda: game(lines("    add 1 to total", 12_000) + lines("    put it", 20)),
    "unknown names": lambda: game(lines("define value_{n} = valeu_{n}", 7000)),
    "unknown cards": lambda: (
        csv_deck(10_000) | game(lines('    move "crad-{n}" to stock', 200), '"d.csv"')
    ),
    "unknown changes": lambda: game(
        lines("define value_{n} = 1", 9000) + lines("remove valeu_{n}", 200)
    ),
    "unread names": lambda: game(
        lines("    do bad", 10_000) + "phase bad\n    stop\n" + lines("action a{n}", 9000)
    ),
    "call chain": lambda: game(lines("define d{n} = d{next}", 10_000)),
    "doubling defines": lambda: doubling(
        "    set total to d22\ndefine d0 = total",
        "define d{next} = max(d{n}, d{n}) + min(d{n}, d{n})",
    ),
    "doubling phases": lambda: doubling(
        "    do p22\nphase p0:\n    add 1 to total", "phase p{next}:\n    do p{n}\n    do p{n}"
    ),
    "doubling lists": lambda: game(
        "    let all_ = deck\n    repeat 99 times:\n        set all_ to all_ + all_"
    ),
    "squaring": lambda: game(
        "    set total to 2\n    repeat 99 times:\n        set total to total * total"
    ),
    "huge loop": lambda: game("    repeat 1000000000000 times:\n        add 1 to total"),
    "endless loop": lambda: game("    repeat until total is 1:\n        shuffle stock"),
    "subsets": lambda: game("    set total to count(subsets(deck))"),
    "nested lists": lambda: game(
        "    set total to sum(sum(sum(sum(1 for a in deck) for b in deck) for c in deck)"
        " for d in deck)"
    ),
    "huge row": lambda: game("    shuffle row[1]\nzone row[1000000000]: hidden"),
    "extends": lambda: chain(200),
    "csv cards": lambda: csv_deck(100_000),
    "yaml cards": lambda: yaml_deck(limits.DECK_CARDS * 5),
    "yaml aliases": lambda: (
        game(deck='"d.yaml"')
        | {"d.yaml": "a0: &a0 [x]\n" + lines("a{next}: &a{next} [*a{n}, *a{n}, *a{n}]", 40)}
    ),
    "yaml nesting": lambda: game(deck='"d.yaml"') | {"d.yaml": "cards: " + "[" * 1_000_000},
}


def write(files: dict[str, str], folder: str) -> Path:
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")
    return Path(folder, "game.cardrules")


def growth(name: str, folder: str) -> str:
    gc.set_threshold(100_000)  # As `cardrules check` does.
    seconds = []
    for size in (1, 1, 10):
        path = write(GROWING[name](size), folder)
        # Or this case would pay for the garbage of the earlier ones.
        gc.collect()
        started = time.process_time()
        errors = [each for each in review(path, play=False).problems if each.severity == "error"]
        seconds.append(time.process_time() - started)
    _, small, large = seconds
    assert not errors, errors[0]
    return f"{small:.2f} s, then {large:.2f} s: {large / small:.1f} times"


def refusal(name: str, folder: str) -> str:
    command = [sys.executable, "-m", "cardrules_cli", "check", write(REFUSED[name](), folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        assert child.stdout
        first = child.stdout.read().decode().split("\n")[0]
        usage = os.wait4(child.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    return f"{seconds:.2f} s, {usage.ru_maxrss // 1024:3} MB  {first[:90]}"


if __name__ == "__main__":
    # Refusals come first, while this process is small: a child starts with its parent's memory.
    for measure, names in ((refusal, REFUSED), (growth, GROWING)):
        for name in names:
            if name in (sys.argv[1:] or names):
                with tempfile.TemporaryDirectory() as folder:
                    print(f"{name:18}{measure(name, folder)}", flush=True)
