"""Shows a match again, one move at a time."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress

from cardrules import Match
from cardrules.api.match import state_of
from cardrules.table.account import Teller, without_repeats
from cardrules.table.scene import Scenes
from cardrules.table.typed_moves import folded
from cardrules.table.undoing import retraced
from cardrules.table.viewpoints import viewpoint
from cardrules.wording.narration import Narrator
from cardrules_cli.console import is_terminal
from cardrules_cli.table.compact import compact
from cardrules_cli.table.plain import in_words
from cardrules_cli.table.requests import Request, request_in
from cardrules_cli.table.screen import Display, Screen


def replay(match: Match, seat: int | None, screen: Screen) -> None:
    """With no seat, every card is open."""
    last = len(state_of(match).move_texts())
    views = _views(match, seat, screen.narrator)
    counter = screen.narrator.gettext("Move {number} of {last}")
    if screen.is_live and is_terminal(sys.stdout):
        with suppress(EOFError):
            _step_through(views, last, counter, screen)
    else:
        for number, view in enumerate(views):
            screen.read_out(["", counter.format(number=number, last=last)])
            screen.show(view)


def _views(match: Match, seat: int | None, narrator: Narrator) -> Iterator[Display]:
    teller, scenes, told = Teller(narrator), Scenes(narrator), 0
    for step in retraced(match):
        eyes = viewpoint(step, seat)
        news, told = without_repeats(teller.lines(eyes, told)), eyes.logged
        scene = scenes.now(
            eyes, state_of(step) if seat is not None and seat == step.to_move else None
        )
        yield Display(news, compact(scene, narrator))


def _step_through(views: Iterator[Display], last: int, counter: str, screen: Screen) -> None:
    _ = screen.narrator.gettext
    keys = _("Enter, a number, back or quit")
    seen: list[Display] = []
    number = 0
    while number <= last:
        seen += [next(views) for _step in range(len(seen), number + 1)]
        screen.show(seen[number])
        prompt = f"{counter.format(number=number, last=last)} ({keys})> "
        while (request := request_in(text := screen.ask(prompt))) and request.name != "quit":
            _answer(request, seen[: number + 1], keys, screen)
        if request:
            return
        if text.isascii() and text.isdigit():
            number = min(int(text[:9]), last)
        elif folded(text) and any(
            word.startswith(folded(text)) for word in ("back", folded(_("back")))
        ):
            number = max(number - 1, 0)
        else:
            number += 1


def _answer(request: Request, seen: list[Display], keys: str, screen: Screen) -> None:
    match request.name:
        case "more":
            screen.turn_page()
        case "table":
            screen.read_out(list(in_words(seen[-1], screen.narrator)))
        case "history":
            screen.read_out([line for view in seen for line in view.news])
        case _:
            screen.remark(keys)
