import ast
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from cardrules.base.codes import CODES
from cardrules_cli.main import cardrules
from chunked import GAME, chunks, write

ROOT = Path(__file__).parents[2]
TRIGGERS = chunks("codes.txt")
COMMANDS = {"no-rule-files": ["check", "."], "bad-record": ["replay", "saved.json"]}


def codes_in_the_source():
    """The first argument of whatever makes a problem, or the first of a row of three texts."""
    makers = {"Problem", "refusal", "refuse", "Fault", "add", "fatal"}
    for path in [*ROOT.glob("interpreter/**/*.py"), *ROOT.glob("cli/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and len(node.args) >= 3:
                name = getattr(node.func, "attr", getattr(node.func, "id", ""))
                first = node.args[0] if name in makers else None
            elif isinstance(node, ast.Tuple) and len(node.elts) == 3 and path.stem == "leaks":
                first = node.elts[0]
            else:
                continue
            if isinstance(first, ast.Constant) and isinstance(first.value, str):
                yield first.value


def test_the_catalogue_holds_just_the_codes_in_the_source():
    assert set(codes_in_the_source()) == set(CODES)


def test_the_manual_has_each_code_as_the_catalogue_does():
    page = (ROOT / "docs/reference/problems.md").read_text("utf-8")
    rows = re.findall(r"^\| `([a-z-]+)` \| [a-z, ]+ \| (.*) \| (.*) \|$", page, re.MULTILINE)
    assert {code: (summary, remedy) for code, summary, remedy in rows} == CODES


@pytest.mark.parametrize("code", CODES)
def test_how_each_code_reads(code, tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(tmp_path)
    write({"saved.json": "{}"} if code in COMMANDS else TRIGGERS[code])
    if code == "encoding":
        Path("cards.csv").write_bytes("name\nДракон\nFox".encode("cp1251"))
    output = CliRunner().invoke(cardrules, COMMANDS.get(code, ["check", GAME])).output
    found = set(re.findall(r"^\w+\[([a-z-]+)\]", output, re.MULTILINE))
    # A column of pictures is itself a guess.
    assert found == ({code, "deck-guess"} if code == "deck-picture" else {code})
    assert output == snapshot
