"""Loads a game that a test has written out in full."""

import cardrules


def game_from(tmp_path, text):
    (tmp_path / "game.cardrules").write_text(text)
    return cardrules.load(tmp_path / "game.cardrules")
