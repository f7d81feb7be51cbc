"""Spells out `carry out`, which runs the `when CARD is played` blocks that fit a card."""

from __future__ import annotations

from cardrules.check.scope import Scope, local
from cardrules.check.values import is_like, of_type
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes


def carry_out(scope: Scope, line: nodes.CarryOut) -> list[p.Statement]:
    """Runs each effect that the card is a subject of. At the stated depth, it does nothing.

    No part can use itself, so each effect is checked afresh for each depth that it can run at.
    """
    checker, span = scope.checker, line.span
    effects = [part for part in checker.parts.values() if isinstance(part, nodes.Effect)]
    card, given = p.Variable("", t.CARD, span), of_type(scope, line.card, t.CARD)
    setting = checker.rules.settings.get("effects")
    if not effects and "when" not in checker.rules.unread:
        advice = "say what a card does: `when CARD is played:`"
        checker.refuse("missing-part", "no card has an effect to carry out", span, advice)
    if checker.effect_depth and not setting:
        advice = "say how far that can go, with a line such as `effects 3 deep`"
        checker.refuse("circular", "one card's effect sets off another's here", span, advice)
    if checker.effect_depth >= checker.deepest_effect:
        return []
    lines: list[p.Statement] = [p.Let(span, card, given)]
    checker.effect_depth += 1
    for effect in effects:
        checker.reached.add(effect.name.text)
        test, *others = (
            is_like(Scope(checker, scope.routine), card, each) for each in effect.subjects
        )
        for other in others:
            test = p.Operation(span, t.TRUTH, "or", (test, other))
        routine = checker.routine(effect, (), span)
        do = p.Do(span, routine, (*scope.inherit_needs(routine, span), local(card, span)), None)
        lines.append(p.If(span, test, (do,), ()))
    checker.effect_depth -= 1
    return lines
