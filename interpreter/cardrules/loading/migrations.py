"""All that cardrules knows of old saved games. Nothing past this door knows of versions.

Versions 1 and 2 hold a sheet's text, which is read as that release read it. Version 3 holds the
deck as it was read. Rule files are held as text, and mean what their `Dialect` says.

An old record is saved again as version 3, with its first version as its `dialect`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cardrules.base.decimals import exact
from cardrules.base.problems import Source
from cardrules.ir import program as p

if TYPE_CHECKING:
    from cardrules.decks.reading import Reading

VERSION = 3


class Dialect(NamedTuple):
    """The points on which a rule file's meaning has been corrected. The defaults are today's."""

    version: int = VERSION
    # What a number in a rule file, an option or a deck is in play.
    number: Callable[[Any], Any] = exact
    # Whether `any`, `none` and `count` pass over the noes in this list of answers.
    skips_noes: Callable[[p.Value], bool] = lambda answers: not answers.type.is_filtered
    # The names that every file sees, whatever it is built on.
    shared_names: frozenset[str] = frozenset()
    # Whether a base's `pass` or `done` is the way out of every `may choose` in a variant.
    lends_ways_out: bool = False


def dialect_of(record: Mapping[str, Any], sources: Sequence[Source]) -> Dialect:
    version = record.get("dialect", record["version"])
    if version == 1:
        names = frozenset(word for each in sources for word in re.findall(r"\w+", each.text))
        # Decimals stay floats, since ten float tenths do not make 1.
        return Dialect(1, lambda number: number, lambda _: False, names, lends_ways_out=True)
    if version == 2:
        return Dialect(2, skips_noes=_is_written_out, lends_ways_out=True)
    return Dialect()


def _is_written_out(answers: p.Value) -> bool:
    if isinstance(answers, p.Each):
        return answers.value is not None
    return isinstance(answers, p.Operation) and answers.name == "list"


def readings(version: int) -> Sequence[Reading]:
    """The ways to read a sheet, to be tried in turn.

    Each version falls back on those before it, so that a game which loaded then still loads.
    """
    from cardrules.decks.guessing import GUESSES, fixed, layout, reading_with

    also = [layout.keep_copies_from_scoring] * (version > 2)
    return [
        reading_with(fixed.take_only_text_as_names, *also, may_be_spaced=False),
        reading_with(*fixed.GUESSES, *also),
        reading_with(*GUESSES),
    ][:version][::-1]
