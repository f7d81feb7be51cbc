"""Runs one table for the screens that are connected to it. It has no transport, thread or clock.

    jobs = []
    host = Lobby(MemoryStore(), jobs.append).open(device, rulebook)
    host.connect("phone", device)           [("phone", room), ("phone", view)]
    host.handle("phone", {"do": "tap", "spots": ["card:7H"], "cursor": view["cursor"]})
    for job in jobs:                        a bot is to move, or somebody wants a hint
        host.finish(job, job.run())

Each call returns the messages to send, and to which screens. static/wire.d.ts has them all. One
thread at a time may use a host.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cardrules.api.match import rulebook_of, state_of
from cardrules.api.rulebook import Rulebook
from cardrules.base.languages import translatable
from cardrules.base.problems import RulesError
from cardrules.table.buttons import Buttons
from cardrules.table.hosting.jobs import Job, Thought
from cardrules.table.hosting.requests import (
    HOST_ONLY,
    MALFORMED,
    NO_TABLE,
    Device,
    Json,
    Refusal,
    field,
)
from cardrules.table.hosting.rooms import room_json
from cardrules.table.hosting.screens import Screen
from cardrules.table.hosting.stores import TableRecord
from cardrules.table.hosting.table import FAULTY, MOVED_ON, NOT_SEATED, Table
from cardrules.table.hosting.texts import rules_json
from cardrules.table.hosting.views import Views
from cardrules.table.unasked import race_ending, race_moves
from cardrules.table.undoing import has_learnt_a_secret

Messages = list[tuple[Hashable, Json]]
# How long a bot leaves people to see the move before its own.
SECONDS_FOR_A_MOVE = 0.7
# The most players that a game can have, and as many screens again.
MOST_SCREENS = 32


def _no_files(record: TableRecord, rulebook: Rulebook, language: str) -> tuple[Rulebook, str]:
    return rulebook, ""


class Hooks(NamedTuple):
    """What a host needs of whatever runs it."""

    # Is handed each job, and must not do it before it returns.
    thinker: Callable[[Job], None]
    # The address of a card's picture.
    picture_url: Callable[[Host, int], str] = lambda host, card: ""
    # Reads the table's files as they are now, and updates the record. It also gives any notice.
    renew: Callable[[TableRecord, Rulebook, str], tuple[Rulebook, str]] = _no_files


class Host:
    def __init__(self, table: Table, hooks: Hooks) -> None:
        self.table, self._hooks = table, hooks
        self.screens: dict[Hashable, Screen] = {}
        self.is_closed = False
        # The last move that was refused, for a designer's trial.
        self.last_refused = ""
        self._views: Views | None = None
        # The key of the decision that a bot is thinking about.
        self._thinking = ""

    @property
    def views(self) -> Views:
        if self._views is None or self._views.session is not self.table.session:
            self._views = Views(self.table, lambda card: self._hooks.picture_url(self, card))
        return self._views

    def connect(self, name: Hashable, device: Device) -> Messages:
        """A screen that is turned away is sent `closed`."""
        table = self.table
        # Onlookers cannot keep a player or the host out.
        belongs = table.seats_of(device) or table.is_host(device)
        try:
            if self.is_closed:
                raise Refusal(NO_TABLE)
            if len(self.screens) >= MOST_SCREENS and (
                not belongs or device.digest in table.present
            ):
                raise Refusal(translatable("This table has no room for another screen."))
            try:
                table.load()
            except RulesError:
                raise Refusal(translatable("This table's saved game is gone or damaged.")) from None
        except Refusal as refusal:
            return [(name, {"is": "closed", "text": refusal.text(device.language)})]
        self.screens[name] = Screen(device, table)
        table.enter(device.digest)
        return self._updates()

    def disconnect(self, name: Hashable) -> Messages:
        screen = self.screens.pop(name, None)
        if screen is None:
            return []
        if all(other.device.digest != screen.device.digest for other in self.screens.values()):
            # That can set off a rematch, whose deal may meet a fault.
            with suppress(RulesError):
                self.table.leave(screen.device.digest)
        return self._updates()

    def handle(self, name: Hashable, command: Mapping[str, Any]) -> Messages:
        """Whatever the command changes is sent, even if it is then refused."""
        if (screen := self.screens.get(name)) is None:
            return []
        language, answers = screen.device.language, Messages()
        try:
            answers = self._obey(name, screen, command)
        except Refusal as refusal:
            answers = [(name, {"is": "refused", "text": refusal.text(language)})]
        except RulesError as error:
            is_owner = screen.device.is_owner
            text = error.problems[0].message if is_owner else Refusal(FAULTY).text(language)
            answers = [(name, {"is": "refused", "text": text})]
        return self._updates(screen.device if only_looks(command) else None) + answers

    def finish(self, job: Job, thought: Thought) -> Messages:
        """Takes what a job's `run` gave, unless the table has moved on since."""
        if self.is_closed or not self.table.is_loaded or job.key != self._key(job.seat):
            return []
        if job.language:
            return self._hint(job, thought)
        self._thinking = ""
        if not self.table.is_held_up() and self.table.session.match.to_move == job.seat:
            self.table.make_for(
                job.seat, thought if isinstance(thought, RulesError) else thought[0]
            )
        return self._updates()

    def save_again(self) -> Messages:
        """Tries once more, if the store has refused the latest moves."""
        if not (self.table.is_unsaved and self.table.keep()):
            return []
        return self._updates()

    def unload(self) -> Messages:
        """Frees its memory if nobody is here. It is read from the store when somebody comes."""
        if not self.screens:
            self._views, self._thinking = None, ""
            self.table.unload()
        return []

    def forget(self, device: Device) -> Messages:
        self.table.forget(device)
        return []

    def close(self) -> Messages:
        """The table is gone for good. Its save stays."""
        screens, self.screens, self.is_closed = self.screens, {}, True
        self.table.remove()
        return [
            (name, {"is": "closed", "text": Refusal(NO_TABLE).text(screen.device.language)})
            for name, screen in screens.items()
        ]

    def _updates(self, only: Device | None = None) -> Messages:
        """For every screen, or for just those of one device."""
        table, messages, screens = self.table, Messages(), self.screens
        table.last_used = time.time()
        if only:
            screens = {name: x for name, x in screens.items() if x.device.digest == only.digest}
        views = {name: self._new_view(screen) for name, screen in screens.items()}
        for name, screen in screens.items():
            if (room := room_json(table, screen.device)) != screen.room:
                messages.append((name, room))
                screen.room = room
            if view := views[name]:
                messages.append((name, view))
        self._start_thinking()
        return messages

    def _new_view(self, screen: Screen) -> Json | None:
        """A fault in the scores leaves the screen as it was."""
        try:
            return screen.new_view(self.views) if self.table.record.is_started else None
        except RulesError as error:
            self.table.fault = error.problems
            return None

    # Thinking

    def _key(self, seat: int) -> str:
        session = self.table.session
        return (
            f"{self.table.record.deal} {seat} {session.cursor(seat)} {session.players[seat].kind}"
        )

    def _job(self, seat: int, **details: Any) -> Job:
        return Job(
            self.table.record.id, seat, self._key(seat), self.table.session.saved(), **details
        )

    def _start_thinking(self) -> None:
        """Bots wait until some player has read every result, and a race until all of them have.

        With no player here, the onlookers take their place.
        """
        table, screens = self.table, list(self.screens.values())
        players = [screen for screen in screens if table.seats_of(screen.device)]
        are_ready = [bool(each.sight and not each.sight.unread) for each in players or screens]
        if (
            not any(are_ready)
            or table.is_held_up()
            or (seat := table.session.match.to_move) is None
        ):
            return
        session, match, job = table.session, table.session.match, None
        if self._thinking == self._key(seat):
            return
        if table.is_racing():
            bots = [each for each in range(match.players) if each not in session.humans]
            pause, move = race_ending(match, bots)
            job = self._job(seat, pause=pause, move=str(move)) if all(are_ready) else None
        elif table.is_passing_for() == seat:
            job = self._job(seat, pause=SECONDS_FOR_A_MOVE, move=str(match.legal_moves()[0]))
        elif seat not in session.humans:
            is_slow = session.players[seat].kind == "hard"
            job = self._job(seat, pause=SECONDS_FOR_A_MOVE, is_slow=is_slow)
        if job:
            self._thinking = job.key
            self._hooks.thinker(job)

    def _hint(self, job: Job, thought: Thought) -> Messages:
        """It goes to the screens that asked, if that seat's choice is still on them."""
        messages = Messages()
        for name, screen in self.screens.items():
            if screen.hint_for != job.key:
                continue
            screen.hint_for = ""
            if isinstance(thought, RulesError):
                messages.append(
                    (name, {"is": "refused", "text": Refusal(FAULTY).text(job.language)})
                )
            elif screen.buttons and screen.buttons.selection.seat == job.seat:
                hint = screen.buttons.suggest(thought[0]) | {
                    "is": "hint",
                    "text": "\n".join(thought[1]),
                }
                messages += [(name, self._choice(screen)), (name, hint)]
        return messages

    # Commands

    def _obey(self, name: Hashable, screen: Screen, command: Mapping[str, Any]) -> Messages:
        """Returns what it has to say beside the updates. Raises `Refusal`."""
        table, device, answer = self.table, screen.device, None
        match field(command, "do", str):
            case "ping":
                answer = {"is": "pong"}
            case "rules":
                narrator = table.session.narrator(device.language)
                sections = rules_json(rulebook_of(table.session.match), narrator)
                return [(name, {"is": "rules", "sections": sections})]
            case "tap" | "clear" if screen.sight and screen.sight.is_race:
                raise Refusal(translatable("Press a button to say what you mean."))
            case "tap":
                answer = self._tap(screen, _texts(command, "spots"), field(command, "cursor", str))
            case "clear":
                self._buttons(screen).selection.chosen = []
                answer = self._choice(screen)
            case "move" if screen.sight and screen.sight.is_race:
                self._race(screen, _texts(command, "moves"), field(command, "cursor", str))
            case "move":
                self._buttons(screen, field(command, "cursor", str))
                self._move(screen, _texts(command, "moves"))
            case "read":
                screen.mark_read(field(command, "moment", int), field(command, "all", bool, False))
            case "lift":
                self._lift(screen, field(command, "seat", int))
            case "hide":
                screen.lifted = None
            case "reveal" if table.is_trial:
                screen.shows_all = field(command, "all", bool)
            case "hint":
                seat = self._buttons(screen).selection.seat
                if screen.hint_for != self._key(seat):
                    screen.hint_for = self._key(seat)
                    self._hooks.thinker(self._job(seat, language=device.language))
            case "sit":
                table.sit(device, field(command, "seat", int), field(command, "name", str))
            case "stand":
                table.stand(device)
            case "give":
                table.give(device, field(command, "seat", int), field(command, "to", str))
            case "ask":
                self._ask(screen, field(command, "what", str))
            case "answer":
                return self._answer(screen, field(command, "agrees", bool))
            case "redeal" if device.is_owner:
                return self._redeal(name, device.language)
            case "close" if table.is_host(device):
                return self.close()
            case "redeal" | "close":
                raise Refusal(HOST_ONLY)
            case _:
                raise Refusal(MALFORMED)
        return [(name, answer)] if answer else []

    def _own_seats(self, screen: Screen) -> list[int]:
        if not (seats := self.table.seats_of(screen.device)):
            raise Refusal(NOT_SEATED)
        if not self.table.record.is_started:
            raise Refusal(translatable("The cards are dealt when every seat is taken."))
        return seats

    def _buttons(self, screen: Screen, cursor: str | None = None) -> Buttons:
        """A command that answers an old view, as the second of a double tap does, is refused."""
        self._own_seats(screen)
        if cursor is not None and not (screen.sight and screen.sight.cursor == cursor):
            raise Refusal(MOVED_ON)
        if screen.buttons is None:
            raise Refusal(translatable("It is not your move."))
        return screen.buttons

    def _choice(self, screen: Screen, note: str = "") -> Json:
        assert screen.sight and screen.buttons
        choice = screen.buttons.as_json()
        return {"is": "choice", "cursor": screen.sight.cursor, "choice": choice, "note": note}

    def _tap(self, screen: Screen, spots: list[str], cursor: str) -> Json | None:
        moves, note = self._buttons(screen, cursor).selection.tap(spots)
        if not moves:
            return self._choice(screen, note)
        self._move(screen, moves)
        return None

    def _move(self, screen: Screen, moves: Sequence[str]) -> None:
        table, seat = self.table, self._buttons(screen).selection.seat
        before = table.session.viewpoint(seat).logged
        try:
            table.move(seat, moves, screen.device.language)
        except Refusal:
            self.last_refused = moves[0] if moves else ""
            raise
        # Somebody who has drawn a card with their last move is left to look at it.
        is_lifted = screen.lifted is not None
        screen.lingers = is_lifted and has_learnt_a_secret(table.session.viewpoint(seat), before)
        screen.last_mover = seat

    def _race(self, screen: Screen, moves: list[str], cursor: str) -> None:
        match, seats = self.table.session.match, self._own_seats(screen)
        own = [[move] for seat in seats for move in race_moves(state_of(match), seat)]
        if not (screen.sight and screen.sight.cursor == cursor and moves in own):
            raise Refusal(MOVED_ON)
        self.table.move(match.to_move or 0, moves, screen.device.language)

    def _lift(self, screen: Screen, seat: int) -> None:
        """Only the cover that is on the screen can be lifted."""
        if not (screen.sight and screen.sight.cover == seat):
            raise Refusal(MOVED_ON)
        screen.lifted = seat

    def _ask(self, screen: Screen, what: str) -> None:
        seats = self._own_seats(screen)
        if what == "rematch":
            return self.table.ask_for_rematch(screen.device)
        if what != "undo":
            raise Refusal(MALFORMED)
        # On a device that is passed round, it is for whoever holds it, or else has just moved.
        seat = screen.last_mover if screen.lifted is None else screen.lifted
        screen.last_mover, screen.lingers = None, False
        self.table.ask_to_undo(
            screen.device, [seat] if seat in seats and seat is not None else seats
        )

    def _answer(self, screen: Screen, agrees: bool) -> Messages:
        self._own_seats(screen)
        question = self.table.question
        self.table.answer(screen.device, agrees)
        asker = self.table.record.holders[question.seat] if question and not agrees else None
        no = Refusal(translatable("The answer is no."))
        return [
            (name, {"is": "notice", "text": no.text(each.device.language)})
            for name, each in self.screens.items()
            if each.device.digest == asker != screen.device.digest
        ]

    def _redeal(self, name: Hashable, language: str) -> Messages:
        """A new game from the files as they are now."""
        table, session = self.table, self.table.session
        rulebook, notice = self._hooks.renew(table.record, rulebook_of(session.match), language)
        table.deal(rulebook, session.players, session.language)
        return [(name, {"is": "notice", "text": notice})] if notice else []


def only_looks(command: Mapping[str, Any]) -> bool:
    """Whether it can change only what its own device is shown, and so writes nothing."""
    return command.get("do") in ("ping", "read", "lift", "hide", "clear")


def _texts(command: Mapping[str, Any], name: str) -> list[str]:
    texts = field(command, name, list)
    if not all(isinstance(text, str) for text in texts):
        raise Refusal(MALFORMED)
    return texts
