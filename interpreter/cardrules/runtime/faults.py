"""What can go wrong in play, told in the lines of the rule file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb

from cardrules.base import limits
from cardrules.base.problems import Label, Problem, RulesError, Span
from cardrules.ir import program as p
from cardrules.melds.solver import TooManyMelds

# The file name of all emitted code. A line number there is an index into its global `SPANS`.
LOWERED = "<rules>"


class Fault(Exception):
    def __init__(self, code: str, message: str, help: str, *labels: Label) -> None:
        self.code, self.message, self.help, self.labels = code, message, help, labels


# The rules are to blame for these alone. Any other exception is a fault of ours.
CAUGHT = (Fault, TooManyMelds, RecursionError)


def out_of_steps() -> Fault:
    message = f"play took more than {limits.STEPS:,} steps here without asking anybody to choose"
    advice = "make sure that each loop ends or holds a `choose`, and work with shorter lists"
    return Fault("endless-loop", message, advice)


def _as_fault(error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    if isinstance(error, TooManyMelds):
        return Fault("limit", "these cards hold too many melds to search", "use fewer cards")
    return Fault("limit", "these rules are too deeply nested", "use fewer levels")


def problem_from(program: p.Program, error: BaseException, otherwise: Span) -> Problem:
    places: list[Span] = [
        frame.f_globals["SPANS"][line]
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_code.co_filename == LOWERED
    ]
    span = places[-1] if places else otherwise
    outer = [place for place in places if place[:2] != span[:2]]
    labels = tuple(Label(place, "reached from here") for place in outer[-1:])
    fault = _as_fault(error)
    problem = Problem(fault.code, fault.message, span, fault.help, labels=labels + fault.labels)
    return program.explained(problem)


@contextmanager
def blaming(program: p.Program, span: Span) -> Iterator[None]:
    """Turns a fault into a `RulesError`, at `span` if it has no line of its own."""
    try:
        yield
    except CAUGHT as error:
        raise RulesError([problem_from(program, error, span)]) from None
