"""Who sits in each seat, and what they are called."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardrules.base import languages
from cardrules.compiler.compiled import Compiled
from cardrules.wording.narration import Narrator

HUMAN = "human"
# So that a name fits beside a pile of cards.
LONGEST_NAME = 24


class Player(NamedTuple):
    # HUMAN, or a kind of bot.
    kind: str
    # Empty if none was given.
    name: str = ""


def languages_of(code: Compiled) -> list[str]:
    """Those that the program or the game has words in."""
    return sorted({*languages.available(), *code.program.wordings} - {""})


def narrator_for(code: Compiled, players: Sequence[Player], language: str) -> Narrator:
    """A player with no name is "Player 1" or "Bot 2", in this language."""
    unnamed = Narrator(code, language)
    bot = unnamed.gettext("Bot {number}")
    names = [
        player.name
        or (unnamed.player(seat) if player.kind == HUMAN else bot.format(number=seat + 1))
        for seat, player in enumerate(players)
    ]
    return Narrator(code, language, names)
