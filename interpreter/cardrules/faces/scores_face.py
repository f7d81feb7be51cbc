"""Draws a card whose scores are compared.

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

from cardrules.base.colours import lighter
from cardrules.faces.contents import Contents, Score
from cardrules.faces.illustrated import LEFT, SMALLEST_TEXT, TOP, IllustratedFace
from cardrules.faces.lettering import fitted
from cardrules.faces.markup import Paragraph, spoken
from cardrules.faces.svg import INK, WHITE, at, path, rect, tag
from cardrules.faces.typesetting import fitted_text

LEAST_ART = 150
ROWS_IN_A_COLUMN = 12
STORY_SIZE = 25


class ScoresFace(IllustratedFace):
    def full(self, wordy: Contents) -> str:
        """`wordy` is a card with as much text as nearly any in the deck."""
        scores, story, room = self.card.scores, self._story(self.card), self.wide - 32
        columns = ceil(len(scores) / ROWS_IN_A_COLUMN) if len(scores) <= 24 else 3
        rows = ceil(len(scores) / columns) if scores else 0
        share = (self.bottom - TOP) / (rows or 1)
        row = min(72, max(0.4 * share, 39), 0.6 * share) if rows else 0
        rows_top = self.bottom - rows * row - 6 * bool(rows)
        # With few scores, the text is what a card is about, and can be larger.
        size = STORY_SIZE if rows > 2 else 32
        spare = max(rows_top - TOP - LEAST_ART - 20, 30)
        story_room = fitted_text(self._story(wordy), room, spare, size, SMALLEST_TEXT).height
        story_room = story_room if rows < 3 else min(story_room, max(92, spare / 2))
        own = fitted_text(story, room, spare, SMALLEST_TEXT + 2, SMALLEST_TEXT).height
        story_room = max(story_room, own) if story else 0
        art_bottom = rows_top - (story_room + 20 if story_room else 6 * bool(rows))
        text = self.text(story, room, story_room or 99, (size, SMALLEST_TEXT))
        drawn = [
            self.frame(),
            self._heading(),
            rect(LEFT, TOP, self.wide, self.bottom - TOP, self.paper, rx=10),
            self.picture(TOP, art_bottom - TOP) * self.card.has_art,
            self._tags(art_bottom),
            text.drawn(LEFT + 16, (art_bottom + rows_top - text.height) / 2, INK, self.icons),
        ]
        width = (self.wide - 8) / max(columns, 1)
        for place, score in enumerate(scores):
            x, y = LEFT + 6 + width * (place // rows), rows_top + row * (place % rows)
            drawn.append(self._row(score, x, y, width - 4, row))
        return "".join(drawn)

    def _story(self, card: Contents) -> list[Paragraph]:
        return self.marked_up(card.rules) + self.marked_up(card.flavour, italic=True)

    def _heading(self) -> str:
        """A card's only number is also put in its corner, where it shows in a fanned hand."""
        card = self.card
        only = card.scores if len(card.scores) == 1 and len(card.scores[0].number) <= 3 else []
        corner, taken = "", 0.0
        for score in card.costs[:1] or only:
            corner, taken = self.corner(score._replace(unit=""), 43, 36, 78)
        left, right = LEFT + taken + 8, self.shape.width - 50
        name = self.label(card.name, right - left, 90, (54, 20), bold=True)
        return name.drawn((left + right) / 2, 75, self.title_ink) + corner

    def _tags(self, bottom: float) -> str:
        """Along the foot of the picture, and upwards from there."""
        drawn, x, y = [], LEFT + 10.0, bottom - 44
        for place, text in enumerate([*self.card.kinds, *self.card.tags]):
            said = spoken(self.marked_up(text))
            words = self.label(said, self.wide - 90, 30, (22, SMALLEST_TEXT), bold=True)
            mark = 26 * (place == 0)
            width = words.widest + 26 + mark
            if x + width > LEFT + self.wide - 10:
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

    def _row(self, score: Score, x: float, y: float, width: float, height: float) -> str:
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
        unit = self.label(score.unit, width * 0.27, tall, (size * 0.8, size * 0.4))
        number = self.label(score.number, width * 0.36, tall, (size * 1.25, size * 0.4), bold=True)
        end = x + width - size * 0.4
        number_end = end - (unit.widest + size * 0.25 if score.unit else 0)
        start = x + size * (1.45 if arrow else 0.5)
        room = number_end - number.widest - start - size * 0.4
        label = self.label(score.label, room, tall, (size, size * 0.45), bold=True)
        left = room - label.widest - size * 0.4
        hint = fitted(self.lowest_wins, max(left, 1), tall, size * 0.66, size * 0.5)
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
