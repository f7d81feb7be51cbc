"""`cardrules publish`"""

from __future__ import annotations

import json
import os
from pathlib import Path

import click

from cardrules import RulesError
from cardrules.base.problems import counted, printable


@click.command("publish")
@click.argument("published", metavar="[GAME|FOLDER]", required=False)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write the site in.",
)
@click.option("--title", help="The site's name, in a browser's tab and on a home screen.")
@click.option(
    "--runtime",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Take Pyodide from this folder, and download nothing.",
)
def command(published: str | None, out: Path, title: str | None, runtime: Path | None) -> None:
    """Write a website on which anybody can play, for any web host.

    It has GAME, or the games in FOLDER. With neither, it has every bundled game and the workshop.
    Their rules and cards become public.

    \b
    Example:
      cardrules publish our-games/ --out site
    """
    from cardrules.gallery.published import INDEX
    from cardrules_cli.publishing.folder import write_site
    from cardrules_cli.publishing.games import stored_games
    from cardrules_cli.publishing.runtime import runtime_files
    from cardrules_cli.publishing.site import site_files
    from cardrules_cli.rule_files import as_meant, rule_files

    games, holds = {}, "every bundled game and the workshop"
    if published is not None:
        names, problems = rule_files(as_meant([published]))
        if problems:
            raise RulesError(problems)
        games = stored_games(names)
        titles = [game["titles"][""] for game in json.loads(games[INDEX]).values()]
        if not titles:
            raise click.ClickException(printable(f"{published} holds only libraries, and no game"))
        holds = titles[0] if len(titles) == 1 else counted(len(titles), "game")
        title = title or (None if titles[1:] else holds)
    files = site_files(printable(title or "cardrules"), games, runtime_files(runtime))
    write_site(out, files)
    size = sum(map(len, files.values())) / 1e6
    click.echo(printable(f"Wrote {os.path.join(out, '')} ({size:.1f} MB), with {holds}."))
    click.echo(
        "Put that whole folder on any web host. To try it first, run this, and open its link:"
    )
    click.echo(printable(f'  python -m http.server --bind 127.0.0.1 --directory "{out}"'))
