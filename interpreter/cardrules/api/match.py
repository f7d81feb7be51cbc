"""The public face of the engine: a game, a match of it, and one seat's side of that match."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import copy
from operator import index
from typing import Any, NamedTuple

from cardrules.api import records
from cardrules.api.rulebook import Rulebook
from cardrules.engine.picking import cards_to_add, move_with
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief
from cardrules.knowledge.copies import renamed_move
from cardrules.knowledge.movers import as_mover_names, movers_names, true_move
from cardrules.knowledge.to_belief import belief_of
from cardrules.knowledge.tracker import watcher_of
from cardrules.loading.files import Files
from cardrules.runtime.moves import IllegalMove, LegalMoves, Move, SeatMove
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator

PathLike = str | os.PathLike[str]


def load(
    game: PathLike, options: Mapping[str, object] | None = None, deck: PathLike | None = None
) -> Game:
    """Reads a rule file, or a bundled game by name. Raises `RulesError` if it cannot be played."""
    files = Files()
    source = files.given(game, "game")
    deck_file = None if deck is None else files.given(deck, "deck")
    return Game(Rulebook.read(files, source, deck_file, options or {}))


def restore(record: Mapping[str, Any]) -> Match:
    """The match that `Match.record` described. Raises `RulesError` if the record is damaged."""
    return Match(*records.replayed(record))


class Game:
    """A rule file with its options and deck. It never changes."""

    __slots__ = ("_rulebook",)

    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook

    @property
    def options(self) -> Mapping[str, Any]:
        return dict(self._rulebook.options)

    @property
    def cards(self) -> Mapping[str, Mapping[str, Any]]:
        cards = self._rulebook.deck.cards
        return {card.id: {"id": card.id, "name": card.names[""], **card.values} for card in cards}

    @property
    def player_counts(self) -> list[int]:
        """The numbers of players that these options and this deck allow."""
        return self._rulebook.player_counts[:]

    def start(
        self,
        players: int | None = None,
        seed: int | None = None,
        stack: Sequence[str] | Sequence[Sequence[str]] | None = None,
    ) -> Match:
        """`stack` gives the top cards after the first shuffle, or a list of such lists in turn."""
        rulebook = self._rulebook
        seed = int.from_bytes(os.urandom(6)) if seed is None else index(seed)
        if isinstance(stack, str):
            raise ValueError("a stack is a list of card ids")
        stacks: Any = [stack] if stack and isinstance(stack[0], str) else stack or ()
        players = rulebook.fewest_players if players is None else index(players)
        return Match(rulebook, rulebook.start(players, seed, stacks))

    def __reduce__(self) -> tuple[Any, ...]:
        return _game_from, (records.rules_record(self._rulebook),)


def _game_from(stored: Mapping[str, Any]) -> Game:
    return Game(records.rulebook_from(stored))


class Match:
    """One game being played. A fault in the rules raises `RulesError`, naming its line."""

    __slots__ = ("_rulebook", "_state")

    def __init__(self, rulebook: Rulebook, state: State) -> None:
        self._rulebook, self._state = rulebook, state

    @property
    def players(self) -> int:
        return self._state.code.players

    @property
    def to_move(self) -> int | None:
        return self._state.to_move

    @property
    def over(self) -> bool:
        return self._state.outcome is not None

    @property
    def outcome(self) -> str | None:
        return self._state.outcome

    @property
    def winners(self) -> list[int]:
        return self._state.winners[:]

    @property
    def scores(self) -> list[Any]:
        return self._state.scores()

    def legal_moves(self) -> LegalMoves:
        """If the list `is_partial`, it holds only some. `apply` takes any legal move."""
        legal = _listed(self._state)
        if self._state.code.columns.copies and self._state.origin.dealt is None:
            legal.has_true_ids = True
        return legal

    def apply(self, move: Move | str) -> None:
        """Makes a move. If it is not legal, raises `IllegalMove` and changes nothing."""
        state = self._state
        # A move that was listed at this very decision needs no looking up.
        if type(move) is Move and (legal := state.legal):
            for listed in legal:
                if listed is move:
                    return state.play(listed)
        legal = state.moves()
        if isinstance(move, SeatMove):
            return state.play(as_its_player_means(state, str(move)))
        if move in legal:
            return state.play(legal[legal.index(move)])  # type: ignore[arg-type]
        try:
            found = legal_move(state, str(move), Narrator(state.code))
        except IllegalMove:
            if not movers_names(state):
                raise
            found = as_its_player_means(state, str(move))
        return state.play(found)

    def copy(self) -> Match:
        return Match(self._rulebook, self._state.copy())

    def seat(self, seat: int) -> Seat:
        if seat not in self._state.code.everyone:
            raise ValueError(f"the seats are 0 to {self.players - 1}, not {seat}")
        return Seat(self._rulebook, self._state, index(seat))

    def reveal(self) -> dict[str, Any]:
        """A view with nothing hidden."""
        return Belief.of_everything(self._state).view()

    def record(self) -> dict[str, Any]:
        return records.record(self._rulebook, self._state)

    def __copy__(self) -> Match:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Match:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.record(),)


class Knowledge(NamedTuple):
    belief: Belief
    log: events.Log
    logged: int
    legal: LegalMoves


class Seat:
    """All that one player knows. It keeps up with its match."""

    __slots__ = ("_known", "_known_at", "_number", "_rulebook", "_state")

    def __init__(self, rulebook: Rulebook, state: State | None, number: int) -> None:
        self._rulebook, self._state, self._number = rulebook, state, number
        self._known: Knowledge | None = None
        self._known_at: object = None

    @property
    def number(self) -> int:
        return self._number

    def legal_moves(self) -> LegalMoves:
        """Empty unless this seat is to move."""
        state = self._state
        if state is None:
            return copy(knowledge_of(self).legal)
        if state.to_move != self._number:
            return LegalMoves()
        legal = _listed(state)
        if names := movers_names(state):
            legal[:] = (SeatMove.of(renamed_move(state.code, x, names), x) for x in legal)
        return legal

    def is_legal(self, move: Move | str) -> bool:
        """Whether this seat can make the move now, listed or not."""
        try:
            return bool(self.legal_moves() and unlisted_move(self, str(move)))
        except IllegalMove:
            return False

    def cards_to_add(self, start: str) -> list[str]:
        """For the start of a move of several cards, such as "lay KC", those that can join it."""
        if not self.legal_moves():
            return []
        state, words = _table_of(self), start.casefold().split()
        ids = state.code.card_ids
        for pick in state.open_picks():
            head = move_with(state, pick, ()).casefold().split() if pick.kind == "cards" else None
            if head and words[: len(head)] == head:
                named = words[len(head) :]
                chosen = [card for card in pick.items if ids[card].casefold() in named]
                more = cards_to_add(state, pick, chosen) if len(chosen) == len(named) else []
                return [ids[card] for card in more]
        return []

    def view(self) -> dict[str, Any]:
        return knowledge_of(self).belief.view()

    def events(self, since: int = 0) -> list[dict[str, Any]]:
        """What this seat has seen happen, leaving out the first `since` events."""
        known = knowledge_of(self)
        narrator = Narrator(known.belief.code)
        return list(map(narrator.as_json, known.log.since(since)))

    def sample(self, seed: int = 0) -> Match:
        """A match that fits what this seat knows, with all else dealt afresh."""
        return Match(self._rulebook, knowledge_of(self).belief.sample(index(seed)))


# What follows is for the other layers of cardrules, and is not public.


def _listed(state: State) -> LegalMoves:
    legal = LegalMoves(state.moves())
    if state.partial and legal:
        legal.is_partial = True
    return legal


def unlisted_move(seat: Seat, text: str) -> Move:
    """The move with this text, listed or not, of a seat that is to move. Or else `IllegalMove`."""
    state = _table_of(seat)
    move = legal_move(state, text, Narrator(state.code))
    return SeatMove.of(move, move)


def _table_of(seat: Seat) -> State:
    return as_mover_names(seat._state) if seat._state else state_of(seat.sample())


def as_its_player_means(state: State, text: str) -> Move:
    return true_move(state, legal_move(as_mover_names(state), text, Narrator(state.code)))


def rulebook_of(owner: Game | Match | Seat) -> Rulebook:
    return owner._rulebook


def state_of(match: Match) -> State:
    return match._state


def knowledge_of(seat: Seat) -> Knowledge:
    state = seat._state
    if state and (seat._known is None or seat._known_at is not state.history):
        watcher = watcher_of(state)
        memory = watcher.memories[seat.number]
        seat._known = Knowledge(
            belief_of(watcher, seat.number), memory.log, memory.logged, LegalMoves()
        )
        seat._known_at = state.history
    assert seat._known is not None
    return seat._known


def detached(seat: Seat) -> Seat:
    """The seat as it is now, with no way back to its match: fit to hand to somebody's bot."""
    alone = Seat(seat._rulebook, None, seat.number)
    alone._known = knowledge_of(seat)._replace(legal=seat.legal_moves())
    alone._known.belief.detach()
    return alone
