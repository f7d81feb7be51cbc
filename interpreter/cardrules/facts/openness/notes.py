"""Gathers what each reading of a line finds, and at the end settles what a watcher must follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cardrules.base.problems import Span
from cardrules.base.tree import Placed, walk
from cardrules.facts.openness.facts import NAMED, TRACKED, Dependencies, Secret, Spot
from cardrules.facts.openness.findings import Exposure, Fork, HowTaken, Openness, Use, Watch
from cardrules.facts.openness.flow import Effect, Flow, changed_by
from cardrules.facts.openness.sources import Sources
from cardrules.facts.openness.terms import Changeable, Term
from cardrules.ir import program as p
from cardrules.ir.equivalence import free_variables

Binding = tuple[p.Variable, tuple[p.Value, ...] | None]


class Notes:
    def __init__(self, sources: Sources) -> None:
        self.found, self._sources = Openness(sources), sources
        # Only what play can come to is held against the designer.
        self.is_in_play = True
        # The zones that get cards from the one that starts full, unseen.
        self.dealt = {name for name, slot in sources.program.zones.items() if slot.starts_full}
        # Those of them that get cards which nobody has seen.
        self.dealt_blind: set[str] = set()
        self.forks: dict[int, Fork] = {}
        self.decisions: set[int] = set()
        self._asked: dict[int, list[p.Value]] = {}
        self._bindings: dict[int, dict[p.Variable, tuple[p.Value, ...] | None]] = {}
        self._secret_at: dict[int, set[p.Variable]] = {}
        self._sources_of: dict[p.Variable, Span | None] = {}
        self._calls: dict[int, p.Do] = {}
        self._unprovable: set[int] = set()
        self._mentioned: dict[int, frozenset[p.Variable]] = {}

    def variables_in(self, line: Placed) -> frozenset[p.Variable]:
        if id(line) not in self._mentioned:
            found = (node.variable for node in walk(line) if isinstance(node, p.Local))
            self._mentioned[id(line)] = frozenset(found)
        return self._mentioned[id(line)]

    def reach(self, line: p.Statement, flow: Flow) -> None:
        """Notes which of its variables hold a secret."""
        held = (v for v, found in flow.variables.items() if found.secrets)
        if secret := [v for v in held if v in self.variables_in(line) and flow.held(v).secrets]:
            self._secret_at.setdefault(id(line), set()).update(secret)
        if isinstance(line, p.Do):
            self._calls[id(line)] = line

    def ask(self, line: p.Statement, *values: p.Value) -> None:
        """The watcher must find out who can work these values out."""
        self.found.secret_values.update(map(id, values))
        self._asked.setdefault(id(line), []).extend(values)

    def bind(
        self,
        line: Placed,
        variable: p.Variable,
        values: tuple[p.Value, ...] | None,
        to: Dependencies,
    ) -> None:
        self._bindings.setdefault(id(line), {})[variable] = values
        if to.secrets:
            self.found.secret_values.update(map(id, values or ()))
            spans = [x.stored_at or line.span for x in to.secrets if x.kind in ("read", "branch")]
            self._sources_of.setdefault(variable, min(spans, key=lambda x: x[1:], default=None))

    def manner(self, cards: p.Value, manner: HowTaken) -> None:
        manners = self.found.manners
        manners[id(cards)] = manners.get(id(cards), manner).either(manner)

    def proof(self, line: p.Statement, value: p.Value | None, flow: Flow) -> None:
        """With no value, the line proves nothing on this way to it, and so never."""
        if value is None:
            self._unprovable.add(id(line))
        elif any(each.stored_at is None for each in flow.of(value).secrets):
            was, known = self.found.proofs.get(id(line), (value, free_variables(value)))
            known = [v for v in known if v in flow.variables and not flow.held(v).secrets]
            self.found.proofs[id(line)] = was, tuple(known)

    def expose(
        self, use: Use, value: p.Value, secrets: Iterable[Secret], to: Term | None, flow: Flow
    ) -> None:
        for secret in sorted(secrets, key=lambda each: (each.name, each.kind, str(each.stored_at))):
            was = self.found.exposures.get((use, value.span))
            is_blatant = self._is_blatant(secret, to, flow)
            if self.is_in_play and (was is None or is_blatant > was.is_blatant):
                self.found.exposures[use, value.span] = Exposure(use, value, secret, is_blatant)

    def _is_blatant(self, secret: Secret, player: Term | None, flow: Flow) -> bool:
        program, name = self._sources.program, secret.name
        is_dealt = name in self.dealt or (name in program.tracks and name not in flow.facts.veiled)
        if secret.kind != "read" or not is_dealt or name in flow.partly_shown:
            return False
        slot = self._sources.slot(name)
        audience = slot.visibility.audience
        if audience == "team" or slot.owner == "team":
            return False
        if secret.owner is player is not None:
            return name in self.dealt_blind and audience != "owner"
        is_others = audience != "others" and self._sources.is_another(secret.owner, player)
        return slot.owner == "table" or is_others

    def fork(self, line: p.Statement, fork: Fork, effects: set[Effect], before: Flow) -> None:
        """`effects` are those of every way from the line, as things stood `before` it."""
        was = self.forks.get(id(line))
        if was is None or (was.is_told_by_move and not fork.is_told_by_move):
            self.forks[id(line)] = fork
        self.ask(line, *fork.tests)
        fork, changed, program = self.forks[id(line)], changed_by(effects), self._sources.program
        for kind, spot, variable, _ in effects:
            owner = self._spelt(spot, line, before, changed)
            if variable:
                fork.variables.add(variable)
            elif kind == "ask":
                fork.actions.add(spot.name)
                fork.asked.add(owner)
            elif spot.name in (NAMED, TRACKED):
                fork.places.update(dict.fromkeys((name, None) for name in program.zones))
            elif kind == "zone" or not program.tracks[spot.name].visibility.is_public:
                fork.places[spot.name, owner] = None

    def _spelt(
        self, spot: Spot, line: p.Statement, flow: Flow, changed: set[Changeable]
    ) -> p.Value | None:
        """The place's owner, as a value that can be worked out just before the line."""
        if spot.owner is None or not changed.isdisjoint(spot.owner.mentions):
            return None
        usable = [each for each in flow.variables if each in self.variables_in(line)]
        spellings = [p.Local(each.span, each.type, each) for each in usable]
        for value in (*spellings, *self._sources.spellings.get(spot.owner, {}).copy().values()):
            if set(free_variables(value)) <= set(usable):
                found = flow.of(value)
                if found.term is spot.owner and not found.secrets:
                    return value
        return None

    def finished(self) -> Openness:
        found = self.found
        for line in self._unprovable:
            found.proofs.pop(line, None)
        followed = self._followed()
        found.followed = {each: self._sources_of.get(each) for each in followed}
        for line in self._asked.keys() | self._bindings.keys():
            bindings = [
                pair for pair in self._bindings.get(line, {}).items() if pair[0] in followed
            ]
            if bindings or line in self._asked:
                found.watched[line] = self._watch(line, bindings)
        ends = {fork.end for fork in self.forks.values()}
        found.watched_after = ends | {
            line
            for line, do in self._calls.items()
            if id(do.routine) in ends or do.into in followed
        }
        # Veiled zones are counted at each decision, and veiled again after the move.
        for line in self.decisions if self.forks else ():
            found.watched[line] = Watch((), frozenset(), (), None)
            found.watched_after.add(line)
        return found

    def _watch(self, line: int, bindings: list[Binding]) -> Watch:
        fork = self.forks.get(line)
        values = [*self._asked.get(line, ()), *(x for _, some in bindings for x in some or ())]
        if fork:
            values += filter(None, [*fork.asked, *(owner for _, owner in fork.places)])
        variables = tuple(dict.fromkeys(v for value in values for v in free_variables(value)))
        secret = frozenset(self._secret_at.get(line, ())).intersection(variables)
        return Watch(variables, secret, tuple(bindings), fork)

    def _followed(self) -> set[p.Variable]:
        """Those whose secrets may reach a value that the watcher asks about, or a decision."""
        feeds: dict[p.Variable, list[p.Variable]] = {}
        for line, bindings in self._bindings.items():
            for variable, values in bindings.items():
                feeds.setdefault(variable, []).extend(self._secret_in(line, values or ()))
        for do in self._calls.values():
            if do.into and do.routine in self.found.results:
                feeds.setdefault(do.into, []).append(self.found.results[do.routine])
        waiting = [v for line, some in self._asked.items() for v in self._secret_in(line, some)]
        waiting += [variable for stop in self.found.stops.values() for variable in stop.secret]
        followed = set(waiting)
        for variable in waiting:
            waiting += (new := [each for each in feeds.get(variable, ()) if each not in followed])
            followed.update(new)
        return followed

    def _secret_in(self, line: int, values: Iterable[p.Value]) -> Iterator[p.Variable]:
        if secret := self._secret_at.get(line):
            yield from (v for value in values for v in free_variables(value) if v in secret)
