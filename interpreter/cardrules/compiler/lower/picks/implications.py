"""Turns a test that is hard to bound into simpler ones that must hold with it.

`run(cards)` needs three cards or more, of one suit, with no number twice and none left out.
"""

from __future__ import annotations

from cardrules.compiler.lower.picks import trees as b
from cardrules.compiler.lower.picks.sums import Sums
from cardrules.ir import program as p
from cardrules.ir import types as t


def implied(test: p.Value, sums: Sums) -> list[p.Value]:
    """Simpler tests that must hold if this one does."""
    match test:
        case p.Operation(name="is_meld", operands=(cards, p.Constant(value=str(name)))):
            return _of_meld(cards, sums.layout.program.melds[name], sums)
        case p.Operation(name="groups_add_up", operands=(numbers, total)):
            over = b.where(numbers, lambda each: b.truth("above", each, total))
            return [b.truth("none", over), b.truth("at least", b.number("sum", numbers), total)]
        case _ if shared := _shared_field(test, sums):
            return [b.truth("at most", b.count_distinct(b.fields(sums.pick, shared)), 1)]
        case p.Operation(name="is", operands=(one, other)) if one.type.kind == "list":
            one, other = (other, one) if sums.varies(other) else (one, other)
            if other.type.kind != "list" or one.type.element.kind == "list":
                return []
            needs = [
                b.truth("is", _count(one), b.number("count", other)),
                b.truth("none", b.listed("without", other, one)),
                b.truth("none", b.where(one, lambda item: b.truth("not in", item, other))),
            ]
            if isinstance(other, p.Operation) and other.name == "list":
                needs[1:2] = (b.truth("in", item, one) for item in dict.fromkeys(other.operands))
            if whole := b.sizes_of_groups(one):
                needs.append(b.truth("is", b.number("count", whole), b.number("sum", other)))
            return needs
    return []


def _shared_field(test: p.Value, sums: Sums) -> str | None:
    """For `none(cards where FIELD is not first(cards).FIELD)` and its like, the field."""
    match test:
        case p.Operation(name="none", operands=(p.Each(items=sums.pick, test=differs) as each,)):
            match differs:
                case p.Operation(name="is not", operands=(p.Field() as own, other)):
                    is_own = own.card == b.local(each.variable)
                    if is_own and each.variable not in b.free(other):
                        return own.name if sums.is_simple(own.name) else None
        case p.Operation(name="is", operands=(one, other)) if one.type == other.type == t.NUMBER:
            terms, fixed = sums.read(b.number("-", one, other))
            kinds, names = {term.kind for term in terms}, {term.field for term in terms}
            is_level = fixed == b.constant(0) and not sum(terms.values())
            if is_level and kinds == {"min", "max"} and len(names) == 1:
                return names.pop()
    return None


def _of_meld(cards: p.Value, meld: p.Meld, sums: Sums) -> list[p.Value]:
    cards = cards if cards == sums.pick else b.listed("distinct", cards)
    size, natural, wild = b.number("count", cards), cards, sums.layout.program.wild
    if wild and wild.test and meld.wilds != 0:
        natural = b.each(cards, b.local(wild.variable), None, b.negated(wild.test))
    needs = [b.truth("at least", size, meld.least)]
    needs += [b.truth("at most", size, meld.most)] if meld.most is not None else []
    for name in filter(sums.is_simple, meld.same):
        needs.append(b.truth("at most", b.count_distinct(b.fields(natural, name)), 1))
    if meld.consecutive and not meld.also:
        steps = b.fields(natural, meld.consecutive)
        if natural == sums.pick:
            needs.append(b.truth("is", size, b.count_distinct(steps)))
        else:
            alike = b.groups(natural, p.Constant(b.NOWHERE, t.TEXT, meld.consecutive))
            repeated = b.where(alike, lambda one: b.truth("above", b.number("count", one), 1))
            needs.append(b.truth("none", repeated))
        if natural == sums.pick and not meld.wraps:
            span = b.number("-", b.number("max", steps), b.number("min", steps))
            needs.append(b.truth("is", span, b.number("-", b.count_distinct(steps), 1)))
    return needs


def _count(items: p.Value) -> p.Value:
    """The length of a list, as that of the simplest list that is as long."""
    while isinstance(items, p.Each) and not items.test:
        items = items.items
    return b.number("count", items)
