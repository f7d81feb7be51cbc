"""Reads a line from a terminal, with editing, completion and the earlier lines."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.shortcuts import CompleteStyle

from cardrules.base.problems import printable
from cardrules.table.typed_moves import folded
from cardrules_cli.console import drop_early_keys


class _Starts(Completer):
    """Offers each choice that starts as the line does, or else has a later word that does."""

    def __init__(self, choices: Sequence[str]) -> None:
        self._choices = list(dict.fromkeys(map(printable, choices)))

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        start = folded(typed)
        found = [choice for choice in self._choices if folded(choice).startswith(start)]
        for choice in found or (one for one in self._choices if f" {start}" in folded(one)):
            yield Completion(choice, -len(typed))


class Arrow(NamedTuple):
    """An arrow key was pressed, with this much typed."""

    step: int
    typed: str


def key_within(seconds: float) -> str | None:
    """The first key that is pressed in this time. One that was pressed beforehand is forgotten."""
    drop_early_keys()
    keys, end = create_input(), time.monotonic() + seconds
    with keys.raw_mode():
        while time.monotonic() < end:
            for press in keys.read_keys():
                if press.key == Keys.ControlC:
                    raise KeyboardInterrupt
                return press.data
            time.sleep(0.01)
    return None


class Keyboard:
    def __init__(self) -> None:
        # Only one line is edited, so there is no need to wait for the cursor's position.
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"
        self._has_arrows, self._selected = False, ""
        self._session: PromptSession[str | Arrow] = PromptSession(
            complete_style=CompleteStyle.READLINE_LIKE,
            complete_while_typing=False,
            reserve_space_for_menu=0,
            key_bindings=self._bindings(),
        )

    def _bindings(self) -> KeyBindings:
        """Between words the arrows go from card to card, and Space adds the card to the line."""
        bindings = KeyBindings()

        @Condition
        def is_picking() -> bool:
            return self._has_arrows and self._session.default_buffer.text[-1:] in ("", " ")

        def arrow(step: int, event: KeyPressEvent) -> None:
            event.app.exit(result=Arrow(step, event.current_buffer.text))

        for key, step in {"left": -1, "up": -1, "right": 1, "down": 1}.items():
            bindings.add(key, filter=is_picking)(partial(arrow, step))

        @bindings.add(" ", filter=is_picking & Condition(lambda: bool(self._selected)))
        def add(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text(f"{self._selected} ")

        return bindings

    def read(self, prompt: str, completions: Sequence[str]) -> str:
        self._has_arrows = False
        return str(
            self._session.prompt(prompt, completer=_Starts(completions), placeholder="")
        ).strip()

    def pick(
        self, prompt: str, completions: Sequence[str], typed: str, label: str, card: str
    ) -> str | Arrow:
        """Reads on from `typed`. An empty line shows `label`, and Space adds `card`."""
        self._has_arrows, self._selected = True, printable(card)
        shown = [("reverse", printable(label))]
        answer = self._session.prompt(
            prompt, completer=_Starts(completions), default=typed, placeholder=[*shown]
        )
        return answer if isinstance(answer, Arrow) else answer.strip()

    def drop_early_keys(self) -> None:
        clear_typeahead(self._session.input)
