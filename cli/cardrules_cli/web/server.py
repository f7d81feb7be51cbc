"""Takes a port, and runs the app on it under uvicorn."""

from __future__ import annotations

import asyncio
import errno
import logging
import os
import socket
import sys

import uvicorn
from starlette.applications import Starlette

from cardrules.base.problems import printable
from cardrules_cli.web import limits

USUAL_PORT = 8642
# With no port named, these many are tried, from the usual one up.
_PORTS_TRIED = 20


def listen(host: str, port: int | None) -> socket.socket:
    """Raises `OSError` if it cannot."""
    *earlier, last = range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]
    for each in earlier:
        try:
            return _listen_on(host, each)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
    return _listen_on(host, last)


def _listen_on(host: str, port: int) -> socket.socket:
    """Names the protocol, since only then does asyncio turn off Nagle's algorithm.

    With it on, a message that follows another waits about 40 ms for an acknowledgement.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    bound = socket.create_server((host, port), family=family)
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


class _OneLine(logging.Formatter):
    """A fault of our own stops one request, and is told without a traceback."""

    def format(self, record: logging.LogRecord) -> str:
        if os.environ.get("CARDRULES_TRACEBACK"):
            return super().format(record)
        if not record.exc_info:
            return printable(f"error: {record.getMessage()}")
        advice = "please report it, with what CARDRULES_TRACEBACK=1 prints"
        return printable(
            f"error: cardrules has a fault of its own ({record.exc_info[1]!r}); {advice}"
        )


def _tells_of_cancelling(record: logging.LogRecord) -> bool:
    """At Ctrl-C, uvicorn cancels requests that still wait for a bot, and logs that as errors."""
    if record.exc_info:
        return isinstance(record.exc_info[1], asyncio.CancelledError)
    return "graceful shutdown" in record.getMessage()


def server_for(app: Starlette) -> uvicorn.Server:
    """Call its `run` with the listening socket."""
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        # With room for the pages' own requests, and to tell one socket too many why.
        limit_concurrency=limits.CONNECTIONS + 100,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def run(app: Starlette, listener: socket.socket) -> None:
    """Until it is interrupted."""
    server, handler = server_for(app), logging.StreamHandler()
    handler.addFilter(lambda record: not (server.should_exit and _tells_of_cancelling(record)))
    handler.setFormatter(_OneLine())
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    # A thread that is saving makes many system calls, and waits this long for the GIL after each.
    sys.setswitchinterval(0.001)
    server.run([listener])
