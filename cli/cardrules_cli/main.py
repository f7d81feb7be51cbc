"""The entry point. It loads only the subcommand that is asked for, to start quickly."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from cardrules_cli import commands
from cardrules_cli.__main__ import INTERRUPTED as INTERRUPTED
from cardrules_cli.console import is_terminal, prepare_streams

# Each module in `commands/` is a command. The help lists them in this order, then any others.
_ORDER = (
    "play serve publish resume replay advise train explain list new check test fmt deck print"
    " simulate"
)
_FOUND = {name[:-3] for name in os.listdir(commands.__path__[0]) if name.endswith(".py")}
COMMANDS = [name for name in _ORDER.split() if name in _FOUND]
COMMANDS += sorted(_FOUND - {"__init__", *COMMANDS})


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"cardrules_cli.commands.{cmd_name}").command
        return command

    def make_context(self, *arguments: Any, **named: Any) -> click.Context:
        with _plain_exits():
            return super().make_context(*arguments, **named)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and is_terminal(sys.stdin) and is_terminal(sys.stdout):
            from cardrules_cli.table.start_menu import ask_what_to_play

            try:
                args = ask_what_to_play()
            except EOFError:
                ctx.exit(0)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_exits():
            return super().invoke(ctx)


@contextmanager
def _plain_exits() -> Iterator[None]:
    """Turns a problem in the rules, or Ctrl-C, into its message and its exit code."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (Exception, KeyboardInterrupt) as error:
        if _is_interruption(error):
            click.echo(err=True)
            raise click.exceptions.Exit(INTERRUPTED) from None
        from cardrules import RulesError

        if not isinstance(error, RulesError):
            raise
        from cardrules_cli.problem_text import as_text

        click.echo(as_text(error.problems), err=True)
        raise click.exceptions.Exit(1) from None


def _is_interruption(error: BaseException | None) -> bool:
    """Ctrl-C during an import can come out wrapped in another error."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _on_unraisable(unraisable: sys.UnraisableHookArgs) -> None:
    """Ctrl-C inside a finaliser cannot be raised, and Python would print it and go on."""
    if _is_interruption(unraisable.exc_value):
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(unraisable)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cardrules")
def cardrules() -> None:
    """Play, check and measure card games written as rule files.

    GAME is a rule file, or the name or title of a bundled game. In a terminal, `cardrules` alone
    offers a menu.

    \b
    Example:
      cardrules list
    """


def main() -> None:
    # Starting and reading rules make many objects and free few, so frequent collections are wasted.
    gc.set_threshold(100_000)
    sys.unraisablehook = _on_unraisable
    prepare_streams()
    try:
        cardrules()
    except Exception as error:
        if os.environ.get("CARDRULES_TRACEBACK"):
            raise
        from cardrules.base.problems import printable

        if isinstance(error, OSError):
            sys.exit(printable(f"error: {error}"))
        advice = "please report it, with what CARDRULES_TRACEBACK=1 prints"
        sys.exit(printable(f"error: cardrules has a fault of its own ({error!r}); {advice}"))
    finally:
        # Python is about to close down, where Ctrl-C would give a traceback.
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
