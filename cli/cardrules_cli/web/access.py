"""Where the server is, whom it answers, and who is asking."""

from __future__ import annotations

import hmac
import ipaddress
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cardrules.base import languages
from cardrules.table.hosting.requests import MALFORMED, Device, Refusal, field
from cardrules.table.hosting.stores import write_privately
from cardrules_cli.web import network


@dataclass(frozen=True)
class Site:
    # The address in the host's link.
    url: str
    # Holds the host's token and a file for each table.
    folder: Path
    host_token: str
    # Whether other devices can reach it, and whether they may start tables of their own.
    is_shared: bool = False
    is_open: bool = False
    # Whether it listens on all of this computer's addresses, with no proxy in front.
    is_everywhere: bool = False

    def addresses(self) -> list[str]:
        """What a link to a table can start with, as the networks are now. The best is first."""
        if not self.is_everywhere:
            return [self.url]
        numbers = network.network_addresses()
        names = [*numbers, network.own_names()[0]] if numbers else []
        return [self.url.replace("127.0.0.1", name) for name in names]

    def is_host_token(self, token: str) -> bool:
        return token.isascii() and hmac.compare_digest(token, self.host_token)

    def answers_to(self, host: str) -> bool:
        """Whether a `Host` header names this server, and not a stranger's name that leads here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or name == urlsplit(self.url).hostname:
            return True
        return self.is_shared and (_address(name) is not None or name in network.own_names())

    def is_own_page(self, origin: str, host: str) -> bool:
        return origin in (f"http://{host}", f"https://{host}", self.url)

    def device(self, request: Mapping[str, Any]) -> Device:
        token, host = field(request, "token", str), field(request, "host", str, "")
        if not re.fullmatch("[0-9a-f]{32}", token):
            raise Refusal(MALFORMED)
        language = language_for(field(request, "language", str, ""))
        return Device(sha256(token.encode()).hexdigest(), self.is_host_token(host), language)

    def signature(self, text: str) -> str:
        """A name for something that only this server can work out."""
        message = text.encode(errors="replace")
        return hmac.new(self.host_token.encode(), message, sha256).hexdigest()[:20]


def language_for(wanted: str) -> str:
    """The first of a list such as "cy-GB,en" that there are words in."""
    codes = map(languages.code_of, wanted.split(","))
    return next((code for code in codes if code in languages.available()), "en")


def host_token(folder: Path) -> str:
    """The same at each start, so that the host's open pages go on working after a restart."""
    path = folder / "host-token"
    with suppress(OSError, ValueError):
        if re.fullmatch("[0-9a-f]{32}", token := path.read_text(encoding="ascii")):
            return token
    token = secrets.token_hex(16)
    with suppress(OSError):
        write_privately(path, token)
    return token


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"
