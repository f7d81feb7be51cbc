"""Draws problems for a person to read."""

from __future__ import annotations

from collections.abc import Iterable

from cardrules import Problem


def as_text(problems: Iterable[Problem]) -> str:
    return "\n".join(map(str, problems))
