"""Checks a block of statements, and spells out its sugar."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.check import choosing, names, targets, turn_order
from cardrules.check.amounts import changed_by
from cardrules.check.builder import Builder
from cardrules.check.scope import Scope, local
from cardrules.check.values import of_type, settled, text, value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

_A_ZONE = t.zone("any")
_FIRST = (
    "at the very start of an action, or of `before` an action; to name a value for it, use a"
    " `define` in place of a `let`"
)
_PLACES = {
    nodes.Guard: ("`only if`", _FIRST),
    nodes.Must: ("`must have`", _FIRST),
    nodes.When: ("`when`", "on the first line of an ending"),
    nodes.Winners: ("`winners`", "on the last line of an ending"),
}


def block(scope: Scope, body: nodes.Block) -> p.Block:
    inner = scope.inner()
    checked: list[p.Statement] = []
    if inner.last_choice is None and choosing.looks_back(*body):
        inner.last_choice = p.Variable("", t.TEXT, body[0].span)
        checked.append(
            p.Let(body[0].span, inner.last_choice, p.Constant(body[0].span, t.NOTHING, None))
        )
    resumed = 0
    for place, line in enumerate(body):
        if place < resumed:
            continue
        scope.checker.last_change = None
        # A test that is made again, or only if another fails, can have no lines run before it.
        preamble: list[p.Statement] = []
        is_tested = isinstance(line, nodes.If | nodes.Repeat | nodes.Turns | nodes.Choose)
        inner.preamble = None if is_tested else preamble
        if isinstance(line, nodes.ChooseTarget):
            rest, otherwise = _after_choice(body[place + 1 :])
            lines = _targeted(inner, line, rest, otherwise)
            resumed = place + 1 + len(rest) + bool(otherwise)
        else:
            lines = _statement(inner, line)
        checked += preamble + lines
        match line, checked[-1:]:
            case nodes.Let(value=nodes.Quoted()), [p.Let() as let] if not _is_set(line.name, body):
                inner.texts[let.variable] = let.value
    return tuple(checked)


def _after_choice(lines: nodes.Block) -> tuple[nodes.Block, nodes.Otherwise | None]:
    """The lines for what is chosen, and the `otherwise:` that ends them, if it has one."""
    for place, line in enumerate(lines):
        if isinstance(line, nodes.Otherwise):
            return lines[:place], line
        if isinstance(line, nodes.ChooseTarget):
            break
    return lines, None


def _targeted(
    scope: Scope, line: nodes.ChooseTarget, rest: nodes.Block, otherwise: nodes.Otherwise | None
) -> list[p.Statement]:
    if otherwise is None:
        return targets.choose_target(scope, line, partial(block, body=rest))
    b = Builder(scope.checker, otherwise.span)
    is_missed = b.variable(t.TRUTH)

    def chosen(inner: Scope) -> p.Block:
        return b.set(is_missed, b.truth(False)), *block(inner, rest)

    lines = b.let(is_missed, b.truth(True)), *targets.choose_target(scope, line, chosen)
    return [*lines, *b.when(is_missed, block(scope, otherwise.body))]


def _is_set(name: nodes.Name, body: nodes.Block) -> bool:
    return any(isinstance(node, nodes.Change) and node.target == name for node in walk(*body))


def _statement(scope: Scope, line: nodes.Statement | nodes.Run) -> list[p.Statement]:
    span, effects = line.span, scope.checker.effects
    match line:
        case nodes.Move():
            cards, zone = _cards(scope, line.cards), scope.a_zone(value(scope, line.zone, _A_ZONE))
            return effects.moves.around(scope, p.Move(span, cards, zone, line.under))
        case nodes.Otherwise():
            advice = "line it up with a `choose NAME from LIST`; after an `if`, write `else:`"
            scope.checker.refuse("misplaced", "this follows no choice", heading(span), advice)
            return []
        case nodes.Create():
            return effects.cards.create(scope, line)
        case nodes.MoveAnywhere():
            zone = scope.a_zone(value(scope, line.zone, _A_ZONE))
            on_top = p.Move(span, of_type(scope, line.card, t.CARD), zone, False)
            return effects.moves.around(scope, on_top, *targets.move_anywhere(scope, zone, line))
        case nodes.Deal():
            return effects.moves.around(scope, _deal(scope, line))
        case nodes.Shuffle():
            return [_shuffle(scope, line)]
        case nodes.Swap():
            return effects.moves.around(scope, _swap(scope, line))
        case nodes.Roll():
            return _roll(scope, line)
        case nodes.Show():
            return [_show(scope, line)]
        case nodes.PointOut():
            return _point_out(scope, line)
        case nodes.Say():
            return [p.Say(span, text(scope, line.text), _audience(scope, line.to))]
        case nodes.Change():
            return _change(scope, line)
        case nodes.Let():
            before, result = _result(scope, line.value, None)
            return [*before, p.Let(span, scope.declare(line.name, result.type.plain), result)]
        case nodes.Run():
            return list(run(scope, line, keep=False)[0])
        case nodes.Give():
            return [_give(scope, line)]
        case nodes.Leave():
            if not scope.in_loop:
                advice = "it must stand inside `repeat`, `for`, `each player` or `turns`"
                scope.checker.refuse("misplaced", "there is no loop to leave here", span, advice)
            return [p.Break(span)] * scope.in_loop
        case nodes.Choose():
            return choosing.choose(scope, line)
        case nodes.Answer():
            return choosing.answer(scope, line)
        case nodes.Race():
            return choosing.race(scope, line)
        case nodes.CarryOut():
            return effects.playing.carry_out(scope, line)
        case nodes.Reverse():
            return [turn_order.reverse(scope, span)]
        case nodes.Skip():
            return [turn_order.skip(scope, of_type(scope, line.player, t.PLAYER), span)]
        case nodes.Guard() | nodes.Must() | nodes.When() | nodes.Winners():
            what, where = _PLACES[type(line)]
            scope.checker.refuse(
                "misplaced", f"{what} cannot stand here", span, f"it belongs {where}"
            )
            return []
    return _compound(scope, line)


def _compound(scope: Scope, line: nodes.Statement) -> list[p.Statement]:
    span = heading(line.span)
    if not isinstance(line, nodes.If | nodes.As | nodes.Among):
        scope = replace(scope, in_loop=not isinstance(line, nodes.Together))
    match line:
        case nodes.If():
            return list(_branches(scope, line.branches, line.otherwise))
        case nodes.Repeat():
            until = of_type(scope, line.until, t.TRUTH) if line.until else None
            return [
                *choosing.afresh(scope, line.until),
                p.Loop(span, until, block(scope, line.body)),
            ]
        case nodes.Times():
            ends = p.Constant(span, t.NUMBER, 1), of_type(scope, line.count, t.NUMBER)
            numbers = p.Operation(span, t.NUMBERS, "range", ends)
            return [p.For(span, p.Variable("", t.NUMBER, span), numbers, block(scope, line.body))]
        case nodes.For():
            items = scope.a_list(value(scope, line.items))
            inner = scope.inner()
            item = inner.declare(line.name, items.type.element)
            return [p.For(span, item, items, block(inner, line.body))]
        case nodes.EachPlayer():
            players = of_type(scope, line.players, t.PLAYERS) if line.players else _players(span)
            inner, me = scope.acting(span)
            return [p.For(span, me, players, block(inner, line.body))]
        case nodes.Turns():
            return _turns(scope, line, span)
        case nodes.As():
            player = of_type(scope, line.player, t.PLAYER)
            inner, me = scope.acting(span)
            somebody = p.Operation(player.span, t.PLAYER, "somebody", (player,))
            return [p.Let(span, me, somebody), *block(inner, line.body)]
        case nodes.Among():
            return [p.Among(span, of_type(scope, line.players, t.PLAYERS), block(scope, line.body))]
        case nodes.Together():
            scope.routine.needs.add("decision")
            inner, me = replace(scope, last_choice=None).acting(span)
            return [p.Together(span, me, block(inner, line.body))]
    raise AssertionError(line)


def _branches(scope: Scope, branches: tuple[nodes.Branch, ...], otherwise: nodes.Block) -> p.Block:
    if not branches:
        return block(scope, otherwise)
    first, test = branches[0], of_type(scope, branches[0].test, t.TRUTH)
    holds = settled(test)
    then = () if holds is False else block(scope, first.body)
    rest = () if holds else _branches(scope, branches[1:], otherwise)
    return (p.If(heading(first.span), test, then, rest),) if holds is None else then + rest


def heading(span: Span) -> Span:
    """The first line of a statement or part that holds a block."""
    end = len(span.source.lines[span.line - 1].rstrip()) + 1
    return span if span.end_line == span.line else span._replace(end_line=span.line, end_column=end)


def _players(span: Span) -> p.Value:
    return p.Operation(span, t.PLAYERS, "players", ())


def _turns(scope: Scope, line: nodes.Turns, span: Span) -> list[p.Statement]:
    opener = of_type(scope, line.first, t.PLAYER) if line.first else p.Constant(span, t.PLAYER, 0)
    inner, me = scope.acting(span)
    until = of_type(inner, line.until, t.TRUTH) if line.until else None
    loop = turn_order.turns(scope, me, opener, until, block(inner, line.body))
    return [*choosing.afresh(scope, line.until), *loop]


def _audience(scope: Scope, expr: nodes.Expr | None) -> p.Value | None:
    return players_in(scope, expr) if expr else None


def _show(scope: Scope, line: nodes.Show) -> p.Statement:
    shown, to = value(scope, line.cards, t.CARD), _audience(scope, line.to)
    loops, track = _each_target(shown)
    if isinstance(track, p.Track) and scope.checker.is_secret(track):
        return _for_each(loops, p.ShowTrack(line.span, track, to))[0]
    return p.Show(
        line.span, _several(shown if shown.type == t.CARD else scope.fit(shown, t.CARDS)), to
    )


def _point_out(scope: Scope, line: nodes.PointOut) -> list[p.Statement]:
    some = scope.fit(value(scope, line.cards, t.CARDS), t.CARDS)
    if not (isinstance(some, p.Each) and some.test):
        if some.type != t.ANY:
            advice = "write `point out ZONE where TEST`; to turn the cards up, `show` them"
            scope.checker.refuse("wrong-type", "this needs a test", some.span, advice)
        return []
    return [p.PointOut(line.span, some.items, some.variable, some.test, _audience(scope, line.to))]


def _swap(scope: Scope, line: nodes.Swap) -> p.Swap:
    one, other = value(scope, line.one, t.CARD), value(scope, line.other, t.CARD)
    if one.type.is_zone:
        other = scope.a_zone(other)
    elif one.type == t.CARD:
        other = scope.fit(other, t.CARD)
    else:
        one = scope.mismatch(one, "one card or one zone", "swap two cards, or two whole zones")
    return p.Swap(line.span, one, other)


def _roll(scope: Scope, line: nodes.Roll) -> list[p.Statement]:
    """A name that is no track and no `let` is a new `let`. `players.die` is a roll for each."""
    items, name, span = scope.a_list(value(scope, line.items)), line.target, line.span
    kind = items.type.element
    if kind.kind not in ("number", "word", "player", "team", "category", "any"):
        advice = "to take a card by chance, write `move random(ZONE) to …`"
        kind = scope.mismatch(items, "numbers, words or players", advice).type
    if isinstance(name, nodes.Name) and not (
        name.text in scope.variables or isinstance(scope.checker.part(name), nodes.Track)
    ):
        return [p.Roll(span, scope.declare(name, kind), items, False)]
    loops, target = _each_target(value(scope, name))
    if not isinstance(target, p.Local | p.Track) or _is_acting_player(scope, target):
        scope.mismatch(target, "a track", "roll into a track, or into a new name")
        return []
    face = p.Variable("", kind, name.span)
    is_secret = isinstance(target, p.Track) and scope.checker.is_secret(target)
    keep = p.Assign(span, target, "set", scope.fit(local(face, span), target.type))
    return _for_each(loops, p.Roll(span, face, items, is_secret), keep)


def _is_acting_player(scope: Scope, target: p.Value) -> bool:
    return isinstance(target, p.Local) and target.variable is scope.me


def _cards(scope: Scope, expr: nodes.Expr) -> p.Value:
    cards = value(scope, expr, t.CARD)
    return cards if cards.type == t.CARD else scope.fit(cards, t.CARDS)


def _several(one: p.Value) -> p.Value:
    if one.type.kind in ("list", "any"):
        return one
    return p.Operation(one.span, t.list_of(one.type), "list", (one,))


def players_in(scope: Scope, expr: nodes.Expr) -> p.Value:
    """A player, a team, or a list of either, as a list of players."""
    given = value(scope, expr)
    if given.type == t.NOTHING:
        return p.Operation(expr.span, t.PLAYERS, "list", ())
    if t.TEAM in (given.type, given.type.item):
        return names.member(scope, given, nodes.Name(expr.span, "members"), expr.span)
    return scope.fit(_several(given) if given.type == t.PLAYER else given, t.PLAYERS)


def _deal(scope: Scope, line: nodes.Deal) -> p.Deal:
    span = line.span
    count = of_type(scope, line.count, t.NUMBER) if line.count else None
    source = scope.a_zone(value(scope, line.source, _A_ZONE))
    seats = _players(span)
    if line.first:
        seats = p.Operation(span, t.PLAYERS, "seats_from", (of_type(scope, line.first, t.PLAYER),))
    player = p.Variable("", t.PLAYER, span)
    zone = scope.a_zone(names.member(scope, local(player, span), line.zone, line.zone.span))
    zones = p.Each(span, t.list_of(t.CARDS), player, seats, zone, None)
    return p.Deal(span, count, source, zones, zone.type.name)


def _shuffle(scope: Scope, line: nodes.Shuffle) -> p.Statement:
    target = scope.a_list(value(scope, line.target, _A_ZONE))
    zone = scope.checker.parts.get(target.type.name) if target.type.is_zone else None
    if isinstance(zone, nodes.Zone) and zone.order is not None:
        advice = "move the cards to a zone that is not `sorted`, and shuffle that"
        scope.checker.refuse("wrong-type", "a sorted zone cannot be shuffled", target.span, advice)
    elif not zone and not isinstance(target, p.Local | p.Track):
        scope.mismatch(target, "one zone, or a list with a name", "give it a name with `let` first")
    return p.Shuffle(line.span, target)


def _result(scope: Scope, expr: nodes.Expr, hint: t.Type | None) -> tuple[p.Block, p.Value]:
    return (
        run(scope, expr, keep=True)
        if isinstance(expr, nodes.Run)
        else ((), value(scope, expr, hint))
    )


def run(scope: Scope, line: nodes.Run, keep: bool) -> tuple[p.Block, p.Value]:
    """The `do`, and the value that it leaves."""
    checker, span = scope.checker, line.span
    arguments = tuple(value(scope, argument) for argument in line.arguments)
    part = checker.find(line.name, "phase", nodes.Phase)
    if not isinstance(part, nodes.Phase) or not names.takes(scope, part, len(arguments), span):
        return (), p.Constant(span, t.ANY, None)
    arguments = names.with_cards(scope, part, arguments)
    routine = checker.routine(part, tuple(argument.type.plain for argument in arguments), span)
    into = p.Variable("", routine.result, span)
    if keep and routine.result == t.NOTHING:
        advice = f"end `{routine.name}` with `give VALUE`, or write just `do {routine.name}`"
        into.type = checker.refuse(
            "wrong-type", f"`{routine.name}` gives nothing", span, advice
        ).type
    do = p.Do(span, routine, scope.inherit_needs(routine, span) + arguments, into if keep else None)
    return (do,), local(into, span)


def _give(scope: Scope, line: nodes.Give) -> p.Statement:
    routine = scope.routine
    if routine.kind != "phase":
        message = "`give` and `stop` leave a phase, and this is not inside one"
        advice = (
            "to end this loop, write `leave the loop`"
            if scope.in_loop
            else "use `if` to skip lines instead"
        )
        scope.checker.refuse("misplaced", message, line.span, advice)
    if line.value is None:
        return p.Give(line.span, None)
    given = value(scope, line.value, routine.result)
    if routine.result.plain in (t.CARD, t.CARDS):
        given = scope.cards_from(given, routine.result) or given
    result = given.type if routine.result == t.NOTHING else t.common(routine.result, given.type)
    routine.result = (result or scope.fit(given, routine.result).type).plain
    return p.Give(line.span, given)


def _change(scope: Scope, line: nodes.Change) -> list[p.Statement]:
    """`set players.score to 0` sets each of them, to a value that is worked out once."""
    span = line.span
    target = value(scope, line.target)
    is_named = isinstance(line.target, nodes.Name | nodes.Member | nodes.Index)
    loops, target = _each_target(target) if is_named else ([], target)
    hint = target.type if line.verb == "set" else target.type.item or target.type
    before, given = _result(scope, line.value, hint)
    once = p.Variable("", given.type.plain, span)
    if change := scope.checker.effects.lasting.change(scope, line, target, local(once, given.span)):
        return [*before, p.Let(span, once, given), *_for_each(loops, *change)]
    if line.until:
        return list(before)
    if not isinstance(target, p.Track | p.Local) or _is_acting_player(scope, target):
        if target.type != t.ANY:
            advice = (
                "cards change zones with `move`" if target.type.is_zone else "declare a `track`"
            )
            if isinstance(target, p.Option):
                advice = "an option never changes in play; use a `track` wherever it should"
            message = f"`{target.span.text[:60]}` is no track or `let`, so it cannot be changed"
            scope.checker.refuse("wrong-type", message, target.span, advice)
        return list(before)
    if line.verb != "set" and target.type.kind == "list" and not loops:
        changed = changed_by(scope, line.verb, target, given)
        return [*before, p.Assign(span, target, "set", changed)]
    if line.verb != "set":
        scope.fit(target, t.NUMBER)
    elif isinstance(target, p.Local) and target.type in (t.NOTHING, t.list_of(t.NOTHING)):
        target.variable.type = t.common(target.type, given.type.plain) or target.type
    given = scope.fit(given, target.type if line.verb == "set" else t.NUMBER)
    if not loops:
        return [*before, p.Assign(span, target, line.verb, given)]
    once.type = given.type.plain
    assign = p.Assign(span, target, line.verb, local(once, span))
    return [*before, p.Let(span, once, given), *_for_each(loops, assign)]


def _each_target(target: p.Value) -> tuple[list[p.Each], p.Value]:
    """For `players.score`, the loop over the players, and one player's score."""
    loops: list[p.Each] = []
    while True:
        if isinstance(target, p.Operation) and target.name == "joined":
            target = target.operands[0]
        if not (isinstance(target, p.Each) and target.value):
            return loops, target
        loops.append(target)
        target = target.value


def _for_each(loops: list[p.Each], *lines: p.Statement) -> list[p.Statement]:
    for loop in reversed(loops):
        lines = (p.For(lines[0].span, loop.variable, loop.items, lines),)
    return list(lines)
