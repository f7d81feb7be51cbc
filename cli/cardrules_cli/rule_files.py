"""Turns the paths on a command line into rule files."""

from __future__ import annotations

import os
from collections.abc import Iterable

from cardrules.base.bundled import RULE_SUFFIXES, SUFFIX
from cardrules.base.problems import Problem, Source


def as_meant(paths: Iterable[str]) -> tuple[str, ...]:
    """Lets a game be named without its suffix, or by its title, as for `play`."""
    if all(map(os.path.exists, paths := tuple(paths))):
        return paths
    from cardrules_cli.game_list import find_game

    return tuple(path if os.path.exists(path) else find_game(path) for path in paths)


def rule_files(paths: Iterable[str]) -> tuple[list[str], list[Problem]]:
    """Each file once, and a problem for each folder that holds none.

    Whatever is no folder is passed on as it is, since it may name a bundled game.
    """
    found: dict[str, str] = {}
    problems = []
    for path in paths:
        names = _under(path) if os.path.isdir(path) else [path]
        for name in names:
            found.setdefault(os.path.realpath(name), name)
        if not names:
            message = f"the folder `{path}` holds no rule files"
            advice = f"a rule file's name ends in `{SUFFIX}`; `cardrules new NAME` writes one"
            problems.append(Problem("no-rule-files", message, Source(path, "").at(), advice))
    return list(found.values()), problems


def _under(folder: str) -> list[str]:
    names = []
    for parent, folders, files in os.walk(folder):
        # Hidden folders and virtual environments hold other people's files.
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        names += [
            os.path.normpath(os.path.join(parent, name))
            for name in sorted(files)
            if name.lower().endswith(RULE_SUFFIXES) and not name.startswith(".")
        ]
    return names
