"""What can go wrong in play, told in the lines of the rule file."""

from __future__ import annotations

from collections.abc import Sequence
from traceback import walk_tb

from cardrules import limits
from cardrules.cards.melds import TooManyMelds
from cardrules.problems import Label, Problem, Span

# The file name of all lowered code. A line number there is an index into a list of spans.
LOWERED = "<rules>"


class Fault(Exception):
    def __init__(self, code: str, message: str, help: str, *labels: Label) -> None:
        self.code, self.message, self.help, self.labels = code, message, help, labels


CAUGHT = (Fault, TypeError, LookupError, ZeroDivisionError, TooManyMelds, RecursionError)


def out_of_steps() -> Fault:
    message = f"play took more than {limits.STEPS:,} steps here without asking anybody to choose"
    return Fault("endless-loop", message, "make sure that each loop ends, or holds a `choose`")


def _as_fault(error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    if isinstance(error, ZeroDivisionError):
        return Fault("bad-number", "this divides by zero", "test for zero first, with `if`")
    if isinstance(error, TooManyMelds):
        return Fault("limit", "these cards hold too many melds to search", "use fewer cards")
    if isinstance(error, RecursionError):
        return Fault("limit", "these rules are too deeply nested", "use fewer levels")
    advice = "test for `nothing` first: an unset track is that, as is `top` or `max` of no cards"
    return Fault("no-value", "this needs a value, but there is nothing here", advice)


def problem_from(error: BaseException, spans: Sequence[Span], otherwise: Span) -> Problem:
    frames = walk_tb(error.__traceback__)
    places = [spans[line] for frame, line in frames if frame.f_code.co_filename == LOWERED]
    span = places[-1] if places else otherwise
    outer = [place for place in places if place[:2] != span[:2]]
    labels = tuple(Label(place, "reached from here") for place in outer[-1:])
    fault = _as_fault(error)
    return Problem(fault.code, fault.message, span, fault.help, labels=labels + fault.labels)
