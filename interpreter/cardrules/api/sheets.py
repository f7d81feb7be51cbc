"""A sheet of cards with no game, to be printed or looked at."""

from __future__ import annotations

import os
import re
from pathlib import Path

from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.problems import Source, printable
from cardrules.base.stores import DISK, Store
from cardrules.loading.files import Files

_NO_GAME = """language 1
game "{title}"
players 1
play:
    say "There are no rules."
ending over:
    winners []
"""


def is_sheet(name: str) -> bool:
    """Whether this names a deck, and not a game."""
    lower = name.lower()
    if lower.endswith(bundled.DECK_SUFFIXES):
        return not lower.endswith(bundled.RULE_SUFFIXES)
    return not os.path.isfile(name) and name in bundled.decks().keys() - bundled.games().keys()


def sheet_rulebook(name: str, store: Store = DISK) -> Rulebook:
    """That of a game with these cards and no rules, named after the file. No cell is refused."""
    files = Files(store, for_play=False)
    title = printable(re.sub(r'[-_"\\{}\s]+', " ", Path(name).stem)).strip()[:40] or "Cards"
    rules = Source("no game", _NO_GAME.format(title=title[0].upper() + title[1:]))
    return Rulebook.read(files, rules, files.given(name, "deck"), {})
