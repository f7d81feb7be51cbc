"""Opens the pictures that a deck names. Only files in or under the deck's folder can be opened."""

from __future__ import annotations

import re
import zlib
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from cardrules.base.stores import DISK, Store
from cardrules.decks.limits import PICTURE_BYTES

# A picture's kind is told by how it starts, whatever its name says.
OPENINGS = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "image/svg+xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!].*?)?<svg[\s>]", re.DOTALL),
}
OPENING_BYTES = 4_096
ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+:|//|www\.", re.IGNORECASE)
# A picture inside a workbook is named as `class.xlsx!xl/media/image1.png`.
IN_WORKBOOK = "!"
PLACE_IN_WORKBOOK = re.compile(rf"(.+){IN_WORKBOOK}((?:xl/media|Pictures)/.+)")
PUT_IT_BESIDE = "put the picture in or under the deck's folder, and write its name from there"


class Picture(NamedTuple):
    data: bytes
    media_type: str


class UnusablePicture(Exception):
    def __init__(self, why: str, help: str) -> None:
        super().__init__(why)
        self.why, self.help = why, help


def read_picture(
    folder: Path, written: str, most_bytes: int = PICTURE_BYTES, store: Store = DISK
) -> Picture:
    """Raises `UnusablePicture`. To read only a picture's start, lower `most_bytes`."""
    from zipfile import BadZipFile, ZipFile

    inside = PLACE_IN_WORKBOOK.fullmatch(written)
    path = _find(store, folder, inside[1] if inside else written.replace("\\", "/"))
    try:
        with store.open(path) as file:
            if inside:
                with ZipFile(file) as book, book.open(inside[2]) as part:
                    size, data = book.getinfo(inside[2]).file_size, part.read(most_bytes)
            else:
                size, data = store.size(path) or 0, file.read(most_bytes)
    except (OSError, KeyError, EOFError, RuntimeError, BadZipFile, zlib.error):
        raise UnusablePicture("cannot be read", "check that you may open it") from None
    if size > PICTURE_BYTES:
        why = f"is larger than the limit of {PICTURE_BYTES:,} bytes"
        raise UnusablePicture(why, "shrink it: a card needs about 750 × 600 pixels")
    for media_type, opening in OPENINGS.items():
        if opening.match(data[:OPENING_BYTES]):
            return Picture(data, media_type)
    raise UnusablePicture("is not a PNG, JPEG, WebP or SVG picture", "save it as one of those")


def _find(store: Store, folder: Path, relative: str) -> Path:
    if ADDRESS.match(relative):
        raise UnusablePicture("is an address, and nothing is fetched", PUT_IT_BESIDE)
    outside = UnusablePicture("is outside the deck's folder", PUT_IT_BESIDE)
    if PureWindowsPath(relative).anchor:
        raise outside
    root = store.resolve(folder)
    path = store.resolve(root / relative)
    if not path.is_relative_to(root):
        raise outside
    if store.size(path) is None:
        raise UnusablePicture("is missing", PUT_IT_BESIDE)
    return path
