"""`cardrules list`"""

from __future__ import annotations

import click

from cardrules.base import languages
from cardrules_cli.arguments import choose_language, language_option
from cardrules_cli.game_list import bundled_games


@click.command("list")
@language_option
def command(lang: str | None) -> None:
    """List the games that come with cardrules.

    Any command takes one of these names in place of a rule file.

    \b
    Example:
      cardrules list --lang cy
    """
    language = choose_language(languages.available(), lang)
    _ = languages.catalogue(language).gettext
    rows = [(_("NAME"), _("PLAYERS"), _("TITLE"))]
    for game in bundled_games():
        title, players = game.title(language), str(game.players[0])
        if game.base:
            variant = _("{game} (a variant of {base})")
            title = variant.format(game=title, base=game.base.title(language))
        if game.players[1:]:
            players = _("{fewest} to {most}").format(fewest=players, most=game.players[1])
        rows.append((game.name, players, title))
    names, counts = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, players, title in rows:
        click.echo(f"{name:{names}}  {players:{counts}}  {title}")
