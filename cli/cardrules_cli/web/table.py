"""One table: who holds each seat, the deal being played, and what each of them may do.

Nothing here is thread-safe or asynchronous: the table's `Room` calls it from one thread at a time.
Every change is on disk before the call returns, and so before anybody is told of it.
"""

from __future__ import annotations

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cardrules import Game, IllegalMove, Problem, RulesError
from cardrules.api.match import rulebook_of
from cardrules.api.rulebook import Rulebook
from cardrules.base.languages import translatable
from cardrules.base.problems import printable
from cardrules.bots.kinds import KINDS
from cardrules.table.hosting.requests import HOST_ONLY, MALFORMED, Device, Refusal
from cardrules.table.players import HUMAN, LONGEST_NAME, Player
from cardrules.table.save_files import SaveFile, fresh_path, open_saved
from cardrules.table.session import Session, StaleMove
from cardrules_cli.web.access import Site, write_privately
from cardrules_cli.web.views import Views

NOT_SEATED = translatable("You have no seat at this table.")


@dataclass
class TableRecord:
    """All that is kept of a table beside its save. Devices are named by their digests."""

    id: str
    code: str
    creator: str
    # The device in each seat. It is empty for a bot's seat and for a free one.
    holders: list[str]
    # What was asked of the gallery, the version of the files dealt, and their pictures' folder.
    game: str
    deck: str | None
    options: dict[str, Any]
    version: str | None = None
    pictures: str | None = None
    save: str = ""
    # Counts rematches, so that a late tap cannot land in the next game.
    deal: int = 0
    is_started: bool = False
    # For the list of somebody's tables, which opens no save.
    title: str = ""
    names: list[str] = field(default_factory=list)
    is_over: bool = False


class Question(NamedTuple):
    """Somebody asks the others for an "undo" or a "rematch"."""

    what: str
    seat: int
    unanswered: set[str]


class Table:
    session: Session
    views: Views

    def __init__(self, booking: TableRecord, site: Site) -> None:
        self.booking, self._site = booking, site
        self.is_loaded = self.is_unsaved = False
        self.question: Question | None = None
        self.fault: list[Problem] = []
        self._written = ""

    @property
    def path(self) -> Path:
        return self._site.folder / f"{self.booking.id}.json"

    def load(self) -> None:
        """Raises `RulesError` if the save is gone or damaged."""
        if self.is_loaded:
            return
        file = SaveFile(Path(self.booking.save))
        session = open_saved(file.path)
        # `resume` may have changed the seats since, and may have put a Python bot in one.
        holders = self.booking.holders + [""] * len(session.players)
        self.booking.holders = holders[: len(session.players)]
        for seat, player in enumerate(session.players):
            if player.kind != HUMAN:
                self.booking.holders[seat] = ""
                session.reseat(seat, player if player.kind in KINDS else Player("bot"))
        self._use(session, file)

    def unload(self) -> None:
        if self.is_loaded and not self.is_unsaved:
            self.is_loaded, self.question = False, None
            del self.session, self.views

    def _use(self, session: Session, file: SaveFile) -> None:
        booking = self.booking
        self.session, self._file, self.is_loaded = session, file, True
        self.question, self.fault = None, []
        pictures = Path(booking.pictures) if booking.pictures else None
        self.views = Views(session, pictures, self.picture_url)

    def picture_url(self, card: int) -> str:
        """It is signed, so only somebody who has been shown the card has it."""
        address = f"/pictures/{self.booking.id}/{self.booking.deal}-{card}"
        return f"{address}-{self._site.signature(address)}"

    def deal(
        self, rulebook: Rulebook, players: list[Player], language: str, version: str | None
    ) -> None:
        """Starts a new game in a new save. Raises `RulesError` if it cannot be played."""
        booking = self.booking
        try:
            match = Game(rulebook).start(len(players), new_seed())
        except ValueError:
            raise Refusal(translatable("This game is not for that many players.")) from None
        match.legal_moves()
        session = Session(match, players, language)
        if folder := rulebook.deck.folder:
            booking.pictures = str(folder.absolute())
        booking.deal, booking.title = booking.deal + 1, session.narrator().title()
        booking.version = version
        self._use(session, self._fresh_file(session))
        self.keep()

    def _fresh_file(self, session: Session) -> SaveFile:
        """Its name is the table's own, since two tables can start in the same second."""
        game = Path(rulebook_of(session.match).files.sources[0].name).name.partition(".")[0]
        return SaveFile(fresh_path(f"{game[:30]}-{self._site.signature(self.booking.id)[:6]}"))

    def keep(self) -> None:
        """If the disk refuses, play goes on, and everybody is warned until a save succeeds."""
        booking, session = self.booking, self.session
        booking.is_started = booking.is_started or not self.free_seats()
        booking.names, booking.is_over = list(session.narrator().names), session.over
        try:
            try:
                self._file.write(session.saved())
            except FileExistsError:
                # `resume` has played on in that file.
                self._file = self._fresh_file(session)
                self._file.write(session.saved())
            booking.save = str(self._file.path)
            if (text := json.dumps(asdict(booking))) != self._written:
                write_privately(self.path, text)
                self._written = text
            self.is_unsaved = False
        except OSError:
            self.is_unsaved = True

    # Seats

    def is_host(self, device: Device) -> bool:
        return device.is_owner or device.digest == self.booking.creator

    def seats_of(self, device: Device) -> list[int]:
        return [seat for seat, holder in enumerate(self.booking.holders) if holder == device.digest]

    def free_seats(self) -> list[int]:
        return [seat for seat in self.session.humans if not self.booking.holders[seat]]

    def sit(self, device: Device, seat: int, name: str) -> None:
        if self.seats_of(device):
            raise Refusal(translatable("You have a seat already."))
        if seat not in self.free_seats():
            raise Refusal(translatable("Somebody has taken that seat."))
        self._seat(seat, Player(HUMAN, tidy_name(name)), device.digest)

    def give(self, device: Device, seat: int, to: str, present: set[str]) -> None:
        """The host gives a seat to a "bot", or to "nobody", so that a new device can take it."""
        if not self.is_host(device):
            raise Refusal(HOST_ONLY)
        if seat not in range(len(self.booking.holders)) or to not in ("bot", "nobody"):
            raise Refusal(MALFORMED)
        if self.booking.holders[seat] in present - {device.digest}:
            raise Refusal(translatable("Somebody is sitting there."))
        self._seat(seat, Player("bot" if to == "bot" else HUMAN), "")

    def _seat(self, seat: int, player: Player, holder: str) -> None:
        self.session.reseat(seat, player)
        self.booking.holders[seat] = holder
        self.question, self.fault = None, []
        self.keep()

    # Play

    def move(self, seat: int, text: str, cursor: str, deal: int, language: str) -> None:
        """A move that answers an old view, as the second of a double tap does, is not made."""
        if not self.booking.is_started or deal != self.booking.deal:
            raise Refusal(translatable("The game has moved on."))
        try:
            self.session.submit(seat, text, cursor, language)
        except StaleMove:
            raise Refusal(translatable("The game has moved on.")) from None
        except IllegalMove as refusal:
            raise Refusal(str(refusal)) from None
        except RulesError as error:
            self.fault = error.problems
            raise Refusal(
                translatable("The rules have a fault, so that move cannot be made.")
            ) from None
        self.question, self.fault = None, []
        self.keep()

    def bot_move(self, seat: int, thought: str | RulesError) -> None:
        try:
            if isinstance(thought, RulesError):
                raise thought
            self.session.submit(seat, thought)
        except RulesError as error:
            self.fault = error.problems
        else:
            self.keep()

    def bot_to_move(self) -> int | None:
        """Bots wait while a question is open, and after a fault in the rules."""
        is_playing = self.is_loaded and self.booking.is_started
        return (
            self.session.bot_to_move() if is_playing and not (self.question or self.fault) else None
        )

    def ask(self, device: Device, seat: int | None, what: str, present: set[str]) -> None:
        """An undo needs every other player's agreement. A rematch needs it of those present."""
        if not (own := self.seats_of(device)):
            raise Refusal(NOT_SEATED)
        others = set(self.booking.holders) - {"", device.digest}
        seat = own[0] if seat is None else seat
        if what == "undo":
            if not self.session.can_undo(seat if others else None):
                raise Refusal(translatable("There is no move to take back."))
        elif what == "rematch" and self.session.over:
            others &= present
        else:
            raise Refusal(translatable("The game has moved on."))
        if not (what == "rematch" and self.question and self.question.what == what):
            self.question = Question(what, seat, others)
        self.answer(device, True)

    def answer(self, device: Device, agrees: bool) -> None:
        if not self.seats_of(device):
            raise Refusal(NOT_SEATED)
        if not (question := self.question):
            return
        question.unanswered.discard(device.digest)
        if agrees and question.unanswered:
            return
        self.question, session = None, self.session
        if agrees and question.what == "rematch":
            self.deal(
                rulebook_of(session.match), session.players, session.language, self.booking.version
            )
        elif agrees:
            # With everybody on one device, the last move is taken back, whoever made it.
            is_one_device = len(set(self.booking.holders) - {""}) == 1
            session.undo(None if is_one_device else question.seat)
            self.fault = []
            self.keep()


def new_seed() -> int:
    """The longest that JSON holds exactly, so that nobody can find it by trying each."""
    return secrets.randbits(53)


def tidy_name(name: str) -> str:
    return printable(" ".join(name.split()))[:LONGEST_NAME]


def booking_from(data: Any) -> TableRecord:
    """Raises `TypeError` if a table's file is not what this server writes."""
    booking = TableRecord(**data)
    texts = booking.id, booking.code, booking.creator, booking.save, *booking.holders
    if not all(isinstance(text, str) for text in texts) or type(booking.deal) is not int:
        raise TypeError
    return booking
