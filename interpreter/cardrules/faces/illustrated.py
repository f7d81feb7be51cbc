"""Draws a card from a sheet or a rule file.

┌──────────────────┐
│      Otter       │    the name
│  ┌────────────┐  │
│  │ (River)    │  │    the picture or a design, with tags; it takes the room that is left
│  └────────────┘  │
│  It holds hands. │    the story: every card keeps the room that the longest needs
│  ▲ Speed  9 km/h │    a row for each score, in several columns if there are many
└──────────────────┘
"""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

from cardrules.base.colours import YELLOW, darker, lighter
from cardrules.faces import scenery
from cardrules.faces.contents import Contents, Score
from cardrules.faces.lettering import Block, fitted
from cardrules.faces.svg import INK, WHITE, at, circle, path, rect, tag, window

LEFT, WIDE = 42, 546
TOP, BOTTOM = 124, 838
LEAST_ART = 150
ROWS_IN_A_COLUMN = 12
STORY_SIZE, SMALLEST_TEXT = 25, 17
SMALL_SCORES = 6
# A photograph fills its box if that keeps this share of it. Otherwise all of it is shown.
LEAST_KEPT = 0.68


class Art(NamedTuple):
    url: str
    # Its width over its height, if it is a photograph, which may be trimmed to fill a box.
    aspect: float | None


class IllustratedFace:
    def __init__(self, card: Contents, art: Art | None, ink_saving: bool) -> None:
        self.card, self.art, self.ink_saving = card, art, ink_saving
        self.colour = card.colour
        self.deep = darker(card.colour, 0.35)
        self.title_ink = INK if card.colour == YELLOW else self.deep if ink_saving else WHITE
        # Whether some text had to be left off.
        self.is_cut = False

    def _fitted(
        self, text: str, width: float, height: float, sizes: tuple[float, float], bold: bool = False
    ) -> Block:
        block = fitted(text, width, height, *sizes, bold)
        self.is_cut |= block.is_cut
        return block

    def _frame(self) -> str:
        if self.ink_saving:
            return rect(26, 26, 578, 828, WHITE, rx=22, stroke=self.colour, stroke_width=4)
        return rect(24, 24, 582, 832, lighter(self.colour, 0), rx=24)

    def full(self, longest_story: str, lowest_wins: str) -> str:
        scores = self.card.scores
        columns = ceil(len(scores) / ROWS_IN_A_COLUMN) if len(scores) <= 24 else 3
        rows = ceil(len(scores) / columns) if scores else 0
        row = min(64, max(250 / rows, 39), 430 / rows) if rows else 0
        rows_top = BOTTOM - rows * row - 6 * bool(rows)
        # With few scores, the text is what a card is about, and can be larger.
        size = STORY_SIZE if rows > 2 else 32
        spare = rows_top - TOP - LEAST_ART - 20
        story_room = fitted(longest_story, WIDE - 32, spare, size, SMALLEST_TEXT).height
        story_room = min(spare, story_room if rows < 3 else min(story_room, max(90, spare / 2)))
        own = fitted(self.card.story, WIDE - 32, spare, SMALLEST_TEXT + 2, SMALLEST_TEXT).height
        story_room = max(story_room, own) if self.card.story else 0
        art_bottom = rows_top - (story_room + 20 if story_room else 6 * bool(rows))
        story = self._fitted(self.card.story, WIDE - 32, story_room or 99, (size, SMALLEST_TEXT))
        paper = WHITE if self.ink_saving else "#fffdf6"
        drawn = [
            self._frame(),
            self._heading(),
            rect(LEFT, TOP, WIDE, BOTTOM - TOP, paper, rx=10),
            self._art(TOP, art_bottom - TOP),
            self._tags(art_bottom),
            story.drawn(315, (art_bottom + rows_top) / 2, INK, font_style="italic"),
        ]
        width = (WIDE - 8) / max(columns, 1)
        for place, score in enumerate(scores):
            x, y = LEFT + 6 + width * (place // rows), rows_top + row * (place % rows)
            drawn.append(self._row(score, x, y, width - 4, row, lowest_wins))
        return "".join(drawn)

    def _heading(self) -> str:
        """A card's only number is also put in its corner, where it shows in a fanned hand."""
        numbers = [score.number for score in self.card.scores]
        has_index = len(numbers) == 1 and len(numbers[0]) <= 3
        left = LEFT + (92 if has_index else 8)
        name = self._fitted(self.card.name, 580 - left, 90, (54, 20), bold=True)
        drawn = name.drawn((left + 580) / 2, 75, self.title_ink)
        if has_index:
            drawn += circle(82, 75, 39, WHITE, stroke=self.deep, stroke_width=3)
            drawn += fitted(numbers[0], 60, 70, 56, 20, bold=True).drawn(82, 75, self.deep)
        return drawn

    def _art(self, top: float, height: float, badge: float = 0.66) -> str:
        card = self.card
        if self.art:
            ratio = (self.art.aspect or 0) * height / WIDE
            fit = "slice" if LEAST_KEPT <= ratio <= 1 / LEAST_KEPT else "meet"
            size = {"width": WIDE, "height": height, "preserveAspectRatio": f"xMidYMid {fit}"}
            inside = "" if self.ink_saving else scenery.backdrop(self.colour, WIDE, height)
            inside += tag("image", href=self.art.url, **size)
        else:
            inside = scenery.landscape(card.name, self.colour, WIDE, height, self.ink_saving)
            place = WIDE / 2, height * 0.46, min(height * badge, 330)
            inside += scenery.badge(card.sign, card.badge, self.colour, *place, self.ink_saving)
        edge = rect(LEFT, top, WIDE, height, "none", rx=6, stroke=self.deep, stroke_width=4)
        return window(LEFT, top, WIDE, height, inside) + edge

    def _tags(self, bottom: float) -> str:
        """Along the foot of the picture, and upwards from there."""
        drawn, x, y = [], LEFT + 10.0, bottom - 44
        for place, text in enumerate(self.card.tags):
            words = self._fitted(text, WIDE - 90, 30, (22, SMALLEST_TEXT), bold=True)
            mark = 26 * (place == 0)
            width = words.widest + 26 + mark
            if x + width > LEFT + WIDE - 10:
                x, y = LEFT + 10, y - 40
            if y < TOP + 6:
                self.is_cut = True
                break
            drawn.append(rect(x, y, width, 34, WHITE, rx=17, stroke=self.deep, stroke_width=2))
            if mark:
                drawn.append(path(self.card.badge, self.colour, transform=at(x + 21, y + 17, 20)))
            drawn.append(words.held().drawn(x + 13 + mark, y + 17, self.deep, "start"))
            x += width + 8
        return "".join(drawn)

    def _row(self, score: Score, x: float, y: float, width: float, height: float, low: str) -> str:
        """The bar behind a score shows how strong it is in this deck."""
        tall, middle = height - 4, y + height / 2
        size = min(tall * 0.62, 30, width / 12)
        if self.ink_saving:
            ground = rect(x, y + 2, width, tall, WHITE)
            ground += rect(x, y, width, 1.5, lighter(self.colour, 0.4))
        else:
            ground = rect(x, y + 2, width, tall, lighter(self.colour, 0.91), rx=7)
            if score.strength:
                bar = lighter(self.colour, 0.77)
                ground += rect(x, y + 2, width * score.strength, tall, bar, rx=7)
        place = at(x + size * 0.75, middle, size * 0.66, turned=score.lower_wins)
        arrow = path("M0-46L52 40H-52Z", self.deep, transform=place)
        arrow = "" if score.strength is None else arrow
        unit = self._fitted(score.unit, width * 0.27, tall, (size * 0.8, size * 0.4))
        number = self._fitted(
            score.number, width * 0.36, tall, (size * 1.25, size * 0.4), bold=True
        )
        end = x + width - size * 0.4
        number_end = end - (unit.widest + size * 0.25 if score.unit else 0)
        start = x + size * (1.45 if arrow else 0.5)
        room = number_end - number.widest - start - size * 0.4
        label = self._fitted(score.label, room, tall, (size, size * 0.45), bold=True)
        left = room - label.widest - size * 0.4
        hint = fitted(low, max(left, 1), tall, size * 0.66, size * 0.5)
        drawn = [
            ground,
            arrow,
            label.held().drawn(start, middle, self.deep, "start"),
            number.held().drawn(number_end, middle, INK, "end"),
            unit.held().drawn(end, middle + size * 0.1, INK, "end"),
        ]
        if score.lower_wins and left > size * 2 and not hint.is_cut:
            after = start + label.widest + size * 0.4
            drawn.append(hint.drawn(after, middle + size * 0.08, INK, "start", font_style="italic"))
        return tag("g", *drawn, class_="score", data_category=score.category)

    def small(self) -> str:
        """For a card that is a finger wide: only what can be read at that size."""
        scores = self.card.scores[:SMALL_SCORES]
        columns = 1 if len(scores) < 2 else 2 if len(scores) < 5 else 3
        rows = ceil(len(scores) / columns)
        tall = 230 if len(scores) == 1 else 160
        top = BOTTOM - rows * tall
        name = self._fitted(self.card.name, WIDE, 200, (124, 62), bold=True)
        drawn = [
            self._frame(),
            name.drawn(315, 132, self.title_ink),
            self._art(240, top - 248 if rows else BOTTOM - 240, badge=0.8),
        ]
        width = (WIDE + 8) / columns
        for place, score in enumerate(scores):
            x, y = LEFT + width * (place % columns), top + tall * (place // columns)
            middle = x + width / 2 - 4
            label = self._fitted("↓" * score.lower_wins + score.label, width - 20, 48, (40, 36))
            number = self._fitted(score.number, width - 20, tall - 50, (tall, 30), bold=True)
            cell = [
                rect(x, y + 4, width - 8, tall - 6, WHITE, rx=12),
                label.drawn(middle, y + 32, self.deep),
                number.drawn(middle, y + tall / 2 + 22, INK),
            ]
            drawn.append(tag("g", *cell, class_="score", data_category=score.category))
        return "".join(drawn)
