"""Numbers every zone and track of one table, counting each player's and each in a row."""

from __future__ import annotations

from typing import Any, NamedTuple

from cardrules.check.program import Slot

# How much of a zone a seat can see.
NONE, TOP, ALL = range(3)


class Place(NamedTuple):
    name: str
    slot: Slot
    # A seat or a team, and a place in the row counting from 0; None where there is no such thing.
    owner: int | None
    position: int | None

    def as_json(self, kind: str) -> dict[str, Any]:
        found: dict[str, Any] = {kind: self.name}
        if self.owner is not None:
            found["seat" if self.slot.part.owner == "player" else "team"] = self.owner
        if self.position is not None:
            found["row"] = self.position
        return found


class Shelf:
    """All the zones, or all the tracks."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.places: list[Place] = []
        self.start: dict[str, int] = {}
        self.row: dict[str, int | None] = {}
        self.owners: dict[str, int | None] = {}

    def add(self, name: str, slot: Slot, owners: int | None, row: int | None) -> None:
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
