"""CI runs pytest with `--complete`, so that a missing package cannot leave it green."""

import shutil
import subprocess
import sys
from pathlib import Path

SUITES = {
    "test_module.py": "import pytest\npytest.importorskip('no_such_engine')\n",
    "test_inside.py": "import pytest\ndef test_it():\n    pytest.skip('run `npm install`')\n",
    "test_expected.py": "import pytest\ndef test_it():\n    pytest.skip('it has no cards')\n",
}


def test_only_a_test_that_does_not_apply_may_be_skipped(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    for name, text in SUITES.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "--complete", "--continue-on-collection-errors"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1 and "1 failed, 1 skipped, 1 error" in ran.stdout
