"""Each rule file here is a test of the language, and its examples are the cases."""

from pathlib import Path

import pytest

from cardrules.analysis.examples import Examples
from cardrules.check.game import check
from cardrules.loading.files import Files


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.cardrules")), ids=lambda path: path.stem
)
def test_examples_hold(path):
    files = Files()
    program, problems = check(files.given(path, "game"), files, examples=True)
    assert list(map(str, problems)) == []
    assert program.examples
    runner = Examples(program, files)
    assert [str(problem) for problem in map(runner.run, program.examples) if problem] == []
