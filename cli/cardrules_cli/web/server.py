"""Takes a port, and runs the app on it under uvicorn."""

from __future__ import annotations

import asyncio
import errno
import gc
import logging
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from cardrules.base.problems import printable
from cardrules.table.save_files import saves_folder
from cardrules_cli.web import limits

USUAL_PORT = 8642
# With no port named, these many are tried, from the usual one up.
_PORTS_TRIED = 20


def listen(host: str, port: int | None) -> socket.socket:
    """Raises `OSError` if it cannot."""
    *earlier, last = range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]
    for each in earlier:
        try:
            return _take(host, each)
        except OSError as error:
            # Windows refuses access to a port that it has reserved.
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    return _take(host, last)


def tables_folder(port: int) -> Path:
    """Browsers keep their tokens by port, so the server keeps its tables by port too."""
    return saves_folder().with_name("tables") / str(port)


def _take(host: str, port: int) -> socket.socket:
    """With a lock, as Windows and macOS let two servers have one port on different addresses."""
    listener = _listen_on(host, port)
    if port and not _lock(tables_folder(port) / "lock"):
        listener.close()
        raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))
    return listener


def _lock(path: Path) -> bool:
    """Holds it until this process ends. False if another holds it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:
        # Then no table can be kept there either, and each will say so.
        return True
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(file)
        # Some network drives have no locks.
        return error.errno not in (errno.EAGAIN, errno.EACCES)
    return True


def _listen_on(host: str, port: int) -> socket.socket:
    """Names the protocol, since only then does asyncio turn off Nagle's algorithm.

    With it on, a message that follows another waits about 40 ms for an acknowledgement.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_ipv4_too = host == "::" and socket.has_dualstack_ipv6()
    bound = socket.create_server((host, port), family=family, dualstack_ipv6=takes_ipv4_too)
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
        ws_ping_interval=limits.SECONDS_BETWEEN_PINGS,
        ws_ping_timeout=limits.SECONDS_BETWEEN_PINGS,
        ws_max_size=limits.MESSAGE_BYTES,
        # With room for the pages' own requests, and to tell one socket too many why.
        limit_concurrency=limits.CONNECTIONS + 100,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _allow_open_files() -> None:
    """macOS starts a process with room for 256, which 45 phones can fill."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = limits.OPEN_FILES if hard == resource.RLIM_INFINITY else min(limits.OPEN_FILES, hard)
        if 0 <= soft < most:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def run(app: Starlette, listener: socket.socket) -> None:
    """Until it is interrupted."""
    server, handler = server_for(app), logging.StreamHandler()
    handler.addFilter(lambda record: not (server.should_exit and _tells_of_cancelling(record)))
    handler.setFormatter(_OneLine())
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    # A thread that is saving makes many system calls, and waits this long for the GIL after each.
    sys.setswitchinterval(0.001)
    # Views make little garbage in cycles, and each full collection would hold up every table.
    gc.freeze()
    gc.set_threshold(20_000)
    _allow_open_files()
    server.run([listener])
