"""What the table's commands share: their options, and setting out a screen and the seats."""

from __future__ import annotations

import json
import sys
from itertools import chain
from pathlib import Path

import click

from cardrules import RulesError
from cardrules.api.match import state_of
from cardrules.base.problems import printable
from cardrules.compiler.compiled import Compiled
from cardrules.table import players as seats
from cardrules.table.players import HUMAN, Player
from cardrules.table.save_files import SaveFile, is_finished, latest_first, open_saved, saves_folder
from cardrules.table.session import Session
from cardrules.wording.narration import Narrator
from cardrules_cli.arguments import choose_language
from cardrules_cli.arguments import language_option as language_option
from cardrules_cli.console import is_terminal, takes_escape_codes
from cardrules_cli.table.plain import PlainScreen
from cardrules_cli.table.play_loop import BotFailed, PlayLoop
from cardrules_cli.table.screen import Screen

plain_option = click.option(
    "--plain", is_flag=True, help="Whole lines and no drawing, as suits a screen reader."
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the result last, as one line of JSON."
)


def narrator_for(
    code: Compiled, players: list[Player], asked: str | None, saved: str | None = None
) -> Narrator:
    return seats.narrator_for(
        code, players, choose_language(seats.languages_of(code), asked, saved)
    )


def language_notice(narrator: Narrator) -> list[str]:
    """A line to say that the game's own words will not be in the table's language, if so."""
    if narrator.language in ("en", *narrator.code.program.wordings):
        return []
    return [narrator.gettext("This game has no words of its own in this language.")]


def has_human(players: list[Player]) -> bool:
    return any(player.kind == HUMAN for player in players)


def screen_for(narrator: Narrator, plain: bool) -> Screen:
    if plain or not (is_terminal(sys.stdin) and takes_escape_codes()):
        return PlainScreen(narrator)
    from cardrules_cli.table.terminal import TerminalScreen

    return TerminalScreen(narrator)


def open_game(file: str | None, prefer_unfinished: bool) -> tuple[Session, SaveFile, list[str]]:
    """The saved game named, or else the latest sound one, with a line for each one passed over."""
    if file:
        save_file = SaveFile(Path(file))
        return open_saved(save_file.path), save_file, []
    paths, damaged = latest_first(), list[tuple[Path, RulesError]]()
    unfinished = (path for path in paths if prefer_unfinished and not is_finished(path))
    for path in chain(unfinished, paths):
        if path in dict(damaged):
            continue
        save_file = SaveFile(path)
        try:
            session = open_saved(path)
        except RulesError as error:
            damaged.append((path, error))
            continue
        notice = "Passed over {}: {}."
        return (
            session,
            save_file,
            [notice.format(at, why.problems[0].message) for at, why in damaged],
        )
    if damaged:
        raise damaged[0][1]
    message = f"there is no saved game in {saves_folder()}; name a file, or start a game with"
    raise click.ClickException(printable(f"{message} `cardrules play`"))


def run_table(session: Session, screen: Screen, file: SaveFile | None, as_json: bool) -> None:
    session.language = screen.narrator.language
    try:
        PlayLoop(session, screen, file).run()
    except BotFailed as failure:
        raise click.ClickException(printable(str(failure))) from None
    if as_json:
        match, state = session.match, state_of(session.match)
        result = {
            "winners": match.winners,
            "scores": match.scores,
            "outcome": match.outcome,
            "moves": state.move_texts(),
            "seed": state.origin.seed,
            "tracks": match.reveal()["tracks"],
        }
        click.echo(json.dumps(result))
