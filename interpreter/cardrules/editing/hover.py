"""Describes a name, in Markdown or as plain text."""

from __future__ import annotations

import re

from cardrules.base.problems import printable
from cardrules.editing.meanings import Meaning
from cardrules.ir import types as t


def summary(meaning: Meaning) -> str:
    """Such as "track per player: a number"."""
    has_owner = meaning.owner in ("player", "team") or (meaning.kind, meaning.owner) == (
        "track",
        "card",
    )
    kind = meaning.kind + f" per {meaning.owner}" * has_owner
    return kind if meaning.type in (None, t.ANY) else f"{kind}: {meaning.type}"


def described(meaning: Meaning) -> str:
    blocks = [
        f"**{_escaped(meaning.name)}**, {_escaped(summary(meaning))}",
        _escaped(meaning.about),
    ]
    if line := _declaring_line(meaning):
        fence = "`" * max(3, line.count("`") + 1)
        blocks.append(f"{fence}cardrules\n{line}\n{fence}")
    return "\n\n".join(filter(None, blocks))


def described_plainly(meaning: Meaning) -> str:
    blocks = [f"{meaning.name}, {summary(meaning)}", meaning.about, _declaring_line(meaning)]
    return "\n\n".join(map(printable, filter(None, blocks)))


def _declaring_line(meaning: Meaning) -> str:
    span = meaning.declared
    return printable(span.source.lines[span.line - 1].strip()) if span else ""


def _escaped(text: str) -> str:
    """A rule file must not be able to put a link or a picture in the editor."""
    return re.sub(r"[\\`*\[\]<>!&#~|]|(?<!\w)_|:(?=//)", r"\\\g<0>", printable(text))
