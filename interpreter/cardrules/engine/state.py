"""A match as plain data, and the loop that plays it from one decision to the next."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from cardrules.check import program as p
from cardrules.engine.faults import CAUGHT, Fault
from cardrules.engine.moves import Move
from cardrules.engine.verbs import Halt
from cardrules.limits import STEPS
from cardrules.problems import Label, Problem, RulesError, Span, listed

if TYPE_CHECKING:
    from cardrules.engine.belief import Position
    from cardrules.engine.lower.code import Code
    from cardrules.engine.watching import Watcher

Stack = tuple[tuple[int, ...], ...]
# The earlier moves and the last one, so that a copy shares them however long the game is.
History = tuple["History", Move] | None


class Origin(NamedTuple):
    """Where the moves are replayed from: the seed, or for a sample, the cards as it dealt them."""

    seed: int
    stack: Stack = ()
    dealt: tuple[Position, list[list[int]]] | None = None


class State:
    __slots__ = (
        "code",
        "fault",
        "fuel",
        "history",
        "legal",
        "origin",
        "outcome",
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

    def __init__(self, code: Code, origin: Origin) -> None:
        """The table before play starts."""
        self.code, self.origin = code, origin
        self.step = code.first_step
        self.zones = list(map(list.copy, code.first_zones))
        self.values = code.blank[:]
        self.seed: int | str = origin.seed
        self.stack, self.shuffles = origin.stack, 0
        self.to_move: int | None = None
        self.legal: list[Move] | None = None
        self.history: History = None
        self.winners: list[int] = []
        self.outcome: str | None = None
        self.fault: Problem | None = None
        self.fuel = STEPS
        # Set by a bot that looks no further. When play stops there, nobody is to move.
        self.stops_at_shuffle = False
        self.watcher: Watcher | None = None
        # The same match with a watcher, perhaps some moves behind. It is shared, so never changed.
        self.shadow: State | None = None

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.zones = list(map(list.copy, self.zones))
        twin.values = self.values[:]
        twin.code = self.code
        twin.origin = self.origin
        twin.step = self.step
        twin.seed = self.seed
        twin.stack = self.stack
        twin.shuffles = self.shuffles
        twin.to_move = self.to_move
        twin.legal = self.legal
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
        """The legal moves. The list is shared: do not change it."""
        legal = self.legal
        if legal is None:
            if self.to_move is None:
                if self.fault:
                    raise RulesError([self.fault])
                return []
            self.fuel = STEPS
            try:
                legal = self.code.offers[self.step](self, self.zones, self.values, self.to_move)
            except CAUGHT as error:
                self.fail(error)
            if not legal:
                self._stuck()
            self.legal = legal
        return legal

    def play(self, move: Move) -> None:
        """Makes one of `moves()`, and plays on to the next decision."""
        self.history = self.history, move
        # Three at a time, since Python builds a tuple for four.
        me, zones, values = self.to_move, self.zones, self.values
        step, steps, perform = self.step, self.code.steps, move._perform
        self.legal = self.to_move = None
        self.fuel = STEPS
        try:
            perform(self, zones, values, me, move._values)
            while step:
                step = steps[step](self, zones, values)
        except Halt:
            pass
        except CAUGHT as error:
            self.fail(error)

    def run(self, step: int) -> None:
        """Plays from a step to the next decision."""
        self.legal = self.to_move = None
        self.fuel = STEPS
        try:
            while step:
                step = self.code.steps[step](self, self.zones, self.values)
        except Halt:
            pass
        except CAUGHT as error:
            self.fail(error)

    def fail(self, error: BaseException) -> NoReturn:
        """After a fault in the rules, the match cannot go on."""
        decision = self.code.flow.decisions.get(self.step)
        span = decision.span if decision else self.code.program.rules.source.at()
        replay = {
            "players": self.code.players,
            "seed": self.origin.seed,
            "moves": self.move_texts(),
        }
        self.fault = replace(self.code.problem(error, span), replay=replay)
        self.to_move = self.legal = None
        raise RulesError([self.fault]) from None

    def _stuck(self) -> NoReturn:
        seat = (self.to_move or 0) + 1
        actions = self.code.flow.decisions[self.step].actions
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
        refuse, reasons = code.actions.refuser(action), []
        with suppress(*CAUGHT):
            if not action.picks:
                reasons = [refuse(*table)[0]]
            elif len(action.picks) == 1:
                items = code.function(action.picks[0].items, action.parameters[0])(*table)
                reasons = [refuse(*table, item)[0] for item in items]
        return [test.span for test, text in action.guards if any(text is r for r in reasons)]

    def moves_since(self, earlier: History) -> list[Move]:
        moves = []
        history = self.history
        while history is not earlier and history is not None:
            history, move = history
            moves.append(move)
        return moves[::-1]

    def move_texts(self) -> list[str]:
        return list(map(str, self.moves_since(None)))

    def ask(self, value: p.Value | p.Text, me: p.Variable | None = None, seat: int = 0) -> Any:
        """Works a value out for the whole table, even from inside `among`."""
        code, values = self.code, self.values
        if len(values[0]) != code.players:
            values = [code.everyone, *values[1:]]
        self.fuel = STEPS
        try:
            if me is None:
                return code.function(value)(self, self.zones, values)
            return code.function(value, me)(self, self.zones, values, seat)
        except CAUGHT as error:
            raise RulesError([code.problem(error, value.span)]) from None

    def _formula(self, formula: p.Routine | None, seat: int) -> Any:
        if formula is None or formula.value is None:
            return int(seat in self.winners)
        return self.ask(formula.value, formula.me, seat) or 0

    def scores(self) -> list[Any]:
        """By the file's `scores`; with none, 1 for each winner."""
        return [self._formula(self.code.program.scores, seat) for seat in self.code.everyone]

    def aim(self, seat: int) -> Any:
        """How well the seat stands, by the file's `aim`; with none, its score."""
        return self._formula(self.code.program.aim or self.code.program.scores, seat)
