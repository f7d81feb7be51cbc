"""Draws a report as one web page, which runs nothing and fetches nothing."""

from __future__ import annotations

import re
from html import escape

from cardrules.analysis.simulation.wording import figure, interval
from cardrules.base.problems import printable
from cardrules_cli.reports.charts import Chart, Page, Row

STYLE = """
:root { color-scheme: light dark; --ink: #1d2730; --faint: #5b6873; --paper: #fff;
  --rule: #dde3e8; --bar: #86b9dd; --panel: #f1f6fa }
@media (prefers-color-scheme: dark) { :root { --ink: #e6ebef; --faint: #a3b0ba; --paper: #14191e;
  --rule: #303a43; --bar: #35709b; --panel: #1d2730 } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: .3rem } h2 { font-size: 1.15rem; margin: 2rem 0 .3rem }
p { margin: .3rem 0; color: var(--faint) } li { margin: .3rem 0 }
.findings { background: var(--panel); padding: .1rem 1.2rem; margin-top: 1.5rem }
.findings h2 { margin-top: 1rem } .findings ul { padding-left: 1.2rem }
.chart { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .5rem; text-align: right; font-weight: normal }
td { white-space: nowrap; width: 1% } tbody tr { border-top: 1px solid var(--rule) }
thead th { color: var(--faint); font-size: .85rem } thead th[colspan] { text-align: left }
tbody th { text-align: left; width: 1%; min-width: min(14rem, 30vw); padding-left: 0 }
.marked > * { font-weight: bold }
.ends { color: var(--faint); font-size: .85rem; text-align: left }
.plot { width: auto; min-width: 6rem }
svg { display: block; width: 100%; height: 16px; overflow: visible }
rect { fill: var(--bar) } rect.scale { fill: var(--panel) }
line { stroke: var(--ink); stroke-width: 1.5 } line.zero { stroke: var(--faint); stroke-width: 1 }
"""


def as_html(page: Page) -> str:
    findings = [
        '<section class="findings"><h2>What stands out</h2><ul>',
        *(f"<li>{_text(finding)}</li>" for finding in page.findings),
        "</ul></section>",
    ]
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy"'
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        f"<title>{escape(printable(page.title))}</title>",
        f"<style>{STYLE}</style>\n</head>\n<body>",
        f"<h1>{_text(page.title)}</h1>",
        *(f"<p>{_text(line)}</p>" for line in page.about),
        *findings * bool(page.findings),
        *map(_chart, page.charts),
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _text(words: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(printable(words)))


def _chart(chart: Chart) -> str:
    headings = [f'<th scope="col">{_text(heading)}</th>' for heading in chart.extras]
    headings += [f'<th scope="col" colspan="3">{_text(c.heading)}</th>' for c in chart.columns]
    lines = [
        f"<section><h2>{_text(chart.title)}</h2>",
        *[f"<p>{_text(chart.note)}</p>"] * bool(chart.note),
        f'<div class="chart"><table><thead><tr><td></td>{"".join(headings)}</tr></thead><tbody>',
        *(_row(chart, row) for row in chart.rows),
        "</tbody></table></div></section>",
    ]
    return "\n".join(lines)


def _row(chart: Chart, row: Row) -> str:
    cells = [f'<th scope="row">{_text(row.label)}</th>']
    cells += [f"<td>{_text(extra)}</td>" for extra in row.extras]
    for number, (column, estimate) in enumerate(zip(chart.columns, row.estimates, strict=True)):
        style = row.style or column.style
        cells.append(f"<td>{figure(estimate, style)}</td>")
        cells.append(f'<td class="ends">{interval(estimate, style)}</td>')
        cells.append(f'<td class="plot">{_plot(chart, row, number)}</td>')
    return ('<tr class="marked">' if row.marked else "<tr>") + "".join(cells) + "</tr>"


def _plot(chart: Chart, row: Row, column: int) -> str:
    """A bar from zero to the value, with whiskers over the interval."""
    places = chart.placed(row, column)
    if places is None:
        return ""
    zero, value, low, high = places
    shapes = ['<rect class="scale" width="100%" height="16"/>'] * chart.columns[column].share
    shapes.append(f'<rect x="{min(zero, value):.1%}" width="{abs(value - zero):.1%}" height="16"/>')
    shapes.append(f'<line class="zero" x1="{zero:.1%}" x2="{zero:.1%}" y1="-2" y2="18"/>')
    if high > low:
        shapes.append(f'<line x1="{low:.1%}" x2="{high:.1%}" y1="8" y2="8"/>')
        shapes += [f'<line x1="{end:.1%}" x2="{end:.1%}" y1="4" y2="12"/>' for end in (low, high)]
    # The figures beside it say the same to a screen reader.
    return f'<svg aria-hidden="true">{"".join(shapes)}</svg>'
