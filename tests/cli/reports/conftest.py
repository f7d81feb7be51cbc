import sys

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Loading a user's bot adds its folder to the path.
    monkeypatch.setattr(sys, "path", sys.path[:])
