"""Checks an expression, giving a typed value.

A hint is what the context would like. It lets `8` be a rank and `"AS"` a card, and never refuses.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from cardrules.base import limits
from cardrules.base.problems import Span, listed
from cardrules.check import builtins, names
from cardrules.check.chance import at_random
from cardrules.check.scope import ALL_FIELDS, Scope, local
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

_ORDERINGS = ("above", "below", "at least", "at most")


def of_type(scope: Scope, expr: nodes.Expr, wanted: t.Type) -> p.Value:
    return scope.fit(value(scope, expr, wanted), wanted)


def value(scope: Scope, expr: nodes.Expr, hint: t.Type | None = None) -> p.Value:
    span = expr.span
    match expr:
        case nodes.Name():
            return names.bare(scope, expr, hint, None)
        case nodes.Number():
            sets = scope.checker.word_sets.get(str(expr.value), {})
            if hint and hint.kind == "word" and hint.name in sets:
                return p.Constant(span, hint, str(expr.value))
            return p.Constant(span, t.NUMBER, scope.checker.program.number(expr.value))
        case nodes.Quoted():
            return _quoted(scope, expr, hint)
        case nodes.Items():
            return _items(scope, expr, hint)
        case nodes.Member():
            return names.member(scope, value(scope, expr.subject, t.CARD), expr.name, span)
        case nodes.Index():
            return _index(scope, expr)
        case nodes.Call():
            return _call(scope, expr)
        case nodes.Can():
            return p.Can(span, t.TRUTH, names.offered(scope, (expr.name,)), scope.actor(span))
        case nodes.Chose():
            return _chose(scope, expr)
        case nodes.IsA():
            kind = value(scope, expr.subject).type.kind
            return p.Constant(span, t.ANY if kind == "any" else t.TRUTH, kind == expr.kind)
        case nodes.InOrder():
            return _in_order(scope, expr)
        case nodes.Unary():
            name, type = ("not", t.TRUTH) if expr.operator == "not" else ("negative", t.NUMBER)
            operand = of_type(scope, expr.operand, type)
            if (holds := settled(operand)) is not None:
                return p.Constant(span, t.TRUTH, not holds)
            return p.Operation(span, type, name, (operand,))
        case nodes.Binary():
            return _binary(scope, expr, hint)
        case nodes.Conditional():
            test = of_type(scope, expr.test, t.TRUTH)
            if (holds := settled(test)) is not None:
                return value(scope, expr.then if holds else expr.otherwise, hint)
            then = value(scope, expr.then, hint)
            otherwise = value(scope, expr.otherwise, hint or then.type)
            type, (then, otherwise) = _alike(scope, then, otherwise)
            return p.Conditional(span, type, test, then, otherwise)
        case nodes.Where():
            items = scope.a_list(value(scope, expr.items, hint))
            inner, item = scope.looking_at(items.type.element, span)
            return p.Each(
                span, items.type.filtered, item, items, None, of_type(inner, expr.test, t.TRUTH)
            )
        case nodes.Ranked():
            return ranked(scope, expr.verb, value(scope, expr.items, hint), expr.keys, span)
        case nodes.EachOf():
            items = scope.a_list(value(scope, expr.items))
            inner = replace(scope.inner(), preamble=None)
            item = inner.declare(expr.name, items.type.element)
            result = value(inner, expr.value)
            return p.Each(span, t.list_of(result.type), item, items, result, None)
        case nodes.Range():
            ends = of_type(scope, expr.low, t.NUMBER), of_type(scope, expr.high, t.NUMBER)
            return p.Operation(span, t.NUMBERS, "range", ends)
    raise AssertionError(expr)


def text(scope: Scope, template: nodes.Template) -> p.Text:
    holes = [part for part in template.parts if isinstance(part, nodes.Hole)]
    values = [
        of_type(scope, h.value, t.NUMBER) if h.forms else value(scope, h.value) for h in holes
    ]
    return p.Text(template.span, template.text, wording(template, template), tuple(values))


def holes(template: nodes.Template) -> list[nodes.Expr]:
    return [part.value for part in template.parts if isinstance(part, nodes.Hole)]


def wording(template: nodes.Template, original: nodes.Template) -> p.Wording:
    """Each hole is numbered by its place in the original, which must have it."""
    numbered = holes(original)
    return tuple(
        p.Hole(numbered.index(part.value), tuple((form.count, form.text) for form in part.forms))
        if isinstance(part, nodes.Hole)
        else part
        for part in template.parts
    )


def _alike(scope: Scope, *values: p.Value) -> tuple[t.Type, tuple[p.Value, ...]]:
    """The type that covers them all, and the values. A text among cards is read as cards."""
    cards = next((each.type for each in values if each.type.plain in (t.CARD, t.CARDS)), None)
    if cards:
        values = tuple(scope.cards_from(each, cards) or each for each in values)
    type = values[0].type if values else t.NOTHING
    for each in values:
        type = t.common(type, each.type) or scope.fit(each, type.plain).type
    return type, values


def _quoted(scope: Scope, expr: nodes.Quoted, hint: t.Type | None) -> p.Value:
    if hint == t.word("name") and "name" in scope.checker.effects.cards.fields:
        return scope.checker.effects.cards.name(expr.text, expr.span)
    if hint is None or hint.plain not in (t.CARD, t.CARDS):
        return p.Constant(expr.span, t.ANY if hint == t.ANY else t.TEXT, expr.text)
    return scope.named_cards(expr.text, expr.span, hint)


def _chose(scope: Scope, expr: nodes.Chose) -> p.Value:
    name, span, checker = expr.name, expr.span, scope.checker
    if scope.last_choice is None:
        advice = "use it in the phase that holds the `choose`, or keep the answer in a track"
        return checker.refuse("misplaced", "`chose` looks back at a `choose`", span, advice)
    built_in = checker.own_actions.get(name.text)
    actions = [built_in.name] if built_in else []
    # The line that offers it may come later, as in `repeat until chose pass`.
    actions = actions or [name.text] * (name.text in ("pass", "done", "decline", "nobody"))
    if not actions or isinstance(checker.part(name), nodes.Action | nodes.Choice):
        actions += names.actions_in(scope, (name,))
    listed = tuple(p.Constant(span, t.TEXT, action) for action in actions)
    among = p.Operation(span, t.list_of(t.TEXT), "list", listed)
    return p.Operation(span, t.TRUTH, "in", (local(scope.last_choice, span), among))


def is_like(scope: Scope, card: p.Variable, expr: nodes.Expr) -> p.Value:
    """Whether the card has this word, is one of these cards, or passes this test."""
    span, checker = expr.span, scope.checker
    word = nodes.Name(span, str(expr.value)) if isinstance(expr, nodes.Number) else expr
    field = checker.word_set(word) if isinstance(word, nodes.Name) else None
    if isinstance(expr, nodes.Name) and not field and _is_only_a_card(scope, expr):
        expr = nodes.Quoted(span, expr.text)
    like = value(scope, expr, t.word(field) if field else t.CARDS)
    if isinstance(like, p.NamedCards):
        like = like.but(with_copies=True)
    if like.type.kind == "word" and like.type.name in checker.fields:
        has = p.Field(span, like.type, local(card, span), like.type.name)
        return p.Operation(span, t.TRUTH, "is", (has, like))
    if like.type.plain == t.CARDS:
        return p.Operation(span, t.TRUTH, "in", (local(card, span), like))
    if like.type == t.TRUTH:
        return like
    return scope.mismatch(
        like, "a kind of card", 'give a word such as `J`, a card such as "JS", or a test'
    )


def _is_only_a_card(scope: Scope, name: nodes.Name) -> bool:
    """Whether a bare word means nothing but a card of the deck's file, by its name."""
    is_taken = name.text in scope.variables or scope.checker.part(name)
    return not is_taken and scope.names_cards(name.text)


def _in_order(scope: Scope, expr: nodes.InOrder) -> p.Value:
    """The first that a card is like gives its number: the last is 1, and any other card 0."""
    if len(expr.items) > limits.ORDERED:
        message = f"no more than {limits.ORDERED} things can be put in order"
        return scope.checker.refuse("limit", message, expr.span, "give the cards numbers instead")
    tests = [is_like(scope, scope.items[-1], item) for item in expr.items]
    number: p.Value = p.Constant(expr.span, t.NUMBER, 0)
    for height, test in enumerate(reversed(tests), 1):
        number = p.Conditional(
            expr.span, t.NUMBER, test, p.Constant(test.span, t.NUMBER, height), number
        )
    return number


def _items(scope: Scope, expr: nodes.Items, hint: t.Type | None) -> p.Value:
    wanted = hint.item if hint else None
    for item in expr.items:
        if not wanted and isinstance(item, nodes.Name) and (words := scope.checker.word_set(item)):
            wanted = t.word(words)
    type, items = _alike(scope, *(value(scope, item, wanted) for item in expr.items))
    return p.Operation(expr.span, t.list_of(type), "list", items)


def _index(scope: Scope, expr: nodes.Index) -> p.Value:
    match expr.subject:
        case nodes.Name() as name if names.is_row(scope, name) and name.text not in scope.variables:
            place = names.bare(scope, name, None, of_type(scope, expr.index, t.NUMBER))
            return place.but(span=expr.span)
        case nodes.Member(_, owner, name) if names.is_row(scope, name):
            index = of_type(scope, expr.index, t.NUMBER)
            return names.member(scope, value(scope, owner), name, expr.span, index)
    subject = value(scope, expr.subject)
    subject = scope.cards_from(subject, t.CARD) or subject
    if subject.type == t.CARD:
        return p.Score(expr.span, t.NUMBER, subject, of_type(scope, expr.index, t.CATEGORY), False)
    if subject.type == t.ANY:
        value(scope, expr.index)
        return subject
    operands = scope.a_list(subject), of_type(scope, expr.index, t.NUMBER)
    return p.Operation(expr.span, operands[0].type.element, "item", operands)


def _binary(scope: Scope, expr: nodes.Binary, hint: t.Type | None) -> p.Value:
    operator, span = expr.operator, expr.span
    if operator in ("and", "or", "*", "/", *_ORDERINGS):
        takes = t.TRUTH if operator in ("and", "or") else t.NUMBER
        first = of_type(scope, expr.left, takes)
        if settled(first) is (operator == "or"):
            return first
        operands = first, of_type(scope, expr.right, takes)
        return p.Operation(span, t.TRUTH if operator in _ORDERINGS else takes, operator, operands)
    if operator in ("+", "-"):
        left = value(scope, expr.left, hint)
        is_cards = operator == "-" or (
            isinstance(expr.left, nodes.Quoted) and scope.names_cards(expr.left.text)
        )
        left = (is_cards and scope.cards_from(left, t.CARDS)) or left
        right = value(scope, expr.right, left.type.item or left.type)
        if right.type == t.TEXT and left.type.plain in (t.CARD, t.CARDS):
            right = scope.cards_from(right, t.CARDS) or right
        return _sum(scope, operator, left, right, span)
    within = operator.endswith("in")
    if isinstance(expr.left, nodes.Number | nodes.Quoted):
        right = value(scope, expr.right)
        right = (within and scope.cards_from(right, t.CARDS)) or right
        left = value(scope, expr.left, right.type.element if within else right.type)
    else:
        left = value(scope, expr.left)
        right = value(scope, expr.right, t.list_of(left.type) if within else left.type)
    kinds = {left.type, right.type.element if within else right.type}
    if kinds == {t.CARD, t.PLAYER} and scope.checker.has_mixed_targets:
        return p.Constant(span, t.TRUTH, "not" in operator)
    if within:
        right = scope.a_list(right)
        left = scope.fit(left, right.type.element)
    else:
        _, (left, right) = _alike(scope, left, right)
    return p.Operation(span, t.TRUTH, operator, (left, right))


def settled(test: p.Value) -> bool | None:
    """How a test comes out, if the kind of a target settles it, as in `target is a player`.

    What such a test rules out is not checked, since it may make no sense for that kind.
    """
    if not (isinstance(test, p.Constant) and test.type == t.TRUTH):
        return None
    return None if test.span.text.strip("() ") in ("yes", "no") else bool(test.value)


def _sum(scope: Scope, operator: str, left: p.Value, right: p.Value, span: Span) -> p.Value:
    if t.ANY in (left.type, right.type):
        return p.Operation(span, t.ANY, operator, (left, right))
    if left.type == t.NUMBER and right.type.kind != "list":
        return p.Operation(span, t.NUMBER, operator, (left, scope.fit(right, t.NUMBER)))
    if operator == "-" and left.type.kind != "list":
        return scope.mismatch(
            left, "a number or a list", "only those can have something taken away"
        )
    if left.type.kind != "list":
        left = p.Operation(left.span, t.list_of(left.type), "list", (left,))
    if right.type.item and right.type.item.kind == "list" and left.type.element.kind != "list":
        right = p.Operation(right.span, right.type.item, "joined", (right,))
    if right.type.kind != "list" or (left.type.item and right.type.plain == left.type.item):
        if operator == "-":
            operands = left, scope.fit(right, left.type.element)
            return p.Operation(span, left.type.plain, "without_one", operands)
        right = p.Operation(right.span, t.list_of(right.type), "list", (right,))
    type = _alike(scope, left, right)[0].plain
    return p.Operation(span, type, "followed_by" if operator == "+" else "without", (left, right))


def _call(scope: Scope, expr: nodes.Call) -> p.Value:
    checker, name, span = scope.checker, expr.name, expr.span
    part = checker.part(name)
    if isinstance(part, nodes.Define) and part.owner == "table" and part.parameters:
        used = names.use(scope, part, name, tuple(value(scope, a) for a in expr.arguments), span)
        return checker.effects.lasting.called(scope, part, used)
    if isinstance(part, nodes.Meld) and len(expr.arguments) == 1:
        checker.mention(name, part)
        _uses_melds(scope)
        cards = of_type(scope, expr.arguments[0], t.CARDS)
        return p.Operation(
            span, t.TRUTH, "is_meld", (cards, p.Constant(span, t.TEXT, part.name.text))
        )
    if name.text not in builtins.FUNCTIONS:
        if part:
            message = f"`{name.text}` cannot be given these values in brackets"
            advice = "see how it is declared; a phase is run with `do`"
            return checker.refuse("wrong-arguments", message, span, advice)
        if name.text in ("all", "every"):
            advice = "say that none fails: `none(LIST where not TEST)`"
            return checker.unknown(name, "function or define", [], advice)
        defines = checker.names_of(nodes.Define)
        advice = f"the built-in ones are {listed(builtins.FUNCTIONS, 'and')}"
        return checker.unknown(name, "function or define", [*defines, *builtins.FUNCTIONS], advice)
    form = builtins.form_for(scope, name.text, len(expr.arguments), span)
    if form is None:
        return p.Constant(span, t.ANY, None)
    if name.text == "reason":
        key = nodes.Key(expr.arguments[1].span, "named", expr.arguments[1])
        return ranked(scope, "reason", value(scope, expr.arguments[0]), (key,), span)
    arguments = [_argument(scope, *pair) for pair in zip(form, expr.arguments, strict=False)]
    if name.text == "random":
        count = scope.fit(arguments[0], t.NUMBER) if arguments[1:] else None
        return at_random(scope, count, scope.a_list(arguments[-1]), span)
    return builtins.call(scope, name.text, form, arguments, span)


def _argument(scope: Scope, parameter: str, expr: nodes.Expr) -> p.Value:
    if parameter not in ("FIELD", "KIND", "MELD"):
        return value(scope, expr, builtins.hint(parameter))
    if not isinstance(expr, nodes.Name):
        what = "meld" if parameter == "MELD" else "card field"
        return scope.checker.refuse(
            "wrong-type", f"this needs a {what}", expr.span, "give its name"
        )
    if parameter == "KIND":
        return p.Constant(expr.span, t.TEXT, fixed_field(scope, expr, None))
    _uses_melds(scope)
    if parameter == "MELD":
        scope.checker.find(expr, "meld", nodes.Meld)
        return p.Constant(expr.span, t.TEXT, scope.checker.rules.key(expr))
    scope.checker.reached.update(scope.checker.program.melds)
    return p.Constant(expr.span, t.TEXT, fixed_field(scope, expr, t.NUMBER))


def _uses_melds(scope: Scope) -> None:
    """What is wild may change in play, and then so may every meld."""
    wild = scope.checker.program.wild
    if wild and not isinstance(wild.test, p.Field):
        scope.routine.needs.add("table")


def fixed_field(scope: Scope, name: nodes.Name, wanted: t.Type | None) -> str:
    """The column's name. Melds and groups can use only fields that play never changes."""
    card = local(p.Variable("", t.CARD, name.span), name.span)
    field = names.member(replace(scope, printed=ALL_FIELDS), card, name, name.span)
    if isinstance(field, p.Use):
        message = f"`{name.text}` can change during play, so melds cannot use it"
        scope.checker.refuse(
            "too-early", message, name.span, "use a field that reads only the card"
        )
    elif wanted:
        scope.fit(field, wanted)
    return field.name if isinstance(field, p.Field) else name.text


def ranked(
    scope: Scope,
    verb: Literal["best", "sort", "reason"],
    items: p.Value,
    keys: tuple[nodes.Key, ...],
    span: Span,
) -> p.Ranked:
    items = scope.a_list(items)
    inner, item = scope.looking_at(items.type.element, span)
    checked: list[p.Key] = []
    _keys(inner, keys, checked)
    for key in checked if verb == "sort" else ():
        words = scope.checker.program.words.get(key.value.type.name) if key.value else None
        if key.value is None or (key.direction == "better" and words and words.is_cycle):
            advice = "sort by `higher` or `lower` values; this key only suits `best`"
            scope.checker.refuse(
                "wrong-type", "this key gives no order to sort by", key.span, advice
            )
    type = t.REASON if verb == "reason" else items.type.plain
    return p.Ranked(span, type, verb, item, items, tuple(checked))


def _keys(scope: Scope, keys: tuple[nodes.Key, ...], checked: list[p.Key]) -> None:
    checker = scope.checker
    for key in keys:
        if len(checked) >= limits.EXPRESSION_DEPTH or len(scope.rankings) > limits.CALL_DEPTH:
            checker.refuse("limit", "this ranking has too many keys", key.span, "use fewer")
            return
        if key.direction != "named":
            checked.append(_key(scope, key))
        elif not isinstance(name := key.value, nodes.Name):
            checker.refuse("wrong-type", "this needs a ranking", key.span, "give its name")
        elif name.text in ("first", "last"):
            checked.append(p.Key(key.span, "first" if name.text == "first" else "last", None))
        elif checker.rules.key(name) in scope.rankings:
            checker.refuse("circular", f"`{name.text}` holds itself", key.span, "drop this key")
            checked.append(p.Key(key.span, "higher", p.Constant(key.span, t.ANY, None)))
        elif isinstance(part := checker.part(name), nodes.Ranking):
            checker.mention(name, part)
            rankings = (*scope.rankings, part.name.text)
            _keys(
                replace(scope, variables={}, items=scope.items[-1:], rankings=rankings),
                part.keys,
                checked,
            )
        elif isinstance(part, nodes.Meld) or (
            isinstance(part, nodes.Define) and len(part.parameters) == 1
        ):
            # A named pattern: those that fit it come first.
            fits = nodes.Call(key.span, name, (name.but(text="it"),))
            checked.append(_key(scope, nodes.Key(key.span, "higher", fits)))
        else:
            known = checker.names_of(nodes.Ranking, nodes.Meld)
            advice = (
                f"to rank by a value, say which way: `higher {name.text}` or `lower {name.text}`"
            )
            checker.unknown(name, "ranking", [*known, "first", "last"], advice)
            checked.append(p.Key(key.span, "higher", p.Constant(key.span, t.ANY, None)))


def _key(scope: Scope, key: nodes.Key) -> p.Key:
    measure = value(scope, key.value)
    if key.direction == "higher" or key.direction == "lower":
        if measure.type not in (t.NUMBER, t.TRUTH, t.NUMBERS):
            advice = "rank words that beat each other with `better`"
            measure = scope.mismatch(measure, "a number, a list of numbers, or yes or no", advice)
        return p.Key(key.span, key.direction, measure)
    if isinstance(measure, p.Field) and measure.name in scope.checker.program.deck.categories:
        category = p.Constant(measure.span, t.CATEGORY, measure.name)
        measure = p.Score(measure.span, t.NUMBER, measure.card, category, True)
    if isinstance(measure, p.Score):
        return p.Key(key.span, "higher", measure.but(signed=True))
    words = (
        scope.checker.program.words.get(measure.type.name) if measure.type.kind == "word" else None
    )
    if not (words and words.ordered):
        advice = "use `higher` or `lower`, or declare the words as `a beats b beats c`"
        measure = scope.mismatch(measure, "a card's score, or a word that beats others", advice)
    return p.Key(key.span, "better", measure)
