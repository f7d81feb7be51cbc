"""`cardrules check`"""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, NoReturn

import click

from cardrules.analysis.review import distinct, review_in
from cardrules.base.problems import Problem, counted
from cardrules.loading.files import Files
from cardrules_cli import problem_formats
from cardrules_cli.arguments import deck_option, set_option
from cardrules_cli.problem_text import as_text
from cardrules_cli.rule_files import as_meant, rule_files

_FOR_PROGRAMS = {
    "json": problem_formats.as_json,
    "github": problem_formats.as_github,
    "sarif": problem_formats.as_sarif,
}
_SECONDS_BETWEEN_LOOKS = 0.25


class Report(NamedTuple):
    checked: int
    problems: list[Problem]
    # Bases, libraries and decks too, whether or not they were found.
    opened: set[str]


@click.command("check")
@click.argument("paths", nargs=-1, metavar="PATH...")
@set_option
@deck_option
@click.option("--strict", is_flag=True, help="Fail on warnings too. Notes never fail.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", *_FOR_PROGRAMS]),
    default="text",
    help="For a person (the default), a program, GitHub's annotations or code scanning.",
)
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl-C.")
@click.option(
    "--tracked",
    is_flag=True,
    help="Check only what Git tracks, as before a commit. PATH is then this folder by default.",
)
@click.pass_context
def command(
    ctx: click.Context,
    paths: tuple[str, ...],
    settings: dict[str, str],
    deck: str | None,
    strict: bool,
    form: str,
    watch: bool,
    tracked: bool,
) -> None:
    """Find the mistakes in rule files.

    PATH is a rule file, a folder of them, or a bundled game. Each is read, its examples are run,
    and it is played with every number of players. The exit code is 1 if there is an error.

    \b
    Example:
      cardrules check my-game.cardrules
      cardrules check --strict --format github .
    """
    if not (paths or tracked):
        raise click.MissingParameter(param_type="argument", param_hint="'PATH...'")
    if watch and (form != "text" or tracked):
        raise click.UsageError("--watch is for editing, so it takes no --format or --tracked")
    paths = as_meant(paths)
    if watch:
        _watch(paths, settings, deck)
    report = (_check_tracked if tracked else _check)(paths, settings, deck)
    if written := _for_people(report) if form == "text" else _FOR_PROGRAMS[form](report.problems):
        click.echo(written)
    if form == "github" and report.problems:
        # GitHub shows only ten annotations of each level, so the log gives the total.
        click.echo(_summary(report), err=True)
    failing = ("error", "warning") if strict else ("error",)
    ctx.exit(1 if any(problem.severity in failing for problem in report.problems) else 0)


def _check(paths: Iterable[str], settings: dict[str, str], deck: str | None) -> Report:
    names, problems = rule_files(paths)
    opened: set[str] = set()
    for name in names:
        files = Files()
        problems += review_in(files, name, settings, deck).problems
        opened.update(map(str, files.looked_for))
    return Report(len(names), distinct(problems), opened)


def _check_tracked(paths: Iterable[str], settings: dict[str, str], deck: str | None) -> Report:
    from cardrules_cli.tracked import forgotten, tracked_files

    tracked = tracked_files()
    # A repository may have no rule files yet, but a folder that was named must hold some.
    names, problems = rule_files(paths) if paths else (rule_files(["."])[0], [])
    names = [name for name in names if name in paths or Path(os.path.realpath(name)) in tracked]
    for name in names:
        files = Files()
        problems += review_in(files, name, settings, deck).problems
        problems += forgotten(files, tracked)
    return Report(len(names), distinct(problems), set())


def _summary(report: Report) -> str:
    counts = Counter(problem.severity for problem in report.problems)
    found = [counted(counts[kind], kind) for kind in ("error", "warning", "note") if counts[kind]]
    return f"Checked {counted(report.checked, 'file')}: {', '.join(found) or 'no problems'}."


def _for_people(report: Report) -> str:
    return "\n\n".join(filter(None, [as_text(report.problems), _summary(report)]))


def _watch(paths: tuple[str, ...], settings: dict[str, str], deck: str | None) -> NoReturn:
    opened: set[str] = set()
    while True:
        # Taken first, so that a save made during the check is not missed.
        before = _stamps(paths, opened)
        report = _check(paths, settings, deck)
        opened = opened | report.opened
        seen = _stamps(paths, opened) | before
        if os.environ.get("TERM") != "dumb":
            click.clear()
        click.echo(_for_people(report))
        click.echo(f"{time.strftime('%H:%M:%S')} Watching for changes. Ctrl-C stops.")
        while _stamps(paths, opened) == seen:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        # An editor may save in several steps.
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _stamps(paths: Iterable[str], opened: set[str]) -> dict[str, tuple[int, int, int]]:
    """Something that changes whenever a file is saved. A missing file has none."""
    stamps = {}
    for name in {*rule_files(paths)[0], *opened}:
        try:
            status = os.stat(name)
        except (OSError, ValueError):
            continue
        stamps[name] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps
