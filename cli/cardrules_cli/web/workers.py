"""Slow work in other processes, so that it holds up no table: bots, hints and checks of files."""

from __future__ import annotations

import asyncio
import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from cardrules import Game, Match
from cardrules.api.records import RULES_FIELDS, rulebook_from
from cardrules.table.players import Player
from cardrules.table.session import Session
from cardrules_cli.web import limits
from cardrules_cli.web.offers import spots_of
from cardrules_cli.web.page_data import problem_json

T = TypeVar("T")


class Workers:
    """Two pools, started as they are needed. Quick work never queues behind slow work."""

    def __init__(self) -> None:
        self._pools: dict[bool, ProcessPoolExecutor] = {}

    async def run(self, work: Callable[..., T], *arguments: Any, is_slow: bool) -> T:
        try:
            return await self._run(work, arguments, is_slow)
        except BrokenExecutor:
            # The system has killed a worker. A new pool gets one try.
            return await self._run(work, arguments, is_slow)

    async def _run(self, work: Callable[..., T], arguments: tuple[Any, ...], is_slow: bool) -> T:
        if is_slow not in self._pools:
            context = multiprocessing.get_context("spawn")
            size = min(max(os.cpu_count() or 2, 2), 4)
            self._pools[is_slow] = ProcessPoolExecutor(size, context, _start_worker)
        pool = self._pools[is_slow]
        try:
            return await asyncio.wrap_future(pool.submit(work, *arguments))
        except BrokenExecutor:
            if self._pools.get(is_slow) is pool:
                del self._pools[is_slow]
            raise

    def stop(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    """A server that is killed cannot stop its workers."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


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
    table = record["table"]
    session = Session(match, [Player(**player) for player in table["players"]])
    session.choose_ahead({int(each): ahead for each, ahead in table.get("ahead", {}).items()})
    return session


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


def problems_in(game: Path, deck: Path | None) -> list[dict[str, Any]]:
    """What `cardrules check` finds."""
    from cardrules.analysis.review import review

    return [problem_json(problem, True) for problem in review(game, None, deck).problems]
