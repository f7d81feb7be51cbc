"""Everything that the workshop's page may ask. static/workshop-answers.d.ts has the answers."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from cardrules.gallery.requests import Requests
from cardrules.table.hosting.lobby import Lobby
from cardrules.table.hosting.requests import HOST_ONLY, Device, Json, Refusal

if TYPE_CHECKING:
    from cardrules.workshop.bench import Bench

# By module, the functions that answer. `house_rules` is asked for as "workshop-house-rules".
# A module is imported on first use, so that those who only play do not wait for it.
_ANSWERS = {
    "file_requests": "new open read save versions pack unpack",
    "rule_requests": "check complete help reference house_rules result change",
    "trial_requests": "deal inspect example balance",
    "card_requests": "card_games sheet own_sheet face picture",
}


def add_routes(requests: Requests, lobby: Lobby) -> None:
    """Only the host may ask. Nothing is written outside the gallery's `workshop` folder."""
    lock = threading.Lock()

    @cache
    def bench() -> Bench:
        from cardrules.workshop.bench import Bench

        return Bench(requests.gallery, lobby)

    def answer(module: str, name: str, request: Json, device: Device) -> Json:
        if not device.is_owner:
            raise Refusal(HOST_ONLY, 403)
        answers = import_module(f"cardrules.workshop.{module}")
        function: Callable[[Bench, Json, Device], Json] = getattr(answers, f"answer_{name}")
        with lock:
            try:
                return function(bench(), request, device)
            except OSError as error:
                raise Refusal(error.strerror or str(error), 507) from None

    for module, names in _ANSWERS.items():
        for name in names.split():
            requests.routes[f"workshop-{name.replace('_', '-')}"] = partial(answer, module, name)
