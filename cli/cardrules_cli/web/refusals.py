"""Saying no: to a request that is malformed, not allowed, or one too many."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any, TypeVar

from cardrules.base.languages import catalogue, translatable
from cardrules_cli.web import limits

T = TypeVar("T")
MALFORMED = translatable("The server cannot read that request. Reload the page.")
TOO_FAST = translatable("That is too many requests. Wait a moment, and try again.")
HOST_ONLY = translatable("Only the host can do that.")
NO_TABLE = translatable("There is no such table. It may have been closed.")


class Refusal(Exception):
    """The message is for the person who asked. `status` is for HTTP."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status

    def text(self, language: str) -> str:
        return catalogue(language).gettext(str(self))


def field(request: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    """One field of a browser's JSON, which must be of this very type."""
    value = request.get(name)
    value = default if value is None else value
    if not isinstance(value, kind) or type(value) is not kind:
        raise Refusal(MALFORMED)
    return value


class Rate:
    """A token bucket for each key, such as a client's address."""

    def __init__(self, at_once: int, each_second: float) -> None:
        self._at_once, self._each_second = at_once, each_second
        self._buckets: dict[str, tuple[float, float]] = {}

    def left(self, key: str = "") -> float:
        tokens, then = self._buckets.get(key, (self._at_once, time.monotonic()))
        return min(self._at_once, tokens + (time.monotonic() - then) * self._each_second)

    def spend(self, key: str = "") -> None:
        """Raises `Refusal` if the key has had its share."""
        tokens = self.left(key)
        if tokens < 1:
            raise Refusal(TOO_FAST, 429)
        self._buckets.pop(key, None)
        self._buckets[key] = tokens - 1, time.monotonic()
        if len(self._buckets) > limits.ADDRESSES:
            del self._buckets[next(iter(self._buckets))]
