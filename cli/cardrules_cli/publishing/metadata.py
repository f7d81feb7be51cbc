"""Takes out of a picture what a camera says of it, such as where and when it was taken."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardrules.decks.pictures import Picture

# Any JPEG marker. In the picture's own data, 0xFF is followed by 0 or by a restart marker.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")
# Comments and applications' segments, but for JFIF's, the colour profile's and Adobe's.
_PRIVATE_SEGMENTS = {0xFE, *range(0xE1, 0xF0)} - {0xE2, 0xEE}
_END_OF_IMAGE = 0xD9
# EXIF's entry for which way up the camera was, in either byte order.
_ORIENTATION = re.compile(
    rb"\x01\x12\0\x03\0\0\0\x01\0([\x02-\x08])|\x12\x01\x03\0\x01\0\0\0([\x02-\x08])"
)
_ONLY_ORIENTATION = (
    b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0%b\0\0\0\0\0\0"
)


def without_metadata(picture: Picture) -> bytes:
    parts = {"image/jpeg": _jpeg, "image/png": _png, "image/webp": _webp}.get(picture.media_type)
    return b"".join(parts(picture.data)) if parts else picture.data


def _jpeg(data: bytes) -> Iterator[bytes]:
    """A phone may add more pictures, or a film, after the end. Those go too."""
    at = 0
    while marker := _MARKER.search(data, at):
        yield data[at : marker.start()]
        if marker[0][1] == _END_OF_IMAGE:
            yield marker[0]
            return
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        segment = data[marker.start() : at]
        if marker[0][1] not in _PRIVATE_SEGMENTS:
            yield segment
        elif segment[4:8] == b"Exif" and (turned := _ORIENTATION.search(segment)):
            yield _ONLY_ORIENTATION % (turned[1] or turned[2])
    yield data[at:]


def _png(data: bytes) -> Iterator[bytes]:
    at = 8
    yield data[:at]
    while at < len(data):
        start, at = at, at + 12 + int.from_bytes(data[at : at + 4])
        if data[start + 4 : start + 8] not in (b"eXIf", b"tEXt", b"iTXt", b"zTXt", b"tIME"):
            yield data[start:at]


def _webp(data: bytes) -> Iterator[bytes]:
    """Its chunks are blanked, since its heading gives their total size."""
    at = 12
    yield data[:at]
    while at < len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        chunk, at = data[at : at + 8 + size + size % 2], at + 8 + size + size % 2
        yield chunk[:8].ljust(len(chunk), b"\0") if chunk[:4] in (b"EXIF", b"XMP ") else chunk
