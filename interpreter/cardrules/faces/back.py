"""Draws the back that all of a game's cards share."""

from __future__ import annotations

from cardrules.base.colours import BLUE, darker, lighter
from cardrules.faces import svg
from cardrules.faces.lettering import fitted
from cardrules.faces.svg import GOLD, WHITE, circle, path, rect, window


def back(title: str, ink_saving: bool) -> str:
    """Its white border is wide, so that paper which slips a little in the printer does not show."""
    navy = darker(BLUE, 0.4)
    ground, trim = (WHITE, navy) if ink_saving else (navy, GOLD)
    lattice = "".join(f"M{x} 0l760 760M{x + 760} 0l-760 760" for x in range(-755, 510, 64))
    ornament = path(
        lattice, "none", stroke=lighter(BLUE, 0.7 if ink_saving else 0.1), stroke_width=3
    )
    name = fitted(title, 250, 170, 60, 20, bold=True)
    return "".join(
        [
            rect(36, 36, 558, 808, ground, rx=22),
            window(60, 60, 510, 760, ornament),
            rect(60, 60, 510, 760, "none", rx=8, stroke=trim, stroke_width=5),
            svg.both_ways_up(
                path(svg.star(4, 58, 20, 315, 152), WHITE if ink_saving else GOLD, stroke=trim)
            ),
            path(svg.star(20, 200, 178, 315, 440), WHITE if ink_saving else GOLD, stroke=trim),
            circle(315, 440, 168, ground),
            circle(315, 440, 157, "none", stroke=trim, stroke_width=3),
            name.drawn(315, 440, navy if ink_saving else WHITE),
        ]
    )
