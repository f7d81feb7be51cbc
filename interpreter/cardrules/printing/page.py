"""The web page. It holds its own pictures, runs nothing and fetches nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from html import escape

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import printable
from cardrules.faces import Faces
from cardrules.faces.svg import tag
from cardrules.printing.rulebook import Entry, PrintedRules, printed_rules
from cardrules.printing.sheets import Layout, Sheet, Side, sheets

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { margin: 0; color: #20222b; font-family: Arial, Helvetica, "Liberation Sans", sans-serif }
/* A sheet is a little shorter than its page, so that rounding never adds a blank one. */
.sheet { width: var(--width); height: calc(var(--height) - 1mm); overflow: hidden }
.sheet.whole { height: var(--height) }
.sheet:not(:last-child) { break-after: page }
.sheet > svg { display: block }
/* WebKit ignores a page's own margins, so those at the sides are padding. */
.rules { page: rules; padding: 0 15mm; font: 11pt/1.4 Georgia, "Liberation Serif", serif;
  overflow-wrap: anywhere }
.rules.long { font-size: 9.5pt; line-height: 1.32 }
header { display: flex; align-items: center; justify-content: space-between; gap: 6mm;
  margin-bottom: 5mm; padding: 4mm 9mm 4mm 8mm; min-height: 30mm; border-radius: 4mm;
  background: #193d73; color: #fff }
.ink-saving header { background: none; color: #193d73; border: .4mm solid }
header, h2, .option b { font-family: Arial, Helvetica, "Liberation Sans", sans-serif }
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
.start { break-inside: avoid } .start:first-child h2 { margin-top: 0 }
.columns p { margin: 0 0 2mm } b { color: #193d73 }
.columns pre { margin: 0 0 2mm; font-size: .8em; white-space: pre-wrap; overflow-wrap: anywhere }
.columns .option { display: flex; justify-content: space-between; gap: 3mm; margin: 0;
  padding: .8mm 0; border-bottom: .2mm solid #dde; font-size: .92em; break-inside: avoid }
.option b { text-align: right; overflow-wrap: normal }
@media print { .advice { display: none } }
@media screen {
  body { background: #d9dde3; padding: 4mm }
  .sheet, .rules, .advice { width: var(--width); margin: 0 auto 6mm; background: #fff;
    box-shadow: 0 .5mm 2mm #0004 }
  .rules { padding: 15mm } .advice { padding: 4mm 6mm; background: #fff6dc; line-height: 1.4 }
}
"""


def printed_game(
    rulebook: Rulebook, faces: Faces, layout: Layout, backs: bool, rules: bool
) -> Iterator[str]:
    """In pieces, since pictures can be large. The rulebook is last, to keep sides paired."""
    narrator = faces.narrator
    _ = narrator.gettext
    width, height = (f"{side / 10:g}mm" for side in layout.page)
    advice = _("Print this on {paper} paper, at 100% (actual size), with no headers or footers.")
    advice = advice.format(paper=layout.paper.name if layout.paper else f"{width} × {height}")
    if layout.paper:
        advice += " " + _(
            "The bar on each sheet should measure 50 mm. Safari may print it smaller."
        )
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
@page rules {{ margin: 15mm 0 }}
:root {{ --width: {width}; --height: {height} }}{STYLE}</style>
</head>
<body class="{"ink-saving" * faces.ink_saving}">
{tag("p", escape(advice), class_="advice")}
"""
    drawn: set[Side] = set()

    def drawing(side: Side) -> str:
        if side in drawn:
            return tag("use", href=f"#{side.name}")
        drawn.add(side)
        return tag("g", side.drawn(faces), id=side.name)

    for sheet in sheets(faces, layout, backs):
        yield _sheet(sheet, layout, faces, drawing)
    if rules:
        yield _rulebook(printed_rules(rulebook, faces), layout, drawing)
    yield "\n</body>\n</html>\n"


def _sheet(sheet: Sheet, layout: Layout, faces: Faces, drawing: Callable[[Side], str]) -> str:
    cards = []
    for side, x, y in sheet.cards:
        box = {"x": x, "y": y, "width": layout.cell[0], "height": layout.cell[1]}
        label = {} if side.is_back else {"role": "img", "aria_label": faces.spoken(side.card)}
        cards.append(tag("svg", drawing(side), class_="card", **box, **label))
    width, height = layout.page
    size = {"width": f"{width / 10:g}mm", "height": f"{height / 10:g}mm"}
    whole = tag("svg", *cards, sheet.marks, viewBox=f"0 0 {width:g} {height:g}", **size)
    return tag("section", whole, class_="sheet" + " whole" * (not layout.paper)) + "\n"


def _rulebook(rules: PrintedRules, layout: Layout, drawing: Callable[[Side], str]) -> str:
    box = "0 0 {:g} {:g}".format(*layout.cell)
    cards = (tag("svg", drawing(side), viewBox=box) for side in rules.hand)
    hand = tag("div", "", *cards, class_="hand", aria_hidden="true")
    title = tag("div", tag("h1", escape(rules.title)), tag("p", escape(rules.facts)))
    sections = []
    for heading, entries in rules.sections:
        # Firefox would leave a heading alone at the foot of a column.
        start = tag("div", tag("h2", escape(heading)), *map(_entry, entries[:1]), class_="start")
        sections += [start, *map(_entry, entries[1:])]
    body = [
        *(tag("p", escape(paragraph), class_="lead") for paragraph in rules.paragraphs),
        tag("div", "", *sections, class_="columns"),
    ]
    classes = "rules" + " long" * rules.is_long
    return tag("article", tag("header", title, hand), *body, class_=classes)


def _entry(entry: Entry) -> str:
    term, words, code, value = map(escape, entry)
    if value:
        return tag("p", tag("span", words), tag("b", value), class_="option")
    return tag("p", f"{tag('b', term)} " * bool(term) + words) + tag("pre", code) * bool(code)
