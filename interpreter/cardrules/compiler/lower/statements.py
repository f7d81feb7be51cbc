"""Lowers statements that never stop for a decision."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import assert_never

from cardrules.compiler import stepform as s
from cardrules.compiler.lower.inlining import is_cheap
from cardrules.compiler.lower.moving import Moving
from cardrules.compiler.lower.nothing import ITEMS, ITSELF
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Report, Run, Set, Var, prim, when
from cardrules.facts.looks import looks
from cardrules.facts.openness import openness
from cardrules.ir import program as p
from cardrules.ir import types as t

# Hashing the seed takes about as long as this many steps, however few the items are.
SHUFFLE_STEPS = 40


def _return(given: Expr) -> Lines:
    return [s.Return(given)]


@dataclass(frozen=True)
class Statements:
    value: Values
    # How to leave the phase with what it gives, and how to leave the innermost loop.
    leave: Callable[[Expr], Lines] = _return
    escape: tuple[s.Line, ...] = ()
    # The zone that each picked card was offered from, which is where to look for it first.
    offered_from: dict[p.Variable, p.Value] = field(default_factory=dict)

    def block(self, body: p.Block) -> Lines:
        return [line for statement in body for line in self.lower(statement)]

    def need(self, value: p.Value, depths: int = ITSELF) -> Expr:
        return self.value.need(self.value.unit.inliner.expanded(value), depths)

    def kept(self, value: p.Value) -> Expr:
        return self.value.kept(self.value.unit.inliner.expanded(value))

    def items(self, value: p.Value) -> Expr:
        """A list to loop over, which the loop's own lines cannot change."""
        items = self.kept(value)
        is_doubtful = self.value.unit.nothings.of(value) & ITSELF
        return prim("some", items, at=value.span) if is_doubtful else items

    def lower(self, line: p.Statement) -> Lines:
        return self.reached(line) + self._lower(line) + self.passed(line)

    def reached(self, line: p.Statement) -> Lines:
        watch = openness(self.value.unit.program).watched.get(id(line))
        if watch is None:
            return []
        return [
            Report("reached", (Const(line), prim("list", *map(self.value.read, watch.variables))))
        ]

    def passed(self, line: p.Statement) -> Lines:
        is_watched = id(line) in openness(self.value.unit.program).watched_after
        return [Report("passed", (Const(line),))] if is_watched else []

    def at_result(self, line: p.Do, report: str) -> Lines:
        is_result = line.routine.name in looks(self.value.unit.program).results
        return [Report(report, (Const(line.routine),))] if is_result else []

    def proved(self, line: p.If | p.Loop | p.Move, holds: bool) -> Lines:
        """Lets a watcher work out what the line proves about hidden cards."""
        proof = openness(self.value.unit.program).proofs.get(id(line))
        if proof is None:
            return []
        given = prim("list", *map(self.value.read, proof[1]))
        return [Report("proved", (Const(line), given, Const(holds)))]

    def _lower(self, line: p.Statement) -> Lines:
        value, unit, span = self.value, self.value.unit, line.span
        match line:
            case p.Move():
                return self.proved(line, True) + Moving(value, self.offered_from).move(line)
            case p.Deal():
                return Moving(value, self.offered_from).deal(line)
            case p.Swap():
                return Moving(value, self.offered_from).swap(line)
            case p.Shuffle(target=p.Local() | p.Track() as target) if not target.type.is_zone:
                mixed = prim("in_random_order", "mixed")
                return self._chance(target, "mixed") + self._store(target, mixed, target)
            case p.Shuffle():
                shuffle = Run(prim("shuffle", "mixed")), Report("shuffled", (Var("mixed"),))
                return [*self._chance(line.target, "mixed"), *shuffle]
            case p.Roll():
                rolled = value.write(line.variable, prim("roll", "faces", at=span))
                report = Report("rolled", (value.read(line.variable), Var("faces"), Const(line)))
                dealing = [Run(prim("new_deal"))] if line.is_secret else []
                return [*dealing, *self._chance(line.items, "faces"), rolled, report]
            case p.Show():
                cards = value.paid(line.cards, self.need(line.cards), False, 64)
                return [Report("shown", (cards, self._audience(line.to), Const(line)))]
            case p.ShowTrack():
                return [Report("track_shown", (self._index(line.track), self._audience(line.to)))]
            case p.PointOut():
                deck = p.Operation(span, t.CARDS, "deck", ())
                passing = value(p.Each(span, t.CARDS, line.variable, deck, None, line.test))
                told = self.need(line.cards, ITSELF | ITEMS), passing, self._audience(line.to)
                return [Report("pointed_out", (*told, Const(line)))]
            case p.Say():
                said = Const(line.text), value.text(line.text), self._audience(line.to)
                return [Report("said", said)]
            case p.Let():
                return [value.write(line.variable, self._bounded(line.value))]
            case p.Assign(verb="set"):
                return self._store(line.target, self._bounded(line.value), line.value)
            case p.Assign():
                sign = "+" if line.verb == "add" else "-"
                total = prim(sign, self.need(line.target), self.need(line.value))
                return self._store(line.target, prim("in_range", total, at=span), line.value)
            case p.Do():
                arguments = tuple(map(self.kept, line.arguments))
                call = s.Call(unit.routine(line.routine), arguments, span)
                done = value.write(line.into, call) if line.into else Run(call)
                return [*self.at_result(line, "entered"), done, *self.at_result(line, "left")]
            case p.Give():
                return self.leave(self.kept(line.value) if line.value else s.NOTHING)
            case p.Break():
                return list(self.escape)
            case p.End():
                return [Run(prim("finish", Const(line.name), self.need(line.winners), at=span))]
            case p.If():
                then = self.proved(line, True) + self.block(line.then)
                otherwise = self.proved(line, False) + self.block(line.otherwise)
                return when(value(line.test), then, otherwise)
            case p.Loop():
                body = replace(self, escape=(s.Break(),)).block(line.body)
                body = self.proved(line, False) + unit.spend(span, line) + body + self.reached(line)
                return [s.While(self.goes_on(line), body), *self.proved(line, True)]
            case p.For():
                body = replace(self, escape=(s.Break(),)).block(line.body)
                item = unit.name_of(line.variable)
                return [
                    s.ForEach(item, self.items(line.items), unit.spend(span, *line.body) + body)
                ]
            case p.Among() if unit.narrows:
                enter, restore, inner = self.among(line, p.Variable("", t.PLAYERS, span))
                return enter + inner.block(line.body) + restore
            case p.Among():
                return self.block(line.body)
            case p.Choose() | p.Together():
                raise AssertionError("a line that asks is lowered by `steps.py`")
            case _:
                assert_never(line)

    def goes_on(self, loop: p.Loop) -> Expr:
        return prim("not", self.value(loop.until)) if loop.until else s.YES

    def among(self, line: p.Among, saved: p.Variable) -> tuple[Lines, Lines, Statements]:
        """Narrowing the players, widening them again, and ways to leave that do so too."""
        players = self.value.paid(line.players, self.need(line.players, ITSELF | ITEMS), False)
        enter: Lines = [
            self.value.write(saved, prim("value", 0)),
            s.Store(Const(0), prim("in_seat_order", players)),
        ]
        restore: Lines = [s.Store(Const(0), self.value.read(saved))]

        def leave(given: Expr) -> Lines:
            return [Set("given", given), *restore, *self.leave(Var("given"))]

        return enter, restore, replace(self, leave=leave, escape=(*restore, *self.escape))

    def _audience(self, players: p.Value | None) -> Expr:
        return self.value.paid(players, self.need(players), False) if players else s.NOTHING

    def _chance(self, items: p.Value, name: str) -> Lines:
        """Names a list that is about to be shuffled, and pays for that."""
        cost = prim("+", SHUFFLE_STEPS, prim("*", 2, prim("count", name)))
        return [Set(name, self.need(items)), s.Spend(cost, items.span)]

    def _bounded(self, value: p.Value) -> Expr:
        if value.type != t.NUMBER or is_cheap(value):
            return self.kept(value)
        is_doubtful = self.value.unit.nothings.of(value) & ITSELF
        return prim("bounded" if is_doubtful else "in_range", self.value(value), at=value.span)

    def _index(self, track: p.Track) -> Expr:
        expanded = self.value.unit.inliner.expanded(track)
        assert isinstance(expanded, p.Track)
        return self.value.index(expanded)

    def _store(self, target: p.Local | p.Track, new: Expr, source: p.Value) -> Lines:
        if isinstance(target, p.Local):
            return [self.value.write(target.variable, new)]
        place = self._index(target)
        lines: Lines = []
        if not isinstance(place, Const):
            lines, place = [Set("place", place)], Var("place")
        # Everybody is told what a track holds, so a long list is paid for.
        lines.append(Set("new", self.value.paid(source, new, True)))
        if choices := self.value.unit.program.tracks[target.name].choices:
            allowed = self.value.paid(choices, self.need(choices), False)
            fits = prim("or", prim("is_nothing", "new"), prim("in", "new", allowed))
            lines += when(prim("not", fits), [Run(prim("out_of_range", at=source.span))])
        return [
            *lines,
            Report("noted", (place, Var("new"), Const(source))),
            s.Store(place, Var("new")),
        ]
