"""How soon a move is shown to everybody at a table, when many tables are playing.

A real `cardrules serve` listens on loopback. Each table plays Hearts with four connections, and
moves once a second. A move's time runs from sending it until the last of the four has its view, so
it includes saving the game to disk. Each player then says that they have read any trick, and the
server's time for that counts towards its processor time for a move. The clients run on the same
cores as the server.

    python benchmarks/serving.py [TABLES] [SECONDS]    # by default 100 and 30
"""

import asyncio
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request

import psutil
from websockets.asyncio.client import connect


class Player:
    def __init__(self):
        self.identity = {"token": secrets.token_hex(16)}

    async def enter(self, url, table):
        address = f"{url.replace('http', 'ws')}/socket/{table}"
        self.socket = await connect(address, origin=url, proxy=None, open_timeout=60)
        await self.send("hello", **self.identity)

    async def send(self, command, **details):
        await self.socket.send(json.dumps({"do": command, **details}))

    async def next_view(self):
        while (message := json.loads(await self.socket.recv()))["is"] != "view":
            assert message["is"] == "room", message
        self.view = message


async def sit_down(url, host):
    players = [Player() for _ in range(4)]
    seats = [{"kind": "here"}] + [{"kind": "guest"}] * 3
    # With no passing, every move is one that all four see.
    wish = {"game": "hearts", "options": {"cards_passed": "0"}, "seats": seats, "host": host}
    body = json.dumps(wish | players[0].identity).encode()
    request = urllib.request.Request(f"{url}/api/start", body, {"Origin": url})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        table = json.load(answer)["table"]
    for seat, player in enumerate(players):
        await player.enter(url, table)
        if seat:
            await player.send("sit", seat=seat, name=f"Guest {seat}")
    for player in players:
        while getattr(player, "view", {}).get("seat") is None:
            await player.next_view()
    return players


async def play(players, start, seconds, luck):
    times = []
    for second in range(seconds):
        await asyncio.sleep(start + second - time.perf_counter())
        mover = next((player for player in players if player.view["choice"]), None)
        if mover is None:
            break
        view, sent = mover.view, time.perf_counter()
        await mover.send("tap", spots=[luck.choice(view["choice"]["next"])], cursor=view["cursor"])
        for player in players:
            await player.next_view()
        times.append(1000 * (time.perf_counter() - sent))
        for player in players:
            while moment := player.view["moment"]:
                await player.send("read", moment=moment["id"])
                await player.next_view()
    return times


async def measure(url, host, server, tables, seconds):
    luck, load = random.Random(0), os.getloadavg()[0]
    seated = [await sit_down(url, host) for _ in range(tables)]
    start, cpu = time.perf_counter() + 1, sum(server.cpu_times()[:2])
    games = [play(players, start + luck.random(), seconds, luck) for players in seated]
    times = [each for game in await asyncio.gather(*games) for each in game]
    elapsed, cpu = time.perf_counter() - start, sum(server.cpu_times()[:2]) - cpu
    memory = sum(each.memory_info().rss for each in (server, *server.children()))
    cuts = statistics.quantiles(times, n=100)
    print(f"{tables} tables, {len(times):,} moves, {len(times) / elapsed:.0f} a second")
    print(f"shown to all: median {cuts[49]:.1f} ms, 95% {cuts[94]:.1f} ms, 99% {cuts[98]:.1f} ms")
    print(f"server: {1000 * cpu / len(times):.1f} ms of processor a move, {memory / 1e6:.0f} MB")
    print(
        f"load average on {os.cpu_count()} cores: {load:.1f} before, {os.getloadavg()[0]:.1f} after"
    )


def main(tables=100, seconds=30):
    command = [sys.executable, "-m", "cardrules_cli", "serve", "--no-browser", "--port=0"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_DATA_HOME": folder}
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                links = (re.search(r"(http://\S+)/#host=(\w+)", line) for line in server.stdout)
                url, host = next(filter(None, links)).groups()
                asyncio.run(measure(url, host, psutil.Process(server.pid), tables, seconds))
            finally:
                server.kill()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
