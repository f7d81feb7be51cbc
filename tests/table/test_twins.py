"""Two deals that differ only in cards that a seat has not seen send it just the same."""

import re
from types import SimpleNamespace

import pytest

import cardrules
from cardrules.table.hosting import table
from hosted import Hosted
from sweeps import sweep
from twins import tables_with_secrets, twins


def pairs(game, players):
    """For a seat, the records of two matches that an independent camera cannot tell apart."""
    for seed in range(60):
        seat, records = seed % players, None
        for one, other in twins(game, players, seed, seat, (24, 4, 2)[seed % 3]):
            if one.reveal() != other.reveal():
                records = one.record(), other.record()
        if records and records[0]["moves"]:
            yield seat, records


def heard(name, game, seat, record, monkeypatch):
    """All that the seat and an onlooker are sent, with the answers to the seat's taps."""
    match = game.start(record["players"], record["seed"], record["stack"])
    monkeypatch.setattr(table, "Game", lambda _: SimpleNamespace(start=lambda *_: match.copy()))
    hosted = Hosted(name, "here", *["guest"] * (match.players - 1))
    player, onlooker = hosted.pages[seat], hosted.come()
    for move in record["moves"]:
        hosted.session.make_again(match.to_move, move)
        match.apply(move)
        for page in (player, onlooker):
            page.do("ping")
            page.read()
    choice = player.choice or {"targets": [], "instant": []}
    for spot in [spot for spot in choice["targets"] if spot not in choice["instant"]][:8]:
        player.tap(spot)
        player.do("clear")
    pages = player, onlooker, hosted.reload(player), hosted.reload(onlooker)
    return re.sub(r'"code": "\w+"', "", "\n".join(line for page in pages for line in page.heard))


@pytest.mark.parametrize("name", sweep(quick=["trumps", "gin"]))
def test_unseen_cards_change_nothing_that_is_sent(name, monkeypatch):
    game = cardrules.load(name)
    if not game.cards:
        pytest.skip("it has no cards")
    players = tables_with_secrets(name, game)[0]
    found = [pair for pair, _ in zip(pairs(game, players), range(2), strict=False)]
    assert found
    for seat, records in found:
        one, other = (heard(name, game, seat, record, monkeypatch) for record in records)
        assert one == other and '"is": "view"' in one
        assert not re.search('"(seed|files|stack)":', one)
