"""Checks the lines of `table:`, which say how a game looks and change nothing in its play."""

from __future__ import annotations

from cardrules.check.routines import PartChecker
from cardrules.check.values import of_type, text, value
from cardrules.facts.lines import reads_no_secret
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

# What each line can name, in words and as kinds of part.
_NAMES: dict[str, tuple[str, tuple[type[nodes.Part], ...]]] = {
    "result": ("phase or action", (nodes.Phase, nodes.Action)),
    "facing": ("zone", (nodes.Zone,)),
    "together": ("zone, track or define", (nodes.Zone, nodes.Track, nodes.Define)),
    "always show": ("track, define or status", (nodes.Track, nodes.Define, nodes.Status)),
    "highlight": ("field, track or define", (nodes.Track, nodes.Define)),
    "confirm": ("action", (nodes.Action,)),
    "prompt": ("action", (nodes.Action,)),
    "button": ("action", (nodes.Action,)),
}


def check_table(checker: PartChecker) -> None:
    """A line of a base or a library that does not fit this game is dropped, without a word."""
    program, reached = checker.program, set(checker.reached)
    _show_the_score(program)
    for line in checker.rules.table:
        problems, statuses = dict(checker.problems), len(program.statuses)
        names = tuple(_name(checker, line, name) for name in line.names)
        if line.span.source is checker.rules.source or checker.problems.keys() == problems.keys():
            program.roles.append(p.Role(line.keyword, names, line.is_denied))
        else:
            checker.problems = problems
            del program.statuses[statuses:]
    # A define is of use if it is only shown. A phase or an action is not, if it is only named.
    program.reached |= {
        name for name in checker.reached - reached if isinstance(checker.parts[name], nodes.Define)
    }


def _show_the_score(program: p.Program) -> None:
    """If `scores` is a define that anybody could work out, it is always shown, as a track is."""
    match program.scores:
        case p.Routine(me=p.Variable() as me, value=p.Use(routine=define) as score):
            if len(define.parameters) == 1 and me.first_use and reads_no_secret(program, score):
                words = p.Text(score.span, "", (p.Hole(0, ()),), (score,))
                program.statuses.append(p.Status(define.name, me, None, words, "always show"))
                program.roles.append(p.Role("always show", (define.name,), False))


def _name(checker: PartChecker, line: nodes.TableLine, name: nodes.Name) -> str:
    """Checks one name of a line, and gives its part's key."""
    if line.keyword == "highlight" and name.text in {*checker.fields, *checker.program.deck.fields}:
        if line.test:
            advice = "give the field a line of its own, with no `if`"
            checker.refuse("misplaced", "a field is highlighted for good", name.span, advice)
        return name.text
    if (line.keyword, name.text) == ("result", "play"):
        return name.text
    what, kinds = _NAMES[line.keyword]
    if name.text in checker.own_actions and nodes.Action in kinds:
        key, part = checker.own_actions[name.text].name, None
    elif part := checker.find(name, what, *kinds):
        key = part.name.text
    else:
        return name.text
    is_worked_out = line.keyword == "highlight" or (
        line.keyword == "always show" and isinstance(part, nodes.Define)
    )
    if line.text or (is_worked_out and not line.is_denied):
        _add_status(checker, line, name, key)
    if line.keyword == "facing" and isinstance(part, nodes.Zone) and part.owner != "player":
        advice = "to draw other zones side by side, write `together`"
        checker.refuse("whose", "only a zone `per player` can face the others", name.span, advice)
    return key


def _add_status(checker: PartChecker, line: nodes.TableLine, name: nodes.Name, key: str) -> None:
    scope, me = checker.scope(line.span).acting(line.span)
    test = of_type(scope, line.test, t.TRUTH) if line.test else None
    if line.text:
        words = text(scope, line.text)
    else:
        shown = _shown(checker, name, key)
        is_category = line.keyword == "highlight"
        held = of_type(scope, shown, t.CATEGORY) if is_category else value(scope, shown)
        words = p.Text(name.span, "", (p.Hole(0, ()),), (held,))
    checker.program.statuses.append(p.Status(key, me, test, words, line.keyword))


def _shown(checker: PartChecker, name: nodes.Name, key: str) -> nodes.Expr:
    """The name as a value. A define with a parameter has one for each place of its row."""
    part, span = checker.parts[key], name.span
    assert isinstance(part, nodes.Define | nodes.Track)
    if isinstance(part, nodes.Define) and part.parameters:
        beside = (
            checker.part(each)
            for line in checker.rules.table
            if line.keyword == "together" and key in map(checker.rules.key, line.names)
            for each in line.names
        )
        if row := next((row for each in beside if (row := getattr(each, "row", None))), None):
            place, places = nodes.Name(span, "#"), nodes.Range(span, nodes.Number(span, 1), row)
            return nodes.EachOf(span, nodes.Call(span, name, (place,)), place, places)
        message = f"nothing says what to give `{name.text}`"
        advice = "put it `together` with a row of zones, and it is given each place's number"
        checker.refuse("wrong-type", message, span, advice)
    return name if part.owner == "table" else nodes.Member(span, nodes.Name(span, "my"), name)
