"""Writes problems for programs to read: JSON, GitHub's annotations and SARIF."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cardrules.base.codes import CODES
from cardrules.base.problems import Label, Problem, Span, printable
from cardrules_cli.problem_text import replay_in_brief

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def as_json(problems: Sequence[Problem]) -> str:
    records = [
        {
            **_place(problem.span),
            "severity": problem.severity,
            "code": problem.code,
            "message": problem.message,
            "help": problem.help,
            "fix": problem.fix,
            "labels": [{**_place(span), "message": message} for span, message in problem.labels],
            "replay": problem.replay,
        }
        for problem in problems
    ]
    return json.dumps(records, indent=2)


def _place(span: Span) -> dict[str, Any]:
    return {
        "file": span.source.name,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }


def as_github(problems: Sequence[Problem]) -> str:
    return "\n".join(_annotation(_in_the_repository(problem)) for problem in problems)


def _annotation(problem: Problem) -> str:
    span = problem.span
    properties = {"file": _from_here(span).as_posix(), "line": span.line, "endLine": span.end_line}
    # GitHub takes columns only within one line.
    if span.end_line == span.line:
        properties |= {"col": span.column, "endColumn": max(span.column, span.end_column - 1)}
    properties["title"] = problem.code
    written = ",".join(
        f"{key}={_encoded(printable(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{_GITHUB_LEVELS[problem.severity]} {written}::{_encoded(_in_full(problem))}"


def _in_the_repository(problem: Problem) -> Problem:
    """CI can only mark its own files, so a problem in a bundled one goes to the line behind it."""

    def is_there(span: Span) -> bool:
        path = _from_here(span)
        return not path.is_absolute() and "site-packages" not in path.parts

    cause = next((label for label in problem.labels if is_there(label.span)), None)
    if cause is None or is_there(problem.span):
        return problem
    others = (label for label in problem.labels if label is not cause)
    return replace(problem, span=cause.span, labels=(Label(problem.span, "it shows here"), *others))


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _in_full(problem: Problem) -> str:
    lines = [problem.message]
    lines += [f"{span.source.name}:{span.line}: {message}" for span, message in problem.labels]
    if problem.replay:
        lines.append(f"seen with: {replay_in_brief(problem.replay)}")
    return "\n".join(map(printable, [*lines, f"help: {problem.help}"]))


def _from_here(span: Span) -> Path:
    """CI runs at the root of a repository, and wants paths from there, with links resolved."""
    path, here = Path(os.path.realpath(span.source.name)), Path(os.path.realpath("."))
    return path.relative_to(here) if path.is_relative_to(here) else path


def as_sarif(problems: Sequence[Problem]) -> str:
    from importlib.metadata import version

    rules = [
        {
            "id": code,
            "shortDescription": {"text": meaning.summary},
            "fullDescription": {"text": f"{meaning.summary} {meaning.remedy}"},
            "help": {"text": meaning.remedy},
        }
        for code, meaning in CODES.items()
        if any(problem.code == code for problem in problems)
    ]
    run = {
        "tool": {"driver": {"name": "cardrules", "version": version("cardrules"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(_in_the_repository(problem)) for problem in problems],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(problem: Problem) -> dict[str, Any]:
    return {
        "ruleId": problem.code,
        "level": problem.severity,
        "message": _message(_in_full(problem)),
        "locations": [_location(problem.span)],
        "relatedLocations": [
            {"id": number, **_location(span), "message": _message(printable(message))}
            for number, (span, message) in enumerate(problem.labels, 1)
        ],
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, `[text](target)` is a link and `{0}` a placeholder."""
    text = text.replace("{", "{{").replace("}", "}}")
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _location(span: Span) -> dict[str, Any]:
    path = _from_here(span)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
