"""The rules of `together`: no player's turn inside it may depend on, or disturb, another's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardrules.base.problems import Label, Problem, Span
from cardrules.base.tree import walk
from cardrules.facts.openness import Openness
from cardrules.facts.openness.facts import NAMED, TRACKED
from cardrules.facts.openness.findings import TogetherTurn
from cardrules.facts.openness.sources import Sources
from cardrules.facts.openness.terms import Term
from cardrules.ir import program as p

_AFTERWARDS = "do it before or after the `together` block"
_OWN = "use a zone or track that is `per player`, as `my.…`, and gather them after the block"


class _Breach(NamedTuple):
    span: Span
    what: str
    advice: str = _AFTERWARDS
    # Whether the rules may see to it that the player in question is the one who is acting.
    is_playable: bool = False


def together_problems(found: Openness) -> list[Problem]:
    problems: dict[object, Problem] = {}
    for turn in found.turns.values():
        labels = (Label(turn.line.span, "the players act at the same time here"),)
        breaches = [*_of_lines(turn), *_of_places(turn, found.sources)]
        for span, what, advice, is_playable in sorted(breaches, key=lambda x: x.is_playable):
            message = f"inside `together`, {what}"
            problem = Problem(
                "together", message, span, advice, labels=labels, is_playable=is_playable
            )
            problems.setdefault(span[:2], problem)
    return list(problems.values())


def _of_lines(turn: TogetherTurn) -> Iterator[_Breach]:
    for line in turn.lines.values():
        match line:
            case p.Assign(target=p.Local(variable=variable)) if variable in turn.shared:
                what = f"`{variable.name}` is shared by all the players, so cannot be changed"
                yield _Breach(line.span, what, _OWN)
            case p.Do(routine=p.Routine(kind="ending") as ending):
                what = f"the game cannot end, but `{ending.name}` is tested there"
                yield _Breach(line.span, what, "test it `after` the phase that holds the block")
            case p.Shuffle() | p.Deal():
                yield _Breach(line.span, "nothing can be shuffled or dealt")
            case p.Together():
                yield _Breach(line.span, "there cannot be another `together`", "drop this one")
            case p.Roll():
                yield _Breach(line.span, "nothing can be rolled")
    if leaving := next((node for node in walk(turn.line) if isinstance(node, p.Give)), None):
        what = "no player can leave the phase before the others have had their turn"
        yield _Breach(leaving.span, what, "use `if` to skip lines instead")


def _of_places(turn: TogetherTurn, sources: Sources) -> Iterator[_Breach]:
    def may_be_actor(owner: Term | None) -> bool:
        return not sources.is_another(owner, turn.actor)

    changed = {spot.name for (_, spot), is_own in turn.changes.items() if is_own}
    for span, spot in sorted(
        (key for key, is_own in turn.changes.items() if not is_own), key=lambda key: key[1].name
    ):
        if spot.name in (NAMED, TRACKED):
            what = "a player can move only their own cards, and these could be anywhere"
            advice = "take them from one of `my` zones, with `where`"
            yield _Breach(span, what, advice, spot.name == TRACKED)
        else:
            what = (
                f"a player can change only their own things, and this `{spot.name}` is not theirs"
            )
            yield _Breach(span, what, _OWN, may_be_actor(spot.owner))
    for (span, player), is_own in turn.asks.items():
        if not is_own:
            what = "one player's turn cannot ask another to choose"
            yield _Breach(span, what, _AFTERWARDS, may_be_actor(player))
    for span, spot in sources.reads_of_others.get(turn.actor, {}).items():
        if spot.name in changed:
            what = f"this reads another player's `{spot.name}`, which they change there"
            advice = "read it after the block, or keep what you need in a track before it"
            yield _Breach(span, what, advice, may_be_actor(spot.owner))
