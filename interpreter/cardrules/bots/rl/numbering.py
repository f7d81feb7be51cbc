"""Gives every move that a game can offer a number of its own."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import ceil, floor, isinf, prod

from cardrules.base import limits
from cardrules.bots.rl.bounds import UNKNOWN, Bounder, Bounds
from cardrules.bots.rl.card_by_card import FINISH, MORE, card_step
from cardrules.compiler.compiled import Compiled
from cardrules.ir import program as p
from cardrules.ir import types as t


def all_of(code: Compiled, type: t.Type) -> Sequence[object] | None:
    """Every value of a type, as a view shows them, unless there is no end to them."""
    match type.kind:
        case "card":
            return code.card_ids
        case "player":
            return range(code.players)
        case "team":
            return range(max(code.team_of) + 1)
        case "category":
            return code.deck.categories
        case "word":
            return code.program.words[type.name].distinct
        case "truth":
            return False, True
    return None


class Numbering:
    """The listed steps come first. Legal ones that are not listed take the spare numbers."""

    def __init__(self, code: Compiled, spare: int) -> None:
        self.listed: list[str] = []
        # By action, the listed values of its `any` amount.
        self.amounts: dict[str, list[int]] = {}
        bounder, program = Bounder(code), code.program
        actions = [action for name, action in program.actions.items() if name in program.reached]
        complete = True
        for action in actions:
            picks = [_choices(code, bounder, action, pick) for pick in action.picks]
            words = [choices for choices, _ in picks]
            fits = len(self.listed) + prod(map(len, words)) <= limits.LISTED_ACTIONS
            if fits:
                self.listed += (" ".join([action.name, *chosen]) for chosen in product(*words))
                if action.picks and action.picks[-1].is_amount:
                    self.amounts[action.name] = list(map(int, words[-1]))
            complete &= fits and all(is_all for _, is_all in picks)
        if any(pick.size for action in actions for pick in action.picks):
            self.listed += [*map(card_step, code.card_ids), FINISH]
        # The steps after which a move is still unfinished.
        self.partial = [text for text in self.listed if MORE in text and text != FINISH]
        self._numbers = {text: number for number, text in enumerate(self.listed)}
        self._spare = 0 if complete else spare
        # A space cannot be empty, even for a game that asks nobody anything.
        self.size = max(1, len(self.listed) + self._spare)

    def listed_number(self, step: str) -> int | None:
        return self._numbers.get(step)

    def of(self, legal: list[str]) -> dict[int, str]:
        """Every one of these steps, by its number."""
        numbered = {self._numbers[step]: step for step in legal if step in self._numbers}
        unlisted = [step for step in legal if step not in self._numbers]
        if len(unlisted) > self._spare:
            raise ValueError(
                f"{len(unlisted):,} legal moves, such as `{unlisted[0]}`, need a spare action, "
                f"and there are {self._spare:,}: raise `spare_actions`"
            )
        return numbered | dict(enumerate(unlisted, len(self.listed)))


def _choices(
    code: Compiled, bounder: Bounder, action: p.Routine, pick: p.Pick
) -> tuple[list[str], bool]:
    """The words that a pick can put in a move's text, and whether that is all of them."""
    if pick.size:
        return [MORE], True
    values = all_of(code, pick.variable.type)
    if values is not None:
        return [str(value + 1 if isinstance(value, int) else value) for value in values], True
    items = pick.items
    pieces = items.operands if isinstance(items, p.Operation) and items.name == "list" else [items]
    try:
        stretches = [_within_rows(code, action, pick, bounder.of(piece)) for piece in pieces]
    except RecursionError:
        stretches = [UNKNOWN]
    numbers: set[int] = set()
    is_all = True
    for low, high, whole in stretches:
        if high - low > limits.LISTED_NUMBERS:
            is_all, low = False, min(0, high) if isinf(low) else low
            most = limits.LISTED_NUMBERS if pick.is_amount else limits.LISTED_LOWEST
            high = min(high, low + most - 1)
        if low <= high:
            numbers.update(range(ceil(low), floor(high) + 1))
            is_all &= whole
    return list(map(str, sorted(numbers))), is_all


def _within_rows(code: Compiled, action: p.Routine, pick: p.Pick, bounds: Bounds) -> Bounds:
    """A number that says which zone of a row cards go to cannot lie outside that row."""
    for line in action.body:
        match line:
            case p.Move(zone=p.Zone(name=name, index=p.Local(variable=pick.variable))):
                row = code.zones.row[name] or 0
                return Bounds(max(bounds.low, 1), min(bounds.high, row), bounds.whole)
    return bounds
