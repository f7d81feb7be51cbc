"""`cardrules explain`"""

from __future__ import annotations

import click

from cardrules.api.match import rulebook_of
from cardrules.base.problems import printable
from cardrules.facts.looks import written
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.table import setup
from cardrules_cli.table.plain import write
from cardrules_cli.table.rules_text import rules_text


@click.command("explain")
@click.argument("game")
@set_option
@deck_option
@setup.language_option
@click.option("--table", is_flag=True, help="Say instead how its table looks, as rule lines.")
def command(
    game: str, settings: dict[str, str], deck: str | None, lang: str | None, table: bool
) -> None:
    """Say how to play a game, and how a variant differs from its base.

    \b
    Example:
      cardrules explain GAME --lang cy
    """
    rulebook = rulebook_of(load(game, settings, deck))
    if table:
        for line in ("table:", *(f"    {each}" for each in written(rulebook.program))):
            click.echo(printable(line))
        return
    narrator = setup.narrator_for(rulebook.code(rulebook.fewest_players), [], lang)
    write(setup.language_notice(narrator) + rules_text(rulebook, narrator))
