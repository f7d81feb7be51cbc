"""Turns a file, however an editor or a spreadsheet saved it, into text with LF line ends."""

from __future__ import annotations

import codecs
import os
import re
import stat
from pathlib import Path

from cardrules.base.problems import Problem, RulesError, Source, Span, refusal

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DOCUMENTS = {
    **dict.fromkeys(WORKBOOKS, "a spreadsheet or word-processor document"),
    b"{\\rtf": "a rich-text document",
    b"%PDF-": "a PDF",
}
HOW_TO_SAVE = 'use "Save as": choose "CSV UTF-8" in a spreadsheet, or "Plain text" in an editor'
STRAY = re.compile("[\udc80-\udcff]")
NOT_ASCII = re.compile("[^\x00-\x7f]")
WORD = re.compile('[^ \t,;|"]+')
# What other code pages look like as Windows-1252: `Äðàêîí`, `£oœ`, `Si‰n`.
UNLIKE_WESTERN = re.compile("[À-ÿ]{3}|[£¥¹³¯ƒ†‡ˆ‰˜™¤¦§¨¬±¶¸¼¾][a-zà-ÿ]")


def read_source(path: Path, name: str, most_bytes: int, named_at: Span | None = None) -> Source:
    """The file's text. A refusal points at `named_at`, the place that asked for the file."""
    return read_with_notes(path, name, most_bytes, named_at)[0]


def read_with_notes(
    path: Path, name: str, most_bytes: int, named_at: Span | None = None, is_deck: bool = False
) -> tuple[Source, list[Problem]]:
    """As `read_source`, with a note of any guess. A deck may also be a workbook."""
    span = named_at or Source(name, "").at()
    data = _read_bytes(path, name, most_bytes + 1, span)
    is_workbook = is_deck and data.startswith(WORKBOOKS)
    for opening, document in DOCUMENTS.items():
        if data.startswith(opening) and not is_workbook:
            raise _unreadable(f"`{name}` is {document}, not plain text", span, HOW_TO_SAVE)
    if len(data) > most_bytes:
        message = f"`{name}` is larger than the limit of {most_bytes:,} bytes"
        raise refusal("limit", message, span, "check that it is the right file, or shorten it")
    if is_workbook:
        from cardrules.decks.workbook import read_workbook

        return read_workbook(data, name, most_bytes, span)
    try:
        # Each byte that is not UTF-8 is kept, as a character that `STRAY` matches.
        wide = _wide_encoding(data)
        text = data.decode(wide) if wide else data.decode("utf-8", "surrogateescape")
        if "\0" not in text:
            return _without_strays(name, text)
    except UnicodeDecodeError:
        pass
    raise _unreadable(f"`{name}` is not plain text, or is damaged", span, HOW_TO_SAVE)


def _without_strays(name: str, text: str) -> tuple[Source, list[Problem]]:
    """Reads what is not UTF-8 as Windows-1252: the stray bytes alone, or else the whole file."""
    is_marked = text.startswith("\ufeff")
    # Old Windows programs end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    first = STRAY.search(text)
    if first is None:
        return Source(name, text), []
    strays = len(STRAY.findall(text))
    sound = len(NOT_ASCII.findall(text)) - strays
    # Text in a code page seldom makes sound UTF-8 by chance.
    if is_marked or 2 * sound >= strays:
        text = STRAY.sub(lambda stray: _as_bytes(stray[0]).decode("cp1252", "replace"), text)
        found, severe = first, True
        message = "this file is UTF-8 but for a stray byte, so {word} may be misread"
        help = "type the word again, and save the file as UTF-8"
    else:
        text = _as_bytes(text).decode("cp1252")
        odd = UNLIKE_WESTERN.search(text)
        found, severe = odd or NOT_ASCII.search(text) or first, bool(odd)
        message = "this file is not UTF-8, so it is taken as Windows-1252, which gives {word}"
        help = f"if that is wrong, {HOW_TO_SAVE}"
    source, at = Source(name, text), found.start()
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    word = next(w for w in WORD.finditer(source.lines[line - 1]) if w.end() >= column)
    span = source.at(line, word.start() + 1, len(word[0]))
    message = message.format(word=f"`{word[0][:40]}`")
    return source, [Problem("encoding", message, span, help, "warning" if severe else "note")]


def _as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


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


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each space, digit and Latin letter.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 16 + 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
