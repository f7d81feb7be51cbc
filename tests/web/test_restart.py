"""The real command, killed without warning."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

from cardrules_cli.main import cardrules as program
from served import PATIENCE, Device, killed_afterwards, seated


def test_no_acknowledged_move_is_lost_and_everybody_returns_to_their_seat(tmp_path):
    with killed_afterwards(tmp_path) as (url, token):
        devices = seated(Device(url, token), "hearts", 4)
        # Seat 2 chooses ahead of its turn, so that move is in no record yet.
        for seat in (0, 2):
            devices[seat].move()
        devices[2].hint()
        hands = [device.hand() for device in devices]
    assert list(map(len, hands)) == [12, 13, 12, 13]
    with killed_afterwards(tmp_path, url.split(":")[2]) as again:
        assert again == (url, token)
        assert [device.enter(device.table).hand() for device in devices] == hands
        assert [device.view["seat"] for device in devices] == [0, 1, 2, 3]
        devices[0].move()
    [save] = (tmp_path / "data/cardrules/saves").glob("*.json")
    assert len(json.loads(save.read_text())["moves"]) == 2
    assert CliRunner().invoke(program, ["replay", str(save), "--plain"]).exit_code == 0
    kept = "".join(path.read_text() for path in tmp_path.rglob("*.json"))
    assert not any(device.identity["token"] in kept for device in devices)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_ctrl_c_stops_it_quietly_while_a_worker_is_starting(tmp_path):
    command = [sys.executable, "-m", "cardrules_cli", "serve", "--no-browser", "--port=0"]
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, text=True, **settings) as server:
        try:
            links = (re.search(r"(http://\S+)/#host=(\w+)", line) for line in server.stdout)
            host = seated(Device(*next(filter(None, links)).groups()), "gin", 2)[0]
            host.socket.send(json.dumps({"do": "hint"}))
            # One child is the standard library's tracker of resources.
            while len(children := psutil.Process(server.pid).children()) < 2:
                time.sleep(0.01)
            # The hint never comes, so the server has to give up on it.
            children[-1].suspend()
            os.killpg(server.pid, signal.SIGINT)
            assert server.communicate(timeout=PATIENCE)[1].strip() == ""
        finally:
            server.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("recovers", [True, False])
def test_ctrl_c_saves_what_a_disk_had_refused_or_says_that_it_cannot(tmp_path, recovers):
    command = [sys.executable, "-m", "cardrules_cli", "serve", "--no-browser", "--port=0"]
    settings = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment, saves = os.environ | {"XDG_DATA_HOME": str(tmp_path)}, tmp_path / "cardrules/saves"
    with subprocess.Popen(command, cwd=tmp_path, env=environment, text=True, **settings) as server:
        try:
            links = (re.search(r"(http://\S+)/#host=(\w+)", line) for line in server.stdout)
            host = seated(Device(*next(filter(None, links)).groups()), "gin", 2)[0]
            # No save can be written while a file stands in the place of their folder.
            aside = saves.rename(tmp_path / "aside")
            saves.write_text("")
            host.move("take")
            assert host.room["unsaved"]
            if recovers:
                saves.unlink()
                aside.rename(saves)
            server.send_signal(signal.SIGINT)
            said, complaint = server.communicate(timeout=PATIENCE)
        finally:
            server.kill()
    [save] = (saves if recovers else aside).glob("*.json")
    assert json.loads(save.read_text())["moves"] == ["take"] * recovers
    assert ("Every move is saved" in said) == recovers
    assert ("moves of Gin Rummy (Player 1, Guest 1) are not saved" in complaint) != recovers
