"""Runs the `example` blocks of a rule file."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, assert_never, cast

from cardrules.analysis.example_causes import LastChanges, with_causes
from cardrules.api.rulebook import Rulebook
from cardrules.base.decimals import exact
from cardrules.base.problems import Label, Problem, RulesError, Span, refusal
from cardrules.check.checked import Checked
from cardrules.compiler.queries import function_of
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.loading.files import Files
from cardrules.runtime.faults import blaming
from cardrules.runtime.moves import IllegalMove
from cardrules.runtime.watcher import Watcher
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator

_COMPARISONS = ("is", "is not", "above", "below", "at least", "at most", "in", "not in")


class Examples:
    """`program` must have been checked with its examples and its own deck."""

    def __init__(self, program: Checked, files: Files) -> None:
        self.program, self.files = program, files
        # The actions made and the endings reached so far.
        self.reached: set[str] = set()
        self._rulebooks: dict[object, Rulebook] = {}

    def run(self, example: p.Example) -> Problem | None:
        """The first thing that goes wrong, if anything does."""
        try:
            self._play(example)
        except RulesError as error:
            problem, label = error.problems[0], Label(example.span, "in this example")
            if problem.code == "example-failed":
                problem = self._with_causes(problem, example)
            return replace(problem, labels=(*problem.labels, label), replay=None)
        return None

    def start(self, example: p.Example, watcher: Watcher | None = None) -> tuple[Rulebook, State]:
        """The table before the example's first line."""
        rulebook, state = self._set_out(example)
        state.fix_rolls(tuple(map(exact, example.rolls)))
        state.watcher = watcher
        if not any(isinstance(step, p.Do) for step in example.steps):
            state.run(state.step)
        return rulebook, state

    @staticmethod
    def take(state: State, step: p.Given | p.Expect | p.Do | p.Make | p.Refused) -> None:
        match step:
            case p.Given():
                _give(state, step)
            case p.Do():
                state.run(state.code.entries[step.span])
            case p.Expect():
                _expect(state, step.test)
            case p.Make():
                _move(state, step)
            case p.Refused():
                _refused(state, step)
            case _:
                assert_never(step)

    def _play(self, example: p.Example) -> None:
        _, state = self.start(example)
        for step in example.steps:
            self.take(state, step)
        self.reached.update(move.action for move in state.moves_since())
        self.reached.update(filter(None, [state.outcome]))

    def _with_causes(self, problem: Problem, example: p.Example) -> Problem:
        """Plays the example again, noting which rules bear on the line that fails."""
        changes, step = LastChanges(), None
        with suppress(RulesError):
            _, state = self.start(example, cast(Watcher, changes))
            for step in example.steps:
                self.take(state, step)
        if isinstance(step, p.Expect | p.Make | p.Refused):
            return with_causes(problem, example, step, state, changes)
        return problem

    def _set_out(self, example: p.Example) -> tuple[Rulebook, State]:
        key = _table_of(example)
        if key not in self._rulebooks:
            alike = (each for each in self.program.examples if _table_of(each) == key)
            entries = [step for each in alike for step in each.steps if isinstance(step, p.Do)]
            self._rulebooks[key] = Rulebook(
                self.program, self.files, example.options, None, example.deck, entries
            )
        rulebook = self._rulebooks[key]
        try:
            players = example.players or rulebook.fewest_players
            return rulebook, rulebook.set_out(players, 0, example.stack)
        except ValueError as error:
            raise _failure(str(error), example.span, "stack only cards of this deck") from None


def _table_of(example: p.Example) -> object:
    """Examples with the same options and cards share one compiled game."""
    return frozenset(example.options.items()), example.deck and repr(example.deck.cards)


def _failure(
    message: str, span: Span, advice: str = "mend the rules, or else the example"
) -> RulesError:
    return refusal("example-failed", message, span, advice)


def _value(state: State, value: p.Value) -> Any:
    """Unlike an ending, an example sees only those who are playing just now as `players`."""
    with blaming(state.code.program, value.span):
        return function_of(state.code, value)(state, state.zones, state.values)


def _give(state: State, step: p.Given) -> None:
    target, value = step.target, _value(state, step.value)
    state.legal = None
    if isinstance(target, p.Track):
        state.values[_track_number(state, target)] = value[:] if isinstance(value, list) else value
        return
    is_top = isinstance(target, p.Operation) and target.name == "top"
    place = target.operands[0] if is_top and isinstance(target, p.Operation) else target
    cards = list(dict.fromkeys([value] if is_top else value))
    if None in cards or (isinstance(step.value, p.NamedCards) and len(cards) < len(step.value.ids)):
        raise _failure(
            "this deck leaves out a card that is named here", step.value.span, "name another"
        )
    zone = _value(state, place)
    kept = [card for card in zone[1:] if card not in cards] if is_top else []
    displaced = [card for card in zone if card not in cards and card not in kept]
    if is_top and cards[0] in zone[1:]:
        kept, displaced = [zone[0] if card == cards[0] else card for card in zone[1:]], []
    for other in state.zones:
        for card in [card for card in other if card in cards] if other is not zone else ():
            at = other.index(card)
            other[at : at + 1] = [displaced.pop()] if displaced else []
    zone[:] = cards + kept
    state.zones.append(displaced)
    for other, named in zip(state.zones, state.code.zones.places, strict=False):
        if order := state.code.order(named.slot.type):
            other.sort(key=order)


def _track_number(state: State, track: p.Track) -> int:
    _value(state, track)
    shelf = state.code.tracks
    owner = _value(state, track.owner) if track.owner else 0
    position = int(_value(state, track.index)) - 1 if track.index else 0
    number: int = shelf.start[track.name] + owner * (shelf.row[track.name] or 1) + position
    return number


def _shown(state: State, value: p.Value) -> str:
    found = _value(state, value)
    if value.type.plain in (t.CARD, t.CARDS) and found not in (None, []):
        cards = found if isinstance(found, list) else [found]
        return (
            '"'
            + " ".join("nothing" if card is None else state.code.card_ids[card] for card in cards)
            + '"'
        )
    return Narrator(state.code).value(value.type, found)


def _expect(state: State, test: p.Value) -> None:
    if _value(state, test):
        return
    if isinstance(test, p.Operation) and test.name == "and":
        for operand in test.operands:
            _expect(state, operand)
    if isinstance(test, p.Operation) and test.name in _COMPARISONS:
        left, right = test.operands
        relation = {"is": "", "is not": "anything but "}.get(test.name, test.name + " ")
        message = f"expected `{left.span.text}` to be {relation}{_shown(state, right)}"
        raise _failure(f"{message}, but it is {_shown(state, left)}", test.span)
    raise _failure("expected this to be so, but it is not", test.span)


def _move(state: State, move: p.Make) -> None:
    if state.to_move is None:
        raise _failure(f"expected `{move.move}` to be allowed, but nobody is to move", move.span)
    try:
        state.play(legal_move(state, move.move, Narrator(state.code)))
    except IllegalMove as error:
        message = (
            f"expected `{move.move}` to be allowed, but player {state.to_move + 1} is told: {error}"
        )
        raise _failure(message, move.span) from None


def _refused(state: State, step: p.Refused) -> None:
    text = step.move
    # Otherwise a misspelt move would pass for a refusal.
    action, *words = text.split() or [""]
    known = state.code.program.actions.get(action)
    kinds = [pick.kind for pick in known.picks] if known else []
    if kinds[-1:] == ["cards"]:
        kinds[-1:] = ["card"] * (len(words) - len(kinds) + 1)
    cards = {word for kind, word in zip(kinds, words, strict=False) if kind == "card"}
    if not known or len(words) != len(kinds) or cards - set(state.code.card_ids):
        raise _failure(f"`{text}` is no move of this game", step.span, "check its spelling")
    try:
        legal_move(state, text, Narrator(state.code))
    except IllegalMove as error:
        if step.because and step.because not in str(error):
            message = f'expected the reason to say "{step.because}", but it is "{error}"'
            raise _failure(message, step.because_span) from None
    else:
        raise _failure(f"expected `{text}` to be refused, but it is allowed", step.span)
