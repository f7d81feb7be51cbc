import os
import re
import stat
from pathlib import Path

import pytest
from click.testing import CliRunner

from cardrules.base import bundled, limits
from cardrules_cli.main import cardrules

UNTIDY = 'language  1\ngame "Sgôr"   # café\n'
TIDY = 'language 1\ngame "Sgôr"  # café\n'


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path("game.cardrules")
    path.write_bytes(UNTIDY.encode())
    return path


def fmt(*arguments):
    return CliRunner().invoke(cardrules, ["fmt", *map(str, arguments)], catch_exceptions=False)


def test_check_names_the_file_and_changes_nothing(game):
    result = fmt("--check", game)
    assert (result.exit_code, game.read_bytes()) == (1, UNTIDY.encode())
    assert "Would tidy game.cardrules" in result.stdout


def test_a_tidy_file_is_not_written_again(game):
    assert fmt(game).exit_code == 0
    assert game.read_bytes() == TIDY.encode()
    before = game.stat()
    assert fmt(game).exit_code == fmt("--check", game).exit_code == 0
    assert (game.stat().st_ino, game.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_broken_file_is_left_and_the_rest_of_the_folder_is_tidied(game):
    Path("more").mkdir()
    broken = Path("more/broken.cardrules")
    broken.write_text("language  1\nplayers (\n")
    result = fmt(".")
    assert result.exit_code == 1 and "broken.cardrules:2" in result.stderr
    assert broken.read_text() == "language  1\nplayers (\n"
    assert game.read_bytes() == TIDY.encode()


def test_a_bundled_game_is_never_reached_by_its_name():
    result = fmt(next(iter(bundled.games())))
    assert result.exit_code == 1 and "there is no file" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_file_becomes_utf_8(game, encoding):
    game.write_bytes(UNTIDY.encode(encoding))
    assert fmt(game).exit_code == 0
    assert game.read_bytes() == TIDY.encode()


@pytest.mark.parametrize(
    ("encoding", "words"), [("cp1252", "café €"), ("iso8859-14", "tŷ dŵr"), ("cp1251", "игра")]
)
def test_an_older_encoding_keeps_its_bytes(game, encoding, words):
    game.write_bytes(f'game  "{words}" # {words}'.encode(encoding))
    assert fmt(game).exit_code == 0
    assert game.read_bytes().decode(encoding) == f'game "{words}"  # {words}\n'
    assert fmt("--check", game).exit_code == 0


def test_a_byte_that_cannot_be_read_is_never_lost(game):
    game.write_bytes(damaged := UNTIDY.encode() + b"# \xc3")
    result = fmt(game)
    assert result.exit_code == 1 and "would lose them" in result.stderr
    assert game.read_bytes() == damaged


def test_the_mode_and_a_symbolic_link_are_kept(game):
    game.chmod(0o640)
    link = Path("link.cardrules")
    link.symlink_to(game)
    assert fmt(link).exit_code == 0
    assert link.is_symlink() and game.read_bytes() == TIDY.encode()
    assert stat.S_IMODE(game.stat().st_mode) == 0o640


def test_a_hard_link_is_kept(game):
    os.link(game, "twin.cardrules")
    assert fmt(game).exit_code == 0
    assert Path("twin.cardrules").read_bytes() == TIDY.encode()


def test_a_failed_write_loses_nothing(game, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    result = fmt(game)
    assert result.exit_code == 1 and "no space left" in result.stderr
    assert game.read_bytes() == UNTIDY.encode()
    assert os.listdir() == [game.name]


def test_a_file_is_not_grown_past_what_can_be_read(game, monkeypatch):
    game.write_text("define a=1")
    monkeypatch.setattr(limits, "RULE_FILE_BYTES", 11)
    assert fmt(game).exit_code == 1
    assert game.read_text() == "define a=1"


def test_a_checkout_with_crlf_is_tidy_and_stays_so(game):
    game.write_bytes(UNTIDY.replace("\n", "\r\n").encode())
    assert fmt(game).exit_code == fmt("--check", game).exit_code == 0
    assert game.read_bytes() == TIDY.replace("\n", "\r\n").encode()


def test_mixed_line_endings_become_lf(game):
    game.write_bytes(TIDY.replace("\n", "\r\n", 1).encode())
    assert fmt("--check", game).exit_code == 1
    assert fmt(game).exit_code == 0 and game.read_bytes() == TIDY.encode()


CONSTRUCTS = """language 1
game "x"
action a(up to (n + 1) cards from my.hand)
action b((n + 1) cards from my.hand)
action c(1 to (n) cards from my.hand)
action d(n to (n) cards from my.hand, any amount from -3 to (4))
track bid per player: -3 to 13, seen by owner
track bid2[2] per player: -3 to -1, seen by owner
card x in order: (a), -1, [2]
effects 3 deep
deck:
    3 Coin: worth -1, kind money
when Coin or "AS" is played:
    skip (me)
    swap (a) with (b)
    roll d from [1, 2]
    roll d from -1 to (2)
    point out (a) where b to (c)
    carry out (c)
    must have (a) if possible else "x"
    say "x" to [me]
tip a "x" if (b)
examples:
    rolls -1, 2
"""


def test_brackets_and_signs_beside_keywords_are_spaced_alike_however_they_were_typed(game):
    cramped = re.sub(r' ?([(),:"\[\]+]) ?', r"\1", CONSTRUCTS.replace("    ", "\t"))
    for text in (cramped, re.sub(r"(?<=\S) ", "   ", CONSTRUCTS)):
        game.write_text(text)
        assert fmt(game).exit_code == 0 and game.read_text() == CONSTRUCTS
