"""The program's own words, in each language that has a gettext catalogue in `locales/`.

A catalogue is read as it is written: a new language is a folder of `.po` files, with no build step.
"""

from __future__ import annotations

import os
import re
import sys
from functools import cache
from gettext import NullTranslations, c2py
from pathlib import Path

LOCALES = Path(__file__).parent / "locales"
# Windows names a locale in English, as in `Welsh_United Kingdom.1252`.
_CODES_BY_NAME = {"english": "en", "welsh": "cy"}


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
        import polib

        super().__init__()
        # For each English message, its translation in each plural form.
        self.forms: dict[str, list[str]] = {}
        entries = polib.pofile(text)
        for entry in entries.translated_entries():
            # An empty message is the header of one of the files. None is asked for by context.
            if entry.msgid and not entry.msgctxt:
                self.forms[entry.msgid] = [*entry.msgstr_plural.values()] or [entry.msgstr]
        rule = re.search("plural=([^;]+)", entries.metadata.get("Plural-Forms", ""))
        self._form_for = c2py(rule[1] if rule else "n != 1")

    def gettext(self, message: str) -> str:
        return self.forms.get(message, [message])[0]

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        forms = self.forms.get(msgid1, [])
        form = self._form_for(n)
        return forms[form] if form < len(forms) else super().ngettext(msgid1, msgid2, n)
