"""`serve --share`, joined from another host on a network of the test's own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
pytest.importorskip("playwright")

HERE = Path(__file__).parent
# Its own processes too, so that none outlives it.
ISOLATED = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]


def test_a_phone_plays_a_whole_game_by_the_qr_codes_link(tmp_path):
    has_tools = shutil.which("unshare") and shutil.which("ip")
    if not has_tools or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs Linux's network namespaces, and iproute2")
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    paths = filter(None, [str(HERE.parent), environment.get("PYTHONPATH")])
    environment |= {"XDG_DATA_HOME": str(tmp_path / "data"), "PYTHONPATH": os.pathsep.join(paths)}
    command = [*ISOLATED, sys.executable, HERE / "two_hosts.py"]
    found = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=300))
    assert "on no network" in found["advice"]
    assert found["link"] == f"http://10.0.0.23:8642/#/table/{found['table']['id']}"
    assert found["table"]["over"] and found["table"]["names"][0] == "Huw" and found["moves"] >= 2
    assert (found["errors"], found["secure"], found["renamed"]) == ([], False, 403)
