"""One table as plain data: its players, its cards as numbers, and each zone and track numbered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardrules.decks.deck import Deck
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.program import ALL, NONE, TOP
from cardrules.melds.solver import Melds, Solver
from cardrules.runtime.columns import Columns

__all__ = ["ALL", "NONE", "TOP", "Layout", "Place", "PlaceTable"]


class Place(NamedTuple):
    name: str
    slot: p.Slot
    # A seat or a team, and a place in the row counting from 0; None where there is no such thing.
    owner: int | None
    position: int | None

    def as_json(self, kind: str) -> dict[str, Any]:
        found: dict[str, Any] = {kind: self.name}
        if self.owner is not None:
            found["seat" if self.slot.owner == "player" else "team"] = self.owner
        if self.position is not None:
            found["row"] = self.position
        return found


class PlaceTable:
    """All the zones, or all the tracks, numbered from `first`."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.places: list[Place] = []
        self.start: dict[str, int] = {}
        self.row: dict[str, int | None] = {}
        self.owners: dict[str, int | None] = {}

    def add(self, name: str, slot: p.Slot, owners: int | None, row: int | None) -> None:
        self.start[name] = self.first + len(self.places)
        self.row[name], self.owners[name] = row, owners
        for owner in [None] if owners is None else range(owners):
            for position in [None] if row is None else range(row):
                self.places.append(Place(name, slot, owner, position))

    def __getitem__(self, index: int) -> Place:
        return self.places[index - self.first]

    def by_name(self, contents: list[Any]) -> dict[str, Any]:
        """One entry a place, nested as a view has it: by name, then owner, then row."""
        named = {}
        flat = iter(contents)
        for name, owners in self.owners.items():
            row = self.row[name]
            each = [
                next(flat) if row is None else [next(flat) for _ in range(row)]
                for _ in range(owners or 1)
            ]
            named[name] = each if owners else each[0]
        return named


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    """`setup.py` fills it in by stages, since later parts are worked out from earlier ones."""

    program: p.Program
    deck: Deck
    options: Mapping[str, p.OptionValue]
    deck_size: int
    card_ids: list[str]
    card_numbers: dict[str, int]
    columns: Columns
    players: int
    everyone: list[int]
    team_of: list[int]
    zones: PlaceTable
    tracks: PlaceTable
    # For each zone that is sorted by keys, each card's place in that order.
    ranks: dict[str, list[int]]
    # The table before play. A library has no full zone, so its cards wait in an extra, last one.
    first_zones: list[list[int]]
    first_values: list[Any]

    def sight_of(self, place: Place, seat: int) -> int:
        """How much of a zone or a track the seat sees: NONE, TOP or ALL."""
        team, owner = self.team_of[seat], place.owner
        if place.slot.owner == "team":
            return place.slot.visibility.sight(owner == team, owner == team)
        is_teammate = owner is not None and self.team_of[owner] == team
        return place.slot.visibility.sight(owner == seat, is_teammate)

    def sight(self, seat: int) -> list[int]:
        """That of each zone, and of the extra one."""
        return [*(self.sight_of(place, seat) for place in self.zones.places), NONE]

    def order(self, type: t.Type) -> Callable[[int], int] | None:
        """The key that keeps a sorted zone sorted: `int` for the deck's own order."""
        slot = self.program.zones.get(type.name) if type.is_zone else None
        if slot is None or not slot.is_sorted:
            return None
        return self.ranks[slot.name].__getitem__ if slot.name in self.ranks else int

    def sort_zones(self, zones: list[list[int]]) -> None:
        """Puts back in order those that are kept sorted."""
        for cards, place in zip(zones, self.zones.places, strict=False):
            if place.slot.is_sorted:
                cards.sort(key=self.order(place.slot.type))

    def column(self, name: str) -> list[Any]:
        return self.columns[name]

    def scores_by_category(self, signed: bool) -> dict[str, list[Any]]:
        return self.columns.scores(signed)

    def solver(self, cost: str) -> Solver:
        return self.columns.solver(cost)

    @property
    def melds(self) -> Melds:
        return self.columns.melds

    @property
    def alike(self) -> list[int]:
        """For each card, the first that has the same name and fields, and the same rules."""
        return self.columns.alike

    @property
    def always_alike(self) -> list[int]:
        """The same, unless play can mark one copy and not another. Then no two are alike."""
        return list(range(self.deck_size)) if self.program.marks else self.alike
