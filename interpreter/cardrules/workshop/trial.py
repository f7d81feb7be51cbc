"""Answers a designer's questions about a trial game, by playing its moves again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from textwrap import wrap
from typing import Any, cast

from cardrules.api.rulebook import Rulebook
from cardrules.base.decimals import written
from cardrules.base.problems import Span
from cardrules.base.tree import Placed
from cardrules.compiler.queries import function_of
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.runtime.moves import IllegalMove
from cardrules.runtime.watcher import Watcher
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator
from cardrules.workshop.rule_text import quoted

# Of the moves that an action could make with one pick, so many are tried for a refusal.
MOST_TRIED = 200
_WIDTH = 88


class _Recorder:
    """A watcher that notes the lines that ran, and how chance fell."""

    def __init__(self) -> None:
        self.lines: list[Span] = []
        self.rolls: list[Any] = []
        # Each shuffled zone, top first, and how many of its cards have come into play.
        self.shuffles: list[list[int]] = []
        self.used: list[int] = []
        self._places: dict[int, tuple[int, int]] = {}

    def shuffled(self, zone: list[int]) -> None:
        self._places |= {card: (len(self.used), depth) for depth, card in enumerate(zone, 1)}
        self.shuffles.append(zone[:])
        self.used.append(0)

    def moved(self, cards: list[int], zone: object, by_position: object, line: Placed) -> None:
        self.lines.append(line.span)
        for shuffle, depth in filter(None, map(self._places.get, cards)):
            self.used[shuffle] = max(self.used[shuffle], depth)

    def rolled(self, value: Any, faces: object, line: Placed) -> None:
        self.lines.append(line.span)
        self.rolls.append(value)

    def _note(self, *arguments: object) -> None:
        self.lines += [each.span for each in arguments if isinstance(each, Placed)]

    def __getattr__(self, report: str) -> Callable[..., None]:
        # These two tell of a test, which may have come out either way.
        return (lambda *_: None) if report in ("reached", "proved") else self._note


class _Teller(Narrator):
    """Notes which of the rules' texts it last worded. For a refused move, that is the guard's."""

    told: p.Text | None = None

    def text(self, text: p.Text, values: Sequence[Any]) -> str:
        self.told = text
        return super().text(text, values)


class Trial:
    """The game that these moves give. It stops at the first that is no longer legal."""

    def __init__(self, rulebook: Rulebook, players: int, seed: int, moves: Sequence[str]) -> None:
        self.rulebook = rulebook
        self.movers: list[int | None] = []
        self._recorder = recorder = _Recorder()
        self.state = state = rulebook.set_out(players, seed)
        state.watcher = cast(Watcher, recorder)
        state.run(state.step)
        for text in moves:
            try:
                move = legal_move(state, text, Narrator(state.code))
            except IllegalMove:
                break
            recorder.lines.clear()
            self.movers.append(state.to_move)
            state.play(move)

    def lines_run(self) -> list[Span]:
        """Those that did something after the last move, and then the one that asks for the next."""
        decision = self.state.code.decisions.get(self.state.step)
        asking = [decision.span] if decision and self.state.to_move is not None else []
        latest = {(span.source, span.line): span for span in [*self._recorder.lines, *asking]}
        return list(latest.values())

    def refusals(self, language: str, tried: str) -> list[tuple[Span, str, list[str]]]:
        """Each line that refuses a move now, with its reason and the moves that it refuses."""
        state, narrator = self.state, _Teller(self.state.code, language)
        if state.to_move is None:
            return []
        decision = state.code.decisions[state.step]
        guards = {id(text): test.span for each in decision.actions for test, text in each.guards}
        found: dict[Span, tuple[Span, str, list[str]]] = {}
        for text in dict.fromkeys(filter(None, [tried, *_simple_moves(state)])):
            narrator.told = None
            try:
                legal_move(state, text, narrator)
            except IllegalMove as error:
                span = guards.get(id(narrator.told), decision.span)
                found.setdefault(span, (span, str(error), []))[2].append(text)
        return list(found.values())

    def example(self, title: str, tried: str = "") -> str:
        state, recorder = self.state, self._recorder
        ids, lines = state.code.card_ids, [f"players {state.code.players}"]
        for cards, used in zip(recorder.shuffles, recorder.used, strict=True):
            # One card more, since the top of a pile may be in sight. No `stack` can be empty.
            stacked = " ".join(ids[card] for card in cards[: used + 1] or [0])
            lines.append("stack " + "\n        ".join(map(quoted, _wrapped(stacked))))
        if recorder.rolls:
            rolls = [x if isinstance(x, str) else written(x) for x in recorder.rolls]
            lines.append("rolls " + "\n        ".join(_wrapped(", ".join(rolls))))
        moves = list(map(quoted, state.move_texts()))
        lines += [f"moves {', '.join(moves[at : at + 5])}" for at in range(0, len(moves), 5)]
        refusals = self.refusals("en", tried)
        lines += [f"refused {quoted(tried)}"] * any(tried in moves for _, _, moves in refusals)
        if state.to_move is None:
            winners = ", ".join(f"seat({seat + 1})" for seat in state.winners)
            lines.append(f"expect winners is [{winners}]")
        else:
            lines.append(f"expect to_move is seat({state.to_move + 1})")
        lines.append(f"expect scores is [{', '.join(map(written, state.exact_scores()))}]")
        return f"example {quoted(title)}:\n" + "".join(f"    {line}\n" for line in lines)


def _wrapped(text: str) -> list[str]:
    return wrap(text, _WIDTH, break_on_hyphens=False, break_long_words=False)


def _simple_moves(state: State) -> Iterator[str]:
    """Every move, legal or not, of the actions on offer that have no pick or just one."""
    code, table = state.code, (state, state.zones, state.values, state.to_move)
    action: p.Routine
    for action in code.decisions[state.step].actions:
        if not action.picks:
            yield action.name
        elif len(action.picks) == 1 and not action.picks[0].is_open:
            items = function_of(code, action.picks[0].items, action.parameters[0])(*table)
            yield from (code.moves[action][item,] for item in items[:MOST_TRIED])
