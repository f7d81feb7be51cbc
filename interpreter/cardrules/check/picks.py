"""Checks what an action asks for, and the guards and tips that bear on those picks."""

from __future__ import annotations

from cardrules.base import limits
from cardrules.check.scope import Scope, local
from cardrules.check.values import of_type, text, value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import mentions, substituted
from cardrules.syntax import nodes


def check_picks(scope: Scope, action: nodes.Action) -> None:
    routine, checker = scope.routine, scope.checker
    for written in action.picks:
        routine.picks.append(pick := check_pick(scope, written))
        if pick.is_open and written is not action.picks[-1]:
            message = "several cards, or an amount, must be the last thing that an action asks for"
            checker.refuse(
                "misplaced", message, written.span, "move it to the end, and have only one"
            )
    if len(action.picks) > limits.PICKS:
        message = f"an action can ask for {limits.PICKS} things at most"
        checker.refuse("limit", message, action.name.span, "split it into two actions")
    routine.parameters = [pick.variable for pick in routine.picks]


def check_pick(scope: Scope, pick: nodes.Pick, items: p.Value | None = None) -> p.Pick:
    """Declares its name. `items` stand in for those that are written."""
    items, span = items or scope.a_list(value(scope, pick.items)), pick.span
    words = [size.text if isinstance(size, nodes.Name) else "" for size in pick.size]
    if words == ["any"]:
        if not isinstance(pick.items, nodes.Range):
            advice = "write `any amount from 1 to 100`; for cards, `some cards from …`"
            items = scope.mismatch(items, "a range of numbers", advice)
        return p.Pick(scope.declare(pick.name, t.NUMBER), items, is_amount=True)
    if pick.size:
        size: tuple[p.Value, p.Value]
        if words == ["some"]:
            size = p.Constant(span, t.NUMBER, 1), p.Constant(span, t.NUMBER, limits.SELECTED_FROM)
        elif words[:-1] == ["up"]:
            size = p.Constant(span, t.NUMBER, 0), of_type(scope, pick.size[1], t.NUMBER)
        else:
            size = of_type(scope, pick.size[0], t.NUMBER), of_type(scope, pick.size[-1], t.NUMBER)
        return p.Pick(scope.declare(pick.name, t.CARDS), scope.fit(items, t.CARDS), size)
    if items.type.element.kind in ("list", "text", "reason", "truth", "nothing"):
        advice = "for several cards at once, write `some cards from …` or `3 cards from …`"
        items = scope.mismatch(items, "cards, players, numbers, words or categories", advice)
    return p.Pick(scope.declare(pick.name, items.type.element), items)


def check_guards(scope: Scope, lines: list[nodes.Guard | nodes.Must]) -> None:
    """Every `only if` comes first. Then each `must have` narrows what the lines before it left.

    For `must have suit is led if possible`, the guard is `card.suit is led or none(LEFT where
    suit is led)`. LEFT is the picks that pass the `only if` lines and are best by earlier `must`s.
    """
    routine = scope.routine
    for line in lines:
        if isinstance(line, nodes.Guard):
            routine.guards.append(
                p.Guard(of_type(scope, line.test, t.TRUTH), text(scope, line.reason))
            )
    musts = [line for line in lines if isinstance(line, nodes.Must)]
    if musts and (not routine.picks or routine.picks[-1].is_open):
        advice = "it narrows the action's last pick, which must be of one thing; use `only if`"
        scope.checker.refuse(
            "misplaced", "`must have` has nothing to narrow here", musts[0].span, advice
        )
    elif musts:
        _check_musts(scope, routine.picks[-1], musts)
        routine.musts = len(musts)


def _check_musts(scope: Scope, pick: p.Pick, musts: list[nodes.Must]) -> None:
    picked, allowed = pick.variable, pick.items
    other = p.Variable("it", picked.type, picked.span)

    def of_other(test: p.Value) -> p.Value:
        return substituted(test, {picked: local(other, test.span)})

    def where(items: p.Value, test: p.Value) -> p.Value:
        return p.Each(test.span, items.type.plain, other, items, None, of_other(test))

    for guard in scope.routine.guards:
        allowed = where(allowed, guard.test) if mentions(guard.test, picked) else allowed
    inner, it = scope.looking_at(picked.type, picked.span)
    keys: tuple[p.Key, ...] = ()
    for must in musts:
        span = must.test.span
        test = substituted(of_type(inner, must.test, t.TRUTH), {it: local(picked, span)})
        left = p.Ranked(span, allowed.type.plain, "best", other, allowed, keys) if keys else allowed
        impossible = p.Operation(span, t.TRUTH, "none", (where(left, test),))
        either = p.Operation(span, t.TRUTH, "or", (test, impossible))
        scope.routine.guards.append(p.Guard(either, text(scope, must.reason)))
        keys += (p.Key(span, "higher", of_other(test)),)


def check_tips(scope: Scope) -> None:
    routine, checker = scope.routine, scope.checker
    for tip in checker.rules.tips:
        if checker.rules.key(tip.action) == routine.name:
            problems = dict(checker.problems)
            always = p.Constant(tip.span, t.TRUTH, True)
            test = of_type(scope, tip.test, t.TRUTH) if tip.test else always
            advice = p.Guard(test, text(scope, tip.text))
            if len(checker.problems) == len(problems):
                routine.tips.append(advice)
            elif tip.span.source is not checker.rules.source:
                # A base game's tip that a variant has broken is dropped, with no error.
                checker.problems = problems
