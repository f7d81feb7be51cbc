"""Gives one `Term` to all values that are sure to come out the same, however they are spelt.

    as dealer:
        let cards = my.hand         `cards`, `my.hand` and `dealer.hand` are one term,
        show cards                  so this shows all three,
        set dealer to next(me)      until something that the term mentions is changed.

A term of None is a value that is too deeply nested, or too changeable, to be worth comparing.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from cardrules.ir import program as p

DEEPEST = 40
# Stands among a term's `mentions` for who is playing, which `among` changes.
PLAYING = "the players"
_READ_PLAYING = ("players", "next", "seats_from", "playing_from")
# Each of these gives an item of its first list, or some of its items.
_ONE_OF = ("first", "last", "the", "item", "one of")
_SOME_OF = ("where", "best", "sort", "without", "without_one", "distinct")

# A zone or a track by its name, a variable, or PLAYING.
Changeable = str | p.Variable


@dataclass(frozen=True, eq=False)
class Term:
    # The operation, or the kind of value, and what tells it from others of its kind.
    head: str
    detail: Hashable
    parts: tuple[Term, ...]
    mentions: frozenset[Changeable]
    depth: int

    def lists(self) -> Iterable[Term]:
        """The lists that it is sure to be an item of."""
        items = self.parts[0] if self.head in _ONE_OF and self.parts else None
        while items:
            yield items
            items = items.parts[0] if items.head in _SOME_OF else None


class Terms:
    def __init__(self, program: p.Program) -> None:
        self._program = program
        self._made: dict[Hashable, Term] = {}
        self._general: dict[tuple[Term, Term], Term] = {}
        # As an owner or an index, it stands for each that there is.
        self.every = self.leaf("every")
        self.players = self.leaf("players")

    def leaf(self, head: str, detail: Hashable = None) -> Term:
        return self._term(head, detail, ())

    def of(self, head: str, *parts: Term | None, detail: Hashable = None) -> Term | None:
        known = tuple(part for part in parts if part)
        if len(known) < len(parts) or any(part.depth > DEEPEST for part in known):
            return None
        return self._term(head, detail, known)

    def _term(self, head: str, detail: Hashable, parts: tuple[Term, ...]) -> Term:
        key = head, detail, parts
        if key not in self._made:
            mentions = frozenset[Changeable]().union(*(part.mentions for part in parts))
            if isinstance(detail, p.Variable) or (head == "place" and isinstance(detail, str)):
                mentions |= {detail}
            if head in _READ_PLAYING:
                mentions |= {PLAYING}
            depth = 1 + max((part.depth for part in parts), default=0)
            self._made[key] = Term(head, detail, parts, mentions, depth)
        return self._made[key]

    def item(self, items: Term | None, which: Hashable) -> Term:
        """Some item of the list. `which` tells it from the other items that are in hand."""
        return self.of("one of", items, detail=which) or self.leaf("one of", which)

    def for_every(self, term: Term, player: Term) -> Term:
        """The same of every player, as the term is of this one."""
        if term is player or player.depth >= term.depth:
            return self.every if term is player else term
        if (term, player) not in self._general:
            parts = tuple(self.for_every(part, player) for part in term.parts)
            self._general[term, player] = self._term(term.head, term.detail, parts)
        return self._general[term, player]

    def is_in(self, player: Term, players: Term) -> bool:
        if players is self.players and player.head in ("next", "playing_from", "actor"):
            return True
        return any(
            items is players or (items.head == "seats_from" and players is self.players)
            for items in player.lists()
        )

    def team_of(self, player: Term) -> Term | None:
        """The same for all players who are sure to be partners."""
        for items in player.lists():
            if items.head == "members":
                return items.parts[0]
        if self._seats_apart(player) == 0:
            return self.team_of(player.parts[0])
        teams = self._program.teams
        if player.head == "seat" and player.parts[0].head == "constant":
            number, count = player.parts[0].detail, isinstance(teams, p.Constant) and teams.value
            if isinstance(number, int) and isinstance(count, int) and number > count > 0:
                # Seats take turns to join the teams, so the team's first seat stands for it.
                first = self.leaf("constant", (number - 1) % count + 1)
                return self.of("team_of", self.of("seat", first))
        return self.of("team_of", player)

    def _seats_apart(self, player: Term) -> int | None:
        """For `next(other, n)`, what n leaves over the number of teams, if teams sit evenly."""
        teams = self._program.teams
        if player.head != "next" or not isinstance(teams, p.Constant):
            return None
        steps = player.parts[1].detail if player.parts[1:] else 1
        if not (isinstance(steps, int) and isinstance(teams.value, int) and teams.value > 0):
            return None
        # Inside `among`, `next` is marked, as it may skip seats.
        is_even = all(count % teams.value == 0 for count in self._program.players)
        return steps % teams.value if is_even and not player.detail else None

    def are_apart(self, one: Term, other: Term) -> bool:
        """Whether two players, or two teams, are sure to be different."""
        return self._excludes(one, other) or self._excludes(other, one)

    def _excludes(self, one: Term, other: Term) -> bool:
        if one.head == "seat" == other.head:
            return one is not other and one.parts[0].head == "constant" == other.parts[0].head
        if one.head == "next" and one.parts[0] is other:
            steps = one.parts[1].detail if one.parts[1:] else 1
            fewest = 2 if one.detail else self._program.players[0]
            return isinstance(steps, int) and 0 < abs(steps) < fewest
        if one.head == "team_of" and self._seats_apart(one.parts[0]):
            return self.team_of(one.parts[0].parts[0]) is other
        return any(x.head == "without_one" and x.parts[1] is other for x in one.lists())
