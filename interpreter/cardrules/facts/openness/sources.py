"""Finds what a value depends on that is not in plain view.

count(my.hand)                      plain
deck where suit is hearts           plain: the cards are named, wherever they lie
my.hand[place]                      secret in `hand`, but all can tell which place is meant
my.hand where suit is hearts        secret in `hand`, and so is its length
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, assert_never

from cardrules.base import limits
from cardrules.ir import program as p
from cardrules.ir import types as t

# The name of a zone or track, or the `id` of a line that put a secret in a variable.
Secrets = frozenset[str | int]
_NONE: frozenset[p.Variable] = frozenset()

# Their length depends only on their operands' lengths, and on any number that they are given.
_SAME_SIZE = {"top", "first", "last", "joined", "followed_by"}
# They choose cards without looking at them.
_BY_PLACE = {*_SAME_SIZE, "item", "the", "list", "without", "without_one"}


class Dependencies(NamedTuple):
    secrets: Secrets = frozenset()
    # Those that settle how long a list is, or whether a value is nothing.
    size: Secrets = frozenset()
    # Where its own cards come from: zones that are not in plain view, and picks.
    origins: frozenset[str | p.Variable] = frozenset()
    # The picks of a move that it was worked out from.
    picks: frozenset[p.Variable] = _NONE
    # Whether everybody can tell in which places its cards lie.
    by_place: bool = False

    @property
    def is_named(self) -> bool:
        """Whether its cards were got without looking into a hidden zone."""
        return not any(isinstance(origin, str) for origin in self.origins)

    def either(self, other: Dependencies) -> Dependencies:
        return Dependencies(
            self.secrets | other.secrets,
            self.size | other.size,
            self.origins | other.origins,
            self.picks | other.picks,
            self.by_place and other.by_place,
        )

    def settled_by(self, other: Dependencies) -> Dependencies:
        """This value, where `other` decides what it is."""
        return Dependencies(
            self.secrets | other.secrets,
            self.size | other.secrets,
            self.origins,
            self.picks | other.picks,
            self.by_place and not other.secrets,
        )


PLAIN = Dependencies()
Given = Mapping[p.Variable, Dependencies]


def holds_cards(type: t.Type) -> bool:
    return holds_cards(type.element) if type.kind == "list" else type == t.CARD


class Sources:
    def __init__(self, program: p.Program) -> None:
        self._zones, self._tracks = program.zones, program.tracks
        # All that each variable of a phase or action can hold.
        self.variables: dict[p.Variable, Dependencies] = {}
        # For a rule file that is too tangled to follow.
        self.worst = Dependencies(frozenset([""]), frozenset([""]), frozenset([""]))
        self._defines: dict[Hashable, Dependencies] = {}
        self._uses: Counter[p.Routine] = Counter()

    def of(self, value: p.Value, given: Given) -> Dependencies:
        """`given` overrides `variables`."""
        match value:
            case p.Constant() | p.Option() | p.NamedCards():
                return PLAIN
            case p.Local():
                return given.get(value.variable) or self.variables.get(value.variable, PLAIN)
            case p.Zone() | p.Track():
                return self._place(value, given)
            case p.Field():
                return self._from([value.card], given)
            case p.Score():
                return self._from([value.card, value.category], given)
            case p.Operation():
                return self._operation(value, given)
            case p.Conditional():
                both = self.of(value.then, given).either(self.of(value.otherwise, given))
                return both.settled_by(self.of(value.test, given))
            case p.Each() | p.Ranked():
                return self._over_items(value, given)
            case p.Use():
                return self._inside(value.routine, [self.of(a, given) for a in value.arguments])
            case p.Can():
                player = self.of(value.player, given)
                return _decided_by(self._inside(action, [player]) for action in value.actions)
            case _:
                assert_never(value)

    def _from(self, values: Iterable[p.Value | None], given: Given) -> Dependencies:
        return _decided_by(self.of(value, given) for value in values if value)

    def _place(self, place: p.Zone | p.Track, given: Given) -> Dependencies:
        is_zone = isinstance(place, p.Zone)
        which = self._from([place.owner, place.index], given)
        which = which._replace(by_place=is_zone and not which.secrets)
        if (self._zones if is_zone else self._tracks)[place.name].visibility.is_public:
            return which
        name = frozenset([place.name])
        if is_zone:
            return which._replace(secrets=which.secrets | name, origins=name)
        return which.settled_by(Dependencies(name))

    def _operation(self, value: p.Operation, given: Given) -> Dependencies:
        name, operands = value.name, value.operands
        if name in ("somebody", "playing_from"):
            # Everybody sees who acts.
            return PLAIN
        parts = [self.of(operand, given) for operand in operands]
        whole, size = _decided_by(parts), frozenset[str | int]().union(*(x.size for x in parts))
        if _reads_only_size(value):
            return Dependencies(size, size, picks=whole.picks)
        match name, operands:
            case "top" | "first", (p.Zone(name=zone),) if (
                self._zones[zone].visibility.audience == "all"
            ):
                return parts[0]._replace(secrets=size)
        if not holds_cards(value.type):
            return whole
        looked_at = parts[:1] if name in ("without", "without_one", "layoffs") else parts
        origins = frozenset[str | p.Variable]().union(*(part.origins for part in looked_at))
        by_place = name in _BY_PLACE and all(
            part.by_place if holds_cards(operand.type) else not part.secrets
            for operand, part in zip(operands, parts, strict=True)
        )
        size = size if name in _SAME_SIZE or by_place else whole.secrets
        return Dependencies(whole.secrets, size, origins, whole.picks, by_place)

    def _over_items(self, value: p.Each | p.Ranked, given: Given) -> Dependencies:
        items = self.of(value.items, given)
        given = {**given, value.variable: item_of(items)}
        if isinstance(value, p.Ranked):
            return items.settled_by(self._from([key.value for key in value.keys], given))
        each = items
        if value.value:
            each = self.of(value.value, given)
            inner = each.size if value.value.type.kind == "list" else frozenset()
            each = each._replace(size=inner).settled_by(Dependencies(items.size, picks=items.picks))
        return each.settled_by(self._from([value.test], given))

    def _inside(self, routine: p.Routine, arguments: list[Dependencies]) -> Dependencies:
        """Of a define's value, or of whether an action has a legal move."""
        key = routine, *arguments
        if key not in self._defines:
            self._uses[routine] += 1
            if self._uses[routine] > limits.TRACED_USES:
                return self.worst
            given = dict(zip(routine.parameters, arguments, strict=False))
            self._defines[key] = (
                self.of(routine.value, given) if routine.value else self._can(routine, given)
            )
        return self._defines[key]

    def _can(self, action: p.Routine, given: dict[p.Variable, Dependencies]) -> Dependencies:
        parts = []
        for pick in action.picks:
            items = self.of(pick.items, given)
            given[pick.variable] = item_of(items)
            parts += [Dependencies(items.size), self._from(pick.size or (), given)]
        return _decided_by([*parts, self._from([guard.test for guard in action.guards], given)])


def item_of(items: Dependencies) -> Dependencies:
    return items._replace(size=items.secrets)


def _decided_by(parts: Iterable[Dependencies]) -> Dependencies:
    secrets: Secrets = frozenset()
    picks = _NONE
    for part in parts:
        secrets, picks = secrets | part.secrets, picks | part.picks
    return Dependencies(secrets, secrets, picks=picks)


def _reads_only_size(value: p.Operation) -> bool:
    if value.name in ("is", "is not"):
        return any(t.NOTHING in (side.type, side.type.item) for side in value.operands)
    return value.name in ("count", "any", "none")
