"""The program's own words, in each language that has a catalogue."""

from __future__ import annotations

from gettext import NullTranslations


def catalogue(language: str) -> NullTranslations:
    return NullTranslations()
