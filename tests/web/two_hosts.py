"""A laptop and a phone, each in a network namespace of its own, joined by a virtual cable.

test_sharing.py runs this under `unshare`. Nothing here can reach any real network.
"""

import json
import re
import subprocess
import sys
from random import Random

from browser import await_turn, chromium, open_page, tap_a_move
from served import Device, fetch

LAPTOP, PHONE = "10.0.0.23", "10.0.0.77"


def ip(*commands):
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def started(*command):
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def laptop():
    # Its Ethernet is down, and has the address that looks most like a home network's.
    ip("link set lo up", "link add eth0 type veth peer unplugged")
    serve = sys.executable, "-m", "cardrules_cli", "serve", "--no-browser"
    server = started(*serve, "--share", "--host", "::" if has_ipv6() else "0.0.0.0")
    phone = started("unshare", "--net", sys.executable, __file__, "phone")
    try:
        links = (re.search(r"(http://\S+)/#host=(\w+)", line) for line in server.stdout)
        host = Device(*next(filter(None, links)).groups())
        seats = [{"kind": "guest"}, {"kind": "easy"}]
        table = host.ask("start", game="kuhn-poker", seats=seats, options={"hands": "2"})["table"]
        before = host.ask("invitation", table=table)
        assert phone.stdout.readline() == "ready\n"
        ip(
            "address add 192.168.0.50/24 dev eth0",
            f"link add wlan0 type veth peer wlan1 netns {phone.pid}",
            f"address add {LAPTOP}/24 dev wlan0",
            "link set wlan0 up",
            f"route add default via {PHONE}",
        )
        link = host.ask("invitation", table=table)["link"]
        played = json.loads(phone.communicate(link + "\n")[0])
        (listed,) = host.ask("tables")["tables"]
        print(json.dumps({"advice": before["advice"], "link": link, "table": listed} | played))
    finally:
        phone.kill()
        server.kill()


def has_ipv6():
    return "::1" in subprocess.check_output(["ip", "address"], text=True)


def phone():
    print("ready", flush=True)
    link, errors = input(), []
    ip("link set lo up", f"address add {PHONE}/24 dev wlan1", "link set wlan1 up")
    with chromium() as browser:
        page = open_page(browser, link, errors, reduced_motion="reduce")
        page.get_by_label("Your name").fill("Huw")
        page.get_by_role("button", name="Sit here").click()
        luck, moves = Random(1), 0
        while await_turn(page):
            tap_a_move(page, luck)
            moves += 1
        is_secure = page.evaluate("isSecureContext")
    by_another_name = fetch(link, Host="rebound.example")[0]
    found = {"errors": errors, "moves": moves, "secure": is_secure, "renamed": by_another_name}
    print(json.dumps(found))


if __name__ == "__main__":
    phone() if sys.argv[1:] == ["phone"] else laptop()
