"""Starting, joining and playing, over the wire."""

from pathlib import Path

import pytest

import cardrules
from cardrules.table.save_files import open_saved
from served import Device, Refused, key_of, seated

HIGH_CARD = """language 1
game "High Card"
players 2
deck standard
option size = 2, from 1 to 9, "The cards in a hand."
zone stock: hidden, starts full
zone hand per player: seen by owner
zone pile: seen by all
action lay(card from my.hand):
    move card to pile
play:
    shuffle stock
    deal size from stock to each hand
    repeat:
        do round
phase round:
    each player:
        choose lay
ending done, after round:
    when none(players.hand)
    winners [seat(1)]
"""


def write(folder, name, text=HIGH_CARD):
    (folder / f"{name}.cardrules").write_text(text.replace("High Card", name), encoding="utf-8")


def save_of(rooms, device):
    return Path(rooms.find(device.table).table.record.save)


def test_one_click_plays_against_the_computer_and_hints_are_legal(host):
    host.start("gin")
    assert [seat["holder"] for seat in host.room["seats"]] == ["you", "bot"]
    host.move("take")
    hint = host.hint()
    assert hint["spots"][0].removeprefix("card:") in host.hand()
    host.move()
    host.until(lambda device: device.choice)
    assert host.view["waiting"] == [0] and "Bot 2: " in "".join(host.heard)


def test_bots_and_hints_read_a_sheet_with_the_same_guesses_as_the_table(folder, host, rooms):
    rows = "Otter,3,9,\nHeron,2,2,40\nVole,,1,8\nStoat,2,5,30\n"
    (folder / "class.csv").write_text("Animal,Qty,Size,Speed\n" + rows)
    deck = rooms.services.gallery.key_of(folder / "class.csv")
    host.start("trumps", "here", "bot", deck=deck)
    hint = host.hint()
    assert hint["spots"] in (["category:size"], ["category:speed"])
    host.start("trumps", "bot", "here", deck=deck)
    host.until(lambda device: "Bot 1: " in "".join(device.heard) or device.room["fault"])
    assert not host.room["fault"]


def test_a_guest_joins_by_code_and_the_deal_waits_for_them(host):
    host.start("gin", "here", "guest")
    assert host.view is None
    with pytest.raises(Refused, match="every seat is taken"):
        host.do("hint")
    guest, late = Device(host.url, language="cy"), Device(host.url)
    code = host.room["code"]
    guest.enter(guest.ask("join", code=f"{code[:3]} {code[3:]}".lower())["table"])
    guest.do("sit", seat=1, name="  Huw\n")
    host.catch_up()
    assert [seat["name"] for seat in host.room["seats"]] == ["Player 1", "Huw"]
    assert [seat["name"] for seat in guest.room["seats"]] == ["Chwaraewr 1", "Huw"]
    match = cardrules.load("gin").start(seed=3)
    assert [host.hand(), guest.hand()] == match.reveal()["zones"]["hand"]
    with pytest.raises(Refused, match="taken that seat"):
        late.enter(host.table).do("sit", seat=1, name="Late")
    assert late.view["seat"] is None
    assert [table["id"] for table in guest.ask("tables")["tables"]] == [host.table]


def test_a_rematch_is_a_new_save_with_the_same_seats(folder, host, rooms):
    write(folder, "short")
    devices = seated(host, key_of(host, "short"), 2, options={"size": "1"})
    with pytest.raises(Refused):
        host.do("ask", what="rematch")
    for device in devices:
        device.catch_up()
        device.move()
    finished = save_of(rooms, host)
    assert devices[1].view["result"]["winners"] == [0]
    for device in devices:
        device.do("ask", what="rematch")
    assert devices[1].view["result"] is None and len(devices[1].hand()) == 1
    assert open_saved(finished).over and save_of(rooms, host) != finished


def test_the_host_gives_an_empty_seat_to_a_new_device_or_a_bot(host):
    _, guest = seated(host, "gin", 2)
    with pytest.raises(Refused, match="sitting there"):
        host.do("give", seat=1, to="bot")
    with pytest.raises(Refused, match="Only the host"):
        guest.do("give", seat=0, to="nobody")
    hand = guest.hand()
    guest.leave()
    host.until(lambda device: not device.room["seats"][1]["present"])
    host.do("give", seat=1, to="nobody")
    spare = Device(host.url).enter(host.table)
    spare.do("sit", seat=1, name="Huw")
    assert spare.hand() == hand and guest.enter(host.table).view["seat"] is None
    spare.leave()
    host.until(lambda device: device.room["seats"][1] == SPARE_GONE)
    host.do("give", seat=1, to="bot")
    host.move("pass")
    host.until(lambda device: device.choice)


SPARE_GONE = {"name": "Huw", "holder": "other", "present": False}


def test_a_saved_file_shows_its_problems_and_a_game_under_way_keeps_its_rules(folder, host):
    write(folder, "draft")
    host.start(key_of(host, "draft"), "here", "here").lift()
    source = host.room["source"]
    assert host.ask("changes", **source) == {"version": source["version"], "problems": []}
    write(folder, "draft", HIGH_CARD.replace("card to pile", "card to pyle"))
    problem = host.ask("changes", **source)["problems"][0]
    assert (problem["line"], problem["source"]) == (10, ["    move card to ", "pyle", ""])
    with pytest.raises(Refused, match="pyle"):
        host.do("redeal")
    host.move()
    write(folder, "draft", HIGH_CARD.replace("size = 2", "size = 5"))
    host.do("redeal")
    host.lift()
    assert len(host.hand()) == 5 and host.room["source"]["version"] != source["version"]


def test_a_fault_in_the_rules_loses_nothing_and_only_the_owner_reads_it(folder, host):
    write(folder, "faulty", HIGH_CARD.replace("move card to pile", "move the(my.hand) to pile"))
    _, guest = seated(host, key_of(host, "faulty"), 2)
    with pytest.raises(Refused, match="have a fault"):
        host.move()
    guest.catch_up()
    assert host.room["fault"][0]["line"] == 10 and guest.room["fault"] == []
    assert len(host.hand()) == 2


def test_a_disk_that_refuses_warns_everybody_and_play_goes_on(host, rooms, monkeypatch):
    def refuse(*_):
        raise OSError

    host.start("gin", "here", "here").lift()
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", refuse)
        host.move("take")
    assert host.room["unsaved"]
    # Nobody has to move for it to be tried again.
    host.until(lambda device: not device.room["unsaved"])
    assert open_saved(save_of(rooms, host)).match.record()["moves"] == ["take"]


def test_a_table_out_of_memory_is_read_again_and_runs_no_python_bot(host, rooms):
    host.start("gin", "here", "random").move("take")
    table, hand = rooms.find(host.table).table, host.hand()
    host.leave()
    while rooms.find(host.table).host.screens:
        host.ask("home")
    table.unload()
    save = save_of(rooms, host)
    save.write_text(save.read_text().replace('"random"', '"module:Class"'))
    assert host.enter(host.table).hand() == hand
    assert table.session.players[1].kind == "bot"


def test_a_closed_table_is_gone_and_its_save_stays(host, rooms):
    _, guest = seated(host, "gin", 2)
    save = save_of(rooms, host)
    for device in (guest, host):
        with pytest.raises(Refused, match="Only the host" if device is guest else "no such table"):
            device.do("close")
    with pytest.raises(Refused, match="no such table"):
        guest.enter(host.table)
    assert save.exists()
