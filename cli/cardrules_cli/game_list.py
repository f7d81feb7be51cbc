"""The games that a command can list, and finding one by its name or title."""

from __future__ import annotations

import os
from pathlib import Path

import click

from cardrules.base import bundled
from cardrules.base.problems import printable
from cardrules.gallery.listing import Listing, listing


def bundled_games() -> list[Listing]:
    return [found for name, path in bundled.games().items() if (found := listing(name, path))]


def games_here() -> list[Listing]:
    """Those in the current folder. Libraries, and files with no sound heading, are left out."""
    paths = sorted(path for suffix in bundled.RULE_SUFFIXES for path in Path().glob("*" + suffix))
    found = (listing(path.name, path) for path in paths)
    return [game for game in found if game and not game.is_library]


def find_game(name: str) -> str:
    """The file or bundled game that a name means, if it lacks its suffix or is a game's title."""
    if os.path.isfile(name):
        return name
    own = next((name + end for end in bundled.RULE_SUFFIXES if os.path.isfile(name + end)), None)
    if bundled.find(name, bundled.games()):
        if own:
            note = f"note: `{name}` is the bundled game; for your own file, type `{own}`"
            click.echo(printable(note), err=True)
        return name
    if own:
        return own
    from cardrules.table.typed_moves import folded

    games = (*games_here(), *bundled_games())
    titled = (game.name for game in games if folded(name) in map(folded, game.titles.values()))
    return next(titled, name) if folded(name) else name
