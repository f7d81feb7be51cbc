"""`cardrules replay`"""

from __future__ import annotations

import click

from cardrules.api.match import state_of
from cardrules_cli.table import setup
from cardrules_cli.table.replaying import replay


@click.command("replay")
@click.argument("file", required=False)
@click.option(
    "--seat",
    type=int,
    metavar="N",
    help="Show only what this seat saw, counting from 1. By default, every card is open.",
)
@setup.language_option
@setup.plain_option
def command(file: str | None, seat: int | None, lang: str | None, plain: bool) -> None:
    """Step through a saved game.

    With no FILE, it is the latest saved game. Press Enter for the next move, or type a move's
    number, `back` or `quit`. Into a pipe, the whole game is printed.

    \b
    Example:
      cardrules replay friday.json --seat 1
    """
    session, _, notices = setup.open_game(file, prefer_unfinished=False)
    match = session.match
    if seat is not None and not 1 <= seat <= match.players:
        raise click.BadParameter(f"the seats are 1 to {match.players}", param_hint="--seat")
    narrator = setup.narrator_for(state_of(match).code, session.players, lang, session.language)
    screen = setup.screen_for(narrator, plain)
    for notice in notices + setup.language_notice(narrator):
        screen.remark(notice)
    replay(match, None if seat is None else seat - 1, screen)
