"""Many small rule files in one, each expected problem marked on its line.

`--- title` starts a chunk and `=== name` a further file of it. The first file is the game. It is
given a heading and a table to play on, unless it has a heading of its own. `### code: words` says
that the line has that problem, with those words in its message, help or labels.
"""

import re
from pathlib import Path

CHUNKS = Path(__file__).parent / "check" / "chunks"
GAME = "game.cardrules"
TABLE = """language 1
game "Test"
players 2
deck standard
zone stock: hidden, starts full
ending over:
    winners players
"""
PLAY = "play:\n    shuffle stock\n"


def whole(text):
    if re.search(r"^(language|game)\b", text, re.MULTILINE):
        return text
    return TABLE + ("" if re.search(r"^play\b", text, re.MULTILINE) else PLAY) + text


def chunks(name):
    """Title, then each file's name and text."""
    _, *pieces = re.split(r"^--- (.*)\n", (CHUNKS / name).read_text("utf-8"), flags=re.MULTILINE)
    found = {}
    for title, body in zip(pieces[::2], pieces[1::2], strict=True):
        game, *others = re.split(r"^=== (.*)\n", body, flags=re.MULTILINE)
        assert title not in found
        found[title] = {GAME: whole(game), **dict(zip(others[::2], others[1::2], strict=True))}
    return found


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(re.sub(r" ###.*", "", text), "utf-8")


def marks(files):
    return sorted(
        (name, number, code, words.strip())
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for code, words in re.findall(r"### ([a-z-]+):?((?:(?!###).)*)", line)
    )
