"""Every phrase of "How do I say…?" works in a variant of each game where a family would try it."""

import random
import re
from pathlib import Path

import pytest

import cardrules
from cardrules.analysis.examples import Examples
from cardrules.check.game import check
from cardrules.loading.files import Files

HERE = Path(__file__).parent
_, *PARTS = re.split(r"(?m)^--- (.*): (.*)\n", (HERE / "phrases.txt").read_text("utf-8"))
CASES = list(zip(PARTS[::3], PARTS[1::3], PARTS[2::3], strict=True))


def tries():
    """The first game of each case is tried in the quick tests."""
    for phrase, games, lines in CASES:
        for place, game in enumerate(games.split()):
            marks = pytest.mark.slow if place else ()
            yield pytest.param(game, lines, id=f"{phrase} in {game}", marks=marks)


@pytest.mark.parametrize(("game", "lines"), list(tries()))
def test_a_phrase_works_in_a_variant(tmp_path, game, lines):
    path, files = tmp_path / "ours.cardrules", Files()
    path.write_text(f'language 1\ngame "Ours" extends {game.replace("-", "_")}\n{lines}', "utf-8")
    program, problems = check(files.given(path, "game"), files, examples=True)
    assert list(map(str, problems)) == []
    assert program.examples
    assert list(filter(None, map(Examples(program, files).run, program.examples))) == []
    ours, luck = cardrules.load(path), random.Random(0)
    match = ours.start(ours.player_counts[-1], 0)
    for _ in range(150):
        if not match.over:
            match.apply(luck.choice(match.legal_moves()))


def test_every_phrase_is_tried():
    book = (HERE.parents[1] / "rules/how-do-i-say.md").read_text("utf-8")
    phrases = set(re.findall(r"(?m)^\| (.*?) \|", book)) - {"The rulebook says"}
    assert phrases - {phrase for phrase, _, _ in CASES} == set()
