import json
import re
import runpy
from importlib.metadata import version
from pathlib import Path

from cardrules.syntax import parser_tables

EDITORS = Path(__file__).parents[2] / "editors"
EXTENSION = EDITORS / "vscode"
SHIPPED = json.loads((EXTENSION / "cardrules.tmLanguage.json").read_text(encoding="utf-8"))


def scope_of(word):
    """Python has no class for accents, and needs none here."""
    for rule in SHIPPED["repository"]["code"]["patterns"]:
        if re.fullmatch(rule["match"].replace(r"\p{M}", ""), word):
            return rule["name"]
    return None


def test_the_shipped_grammar_is_up_to_date():
    made = runpy.run_path(str(EDITORS / "textmate.py"))["grammar"]()
    assert made == SHIPPED, "run `python editors/textmate.py`"


def test_every_keyword_is_coloured_and_no_longer_name_is():
    words = set(re.findall(r'"([a-z][a-z ]*)"', parser_tables.GRAMMAR.read_text(encoding="utf-8")))
    assert len(words) > 50
    assert [word for word in words if not scope_of(word)] == []
    assert [word for word in words if scope_of(word + "ô") or scope_of("x" + word)] == []


def test_the_extension_names_its_own_files_and_this_release():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    [language], [grammar] = (manifest["contributes"][key] for key in ("languages", "grammars"))
    assert (EXTENSION / language["configuration"]).is_file()
    assert (EXTENSION / grammar["path"]).is_file()
    assert grammar["scopeName"] == SHIPPED["scopeName"]
    assert manifest["version"] == version("cardrules")
