"""A seat's memory of play that a secret has steered, and that the seat could not follow.

    move top(my.depth, stock) to lifted     A rival cannot work out how many. It *veils* both zones:
    move held to stock                      it loses track of their cards, and is told nothing of
    move lifted to stock                    what moves in and out of sight there.
    choose …                                Then it counts the zones: "From held to stock: A♠".

While such a fork runs, the seat is *blind*. It veils all that any way could change, so what it
remembers is the same whichever way play went.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardrules.base.masks import mask_of
from cardrules.compiler.queries import evaluate
from cardrules.facts.openness import Fork, Openness, Watch
from cardrules.facts.openness.sources import holds_cards
from cardrules.ir import program as p
from cardrules.knowledge import events
from cardrules.knowledge.memory import Memory, Transfer
from cardrules.knowledge.working_out import UNKNOWN, Blank, KnownTable, Snapshot, items_of
from cardrules.runtime.layout import ALL, TOP, Layout, PlaceTable

Zones = Sequence[Sequence[int]]


class OpenFork(NamedTuple):
    """One whose ways may not have met again. Once it has run, they may still be out of step."""

    fork: Fork
    is_running: bool
    # How many moves had been made, and how many were under way.
    since: int
    depth: int
    zones: frozenset[int]
    tracks: Mapping[int, tuple[Any, ...]]
    # The only player whom it asks, if there is just one.
    asked: int | None
    # The match's values as it began, and the variables that the seat did not know then.
    values: list[Any]
    unknown: frozenset[p.Variable]


class Doubts(NamedTuple):
    forks: tuple[OpenFork, ...] = ()
    # The variables that the seat does not know, each with how many moves had been made by then.
    variables: Mapping[p.Variable, int] = {}
    # How many had been made when it last could not follow some cards or secret tracks.
    veiled_at: int | None = None


class _Veil(NamedTuple):
    """Zones among which cards move unseen."""

    # Each, with its size as the seat last counted it.
    sizes: Mapping[int, int]
    # The cards that it has seen leave, with their zones.
    gone: tuple[tuple[int, int], ...] = ()


class DoubtingMemory(Memory):
    """All that it adds is replaced, never changed."""

    doubts = Doubts()
    _veils: tuple[_Veil, ...] = ()
    # How many moves are under way: the lines of each are heard, wherever it was offered.
    _depth = 0
    # What it knows at the line that is running, and whether it can tell which places that takes.
    _known: KnownTable | None = None
    _can_place = False

    @property
    def is_blind(self) -> bool:
        forks = self.doubts.forks
        return bool(forks) and any(x.is_running and x.depth == self._depth for x in forks)

    @property
    def is_veiled(self) -> bool:
        """If so the true table, even the size of a zone, is not for this seat to see."""
        return bool(self._veils) or self.is_blind

    def work_out(self, value: p.Value) -> Any:
        """One of the secret values of the line that is running."""
        return self._known.work_out(value) if self._known else UNKNOWN

    def knows(self, value: p.Value) -> bool:
        return self._known is not None and self._known.knows(value)

    # Lines that the tracker watches

    def reach(self, watch: Watch, true: Snapshot, found: Openness, clock: int) -> None:
        zones = {zone for veil in self._veils for zone in veil.sizes if self.sight[zone] != ALL}
        unknown = watch.secret.intersection(self.doubts.variables)
        self._known = KnownTable(true, self.hidden, zones, self.masked, unknown)
        self._can_place = False
        earliest = min([clock, *(self.doubts.variables[variable] for variable in unknown)])
        if watch.fork and not self.is_blind:
            if all(map(self._can_follow, watch.fork.tests)):
                self._can_place = True
            else:
                self._open(watch.fork, true, earliest)
        for variable, values in watch.bindings:
            secret = (each for each in values or () if id(each) in found.secret_values)
            is_known = values is not None and not self.is_blind and all(map(self.knows, secret))
            self.bind(variable, None if is_known else earliest)

    def _can_follow(self, test: p.Value) -> bool:
        items = list(items_of(self.work_out(test)))
        if not holds_cards(test.type):
            return not any(isinstance(each, Blank) for each in items)
        # To know a card's face is not to know where it lies.
        return not any(x is UNKNOWN or (type(x) is int and self.hidden >> x & 1) for x in items)

    def bind(self, variable: p.Variable, unknown_since: int | None) -> None:
        variables = {v: since for v, since in self.doubts.variables.items() if v is not variable}
        if unknown_since is not None:
            variables[variable] = unknown_since
        self.doubts = self.doubts._replace(variables=variables)

    def _open(self, fork: Fork, true: Snapshot, clock: int) -> None:
        code, doubts = true.code, self.doubts
        zones = frozenset(self._places(fork, code.zones))
        tracks = [n for n in self._places(fork, code.tracks) if n not in self.tracks_in_sight]
        asked = [UNKNOWN if each is None else self.work_out(each) for each in fork.asked]
        opened = OpenFork(
            fork,
            not fork.is_told_by_move,
            clock,
            self._depth,
            zones,
            {track: choices_of(code, track) for track in tracks},
            asked[0] if len(asked) == 1 and type(asked[0]) is int else None,
            true.values,
            frozenset(doubts.variables),
        )
        # One that is still out of step stands for this one too.
        same = next((x for x in doubts.forks if x.fork is fork and x[3:7] == opened[3:7]), opened)
        forks = [x for x in doubts.forks if x is not same]
        forks.append(same._replace(is_running=opened.is_running))
        variables = dict.fromkeys(fork.variables, clock) | dict(doubts.variables)
        veiled_at = clock if zones or tracks else doubts.veiled_at
        self.doubts = Doubts(tuple(forks), variables, veiled_at)
        self._veil({zone: len(true.zones[zone]) for zone in zones}, true.zones)
        for track, possible in opened.tracks.items():
            self.note_secret(track, possible)

    def _places(self, fork: Fork, table: PlaceTable) -> list[int]:
        owners = [(name, owner and self.work_out(owner)) for name, owner in fork.places]
        return [
            number
            for number, place in enumerate(table.places, table.first)
            if any(
                name == place.name and (type(owner) is not int or owner == place.owner)
                for name, owner in owners
            )
        ]

    def meet(self, ends: tuple[int, ...]) -> None:
        """The ways of the forks that end at one of these lines or phases meet again."""
        self._can_place, forks = False, []
        for each in self.doubts.forks:
            if each.is_running and each.fork.end in ends and each.depth == self._depth:
                self._forget_tracks(each)
                if each.fork.is_even or not each.fork.actions:
                    continue
                each = each._replace(is_running=False)
            forks.append(each)
        self.doubts = self.doubts._replace(forks=tuple(forks))

    def _forget_tracks(self, opened: OpenFork) -> None:
        self.masked = self.masked | dict.fromkeys(opened.tracks)
        self.unknown = self.unknown | dict(opened.tracks)

    def hear_move(self, seat: int, action: str, rivals: Iterable[str]) -> None:
        """`rivals` are the actions that are ever offered beside this one.

        A move that could not have been asked for inside a fork shows that its ways are in step.
        """
        self._depth += 1

        def is_settled(each: OpenFork) -> bool:
            is_outside = each.fork.actions.isdisjoint([action, *rivals])
            return not each.is_running and (is_outside or each.asked not in (None, seat))

        forks = tuple(each for each in self.doubts.forks if not is_settled(each))
        self.doubts = self.doubts._replace(forks=forks)

    def resume(self, zones: Zones) -> None:
        """A move's own lines are over, and play goes on from where it was offered."""
        self._depth -= 1
        for each in self.doubts.forks:
            if each.depth == self._depth:
                self._veil({zone: len(zones[zone]) for zone in each.zones}, zones)
                self._forget_tracks(each)

    # Veiled zones

    def _veil(self, sizes: Mapping[int, int], zones: Zones) -> _Veil:
        """Joins these zones in one veil, with any that they share one with."""
        joining = [veil for veil in self._veils if not veil.sizes.keys().isdisjoint(sizes)]
        veil = _Veil(dict(sizes))
        for each in joining:
            veil = _Veil({**veil.sizes, **each.sizes}, veil.gone + each.gone)
        if sizes:
            self._veils = (*(each for each in self._veils if each not in joining), veil)
            self._look_through(veil, zones)
        return veil

    def _look_through(self, veil: _Veil, zones: Zones) -> None:
        """All that is out of sight is mixed up, and what has come into sight came from there."""
        showing, covered = list[int](), list[int]()
        for zone in sorted(veil.sizes):
            cut = {ALL: len(zones[zone]), TOP: 1}.get(self.sight[zone], 0)
            showing += zones[zone][:cut]
            covered += zones[zone][cut:]
        self.mix(covered + [card for card in showing if self.hidden >> card & 1])
        self.see(showing)

    def _is_under_veil(self, zones: Iterable[int]) -> bool:
        return self.is_blind or any(zone in veil.sizes for veil in self._veils for zone in zones)

    def follow(self, transfers: Sequence[Transfer], zones: Zones, is_gathering: bool) -> None:
        """One move of cards, or the two of a swap. `zones` are as it has left them."""
        touched = [zone for each in transfers for zone in (each.target, *each.source_zones)]
        if self._veils and is_gathering and not self.is_blind:
            veiled = {zone for veil in self._veils for zone in veil.sizes}
            sources = tuple(sorted(veiled.union(transfers[0].source_zones)))
            self._veils = ()
            self.transfer(transfers[0]._replace(source_zones=sources))
        elif self._is_under_veil(touched):
            self._follow_veiled(transfers, {zone: len(zones[zone]) for zone in touched}, zones)
        else:
            placed = [
                each._replace(by_place=each.by_place or self._can_place) for each in transfers
            ]
            self.move_cards(placed)

    def _follow_veiled(
        self, transfers: Sequence[Transfer], sizes: dict[int, int], zones: Zones
    ) -> None:
        for each in transfers:
            sizes[each.target] -= len(each.cards)
            for source in each.sources:
                sizes[source.zone] += len(source.taken)
        gone = [
            (source.zone, self.names.of(card))
            for each in transfers
            for source in each.sources
            for card in source.taken
            if self.sight[source.zone] == ALL != self.sight[each.target]
        ]
        veil = self._veil(sizes, zones)
        covered = {zone for zone in veil.sizes if self.sight[zone] != ALL}
        for each in (each for each in transfers if self.sight[each.target] == ALL and each.cards):
            sources = set(each.source_zones)
            sources |= covered if sources & covered else set()
            names = tuple(map(self.names.of, each.cards))
            self.tell(events.CardsWent(names, tuple(sorted(sources)), each.target))
            self.look_again(each)
        self._veils = (*self._veils[:-1], veil._replace(gone=(*veil.gone, *gone)))

    def follow_shuffle(self, zone: int, cards: tuple[int, ...], zones: Zones) -> None:
        if not self._is_under_veil([zone]):
            self.shuffle(zone, cards)
            return
        self._veil({zone: len(cards)}, zones)
        if self.sight[zone] == ALL:
            self.tell(events.Shuffled(zone))

    def is_shuffle_seen(self, zone: int) -> bool:
        return not self._is_under_veil([zone])

    def follow_show(self, zones: Zones) -> None:
        """A card that was shown in a veiled zone is lost again: its place would tell too much."""
        for veil in self._veils:
            self._look_through(veil, zones)

    def count(self, zones: Zones) -> None:
        """At a decision the seat counts the veiled zones, and is told what has changed in all."""
        for each in self.doubts.forks:
            if each.depth == self._depth:
                self._forget_tracks(each)
        veils, self._veils = self._veils, ()
        for sizes, gone in veils:
            covered = [zone for zone in sorted(sizes) if self.sight[zone] != ALL]
            sources = {zone for zone in covered if len(zones[zone]) < sizes[zone]}
            sources.update(zone for zone, _ in gone)
            holding = [zone for zone in covered if zones[zone]]
            for zone in (zone for zone in covered if len(zones[zone]) > sizes[zone]):
                gained = len(zones[zone]) - sizes[zone]
                here = self.names.of_mask(mask_of(zones[zone])) if not holding[1:] else 0
                known = sorted({name for _, name in gone if here >> name & 1})[:gained]
                cards = (*known, *[None] * (gained - len(known)))
                self.tell(events.CardsWent(cards, tuple(sorted(sources)), zone))


class RefereesMemory(DoubtingMemory):
    """It is in no doubt, even of lots."""

    def reach(self, watch: Watch, true: Snapshot, found: Openness, clock: int) -> None:
        pass

    def knows(self, value: p.Value) -> bool:
        return True


def choices_of(code: Layout, track: int) -> tuple[Any, ...]:
    choices = code.tracks[track].slot.choices
    return tuple(evaluate(code, choices)) if choices else ()
