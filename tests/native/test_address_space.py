import os
import subprocess
import sys

import pytest

SCRIPT = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
import cardrules
from cardrules.api.match import rulebook_of
from cardrules.native.machine import Machine
machines = [Machine(rulebook_of(cardrules.load("pig")).code(players)) for players in (2, 3, 4)]
print(len(machines))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it has no limit on addresses")
def test_several_games_run_natively_within_two_gigabytes_of_addresses(tmp_path):
    pytest.importorskip("wasmtime")
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment) == b"3\n"
