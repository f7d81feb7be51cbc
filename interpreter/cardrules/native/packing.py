"""Packs a game, its matches and its dealers as the records that the runtime's source declares."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate, chain
from typing import Any

from cardrules.base.masks import mask_of
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.knowledge import dealing
from cardrules.knowledge.belief import Dealer, Position
from cardrules.native import Unsupported
from cardrules.native.memory import LIST, NOTHING, REGISTERS, Memory
from cardrules.runtime.moves import Move

# A move has one byte for its action, and the meld solvers' masks have 128 bits.
MOST_ACTIONS, MOST_MELD_CARDS = 256, 128
# The solvers multiply costs by the size of a hand, and add them up.
MOST_COST = 2**40


class Tables:
    """`registers_at` is an address, and `first_place` the first that is free for a function."""

    def __init__(self, code: Compiled, memory: Memory, registers_at: int, first_place: int) -> None:
        self.code, self.memory = code, memory
        self._registers_at, self._first_place = registers_at, first_place
        self._constants: dict[int, tuple[Any, int]] = {}
        self.actions = {action: number for number, action in enumerate(code.lowered.performers)}
        if len(self.actions) > MOST_ACTIONS:
            raise Unsupported(f"it has more than {MOST_ACTIONS} actions")
        self.empty = memory.list(())
        self.zones = self._zones()
        self._values = memory.value(code.blank)
        self.values_at = 8 * memory.first_cell(self._values)
        self.uses_melds = False
        # The functions that the runtime calls, each with its number of picks if it takes a move's.
        self.entries: list[tuple[str, int | None]] = []
        self._functions = self._pack_functions()

    def register(self, name: str) -> int:
        return self._registers_at + 8 * REGISTERS.index(name)

    def constant(self, value: Any) -> int:
        if id(value) not in self._constants:
            self._constants[id(value)] = value, self.memory.value(value)
        return self._constants[id(value)][1]

    def costs(self, field: str) -> list[int]:
        column = self.code.column(field)
        if not all(type(cost) is int and cost < MOST_COST for cost in column):
            raise Unsupported("its melds have costs with decimals, or too many digits")
        return column

    def _zones(self) -> list[int]:
        """The headers lie in a row. Each starts empty, at the far end of its own room."""
        memory, count, room = self.memory, len(self.code.first_zones), self.code.deck_size
        headers = range(memory.reserve(2 * count), memory.top, 2)
        for header in headers:
            end = memory.reserve(room) + room
            memory.cells[header], memory.cells[header + 1] = 8 * end << 32, room
        return [LIST + 8 * header for header in headers]

    def _place(self, function: str | None, picks: int | None = None) -> int:
        if function is None:
            return 0
        self.entries.append((function, picks))
        return self._first_place + len(self.entries) - 1

    def _pack_functions(self) -> list[int]:
        memory, lowered, place = self.memory, self.code.lowered, self._place
        actions = []
        for action, performer in lowered.performers.items():
            picks = len(action.picks)
            tips = memory.list(place(tip, picks) for tip in lowered.tips.get(action, ()))
            card_picks = mask_of(n for n, pick in enumerate(action.picks) if pick.kind == "card")
            actions += [memory.value(action.name), picks, card_picks]
            actions += [place(performer, picks), tips]
        offers = [place(lowered.offers.get(step)) for step in range(len(lowered.steps))]
        lists = map(memory.list, (map(place, lowered.steps), offers, actions))
        return [*lists, place(lowered.aim), place(lowered.scores)]

    def game(self) -> list[int]:
        """The fields of `Game`, once the functions have been emitted."""
        code, memory = self.code, self.memory
        orders = [
            self.constant(code.ranks.get(place.name) or True) if place.slot.is_sorted else 0
            for place in code.zones.places
        ]
        shapes = self._shapes() if self.uses_melds else []
        lists = memory.list(self.zones), memory.list(orders), self._values
        seats = memory.value(code.everyone), memory.value(code.team_of)
        kinds = code.always_alike
        alike = memory.list(kinds if len(set(kinds)) < code.deck_size else ())
        return [code.deck_size, *lists, *seats, alike, memory.list(shapes), *self._functions]

    def _shapes(self) -> list[int]:
        memory, melds, cards = self.memory, self.code.melds, self.code.deck_size
        if cards > MOST_MELD_CARDS:
            raise Unsupported(f"it has melds and more than {MOST_MELD_CARDS} cards")
        fields = []
        for number, shape in enumerate(melds.shapes):
            most = cards if shape.most is None else min(shape.most, cards)
            wilds = cards if shape.wilds is None else min(shape.wilds, cards)
            fields += [min(max(shape.least, 1), cards + 1), most, shape.is_plain]
            fields += [shape.consecutive is not None, shape.wraps, wilds]
            groups = [mask_of(group) for group in melds.groups(range(cards), number)]
            steps = shape.consecutive or () if shape.is_plain else ()
            if not all(type(step) is int for step in steps):
                raise Unsupported("its runs have decimals")
            fields += [
                memory.masks((groups[n] for n in melds.group_of[number]), 2),
                memory.value(steps),
            ]
            if all(melds.plain):
                fields += [NOTHING] * 3
                continue
            frames = melds.frames[number]
            ends = memory.value([end for each in frames._range for end in (each.start, each.stop)])
            fields += [memory.masks(frames.group, 2), memory.value(frames._places), ends]
        return fields

    def move(self, move: Move) -> int:
        picks = move.values
        held = self.memory.value(picks[0] if len(picks) == 1 else picks or 0)
        return held << 8 | self.actions[move.routine]

    def moves(self, moves: Iterable[Move]) -> int:
        return self.memory.list(map(self.move, moves))

    def state(self, state: State) -> int:
        if state.stack or state.rolls:
            raise Unsupported("its chance is fixed beforehand")
        return self._saved(state, state.shuffles, state.zones)

    def _saved(self, at: State | Position, shuffles: int, zones: list[list[int]]) -> int:
        """As `saved` in state.rs has it. The runtime gives each sample its seed."""
        winners = NOTHING if at.outcome is None else mask_of(at.winners)
        cells = [at.step, -1 if at.to_move is None else at.to_move, winners, shuffles, 0]
        cells += map(self.memory.value, at.values)
        for zone in zones:
            cells.append(len(zone))
            cells += zone
        return self.memory.list(cells)

    def dealer(self, dealer: Dealer) -> int:
        memory, position, plan = self.memory, dealer.position, dealer.plan
        saved = self._saved(position, 0, position.places)
        first = REGISTERS.index("seed") + len(position.values) + 2
        starts = list(accumulate((1 + len(zone) for zone in position.places), initial=first))
        spots = memory.list([starts[zone] + index for zone, index in dealer.spots])
        dealt_to = memory.list(
            sorted({zone for zone, _ in dealer.spots if zone < len(self.code.zones.places)})
        )
        tracks = memory.value([part for track in dealer.tracks for part in track])
        plans = (
            (self._graph(plan), NOTHING)
            if isinstance(plan, dealing.Graph)
            else (NOTHING, self._walk(plan))
        )
        return memory.list((saved, spots, dealt_to, tracks, *plans))

    def _graph(self, graph: dealing.Graph) -> int:
        pack = self.memory.list
        first_edges = accumulate(map(len, graph.nodes), initial=0)
        edges = chain.from_iterable(chain.from_iterable(graph.nodes))
        return pack(
            map(pack, (map(pack, graph.groups), graph.cards, graph.free, first_edges, edges))
        )

    def _walk(self, walk: dealing.Walk) -> int:
        pack = self.memory.list

        def mask(cards: int) -> int:
            return self.memory.masks(
                [cards & (1 << self.code.deck_size) - 1], self.code.deck_size // 64 + 1
            )

        needs = [
            x for need in walk.needs for x in (pack(need.places), mask(need.mask), need.fewest)
        ]
        return pack((pack(walk.start), pack(map(mask, walk.masks)), pack(needs), walk.steps))
