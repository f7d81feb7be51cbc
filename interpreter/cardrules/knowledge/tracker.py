"""Works out what each seat knows, by replaying a match with a watcher. Only on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import filterfalse
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cardrules.base import limits
from cardrules.base.masks import mask_of
from cardrules.compiler.queries import evaluate, function_of
from cardrules.engine.state import State
from cardrules.facts.formulas import Formulas
from cardrules.facts.lines import is_whole_deck
from cardrules.facts.openness import HowTaken, openness
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge import events
from cardrules.knowledge.belief import Position, resume
from cardrules.knowledge.clues import Clue, Clues, all_of
from cardrules.knowledge.copies import Names
from cardrules.knowledge.doubts import DoubtingMemory, Doubts, RefereesMemory, choices_of
from cardrules.knowledge.memory import EXACT, Departure, Memory, Transfer
from cardrules.knowledge.proofs import Prover, Unprovable
from cardrules.knowledge.working_out import UNKNOWN, Blank, Snapshot
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.layout import ALL, NONE, TOP
from cardrules.runtime.moves import Move
from cardrules.runtime.watcher import UNTOLD

# A sample is replayed from no further back than this many moves.
MOMENTS = 250
# Bots weigh their samples by no more than this many of the latest bids and passes.
CHOICES = 24

Update = Callable[[DoubtingMemory], object]

_BY_PLACE, _UNSEEN = HowTaken(by_place=True), HowTaken()
_FORMS: WeakKeyDictionary[p.Program, Formulas] = WeakKeyDictionary()


class TogetherBlock(NamedTuple):
    """One that is under way."""

    entry: State
    # How many events each memory had then, and what it was unsure of.
    logged: tuple[int, ...]
    doubts: tuple[Doubts, ...]
    actor: int | None = None
    # What each seat has done, for the others to learn at the end.
    updates: tuple[tuple[int, Update], ...] = ()
    moves: tuple[tuple[int, Move], ...] = ()

    @property
    def is_discreet(self) -> bool:
        """Whether it would tell a secret to say who has still to choose."""
        code = self.entry.code
        return id(code.waiting.lines[self.entry.step]) in openness(code.program).discreet


class Moment(NamedTuple):
    """The match and the memories just before a move, or before play starts."""

    state: State
    memories: list[DoubtingMemory]
    move: Move | None


class Tracker:
    """Lowered code reports to it, and it keeps `memories` up to date.

    There is one for each seat, then one for a referee, who sees all, and then if it is asked for,
    one for an onlooker, who sees what every seat sees.
    """

    def __init__(
        self, state: State, position: Position | None = None, onlooker: bool = False
    ) -> None:
        """Play must not have started, unless `position` says what one seat knows by now."""
        code = state.code
        self.state, self.openness = state, openness(code.program)
        self.block: TogetherBlock | None = None
        # An example may have set cards aside, in zones with no name.
        sights = [code.sight(seat) + [NONE] * len(state.zones) for seat in code.everyone]
        sights.append([ALL] * len(state.zones))
        if onlooker:
            sights.append([min(each) for each in zip(*sights[:-1], strict=True)])
        self.memories = [self._memory(seat, sight) for seat, sight in enumerate(sights)]
        self.listeners: Sequence[int] = range(len(sights))
        self.zone_of = [0] * code.deck_size
        self.tops = [cards[0] if cards else None for cards in state.zones]
        # The latest moments, and how many there have been.
        self.moments: tuple[Moment, ...] = ()
        self.clock = 0
        # The moments before the latest moves that picked no card or secret, and before the rest.
        self.choices: tuple[Moment, ...] = ()
        self.others: tuple[Moment, ...] = ()
        # What the line that is running says of the cards that it moves, and what each pick can be.
        self._filter: Clues = ()
        self._possible: dict[p.Variable, list[Any]] = {}
        for zone, cards in enumerate(state.zones):
            for card in cards:
                self.zone_of[card] = zone
        self._begin(position)

    def _memory(self, seat: int, sight: list[int]) -> DoubtingMemory:
        code = self.state.code
        tracks = {n for n in range(1, 1 + len(code.tracks.places)) if self._sees(seat, n)}
        # The referee, and somebody who plays alone, may as well have the true ids.
        is_alone = seat == code.players or code.players == 1
        names = Names(() if is_alone else code.columns.copies)
        kind = RefereesMemory if seat == code.players else DoubtingMemory
        return kind(sight, tracks, code.deck_size, names)

    def _begin(self, position: Position | None) -> None:
        code = self.state.code
        for seat, memory in enumerate(self.memories):
            if position is None:
                # The deck starts in order.
                memory.identify(memory.hidden)
            elif seat == position.seat:
                _recall(memory, position, self.state.zones)
                continue
            for zone, cards in enumerate(self.state.zones):
                memory.look(zone, cards)
            for track, place in enumerate(code.tracks.places, 1) if position else ():
                if place.slot.choices and not self._sees(seat, track):
                    memory.masked = memory.masked | {track: None}
                    memory.unknown = memory.unknown | {track: choices_of(code, track)}
        if self.state.to_move is None:
            self._keep_moment(None)

    def copy_for(self, state: State) -> Tracker:
        twin = object.__new__(type(self))
        twin.__dict__ = dict(self.__dict__)
        twin.state, twin.zone_of, twin.tops = state, self.zone_of[:], self.tops[:]
        twin.memories = [memory.copy() for memory in self.memories]
        return twin

    def _notify(self, update: Update, seats: Iterable[int] | None = None) -> None:
        """Seats learn now, or inside `together`, when everyone has chosen."""
        block, referee = self.block, self.state.code.players
        later = []
        for seat in self.listeners if seats is None else seats:
            if block is None or seat in (block.actor, referee):
                update(self.memories[seat])
            else:
                later.append((seat, update))
        if block and later:
            self.block = block._replace(updates=(*block.updates, *later))

    def _audience(self, to: Sequence[int] | None) -> list[int]:
        referee = self.state.code.players
        return [seat for seat in self.listeners if to is None or seat in to or seat == referee]

    def _sees(self, seat: int, track: int) -> bool:
        code = self.state.code
        if seat >= code.players:
            return seat == code.players or code.tracks[track].slot.visibility.is_public
        return bool(code.sight_of(code.tracks[track], seat))

    def _number_of(self, zone: list[int]) -> int:
        return list(map(id, self.state.zones)).index(id(zone))

    def _is_sorted(self, zone: int) -> bool:
        places = self.state.code.zones.places
        return zone < len(places) and places[zone].slot.is_sorted

    def _if_sorted(self, zone: int) -> tuple[int, ...]:
        return tuple(self.state.zones[zone]) if self._is_sorted(zone) else ()

    def _by_zone(self, cards: Sequence[int]) -> dict[int, tuple[int, ...]]:
        if len(cards) == 1 and cards[0] is not None:
            return {self.zone_of[cards[0]]: (cards[0],)}
        found: dict[int, list[int]] = {}
        for card in dict.fromkeys(cards):
            if card is not None:
                found.setdefault(self.zone_of[card], []).append(card)
        return {zone: tuple(found[zone]) for zone in sorted(found)}

    def _prover(self) -> Prover:
        program = self.state.code.program
        if program not in _FORMS:
            _FORMS[program] = Formulas(self.openness.sources)
        return Prover(_FORMS[program], self.state.code.deck_size, self._evaluate)

    def _evaluate(self, value: p.Value, variables: tuple[p.Variable, ...], given: list[Any]) -> Any:
        """It has fuel of its own, and may meet a fault that the rules' own tests would avoid."""
        state, fuel = self.state, self.state.fuel
        state.fuel = limits.STEPS // 1000
        try:
            return function_of(state.code, value, *variables)(
                state, state.zones, state.values, *given
            )
        except (*CAUGHT, TypeError, LookupError):
            raise Unprovable from None
        finally:
            state.fuel = fuel

    def reached(self, line: p.Statement, given: list[Any]) -> None:
        if isinstance(line, p.Choose):
            self._count()
            return
        found, state, clock = self.openness, self.state, self.clock
        watch = found.watched[id(line)]
        variables = dict(zip(watch.variables, _frozen(given), strict=True))
        true = Snapshot(state.code, self._zones(), state.values[:], variables)
        self._notify(lambda memory: memory.reach(watch, true, found, clock))

    def _count(self) -> None:
        if self.openness.has_forks:
            zones = self._zones()
            self._notify(lambda memory: memory.count(zones))

    def passed(self, line: p.Statement) -> None:
        if isinstance(line, p.Choose):
            zones = self._zones()
            self._notify(lambda memory: memory.resume(zones))
            return
        ends = (id(line), id(line.routine)) if isinstance(line, p.Do) else (id(line),)
        self._notify(lambda memory: memory.meet(ends))
        if isinstance(line, p.Do) and (into := line.into) and into in self.openness.followed:
            result = self.openness.results[line.routine]
            self._notify(lambda memory: memory.bind(into, memory.doubts.variables.get(result)))

    def _may_know(self, memory: DoubtingMemory, value: p.Value) -> bool:
        """Whether the rules let it know this value of the line that is running, or it can tell."""
        return id(value) not in self.openness.secret_values or memory.knows(value)

    def proved(self, line: p.If | p.Loop | p.Move, given: list[Any], holds: bool) -> None:
        value, variables = self.openness.proofs[id(line)]
        known = dict(zip(variables, given, strict=True))
        if isinstance(line, p.Move):
            self._filter = self._prover().of_filter(value, known)
        elif clues := self._prover().of_test(value, known, holds):
            after_move = id(line) in self.openness.watched
            self._notify(lambda memory: memory.learn(clues, after_move))

    def moved(
        self, cards: list[int], zone: list[int], by_position: bool, line: p.Statement
    ) -> None:
        clues, self._filter = self._filter, ()
        if not cards:
            return
        manner = self._manner(line.cards) if isinstance(line, p.Move) else _UNSEEN
        if manner.pick in self._possible:
            clues = (all_of(mask_of(cards), mask_of(self._possible[manner.pick])),)
        manner = manner._replace(by_place=True) if by_position else manner
        transfer = self._transfer(cards, self._number_of(zone), manner, cards, clues)
        self._place(transfer)
        is_gathering = isinstance(line, p.Move) and is_whole_deck(line.cards)
        self._follow([transfer], is_gathering)

    def swapped(self, one: list[int], other: list[int], line: p.Swap) -> None:
        if one == other:
            return
        both, transfers = one + other, []
        for cards, rivals, value in ((one, other, line.one), (other, one, line.other)):
            manner = _BY_PLACE if value.type.is_zone else self._manner(value)
            target = self.zone_of[rivals[0]] if rivals else self._holder(cards[0])
            transfers.append(self._transfer(cards, target, manner, both, ()))
        for transfer in transfers:
            self._place(transfer)
        self._follow(transfers, False)

    def _follow(self, transfers: list[Transfer], is_gathering: bool) -> None:
        if self.openness.has_forks:
            zones = self._zones()
            self._notify(lambda memory: memory.follow(transfers, zones, is_gathering))
        else:
            self._notify(lambda memory: memory.move_cards(transfers))

    def _zones(self) -> list[list[int]]:
        """A copy, since inside `together` the others learn of this only later."""
        return list(map(list.copy, self.state.zones))

    def _holder(self, card: int) -> int:
        return next(number for number, zone in enumerate(self.state.zones) if card in zone)

    def _manner(self, value: p.Value) -> HowTaken:
        return self.openness.manners.get(id(value), _UNSEEN)

    def _transfer(
        self, cards: list[int], target: int, manner: HowTaken, moving: list[int], clues: Clues
    ) -> Transfer:
        """The table has changed already, but `zone_of` and `tops` have not."""
        zones, sources, by_zone = self.state.zones, [], self._by_zone(cards)
        for number, taken in by_zone.items():
            gone = set(moving) if number == target or moving is not cards else ()
            # When the whole deck is gathered up, the rest is lost among the cards that lay there.
            gone = set(taken) if len(cards) == len(self.zone_of) else gone
            left = tuple(filterfalse(gone.__contains__, zones[number]) if gone else zones[number])
            sources.append(Departure(number, taken, left, self.tops[number]))
        named_by = None if manner.by_place else self._cards_of(manner.named_by)
        landing = target, tuple(zones[target]), self._is_sorted(target)
        leaving = tuple(cards), mask_of(cards), tuple(sources), tuple(by_zone)
        return Transfer(
            *leaving,
            manner.by_place,
            named_by,
            manner.shows_picks,
            manner.are_from_deck,
            clues,
            *landing,
        )

    def _cards_of(self, names: frozenset[str] | None) -> int | None:
        """The mask of all that lay in these zones."""
        code = self.state.code
        if names is None:
            return None
        if not names:
            return 0
        numbers = {number for number, place in enumerate(code.zones.places) if place.name in names}
        return mask_of([card for card, zone in enumerate(self.zone_of) if zone in numbers])

    def _place(self, transfer: Transfer) -> None:
        for card in transfer.cards:
            self.zone_of[card] = transfer.target
        for number in (transfer.target, *(source.zone for source in transfer.sources)):
            zone = self.state.zones[number]
            self.tops[number] = zone[0] if zone else None

    def shuffled(self, zone: list[int]) -> None:
        if zone:
            number, cards = self._number_of(zone), tuple(zone)
            self.tops[number] = zone[0]
            zones = self._zones() if self.openness.has_forks else ()
            self._notify(lambda memory: memory.follow_shuffle(number, cards, zones))

    def rolled(self, value: Any, faces: list[Any], line: p.Roll) -> None:
        if line.is_secret:
            if id(line.items) not in self.openness.secret_values:
                self._possible = self._possible | {line.variable: faces[:]}
        else:
            self._tell(events.Rolled(line.variable.type, _frozen(value)))

    def _tell(self, event: events.Event) -> None:
        self._notify(lambda memory: memory.tell(event))

    def shown(self, cards: list[int], to: list[int] | None, line: p.Show) -> None:
        audience, shows_picks = self._audience(to), self._manner(line.cards).shows_picks
        shown = [(zone, some, self._if_sorted(zone)) for zone, some in self._by_zone(cards).items()]
        zones = self._zones() if self.openness.has_forks else ()
        is_secret = id(line.cards) in self.openness.secret_values

        def show(memory: DoubtingMemory) -> None:
            for each in shown:
                memory.show(*each, shows_picks)
            memory.follow_show(zones)

        def show_backs(memory: DoubtingMemory) -> None:
            """To the others, unless it would tell them how many passed a test, or which did."""
            if memory.is_veiled or (is_secret and memory.work_out(line.cards) is UNKNOWN):
                return
            for zone, some, whole in shown:
                if memory.sight[zone] == ALL:
                    memory.show(zone, some, whole, shows_picks)
                else:
                    memory.tell(events.Shown((None,) * len(some), zone))

        self._notify(show, audience)
        self._notify(show_backs, [seat for seat in self.listeners if seat not in audience])

    def pointed_out(
        self, cards: list[int], passing: list[int], to: list[int] | None, line: p.PointOut
    ) -> None:
        for zone, some in self._by_zone(cards).items():
            self._point_out(line, zone, some, mask_of(passing), self._audience(to))

    def _point_out(
        self, line: p.PointOut, zone: int, cards: tuple[int, ...], mask: int, seats: list[int]
    ) -> None:
        whole, test = self._if_sorted(zone), self.openness.pointed_tests[id(line)]
        places = [] if whole else sorted(map(self.state.zones[zone].index, cards))
        passing = tuple(n for n in places if mask >> self.state.zones[zone][n] & 1)
        count = (mask & mask_of(cards)).bit_count()
        told = events.PointedOut(zone, mask, count, len(cards), passing)
        zones = self._zones() if self.openness.has_forks else ()

        def update(memory: DoubtingMemory) -> None:
            if self._may_know(memory, test):
                memory.point_out(told, cards, whole)
                memory.follow_show(zones)

        self._notify(update, seats)

    def said(self, text: p.Text, values: list[Any], to: list[int] | None) -> None:
        # A value may be a zone itself, which can change before the others hear of it.
        holes = list(zip(text.values, _frozen(values), strict=True))

        def update(memory: DoubtingMemory) -> None:
            heard = (memory.named(x.type, self._heard_of(memory, x, value)) for x, value in holes)
            memory.tell(events.Said(text, tuple(heard)))

        self._notify(update, self._audience(to))

    def _heard_of(self, memory: DoubtingMemory, source: p.Value, value: Any) -> Any:
        """The value; or else UNTOLD, or as much of some cards as the seat knows."""
        if self._may_know(memory, source):
            return value
        found = memory.work_out(source)
        if source.type.item == t.CARD and found is not UNKNOWN:
            return [events.HIDDEN if isinstance(card, Blank) else card for card in found]
        return UNTOLD

    def noted(self, track: int, value: Any, source: p.Value) -> None:
        slot, has_changed = self.state.code.tracks[track].slot, value != self.state.values[track]
        value, is_public = _frozen(value), slot.visibility.is_public
        possible = () if is_public else self._possible_in(track, source)

        def update(memory: DoubtingMemory) -> None:
            if track not in memory.tracks_in_sight:
                self._note_secret(memory, track, value, source, possible, has_changed)
                return
            heard = self._heard_of(memory, source, value) if is_public else value
            if heard is not value:
                known = [] if heard is UNTOLD else [x for x in heard if x != events.HIDDEN]
                told = memory.note(track, slot.type, known if slot.type.item else None, False)
            elif has_changed or track in memory.masked:
                told = memory.note(track, slot.type, value)
            else:
                return
            if not slot.is_internal:
                memory.tell(events.Noted(track, told))

        self._notify(update)

    def _possible_in(self, track: int, source: p.Value) -> tuple[Any, ...]:
        if (pick := self._manner(source).pick) in self._possible:
            return tuple(self._possible[pick])
        return choices_of(self.state.code, track)

    def _note_secret(
        self,
        memory: DoubtingMemory,
        track: int,
        value: Any,
        source: p.Value,
        possible: tuple[Any, ...],
        has_changed: bool,
    ) -> None:
        """A seat learns that it is set even if it stays the same, or it would learn that too."""
        if memory.is_blind:
            return
        was_known = track not in memory.unknown
        is_outright = was_known or id(source) not in self.openness.increments
        if not (is_outright and self._may_know(memory, source)):
            memory.note_secret(track, possible)
        elif has_changed or not was_known:
            self._show_track(memory, track, value)

    def _show_track(self, memory: Memory, track: int, value: Any) -> None:
        type = self.state.code.tracks[track].slot.type
        memory.tell(events.Noted(track, memory.note(track, type, value)))

    def track_shown(self, track: int, to: list[int] | None) -> None:
        value = self.state.values[track]
        self._notify(lambda memory: self._show_track(memory, track, value), self._audience(to))

    def ended(self, outcome: str, winners: list[int]) -> None:
        self._count()
        self.acted()
        self._release()
        self._tell(events.Ended(outcome, tuple(winners)))

    def play(self, move: Move) -> None:
        """Makes the move in the watched match."""
        seat, action = self.state.to_move, move.routine
        assert seat is not None
        if self.block:
            self.block = self.block._replace(moves=(*self.block.moves, (seat, move)))
        else:
            self._keep_moment(move)
        self._announce(seat, action, move.values)
        self.state.play(move)
        if "decision" in action.needs:
            # It may have stopped to ask, short of its end.
            self.acted()

    def _announce(self, seat: int, action: p.Routine, values: tuple[Any, ...]) -> None:
        """Tells each seat as much of the move as it is to hear, and what the move proves."""
        found, picks = self.openness, list(zip(action.picks, values, strict=True))
        decision = self.state.code.decisions[self.state.step]
        manner = "silent" if decision.is_declined_by(action) else decision.manner
        kinds = tuple(pick.kind for pick in action.picks)
        whole = events.Moved(seat, action.name, kinds, values, manner)
        told = (None if pick.variable in found.secret_picks else value for pick, value in picks)
        heard = whole._replace(values=tuple(told)) if found.secret_picks else whole

        picked = spoken = 0
        # Each picked card's bit and zone, with the least sight of that zone that shows it.
        lying = []
        for pick, value in picks:
            for card in (
                () if pick.kind not in ("card", "cards") else value if pick.size else [value]
            ):
                bit, zone = 1 << card, self.zone_of[card]
                picked |= bit
                spoken |= bit if pick.variable in found.spoken_picks else 0
                lying.append((bit, zone, TOP if self.tops[zone] == card else ALL))
        certain, if_told = self._proofs(seat, action, values)
        if certain:
            self._notify(lambda memory: memory.learn(certain))
        own = self._audience([seat])
        self._notify(lambda memory: memory.begin_move(whole, picked, picked, if_told), own)
        if_heard = if_told if heard == whole else ()

        def update(memory: DoubtingMemory) -> None:
            told = spoken
            for bit, zone, least in lying:
                told |= bit if memory.sight[zone] >= least else 0
            memory.begin_move(heard, picked, told, if_heard)

        self._notify(update, [each for each in self.listeners if each not in own])
        if found.has_doubts or found.followed:
            self._hear_move(seat, action)

    def _hear_move(self, seat: int, action: p.Routine) -> None:
        """Notes who knows each pick, and which forks the move settles."""
        found, code, clock = self.openness, self.state.code, self.clock
        rivals = code.offered_with(action.name)
        self._notify(lambda memory: memory.hear_move(seat, action.name, rivals))
        line = code.waiting.lines[self.state.step]
        assert isinstance(line, p.Choose)
        picks = {pick.variable: pick.variable for pick in action.picks}
        picks |= {
            v: action.picks[0].variable
            for v, x in zip(line.into, line.actions, strict=False)
            if x is action
        }
        own = self._audience([seat])
        for variable in found.followed.keys() & {*picks, *line.into}:
            since = None if picks.get(variable) in (None, *found.spoken_picks) else clock
            self._notify(partial(DoubtingMemory.bind, variable=variable, unknown_since=since))
            self._notify(partial(DoubtingMemory.bind, variable=variable, unknown_since=None), own)

    def _proofs(self, seat: int, action: p.Routine, values: tuple[Any, ...]) -> tuple[Clues, Clues]:
        """What the move proves to all, and to those who get to know all that it picks."""
        found, prover, me = self.openness, self._prover(), {action.parameters[0]: seat}
        picks = {
            pick.variable: list(value) if pick.size else value
            for pick, value in zip(action.picks, values, strict=True)
        }
        spoken = me | {name: x for name, x in picks.items() if name in found.spoken_picks}
        self._possible = {}
        for pick in action.picks:
            if pick.variable in found.hidden_picks and not pick.size:
                items = found.hidden_picks[pick.variable]
                every = evaluate(self.state.code, items) if items else range(len(self.zone_of))
                if possible := prover.possible(action, spoken, pick.variable, every):
                    self._possible[pick.variable] = possible
        if len(spoken) > len(picks):
            return prover.of_move(action, spoken), ()
        is_hidden = any(name in found.hidden_picks or name in found.secret_picks for name in picks)
        certain = prover.of_move(action, spoken) if is_hidden else ()
        return certain, prover.of_move(action, me | picks)

    def _keep_moment(self, move: Move | None) -> None:
        """Keeps how things stand, if a sample may be replayed from here, or weighed by the move."""
        found = self.openness
        is_choice = move is not None and all(
            pick.kind not in ("card", "cards") and pick.variable in found.spoken_picks
            for pick in move.routine.picks
        )
        state = self.state.copy()
        state.shadow = None
        moment = Moment(state, [memory.copy() for memory in self.memories], move)
        if is_choice:
            self.choices = (*self.choices[1 - CHOICES :], moment)
        elif move:
            self.others = (*self.others[1 - CHOICES // 4 :], moment)
        if found.has_doubts:
            self.moments, self.clock = (*self.moments[1 - MOMENTS :], moment), self.clock + 1
            for memory in self.memories:
                memory.trail = []

    def entered(self, phase: p.Routine) -> None:
        """Nobody learns anything from this. It is for a table, which stops at results."""

    def left(self, phase: p.Routine) -> None: ...

    def acted(self) -> None:
        self._notify(Memory.end_move)

    def begin_together(self, step: int) -> None:
        self._count()
        self.acted()
        self._release()
        entry = self.state.copy()
        entry.step, entry.shadow = step, None
        logged, doubts = zip(*((x.logged, x.doubts) for x in self.memories), strict=True)
        self.block = TogetherBlock(entry, logged, doubts)
        for memory in self.memories:
            memory.lost = 0

    def turn_of(self, seat: int) -> None:
        self.block = self.block and self.block._replace(actor=seat)

    def end_together(self) -> None:
        self._release()

    def _release(self) -> None:
        block, self.block = self.block, None
        for seat, update in block.updates if block else ():
            update(self.memories[seat])
        # Every turn has now been heard, so the ways of any fork among them are in step again.
        for memory, doubts in zip(self.memories, block.doubts if block else (), strict=False):
            forks = tuple(x for x in doubts.forks if x in memory.doubts.forks)
            memory.doubts = memory.doubts._replace(forks=forks)


def _frozen(value: Any) -> Any:
    return list(map(_frozen, value)) if isinstance(value, list) else value


def _recall(memory: Memory, position: Position, zones: list[list[int]]) -> None:
    """Gives a memory what the position holds, for the cards as they have been dealt to it."""
    memory.sets, memory.seen = position.sets, position.seen
    memory.last_set = max(position.sets, default=0)
    # Sorting a deal may have moved its cards about, but only among places that are alike.
    for cards, places in zip(zones, position.places, strict=True):
        for card, place in zip(cards, places, strict=True):
            memory.set_of[card] = EXACT if place >= 0 else -place
    memory.hidden = mask_of([card for card, number in enumerate(memory.set_of) if number != EXACT])
    memory.clues = tuple(
        Clue(mask_of([zones[zone][index] for zone, index in clue.spots]), *clue[1:])
        for clue in position.clues
    )
    memory.pointed = {zones[zone][at]: mask for (zone, at), mask in position.pointed.items()}
    memory.masked, memory.unknown = dict.fromkeys(position.unknown), dict(position.unknown)


def watcher_of(state: State, with_referee: bool = False) -> Tracker:
    """A watcher that is level with the match. It is shared: do not play on with it.

    The referee's memory is seldom wanted, so it is kept up only once it has been asked for.
    """
    watcher = state.shadow
    if not isinstance(watcher, Tracker) or (with_referee and not _has_referee(watcher)):
        watcher = _watched_origin(state, with_referee)
    if watcher.state.history is not state.history:
        shadow = watcher.state.copy()
        shadow.watcher = watcher = watcher.copy_for(shadow)
        for move in state.moves_since(shadow.history):
            watcher.play(move)
        shadow.history = state.history
    # Without this circle, an old one is freed at once, and not in a pause of the collector.
    watcher.state.watcher = None
    state.shadow = watcher
    return watcher


def _has_referee(watcher: Tracker) -> bool:
    return watcher.state.code.players in watcher.listeners


def _watched_origin(state: State, with_referee: bool) -> Tracker:
    origin = state.origin
    position, zones = origin.dealt or (None, [])
    shadow = resume(position, zones, origin.seed) if position else State(state.code, origin)
    shadow.fix_rolls(origin.rolls)
    shadow.watcher = watcher = Tracker(shadow, position)
    watcher.listeners = range(state.code.players + with_referee)
    if position is None or position.is_running:
        shadow.run(shadow.step)
    return watcher
