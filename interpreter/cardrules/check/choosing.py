"""Spells out the ways to ask players for a move: in turn, in answer to one, and in a race."""

from __future__ import annotations

from cardrules.base.languages import translatable
from cardrules.base.problems import Span
from cardrules.base.tree import Placed, walk
from cardrules.check import names
from cardrules.check.builder import Builder
from cardrules.check.merging import Rules
from cardrules.check.scope import Scope, local
from cardrules.check.values import of_type
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

PASS, DONE = translatable("pass"), translatable("done")
DECLINE, NOBODY = translatable("decline"), translatable("nobody")


def looks_back(*lines: Placed) -> bool:
    return any(isinstance(node, nodes.Chose) for node in walk(*lines))


def afresh(scope: Scope, until: nodes.Expr | None) -> list[p.Statement]:
    """A loop that runs `until chose …` must not see what was chosen before it began."""
    if not (until and scope.last_choice and looks_back(until)):
        return []
    nothing = p.Constant(until.span, t.NOTHING, None)
    return [p.Assign(until.span, local(scope.last_choice, until.span), "set", nothing)]


def was_made(b: Builder, action: p.Routine) -> p.Value:
    """Just after a `Choose`, whether the move was of this action."""
    return b.test("is", b.call("last_move", t.TEXT), b.constant(t.TEXT, action.name))


def _remembered(scope: Scope, b: Builder) -> list[p.Statement]:
    """Notes the move that was just made, if some line asks with `chose`."""
    last = scope.last_choice
    return [b.set(local(last, b.span), b.call("last_move", t.TEXT))] if last else []


def choose(scope: Scope, line: nodes.Choose) -> list[p.Statement]:
    span, actions = line.span, names.offered(scope, line.offers)
    b = Builder(scope.checker, span)
    scope.routine.needs.add("decision")
    if line.how != "once":
        way_out = _way_out(scope, PASS if line.how == "may" else DONE, line)
        actions = tuple(dict.fromkeys((*actions, way_out)))
    lines = [p.Choose(span, actions, scope.actor(span), (), "turn"), *_remembered(scope, b)]
    if line.how != "until done":
        return lines
    until = of_type(scope, line.until, t.TRUTH) if line.until else None
    turn = (*lines, *b.when(was_made(b, way_out), [p.Break(span)]))
    return [*afresh(scope, line.until), p.Loop(span, until, turn)]


def answer(scope: Scope, line: nodes.Answer) -> list[p.Statement]:
    """Asks the others in turn, until one answers. With `and so on`, that one is answered in turn.

    Everybody is asked, whatever they hold. Afterwards, `answered` is whether an answer stands.
    """
    b, span = Builder(scope.checker, line.span), line.span
    scope.routine.needs |= {"decision", "players"}
    way_out = decline(scope, span)
    actions = (*names.offered(scope, line.offers), way_out)
    answered, latest, is_over = b.variable(t.TRUTH), b.variable(t.PLAYER), b.variable(t.TRUTH)
    scope.variables["answered"] = answered.variable

    def asking(player: p.Local) -> list[p.Statement]:
        taken = [b.set(answered, b.test("not", answered)), *_remembered(scope, b)]
        taken += [b.set(latest, player), b.set(is_over, b.truth(False))] * line.goes_on
        is_answer = b.test("not", was_made(b, way_out))
        ask = p.Choose(span, actions, player, (), "answer")
        return [ask, *b.when(is_answer, [*taken, p.Break(span)])]

    others = b.call("without_one", t.PLAYERS, b.call("seats_from", t.PLAYERS, latest), latest)
    start = [b.let(answered, b.truth(False)), b.let(latest, scope.actor(span))]
    if scope.last_choice:
        start.append(b.set(local(scope.last_choice, span), b.constant(t.TEXT, way_out.name)))
    if not line.goes_on:
        return [*start, b.for_each(others, asking)]
    turn = b.set(is_over, b.truth(True)), b.for_each(others, asking)
    return [*start, b.let(is_over, b.truth(False)), p.Loop(span, is_over, turn)]


def race(scope: Scope, line: nodes.Race) -> list[p.Statement]:
    """One decision, which a table makes: who was first with which move, or nobody."""
    b = Builder(scope.checker, line.span)
    scope.routine.needs |= {"decision", "players"}
    actions = (*names.offered(scope, line.offers, is_race=True), _idle(scope, NOBODY, line.span))
    return [p.Choose(line.span, actions, b.first(b.players), (), "race"), *_remembered(scope, b)]


def decline(scope: Scope, span: Span) -> p.Routine:
    """A move that is always legal and does nothing. The rules' own `pass` may be neither."""
    return _idle(scope, DECLINE if PASS in scope.checker.names_of_actions else PASS, span)


def _goes_with(rules: Rules, action: nodes.Action, line: nodes.Choose) -> bool:
    """Whether an action called `pass` or `done` is the way out of this line.

    A base's serves a variant's line only beside the moves that the base offers it with. Its guards
    and effects are not meant for any other: nobody ends their turn by declining an extra move.
    """
    if rules.dialect.lends_ways_out:
        return True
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
    return _idle(scope, text, span)


def _idle(scope: Scope, text: str, span: Span) -> p.Routine:
    actions = scope.checker.own_actions
    if text not in actions:
        b = Builder(scope.checker, span)
        actions[text] = b.action(text, b.variable(t.PLAYER, "me"))
    return actions[text]
