"""Nobody does what is not theirs, and every limit has a clear refusal."""

import asyncio
import json
import socket
import threading
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from cardrules.table.session import Session
from cardrules_cli.main import cardrules as program
from cardrules_cli.web import access, limits, network, server
from cardrules_cli.web.room import Outbox
from served import HOST, PATIENCE, Device, Refused, fetch, running, seated

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><desc>{}</desc></svg>'


def test_pages_have_a_strict_content_policy(url):
    for path in ("/", "/static/main.js", "/table/none", "/missing"):
        policy = fetch(url + path)[1]["Content-Security-Policy"]
        assert (
            policy.startswith("default-src 'none'; script-src 'self';") and "unsafe" not in policy
        )
    assert fetch(f"{url}/static/..%2Fapp.py")[0] == fetch(f"{url}/static/wire.d.ts")[0] == 404


def test_another_name_or_another_sites_page_is_refused(url, host):
    assert fetch(url, Host="rebound.example")[0] == 403
    assert fetch(url, Host="localhost:1")[0] == 200
    body = json.dumps(host.identity).encode()
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert fetch(f"{url}/api/home", body, **origin)[0] == 403
    address = f"{url.replace('http', 'ws')}/socket/{host.start('gin').table}"
    for origin in (None, "http://other.example"):
        with pytest.raises(InvalidStatus, match="403"), connect(address, origin=origin, proxy=None):
            pass


def test_a_shared_server_answers_to_its_addresses_and_its_url(tmp_path):
    alone = access.Site("http://127.0.0.1:1", tmp_path, HOST)
    shared = access.Site("https://cards.example", tmp_path, HOST, is_shared=True)
    names = ["[::1]:1", "192.168.1.5:1", "cards.example", "cards.example.other.example", "[", ""]
    assert [alone.answers_to(name) for name in names] == [True] + [False] * 5
    assert [shared.answers_to(name) for name in names] == [True] * 3 + [False] * 3


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Runs the command up to the point of serving, with no socket opened."""
    asked = []
    listener = SimpleNamespace(getsockname=lambda: ("", 8642))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.168.1.5", "172.17.0.1"])
    monkeypatch.setattr(server, "listen", lambda host, port: asked.append(host) or listener)
    monkeypatch.setattr(server, "run", lambda app, _: asked.append(app.state.rooms.services.site))

    def serve(*arguments):
        result = CliRunner().invoke(program, ["serve", "--no-browser", *arguments])
        return result, *asked[-2:]

    return serve


async def _sends_at_once(listener):
    found = asyncio.get_running_loop().create_future()

    def accept(_, writer):
        accepted = writer.get_extra_info("socket")
        found.set_result(accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
        writer.close()

    async with await asyncio.start_server(accept, sock=listener):
        with socket.create_connection(listener.getsockname()):
            return await found


def test_a_message_is_not_held_back_until_the_last_is_acknowledged():
    assert asyncio.run(_sends_at_once(server.listen("127.0.0.1", 0)))


def test_it_listens_on_loopback_unless_it_is_shared(serve):
    result, address, site = serve("gin")
    assert (address, site.is_shared) == ("127.0.0.1", False)
    assert f"http://127.0.0.1:8642/game/gin#host={site.host_token}\n" in result.output
    result, address, again = serve("--share")
    assert (address, again.is_shared) == ("0.0.0.0", True)
    assert again.host_token == site.host_token and "join at http://192.168.1.5" in result.output
    _, address, site = serve("--url", "https://Cards.example/")
    assert (address, site.url) == ("127.0.0.1", "https://cards.example")
    assert serve("--url", "https://gêm.example:443")[2].url == "https://xn--gm-eja.example"
    assert serve("no-such-game")[0].exit_code == 1 and serve("--url", "cards")[0].exit_code == 2


def test_a_port_in_use_is_told_plainly(url):
    result = CliRunner().invoke(program, ["serve", "--no-browser", "--port", url.split(":")[2]])
    assert result.exit_code == 1 and "try another --port" in result.output


def test_only_the_host_starts_tables_unless_the_server_is_open(url, tmp_path):
    for guest in (Device(url), Device(url, host="é" * 32)):
        assert guest.ask("home") == {"mayStart": False, "isHost": False, "games": []}
        for name in ("start", "setup", "variant", "changes"):
            with pytest.raises(Refused, match="Only the host"):
                guest.ask(name, game="gin")
    with running(tmp_path, is_open=True) as (address, _):
        guest = Device(address).start("gin", "here", "guest")
        assert guest.room["host"] and guest.room["source"] is None
        with pytest.raises(Refused, match="Only the host"):
            guest.do("redeal")
        guest.leave()


def test_a_browser_names_no_path_and_no_python_bot(folder, host):
    (folder / "cards.csv").write_text("name,size\nA,1\nB,2\n")
    for wish in ({"game": "../rules/gin.cardrules"}, {"deck": str(folder / "cards.csv")}):
        with pytest.raises(Refused, match="is not here"):
            host.ask("start", **{"game": "trumps"} | wish)
    with pytest.raises(Refused, match="cannot read"):
        host.start("gin", "here", "module:Class")
    with pytest.raises(Refused, match="cannot read"):
        host.start("gin").do("give", seat=1, to="module:Class")


def test_an_onlooker_and_another_seat_cannot_act_for_a_player(host):
    _, guest = seated(host, "gin", 2)
    onlooker = Device(host.url).enter(host.table)
    move = {"moves": ["take"], "spots": []}
    for command in ("move", "tap", "clear", "hint", "ask", "answer"):
        with pytest.raises(Refused, match="no seat"):
            onlooker.do(command, cursor="", what="undo", agrees=True, **move)
    with pytest.raises(Refused, match="moved on"):
        guest.do("lift", seat=0)
    with pytest.raises(Refused, match="not your move"):
        guest.do("move", cursor=guest.view["cursor"], **move)
    assert host.catch_up() == []


def test_a_picture_is_served_only_at_the_address_that_came_with_its_card(folder, host):
    for name in "AB":
        (folder / f"{name}.svg").write_text(PIXEL.format(name))
    (folder / "drawn.csv").write_text("name,size,picture\nA,1,A.svg\nB,2,B.svg\n")
    decks = {deck["label"]: deck["key"] for deck in host.ask("setup", game="trumps")["decks"]}
    _, guest = seated(host, "trumps", 2, deck=decks["drawn.csv"])
    [face] = host.view["faces"].values()
    address = face["full"].split('href="')[1].split('"')[0]
    status, headers, text = fetch(f"{host.url}/{address}")
    assert (status, text) == (200, PIXEL.format(face["name"]))
    assert headers["Content-Security-Policy"].startswith("sandbox")
    assert address not in "".join(guest.heard)
    start, card, signature = address.rsplit("-", 2)
    assert fetch(f"{host.url}/{start}-{1 - int(card)}-{signature}")[0] == 404


@pytest.mark.parametrize(
    "text",
    ["", "[]", "[" * 3000, '{"do": 1}', '{"do": "sit", "seat": true}', '{"do": "fly"}', b"x"],
)
def test_a_malformed_message_is_refused_and_play_goes_on(host, text):
    host.start("kuhn-poker", "here", "guest").socket.send(text)
    assert [message["is"] for message in host.catch_up()] == ["refused"]


def test_messages_and_requests_have_a_size_and_a_rate(host, monkeypatch):
    with pytest.raises(Refused, match="too large"):
        host.ask("home", padding="x" * limits.REQUEST_BYTES)
    long = json.dumps(host.identity | {"padding": "x" * limits.REQUEST_BYTES}).encode()
    for token, status in ((HOST, 200), (HOST[::-1], 413)):
        headers = {"Origin": host.url, "Cardrules-Host": token}
        assert fetch(f"{host.url}/api/device", long, **headers)[0] == status
    host.start("kuhn-poker", "here", "guest").socket.send("x" * (limits.MESSAGE_BYTES + 1))
    with pytest.raises(ConnectionClosed, match="1009"):
        host.hear()
    monkeypatch.setattr(limits, "MESSAGES", (3, 0.0))
    host.enter(host.table)
    for _ in range(3):
        host.socket.send('{"do": "ping"}')
    assert "too many" in [host.hear() for _ in range(3)][-1]["text"]


def test_guesses_at_codes_run_out_even_for_the_right_code(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WRONG_CODES", (2, 0.0))
    with running(tmp_path) as (url, _):
        host = Device(url, HOST).start("kuhn-poker", "here", "guest")
        for code, reason in (("A", "No table"), ("E", "No table"), (host.room["code"], "too many")):
            with pytest.raises(Refused, match=reason):
                Device(url).ask("join", code=code)
        host.leave()


def test_tables_and_connections_are_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLES", 1)
    monkeypatch.setattr("cardrules.table.hosting.host.MOST_SCREENS", 1)
    with running(tmp_path) as (url, rooms):
        host = Device(url, HOST)
        first = host.ask("start", game="kuhn-poker")["table"]
        with pytest.raises(Refused, match="no room for another table"):
            host.ask("start", game="kuhn-poker")
        rooms.find(first).table.last_used -= limits.SECONDS_BEFORE_EVICTION + 1
        second = host.ask("start", game="kuhn-poker")["table"]
        onlooker = Device(url).enter(second)
        with pytest.raises(Refused, match="no room for another screen"):
            Device(url).enter(second)
        assert host.enter(second).view["seat"] == 0
        monkeypatch.setattr(limits, "CONNECTIONS", 2)
        with pytest.raises(Refused, match="server is full"):
            Device(url).enter(second)
        host.leave()
        onlooker.leave()


def test_a_client_that_stops_reading_is_cut_off_and_nobody_waits_for_it():
    outbox = Outbox()
    for _ in range(limits.UNSENT_MESSAGES):
        outbox.post("{}")
    assert not outbox.is_stalled.is_set()
    outbox.post("{}")
    assert outbox.is_stalled.is_set() and outbox.queue.qsize() == limits.UNSENT_MESSAGES


def test_a_move_that_takes_for_ever_holds_up_no_other_table(host, monkeypatch):
    slow = Device(host.url, HOST)
    seated(slow, "gin", 2)
    seated(host, "gin", 2)
    submit, begun, released = Session.submit, threading.Event(), threading.Event()

    def stick_on_pass(session, seat, move, *rest):
        if move == "pass":
            begun.set()
            assert released.wait(PATIENCE)
        submit(session, seat, move, *rest)

    monkeypatch.setattr(Session, "submit", stick_on_pass)
    move = {"do": "move", "moves": ["pass"], "cursor": slow.view["cursor"]}
    slow.socket.send(json.dumps(move))
    assert begun.wait(PATIENCE)
    host.move("take")
    released.set()
    slow.catch_up()
    assert len(host.hand()) == 11 and slow.view["waiting"] == [1]
