"""Goes through every phase and action, and notes for each line what the players can tell of it.

    move "AS KH" to roles                   named: all know which cards these are
    move my.hand[place] to table            by place: all know which place it left
    let lucky = top(stock).rank is A        a cause: `lucky` now holds a secret
    if lucky:                               a fork: nobody can tell which way play goes
        choose guess                        a stop, at which that fork still matters
    else:
        choose guess

A parameter stands for all that it is ever given, so the reading is repeated until none changes.
Lines and values are known by their `id`, since two that are written alike are equal.
"""

from __future__ import annotations

from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import NamedTuple, assert_never
from weakref import WeakKeyDictionary

from cardrules.base.problems import Span
from cardrules.base.tree import Placed, walk
from cardrules.facts.openness.signs import NOTHING_MORE, SignReader, Signs, differ
from cardrules.facts.openness.sources import PLAIN, Dependencies, Secrets, Sources, item_of
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import free_variables, shape
from cardrules.ir.substitution import substituted

# Games need two or three readings. After this many, every variable is taken to be secret.
MOST_READINGS = 12
# A larger `let` is not written out in the lines that use it.
SMALL_LET = 60


class HowTaken(NamedTuple):
    """How some cards are taken."""

    by_place: bool = False
    # A seat that knows every card in these zones can tell which cards they are. None if none can.
    named_by: Secrets | None = None
    # The pick of the move, if the line takes just that.
    pick: p.Variable | None = None


class DecisionPoint(NamedTuple):
    """A `choose`, a `together`, or a `do` of a phase that asks."""

    routine: p.Routine
    # The loops and `among` blocks that it is inside, and the variables that are used after it.
    around: tuple[int, ...]
    live: frozenset[p.Variable]
    # The lines whose secrets decided that play is here, or what those variables hold.
    causes: frozenset[int]


@dataclass
class Openness:
    sources: Sources
    # By the value that gives the cards of a `move` or a `swap`.
    manners: dict[int, HowTaken] = field(default_factory=dict)
    # Values of texts and tracks whose cards may be told to a seat that has not seen them.
    named: set[int] = field(default_factory=set)
    # Values of secret tracks that all can work out: True outright, False from the value before.
    plain_changes: dict[int, bool] = field(default_factory=dict)
    # Picks that all hear, that a `show` names as such, and that go into a secret track.
    spoken_picks: set[p.Variable] = field(default_factory=set)
    shown_picks: set[p.Variable] = field(default_factory=set)
    secret_picks: set[p.Variable] = field(default_factory=set)
    # Picks that may be moved out of sight, or put as they are in a track with these choices.
    hidden_picks: dict[p.Variable, p.Value | None] = field(default_factory=dict)
    # The fields that cards are pointed out by.
    pointed_fields: dict[str, None] = field(default_factory=dict)
    # What all learn from a line: the test of an `if` whose ways differ, or the cards of a `move`.
    # Each comes with the variables in it that all know.
    proofs: dict[int, tuple[p.Value, tuple[p.Variable, ...]]] = field(default_factory=dict)
    # Lines at which play may go either way unseen. True if the next move tells which.
    forks: dict[int, bool] = field(default_factory=dict)
    # Of those that read no zone but only variables, the causes without which they hide nothing.
    fork_causes: dict[int, frozenset[int]] = field(default_factory=dict)
    stops: dict[int, DecisionPoint] = field(default_factory=dict)
    # Where each fork and each cause is written. A drawing of lots has no span: it is no mistake.
    spans: dict[int, Span] = field(default_factory=dict)
    # For a `do`, the causes inside its phase: what they did the last time is then of no account.
    renewed: dict[int, frozenset[int]] = field(default_factory=dict)
    # The forks and the causes, which a watcher is told of as they run.
    watched: set[int] = field(default_factory=set)


_READ: WeakKeyDictionary[p.Program, Openness] = WeakKeyDictionary()


def openness(program: p.Program) -> Openness:
    if program not in _READ:
        _READ[program] = _Reader(program).read()
    return _READ[program]


@dataclass
class _Context:
    """How things stand at one line. Each block has its own copy."""

    routine: p.Routine
    # What decided unseen that play is here, within this routine.
    way: Dependencies = PLAIN
    # The forks that it is inside, of those where the other way asks too.
    forks: frozenset[int] = frozenset()
    around: tuple[int, ...] = ()
    # For each variable in reach, the line that declared it and the `way` there.
    declared: dict[p.Variable, tuple[int, Dependencies]] = field(default_factory=dict)
    used_later: frozenset[p.Variable] = frozenset()
    # What may be seen first after this line, and after a `give` or `leave the loop`.
    follow: Signs = NOTHING_MORE
    on_leaving: Signs = NOTHING_MORE
    # Variables whose cards everybody has seen.
    revealed: dict[p.Variable, Dependencies] = field(default_factory=dict)
    # `let`s that would still come out the same, as the table has not changed.
    fresh: dict[p.Variable, p.Value] = field(default_factory=dict)

    def inner(self) -> _Context:
        copies = dict(self.declared), dict(self.revealed), dict(self.fresh)
        return replace(self, declared=copies[0], revealed=copies[1], fresh=copies[2])


class _Reader:
    def __init__(self, program: p.Program) -> None:
        self._program, self._sources, self._signs = program, Sources(program), SignReader()
        routines = dict.fromkeys([*program.routines, *filter(None, [program.play])])
        self._routines = [routine for routine in reversed(routines) if routine.kind != "define"]
        self._changing = {
            line.target.variable
            for line in walk(*(line for routine in self._routines for line in routine.body))
            if isinstance(line, p.Assign | p.Shuffle) and isinstance(line.target, p.Local)
        }
        self._found = Openness(self._sources)
        # These only ever grow: what phases give, and the phases that may be run unseen.
        self._results: dict[p.Routine, Dependencies] = {}
        self._run_unseen: set[p.Routine] = set()
        self._secret_picks: set[p.Variable] = set()
        self._secret_rolls: set[p.Variable] = set()
        self._follows: dict[p.Routine, Signs] = {}
        # What `set` and `shuffle` have put in variables so far, and had by the end of each loop.
        self._changed: dict[p.Variable, Dependencies] = {}
        self._changed_in: dict[int, dict[p.Variable, Dependencies]] = {}
        # Moves in a way that nobody can tell: by target, and whether each has just been shown.
        self._unseen_moves: list[tuple[str, int, bool]] = []
        self._gave_up = False

    def read(self) -> Openness:
        for reading in range(MOST_READINGS + 2):
            self._gave_up = reading >= MOST_READINGS
            before = self._progress()
            self._found, self._unseen_moves = Openness(self._sources), []
            for routine in self._routines:
                self._routine(routine)
            if self._progress() == before:
                break
        found = self._found
        # If some other line could have moved a card there, the `show` may be of another card.
        doubtful = {target for target, _, is_shown in self._unseen_moves if not is_shown}
        for target, cards, _ in self._unseen_moves:
            if target in doubtful:
                found.manners[cards] = found.manners[cards]._replace(named_by=None)
        found.secret_picks = self._secret_picks
        causes = {cause for stop in found.stops.values() for cause in stop.causes}
        causes = causes.union(*found.fork_causes.values())
        found.watched = {*found.forks, *causes}
        found.watched |= {do for do, inside in found.renewed.items() if inside & causes}
        return found

    def _progress(self) -> object:
        counts = len(self._run_unseen), len(self._secret_picks)
        return (
            dict(self._sources.variables),
            dict(self._results),
            dict(self._changed_in),
            dict(self._follows),
            counts,
        )

    def _source(self, value: p.Value, at: _Context) -> Dependencies:
        return self._sources.of(value, ChainMap(at.revealed, self._changed))

    def _is_unseen(self, at: _Context) -> bool:
        return self._gave_up or bool(at.way.secrets) or at.routine in self._run_unseen

    def _give(self, variable: p.Variable, source: Dependencies, line: Placed | p.Routine) -> None:
        """The zones may change afterwards, so the variable's secret is put down to the line."""
        source = self._kept(self._sources.worst if self._gave_up else source, line)
        was = self._sources.variables.get(variable)
        self._sources.variables[variable] = was.either(source) if was else source

    def _change(
        self, variable: p.Variable, source: Dependencies, line: p.Statement, at: _Context
    ) -> None:
        source = self._kept(self._sources.worst if self._gave_up else source, line)
        self._changed[variable] = self._held(variable, at).either(source)

    def _kept(self, source: Dependencies, line: Placed | p.Routine) -> Dependencies:
        if not source.secrets:
            return source
        causes = frozenset(each if isinstance(each, int) else id(line) for each in source.secrets)
        if any(isinstance(each, str) and each for each in source.secrets):
            self._found.spans[id(line)] = line.span
        return source._replace(secrets=causes, size=causes if source.size else frozenset())

    def _routine(self, routine: p.Routine) -> None:
        at = _Context(routine, declared=dict.fromkeys(routine.parameters, (id(routine), PLAIN)))
        at.follow = at.on_leaving = self._follows.get(routine, NOTHING_MORE)
        self._changed = {}
        for pick in routine.picks:
            items, variable = self._source(pick.items, at), pick.variable
            is_card = pick.kind in ("card", "cards")
            is_spoken = not is_card or (items.is_named and not items.secrets)
            source = Dependencies(origins=items.origins | {variable}, picks=frozenset([variable]))
            if is_spoken and variable not in self._secret_picks:
                self._found.spoken_picks.add(variable)
            else:
                source = source._replace(secrets=frozenset([id(routine)]))
            self._give(variable, source, routine)
        self._block(routine.body, at)

    def _block(self, block: p.Block, outer: _Context) -> Dependencies:
        """Gives what decides unseen whether play leaves the block early."""
        at, leaving, later = outer.inner(), PLAIN, [outer.used_later]
        if any(map(p.may_decide, block)):
            for line in reversed(block[1:]):
                later.append(later[-1] | _variables_in(line))
        follows = [outer.follow]
        for line in reversed(block[1:]):
            follows.append(self._seen((line,), follows[-1], at))
        for place, line in enumerate(block):
            at.follow = follows.pop()
            at.used_later = later.pop() if later else frozenset()
            if isinstance(line, p.Move):
                self._move(line, _just_shown(block, place), at)
            left = self._line(line, at)
            leaving, at.way = leaving.settled_by(left), at.way.settled_by(left)
            if not isinstance(line, p.Let | p.Show | p.Say | p.PointOut):
                at.fresh = {}
        return leaving

    def _seen(self, block: p.Block, follow: Signs, at: _Context) -> Signs:
        """What may be seen first from the start of the block."""
        signs = self._signs.of(block).then(follow)
        return Signs(signs.first | at.on_leaving.first if signs.may_leave else signs.first, False)

    def _is_followed(self, routine: p.Routine, at: _Context) -> None:
        self._follows[routine] = at.follow.either(self._follows.get(routine, NOTHING_MORE))

    def _line(self, line: p.Statement, at: _Context) -> Dependencies:
        match line:
            case p.Move() | p.Deal() | p.ShowTrack() | p.End():
                pass
            case p.PointOut():
                self._found.pointed_fields.update(dict.fromkeys(_fields_in(line.test)))
            case p.Swap():
                for cards in (line.one, line.other):
                    self._found.manners[id(cards)] = self._manner(cards, at)
            case p.Shuffle(target=p.Local() as lots) if not lots.type.is_zone:
                self._change(lots.variable, Dependencies(frozenset([id(line)])), line, at)
            case p.Shuffle():
                self._found.named.add(id(line.target))
            case p.Roll():
                at.declared[line.variable] = id(line), at.way
                if line.is_secret:
                    self._give(line.variable, Dependencies(frozenset([id(line)])), line)
                    self._secret_rolls.add(line.variable)
            case p.Show():
                origins = self._source(line.cards, at).origins
                self._found.shown_picks.update(x for x in origins if isinstance(x, p.Variable))
                if line.to is None:
                    self._reveal(line.cards, at)
            case p.Say():
                self._found.named.update(
                    id(value) for value in line.text.values if self._source(value, at).is_named
                )
            case p.Let():
                self._let(line, at)
            case p.Assign():
                self._assign(line, at)
            case p.Do():
                self._do(line, at)
            case p.Give():
                given = (self._source(line.value, at) if line.value else PLAIN).settled_by(at.way)
                given, was = self._kept(given, line), self._results.get(at.routine)
                self._results[at.routine] = was.either(given) if was else given
                return at.way
            case p.Break():
                return at.way
            case p.Choose():
                self._stop(line, at)
                for action in line.actions:
                    self._is_followed(action, at)
                for action, variable in zip(line.actions, line.into, strict=False):
                    self._give(variable, self._held(action.picks[0].variable, at), line)
                    at.declared[variable] = id(line), at.way
            case p.If():
                return self._if(line, at)
            case p.Loop() | p.For() | p.Among() | p.Together():
                return self._around(line, at)
            case _:
                assert_never(line)
        return PLAIN

    def _manner(self, cards: p.Value, at: _Context) -> HowTaken:
        source = self._source(cards, at)
        pick = cards.variable if isinstance(cards, p.Local) else None
        pick = pick if any(pick is each.variable for each in at.routine.picks) else None
        if self._is_unseen(at) or pick in self._changing:
            return HowTaken()
        return HowTaken(source.by_place, source.secrets, pick if source.secrets else None)

    def _move(self, line: p.Move, is_shown: bool, at: _Context) -> None:
        manner, target = self._manner(line.cards, at), line.zone.type.name
        self._found.manners[id(line.cards)] = (
            manner._replace(named_by=frozenset()) if is_shown else manner
        )
        if self._is_unseen(at):
            self._unseen_moves.append((target, id(line.cards), is_shown))
        elif not manner.by_place and line.cards.type != t.CARD:
            self._note_proof(line, line.cards, at)
        slot = self._program.zones.get(target)
        on_top = line.cards.type == t.CARD and not line.under and slot and not slot.is_sorted
        if slot and slot.visibility.audience == "all" and (on_top or slot.visibility.is_public):
            self._reveal(line.cards, at)
        elif manner.pick:
            self._found.hidden_picks[manner.pick] = None

    def _note_proof(self, line: p.Statement, value: p.Value, at: _Context) -> None:
        value = substituted(value, at.fresh)
        if any(isinstance(each, str) for each in self._source(value, at).secrets):
            known = [v for v in free_variables(value) if not self._held(v, at).secrets]
            self._found.proofs[id(line)] = value, tuple(known)

    def _held(self, variable: p.Variable, at: _Context) -> Dependencies:
        return self._source(p.Local(variable.span, variable.type, variable), at)

    def _reveal(self, cards: p.Value, at: _Context) -> None:
        is_list = isinstance(cards, p.Operation) and cards.name == "list"
        for each in cards.children() if is_list else [cards]:
            if isinstance(each, p.Local) and each.variable not in self._changing:
                held = self._held(each.variable, at)
                at.revealed[each.variable] = held._replace(secrets=frozenset(), size=frozenset())

    def _let(self, line: p.Let, at: _Context) -> None:
        source = self._source(line.value, at)
        self._give(line.variable, source, line)
        self._changed.pop(line.variable, None)
        at.declared[line.variable] = id(line), at.way
        if source.secrets and line.variable not in self._changing:
            value = substituted(line.value, at.fresh)
            if sum(1 for _ in walk(value)) <= SMALL_LET:
                at.fresh[line.variable] = value

    def _assign(self, line: p.Assign, at: _Context) -> None:
        source, target = self._source(line.value, at), line.target
        if isinstance(target, p.Local):
            declaration, way = at.declared.get(target.variable, (id(line), PLAIN))
            source = source.settled_by(
                Dependencies(at.way.secrets - way.secrets, picks=at.way.picks)
            )
            if source.secrets:
                source = source._replace(secrets=source.secrets | {declaration})
            self._change(target.variable, source, line, at)
            return
        if source.is_named:
            self._found.named.add(id(line.value))
        if not self._program.tracks[target.name].visibility.is_public:
            self._secret_picks |= source.picks | at.way.picks
            if self._is_unseen(at):
                return
            if not source.secrets:
                self._found.plain_changes[id(line.value)] = line.verb == "set"
            elif isinstance(line.value, p.Local) and line.value.variable in self._secret_rolls:
                self._found.manners[id(line.value)] = HowTaken(pick=line.value.variable)
            elif line.verb == "set" and (pick := self._manner(line.value, at).pick):
                self._found.manners[id(line.value)] = HowTaken(pick=pick)
                self._found.hidden_picks[pick] = self._program.tracks[target.name].choices

    def _do(self, line: p.Do, at: _Context) -> None:
        routine = line.routine
        self._is_followed(routine, at)
        for parameter, argument in zip(routine.parameters, line.arguments, strict=True):
            self._give(parameter, self._source(argument, at), line)
        if self._is_unseen(at):
            self._run_unseen.add(routine)
        if "decision" in routine.needs:
            self._stop(line, at)
        if line.into and routine in self._results:
            self._give(line.into, self._results[routine], line)
            inside = {id(node) for node in walk(*routine.body)} & self._results[routine].secrets
            if inside:
                self._found.renewed[id(line)] = frozenset(inside)
        if line.into:
            at.declared[line.into] = id(line), at.way

    def _stop(self, line: p.Statement, at: _Context) -> None:
        live = at.used_later.intersection(at.declared)
        secrets = [each for variable in live for each in self._held(variable, at).secrets]
        causes = at.forks.union(each for each in secrets if isinstance(each, int))
        self._found.stops[id(line)] = DecisionPoint(at.routine, at.around, live, causes)

    def _fork(
        self, line: p.Statement, test: Dependencies, is_told_by_move: bool = False
    ) -> Dependencies:
        """Notes a fork, if it still matters at a later decision. Gives what decides it."""
        lasts = any(isinstance(node, p.Give | p.Break) for node in walk(line))
        if lasts or is_told_by_move or p.may_decide(line):
            self._found.forks[id(line)] = is_told_by_move
            causes = frozenset(each for each in test.secrets if isinstance(each, int))
            if causes == test.secrets:
                self._found.fork_causes[id(line)] = causes
        return self._kept(test, line)

    def _tested(
        self, line: p.If | p.Loop, test: p.Value, ways: tuple[p.Block, p.Block], at: _Context
    ) -> Dependencies:
        """Gives what decides unseen which way is taken. Each may run on to what follows."""
        source = self._source(test, at)
        if not source.secrets:
            return source
        one, other = (self._seen(way, at.follow, at) for way in ways)
        own = self._signs.of(ways[0]).either(self._signs.of(ways[1]))
        variables = free_variables(substituted(test, at.fresh))
        me = variables[0] if len(variables) == 1 else None
        is_silent = isinstance(line, p.Loop) and self._signs.of(line.body).may_pass
        if self._gave_up or is_silent or not differ(one, other, own, me):
            return self._fork(line, source)
        breaks = isinstance(line, p.Loop) and any(isinstance(n, p.Break) for n in walk(line))
        if not (breaks or self._is_unseen(at)):
            self._note_proof(line, test, at)
        if one.may_ask and other.may_ask:
            self._fork(line, source, is_told_by_move=True)
        return PLAIN

    def _if(self, line: p.If, at: _Context) -> Dependencies:
        test, inside = self._tested(line, line.test, (line.then, line.otherwise), at), at.inner()
        inside.way = at.way.settled_by(test)
        ways = line.then, line.otherwise
        asking = [way for way in ways if any(map(p.may_decide, way))] if test.secrets else []
        causes = {id(line), *(each for each in test.secrets if isinstance(each, int))}
        # Where a way asks and then leaves, the lines after the `if` are its other way.
        if any(isinstance(node, p.Give | p.Break) for way in asking for node in walk(*way)):
            inside.forks = at.forks = at.forks | causes
        elif len(asking) == 2:
            inside.forks |= causes
        return self._block(line.then, inside).settled_by(self._block(line.otherwise, inside))

    def _around(self, line: p.Loop | p.For | p.Among | p.Together, at: _Context) -> Dependencies:
        inside, test = at.inner(), PLAIN
        for variable, source in self._changed_in.get(id(line), {}).items():
            self._changed[variable] = self._held(variable, at).either(source)
        inside.fresh, inside.around = {}, (*at.around, id(line))
        if isinstance(line, p.Together) and p.may_decide(line):
            self._stop(line, replace(at, used_later=at.used_later | _variables_in(line)))
        if isinstance(line, p.For | p.Together):
            inside.declared[line.variable] = id(line), at.way
            inside.used_later |= {line.variable}
        if isinstance(line, p.For):
            items = self._source(line.items, at)
            self._give(line.variable, item_of(items), line)
            test = Dependencies(items.size, picks=items.picks)
        elif isinstance(line, p.Loop) and line.until:
            test = self._tested(line, line.until, (line.body, ()), inside)
        elif isinstance(line, p.Among):
            test = self._source(line.players, at)
        if not isinstance(line, p.Among):
            inside.used_later |= _variables_in(line)
            inside.on_leaving = at.on_leaving.either(at.follow)
            inside.follow = self._seen(line.body, at.follow, inside).either(at.follow)
        if test.secrets and not isinstance(line, p.Loop):
            test = self._fork(line, test)
        # Everybody can count the times round a loop that asks.
        if not p.may_decide(line):
            inside.way = at.way.settled_by(test)
        leaving = self._block(line.body, inside)
        if leaving.secrets and not p.may_decide(line) and not inside.way.secrets:
            # Whether the first lines run again depends on it too.
            inside.way = inside.way.settled_by(leaving)
            self._block(line.body, inside)
        self._changed_in[id(line)] = dict(self._changed)
        gives = isinstance(line, p.Among) or any(isinstance(node, p.Give) for node in walk(line))
        return leaving if gives else PLAIN


def _fields_in(test: p.Value) -> list[str]:
    nodes, defines = list(walk(test)), set()
    for node in nodes:
        if isinstance(node, p.Use) and node.routine.value and node.routine not in defines:
            defines.add(node.routine)
            nodes += walk(node.routine.value)
    return [node.name for node in nodes if isinstance(node, p.Field)]


def _variables_in(line: p.Statement) -> frozenset[p.Variable]:
    return frozenset(node.variable for node in walk(line) if isinstance(node, p.Local))


def _just_shown(block: p.Block, place: int) -> bool:
    """Whether this `move` follows a `show` to all of the same cards, with only words between."""
    move = block[place]
    assert isinstance(move, p.Move)
    for earlier in range(place - 1, -1, -1):
        match block[earlier]:
            case p.Show(cards=cards, to=None):
                if move.cards.type == t.CARD and isinstance(cards, p.Operation):
                    cards = cards.operands[0] if cards.name == "list" and cards.operands else cards
                if shape(cards) == shape(move.cards):
                    return True
            case p.Show() | p.Say():
                pass
            case p.Assign(target=p.Track()) if isinstance(move.cards, p.Local):
                pass
            case _:
                return False
    return False
