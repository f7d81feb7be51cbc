"""A screen that draws the table afresh at each prompt."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console

from cardrules.base.problems import printable
from cardrules.wording.narration import Narrator
from cardrules_cli.console import drop_early_keys
from cardrules_cli.table.drawing import Drawer, wrapped
from cardrules_cli.table.pictures import Picture
from cardrules_cli.table.screen import WIPE, Display

if TYPE_CHECKING:
    from cardrules_cli.table.keyboard import Keyboard

# The first keeps what was on the screen in the scrollback of most terminals; the second does not.
_CLEAR, _REDRAW = "\x1b[H\x1b[2J", "\x1b[H\x1b[J"


class TerminalScreen:
    is_live = True

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self._console = Console(markup=False, emoji=False, highlight=False)
        self._keyboard: Keyboard | None = None
        self._view, self._remarks = Display(), list[str]()
        self._page: int | None = None
        self._next_page = 0
        self._is_drawn = self._has_drawn = self._is_news_fresh = False
        # What somebody typed to leave a long text early: it is meant for the next prompt.
        self._typed_ahead = ""

    def show(self, view: Display) -> None:
        self._view, self._page, self._is_drawn, self._is_news_fresh = view, None, False, True

    def remark(self, line: str) -> None:
        self._remarks.append(line)

    def read_out(self, lines: Sequence[str]) -> None:
        self._read_out(wrapped(lines, self._console))

    def turn_page(self) -> None:
        self._page = self._next_page

    def ask(self, prompt: str, completions: Sequence[str] = ()) -> str:
        if not self._typed_ahead:
            self._draw()
        typed, self._typed_ahead = self._typed_ahead, ""
        return typed or (self._pick if self._view.keys.options else self._read)(prompt, completions)

    def _pick(self, prompt: str, completions: Sequence[str] = ()) -> str:
        """Reads a line, and draws the table again each time that an arrow key moves on."""
        options, typed = self._view.keys.options, ""
        keyboard = self._keyboard_after(prompt)
        while True:
            at = self._view.selected
            card = self.narrator.card(at.card) if at and at.card is not None else ""
            answer = keyboard.pick(
                printable(prompt), completions, typed, at.label if at else "", card
            )
            if isinstance(answer, str):
                self._view = self._view._replace(selected=None)
                return answer or (at.text if at else "")
            step, typed = answer
            place = options.index(at) + step if at else min(step, 0)
            self._view, self._page = (
                self._view._replace(selected=options[place % len(options)]),
                None,
            )
            self._draw()

    def race(self, prompt: str, seconds: float) -> str | None:
        from cardrules_cli.table.keyboard import key_within

        self._draw()
        self._write(printable(prompt))
        return key_within(seconds)

    def wipe(self) -> None:
        drop_early_keys()
        if self._keyboard:
            self._keyboard.drop_early_keys()
        # The old keyboard remembers the moves that were typed.
        self._keyboard, self._typed_ahead = None, ""
        self.show(Display())
        self._is_drawn = True
        self._write(WIPE)

    def close(self, lines: Sequence[str]) -> None:
        if not self._is_drawn:
            self._print(wrapped(self._view.news, self._console))
        for line in (*self._remarks, *lines):
            # Unbroken, so that a command in it can be copied.
            self._write(printable(line) + "\n")

    def _draw(self) -> None:
        drawer = Drawer(self._view, self.narrator, self._console)
        drawing = drawer.drawing(self._remarks, self._page)
        is_fresh, self._is_news_fresh = self._is_news_fresh, False
        if is_fresh and not drawing.has_all_the_news:
            self._read_out(wrapped(self._view.news, self._console))
        if not self._typed_ahead:
            self._paint(drawing.rows)
            self._remarks, self._next_page = [], drawing.next_page

    def _read_out(self, rows: Picture) -> None:
        title = Drawer(Display(), self.narrator, self._console).title()
        size, _ = max(self._console.height - 2, 1), self.narrator.gettext
        for first in range(0, len(rows), size):
            self._paint([title, *rows[first : first + size]])
            is_last = first + size >= len(rows)
            prompt = (
                _("Press Enter to go on. ") if is_last else _("Enter for more, or q to go back. ")
            )
            if typed := self._read(prompt):
                self._typed_ahead = "" if typed.lower() == "q" else typed
                return

    def _paint(self, rows: Picture) -> None:
        self._write(_REDRAW if self._has_drawn else _CLEAR)
        self._is_drawn = self._has_drawn = True
        self._print(rows)

    def _print(self, rows: Picture) -> None:
        with self._console:
            for row in rows:
                self._console.print(row, no_wrap=True, overflow="ellipsis")

    def _write(self, text: str) -> None:
        self._console.file.write(text)
        self._console.file.flush()

    def _read(self, prompt: str, completions: Sequence[str] = ()) -> str:
        return self._keyboard_after(prompt).read(printable(prompt), completions)

    def _keyboard_after(self, prompt: str) -> Keyboard:
        if self._keyboard is None:
            # prompt_toolkit takes longer to load than the table to draw, so the prompt goes first.
            self._write(printable(prompt))
            from cardrules_cli.table.keyboard import Keyboard

            self._keyboard = Keyboard()
            self._write("\r")
        return self._keyboard
