"""SVG elements, and the shapes that several kinds of card share.

A unit is a tenth of a mm on a card of the usual size. Any size has that same area in units.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

WIDTH, HEIGHT = 630, 880
WHITE, INK, GOLD = "#fff", "#20222b", "#f2c14e"
# Each is 100 across, about its middle.
SUITS = {
    "hearts": "M0 48C-14 26-48 6-48-20C-48-50-10-56 0-24C10-56 48-50 48-20C48 6 14 26 0 48Z",
    "diamonds": "M0-52Q17-23 40 0Q17 23 0 52Q-17 23-40 0Q-17-23 0-52Z",
    "spades": "M0-52C13-30 46-13 46 11C46 35 15 41 4 21Q6 41 18 50H-18Q-6 41-4 21"
    "C-15 41-46 35-46 11C-46-13-13-30 0-52Z",
    "clubs": "M-14-9A23 23 0 1 1 14-9A23 23 0 1 1 4 18Q6 41 18 50H-18Q-6 41-4 18A23 23 0 1 1-14-9Z",
}


class Shape(NamedTuple):
    width: float = WIDTH
    height: float = HEIGHT
    # How far the drawing goes beyond each edge, for a print shop to cut off.
    bleed: float = 0

    @staticmethod
    def of(width: float, height: float, bleed: float) -> Shape:
        """From a card's size on paper."""
        scale = math.sqrt(WIDTH * HEIGHT / width / height)
        return Shape(width * scale, height * scale, bleed * scale)

    @property
    def box(self) -> tuple[float, float, float, float]:
        """The left, top, width and height of the drawing."""
        width, height, bleed = self
        return 0 - bleed, 0 - bleed, width + 2 * bleed, height + 2 * bleed

    def both_ways_up(self, *half: str) -> str:
        turn = f"rotate(180 {self.width / 2:g} {self.height / 2:g})"
        return "".join(half) + tag("g", *half, transform=turn)

    def centred(self, *drawn: str) -> str:
        """What was drawn for the middle of the usual card, scaled to fit the middle of this."""
        if self[:2] == (WIDTH, HEIGHT):
            return "".join(drawn)
        scale = min(self.width / WIDTH, self.height / HEIGHT)
        x, y = (self.width - WIDTH * scale) / 2, (self.height - HEIGHT * scale) / 2
        return tag("g", *drawn, transform=f"translate({x:.1f} {y:.1f})scale({scale:.3f})")


def tag(name: str, /, *inside: str, **attributes: object) -> str:
    """An element. `font_size` becomes `font-size`. `inside` must be escaped already."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_written(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(inside)}</{name}>" if inside else f"<{name}{written}/>"


def _written(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else escape(str(value))


def rect(x: float, y: float, width: float, height: float, fill: str, **more: object) -> str:
    return tag("rect", x=x, y=y, width=width, height=height, fill=fill, **more)


def circle(x: float, y: float, radius: float, fill: str, **more: object) -> str:
    return tag("circle", cx=x, cy=y, r=radius, fill=fill, **more)


def path(outline: str, fill: str, **more: object) -> str:
    return tag("path", d=outline, fill=fill, **more)


def window(x: float, y: float, width: float, height: float, *inside: str) -> str:
    """Whatever is inside is measured from this box's corner, and cut off at its edges."""
    return tag("svg", *inside, x=x, y=y, width=width, height=height)


def at(x: float, y: float, across: float, turned: bool = False) -> str:
    """The transform that puts a shape of 100 units here, at this size."""
    return f"translate({x:.0f} {y:.0f})scale({across / (-100 if turned else 100):.3g})"


def polygon(points: Iterable[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points) + "Z"


def star(points: int, outer: float, inner: float, x: float = 0, y: float = 0) -> str:
    """With a point at the top."""
    corners = ((n * math.pi / points, inner if n % 2 else outer) for n in range(2 * points))
    return polygon((x + r * math.sin(turn), y - r * math.cos(turn)) for turn, r in corners)


def rays(count: int, x: float, y: float, length: float) -> str:
    ends = [
        (x + length * math.sin(turn), y - length * math.cos(turn))
        for turn in ((n - 0.5) * math.pi / count for n in range(2 * count))
    ]
    return "".join(polygon([(x, y), *ends[n : n + 2]]) for n in range(0, len(ends), 2))


# Badges 100 across, which tell kinds of card apart without their colour.
BADGES = (
    "M0-50Q20-38 43-40V0Q43 34 0 52Q-43 34-43 0V-40Q-20-38 0-50Z",
    "M0-48A48 48 0 0 1 0 48A48 48 0 0 1 0-48Z",
    star(2, 56, 56),
    star(3, 52, 52),
    star(8, 54, 42),
    "M-30-43H30Q43-43 43-30V30Q43 43 30 43H-30Q-43 43-43 30V-30Q-43-43-30-43Z",
    "M-26-26A26 26 0 0 1 26-26A26 26 0 0 1 26 26A26 26 0 0 1-26 26A26 26 0 0 1-26-26Z",
    "M-40 46V-8A40 42 0 0 1 40-8V46Z",
    star(16, 52, 45),
    "M-40-46H40V50L0 36L-40 50Z",
)
