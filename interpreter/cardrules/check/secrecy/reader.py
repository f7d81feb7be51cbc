"""Finds rules that would tell a player about a card that they cannot know.

It follows `play` line by line, into each phase and action. Its errors stop a game from loading, so
where reading cannot settle a point it gives the rules the benefit of the doubt: a card shown in one
branch counts as shown afterwards. The playouts look for what slips through.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import assert_never

from cardrules.base.problems import Problem, Span
from cardrules.base.tree import walk
from cardrules.check.secrecy.flow import Flow, joined
from cardrules.check.secrecy.leaks import Leaks, Use
from cardrules.check.secrecy.published import LookAlikes
from cardrules.check.secrecy.together import TogetherRules
from cardrules.check.secrecy.tracing import (
    ANYWHERE,
    NO_READS,
    PUBLIC,
    TOLD,
    UNSEEN,
    Frame,
    Opened,
    Read,
    Reads,
    Trace,
    Tracer,
    either,
    holds_cards,
    secret,
)
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import shape

# In place of a player: whoever a loop over all the players has come to.
_EACH = "each player"
_EVERYBODY = ("players", "everyone", "teams", "seats_from")


def secrecy_problems(program: p.Program) -> list[Problem]:
    """Errors by the lenient reading, and warnings of whatever more the strict one finds."""
    identities: dict[Hashable, int] = {}
    lenient = _Reader(program, identities, None)
    errors = lenient.read()
    if not lenient.has_doubts():
        return errors
    known = {(error.code, error.span) for error in errors}
    strict = _Reader(program, identities, lenient.in_tracks).read()
    more = [problem for problem in strict if (problem.code, problem.span) not in known]
    return errors + [replace(problem, severity="warning") for problem in more]


class _Reader(Tracer):
    """Given the meanings of the values that go into tracks, it reads strictly."""

    def __init__(
        self, program: p.Program, identities: dict[Hashable, int], strict: set[Hashable] | None
    ) -> None:
        super().__init__(program, identities)
        self.leaks, self.together, self._strict = Leaks(program), TogetherRules(self), strict
        self.is_strict = strict is not None
        self.in_tracks: set[Hashable] = set()
        # The meanings of each value that was taken to be in a track, as it looked like one.
        self._excused: set[tuple[Hashable, Hashable]] = set()
        self._each_player: set[int] = set()
        self._followed: dict[Hashable, Flow] = {}
        self._open_at_decisions: set[Opened] = set()
        # The line at which each variable was first given a secret.
        self._causes: dict[p.Variable, Span] = {}

    def read(self) -> list[Problem]:
        if self.program.play:
            self.follow(self.program.play, (), Flow(frozenset(), None))
            self._check_statuses()
        return self.leaks.problems() + self.together.problems()

    def has_doubts(self) -> bool:
        return self.has_excused_answers or any(map(self.in_tracks.isdisjoint, self._excused))

    def trace(self, value: p.Value, frame: Frame) -> Trace:
        trace = super().trace(value, frame)
        if not isinstance(frame, Flow):
            return trace
        kept = NO_READS
        if isinstance(value, p.Local):
            trace = frame.held.get(value.variable, trace)
            kept = frame.kept.get(value.variable, NO_READS)
        if (trace.secrets or kept) and not holds_cards(value.type) and self._in_track(value, frame):
            return Trace(trace.identity)
        if frame.pointed and isinstance(value, p.Each) and shape(value) in frame.pointed:
            return trace._replace(size=NO_READS)
        if isinstance(value, p.Local):
            frame.used.setdefault(value.variable, value.span)
            self.leaks.suspect("let", value.span, kept, cause=self._causes.get(value.variable))
        return trace

    def _in_track(self, value: p.Value, flow: Flow) -> bool:
        if not (flow.published and flow.published.has(value)):
            return False
        meanings = self._meaning(value, flow, False), self._meaning(value, flow, True)
        self._excused.add(meanings)
        return self._strict is None or not self._strict.isdisjoint(meanings)

    def _meaning(self, value: p.Value, flow: Flow, of_anybody: bool) -> Hashable:
        """Equal for two values that come out the same, or `of_anybody`, would for one player."""

        def meaning(variable: p.Variable) -> Hashable:
            if variable.type not in (t.PLAYER, t.TEAM):
                return variable
            identity = self.local(p.Local(value.span, variable.type, variable), flow).identity
            return _EACH if of_anybody or identity in self._each_player else identity or variable

        reads_table = any(isinstance(node, p.Zone | p.Use | p.Can) for node in walk(value))
        return shape(value, meaning), flow.last_move if reads_table else None

    def _cause(self, value: p.Value, frame: Frame) -> Span | None:
        """Where a secret got into one of its variables or defines."""
        for node in walk(value):
            if isinstance(node, p.Local) and isinstance(frame, Flow):
                held = frame.held.get(node.variable)
                if (held and held.secrets) or node.variable in frame.kept:
                    return self._causes.get(node.variable)
            elif isinstance(node, p.Use) and "table" in node.routine.needs:
                plain = Frame(frame.opened, None, frame.variables)
                if self.trace(node, plain).secrets:
                    return node.routine.span
        return None

    def _bind(self, variable: p.Variable, trace: Trace, value: p.Value, flow: Flow) -> None:
        if trace.secrets:
            self._causes.setdefault(variable, self._cause(value, flow) or value.span)
        flow.bind(variable, trace)

    def _judge(
        self, use: Use, values: Iterable[p.Value], hearers: list[int] | None, frame: Frame
    ) -> None:
        """With no `hearers`, everybody must know."""
        for value in values:
            unknown = frozenset(
                read
                for read in self.trace(value, frame).secrets
                if hearers is None or not all(self.knows(hearer, read) for hearer in hearers)
            )
            own = frozenset(
                read
                for read in unknown
                if hearers and all(self.is_same(read.owner, hearer) for hearer in hearers)
            )
            cause = self._cause(value, frame) if unknown else None
            self.leaks.suspect(use, value.span, unknown, own, cause, holds_cards(value.type))

    def _check_statuses(self) -> None:
        frame = Frame(frozenset(self._open_at_decisions), None)
        for status in self.program.statuses:
            values = (status.test, *status.text.values) if status.test else status.text.values
            self._judge("status", values, [self.identity(status.me)], frame)

    def follow(self, routine: p.Routine, arguments: tuple[Trace, ...], outer: Flow) -> Flow:
        """How things stand when the routine is over."""
        key = routine, outer.opened, outer.actor, arguments
        if key not in self._followed:
            flow = Flow(outer.opened, outer.actor, is_action=routine.kind == "action")
            if self.is_overused(routine):
                return flow
            for parameter, argument in zip(routine.parameters, arguments, strict=False):
                flow.bind(parameter, argument)
            if routine.kind == "action":
                self._offer(routine, arguments[0].identity, flow)
            flow.published = LookAlikes(self.program, routine)
            flow = self._block(routine.body, flow)
            self._followed[key] = joined(flow, [flow, *flow.exits])
        return self._followed[key]

    def _offer(self, action: p.Routine, player: int, flow: Flow) -> None:
        picked, tracks = {}, self._secret_picks(action)
        for variable, items, size, _ in action.picks:
            self._judge("pick", [items, *(size or ())], [player], flow)
            # The move names all else that is picked, unless it goes into a secret track.
            cards = frozenset(r._replace(pick=variable) for r in self.trace(items, flow).cards)
            secrets = secret(cards)
            if track := tracks.get(variable):
                secrets |= {Read(track, player, "owner", UNSEEN, variable)}
            picked[variable] = Trace(self.identity(variable), secrets, NO_READS, cards)
            self._causes[variable] = variable.span
        for guard in action.guards:
            self._judge("guard", [guard.test], [player], flow)
            self._judge("refusal", guard.reason.values, [player], flow)
        for tip in action.tips:
            self._judge("tip", [tip.test, *tip.reason.values], [player], flow)
        for variable, trace in picked.items():
            flow.bind(variable, trace)

    def _secret_picks(self, action: p.Routine) -> dict[p.Variable, str]:
        """For each variable that the action puts in a secret track, that track."""
        return {
            node.variable: line.target.name
            for line in walk(*action.body)
            if isinstance(line, p.Assign) and isinstance(line.target, p.Track)
            if not self.slot(line.target.name).visibility.is_public
            for node in walk(line.value)
            if isinstance(node, p.Local)
        }

    def _block(self, block: p.Block, flow: Flow) -> Flow:
        for line in block:
            if flow.is_over:
                break
            if flow.actor:
                self.together.check(line, flow, flow.actor)
            flow = self._line(line, flow)
            if isinstance(line, p.Move | p.Deal | p.Swap | p.Shuffle):
                flow.note_move(line)
        for line in block:
            if isinstance(line, p.Let):
                flow.forget(line.variable)
        return flow

    def _line(self, line: p.Statement, flow: Flow) -> Flow:
        match line:
            case p.Move():
                self._move(line, flow)
            case p.Deal():
                self.leaks.fill(line.name, self.trace(line.source, flow).secrets, False, line.span)
                self._land(self.trace(line.source, flow).cards, line.name, False, flow)
            case p.Swap():
                self._swap(line, flow)
            case p.Shuffle(target=target):
                if target.type.is_zone:
                    self.leaks.mix(target.type.name, line.span)
                    flow.close(target.type.name)
            case p.Roll():
                self._judge("say", [line.items], None, flow)
            case p.Show():
                self._show(line, flow)
            case p.ShowTrack():
                known = PUBLIC if line.to is None else TOLD
                flow.reveal(self.trace(line.track, flow).secrets, known)
                flow.opened |= {Opened(line.track.name, known, True)}
            case p.PointOut():
                self._point_out(line, flow)
            case p.Say():
                self._judge("say", line.text.values, self._viewers(line.to, flow), flow)
            case p.Let():
                self._bind(line.variable, self.trace(line.value, flow), line.value, flow)
                if isinstance(line.value, p.Operation) and not line.variable.name:
                    self._settle(line.value, flow)
            case p.Assign():
                self._assign(line, flow)
            case p.Do():
                self._do(line, flow)
            case p.Choose():
                return self._choose(line, flow)
            case p.Give():
                flow.leave(self.trace(line.value, flow) if line.value else None)
            case p.Break():
                flow.breaks.append(flow.branch())
                flow.is_over = True
            case p.End():
                self.trace(line.winners, flow)
                flow.is_over = True
            case p.If():
                self.trace(line.test, flow)
                self._settle(line.test, flow)
                branches = line.then, line.otherwise
                return joined(flow, [self._block(block, flow.branch()) for block in branches])
            case p.Among():
                self.trace(line.players, flow)
                return self._block(line.body, flow)
            case p.Together():
                return self._together(line, flow)
            case p.Loop() | p.For():
                return self._loop(line, flow)
            case _:
                assert_never(line)
        return flow

    def _do(self, line: p.Do, flow: Flow) -> None:
        arguments = tuple(self.trace(argument, flow) for argument in line.arguments)
        for parameter, given, value in zip(
            line.routine.parameters, arguments, line.arguments, strict=True
        ):
            if given.secrets:
                self._causes.setdefault(parameter, self._cause(value, flow) or value.span)
        after = self.follow(line.routine, arguments, flow)
        flow.catch_up(after)
        if after.last_move:
            flow.note_move(line)
        if line.into:
            self._causes[line.into] = line.span
            flow.bind(line.into, after.result or Trace())

    def _point_out(self, line: p.PointOut, flow: Flow) -> None:
        """Those who are told learn the test itself, so it may read only what they know."""
        self.trace(line.cards, flow)
        flow.variables[line.variable] = Trace()
        self._judge("point", [line.test], self._viewers(line.to, flow), flow)
        if line.to is None:
            passing = p.Each(line.span, t.CARDS, line.variable, line.cards, None, line.test)
            flow.pointed |= {shape(passing)}

    def _swap(self, line: p.Swap, flow: Flow) -> None:
        one, other = (self.trace(side, flow).cards for side in (line.one, line.other))
        for cards, places in ((one, other), (other, one)):
            for name in sorted({place.zone for place in places} - {ANYWHERE}):
                known = self._land(cards, name, line.one.type == t.CARD, flow)
                self.leaks.fill(
                    name, NO_READS if known == PUBLIC else secret(cards), False, line.span
                )
                if secret(cards):
                    flow.close(name)

    def _settle(self, value: p.Value, flow: Flow) -> None:
        """Stops treating a `let` as secret once it decides which way play goes, or who acts.

        If the players cannot in fact tell which way it went, the playouts warn of that.
        """
        if isinstance(value, p.Operation) and value.name in ("not", "somebody", "playing_from"):
            value = value.operands[0]
        if isinstance(value, p.Local):
            flow.forget(value.variable)

    def _viewers(self, to: p.Value | None, flow: Flow) -> list[int] | None:
        if isinstance(to, p.Operation) and to.name in ("list", "members"):
            return [self.trace(each, flow).identity for each in to.operands]
        return None if to is None else [self.trace(to, flow).identity]

    def _show(self, line: p.Show, flow: Flow) -> None:
        cards = self.trace(line.cards, flow).cards
        to_one = isinstance(line.to, p.Operation) and line.to.name in ("list", "members")
        # Of two players, the owner and the one who is shown are everybody.
        is_both = self.program.players[-1] == 2 and all(
            read.audience in ("owner", "team")
            and read.owner not in (self._viewers(line.to, flow) or ())
            for read in cards
        )
        known = TOLD if to_one and not is_both else PUBLIC
        flow.reveal(secret(cards), known)
        whole = line.cards.type.is_zone
        flow.opened |= {Opened(read.zone, known, whole) for read in secret(cards) if not read.pick}
        self._expose(line.cards, known, flow)

    def _expose(self, cards: p.Value, known: int, flow: Flow) -> None:
        """Cards that all have seen no longer hide how they were chosen."""
        if isinstance(cards, p.Operation) and cards.name == "list" and cards.operands:
            cards = cards.operands[0]
        if known == PUBLIC and isinstance(cards, p.Local):
            flow.forget(cards.variable)

    def _move(self, line: p.Move, flow: Flow) -> None:
        cards, name = self.trace(line.cards, flow).cards, line.zone.type.name
        owners = [read.owner or 0 for read in self.trace(line.zone, flow).cards]
        for read in cards:
            if read.zone == ANYWHERE and line.cards.type != t.CARD:
                flow.opened = frozenset()
            elif read.zone != ANYWHERE:
                is_single = read.owner is None and not self.slot(read.zone).row
                if line.cards.type.is_zone and is_single:
                    flow.close(read.zone)
                elif is_single:
                    flow.opened -= {Opened(read.zone, known, False) for known in (TOLD, PUBLIC)}
        on_top = line.cards.type == t.CARD and not line.under
        known = self._land(cards, name, on_top, flow)
        self._expose(line.cards, known, flow)
        unseen = NO_READS if known == PUBLIC else secret(cards)
        owner_knows = all(self.knows(owner, read) for owner in owners for read in unseen)
        self.leaks.fill(name, unseen, owner_knows, line.span)
        zone = self.slot(name)
        if (
            on_top
            and not secret(cards)
            and not zone.is_sorted
            and zone.visibility.audience != "all"
        ):
            flow.opened |= {Opened(name, PUBLIC, False)}

    def _land(self, cards: Reads, name: str, on_top: bool, flow: Flow) -> int:
        """How widely the cards are seen as they arrive."""
        zone = self.slot(name)
        if zone.visibility.audience == "nobody" or (zone.visibility.top_only and not on_top):
            return UNSEEN
        known = (
            PUBLIC if zone.visibility.audience == "all" or self.program.players[-1] == 1 else TOLD
        )
        flow.reveal(secret(cards), known)
        return known

    def _assign(self, line: p.Assign, flow: Flow) -> None:
        value, target = self.trace(line.value, flow), line.target
        if isinstance(target, p.Track):
            if self.slot(target.name).visibility.is_public:
                self.in_tracks.add(self._meaning(line.value, flow, False))
                cause = self._cause(line.value, flow) if secret(value.cards) else None
                self.leaks.suspect("track", line.value.span, secret(value.cards), cause=cause)
            flow.close(target.name)
            place = self.trace(target, flow)
            if target.type in (t.PLAYER, t.TEAM):
                self.alias(place.identity, value.identity)
            return
        if line.verb != "set":
            value = either(self.trace(target, flow), value)
        value = value._replace(identity=self.local(target, flow).identity)
        self._bind(target.variable, value, line.value, flow)
        flow.used.setdefault(target.variable, None)

    def _choose(self, line: p.Choose, flow: Flow) -> Flow:
        player = Trace(self.trace(line.player, flow).identity)
        self._open_at_decisions |= flow.opened
        flow.decide()
        afters = [self.follow(action, (player,), flow) for action in line.actions]
        flow.opened = flow.opened.union(*(after.opened for after in afters))
        if any(after.last_move for after in afters):
            flow.note_move(line)
        for variable in line.into:
            flow.bind(variable, Trace(self.identity(variable)))
        return flow

    def _together(self, line: p.Together, flow: Flow) -> Flow:
        outer, exits = flow.actor, len(flow.exits)
        flow.actor = actor = self.identity(line.variable)
        self.together.enter(actor, line.span)
        flow = self._loop(line, flow)
        if len(flow.exits) > exits:
            leaving = next(node for node in walk(line) if isinstance(node, p.Give))
            what = "no player can leave the phase before the others have had their turn"
            self.together.refuse(actor, leaving.span, what, "use `if` to skip lines instead")
        flow.actor = outer
        return flow

    def _loop(self, line: p.Loop | p.For | p.Together, flow: Flow) -> Flow:
        """Reads the body once. A secret that is kept at its end must not be used anywhere in it,
        since that use would come after the `choose` on the next time round.
        """
        items = self.trace(line.items, flow) if isinstance(line, p.For) else Trace()
        inside, the_list = flow.branch(), p.Variable("", t.ANY, line.span)
        inside.used, inside.breaks = {}, []
        inside.bind(the_list, items)
        if isinstance(line, p.For):
            item = self.item_of(line.variable, items)
            # Whom a loop comes to is as plain to see as which way an `if` goes.
            is_plain = line.variable.type in (t.PLAYER, t.TEAM)
            self._bind(
                line.variable, Trace(item.identity) if is_plain else item, line.items, inside
            )
            if is_plain and isinstance(line.items, p.Operation) and line.items.name in _EVERYBODY:
                self._each_player.add(item.identity)
        elif isinstance(line, p.Loop) and line.until:
            self.trace(line.until, inside)
        inside = self._block(line.body, inside)
        if isinstance(line, p.For):
            inside.forget(line.variable)
            if not inside.is_over:
                self.leaks.suspect("loop", line.items.span, inside.kept.get(the_list, NO_READS))
        inside.forget(the_list)
        for variable, span in inside.used.items():
            if span and variable in flow.held and not inside.is_over:
                kept = inside.kept.get(variable, NO_READS)
                self.leaks.suspect("let", span, kept, cause=self._causes.get(variable))
            flow.used.setdefault(variable, span)
        return joined(flow, [flow, inside, *inside.breaks])
