"""`cardrules check`"""

from __future__ import annotations

import click

from cardrules.analysis.review import distinct, review
from cardrules_cli.arguments import deck_option, set_option
from cardrules_cli.problem_text import as_text, counted
from cardrules_cli.rule_files import rule_files


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@set_option
@deck_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(
    paths: tuple[str, ...], settings: dict[str, str], deck: str | None, strict: bool
) -> None:
    """Find the mistakes in rule files."""
    names, problems = rule_files(paths)
    for name in names:
        problems += review(name, settings, deck).problems
    problems = distinct(problems)
    click.echo(as_text(problems))
    click.echo(f"Checked {counted(len(names), 'file')}: {counted(len(problems), 'problem')}.")
    failing = ("error", "warning") if strict else ("error",)
    raise SystemExit(any(problem.severity in failing for problem in problems))
