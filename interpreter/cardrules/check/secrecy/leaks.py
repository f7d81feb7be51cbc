"""Words each place where a secret would be told, or is kept while somebody chooses."""

from __future__ import annotations

from typing import Literal

from cardrules.base.problems import Label, Problem, Span
from cardrules.base.tree import Placed, walk
from cardrules.facts.lines import reach
from cardrules.facts.openness import Openness
from cardrules.facts.openness.findings import Exposure, Use
from cardrules.facts.openness.sources import holds_cards
from cardrules.ir import program as p
from cardrules.ir import types as t

_OWN = "read only what that player sees; test the rest after the move, or first `point out` a fact"
_FACT = "tell just the fact, with `point out` or a track; or `say … to` those who can see it"
_TRACK = "`show` the track first, or `say … to` those who see it"
_WORDING: dict[Use | Literal["effect"], tuple[str, str, str]] = {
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
    "effect": (
        "hidden-card",
        "everybody sees what an effect or a choice is given, but this comes from {zone}",
        "`show` the card first, or move it to a zone that everybody sees",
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


def leak_problems(program: p.Program, found: Openness) -> list[Problem]:
    # What comes out of the checker's own tracks was reported where it went in.
    own = {name for name, slot in program.tracks.items() if slot.is_internal}
    exposures = (each for each in found.exposures.values() if each.secret.name not in own)
    return [_problem(program, exposure) for exposure in exposures]


def _problem(program: p.Program, exposure: Exposure) -> Problem:
    use, value, secret, is_blatant = exposure
    code, message, advice = _WORDING["effect" if _is_carried(program, value) else use]
    slot = program.zones.get(secret.name) or program.tracks.get(secret.name)
    is_track = secret.name in program.tracks
    if is_track:
        message = message.replace("hidden cards in", "the secret track")
    if use == "say" and not holds_cards(value.type):
        advice = _TRACK if is_track else _FACT
    labels = [Label(slot.span, _sight(slot.visibility, is_track))] if slot else []
    if cause := secret.stored_at or _define_in(value):
        labels += [Label(cause, "this makes it secret")] * (cause[:2] != value.span[:2])
    what = f"`{secret.name}`" if slot else "lots" if secret.kind == "lots" else "something"
    stops = (
        is_blatant and use in ("pick", "guard") and not any(map(_has_always_loaded, reach(value)))
    )
    message = message.format(zone=what)
    return Problem(code, message, value.span, advice, labels=tuple(labels), is_playable=not stops)


def _is_carried(program: p.Program, value: p.Value) -> bool:
    """Whether it is put in a track that the author did not write."""
    lines = (node for routine in program.routines for node in walk(*routine.body))
    places = (x.target for x in lines if isinstance(x, p.Assign) and x.value is value)
    return any(isinstance(x, p.Track) and program.tracks[x.name].is_internal for x in places)


def _define_in(value: p.Value) -> Span | None:
    uses = (node.routine for node in walk(value) if isinstance(node, p.Use))
    return next((define.span for define in uses if "table" in define.needs), None)


def _has_always_loaded(part: Placed) -> bool:
    """Stored guards may read hidden cards through `any(TEST for …)` or `count(cards - card)`."""
    if isinstance(part, p.Operation):
        return part.name in ("without", "without_one")
    return isinstance(part, p.Each) and part.variable.type == t.TRUTH


def _sight(visibility: p.Visibility, is_track: bool) -> str:
    if visibility.is_public:
        return "a hidden card can be put in this track"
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
