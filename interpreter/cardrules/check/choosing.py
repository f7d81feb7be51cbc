"""Spells out the ways to ask a player, and the card effects that a move can set off."""

from __future__ import annotations

from cardrules.base.languages import translatable
from cardrules.base.tree import Placed, walk
from cardrules.check import names
from cardrules.check.merging import Rules
from cardrules.check.scope import Scope, local
from cardrules.check.values import is_like, of_type
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

PASS, DONE = translatable("pass"), translatable("done")


def looks_back(*lines: Placed) -> bool:
    return any(isinstance(node, nodes.Chose) for node in walk(*lines))


def afresh(scope: Scope, until: nodes.Expr | None) -> list[p.Statement]:
    """A loop that runs `until chose …` must not see what was chosen before it began."""
    if not (until and scope.last_choice and looks_back(until)):
        return []
    nothing = p.Constant(until.span, t.NOTHING, None)
    return [p.Assign(until.span, local(scope.last_choice, until.span), "set", nothing)]


def choose(scope: Scope, line: nodes.Choose) -> list[p.Statement]:
    span, actions = line.span, names.offered(scope, line.offers)
    scope.routine.needs.add("decision")
    if line.how != "once":
        way_out = _way_out(scope, PASS if line.how == "may" else DONE, line)
        actions = tuple(dict.fromkeys((*actions, way_out)))
    chosen = p.Operation(span, t.TEXT, "last_move", ())
    lines: list[p.Statement] = [p.Choose(span, actions, scope.actor(span))]
    if scope.last_choice:
        lines.append(p.Assign(span, local(scope.last_choice, span), "set", chosen))
    if line.how != "until done":
        return lines
    is_done = p.Operation(span, t.TRUTH, "is", (chosen, p.Constant(span, t.TEXT, way_out.name)))
    until = of_type(scope, line.until, t.TRUTH) if line.until else None
    turn = (*lines, p.If(span, is_done, (p.Break(span),), ()))
    return [*afresh(scope, line.until), p.Loop(span, until, turn)]


def _goes_with(rules: Rules, action: nodes.Action, line: nodes.Choose) -> bool:
    """Whether an action called `pass` or `done` is the way out of this line.

    A base's serves a variant's line only beside the moves that the base offers it with. Its guards
    and effects are not meant for any other: nobody ends their turn by declining to knock.
    """
    home = rules.replaced.get(action.name.text, action).span.source
    if line.span.source in (home, action.span.source):
        return True
    wanted = {name.text for name in line.offers}
    for node in walk(*rules.trees[home].declarations):
        if isinstance(node, nodes.Choose) and node.how == line.how:
            return True
        if isinstance(node, nodes.Choose | nodes.Choice):
            offered = {name.text for name in node.offers}
            offered |= {node.name.text} if isinstance(node, nodes.Choice) else set()
            if p.own_name(action.name.text) in offered and offered & wanted:
                return True
    return False


def _way_out(scope: Scope, text: str, line: nodes.Choose) -> p.Routine:
    """The rules' own action of this name, or else one that does nothing."""
    checker, span = scope.checker, line.span
    name = nodes.Name(span, text)
    part = checker.part(name) if checker.rules.can_see(name) else None
    if isinstance(part, nodes.Action) and _goes_with(checker.rules, part, line):
        checker.reached.add(part.name.text)
        return checker.routine(part, (), span)
    if text not in checker.built_in_actions:
        key = f"choose.{text}" if isinstance(checker.parts.get(text), nodes.Action) else text
        me = p.Variable("me", t.PLAYER, span)
        action = checker.built_in_actions[text] = p.Routine(key, "action", span, [me], me)
        checker.program.actions[key] = action
        checker.program.routines.append(action)
    checker.reached.add(checker.built_in_actions[text].name)
    return checker.built_in_actions[text]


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
