"""A game's explanation, as lines for a terminal."""

from __future__ import annotations

from cardrules.api.rulebook import Rulebook
from cardrules.table.explanation import explanation
from cardrules.wording.narration import Narrator
from cardrules_cli.table.screen import Heading


def rules_text(rulebook: Rulebook, narrator: Narrator) -> list[str]:
    told = explanation(rulebook, narrator)
    lines = [told.title, told.facts]
    for paragraph in told.paragraphs:
        lines += ["", paragraph]
    for key, heading, entries in told.sections:
        if key == "options":
            heading = narrator.gettext("Options (change one with --set NAME=VALUE)")
        lines += ["", Heading(heading)]
        for entry in entries:
            first, *more = ": ".join(filter(None, entry)).split("\n")
            lines += [f"  {first}".rstrip(), *(f"    {line}" for line in more)]
    return lines
