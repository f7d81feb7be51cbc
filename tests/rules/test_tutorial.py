"""The tutorial's comparison shows what the page says that it does."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/guide/tutorial.md").read_text("utf-8")


@pytest.mark.slow
def test_sweet_gin_has_really_shorter_hands(tmp_path):
    family, sweet, *_ = re.findall(r"```cardrules\n(.*?)```", PAGE, re.DOTALL)
    (tmp_path / "family-gin.cardrules").write_text(family, "utf-8")
    (tmp_path / "sweet-gin.cardrules").write_text(sweet, "utf-8")
    words = shlex.split(re.search(r"\$ cardrules (compare .*)", PAGE)[1])
    command = [sys.executable, "-m", "cardrules_cli", *words]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    row = re.search(r"(?m)^ *moves a game +([\d.]+) +([\d.]+) +yes", report)
    assert row, report
    assert float(row[2]) < 0.75 * float(row[1])
