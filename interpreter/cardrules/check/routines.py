"""Checks each define, phase, action, ending, zone and track, when it is first used."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from cardrules.base import limits
from cardrules.base.problems import Label, Span, listed
from cardrules.base.tree import walk
from cardrules.check.checked import Checked, Mention
from cardrules.check.picks import check_guards, check_picks, check_tips
from cardrules.check.scope import ALL_FIELDS, Checker, Scope, local
from cardrules.check.statements import block, heading, players_in
from cardrules.check.values import fixed_field, of_type, ranked, value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

KINDS = {
    "number": t.NUMBER,
    "card": t.CARD,
    "player": t.PLAYER,
    "team": t.TEAM,
    "category": t.CATEGORY,
    "numbers": t.NUMBERS,
    "cards": t.CARDS,
    "players": t.PLAYERS,
}
SHAPES = ("pile", "row", "column", "grid")
_NEEDS = {
    "table": "zones and tracks",
    "players": "the players",
    "teams": "teams",
    "deck": "the deck",
}


class PartChecker(Checker):
    def __init__(self, program: Checked) -> None:
        super().__init__(program)
        self._checked: dict[str, dict[tuple[t.Type, ...], p.Routine]] = {}
        self._sound: dict[object, bool] = {}
        self._open: list[str] = []
        self._endings: dict[str, list[nodes.Ending]] = {}
        for part in self.parts.values():
            if isinstance(part, nodes.Ending):
                for moment in [self.rules.key(name) for name in part.after] or [""]:
                    self._endings.setdefault(moment, []).append(part)

    def scope(self, span: Span, name: str = "") -> Scope:
        """A scope for a value that belongs to no routine."""
        self.last_change = None
        return Scope(self, p.Routine(name, "define", span))

    def early_scope(self, span: Span) -> Scope:
        """The same, for a value that is needed before play, when no effect has changed a card."""
        return replace(self.scope(span), printed=ALL_FIELDS)

    def before_play(self, scope: Scope, checked: p.Value, *known: str) -> p.Value:
        """Refuses a value that is needed before the things that it reads exist."""
        if unknown := sorted(scope.routine.needs - {*known, "decision"}):
            message = f"this is worked out too early to use {_NEEDS[unknown[0]]}"
            return self.refuse("too-early", message, checked.span, "use options and numbers here")
        return checked

    def enter(self, name: str, at: Span) -> bool:
        if name in self._open:
            chain = " → ".join([*self._open[self._open.index(name) :], name])
            advice = "a part cannot use itself; to do something again, use `repeat`"
            if isinstance(self.parts.get(name), nodes.Action):
                advice += "; an answer can be answered with `others may answer with …, and so on`"
            message = re.sub("[′″‴]", "", f"`{name}` leads back to itself: {chain}")
            self.refuse("circular", message, at, advice)
            return False
        if len(self._open) > limits.CALL_DEPTH:
            self._too_deep(at)
            return False
        self._open.append(name)
        return True

    def leave(self) -> None:
        self._open.pop()

    def _too_deep(self, at: Span) -> None:
        message = f"parts use each other more than {limits.CALL_DEPTH} deep here"
        self.refuse("limit", message, at, "join some of them")

    def routine(self, part: nodes.Part, arguments: tuple[t.Type, ...], at: Span) -> p.Routine:
        name = part.name.text
        if not isinstance(part, nodes.CardDefine):
            name += "′" * self.effect_depth + self.context
        uses = self._checked.setdefault(name, {})
        if arguments in uses:
            return uses[arguments]
        if len(uses) >= limits.USES_OF_ONE_PART:
            message = f"`{name}` is given more than {len(uses)} different mixes of values"
            self.refuse("limit", message, at, "write a second one")
        if len(uses) >= limits.USES_OF_ONE_PART or not self.enter(name, at):
            return p.Routine(name, "define", part.name.span, result=t.ANY)
        earlier, change = len(self.problems), self.last_change
        routine = uses[arguments] = self.fresh(part, arguments)
        self.leave()
        self.last_change = change
        if routine.depth > limits.CALL_DEPTH + 1:
            self._too_deep(at)
            routine.depth = 0
        if len(self.problems) > earlier and set(arguments) - {t.ANY}:
            self._blame_the_use(part, arguments, at, earlier)
        self.program.routines.append(routine)
        if isinstance(part, nodes.CardDefine) and not routine.needs and not routine.me:
            self.program.columns[name] = routine
        return routine

    def is_sound(self, part: nodes.Part, arguments: tuple[t.Type, ...]) -> bool:
        """Whether the part can be given these. If it cannot, trying leaves no trace."""
        key, program = (part.name.text, arguments), self.program
        if key not in self._sound:
            problems, self.problems = self.problems, {}
            checked = {name: dict(uses) for name, uses in self._checked.items()}
            tables: list[dict[Any, Any]] = [program.actions, program.columns, self.own_actions]
            saved, lengths = list(map(dict, tables)), (len(program.routines), len(program.mentions))
            self.routine(part, arguments, part.span)
            self._sound[key] = all(each.severity != "error" for each in self.problems.values())
            if self._sound[key]:
                problems |= self.problems
            else:
                self._checked = checked
                del program.routines[lengths[0] :], program.mentions[lengths[1] :]
                for table, earlier in zip(tables, saved, strict=True):
                    table.clear()
                    table.update(earlier)
            self.problems = problems
        return self._sound[key]

    def _blame_the_use(
        self, part: nodes.Part, given: tuple[t.Type, ...], at: Span, earlier: int
    ) -> None:
        """A problem that comes only with these arguments is the caller's."""
        new = list(self.problems.items())[earlier:]
        inside = [
            self.problems.pop(key)
            for key, problem in new
            if problem.code in ("wrong-type", "whose")
            and problem.span.source is part.span.source
            and part.span.line <= problem.line <= part.span.end_line
        ]
        self.routine(part, (t.ANY,) * len(given), at)
        for problem in inside:
            if (problem.code, problem.span) not in self.problems:
                message = f"`{part.name.text}` cannot work with {' and '.join(map(str, given))}"
                label = Label(problem.span, problem.message)
                self.refuse(
                    "wrong-type", message, at, "check what it is given, and the order", label
                )

    def fresh(self, part: nodes.Part, arguments: tuple[t.Type, ...]) -> p.Routine:
        """Checks a part, whether or not it has been checked before."""
        self.last_change = None
        routine = p.Routine(part.name.text, "define", part.name.span)
        scope, me = Scope(self, routine).acting(part.name.span)
        if isinstance(part, nodes.Define | nodes.Phase):
            pairs = zip(part.parameters, arguments, strict=True)
            routine.parameters = [scope.declare(name, type) for name, type in pairs]
        match part:
            case nodes.Define() | nodes.CardDefine():
                self._define(scope, part)
            case nodes.Phase():
                self._phase(scope, part)
            case nodes.Effect():
                routine.kind = "phase"
                routine.parameters = [scope.declare(nodes.Name(part.name.span, "card"), t.CARD)]
                routine.body = block(scope, part.body)
            case nodes.Action():
                me.first_use = part.name.span
                self._action(self._racing(scope) if arguments else scope, part)
            case nodes.Ending():
                scope.me = None
                self._ending(scope, part)
        if me.first_use:
            routine.me = me
            routine.parameters.insert(0, me)
        return routine

    def _racing(self, scope: Scope) -> Scope:
        """In a race, an action's `me` is its first pick: the player who was first."""
        span = scope.routine.span
        scope, racer = scope.acting(span)
        scope.routine.picks.append(p.Pick(racer, p.Operation(span, t.PLAYERS, "players", ())))
        return scope

    def _define(self, scope: Scope, part: nodes.Define | nodes.CardDefine) -> None:
        routine = scope.routine
        owner = "card" if isinstance(part, nodes.CardDefine) else part.owner
        if owner != "table":
            if routine.parameters:
                message = f"a define `per {owner}` takes nothing in brackets"
                self.refuse("misplaced", message, part.name.span, f"drop `per {owner}`")
            scope, subject = scope.looking_at(KINDS[owner], part.name.span)
            scope.me = subject if owner == "player" else scope.me
            routine.parameters = [subject]
        routine.value = value(scope, part.value)
        routine.result = routine.value.type

    def _hooks(self, name: str, moment: str) -> list[nodes.Block]:
        hooks = [hook for hook in self.rules.hooks.get(name, []) if hook.moment == moment]
        for hook in hooks:
            self.program.mentions.append(Mention(hook.name.span, self.parts[name], None))
        return [hook.body for hook in hooks]

    def _added(self, scope: Scope, bodies: list[nodes.Block]) -> p.Block:
        for line in walk(*(line for body in bodies for line in body)):
            if isinstance(line, nodes.Give):
                message = "lines added `before` or `after` a part cannot leave it"
                self.refuse("misplaced", message, line.span, "use `replace` to change how it ends")
        scope = replace(scope, hooked=self.parts[scope.routine.name])
        return tuple(line for body in bodies for line in block(scope, body))

    def endings_after(self, scope: Scope, name: str) -> p.Block:
        """The tests of the endings that follow this part; after "", those for the end of play."""
        tests = []
        for part in self._endings.get(name, []):
            self.reached.add(part.name.text)
            span = heading(part.span)
            ending = self.routine(part, (), span)
            tests.append(p.Do(span, ending, scope.inherit_needs(ending, span), None))
        return tuple(tests)

    def _phase(self, scope: Scope, part: nodes.Phase) -> None:
        routine, name, span = scope.routine, part.name.text, part.name.span
        routine.kind = "phase"
        before = self._added(scope, self._hooks(name, "before"))
        body = block(scope, part.body)
        after = self._added(scope, self._hooks(name, "after"))
        before = (*self.effects.events.replace(scope, part), *self._opening(scope, part), *before)
        after += self._closing(scope, part)
        if after and any(isinstance(line, p.Give) for line in walk(*body)):
            # `give` must not skip what comes after, so the body becomes a routine of its own.
            me = [scope.me] if scope.me and scope.me.first_use else []
            inner = p.Routine(name, "phase", span, me + routine.parameters, me[0] if me else None)
            inner.result, inner.body, inner.needs = routine.result, body, _needs(routine, body)
            self.program.routines.append(inner)
            given = p.Variable("", routine.result, span)
            arguments = tuple(p.Local(span, each.type, each) for each in inner.parameters)
            body = (p.Do(span, inner, arguments, given),)
            after += (p.Give(span, local(given, span)),)
        routine.body = before + body + after

    def _opening(self, scope: Scope, part: nodes.Phase | nodes.Action) -> p.Block:
        """What lasted until now ends; and then come its triggers."""
        expiring = self.effects.lasting.expiring(scope, part, "starts")
        return *expiring, *self.effects.events.announce(scope, part, "starts")

    def _closing(self, scope: Scope, part: nodes.Phase | nodes.Action) -> p.Block:
        """Its triggers; then what lasted until now ends; and then endings are tested."""
        triggers = self.effects.events.announce(scope, part, "ends")
        expiring = self.effects.lasting.expiring(scope, part, "ends")
        return *triggers, *expiring, *self.endings_after(scope, part.name.text)

    def _action(self, scope: Scope, part: nodes.Action) -> None:
        routine, name = scope.routine, part.name.text
        routine.kind = "action"
        check_picks(scope, part)
        guards: list[nodes.Guard | nodes.Must] = []
        bodies = []
        for body in [*self._hooks(name, "before"), part.body]:
            while body and isinstance(guard := body[0], nodes.Guard | nodes.Must):
                guards.append(guard)
                body = body[1:]
            bodies.append(body)
        check_guards(scope, guards)
        check_tips(scope)
        own = bodies[-1]
        routine.body = self._opening(scope, part)
        for body in (*bodies, *self._hooks(name, "after")):
            routine.body += block(scope if body is own else replace(scope, hooked=part), body)
        routine.body += self._closing(scope, part)
        if not (self.effect_depth or self.context) or name not in self.program.actions:
            self.program.actions[name] = routine

    def _ending(self, scope: Scope, part: nodes.Ending) -> None:
        routine, name, span, body = scope.routine, part.name.text, heading(part.span), part.body
        routine.kind = "ending"
        for moment in part.after:
            reached = self.rules.key(moment) in self.reached
            self.find(moment, "phase or action", nodes.Phase, nodes.Action)
            if not reached:
                self.reached.discard(self.rules.key(moment))
        test: p.Value = p.Constant(span, t.TRUTH, True)
        if isinstance(body[0], nodes.When):
            test, body = of_type(scope, body[0].test, t.TRUTH), body[1:]
        winners: p.Value = p.Constant(span, t.ANY, None)
        if body and isinstance(body[-1], nodes.Winners):
            winners, body = players_in(scope, body[-1].players), body[:-1]
        elif not any(isinstance(line, nodes.Winners) for line in walk(*body)):
            advice = "end it with `winners PLAYERS`, or `winners []` if nobody does"
            self.refuse("missing-part", f"`{name}` does not say who wins", span, advice)
        lines = self._added(scope, self._hooks(name, "before")) + block(scope, body)
        lines += (
            *self._added(scope, self._hooks(name, "after")),
            p.End(winners.span, name, winners),
        )
        everyone = p.Operation(span, t.PLAYERS, "everyone", ())
        routine.body = (p.Among(span, everyone, (p.If(span, test, lines, ()),)),)

    def slot(self, part: nodes.Zone | nodes.Track, at: Span) -> p.Slot:
        name = part.name.text
        slots = self.program.zones if isinstance(part, nodes.Zone) else self.program.tracks
        if name in slots:
            return slots[name]
        slot = blank_slot(part)
        if not self.enter(name, at):
            return slot
        change = self.last_change
        self.fill(slot, part)
        self.leave()
        self.last_change = change
        slots[name] = slot
        return slot

    def fill(self, slot: p.Slot, part: nodes.Zone | nodes.Track) -> None:
        if part.row:
            scope = self.scope(part.span)
            slot.row = self.before_play(
                scope, of_type(scope, part.row, t.NUMBER), "players", "deck", "teams"
            )
        if isinstance(part, nodes.Zone):
            self._zone(slot, part)
        elif part.start:
            scope = self.scope(part.span)
            slot.start = self.before_play(
                scope, value(scope, part.start), "players", "deck", "teams"
            )
            slot.type = slot.start.type
            if t.NOTHING in (slot.type, slot.type.item) or slot.type == t.REASON:
                advice = f"say what it holds instead, as in `track {part.name.text}: card`"
                slot.type = self.refuse(
                    "wrong-type", "I cannot tell what this track holds", part.span, advice
                ).type
        elif isinstance(part.kind, nodes.Range):
            scope, slot.type = self.scope(part.span), t.NUMBER
            slot.choices = self.before_play(
                scope, value(scope, part.kind), "players", "deck", "teams"
            )
        elif part.kind:
            slot.type = self._type_of(part.kind, part.name.text)
        if isinstance(part, nodes.Track) and part.seen_by != "all":
            self._secret_track(slot, part)
        if part.owner == "table" and part.seen_by not in ("all", "nobody"):
            advice = "add `per player` after its name"
            advice += ", or make it `hidden` or `seen by all`" * isinstance(part, nodes.Zone)
            self.refuse("whose", f"`{part.name.text}` has no owner to see it", part.span, advice)

    def _type_of(self, kind: nodes.Name | nodes.Words | nodes.ListOf, track: str) -> t.Type:
        if isinstance(kind, nodes.Words):
            return t.list_of(t.word(track)) if isinstance(kind, nodes.WordList) else t.word(track)
        if isinstance(kind, nodes.ListOf):
            return t.list_of(self._type_of(kind.name, track))
        if kind.text in KINDS:
            return KINDS[kind.text]
        if self.rules.key(kind) in self.program.words:
            return t.word(self.rules.key(kind))
        known = [*KINDS, *self.program.words]
        return self.unknown(kind, "kind of value", known, f"the kinds are: {', '.join(known)}").type

    def _secret_track(self, slot: p.Slot, part: nodes.Track) -> None:
        """The others must be able to list all that it could hold."""
        span, kind = part.span, slot.type
        if kind.kind == "word":
            words = tuple(
                p.Constant(span, kind, word) for word in self.program.words[kind.name].distinct
            )
            slot.choices = p.Operation(span, t.list_of(kind), "list", words)
        elif name := {"player": "everyone", "team": "teams", "category": "categories"}.get(
            kind.kind
        ):
            slot.choices = p.Operation(span, t.list_of(kind), name, ())
        elif slot.choices is None and kind != t.ANY:
            advice = "give it a range such as `0 to 13`, or `one of [a, b]`; keep a card in a zone"
            self.refuse("wrong-type", "a secret track must say all that it can hold", span, advice)

    def _zone(self, slot: p.Slot, part: nodes.Zone) -> None:
        slot.type = t.zone(part.name.text)
        scope = self.early_scope(part.span)
        if part.order:
            deck = p.Operation(part.span, t.CARDS, "deck", ())
            slot.order = ranked(scope, "sort", deck, part.order, part.order[0].span)
            self.before_play(scope, slot.order, "players", "deck", "teams")
        if part.grouped_by:
            slot.grouped_by = fixed_field(scope, part.grouped_by, t.NUMBER)
            self.reached.update(self.program.melds)
        if part.shown_as and part.shown_as.text not in SHAPES:
            self.unknown(part.shown_as, "way to show a zone", SHAPES, f"write {listed(SHAPES)}")
        is_brought = part.owner == "player" and self.program.deck_lists
        if part.starts_full and ((part.owner != "table" and not is_brought) or part.row):
            message = "only a zone that there is one of can start with the whole deck"
            self.refuse(
                "misplaced", message, part.span, "start another zone full, and deal from it"
            )
        if part.top_only and part.order is not None:
            message = "the top card of a sorted zone would give the others away"
            self.refuse("misplaced", message, part.span, "drop `sorted`, or drop `top`")


def blank_slot(part: nodes.Zone | nodes.Track) -> p.Slot:
    """All that can be told without checking a value."""
    slot = p.Slot(part.name.text, part.name.span, part.owner, p.Visibility(part.seen_by))
    if isinstance(part, nodes.Zone):
        slot.visibility = p.Visibility(part.seen_by, part.top_only)
        slot.is_sorted, slot.starts_full = part.order is not None, part.starts_full
        slot.shown_as = part.shown_as.text if part.shown_as else None
    return slot


def _needs(routine: p.Routine, body: p.Block) -> set[str]:
    return routine.needs if any(map(p.may_decide, body)) else routine.needs - {"decision"}
