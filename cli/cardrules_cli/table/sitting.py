"""One sitting at the table: people and bots take their turns until the game ends or they leave."""

from __future__ import annotations

from collections.abc import Sequence
from hashlib import sha256

import cardrules
from cardrules import IllegalMove, Match, Move
from cardrules.engine.match import rulebook_of, state_of
from cardrules_cli.players import HUMAN, Player
from cardrules_cli.table.explanation import explanation
from cardrules_cli.table.menu import entry_for, menu_of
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
from cardrules_cli.table.saves import SaveFile
from cardrules_cli.table.saving import Saver
from cardrules_cli.table.scene import category_in_play, scene_of
from cardrules_cli.table.screen import Screen, View
from cardrules_cli.table.typed_moves import MoveReader
from cardrules_cli.table.undoing import before_last_move, has_learnt_a_card


class BotFailed(Exception):
    """Somebody's own bot broke, or chose a move that is not legal."""


class _Undone(Exception):
    """The match has gone back, so whatever was being shown or asked is void."""


class Sitting:
    def __init__(
        self, match: Match, players: list[Player], screen: Screen, file: SaveFile | None
    ) -> None:
        self.match, self._screen, self._narrator = match, screen, screen.narrator
        self._humans = [seat for seat, player in enumerate(players) if player.kind == HUMAN]
        self._bots = {
            seat: cardrules.bot(player.kind, seed=self._seed_for(seat))
            for seat, player in enumerate(players)
            if player.kind != HUMAN
        }
        self._saver = Saver(file, players, screen)
        self._reader = MoveReader(self._narrator)
        self._news = News(match, self._humans, self._narrator)
        # Of several humans, the one whose cards are on the screen.
        self._at_keyboard: int | None = None
        self._view = View()
        self._is_skipping = False

    def run(self) -> None:
        """However it ends, the last words say where the game is saved."""
        ending: list[str] = []
        try:
            self._saver.keep(self.match)
            while not self._has_ended():
                pass
            ending = self._show_end()
        except EOFError:
            pass
        finally:
            self._clear_away()
            self._screen.close(ending + self._saver.parting_words(self.match))

    def _has_ended(self) -> bool:
        """Plays one move, if there is one to play."""
        try:
            self._show_moments()
            seat = self.match.to_move
            if seat is None:
                return True
            move = self._bot_move(seat) if seat in self._bots else self._human_move(seat)
        except _Undone:
            return False
        self.match.apply(move)
        # A fault in the next decision comes out now, while the save is still of a sound game.
        self.match.legal_moves()
        self._saver.keep(self.match)
        return False

    def _seed_for(self, seat: int) -> int:
        """A digest, since a bot that could work out the match's seed would know every deal."""
        words = f"seed {state_of(self.match).origin.seed}, seat {seat}"
        return int.from_bytes(sha256(words.encode()).digest()[:6])

    def _bot_move(self, seat: int) -> Move:
        try:
            return self._bots[seat].choose(self.match.seat(seat))
        except ValueError as error:
            raise BotFailed(str(error)) from error

    def _human_move(self, seat: int) -> Move:
        self._is_skipping = False
        if len(self._humans) > 1 and self._at_keyboard != seat:
            self._hand_over(seat)
        legal, narrator = self.match.legal_moves(), self._narrator
        menu = menu_of(legal, narrator)
        self._show(View(self._news.for_seat(seat), scene_of(self.match, seat, narrator), menu))
        while True:
            text = self._ask(f"{narrator.player(seat)}> ", [entry.text for entry in menu])
            if not text and len(legal) == 1 and self._screen.is_live:
                return legal[0]
            if not text:
                self._screen.turn_page()
                continue
            if text.lower() == "q":
                # It leaves a long text, so one too many must not play a queen.
                self._screen.remark(narrator.gettext("Type more of the move, or quit to stop."))
                continue
            try:
                return self._reader.read(state_of(self.match), text)
            except IllegalMove as refusal:
                self._screen.remark(self._refused(text, refusal))

    def _refused(self, text: str, refusal: IllegalMove) -> str:
        _, name = self._narrator.gettext, nearly_a_request(text)
        if name is None or self._reader.actions_named(text):
            return str(refusal)
        return _("Did you mean {word}? Type just that word.").format(word=_(name))

    def _show(self, view: View) -> None:
        self._view = view._replace(category=category_in_play(self.match))
        self._screen.show(self._view)

    def _show_moments(self) -> None:
        for moment in self._news.moments():
            if not self._is_skipping:
                self._clear_away()
                self._show(View(moment.lines, turned=moment.turned))
                if self._humans and self._screen.is_live:
                    self._ask(self._narrator.gettext("Press Enter to go on. "))
        if not self._humans:
            self._show(View(self._news.for_room()))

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
            View([_("Next to play: {player}. Everyone else, look away.").format(player=name)])
        )
        if self._screen.is_live:
            self._ask(_("{player}, press Enter when you are ready. ").format(player=name))
        self._at_keyboard = seat

    def _show_end(self) -> list[str]:
        self._clear_away()
        narrator, match = self._narrator, self.match
        self._show(View(self._news.for_room()))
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
                self._is_skipping = bool(self._view.turned)
                return ""
            self._answer(request)

    def _is_move(self, text: str) -> bool:
        return not text.startswith(FORCE) and self._reader.names_a_move(state_of(self.match), text)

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
                screen.read_out(explanation(rulebook_of(self.match), narrator))
            case "history":
                lines = self._news.history(self._at_keyboard if self._view.menu else ROOM)
                screen.read_out(lines or [narrator.gettext("Nothing has happened yet.")])
            case "more":
                screen.turn_page()
            case "save":
                self._saver.save_as(self.match, request.rest)
            case "undo":
                self._undo()
            case _ if not self._view.menu:
                screen.remark(narrator.gettext("Ask that when it is your move."))
            case "table":
                screen.read_out(list(in_words(self._view, narrator)))
            case "hint":
                screen.remark(self._hint())
            case "why":
                screen.remark(self._why(request.rest))

    def _about_cards(self, name: str) -> list[str]:
        narrator, lines = self._narrator, []
        for card in self._reader.cards(name):
            about = narrator.code.deck.cards[card].about
            story = about.get(narrator.language) or about.get("")
            lines += [card_in_words(card, narrator), *([f"  {story}"] if story else [])]
        return lines or [narrator.gettext('There is no card called "{word}".').format(word=name)]

    def _hint(self) -> str:
        seat = self.match.to_move or 0
        move = cardrules.bot(seed=self._seed_for(seat)).choose(self.match.seat(seat))
        hint = self._narrator.gettext("Hint: {move}")
        return hint.format(move=entry_for(move, self._narrator).text)

    def _why(self, text: str) -> str:
        _ = self._narrator.gettext
        if not text:
            return _("Add a move, to hear whether it is allowed, and why not.")
        try:
            move = self._reader.read(state_of(self.match), text)
        except IllegalMove as refusal:
            return str(refusal)
        allowed = _("That is allowed: {move}.").format(move=entry_for(move, self._narrator).text)
        return f"{allowed} {self._narrator.about(move.action) or ''}".rstrip()

    def _undo(self) -> None:
        _, humans = self._narrator.gettext, self._humans
        earlier = before_last_move(self.match, humans)
        if earlier is None:
            self._screen.remark(_("There is no move to take back."))
        elif len(humans) > 1 and any(has_learnt_a_card(h, earlier, self.match) for h in humans):
            self._screen.remark(_("That move showed a card, so it stands."))
        else:
            self.match = earlier
            self._news = News(earlier, humans, self._narrator)
            self._saver.keep(earlier)
            self._screen.remark(_("The move is taken back."))
            raise _Undone
