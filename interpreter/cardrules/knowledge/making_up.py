"""Makes up the point of play, for a seat that cannot tell where in the rules play stands.

    if top(stock).colour is red:
        choose guess                # The true step would tell the colour. So a belief holds one of
    else:                           # these at random, and a made-up value for each variable that
        choose guess                # the seat does not know.

It is given nothing but what the seat knows. `replaying.py` finds a better answer where it can.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeVar

from cardrules.base.problems import Span
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.facts.openness import DecisionPoint, openness
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge.copies import renamed
from cardrules.knowledge.doubts import Doubts
from cardrules.knowledge.stops import back_slot, slots_of, stops_of

Item = TypeVar("Item")


class Outline(NamedTuple):
    """What a seat knows of the point of play: the steps that it may be, and some of the slots."""

    steps: Sequence[int]
    slots: dict[int, Any]
    # The earliest move, by its number, that has a bearing on the rest, and the line at fault.
    since: int | None
    cause: Span | None
    # If the step is in doubt and the seat is to move, the actions that it can make.
    offered: frozenset[str] | None = None


def outline_of(state: State, doubts: Doubts, seat: int, names: Mapping[int, int]) -> Outline:
    code = state.code
    # In the middle of a move, the step is stale. A replay may start before play, or at `together`.
    is_start = state.step == code.first_step and not state.outcome
    is_entry = isinstance(code.waiting.lines.get(state.step), p.Together)
    step = state.step if state.to_move is not None or is_start or is_entry else 0
    forks = [each for each in doubts.forks if each.fork.actions or each.fork.is_told_by_move]
    # A player can tell which way it went from the moves that they are offered.
    forks = [x for x in forks if not (x.fork.is_told_by_move and seat == state.to_move)]
    if not (forks and step):
        stops = [stop for stop, _ in stops_of(code, step, state.values)]
        unknown = [v for stop in stops for v in stop.secret if v in doubts.variables]
        slots = _known_slots(code, stops, state.values, set(unknown), names)
        first = min(unknown, key=lambda v: (doubts.variables[v], v.span[1:]), default=None)
        since = None if first is None else doubts.variables[first]
        return Outline(
            [step], slots, since, openness(code.program).followed[first] if first else None
        )
    opened = min(forks, key=lambda each: each.since)
    fork, values = opened.fork, opened.values
    assert fork.at is not None
    back = back_slot(code, fork.at)
    stops = [fork.at, *(stop for stop, _ in stops_of(code, values[back] if back else 0, values))]
    slots = _known_slots(code, stops, values, opened.unknown | fork.variables, names)
    offered = frozenset(move.action for move in state.moves()) if seat == state.to_move else None
    # That one player cannot tell which way another's turn went is no sign of a mistake.
    cause = fork.tests[0].span if offered else None
    steps = _steps_like(state, offered or frozenset(), fork.actions)
    return Outline(steps, {0: values[0]} | slots, opened.since, cause, offered)


def _known_slots(
    code: Compiled,
    stops: list[DecisionPoint],
    values: list[Any],
    unknown: Set[p.Variable],
    names: Mapping[int, int],
) -> dict[int, Any]:
    return {
        slot: renamed(variable.type, values[slot], names) if variable else values[slot]
        for stop in stops
        for slot, variable in slots_of(code, stop)
        if variable not in unknown
    }


def _steps_like(state: State, legal: frozenset[str], asked: set[str]) -> list[int]:
    """Those that could offer the seat its `legal` actions, or else that are like the fork's own."""
    code = state.code
    if state.to_move is None:
        return [n for n, line in code.waiting.lines.items() if isinstance(line, p.Together)]
    offers = {n: {action.name for action in x.actions} for n, x in sorted(code.decisions.items())}
    fitting = [step for step, names in offers.items() if legal <= names]
    return [step for step in fitting if offers[step] <= asked] or fitting


def made_up(
    code: Compiled, outline: Outline, to_move: int | None, luck: Iterator[int]
) -> tuple[int, dict[int, Any]]:
    """A step, and all the slots that are in use there."""

    def one_of(items: Sequence[Item]) -> Item:
        return items[next(luck) * len(items) >> 32]

    def value_of(type: t.Type) -> Any:
        words = code.program.words.get(type.name)
        choices: dict[str, Sequence[Any]] = {
            "player": [to_move or 0],
            "team": code.team_of,
            "number": range(1, 4),
            "truth": [False, True],
            "card": range(code.deck_size),
            "category": code.deck.categories,
            "word": words.words if words else (),
        }
        if type.kind == "list":
            return [value_of(type.element)] if type.element.kind in choices else []
        return one_of(choices.get(type.kind) or [None])

    first = step = one_of(outline.steps)
    stops = openness(code.program).stops
    slots = {0: outline.slots[0]} if 0 in outline.slots else {}
    while line := code.waiting.lines.get(step):
        stop, back = stops[id(line)], back_slot(code, stops[id(line)])
        for slot, variable in slots_of(code, stop):
            if slot in outline.slots:
                slots[slot] = outline.slots[slot]
            elif slot == back:
                slots[slot] = one_of(_callers(code, stop.routine))
            else:
                slots[slot] = value_of(variable.type) if variable else 1
        step = slots[back] if back else 0
    return first, slots


def _callers(code: Compiled, routine: p.Routine) -> list[int]:
    return [
        step
        for step, line in sorted(code.waiting.lines.items())
        if (isinstance(line, p.Do) and line.routine is routine)
        or (isinstance(line, p.Choose) and routine in line.actions)
    ]
