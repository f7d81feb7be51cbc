"""Works out what each seat knows, by replaying a match with a watcher. Only on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cardrules.base import limits
from cardrules.base.masks import mask_of
from cardrules.compiler.queries import evaluate, function_of
from cardrules.engine.state import State
from cardrules.facts.formulas import Formulas
from cardrules.facts.openness import HowTaken, openness
from cardrules.ir import program as p
from cardrules.knowledge import events
from cardrules.knowledge.belief import Position, resume
from cardrules.knowledge.clues import Clue, Clues, all_of
from cardrules.knowledge.memory import EXACT, Departure, Memory, Transfer
from cardrules.knowledge.proofs import Prover, Unprovable
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.layout import ALL, NONE, TOP, Layout
from cardrules.runtime.moves import Move

# A sample is replayed from no further back than this many moves.
MOMENTS = 60
# Bots weigh their samples by no more than this many of the latest bids and passes.
CHOICES = 24

Update = Callable[[Memory], object]

_BY_PLACE, _UNSEEN = HowTaken(by_place=True), HowTaken()
_FORMS: WeakKeyDictionary[p.Program, Formulas] = WeakKeyDictionary()


class TogetherBlock(NamedTuple):
    """One that is under way."""

    entry: State
    # How many events each memory had then.
    logged: tuple[int, ...]
    actor: int | None = None
    # What each seat has done, for the others to learn at the end.
    updates: tuple[tuple[int, Update], ...] = ()
    moves: tuple[tuple[int, Move], ...] = ()


class Moment(NamedTuple):
    """The match and the memories just before a move, or before play starts."""

    state: State
    memories: list[Memory]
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
        self.memories = [Memory(sight, code.deck_size, code.columns.copies) for sight in sights]
        self.listeners: Sequence[int] = range(len(sights))
        self.zone_of = [0] * code.deck_size
        self.tops = [cards[0] if cards else None for cards in state.zones]
        # The latest moments, how many there have been, and after which each watched line last ran.
        self.moments: tuple[Moment, ...] = ()
        self.clock = 0
        self.last_run: dict[int, int] = {}
        # The moments before the latest moves that picked no card.
        self.choices: tuple[Moment, ...] = ()
        # What the line that is running says of the cards that it moves, and what each pick can be.
        self._filter: Clues = ()
        self._possible: dict[p.Variable, list[Any]] = {}
        for zone, cards in enumerate(state.zones):
            for card in cards:
                self.zone_of[card] = zone
        self._begin(position)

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
                    memory.unknown = memory.unknown | {track: _choices(code, track)}
        if self.state.to_move is None:
            self._keep_moment(None)

    def copy_for(self, state: State) -> Tracker:
        twin = object.__new__(type(self))
        twin.__dict__ = dict(self.__dict__)
        twin.state, twin.zone_of, twin.tops = state, self.zone_of[:], self.tops[:]
        twin.memories, twin.last_run = list(map(Memory.copy, self.memories)), dict(self.last_run)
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
            self.block = TogetherBlock(*block[:3], (*block.updates, *later), block.moves)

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

    def reached(self, line: p.Statement) -> None:
        causes = self.openness.fork_causes.get(id(line))
        if self.block is None and not (causes and causes.isdisjoint(self.last_run)):
            for cause in self.openness.renewed.get(id(line), ()):
                self.last_run.pop(cause, None)
            self.last_run[id(line)] = self.clock

    def proved(self, line: p.If | p.Loop | p.Move, given: list[Any], holds: bool) -> None:
        value, variables = self.openness.proofs[id(line)]
        known = dict(zip(variables, given, strict=True))
        if isinstance(line, p.Move):
            self._filter = self._prover().of_filter(value, known)
        elif clues := self._prover().of_test(value, known, holds):
            after_move = id(line) in self.openness.forks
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
        manner = _BY_PLACE if by_position else manner
        transfer = self._transfer(cards, self._number_of(zone), manner, cards, clues)
        self._place(transfer)
        self._notify(lambda memory: memory.transfer(transfer))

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
        self._notify(lambda memory: memory.swap(*transfers))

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
        return Transfer(*leaving, manner.by_place, named_by, clues, *landing)

    def _cards_of(self, names: frozenset[str | int] | None) -> int | None:
        """The mask of all that lay in these zones. None if some secret is not a zone."""
        code = self.state.code
        if names is None or not names <= code.program.zones.keys():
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
            self._notify(lambda memory: memory.shuffle(number, cards))

    def rolled(self, value: Any, faces: list[Any], line: p.Roll) -> None:
        if line.is_secret:
            self._possible = self._possible | {line.variable: faces[:]}
        else:
            self._tell(events.Rolled(line.variable.type, _frozen(value)))

    def _tell(self, event: events.Event) -> None:
        self._notify(lambda memory: memory.tell(event))

    def shown(self, cards: list[int], to: list[int] | None, line: p.Show) -> None:
        audience = self._audience(to)
        others = [seat for seat in self.listeners if seat not in audience]
        for zone, some in self._by_zone(cards).items():
            self._show(zone, some, audience, True)
            self._show(zone, some, others, False)

    def _show(self, zone: int, cards: tuple[int, ...], seats: list[int], sees: bool) -> None:
        whole = self._if_sorted(zone)
        self._notify(lambda memory: memory.show(zone, cards, whole, sees), seats)

    def pointed_out(
        self, cards: list[int], passing: list[int], to: list[int] | None, line: p.PointOut
    ) -> None:
        for zone, some in self._by_zone(cards).items():
            self._point_out(zone, some, mask_of(passing), self._audience(to))

    def _point_out(self, zone: int, cards: tuple[int, ...], mask: int, seats: list[int]) -> None:
        whole = self._if_sorted(zone)
        places = [] if whole else sorted(map(self.state.zones[zone].index, cards))
        passing = tuple(n for n in places if mask >> self.state.zones[zone][n] & 1)
        count = (mask & mask_of(cards)).bit_count()
        told = events.PointedOut(zone, mask, count, len(cards), passing)
        self._notify(lambda memory: memory.point_out(told, cards, whole), seats)

    def said(self, text: p.Text, values: list[Any], to: list[int] | None) -> None:
        # A value may be a zone itself, which can change before the others hear of it.
        values, are_named = _frozen(values), [id(x) in self.openness.named for x in text.values]
        self._notify(lambda memory: memory.hear(text, values, are_named), self._audience(to))

    def noted(self, track: int, value: Any, source: p.Value) -> None:
        slot, has_changed = self.state.code.tracks[track].slot, value != self.state.values[track]
        value, censored = _frozen(value), None if id(source) in self.openness.named else source
        seeing = None
        if not slot.visibility.is_public:
            seeing = [seat for seat in self.listeners if self._sees(seat, track)]
            others = [seat for seat in self.listeners if seat not in seeing]
            self._note_secret(track, value, source, has_changed, others)
        if has_changed:
            self._notify(lambda memory: memory.note(track, slot.type, value, censored), seeing)

    def _note_secret(
        self, track: int, value: Any, source: p.Value, has_changed: bool, seats: list[int]
    ) -> None:
        """They learn that it is set even if it stays the same, or they would learn that too."""
        type, is_outright = self.state.code.tracks[track].slot.type, self.openness.plain_changes
        possible = _choices(self.state.code, track)
        if (pick := self._manner(source).pick) in self._possible:
            possible = tuple(self._possible[pick])

        def update(memory: Memory) -> None:
            was_known = track not in memory.unknown
            if id(source) not in is_outright or not (is_outright[id(source)] or was_known):
                memory.note_secret(track, possible)
            elif has_changed or not was_known:
                memory.note(track, type, value, None)

        self._notify(update, seats)

    def track_shown(self, track: int, to: list[int] | None) -> None:
        type, value = self.state.code.tracks[track].slot.type, self.state.values[track]
        self._notify(lambda memory: memory.note(track, type, value, None), self._audience(to))

    def ended(self, outcome: str, winners: list[int]) -> None:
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
            self.last_run[id(action)] = self.clock
        self._announce(seat, action, move.values)
        self.state.play(move)
        if "decision" in action.needs:
            # It may have stopped to ask, short of its end.
            self.acted()

    def _announce(self, seat: int, action: p.Routine, values: tuple[Any, ...]) -> None:
        """Tells each seat as much of the move as it is to hear, and what the move proves."""
        found, picks = self.openness, list(zip(action.picks, values, strict=True))
        whole = events.Moved(seat, action.name, tuple(pick.kind for pick in action.picks), values)
        told = (None if pick.variable in found.secret_picks else value for pick, value in picks)
        heard = whole._replace(values=tuple(told)) if found.secret_picks else whole

        picked = spoken = showable = 0
        # Each picked card's bit and zone, with the least sight of that zone that shows it.
        lying = []
        for pick, value in picks:
            for card in (
                () if pick.kind not in ("card", "cards") else value if pick.size else [value]
            ):
                bit, zone = 1 << card, self.zone_of[card]
                picked |= bit
                spoken |= bit if pick.variable in found.spoken_picks else 0
                showable |= bit if pick.variable in found.shown_picks else 0
                lying.append((bit, zone, TOP if self.tops[zone] == card else ALL))
        certain, if_told = self._proofs(seat, action, values)
        if certain:
            self._notify(lambda memory: memory.learn(certain))
        own = self._audience([seat])
        self._notify(lambda memory: memory.begin_move(whole, picked, picked, 0, if_told), own)
        if_heard = if_told if heard == whole else ()

        def update(memory: Memory) -> None:
            told = spoken
            for bit, zone, least in lying:
                told |= bit if memory.sight[zone] >= least else 0
            memory.begin_move(heard, picked, told, showable, if_heard)

        self._notify(update, [each for each in self.listeners if each not in own])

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
        if not (is_choice or found.watched):
            return
        state = self.state.copy()
        state.shadow = None
        moment = Moment(state, list(map(Memory.copy, self.memories)), move)
        if is_choice:
            self.choices = (*self.choices[1 - CHOICES :], moment)
        if found.watched:
            self.moments, self.clock = (*self.moments[1 - MOMENTS :], moment), self.clock + 1
            for memory in self.memories:
                memory.trail = []

    def entered(self, phase: p.Routine) -> None:
        """Nobody learns anything from this. It is for a table, which stops at results."""

    def left(self, phase: p.Routine) -> None: ...

    def acted(self) -> None:
        self._notify(Memory.end_move)

    def begin_together(self, step: int) -> None:
        self.acted()
        self._release()
        entry = self.state.copy()
        entry.step, entry.shadow = step, None
        self.block = TogetherBlock(entry, tuple(memory.logged for memory in self.memories))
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


def _frozen(value: Any) -> Any:
    return list(map(_frozen, value)) if isinstance(value, list) else value


def _choices(code: Layout, track: int) -> tuple[Any, ...]:
    choices = code.tracks[track].slot.choices
    return tuple(evaluate(code, choices)) if choices else ()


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
