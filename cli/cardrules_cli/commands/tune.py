"""`cardrules tune`"""

from __future__ import annotations

from typing import Any

import click

from cardrules.analysis.simulation.measures import Sums
from cardrules.analysis.simulation.seating import Table
from cardrules.analysis.simulation.tuning import tune
from cardrules.base.problems import printable
from cardrules_cli.arguments import deck_option, load
from cardrules_cli.main import INTERRUPTED
from cardrules_cli.reports import files
from cardrules_cli.reports.pages import tuning_page
from cardrules_cli.reports.reporting import show
from cardrules_cli.reports.running import Request, run, run_options


@click.command("tune")
@click.argument("game")
@deck_option
@run_options
def command(game: str, deck: str | None, **options: Any) -> None:
    """Look for small changes that make a game fair.

    Finds a card that is too strong, or a seat or a deck that wins too often. It tries changes to
    cards' numbers and to options, and confirms them on fresh deals. It never edits a file.
    --games counts the games of each try.

    \b
    Example:
      cardrules tune my-game.cardrules --html tuned.html
    """
    request = Request(**options)
    if request.csv:
        raise click.UsageError("tune has no row for each game: use --csv with simulate or compare")
    plan = request.plan([load(game, request.settings, deck)])
    files.check_writable({"--html": request.html}, plan)

    def played(table: Table, seed: int, purpose: str) -> Sums:
        click.echo(printable(f"Playing it {purpose}…"), err=True)
        sums = Sums(table)
        ending = run(plan._replace(tables=(table,), seed=seed), request, lambda x: sums.add(x[0]))
        if ending.error:
            raise click.ClickException(ending.error)
        if ending.stopped == "interrupted":
            raise SystemExit(INTERRUPTED)
        return sums

    found = tune(plan.tables[0], plan.seed, played)
    show(found, tuning_page, request)
    if any(cause["reason"] != "move_limit" for cause in found["before"]["unfinished"]["causes"]):
        raise SystemExit(1)
