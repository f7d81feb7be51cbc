"""Finds the shape of a photograph from the start of its file, to decide whether to trim it."""

from __future__ import annotations

import re

from cardrules.decks.pictures import Picture

# A JPEG's size comes after what the camera says about it, which can hold a small copy.
HEADER_BYTES = 200_000
JPEG_FRAMES = (0xC0, 0xC1, 0xC2)
# The EXIF entry, in either byte order, for a camera that was held on its side.
ON_ITS_SIDE = re.compile(
    rb"\x01\x12\0\x03\0\0\0\x01\0[\x05-\x08]|\x12\x01\x03\0\x01\0\0\0[\x05-\x08]"
)


def aspect_of(picture: Picture) -> float | None:
    """Width over height for a JPEG. Other kinds are often drawings, which should be shown whole."""
    data, at = picture.data, 2
    while picture.media_type == "image/jpeg" and at + 9 <= len(data) and data[at] == 0xFF:
        if data[at + 1] in JPEG_FRAMES:
            height, width = (int.from_bytes(data[n : n + 2]) or 1 for n in (at + 5, at + 7))
            return height / width if ON_ITS_SIDE.search(data, 0, at) else width / height
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return None
