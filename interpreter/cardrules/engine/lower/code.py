"""One game lowered for one deck, one set of options and one number of players."""

from __future__ import annotations

import ast
from bisect import insort
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from cardrules import limits
from cardrules.cards.deck import Deck
from cardrules.cards.melds import Melds, Shape, Solver
from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.check.blame import traced
from cardrules.engine import faults, layout, lists, verbs
from cardrules.engine.lower.actions import Actions
from cardrules.engine.lower.assembly import Assembly, Function
from cardrules.engine.lower.inlining import Inliner
from cardrules.engine.lower.statements import Statements
from cardrules.engine.lower.steps import Steps
from cardrules.engine.lower.values import Values
from cardrules.problems import Problem, RulesError, Span, refusal
from cardrules.syntax import nodes
from cardrules.tree import walk

# All that lowered code can name. It has no other built-ins.
_RUNTIME: dict[str, Any] = {
    name: function
    for module in (lists, verbs)
    for name, function in vars(module).items()
    if getattr(function, "__module__", None) == module.__name__
} | {known.__name__: known for known in (len, min, max, int, sorted, ValueError)}
_RUNTIME["insort"] = insort


class _Idle:
    """Stands in for the match while values are worked out before play."""

    fuel = limits.STEPS


class Code:
    def __init__(
        self, program: p.Program, deck: Deck, options: Mapping[str, p.OptionValue], players: int
    ) -> None:
        self.program, self.deck, self.options, self.players = program, deck, options, players
        self.deck_size = len(deck.cards)
        self.card_ids = [card.id for card in deck.cards]
        self.card_numbers = {id: number for number, id in enumerate(self.card_ids)}
        self.everyone = list(range(players))
        self.narrows = any(
            isinstance(line, p.Among) and line.span != routine.body[0].span
            if routine.kind == "ending"
            else isinstance(line, p.Among)
            for routine in program.routines
            for line in walk(*routine.body)
        )
        tables = {
            "EVERYONE": self.everyone,
            "NEXT": [*self.everyone[1:], 0],
            "SEATS_FROM": [lists.seats_from(self.everyone, seat) for seat in self.everyone],
            "DECK": list(range(self.deck_size)),
            "CATEGORIES": list(deck.categories),
        }
        self.assembly = Assembly(_RUNTIME | tables, program.rules.source.at())
        self.inliner, self.actions, self.flow = Inliner(), Actions(self), Steps(self)
        self.steps, self.offers = self.flow.steps, self.flow.offers
        # The match's values: who is playing, then the tracks, then what phases must remember.
        self.blank: list[Any] = [self.everyone]
        self.slots: dict[p.Variable, int] = {}
        self.zones, self.tracks = layout.Shelf(0), layout.Shelf(1)
        self.team_of = self.everyone
        self._names: dict[object, str] = {}
        self._columns: dict[str, list[Any]] = {}
        self._solvers: dict[str, Solver] = {}
        self._orders: dict[str, lists.Key] = {}
        self._scores: dict[bool, dict[str, list[Any]]] = {}
        self._functions: dict[int, tuple[object, Function]] = {}

    @contextmanager
    def blaming(self, span: Span) -> Iterator[None]:
        try:
            yield
        except faults.CAUGHT as error:
            raise RulesError([self.problem(error, span)]) from None

    def problem(self, error: BaseException, span: Span) -> Problem:
        return traced(self.program.rules, faults.problem_from(error, self.assembly.spans, span))

    def function(self, value: p.Value | p.Text, *parameters: p.Variable) -> Function:
        """A function of the match, its zones, its values and these parameters."""
        if id(value) not in self._functions:
            lower, out = Values(self), self.assembly
            result = lower.text(value) if isinstance(value, p.Text) else lower(value)
            body = out.lines(value.span, "return _0", result)
            names = list(map(self.local_name, parameters))
            self._functions[id(value)] = (
                value,
                out.define(value.span, out.fresh("value"), names, body),
            )
        return self._functions[id(value)][1]

    def before_play(self, value: p.Value | p.Text) -> Any:
        if isinstance(value, p.Constant):
            return value.value
        with self.blaming(value.span):
            return self.function(value)(_Idle(), [], self.blank)

    def count_of(self, value: p.Value, what: str, fewest: int, most: int) -> int:
        count = self.before_play(value)
        if count is None or count != int(count) or not fewest <= count <= most:
            advice = f"make it a whole number from {fewest} to {most}"
            raise refusal("limit", f"there cannot be {count} {what}", value.span, advice)
        return int(count)

    def seat_teams(self) -> None:
        teams = self.program.teams
        count = self.count_of(teams, "teams", 1, self.players) if teams else self.players
        self.team_of = [seat % count for seat in self.everyone]
        members = [self.everyone[team::count] for team in range(count)]
        self.assembly.namespace.update(
            TEAMS=list(range(count)), TEAM_OF=self.team_of, MEMBERS=members
        )

    @cached_property
    def first_step(self) -> int:
        """Lays out the table and lowers play itself, which nothing before play has needed."""
        owners = {"table": None, "player": self.players, "team": max(self.team_of) + 1}
        for shelf, slots in ((self.zones, self.program.zones), (self.tracks, self.program.tracks)):
            for name, slot in slots.items():
                row = self.count_of(slot.row, "in a row", 0, limits.ROW_SIZE) if slot.row else None
                shelf.add(name, slot, owners[slot.part.owner], row)
                if len(shelf.places) > limits.PLACES:
                    message = f"this table has more than {limits.PLACES:,} zones or tracks"
                    raise refusal("limit", message, slot.part.span, "use fewer, or shorter rows")
        for place in self.tracks.places:
            start, is_list = place.slot.start, place.slot.type.kind == "list"
            self.blank.append(self.before_play(start) if start else [] if is_list else None)
        play = self.program.play
        span = play.span if play else self.program.rules.source.at()
        with self.blaming(span):
            return self.flow.entry(
                span, play.body if play else (), "no_ending()" if play else "return 0"
            )

    @cached_property
    def first_zones(self) -> list[list[int]]:
        """The cards before play. A library has no full zone, so they wait in one with no name."""
        zones: list[list[int]] = [[] for _ in self.zones.places]
        full = [
            place.slot for place in self.zones.places if getattr(place.slot.part, "starts_full", 0)
        ]
        cards = sorted(range(self.deck_size), key=self.order(full[0].type) if full else None)
        if full:
            zones[self.zones.start[full[0].type.name]] = cards
        return zones if full else [*zones, cards]

    def sight(self, seat: int) -> list[int]:
        """How much of each zone the seat sees. This alone decides it, for everything."""
        sights = []
        for place in self.zones.places:
            part = place.slot.part
            assert isinstance(part, nodes.Zone)
            owns = place.owner == (self.team_of[seat] if part.owner == "team" else seat)
            sees = part.seen_by == "all" or (part.seen_by == "owner" and owns)
            sights.append(layout.NONE if not sees else layout.TOP if part.top_only else layout.ALL)
        return [*sights, layout.NONE]

    def new_slot(self) -> int:
        self.blank.append(None)
        return len(self.blank) - 1

    def local_name(self, variable: p.Variable) -> str:
        if variable not in self._names:
            self._names[variable] = self.assembly.fresh("x")
        return self._names[variable]

    def variable(self, variable: p.Variable, span: Span) -> ast.expr:
        if variable in self.slots:
            return self.assembly.value(span, "v[_0]", self.slots[variable])
        return self.assembly.value(span, "_0", self.local_name(variable))

    def define(self, routine: p.Routine) -> str:
        if routine not in self._names:
            value, out = self.inliner.body(routine), self.assembly
            body = Statements(self).spend(routine.span, value)
            self._compile(
                routine,
                "define",
                body + out.lines(value.span, "return _0", Values(self).lower(value)),
            )
        return self._names[routine]

    def phase(self, routine: p.Routine) -> str:
        """A phase that never stops for a decision is a plain function."""
        if routine not in self._names:
            plain = Statements(self)
            body = plain.spend(routine.span, *routine.body) + plain.block(routine.body)
            self._compile(routine, "phase", body)
        return self._names[routine]

    def _compile(self, routine: p.Routine, prefix: str, body: list[ast.stmt]) -> None:
        name = self._names[routine] = self.assembly.fresh(prefix)
        self.assembly.define(
            routine.span, name, list(map(self.local_name, routine.parameters)), body
        )

    def fixed_range(self, *ends: p.Value) -> list[int] | None:
        """A short range whose ends are known now."""
        low, high = (
            end.value
            if isinstance(end, p.Constant)
            else self.options[end.name]
            if isinstance(end, p.Option)
            else None
            for end in ends
        )
        if isinstance(low, int) and isinstance(high, int) and high - low <= limits.ROW_SIZE:
            return list(range(low, high + 1))
        return None

    def column(self, name: str) -> list[Any]:
        if name not in self._columns:
            routine = self.program.columns.get(name)
            if routine is None:
                self._columns[name] = [card.values[name] for card in self.deck.cards]
            else:
                with self.blaming(routine.span):
                    field = self.assembly.namespace[self.define(routine)]
                    idle = _Idle()
                    idle.fuel += 100 * self.deck_size
                    self._columns[name] = [
                        field(idle, [], [], card) for card in range(self.deck_size)
                    ]
        return self._columns[name]

    def scores_by_category(self, signed: bool) -> dict[str, list[Any]]:
        if signed not in self._scores:
            scores = self._scores[signed] = {}
            for name in self.deck.categories:
                sign = -1 if signed and self.deck.fields[name].lower_wins else 1
                scores[name] = [sign * card.values[name] for card in self.deck.cards]  # type: ignore[operator]
        return self._scores[signed]

    def order(self, type: t.Type) -> lists.Key | None:
        """The key that keeps a sorted zone sorted: `int` for the deck's own order."""
        slot = self.program.zones.get(type.name) if type.is_zone else None
        if slot is None or getattr(slot.part, "order", None) is None:
            return None
        if slot.order is None:
            return int
        if type.name not in self._orders:
            places = {card: place for place, card in enumerate(self.before_play(slot.order))}
            self._orders[type.name] = places.__getitem__
        return self._orders[type.name]

    def sort_zones(self, zones: list[list[int]]) -> None:
        """Puts back in order those that are kept sorted."""
        for cards, place in zip(zones, self.zones.places, strict=False):
            if order := self.order(place.slot.type):
                cards.sort(key=order)

    def _numbers(self, name: nodes.Name | str, least: float) -> list[Any]:
        text = name if isinstance(name, str) else name.text
        column = self.column(text)
        for id, number in zip(self.card_ids, column, strict=True):
            if number is None or number < least:
                shown = "nothing" if number is None else number
                part = self.program.rules.parts.get(text)
                span = part.span if part else self.program.rules.source.at()
                message = f"melds cannot use `{text}`: for `{id}` it is {shown}"
                raise refusal(
                    "bad-number", message, span, "give every card a number, and no cost below 0"
                )
        return column

    @cached_property
    def melds(self) -> Melds:
        shapes = [
            Shape(
                int(meld.least.value),
                int(meld.most.value) if meld.most else None,
                [self.column(name.text) for name in meld.same],
                self._numbers(meld.consecutive, -limits.NUMBER) if meld.consecutive else None,
            )
            for meld in self.program.melds.values()
        ]
        return Melds(shapes, self.deck_size)

    def solver(self, cost: str) -> Solver:
        if cost not in self._solvers:
            self._solvers[cost] = Solver(self.melds, self._numbers(cost, 0))
        return self._solvers[cost]
