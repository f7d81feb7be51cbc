"""Draws the standard 52, and the joker."""

from __future__ import annotations

from cardrules.faces import svg
from cardrules.faces.lettering import fitted
from cardrules.faces.svg import GOLD, INK, WHITE, Shape, at, circle, path, rect, tag

RED, BLUE, SKIN = "#c4162a", "#24509a", "#fbe0c3"
ROBES = {"hearts": RED, "diamonds": "#d9621c", "spades": BLUE, "clubs": "#26733f"}
# Where each number's pips are, from -1 to 1 across and down.
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1.0, 1.0)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
PIPS = {
    "2": [(0, -1.0), (0, 1.0)],
    "3": [(0, -1.0), (0, 0), (0, 1)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


def suit_sign(suit: str, x: float, y: float, across: float, turned: bool = False) -> str:
    place = at(x, y, across, turned)
    return path(svg.SUITS[suit], _colour(suit), transform=place, class_=f"suit {suit}")


def _colour(suit: str) -> str:
    return RED if suit in ("hearts", "diamonds") else INK


def _rank(rank: str, suit: str, x: float, y: float, size: float, ten: float) -> str:
    """`ten` is the width that 10 is squeezed to."""
    held = {"textLength": ten, "lengthAdjust": "spacingAndGlyphs"} if len(rank) > 1 else {}
    look = {"font_size": size, "font_weight": "bold", "text_anchor": "middle", **held}
    return tag("text", rank, x=x, y=y, fill=_colour(suit), class_=f"suit {suit}", **look)


def standard_face(rank: str, suit: str, shape: Shape, small: bool, ink_saving: bool) -> str:
    if small:
        index = _rank(rank, suit, 135, 250, 270, 230) + suit_sign(suit, 135, 395, 190)
        return index + suit_sign(suit, 415, 660, 330)
    index = _rank(rank, suit, 76, 134, 116, 100) + suit_sign(suit, 76, 198, 78)
    return shape.both_ways_up(index) + shape.centred(_middle(rank, suit, ink_saving))


def _middle(rank: str, suit: str, ink_saving: bool) -> str:
    if rank in PIPS:
        pips = (suit_sign(suit, 315 + 108 * x, 440 + 262 * y, 116, y > 0) for x, y in PIPS[rank])
        return "".join(pips)
    if rank == "A":
        wreath = path(svg.star(24, 212, 196, 315, 440), "none", stroke=GOLD, stroke_width=5)
        ring = circle(315, 440, 182, "none", stroke=GOLD, stroke_width=3)
        return wreath + ring + suit_sign(suit, 315, 440, 240)
    panel = rect(140, 96, 350, 688, WHITE if ink_saving else "#fff8e6", rx=16)
    figure = Shape().both_ways_up(_court(rank, WHITE if ink_saving else ROBES[suit]))
    frame = rect(140, 96, 350, 688, "none", rx=16, stroke=ROBES[suit], stroke_width=5)
    clasp = circle(315, 440, 46, WHITE, stroke=INK, stroke_width=4) + suit_sign(suit, 315, 440, 58)
    return panel + figure + frame + clasp + Shape().both_ways_up(suit_sign(suit, 183, 144, 56))


def _outlined(*parts: str, transform: str) -> str:
    look = {"stroke_width": 4, "stroke_linejoin": "round", "stroke_linecap": "round"}
    return tag("g", *parts, stroke=INK, transform=transform, **look)


def _head() -> str:
    """About the middle of the face."""
    cheeks = (circle(x, 16, 9, "#f3a99b", stroke="none") for x in (-28, 28))
    eyes = (circle(x, -4, 3.5, INK) for x in (-19, 19))
    features = path("M-29-17q10-7 19-1M29-17q-10-7-19-1M1 2l-5 15h7M-12 30q12 10 24 0", "none")
    face = path("M-48-40V6C-48 72 48 72 48 6V-40Z", SKIN)
    return "".join([face, *cheeks, *eyes, features])


def _court(rank: str, robe: str) -> str:
    """The upper half of a king, a queen or a jack."""
    body = path("M-160 186C-160 96-110 72-44 62H44C110 72 160 96 160 186Z", robe)
    trim = path("M-84 72L-38 186H38L84 72L44 62H-44Z", GOLD) + path("M-44 62L0 160L44 62Z", WHITE)
    studs = "".join(
        path(svg.star(2, 13, 9, side * x, y), GOLD, stroke="none")
        for side in (-1, 1)
        for x, y in ((104, 118), (128, 158), (84, 158))
    )
    if rank == "K":
        behind = path("M-50-42C-78-10-84 44-60 62H60C84 44 78-10 50-42Z", "#e4e6ec")
        front = [
            path("M-48 10C-52 70-20 96 0 116C20 96 52 70 48 10C38 52-38 52-48 10Z", "#e4e6ec"),
            path(
                "M0 22C-14 14-26 34-38 30C-26 44-8 38 0 29C8 38 26 44 38 30C26 34 14 14 0 22Z",
                WHITE,
            ),
            path("M-54-38L-70-112L-34-80L0-126L34-80L70-112L54-38Z", GOLD),
            path("M-57-56H57L54-36H-54Z", robe),
            *(circle(x, y, 9, RED) for x, y in ((-70, -114), (0, -128), (70, -114))),
        ]
    elif rank == "Q":
        behind = path(
            "M-44-54C-92-24-66 40-96 92Q-60 118-36 66H36Q60 118 96 92C66 40 92-24 44-54Z", "#8a4a22"
        )
        front = [
            *(circle(x, 92 - x * x / 60, 6, WHITE, stroke_width=3) for x in range(-30, 31, 12)),
            path("M-50 0C-62-70 62-70 50 0Q40-34 0-42Q-40-34-50 0Z", "#8a4a22"),
            path(
                "M-46-48L-58-96Q-34-76-26-104Q-10-82 0-118"
                "Q10-82 26-104Q34-76 58-96L46-48Q0-62-46-48Z",
                GOLD,
            ),
            circle(0, -74, 8, robe),
            path("M-12 30q12 16 24 0q-12 3-24 0Z", RED, stroke=RED, stroke_width=3),
        ]
    else:
        behind = path(
            "M-50-42C-74-16-62 20-74 44Q-56 60-40 44H40Q56 60 74 44C62 20 74-16 50-42Z", "#d9a441"
        )
        front = [
            path("M-56 58L-40 96L-18 72L0 102L18 72L40 96L56 58Q0 44-56 58Z", WHITE),
            path("M22-62C30-118 84-138 122-122C104-104 92-66 22-62Z", WHITE),
            path("M34-68Q66-108 104-117", "none", stroke_width=3),
            path("M-54-42C-100-76-40-112 20-96C62-86 72-62 54-42Z", robe),
            path("M-56-52H56L52-32H-52Z", GOLD),
        ]
    neck = path("M-20 40V70Q0 86 20 70V40Z", SKIN)
    collar, hat = (front[:1], front[1:]) if rank == "J" else ([], front)
    parts = [body, trim, studs, behind, neck, *collar, _head(), *hat]
    return _outlined(*parts, transform="translate(315 254)")


def joker_face(name: str, shape: Shape, small: bool, ink_saving: bool) -> str:
    red, blue = (WHITE, WHITE) if ink_saving else (RED, BLUE)
    bells = ((-112, -30), (30, -146), (112, -30), (-74, 96), (0, 124), (74, 96))
    jester = _outlined(
        path("M-44 44L-74 92L-30 80L0 120L30 80L74 92L44 44Z", blue),
        path("M-22 50L0 120L22 50Z", red),
        _head(),
        path("M-22 26q22 34 44 0Z", WHITE),
        path("M-30-40C-40-100-14-146 28-146C8-118 36-84 30-40Z", GOLD),
        path("M0-40C-10-110-104-116-112-36C-92-66-62-62-50-30Z", red),
        path("M0-40C10-110 104-116 112-36C92-66 62-62 50-30Z", blue),
        path("M-52-44Q0-58 52-44V-26Q0-40-52-26Z", GOLD),
        *(circle(x, y, 10, GOLD) for x, y in bells),
        transform="translate(385 600)scale(1.7)" if small else "translate(315 420)scale(1.65)",
    )
    if small:
        return path(svg.star(5, 120, 50, 140, 160), RED) + jester
    label = fitted(name, 340, 100, 76, 30, bold=True).drawn(315, 705, INK)
    return shape.both_ways_up(path(svg.star(5, 52, 22, 78, 96), RED)) + shape.centred(jester, label)
