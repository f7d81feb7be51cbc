"""The one step that guesses: from a sheet as people keep it, to one that says everything outright.

A guess gives a column a role, says what a cell counts as, or leaves a row out. It passes over what
a remark or an earlier guess has settled, and leaves a note of what it took and how to overrule it.
To read more sheets rightly, add a guess to `GUESSES`. Those in `fixed.py` never change.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from cardrules.base.problems import Source
from cardrules.decks.guessing import fixed, layout, names, roles, scores
from cardrules.decks.guessing.spaced_rows import spaced_rows
from cardrules.decks.reading import Reading, read_sheet
from cardrules.decks.sheet import Findings, Sheet

Guess = Callable[[Sheet, Findings], None]
GUESSES: tuple[Guess, ...] = (
    # Which rows and columns there are
    fixed.drop_nulls,
    fixed.guess_blanks,
    layout.guess_hidden,
    layout.guess_translations,
    layout.guess_headings,
    layout.guess_second_headings,
    layout.guess_other_rows,
    # What each column is for
    roles.guess_lines,
    roles.guess_long_texts,
    fixed.guess_percentages,
    fixed.guess_directions,
    layout.guess_copies,
    fixed.guess_copies,
    fixed.guess_numbering,
    fixed.guess_pictures,
    layout.guess_pictures,
    fixed.guess_repeats,
    scores.guess_scores,
    fixed.guess_names,
    roles.guess_roles,
    # What is missing
    scores.guess_blanks,
    fixed.guess_scores,
    names.guess_missing_names,
    fixed.guess_ids,
    names.guess_repeated_ids,
)


def reading_with(*guesses: Guess, may_be_spaced: bool = True) -> Reading:
    def reading(source: Source, declared: Mapping[str, str], findings: Findings) -> Sheet:
        sheet = read_sheet(source, declared, findings, spaced_rows if may_be_spaced else None)
        for guess in guesses:
            guess(sheet, findings)
        return sheet

    return reading
