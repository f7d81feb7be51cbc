"""`cardrules play`"""

from __future__ import annotations

from pathlib import Path

import click

from cardrules import Game
from cardrules.api.match import rulebook_of
from cardrules.base.problems import printable
from cardrules.table.players import HUMAN, Player
from cardrules.table.save_files import SaveFile, fresh_path
from cardrules.table.session import Session
from cardrules.wording.narration import Narrator
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.players import read_players
from cardrules_cli.table import setup
from cardrules_cli.table.ask_options import agreed
from cardrules_cli.table.autosave import may_write

# Of the guesses that were made in reading the deck.
_MOST_NOTES = 3


@click.command("play")
@click.argument("name", metavar="GAME")
@click.option(
    "--players",
    "seats",
    metavar="LIST",
    help="Names (Nia,Huw), a number of seats, or one entry a seat: human, bot, easy, hard, random "
    "or MODULE:CLASS, each with a name if you like (Ann=hard). By default, one human and as few "
    "bots as the game allows.",
)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same deals.")
@set_option
@deck_option
@setup.language_option
@click.option("--save", metavar="FILE", help="Save the game here, and not in your data folder.")
@setup.plain_option
@setup.json_option
def command(
    name: str,
    seats: str | None,
    seed: int | None,
    settings: dict[str, str],
    deck: str | None,
    lang: str | None,
    save: str | None,
    plain: bool,
    as_json: bool,
) -> None:
    """Play a game, against people or the computer.

    Type a move or its key, or `help`. Every move is saved, so that `cardrules resume` can go on
    from wherever you stop.

    \b
    Example:
      cardrules play GAME --players Nia,bot --lang cy
    """
    game = load(name, settings, deck, is_quiet=True)
    rulebook = rulebook_of(game)
    players = [Player(HUMAN)] + [Player("bot")] * (rulebook.fewest_players - 1)
    if seats is not None:
        players = read_players(seats, game, humans=True)
    is_attended = setup.has_human(players)
    narrator = setup.narrator_for(rulebook.code(len(players)), players, lang)
    screen = setup.screen_for(narrator, plain or not is_attended)
    try:
        if save is not None and not may_write(Path(save), screen):
            message = f"{save!r} is there already; give another name, or `cardrules resume` it"
            raise click.BadParameter(printable(message), param_hint="--save")
        for notice in _notices(players, narrator):
            screen.remark(notice)
        if is_attended and screen.is_live:
            rulebook = agreed(rulebook, settings, screen)
    except EOFError:
        return
    screen.narrator = setup.narrator_for(rulebook.code(len(players)), players, lang)
    match = Game(rulebook).start(len(players), seed)
    path = Path(save) if save else fresh_path(name) if is_attended else None
    setup.run_table(Session(match, players), screen, SaveFile(path) if path else None, as_json)


def _notices(players: list[Player], narrator: Narrator) -> list[str]:
    """What is told once, before play."""
    notices = setup.language_notice(narrator)
    # Warnings come first.
    if notes := sorted(narrator.code.program.deck.notes, key=lambda note: note.severity == "note"):
        notices += [f"{note.severity}: {note.message}" for note in notes[:_MOST_NOTES]]
        notices.append(narrator.gettext("`cardrules deck FILE` says more."))
    if sum(player.kind == HUMAN for player in players) > 1 and (who := narrator.about("players")):
        seating = narrator.gettext("The seats, in order: {players}.")
        notices.append(f"{who} {seating.format(players=', '.join(narrator.names))}")
    return notices
