"""`cardrules print`"""

from __future__ import annotations

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cardrules.api.match import rulebook_of
from cardrules.api.sheets import is_sheet, sheet_rulebook
from cardrules.base.problems import counted, printable
from cardrules_cli.arguments import deck_option, load, set_option
from cardrules_cli.problem_text import as_text
from cardrules_cli.table.setup import language_option, narrator_for

if TYPE_CHECKING:
    from cardrules.api.rulebook import Rulebook
    from cardrules.faces import Faces
    from cardrules.printing.sheets import Layout

# In mm. Neither side of a card may be more than twice the other.
SHORTEST_SIDE, LONGEST_SIDE, USUAL_BLEED, MOST_BLEED = 25, 250, 3, 10


@click.command("print")
@click.argument("game", metavar="GAME_OR_SHEET")
@click.option("--out", metavar="FILE", help="A .pdf to write, or else a web page.")
@click.option(
    "--images",
    metavar="DIR",
    help="Write a PNG of each card here, and sheets for Tabletop Simulator.",
)
@set_option
@deck_option
@language_option
@click.option(
    "--size",
    default="poker",
    show_default=True,
    help="poker, bridge, mini, tarot, square, or millimetres such as 45x68.",
)
@click.option(
    "--bleed",
    type=click.FloatRange(0, MOST_BLEED),
    default=0,
    is_flag=False,
    flag_value=USUAL_BLEED,
    metavar="[MM]",
    help=f"For a print shop: colour past each edge, by {USUAL_BLEED} mm if no number is given.",
)
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter", "card"], case_sensitive=False),
    help="a4, or with --bleed card: a page for each card.",
)
@click.option("--backs", is_flag=True, help="Add the cards' backs, to print on both sides.")
@click.option("--ink-saving", is_flag=True, help="Outlines in place of solid colour.")
@click.option("--no-rules", is_flag=True, help="Leave the rulebook out.")
def command(
    game: str,
    out: str | None,
    images: str | None,
    settings: dict[str, str],
    deck: str | None,
    lang: str | None,
    size: str,
    bleed: float,
    paper: str | None,
    backs: bool,
    ink_saving: bool,
    no_rules: bool,
) -> None:
    """Print the cards of a sheet, or a game's cards and rulebook.

    \b
    Examples:
      cardrules print our-cards.xlsx --out cards.pdf
      cardrules print GAME --deck our-class.xlsx --backs --out cards.html
      cardrules print our-cards.csv --size tarot --bleed --images for-the-shop
    """
    from cardrules.faces import Faces
    from cardrules.printing.scaling import scaler_for

    if not (out or images):
        raise click.UsageError("say where the cards go, with --out cards.pdf or --images DIR")
    if (images or _is_pdf(out)) and not find_spec("typst"):
        raise click.ClickException(
            "a PDF or PNGs need Typst: install cardrules with its extra, cardrules[print]."
            " Without it, `--out cards.html` writes a page to print from a browser"
        )
    layout = _layout(size, bleed, paper if out else "card")
    if is_sheet(game) and (deck or settings):
        raise click.UsageError("--deck and --set are for a game, and this is a sheet of cards")
    rulebook = (
        sheet_rulebook(game)
        if is_sheet(game)
        else rulebook_of(load(game, settings, deck, is_quiet=True))
    )
    narrator = narrator_for(rulebook.code(rulebook.fewest_players), [], lang)
    faces = Faces(narrator, None, ink_saving, layout.shape, scaler_for(layout))
    if faces.deck.notes:
        click.echo(as_text(faces.deck.notes) + "\n", err=True)
    has_rules = not (no_rules or is_sheet(game)) and layout.paper is not None
    said = _write_pages(out, rulebook, faces, layout, backs, has_rules) if out else []
    said += _write_images(images, rulebook, faces, layout) if images else []
    for warning in _warnings(faces):
        click.echo(printable(f"warning: {warning}"), err=True)
    for line in said:
        click.echo(printable(line))


def _is_pdf(name: str | None) -> bool:
    return bool(name and name.lower().endswith(".pdf"))


def _layout(size: str, bleed: float, paper: str | None) -> Layout:
    from cardrules.printing.sheets import PAPERS, SIZES, Layout

    number = r"([0-9]{1,4}(?:\.[0-9]{1,3})?) *(?:mm)?"
    given = re.fullmatch(f"{number} *[x×*] *{number}", size.strip().lower())
    sides = [10 * float(side) for side in given.groups()] if given else SIZES.get(size.lower())
    if not sides:
        advice = f"choose from {', '.join(SIZES)}, or give millimetres such as 45x68"
        raise click.BadParameter(printable(f"{size!r}: {advice}"), param_hint="--size")
    if not 10 * SHORTEST_SIDE <= min(sides) <= max(sides) <= min(10 * LONGEST_SIDE, 2 * min(sides)):
        rule = f"from {SHORTEST_SIDE} to {LONGEST_SIDE} mm, and at most twice the other"
        raise click.BadParameter(f"each side must be {rule}", param_hint="--size")
    if not bleed >= 0:
        raise click.BadParameter("it must be a number of millimetres", param_hint="--bleed")
    layout = Layout(
        PAPERS.get(paper or ("card" if bleed else "a4")), sides[0], sides[1], 10 * bleed
    )
    if not all(layout.grid):
        why = "no such card fits on this paper; `--paper card` gives each a page of its own size"
        raise click.BadParameter(why, param_hint="--size")
    return layout


def _inputs(rulebook: Rulebook, faces: Faces) -> list[Path]:
    """The files that must not be written over."""
    names = {*faces.used, *(card.picture for card in faces.deck.cards if card.picture)}
    pictures = [faces.folder / name for name in names] if faces.folder else []
    return [*rulebook.files.paths.values(), *pictures]


def _write_pages(
    out: str, rulebook: Rulebook, faces: Faces, layout: Layout, backs: bool, has_rules: bool
) -> list[str]:
    from cardrules.printing.page import printed_game
    from cardrules.printing.rulebook import printed_rules
    from cardrules.printing.sheets import sheets, sides_of
    from cardrules_cli.output_file import write_file, write_page

    cards = len(sides_of(faces))
    if _is_pdf(out):
        from cardrules.printing.pdf import pdf_of

        rules = printed_rules(rulebook, faces) if has_rules else None
        made = pdf_of(faces, layout, sheets(faces, layout, backs), rules)
        write_file(out, "--out", [made], _inputs(rulebook, faces))
    else:
        page = list(printed_game(rulebook, faces, layout, backs, has_rules))
        write_page(out, "--out", page, _inputs(rulebook, faces))
    pages = counted(layout.sheet_count(cards), "sheet" if layout.paper else "page")
    parts = [f"{counted(cards, 'card')} on {pages}"] * bool(cards) + ["the rulebook"] * has_rules
    if not layout.paper:
        bleed = f", with {layout.bleed / 10:g} mm of bleed" * bool(layout.bleed)
        advice = f"Each page is one card of {layout.size_in_words}{bleed}"
        advice += ", and its back follows it" * backs
    else:
        advice = "Print it at 100%" if _is_pdf(out) else "Open it in a browser, and print at 100%"
        advice += " on both sides" * backs
    return [f"Wrote {out}: {', and '.join(parts) or 'nothing to print'}.", f"{advice}."]


def _write_images(folder: str, rulebook: Rulebook, faces: Faces, layout: Layout) -> list[str]:
    from cardrules.printing.images import images
    from cardrules.printing.scaling import DPI
    from cardrules.printing.sheets import sides_of
    from cardrules_cli.output_file import write_file

    for name, png in images(faces, layout):
        path = os.path.join(folder, name)
        write_file(path, "--images", [png], _inputs(rulebook, faces), makes_folder=True)
    if not faces.deck.cards:
        return ["The game has no cards, so there are no pictures to write."]
    return [
        f"Wrote {folder}: {counted(len(sides_of(faces)), 'card')} at {DPI} dpi.",
        "Each sheet in tabletop-simulator is named with its width, height and number of cards.",
    ]


def _warnings(faces: Faces) -> list[str]:
    from cardrules.analysis.simulation.wording import joined

    warnings = [
        f"the picture `{name}` {fault.why}; {fault.help}" for name, fault in faces.unusable.items()
    ]
    if faces.shortened:
        names = list(dict.fromkeys(map(faces.narrator.card, sorted(faces.shortened))))
        warnings.append(f"there is more text than fits on {joined(names)}; shorten it")
    return warnings
