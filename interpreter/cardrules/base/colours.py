"""The colours of cards. Each of ours is dark enough to be read as text on white."""

from __future__ import annotations

import re

BLUE, RED, GREEN, PURPLE, ORANGE = "#1f5aa6", "#b3282d", "#26733f", "#6a3d9e", "#b5500c"
TEAL, PINK, YELLOW, BROWN, GREY = "#0d6f7c", "#ad2c6b", "#8f7000", "#74492a", "#4a5565"
COLOURS = (BLUE, RED, GREEN, PURPLE, ORANGE, TEAL, PINK, YELLOW, BROWN, GREY)
# A kind that is called by a colour's name, in English or Welsh, has that colour.
NAMED = {
    name: colour
    for colour, names in {
        BLUE: "blue glas",
        RED: "red coch",
        GREEN: "green gwyrdd",
        PURPLE: "purple violet porffor piws",
        ORANGE: "orange oren",
        TEAL: "teal turquoise",
        PINK: "pink pinc",
        YELLOW: "yellow gold melyn aur",
        BROWN: "brown",
        GREY: "grey gray silver llwyd",
        "#6f7682": "white gwyn",
        "#23252e": "black du",
    }.items()
    for name in names.split()
}


def colour_in(text: str) -> str | None:
    """The colour that a name, `#rgb` or `#rrggbb` stands for."""
    text = text.strip().lower()
    if re.fullmatch("#[0-9a-f]{3}", text):
        return "#" + "".join(2 * digit for digit in text[1:])
    return text if re.fullmatch("#[0-9a-f]{6}", text) else NAMED.get(text)


def is_light(colour: str) -> bool:
    """Whether white text on it would be hard to read."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return float(0.21 * red + 0.72 * green + 0.07 * blue) > 0.28


def deep(colour: str) -> str:
    """A shade of it that can be read on white, and bears white text."""
    shade = darker(colour, 0.35)
    return deep(shade) if is_light(shade) else shade


def lighter(colour: str, share: float) -> str:
    """The colour with this share of white. Yellow stays yellow, where it would turn khaki."""
    return mixed("#f5c400" if colour == YELLOW else colour, "#ffffff", share)


def darker(colour: str, share: float) -> str:
    return mixed(colour, "#101226", share)


def mixed(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * share) for one, other in pairs).hex()
