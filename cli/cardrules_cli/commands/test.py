"""`cardrules test`"""

from __future__ import annotations

import click

from cardrules import RulesError
from cardrules.analysis.review import Trial, distinct, run_examples
from cardrules.base.problems import counted, printable
from cardrules.loading.files import Files
from cardrules_cli.arguments import tell_guesses
from cardrules_cli.problem_text import as_text, as_wanted
from cardrules_cli.rule_files import as_meant, rule_files


@click.command("test")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.pass_context
def command(ctx: click.Context, paths: tuple[str, ...]) -> None:
    """Run the examples in rule files.

    PATH is a rule file, a folder of them, or a bundled game. An example that fails shows what it
    expected, and what happened instead.

    \b
    Example:
      cardrules test my-game.cardrules
    """
    names, problems = rule_files(as_meant(paths))
    trials: list[Trial] = []
    unread = 0
    for name in names:
        try:
            ran = run_examples(name, files := Files())
        except RulesError as error:
            click.echo(f"{printable(name)}: its examples cannot be run")
            problems += error.problems
            unread += 1
        else:
            tell_guesses(files.guesses)
            _list(name, ran)
            trials += ran
    failures = [trial.problem for trial in trials if trial.problem]
    if problems := distinct(problems) + failures:
        click.echo("\n" + as_text(problems))
    summary = f"{counted(len(trials) - len(failures), 'example')} passed, {len(failures)} failed"
    click.echo(f"\n{summary}" + (f"; {counted(unread, 'file')} not run." if unread else "."))
    ctx.exit(1 if problems else 0)


def _list(name: str, trials: list[Trial]) -> None:
    click.echo(printable(name) + ("" if trials else ": no examples"))
    for title, problem in trials:
        verdict = click.style("FAILED", fg="red") if problem else click.style("ok    ", fg="green")
        click.echo(f"  {as_wanted(verdict)} {printable(title)}")
