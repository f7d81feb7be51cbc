"""Says, in the rules' own words, why an action cannot be made with what has been selected."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from cardrules.base.limits import STEPS
from cardrules.compiler.queries import function_of
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import IllegalMove
from cardrules.table.spots import Spot, Spots, is_card
from cardrules.wording.move_text import move_of
from cardrules.wording.narration import Narrator

# The most ways of filling in an action's other picks that are tried.
MOST_TRIED = 20


def items_of(state: State, action: p.Routine, values: Sequence[Any]) -> list[Any]:
    """All that the next pick after these is made from, legal or not. Of an amount, its least."""
    pick = action.picks[len(values)]
    found = _work_out(state, action, values, pick.ends[0] if pick.is_amount else pick.items)
    return [] if found is None else [found] if pick.is_amount else list(dict.fromkeys(found))


def _work_out(state: State, action: p.Routine, values: Sequence[Any], part: p.Value) -> Any:
    """A part of the next pick. None if the rules meet a fault there, as play itself may never."""
    function, state.fuel = (
        function_of(state.code, part, *action.parameters[: len(values) + 1]),
        STEPS,
    )
    try:
        return function(state, state.zones, state.values, state.to_move, *values)
    except CAUGHT:
        return None


def why_not(state: State, action: p.Routine, chosen: Sequence[Spot], narrator: Narrator) -> str:
    """The commonest reason, however its other picks are made.

    With no card selected, a reason that depends on the card would mislead, so there is none.
    """
    reasons: Counter[str] = Counter()
    needs_a_card = any("card" in x.kind for x in action.picks) and not any(map(is_card, chosen))
    for values in islice(_completions(state, action, [], list(chosen)), MOST_TRIED):
        try:
            move_of(state, action, values, narrator)
        except IllegalMove as refusal:
            reasons[str(refusal)] += 1
        if needs_a_card and len(reasons) > 1:
            return ""
    return max(reasons, key=reasons.__getitem__, default="")


def _completions(
    state: State, action: p.Routine, values: list[Any], chosen: list[Spot]
) -> Iterator[list[Any]]:
    """Values for every pick, which use up as much of the selection as they can."""
    if len(values) == len(action.picks):
        yield values
        return
    spots, pick = Spots(state.code, state.to_move or 0), action.picks[len(values)]
    items = items_of(state, action, values)
    cards = [card for spot in chosen if (card := spots.card_at(spot)) is not None]
    if pick.size:
        size = max(int(_work_out(state, action, values, pick.ends[0]) or 0), 1)
        yield from ([*values, x] for x in ([cards] if cards else [items[:size], items[-size:]]))
        return
    by_spot = {spots.of(action, [*values, item])[-1]: item for item in items}
    selected = next((spot for spot in chosen if spot in by_spot), None)
    if selected:
        items = [by_spot[selected]]
    elif cards and [each.kind for each in action.picks].count("card") == 1 and pick.kind == "card":
        items = cards[:1]
    elif cards and action.picks[-1].size:
        items = [x for x in items if cards[0] in items_of(state, action, [*values, x])] or items
    for item in items:
        yield from _completions(
            state, action, [*values, item], [x for x in chosen if x != selected]
        )
