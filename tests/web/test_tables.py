"""Starting, joining and playing, over the wire."""

import json
from itertools import combinations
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
    return Path(rooms.find(device.table).table.booking.save)


def test_one_click_plays_against_the_computer_and_hints_are_legal(host):
    host.start("gin")
    assert [seat["holder"] for seat in host.room["seats"]] == ["you", "bot"]
    host.move("take")
    [hint] = host.do("hint")
    assert hint["spots"][0].removeprefix("card:") in host.hand()
    host.move()
    host.until(lambda device: device.view["offers"])
    assert host.view["waiting"] == [0] and "Bot 2: " in "".join(host.heard)


def test_bots_and_hints_read_a_sheet_with_the_same_guesses_as_the_table(folder, host, rooms):
    rows = "Otter,3,9,\nHeron,2,2,40\nVole,,1,8\nStoat,2,5,30\n"
    (folder / "class.csv").write_text("Animal,Qty,Size,Speed\n" + rows)
    deck = rooms.services.gallery.key_of(folder / "class.csv")
    host.start("trumps", "here", "bot", deck=deck)
    [hint] = host.do("hint")
    assert hint["spots"] in (["category:size"], ["category:speed"])
    host.start("trumps", "bot", "here", deck=deck)
    host.until(lambda device: "Bot 1: " in "".join(device.heard) or device.room["fault"])
    assert not host.room["fault"]


def test_dice_that_are_shown_and_rolled_again_stay_on_the_table_as_a_remark(folder, host):
    rules = HIGH_CARD.replace(
        "zone pile", "track die[2] per player: 1 to 6, seen by owner\nzone pile"
    )
    rules = rules.replace(
        "    shuffle stock", "    roll players.die from 5 to 5\n    shuffle stock"
    )
    again = "    show players.die\n    roll players.die from 1 to 2\n"
    write(
        folder, "cups", rules.replace("    move card to pile\n", "    move card to pile\n" + again)
    )
    host.start(key_of(host, "cups"), "here", "here").do("look", seat=0)
    host.move()
    assert host.view["steps"][0]["remarks"] == ["die (Player 2): 5, 5"]


def test_a_seat_is_told_who_its_partner_is(host):
    assert host.start("whist").view["partners"] == [2]
    assert host.start("hearts").view["partners"] == []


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


def test_a_double_tap_makes_one_move(host, rooms):
    seated(host, "hearts", 4)
    before, (first, second) = host.view, host.view["offers"][:2]
    host.move(first["text"])
    with pytest.raises(Refused, match="moved on"):
        host.do("move", move=second["text"], cursor=before["cursor"], deal=before["deal"])
    assert open_saved(save_of(rooms, host)).match.record()["moves"] == [first["text"]]


def test_in_together_nobody_waits_and_the_record_is_in_seat_order(host, rooms):
    devices, passed = seated(host, "hearts", 4), {}
    assert host.view["waiting"] == [0, 1, 2, 3]
    for seat in (3, 1, 2, 0):
        devices[seat].catch_up()
        passed[seat] = [f"pass {card}" for card in devices[seat].hand()[:3]]
        for move in passed[seat]:
            devices[seat].move(move)
    record = json.loads(save_of(rooms, host).read_text())
    assert record["moves"] == [move for seat in range(4) for move in passed[seat]]
    leader = devices[cardrules.restore(record).to_move]
    leader.catch_up()
    assert [offer["text"] for offer in leader.view["offers"]] == ["play 2C"]
    other = next(card for card in leader.hand() if card != "2C")
    with pytest.raises(cardrules.IllegalMove) as refusal:
        cardrules.restore(record).apply(f"play {other}")
    assert leader.do("why", card=other) == [{"is": "notice", "text": str(refusal.value)}]


def test_undo_needs_the_others_to_agree(host):
    _, guest = seated(host, "gin", 2)
    with pytest.raises(Refused, match="no move to take back"):
        host.do("ask", what="undo")
    hand = host.hand()
    host.move("take")
    for agrees, cards in ((False, 11), (True, 10)):
        host.do("ask", what="undo")
        host.do("answer", agrees=True)
        guest.catch_up()
        assert len(host.hand()) == 11 and guest.room["asking"]["you"]
        guest.do("answer", agrees=agrees)
        host.catch_up()
        assert len(host.hand()) == cards and host.room["asking"] is None
    assert host.hand() == hand and "story" in host.view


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
    host.until(lambda device: device.view["offers"])


SPARE_GONE = {"name": "Huw", "holder": "other", "present": False}


def test_a_device_that_is_passed_round_shows_no_hand_until_it_asks(host):
    host.start("gin", "here", "here")
    assert host.view["seat"] is None and host.view["secretive"] == [0, 1]
    host.do("look", seat=1)
    assert host.view["seat"] == 1 and None not in host.hand()
    assert host.start("brwydro", "here", "here").view["secretive"] == []


def test_a_saved_file_shows_its_problems_and_a_game_under_way_keeps_its_rules(folder, host):
    write(folder, "draft")
    host.start(key_of(host, "draft"), "here", "here").do("look", seat=0)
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
    host.do("look", seat=0)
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

    host.start("gin", "here", "here").do("look", seat=0)
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", refuse)
        host.move("take")
    assert host.room["unsaved"]
    host.move()
    assert not host.room["unsaved"]
    assert len(open_saved(save_of(rooms, host)).match.record()["moves"]) == 2


def test_a_table_out_of_memory_is_read_again_and_runs_no_python_bot(host, rooms):
    host.start("gin", "here", "random").move("take")
    table, hand = rooms.find(host.table).table, host.hand()
    host.leave()
    while rooms.find(host.table).viewers:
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


def test_a_fault_in_a_status_does_not_hide_the_table(folder, host):
    write(
        folder, "boastful", HIGH_CARD + 'status boast "You lead {the(pile)}." if count(pile) is 2\n'
    )
    devices = seated(host, key_of(host, "boastful"), 2)
    for device in devices:
        device.catch_up()
        device.move()
    assert host.enter(host.table).room["fault"] and host.view["offers"]


def test_several_cards_and_amounts_are_one_offer_each(folder, host):
    actions = """action lay(2 cards from my.hand):
    only if any(cards where suit is spades) else "Lay a spade."
    move cards to pile
action stake(any amount from 2 to 900):
    say "{amount}"
"""
    text = HIGH_CARD.replace("action lay(card from my.hand):\n    move card to pile\n", actions)
    write(folder, "staked", text.replace("choose lay", "choose lay or stake"))
    seated(host, key_of(host, "staked"), 2, options={"size": "5"})
    lay, stake = host.view["offers"]
    assert (stake["text"], stake["open"]) == ("stake", {"kind": "amount", "fewest": 2, "most": 900})
    pairs = {frozenset(pair) for pair in combinations(host.hand(), 2) if "S" in "".join(pair)}
    assert lay["text"] == "lay" and set(map(frozenset, lay["open"]["sets"])) == pairs
    host.move("stake 437")
    assert "437" in host.view["steps"][0]["lines"]


def test_a_pile_is_tapped_for_the_action_that_takes_from_it(host):
    for device in seated(host, "gin", 2):
        device.catch_up()
        device.move("pass")
    host.catch_up()
    [stock] = [pile["zone"] for pile in host.view["piles"] if pile["name"] == "stock"]
    assert [(offer["text"], offer["spot"]) for offer in host.view["offers"]] == [
        ("draw", f"zone:{stock}")
    ]
