"""What play tells a watcher, as it happens. `tracker.py` works out each seat's knowledge from it.

A zone is given as the match's own list. `line` is the statement that is being run.
"""

from __future__ import annotations

from typing import Any, Protocol

from cardrules.ir import program as p

# Among the values for a text, one that its reader cannot know.
UNTOLD: Any = ...


class Watcher(Protocol):
    def moved(
        self, cards: list[int], zone: list[int], by_position: bool, line: p.Statement
    ) -> None:
        """The cards have landed. `by_position` is whether all can tell which places they left."""

    def swapped(self, one: list[int], other: list[int], line: p.Swap) -> None:
        """Each of these now lies where the others lay."""

    def shuffled(self, zone: list[int]) -> None: ...

    def rolled(self, value: Any, faces: list[Any], line: p.Roll) -> None: ...

    def shown(self, cards: list[int], to: list[int] | None, line: p.Show) -> None: ...

    def track_shown(self, track: int, to: list[int] | None) -> None: ...

    def pointed_out(
        self, cards: list[int], passing: list[int], to: list[int] | None, line: p.PointOut
    ) -> None:
        """`passing` is every card of the deck that passes the test."""

    def said(self, text: p.Text, values: list[Any], to: list[int] | None) -> None: ...

    def noted(self, track: int, value: Any, source: p.Value) -> None:
        """The track is about to be given this value."""

    def reached(self, line: p.Statement, given: list[Any]) -> None:
        """A line that `openness` watches is about to run, or to test whether to go round.

        `given` are the values of the variables of its `Watch`.
        """

    def passed(self, line: p.Statement) -> None:
        """A line in `openness.watched_after` has run."""

    def proved(self, line: p.If | p.Loop | p.Move, given: list[Any], holds: bool) -> None:
        """For a line in `openness.proofs`: its variables' values, and how its test came out."""

    def entered(self, phase: p.Routine) -> None:
        """A phase that the table shows as a result is about to run."""

    def left(self, phase: p.Routine) -> None: ...

    def acted(self) -> None:
        """The move's own lines are over."""

    def begin_together(self, step: int) -> None: ...

    def turn_of(self, seat: int) -> None: ...

    def end_together(self) -> None: ...

    def ended(self, outcome: str, winners: list[int]) -> None: ...
