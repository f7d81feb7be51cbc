"""Games' titles and numbers of players, read without loading them, and finding a game by name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

import click

from cardrules.base import bundled
from cardrules.base.problems import RulesError, Source, printable
from cardrules.loading.files import Files
from cardrules.syntax import nodes
from cardrules.syntax.heading import heading


class Listing(NamedTuple):
    # What to type for it.
    name: str
    # By language. The file's own heading is under "".
    titles: dict[str, str]
    players: tuple[int, ...]
    base: Listing | None
    # Its `about game` by language, and the defaults of the options that are numbers.
    abouts: dict[str, nodes.Template]
    defaults: dict[str, str]

    def title(self, language: str) -> str:
        return self.titles.get(language) or self.titles.get("en") or self.titles[""]

    def about(self, language: str) -> str:
        """The game's own few words, up to the first gap that is not simply an option's number."""
        about = self.abouts.get(language) or self.abouts.get("en")
        words = ""
        for part in about.parts if about else ():
            if isinstance(part, str):
                words += part
            elif not part.forms and part.value.span.text in self.defaults:
                words += self.defaults[part.value.span.text]
            else:
                return words.rstrip() + "…"
        return words


def bundled_games() -> list[Listing]:
    return [found for name, path in bundled.games().items() if (found := listing(name, path))]


def games_here() -> list[Listing]:
    """Those in the current folder. Libraries, and files with no sound heading, are left out."""
    paths = sorted(path for suffix in bundled.RULE_SUFFIXES for path in Path().glob("*" + suffix))
    return [found for path in paths if (found := listing(path.name, path))]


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


def listing(name: str, path: Path) -> Listing | None:
    files = Files()
    try:
        found = _read(name, files, files.given(path, "game"), ())
    except RulesError:
        return None
    return found if "" in found.titles else None


def _read(name: str, files: Files, source: Source, variants: tuple[Source, ...]) -> Listing:
    own, base = heading(source), None
    titles = own.titles | (
        {"": own.title.title.text} if own.title and not own.title.library else {}
    )
    if own.title and own.title.base and source not in variants:
        files.paths[own.title.span.source] = files.paths[source]
        base = _read("", files, files.named(own.title.base, "game"), (*variants, source))
    if not base:
        return Listing(name, titles, own.players, None, own.abouts, own.defaults)
    players, abouts = own.players or base.players, own.abouts or base.abouts
    return Listing(name, titles, players, base, abouts, base.defaults | own.defaults)
