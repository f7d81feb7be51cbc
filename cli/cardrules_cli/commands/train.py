"""`cardrules train`"""

from __future__ import annotations

import click

from cardrules.api.match import rulebook_of
from cardrules.base.problems import printable
from cardrules.bots.training import study
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.reports.running import progress_bar

# About a minute's work on one core. It is counted in work, so every machine learns the same.
MINUTE = 1_600_000_000


@click.command("train")
@click.argument("game")
@click.option("--players", type=int, metavar="N", help="How many play. The fewest, if not given.")
@click.option(
    "--minutes",
    type=click.FloatRange(0.01, 1_440),
    default=3,
    show_default=True,
    help="About how long to study for.",
)
@set_option
@deck_option
def command(
    game: str, players: int | None, minutes: float, settings: dict[str, str], deck: str | None
) -> None:
    """Let the `hard` player study a game, so that it plays better.

    It plays against itself, and what it learns is kept on this computer. That is used whenever the
    rules, the deck, the options and the number of players are the same.

    \b
    Example:
      cardrules train hearts --minutes 5
    """
    loaded = load(game, settings, deck)
    count = min(loaded.player_counts) if players is None else players
    if count not in loaded.player_counts:
        counts = ", ".join(map(str, loaded.player_counts))
        raise click.UsageError(f"this game cannot be played by {count}: use --players {counts}")
    rulebook = rulebook_of(loaded)
    code = rulebook.code(count)
    with progress_bar() as show:
        is_kept = study(rulebook, code, int(minutes * MINUTE), lambda x: show(x, "studying"))
    if not is_kept:
        raise click.ClickException(
            "what was learned could not be kept: set XDG_CACHE_HOME to a folder that only you can"
            " write to"
        )
    title = printable(code.program.title)
    click.echo(f"`hard` has studied {title} for {count} {'player' if count == 1 else 'players'}.")
