"""Names the rules and options that a failed example rests on, since it may lie far from them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cardrules.base.problems import Label, Problem, Span, listed
from cardrules.base.tree import Placed, walk
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir.operations import OPERATIONS, Cost

_MOST_LABELS = 4


class LastChanges:
    """A watcher that keeps only the last rule to change each track and each zone."""

    def __init__(self) -> None:
        self.tracks: dict[int, p.Value] = {}
        self.zones: dict[int, p.Statement] = {}

    def noted(self, track: int, value: Any, source: p.Value) -> None:
        self.tracks[track] = source

    def moved(self, cards: Any, zone: list[int], by_position: Any, line: p.Statement) -> None:
        self.zones[id(zone)] = line

    def __getattr__(self, report: str) -> Callable[..., None]:
        return lambda *arguments: None


def with_causes(
    problem: Problem,
    example: p.Example,
    step: p.Expect | p.Make | p.Refused,
    state: State,
    changes: LastChanges,
) -> Problem:
    code, program = state.code, state.code.program
    rules: list[tuple[Placed, str]] = []
    if isinstance(step, p.Expect):
        test = next((node for node in walk(step) if node.span == problem.span), step)
        read = _read_by([test])
        if any(isinstance(node, p.Operation) and node.name == "scores" for node in read):
            read += _read_by(program.scores.trees() if program.scores else [])
        names = {node.name for node in read if isinstance(node, p.Place)} - _given(example)
        for track, source in changes.tracks.items():
            if (name := code.tracks[track].name) in names and not program.tracks[name].is_internal:
                rules.append((source, f"`{name}` was last changed here"))
        for zone, place in zip(state.zones, code.zones.places, strict=False):
            if place.name in names and id(zone) in changes.zones:
                rules.append((changes.zones[id(zone)], f"`{place.name}` last got cards here"))
    else:
        test, action = step, program.actions.get((step.move.split() or [""])[0])
        if action:
            rules += [(guard.test, f"a rule of `{action.name}`") for guard in action.guards]
    nodes = _read_by([test, *(rule for rule, _ in rules)])
    nearby = nodes + _read_by(_around(program, [rule for rule, _ in rules]))
    options = {node.name: None for node in nearby if isinstance(node, p.Option)}
    loose = [name for name in options if name not in example.options]
    labels = [Label(program.options[name].span, "it rests on this option") for name in loose]
    labels += dict.fromkeys(Label(rule.span, words) for rule, words in rules)
    parts = _parts_in(program, nodes)
    labels += [Label(span, "it rests on this") for span in parts.values()]
    advice = problem.help
    if parts:
        advice = f"it rests on {listed(list(parts)[:8], 'and')}: {problem.help}"
    if loose:
        advice += f". It reads the option {listed(loose, 'and')}: to keep that at one value, give"
        advice += f" the example a line such as `option {loose[0]} = …`"
    return replace(problem, help=advice, labels=(*problem.labels, *labels[:_MOST_LABELS]))


def _around(program: p.Program, rules: list[Placed]) -> list[Placed]:
    """The parts that hold these rules, and what is passed to them: a `let` may carry an option."""
    spans, bodies = (
        {rule.span for rule in rules},
        {each: list(walk(*each.body)) for each in program.routines},
    )
    holders = {each for each, nodes in bodies.items() if any(node.span in spans for node in nodes)}
    calls = (node for nodes in bodies.values() for node in nodes if isinstance(node, p.Do))
    given = [value for call in calls if call.routine in holders for value in call.arguments]
    return [*given, *(line for each in bodies if each in holders for line in each.body)]


def _given(example: p.Example) -> set[str]:
    """The zones that the example fills itself, so that no deal is to blame for them."""
    targets = (step.target for step in example.steps if isinstance(step, p.Given))
    return {target.name for target in targets if isinstance(target, p.Zone)}


def _parts_in(program: p.Program, nodes: list[Placed]) -> dict[str, Span]:
    """The defines, worked-out fields and melds that these nodes use."""
    parts: dict[str, Span] = {}
    for node in nodes:
        name = node.name if isinstance(node, p.Field) else ""
        if isinstance(node, p.Use):
            # A name with a space or a dot is one of the checker's own.
            if not set(node.routine.name) & set(" ."):
                parts[node.routine.name] = node.routine.span
        elif isinstance(node, p.Operation) and OPERATIONS[node.name].cost is Cost.SEARCH:
            named = node.operands[1]
            name = str(named.value) if isinstance(named, p.Constant) else ""
            melds = [name] if name in program.melds else program.melds
            parts |= {meld: program.melds[meld].span for meld in melds}
        if name in program.columns:
            parts[name] = program.columns[name].span
    return parts


def _read_by(trees: list[Placed]) -> list[Placed]:
    """Their nodes, and those of each define that they use."""
    found, seen = list(walk(*trees)), set()
    for node in found:
        if isinstance(node, p.Use) and node.routine.value and node.routine not in seen:
            seen.add(node.routine)
            found += walk(node.routine.value)
    return found
