"""What the faces of cards from a sheet or a rule file share, and their small face."""

from __future__ import annotations

import re
from math import ceil
from typing import NamedTuple

from cardrules.base.colours import YELLOW, deep, is_light, lighter
from cardrules.faces import scenery
from cardrules.faces.contents import Contents, Score
from cardrules.faces.icons import Icons
from cardrules.faces.lettering import Block, fitted
from cardrules.faces.markup import Paragraph, paragraphs, spoken
from cardrules.faces.svg import INK, WHITE, Shape, rect, tag, window
from cardrules.faces.typesetting import Text, fitted_text

# Everything that matters lies this far inside the card's edges, and below its name.
LEFT, TOP = 42, 124
SMALLEST_TEXT = 17
SMALL_SCORES = 12
# A photograph fills its box if that keeps this share of it. Otherwise all of it is shown.
LEAST_KEPT = 0.66


class Art(NamedTuple):
    url: str
    # Its width over its height, if it is a photograph, which may be trimmed to fill a box.
    aspect: float | None


class Style(NamedTuple):
    """What is the same for every card of a deck."""

    shape: Shape
    ink_saving: bool
    icons: Icons
    lowest_wins: str


class IllustratedFace:
    def __init__(self, card: Contents, art: Art | None, style: Style) -> None:
        self.shape, self.ink_saving, self.icons, self.lowest_wins = style
        # A name is always bold, so any markup in it is dropped.
        self.card, self.art = card._replace(name=spoken(self.marked_up(card.name))), art
        self.wide, self.bottom = self.shape.width - 2 * LEFT, self.shape.height - LEFT
        self.middle = self.shape.width / 2
        self.colour, self.deep = card.colour, deep(card.colour)
        is_pale = card.colour == YELLOW or is_light(card.colour)
        self.title_ink = INK if is_pale else self.deep if self.ink_saving else WHITE
        self.paper = WHITE if self.ink_saving else "#fffdf6"
        # Whether some text had to be left off.
        self.is_cut = False

    def label(
        self, text: str, width: float, height: float, sizes: tuple[float, float], bold: bool = False
    ) -> Block:
        block = fitted(text, width, height, *sizes, bold)
        self.is_cut |= block.is_cut
        return block

    def marked_up(self, text: str, bold: bool = False, italic: bool = False) -> list[Paragraph]:
        """In italic text, what is stressed is upright."""
        return [
            [run._replace(bold=run.bold or bold, italic=run.italic != italic) for run in runs]
            for runs in paragraphs(text, self.icons.has)
        ]

    def text(
        self, text: list[Paragraph], width: float, height: float, sizes: tuple[float, float]
    ) -> Text:
        found = fitted_text(text, width, height, *sizes)
        self.is_cut |= found.is_cut
        return found

    def frame(self) -> str:
        """With bleed, its colour runs over the cut. Without, a white border hides a crooked one."""
        width, height, bleed = self.shape
        if self.ink_saving:
            look = {"stroke": self.colour, "stroke_width": 4}
            return rect(26, 26, width - 52, height - 52, WHITE, rx=22, **look)
        if bleed:
            return rect(*self.shape.box, lighter(self.colour, 0))
        return rect(24, 24, width - 48, height - 48, lighter(self.colour, 0), rx=24)

    def picture(self, top: float, height: float, has_sign: bool = True) -> str:
        card, wide = self.card, self.wide
        if self.art:
            ratio = (self.art.aspect or 0) * height / wide
            fit = "slice" if LEAST_KEPT <= ratio <= 1 / LEAST_KEPT else "meet"
            size = {"width": wide, "height": height, "preserveAspectRatio": f"xMidYMid {fit}"}
            inside = "" if self.ink_saving else scenery.backdrop(self.colour, wide, height)
            inside += tag("image", href=self.art.url, **size)
        else:
            inside = scenery.landscape(card.name, self.colour, wide, height, self.ink_saving)
            # A small face leaves out an initial, which could be taken for a value.
            sign = card.sign if has_sign or card.sign == card.name else ""
            place = wide / 2, height * 0.46, min(height * 0.66, 330)
            ink = self.deep if is_light(self.colour) else self.colour
            if sign:
                inside += scenery.badge(sign, card.badge, ink, *place, self.ink_saving)
        edge = rect(LEFT, top, wide, height, "none", rx=6, stroke=self.deep, stroke_width=4)
        return window(LEFT, top, wide, height, inside) + edge

    def corner(self, cost: Score, x: float, y: float, height: float) -> tuple[str, float]:
        """A disc with this top left corner, drawn out if its text is long. Gives its width too."""
        sizes = height * 0.68, height * 0.17
        number = self.marked_up(f"{cost.number} {cost.unit}", bold=True)
        room = height * (0.8 if len(cost.number + cost.unit) <= 2 else 1.7)
        words = self.text(number, room, height * 0.84, sizes)
        width = max(height, words.widest + height * 0.3 * (room > height))
        look = {"stroke": self.deep, "stroke_width": height / 22}
        disc = rect(x, y, width, height, WHITE, rx=height / 2, **look)
        place = x + (width - room) / 2, y + (height - words.height) / 2
        drawn = disc + words.drawn(*place, INK, self.icons)
        return tag("g", drawn, class_="score", data_category=cost.category), width

    def small(self, has_rows: bool) -> str:
        """For a card that is a finger wide: its name, and the values that the rules go by."""
        card = self.card
        scores = [*card.costs[1:], *card.scores, *card.compared][:SMALL_SCORES]
        columns = min(len(scores), 2) if len(scores) in (0, 1, 2, 4) else 3
        rows = ceil(len(scores) / (columns or 1))
        tall = (0, 220, 180, 150, 125)[rows]
        top = self.bottom - rows * tall
        cost, taken = self.corner(card.costs[0], 34, 40, 180) if card.costs else ("", 0)
        # A wide corner goes over the picture, to leave room for the name.
        if taken > 200:
            cost, taken = self.corner(card.costs[0], 50, 250, 150)[0], 0
        name = self.label(card.name, self.wide - taken, 200, (124, 44), bold=True)
        drawn = [self.frame(), name.drawn(self.middle + taken / 2, 132, self.title_ink)]
        if card.has_art:
            drawn.append(self.picture(240, top - 240 - 8 * bool(rows), has_sign=False))
            drawn.append(self._small_keywords(top - 8 * bool(rows)) * (not has_rows))
        else:
            start = 240 if card.name or card.costs else LEFT
            words = self.text(
                self.marked_up(card.rules), self.wide - 30, top - start - 30, (90, 50)
            )
            drawn.append(rect(LEFT, start, self.wide, top - start - 4, self.paper, rx=12))
            drawn.append(words.drawn(LEFT + 15, (start + top - words.height) / 2, INK, self.icons))
        for place, score in enumerate(scores):
            width = (self.wide + 8) / min(columns, len(scores) - place // columns * columns)
            x, y = LEFT + width * (place % columns), top + tall * (place // columns)
            drawn.append(self._small_score(score, x, y, width - 8, tall, has_rows))
        return "".join(drawn) + cost

    def _small_keywords(self, bottom: float) -> str:
        """Across the foot of the picture. A card with none shows its type."""
        said = spoken(self.marked_up(", ".join(self.card.tags or self.card.kinds)))
        words = self.label(said, self.wide - 20, 80, (66, 40), bold=True)
        band = rect(LEFT, bottom - 84, self.wide, 84, self.deep)
        return band + words.drawn(self.middle, bottom - 42, WHITE) if said else ""

    def _small_score(
        self, score: Score, x: float, y: float, width: float, tall: float, has_rows: bool
    ) -> str:
        """Its label loses what is in brackets, such as a translation."""
        short = re.sub(r" \(.*\)$", "", score.label)
        label = self.label("↓" * (score.lower_wins and has_rows) + short, width - 10, 56, (46, 18))
        number = self.label(score.number, width - 16, tall - 52, (tall, 24), bold=True)
        cell = [
            rect(x, y + 4, width, tall - 6, WHITE, rx=12),
            label.drawn(x + width / 2, y + 35, self.deep),
            number.drawn(x + width / 2, y + tall / 2 + 25, INK),
        ]
        return tag("g", *cell, class_="score", data_category=score.category)
