"""Spells out `when` and `instead of`. Every phase and action is an event, and so is a card's move.

An event looks only at the cards in play. A hidden column says which of them listen for it, and a
tree of tests finds each one's lines. A trigger's condition is tested at once, and its lines are
queued. A replacement's lines are run on the spot.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from cardrules.base.problems import Label, Span
from cardrules.base.tree import walk
from cardrules.check.builder import Builder
from cardrules.check.effects.dispatch import in_order, numbering, phase_for
from cardrules.check.effects.queue import (
    IN_EFFECT,
    IN_REPLACEMENT,
    Effect,
    card_scope,
    checked_effect,
    context,
)
from cardrules.check.effects.scripts import Script
from cardrules.check.effects.zones import cards_in, cards_of, holder_of
from cardrules.check.scope import Checker, Scope, local
from cardrules.check.statements import heading
from cardrules.check.values import of_type, settled
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

Listener = nodes.Trigger | nodes.Replacement
# The names and types of what an event tells. The first is always `actor`.
Told = tuple[tuple[str, t.Type], ...]
# What a replacement leaves in its track.
_NOT_MINE, _REPLACED, _GOES_ON = range(3)


class MoveKey(NamedTuple):
    origin: p.Slot | None
    goal: p.Slot | None


class _Audience(NamedTuple):
    """The cards of one zone that listen for an event; with no zone, the card that has moved."""

    zone: p.Slot | None
    number_of: Callable[[p.Value], p.Value]
    # It takes a card's number, the card, its player, and what the event tells.
    phase: p.Routine


class Events:
    def __init__(self, checker: Checker, scripts: list[Script]) -> None:
        self._checker, self._scripts = checker, scripts
        self._listeners: dict[Hashable, list[tuple[Script, Listener]]] | None = None
        self._raisers: dict[tuple[Hashable, Told], p.Routine] = {}
        self._replacers: dict[tuple[str, Told], list[_Audience]] = {}
        # Raisers whose triggers are yet to be checked, each with the way to do that.
        self.pending: dict[p.Routine, Callable[[], None]] = {}

    @property
    def listeners(self) -> dict[Hashable, list[tuple[Script, Listener]]]:
        """By a `MoveKey`, or by a part's name with "starts", "ends" or "instead"."""
        if self._listeners is None:
            self._listeners = {}
            for script in self._scripts:
                triggers: list[Listener] = [*script.abilities(nodes.Trigger)]
                for each in (*triggers, *script.abilities(nodes.Replacement)):
                    if key := self._key(each):
                        self._listeners.setdefault(key, []).append((script, each))
        return self._listeners

    def _key(self, listener: Listener) -> Hashable:
        checker, event = self._checker, listener.event
        if isinstance(listener, nodes.Replacement):
            if isinstance(event, nodes.MoveEvent) or event.stage == "starts":
                advice = "name a phase, as in `instead of draw:`"
                checker.refuse("misplaced", "only a phase can be replaced", event.span, advice)
                return None
            part = moment(checker, event.name, "phase", nodes.Phase)
            return part and (part.name.text, "instead")
        if isinstance(event, nodes.NamedEvent):
            part = moment(checker, event.name, "phase or action", nodes.Phase, nodes.Action)
            return part and (part.name.text, event.stage)
        if not (event.origin or event.goal):
            advice = "add `from ZONE`, `to ZONE`, or both"
            checker.refuse("missing-part", "this does not say where it moves", event.span, advice)
            return None
        zones, spots = checker.effects.zones, (event.origin, event.goal)
        watched = event.origin or event.goal
        key = MoveKey(
            *(zones.named(spot.zone, spot is watched) if spot else None for spot in spots)
        )
        return key if list(map(bool, key)) == list(map(bool, spots)) else None

    def announce(self, scope: Scope, part: nodes.Part, stage: str) -> list[p.Statement]:
        """Queues the triggers for the start or the end of a phase or an action, and runs them."""
        key, span = (part.name.text, stage), part.name.span
        if key not in self.listeners:
            return []
        told, given = self._telling(scope, key, span)
        run = self._checker.effects.queue.run(scope, span)
        return [p.Do(span, self.raiser(key, told, span), given, None), *run]

    def _telling(self, scope: Scope, key: Hashable, span: Span) -> tuple[Told, tuple[p.Value, ...]]:
        """A phase may be run with nobody acting, so it is asked for `me` only if a card asks."""
        asking = (at for _, each in self.listeners[key] for at in self._wants_actor(each))
        at = next(asking, scope.me.first_use if scope.me else None)
        actor = scope.actor(at) if at else p.Constant(span, t.PLAYER, None)
        given = [x for x in scope.routine.parameters if x is not scope.me]
        told = ("actor", t.PLAYER), *((each.name, each.type.plain) for each in given)
        return told, (actor, *(local(each, span) for each in given))

    def _wants_actor(self, listener: Listener) -> Iterator[Span]:
        if isinstance(listener.event, nodes.NamedEvent) and listener.event.is_mine:
            yield listener.event.span
        zones = self._checker.effects.zones.in_play(listener.zones, listener.event.span)
        is_held = all(zone.owner == "player" for zone in zones)
        names = ("actor",) if is_held else ("actor", "me", "my")
        for node in walk(listener):
            if (isinstance(node, nodes.Name) and node.text in names) or (
                not is_held and isinstance(node, nodes.Run | nodes.Choose | nodes.ChooseTarget)
            ):
                yield node.span

    def raiser(self, key: Hashable, told: Told, span: Span) -> p.Routine:
        """A phase that takes what the event tells. Its lines are written later."""
        if (key, told) not in self._raisers:
            b = Builder(self._checker, span)
            given = [b.variable(type) for _, type in told]
            routine = self._raisers[key, told] = b.phase("when", given)

            def fill() -> None:
                with context(self._checker, IN_EFFECT):
                    audiences = self._audiences(b, key, told, self._queue_trigger)
                routine.body = tuple(_tell(b, each, given) for each in audiences)

            self.pending[routine] = fill
        return self._raisers[key, told]

    def _audiences(
        self, b: Builder, key: Hashable, told: Told, respond: Callable[..., Iterable[p.Statement]]
    ) -> list[_Audience]:
        by_zone: dict[p.Slot | None, dict[Script, list[Listener]]] = {None: {}}
        for script, listener in self.listeners[key]:
            event, zones = listener.event, self._checker.effects.zones
            is_own = isinstance(event, nodes.MoveEvent) and event.mover == "this"
            for zone in [None] if is_own else zones.in_play(listener.zones, event.span):
                by_zone.setdefault(zone, {}).setdefault(script, []).append(listener)

        def case(listeners: list[Listener], *given: p.Local) -> list[p.Statement]:
            lines: list[p.Statement] = []
            for listener in listeners:
                at = Builder(self._checker, heading(listener.span))
                if test := self._condition(at, listener, told, *given):
                    lines += at.when(test, respond(at, listener, told, *given))
            return lines

        types = t.CARD, t.PLAYER, *(type for _, type in told)
        return [
            _Audience(
                zone,
                numbering(b, "listens", in_order(scripts)),
                phase_for(b, "listens", types, [partial(case, each) for each in scripts.values()]),
            )
            for zone, scripts in by_zone.items()
            if scripts
        ]

    def _condition(
        self,
        b: Builder,
        listener: Listener,
        told: Told,
        this: p.Local,
        me: p.Local,
        *given: p.Local,
    ) -> p.Value | None:
        """None if it can never hold for these types."""
        event, tests = listener.event, []
        if isinstance(event, nodes.NamedEvent):
            tests += [b.test("is", given[0], me)] * event.is_mine
        else:
            tests += [b.test("is not", given[1], this)] * (event.mover == "another card")
            watched = event.origin or event.goal
            tests += [b.test("is", given[0], me)] * bool(watched and watched.is_mine)
            if event.origin and event.goal and event.goal.is_mine:
                zone = self._checker.effects.zones.named(event.goal.zone)
                if zone and zone.owner == "player":
                    tests.append(b.test("in", given[1], cards_of(b, zone, me)))
        if listener.test:
            named = {name: each for (name, _), each in zip(told, given, strict=True)}
            test = of_type(card_scope(b, me, **named | {"this": this}), listener.test, t.TRUTH)
            if settled(test) is False:
                return None
            tests.append(test)
        return b.all_of(tests)

    def _queue_trigger(
        self, b: Builder, trigger: Listener, told: Told, this: p.Local, me: p.Local, *given: p.Local
    ) -> list[p.Statement]:
        queue = self._checker.effects.queue
        effect = checked_effect(self._checker, b.span, [trigger.body], told)
        # Only a phase that play never comes to is given values of no known type.
        if any(type == t.ANY for _, type in told):
            return []
        number = b.number(queue.number(effect, is_trigger=True))
        return queue.add(b, number, this, me, *_used(effect, given))

    def replace(self, scope: Scope, part: nodes.Phase) -> list[p.Statement]:
        """A phase's first lines, which give each card in play one chance to take its place."""
        checker, key = self._checker, (part.name.text, "instead")
        if key not in self.listeners or checker.context == IN_REPLACEMENT:
            return []
        b = Builder(checker, part.name.span)
        if scope.routine.result != t.NOTHING:
            message = f"`{part.name.text}` gives a value, so nothing can be done instead of it"
            label = Label(part.name.span, "the phase")
            span = self.listeners[key][0][1].event.span
            checker.refuse("misplaced", message, span, "replace a phase with no `give`", label)
        told, given = self._telling(scope, key, b.span)
        if (key[0], told) not in self._replacers:
            with context(checker, IN_REPLACEMENT):
                respond = partial(self._run_instead, key[0])
                self._replacers[key[0], told] = self._audiences(b, key, told, respond)
        outcome, run = _outcome(b), checker.effects.queue.run(scope, b.span)
        reset = b.set(outcome, b.number(_NOT_MINE))
        changes = [reset]
        for each, track in zip(given[1:], _new_values(b, told), strict=True):
            assert isinstance(each, p.Local)
            changes += [b.set(each, track), b.clear(track)]
        after = [
            *b.when(b.test("is", outcome, b.number(_GOES_ON)), changes),
            *b.when(
                b.test("is", outcome, b.number(_REPLACED)), [reset, *run, p.Give(b.span, None)]
            ),
        ]
        return [*(_tell(b, each, given, after) for each in self._replacers[key[0], told]), *run]

    def _run_instead(
        self, name: str, b: Builder, listener: Listener, told: Told, *given: p.Local
    ) -> list[p.Statement]:
        effect = checked_effect(self._checker, b.span, [listener.body], told)
        effect.routine.body = _passed_on(b, effect, name, told, effect.routine.body)
        return [
            self._checker.effects.queue.announce(b, given[0]),
            b.set(_outcome(b), b.number(_REPLACED)),
            b.do(effect.routine, *given[:2], *_used(effect, given[2:])),
        ]


def moment(
    checker: Checker, name: nodes.Name, what: str, *kinds: type[nodes.Part]
) -> nodes.Part | None:
    """The phase or action that a line waits for. To wait for one is not to come to it."""
    was_reached = checker.rules.key(name) in checker.reached
    part = checker.find(name, what, *kinds)
    if not was_reached:
        checker.reached.discard(checker.rules.key(name))
    return part


def _used(effect: Effect, given: Sequence[p.Local]) -> list[p.Local]:
    return [each for each, is_used in zip(given, effect.uses, strict=True) if is_used]


def _tell(
    b: Builder, audience: _Audience, given: Sequence[p.Value], after: Sequence[p.Statement] = ()
) -> p.Statement:
    """Goes round the table from the actor. A card that nobody holds acts for the actor."""
    zone, actor = audience.zone, given[0]
    if zone:
        opener = b.either(b.test("is", actor, b.blank(t.PLAYER)), b.first(b.everyone), actor)
        absent = b.call("without", t.PLAYERS, b.everyone, b.players)
        cards = cards_in(
            b, zone, players=b.together(b.call("seats_from", t.PLAYERS, opener), absent)
        )
    else:
        cards = b.items(t.CARD, given[1])

    def lines(card: p.Local) -> list[p.Statement]:
        me = holder_of(b, card, zone) if zone and zone.owner == "player" else actor
        return [b.do(audience.phase, audience.number_of(card), card, me, *given), *after]

    listening = b.where(cards, lambda card: b.test("above", audience.number_of(card), b.number(0)))
    return b.for_each(listening, lines)


def _outcome(b: Builder) -> p.Track:
    return b.track("instead.outcome", t.NUMBER, b.number(_NOT_MINE))


def _new_values(b: Builder, told: Told) -> list[p.Track]:
    types = [t.NUMBER if type in (t.ANY, t.NOTHING) else type for _, type in told[1:]]
    return [b.track(f"instead.{type} {place}", type) for place, type in enumerate(types, 1)]


def _passed_on(b: Builder, effect: Effect, name: str, told: Told, body: p.Block) -> p.Block:
    """If the last line does the replaced phase again, that phase goes on with the new values.

    So the cards that come later have their chance too, and two shields both count.
    """
    match body[-1:]:
        case (p.If() as last,):
            ways = (_passed_on(b, effect, name, told, way) for way in (last.then, last.otherwise))
            return *body[:-1], p.If(last.span, last.test, *ways)
        case (p.Do(routine=routine, arguments=given),) if routine.name == name:
            if routine.me and given[0] != local(effect.me, b.span):
                return body
            given = given[bool(routine.me) :]
            if [each.type.plain for each in given] == [type for _, type in told[1:]]:
                values = map(b.set, _new_values(b, told), given)
                return *body[:-1], *values, b.set(_outcome(b), b.number(_GOES_ON))
    return body
