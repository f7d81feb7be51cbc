"""Finds what would be seen first of some lines, and so whether two ways can be told apart.

    if any(caught):             This way begins with a `show`,
        show caught
    else:
        say "No luck!"          and this with a text. So everybody learns which way the `if` went.

A way that may show nothing takes on the signs of whatever can follow it.

Everybody counts the zones at each decision. So a move of hidden cards is a sign only if it lasts
until then: the zone that it fills must be *steady*, which is to say that no line may draw from it
and no other line may fill it. `Ahead.traffic` lists what may be drawn from and filled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, assert_never

from cardrules.base.tree import walk
from cardrules.facts.lines import reach
from cardrules.facts.openness.sources import holds_cards
from cardrules.ir import program as p
from cardrules.ir import types as t

# With more than this, some lines are only taken to begin with some sign of each kind.
MOST_SIGNS = 50
# As a zone's name, it stands for any.
ANY = ""


class Sign(NamedTuple):
    # A "hidden" one is a change that nobody sees.
    kind: str
    # The zone, the words or the action. An empty one could be any.
    detail: str = ANY
    # The `id` of each `do` on the way and then of the line, and whom all can see it to be about.
    path: tuple[int, ...] = ()
    who: p.Variable | None = None

    def looks_like(self, other: Sign) -> bool:
        is_vague = not (self.detail and other.detail)
        return self.kind == other.kind != "hidden" and (is_vague or self.detail == other.detail)


class Signs(NamedTuple):
    first: frozenset[Sign] = frozenset()
    # Whether play may get to the end, or leave by `give` or `leave the loop`, with nothing seen.
    may_pass: bool = True
    may_leave: bool = False

    def has(self, kind: str) -> bool:
        return any(sign.kind == kind for sign in self.first)

    def then(self, later: Signs) -> Signs:
        if not self.may_pass:
            return self
        first = _few(self.first | later.first) if self.first else later.first
        return Signs(first, later.may_pass, self.may_leave or later.may_leave)

    def either(self, other: Signs) -> Signs:
        may_pass, may_leave = self.may_pass | other.may_pass, self.may_leave | other.may_leave
        return Signs(_few(self.first | other.first), may_pass, may_leave)

    def before(self, follow: Signs, on_leaving: Signs) -> Signs:
        signs = self.then(follow)
        return Signs(
            _few(signs.first | on_leaving.first) if signs.may_leave else signs.first, False
        )


def _few(signs: frozenset[Sign]) -> frozenset[Sign]:
    if len(signs) > MOST_SIGNS:
        signs = frozenset(Sign(kind, detail) for kind, detail, *_ in signs)
    return signs if len(signs) <= MOST_SIGNS else frozenset(Sign(sign.kind) for sign in signs)


_SILENT, _HIDDEN, _STOP = Signs(), Signs(frozenset([Sign("hidden")])), Signs(frozenset(), False)


class Ahead(NamedTuple):
    """From some point of play: what may be seen first, and how cards may move before a decision."""

    signs: Signs = _STOP
    traffic: Signs = _STOP

    def either(self, other: Ahead) -> Ahead:
        return Ahead(self.signs.either(other.signs), self.traffic.either(other.traffic))


_KINDS = "cards", "say", "show", "ShowTrack", "PointOut", "Roll", "End", "choose", "hidden"
# From a point at which any line at all could come next.
ANYTHING = Ahead(
    Signs(frozenset(map(Sign, _KINDS)), False),
    Signs(frozenset([Sign("draws"), Sign("fills")]), False),
)


def unsteady(traffic: Iterable[Sign]) -> frozenset[str]:
    """The zones that are drawn from, or filled by more than one line."""
    found, fillers = set(), dict[str, tuple[int, ...]]()
    for kind, zone, path, _ in traffic:
        if kind == "draws" or not path or fillers.setdefault(zone, path[-1:]) != path[-1:]:
            found.add(zone)
    return frozenset(found)


def differ(one: Signs, other: Signs, own: Signs, me: p.Variable | None) -> bool:
    """Whether the first thing seen tells which of two ways was taken.

    The other way may come round to a way's `own` first line, as when a turn is skipped. That is no
    confusion if the test reads no variable but `me`, and the line shows who that is: with nothing
    changed, the same test of the same player would come out the same.
    """
    paths = [sign.path for sign in own.first if me and sign.who is me]

    def is_own(a: Sign, b: Sign) -> bool:
        return any(a.path[-len(path) :] == path == b.path[-len(path) :] for path in paths)

    return not any(a.looks_like(b) and not is_own(a, b) for a in one.first for b in other.first)


# The lines that hold no others.
Simple = (
    p.Move | p.Deal | p.Swap | p.Shuffle | p.Roll | p.Show | p.ShowTrack | p.PointOut | p.Say
    | p.Let | p.Assign | p.Choose | p.End
)  # fmt: skip


class _Summaries:
    """Sums up blocks and phases, given the signs of each simple line."""

    def __init__(self, simple: Callable[[Simple], Signs]) -> None:
        self._simple = simple
        self._lines: dict[int, Signs] = {}
        self._phases: dict[p.Routine, Signs] = {}

    def of(self, block: p.Block) -> Signs:
        signs = _SILENT
        for line in block:
            if not signs.may_pass:
                break
            if id(line) not in self._lines:
                self._lines[id(line)] = self._line(line)
            signs = signs.then(self._lines[id(line)])
        return signs

    def _line(self, line: p.Statement) -> Signs:
        match line:
            case p.Give() | p.Break():
                return Signs(frozenset(), False, True)
            case p.Do():
                return self._do(line)
            case p.If():
                return self.of(line.then).either(self.of(line.otherwise))
            case p.Loop() | p.For() | p.Together():
                return self.of(line.body)._replace(may_pass=True)
            case p.Among():
                return self.of(line.body)
        return self._simple(line)

    def _do(self, line: p.Do) -> Signs:
        routine = line.routine
        if routine not in self._phases:
            self._phases[routine] = self.of(routine.body)
        inside = self._phases[routine]
        given = dict(zip(routine.parameters, map(_variable, line.arguments), strict=True))
        first = (
            Sign(kind, detail, path and (id(line), *path), who and given.get(who))
            for kind, detail, path, who in inside.first
        )
        return Signs(frozenset(first), inside.may_pass or inside.may_leave)


class SignReader:
    def __init__(self, program: p.Program) -> None:
        self._program = program
        self._signs: dict[frozenset[str], _Summaries] = {}
        self.traffic = _Summaries(_traffic).of

    def of(self, block: p.Block, unsteady: frozenset[str] = frozenset()) -> Signs:
        if unsteady not in self._signs:
            self._signs[unsteady] = _Summaries(partial(self.simple, unsteady=unsteady))
        return self._signs[unsteady].of(block)

    def ahead(self, block: p.Block, follow: Ahead, on_leaving: Ahead) -> Ahead:
        """From the start of the block."""
        return Ahead(
            self.of(block).before(follow.signs, on_leaving.signs),
            self.traffic(block).before(follow.traffic, on_leaving.traffic),
        )

    def simple(self, line: Simple, unsteady: frozenset[str]) -> Signs:
        def sign(kind: str, detail: str, is_sure: bool, who: p.Variable | None = None) -> Signs:
            return Signs(frozenset([Sign(kind, detail, (id(line),), who)]), not is_sure)

        match line:
            case p.Move() | p.Deal():
                name = line.name if isinstance(line, p.Deal) else line.zone.type.name
                slot = self._program.zones.get(name)
                if {name, ANY} & unsteady and not (slot and slot.visibility.is_public):
                    return _HIDDEN
                if isinstance(line, p.Deal):
                    return sign("cards", name, False)
                return sign("cards", name, line.cards.type == t.CARD, _owner(line.zone, line.cards))
            case p.Say():
                words = "".join(part for part in line.text.wording if isinstance(part, str))
                named = (value for value in line.text.values if value.type == t.PLAYER)
                return sign("say", words, line.to is None, _variable(next(named, None)))
            case p.Show(to=None):
                is_one = isinstance(line.cards, p.Operation) and line.cards.name == "list"
                return sign("show", ANY, is_one and bool(line.cards.children()))
            case p.Show():
                return sign("show", ANY, False).then(_HIDDEN)
            case p.ShowTrack() | p.PointOut():
                return sign(type(line).__name__, ANY, False)
            case p.Roll(is_secret=False) | p.End():
                return sign(type(line).__name__, ANY, True)
            case p.Choose():
                who = _variable(line.player)
                asks = (Sign("choose", action.name, (id(line),), who) for action in line.actions)
                return Signs(frozenset(asks), False)
            case p.Assign(target=p.Track(name=name)):
                return _SILENT if self._program.tracks[name].visibility.is_public else _HIDDEN
            case p.Swap() | p.Shuffle() | p.Assign():
                return _HIDDEN
            case p.Let() | p.Roll():
                return _SILENT
            case _:
                assert_never(line)


def _traffic(line: Simple) -> Signs:
    drawn: Iterable[str] = ()
    filled: Iterable[str] = ()
    match line:
        case p.Choose() | p.End():
            return _STOP
        case p.Move():
            drawn, filled = zones_drawn_from(line.cards), [line.zone.type.name]
        case p.Deal():
            drawn, filled = [line.source.type.name], [line.name]
        case p.Swap() if line.one.type.is_zone:
            drawn = line.one.type.name, line.other.type.name
    signs = [Sign("draws", zone) for zone in drawn]
    return Signs(frozenset(signs + [Sign("fills", zone, (id(line),)) for zone in filled]))


def zones_drawn_from(cards: p.Value) -> Iterator[str]:
    nodes = list(reach(cards))
    own = {node.variable for node in nodes if isinstance(node, p.Each | p.Ranked)}
    own.update(*(node.routine.parameters for node in nodes if isinstance(node, p.Use)))
    for node in nodes:
        match node:
            case p.Zone():
                yield node.name
            case p.Local(variable=variable) if variable in own:
                pass
            case p.Local() | p.Track() | p.NamedCards() | p.Operation(name="deck") if holds_cards(
                node.type
            ):
                yield ANY


def _variable(value: p.Value | None) -> p.Variable | None:
    return value.variable if isinstance(value, p.Local) else None


def _owner(target: p.Value, cards: p.Value) -> p.Variable | None:
    """The player whose zone the cards go to, or else come from."""
    sources = [node for node in walk(cards) if isinstance(node, p.Zone)]
    zones = [zone for zone in (target, *sources[: len(sources) == 1]) if isinstance(zone, p.Zone)]
    return next(filter(None, (_variable(zone.owner) for zone in zones)), None)
