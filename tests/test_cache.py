import os

import pytest

from cardrules.base import cache

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX owners and modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache.write("thing", b"a\nb")
    assert cache.read("thing") == b"a\nb"
    return tmp_path / "cardrules"


def test_a_file_that_others_could_change_is_not_read_and_is_replaced(folder):
    (folder / "thing").chmod(0o660)
    assert cache.read("thing") is None
    cache.write("thing", b"new")
    assert cache.read("thing") == b"new"


def test_a_folder_that_others_could_change_is_not_used(folder):
    folder.chmod(0o707)
    cache.write("other", b"x")
    assert cache.read("thing") is None and os.listdir(folder) == ["thing"]


def test_another_users_cache_is_not_read(folder, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: folder.stat().st_uid + 1)
    assert cache.read("thing") is None
