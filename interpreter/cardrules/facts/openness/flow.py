"""How things stand at one line: what each variable holds, and what has been told."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from cardrules.facts.openness.facts import (
    ALL,
    NO_FACTS,
    NO_SECRETS,
    Dependencies,
    Fact,
    Facts,
    Group,
    Secrets,
    Spot,
)
from cardrules.facts.openness.sources import Sources
from cardrules.facts.openness.terms import Changeable, Term
from cardrules.ir import program as p

SURE, IN_PICKS, UNSURE = range(3)


class Effect(NamedTuple):
    """A change to a zone, a track or a variable; or an action that the spot's owner is offered."""

    kind: Literal["zone", "track", "variable", "ask"]
    spot: Spot = Spot("")
    variable: p.Variable | None = None
    # Whether it is made by the lines of a move, which everybody hears.
    is_heard: bool = False


def changed_by(effects: Iterable[Effect]) -> set[Changeable]:
    return {each.variable or each.spot.name for each in effects if each.kind != "ask"}


@dataclass
class Flow:
    """Its dictionaries and sets are replaced and never changed, so a copy is cheap."""

    sources: Sources = field(compare=False)
    variables: dict[p.Variable, Dependencies] = field(default_factory=dict)
    facts: Facts = NO_FACTS
    # What steered play here unseen, each by the `id` of the line or phase at whose end it stops.
    way: frozenset[tuple[int, Secrets]] = frozenset()
    # Whether the players may not know yet that play has come this way, though nothing is hidden:
    # SURE; IN_PICKS, inside a loop through a move's own cards; or UNSURE.
    doubt: int = SURE
    # The picks of the last move that decided that play is here.
    steering: frozenset[p.Variable] = frozenset()
    # The zones and tracks of which something has been shown on some way here.
    partly_shown: frozenset[str] = frozenset()

    def copy(self) -> Flow:
        rest = self.way, self.doubt, self.steering, self.partly_shown
        return Flow(self.sources, self.variables, self.facts, *rest)

    def key(self) -> object:
        rest = self.facts, self.way, self.doubt, self.steering, self.partly_shown
        return frozenset(self.variables.items()), *rest

    def of(self, value: p.Value) -> Dependencies:
        return self.sources.of(value, self.variables, self.facts)

    def held(self, variable: p.Variable) -> Dependencies:
        found = self.variables[variable]
        return (
            self.sources.told(found, self.facts.who_knows(found.term)) if found.secrets else found
        )

    def knows(self, player: Term | None, secrets: Secrets) -> bool:
        return all(self.sources.knows(player, secret, self.facts) for secret in secrets)

    def way_since(self, earlier: frozenset[tuple[int, Secrets]]) -> Dependencies:
        return Dependencies(NO_SECRETS.union(*(secrets for _, secrets in self.way - earlier)))

    def add(self, facts: Iterable[Fact]) -> None:
        self.facts = replace(self.facts, told=self.facts.told.union(facts))

    def learn(self, term: Term | None, groups: Iterable[Group] = (ALL,)) -> None:
        if term:
            self.add(Fact(term, group) for group in groups)

    def bind(self, variable: p.Variable, found: Dependencies) -> None:
        if variable in self.variables:
            self.change({variable})
        term = found.term
        if term is None or (variable in term.mentions and term.detail is not variable):
            found = found._replace(term=self._own_term(variable, found.term), is_whole=False)
        self.variables = self.variables | {variable: found}

    def _own_term(self, variable: p.Variable, *were: Term | None) -> Term:
        terms = self.sources.terms
        is_playing = all(each and terms.is_in(each, terms.players) for each in were)
        return terms.item(terms.players, variable) if is_playing else terms.leaf("was", variable)

    def forget(self, variables: Iterable[p.Variable]) -> None:
        if gone := self.variables.keys() & variables:
            self.variables = {v: held for v, held in self.variables.items() if v not in gone}
            self.change(set(gone))

    def change(self, names: set[Changeable], kept: Iterable[Fact] = ()) -> None:
        """Drops all that was known by way of these, but for the facts that are `kept`."""

        def is_stale(*terms: Term | None) -> bool:
            for term in terms:  # noqa: SIM110 (a generator is several times slower)
                if term and not names.isdisjoint(term.mentions):
                    return True
            return False

        def fresh(secrets: Secrets) -> Secrets:
            return frozenset(
                each._replace(known_to=frozenset(g for g in each.known_to if not is_stale(g.term)))
                for each in secrets
            )

        def places(spots: frozenset[Spot]) -> frozenset[Spot]:
            return frozenset(
                Spot(name, *(None if is_stale(term) else term for term in terms))
                for name, *terms in spots
            )

        variables = {}
        for variable, found in self.variables.items():
            if is_stale(found.term):
                term = self.sources.terms.leaf("was", variable)
                found = self.held(variable)._replace(term=term, is_whole=False)
            spots = found.lies_in | found.strays
            if found.secrets or (found.lies_in and any(is_stale(*spot[1:]) for spot in spots)):
                found = found._replace(secrets=fresh(found.secrets), size=fresh(found.size))
                found = found._replace(lies_in=places(found.lies_in), strays=places(found.strays))
            variables[variable] = found
        told = [x for x in self.facts.told if not is_stale(x.term, x.group.term, x.when)]
        self.variables = variables
        if len(told) < len(self.facts.told):
            self.facts = replace(self.facts, told=frozenset([*told, *kept]))

    def scatter(self, zones: set[Spot]) -> None:
        """Cards have moved among these zones, so those that variables hold may have."""
        names = {spot.name for spot in zones}
        self.variables = {
            variable: found._replace(strays=found.strays | zones)
            if any(spot.name in names for spot in found.lies_in | found.strays)
            else found
            for variable, found in self.variables.items()
        }

    def assume(self, test: Term | None, holds: bool) -> None:
        """Play has come this way because of how the test came out."""
        terms = self.sources.terms
        if test is None:
            return
        case = test if holds else terms.of("not", test)
        if found := [Fact(*fact[:2]) for fact in self.facts.told if case and fact.when is case]:
            self.add(found)
        if test.head == "not":
            self.assume(test.parts[0], not holds)
        elif test.head == ("and" if holds else "or"):
            for part in test.parts:
                self.assume(part, holds)
        elif test.head in ("is", "is not") and frozenset(test.parts) in self.sources.compared:
            self.relate("same" if holds == (test.head == "is") else "apart", *test.parts)

    def relate(self, how: str, *players: Term | None) -> None:
        self.learn(self.sources.terms.of(how, *players))
        self.learn(self.sources.terms.of(how, *players[::-1]))

    def either(self, other: Flow) -> Flow:
        """Where two ways meet. Only what holds on both is kept."""
        variables = {}
        for variable in [each for each in self.variables if each in other.variables]:
            one, two = self.variables[variable], other.variables[variable]
            if one.term is not two.term:
                term = self._own_term(variable, one.term, two.term)
                one = two = self.held(variable).either(other.held(variable))._replace(term=term)
            variables[variable] = one.either(two)
        told, veiled = self.facts.told & other.facts.told, self.facts.veiled | other.facts.veiled
        return Flow(
            self.sources,
            variables,
            replace(self.facts, told=told, veiled=veiled),
            self.way | other.way,
            max(self.doubt, other.doubt),
            self.steering | other.steering,
            self.partly_shown | other.partly_shown,
        )


def joined(flows: Iterable[Flow | None]) -> Flow | None:
    """None stands for a way that never gets here."""
    found = None
    for flow in filter(None, flows):
        found = found.either(flow) if found else flow
    return found
