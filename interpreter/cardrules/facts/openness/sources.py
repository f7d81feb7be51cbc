"""Finds what a value depends on that is not in plain view, and who knows that.

count(my.hand)                      plain
deck where suit is hearts           plain: the cards are named, wherever they lie
my.hand[place]                      a secret of `hand`, known to me; all can tell the place
my.hand where suit is hearts        the same secret, which settles its length too
top(stock), after it is shown       plain, by the `Facts` of that line
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import assert_never

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.facts.openness.facts import (
    ALL,
    NAMED,
    NO_FACTS,
    NO_SECRETS,
    OWNER,
    PLAIN,
    TRACKED,
    WORST,
    Dependencies,
    Facts,
    Group,
    Secret,
    Secrets,
    Spot,
    decided_by,
)
from cardrules.facts.openness.terms import Term, Terms
from cardrules.ir import program as p
from cardrules.ir import types as t

__all__ = ["PLAIN", "Dependencies", "Sources", "holds_cards"]

# Their length depends only on their operands' lengths, and on any number that they are given.
_SAME_SIZE = {"top", "first", "last", "joined", "followed_by", "subsets", "list"}
# They choose cards without looking at them.
_BY_PLACE = {"top", "first", "last", "joined", "followed_by", "item", "the", "list"}
_REMOVALS = ("without", "without_one")

Given = Mapping[p.Variable, Dependencies]


def holds_cards(type: t.Type) -> bool:
    return holds_cards(type.element) if type.kind == "list" else type == t.CARD


class Sources:
    worst = WORST

    def __init__(self, program: p.Program) -> None:
        self.program, self.terms = program, Terms(program)
        # For the acting player of each `together`, where it reads what somebody else owns.
        self.reads_of_others: dict[Term, dict[Span, Spot]] = {}
        # Pairs of players that the rules compare, and a way to write each owner of a place.
        self.compared: set[frozenset[Term | None]] = set()
        self.spellings: dict[Term | None, dict[int, p.Value]] = {}
        self._defines: dict[Hashable, Dependencies] = {}
        # For the value that is being read: its facts, and how far its defines have been followed.
        self._facts, self._depth = NO_FACTS, 0
        self._uses: Counter[p.Routine] = Counter()

    def of(self, value: p.Value, given: Given, facts: Facts = NO_FACTS) -> Dependencies:
        # Most values hide nothing, and their defines are then read only once, whatever the facts.
        self._facts = Facts(frozenset(), facts.veiled, facts.is_among, facts.actor)
        self._uses.clear()
        found = self._of(value, given)
        if found.secrets and facts.told:
            self._facts = facts
            self._uses.clear()
            found = self._of(value, given)
        return found

    def slot(self, name: str) -> p.Slot:
        return self.program.zones.get(name) or self.program.tracks[name]

    # Who knows what

    def knows(self, player: Term | None, secret: Secret, facts: Facts) -> bool:
        return any(self.includes(group, player, facts) for group in secret.known_to)

    def includes(self, group: Group, player: Term | None, facts: Facts) -> bool:
        if group.term is None or player is None:
            return group == ALL
        if group.kind == "list":
            return self.is_in(player, group.term, facts)
        own = self.terms.team_of(player) if group.kind.endswith("team") else player
        if group.kind.startswith("not"):
            is_told = facts.who_knows(self.terms.of("apart", own, group.term))
            return bool(is_told or (own and self.terms.are_apart(own, group.term)))
        return self.is_same(own, group.term, facts)

    def is_same(self, one: Term | None, other: Term | None, facts: Facts) -> bool:
        return bool(one and (one is other or facts.who_knows(self.terms.of("same", one, other))))

    def is_in(self, player: Term, players: Term, facts: Facts | None = None) -> bool:
        is_told = (facts or self._facts).who_knows(self.terms.of("among", player, players))
        return bool(is_told) or self.terms.is_in(player, players)

    def is_another(self, owner: Term | None, player: Term | None) -> bool:
        """Whether nothing in the rules suggests that these are one player."""
        if owner is None or player is None or "was" in (owner.head, player.head):
            return False
        return owner is not player and frozenset([owner, player]) not in self.compared

    def viewers(self, spot: Spot) -> frozenset[Group]:
        """Those who see the zone, or its top card, or the track."""
        slot, owner = self.slot(spot.name), spot.owner
        audience = slot.visibility.audience
        if audience == "all" or (self.program.players[-1] == 1 and audience in ("owner", "team")):
            return frozenset([ALL])
        if audience == "nobody" or owner is None:
            return frozenset()
        if slot.owner == "team":
            return frozenset([Group("not team" if audience == "others" else "team", owner)])
        if audience == "team" and self.program.teams:
            return frozenset([Group("team", self.terms.team_of(owner)), Group("player", owner)])
        return frozenset([Group("not player" if audience == "others" else "player", owner)])

    def told(self, found: Dependencies, groups: Iterable[Group]) -> Dependencies:
        """The value, once these players know it."""
        if not (groups := frozenset(groups)):
            return found

        def left(secrets: Secrets) -> Secrets:
            widened = (secret._replace(known_to=secret.known_to | groups) for secret in secrets)
            return frozenset(each for each in widened if not self._is_everybody(each.known_to))

        return found._replace(secrets=left(found.secrets), size=left(found.size))

    def _is_everybody(self, groups: frozenset[Group]) -> bool:
        most = self.program.players[-1]
        players = [term for kind, term in groups if kind == "player" and term]
        if ALL in groups or len(players) >= most == 1:
            return True
        if any(Group("not player", player) in groups for player in players):
            return True
        return most == 2 and any(self.terms.are_apart(a, b) for a in players for b in players)

    # Reading a value

    def _of(self, value: p.Value, given: Given) -> Dependencies:
        found = self._read(value, given)
        if found.secrets and self._facts.told:
            found = self.told(found, self._facts.who_knows(found.term))
            for owner in {each.owner for each in found.secrets}:
                if owner and found.term:
                    general = self.terms.for_every(found.term, owner)
                    found = self.told(found, self._facts.who_knows(general))
            if found.size and ALL in self._facts.who_knows(self.terms.of("count", found.term)):
                found = found._replace(size=NO_SECRETS)
        return found

    def _read(self, value: p.Value, given: Given) -> Dependencies:
        terms = self.terms
        match value:
            case p.Local():
                return given.get(value.variable, PLAIN)
            case p.Constant():
                return Dependencies(term=terms.leaf("constant", value.value))
            case p.Option():
                return Dependencies(term=terms.leaf("option", value.name))
            case p.NamedCards():
                named = terms.leaf("cards", (value.ids, value.with_copies, value.type))
                return Dependencies(lies_in=frozenset([Spot(NAMED)]), term=named)
            case p.Zone() | p.Track():
                return self._place(value, given)
            case p.Field():
                return self._from("field", [value.card], given, value.name)
            case p.Score():
                return self._from("score", [value.card, value.category], given, value.signed)
            case p.Operation():
                return self._operation(value, given)
            case p.Conditional():
                test, *ways = (
                    self._of(x, given) for x in (value.test, value.then, value.otherwise)
                )
                term = terms.of("if", test.term, *(way.term for way in ways))
                return ways[0].either(ways[1]).settled_by(test)._replace(term=term, is_whole=False)
            case p.Each() | p.Ranked():
                self._depth += 1
                found = self._over_items(value, given)
                self._depth -= 1
                return found
            case p.Use():
                return self._inside(value.routine, [self._of(x, given) for x in value.arguments])
            case p.Can():
                player = self._of(value.player, given)
                ways = [self._inside(action, [player]) for action in value.actions]
                return decided_by(ways)._replace(term=terms.of("can", *(x.term for x in ways)))
            case _:
                assert_never(value)

    def _from(
        self, head: str, values: Iterable[p.Value], given: Given, detail: Hashable = None
    ) -> Dependencies:
        parts = [self._of(value, given) for value in values]
        term = self.terms.of(head, *(part.term for part in parts), detail=detail)
        return decided_by(parts)._replace(term=term)

    def term_of(self, spot: Spot) -> Term | None:
        return self.terms.of("place", spot.owner, spot.position, detail=spot.name)

    def _place(self, place: p.Zone | p.Track, given: Given, top: bool = False) -> Dependencies:
        facts, every, name = self._facts, Dependencies(term=self.terms.every), place.name
        owner, index = (self._of(x, given) if x else every for x in (place.owner, place.index))
        spot, is_zone = Spot(name, owner.term, index.term), isinstance(place, p.Zone)
        if place.owner:
            self.spellings.setdefault(owner.term, {})[id(place.owner)] = place.owner
            if facts.actor and not self.is_same(owner.term, facts.actor, facts):
                self.reads_of_others.setdefault(facts.actor, {})[place.span] = spot
        found = decided_by([owner, index])._replace(term=self.term_of(spot))
        if is_zone:
            seen = Spot(name, *(None if x.secrets else x.term for x in (owner, index)))
            is_plain = not found.secrets
            found = found._replace(lies_in=frozenset([seen]), by_place=is_plain, is_whole=is_plain)
        elif holds_cards(place.type):
            found = found._replace(lies_in=frozenset([Spot(TRACKED)]))
        is_veiled, top_only = name in facts.veiled, self.slot(name).visibility.top_only
        is_covered = (top_only and not top) or (is_veiled and not is_zone)
        groups = {*(() if is_covered else self.viewers(spot)), *self._told_of(spot)}
        if ALL in groups:
            return found
        secrets = frozenset([Secret(name, owner=owner.term if place.owner else None)])
        own = Dependencies(secrets, secrets if is_veiled or not is_zone else NO_SECRETS)
        own = self.told(own, groups)
        return found._replace(secrets=found.secrets | own.secrets, size=found.size | own.size)

    def _told_of(self, spot: Spot) -> Iterable[Group]:
        """Those who know all that is there, without seeing it now."""
        terms, owners = self.terms, [spot.owner, self.terms.every]
        if not self._facts.told:
            return
        if spot.owner:
            lists = terms.players, *spot.owner.lists()
            owners += [terms.of("each", each) for each in lists if self.is_in(spot.owner, each)]
        for owner in owners:
            for index in {spot.position, terms.every}:
                for group in self._facts.who_knows(self.term_of(Spot(spot.name, owner, index))):
                    is_team = self.slot(spot.name).owner == "team"
                    own = Group("team" if is_team else "player", spot.owner)
                    yield own if group == OWNER else group

    def _operation(self, value: p.Operation, given: Given) -> Dependencies:
        name, operands = value.name, value.operands
        parts = [
            self._place(x, given, True) if _is_top_of(value, x) else self._of(x, given)  # type: ignore[arg-type]
            for x in operands
        ]
        if name == "somebody":
            return parts[0]
        term = self._term_of_operation(name, [part.term for part in parts])
        whole, size = decided_by(parts), NO_SECRETS.union(*(part.size for part in parts))
        if name in ("is", "is not") and operands[0].type in (t.PLAYER, t.TEAM):
            self.compared.add(frozenset(part.term for part in parts))
        if _reads_only_size(value):
            return Dependencies(size, size, picks=whole.picks, term=term)
        if not holds_cards(value.type):
            return whole._replace(term=term)
        looked_at = parts[:1] if name in (*_REMOVALS, "layoffs") else parts
        by_place = name in (*_BY_PLACE, *_REMOVALS) and all(
            part.by_place if holds_cards(operand.type) else not part.secrets
            for operand, part in zip(operands, parts, strict=True)
        )
        if name == "list" and value.type == t.CARDS:
            size = NO_SECRETS
        elif name not in _SAME_SIZE and not by_place:
            size = whole.secrets
        return Dependencies(
            whole.secrets,
            size,
            frozenset([Spot(NAMED)] * (name == "deck")).union(*(x.lies_in for x in looked_at)),
            frozenset[Spot]().union(*(part.strays for part in looked_at)),
            whole.picks,
            by_place,
            name in ("joined", "followed_by") and all(part.is_whole for part in parts),
            term,
        )

    def _term_of_operation(self, name: str, parts: list[Term | None]) -> Term | None:
        terms, one = self.terms, self.terms.leaf("constant", 1)
        match name, parts:
            case "last_move", _:
                return None
            case "team_of", [Term() as player]:
                return terms.team_of(player)
            case "next", _:
                return terms.of(name, *parts, detail=self._facts.is_among or None)
            case "item", [items, index] if index is one:
                return terms.of("first", items)
            case "top" | "first" | "last", [_, _]:
                return terms.of("last few" if name == "last" else "first few", *parts)
        return terms.of("first" if name == "top" else name, *parts)

    def _over_items(self, value: p.Each | p.Ranked, given: Given) -> Dependencies:
        items, terms = self._of(value.items, given), self.terms
        item = item_of(items, terms.item(items.term, self._depth))
        given = {**given, value.variable: item}
        if isinstance(value, p.Ranked):
            values = [key.value for key in value.keys if key.value]
            keys = self._from("keys", values, given, tuple(key.direction for key in value.keys))
            found = items.settled_by(keys)
            return found._replace(
                size=items.size if value.verb == "sort" else found.size,
                is_whole=False,
                term=terms.of(value.verb, items.term, keys.term),
            )
        found = items
        if value.value:
            each = self._of(value.value, given)
            inner = each.size if value.value.type.kind == "list" else NO_SECRETS
            found = each._replace(size=inner, term=terms.of("map", items.term, each.term))
            found = found.settled_by(Dependencies(items.size, picks=items.picks))
            loop = item.term, value.items, self._facts.is_among
            spots = frozenset(self.for_each(spot, *loop) for spot in each.lies_in)
            is_whole = each.is_whole and all(spot.owner and spot.position for spot in spots)
            found = found._replace(lies_in=spots, is_whole=is_whole)
        if value.test:
            test = self._of(value.test, given)
            term = terms.of("where", found.term, test.term)
            found = found.settled_by(test)._replace(term=term, is_whole=False)
        return found

    def for_each(self, spot: Spot, item: Term | None, items: p.Value, is_among: bool) -> Spot:
        """All the places that this one comes to, as `item` goes through the `items`."""
        terms, owner, position = self.terms, spot.owner, spot.position
        if item and owner and _uses(owner, item):
            owner = self.each_of(item, is_among) if owner is item else None
        if item and position and _uses(position, item):
            ends = (
                items.operands if isinstance(items, p.Operation) and items.name == "range" else ()
            )
            row = self.slot(spot.name).row
            is_all_row = position is item and ends == (p.Constant(items.span, t.NUMBER, 1), row)
            position = terms.every if is_all_row else None
        return Spot(spot.name, owner, position)

    def each_of(self, item: Term, is_among: bool) -> Term | None:
        """Stands for all the players, or teams, of the list that this is an item of."""
        listed = item.parts[0] if item.parts else None
        heads = (
            ("everyone", "teams") if is_among else ("everyone", "teams", "players", "seats_from")
        )
        return (
            self.terms.every if listed and listed.head in heads else self.terms.of("each", listed)
        )

    def _inside(self, routine: p.Routine, arguments: list[Dependencies]) -> Dependencies:
        """Of a define's value, or of whether an action has a legal move."""
        key = routine, self._facts, self._depth, *arguments
        if key not in self._defines:
            self._uses[routine] += 1
            if self._uses[routine] > limits.TRACED_USES:
                return WORST
            given = dict(zip(routine.parameters, arguments, strict=False))
            self._defines[key] = (
                self._of(routine.value, given) if routine.value else self._can(routine, given)
            )
        return self._defines[key]

    def _can(self, action: p.Routine, given: dict[p.Variable, Dependencies]) -> Dependencies:
        parts, terms, depth = [], [], self._depth
        for pick in action.picks:
            items, sizes = self._of(pick.items, given), self._from("size", pick.size or (), given)
            self._depth += 1
            item = self.terms.item(items.term, self._depth)
            given[pick.variable] = item_of(items, item)
            parts += [Dependencies(items.size), sizes]
            terms += [items.term, sizes.term]
        tests = self._from("and", [guard.test for guard in action.guards], given)
        self._depth = depth
        term = self.terms.of("legal", *terms, tests.term, detail=action)
        return decided_by([*parts, tests])._replace(term=term)


def item_of(items: Dependencies, term: Term) -> Dependencies:
    return items._replace(size=items.secrets, is_whole=False, term=term)


def _uses(term: Term, part: Term) -> bool:
    parts = [term]
    for each in parts:
        parts += [x for x in each.parts if x.depth >= part.depth and x not in parts]
    return part in parts


def _is_top_of(value: p.Operation, operand: p.Value) -> bool:
    """Whether the operation takes just the top card of this operand, a zone."""
    if value.name not in ("top", "first", "item") or not isinstance(operand, p.Zone):
        return False
    numbers = (each for each in value.operands if each is not operand)
    return all(isinstance(number, p.Constant) and number.value == 1 for number in numbers)


def _reads_only_size(value: p.Operation) -> bool:
    if value.name in ("is", "is not"):
        return any(t.NOTHING in (side.type, side.type.item) for side in value.operands)
    return value.name in ("count", "any", "none")
