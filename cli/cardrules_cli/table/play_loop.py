"""Asks people and bots for their moves in turn, until the game ends or they leave."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules import IllegalMove, Move
from cardrules.api.match import rulebook_of, state_of
from cardrules.bots.reactions import is_race
from cardrules.table.faces import rules_on
from cardrules.table.menu import entry_for, menu_of, without_copies
from cardrules.table.save_files import SaveFile
from cardrules.table.scene import stacks_of
from cardrules.table.session import Session
from cardrules.table.typed_moves import Ambiguous
from cardrules.table.unasked import is_forced_pass, race_ending, race_moves
from cardrules_cli.table.autosave import Autosave
from cardrules_cli.table.compact import compact
from cardrules_cli.table.keys import keys_for, narrowed
from cardrules_cli.table.news import ROOM, News
from cardrules_cli.table.plain import card_in_words, in_words
from cardrules_cli.table.requests import (
    FORCE,
    Request,
    help_page,
    nearly_a_request,
    request_in,
    request_words,
)
from cardrules_cli.table.rules_text import rules_text
from cardrules_cli.table.screen import Display, Screen


class BotFailed(Exception):
    """Somebody's own bot broke, or chose a move that is not legal."""


class _Undone(Exception):
    """The match has gone back, so whatever was being shown or asked is void."""


class PlayLoop:
    def __init__(self, session: Session, screen: Screen, file: SaveFile | None) -> None:
        self._session, self._screen, self._narrator = session, screen, session.narrator()
        self._humans, self._reader = session.humans, session.reader()
        self._autosave, self._news = Autosave(session, file, screen), News(session)
        # Of several humans, the one whose cards are on the screen.
        self._at_keyboard: int | None = None
        self._view = Display()
        self._is_skipping = False

    def run(self) -> None:
        """However it ends, the last words say where the game is saved."""
        ending: list[str] = []
        try:
            self._autosave.keep()
            while self._play_one_move():
                pass
            ending = self._show_end()
        except EOFError:
            pass
        finally:
            self._clear_away()
            self._screen.close(ending + self._autosave.parting_words())

    def _play_one_move(self) -> bool:
        """Returns whether the game goes on."""
        try:
            self._show_moments()
            seat = self._session.match.to_move
            if seat is None:
                return False
            moves = self._moves_of(seat)
        except _Undone:
            return True
        self._session.submit_several(seat, moves)
        if seat in self._humans:
            self._session.finish_patience()
        self._autosave.keep()
        return True

    def _moves_of(self, seat: int) -> list[Move]:
        state = state_of(self._session.match)
        if self._humans and is_race(state):
            return [self._race()]
        # Where several share the screen, not to hand it over would show that they have no answer.
        if self._humans == [seat] and is_forced_pass(state):
            return state.moves()
        return self._human_moves(seat) if seat in self._humans else [self._bot_move()]

    def _race(self) -> Move:
        """Each call that a person can make has a digit. If there is only one, any key makes it."""
        session, narrator, _ = self._session, self._narrator, self._narrator.gettext
        state = state_of(session.match)
        calls = [move for seat in self._humans for move in race_moves(state, seat)]
        bots = [seat for seat in state.code.everyone if seat not in self._humans]
        seconds, unless = race_ending(session.match, bots)
        self._clear_away()
        scene = session.view(self._humans[0] if len(self._humans) == 1 else None).scene
        self._show(Display(self._news.for_room(), compact(scene, narrator)))
        keyed = {str(entry.number): entry for entry in menu_of(calls, narrator)}
        prompt = "  ".join(f"{key}) {entry.text}" for key, entry in keyed.items()) + " "
        if len(calls) == 1:
            prompt = _("Press any key for “{move}”, or wait. ").format(move=keyed["1"].verb)
        key = self._screen.race(prompt, seconds) if calls else None
        if key is not None and len(calls) == 1:
            return calls[0]
        return keyed[key].move if key in keyed else unless

    def _bot_move(self) -> Move:
        try:
            task = self._session.bot_task()
            assert task
            return task.run()
        except ValueError as error:
            raise BotFailed(str(error)) from error

    def _human_moves(self, seat: int) -> list[Move]:
        session, narrator, is_live = self._session, self._narrator, self._screen.is_live
        self._is_skipping = False
        if len(self._humans) > 1 and self._at_keyboard != seat:
            if session.has_secrets(seat) or self._news.has_secrets_for(seat):
                self._hand_over(seat)
            else:
                self._clear_away()
        view = session.view(seat)
        scene = compact(view.scene, narrator)
        marking = Display(scene=view.scene).narrator(narrator)
        legal = menu_of([entry.move for entry in view.menu], marking)
        menu, keys = (
            without_copies(legal, marking.kinds),
            keys_for(legal, view.picks, scene, marking),
        )
        whole = Display(self._news.for_seat(seat), scene, menu, keys=keys, picks=view.picks)
        self._show(whole)
        while True:
            text = self._ask(f"{narrator.player(seat)}> ", [entry.text for entry in view.menu])
            is_narrowed = self._view.menu is not menu
            if not text and len(menu) == 1 and is_live and all(x.is_listed for x in view.picks):
                return [menu[0].move]
            if not text and is_narrowed:
                self._show(whole._replace(news=()))
            elif not text:
                self._screen.turn_page()
            elif text.lower() == "q":
                # It leaves a long text, so one too many must not play a queen.
                self._screen.remark(narrator.gettext("Type more of the move, or quit to stop."))
            else:
                try:
                    return self._read(seat, text)
                except IllegalMove as refusal:
                    if isinstance(refusal, Ambiguous):
                        self._narrow(whole, refusal.moves)
                        continue
                    if is_narrowed:
                        self._show(whole._replace(news=()))
                    self._screen.remark(self._refused(text, refusal))

    def _read(self, seat: int, text: str) -> list[Move]:
        keys = self._view.keys
        text = keys.spelt_out(text, self._view.menu, self._narrator)
        return self._session.read(seat, text, by_number=not keys.is_lettered)

    def _narrow(self, whole: Display, moves: list[Move]) -> None:
        """Offers just the moves that may have been meant."""
        marking = whole.narrator(self._narrator)
        menu = without_copies(menu_of(moves, marking), marking.kinds)
        numbers = {entry.move: entry.number for entry in whole.menu}
        last = max(numbers.values())
        menu = [e._replace(number=numbers.get(e.move, last + e.number)) for e in menu]
        keys = narrowed(whole.keys, menu, self._narrator)
        self._show(whole._replace(news=(), menu=menu, keys=keys, picks=()))
        self._screen.remark(self._narrator.gettext("Which one? Or press Enter to go back."))

    def _refused(self, text: str, refusal: IllegalMove) -> str:
        _, name = self._narrator.gettext, nearly_a_request(text)
        if name is None or self._reader.actions_named(text):
            return str(refusal)
        return _("Did you mean {word}? Type just that word.").format(word=_(name))

    def _show(self, view: Display) -> None:
        self._view = view
        self._screen.show(self._view)

    def _show_moments(self) -> None:
        for lines, scene in self._news.moments():
            if not self._is_skipping:
                self._clear_away()
                # In a pipe, the words are enough: they name the cards.
                self._show(Display(lines, scene if self._screen.is_live else None))
                if self._humans and self._screen.is_live:
                    self._ask(self._narrator.gettext("Press Enter to go on. "))
        if not self._humans:
            self._show(Display(self._news.for_room()))

    def _clear_away(self) -> None:
        if self._at_keyboard is not None:
            self._screen.wipe()
        self._at_keyboard = None

    def _hand_over(self, seat: int) -> None:
        _ = self._narrator.gettext
        self._screen.wipe()
        self._at_keyboard = None
        name = self._narrator.player(seat)
        self._show(
            Display([_("Next to play: {player}. Everyone else, look away.").format(player=name)])
        )
        if self._screen.is_live:
            self._ask(_("{player}, press Enter when you are ready. ").format(player=name))
        self._at_keyboard = seat

    def _show_end(self) -> list[str]:
        self._clear_away()
        narrator, match = self._narrator, self._session.match
        self._show(Display(self._news.for_room()))
        return [
            narrator.gettext("Final scores:"),
            *(
                f"  {narrator.player(seat)}: {narrator.number(score)}"
                + " ★" * (seat in match.winners)
                for seat, score in enumerate(match.scores)
            ),
        ]

    def _ask(self, prompt: str, moves: Sequence[str] = ()) -> str:
        """Answers requests until something else is typed."""
        while True:
            text = self._screen.ask(prompt, [*moves, *request_words(self._narrator)])
            request = request_in(text)
            if request is None or (moves and self._is_move(text)):
                return text
            if request.name == "skip" and not moves:
                self._is_skipping = bool(self._view.scene and not self._view.menu)
                return ""
            self._answer(request)

    def _is_move(self, text: str) -> bool:
        return not text.startswith(FORCE) and self._reader.names_a_move(
            state_of(self._session.match), text
        )

    def _answer(self, request: Request) -> None:
        screen, narrator = self._screen, self._narrator
        match request.name:
            case "quit":
                raise EOFError
            case "help" if request.rest:
                screen.read_out(self._about_cards(request.rest))
            case "help":
                screen.read_out(help_page(narrator))
            case "rules":
                screen.read_out(rules_text(rulebook_of(self._session.match), narrator))
            case "history":
                lines = self._news.history(self._at_keyboard if self._view.menu else ROOM)
                screen.read_out(lines or [narrator.gettext("Nothing has happened yet.")])
            case "more":
                screen.turn_page()
            case "save":
                self._autosave.save_as(request.rest)
            case "undo":
                self._undo()
            case _ if not self._view.menu:
                screen.remark(narrator.gettext("Ask that when it is your move."))
            case "table":
                screen.read_out(list(in_words(self._view, narrator)))
            case "hint":
                for line in self._session.hint(self._session.match.to_move or 0)().lines:
                    screen.remark(line)
            case "why":
                screen.remark(self._why(request.rest))

    def _about_cards(self, name: str) -> list[str]:
        narrator, lines = self._narrator, []
        for card in stacks_of(self._reader.cards(name), narrator.kinds):
            about = narrator.code.deck.cards[card].about
            story = about.get(narrator.language) or about.get("")
            story = None if rules_on(card, narrator) else story
            lines += [card_in_words(card, narrator), *([f"  {story}"] if story else [])]
        return lines or [narrator.gettext('There is no card called "{word}".').format(word=name)]

    def _why(self, text: str) -> str:
        _ = self._narrator.gettext
        if not text:
            return _("Add a move, to hear whether it is allowed, and why not.")
        try:
            move = self._read(self._session.match.to_move or 0, text)[0]
        except IllegalMove as refusal:
            return str(refusal)
        allowed = _("That is allowed: {move}.").format(move=entry_for(move, self._narrator).text)
        return f"{allowed} {self._narrator.about(move.action) or ''}".rstrip()

    def _undo(self) -> None:
        _, session = self._narrator.gettext, self._session
        if not (undo := session.undo_for(self._humans)):
            self._screen.remark(_("There is no move to take back."))
        elif len(self._humans) > 1 and (undo.shows_a_card or undo.crosses_a_shuffle):
            self._screen.remark(_("That move showed a card, so it stands."))
        else:
            session.undo(undo)
            self._news = News(session)
            self._autosave.keep()
            self._screen.remark(_("The move is taken back."))
            raise _Undone
