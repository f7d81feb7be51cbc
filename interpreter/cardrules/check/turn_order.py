"""Spells out `turns`, and the `reverse` and `skip` that can change whose turn is next.

A game that uses those gets two tracks of its own: the direction of play, and the turns that each
player must miss. Only a `turns` that can come to one of them pays them any heed.

A game that passes the turn by its own lines declares the tracks itself, and heeds them itself:

    track turns_to_miss per player = 0
    track direction = 1
"""

from __future__ import annotations

from cardrules.base.languages import translatable
from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.check.scope import Scope, local
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

DIRECTION = "turns." + translatable("direction")
MISSES = "turns." + translatable("turns to miss")


def _number(value: int, span: Span) -> p.Value:
    return p.Constant(span, t.NUMBER, value)


def _declared(scope: Scope, name: str, span: Span) -> p.Slot | None:
    """The game's own track for DIRECTION or MISSES. The first counts only beside the second."""
    checker = scope.checker
    for key, part in checker.parts.items():
        if isinstance(part, nodes.Track) and p.own_name(key) == "turns_to_miss":
            own = part if name == MISSES else checker.part(nodes.Name(part.span, "direction"))
            if not isinstance(own, nodes.Track):
                return None
            slot, owner = checker.slot(own, span), "player" if name == MISSES else "table"
            if slot.type == t.NUMBER and slot.owner == owner and not slot.row:
                checker.reached.add(slot.name)
                return slot
    return None


def _track(scope: Scope, name: str, span: Span, owner: p.Value | None = None) -> p.Track:
    scope.routine.needs.add("table")
    if declared := _declared(scope, name, span):
        return p.Track(span, t.NUMBER, declared.name, owner, None)
    start = _number(int(name == DIRECTION), span)
    slot = p.Slot(name, span, "player" if owner else "table", p.Visibility(), t.NUMBER, None, start)
    scope.checker.program.tracks.setdefault(name, slot)
    return p.Track(span, t.NUMBER, name, owner, None)


def reverse(scope: Scope, span: Span) -> p.Statement:
    direction = _track(scope, DIRECTION, span)
    return p.Assign(span, direction, "set", p.Operation(span, t.NUMBER, "negative", (direction,)))


def skip(scope: Scope, player: p.Value, span: Span) -> p.Statement:
    return p.Assign(span, _track(scope, MISSES, span, player), "add", _number(1, span))


def up_next(scope: Scope, span: Span) -> p.Value:
    scope.routine.needs.add("players")
    return p.Operation(span, t.PLAYER, "next", (scope.actor(span), _track(scope, DIRECTION, span)))


def turns(
    scope: Scope, me: p.Variable, opener: p.Value, until: p.Value | None, body: p.Block
) -> list[p.Statement]:
    span, player = me.span, local(me, me.span)
    start: list[p.Statement] = []
    changed = _order_changed(scope, body, span)
    steps: tuple[p.Value, ...] = ()
    if DIRECTION in changed:
        steps = (direction := _track(scope, DIRECTION, span),)
        start.append(p.Assign(span, direction, "set", _number(1, span)))
    if MISSES in changed:
        each = p.Variable("", t.PLAYER, span)
        clear = p.Assign(
            span, _track(scope, MISSES, span, local(each, span)), "set", _number(0, span)
        )
        start.append(p.For(span, each, p.Operation(span, t.PLAYERS, "everyone", ()), (clear,)))
        misses = _track(scope, MISSES, span, player)
        must_miss = p.Operation(span, t.TRUTH, "above", (misses, _number(0, span)))
        body = (
            p.If(span, must_miss, (p.Assign(span, misses, "subtract", _number(1, span)),), body),
        )
    scope.checker.program.has_turn_order |= bool(start)
    following = p.Assign(span, player, "set", p.Operation(span, t.PLAYER, "next", (player, *steps)))
    first = p.Let(span, me, p.Operation(span, t.PLAYER, "playing_from", (opener,)))
    return [*start, first, p.Loop(span, until, (*body, following))]


def _order_changed(scope: Scope, body: p.Block, span: Span) -> set[str]:
    """Which of DIRECTION and MISSES these lines can change."""
    tracks = {
        slot.name: name
        for name in (DIRECTION, MISSES)
        if (slot := _declared(scope, name, span) or scope.checker.program.tracks.get(name))
    }
    changed = tracks_changed(body, set()) if tracks else ()
    return {tracks[track] for track in changed if track in tracks}


def tracks_changed(body: p.Block, seen: set[p.Routine]) -> set[str]:
    """By these lines, or by any phase or action that they come to."""
    changed = set()
    for node in walk(*body):
        if isinstance(node, p.Assign) and isinstance(node.target, p.Track):
            changed.add(node.target.name)
        routines = (
            (node.routine,)
            if isinstance(node, p.Do)
            else node.actions
            if isinstance(node, p.Choose)
            else ()
        )
        for routine in set(routines) - seen:
            seen.add(routine)
            changed |= tracks_changed(routine.body, seen)
    return changed
