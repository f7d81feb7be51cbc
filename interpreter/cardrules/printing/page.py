"""The whole page. It holds its own pictures, runs nothing and fetches nothing."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import printable
from cardrules.faces import Faces
from cardrules.faces.svg import tag
from cardrules.printing.rulebook import rulebook_page
from cardrules.printing.sheets import Paper, sheets

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { margin: 0; color: #20222b; font-family: Arial, Helvetica, "Liberation Sans", sans-serif }
/* A sheet is a little shorter than its page, so that rounding never adds a blank one. */
.sheet { width: var(--width); height: calc(var(--height) - 1mm); overflow: hidden }
.sheet:not(:last-child) { break-after: page }
.sheet > svg { display: block }
.rules { page: rules; font: 11pt/1.4 Georgia, "Liberation Serif", serif; overflow-wrap: anywhere }
.rules.long { font-size: 9.5pt; line-height: 1.32 }
header { display: flex; align-items: center; justify-content: space-between; gap: 6mm;
  margin-bottom: 5mm; padding: 4mm 9mm 4mm 8mm; min-height: 30mm; border-radius: 4mm;
  background: #193d73; color: #fff }
.ink-saving header { background: none; color: #193d73; border: .4mm solid }
header, h2, th { font-family: Arial, Helvetica, "Liberation Sans", sans-serif }
h1 { margin: 0; font-size: 28pt; line-height: 1.1 }
header p { margin: 1.5mm 0 0 }
.hand { display: flex; flex: none }
.hand > svg { width: 20mm; margin-left: -5mm; border: .2mm solid #aab; border-radius: 1.2mm }
.hand > :first-child { transform: translateY(1mm) rotate(-9deg) }
.hand > :nth-child(3) { transform: translateY(1mm) rotate(9deg) }
.lead { font-size: 1.12em; margin: 0 0 3mm }
.columns { columns: 2; column-gap: 9mm; margin-top: 5mm }
h2 { margin: 5mm 0 2mm; padding-bottom: 1mm; font-size: 1.15em; color: #193d73;
  border-bottom: .5mm solid #f2c14e; break-after: avoid }
h2:first-child { margin-top: 0 }
.columns p { margin: 0 0 2mm } b { color: #193d73 }
.columns pre { margin: 0 0 2mm; font-size: .8em; white-space: pre-wrap; overflow-wrap: anywhere }
table { width: 100%; border-collapse: collapse; font-size: .92em } tr { break-inside: avoid }
td, th { padding: .8mm 0; border-bottom: .2mm solid #dde; vertical-align: top }
th { padding-left: 3mm; text-align: right; overflow-wrap: normal }
@media print { .advice { display: none } }
@media screen {
  body { background: #d9dde3; padding: 4mm }
  .sheet, .rules, .advice { width: var(--width); margin: 0 auto 6mm; background: #fff;
    box-shadow: 0 .5mm 2mm #0004 }
  .rules { padding: 15mm } .advice { padding: 4mm 6mm; background: #fff6dc; line-height: 1.4 }
}
"""


def printed_game(
    rulebook: Rulebook, faces: Faces, paper: Paper, backs: bool, rules: bool
) -> Iterator[str]:
    """In pieces, since pictures can be large. The rulebook is last, to keep sides paired."""
    narrator = faces.narrator
    _ = narrator.gettext
    width, height = f"{paper.width / 10}mm", f"{paper.height / 10}mm"
    advice = _("Print this on {paper} paper, at 100% (actual size), with no headers or footers.")
    advice = advice.format(paper=paper.name)
    if backs:
        advice += " " + _("Print on both sides, flipped on the long edge.")
    yield f"""<!doctype html>
<html lang="{escape(narrator.language)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{escape(printable(narrator.title()))}</title>
<style>
@page {{ size: {width} {height}; margin: 0 }}
@page rules {{ margin: 15mm }}
:root {{ --width: {width}; --height: {height} }}{STYLE}</style>
</head>
<body class="{"ink-saving" * faces.ink_saving}">
{tag("p", escape(advice), class_="advice")}
"""
    yield from sheets(faces, paper, backs)
    if rules:
        yield rulebook_page(rulebook, narrator, faces)
    yield "\n</body>\n</html>\n"
