"""On the wire: two deals that differ only in cards that a seat has not seen send it the same."""

import re
from types import SimpleNamespace

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.base import bundled
from cardrules_cli.web import limits, table
from served import Device
from twins import twins

QUICK = ["trumps"]
GAMES = [
    name if name in QUICK else pytest.param(name, marks=pytest.mark.slow)
    for name in bundled.games()
]


def pairs(game, players):
    """For a seat, the records of two matches that an independent camera cannot tell apart."""
    for seed in range(60):
        seat, records = seed % players, None
        for one, other in twins(game, players, seed, seat, (24, 4, 2)[seed % 3]):
            if one.reveal() != other.reveal():
                records = one.record(), other.record()
        if records and records[0]["moves"]:
            yield seat, records


def heard(host, name, game, seat, record, monkeypatch):
    """All that the seat and an onlooker are sent. The host plays the other seats."""
    match = game.start(record["players"], record["seed"], record["stack"])
    dealt = SimpleNamespace(start=lambda *_: match.copy())
    monkeypatch.setattr(table, "Game", lambda _: dealt)
    host.start(name, *("guest" if each == seat else "here" for each in range(match.players)))
    player, onlooker = Device(host.url).enter(host.table), Device(host.url).enter(host.table)
    player.do("sit", seat=seat, name="Nia")
    for move in record["moves"]:
        mover = player if match.to_move == seat else host
        mover.do("look", seat=match.to_move)
        mover.move(move)
        match.apply(move)
    # The answers to its questions count too, and so does what it is sent when it comes back.
    player.do("rules")
    if match.to_move == seat:
        for card in state_of(match).code.card_ids[::7]:
            player.do("why", card=card)
    for device in (onlooker, player):
        device.catch_up()
        device.enter(host.table)
    wires = ["\n".join(device.heard) for device in (player, onlooker)]
    player.leave()
    onlooker.leave()
    # Who is present depends on when a closed socket is noticed, and not on the cards.
    return [re.sub(r'(?m)^\{"is":"room".*\n?', "", wire) for wire in wires], player.room


@pytest.mark.parametrize("name", GAMES)
def test_unseen_cards_change_nothing_that_is_sent(name, host, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES", (10_000, 0.0))
    game = cardrules.load(name)
    if not game.cards:
        pytest.skip("it has no cards")
    found = [pair for pair, _ in zip(pairs(game, game.player_counts[0]), range(2), strict=False)]
    assert found
    for seat, records in found:
        (one, room), (other, twin) = (
            heard(host, name, game, seat, r, monkeypatch) for r in records
        )
        assert one == other and '"is":"view"' in one[1]
        own = {key: twin[key] for key in ("code", "link", "seats")}
        assert room | own == twin
        assert not re.search('"(seed|moves|files|stack)":', "".join(one))
