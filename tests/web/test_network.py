"""Addresses, ports and names. Adapters and routes are made up, and only loopback is used."""

import errno
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from cardrules_cli.web import access, limits, network, server
from cardrules_cli.web.invitations import invitation
from served import HOST, Device, fetch, running


def connect(monkeypatch, adapters, routed):
    def adapter(name, address):
        ip, _, prefix = address.partition("/")
        ips = [
            SimpleNamespace(ip=each, network_prefix=int(prefix or 24)) for each in (ip, ("::1",))
        ]
        return SimpleNamespace(nice_name=name, ips=ips)

    listed = [adapter(*each) for each in ({"lo": "127.0.0.1"} | adapters).items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: listed)
    monkeypatch.setattr(network, "_routed_from", lambda: routed)
    monkeypatch.setattr(socket, "gethostname", lambda: "Nias-Mac.lan")


@pytest.mark.parametrize(
    ("others", "wifi", "routed"),
    [
        ({"virbr0": "192.168.122.1"}, "10.0.0.23", "10.0.0.23"),
        ({"virbr0": "192.168.122.1"}, "10.0.0.23", None),
        ({"tailscale0": "100.101.3.4/32"}, "172.20.10.2", "172.20.10.2"),
        ({"eth0": "192.168.0.50"}, "192.168.1.20", "192.168.1.20"),
        ({"docker0": "172.17.0.1", "tun0": "10.8.0.2"}, "192.168.1.20", "10.8.0.2"),
        ({"work": "10.66.0.2/32", "eth0": "169.254.3.3"}, "10.0.0.23", "10.66.0.2"),
    ],
)
def test_the_wifi_comes_first(others, wifi, routed, monkeypatch):
    connect(monkeypatch, others | {"wlan0": wifi}, routed)
    assert network.network_addresses()[0] == wifi


def test_an_invitation_follows_the_network_and_the_hosts_choice(monkeypatch, tmp_path):
    site = access.Site("http://127.0.0.1:8642", tmp_path, HOST, True, is_everywhere=True)

    def invited(picked="", origin=site.url):
        return invitation(site, "T", picked, origin, "en")

    connect(monkeypatch, {}, None)
    assert "on no network" in invited()["advice"] and not invited()["qr"]
    connect(monkeypatch, {"eth0": "10.1.1.1", "wlan0": "10.0.0.23"}, "10.0.0.23")
    wifi, wired, named = (f"http://{at}:8642" for at in ("10.0.0.23", "10.1.1.1", "nias-mac.local"))
    assert invited()["addresses"] == [wifi, wired, named]
    asked = invited(), invited(named), invited("http://other.example"), invited(origin=wired)
    assert [each["link"] for each in asked] == [
        f"{at}/#/table/T" for at in (wifi, named, wifi, wired)
    ]
    assert len({each["qr"] for each in asked}) == 3
    names = "nias-mac.local", "nias-mac.lan", "nias-mac", "nias-mac.example"
    assert [site.answers_to(name) for name in names] == [True, True, True, False]


def test_a_port_is_passed_over_if_it_is_reserved_or_another_server_has_its_tables(
    monkeypatch, tmp_path
):
    def listen_on(host, port):
        if port == server.USUAL_PORT:
            raise OSError(errno.EACCES, "reserved")
        return SimpleNamespace(port=port, close=lambda: None)

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(server, "_listen_on", listen_on)
    ports = [server.listen(host, None).port for host in ("127.0.0.1", "0.0.0.0")]
    assert ports == [server.USUAL_PORT + 1, server.USUAL_PORT + 2]
    with pytest.raises(OSError, match="in use"):
        server.listen("127.0.0.1", ports[1])


def test_links_of_earlier_releases_lead_to_their_routes(url):
    for path in ("/table/abc", "/game/gin"):
        status, headers, text = fetch(url + path)
        assert status == 200 and "main.js" in text
    assert f"ws://{url.removeprefix('http://')}" in headers["Content-Security-Policy"]


def test_a_phone_that_falls_silent_is_found_to_be_away(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_PINGS", 1.0)
    with running(tmp_path) as (url, _):
        host = Device(url, HOST).start("kuhn-poker", "here", "guest")
        guest = Device(url).enter(host.table)
        guest.do("sit", seat=1, name="Huw")
        # The same device again, on a socket that answers no ping.
        address = parse_uri(f"{url.replace('http', 'ws')}/socket/{host.table}")
        silent = ClientProtocol(address, origin=url)
        with socket.create_connection((address.host, address.port)) as wire:
            silent.send_request(silent.connect())
            wire.sendall(b"".join(silent.data_to_send()))
            silent.receive_data(wire.recv(4096))
            silent.send_text(str({"do": "hello"} | guest.identity).replace("'", '"').encode())
            wire.sendall(b"".join(silent.data_to_send()))
            assert wire.recv(1)
            guest.leave()
            host.catch_up()
            host.until(lambda host: not host.room["seats"][1]["present"])
        host.leave()


@pytest.mark.skipif(os.name != "posix", reason="it has no such limit")
def test_the_server_asks_for_more_open_files():
    script = (
        "import resource as r; from cardrules_cli.web import server;"
        "r.setrlimit(r.RLIMIT_NOFILE, (256, 1024)); server._allow_open_files();"
        "print(r.getrlimit(r.RLIMIT_NOFILE)[0])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1024\n"
