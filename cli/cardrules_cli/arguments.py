"""The arguments that several commands share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import click

import cardrules
from cardrules.api.match import rulebook_of
from cardrules.base import languages
from cardrules.base.problems import Problem, printable
from cardrules_cli.game_list import find_game


def _settings(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for setting in given:
        name, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"write {setting!r} as NAME=VALUE")
        settings[name.strip()] = value.strip()
    return settings


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Give one of the game's options a value. May be repeated.",
)
deck_option = click.option(
    "--deck",
    metavar="FILE",
    help="Use these cards: a spreadsheet (.xlsx, .ods, CSV), YAML or JSON.",
)
language_option = click.option(
    "--lang", metavar="CODE", help="The language, such as en or cy. By default, the computer's."
)


def choose_language(known: Sequence[str], asked: str | None, saved: str | None = None) -> str:
    """The one asked for, or else that of the saved game, or else the computer's."""
    wanted = [languages.code_of(asked)] if asked else [saved, *languages.preferred(), "en"]
    language = next((code for code in wanted if code in known), None)
    if language is None:
        message = f"there are no texts in {asked!r}; choose from {', '.join(known)}"
        raise click.BadParameter(printable(message), param_hint="--lang")
    return language


def tell_guesses(notes: Iterable[Problem]) -> None:
    """Each on a line of standard error, and once, however often a command loads the deck."""
    told = click.get_current_context().meta.setdefault("guesses", set())
    for note in notes:
        line = printable(f"{note.severity}: {note.file}:{note.line}: {note.message}")
        if line not in told:
            told.add(line)
            click.echo(line, err=True)


def load(
    game: str, settings: dict[str, str], deck: str | None, is_quiet: bool = False
) -> cardrules.Game:
    """It tells what was guessed at the deck, unless the caller will.

    A `--set` that the game cannot take is wrong usage, not a problem in its rules.
    """
    game = find_game(game)
    try:
        loaded = cardrules.load(game, settings, deck)
    except cardrules.RulesError as error:
        if not settings or any(problem.code != "bad-option" for problem in error.problems):
            raise
        reasons = "; ".join(f"{problem.message}: {problem.help}" for problem in error.problems)
        # If the file fails without the settings too, the fault is its own.
        cardrules.load(game, None, deck)
        raise click.BadParameter(printable(reasons), param_hint="--set") from None
    tell_guesses(() if is_quiet else rulebook_of(loaded).program.deck.notes)
    return loaded
