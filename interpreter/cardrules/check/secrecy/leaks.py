"""Collects the places where a secret is used, and words them as problems."""

from __future__ import annotations

from typing import Literal, NamedTuple

from cardrules.base.problems import Label, Problem, Span
from cardrules.check.secrecy.tracing import NO_READS, Read, Reads
from cardrules.ir import program as p

Use = Literal["pick", "guard", "refusal", "status", "tip", "say", "point", "track", "let", "loop"]

_OWN = "read only what that player sees; test the rest after the move, or first `point out` a fact"
_FACT = "tell just the fact, with `point out` or a track; or `say … to` those who can see it"
_TRACK = "`show` the track first, or `say … to` those who see it"
_WORDING: dict[Use, tuple[str, str, str]] = {
    "pick": (
        "hidden-card",
        "this list of choices reads {zone}, which the player who chooses cannot see",
        f"{_OWN}; to take a card unseen, move `top(…)` of the zone",
    ),
    "guard": (
        "hidden-card",
        "this guard reads {zone}, which the player who chooses cannot see",
        _OWN,
    ),
    "refusal": (
        "hidden-card",
        "this reason reads {zone}, which the refused player cannot see",
        _OWN,
    ),
    "status": (
        "hidden-card",
        "this status reads {zone}, which the player to move cannot see",
        _OWN,
    ),
    "tip": (
        "hidden-card",
        "this tip reads {zone}, which the player who chooses cannot see",
        "a tip may read only what that player sees",
    ),
    "point": (
        "hidden-card",
        "this test reads {zone}, which those who are told cannot see",
        "test each card against something that they know, such as a pick or a track",
    ),
    "say": (
        "hidden-card",
        "this reads {zone}, which not everybody can see",
        "`show` the cards first, say it once they are face up, or `say … to` those who see them",
    ),
    "track": (
        "hidden-card",
        "everybody sees a track, but this puts a card from {zone} in one",
        "`show` the card first, or keep it secret in a zone of its own",
    ),
    "let": (
        "kept-secret",
        "this was worked out from hidden cards in {zone}, and is still used after a `choose`",
        "work it out again here, keep it in a track for all to see, or move the cards to a zone",
    ),
    "loop": (
        "kept-secret",
        "this list is worked out from hidden cards in {zone}, and is kept across a `choose`",
        "loop over something that all can see, and test the cards with `if` inside the loop",
    ),
}


class Suspect(NamedTuple):
    use: Use
    span: Span
    # Whether it would name cards, rather than a fact about them.
    is_cards: bool


class Leaks:
    def __init__(self, program: p.Program) -> None:
        self._program = program
        self._suspects: dict[Suspect, set[tuple[Read, bool]]] = {}
        # Players remember, so a face-down zone is secret only if something secret gets into it.
        self._filled: set[str] = set()
        self._mixed = {name for name in program.zones if self._zone(name).starts_full}
        # Zones that can hold a card which even their owner does not know.
        self._foreign: set[str] = set()
        self._feeds: dict[str, set[str]] = {}
        # The first line that can put an unseen card in each zone, and those behind each suspect.
        self._spoilt: dict[str, Span] = {}
        self._causes: dict[Suspect, Span] = {}

    def _zone(self, name: str) -> p.Slot:
        return self._program.zones.get(name) or self._program.tracks[name]

    def suspect(
        self,
        use: Use,
        span: Span,
        secrets: Reads,
        own: Reads = NO_READS,
        cause: Span | None = None,
        is_cards: bool = False,
    ) -> None:
        """`own` secrets lie in a zone of the player who is told. They were read at `cause`."""
        suspect = Suspect(use, span, is_cards)
        for read in secrets:
            self._suspects.setdefault(suspect, set()).add((read, read in own))
            if cause and cause[:2] != span[:2]:
                self._causes.setdefault(suspect, cause)

    def mix(self, zone: str, span: Span) -> None:
        self._spoilt.setdefault(zone, span)
        self._mixed.add(zone)
        self._foreign.add(zone)

    def fill(self, zone: str, secrets: Reads, owner_knows: bool, span: Span) -> None:
        self._filled.add(zone)
        if not owner_knows:
            self._foreign.add(zone)
        for read in secrets:
            self._spoilt.setdefault(zone, span)
            self._feeds.setdefault(read.zone, set()).add(zone)
            if read.pick:
                self._mixed |= {zone, read.zone}

    def _secret_zones(self) -> set[str]:
        found = self._mixed | (self._program.zones.keys() - self._filled)
        found |= self._program.tracks.keys()
        waiting = list(found)
        while waiting:
            fed = self._feeds.get(waiting.pop(), set()) - found
            found |= fed
            waiting += fed
        return found

    def problems(self) -> list[Problem]:
        zones, problems = self._secret_zones(), []
        remembered = self._filled - self._foreign
        for suspect, suspects in self._suspects.items():
            reads = [read for read, is_own in suspects if not (is_own and read.zone in remembered)]
            if names := [read.zone for read in reads if read.pick or read.zone in zones]:
                problems.append(self._problem(suspect, self._zone(min(names))))
        return problems

    def _problem(self, suspect: Suspect, slot: p.Slot) -> Problem:
        code, message, advice = _WORDING[suspect.use]
        is_track = slot.name in self._program.tracks
        if is_track:
            message = message.replace("hidden cards in", "the secret track")
        if suspect.use == "say" and not suspect.is_cards:
            advice = _TRACK if is_track else _FACT
        labels = [Label(slot.span, _sight(slot.visibility, is_track))]
        if cause := self._causes.get(suspect):
            labels.append(Label(cause, "this makes it secret"))
        elif slot.visibility.audience == "nobody" and not slot.starts_full:
            spoilt = self._spoilt.get(slot.name)
            labels += [Label(spoilt, "this makes its cards secret")] if spoilt else []
        message = message.format(zone=f"`{slot.name}`")
        return Problem(code, message, suspect.span, advice, labels=tuple(labels))


def _sight(visibility: p.Visibility, is_track: bool) -> str:
    if visibility.top_only:
        whose = {"owner": ", by its owner", "team": ", by its team", "others": ", by the others"}
        return "only the top card is seen" + whose.get(visibility.audience, "")
    who = {
        "nobody": "nobody sees",
        "team": "only the owner's team sees",
        "others": "the owner does not see",
    }
    what = "this track" if is_track else "these cards"
    return f"{who.get(visibility.audience, 'only the owner sees')} {what}"
