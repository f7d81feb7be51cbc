"""Follows `play` line by line, into each phase and action, and notes what the players can tell.

    show my.hand                            all now know `my.hand`, until it gets an unseen card
    let lucky = top(stock).rank is A        `lucky` holds a secret
    if lucky:                               a fork: nobody can tell which way play goes,
        move top(stock) to bottom of stock  so this must be hidden
    say "{lucky}"                           an exposure: the hearers cannot know it

It never gives the benefit of the doubt. Where ways meet, only what holds on all of them is kept,
and a loop is read again until nothing changes. A phase is read once for each state of things in
which it is used, and in a very large game once for all of them together.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, assert_never
from weakref import WeakKeyDictionary

from cardrules.base import limits
from cardrules.base.tree import walk
from cardrules.facts.openness.branches import Branches, exits_of, times_asked
from cardrules.facts.openness.facts import (
    ALL,
    NAMED,
    PLAIN,
    TRACKED,
    WORST,
    Dependencies,
    Fact,
    Group,
    Secret,
    Spot,
)
from cardrules.facts.openness.findings import DecisionPoint, Fork, Openness, TogetherTurn, Use
from cardrules.facts.openness.flow import IN_PICKS, SURE, UNSURE, Effect, Flow, changed_by, joined
from cardrules.facts.openness.signs import ANYTHING, Ahead
from cardrules.facts.openness.simple_lines import Context, SimpleLines, as_actor, stored
from cardrules.facts.openness.sources import holds_cards, item_of
from cardrules.facts.openness.terms import PLAYING, Term
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import free_variables
from cardrules.ir.substitution import substituted

# Loops need two or three readings. After this many, nothing is taken to be known in one.
MOST_READINGS = 8
# Once this many lines have been read, each phase is read for all its uses together.
MOST_LINES = 4_000

_READ: WeakKeyDictionary[p.Program, Openness] = WeakKeyDictionary()


def openness(program: p.Program) -> Openness:
    if program not in _READ:
        # A pick is secret from its first line, though only a later one shows that it must be.
        secret_picks: dict[p.Variable, str] = {}
        while (found := _Reader(program, secret_picks).read()).secret_picks != secret_picks:
            secret_picks = found.secret_picks
        _READ[program] = found
    return _READ[program]


class _Outcome(NamedTuple):
    """How things stand after a routine, unless it never ends, and what it may have done."""

    flow: Flow | None
    effects: frozenset[Effect]


class _OpenFork(NamedTuple):
    line: p.Statement
    fork: Fork
    before: Flow
    effects: set[Effect]


@dataclass
class _Call:
    """One reading of a routine."""

    way: frozenset[tuple[int, frozenset[Secret]]]
    exits: list[Flow] = field(default_factory=list)
    breaks: list[Flow] = field(default_factory=list)
    forks: list[_OpenFork] = field(default_factory=list)


class _Reader(SimpleLines):
    def __init__(self, program: p.Program, secret_picks: dict[p.Variable, str]) -> None:
        super().__init__(program, secret_picks)
        self._branches, self._hidden_picks = Branches(program, self._signs), secret_picks
        self._outcomes: dict[p.Routine, dict[object, _Outcome]] = {}
        self._merged: dict[object, tuple[Flow, Ahead]] = {}
        self._lists = self._found.lists
        self._counts: dict[int, p.Value] = {}
        self._call, self._lines_read = _Call(frozenset()), 0
        self._has_secret_tracks = not all(x.visibility.is_public for x in program.tracks.values())

    def read(self) -> Openness:
        program, start = self._program, Flow(self._sources)
        if program.play:
            flow = start.copy()
            flow.add(self._all_known([*program.zones, *program.tracks]))
            self._outcome(program.play, flow, Ahead())
        # An example can run a phase that play never comes to.
        self._notes.is_in_play = False
        for routine in reversed(program.routines):
            if routine.kind != "define" and routine not in self._outcomes:
                flow = start.copy()
                for parameter in routine.parameters[: 1 if routine.kind == "action" else None]:
                    flow.bind(parameter, PLAIN)
                self._outcome(routine, flow, Ahead())
        return self._notes.finished()

    # Routines

    def _outcome(self, routine: p.Routine, entry: Flow, follow: Ahead) -> _Outcome:
        outcomes = self._outcomes.setdefault(routine, {})
        if len(outcomes) >= limits.TRACED_USES or self._lines_read > MOST_LINES:
            is_actor = (each.term is entry.facts.actor for each in entry.variables.values())
            use = routine, entry.facts.actor, entry.facts.is_among, bool(entry.way), *is_actor
            if use in self._merged:
                was, ahead = self._merged[use]
                entry, follow = was.either(entry), ahead.either(follow)
            self._merged[use] = entry, follow
        key = entry.key(), follow
        if key not in outcomes:
            outer = self._call, self._effects
            self._call, self._effects = _Call(entry.way), [set()]
            flow = self._routine(routine, entry.copy(), follow)
            outcomes[key] = _Outcome(flow, frozenset(self._effects[0]))
            self._call, self._effects = outer
        return outcomes[key]

    def _routine(self, routine: p.Routine, flow: Flow, follow: Ahead) -> Flow | None:
        if routine.kind == "action":
            self._offer(routine, flow)
        if routine.result != t.NOTHING:
            result = p.Variable("", routine.result, routine.span)
            flow.bind(self._found.results.setdefault(routine, result), PLAIN)
        at = Context(routine, follow, follow, declared=dict.fromkeys(flow.variables, flow.way))
        last = self._block(routine.body, at, flow)
        return self._meet(id(routine), joined([last, *self._call.exits]))

    def _run(
        self, routine: p.Routine, given: list[Dependencies], at: Context, flow: Flow
    ) -> _Outcome:
        """The outcome's flow has the caller's variables, and the routine's own beside them."""
        entry = flow.copy()
        entry.variables = {}
        # A card is not played in secret just because its effect sets a secret track.
        entry.steering = frozenset(pick for pick in flow.steering if not holds_cards(pick.type))
        for parameter, found in zip(routine.parameters, given, strict=False):
            entry.bind(parameter, found)
        is_general = routine.runs_anywhere and not any(x.secrets for x in given)
        entry, follow = (self._anywhere(entry), ANYTHING) if is_general else (entry, at.follow)
        last, effects = self._outcome(routine, entry, follow)
        self._has(effects)
        if last is None:
            return _Outcome(None, effects)
        after, names = flow.copy(), changed_by(effects) - set(flow.variables)
        names.update(self._program.zones if names & {NAMED, TRACKED} else ())
        after.change(names)
        after.scatter({each.spot for each in effects if each.kind == "zone"})
        if any(each.kind == "ask" for each in effects):
            _keep(after)
            after.steering = frozenset()
        after.facts = replace(last.facts, told=last.facts.told | after.facts.told)
        after.partly_shown = last.partly_shown | (flow.partly_shown if is_general else frozenset())
        after.variables = last.variables | after.variables
        return _Outcome(after, effects)

    def _anywhere(self, entry: Flow) -> Flow:
        """The same entry with nothing told, and with open values that could be any."""
        facts = replace(entry.facts, told=frozenset())
        general = replace(entry, variables={}, facts=facts, partly_shown=frozenset())
        if not self._has_secret_tracks:
            # Which picks led here matters only to a line that sets one.
            general.steering = frozenset()
        for variable in entry.variables:
            anywhere = frozenset([Spot(TRACKED)] * holds_cards(variable.type))
            general.bind(variable, Dependencies(lies_in=anywhere))
        return general

    def _do(self, line: p.Do, at: Context, flow: Flow) -> Flow | None:
        routine, given = line.routine, list(map(flow.of, line.arguments))
        pairs = list(zip(routine.parameters, line.arguments, strict=True))
        for (parameter, argument), found in zip(pairs, given, strict=True):
            self._notes.bind(line, parameter, (argument,), found)
        if "decision" in routine.needs:
            self._stop(line, at, flow)
        given = [stored(found, value) for found, value in zip(given, line.arguments, strict=True)]
        after, effects = self._run(routine, given, at, flow)
        if after is None:
            return None
        if result := self._found.results.get(routine):
            self._notes.bind(line, result, (), PLAIN)
        for parameter, argument in pairs:
            # What the phase has shown of a variable is known of the caller's too.
            is_known = parameter not in changed_by(effects) and not after.held(parameter).secrets
            if is_known and isinstance(argument, p.Local):
                self._reveal(argument, [ALL], after)
        if line.into:
            found = after.held(result) if result else PLAIN
            self._notes.bind(line, line.into, (), found)
            after.bind(line.into, found)
            at.declared[line.into] = flow.way
        after.forget(after.variables.keys() - flow.variables.keys() - {line.into})
        return after

    def _give(self, line: p.Give, at: Context, flow: Flow) -> None:
        if result := self._found.results.get(at.routine):
            values = (line.value,) if line.value else ()
            found = flow.of(line.value) if line.value else PLAIN
            self._set_variable(line, result, values, found, at, flow)
        self._call.exits.append(flow)

    # Decisions

    def _stop(self, line: p.Statement, at: Context, flow: Flow) -> None:
        live = at.used_later.intersection(flow.variables)
        kept = live.union(filter(None, map(self._lists.get, at.around)))
        secret = frozenset(each for each in kept if flow.held(each).secrets)
        if was := self._found.stops.get(id(line)):
            secret |= was.secret
        self._found.stops[id(line)] = DecisionPoint(at.routine, at.around, live, secret)

    def _choose(self, line: p.Choose, at: Context, flow: Flow) -> Flow | None:
        # Everybody sees who is asked, and counts the zones.
        self._reveal(line.player, [ALL], flow)
        player = Dependencies(term=flow.of(line.player).term)
        flow.facts = replace(flow.facts, veiled=flow.facts.veiled.difference(self._program.zones))
        flow.doubt = SURE
        self._stop(line, at, flow)
        self._has([Effect("ask", Spot(action.name, player.term)) for action in line.actions])
        if turn := self._turns.get(flow.facts.actor):
            is_own = self._sources.is_same(player.term, turn.actor, flow.facts)
            turn.asks[line.span, player.term] = is_own
        self._statuses(line, player, flow)
        self._notes.decisions.add(id(line))
        _keep(flow)
        # The move is heard by all, so its own lines are no secret, wherever it was offered.
        heard, afters = replace(flow, way=frozenset(), steering=frozenset()), []
        gathering, self._effects = self._effects, [set()]
        at.declared |= dict.fromkeys(line.into, flow.way)
        for number, action in enumerate(line.actions):
            if after := self._run(action, [player], at, heard).flow:
                for place, variable in enumerate(line.into):
                    found = after.held(action.picks[0].variable) if place == number else PLAIN
                    self._notes.bind(line, variable, (), found)
                    after.bind(variable, found._replace(term=None))
                after.forget(after.variables.keys() - flow.variables.keys() - set(line.into))
                afters.append(replace(after, way=flow.way))
        done, self._effects = self._effects[0], gathering
        self._has({each._replace(is_heard=True) for each in done})
        return joined(afters)

    def _statuses(self, line: p.Choose, player: Dependencies, outer: Flow) -> None:
        offered = {action.name for action in line.actions}
        for status in self._program.statuses:
            if status.kind not in ("prompt", "button") or status.name in offered:
                # It is worked out on the table as that player knows it, even inside `together`.
                flow = replace(outer, facts=replace(outer.facts, actor=None))
                flow.bind(status.me, player)
                self._guarded("status", "status", status.test, status.text, player.term, flow)

    def _guarded(
        self,
        use: Use,
        text_use: Use,
        test: p.Value | None,
        text: p.Text,
        me: Term | None,
        flow: Flow,
    ) -> Term | None:
        """A test, and a text that one player is given if it holds, or for a guard if it fails."""
        found = self._tells(use, test, [me], flow) if test else None
        if test and found is None and use != "guard" and self._notes.is_in_play:
            self._found.untold.add(id(test))
        inside = flow.copy()
        inside.assume(found and found.term, use != "guard")
        for value in text.values:
            if self._tells(text_use, value, [me], inside) is None and self._notes.is_in_play:
                self._found.untold.add(id(value))
        return found and found.term

    def _offer(self, action: p.Routine, flow: Flow) -> None:
        me, picked = flow.variables[action.parameters[0]].term, {}
        for pick in action.picks:
            for value in (pick.items, *(pick.size or ())):
                self._tells("pick", value, [me], flow)
            picked[pick.variable] = found = self._picked(pick, me, flow)
            flow.bind(pick.variable, found._replace(secrets=frozenset()))
        for test, reason in action.guards:
            flow.assume(self._guarded("guard", "refusal", test, reason, me, flow), True)
        for test, reason in action.tips:
            self._guarded("tip", "tip", test, reason, me, flow)
        flow.variables = flow.variables | picked

    def _picked(self, pick: p.Pick, me: Term | None, flow: Flow) -> Dependencies:
        """A pick is heard by those who see where it comes from, unless a secret track gets it."""
        variable = pick.variable
        items = self._sources.of(pick.items, flow.variables)
        term = self._terms.item(items.term, variable)
        if variable.type not in (t.PLAYER, t.TEAM):
            term = self._terms.leaf("pick", variable)
        found = Dependencies(lies_in=items.lies_in, picks=frozenset([variable]), term=term)
        known_to = frozenset([Group("player", me)])
        if variable in self._hidden_picks:
            names = [self._hidden_picks[variable]]
        elif pick.kind in ("card", "cards") and items.secrets:
            known_to |= frozenset.intersection(*(each.known_to for each in items.secrets))
            names = [each.name for each in items.secrets]
        else:
            self._found.spoken_picks.add(variable)
            return found
        secrets = frozenset(Secret(name, "pick", stored_at=variable.span) for name in names)
        return self._sources.told(found._replace(secrets=secrets), known_to)

    # Blocks

    def _block(self, block: p.Block, outer: Context, entry: Flow) -> Flow | None:
        at = replace(outer, declared=dict(outer.declared), fresh=dict(outer.fresh))
        later, follows = [outer.used_later], [outer.follow]
        for line in reversed(block[1:]):
            later.append(later[-1] | self._notes.variables_in(line))
            follows.append(self._signs.ahead((line,), follows[-1], at.on_leaving))
        flow, outside = entry.copy(), set(entry.variables)
        for place, line in enumerate(block):
            at.rest = block[place + 1 :] if isinstance(line, p.Say) else ()
            at.follow, at.used_later = follows.pop(), later.pop()
            self._lines_read += 1
            self._notes.reach(line, flow)
            self._uses_kept(line, flow)
            if turn := self._turns.get(flow.facts.actor):
                turn.lines[id(line)] = line
            if (after := self._line(line, at, flow)) is None:
                return None
            flow = after
            if not isinstance(line, p.Let | p.Show | p.Say | p.PointOut):
                at.fresh = {}
        flow.forget(flow.variables.keys() - outside)
        return flow

    def _uses_kept(self, line: p.Statement, flow: Flow) -> None:
        if not any(x.is_kept for found in flow.variables.values() for x in found.secrets):
            return
        values = (each for each in line.children() if isinstance(each, p.Typed | p.Text))
        for node in walk(*values):
            if isinstance(node, p.Local) and node.variable in flow.variables:
                is_set = isinstance(line, p.Assign) and node is line.target and line.verb == "set"
                kept = [each for each in flow.held(node.variable).secrets if each.is_kept]
                self._notes.expose("let", node, [] if is_set else kept, None, flow)

    def _line(self, line: p.Statement, at: Context, flow: Flow) -> Flow | None:
        match line:
            case p.Move():
                self._move(line, at, flow)
            case p.Deal():
                self._deal(line, flow)
            case p.Swap():
                self._swap(line, at, flow)
            case p.Shuffle():
                self._shuffle(line, at, flow)
            case p.Roll():
                self._roll(line, at, flow)
            case p.Show():
                self._show(line, at, flow)
            case p.ShowTrack():
                self._show_track(line, flow)
            case p.PointOut():
                self._point_out(line, flow)
            case p.Say():
                self._say(line, at, flow)
            case p.Let():
                self._let(line, at, flow)
            case p.Assign():
                self._assign(line, at, flow)
            case p.Do():
                return self._do(line, at, flow)
            case p.Choose():
                return self._choose(line, at, flow)
            case p.Give():
                self._give(line, at, flow)
                return None
            case p.Break():
                self._call.breaks.append(flow)
                return None
            case p.End():
                return None
            case p.If():
                return self._if(line, at, flow)
            case p.Among():
                return self._among(line, at, flow)
            case p.Together():
                return self._together(line, at, flow)
            case p.Loop() | p.For():
                return self._loop(line, at, flow)
            case _:
                assert_never(line)
        return flow

    @contextmanager
    def _gathering(self) -> Iterator[set[Effect]]:
        self._effects.append(effects := set[Effect]())
        yield effects
        self._effects = [each for each in self._effects if each is not effects]

    def _steer(
        self,
        line: p.If | p.Loop | p.For | p.Among,
        test: p.Value,
        found: Dependencies,
        at: Context,
        flow: Flow,
    ) -> Literal["plain", "told", "unsure", "hidden"]:
        """Settles how well the players can tell which way the line goes, and changes the flow."""
        if not found.secrets:
            flow.steering |= found.picks
            return "plain"
        turn = self._turns.get(flow.facts.actor)
        self._found.discreet.update(
            key for key, each in self._found.turns.items() if each is turn and _may_part(line)
        )
        written = substituted(test, at.fresh)
        verdict, is_told_by_move = self._branches.verdict(line, written, at.follow, at.on_leaving)
        # A loop that is left early says nothing of its test.
        is_left = isinstance(line, p.Loop) and any("break" in exits_of(x) for x in line.body)
        is_clear = verdict == "told" and not (flow.way or flow.doubt or is_left)
        if isinstance(line, p.If | p.Loop):
            self._notes.proof(line, written if is_clear else None, flow)
        here = DecisionPoint(at.routine, at.around, frozenset(flow.variables), frozenset())
        if verdict == "hidden":
            exits = exits_of(line)
            end = id(at.routine) if "give" in exits else at.loop if "break" in exits else id(line)
            fork = Fork((test,), end, here, is_even=not exits and times_asked((line,)) is not None)
            self._call.forks.append(opened := _OpenFork(line, fork, flow.copy(), set()))
            self._effects.append(opened.effects)
            flow.way |= {(end, found.with_each(kind="branch", stored_at=test.span).secrets)}
        elif is_told_by_move:
            self._notes.fork(line, Fork((test,), id(line), here, is_told_by_move=True), set(), flow)
        if verdict == "unsure":
            is_of_picks = isinstance(line, p.For) and all(x.kind == "pick" for x in found.secrets)
            flow.doubt = max(flow.doubt, IN_PICKS if is_of_picks else UNSURE)
        flow.steering |= found.picks if verdict != "told" else frozenset()
        return verdict

    def _meet(self, end: int, flow: Flow | None) -> Flow | None:
        """The ways of the forks that end here meet again."""
        for opened in [each for each in self._call.forks if each.fork.end == end]:
            self._call.forks = [each for each in self._call.forks if each is not opened]
            self._effects = [each for each in self._effects if each is not opened.effects]
            effects = {each for each in opened.effects if not each.is_heard or each.kind == "ask"}
            self._notes.fork(opened.line, opened.fork, effects, opened.before)
            if flow:
                # What is told on such a way is of little use to those who cannot tell the way.
                flow.facts = replace(flow.facts, told=flow.facts.told & opened.before.facts.told)
                flow.way = frozenset(each for each in flow.way if each[0] != end)
                self._hide_sizes(effects, flow)
        return flow

    def _if(self, line: p.If, at: Context, flow: Flow) -> Flow | None:
        before, test = flow.copy(), flow.of(line.test)
        verdict, ends = self._steer(line, line.test, test, at, flow), []
        if verdict == "told":
            self._reveal(line.test, [ALL], flow)
        with self._gathering() as effects:
            for holds, way in ((True, line.then), (False, line.otherwise)):
                inside = flow.copy()
                inside.assume(test.term, holds)
                ends.append(self._block(way, at, inside))
        if (after := joined(ends)) is None:
            return self._meet(id(line), None)
        one, other = ends
        if verdict == "unsure":
            after.facts = replace(after.facts, told=after.facts.told & before.facts.told)
        elif one and other and verdict != "hidden":
            is_stable = test.term and changed_by(effects).isdisjoint(test.term.mentions)
            self._keep_from(one, other, test.term if is_stable else None, after)
            self._keep_from(
                other, one, self._terms.of("not", test.term) if is_stable else None, after
            )
        if not exits_of(line):
            after.doubt, after.steering = before.doubt, before.steering
        return self._meet(id(line), after)

    def _keep_from(self, way: Flow, other: Flow, test: Term | None, after: Flow) -> None:
        """What only one way tells is kept for a later test of the same, or if the other knew it."""
        for term, group, when in way.facts.told - other.facts.told:
            value = self._spelt.get(term)
            if when or value is None:
                continue
            is_in_reach = set(free_variables(value)) <= after.variables.keys()
            if is_in_reach and not (way.of(value).secrets or other.of(value).secrets):
                self._reveal(value, [ALL], after)
            elif test:
                after.add([Fact(term, group, test)])

    def _among(self, line: p.Among, at: Context, flow: Flow) -> Flow | None:
        players, before = flow.of(line.players), flow.copy()
        is_all = isinstance(line.players, p.Operation) and line.players.name == "everyone"
        self._steer(line, line.players, players, at, flow)
        at = replace(at, around=(*at.around, id(line)), fresh={})
        if is_all and not flow.facts.is_among:
            return self._block(line.body, at, flow)
        flow.change({PLAYING})
        flow.facts = replace(flow.facts, is_among=not is_all)
        leaving = self._call.exits, self._call.breaks
        counts = list(map(len, leaving))
        after = self._block(line.body, at, flow)
        for each in (after, *leaving[0][counts[0] :], *leaving[1][counts[1] :]):
            if each:
                each.change({PLAYING})
                each.facts = replace(each.facts, is_among=before.facts.is_among)
        return self._meet(id(line), after)

    def _together(self, line: p.Together, at: Context, flow: Flow) -> Flow | None:
        if p.may_decide(line):
            used = at.used_later | self._notes.variables_in(line)
            self._stop(line, replace(at, used_later=used), flow)
        outer, actor = flow.facts.actor, self._terms.leaf("actor", line.variable)
        turn = self._found.turns.setdefault(id(line), TogetherTurn(line, actor))
        self._turns[actor] = turn
        turn.shared.update(flow.variables)
        flow.facts = replace(flow.facts, actor=actor)
        after = self._loop(line, at, flow)
        if after:
            after.facts = replace(after.facts, actor=outer)
        return after

    def _loop(self, line: p.Loop | p.For | p.Together, outer: Context, flow: Flow) -> Flow | None:
        before, at = flow.copy(), replace(outer, around=(*outer.around, id(line)), loop=id(line))
        at.fresh, at.declared = {}, dict(outer.declared)
        at.used_later |= self._notes.variables_in(line)
        at.on_leaving = outer.on_leaving.either(outer.follow)
        at.follow = self._signs.ahead(line.body, outer.follow, at.on_leaving).either(outer.follow)
        heading = replace(outer, fresh={}, on_leaving=at.on_leaving)
        if isinstance(line, p.For):
            self._list(line, heading, flow)
        outer_breaks, head, over = self._call.breaks, flow, None
        for reading in range(2 * MOST_READINGS):
            self._call.breaks = []
            if reading == MOST_READINGS:
                head.facts = replace(head.facts, told=frozenset())
                head.variables = {v: WORST._replace(term=x.term) for v, x in head.variables.items()}
            inside, over = self._round(line, heading, at, head.copy())
            with self._gathering() as effects:
                last = self._block(line.body, at, inside)
            told = []
            if last and isinstance(line, p.For):
                told = list(self._told_of_each(line, inside, last, effects))
            if last and not isinstance(line, p.Loop):
                last.forget([line.variable])
            if last is None or (again := head.either(last)) == head:
                break
            head = again
        after, self._call.breaks = joined([over, *self._call.breaks]), outer_breaks
        if after:
            after.add(told)
            if isinstance(line, p.For):
                self._uses_list(line, last)
            after.forget(after.variables.keys() - before.variables.keys())
            if not exits_of(line):
                after.doubt, after.steering = before.doubt, before.steering
        return self._meet(id(line), after)

    def _list(self, line: p.For, at: Context, flow: Flow) -> None:
        items = flow.of(line.items)
        count = self._counts.setdefault(
            id(line), p.Operation(line.items.span, t.NUMBER, "count", (line.items,))
        )
        self._steer(line, count, Dependencies(items.size, picks=items.picks), at, flow)
        variable = self._lists.setdefault(id(line), p.Variable("", line.items.type, line.span))
        self._bind(line, variable, (line.items,), items, flow)

    def _uses_list(self, line: p.For, last: Flow | None) -> None:
        if last and (variable := self._lists[id(line)]) in last.variables:
            kept = [each for each in last.held(variable).secrets if each.is_kept]
            self._notes.expose("loop", line.items, kept, None, last)

    def _round(
        self, line: p.Loop | p.For | p.Together, heading: Context, at: Context, flow: Flow
    ) -> tuple[Flow, Flow | None]:
        """How things stand as the loop goes round, and if it stops."""
        if isinstance(line, p.Loop):
            if line.until is None:
                return flow, None
            self._notes.reach(line, flow)
            test = flow.of(line.until)
            if self._steer(line, line.until, test, heading, flow) == "told":
                self._reveal(line.until, [ALL], flow)
            over = flow.copy()
            flow.assume(test.term, False)
            over.assume(test.term, True)
            return flow, over
        over, item = flow.copy(), Dependencies(term=flow.facts.actor)
        if isinstance(line, p.For):
            items = flow.held(self._lists[id(line)])
            item = item_of(items, self._terms.item(items.term, line.variable))
            item = item.with_each(is_kept=False)
            item = as_actor(item) if line.variable.type in (t.PLAYER, t.TEAM) else item
            self._notes.bind(line, line.variable, (line.items,), item)
        flow.bind(line.variable, item)
        at.declared[line.variable] = flow.way
        return flow, over

    def _told_of_each(
        self, line: p.For, first: Flow, last: Flow, effects: set[Effect]
    ) -> Iterator[Fact]:
        """What a loop that is not left early has told of all its items, and has left unchanged."""
        item, changed = first.variables[line.variable].term, changed_by(effects)
        if first.way or first.doubt or any(map(exits_of, line.body)) or item is None:
            return
        is_among = first.facts.is_among
        is_of_all = self._sources.each_of(item, is_among) is self._terms.every
        for term, group, when in last.facts.told - first.facts.told:
            if group != ALL or when or not changed.isdisjoint(term.mentions):
                continue
            if term.head == "place":
                spot = self._sources.for_each(
                    Spot(str(term.detail), *term.parts), item, line.items, is_among
                )
                yield from map(Fact, filter(None, [self._sources.term_of(spot)]))
            elif (
                is_of_all
                and line.variable not in (term := self._terms.for_every(term, item)).mentions
            ):
                yield Fact(term)


def _keep(flow: Flow) -> None:
    """Somebody is asked to choose, while the variables hold what they do."""

    def kept(secrets: frozenset[Secret]) -> frozenset[Secret]:
        return frozenset(each._replace(is_kept=each.kind == "read") for each in secrets)

    variables = {variable: flow.held(variable) for variable in flow.variables}
    flow.variables = {
        variable: found._replace(secrets=kept(found.secrets)) if found.secrets else found
        for variable, found in variables.items()
    }


def _may_part(line: p.Statement) -> bool:
    return p.may_decide(line) or bool(exits_of(line))
