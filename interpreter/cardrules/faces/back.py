"""Draws the back of a card."""

from __future__ import annotations

from cardrules.base.colours import darker, deep, lighter
from cardrules.faces import svg
from cardrules.faces.lettering import fitted
from cardrules.faces.svg import GOLD, WHITE, Shape, circle, path, rect, tag, window


def back(colour: str, words: str, shape: Shape, ink_saving: bool) -> str:
    """Its white border is wide, so that paper which slips a little in the printer does not show."""
    (width, height, bleed), dark = shape, deep(darker(colour, 0.08))
    x, tall = width / 2, round(height) - 120
    ground, trim = (WHITE, dark) if ink_saving else (dark, GOLD)
    starts = range(round(x - 60) % 64 - 64 * (tall // 64 + 1), round(width), 64)
    lattice = "".join(f"M{n} 0l{tall} {tall}M{n + tall} 0l-{tall} {tall}" for n in starts)
    threads = lighter(colour, 0.7 if ink_saving else 0.1)
    fill = WHITE if ink_saving else GOLD
    return "".join(
        [
            rect(*shape.box, ground)
            if bleed
            else rect(36, 36, width - 72, height - 72, ground, rx=22),
            window(
                60, 60, width - 120, tall, path(lattice, "none", stroke=threads, stroke_width=3)
            ),
            rect(60, 60, width - 120, tall, "none", rx=8, stroke=trim, stroke_width=5),
            shape.centred(
                Shape().both_ways_up(path(svg.star(4, 58, 20, 315, 152), fill, stroke=trim)),
                path(svg.star(20, 200, 178, 315, 440), fill, stroke=trim),
                circle(315, 440, 168, ground),
                circle(315, 440, 157, "none", stroke=trim, stroke_width=3),
                fitted(words, 250, 170, 60, 20, bold=True).drawn(
                    315, 440, dark if ink_saving else WHITE
                ),
            ),
        ]
    )


def pictured_back(url: str, shape: Shape) -> str:
    """The picture fills the card and its bleed, or else the card within a white border."""
    box = shape.box if shape.bleed else (24, 24, shape.width - 48, shape.height - 48)
    size = {"width": box[2], "height": box[3], "preserveAspectRatio": "xMidYMid slice"}
    return window(*box, tag("image", href=url, **size))
