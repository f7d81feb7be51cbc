import json
import shlex

import pytest
from click.testing import CliRunner

from cardrules_cli.main import cardrules
from cardrules_cli.table.play_loop import PlayLoop


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    """An empty folder to work in, an English locale, and a data folder that is not the user's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("LANGUAGE", "en")
    return tmp_path / "data" / "cardrules" / "saves"


@pytest.fixture
def run(monkeypatch):
    """Runs a command with these lines piped in. With --json, `.result` is its last line.

    A line `FIRST` stands for the text of the first move on the menu.
    """

    def read(loop, seat, text, real=PlayLoop._read):
        return real(loop, seat, loop._view.menu[0].move if text == "FIRST" else text)

    monkeypatch.setattr(PlayLoop, "_read", read)

    def run(arguments, *typed, status=0):
        piped = "".join(f"{line}\n" for line in typed)
        ran = CliRunner().invoke(cardrules, shlex.split(arguments), piped, catch_exceptions=False)
        assert ran.exit_code == status, ran.output
        if "--json" in arguments and not status:
            ran.result = json.loads(ran.stdout.split("\n")[-2])
        return ran

    return run


@pytest.fixture
def game(tmp_path):
    """Writes game.cardrules: a small game with no texts, and any further lines."""

    def game(more="", deck="standard"):
        (tmp_path / "game.cardrules").write_text(SMALL.format(deck=deck) + more, encoding="utf-8")
        return "game.cardrules"

    return game


SMALL = """language 1
game "Small"
players 2
deck {deck}
zone stock: hidden, starts full
zone hand per player: seen by owner, sorted
zone spent: seen by all
track laid per player = 0
action lay(card from my.hand):
    move card to spent
    add 1 to my.laid
choice turn: lay
play:
    shuffle stock
    deal 2 from stock to each hand
    repeat 2 times:
        each player:
            choose turn
ending done:
    winners seat(1)
"""
