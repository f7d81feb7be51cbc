"""The program's own words, in each language that has a gettext catalogue in `locales/`.

A catalogue is read as it is written: a new language is a folder of `.po` files, with no build step.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from gettext import NullTranslations, c2py
from pathlib import Path

LOCALES = Path(__file__).parent / "locales"
# Windows names a locale in English, as in `Welsh_United Kingdom.1252`.
_CODES_BY_NAME = {"english": "en", "welsh": "cy"}
_QUOTED = r'"((?:[^"\\\n]|\\.)*)"'
# A comment, or a keyword with the strings that follow it.
_PIECE = re.compile(rf"(#.*)|(msg\w+)(?:\[\d+\])?((?:\s*{_QUOTED})+)")
_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|(.))")
_ESCAPED = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))


def translatable(message: str) -> str:
    """Marks a message that is translated later, where it is shown."""
    return message


@cache
def available() -> tuple[str, ...]:
    return ("en", *sorted({path.parent.name for path in LOCALES.glob("*/*.po")}))


def is_code(code: object) -> bool:
    return isinstance(code, str) and code.isidentifier()


def code_of(locale: str) -> str:
    """`cy` for `cy_GB.UTF-8`."""
    language = re.split("[-_.@]", locale.strip())[0].lower()
    return _CODES_BY_NAME.get(language, language)


def preferred() -> list[str]:
    """The user's languages, best first, as gettext reads them from the environment."""
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    if setting := next(filter(None, settings), None):
        return list(map(code_of, setting.split(":")))
    import locale

    codes = [code_of(locale.setlocale(locale.LC_CTYPE))]
    if sys.platform == "win32":
        import ctypes

        # That was the regional format. The language of the menus is a setting of its own.
        menus = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")
        codes.insert(0, code_of(menus))
    # Either one may have been left in English by somebody who chose another language in the other.
    return sorted(codes, key="en".__eq__)


@cache
def catalogue(language: str) -> NullTranslations:
    """What a language lacks stays in English."""
    if language not in available()[1:]:
        return NullTranslations()
    paths = sorted((LOCALES / language).glob("*.po"))
    return Catalogue("\n\n".join(path.read_text(encoding="utf-8") for path in paths))


class Catalogue(NullTranslations):
    def __init__(self, text: str) -> None:
        super().__init__()
        # For each English message, its translation in each plural form.
        self.forms: dict[str, list[str]] = {}
        for entry, is_fuzzy in _entries(text):
            (message,), forms = entry["msgid"], entry["msgstr"]
            # The program asks for no message by context. A fuzzy header still gives the plurals.
            if all(forms) and "msgctxt" not in entry and not (is_fuzzy and message):
                self.forms[message] = forms
        rule = re.search("plural=([^;\n]+)", self.forms.pop("", [""])[0])
        self._form_for = c2py(rule[1] if rule else "n != 1")

    def gettext(self, message: str) -> str:
        return self.forms.get(message, [message])[0]

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self.forms.get(msgid1, [])
        form = self._form_for(n)
        return forms[form] if form < len(forms) else super().ngettext(msgid1, msgid2, n)


def _entries(text: str) -> Iterator[tuple[dict[str, list[str]], bool]]:
    """The texts of each entry by keyword, and whether it is fuzzy. Line breaks mean nothing."""
    entry: dict[str, list[str]] = {}
    is_fuzzy = False
    for comment, keyword, strings, _ in _PIECE.findall(text + "\n#"):
        if "msgstr" in entry and keyword != "msgstr":
            yield entry, is_fuzzy
            entry, is_fuzzy = {}, False
        if keyword:
            entry.setdefault(keyword, []).append(_unquoted(strings))
        elif comment.startswith(("#,", "#~")):
            # `#~` is an obsolete entry, to which any flag above belongs.
            is_fuzzy = comment.startswith("#,") and (is_fuzzy or "fuzzy" in comment)


def _unquoted(strings: str) -> str:
    """Joins C strings. An escape by number is one byte of the file's UTF-8."""

    def unescaped(escape: re.Match[bytes]) -> bytes:
        hexadecimal, octal, letter = escape.groups()
        if letter:
            return bytes([_ESCAPED.get(letter[0], letter[0])])
        return bytes([int(hexadecimal, 16) if hexadecimal else int(octal, 8) % 256])

    pieces = (_ESCAPE.sub(unescaped, each.encode()) for each in re.findall(_QUOTED, strings))
    return b"".join(pieces).decode(errors="replace")
