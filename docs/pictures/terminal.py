"""Makes docs/table.svg from what the real table shows in an 80 by 24 pseudo-terminal.

PYTHONPATH=tests python docs/pictures/terminal.py
"""

from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from pseudo_terminal import Terminal

# For each screen: the command, and what is typed before the picture is taken.
SCREENS = {
    "play gin --players Nia=human,easy --seed 1 --set target=100 --lang en": ["take"],
    "play brwydro --players Nia=human,Huw=random --seed 1 --lang cy": ["1"] * 11 + [""],
}
WIDE, HIGH, MARGIN = 9, 19, 16
PAPER, INK = "#1d2127", "#d9dde3"
COLOURS = {
    "red": "#ff6b6b",
    "green": "#7bd88f",
    "brown": "#f2cc60",
    "blue": "#5c9ce6",
    "cyan": "#5ccfe6",
}
# Fonts leave gaps between these, so they are drawn: from one edge of the cell to another.
RULES = {
    "─": "m0 9.5h9",
    "│": "m4.5 0v19",
    "╭": "m9 9.5q-4.5 0-4.5 4.5v5",
    "╮": "m0 9.5q4.5 0 4.5 4.5v5",
    "╰": "m9 9.5q-4.5 0-4.5-4.5v-5",
    "╯": "m0 9.5q4.5 0 4.5-4.5v-5",
}
SHADES = {"░": 0.3, "▒": 0.6}


def colour(name):
    return INK if name == "default" else COLOURS.get(name, f"#{name}")


def shapes_of(cells, top):
    """One row of the screen: first its backgrounds, and then what is on them."""
    column = 0
    for paper, run in groupby(cell.bg for cell in cells):
        length = len(list(run))
        if paper != "default":
            yield block(column, top, length, f'fill="{colour(paper)}"')
        column += length
    for column, cell in enumerate(cells):
        left, ink = MARGIN + column * WIDE, colour(cell.fg)
        if cell.data in RULES:
            yield f'<path d="M{left} {top}{RULES[cell.data]}" stroke="{ink}" fill="none"/>'
        elif cell.data in SHADES:
            yield block(column, top, 1, f'fill="{ink}" opacity="{SHADES[cell.data]}"')
        elif cell.data.strip():
            style = f'fill="{ink}"' + ' font-weight="bold"' * cell.bold
            yield f'<text x="{left}" y="{top + 14}" {style}>{escape(cell.data)}</text>'


def block(column, top, length, paint):
    size = f'width="{length * WIDE}" height="{HIGH}" shape-rendering="crispEdges"'
    return f'<rect x="{MARGIN + column * WIDE}" y="{top}" {size} {paint}/>'


def picture():
    width, top, shapes = 80 * WIDE + 2 * MARGIN, 0, []
    for arguments, typed in SCREENS.items():
        with TemporaryDirectory() as home, Terminal(arguments, XDG_DATA_HOME=home) as terminal:
            for line in typed:
                terminal.type(line)
            screen = terminal.screen
        rows = screen.cursor.y + 1
        height = rows * HIGH + 2 * MARGIN
        shapes.append(f'<rect y="{top}" width="{width}" height="{height}" rx="8" fill="{PAPER}"/>')
        for row in range(rows):
            cells = [screen.buffer[row][column] for column in range(screen.columns)]
            shapes.append("".join(shapes_of(cells, top + MARGIN + row * HIGH)))
        top += height + MARGIN
    size = f'width="{width}" height="{top - MARGIN}" viewBox="0 0 {width} {top - MARGIN}"'
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *shapes, "</svg>\n"]
    )


if __name__ == "__main__":
    (Path(__file__).parents[1] / "table.svg").write_text(picture(), encoding="utf-8")
