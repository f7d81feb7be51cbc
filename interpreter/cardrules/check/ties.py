"""Finds `the(best …)` over cards that the deck shows can be level. Playouts look for other ties."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from cardrules.base.problems import Problem
from cardrules.base.tree import Placed, walk
from cardrules.check.checked import Checked
from cardrules.ir import program as p
from cardrules.ir import types as t


def tie_problems(program: Checked) -> Iterator[Problem]:
    everything = [node for routine in program.routines for node in walk(*routine.trees())]
    # Where cards are sorted out, those that would be level may never meet.
    if program.deck_test or any(_sorts_cards_out(node) for node in everything):
        return
    rankings = {node.span: node for node in everything if isinstance(node, p.Ranked)}
    written = Counter(map(repr, rankings.values()))
    chosen = {
        node.span: best
        for node in everything
        if isinstance(node, p.Operation) and node.name == "the"
        if isinstance(best := node.operands[0], p.Ranked) and best.verb == "best"
        # If it is written twice, the other is likely to be a test for a tie.
        if written[repr(best)] == 1
    }
    for span, best in chosen.items():
        if pair := _level_cards(program, best):
            message = f"`the` needs exactly one, but `{pair[0]}` and `{pair[1]}` would be level"
            advice = "settle it with another key, such as `then first`, or keep all that are level"
            yield Problem("unsettled-tie", message, span, advice, "warning")


def _sorts_cards_out(node: Placed) -> bool:
    return isinstance(node, p.Move) and isinstance(node.cards, p.Each)


def _level_cards(program: Checked, best: p.Ranked) -> tuple[str, str] | None:
    is_seats = isinstance(best.items, p.Operation) and best.items.name in ("players", "everyone")
    if not (isinstance(best.items, p.Zone) or is_seats):
        return None
    columns: set[str] = set()
    for key in best.keys:
        if not (key.value and _reads_one_card(key.value, best.variable)):
            return None
        if not _gather(program, key.value, columns):
            return None
    first: dict[tuple[object, ...], str] = {}
    for card in program.deck.cards:
        twin = first.setdefault(tuple(card.values[name] for name in sorted(columns)), card.id)
        if twin != card.id:
            return twin, card.id
    return None


def _reads_one_card(key: p.Value, item: p.Variable) -> bool:
    """Whether the key is a field of the item, or of the top card of one of the item's zones."""
    match key.card if isinstance(key, p.Field | p.Score) else None:
        case p.Local(variable=variable):
            return variable is item
        case p.Operation(name="top", operands=(p.Zone(owner=p.Local(variable=variable)),)):
            return variable is item
    return False


def _gather(program: Checked, field: p.Value, columns: set[str]) -> bool:
    """Adds the deck's columns that settle a field. False if more than they do."""
    if isinstance(field, p.Score) and isinstance(field.category, p.Constant):
        columns.add(str(field.category.value))
        return True
    if not isinstance(field, p.Field):
        return False
    worked_out = program.columns.get(field.name)
    if worked_out is None or worked_out.value is None:
        columns.add(field.name)
        return True
    parts = list(walk(worked_out.value))
    fields = [part for part in parts if isinstance(part, p.Field)]
    cards = [part for part in parts if isinstance(part, p.Value) and part.type == t.CARD]
    return len(cards) == len(fields) and all(
        each.name not in program.columns and _gather(program, each, columns) for each in fields
    )
