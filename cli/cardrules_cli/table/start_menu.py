"""What bare `cardrules` asks in a terminal: which game, who plays, and in which language."""

from __future__ import annotations

import shutil
import time
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

import click

from cardrules import RulesError, load
from cardrules.api.match import rulebook_of
from cardrules.base import languages
from cardrules.base.problems import printable
from cardrules.table.players import languages_of
from cardrules.table.save_files import is_finished, latest_first, open_saved
from cardrules.table.typed_moves import Vocabulary, folded
from cardrules_cli.arguments import choose_language
from cardrules_cli.game_list import bundled_games, games_here
from cardrules_cli.players import read_players
from cardrules_cli.shell import command_line
from cardrules_cli.table.plain import read_line, write
from cardrules_cli.table.requests import request_in

# Only the latest are offered, so that the menu fits the screen.
_SAVES_OFFERED = 2
_Answer = TypeVar("_Answer")


def ask_what_to_play() -> list[str]:
    """The arguments of the command that the answers come to. Raises `EOFError` if they leave."""
    language = choose_language(languages.available(), None)
    _ = languages.catalogue(language).gettext
    arguments = _choose_game(language)
    if arguments[0] == "play":
        game = load(arguments[1])
        counts = game.player_counts

        def seats(text: str) -> list[str]:
            return ["--players", text] if text and read_players(text, game, humans=True) else []

        allowed = str(counts[0]) + f"–{counts[-1]}" * (len(counts) > 1)
        advice = _(
            "Who is playing? Type names (Nia, Huw), or a number of seats ({seats}). "
            "Press Enter to play against the computer."
        )
        write(["", advice.format(seats=allowed)])
        arguments += _ask(_("Players: "), seats)
        known = languages_of(rulebook_of(game).code(counts[0]))
        prompt = _("Language ({languages}) [{language}]: ")
        names = {"english": "en", "saesneg": "en", "welsh": "cy", "cymraeg": "cy"}
        chosen = _ask(
            prompt.format(languages=" / ".join(known), language=language),
            lambda text: choose_language(known, names.get(folded(text), text) or language),
        )
        arguments += ["--lang", chosen] * (chosen != language)
    write(["", command_line("cardrules", *arguments)])
    return arguments


def _choose_game(language: str) -> list[str]:
    _ = languages.catalogue(language).gettext
    saves, games = _saved_games(language), [*games_here(), *bundled_games()]
    choices = [["resume", path] for path in saves] + [["play", game.name] for game in games]
    lines = [f"{number:2}) {words}" for number, words in enumerate(saves.values(), 1)]
    numbered = list(enumerate(games, len(saves) + 1))
    titles = [
        f"{n:2}) {game.name if '.' in game.name else game.title(language)}" for n, game in numbered
    ]
    for line in (*lines, *_in_columns(titles)):
        click.echo(printable(line))
    write([_("Type a number or a name, or quit. For the other commands: cardrules --help")])
    names = Vocabulary(
        (spelling, number)
        for number, game in numbered
        for spelling in (game.name, *game.titles.values())
    )

    def choice(text: str) -> list[str]:
        meant = names.meanings(folded(text)) if folded(text) else []
        if text.isascii() and text.isdigit():
            meant = [number for number in [int(text[:9])] if 1 <= number <= len(choices)]
        if len(meant) == 1:
            return choices[meant[0] - 1]
        if not meant:
            raise click.BadParameter(_("type a number or a name from the list"))
        listed = ", ".join(titles[number - len(saves) - 1].strip() for number in meant[:6])
        raise click.BadParameter(_("Which one: {moves}?").format(moves=listed))

    return _ask(_("Game: "), choice)


def _saved_games(language: str) -> dict[str, str]:
    """A line for each of the latest unfinished games, by its path."""
    line, found = languages.catalogue(language).gettext("Go on with {game}: {players}, {date}"), {}
    for path in islice((path for path in latest_first() if not is_finished(path)), _SAVES_OFFERED):
        try:
            narrator = open_saved(path).narrator(language)
            date = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
        except (RulesError, OSError):
            continue
        players = narrator.join_words(narrator.names)
        found[str(path)] = line.format(game=narrator.title(), players=players, date=date)
    return found


def _in_columns(cells: Sequence[str]) -> list[str]:
    """Each column is as wide as it needs, and there are as many as fit."""
    room = shutil.get_terminal_size().columns
    for height in range(1, len(cells) + 1):
        columns = [cells[first : first + height] for first in range(0, len(cells), height)]
        widths = [max(map(len, column)) + 1 for column in columns]
        if sum(widths) <= room or len(columns) == 1:
            break
    return [
        "".join(c[row].ljust(w) for c, w in zip(columns, widths, strict=True) if c[row:]).rstrip()
        for row in range(height)
    ]


def _ask(prompt: str, read: Callable[[str], _Answer]) -> _Answer:
    while True:
        text = read_line(prompt)
        if text.lower() == "q" or ((request := request_in(text)) and request.name == "quit"):
            raise EOFError
        try:
            return read(text)
        except click.BadParameter as error:
            write([error.message])
        except RulesError as error:
            write([error.problems[0].message])
