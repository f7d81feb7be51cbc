"""Traces a value back to the zones that it was worked out from, and to who can see them.

With `zone hand per player: seen by owner`:

    value                           secrets       size          cards
    count(my.hand)                  none          none          none
    my.hand                         my hand       none          my hand
    my.hand where suit is hearts    my hand       my hand       my hand
    sum(next(me).hand.number)       their hand    their hand    none

A secret track is traced as a zone is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.ir import program as p
from cardrules.ir import types as t

# How widely cards are known. Who was told is not kept: any one player may have been.
UNSEEN, TOLD, PUBLIC = range(3)
# Cards named outright may lie in any zone.
ANYWHERE = ""

_SAME_SIZE = {"top", "first", "last", "joined", "followed_by", "without", "without_one", "subsets"}


class Read(NamedTuple):
    """A look at the cards of a zone, or at a secret track."""

    zone: str
    owner: int | None
    # Who sees it, as `Visibility` says.
    audience: str
    known: int
    # Set if the card is one that a player picked.
    pick: p.Variable | None = None


Reads = frozenset[Read]
NO_READS: Reads = frozenset()


class Trace(NamedTuple):
    # Values that are worked out alike have the same number. It tells whose zone is read.
    identity: int = 0
    secrets: Reads = NO_READS
    # The secrets that settle how long a list is, or whether a value is nothing.
    size: Reads = NO_READS
    # Where the value's own cards lie, secret or not.
    cards: Reads = NO_READS
    # For a zone, where its top card lies.
    top: Reads | None = None


class Opened(NamedTuple):
    """A zone whose cards, or some of them, have been shown."""

    zone: str
    known: int
    whole: bool


@dataclass
class Frame:
    """One use of a routine, at one line."""

    opened: frozenset[Opened]
    # The acting player, inside `together`.
    actor: int | None
    variables: dict[p.Variable, Trace] = field(default_factory=dict)


def secret(reads: Reads) -> Reads:
    return frozenset(read for read in reads if read.known != PUBLIC)


def holds_cards(type: t.Type) -> bool:
    return holds_cards(type.element) if type.kind == "list" else type == t.CARD


def _all(reads: Iterable[Reads]) -> Reads:
    return NO_READS.union(*reads)


def either(one: Trace, other: Trace) -> Trace:
    top = None if one.top is None or other.top is None else one.top | other.top
    secrets, size = one.secrets | other.secrets, one.size | other.size
    return Trace(one.identity, secrets, size, one.cards | other.cards, top)


class Tracer:
    def __init__(self, program: p.Program, identities: dict[Hashable, int]) -> None:
        self.program = program
        self.is_strict = self.has_excused_answers = False
        # For each `together`, where it reads a zone or track of another player.
        self.reads_of_others: dict[int, dict[Span, str]] = {}
        self._identities = identities
        self._aliases: dict[int, set[int]] = {}
        self._traced: dict[Hashable, Trace] = {}
        self._uses: Counter[p.Routine] = Counter()

    def identity(self, *parts: Hashable) -> int:
        return self._identities.setdefault(parts, len(self._identities) + 1)

    def alias(self, one: int, other: int) -> None:
        """The rules compare these two players, or set one to the other, so they may be the same."""
        self._aliases.setdefault(one, set()).add(other)
        self._aliases.setdefault(other, set()).add(one)

    def is_same(self, one: int | None, other: int) -> bool:
        return one == other or one in self._aliases.get(other, ())

    def knows(self, player: int, read: Read) -> bool:
        if read.known != UNSEEN or read.audience == "nobody":
            return read.known != UNSEEN
        if read.audience == "others":
            return read.owner not in (player, self.identity("team_of", player))
        if read.audience == "team" and self.program.teams:
            # Which players are partners is left to the playouts.
            return True
        names = {player, *self._aliases.get(player, ())}
        return any(read.owner in (name, self.identity("team_of", name)) for name in names)

    def slot(self, name: str) -> p.Slot:
        return self.program.zones.get(name) or self.program.tracks[name]

    def is_overused(self, routine: p.Routine) -> bool:
        """Counts a use. Past the limit, the playouts are left to find what it gives away."""
        self._uses[routine] += 1
        return self._uses[routine] > limits.TRACED_USES

    def local(self, value: p.Local, frame: Frame) -> Trace:
        return frame.variables.get(value.variable) or Trace(self.identity(value.variable))

    def trace(self, value: p.Value, frame: Frame) -> Trace:
        match value:
            case p.Local():
                return self.local(value, frame)
            case p.Constant():
                return Trace(self.identity(value.type, value.value))
            case p.NamedCards():
                return Trace(cards=frozenset({Read(ANYWHERE, None, "nobody", PUBLIC)}))
            case p.Zone() | p.Track():
                return self._place(value, frame)
            case p.Operation():
                return self._operation(value, frame)
            case p.Conditional():
                test = self.trace(value.test, frame).secrets
                both = either(self.trace(value.then, frame), self.trace(value.otherwise, frame))
                return both._replace(secrets=both.secrets | test, size=both.size | test)
            case p.Each() | p.Ranked():
                return self._over_items(value, frame)
            case p.Use():
                return self._use(value, frame)
            case p.Can():
                player = self.trace(value.player, frame)
                secrets = _all(self._can(action, player, frame) for action in value.actions)
                return Trace(0, secrets, secrets)
            case p.Option():
                return Trace()
            case p.Field():
                secrets = self.trace(value.card, frame).secrets
                return Trace(0, secrets, secrets)
            case p.Score():
                secrets = _all(self.trace(x, frame).secrets for x in (value.card, value.category))
                return Trace(0, secrets, secrets)
            case _:
                assert_never(value)

    def _place(self, place: p.Place, frame: Frame) -> Trace:
        owner = self.trace(place.owner, frame) if place.owner else Trace()
        index = self.trace(place.index, frame) if place.index else Trace()
        which = owner.secrets | index.secrets
        identity = self.identity("place", place.name, owner.identity, index.identity)
        if frame.actor and place.owner and not self.is_same(owner.identity, frame.actor):
            self.reads_of_others.setdefault(frame.actor, {})[place.span] = place.name
        audience, top_only = self.slot(place.name).visibility
        if isinstance(place, p.Track) and audience == "all":
            return Trace(identity, which, which)
        shown = max((each.known for each in frame.opened if each.zone == place.name), default=0)
        is_alone = self.program.players[-1] == 1 and audience in ("owner", "team")
        known = PUBLIC if audience == "all" or is_alone else shown
        top = Read(place.name, owner.identity or None, audience, known)
        cards = frozenset({top._replace(audience="nobody", known=shown) if top_only else top})
        if isinstance(place, p.Track):
            return Trace(identity, which | secret(cards), which | secret(cards))
        return Trace(identity, which | secret(cards), which, cards, frozenset({top}))

    def _operation(self, value: p.Operation, frame: Frame) -> Trace:
        name, operands = value.name, [self.trace(operand, frame) for operand in value.operands]
        identity = self.identity(name, *(operand.identity for operand in operands))
        if name in ("somebody", "playing_from"):
            # Everybody sees who acts.
            return Trace(operands[0].identity if name == "somebody" else identity)
        if name == "deck":
            return Trace(identity, cards=frozenset({Read(ANYWHERE, None, "nobody", PUBLIC)}))
        if name in ("is", "is not") and value.operands[0].type in (t.PLAYER, t.TEAM):
            self.alias(operands[0].identity, operands[1].identity)
        if name in ("count", "any", "none") or (name in ("is", "is not") and _with_nothing(value)):
            size = _all(operand.size for operand in operands)
            return Trace(identity, size, size)
        if (zone := _top_of(value, operands)) and zone.top is not None:
            return Trace(identity, zone.size | secret(zone.top), zone.size, zone.top)
        secrets = size = _all(operand.secrets for operand in operands)
        if name in _SAME_SIZE or name == "list":
            pairs = zip(value.operands, operands, strict=True)
            size = _all(
                trace.size
                for operand, trace in pairs
                if operand.type.kind == "list" or (operand.type == t.NUMBER and name != "list")
            )
        sources = operands[:1] if name in ("without", "without_one", "layoffs") else operands
        cards = _all(operand.cards for operand in sources) if holds_cards(value.type) else NO_READS
        return Trace(identity, secrets, size, cards)

    def item_of(self, variable: p.Variable, items: Trace) -> Trace:
        size = items.size if variable.type.kind == "list" else items.secrets
        return Trace(self.identity(variable), items.secrets, size, items.cards)

    def _over_items(self, value: p.Each | p.Ranked, frame: Frame) -> Trace:
        items = self.trace(value.items, frame)
        identity = self.identity(value.variable, items.identity)
        frame.variables[value.variable] = self.item_of(value.variable, items)
        if isinstance(value, p.Ranked):
            keys = _all(self.trace(key.value, frame).secrets for key in value.keys if key.value)
            size = items.size if value.verb == "sort" else items.size | keys
            return Trace(identity, items.secrets | keys, size, items.cards)
        size = items.size | (self.trace(value.test, frame).secrets if value.test else NO_READS)
        if value.variable.type == t.TRUTH and value.variable.span == value.span:
            # The checker wrote this for `any(TEST for …)`, which once read none of its answers.
            self.has_excused_answers |= size != items.size
            size = size if self.is_strict else items.size
        if value.value is None:
            return Trace(identity, items.secrets | size, size, items.cards)
        each = self.trace(value.value, frame)
        inner = each.size if value.value.type.kind == "list" else NO_READS
        return Trace(identity, each.secrets | size, inner | size, each.cards)

    def _use(self, use: p.Use, frame: Frame) -> Trace:
        routine, arguments = use.routine, [self.trace(each, frame) for each in use.arguments]
        key = routine, frame.opened, frame.actor, *arguments
        if key not in self._traced:
            if routine.value is None or self.is_overused(routine):
                return Trace()
            variables = dict(zip(routine.parameters, arguments, strict=True))
            inner = Frame(frame.opened, frame.actor, variables)
            self._traced[key] = self.trace(routine.value, inner)
        return self._traced[key]

    def _can(self, action: p.Routine, player: Trace, outer: Frame) -> Reads:
        key = action, outer.opened, outer.actor, player
        if key not in self._traced:
            if self.is_overused(action):
                return NO_READS
            frame = Frame(outer.opened, outer.actor, {action.parameters[0]: player})
            secrets = player.secrets
            for pick in action.picks:
                items = self.trace(pick.items, frame)
                frame.variables[pick.variable] = self.item_of(pick.variable, items)
                secrets |= items.size | _all(self.trace(x, frame).secrets for x in pick.size or ())
            secrets |= _all(self.trace(guard.test, frame).secrets for guard in action.guards)
            self._traced[key] = Trace(0, secrets)
        return self._traced[key].secrets


def _with_nothing(comparison: p.Operation) -> bool:
    return any(t.NOTHING in (operand.type, operand.type.item) for operand in comparison.operands)


def _top_of(value: p.Operation, operands: list[Trace]) -> Trace | None:
    """The list, if this takes only its first item."""
    if value.name not in ("top", "first", "item"):
        return None
    place = 0 if value.name == "item" else -1
    numbers = [operand for operand in value.operands if operand is not value.operands[place]]
    is_one = all(isinstance(number, p.Constant) and number.value == 1 for number in numbers)
    return operands[place] if is_one else None
