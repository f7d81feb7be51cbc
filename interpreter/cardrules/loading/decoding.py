"""Turns a file, however an editor or a spreadsheet saved it, into text with LF line ends."""

from __future__ import annotations

from pathlib import Path

from cardrules.base.problems import Problem, Source, Span, refusal
from cardrules.base.stores import DISK, Store

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
HOW_TO_SAVE = 'use "Save as": choose "CSV UTF-8" in a spreadsheet, or "Plain text" in an editor'
# Nobody saves cards in these now, and a short Welsh or French file can pass for one of them.
UNLIKELY_ENCODINGS = ("cp437", "MacLatin2")


def read_source(path: Path, name: str, most_bytes: int, named_at: Span | None = None) -> Source:
    """The text of a file on disk. A refusal points at `named_at`, the place that asked for it."""
    span = named_at or Source(name, "").at()
    return decoded(read_bytes(DISK, path, name, most_bytes, span), name, most_bytes, span)[0]


def read_bytes(store: Store, path: Path, name: str, most_bytes: int, span: Span) -> bytes:
    """One byte more than `most_bytes` is read, to show a file that is too large."""
    try:
        with store.open(path) as file:
            return file.read(most_bytes + 1) or b""
    except (FileNotFoundError, NotADirectoryError, ValueError):
        message = f"there is no file called `{name}`"
        help = "check the spelling, and which folder it is in"
    except OSError as error:
        message = f"`{name}` cannot be read: {(error.strerror or 'no reason given').lower()}"
        help = "name a saved file that you may open, and that no other program has locked"
    raise refusal("unreadable-file", message, span, help)


def decoded(data: bytes, name: str, most_bytes: int, span: Span) -> tuple[Source, list[Problem]]:
    """The text, and a note if it was not in UTF-8."""
    if data.startswith((*WORKBOOKS, b"{\\rtf", b"%PDF-")):
        message = f"`{name}` is a document, not plain text"
        raise refusal("unreadable-file", message, span, HOW_TO_SAVE)
    if len(data) > most_bytes:
        message = f"`{name}` is larger than the limit of {most_bytes:,} bytes"
        raise refusal("limit", message, span, "check that it is the right file, or shorten it")
    if (encoding := other_encoding(data)) is None:
        message = f"`{name}` is not plain text, or is damaged"
        raise refusal("unreadable-file", message, span, HOW_TO_SAVE)
    text = data.decode(encoding or "utf-8", "replace")
    # Old Windows programs end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    source = Source(name, text)
    if not encoding:
        return source, []
    line = next((n for n, line in enumerate(source.lines, 1) if not line.isascii()), 1)
    message = f"this file is not sound UTF-8, so it is read as {encoding}"
    help = f"if its letters are wrong, {HOW_TO_SAVE}"
    return source, [Problem("encoding", message, source.at(line), help, "note")]


def other_encoding(data: bytes) -> str | None:
    """The likeliest encoding. It is empty for sound UTF-8, and None for what is not text."""
    # Loading chardet would double the time that a command takes to start, so UTF-8 is spared it.
    if b"\0" not in data and data.decode(errors="replace").encode() == data:
        return ""
    from chardet import detect_all

    found = detect_all(data, True, max_bytes=len(data), exclude_encodings=UNLIKELY_ENCODINGS)
    # In a short file, Welsh `ŵ` ties with Icelandic `ð`.
    best = max(found, key=lambda each: (each["confidence"], each["encoding"] == "iso8859-14"))
    return best["encoding"]
