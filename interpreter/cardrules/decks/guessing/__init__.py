"""The one step that guesses: from a sheet as people keep it, to one that says everything outright.

Each guess leaves a note that says what it took, and how to overrule it.
"""

from __future__ import annotations

from collections.abc import Collection

from cardrules.base.problems import Source
from cardrules.decks.guessing import fixed
from cardrules.decks.guessing.spaced_rows import spaced_rows
from cardrules.decks.reading import read_sheet
from cardrules.decks.sheet import Findings, Sheet


def with_fixed_guesses(source: Source, declared: Collection[str], findings: Findings) -> Sheet:
    sheet = read_sheet(source, declared, findings, spaced_rows)
    for guess in fixed.GUESSES:
        guess(sheet, findings)
    return sheet


def with_no_guesses(source: Source, declared: Collection[str], findings: Findings) -> Sheet:
    sheet = read_sheet(source, declared, findings)
    fixed.take_only_text_as_names(sheet)
    return sheet
