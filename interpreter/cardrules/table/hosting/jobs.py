"""Thinking that a `Host` wants done: a bot's move, or a hint. Any process can do it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cardrules.api.match import Game, Match
from cardrules.api.records import RULES_FIELDS, rulebook_from
from cardrules.base.problems import RulesError
from cardrules.table.save_files import session_at
from cardrules.table.session import Session

# Games and matches that a thinking process keeps, so that a long game is not replayed each time.
CACHED_GAMES = 16
CACHED_MATCHES = 200

# A move's text and the lines of its hint; or the fault that the thinking met.
Thought = tuple[str, list[str]] | RulesError


@dataclass(frozen=True)
class Job:
    """Give what `run` returns to `Host.finish`, no sooner than `pause` seconds from now."""

    table: str
    seat: int
    # It is void once the seat's decision has another key.
    key: str
    saved: bytes
    # For a hint, its language. Empty for a bot's move.
    language: str = ""
    pause: float = 0
    is_slow: bool = False
    # The move, if it needs no thought but only its pause.
    move: str = ""

    def run(self) -> Thought:
        if self.move:
            return self.move, []
        try:
            session = _session(self.saved)
            if self.language:
                move, lines = session.hint(self.seat, self.language)()
                return str(move), lines
            task = session.bot_task()
            assert task is not None
            return str(task.run()), []
        except RulesError as error:
            return error


@lru_cache(CACHED_GAMES)
def _game(rules: str) -> Game:
    return Game(rulebook_from(json.loads(rules)))


_matches: dict[tuple[Game, int, int], tuple[Match, list[str]]] = {}


def _session(saved: bytes) -> Session:
    record: dict[str, Any] = json.loads(saved)
    game = _game(json.dumps({name: record[name] for name in RULES_FIELDS}))
    key, moves = (game, record["players"], record["seed"]), record["moves"]
    match, made = _matches.pop(key, (None, []))
    if match is None or made != moves[: len(made)]:
        match, made = game.start(record["players"], record["seed"], record["stack"]), []
    for move in moves[len(made) :]:
        match.apply(move)
    _matches[key] = match, moves
    if len(_matches) > CACHED_MATCHES:
        del _matches[next(iter(_matches))]
    return session_at(match, record)
