"""Lowers phases that stop for decisions, to a flat list of steps.

A step returns the number of the next, or 0 to stop. No part can use itself, so each phase has
fixed slots among the match's values for whatever it must remember, and for where to go back to.
"""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple

from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine.lower.assembly import Function, Lines
from cardrules.engine.lower.inlining import mentions
from cardrules.engine.lower.statements import Statements
from cardrules.problems import Span

if TYPE_CHECKING:
    from cardrules.engine.lower.code import Code


class Frame(NamedTuple):
    entry: int
    back: int
    result: int


class Decision(NamedTuple):
    span: Span
    actions: tuple[p.Routine, ...]


class Steps:
    def __init__(self, code: Code) -> None:
        self.code, self.out = code, code.assembly
        self.steps: list[Function] = [self._unwritten]
        # Both by the step at which play goes on after the move.
        self.offers: dict[int, Function] = {}
        self.decisions: dict[int, Decision] = {}
        # The slots that say where a phase goes back to, or how far a loop has come.
        self.signposts: set[int] = set()
        self._frames: dict[p.Routine, Frame] = {}
        # Steps that would only jump to another, and are made the same step once that is written.
        self._aliases: dict[int, int] = {}

    @staticmethod
    def _unwritten() -> None:
        raise AssertionError("a step was numbered but never written")

    def _number(self) -> int:
        self.steps.append(self._unwritten)
        return len(self.steps) - 1

    def _write(self, span: Span, body: Lines, number: int | None = None) -> int:
        number = number or self._number()
        self.steps[number] = self.out.define(span, f"step{number}", [], body)
        return number

    def _jump(self, span: Span, number: int) -> Lines:
        return self.out.lines(span, "return _0", number)

    def entry(self, span: Span, body: p.Block, then: str) -> int:
        """The first step of a block that nothing calls."""
        entry = self._write(
            span, self._block(Statements(self.code), body, self.out.lines(span, then))
        )
        for number, target in self._aliases.items():
            self.steps[number] = self.steps[target]
        return entry

    def _frame(self, routine: p.Routine) -> Frame:
        if routine not in self._frames:
            code, out = self.code, self.out
            frame = self._frames[routine] = Frame(self._number(), code.new_slot(), code.new_slot())
            self.signposts.add(frame.back)
            for parameter in routine.parameters:
                # A phase and the wrapper for its `after` lines share their parameters.
                if parameter not in code.slots:
                    code.slots[parameter] = code.new_slot()

            def leave(span: Span, given: ast.expr) -> Lines:
                return out.lines(span, "v[_0] = _1\nreturn v[_2]", frame.result, given, frame.back)

            plain = Statements(code, leave)
            end = leave(routine.span, out.constant(routine.span, None))
            spend = plain.spend(routine.span)
            self._write(routine.span, spend + self._block(plain, routine.body, end), frame.entry)
        return self._frames[routine]

    def _block(self, plain: Statements, body: p.Block, then: Lines) -> Lines:
        """The lines that start the block. `then` follows it, and always ends in a jump."""
        stops = [p.may_decide(line) for line in body]
        self._give_slots(body, stops)
        rest = then
        for line, may_stop in zip(reversed(body), reversed(stops), strict=True):
            rest = self._stopping(plain, line, rest) if may_stop else plain.lower(line) + rest
        return rest

    def _give_slots(self, body: p.Block, stops: list[bool]) -> None:
        """Only what is still wanted after a decision is kept in the match."""
        code, wanted_later = self.code, {}
        for place, line in enumerate(body):
            if isinstance(line, p.Do) and line.into and stops[place]:
                code.slots[line.into] = self._frame(line.routine).result
            elif isinstance(line, p.Let | p.Do):
                variable = line.variable if isinstance(line, p.Let) else line.into
                if variable and True in stops[place:]:
                    wanted_later[variable] = stops.index(True, place)
        for variable, stop in wanted_later.items():
            if any(mentions(line, variable) for line in body[stop:]):
                code.slots[variable] = code.new_slot()

    def _spend(self, plain: Statements, loop: p.Loop | p.For) -> Lines:
        """A loop that starts by asking somebody cannot run away."""
        asks = loop.body and isinstance(loop.body[0], p.Choose)
        return [] if asks else plain.spend(loop.span, loop)

    def _short(self, span: Span, lines: Lines) -> Lines:
        """Lines that may be written out in several places."""
        return (
            lines
            if len(lines) <= 2 and isinstance(lines[0], ast.Return | ast.Assign)
            else self._jump(span, self._write(span, lines))
        )

    def _stopping(self, plain: Statements, line: p.Statement, rest: Lines) -> Lines:
        code, out, span = self.code, self.out, line.span
        match line:
            case p.Choose():
                after = self._step_for(span, rest)
                self.decisions[after] = Decision(span, line.actions)
                self.offers[after] = code.actions.offer_function(line.actions, span)
                return out.lines(
                    span, "m.to_move = _0\nm.step = _1\nreturn 0", plain.value(line.player), after
                )
            case p.Do():
                frame = self._frame(line.routine)
                lines: Lines = []
                for parameter, given in zip(line.routine.parameters, line.arguments, strict=True):
                    lines += out.lines(
                        span, "v[_0] = _1", code.slots[parameter], plain.value.copied(given)
                    )
                back = self._step_for(span, rest)
                return lines + out.lines(
                    span, "v[_0] = _1\nreturn _2", frame.back, back, frame.entry
                )
            case p.If():
                rest = self._short(span, rest)
                branches = (
                    self._block(plain, line.then, rest),
                    self._block(plain, line.otherwise, rest),
                )
                return out.lines(span, "if _0: _1\n_2", plain.value(line.test), *branches)
            case p.Loop():
                head = self._number()
                until = plain.value(line.until) if line.until else out.constant(span, False)
                body = self._spend(plain, line) + self._block(
                    plain, line.body, self._jump(span, head)
                )
                self._write(
                    span,
                    out.lines(span, "if not _0: _1\n_2", until, body, self._short(span, rest)),
                    head,
                )
                return self._jump(span, head)
            case p.For():
                return self._for(plain, line, [], rest)
            case p.Among() if code.narrows:
                enter, restore, inner = plain.among(line, out.value(span, "v[_0]", code.new_slot()))
                return enter + self._block(inner, line.body, restore + self._short(span, rest))
            case p.Among():
                return self._block(plain, line.body, rest)
            case p.Together():
                return self._together(plain, line, rest)
        raise AssertionError(line)

    def _step_for(self, span: Span, rest: Lines) -> int:
        """A step of its own for these lines, since a decision is known by its number."""
        match rest:
            case [ast.Return(ast.Constant(int(target)))] if target:
                number = self._number()
                self._aliases[number] = target
                return number
        return self._write(span, rest)

    def _for(self, plain: Statements, line: p.For, opening: Lines, rest: Lines) -> Lines:
        code, out, span = self.code, self.out, line.span
        items, done = code.new_slot(), code.new_slot()
        self.signposts.add(done)
        item = code.slots[line.variable] = code.new_slot()
        head = self._number()
        body = (
            opening
            + self._spend(plain, line)
            + self._block(plain, line.body, self._jump(span, head))
        )
        template = (
            "done = v[_1]\nif done < len(v[_0]):\n v[_1] = done + 1\n v[_2] = v[_0][done]\n _3\n_4"
        )
        self._write(
            span, out.lines(span, template, items, done, item, body, self._short(span, rest)), head
        )
        return out.lines(
            span,
            "v[_0] = _1\nv[_2] = 0\nreturn _3",
            items,
            plain.value.copied(line.items),
            done,
            head,
        )

    def _together(self, plain: Statements, line: p.Together, rest: Lines) -> Lines:
        out, span = self.out, line.span
        entry = self._number()
        each = p.For(span, line.variable, p.Operation(span, t.PLAYERS, "players", ()), line.body)
        turn = out.lines(span, "if m.watcher: m.watcher.turn_of(v[0][done])")
        release = out.lines(span, "if m.watcher: m.watcher.release()")
        start = out.lines(span, "if m.watcher: m.watcher.hush(_0)", entry)
        self._write(span, start + self._for(plain, each, turn, release + rest), entry)
        return self._jump(span, entry)
