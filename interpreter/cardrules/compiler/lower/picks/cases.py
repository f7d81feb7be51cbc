"""Splits guards into cases, each of which is searched alone. A legal pick fits at least one.

    (count(cards) is 2 and count(distinct(cards.rank)) is 1) or run(cards)

has two. The first takes just two cards, and after one only those of its rank. For the second, the
meld solver lists the runs.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from cardrules.base.tree import walk
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.guards import split
from cardrules.compiler.lower.picks import trees as b
from cardrules.compiler.lower.picks.bounds import Bounds
from cardrules.compiler.lower.picks.implications import implied
from cardrules.compiler.lower.picks.sums import Term, plus
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import shape

MOST_CASES = 48
# Each comparison, with the one that holds when it does not.
_CONTRARIES = {"is": "is not", "in": "not in", "above": "at most", "below": "at least"}
_CONTRARIES |= {other: one for one, other in _CONTRARIES.items()}
Tests = list[p.Value]


@dataclass
class Case:
    # Those that ignore the pick, and those that do not.
    fixed: Tests = field(default_factory=list)
    tests: Tests = field(default_factory=list)
    # Limits on the number of cards.
    lows: list[p.Value] = field(default_factory=list)
    highs: list[p.Value] = field(default_factory=list)
    # By field, the most different values that the cards can have.
    most_kinds: dict[str, p.Value] = field(default_factory=dict)
    no_repeats: frozenset[Term] = frozenset()
    # What each card adds, and the total that they must come to.
    totals: list[tuple[p.Value, p.Value]] = field(default_factory=list)
    # Melds of the open cards. The pick must be one of them, or else several.
    melds: p.Value | None = None
    has_several_melds: bool = False


def cases_of(tests: Tests, bounds: Bounds) -> list[Case]:
    waiting, done = [_conjuncts(*tests)], list[Tests]()
    while waiting:
        tests = waiting.pop(0)
        ways = _ways(tests, bounds)
        ways = ways and [way for way in ways if not _is_empty(way, bounds)]
        if ways is None or len(ways) + len(waiting) + len(done) > MOST_CASES:
            done.append(tests)
        else:
            waiting += ways
    return [_case(tests, bounds) for tests in done]


def _conjuncts(*tests: p.Value) -> Tests:
    return [part for test in tests for part in split("and", _plain(test))]


def _plain(test: p.Value, holds: bool = True) -> p.Value:
    """With `not` moved inwards, and as `or` whatever amounts to that."""
    match test:
        case p.Operation(name="not", operands=(inner,)):
            return _plain(inner, not holds)
        case p.Operation(name="and" | "or"):
            sides = (_plain(side, holds) for side in test.operands)
            return b.all_of(*sides) if holds == (test.name == "and") else b.any_of(*sides)
        # Its own test is written twice, so one `if` inside another's test is left as it is.
        case p.Conditional() if not any(isinstance(x, p.Conditional) for x in walk(test.test)):
            then = b.all_of(_plain(test.test), _plain(test.then, holds))
            return b.any_of(then, b.all_of(_plain(test.test, False), _plain(test.otherwise, holds)))
        case p.Operation(name=name) if name in _CONTRARIES and not holds:
            return _plain(test.but(name=_CONTRARIES[name]))
        case p.Operation(name="in", operands=(item, p.Operation(name="list") as items)):
            return b.any_of(*(b.truth("is", item, each) for each in items.operands))
    return test if holds else b.negated(test)


def _ways(tests: Tests, bounds: Bounds) -> list[Tests] | None:
    """The cases that one `if` or `or` among the tests splits them into."""
    for test in tests:
        is_comparison = isinstance(test, p.Operation) and test.name in _CONTRARIES
        for side in test.operands if is_comparison and isinstance(test, p.Operation) else ():
            if isinstance(side, p.Conditional) and bounds.varies(side):
                return list(_branches(side, tests, bounds))
    widest = max(filter(bounds.varies, tests), key=lambda x: len(split("or", x)), default=b.YES)
    ways = split("or", widest)
    if len(ways) < 2:
        return None
    place, found = tests.index(widest), []
    for number, way in enumerate(ways):
        failed = (b.negated(earlier) for earlier in ways[:number] if not bounds.varies(earlier))
        found.append([*tests[:place], *_conjuncts(*failed, way), *tests[place + 1 :]])
    return found


def _branches(chain: p.Conditional, tests: Tests, bounds: Bounds) -> Iterator[Tests]:
    """For `A if TEST else B if …`, a case for each value, put in wherever the chain stands."""
    wanted, failed = shape(chain), list[p.Value]()

    def given(value: p.Value) -> Tests:
        return [
            b.replaced(test, lambda x: isinstance(x, p.Conditional) and shape(x) == wanted, value)
            for test in tests
        ]

    rest: p.Value = chain
    while isinstance(rest, p.Conditional):
        # That the earlier tests failed seldom rules much out, and would cost as much again.
        fixed = (test for test in failed if not bounds.varies(test))
        yield _conjuncts(*fixed, rest.test, *given(rest.then))
        failed.append(b.negated(rest.test))
        rest = rest.otherwise
    yield _conjuncts(*failed, *given(rest))


def _is_empty(tests: Tests, bounds: Bounds) -> bool:
    fixed = [test for test in tests if not bounds.varies(test)]
    return any(_is_false(test) or b.negated(test) in fixed for test in fixed)


def _is_false(test: p.Value) -> bool:
    match test:
        case p.Operation(name=name, operands=(p.Constant() as one, p.Constant() as other)):
            is_safe = name.startswith("is") or one.type == other.type == t.NUMBER
            return is_safe and s.prim(name, s.Const(one.value), s.Const(other.value)) == s.NO
    return test == b.NO


def _case(tests: Tests, bounds: Bounds) -> Case:
    case = Case()
    for test in tests:
        _note_melds(case, test, bounds)
        if not bounds.varies(test):
            case.fixed.append(test)
            continue
        for need in implied(test, bounds.sums) or [test]:
            if not _note_limit(case, need, bounds):
                case.tests.append(need)
    return case


def _note_melds(case: Case, test: p.Value, bounds: Bounds) -> None:
    match test:
        case p.Operation(name="is_meld", operands=(bounds.pick, p.Constant(value=str(name)))):
            # Any other kind is found as quickly without the solver, and can have far more melds.
            if bounds.program.melds[name].consecutive:
                case.melds, case.has_several_melds = b.melds(bounds.open, name), False
        case p.Operation(
            name="is" | "at most",
            operands=(
                p.Operation(name="leftover", operands=(bounds.pick, p.Constant(value=str(cost)))),
                p.Constant(value=0),
            ),
        ) if not case.melds:
            free = b.where(bounds.open, lambda card: b.truth("is", b.field(card, cost), 0))
            case.melds = b.mapped(free, lambda card: b.list_of(t.CARD, card))
            for name in bounds.program.melds:
                case.melds = b.listed("followed_by", case.melds, b.melds(bounds.open, name))
            case.has_several_melds = True


def _note_limit(case: Case, test: p.Value, bounds: Bounds) -> bool:
    """Notes a limit on one term alone. Says whether the test then has nothing to add."""
    if not (isinstance(test, p.Operation) and test.name in _CONTRARIES):
        return False
    if any(side.type != t.NUMBER for side in test.operands):
        return False
    terms, fixed = bounds.sums.read(b.number("-", *test.operands))
    if len(terms) != 1 or test.name == "is not":
        return False
    ((term, times),) = terms.items()
    if abs(times) != 1:
        return False
    limit = plus(b.constant(0), fixed, -times)
    is_most = test.name == "is" or (test.name in ("at most", "below")) == (times > 0)
    is_least = test.name == "is" or not is_most
    if test.name in ("above", "below") and not bounds.has_decimals:
        limit = plus(limit, b.constant(1), 1 if is_least else -1)
    if term.kind == "count":
        case.lows += [limit] * is_least
        case.highs += [limit] * is_most
    elif term.kind == "kinds" and is_most:
        case.most_kinds[term.field] = limit
        return not is_least or limit == b.constant(1)
    elif term.kind == "total" and term.value and test.name == "is":
        if not bounds.has_decimals and bounds.sums.ends(term.value)[0] >= 0:
            case.totals.append((term.value, limit))
    elif term.kind == "repeats" and is_most and limit == b.constant(0):
        case.no_repeats |= {term}
    return term.kind == "count"
