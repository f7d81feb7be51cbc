"""What the reading finds. Lines and values are known by their `id`, as two that are written alike
are equal. A finding holds for every way that play can come to its line.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from cardrules.base.problems import Span
from cardrules.facts.openness.facts import Secret, Spot
from cardrules.facts.openness.sources import Sources
from cardrules.facts.openness.terms import Term
from cardrules.ir import program as p


class HowTaken(NamedTuple):
    """How some cards are taken."""

    by_place: bool = False
    # A seat that knows every card in these zones can tell which cards they are. None if none can.
    named_by: frozenset[str] | None = None
    # The pick of the move, if the line takes just that.
    pick: p.Variable | None = None
    # Whether seeing them tells what the move picked.
    shows_picks: bool = False
    # Whether they are named outright, wherever they lie.
    are_from_deck: bool = False

    def either(self, other: HowTaken) -> HowTaken:
        are_named = self.named_by is not None and other.named_by is not None
        return HowTaken(
            self.by_place and other.by_place,
            frozenset([*(self.named_by or ()), *(other.named_by or ())]) if are_named else None,
            self.pick if self.pick is other.pick else None,
            self.shows_picks and other.shows_picks,
            self.are_from_deck and other.are_from_deck,
        )


class DecisionPoint(NamedTuple):
    """A `choose`, a `together`, or a `do` of a phase that asks."""

    routine: p.Routine
    # The loops and `among` blocks that it is inside, and the variables that are used after it.
    around: tuple[int, ...]
    live: frozenset[p.Variable]
    # Those that may hold a secret. The list of a `for` counts as a variable.
    secret: frozenset[p.Variable]


@dataclass(eq=False)
class Fork:
    """A line that a secret steers, and all that may differ for a seat that does not know it."""

    # A seat that can work these out can follow the line.
    tests: tuple[p.Value, ...]
    # The `id` of the line, the loop or the phase at whose end the ways meet again.
    end: int
    # If it holds other lines, where it stands, with all the variables that are in reach there.
    at: DecisionPoint | None
    # Zones and tracks by name, each with its owner, or None for every owner.
    places: dict[tuple[str, p.Value | None], None] = field(default_factory=dict)
    variables: set[p.Variable] = field(default_factory=set)
    # What may be asked before the ways meet, and of whom. None could be anybody.
    actions: set[str] = field(default_factory=set)
    asked: set[p.Value | None] = field(default_factory=set)
    # Whether every way asks equally often, so that all meet again after the same move.
    is_even: bool = False
    # If so it hides nothing but what is on offer, and the next move tells that.
    is_told_by_move: bool = False


class Watch(NamedTuple):
    """A line that a watcher is told of before it runs, with the values of `variables`."""

    variables: tuple[p.Variable, ...]
    # Those of them that may hold a secret here.
    secret: frozenset[p.Variable]
    # What it puts in variables. A value of None is one that nobody knows.
    bindings: tuple[tuple[p.Variable, tuple[p.Value, ...] | None], ...]
    fork: Fork | None


Use = Literal["pick", "guard", "refusal", "status", "tip", "say", "point", "track", "let", "loop"]


class Exposure(NamedTuple):
    """A value that would tell a player this secret, or that keeps it across a decision."""

    use: Use
    value: p.Value
    secret: Secret
    # Whether it plainly reads dealt cards, or another's track, with no `show` of them before.
    is_blatant: bool


@dataclass
class TogetherTurn:
    """What a player may do inside one `together`."""

    line: p.Together
    actor: Term
    # Each line, and the variables that were declared outside the block.
    lines: dict[int, p.Statement] = field(default_factory=dict)
    shared: set[p.Variable] = field(default_factory=set)
    # Each place that is changed and each player who is asked, and whether that is the actor.
    changes: dict[tuple[Span, Spot], bool] = field(default_factory=dict)
    asks: dict[tuple[Span, Term | None], bool] = field(default_factory=dict)


@dataclass
class Openness:
    sources: Sources
    # Values that somebody may be unable to work out. In a text, that is somebody who hears it.
    secret_values: set[int] = field(default_factory=set)
    # Those in a refusal, a status or a tip. They are never told, and such a test never holds.
    untold: set[int] = field(default_factory=set)
    exposures: dict[tuple[Use, Span], Exposure] = field(default_factory=dict)
    # By the value that gives the cards of a `move`, a `swap` or a `show`.
    manners: dict[int, HowTaken] = field(default_factory=dict)
    # Picks that all hear, and those that go into a secret track, with its name.
    spoken_picks: set[p.Variable] = field(default_factory=set)
    secret_picks: dict[p.Variable, str] = field(default_factory=dict)
    # Picks that may be moved out of sight, or put as they are in a track with these choices.
    hidden_picks: dict[p.Variable, p.Value | None] = field(default_factory=dict)
    # The fields that cards are pointed out by.
    pointed_fields: dict[str, None] = field(default_factory=dict)
    # For each `point out`, the cards of the deck that pass its test.
    pointed_tests: dict[int, p.Value] = field(default_factory=dict)
    # What all learn from a line: the test of an `if` whose ways differ, or the cards of a `move`.
    # Each comes with the variables in it that all know.
    proofs: dict[int, tuple[p.Value, tuple[p.Variable, ...]]] = field(default_factory=dict)
    stops: dict[int, DecisionPoint] = field(default_factory=dict)
    watched: dict[int, Watch] = field(default_factory=dict)
    # Lines that a watcher is told of once they have run, and the variable for what a phase gives.
    watched_after: set[int] = field(default_factory=set)
    results: dict[p.Routine, p.Variable] = field(default_factory=dict)
    # The variables whose secrets the watcher follows, and the line that first gave each one.
    followed: dict[p.Variable, Span | None] = field(default_factory=dict)
    # The list that each `for` goes through, as a variable.
    lists: dict[int, p.Variable] = field(default_factory=dict)
    # The values that are added to a secret track, or taken from it.
    increments: set[int] = field(default_factory=set)
    turns: dict[int, TogetherTurn] = field(default_factory=dict)
    # The `together` blocks in which a secret settles whether a player is asked.
    discreet: set[int] = field(default_factory=set)

    @cached_property
    def has_forks(self) -> bool:
        return any(watch.fork for watch in self.watched.values())

    @cached_property
    def has_doubts(self) -> bool:
        """Whether a seat can ever be unsure of more than where the cards and secret tracks lie."""
        return self.has_forks or any(stop.secret for stop in self.stops.values())
