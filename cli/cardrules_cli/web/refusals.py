"""Saying no: to a request that is malformed, not allowed, or one too many."""

from __future__ import annotations

import time

from cardrules.base.languages import translatable
from cardrules.table.hosting.requests import Refusal
from cardrules_cli.web import limits

TOO_FAST = translatable("That is too many requests. Wait a moment, and try again.")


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
