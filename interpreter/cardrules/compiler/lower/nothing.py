"""Finds which values can be `nothing`, so that only those are tested in play.

The answer is a mask with a bit for each depth: 1 for the value itself, 2 for its items, 4 for
theirs. So `top(stock)` is 1, `[top(stock)]` is 2, and `my.hand` is 0. A variable, a track or a
routine's result has the bits of everything that is ever put in it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import assert_never
from weakref import WeakKeyDictionary

from cardrules.base.decimals import is_decimal
from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.operations import OPERATIONS

ITSELF, ITEMS, EVERYWHERE = 1, 2, -1
# Passes made to reach a fixed point. If none is reached, every value is tested for nothing.
_PASSES = 12

Holder = p.Variable | p.Routine | str
# What is put in a holder: a mask, a value, or the items of a value.
Feed = tuple[Holder, int | p.Value, bool]


class Nothings:
    def __init__(self, program: p.Program, blank_columns: frozenset[str]) -> None:
        self._options, self._columns = program.options, program.columns
        self._blank = blank_columns
        self._blank_scores = not blank_columns.isdisjoint(program.deck.categories)
        self._masks: dict[Holder, int] = {}
        self._otherwise = 0
        # Whether any `among` leaves a player out. That of an ending includes everybody.
        self.narrows = any(
            isinstance(line, p.Among) and not (routine.kind == "ending" and line is routine.body[0])
            for routine in program.routines
            for line in walk(*routine.body)
        )
        trees = [*(tree for each in _routines(program) for tree in each.trees()), *_loose(program)]
        self.has_fractions = any(
            isinstance(node, p.Constant) and is_decimal(node.value) for node in walk(*trees)
        )
        feeds = list(_feeds(program))
        if all(self._spread(feeds) for _ in range(_PASSES)):
            self._masks, self._otherwise = {}, EVERYWHERE

    def _spread(self, feeds: list[Feed]) -> bool:
        """Whether anything changed."""
        before = dict(self._masks)
        for holder, source, of_items in feeds:
            mask = source if isinstance(source, int) else self.of(source) >> of_items
            if mask:
                self._masks[holder] = self._masks.get(holder, 0) | mask
        return self._masks != before

    def note(self, variable: p.Variable, value: p.Value) -> None:
        """For a variable that lowering makes."""
        self._masks[variable] = self.of(value)

    def note_item(self, variable: p.Variable, items: p.Value) -> None:
        """For a variable that lowering makes, and that stands for each of the items."""
        self._masks[variable] = self.held_by(variable) | self.of(items) >> 1

    def note_loops(self, value: Placed) -> None:
        """For the variable of each `where` and `by` in a value that lowering makes."""
        for child in value.children():
            self.note_loops(child)
            if isinstance(value, p.Each | p.Ranked) and child is value.items:
                self.note_item(value.variable, value.items)

    def held_by(self, holder: Holder) -> int:
        return self._masks.get(holder, self._otherwise)

    def of(self, value: p.Value) -> int:
        match value:
            case p.Zone() | p.Can():
                return 0
            case p.Local():
                return self.held_by(value.variable)
            case p.Constant():
                return value.value is None
            case p.NamedCards():
                return value.type == t.CARD
            case p.Option():
                return self._options[value.name].default == "off"
            case p.Track():
                return self.held_by(value.name)
            case p.Field():
                routine = self._columns.get(value.name)
                return self.held_by(routine) if routine else value.name in self._blank
            case p.Score():
                return self._blank_scores and not value.signed
            case p.Operation():
                return self._operation(value)
            case p.Conditional():
                return self.of(value.then) | self.of(value.otherwise)
            case p.Each() if value.value:
                return self.of(value.value) << 1
            case p.Each() | p.Ranked():
                return self.of(value.items) & ~ITSELF
            case p.Use():
                return self.held_by(value.routine)
            case _:
                assert_never(value)

    def _operation(self, value: p.Operation) -> int:
        form = OPERATIONS[value.name].form(len(value.operands))
        lists = 0
        if value.name == "list" or form is None:
            for operand in value.operands:
                lists |= self.of(operand) << 1
            return lists
        if value.name == "next":
            return self.narrows
        kind = form.result.removesuffix("?")
        if kind in ("ITEM", "LIST", "LISTS"):
            for parameter, operand in zip(form.parameters, value.operands, strict=True):
                lists |= self.of(operand) & ~ITSELF if parameter.startswith("LIST") else 0
        mask = lists >> 1 if kind == "ITEM" else lists << 1 if kind == "LISTS" else lists
        return mask & ~ITSELF if value.name == "joined" else mask | (kind != form.result)


_FOUND: WeakKeyDictionary[p.Program, dict[frozenset[str], Nothings]] = WeakKeyDictionary()


def nothings(program: p.Program, blank_columns: frozenset[str]) -> Nothings:
    found = _FOUND.setdefault(program, {})
    if blank_columns not in found:
        found[blank_columns] = Nothings(program, blank_columns)
    return found[blank_columns]


def _routines(program: p.Program) -> list[p.Routine]:
    return [*program.routines, *filter(None, [program.aim, program.scores])]


def _feeds(program: p.Program) -> Iterator[Feed]:
    for name, slot in program.tracks.items():
        # A sample leaves out of a track any card that its seat has not seen.
        is_unset = slot.type.kind != "list" and (slot.start is None or slot.type == t.CARD)
        yield name, int(is_unset), False
        yield name, slot.start or 0, False
    for routine in _routines(program):
        yield routine, routine.value or int(not _always_gives(routine.body)), False
        for pick in routine.picks:
            yield pick.variable, 0 if pick.size else pick.items, True
        yield from _feeds_in(routine, routine.trees())
    yield from _feeds_in("", list(_loose(program)))


def _always_gives(body: p.Block) -> bool:
    last = body[-1] if body else None
    if isinstance(last, p.If):
        return _always_gives(last.then) and _always_gives(last.otherwise)
    return isinstance(last, p.Give)


def _loose(program: p.Program) -> Iterator[Placed]:
    """The values that belong to no routine."""
    found = [program.deck_test, program.copies, program.jokers, program.teams, program.wild]
    for slot in (*program.zones.values(), *program.tracks.values()):
        found += [slot.row, slot.start, slot.choices, slot.order]
    yield from filter(None, found + [status.test for status in program.statuses])
    yield from (part for guard in program.requires for part in guard)
    yield from (status.text for status in program.statuses)
    yield from (text for each in program.wordings.values() for text in each.about.values())
    yield from (step for example in program.examples for step in example.steps)


def _feeds_in(routine: Holder, trees: list[Placed]) -> Iterator[Feed]:
    for node in walk(*trees):
        match node:
            case p.Let():
                yield node.variable, node.value, False
            case p.Assign(verb="set", target=p.Local() as local):
                yield local.variable, node.value, False
            case (
                p.Assign(verb="set", target=p.Track(name=name)) | p.Given(target=p.Track(name=name))
            ):
                yield name, node.value, False
            case p.For() | p.Each() | p.Ranked() | p.Roll():
                yield node.variable, node.items, True
            case p.Choose():
                # The checker reads such a variable only after its own action has been made.
                for action, variable in zip(node.actions, node.into, strict=False):
                    pick = action.picks[0]
                    yield variable, 0 if pick.size else pick.items, True
            case p.Give():
                yield routine, node.value or ITSELF, False
            case p.Use() | p.Do():
                for parameter, given in zip(node.routine.parameters, node.arguments, strict=False):
                    yield parameter, given, False
                if isinstance(node, p.Do) and node.into:
                    yield node.into, p.Use(node.span, node.routine.result, node.routine, ()), False
