"""Start-up with a version of Lark other than the one that made the shipped tables."""

import lark
import pytest

from cardrules.syntax import parser_tables


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Each time that the tables are built. The shipped ones stand in, to save the wait."""
    made, shipped = [], parser_tables.parser()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(lark, "__version__", "1.99.0")
    monkeypatch.setattr(parser_tables, "build", lambda: made.append(shipped) or shipped)
    return made


def start():
    return sorted(parser_tables.parser.__wrapped__().parse_interactive("", "declaration").accepts())


def test_the_tables_are_built_once_and_again_if_the_cache_is_damaged(builds, tmp_path):
    first = start()
    assert (start(), len(builds)) == (first, 1)
    [cached] = tmp_path.glob("cardrules/*")
    cached.write_bytes(cached.read_bytes().replace(b"ZONE", b"ZOOM"))
    assert (start(), start(), len(builds)) == (first, first, 2)


def test_a_cache_that_cannot_be_written_is_no_error(builds, tmp_path):
    (tmp_path / "cardrules").write_text("in the way")
    assert start() == start() and len(builds) == 2
