"""Scales pictures down to what a card needs at 300 dpi."""

from __future__ import annotations

import warnings
from functools import lru_cache, partial
from importlib.util import find_spec
from io import BytesIO

from cardrules.decks.pictures import Picture, UnusablePicture
from cardrules.faces.card_faces import Scaler
from cardrules.printing.sheets import Layout

DPI = 300


def pixels(tenths_of_a_mm: float) -> int:
    return round(tenths_of_a_mm / 254 * DPI)


def scaler_for(layout: Layout) -> Scaler | None:
    """None in a browser, which has no Pillow."""
    # Neighbours in a deck often share a picture.
    return lru_cache(4)(partial(_scaled, layout.cell)) if find_spec("PIL") else None


def _scaled(card: tuple[float, float], picture: Picture, share: float) -> Picture:
    """A JPEG stays one. So does any other picture that is large and has nothing transparent."""
    from PIL import Image, ImageOps

    if picture.media_type == "image/svg+xml":
        return picture
    side, scaled = pixels(max(card) * share), BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(BytesIO(picture.data), formats=["PNG", "JPEG", "WEBP"])
            image.draft("RGB", (side, side))
            image = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise UnusablePicture("is damaged, or has too many pixels", "save it again") from None
    is_photograph = picture.media_type == "image/jpeg" or len(picture.data) > side * side / 4
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    if is_photograph and image.getchannel("A").getextrema()[0] == 255:
        image.convert("RGB").save(scaled, "JPEG", quality=88)
        return Picture(scaled.getvalue(), "image/jpeg")
    image.save(scaled, "PNG")
    return Picture(scaled.getvalue(), "image/png")
