"""What a value depends on that is not in plain view, and what has been told by a given line."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from cardrules.base.problems import Span
from cardrules.facts.openness.terms import Term
from cardrules.ir import program as p

# The name of a `Spot` for cards that are named outright, and for those that a track holds.
NAMED, TRACKED = "", "?"


class Group(NamedTuple):
    """Some players: all, one, a team, all but one or a team, those of a list, or each owner."""

    kind: Literal["all", "player", "team", "not player", "not team", "list", "owner"]
    term: Term | None = None


ALL, OWNER = Group("all"), Group("owner")


class Secret(NamedTuple):
    """Something that not everybody knows.

    A "read" is of a zone or a track. A "branch" is a read that decided which way play went, and
    an "actor" one that decided who acts. "lots" are a shuffled list, which the rules may tell.
    """

    # The zone or the track. It is empty for lots, and for rules that are too tangled to follow.
    name: str
    kind: Literal["read", "pick", "branch", "actor", "lots"] = "read"
    known_to: frozenset[Group] = frozenset()
    owner: Term | None = None
    # Where it was put in a variable, and whether that has been kept across a decision.
    stored_at: Span | None = None
    is_kept: bool = False


Secrets = frozenset[Secret]
NO_SECRETS: Secrets = frozenset()


class Spot(NamedTuple):
    """A zone or a track. An owner or an index of None could be any."""

    name: str
    owner: Term | None = None
    position: Term | None = None


class Dependencies(NamedTuple):
    secrets: Secrets = NO_SECRETS
    # Those that settle how long a list is, whether a value is nothing, or which zone is meant.
    size: Secrets = NO_SECRETS
    # Where its own cards were found, and where they may have been moved to since.
    lies_in: frozenset[Spot] = frozenset()
    strays: frozenset[Spot] = frozenset()
    # The picks of a move that it was worked out from.
    picks: frozenset[p.Variable] = frozenset()
    # Whether everybody can tell in which places its cards lie, and whether it is whole zones.
    by_place: bool = False
    is_whole: bool = False
    term: Term | None = None

    def either(self, other: Dependencies) -> Dependencies:
        if self == other:
            return self
        return Dependencies(
            self.secrets | other.secrets,
            self.size | other.size,
            self.lies_in | other.lies_in,
            self.strays | other.strays,
            self.picks | other.picks,
            self.by_place and other.by_place,
            False,
            self.term if self.term is other.term else None,
        )

    def settled_by(self, other: Dependencies) -> Dependencies:
        """This value, where `other` decides what it is."""
        if not (other.secrets or other.picks):
            return self
        return self._replace(
            secrets=self.secrets | other.secrets,
            size=self.size | other.secrets,
            picks=self.picks | other.picks,
            by_place=self.by_place and not other.secrets,
        )

    def with_each(self, **changes: object) -> Dependencies:
        """With a change to each of its secrets."""
        secrets, size = (
            frozenset(secret._replace(**changes) for secret in some)  # type: ignore[arg-type]
            for some in (self.secrets, self.size)
        )
        return self._replace(secrets=secrets, size=size)


PLAIN = Dependencies()
WORST = Dependencies(frozenset([Secret("")]), frozenset([Secret("")]), frozenset([Spot(TRACKED)]))


def decided_by(parts: Iterable[Dependencies]) -> Dependencies:
    secrets, picks = NO_SECRETS, frozenset[p.Variable]()
    for part in parts:
        secrets, picks = secrets | part.secrets, picks | part.picks
    return Dependencies(secrets, secrets, picks=picks)


class Fact(NamedTuple):
    """These players know this value. With a `when`, only if that test holds."""

    term: Term
    group: Group = ALL
    when: Term | None = None


@dataclass(frozen=True)
class Facts:
    """What holds at one line, on every way that leads there."""

    told: frozenset[Fact] = frozenset()
    # Zones whose sizes are secret until the next decision, and open tracks that hide a card.
    veiled: frozenset[str] = frozenset()
    is_among: bool = False
    # The acting player, inside `together`.
    actor: Term | None = None

    @cached_property
    def _groups(self) -> dict[Term | None, list[Group]]:
        groups: dict[Term | None, list[Group]] = {}
        for term, group, when in self.told:
            if when is None:
                groups.setdefault(term, []).append(group)
        return groups

    def who_knows(self, term: Term | None) -> list[Group]:
        return self._groups.get(term, [])


NO_FACTS = Facts()
