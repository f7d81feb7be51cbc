"""A game compiled for one deck, one set of options and one number of players. It never changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from cardrules.base.problems import Span
from cardrules.compiler.lower.compiler import Compiler
from cardrules.compiler.peephole import tidied
from cardrules.compiler.python import Emitter, Function
from cardrules.compiler.stepform import Decision, Lowered, Waiting
from cardrules.ir import program as p
from cardrules.runtime.faults import blaming
from cardrules.runtime.layout import Layout
from cardrules.runtime.moves import Moves


@dataclass(frozen=True, slots=True)
class Runnable:
    """The functions that change the table. `stepform.Lowered` says what each takes and gives."""

    steps: list[Function]
    performers: dict[p.Routine, Function]


@dataclass(frozen=True, eq=False, repr=False)
class Compiled(Layout):
    lowered: Lowered
    first_step: int
    # The first step of each example's `do`.
    entries: dict[Span, int]
    # The match's values before play: those of the layout, then empty slots.
    blank: list[Any]
    # The slot of each variable that is kept across a decision.
    slots: dict[p.Variable, int]
    waiting: Waiting
    # Both by the step at which play goes on after the move.
    decisions: dict[int, Decision]
    offers: dict[int, Function]
    moves: dict[p.Routine, Moves]
    tips: dict[p.Routine, list[Function]]
    aim: Function | None
    scores: Function | None
    plain: Runnable
    # The same, reporting to a watcher. Most matches never have one, so it is emitted on first use.
    watched: Callable[[], Runnable]

    def offered_with(self, action: str) -> set[str]:
        """The names of the actions that some decision offers beside this one, and its own."""
        offers = ({each.name for each in x.actions} for x in self.decisions.values())
        return {name for names in offers if action in names for name in names}


def compile_game(layout: Layout, entries: Sequence[p.Do] = ()) -> Compiled:
    program, compiler, emitter = layout.program, Compiler(layout), Emitter(layout)
    flow = compiler.flow
    with blaming(program, program.play.span if program.play else program.span):
        first_step = flow.play(program.play)
        firsts = {entry.span: flow.alone(entry) for entry in entries}
        lowered = compiler.lowered()
        made = emitter.emit(tidied(lowered))

    def runnable(functions: dict[str, Function]) -> Runnable:
        performers = {action: functions[name] for action, name in lowered.performers.items()}
        return Runnable([functions[name] for name in lowered.steps], performers)

    return Compiled(
        **vars(layout),
        lowered=lowered,
        first_step=first_step,
        entries=firsts,
        blank=compiler.blank,
        slots=compiler.slots,
        waiting=flow.waiting,
        decisions=flow.decisions,
        offers={step: made[name] for step, name in lowered.offers.items()},
        moves={action: emitter.moves_of(action) for action in lowered.performers},
        tips={action: [made[name] for name in names] for action, names in lowered.tips.items()},
        aim=made[lowered.aim] if lowered.aim else None,
        scores=made[lowered.scores] if lowered.scores else None,
        plain=runnable(made),
        watched=cache(lambda: runnable(emitter.emit_watched(lowered.functions))),
    )
