"""Takes a plan from its first game to its report, files and exit code."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from tempfile import SpooledTemporaryFile

import click

from cardrules.analysis.simulation.batches import Deal, Plan
from cardrules.analysis.simulation.summary import Json
from cardrules_cli.main import INTERRUPTED
from cardrules_cli.reports import files
from cardrules_cli.reports.charts import Page
from cardrules_cli.reports.running import Request, run

ROWS_IN_MEMORY = 10_000_000


def play_and_report(
    plan: Plan,
    request: Request,
    *,
    count: Callable[[Deal], object],
    report: Callable[[], Json],
    page: Callable[[Json], Page],
    labels: Sequence[str] = (),
) -> None:
    files.check_writable({"--csv": request.csv, "--html": request.html}, plan)
    with SpooledTemporaryFile(ROWS_IN_MEMORY, "w+", encoding="utf-8", newline="") as spool:
        rows = files.Rows(spool, plan.tables, labels)

        def count_and_keep(deal: Deal) -> None:
            count(deal)
            if request.csv:
                rows.add(deal)

        ending = run(plan, request, count_and_keep)
        found: Json = report() | {"stopped": ending.stopped}
        if found["games"]:
            try:
                show(found, page, request)
            finally:
                # Also when a pager has been closed on the report.
                if request.csv:
                    rows.save(request.csv)
    if ending.error:
        raise click.ClickException(ending.error)
    if ending.stopped == "interrupted":
        if not found["games"]:
            click.echo("Stopped before the first deal was played out.", err=True)
        raise SystemExit(INTERRUPTED)
    causes = (c for each in found.get("versions", [found]) for c in each["unfinished"]["causes"])
    if any(cause["reason"] != "move_limit" for cause in causes):
        raise SystemExit(1)


def show(found: Json, page: Callable[[Json], Page], request: Request) -> None:
    """Prints the report, and writes any web page."""
    try:
        if request.as_json:
            click.echo(json.dumps(found, indent=2))
        else:
            from cardrules_cli.reports.terminal import draw

            draw(page(found))
    finally:
        if request.html:
            from cardrules_cli.reports.html import as_html

            files.write(request.html, [as_html(page(found))])
