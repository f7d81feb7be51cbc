"""Checks the kinds of meld, and the field that says which cards are wild."""

from __future__ import annotations

from cardrules.base.problems import Label
from cardrules.base.tree import walk
from cardrules.check import names
from cardrules.check.routines import PartChecker
from cardrules.check.scope import local
from cardrules.check.values import fixed_field
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.operations import OPERATIONS, Cost
from cardrules.syntax import nodes


def declare_meld(checker: PartChecker, meld: nodes.Meld) -> p.Meld:
    key = checker.rules.key
    least, most = int(meld.least.value), int(meld.most.value) if meld.most else None
    fields = tuple(map(key, meld.same)), key(meld.consecutive) if meld.consecutive else None
    also = tuple((int(each.value.value), int(each.other.value)) for each in meld.also)
    wilds = int(meld.wilds.value) if meld.wilds else None if meld.wild else 0
    return p.Meld(meld.name.span, least, most, *fields, meld.wraps, also, wilds)


def check_wild(checker: PartChecker) -> None:
    """Comes before play is checked, since a meld reads whatever this field reads."""
    melds = [part for part in checker.parts.values() if isinstance(part, nodes.Meld)]
    if not (fields := [meld.wild for meld in melds if meld.wild]):
        return
    first, *others = fields
    for other in others:
        if checker.rules.key(other) != checker.rules.key(first):
            label, advice = Label(first.span, "this is the other"), "use one field for them all"
            checker.refuse(
                "misplaced", "melds must agree on what is wild", other.span, advice, label
            )
    span, scope = first.span, checker.scope(first.span)
    if checker.part(first) is None:
        advice = f"say which cards are wild, as in `card {first.text} = rank is joker`"
        checker.unknown(first, "card field", checker.names_of(nodes.CardDefine), advice)
        return
    card = p.Variable("it", t.CARD, span)
    test = scope.fit(names.member(scope, local(card, span), first, span), t.TRUTH)
    if not _is_public(checker, test):
        message = "everybody must know what is wild, so it can read only options and open tracks"
        checker.refuse(
            "misplaced", message, span, "put what it needs in a track, such as `wild_rank`"
        )
    deck = p.Operation(span, t.CARDS, "deck", ())
    checker.program.wild = p.Each(span, t.CARDS, card, deck, None, test)


def _is_public(checker: PartChecker, value: p.Value) -> bool:
    waiting, seen = [value], set()
    while waiting:
        for node in walk(waiting.pop()):
            is_search = isinstance(node, p.Operation) and OPERATIONS[node.name].cost is Cost.SEARCH
            if is_search or isinstance(node, p.Zone | p.Can):
                return False
            if isinstance(node, p.Track) and checker.is_secret(node):
                return False
            if isinstance(node, p.Use) and node.routine.value and node.routine not in seen:
                seen.add(node.routine)
                waiting.append(node.routine.value)
    return True


def check_meld(checker: PartChecker, meld: nodes.Meld) -> None:
    scope = checker.scope(meld.span)
    # A meld that is in use puts its fields in use.
    reached = checker.reached
    if meld.name.text in checker.program.reached:
        checker.reached = checker.program.reached
    for name in meld.same:
        fixed_field(scope, name, None)
    if meld.consecutive:
        fixed_field(scope, meld.consecutive, t.NUMBER)
    checker.reached = reached
    least, most = meld.least.value, (meld.most or meld.least).value
    if not (isinstance(least, int) and isinstance(most, int) and 1 <= least <= most):
        advice = "give whole numbers from 1 up, the smaller first"
        checker.refuse("wrong-type", "no meld can be this size", meld.least.span, advice)
    numbers = [meld.wilds, *(number for also in meld.also for number in (also.value, also.other))]
    for number in numbers:
        if number and not isinstance(number.value, int):
            checker.refuse(
                "wrong-type", "this needs a whole number", number.span, "drop the decimals"
            )
    if (meld.wraps or meld.also) and not meld.consecutive:
        message = "only a run can wrap, or count a card high or low"
        checker.refuse("misplaced", message, meld.span, "add `consecutive FIELD`")
