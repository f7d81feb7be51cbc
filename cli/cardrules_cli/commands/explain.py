"""`cardrules explain`"""

from __future__ import annotations

import click

from cardrules.api.match import rulebook_of
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.table import setup
from cardrules_cli.table.plain import write
from cardrules_cli.table.rules_text import rules_text


@click.command("explain")
@click.argument("game")
@set_option
@deck_option
@setup.language_option
def command(game: str, settings: dict[str, str], deck: str | None, lang: str | None) -> None:
    """Say how to play a game, and how a variant differs from its base.

    \b
    Example:
      cardrules explain GAME --lang cy
    """
    rulebook = rulebook_of(load(game, settings, deck))
    narrator = setup.narrator_for(rulebook.code(rulebook.fewest_players), [], lang)
    write(setup.language_notice(narrator) + rules_text(rulebook, narrator))
