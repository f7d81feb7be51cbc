"""A game's rules and its problems, as a page shows them."""

from __future__ import annotations

import os

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import Problem
from cardrules.table.explanation import explanation
from cardrules.table.hosting.requests import Json
from cardrules.wording.narration import Narrator


def problem_json(problem: Problem, is_for_owner: bool) -> Json:
    """Only the owner of the files is shown their names and lines."""
    found = {"severity": problem.severity, "message": problem.message}
    if not is_for_owner:
        return found | {"help": "", "file": "", "line": 0, "source": ["", "", ""]}
    span = problem.span
    line = "".join(span.source.lines[span.line - 1 : span.line])
    start, end = span.column - 1, span.end_column - 1 if span.end_line == span.line else len(line)
    return found | {
        "help": problem.help,
        "file": os.path.basename(problem.file),
        "line": problem.line,
        "source": [line[:start][-200:], line[start:end][:200], line[end:][:200]],
    }


def rules_json(rulebook: Rulebook, narrator: Narrator) -> list[Json]:
    told = explanation(rulebook, narrator, is_typed=False)
    opening = [("", text) for text in (*told.paragraphs, told.facts)]
    sections = [{"heading": each.heading, "entries": each.entries} for each in told.sections]
    return [{"heading": "", "entries": opening}, *sections]
