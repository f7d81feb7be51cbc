"""A match with its players, as any client of the table uses it. No call waits for anybody.

    session = Session(game.start(2), [Player(HUMAN, "Nia"), Player("bot")])
    while not session.over:
        if task := session.bot_task():
            session.submit(task.seat, task.run(), task.cursor)  # `run` may go to another thread
        else:
            view = session.view(0)
            session.submit(0, view.menu[0].move, view.cursor)
        file.write(session.saved())

A seat is a number from 0, or None for an onlooker, who knows only what is public. One thread at a
time may use a session.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from cardrules.api.match import Match, Seat, detached, state_of
from cardrules.base.chain import EMPTY
from cardrules.base.problems import RulesError
from cardrules.bots.kinds import Bot, bot
from cardrules.engine.state import History, State
from cardrules.knowledge.events import Moved, PointedOut, Said
from cardrules.knowledge.movers import as_mover_names, true_move
from cardrules.runtime.moves import IllegalMove, Move, OpenPick
from cardrules.table.account import Teller
from cardrules.table.hints import Hint, hint_for
from cardrules.table.menu import Entry, menu_of
from cardrules.table.patience import winning_moves
from cardrules.table.players import HUMAN, Player, narrator_for
from cardrules.table.playing_ahead import Block, PrivateCopy, block_of, moves_in_block, private_copy
from cardrules.table.results import result_tracker
from cardrules.table.scene import Scene, Scenes
from cardrules.table.typed_moves import MoveReader
from cardrules.table.undoing import after_moves, has_heard_news, has_learnt_a_card, movers
from cardrules.table.viewpoints import (
    Moment,
    Viewpoint,
    moment_of,
    onlooker,
    picks_in_secret,
    viewpoint,
)
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator


class StaleMove(IllegalMove):
    """The move answers a view that is out of date, as the second of a double tap does."""


class Outcome(NamedTuple):
    winners: list[int]
    scores: list[Any]
    outcome: str


class View(NamedTuple):
    scene: Scene
    # Empty unless this seat can move.
    menu: list[Entry]
    cursor: str
    waiting_for: list[int]
    # Scores may be worked out from hidden cards, so there are none until the game is over.
    result: Outcome | None
    # Picks of several cards or of an amount. Unless `is_listed`, the menu has only a few ways.
    picks: list[OpenPick]


class Undo(NamedTuple):
    """What taking back somebody's last move would do."""

    seat: int
    # The match to go back to, and the moves of `together` that would stay chosen.
    match: Match
    ahead: dict[int, list[str]]
    # Whether nobody else has seen it yet, since it was made in a `together` that is not over.
    is_unseen: bool = False
    crosses_a_shuffle: bool = False
    # Whether another person has moved since.
    crosses_a_move: bool = False
    # Whether some person would be left knowing a card that they could not have known then.
    shows_a_card: bool = False


class Task(NamedTuple):
    """Thinking to be done. It has no way back to the session, so any thread can run it."""

    seat: int
    cursor: str
    thinker: Bot
    knowledge: Seat

    def run(self) -> Move:
        """Raises `ValueError` if somebody's own bot breaks."""
        return self.thinker.choose(self.knowledge)


class Session:
    """A cursor marks how much one seat has seen. It depends on nothing that the seat has not."""

    def __init__(
        self, match: Match, players: Sequence[Player], language: str = "en", undos: int = 0
    ) -> None:
        # `language` is for calls that name none. It is empty if a saved game did not say.
        self.players, self.language = list(players), language
        self.undos = undos
        self._bots: dict[int, Bot] = {}
        self._narrators: dict[str, Narrator] = {}
        self._readers: dict[str, MoveReader] = {}
        self._tellers: dict[str, Teller] = {}
        self._start_from(match)

    def _start_from(self, match: Match) -> None:
        # The true state, with every hidden card. Each move replaces it with a new object.
        self.match = match
        self._scenes: dict[tuple[int | None, str], Scenes] = {}
        # Each viewer's, with the match that it is of.
        self._viewpoints: dict[int | None, tuple[Match, Viewpoint]] = {}
        self._block: Block | None = None
        self._block_found_in: Match | None = None
        self._copies: dict[int, PrivateCopy | None] = {}
        # For each seat, how many moves it last made at one go. Undo takes them back together.
        self._batches: dict[int, int] = {}
        self._record_start = b""
        self._recorded: History = EMPTY

    @property
    def over(self) -> bool:
        return self.match.over

    @property
    def humans(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.kind == HUMAN]

    def reseat(self, seat: int, player: Player) -> None:
        self.players[seat] = player
        self._bots.pop(seat, None)
        for named in (self._narrators, self._readers, self._tellers, self._scenes):
            named.clear()

    def narrator(self, language: str | None = None) -> Narrator:
        language = language or self.language or "en"
        if language not in self._narrators:
            code = state_of(self.match).code
            self._narrators[language] = narrator_for(code, self.players, language)
        return self._narrators[language]

    def reader(self, language: str | None = None) -> MoveReader:
        narrator = self.narrator(language)
        if narrator.language not in self._readers:
            self._readers[narrator.language] = MoveReader(narrator)
        return self._readers[narrator.language]

    # Looking

    def waiting_for(self) -> list[int]:
        """The seats that can move now: in `together`, all who have not finished choosing."""
        return [seat for seat in range(self.match.players) if self._match_for(seat).to_move == seat]

    def waiting_as_seen_by(self, viewers: Sequence[int | None]) -> list[int]:
        """Where a hidden card settles who is asked in `together`, all the others seem to be."""
        waiting, block = self.waiting_for(), result_tracker(state_of(self.match)).block
        if block is None or not block.is_discreet:
            return waiting
        return [seat for seat in block.entry.values[0] if seat in waiting or seat not in viewers]

    def viewpoint(self, seat: int | None) -> Viewpoint:
        match = self.match if seat is None else self._match_for(seat)
        if seat not in self._viewpoints or self._viewpoints[seat][0] is not match:
            eyes = onlooker(match) if seat is None else viewpoint(match, seat)
            self._viewpoints[seat] = match, eyes
        return self._viewpoints[seat][1]

    def results(self) -> int:
        """How many there have been: tricks, duels, showdowns and the like."""
        kept = result_tracker(state_of(self.match)).results
        return kept[-1].number if kept else 0

    def end_of_results(self, seat: int | None) -> int:
        """How many events the seat had seen when the last one was over."""
        kept = result_tracker(state_of(self.match)).results
        return kept[-1].end[self.viewpoint(seat).belief.seat] if kept else 0

    def moment(self, seat: int | None, after: int) -> Moment | None:
        """The first result after that many, as the seat saw it."""
        kept = result_tracker(state_of(self.match)).results
        result = next((each for each in kept if each.number > after), None)
        return result and moment_of(result, self.viewpoint(seat))

    def scenes(self, seat: int | None, language: str | None = None) -> Scenes:
        narrator = self.narrator(language)
        if (seat, narrator.language) not in self._scenes:
            self._scenes[seat, narrator.language] = Scenes(narrator)
        return self._scenes[seat, narrator.language]

    def teller(self, language: str | None = None) -> Teller:
        narrator = self.narrator(language)
        if narrator.language not in self._tellers:
            self._tellers[narrator.language] = Teller(narrator)
        return self._tellers[narrator.language]

    def cursor(self, seat: int | None) -> str:
        return f"{self.undos}.{self.viewpoint(seat).logged}"

    def view(self, seat: int | None, language: str | None = None) -> View:
        narrator, eyes = self.narrator(language), self.viewpoint(seat)
        state = state_of(self.match if seat is None else self._match_for(seat))
        if can_move := seat is not None and state.to_move == seat:
            state = as_mover_names(state)
        return View(
            self.scenes(seat, language).now(
                eyes, state if can_move else None, self.end_of_results(seat)
            ),
            menu_of(state.moves(), narrator) if can_move else [],
            self.cursor(seat),
            self.waiting_as_seen_by([seat]),
            self.result(),
            state.open_picks() if can_move else [],
        )

    def has_secrets(self, seat: int) -> bool:
        """Whether an onlooker would learn something by watching this seat look, and choose."""
        own, public = self.viewpoint(seat).belief, self.viewpoint(None).belief
        tracks = slice(len(own.code.tracks.places) + 1)
        return (
            own.zones != public.zones
            or own.now.values[tracks] != public.now.values[tracks]
            or _sayings(self.viewpoint(seat), seat) != _sayings(self.viewpoint(None), seat)
            or block_of(self.match) is not None
            or (seat == self.match.to_move and picks_in_secret(self.match))
        )

    def result(self) -> Outcome | None:
        match = self.match
        return (
            None if match.outcome is None else Outcome(match.winners, match.scores, match.outcome)
        )

    # Moving

    def read(
        self, seat: int, typed: str, language: str | None = None, by_number: bool = True
    ) -> list[Move]:
        """The move that a person means by these words, or the moves, if they name several cards.

        Raises `IllegalMove` unless all can be made, one after another, with nothing in between.
        """
        narrator, match = self.narrator(language), self._match_for(seat)
        state = self.state_to_move(seat, language)
        moves = self.reader(language).read_several(state, typed, by_number)
        if len(set(moves)) < len(moves):
            raise IllegalMove(narrator.gettext("Name each card once."))
        for made, (move, following) in enumerate(pairwise(moves), 1):
            earlier, match = match, match.copy()
            match.apply(true_move(state_of(match), move))
            if match.to_move != seat or has_heard_news(seat, earlier, match):
                most = narrator.gettext("That is too many: {cards} at most.")
                raise IllegalMove(most.format(cards=narrator.count(made)))
            legal_move(as_mover_names(state_of(match)), following, narrator)
        return moves

    def submit(
        self, seat: int, move: str, cursor: str | None = None, language: str | None = None
    ) -> None:
        """Makes a move, given as its text. `cursor` is that of the view that it was chosen from.

        Raises `IllegalMove` with the reason, or `RulesError` on a fault in the rules. Either way
        the match stays as it was.
        """
        if cursor is not None and cursor != self.cursor(seat):
            raise StaleMove(self.narrator(language).gettext("The game has moved on."))
        named = self._legal(self.state_to_move(seat, language), move, language)
        self._make(seat, true_move(state_of(self._match_for(seat)), named))

    def make_again(self, seat: int, move: str) -> None:
        """As `submit`, for a move of a record, which names alike copies by their true ids."""
        self.state_to_move(seat)
        self._make(seat, self._legal(state_of(self._match_for(seat)), move, None))

    def _make(self, seat: int, chosen: Move) -> None:
        state = state_of(self.match)
        if not state.code.decisions[state.step].is_declined_by(chosen.routine):
            self._batches[seat] = 1
        if seat != self.match.to_move and (copy := self._copy_for(seat)):
            copy.play(chosen)
            return
        match, copies, waiting = self.match, dict(self._copies), [chosen]
        while waiting:
            match = match.copy()
            for chosen in waiting:
                match.apply(chosen)
            # A fault in the next decision comes out now, while the session is still sound.
            match.legal_moves()
            copy = None if match.to_move is None else copies.pop(match.to_move, None)
            waiting = copy.moves if copy else []
        self.match, self._copies = match, copies

    def submit_several(self, seat: int, moves: Sequence[str], language: str | None = None) -> None:
        """Makes moves in a row, as `submit` does, and stops early if the seat hears any news."""
        for made, move in enumerate(moves, 1):
            before = self._match_for(seat)
            self.submit(seat, move, None, language)
            now = self._match_for(seat)
            if made > 1:
                self._batches[seat] = made
            if made < len(moves) and (now.to_move != seat or has_heard_news(seat, before, now)):
                return

    def finish_patience(self) -> None:
        """If a lone player has as good as won, makes the rest of their moves."""
        for move in winning_moves(self.viewpoint(0)) if self.match.players == 1 else ():
            made = self._batches.get(0, 0)
            self.submit(0, move)
            self._batches[0] = made + 1

    def _legal(self, state: State, text: str, language: str | None) -> Move:
        if text in (legal := state.moves()):
            return legal[legal.index(text)]  # type: ignore[arg-type]
        return legal_move(state, text, self.narrator(language))

    def state_to_move(self, seat: int, language: str | None = None) -> State:
        """It is true, so ask it only about moves. Raises `IllegalMove` out of turn."""
        _, match = self.narrator(language).gettext, self._match_for(seat)
        if match.to_move != seat:
            raise IllegalMove(_("The game is over.") if self.over else _("It is not your move."))
        return as_mover_names(state_of(match))

    def _match_for(self, seat: int) -> Match:
        copy = None if seat == self.match.to_move else self._copy_for(seat)
        return copy.match if copy else self.match

    def _copy_for(self, seat: int) -> PrivateCopy | None:
        if self._block_found_in is not self.match:
            block, self._block_found_in = block_of(self.match), self.match
            if block != self._block:
                self._block, self._copies = block, {}
        if self._block and seat not in self._copies:
            self._copies[seat] = private_copy(self.match, seat)
        return self._copies.get(seat)

    # Computer players

    def bot_to_move(self) -> int | None:
        """Its seat, if there is one. Bots never play ahead, so a seed gives the same game."""
        seat = self.match.to_move
        return None if seat is None or self.players[seat].kind == HUMAN else seat

    def bot_task(self) -> Task | None:
        if (seat := self.bot_to_move()) is None:
            return None
        if seat not in self._bots:
            self._bots[seat] = bot(self.players[seat].kind, self._seed_for(seat))
        return Task(seat, self.cursor(seat), self._bots[seat], detached(self.match.seat(seat)))

    def step_bot(self) -> bool:
        """Makes one move here and now, if a bot is to move."""
        if task := self.bot_task():
            self.submit(task.seat, task.run())
        return task is not None

    def hint(self, seat: int, language: str | None = None) -> Callable[[], Hint]:
        """The work of finding one, which any thread can do. Raises `IllegalMove` out of turn."""
        self.state_to_move(seat, language)
        knowledge = detached(self._match_for(seat).seat(seat))
        return partial(hint_for, knowledge, self._seed_for(seat), self.narrator(language))

    def _seed_for(self, seat: int) -> int:
        """A digest, since a bot that could work out the match's seed would know every deal."""
        words = f"seed {state_of(self.match).origin.seed}, seat {seat}"
        return int.from_bytes(sha256(words.encode()).digest()[:6])

    # Taking moves back

    def undo_for(self, seats: Sequence[int]) -> Undo | None:
        """How to take back the last thing that any of these seats did, if they have done any."""
        match, ahead = self.match, self.chosen_ahead()
        if (seat := next((each for each in reversed(ahead) if each in seats), None)) is not None:
            del ahead[seat][-self._batches.get(seat, 1) :]
            return Undo(seat, match, ahead, is_unseen=True)
        made = movers(match)
        if (seat := next((each for each in reversed(made) if each in seats), None)) is None:
            return None
        kept = [at for at, mover in enumerate(made) if mover == seat][
            -self._batches.get(seat, 1) :
        ][0]
        earlier = after_moves(match, kept)
        if block_of(earlier) and block_of(earlier) == block_of(match):
            later = {each: moves for each, moves in moves_in_block(match).items() if each > seat}
            ahead |= {each: moves for each, moves in later.items() if each in self.humans}
            return Undo(seat, earlier, ahead, is_unseen=True)
        return Undo(
            seat,
            earlier,
            {},
            crosses_a_shuffle=state_of(earlier).shuffles != state_of(match).shuffles,
            crosses_a_move=any(each != seat and each in self.humans for each in made[kept:]),
            shows_a_card=any(has_learnt_a_card(human, earlier, match) for human in self.humans),
        )

    def undo(self, undo: Undo) -> None:
        """It voids every cursor."""
        batches = {seat: size for seat, size in self._batches.items() if seat in undo.ahead}
        self._start_from(undo.match)
        self.undos += 1
        self.choose_ahead(undo.ahead)
        self._batches = {seat: size for seat, size in batches.items() if seat != undo.seat}

    # Saving

    def chosen_ahead(self) -> dict[int, list[str]]:
        """The moves of `together` that wait for an earlier seat, and are not yet in the record."""
        return {
            seat: list(map(str, copy.moves))
            for seat, copy in self._copies.items()
            if copy and copy.moves
        }

    def choose_ahead(self, moves: Mapping[int, Sequence[str]]) -> None:
        """Makes again the moves that seats had chosen ahead. Any that no longer fit are dropped."""
        for seat, texts in moves.items():
            try:
                for text in texts:
                    self.make_again(seat, text)
            except (IllegalMove, RulesError):
                continue

    def saved(self) -> bytes:
        """The JSON of the match's record, with the session's own data under the key `table`."""
        state = state_of(self.match)
        if not self._record_start:
            record = self.match.record()
            del record["moves"]
            self._record_start = json.dumps(record)[:-1].encode() + b', "moves": ['
        # Only the new moves are encoded, so that a long game costs little more than a short one.
        if fresh := state.moves_since(self._recorded):
            comma = b", " if self._recorded else b""
            self._record_start += comma + json.dumps(fresh)[1:-1].encode()
        self._recorded = state.history
        optional = {"undos": self.undos, "ahead": self.chosen_ahead()}
        table = {
            "players": [player._asdict() for player in self.players],
            "language": self.language,
            "finished": self.over,
            **{key: value for key, value in optional.items() if value},
        }
        return b'%b], "table": %b}\n' % (self._record_start, json.dumps(table).encode())


def _sayings(eyes: Viewpoint, seat: int) -> int:
    """How many things the viewer has been told since that seat last moved."""
    latest = takewhile(lambda x: not (isinstance(x, Moved) and x.seat == seat), reversed(eyes.log))
    return sum(isinstance(event, Said | PointedOut) for event in latest)
