"""`cardrules resume`"""

from __future__ import annotations

import click

from cardrules import Game
from cardrules.bots.kinds import KINDS
from cardrules.engine.match import rulebook_of, state_of
from cardrules.problems import printable
from cardrules_cli.players import HUMAN, read_players
from cardrules_cli.table import seating
from cardrules_cli.table.saves import SaveFile, open_saved


@click.command("resume")
@click.argument("file", required=False)
@click.option("--players", "seats", metavar="LIST", help="Seat other players, as for `play`.")
@seating.language_option
@seating.plain_option
@seating.json_option
def command(
    file: str | None, seats: str | None, lang: str | None, plain: bool, as_json: bool
) -> None:
    """Go on with a saved game.

    With no FILE, it is the latest unfinished game.

    \b
    Example:
      cardrules resume friday.json
    """
    path = seating.saved_path(file, prefer_unfinished=True)
    save_file = SaveFile(path)
    match, players, language = open_saved(path)
    if seats is not None:
        if seats.count(",") + 1 != match.players:
            message = f"this game has {match.players} seats; give one entry for each"
            raise click.BadParameter(message, param_hint="--players")
        players = read_players(seats, Game(rulebook_of(match)), humans=True)
    elif strangers := [player.kind for player in players if player.kind not in (HUMAN, *KINDS)]:
        # A saved game may come from anybody, so it never chooses what Python is run.
        message = f"this game was played with {strangers[0][:80]!r}, which a saved game cannot load"
        raise click.UsageError(printable(f"{message}; say who plays with --players"))
    narrator = seating.narrator_for(state_of(match).code, players, lang, language)
    screen = seating.screen_for(narrator, plain or not seating.has_human(players))
    seating.sit_down(match, players, screen, save_file, as_json)
