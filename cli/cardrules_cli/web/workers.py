"""Slow work in other processes, so that it holds up no table: bots, hints and checks of files."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from cardrules import Game, Match
from cardrules.api.records import RULES_FIELDS, rulebook_from
from cardrules.base.pool import Pool, WorkerDied, cores
from cardrules.table.save_files import session_at
from cardrules.table.session import Session
from cardrules_cli.web import limits
from cardrules_cli.web.offers import spots_of

T = TypeVar("T")


class Workers:
    """Two pools, so that quick work never queues behind slow work."""

    def __init__(self) -> None:
        self._quick, self._slow = (Pool(min(max(cores(), 2), 4), niceness=5) for _ in range(2))

    async def run(self, work: Callable[..., T], *arguments: Any, is_slow: bool) -> T:
        pool = self._slow if is_slow else self._quick
        # The system may have killed any of the workers.
        for _ in range(pool.size):
            with suppress(WorkerDied):
                return await asyncio.wrap_future(pool.submit(work, *arguments))
            if pool.is_closed:
                raise asyncio.CancelledError
        return await asyncio.wrap_future(pool.submit(work, *arguments))

    def stop(self) -> None:
        self._quick.close()
        self._slow.close()


@lru_cache(limits.CACHED_GAMES)
def _game(rules: str) -> Game:
    return Game(rulebook_from(json.loads(rules)))


_matches: dict[tuple[Game, int, int], tuple[Match, list[str]]] = {}


def _session(saved: bytes) -> Session:
    record = json.loads(saved)
    game = _game(json.dumps({name: record[name] for name in RULES_FIELDS}))
    key, moves = (game, record["players"], record["seed"]), record["moves"]
    # The match is kept from one move to the next, so a long game is not replayed each time.
    match, made = _matches.pop(key, (None, []))
    if match is None or made != moves[: len(made)]:
        match, made = game.start(record["players"], record["seed"], record["stack"]), []
    for move in moves[len(made) :]:
        match.apply(move)
    _matches[key] = match, moves
    if len(_matches) > limits.CACHED_MATCHES:
        del _matches[next(iter(_matches))]
    return session_at(match, record)


def bot_move(saved: bytes) -> str:
    """That of the bot whose move it is. `saved` is what `Session.saved` gives."""
    task = _session(saved).bot_task()
    assert task is not None
    return str(task.run())


def hint(saved: bytes, seat: int, language: str) -> dict[str, Any]:
    session = _session(saved)
    move, lines = session.hint(seat, language)()
    spots = spots_of(move, seat, session.narrator(language))
    return {"is": "hint", "text": "\n".join(lines), "spots": spots}
