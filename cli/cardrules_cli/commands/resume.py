"""`cardrules resume`"""

from __future__ import annotations

import click

from cardrules import Game
from cardrules.api.match import rulebook_of, state_of
from cardrules.base.problems import printable
from cardrules.bots.kinds import KINDS
from cardrules.table.players import HUMAN
from cardrules_cli.players import read_players
from cardrules_cli.table import setup


@click.command("resume")
@click.argument("file", required=False)
@click.option("--players", "seats", metavar="LIST", help="Seat other players, as for `play`.")
@setup.language_option
@setup.plain_option
@setup.json_option
def command(
    file: str | None, seats: str | None, lang: str | None, plain: bool, as_json: bool
) -> None:
    """Go on with a saved game.

    With no FILE, it is the latest unfinished game.

    \b
    Example:
      cardrules resume friday.json
    """
    session, save_file, notices = setup.open_game(file, prefer_unfinished=True)
    match, players = session.match, session.players
    if seats is not None:
        players = read_players(seats, Game(rulebook_of(match)), humans=True, seats=match.players)
        for seat, player in enumerate(players):
            session.reseat(seat, player)
    elif strangers := [player.kind for player in players if player.kind not in (HUMAN, *KINDS)]:
        # A saved game may come from anybody, so it never chooses what Python is run.
        message = f"this game was played with {strangers[0][:80]!r}, which a saved game cannot load"
        raise click.UsageError(printable(f"{message}; say who plays with --players"))
    narrator = setup.narrator_for(state_of(match).code, players, lang, session.language)
    screen = setup.screen_for(narrator, plain or not setup.has_human(players))
    for notice in notices + setup.language_notice(narrator):
        screen.remark(notice)
    setup.run_table(session, screen, save_file, as_json)
