"""A match as plain data, and the loop that plays it from one decision to the next."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

from cardrules.base.chain import EMPTY, Chain
from cardrules.base.decimals import plain
from cardrules.base.limits import STEPS
from cardrules.base.masks import mask_of
from cardrules.base.problems import Label, Problem, RulesError, Span, listed
from cardrules.compiler.compiled import Compiled
from cardrules.compiler.python import Function
from cardrules.compiler.queries import function_of, refuser
from cardrules.ir import program as p
from cardrules.runtime.faults import CAUGHT, Fault, problem_from
from cardrules.runtime.moves import Move, OpenPick
from cardrules.runtime.table import Halt
from cardrules.runtime.values import Meter
from cardrules.runtime.watcher import Watcher

Stack = tuple[tuple[int, ...], ...]
History = Chain[Move]


class Origin(NamedTuple):
    """Where the moves are replayed from: the seed, or for a sample, the cards as it dealt them."""

    seed: int
    stack: Stack = ()
    # A seat's `belief.Position`, and the zones that were dealt to fit it.
    dealt: tuple[Any, list[list[int]]] | None = None
    rolls: tuple[Any, ...] = ()


class State(Meter):
    __slots__ = (
        "code",
        "fault",
        "history",
        "in_playout",
        "legal",
        "origin",
        "outcome",
        "partial",
        "rolls",
        "seed",
        "shadow",
        "shuffles",
        "stack",
        "step",
        "stops_at_shuffle",
        "to_move",
        "values",
        "watcher",
        "winners",
        "zones",
    )

    def __init__(self, code: Compiled, origin: Origin) -> None:
        """The table before play starts."""
        self.code, self.origin = code, origin
        self.step = code.first_step
        self.zones = list(map(list.copy, code.first_zones))
        self.values = code.blank[:]
        self.seed: int | str = origin.seed
        self.stack, self.shuffles = origin.stack, 0
        # What an example says that the next dice will show.
        self.rolls: tuple[Any, ...] = ()
        self.to_move: int | None = None
        self.legal: list[Move] | None = None
        # The open picks that `legal` does not list in full, by their action and earlier
        # picks: whether that is because the search gave up.
        self.partial: dict[tuple[p.Routine, tuple[Any, ...]], bool] = {}
        # Set for each listing of moves, which reads it.
        self.in_playout = False
        self.history: History = EMPTY
        self.winners: list[int] = []
        self.outcome: str | None = None
        self.fault: Problem | None = None
        self.fuel = STEPS
        # Set by a bot that looks no further. When play stops there, nobody is to move.
        self.stops_at_shuffle = False
        self.watcher: Watcher | None = None
        # The watcher of a copy, perhaps some moves behind. It is shared, so never changed.
        self.shadow: Watcher | None = None

    def fix_rolls(self, rolls: tuple[Any, ...]) -> None:
        """Before any move, so that a replay rolls the same."""
        self.rolls, self.origin = rolls, self.origin._replace(rolls=rolls)

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.zones = list(map(list.copy, self.zones))
        twin.values = self.values[:]
        twin.code = self.code
        twin.origin = self.origin
        twin.step = self.step
        twin.seed = self.seed
        twin.stack = self.stack
        twin.rolls = self.rolls
        twin.shuffles = self.shuffles
        twin.to_move = self.to_move
        twin.legal = self.legal
        twin.partial = self.partial
        twin.in_playout = False
        twin.history = self.history
        twin.winners = self.winners
        twin.outcome = self.outcome
        twin.fault = self.fault
        twin.fuel = STEPS
        twin.stops_at_shuffle = self.stops_at_shuffle
        twin.watcher = None
        twin.shadow = self.shadow
        return twin

    def moves(self) -> list[Move]:
        """The legal moves; of a large choice, only some. The list is shared: do not change it."""
        legal = self.legal
        if legal is None:
            if self.to_move is None:
                if self.fault:
                    raise RulesError([self.fault])
                return []
            self.partial = {}
            legal = self.legal = self.list_moves(False)
        return legal

    def list_moves(self, in_playout: bool) -> list[Move]:
        """Afresh. A playout is given only a fair few of the ways to pick several cards."""
        self.fuel, self.in_playout = STEPS, in_playout
        try:
            legal: list[Move] = self.code.offers[self.step](
                self, self.zones, self.values, self.to_move
            )
        except CAUGHT as error:
            self.fail(error)
        return legal or self._stuck()

    def play(self, move: Move) -> None:
        """Makes a legal move, and plays on to the next decision."""
        self.history = self.history.plus(move)
        me, zones, values = self.to_move, self.zones, self.values
        runnable = self.code.watched() if self.watcher else self.code.plain
        self.legal = self.to_move = None
        self.fuel, steps = STEPS, runnable.steps
        try:
            step = runnable.performers[move.routine](self, zones, values, me, move.values)
            while step:
                step = steps[step](self, zones, values)
        except Halt:
            pass
        except CAUGHT as error:
            self.fail(error)

    def run(self, step: int) -> None:
        """Plays from a step to the next decision."""
        steps = (self.code.watched() if self.watcher else self.code.plain).steps
        self.legal = self.to_move = None
        self.fuel = STEPS
        try:
            while step:
                step = steps[step](self, self.zones, self.values)
        except Halt:
            pass
        except CAUGHT as error:
            self.fail(error)

    def open_picks(self) -> list[OpenPick]:
        """Each pick of several cards or of an amount that some legal move may end with."""
        starts = dict.fromkeys(
            (move.routine, move.values[:-1])
            for move in self.moves()
            if move.values and move.routine.picks[-1].is_open
        )
        return [self._open_pick(*start) for start in starts | self.partial]

    def _open_pick(self, action: p.Routine, values: tuple[Any, ...]) -> OpenPick:
        def work_out(value: p.Value) -> Any:
            function = function_of(self.code, value, *action.parameters[:-1])
            return self._call(function, value.span, self.values, self.to_move, *values)

        pick = action.picks[-1]
        fewest, most = map(work_out, pick.ends)
        is_listed = (action, values) not in self.partial
        if pick.is_amount:
            return OpenPick(action, values, "amount", [], fewest, most, is_listed)
        items = list(dict.fromkeys(work_out(pick.items)))
        sizes = max(fewest, 0), min(most, len(items))
        return OpenPick(action, values, "cards", items, *sizes, is_listed)

    def tips(self, move: Move) -> list[tuple[p.Text, list[Any]]]:
        """The tips that favour a legal move, each with the values for its text."""
        action, table = move.routine, (self, self.zones, self.values, self.to_move)
        picked = [list(value) if type(value) is tuple else value for value in move.values]
        found = []
        for tip, holds in zip(action.tips, self.code.tips.get(action, ()), strict=False):
            self.fuel = STEPS
            # A tip that is at fault is no cause to end a game.
            with suppress(*CAUGHT):
                if holds(*table, *picked):
                    words = function_of(self.code, tip.reason, *action.parameters)
                    found.append((tip.reason, words(*table, *picked)))
        return found

    def wild(self) -> int:
        """The mask of the cards that melds take as wild now."""
        return mask_of(self.ask(self.code.program.wild)) if self.code.program.wild else 0

    def fail(self, error: BaseException) -> NoReturn:
        """After a fault in the rules, the match cannot go on."""
        decision = self.code.decisions.get(self.step)
        span = decision.span if decision else self.code.program.span
        replay = {
            "players": self.code.players,
            "seed": self.origin.seed,
            "moves": self.move_texts(),
        }
        self.fault = replace(problem_from(self.code.program, error, span), replay=replay)
        self.to_move = self.legal = None
        raise RulesError([self.fault]) from None

    def _stuck(self) -> NoReturn:
        seat = (self.to_move or 0) + 1
        actions = self.code.decisions[self.step].actions
        names = listed(action.name for action in actions)
        message = f"player {seat} must choose {names or 'a move'}, but has no legal move"
        advice = "offer something that is always possible, such as a pass, or test with `can` first"
        labels = [
            Label(guard, "this rules a move out")
            for action in actions
            for guard in self._guards_in_the_way(action)
        ]
        self.fail(Fault("no-legal-move", message, advice, *labels))

    def _guards_in_the_way(self, action: p.Routine) -> list[Span]:
        """Those that refuse some move. An action with several picks has too many moves to try."""
        code, table = self.code, (self, self.zones, self.values, self.to_move)
        refuse, reasons = refuser(code, action), []
        with suppress(*CAUGHT):
            if not action.picks:
                reasons = [refuse(*table)[0]]
            elif len(action.picks) == 1 and not action.picks[0].is_open:
                items = function_of(code, action.picks[0].items, action.parameters[0])(*table)
                reasons = [refuse(*table, item)[0] for item in items]
        return [test.span for test, text in action.guards if any(text is r for r in reasons)]

    def moves_since(self, earlier: History = EMPTY) -> list[Move]:
        return self.history.since(len(earlier))

    def move_texts(self) -> list[str]:
        return list(map(str, self.moves_since()))

    def ask(self, value: p.Value | p.Text, me: p.Variable | None = None, seat: int = 0) -> Any:
        """Works a value out for the whole table, even from inside `among`."""
        if me is None:
            return self._call(function_of(self.code, value), value.span, self._widened())
        return self._call(function_of(self.code, value, me), value.span, self._widened(), seat)

    def _widened(self) -> list[Any]:
        code, values = self.code, self.values
        return values if len(values[0]) == code.players else [code.everyone, *values[1:]]

    def _call(self, function: Function, span: Span, values: list[Any], *arguments: Any) -> Any:
        self.fuel = STEPS
        try:
            return function(self, self.zones, values, *arguments)
        except CAUGHT as error:
            raise RulesError([problem_from(self.code.program, error, span)]) from None

    def _formula(self, formula: Function | None, seat: int) -> Any:
        if formula is None:
            return int(seat in self.winners)
        return self._call(formula, self.code.program.span, self._widened(), seat) or 0

    def exact_scores(self) -> list[Any]:
        """By the file's `scores`; with none, 1 for each winner."""
        return [self._formula(self.code.scores, seat) for seat in self.code.everyone]

    def scores(self) -> list[Any]:
        return list(map(plain, self.exact_scores()))

    def aim(self, seat: int) -> Any:
        """How well the seat stands, by the file's `aim`; with none, its score."""
        return plain(self._formula(self.code.aim or self.code.scores, seat))
