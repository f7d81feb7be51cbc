"""Who is asking, what they ask, and saying no."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from cardrules.base.languages import catalogue, translatable

T = TypeVar("T")
Json = dict[str, Any]
MALFORMED = translatable("The server cannot read that request. Reload the page.")
HOST_ONLY = translatable("Only the host can do that.")
NO_TABLE = translatable("There is no such table. It may have been closed.")


class Device(NamedTuple):
    """One browser. Only a digest of its token is kept, so the server's files cannot seat anyone."""

    digest: str
    # Whether it has the token in the link that the server printed.
    is_owner: bool
    language: str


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
