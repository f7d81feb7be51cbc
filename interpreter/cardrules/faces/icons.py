"""The icons that a card's text can hold: a small set of ours, and a designer's own pictures."""

from __future__ import annotations

from collections.abc import Callable

from cardrules.faces.svg import GOLD, INK, SUITS, WHITE, at, circle, path, star, tag

_RED, _BLUE, _GREEN, _STEEL, _WOOD = "#d2333b", "#2f7fd1", "#3f9b4f", "#c9d1dc", "#9a6233"
# Each is 100 across, about its middle. The first name is its own, and the rest are headings,
# Welsh words and emoji that mean it.
_DRAWINGS = {
    "heart hearts health hp life calon iechyd ❤ ♥": path(SUITS["hearts"], _RED),
    "diamond diamonds diemwnt": path(SUITS["diamonds"], _RED),
    "spade spades rhaw": path(SUITS["spades"], INK),
    "club clubs clwb": path(SUITS["clubs"], INK),
    "star points vp victory seren pwyntiau ⭐ ★": path(star(5, 53, 24, 0, 4), GOLD),
    "coin coins gold money aur arian 🪙 💰": circle(0, 0, 46, GOLD)
    + circle(0, 0, 31, "none", stroke_width=3)
    + path("M0-15V15", "none", stroke_width=8),
    "sword attack atk damage cleddyf ⚔": path("M47-47L42-22L-12 26L-26 12L22-42Z", _STEEL)
    + path("M-22 14L-47 38L-38 47L-14 22Z", _WOOD)
    + path("M-34-6L6 34L-3 43L-43 3Z", GOLD),
    "shield defence defense def armour armor tarian 🛡": path(
        "M0-48Q20-37 41-39V0Q41 32 0 50Q-41 32-41 0V-39Q-20-37 0-48Z", _BLUE
    ),
    "bolt energy lightning mellten egni ⚡": path("M14-50L-32 8H-4L-14 50L32-10H4Z", GOLD),
    "drop water mana diferyn dŵr 💧": path("M0-50Q34-6 34 14A34 34 0 0 1-34 14Q-34-6 0-50Z", _BLUE),
    "flame fire fflam tân 🔥": path(
        "M2-50C8-22 38-14 38 16C38 60-38 60-38 16Q-38-6-22-20Q-20-6-12-2Q-16-30 2-50Z", "#ee6a24"
    )
    + path("M0 6Q17 22 14 34Q0 50-14 34Q-17 22 0 6Z", GOLD, stroke="none"),
    "leaf food deilen bwyd 🍃 🌾": path("M44-44C50 24 8 50-32 32C-50-8-24-50 44-44Z", _GREEN)
    + path("M-46 46L16-16", "none"),
    "skull poison penglog 💀": path("M-22 46V26C-62 4-40-47 0-47C40-47 62 4 22 26V46Z", WHITE)
    + circle(-16, -4, 8, INK)
    + circle(16, -4, 8, INK)
    + path("M-8 46V32M8 46V32", "none"),
    "sun haul": path(star(10, 52, 35), GOLD) + circle(0, 0, 23, "none", stroke_width=3),
    "moon lleuad": path("M8-46A46 46 0 1 0 46 14A36 36 0 0 1 8-46Z", "#e8e2b8"),
    "gem gems crystal 💎": path("M-26-36H26L48-10L0 44L-48-10Z", "#4fc3c9")
    + path("M-48-10H48M-10-36L-18-10L0 44L18-10L10-36", "none", stroke_width=3),
    "crown coron": path("M-38 36L-48-28L-22-4L0-40L22-4L48-28L38 36Z", GOLD),
    "card cards cerdyn": path("M-33-46H33V46H-33Z", WHITE) + path(star(2, 24, 16), _BLUE),
    "die dice dis": path("M-41-41H41V41H-41Z", WHITE)
    + "".join(circle(n, n, 5, INK) for n in (-21, 0, 21)),
    "clock time cloc amser": circle(0, 0, 45, WHITE)
    + path("M0-28V2L20 14", "none", stroke_width=7),
    "arrow saeth": path("M-46-12H6V-34L48 0L6 34V12H-46Z", INK),
    "wood pren 🪵": path("M-30-22H34C54-22 54 22 34 22H-30Z", _WOOD)
    + circle(-28, 0, 22, "#e7bf87")
    + circle(-28, 0, 8, "none", stroke_width=3),
    "stone ore carreg 🪨": path("M-47 22L-34-22L4-38L38-18L47 22L20 36H-24Z", "#9aa1ab")
    + path("M-34-22L2-2L38-18M2-2L20 36", "none", stroke_width=3),
}
OURS = {name: drawing for names, drawing in _DRAWINGS.items() for name in names.split()}
NAMES = tuple(names.split()[0] for names in _DRAWINGS)
_SUFFIXES = (".svg", ".png", ".webp", ".jpg", ".jpeg")


class Icons:
    """`address_of` gives the URL of a picture in the deck's folder, or None if there is none."""

    def __init__(self, address_of: Callable[[str], str | None]) -> None:
        self._address_of = address_of
        self._found: dict[str, str | None] = {}

    def has(self, name: str) -> bool:
        return self._drawing(name) is not None

    def drawn(self, name: str, x: float, y: float, across: float) -> str:
        look = {"stroke": INK, "stroke_width": 5, "stroke_linejoin": "round"}
        return tag("g", self._drawing(name) or "", transform=at(x, y, across), **look)

    def _drawing(self, name: str) -> str | None:
        """`gem` is `icons/gem.png` or the like, if the designer has one, and otherwise ours."""
        if name not in self._found:
            stems = dict.fromkeys([name, name.lower()])
            files = [name] if "." in name else [f"icons/{x}{y}" for x in stems for y in _SUFFIXES]
            address = next(filter(None, map(self._address_of, files)), None)
            own = address and tag("image", href=address, x=-50, y=-50, width=100, height=100)
            self._found[name] = own or OURS.get(name.lower())
        return self._found[name]
