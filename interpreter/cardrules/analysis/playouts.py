"""Plays seeded games at every number of players, to find the faults that reading cannot.

The budget counts work, never time, so every run on every machine finds the same.
"""

from __future__ import annotations

from itertools import count
from random import Random

from cardrules.analysis.findings import Findings, WorkCounter
from cardrules.analysis.probes import Probes
from cardrules.api.rulebook import Rulebook
from cardrules.base import limits
from cardrules.base.problems import Problem, RulesError
from cardrules.compiler.queries import unread_guards
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.knowledge.tracker import Tracker
from cardrules.runtime.moves import Move
from cardrules.syntax import nodes

# How often a move is chosen by `aim` and not at random, in one game after another.
GUIDANCE = (0.9, 0.0, 0.5, 0.0, 0.0)
# Moves weighed at one guided decision.
WIDEST = 24
# A small game has shown all it has long before the budget is spent.
MOST_GAMES = 300
# A game is tested for an endless loop after this many decisions, then at four times as many.
LONG_GAME = 200


def playouts(rulebook: Rulebook, reached: set[str]) -> list[Problem]:
    """`reached` names the actions and endings that the examples came to."""
    findings = Findings()
    counts, work = rulebook.player_counts, 0
    for players in counts:
        table = _Table(rulebook, players, limits.PLAYOUT_WORK // len(counts), findings)
        work += table.play()
        # Stop early: an endless loop would overspend the budget at every number of players.
        if work > limits.PLAYOUT_WORK and findings.problems():
            break
    return findings.problems() or _not_reached(rulebook, reached | findings.reached)


def _not_reached(rulebook: Rulebook, reached: set[str]) -> list[Problem]:
    program, notes = rulebook.program, []
    parts = program.rules.parts
    # A base game's endings are reported only if no game of the variant ended at all.
    has_ended = any(isinstance(parts.get(name), nodes.Ending) for name in reached)
    for name, part in parts.items():
        is_own = part.span.source is program.rules.source
        is_asked = is_own or (isinstance(part, nodes.Ending) and not has_ended)
        is_missed = name in program.reached and name not in reached
        if is_asked and is_missed and isinstance(part, nodes.Action | nodes.Ending):
            kind = "action" if isinstance(part, nodes.Action) else "ending"
            message = f"no playout or example came to the {kind} `{name}`"
            advice = "it may just be rare, or slow to reach; an `example` would show that it works"
            notes.append(Problem("not-reached", message, part.name.span, advice, "note"))
    return notes


def _hard_guard(action: p.Routine, unread: list[p.Value]) -> Problem:
    places = (value.span for value in unread if value.span.source.text)
    message = (
        f"there are too many ways to pick the cards for `{action.name}` to try them all,"
        " and this does not rule enough of them out beforehand"
    )
    advice = (
        "add an `only if` on their `count`, `distinct` or `groups` of a field, `sum`, `min`, `max`"
        " or a meld; or narrow the cards with `where`, or allow fewer at once. Otherwise a legal"
        " move may go unlisted, and `can` may be a fault"
    )
    return Problem("hard-guard", message, next(places, action.span), advice, "warning")


def guided_move(state: State, luck: Random, meter: WorkCounter) -> Move:
    """The move that does most for the mover's `aim` at once, with every card in view."""
    legal, seat = state.moves(), state.to_move
    assert seat is not None
    start = int(luck.random() * len(legal))

    def worth(move: Move) -> tuple[bool, float]:
        after = state.copy()
        after.stops_at_shuffle = True
        meter.play(after, move)
        return seat in after.winners, meter.aim(after, seat)

    return max((legal[start:] + legal[:start])[:WIDEST], key=worth) if legal[1:] else legal[0]


class _Table:
    def __init__(self, rulebook: Rulebook, players: int, budget: int, findings: Findings) -> None:
        self._rulebook, self._players, self._budget = rulebook, players, budget
        self._findings, self._meter = findings, WorkCounter()
        self._probes = Probes(findings, self._meter)
        self._unread: dict[p.Routine, list[p.Value]] = {}

    def play(self) -> int:
        """Gives the work done. Half goes to watched games: only those work out texts and memory."""
        meter, watched = self._meter, 0
        for seed in range(1, MOST_GAMES + 1):
            start = meter.work
            if start >= self._budget:
                break
            is_watched = 2 * watched <= start
            try:
                self._game(seed, is_watched, min(start + self._budget // 2, self._budget))
            except RulesError as error:
                self._findings.add_all(error)
            watched += meter.work - start if is_watched else 0
        return meter.work

    def _game(self, seed: int, is_watched: bool, stop: int) -> None:
        meter, luck = self._meter, Random(seed)
        state = self._rulebook.set_out(self._players, seed)
        state.watcher = Tracker(state) if is_watched else None
        meter.start(state)
        guidance, long_game = GUIDANCE[(seed - 1) % len(GUIDANCE)], LONG_GAME
        for made in count():
            if state.to_move is None:
                self._findings.reached.add(state.outcome or "")
                self._probes.scores(state)
                return
            legal = meter.moves(state)
            if state.partial and self._has_hard_guard(state):
                # Each further search would take as long to say the same.
                meter.work = max(meter.work, self._budget)
            if meter.work >= stop:
                return
            if made == long_game:
                long_game *= 4
                if self._is_trapped(state, 2 * made):
                    return
            move = legal[int(luck.random() * len(legal))]
            if guidance and luck.random() < guidance:
                with self._findings.noting():
                    move = guided_move(state, luck, meter)
            self._findings.reached.add(move.action)
            self._probes.play(state, move, luck)

    def _has_hard_guard(self, state: State) -> bool:
        """Whether a search gave up, or could on another deal: an unsteered one needs luck."""
        for (action, _), gave_up in state.partial.items():
            if action.picks[-1].size and action not in self._unread:
                self._unread[action] = unread_guards(state.code, action)
            if gave_up or self._unread.get(action):
                self._findings.add(_hard_guard(action, self._unread[action]), state)
                return True
        return False

    def _is_trapped(self, state: State, most_moves: int) -> bool:
        """Tries every move from here on. It is proof only if the positions run out first."""
        waiting, seen = [state], {_position(state)}
        for position in waiting:
            for move in self._meter.moves(position):
                after, most_moves = position.copy(), most_moves - 1
                self._meter.play(after, move)
                if after.outcome or after.shuffles != state.shuffles or most_moves < 0:
                    return False
                self._meter.work += state.code.deck_size // 4
                if (key := _position(after)) not in seen:
                    seen.add(key)
                    waiting.append(after)
        message = "the game goes round for ever from here: no moves can lead to an ending"
        advice = "add an `ending` for a game that has stalled, such as a limit on the rounds"
        span = state.code.decisions[state.step].span
        self._findings.add(Problem("endless-loop", message, span, advice), self._entry(state, seen))
        return True

    def _entry(self, state: State, trap: set[str]) -> State:
        """The same game, at its first position in the trap."""
        earlier = self._rulebook.start(self._players, state.origin.seed)
        for move in state.moves_since():
            if _position(earlier) in trap:
                break
            self._meter.play(earlier, move)
        return earlier


def _position(state: State) -> str:
    return repr((state.step, state.to_move, state.zones, state.values))
