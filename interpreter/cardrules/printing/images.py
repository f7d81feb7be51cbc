"""A PNG for each card, and the sheets that Tabletop Simulator imports as a custom deck."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from math import ceil

from PIL import Image

from cardrules.faces import Faces
from cardrules.printing.pdf import pngs_of
from cardrules.printing.scaling import DPI, pixels
from cardrules.printing.sheets import Layout, Side, sides_of

# Tabletop Simulator takes from 2 by 2 to 10 by 7 cells. It shows the last for a card that is hidden
# in another player's hand, and advises pictures of up to 4,096 pixels.
MOST_ACROSS, TO_A_SHEET, MOST_PIXELS = 10, 69, 4_096


def images(faces: Faces, layout: Layout) -> Iterator[tuple[str, bytes]]:
    """Each file's name and contents. The cards are numbered from 1."""
    sides = sides_of(faces)
    backs = list(dict.fromkeys(back for _, back in sides))
    digits = max(3, len(str(len(sides))))
    for first in range(0, len(sides), TO_A_SHEET):
        fronts, behind = zip(*sides[first : first + TO_A_SHEET], strict=True)
        wanted = list(dict.fromkeys([*fronts, *behind, backs[0]]))
        drawn = dict(zip(wanted, map(_with_dpi, pngs_of(faces, layout, wanted)), strict=True))
        for card, (face, back) in enumerate(zip(fronts, behind, strict=True), first):
            words = "-".join(re.findall(r"[^\W_]+", _name(faces, face.card).lower()))[:40]
            stem = f"{card + 1:0{digits}}-{words}".rstrip("-")
            yield f"{stem}.png", drawn[face]
            if backs[1:]:
                yield f"backs/{stem}.png", drawn[back]
        stem = f"tabletop-simulator/sheet{first // TO_A_SHEET + 1}"
        yield from _deck_sheets(stem, [*fronts, backs[0]], [*behind, backs[0]], drawn, layout)
        if not first and not backs[1:]:
            yield "back.png", drawn[backs[0]]


def _name(faces: Faces, card: int) -> str:
    return faces.deck.cards[card].id if faces.is_plain else faces.narrator.card(card)


def _deck_sheets(
    stem: str, fronts: list[Side], backs: list[Side], drawn: dict[Side, bytes], layout: Layout
) -> Iterator[tuple[str, bytes]]:
    """The names hold what the importer asks: the cells across and down, and the number of cards."""
    across = max(2, min(MOST_ACROSS, ceil((len(fronts) * layout.height / layout.width) ** 0.5)))
    across = max(across, ceil(len(fronts) / 7))
    down = max(2, ceil(len(fronts) / across))
    stem += f"-{across}x{down}-{len(fronts) - 1}-cards"
    size = pixels(layout.width), pixels(layout.height)
    scale = min(1, MOST_PIXELS / across / size[0], MOST_PIXELS / down / size[1])
    wide, tall = int(size[0] * scale), int(size[1] * scale)

    def sheet(sides: Sequence[Side]) -> bytes:
        whole = Image.new("RGB", (across * wide, down * tall), "white")
        cells = {side: _trimmed(drawn[side], layout, (wide, tall)) for side in set(sides)}
        for place, side in [*enumerate(sides[:-1]), (across * down - 1, sides[-1])]:
            whole.paste(cells[side], (place % across * wide, place // across * tall))
        return _png(whole)

    yield f"{stem}.png", sheet(fronts)
    if len(set(backs[:-1])) > 1:
        yield f"{stem}-unique-backs.png", sheet(backs)
    else:
        yield f"{stem}-back.png", _png(_trimmed(drawn[backs[0]], layout, size))


def _trimmed(png: bytes, layout: Layout, size: tuple[int, int]) -> Image.Image:
    image, bleed = Image.open(BytesIO(png)), pixels(layout.bleed)
    card = bleed, bleed, image.width - bleed, image.height - bleed
    return image.resize(size, Image.Resampling.LANCZOS, card)


def _with_dpi(png: bytes) -> bytes:
    return _png(Image.open(BytesIO(png)).convert("RGB"))


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", dpi=(DPI, DPI), compress_level=3)
    return file.getvalue()
