"""`cardrules list`"""

from __future__ import annotations

import click

from cardrules import bundled
from cardrules.check.files import Files
from cardrules.problems import Source
from cardrules.syntax import nodes
from cardrules.syntax.parser import parse

# Parsing only these lines keeps the list quick.
_HEADING = ("game", "players", "replace players")


@click.command("list")
def command() -> None:
    """List the games that come with cardrules.

    Any command takes one of these names in place of a rule file.

    \b
    Example:
      cardrules list
    """
    rows = [("NAME", "PLAYERS", "TITLE")]
    for name, path in bundled.games().items():
        files = Files()
        title, players = _heading(files, files.given(path, "game"))
        rows.append((name, players, title))
    width = max(len(name) for name, _, _ in rows)
    for name, players, title in rows:
        click.echo(f"{name:{width}}  {players:7}  {title}")


def _heading(files: Files, source: Source) -> tuple[str, str]:
    """A game's title, with its base's if it has one, and how many can play."""
    heading = Source(source.name, "\n".join(x for x in source.lines if x.startswith(_HEADING)))
    files.paths[heading] = files.paths[source]
    title, players = "", ""
    for line in parse(heading)[0].declarations:
        part = line.part if isinstance(line, nodes.Replace) else line
        if isinstance(part, nodes.Players):
            players = " to ".join(map(str, sorted({part.fewest.value, part.most.value})))
        elif isinstance(part, nodes.Title):
            title = part.title.text
            if part.base:
                base, inherited = _heading(files, files.named(part.base, "game"))
                title, players = f"{title} (a variant of {base})", players or inherited
    return title, players
