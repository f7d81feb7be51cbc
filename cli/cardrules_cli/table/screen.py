"""What a screen is given, and what it must do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cardrules.runtime.moves import OpenPick
from cardrules.table.marks import MarkingNarrator
from cardrules.table.menu import Entry
from cardrules.table.scene import Scene
from cardrules.wording.narration import Narrator
from cardrules_cli.table.keys import Keys, Option

# To the top left corner; wipe the screen; wipe what has scrolled off it.
WIPE = "\x1b[H\x1b[2J\x1b[3J"


class Heading(str):
    """A line that stands over the ones after it."""


class Display(NamedTuple):
    """All that is on the screen at one prompt."""

    news: Sequence[str] = ()
    scene: Scene | None = None
    menu: Sequence[Entry] = ()
    picks: Sequence[OpenPick] = ()
    keys: Keys = Keys()
    # Where the arrow keys have got to.
    selected: Option | None = None

    def narrator(self, plain: Narrator) -> Narrator:
        """One that names each card with the marks that it has in this scene."""
        scene = self.scene
        areas = filter(None, (*scene.others, scene.middle, scene.own)) if scene else ()
        piles = [pile for area in areas for pile in area.piles]
        marks = {card: own for pile in piles for card, own in pile.marks.items()}
        return MarkingNarrator(plain, (pile.seen for pile in piles), marks)


class Screen(Protocol):
    narrator: Narrator

    @property
    def is_live(self) -> bool:
        """Whether a person is typing, so that it makes sense to wait for them."""

    def show(self, view: Display) -> None: ...

    def remark(self, line: str) -> None:
        """A short answer, under the view."""

    def read_out(self, lines: Sequence[str]) -> None:
        """A text that may be long."""

    def turn_page(self) -> None: ...

    def ask(self, prompt: str, completions: Sequence[str] = ()) -> str:
        """Raises `EOFError` at the end of input."""

    def race(self, prompt: str, seconds: float) -> str | None:
        """The key that is pressed in this time, if any. From a pipe, a line that is not empty."""

    def wipe(self) -> None:
        """Leaves nothing for the next person to find, nor any key that was pressed too soon."""

    def close(self, lines: Sequence[str]) -> None:
        """The last words, which stay on the screen."""
