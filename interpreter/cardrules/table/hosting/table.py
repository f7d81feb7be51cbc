"""One table: who holds each seat, the deal being played, and what each of them may do.

Every change is in the store before the call returns, and so before anybody is told of it.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from cardrules.api.match import Game, rulebook_of, state_of
from cardrules.api.rulebook import Rulebook
from cardrules.base.languages import catalogue, translatable
from cardrules.base.problems import Problem, RulesError, printable
from cardrules.bots.kinds import KINDS
from cardrules.bots.reactions import is_race
from cardrules.runtime.moves import IllegalMove
from cardrules.table.hosting.requests import HOST_ONLY, MALFORMED, Device, Refusal
from cardrules.table.hosting.stores import Store, TableRecord
from cardrules.table.players import HUMAN, LONGEST_NAME, Player
from cardrules.table.session import Session, Undo
from cardrules.table.unasked import is_forced_pass

NOT_SEATED = translatable("You have no seat at this table.")
MOVED_ON = translatable("The game has moved on.")
FAULTY = translatable("The rules have a fault, so that move cannot be made.")


class Question(NamedTuple):
    """Somebody asks the others for an undo, or with none, for a rematch."""

    seat: int
    unanswered: set[str]
    undo: Undo | None


class Table:
    session: Session

    def __init__(self, record: TableRecord, store: Store, is_trial: bool = False) -> None:
        """A trial is a designer's own: nothing is covered or asked, and all cards can be shown."""
        self.record, self._store, self.is_trial = record, store, is_trial
        self.is_loaded = False
        # Why the store has refused the latest moves, if it has.
        self.trouble: OSError | None = None
        self.last_used = time.time()
        self.question: Question | None = None
        self.fault: list[Problem] = []
        # The devices that are connected.
        self.present: set[str] = set()

    def load(self) -> None:
        """Raises `RulesError` if the save is gone or damaged."""
        if self.is_loaded:
            return
        session, record = self._store.load(self.record), self.record
        # `resume` may have changed the seats since, and may have put a Python bot in one.
        record.holders = (record.holders + [""] * len(session.players))[: len(session.players)]
        for seat, player in enumerate(session.players):
            if player.kind != HUMAN:
                record.holders[seat] = ""
                session.reseat(seat, player if player.kind in KINDS else Player("bot"))
        self._use(session)
        self._read_no_further_than(session.results())

    def unload(self) -> None:
        """Frees its memory, unless that holds moves that are not saved."""
        if self.is_loaded and self.keep():
            self.is_loaded, self.question = False, None
            del self.session

    def _use(self, session: Session) -> None:
        self.session, self.is_loaded, self.question, self.fault = session, True, None, []

    def deal(
        self, rulebook: Rulebook, players: list[Player], language: str, seed: int | None = None
    ) -> None:
        """Starts a new game in a new save. Raises `RulesError` if it cannot be played."""
        record = self.record
        try:
            match = Game(rulebook).start(len(players), new_seed() if seed is None else seed)
        except ValueError:
            raise Refusal(translatable("This game is not for that many players.")) from None
        match.legal_moves()
        if self.is_unsaved:
            # It is the last chance for the game that this one replaces.
            self.keep()
        session = Session(match, players, language)
        if folder := rulebook.deck.folder:
            record.pictures = str(folder.absolute())
        record.deal, record.title = record.deal + 1, session.narrator().title()
        record.read = dict.fromkeys(filter(None, record.holders), 0)
        self._use(session)
        self.keep()

    def keep(self) -> bool:
        """Says whether all is saved. If not, play goes on, and everybody is warned until it is."""
        record, session = self.record, self.session
        record.is_started = record.is_started or not self.free_seats()
        record.names, record.is_over = list(session.narrator().names), session.over
        try:
            self._store.write(record, session)
            self.trouble = None
        except OSError as error:
            self.trouble = error
        return not self.is_unsaved

    @property
    def is_unsaved(self) -> bool:
        return self.trouble is not None

    def remove(self) -> None:
        self._store.remove(self.record)

    def forget(self, device: Device) -> None:
        """Takes it off the device's list of tables, until the device comes back to it."""
        record = self.record
        if device.digest in {record.creator, *record.holders, *record.lost} - {
            *record.forgotten_by
        }:
            record.forgotten_by.append(device.digest)
            with suppress(OSError):
                self._store.write(record, None)

    def waiting_names(self) -> list[str]:
        """Whose move it is, if that is known without opening the save."""
        session = getattr(self, "session", None)
        seats = session.waiting_as_seen_by(()) if session and self.record.is_started else []
        return [self.record.names[seat] for seat in seats]

    # Seats

    def enter(self, digest: str) -> None:
        self.present.add(digest)
        if digest in self.record.forgotten_by:
            self.record.forgotten_by.remove(digest)

    def is_host(self, device: Device) -> bool:
        return device.is_owner or device.digest == self.record.creator

    def seats_of(self, device: Device) -> list[int]:
        return [seat for seat, holder in enumerate(self.record.holders) if holder == device.digest]

    def free_seats(self) -> list[int]:
        return [seat for seat in self.session.humans if not self.record.holders[seat]]

    def lost_seat(self, device: Device) -> int | None:
        """The one that the device had until the host gave it to a bot, if a bot still has it."""
        seat = self.record.lost.get(device.digest)
        is_a_bots = seat in range(len(self.record.holders)) and seat not in self.session.humans
        return seat if is_a_bots else None

    def sit(self, device: Device, seat: int, name: str) -> None:
        if self.seats_of(device):
            raise Refusal(translatable("You have a seat already."))
        if seat not in (*self.free_seats(), self.lost_seat(device)):
            raise Refusal(translatable("Somebody has taken that seat."))
        names = self.session.narrator(device.language).names
        check_names([tidy_name(name), *names[:seat], *names[seat + 1 :]], device.language)
        self.record.lost.pop(device.digest, None)
        self.record.read[device.digest] = self.session.results() if self.record.is_started else 0
        self._seat(seat, Player(HUMAN, tidy_name(name)), device.digest)

    def stand(self, device: Device) -> None:
        for seat in self.seats_of(device):
            self._seat(seat, Player(HUMAN), "")

    def give(self, device: Device, seat: int, to: str) -> None:
        """The host gives a seat to a "bot", or to "nobody", so that a new device can take it."""
        if not self.is_host(device):
            raise Refusal(HOST_ONLY)
        if seat not in range(len(self.record.holders)) or to not in ("bot", "nobody"):
            raise Refusal(MALFORMED)
        if (holder := self.record.holders[seat]) in self.present - {device.digest}:
            raise Refusal(translatable("Somebody is sitting there."))
        if holder and to == "bot" and self.record.holders.count(holder) == 1:
            self.record.lost[holder] = seat
        self._seat(seat, Player("bot" if to == "bot" else HUMAN), "")

    def _seat(self, seat: int, player: Player, holder: str) -> None:
        self.session.reseat(seat, player)
        self.record.holders[seat] = holder
        self.question, self.fault = None, []
        self.keep()

    # Play

    def move(self, seat: int, moves: Sequence[str], language: str) -> None:
        session, before = self.session, self.session.cursor(seat)
        try:
            session.submit_several(seat, moves, language)
            session.finish_patience()
            self.fault = []
        except IllegalMove as refusal:
            raise Refusal(str(refusal)) from None
        except RulesError as error:
            self.fault = error.problems
            raise Refusal(FAULTY) from None
        finally:
            if session.cursor(seat) != before:
                self.question = None
                self.keep()

    def make_for(self, seat: int, thought: str | RulesError) -> None:
        """A move of a bot's, or of the table's own."""
        try:
            if isinstance(thought, RulesError):
                raise thought
            self.session.submit(seat, thought)
        except RulesError as error:
            self.fault = error.problems
        else:
            self.keep()

    def is_held_up(self) -> bool:
        """Nothing moves by itself while a question is open, or after a fault in the rules."""
        return not (self.is_loaded and self.record.is_started) or bool(self.question or self.fault)

    def is_racing(self) -> bool:
        return is_race(state_of(self.session.match))

    def is_passing_for(self) -> int | None:
        """A person with no answer. One who shares a device is asked, or the cover would tell."""
        state, holders = state_of(self.session.match), self.record.holders
        is_alone = (
            state.to_move in self.session.humans and holders.count(holders[state.to_move or 0]) == 1
        )
        return state.to_move if is_alone and is_forced_pass(state) else None

    def _read_no_further_than(self, results: int) -> None:
        """A device with no count, as in a table of version 0.2, has read them all."""
        record = self.record
        holders = filter(None, record.holders)
        record.read = {each: min(record.read.get(each, results), results) for each in holders}

    # Questions

    def ask_to_undo(self, device: Device, seats: Sequence[int]) -> None:
        """The last thing that any of these seats did is taken back, if everybody agrees."""
        session, _ = self.session, catalogue(device.language).gettext
        if not (undo := session.undo_for(seats)):
            raise Refusal(translatable("There is no move to take back."))
        if self.is_trial or undo.is_unseen or len(session.humans) == 1:
            return self._undo(undo)
        if undo.crosses_a_shuffle:
            raise Refusal(
                translatable("There has been a shuffle or a roll since, so that move stands.")
            )
        asked = set(self.record.holders) - {"", device.digest}
        if away := [
            n for n, each in enumerate(self.record.holders) if each in asked - self.present
        ]:
            name = session.narrator(device.language).player(away[0])
            raise Refusal(_("{player} is away, and so cannot agree to that.").format(player=name))
        if len(self.seats_of(device)) > 1 and (undo.shows_a_card or undo.crosses_a_move):
            # The others who share this device have a say too.
            asked.add(device.digest)
        self.question = Question(undo.seat, asked, undo)
        self._settle()

    def ask_for_rematch(self, device: Device) -> None:
        if not self.session.over:
            raise Refusal(MOVED_ON)
        if not self.question or self.question.undo:
            asked = set(self.record.holders) & self.present
            self.question = Question(self.seats_of(device)[0], asked, None)
        self.answer(device, True)

    def answer(self, device: Device, agrees: bool) -> None:
        if self.question and agrees:
            self.question.unanswered.discard(device.digest)
            self._settle()
        else:
            self.question = None

    def leave(self, digest: str) -> None:
        """Nobody waits for a device that has gone: a rematch goes ahead, and an undo does not."""
        self.present.discard(digest)
        if not (question := self.question):
            return
        is_asker = self.record.holders[question.seat] == digest
        if is_asker or (question.undo and digest in question.unanswered):
            self.question = None
        elif digest in question.unanswered:
            question.unanswered.discard(digest)
            self._settle()

    def _settle(self) -> None:
        question, session = self.question, self.session
        if question and not question.unanswered:
            self.question = None
            if question.undo:
                self._undo(question.undo)
            else:
                self.deal(rulebook_of(session.match), session.players, session.language)

    def _undo(self, undo: Undo) -> None:
        self.session.undo(undo)
        self._read_no_further_than(self.session.results())
        self.question, self.fault = None, []
        self.keep()


def new_seed() -> int:
    """The longest that JSON holds exactly, so that nobody can find it by trying each."""
    return secrets.randbits(53)


def tidy_name(name: str) -> str:
    return printable(" ".join(name.split()))[:LONGEST_NAME]


def check_names(names: Sequence[str], language: str) -> None:
    """Refuses the first name if another player has it too."""
    if names[0] and names[0].casefold() in (name.casefold() for name in names[1:]):
        _ = catalogue(language).gettext
        raise Refusal(
            _("Somebody here is called {name}. Choose another name.").format(name=names[0])
        )
