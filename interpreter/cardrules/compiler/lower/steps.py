"""Lowers phases that stop for decisions, to a flat list of steps.

A step gives the number of the next, or 0 to stop. No part can use itself, so each phase has fixed
slots among the match's values for whatever it must remember, and for where to go back to.

    repeat until none(stock):        step1:  if not(none(zone(0))):
        choose draw                              ask(value(4), 2)      # 4 is the slot of `me`
        say "Drawn."                             return 0
    shuffle stock                            shuffle(zone(0)) …
                                     step2:  report said(…)
                                             return 1
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.statements import Statements
from cardrules.compiler.lower.unit import Unit
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Report, Return, Store, prim, when
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import mentions

_STOP: Lines = [Return(Const(0))]


class CallSlots(NamedTuple):
    """A phase's first step, and its slots for the step to go back to and for what it gives."""

    entry: int
    back: int
    result: int


def _jump(number: int) -> Lines:
    return [Return(Const(number))]


class Steps:
    """`prepare` is told of each decision, and gives the function that lists its moves."""

    def __init__(self, unit: Unit, prepare: Callable[[s.Decision], str]) -> None:
        self.unit, self._prepare = unit, prepare
        self.value = Values(unit, unit.slots)
        self._steps = [""]
        self.offers: dict[int, str] = {}
        self.decisions: dict[int, s.Decision] = {}
        self.waiting = s.Waiting({}, {}, {})
        self.pick_slots: dict[p.Routine, int] = {}
        self._calls: dict[p.Routine, CallSlots] = {}
        # Steps that would only jump to another, and so share its function.
        self._aliases: dict[int, int] = {}

    def play(self, play: p.Routine | None) -> int:
        """The first step of the game."""
        span = play.span if play else self.unit.program.span
        then: Lines = [s.Run(prim("no_ending", at=span))] if play else []
        body = self._block(Statements(self.value), play.body if play else (), then + _STOP)
        return self._write(span, body)

    def alone(self, line: p.Do) -> int:
        """The first step of a phase after which play stops."""
        return self._write(line.span, self._block(Statements(self.value), (line,), _STOP))

    def names(self) -> list[str]:
        """Each step's function. Step 0 is never run."""
        steps = self._steps[:]
        for number, target in self._aliases.items():
            steps[number] = steps[target]
        return [steps[1], *steps[1:]]

    def asking_action(self, action: p.Routine, plain: Statements) -> Lines:
        """Makes a move that goes on to ask, and then returns to where the move was offered."""
        unit, value, back = self.unit, self.value, self.unit.new_slot()
        self.waiting.back_slots[action] = back
        lines: Lines = [Store(Const(back), prim("step"))]
        for parameter in action.parameters:
            unit.slots[parameter] = unit.new_slot()
            lines.append(value.write(parameter, s.Var(unit.name_of(parameter))))
        # By the time that it is moved, a picked card may have left the zone that offered it.
        plain = replace(plain, value=value, offered_from={})
        then = [*unit.finished(action), Report("acted", ()), Return(prim("value", back))]
        return lines + self._block(plain, action.body, then)

    def _number(self) -> int:
        self._steps.append("")
        return len(self._steps) - 1

    def _write(self, span: Span, body: Lines, number: int | None = None) -> int:
        number = number or self._number()
        self._steps[number] = name = f"step{number}"
        self.unit.functions[name] = s.Function((), body, span, True)
        return number

    def _call_slots(self, routine: p.Routine) -> CallSlots:
        if routine not in self._calls:
            unit = self.unit
            call = self._calls[routine] = CallSlots(
                self._number(), unit.new_slot(), unit.new_slot()
            )
            self.waiting.back_slots[routine] = call.back
            for parameter in routine.parameters:
                # A phase and the wrapper for its `after` lines share their parameters.
                if parameter not in unit.slots:
                    unit.slots[parameter] = unit.new_slot()

            def leave(given: Expr) -> Lines:
                return [Store(Const(call.result), given), Return(prim("value", call.back))]

            body = self._block(Statements(self.value, leave), routine.body, leave(s.NOTHING))
            self._write(routine.span, unit.spend(routine.span) + body, call.entry)
        return self._calls[routine]

    def _block(self, plain: Statements, body: p.Block, then: Lines) -> Lines:
        """The lines that start the block. `then` follows it, and always ends in a jump."""
        stops = [p.may_decide(line) for line in body]
        self._give_slots(body, stops)
        rest = then
        for place, line in reversed(list(enumerate(body))):
            if stops[place]:
                rest = plain.reached(line) + self._stopping(plain, line, plain.passed(line) + rest)
            else:
                rest = plain.lower(line) + rest
        return rest

    def _give_slots(self, body: p.Block, stops: list[bool]) -> None:
        """Only what is still wanted after a decision is kept in the match."""
        unit, wanted_later = self.unit, {}
        for place, line in enumerate(body):
            if isinstance(line, p.Do) and line.into and stops[place]:
                unit.slots[line.into] = self._call_slots(line.routine).result
            elif isinstance(line, p.Let | p.Roll | p.Do):
                variable = line.into if isinstance(line, p.Do) else line.variable
                if variable and True in stops[place:]:
                    wanted_later[variable] = stops.index(True, place)
            elif isinstance(line, p.Choose) and True in stops[place + 1 :]:
                wanted_later |= dict.fromkeys(line.into, stops.index(True, place + 1))
        for variable, stop in wanted_later.items():
            if any(mentions(line, variable) for line in body[stop:]):
                unit.slots[variable] = unit.new_slot()

    def _spend(self, loop: p.Loop | p.For) -> Lines:
        """A loop that starts by asking somebody cannot run away."""
        asks = loop.body and isinstance(loop.body[0], p.Choose)
        return [] if asks else self.unit.spend(loop.span, loop)

    def _short(self, span: Span, lines: Lines) -> Lines:
        """Lines that may be written out in several places."""
        is_short = len(lines) <= 3 and isinstance(lines[0], Return | s.Set | Store | s.Run)
        is_flat = not any(isinstance(line, s.If | s.While | s.ForEach) for line in lines)
        return lines if is_short and is_flat else _jump(self._write(span, lines))

    def _stopping(self, plain: Statements, line: p.Statement, rest: Lines) -> Lines:
        unit, span = self.unit, line.span
        match line:
            case p.Choose():
                after = self._step_for(line, self._take_picks(line) + rest)
                self.decisions[after] = s.Decision(span, line.actions, line.manner)
                self.offers[after] = self._prepare(self.decisions[after])
                player = self.value(p.Operation(span, t.PLAYER, "somebody", (line.player,)))
                return [s.Run(prim("ask", player, after)), *_STOP]
            case p.Do():
                call = self._call_slots(line.routine)
                pairs = zip(line.routine.parameters, line.arguments, strict=True)
                lines = [self.value.write(name, plain.kept(given)) for name, given in pairs]
                after = self._step_for(line, plain.at_result(line, "left") + rest)
                back = Store(Const(call.back), Const(after))
                return [*lines, *plain.at_result(line, "entered"), back, *_jump(call.entry)]
            case p.If():
                rest = self._short(span, rest)
                then, otherwise = (
                    plain.proved(line, holds) + self._block(plain, way, rest)
                    for holds, way in ((True, line.then), (False, line.otherwise))
                )
                test = self.value(line.test)
                return (
                    when(test, then, otherwise)
                    if isinstance(test, Const)
                    else when(test, then) + otherwise
                )
            case p.Loop():
                again, over = plain.proved(line, False), plain.proved(line, True)
                return self._loop(plain, line, plain.goes_on(line), again, over + rest)
            case p.For():
                return self._for(plain, line, rest, line)
            case p.Among() if unit.narrows:
                saved = p.Variable("", t.PLAYERS, span)
                unit.slots[saved] = unit.new_slot()
                self.waiting.block_slots[id(line)] = (unit.slots[saved],)
                enter, restore, inner = plain.among(line, saved)
                return enter + self._block(inner, line.body, restore + self._short(span, rest))
            case p.Among():
                return self._block(plain, line.body, rest)
            case p.Together():
                return self._together(plain, line, rest)
        raise AssertionError(f"{line} holds no decision")

    def _take_picks(self, line: p.Choose) -> Lines:
        """Each action leaves its pick in a slot, which is emptied as soon as it has been read."""
        lines: Lines = []
        for action, variable in zip(line.actions, line.into, strict=False):
            if action not in self.pick_slots:
                self.pick_slots[action] = self.unit.new_slot()
            slot = Const(self.pick_slots[action])
            lines += [self.value.write(variable, prim("value", slot)), Store(slot, s.NOTHING)]
        return lines

    def _step_for(self, line: p.Choose | p.Do, rest: Lines) -> int:
        """A step of its own for these lines, since a decision is known by its number."""
        match rest:
            case [Return(Const(int(target)))] if target:
                number = self._number()
                self._aliases[number] = target
            case _:
                number = self._write(line.span, rest)
        self.waiting.lines[number] = line
        return number

    def _loop(
        self, plain: Statements, line: p.Loop | p.For, test: Expr, opening: Lines, rest: Lines
    ) -> Lines:
        head = self._number()
        if any(isinstance(node, p.Break) for node in walk(line)):
            rest = self._short(line.span, rest)
        body = self._block(replace(plain, escape=tuple(rest)), line.body, _jump(head))
        turn = when(test, opening + self._spend(line) + body)
        again = plain.reached(line) if isinstance(line, p.Loop) else []
        self._write(line.span, again + (turn if test == s.YES else turn + rest), head)
        return _jump(head)

    def _for(self, plain: Statements, line: p.For, rest: Lines, written: p.Statement) -> Lines:
        unit = self.unit
        items, done = unit.new_slot(), unit.new_slot()
        self.waiting.block_slots[id(written)] = items, done
        unit.slots[line.variable] = unit.new_slot()
        listed, count = prim("value", items), prim("value", done)
        advance: Lines = [
            self.value.write(line.variable, prim("lookup", listed, count)),
            Store(Const(done), prim("+", count, 1)),
        ]
        if isinstance(written, p.Together):
            advance.append(Report("turn_of", (self.value.read(line.variable),)))
        test = prim("below", count, prim("count", listed))
        start: Lines = [Store(Const(items), plain.items(line.items)), Store(Const(done), Const(0))]
        return start + self._loop(plain, line, test, advance, rest)

    def _together(self, plain: Statements, line: p.Together, rest: Lines) -> Lines:
        span, entry = line.span, self._number()
        each = p.For(span, line.variable, p.Operation(span, t.PLAYERS, "players", ()), line.body)
        turns = self._for(plain, each, [Report("end_together", ()), *rest], line)
        self.waiting.lines[entry] = line
        self._write(span, [Report("begin_together", (Const(entry),)), *turns], entry)
        return _jump(entry)
