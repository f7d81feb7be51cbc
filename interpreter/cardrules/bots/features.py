"""Chooses a decision's inputs. It goes by types and by what the survey saw, and never by names.

All that a seat can see is a candidate, with the other seats counted from its own, so that every
seat shares one network. A candidate is dropped if it never varied, or only as an earlier one did.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from cardrules.bots.card_columns import CLASS, FACE, KIND, LEVEL, STRENGTH, CardColumns, nodes_under
from cardrules.bots.inputs import BY_PICK, Input, Inputs, Reading
from cardrules.bots.survey import Survey, Visit
from cardrules.ir import program as p
from cardrules.runtime.layout import ALL, NONE, Place, PlaceTable

# The most vectors that are usually on at once, for the table and for one pick.
MOST_FOR_TABLE, MOST_FOR_PICK = 30, 7
# An input with more values than the first of these has only the second many edges.
MOST_VALUES, QUANTILES = 26, 12
# Longer rows are left out, as are zones that usually hold more cards.
LONGEST_ROW, MOST_CARDS = 8, 20


class Spot(NamedTuple):
    """A zone or a track, and how many seats or teams along from the mover its owner is."""

    number: int
    place: Place
    away: int | None
    sight: int


def secret_actions(cards: CardColumns) -> set[p.Routine]:
    """Those chosen inside `together`, where nobody may see what the others have just done."""
    blocks = [node for node in cards.nodes if isinstance(node, p.Together)]
    choices = [node for node in nodes_under(blocks) if isinstance(node, p.Choose)]
    return {action for choice in choices for action in choice.actions}


def unsettled_names(cards: CardColumns) -> set[str]:
    """The zones and tracks that the others may be changing inside `together`."""
    blocks = [node for node in cards.nodes if isinstance(node, p.Together)]
    lines = [*blocks, *(line for action in secret_actions(cards) for line in action.body)]
    return {node.name for node in nodes_under(lines) if isinstance(node, p.Zone | p.Track)}


class Candidates:
    """Those of one seat, the most telling first. Every seat lists the same kinds in one order."""

    def __init__(self, cards: CardColumns, survey: Survey, seat: int, unsettled: set[str]) -> None:
        self.cards, self.survey, self.seat, code = cards, survey, seat, cards.code
        self._unsettled = unsettled
        self.zones, self.tracks = self._spots(code.zones), self._spots(code.tracks)
        self.tracks = [spot for spot in self.tracks if spot.sight and self._track(spot)]
        shown = [spot for spot in self.zones if spot.sight == ALL]
        self.pile = tuple(spot.number for spot in shown if spot.place.name == cards.pile)
        self.shown = [spot for spot in shown if spot.number not in self.pile]
        self.hand = tuple(
            x.number for x in self.shown if x.away == 0 and not x.place.slot.visibility.is_public
        )
        self.seats = {who: (who - seat) % code.players for who in code.everyone}

    def _spots(self, table: PlaceTable) -> list[Spot]:
        code, found = self.cards.code, []
        for number, place in enumerate(table.places, table.first):
            own = code.team_of[self.seat] if place.slot.owner == "team" else self.seat
            owners = table.owners[place.name] or 1
            away = None if place.owner is None else (place.owner - own) % owners
            is_mine = away == 0 and place.slot.owner == "player"
            # A name with a dot is one of the engine's own.
            is_usable = "." not in place.name and (table.row[place.name] or 0) <= LONGEST_ROW
            if is_usable and (is_mine or place.name not in self._unsettled):
                found.append(Spot(number, place, away, code.sight_of(place, self.seat)))
        return sorted(found, key=lambda spot: 0.5 if spot.away is None else spot.away)

    def _track(self, spot: Spot) -> Reading | None:
        name, kind = spot.place.name, spot.place.slot.type.kind
        reading = Reading("track", spot.number)
        if kind == "player":
            players = self.cards.code.players
            return reading._replace(codes={x: (x - self.seat) % players for x in range(players)})
        if kind in ("word", "category"):
            words = sorted(self.survey.held[name], key=str)
            return reading._replace(codes={x: n for n, x in enumerate(words)}) if words else None
        # A number that stays the same all through a deal, such as the score, tells little.
        is_count = kind in ("number", "list") and name in self.survey.lively
        return reading if is_count or kind == "truth" else None

    def _alike(self, held: set[Any]) -> Iterator[tuple[int, dict[Any, int]]]:
        """The columns whose values these seem to be, each with the codes of its words."""
        for column, codes in self.cards.words.items():
            if 2 * len(held & codes.keys()) > max(len(held), 2):
                yield column, codes
        for column, numbers in self.cards.numbers.items():
            if held - {0} <= numbers and 2 * len(held) > len(numbers) > 2:
                yield column, {}

    def _card_tracks(self) -> Iterator[tuple[int, Reading]]:
        for spot in self.tracks:
            if not spot.away and spot.place.slot.type.kind in ("number", "word"):
                for column, codes in self._alike(self.survey.held[spot.place.name]):
                    yield column, Reading("track", spot.number, codes=codes)

    def _of_player(self, via: int) -> Iterator[Reading]:
        """The sizes of the zones, and the open numbers, of the player that `via` gives."""
        code = self.cards.code
        for spot in self.zones + self.tracks:
            name, slot, _, position = spot.place
            is_zone = slot.type.is_zone
            is_open = is_zone or (slot.type.kind == "number" and slot.visibility.is_public)
            is_settled = slot.owner == "player" and name not in self._unsettled
            if spot.away == 0 and position is None and is_open and is_settled:
                source: Any = "size" if is_zone else "track"
                yield Reading(source, spot.number - self.seat, via=via, span=range(code.players))

    def _numbers(self) -> list[Reading]:
        near = (x for x in self.tracks if not x.away and x.place.slot.type.kind == "number")
        return [Reading("track", spot.number) for spot in near if spot.place.position is None]

    def for_table(self) -> Iterator[Input]:
        yield Input("each", zones=self.hand, column=CLASS)
        yield Input("each", zones=self.pile, column=KIND)
        for spot in self.zones:
            if spot.number in self.pile and spot.away:
                top = Reading("top", spot.number, STRENGTH)
                yield Input("above", top, zones=self.pile, column=STRENGTH)
        for column, reading in self._card_tracks():
            yield Input("same", reading, zones=self.hand, column=column)
        for spot in self.tracks:
            held, size = (
                self.survey.held[spot.place.name],
                self.cards.code.tracks.row[spot.place.name],
            )
            is_row = spot.place.position == 0 and spot.place.slot.type.kind == "number"
            # Such as dice, where what counts is how many show each number.
            for value in (
                sorted(held) if is_row and not spot.away and len(held) <= LONGEST_ROW else ()
            ):
                row = tuple(range(spot.number, spot.number + (size or 0)))
                yield Input("same", Reading("fixed", value), zones=row, column=-1)
        yield from self._plain(lambda away: not away)
        own = [x for x in self.tracks if x.away == 0 and x.place.slot.type.kind == "number"]
        for one, other in combinations(own[:3], 2):
            yield Input("gap", Reading("track", one.number), Reading("track", other.number))
        for spot in self.tracks:
            if spot.place.slot.type.kind == "player" and spot.away is None and not self.pile:
                yield from (Input("gap", each) for each in self._of_player(spot.number))
        yield from self._plain(bool)
        others = (spot.number for spot in self.shown if spot.number not in self.hand)
        yield from (Input("each", zones=(number,), column=CLASS) for number in others)

    def _plain(self, is_wanted: Any) -> Iterator[Input]:
        for spot in self.tracks:
            if is_wanted(spot.away) and spot.place.name not in self.cards.context:
                yield Input("gap", self._track(spot) or Reading())
        for spot in self.zones:
            if (
                is_wanted(spot.away)
                and spot.number not in self.pile
                and not (self.pile and spot.away)
            ):
                yield Input("gap", Reading("size", spot.number))
                is_sorted_hand = spot.number in self.hand and spot.place.slot.is_sorted
                if spot.sight != NONE and not spot.away and not is_sorted_hand:
                    top = Reading("top", spot.number, LEVEL)
                    yield Input("gap", top)
                    for column in self.cards.words if spot.number not in self.hand else ():
                        top = top._replace(column=column)
                        yield Input("same", top, zones=self.hand, column=column)

    def for_pick(self, kind: str, picked: set[Any]) -> Iterator[Input]:
        """`picked` is what the survey saw on offer."""
        if kind in ("card", "cards"):
            yield from self._for_card()
        elif kind == "player":
            yield Input("gap", Reading("pick", codes=self.seats))
            yield from (Input("gap", each) for each in self._of_player(BY_PICK))
        elif kind in ("number", "truth"):
            yield Input("gap", Reading("pick"))
            yield from self._in_rows(picked)
            yield from (Input("gap", Reading("pick"), each) for each in self._numbers())
        elif kind in ("word", "category") and picked:
            codes = {word: number for number, word in enumerate(sorted(picked, key=str))}
            yield Input("gap", Reading("pick", codes=codes))
        for column, codes in self._alike(picked) if kind in ("word", "number") else ():
            yield Input("same", Reading("pick", codes=codes), zones=self.hand, column=column)

    def _in_rows(self, picked: set[Any]) -> Iterator[Input]:
        """A number may pick a place in a row, such as a column or a die, or a value in one."""
        code = self.cards.code
        for spot in self.zones + self.tracks:
            name, slot, _, position = spot.place
            if position != 0 or spot.away:
                continue
            size = (code.zones if slot.type.is_zone else code.tracks).row[name] or 0
            span, row = range(1, 1 + size), tuple(range(spot.number, spot.number + size))
            first = Reading("size", spot.number) if slot.type.is_zone else self._track(spot)
            at = (first or Reading())._replace(via=BY_PICK, span=span)
            yield Input("gap", at if picked <= set(span) else Reading())
            if slot.type.kind == "number":
                yield Input(
                    "same", at if picked == set(span) else Reading("pick"), zones=row, column=-1
                )

    def _for_card(self) -> Iterator[Input]:
        def own(column: int) -> Reading:
            return Reading("pick", column=column)

        yield from (Input("gap", own(column)) for column in (KIND, LEVEL))
        yield Input("above", own(STRENGTH), zones=self.pile, column=STRENGTH)
        if not self.pile:
            yield Input("gap", own(FACE))
            for column, reading in self._card_tracks():
                yield Input("gap", own(column), reading)
        fields = [*self.cards.words, *self.cards.numbers][:3]
        for column in fields[:1] if self.pile else fields:
            yield Input("same", own(column), zones=self.hand, column=column)
        yield Input("above", own(STRENGTH), zones=self.hand, column=STRENGTH)
        for spot in self.zones:
            if spot.away is None and spot.sight != NONE:
                yield Input("gap", own(LEVEL), Reading("top", spot.number, LEVEL))
                for column in fields if spot.sight == ALL else ():
                    yield Input("same", own(column), zones=(spot.number,), column=column)


class Chooser:
    """Keeps the candidates that tell something, and gives them vectors, counted in `size`."""

    def __init__(self, cards: CardColumns) -> None:
        self.cards, self.size = cards, 0
        start = cards.code.tracks.start
        self.context = [
            (Reading("track", start[name], codes={x: n for n, x in enumerate(words)}), len(words))
            for name, words in cards.context.items()
        ]

    def vectors(self, count: int) -> int:
        """The first of so many new ones."""
        self.size += count
        return self.size - count

    def choose(
        self, by_seat: Iterable[Iterable[Input]], cases: Sequence[tuple[Visit, Any]], most: int
    ) -> list[list[Input]]:
        """For each seat. A case is a visit to the decision, with something that could be picked."""
        lists = [list(each) for each in by_seat]
        shapes = [[(x.kind, x.reading.source, x.less.source) for x in each] for each in lists]
        chosen: list[list[Input]] = [[] for _ in lists]
        if any(shape != shapes[0] for shape in shapes):
            # Seats that see different things cannot share their vectors.
            return [
                self.choose([own] * len(lists), cases, most)[seat] for seat, own in enumerate(lists)
            ]
        tables = [(visit, self._columns(visit), pick) for visit, pick in cases]
        patterns, room = {(0,) * len(cases)}, float(most)
        for alike in zip(*lists, strict=True):
            if room < 1:
                break
            if alike[0].kind == "each":
                readers = [Inputs([each]).of_table for each in alike]
                held = [readers[x.seat](x.zones, x.values, own) for x, own, _ in tables]
                cost, found = sum(map(len, held)) / max(len(held), 1), list(map(str, held))
            else:
                measures = [each.measurer() for each in alike]
                sizes = [
                    measures[x.seat](x.zones, x.values, own, [pick])[0] for x, own, pick in tables
                ]
                cost, found = 1, list(map(str, sizes))
            firsts: dict[str, int] = {}
            pattern = tuple(firsts.setdefault(each, place) for place, each in enumerate(found))
            if pattern in patterns or cost > min(room, MOST_CARDS):
                continue
            room -= cost
            edges: tuple[int, ...] = ()
            if alike[0].kind == "each":
                count = 1 + max(max(x[alike[0].column]) for x in self.cards.by_context)
            else:
                patterns.add(pattern)
                edges = self._edges(alike[0], sorted(x for x in sizes if x is not None))
                count = 2 + len(edges)
            first = self.vectors(count)
            for own, each in zip(chosen, alike, strict=True):
                own.append(each._replace(first=first, edges=edges))
        return chosen

    def _columns(self, visit: Visit) -> Any:
        context = 0
        for reading, size in self.context:
            context = context * size + (reading.codes.get(visit.values[reading.place]) or 0)
        return self.cards.by_context[context]

    def _edges(self, input: Input, sizes: list[int]) -> tuple[int, ...]:
        if input.kind == "gap" and input.less.source == "fixed":
            if (column := input.reading.column) >= 0:
                return tuple(range(1, 1 + max(max(x[column]) for x in self.cards.by_context)))
            if input.reading.codes:
                return tuple(range(1, len(input.reading.codes)))
        least, span = sizes[0], sizes[-1] - sizes[0]
        if span < MOST_VALUES:
            # Good play may go further than random play did.
            return tuple(range(least + 1, least + 1 + min(2 * span, MOST_VALUES)))
        return tuple(sorted({sizes[len(sizes) * n // QUANTILES] for n in range(1, QUANTILES)}))
