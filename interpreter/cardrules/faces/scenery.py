"""The design on a card that has no picture: a badge in a landscape, both chosen by its name."""

from __future__ import annotations

from html import escape
from random import Random

from cardrules.base.colours import darker, lighter, mixed
from cardrules.base.problems import printable
from cardrules.faces import svg
from cardrules.faces.lettering import SERIF, width_of
from cardrules.faces.svg import GOLD, WHITE, circle, path, polygon, rect, tag

CREAM, DAWN = "#fff6dc", "#ffd98a"


def landscape(name: str, colour: str, width: float, height: float, ink_saving: bool) -> str:
    chance = Random(name)
    sky = chance.choice((_sunburst, _night, _sunset, _clouds))
    ridges = chance.choice((_mountains, _hills, _waves, _forest))
    drawn = [] if ink_saving else [sky(chance, colour, width, height)]
    for level, fill in (
        (0.66, lighter(colour, 0.42)),
        (0.78, lighter(colour, 0.12)),
        (0.9, darker(colour, 0.42)),
    ):
        ridge = ridges(chance, width, height * level, min(height, 330) * (1.15 - level))
        outline = f"{ridge}V{height + 9:.0f}H-99Z"
        line = {"stroke": lighter(colour, 0.3), "stroke_width": 2} if ink_saving else {}
        drawn.append(path(outline, WHITE if ink_saving else fill, **line))
    return "".join(drawn)


def backdrop(colour: str, width: float, height: float) -> str:
    """What shows round a picture, and through it."""
    beams = svg.rays(14, width / 2, height / 2, width + height)
    return rect(0, 0, width, height, lighter(colour, 0.9)) + path(beams, lighter(colour, 0.82))


def badge(
    sign: str, shape: str, colour: str, x: float, y: float, across: float, ink_saving: bool
) -> str:
    """A letter or a number, on one of `svg.BADGES`."""
    size = min(50, 52 / (width_of(sign, 1, bold=True) or 1))
    rim = path(shape, WHITE if ink_saving else GOLD, stroke=darker(colour, 0.5), stroke_width=1.6)
    middle = WHITE if ink_saving else CREAM
    field = path(shape, middle, transform="scale(.85)", stroke=colour, stroke_width=1.4)
    # Some serif fonts have figures that hang below the line.
    look = {"font_size": size, "font_family": SERIF if sign.isalpha() else None}
    letter = tag("text", escape(printable(sign)), y=size * 0.34, fill=colour, **look)
    place = svg.at(x, y, across)
    look = {"font_weight": "bold", "text_anchor": "middle", "stroke_linejoin": "round"}
    return tag("g", rim, field, letter, transform=place, **look)


def _beside_the_badge(chance: Random, width: float) -> float:
    return width * (0.5 + chance.choice((-1, 1)) * chance.uniform(0.28, 0.37))


def _sunburst(chance: Random, colour: str, width: float, height: float) -> str:
    beams = svg.rays(chance.choice((12, 16, 20)), width / 2, height * 0.46, width + height)
    return rect(0, 0, width, height, CREAM) + path(beams, mixed(DAWN, lighter(colour, 0.7), 0.2))


def _night(chance: Random, colour: str, width: float, height: float) -> str:
    dark, x, y = darker(colour, 0.62), _beside_the_badge(chance, width), height * 0.22
    stars = "".join(
        svg.star(4, size, size / 3, width * (n + chance.random()) / 14, height * up)
        for n in range(14)
        for size, up in [(chance.uniform(4, 10), chance.uniform(0.05, 0.55))]
    )
    moon = circle(x, y, 30, CREAM) + circle(x + 14, y - 8, 26, dark)
    return rect(0, 0, width, height, dark) + path(stars, DAWN) + moon


def _sunset(chance: Random, colour: str, width: float, height: float) -> str:
    x, y, far = _beside_the_badge(chance, width), height * 0.42, lighter(colour, 0.55)
    rings = (circle(x, y, 40 + 62 * n, mixed(DAWN, far, n / 7)) for n in range(6, 0, -1))
    return rect(0, 0, width, height, far) + "".join(rings) + circle(x, y, 44, CREAM)


def _clouds(chance: Random, colour: str, width: float, height: float) -> str:
    cloud = "M-50 14A15 15 0 0 1-36-8A22 22 0 0 1 6-16A17 17 0 0 1 34-6A12 12 0 0 1 48 14Z"
    places = (
        svg.at(width * x, height * chance.uniform(0.14, 0.4), chance.uniform(70, 130))
        for x in (0.07, 0.27, 0.72, 0.93)
    )
    clouds = (path(cloud, WHITE, transform=place) for place in places)
    return rect(0, 0, width, height, mixed("#c4e6fa", lighter(colour, 0.7), 0.35)) + "".join(clouds)


# Each of these gives a line from left to right, about `level` and up to `rise` above it.


def _mountains(chance: Random, width: float, level: float, rise: float) -> str:
    points: list[tuple[float, float]] = []
    x = -chance.uniform(20, 90)
    while x < width + 90:
        points.append(
            (x, level - rise * chance.uniform(*(0.3, 0.7) if len(points) % 2 else (0, 0.1)))
        )
        x += chance.uniform(40, 80)
    return polygon(points)[:-1]


def _hills(chance: Random, width: float, level: float, rise: float) -> str:
    step, up = chance.uniform(190, 300), rise * chance.choice((-0.4, 0.4))
    start = f"M{-chance.uniform(20, 90):.0f} {level:.0f}q{step / 2:.0f} {up:.0f} {step:.0f} 0"
    return start + f"t{step:.0f} 0" * int(width / step + 1)


def _waves(chance: Random, width: float, level: float, rise: float) -> str:
    crest = "c30 0 34-30 62-26c-14 8-8 26 14 26"
    return f"M{-chance.uniform(10, 80):.0f} {level:.0f}" + crest * int(width / 76 + 2)


def _forest(chance: Random, width: float, level: float, rise: float) -> str:
    line, x = f"M-30 {level:.0f}", -30.0
    while x < width:
        gap, tall = chance.randrange(2, 40), round(rise * chance.uniform(0.15, 0.3))
        wide = tall // 2 + 4
        line += f"h{gap}l{wide}-{tall}h-7l{wide - 3}-{tall} {wide - 3} {tall}h-7l{wide} {tall}"
        x += gap + 4 * wide - 20
    return line
