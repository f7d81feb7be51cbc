"""Lays cards out on sheets, for a web page and for a PDF alike. A unit is a tenth of a mm."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from cardrules.faces import Faces
from cardrules.faces.lettering import SANS, fitted
from cardrules.faces.svg import HEIGHT, WIDTH, Shape, path, tag
from cardrules.ir import program as p

# No card comes nearer to the paper's edge.
MARGIN = 70
# A cut mark starts this far from the cards, and is this long.
GAP, MARK = 8, 50
# Each arm of the cross at a card's corner, and the bar by which to check a printer's scale.
CROSS, BAR = 14, 500
# Of a card that the rules create in play, this many are printed.
MOST_SPARES = 4


class Paper(NamedTuple):
    name: str
    width: float
    height: float


PAPERS = {"a4": Paper("A4", 2100, 2970), "letter": Paper("Letter", 2159, 2794)}
SIZES = {
    "poker": (WIDTH, HEIGHT),
    "bridge": (570, 890),
    "mini": (440, 630),
    "tarot": (700, 1200),
    "square": (700, 700),
}


class Layout(NamedTuple):
    """With no paper, each card is a page of its own size, as print shops ask."""

    paper: Paper | None
    width: float = WIDTH
    height: float = HEIGHT
    bleed: float = 0

    @property
    def shape(self) -> Shape:
        return Shape.of(self.width, self.height, self.bleed)

    @property
    def cell(self) -> tuple[float, float]:
        """A card's size with its bleed."""
        return self.width + 2 * self.bleed, self.height + 2 * self.bleed

    @property
    def page(self) -> tuple[float, float]:
        return self.paper[1:] if self.paper else self.cell

    @property
    def grid(self) -> tuple[int, int]:
        """How many cards fit across a page, and down it."""
        (wide, tall), (width, height) = self.page, self.cell
        margins = 2 * MARGIN * bool(self.paper)
        return int((wide - margins) // width), int((tall - margins) // height)

    @property
    def size_in_words(self) -> str:
        return f"{self.width / 10:g} × {self.height / 10:g} mm"

    def corner(self, column: int, row: int) -> tuple[float, float]:
        """Of a cell. The grid is in the very middle, so that backs line up with fronts."""
        (wide, tall), (width, height), (across, down) = self.page, self.cell, self.grid
        return wide / 2 + (column - across / 2) * width, tall / 2 + (row - down / 2) * height

    def sheet_count(self, cards: int) -> int:
        return ceil(cards / (self.grid[0] * self.grid[1]))


class Side(NamedTuple):
    """One drawing: a card's face or its back. `card` is the first card that has it."""

    card: int
    is_back: bool = False

    @property
    def name(self) -> str:
        return f"{'back' if self.is_back else 'card'}{self.card}"

    def drawn(self, faces: Faces) -> str:
        return faces.back(self.card) if self.is_back else faces.whole_face(self.card)


class Sheet(NamedTuple):
    # Each with the top left corner of its cell.
    cards: list[tuple[Side, float, float]]
    # What is drawn over them, in SVG.
    marks: str = ""


def sides_of(faces: Faces) -> list[tuple[Side, Side]]:
    """The face and back of each card to print. Those that look the same are drawn only once."""
    firsts: dict[object, Side] = {}
    backs: dict[Side, Side] = {}
    sides, spares = [], Counter[Side]()
    for number, card in enumerate(faces.deck.cards):
        texts = (*card.names.items(), *card.about.items(), *card.written.items())
        look = card.picture, card.derived.get(p.OWNER), *texts, *card.values.values()
        face = firsts.setdefault(look, Side(number))
        if face not in backs:
            backs[face] = firsts.setdefault(faces.back_of(number), Side(number, is_back=True))
        spares[face] += p.CREATED in card.derived
        if spares[face] <= MOST_SPARES:
            sides.append((face, backs[face]))
    return sides


def sheets(faces: Faces, layout: Layout, backs: bool) -> Iterator[Sheet]:
    """With `backs`, each sheet of faces is followed by the sheet for its other side."""
    sides, (across, down) = sides_of(faces), layout.grid
    count, full = layout.sheet_count(len(sides)), across * down
    for sheet in range(count):
        fronts, behind = [], []
        for place, (face, back) in enumerate(sides[sheet * full : (sheet + 1) * full]):
            row, column = divmod(place, across)
            fronts.append((face, *layout.corner(column, row)))
            # Turning the sheet over on its long edge swaps left and right.
            behind.append((back, *layout.corner(across - 1 - column, row)))
        caption = f"{faces.narrator.title()} · {sheet + 1}/{count} · {layout.size_in_words}"
        marks = _cut_marks(layout, ceil(len(fronts) / across)) + _margins(caption, layout)
        yield Sheet(fronts, marks if layout.paper else "")
        if backs:
            yield Sheet(behind)


def _cut_marks(layout: Layout, rows: int) -> str:
    """Marks in the margins for a guillotine, and faint lines between the cards for scissors.

    A printer may not reach the margins, so each corner has a cross too, in the cards' white border.
    """
    (left, top), (right, bottom) = layout.corner(0, 0), layout.corner(layout.grid[0], rows)
    starts = [layout.corner(column, 0)[0] + layout.bleed for column in range(layout.grid[0])]
    xs = sorted({round(x + side, 2) for x in starts for side in (0, layout.width)})
    starts = [layout.corner(0, row)[1] + layout.bleed for row in range(rows)]
    ys = sorted({round(y + side, 2) for y in starts for side in (0, layout.height)})
    marks = "".join(f"M{x} {top - GAP}v-{MARK}M{x} {bottom + GAP}v{MARK}" for x in xs)
    marks += "".join(f"M{left - GAP} {y}h-{MARK}M{right + GAP} {y}h{MARK}" for y in ys)
    drawn = path(marks, "none", stroke="#000", stroke_width=2, class_="marks")
    if layout.bleed:
        return drawn
    lines = [*(f"M{x} {top}V{bottom}" for x in xs), *(f"M{left} {y}H{right}" for y in ys)]
    arms = f"m-{CROSS} 0h{2 * CROSS}m-{CROSS}-{CROSS}v{2 * CROSS}"
    crosses = "".join(f"M{x} {y}{arms}" for x in xs for y in ys)
    drawn += path("".join(lines), "none", stroke="#c9c9c9", stroke_width=1)
    return drawn + path(crosses, "none", stroke="#555", stroke_width=1.5)


def _margins(caption: str, layout: Layout) -> str:
    """The caption runs up the left margin, and the bar up the right, each between two cut marks."""
    x, y = layout.corner(0, layout.grid[1] // 2)
    y += layout.cell[1] / 2
    words = fitted(caption, max(layout.height - 40, BAR), 30, 24, 14).drawn(0, 0, "#666")
    ends = f"M-{BAR // 2}-8v16m0-8h{BAR}m0-8v16"
    bar = path(ends, "none", stroke="#666", stroke_width=2, class_="bar")
    bar += fitted(f"{BAR // 10} mm", BAR, 30, 20, 20).drawn(0, 18, "#666")
    return "".join(
        tag("g", drawn, transform=f"translate({at} {y})rotate(-90)", font_family=SANS)
        for drawn, at in ((words, x - 26), (bar, layout.page[0] - x + 18))
    )
