"""What a person can ask for at any prompt, besides a move."""

from __future__ import annotations

from typing import NamedTuple

from cardrules.base.languages import available, catalogue, translatable
from cardrules.table.typed_moves import folded
from cardrules.wording.narration import Narrator
from cardrules_cli.table.screen import Heading

REQUESTS = {
    translatable("help"): translatable("This page. Add a card's name to see that card."),
    translatable("rules"): translatable("How to play this game."),
    translatable("hint"): translatable("What the computer would do in your place."),
    translatable("why"): translatable("Add a move, to hear whether it is allowed, and why not."),
    translatable("history"): translatable("All that you have seen happen."),
    translatable("table"): translatable("The whole table and every move, in words."),
    translatable("more"): translatable("The next page of a long list. Enter does the same."),
    translatable("skip"): translatable("Stop pausing until the next turn."),
    translatable("undo"): translatable("Take back the last move."),
    translatable("save"): translatable("Every move is saved. Add a file's name to choose where."),
    translatable("quit"): translatable("Stop for now."),
}
# The rest are asked for by their word alone.
_TAKE_MORE = ("help", "why", "save")
# Before a request, for a game that has a move of the same name.
FORCE = "/"


class Request(NamedTuple):
    name: str
    rest: str = ""


def request_in(text: str) -> Request | None:
    word, _, rest = text.strip().removeprefix(FORCE).partition(" ")
    if word == "?":
        return Request("help", rest.strip())
    for name in REQUESTS:
        if folded(word) in _spellings(name) and (name in _TAKE_MORE or not rest):
            return Request(name, rest.strip())
    return None


def _spellings(name: str) -> set[str]:
    return {folded(catalogue(language).gettext(name)) for language in available()}


def nearly_a_request(text: str) -> str | None:
    """The one that this starts with, or has the letters of."""
    word = folded(text).partition(" ")[0]
    if word in ("exit", "stop"):
        return "quit"
    return next((name for name in REQUESTS if sorted(word) in map(sorted, _spellings(name))), None)


def request_words(narrator: Narrator) -> list[str]:
    return list(map(narrator.gettext, REQUESTS))


def help_page(narrator: Narrator) -> list[str]:
    _ = narrator.gettext
    width = max(map(len, request_words(narrator)))
    return [
        _(
            "Type a move, or the letter or number that stands by it, or pick it with the arrow "
            "keys and Enter. The start of each word is enough, with or without accents, and so is "
            "a card alone. 5d is 5♦; c is ♣, h is ♥ and s is ♠. Several cards can go on one line: "
            "Space adds the card that the arrows are on. Tab completes a move."
        ),
        "",
        Heading(_("At any prompt")),
        *(f"  {_(name):{width}}  {_(about)}" for name, about in REQUESTS.items()),
    ]
