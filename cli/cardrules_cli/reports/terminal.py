"""Draws a report in a terminal. What stands out comes last, where the eye is when it ends."""

from __future__ import annotations

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cardrules.analysis.simulation.wording import figure, interval
from cardrules.base.problems import printable
from cardrules_cli.reports.charts import Chart, Page, Row

ROWS_AT_EACH_END = 5
NARROWEST_BAR, WIDEST_BAR = 5, 24
WIDEST_LABEL = 28
# For a bar, the stretch that its interval covers, and the zero of a change.
BLOCKS, PLAIN = ("█", "░", "│"), ("#", "-", "|")


def draw(page: Page) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_text(page.title, "bold"))
    for line in page.about:
        console.print(_text(line))
    for chart in page.charts:
        console.print()
        console.print(_text(chart.title, "bold"))
        console.print(_table(chart, console))
        if chart.note:
            console.print(_text(chart.note))
    if not page.findings:
        return
    console.print()
    console.print(_text("What stands out", "bold"))
    points = Table.grid(padding=(0, 1))
    points.add_column()
    points.add_column(overflow="fold")
    for finding in page.findings:
        points.add_row("-", _text(finding))
    console.print(points)


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def _table(chart: Chart, console: Console) -> Table:
    rows, left_out = chart.rows, len(chart.rows) - 2 * ROWS_AT_EACH_END
    if shortened := chart.long and left_out > 2:
        rows = rows[:ROWS_AT_EACH_END] + rows[-ROWS_AT_EACH_END:]
    words = [[row.label, *row.extras, *_figures(chart, row)] for row in rows]
    headings = ["", *chart.extras, *(column.heading for column in chart.columns)]
    widths = [max(map(cell_len, column)) for column in zip(headings, *words, strict=True)]
    spare = console.width - min(widths[0], WIDEST_LABEL) - sum(widths[1:]) - len(widths)
    bar = min(WIDEST_BAR, spare // len(chart.columns) - 1)
    shades = BLOCKS if console.encoding.startswith("utf") else PLAIN
    table = Table(box=None, padding=(0, 0, 0, 1), header_style="dim")
    table.add_column(max_width=WIDEST_LABEL, overflow="fold")
    for heading in chart.extras:
        table.add_column(heading, justify="right", overflow="fold")
    for column in chart.columns:
        table.add_column(column.heading, overflow="fold")
        if bar >= NARROWEST_BAR:
            table.add_column(width=bar)
    first = 1 + len(chart.extras)
    for place, (row, cells) in enumerate(zip(rows, words, strict=True)):
        if shortened and place == ROWS_AT_EACH_END:
            table.add_row(Text("...", "dim"))
            table.caption = f" {left_out} more between these: --html and --json have them all."
            table.caption_justify, table.caption_style = "left", "dim"
        drawn = list(map(_text, cells[:first]))
        for number, cell in enumerate(cells[first:]):
            drawn.append(_text(cell))
            if bar >= NARROWEST_BAR:
                drawn.append(Text(_bar(chart, row, number, bar, shades), "cyan"))
        table.add_row(*drawn, style="bold" if row.marked else None)
    return table


def _figures(chart: Chart, row: Row) -> list[str]:
    cells = []
    for column, estimate in zip(chart.columns, row.estimates, strict=True):
        style = row.style or column.style
        # The value beside it already says that these are percentages.
        ends = interval(estimate, style).replace("%", "")
        cells.append(f"{figure(estimate, style):>6}" + (f" ({ends})" if ends else ""))
    return cells


def _bar(chart: Chart, row: Row, column: int, width: int, shades: tuple[str, str, str]) -> str:
    """Solid as far as is certain, and shaded over the interval."""
    places = chart.placed(row, column)
    if places is None:
        return ""
    zero, _, low, high = places
    solid, shaded, axis = shades
    cells = []
    for cell in range(width):
        middle = (cell + 0.5) / width
        is_solid = zero <= middle < low or high < middle <= zero
        cells.append(solid if is_solid else shaded if low <= middle <= high > low else " ")
    if chart.columns[column].centred:
        cells[width // 2] = axis
    return "".join(cells)
