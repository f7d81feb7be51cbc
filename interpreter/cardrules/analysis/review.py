"""Everything that can be found wrong with a rule file, from its spelling to its play."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from cardrules.analysis.examples import Examples
from cardrules.analysis.playouts import playouts
from cardrules.api.rulebook import Rulebook
from cardrules.base import limits
from cardrules.base.problems import Problem, RulesError, Source
from cardrules.check.checked import Checked
from cardrules.check.game import check
from cardrules.check.lints import lints
from cardrules.check.merging import BROUGHT_IN
from cardrules.check.variant_labels import traced
from cardrules.loading.files import Files

PathLike = str | os.PathLike[str]


class Review(NamedTuple):
    # As far as it could be checked. It can be played only if no problem is an error.
    program: Checked | None
    problems: list[Problem]


class Trial(NamedTuple):
    """One example that was run, and what went wrong if it failed."""

    title: str
    problem: Problem | None


def review(
    path: PathLike,
    options: Mapping[str, object] | None = None,
    deck: PathLike | None = None,
    *,
    play: bool = True,
) -> Review:
    """Never raises for a bad file. Without `play`, no example is run and no game is played.

    `options` and `deck` bear on a game's set-up and playouts, never on examples or a library.
    """
    return review_in(Files(), path, options, deck, play)


def review_in(
    files: Files,
    path: PathLike,
    options: Mapping[str, object] | None,
    deck: PathLike | None,
    play: bool = True,
) -> Review:
    """As `review`, for a caller who wants to know afterwards which files it took."""
    try:
        source = files.given(path, "game")
        deck_file = None if deck is None else files.given(deck, "deck")
    except RulesError as error:
        return Review(None, error.problems)
    found = _review(files, source, deck_file, options, play)
    if files.guesses and _stops_play(found.problems):
        # Loading drops the guesses at a deck if they are what stops the game.
        with suppress(RulesError):
            Rulebook.read(files, source, deck_file, options or {})
        if files.given_up:
            found = _review(files, source, deck_file, options, play)
    notes = [note for notes in files.notes.values() for note in notes]
    notes += found.program.deck.notes if found.program else ()
    problems = distinct([*found.problems, *notes])
    problems.sort(key=lambda problem: ("error", "warning", "note").index(problem.severity))
    return Review(found.program, problems[: limits.PROBLEMS])


def _review(
    files: Files,
    source: Source,
    deck_file: Source | None,
    options: Mapping[str, object] | None,
    play: bool,
) -> Review:
    own, problems = check(source, files, examples=True)
    program = own
    if deck_file and not (own and own.rules.is_library):
        program, with_deck = check(source, files, deck_file)
        problems += with_deck
    if own is None or program is None or _stops_play(problems):
        return Review(program, distinct(problems))
    # A define that only the examples use is still in use.
    linted = copy(program)
    linted.examples = own.examples
    rulebook = None
    if program.rules.is_library:
        problems += lints(linted)
    else:
        try:
            rulebook = Rulebook(program, files, options or {}, deck_file)
            problems += lints(linted, rulebook.options)
            problems += _set_up(rulebook, lower=play and not _stops_play(problems))
        except RulesError as error:
            problems += error.problems
    if play:
        problems += _play(Examples(own, files), None if _stops_play(problems) else rulebook)
    # A warning is dropped where a playout has found the fault that it warns of.
    faults = {(each.code, each.span) for each in problems if each.severity == "error"}
    problems = [x for x in problems if x.severity == "error" or (x.code, x.span) not in faults]
    return Review(program, distinct(traced(program.rules, problem) for problem in problems))


def _play(examples: Examples, rulebook: Rulebook | None) -> list[Problem]:
    problems = []
    for problem in filter(None, map(examples.run, examples.program.examples)):
        problems.append(problem)
        # Stop here: the other examples and the playouts could be as slow, and find no more.
        if problem.code == "endless-loop":
            return problems
    if rulebook:
        found = playouts(rulebook, examples.reached)
        # What a failed example would have come to is not known.
        problems += [each for each in found if each.severity != "note" or not problems]
    return problems


def run_examples(path: PathLike, files: Files | None = None) -> list[Trial]:
    """Raises `RulesError` if the file has a mistake that stops its examples from running."""
    files = files or Files()
    program, problems = check(files.given(path, "game"), files, examples=True)
    if program is None or _stops_play(problems):
        raise RulesError(problem for problem in problems if problem.severity == "error")
    examples = Examples(program, files)
    return [Trial(each.title, examples.run(each)) for each in program.examples]


def _stops_play(problems: Iterable[Problem]) -> bool:
    return any(problem.stops_play for problem in problems)


def distinct(problems: Iterable[Problem]) -> list[Problem]:
    """Gives a shared file's problem once, unless each game's own lines help to cause it."""
    first: dict[object, Problem] = {}
    for problem in problems:
        spans = [problem.span, *(span for span, why in problem.labels if why != BROUGHT_IN)]
        places = tuple((os.path.realpath(at.source.name), at.line, at.column) for at in spans)
        first.setdefault((places, problem.code, problem.message), problem)
    return list(first.values())


def _set_up(rulebook: Rulebook, lower: bool) -> list[Problem]:
    """A `require` may rule out some numbers of players, as long as it leaves one."""
    counts = rulebook.program.players
    if not rulebook.player_counts:
        return rulebook.unmet(counts[0])
    unmet = [problem for count in counts for problem in rulebook.unmet(count)]
    if lower:
        for count in rulebook.player_counts:
            rulebook.code(count)
    return [problem for problem in unmet if problem.code != "unmet-requirement"]
