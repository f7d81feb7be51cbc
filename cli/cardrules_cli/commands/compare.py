"""`cardrules compare`"""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

import click

from cardrules.analysis.simulation.comparison import Comparison
from cardrules.api.match import rulebook_of
from cardrules.base.problems import printable
from cardrules.decks.changes import read_change
from cardrules_cli.arguments import load
from cardrules_cli.reports.pages import comparison_page
from cardrules_cli.reports.reporting import play_and_report
from cardrules_cli.reports.running import Request, run_options

MOST_VERSIONS = 64


def _sweeps(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[str]]:
    sweeps = {}
    for sweep in given:
        name, _, listed = (part.strip() for part in sweep.partition("="))
        values = [value.strip() for value in listed.split(",")]
        if not all(values) or len(set(values)) < max(2, len(values)):
            raise click.BadParameter(
                f"write {sweep!r} as NAME=A,B with two or more different values"
            )
        if name in sweeps:
            raise click.BadParameter(f"{name!r} is varied twice; list all its values at once")
        sweeps[name] = values
    return sweeps


@click.command("compare")
@click.argument("names", nargs=-1, required=True, metavar="GAME [GAME]...")
@click.option(
    "--vary",
    "sweeps",
    multiple=True,
    metavar="NAME=A,B...",
    callback=_sweeps,
    help='Try each of these values of an option, or of a card\'s number: "Giant.cost=3,4".'
    " If repeated, every combination is tried.",
)
@click.option(
    "--deck",
    "given_decks",
    multiple=True,
    metavar="FILE",
    help="Use these cards. Repeat it to compare decks.",
)
@run_options
def command(
    names: tuple[str, ...],
    sweeps: dict[str, list[str]],
    given_decks: tuple[str, ...],
    **options: Any,
) -> None:
    """Show what a change of rules or cards really changes.

    Plays two or more rule files, or one with several decks or values of an option, on the same
    deals. Each version is set against the first, and --games counts the games of each.

    \b
    Examples:
      cardrules compare my-game.cardrules my-variant.cardrules
      cardrules compare my-game.cardrules --vary hand_size=5,7,9
      cardrules compare my-game.cardrules --vary "Old Giant.cost=3,4,5"
      cardrules compare my-game.cardrules --deck old.csv --deck new.csv
    """
    request = Request(**options)
    decks: list[str | None] = [*given_decks] or [None]
    if len(names) == len(given_decks) == 1 and not sweeps:
        # With nothing else to compare, the deck is set against the game's own.
        decks.insert(0, None)
    versions = len(names) * len(decks) * prod(map(len, sweeps.values()))
    if versions < 2:
        raise click.UsageError("give a second game to compare with, a --deck, or --vary NAME=A,B")
    if versions > MOST_VERSIONS:
        raise click.UsageError(f"that makes {versions:,} versions; {MOST_VERSIONS} is the most")
    if both := sorted(sweeps.keys() & request.settings.keys()):
        raise click.UsageError(f"{both[0]!r} is given to both --set and --vary; keep one")
    labels, games, changes = [], [], []
    for name, deck, values in product(names, decks, product(*sweeps.values())):
        varied = dict(zip(sweeps, values, strict=True))
        words = [name] * (len(names) > 1) + [deck or "its own deck"] * (len(decks) > 1)
        words += [f"{key}={value}" for key, value in varied.items()]
        labels.append(" ".join(words))
        of_cards = {key: varied.pop(key) for key in sweeps if "." in key}
        try:
            games.append(load(name, request.settings | varied, deck))
            cards = rulebook_of(games[-1]).program.deck
            changes.append(tuple(read_change(cards, *each) for each in of_cards.items()))
        except ValueError as error:
            raise click.BadParameter(printable(str(error)), param_hint="--vary") from None
        except click.BadParameter as error:
            # Raises in its turn if it is --set that is at fault.
            load(name, request.settings, deck)
            raise click.BadParameter(error.message, param_hint="--vary") from None
    plan = request.plan(games)
    tables = (
        replace(table, changes=each) for table, each in zip(plan.tables, changes, strict=True)
    )
    plan = plan._replace(tables=tuple(tables))
    comparison = Comparison(plan.tables)
    play_and_report(
        plan,
        request,
        count=comparison.add,
        report=lambda: comparison.report(labels, plan.seed),
        page=comparison_page,
        labels=labels,
    )
