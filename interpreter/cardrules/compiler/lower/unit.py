"""What the parts of lowering share: the functions made so far, names, slots, and the price list."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

from cardrules.base.problems import Span
from cardrules.base.tree import Placed, walk
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.inlining import Inliner
from cardrules.compiler.lower.nothing import nothings
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.operations import OPERATIONS, Cost
from cardrules.runtime.layout import Layout

# A list that can be no longer than this is paid for with its line, and not measured in play.
SHORT = 128
# So is one look through such a list, if each item takes no more work than this.
LIGHT = 12
_ALWAYS_SHORT = {"players", "everyone", "teams", "members", "seats_from", "categories", "list"}
_NO_LONGER = {"without": 0, "without_one": 0, "distinct": 0, "layoffs": 0, "top": -1}


class Unit(ABC):
    def __init__(self, layout: Layout) -> None:
        self.layout, self.program = layout, layout.program
        self.inliner = Inliner()
        self.nothings = nothings(layout.program, layout.columns.with_blanks)
        self.narrows = self.nothings.narrows
        self.functions: dict[str, s.Function] = {}
        self.blank: list[Any] = layout.first_values[:]
        self.slots: dict[p.Variable, int] = {}
        self._names: dict[p.Variable, str] = {}
        self._numbers = count(1)

    @abstractmethod
    def routine(self, routine: p.Routine) -> str:
        """The function of a define, or of a phase that never asks."""

    @abstractmethod
    def offer(self, actions: Sequence[p.Routine], player: s.Expr, span: Span) -> s.Expr:
        """The player's legal moves of these actions."""

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def name_of(self, variable: p.Variable) -> str:
        if variable not in self._names:
            self._names[variable] = self.fresh("x")
        return self._names[variable]

    def new_slot(self) -> int:
        self.blank.append(None)
        return len(self.blank) - 1

    def define(
        self, prefix: str, parameters: Sequence[str], body: s.Lines, span: Span, acts: bool = False
    ) -> str:
        name = self.fresh(prefix)
        self.functions[name] = s.Function(tuple(parameters), body, span, acts)
        return name

    @cached_property
    def last_move(self) -> int | None:
        """The slot for the name of the action that was last finished, if any line asks."""
        lines = (line for routine in self.program.routines for line in routine.body)
        asks = any(isinstance(n, p.Operation) and n.name == "last_move" for n in walk(*lines))
        return self.new_slot() if asks else None

    def finished(self, action: p.Routine) -> s.Lines:
        return [s.Store(s.Const(self.last_move), s.Const(action.name))] if self.last_move else []

    @cached_property
    def has_decimals(self) -> bool:
        """Whether any number can be a fraction, which is many times slower to work with."""
        if self.layout.columns.have_decimals or float in map(type, self.layout.options.values()):
            return True
        return self.nothings.has_fractions

    def spend(self, span: Span, *trees: Placed) -> s.Lines:
        """Pays for one run of these, but for the lists that are measured as they come."""
        return [s.Spend(s.Const(8 + self.work(*trees) // 4), span)]

    def work(self, *trees: Placed) -> int:
        """About a unit for each node, and more for those that may look through a short list."""
        total = 0
        for node in walk(*trees):
            if isinstance(node, p.Each | p.Ranked):
                total += 16 + min(self.layout.deck_size, SHORT)
            elif isinstance(node, p.Operation) and looks_through(node):
                total += 6
            else:
                total += 1
        return total * 8 if self.has_decimals else total

    def is_short(self, value: p.Value) -> bool:
        is_small_deck = self.layout.deck_size <= SHORT
        match value:
            case p.Each() | p.Ranked():
                return self.is_short(value.items)
            case p.Conditional():
                return self.is_short(value.then) and self.is_short(value.otherwise)
            case p.Operation(name="joined", operands=(p.Each(value=p.Zone()) as each,)):
                return is_small_deck and each.items.type == t.PLAYERS and self.is_short(each.items)
            case p.Operation() if value.name in _NO_LONGER:
                return self.is_short(value.operands[_NO_LONGER[value.name]])
            case p.Operation():
                return value.name in _ALWAYS_SHORT or (value.name == "deck" and is_small_deck)
        return is_small_deck and (value.type.is_zone or isinstance(value, p.NamedCards))


def looks_through(operation: p.Operation) -> bool:
    """Whether its time depends on the length of a list."""
    return OPERATIONS[operation.name].cost is not Cost.FIXED and any(
        each.type.kind == "list" for each in (operation, *operation.operands)
    )
