"""Runs what the manual shows, page by page, each in an empty folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from cardrules.analysis.review import review
from cardrules.base import bundled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w-]+\.(?:cardrules|csv|yaml))`")
# The snippets on the pages beside this one are variants of its game.
LANGUAGE = ROOT / "docs/reference/language/README.md"
RUNNABLE = ("cardrules", "console", "python")


def short(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    """Each block's language and text, and the last file that the words just before it name."""
    text, end = page.read_text(encoding="utf-8"), 0
    for found in BLOCK.finditer(text):
        paragraph = text[end : found.start()].strip().rpartition("\n\n")[2]
        end = found.end()
        yield found[1], found[2], (FILE_NAME.findall(paragraph) or [None])[-1]


def save_rules(text, name, base):
    """A block with no heading is a piece of a bundled game, or a variant of the page's game."""
    if "language 1" not in text:
        if base is None:
            games = [path.read_text(encoding="utf-8") for path in ROOT.glob("rules/**/*.cardrules")]
            assert all(any(piece in game for game in games) for piece in text.split("\n\n"))
            return None
        text, name = f'language 1\ngame "Snippet" extends "{base}"\n{text}', "snippet.cardrules"
    path = Path(name or "game.cardrules")
    path.write_text(text, encoding="utf-8")
    assert [str(problem) for problem in review(path)[1] if problem.severity == "error"] == []
    return base if name == "snippet.cardrules" else path.name


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.slow] * (page != PAGES[0]))
        for page in PAGES
        if any(language in RUNNABLE for language, _, _ in blocks(page))
    ],
    ids=short,
)
def test_what_a_page_shows_works(page, tmp_path, monkeypatch):
    if page.name == "pettingzoo.md":
        pytest.importorskip("pettingzoo")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    base, names = None, {}
    if page.parent == LANGUAGE.parent:
        base = save_rules(next(blocks(LANGUAGE))[1], None, None)
    for language, text, name in blocks(page):
        if language == "cardrules":
            base = save_rules(text, name, base)
        elif language in ("csv", "yaml") and name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
        elif language == "console":
            for command in re.findall(r"^\$ (.*)", text, re.MULTILINE):
                program, *words = shlex.split(command, comments=True)
                assert program == "cardrules"
                arguments = [sys.executable, "-m", "cardrules_cli", *words]
                done = subprocess.run(arguments, input="", capture_output=True, text=True)
                assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def anchors(page):
    headings = re.findall(
        r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=short)
def test_links_lead_somewhere(page):
    words = re.sub("`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", words):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_page_is_in_a_table_of_contents():
    def is_listed(page):
        contents = LANGUAGE if page.parent == LANGUAGE.parent and page != LANGUAGE else PAGES[0]
        return f"({page.relative_to(contents.parent).as_posix()})" in contents.read_text("utf-8")

    assert [short(page) for page in PAGES[1:] if not is_listed(page)] == []


def test_the_guide_has_every_bundled_game():
    page = (ROOT / "docs/guide/games.md").read_text(encoding="utf-8").lower()
    assert [name for name in bundled.games() if not re.search(rf"(`|\*\*|## ){name}\b", page)] == []


def test_the_reference_has_every_keyword_and_function():
    from cardrules.check import builtins
    from cardrules.syntax.parser import keywords

    reference = "".join(page.read_text("utf-8") for page in LANGUAGE.parent.glob("*.md"))
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", reference, re.DOTALL))
    wanted = [*keywords(), *builtins.FUNCTIONS, *builtins.VALUES, *builtins.EXAMPLE_VALUES]
    assert [
        word for word in wanted if word[0].isalpha() and not re.search(rf"\b{word}\b", code)
    ] == []
