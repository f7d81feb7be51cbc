"""`cardrules print`"""

from __future__ import annotations

import click

from cardrules.api.match import rulebook_of
from cardrules.base.problems import counted, printable
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.problem_text import as_text
from cardrules_cli.table.setup import language_option, narrator_for


@click.command("print")
@click.argument("game")
@click.option("--out", metavar="FILE", required=True, help="The web page to write.")
@set_option
@deck_option
@language_option
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
)
@click.option("--backs", is_flag=True, help="Add the cards' backs, to print on both sides.")
@click.option("--ink-saving", is_flag=True, help="Outlines in place of solid colour.")
@click.option("--no-rules", is_flag=True, help="Leave the rulebook out.")
def command(
    game: str,
    out: str,
    settings: dict[str, str],
    deck: str | None,
    lang: str | None,
    paper: str,
    backs: bool,
    ink_saving: bool,
    no_rules: bool,
) -> None:
    """Write a game's cards and rulebook as one page, to print from a browser.

    \b
    Example:
      cardrules print GAME --deck our-class.xlsx --backs --out cards.html
    """
    from cardrules.analysis.simulation.wording import joined
    from cardrules.faces import Faces
    from cardrules.printing.page import printed_game
    from cardrules.printing.sheets import PAPERS, sheet_count
    from cardrules_cli.output_file import write_page

    rulebook = rulebook_of(load(game, settings, deck))
    narrator = narrator_for(rulebook.code(rulebook.fewest_players), [], lang)
    faces = Faces(narrator, ink_saving=ink_saving)
    cards = faces.deck.cards
    inputs = list(rulebook.files.paths.values())
    inputs += [faces.folder / card.picture for card in cards if card.picture and faces.folder]
    write_page(
        out, "--out", printed_game(rulebook, faces, PAPERS[paper], backs, not no_rules), inputs
    )
    if faces.deck.notes:
        click.echo(as_text(faces.deck.notes) + "\n", err=True)
    if faces.shortened:
        names = joined(list(dict.fromkeys(map(narrator.card, sorted(faces.shortened)))))
        click.echo(
            printable(f"warning: there is more text than fits on {names}; shorten it"), err=True
        )
    parts = [f"{counted(len(cards), 'card')} on {counted(sheet_count(faces), 'sheet')}"] * bool(
        cards
    )
    parts += ["the rulebook"] * (not no_rules)
    click.echo(printable(f"Wrote {out}: {', and '.join(parts) or 'nothing to print'}."))
    click.echo("Open it in a browser, and print at 100%" + " on both sides" * backs + ".")
