"""`cardrules deck`"""

from __future__ import annotations

import json

import click

from cardrules.api.match import rulebook_of
from cardrules.loading.files import Files
from cardrules_cli.arguments import load
from cardrules_cli.problem_text import as_text


@click.command("deck")
@click.argument("file")
@click.option("--game", metavar="GAME", help="Read it with the fields that this game declares.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--html", metavar="FILE", help="Also write the report as a web page.")
def command(file: str, game: str | None, as_json: bool, html: str | None) -> None:
    """Show how a deck was read, and count its cards or weigh it for duels.

    FILE is a spreadsheet, a YAML or JSON file, or the name of a bundled deck.

    \b
    Example:
      cardrules deck our-class.xlsx
    """
    from cardrules.analysis.balance.report import deck_report
    from cardrules_cli.deck_page import deck_page

    if game:
        rulebook = rulebook_of(load(game, {}, file, is_quiet=True))
        files, deck = rulebook.files, rulebook.program.deck
        for_calling = any(
            pick.kind == "category"
            for each in rulebook.program.actions.values()
            for pick in each.picks
        )
    else:
        files = Files(for_play=False)
        deck = files.deck(files.given(file, "deck"), [])
        if for_calling := deck.is_for_calling:
            # Its scores are weighed, so they must all be numbers.
            files = Files()
            deck = files.deck(files.given(file, "deck"), [])
    report = deck_report(deck, file, for_calling)
    if html:
        from cardrules_cli.output_file import write_page
        from cardrules_cli.reports.html import as_html

        page = as_html(deck_page(report, with_notes=True))
        write_page(html, "--html", [page], files.paths.values())
    if as_json:
        click.echo(json.dumps(report, indent=2))
        return
    from cardrules_cli.reports.terminal import draw

    if deck.notes:
        click.echo(as_text(deck.notes) + "\n")
    draw(deck_page(report, with_notes=False))
