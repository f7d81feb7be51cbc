"""Turns a file, however an editor or a spreadsheet saved it, into text with LF line ends."""

from __future__ import annotations

import codecs
import os
import stat
from pathlib import Path

from cardrules.problems import RulesError, Source, Span, refusal

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
DOCUMENTS = {
    b"PK\x03\x04": "a spreadsheet or word-processor document",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or word-processor document",
    b"{\\rtf": "a rich-text document",
    b"%PDF-": "a PDF",
}
HOW_TO_SAVE = 'use "Save as": choose "CSV UTF-8" in a spreadsheet, or "Plain text" in an editor'


def read_source(path: Path, name: str, most_bytes: int, named_at: Span | None = None) -> Source:
    """The file's text. A refusal points at `named_at`, the place that asked for the file."""
    span = named_at or Source(name, "").at()
    data = _read_bytes(path, name, most_bytes + 1, span)
    for opening, document in DOCUMENTS.items():
        if data.startswith(opening):
            raise _unreadable(f"`{name}` is {document}, not plain text", span, HOW_TO_SAVE)
    if len(data) > most_bytes:
        message = f"`{name}` is larger than the limit of {most_bytes:,} bytes"
        raise refusal("limit", message, span, "check that it is the right file, or shorten it")
    text = _decode(data)
    if text is None or "\0" in text:
        raise _unreadable(f"`{name}` is not plain text, or is damaged", span, HOW_TO_SAVE)
    # Old Windows programs end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return Source(name, text.replace("\r\n", "\n").replace("\r", "\n"))


def _unreadable(message: str, span: Span, help: str) -> RulesError:
    return refusal("unreadable-file", message, span, help)


def _read_bytes(path: Path, name: str, count: int, span: Span) -> bytes:
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            what = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
            raise _unreadable(f"`{name}` is {what}, not a file", span, "name a saved file")
        with open(path, "rb", opener=_open_without_waiting) as file:
            return file.read(count) or b""
    except (FileNotFoundError, NotADirectoryError, ValueError):
        help = "check the spelling, and which folder it is in"
        raise _unreadable(f"there is no file called `{name}`", span, help) from None
    except OSError as error:
        message = f"`{name}` cannot be read: {(error.strerror or 'no reason given').lower()}"
        help = "check that you may open it, and that no other program has it locked"
        raise _unreadable(message, span, help) from None


def _open_without_waiting(path: str, flags: int) -> int:
    # Some of the system's own files look regular, yet wait for ever when they are read.
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _decode(data: bytes) -> str | None:
    wide = _wide_encoding(data)
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in [wide] if wide else ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each space, digit and Latin letter.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 16 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
