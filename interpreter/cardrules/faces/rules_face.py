"""Draws a card that has rules text.

┌──────────────────┐
│ (3) Otter Scout  │    its cost and its name
│  ┌────────────┐  │
│  └────────────┘  │    the picture: as tall on each card as most of the deck's texts allow
│  Beast — Swift   │    its type and keywords
│   Draw a card.   │    its rules, as large as fits
│  It holds hands. │    its flavour, in italics
│  [Attack 2] [3]  │    its other numbers
└──────────────────┘
"""

from __future__ import annotations

from math import ceil

from cardrules.base.colours import lighter
from cardrules.faces.contents import Contents, Score
from cardrules.faces.icons import OURS
from cardrules.faces.illustrated import LEFT, SMALLEST_TEXT, TOP, IllustratedFace
from cardrules.faces.svg import INK, WHITE, at, path, rect, tag
from cardrules.faces.typesetting import Text, typeset

# The picture gives way until the rules are of the usual size, which is about 8.5 points.
LARGEST_RULES, USUAL_RULES, SMALL_RULES = 42, 32, 26
FLAVOUR_SHARE = 0.8
LEAST_ART, LEAST_PHOTOGRAPH, THIN_ART = 220, 300, 100
TYPE_LINE, FOOT_ROW, IN_A_ROW = 54, 88, 4
PADDING, DIVIDER = 20, 26
# Longer texts are easier to read from a straight left edge.
MOST_CENTRED_LINES = 4
FLAVOUR_INK = "#4b4f5c"


class RulesFace(IllustratedFace):
    def full(self, wordy: Contents) -> str:
        """`wordy` is a card with as much text as nearly any in the deck."""
        card = self.card
        top: float = TOP if card.name or card.costs else LEFT
        drawn = [self.frame()]
        drawn.append(rect(LEFT, top, self.wide, self.bottom - top, self.paper, rx=10))
        if art := self._art_height(wordy, top):
            drawn.append(self.picture(top, art))
        top = below_art = top + art
        drawn += self._type_line(top, top + self._type_height(card))
        top += self._type_height(card)
        foot = self.bottom - self._foot_height(card)
        return "".join(
            [
                *drawn,
                self._texts(top, foot),
                self._foot(foot),
                self._heading(),
                self._imprint(below_art),
            ]
        )

    def _numbers(self, card: Contents) -> list[Score]:
        return [*card.costs[2:], *card.scores]

    def _type_height(self, card: Contents) -> float:
        return TYPE_LINE * bool(card.kinds or card.tags)

    def _foot_height(self, card: Contents) -> float:
        rows = ceil(len(self._numbers(card)) / IN_A_ROW)
        return min(rows * FOOT_ROW, self.shape.height * 0.4) + 8 * bool(rows)

    def _spare(self, card: Contents, top: float, size: float) -> float:
        """The height that is left for a picture, with this card's text at this size."""
        text = _height(*self._set(card, size)) + 2 * PADDING if card.rules or card.flavour else 0
        return self.bottom - top - self._type_height(card) - self._foot_height(card) - text

    def _art_height(self, wordy: Contents, top: float) -> float:
        card = self.card
        if not card.has_art:
            return 0
        if not (card.rules or card.flavour):
            return self._spare(card, top, 0)
        least = LEAST_PHOTOGRAPH if self.art else LEAST_ART
        shared = max(least, min(self._spare(wordy, top, USUAL_RULES), self.shape.height * 0.4))
        own = min(shared, self._spare(card, top, SMALL_RULES))
        return own if own >= THIN_ART else THIN_ART * bool(self.art)

    def _heading(self) -> str:
        """A second cost is in the other corner. With several, each has its heading below it."""
        costs, drawn, taken = self.card.costs[:2], [], [0.0, 0.0]
        for side, cost in enumerate(costs):
            width = taken[side] = self.corner(cost, 0, 0, 92)[1]
            x = self.shape.width - 36 - width if side else 36
            drawn.append(self.corner(cost, x, 33, 92)[0])
            if cost.label.lower() != "cost":
                label = self.label(cost.label, 150, 26, (19, 13), bold=True).held()
                wide = label.widest + 18
                left = min(max(x + (width - wide) / 2, 36), self.shape.width - 36 - wide)
                look = {"stroke": self.deep, "stroke_width": 2}
                drawn.append(rect(left, 116, wide, 27, WHITE, rx=13, **look))
                drawn.append(label.drawn(left + 9, 129, self.deep, "start"))
        left, right = LEFT + taken[0] + 6, self.shape.width - LEFT - taken[1] - 6
        name = self.label(self.card.name, right - left, 90, (50, 20), bold=True)
        return name.drawn((left + right) / 2, 75, self.title_ink) + "".join(drawn)

    def _imprint(self, below_art: float) -> str:
        """In the picture's lower right corner, or with no picture in the card's."""
        if not self.card.imprint:
            return ""
        words = self.label(self.card.imprint, self.wide / 2, 24, (18, 12)).held()
        right, y = LEFT + self.wide - 10, (below_art if below_art > TOP else self.bottom) - 22
        ground = rect(right - words.widest - 20, y - 13, words.widest + 20, 26, WHITE, rx=13)
        return ground + words.drawn(right - 10, y, self.deep, "end")

    def _type_line(self, top: float, bottom: float) -> list[str]:
        card = self.card
        if top == bottom:
            return []
        words = " · ".join(filter(None, [*card.kinds, ", ".join(card.tags)]))
        mark = 38 * bool(card.kinds)
        room, tall = self.wide - 2 * PADDING - mark, bottom - top
        line = self.marked_up(words.replace("\n", ", "), bold=True)
        text = self.text(line, room, tall - 6, (28, SMALLEST_TEXT - 2))
        ground, ink = (WHITE, self.deep) if self.ink_saving else (self.deep, WHITE)
        badge = path(card.badge, ink, transform=at(LEFT + PADDING + 12, top + tall / 2, 26))
        return [
            rect(LEFT, top, self.wide, tall, ground, stroke=self.deep, stroke_width=4),
            badge * bool(mark),
            text.drawn(
                LEFT + PADDING + mark, top + (tall - text.height) / 2, ink, self.icons, False
            ),
        ]

    def _set(self, card: Contents, size: float) -> tuple[Text, Text]:
        room = self.wide - 2 * PADDING
        rules, flavour = self.marked_up(card.rules), self.marked_up(card.flavour, italic=True)
        small = min(max(size * FLAVOUR_SHARE, SMALLEST_TEXT), 26) if rules else min(size, 32)
        return typeset(rules, room, size), typeset(flavour, room, small)

    def _texts(self, top: float, bottom: float) -> str:
        """Flavour is dropped before any of the rules are."""
        card, room = self.card, bottom - top - 2 * PADDING
        size = LARGEST_RULES if card.has_art else 60.0
        while _height(*self._set(card, size)) > room and size > SMALLEST_TEXT:
            size = max(size * 0.96, SMALLEST_TEXT)
        rules, flavour = self._set(card, size)
        if card.rules:
            rules = self.text(self.marked_up(card.rules), rules.width, room, (size, SMALLEST_TEXT))
        if _height(rules, flavour) > room and card.flavour:
            left = room - rules.height - DIVIDER * bool(rules.lines)
            italic = self.marked_up(card.flavour, italic=True) if left > size * 1.3 else []
            flavour = self.text(italic, rules.width, max(left, 1), (size, SMALLEST_TEXT))
            self.is_cut = True
        x, y = LEFT + PADDING, top + (bottom - top - _height(rules, flavour)) / 2
        is_short = rules.line_count <= MOST_CENTRED_LINES and not rules.lines[1:]
        is_centred = is_short or not card.has_art
        drawn = rules.drawn(x, y, INK, self.icons, is_centred)
        if rules.lines and flavour.lines:
            y += rules.height + DIVIDER
            drawn += rect(self.middle - 110, y - DIVIDER / 2, 220, 2, lighter(self.deep, 0.55))
        return drawn + flavour.drawn(x, y, FLAVOUR_INK, self.icons)

    def _foot(self, top: float) -> str:
        """Two numbers go to the two corners, and one alone to the right."""
        numbers, drawn = self._numbers(self.card), []
        rows = ceil(len(numbers) / IN_A_ROW)
        across = ceil(len(numbers) / (rows or 1))
        width = min(self.wide - 8, 216 * across) / (across or 1)
        tall = (self.bottom - top - 8) / (rows or 1)
        for place, score in enumerate(numbers):
            share = place % across / (across - 1) if across > 1 else 1
            x = LEFT + 8 + share * (self.wide - 8 - width)
            drawn.append(
                self._number(score, x, top + 8 + tall * (place // across), width - 8, tall - 8)
            )
        return "".join(drawn)

    def _number(self, score: Score, x: float, y: float, width: float, tall: float) -> str:
        """Its heading is under it. One such as `Attack` has an icon too."""
        ground = WHITE if self.ink_saving else lighter(self.colour, 0.87)
        drawn = rect(x, y, width, tall, ground, rx=14, stroke=self.deep, stroke_width=2.5)
        sign = score.label.rstrip("\ufe0f")
        if sign in OURS and not sign.isalpha():
            score = score._replace(label="")
        if name := next(filter(OURS.__contains__, (score.category, sign)), None):
            icon = min(tall * 0.7, width * 0.3)
            drawn += self.icons.drawn(name, x + 12 + icon / 2, y + tall / 2, icon)
            x, width = x + icon + 10, width - icon - 10
        value = self.marked_up(f"{score.number} {score.unit}", bold=True)
        number = self.text(value, width - 14, tall * 0.72, (54, 14))
        label = self.label(score.label, width - 14, tall * 0.3, (20, 10), bold=True)
        drawn += number.drawn(
            x + 7, y + tall * (0.38 if score.label else 0.5) - number.height / 2, INK, self.icons
        )
        drawn += label.drawn(x + width / 2, y + tall * 0.81, self.deep)
        return tag("g", drawn, class_="score", data_category=score.category)


def _height(rules: Text, flavour: Text) -> float:
    return rules.height + flavour.height + DIVIDER * bool(rules.lines and flavour.lines)
