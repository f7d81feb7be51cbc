"""All the tables of one store: opening one, and finding one again."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import RulesError
from cardrules.bots.kinds import KINDS
from cardrules.runtime.moves import IllegalMove
from cardrules.table.hosting.host import Hooks, Host
from cardrules.table.hosting.requests import MALFORMED, NO_TABLE, Device, Json, Refusal, field
from cardrules.table.hosting.stores import MemoryStore, Store, TableRecord
from cardrules.table.hosting.table import Table, check_names, tidy_name
from cardrules.table.players import HUMAN, Player

# With no vowels, a code spells no word, and has no letter that looks like a digit.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 6
# A designer's trials that are kept. An older one is closed once nobody is at it.
TRIALS_KEPT = 8


class Source(NamedTuple):
    """What was asked of the gallery, and the version of the files that it read."""

    game: str = ""
    deck: str | None = None
    options: Mapping[str, Any] = {}
    version: str | None = None


class Lobby:
    def __init__(self, store: Store, hooks: Hooks) -> None:
        self._store, self._hooks = store, hooks
        self._hosts: dict[str, Host] = {}
        self.reread(lambda record: True)

    def reread(self, is_stale: Callable[[TableRecord], bool]) -> list[Host]:
        """Reads afresh the tables that another process has changed, and returns their old hosts."""
        stale = [host for host in self.hosts() if is_stale(host.table.record)]
        for host in stale:
            host.is_closed = True
        for record, written in self._store.records():
            if record.id not in self._hosts or self._hosts[record.id] in stale:
                host = self._hosts[record.id] = Host(Table(record, self._store), self._hooks)
                host.table.last_used = written
        return stale

    def hosts(self) -> list[Host]:
        """The most recently used come first."""
        hosts = [host for host in list(self._hosts.values()) if not host.is_closed]
        return sorted(hosts, key=lambda host: -host.table.last_used)

    def find(self, id: str) -> Host:
        if id not in self._hosts or self._hosts[id].is_closed:
            raise Refusal(NO_TABLE, 404)
        return self._hosts[id]

    def find_by_code(self, typed: str) -> Host | None:
        code = "".join(filter(str.isalnum, typed)).upper()
        return next(
            (host for host in self.hosts() if code and host.table.record.code == code), None
        )

    def tables_of(self, device: Device) -> list[Json]:
        """Those that the device has opened or has a seat at, and has not forgotten."""
        return [
            {"id": record.id, "title": record.title, "names": record.names, "over": record.is_over}
            | {"waiting": table.waiting_names(), "used": table.last_used}
            for table in (host.table for host in self.hosts() if not host.table.is_trial)
            if device.digest in ((record := table.record).creator, *record.holders, *record.lost)
            and device.digest not in record.forgotten_by
        ]

    def save_all(self) -> list[Table]:
        """For when nothing else is using the hosts. Gives the tables that still cannot be saved."""
        return [
            host.table for host in self.hosts() if host.table.is_loaded and not host.table.keep()
        ]

    def open(
        self,
        device: Device,
        rulebook: Rulebook,
        seats: Sequence[Any] | None = None,
        source: Source = Source(),  # noqa: B008
        name: str = "",
    ) -> Host:
        """Each seat is JSON, such as {"kind": "here", "name": "Nia"}. With none, `name` plays bots.

        Raises `RulesError` if the game cannot be played so.
        """
        taken = {host.table.record.code for host in self.hosts()}
        while (code := "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))) in taken:
            pass
        usual = [{"kind": "here", "name": name}] + [{"kind": "bot"}] * (rulebook.fewest_players - 1)
        players, record = _seated(device, usual if seats is None else seats, code, source)
        table = Table(record, self._store)
        table.deal(rulebook, players, device.language)
        return self._add(table)

    def open_trial(
        self,
        device: Device,
        rulebook: Rulebook,
        seats: Sequence[Any],
        seed: int,
        moves: Sequence[str] = (),
    ) -> Host:
        """A designer's own table, never saved or listed. It makes `moves` while they are legal."""
        trials = [host for host in self.hosts() if host.table.is_trial and not host.screens]
        for host in trials[TRIALS_KEPT:]:
            host.close()
        players, record = _seated(device, seats, "", Source())
        table = Table(record, MemoryStore(), is_trial=True)
        table.deal(rulebook, players, device.language, seed)
        try:
            with suppress(IllegalMove):
                for move in moves:
                    table.session.make_again(table.session.match.to_move or 0, move)
        except RulesError as error:
            table.fault = error.problems
        record.read = dict.fromkeys(record.read, table.session.results() if moves else 0)
        return self._add(table)

    def _add(self, table: Table) -> Host:
        for id, host in list(self._hosts.items()):
            if host.is_closed:
                self._hosts.pop(id, None)
        host = self._hosts[table.record.id] = Host(table, self._hooks)
        return host


def _seated(
    device: Device, wanted: Sequence[Any], code: str, source: Source
) -> tuple[list[Player], TableRecord]:
    seats = [_seat(each, device) for each in wanted]
    names = [player.name for player, _ in seats]
    for at in range(len(names)):
        check_names(names[at:], device.language)
    game, deck, options, version = source
    holders, id = [holder for _, holder in seats], secrets.token_urlsafe(12)
    record = TableRecord(id, code, device.digest, holders, game, deck, dict(options), version)
    return [player for player, _ in seats], record


def _seat(wanted: Any, device: Device) -> tuple[Player, str]:
    """The player, and the device that holds the seat. Only the bundled bots can be named."""
    if not isinstance(wanted, dict):
        raise Refusal(MALFORMED)
    kind = field(wanted, "kind", str)
    if kind == "here":
        return Player(HUMAN, tidy_name(field(wanted, "name", str, ""))), device.digest
    if kind not in ("guest", *KINDS):
        raise Refusal(MALFORMED)
    return Player(HUMAN if kind == "guest" else kind), ""
