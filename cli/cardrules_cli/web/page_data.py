"""What the pages show of a game before it is played: cover, rules, options and problems."""

from __future__ import annotations

import re
from pathlib import Path
from random import Random
from typing import Any

from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.faces import Faces
from cardrules.ir import types as t
from cardrules.ir.program import OptionValue
from cardrules.table.hosting.texts import problem_json as problem_json
from cardrules.table.hosting.texts import rules_json as rules_json
from cardrules.wording.narration import Narrator

Json = dict[str, Any]


def written(value: OptionValue) -> str:
    """An option's value as a rule file spells it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "off" if value is None else str(value)


def options_json(usual: Rulebook, chosen: Rulebook, narrator: Narrator) -> list[Json]:
    return [
        {
            "name": name,
            "label": narrator.label(name),
            "about": narrator.about(name) or "",
            "value": written(chosen.options[name]),
            "usual": written(usual.options[name]),
            "asked": option.asked,
            "kind": "word" if option.words else "truth" if option.type == t.TRUTH else "number",
            "words": [{"value": word, "label": narrator.label(word)} for word in option.words],
            "low": option.low,
            "high": option.high,
            "mayBeOff": option.default == "off",
        }
        for name, option in usual.program.options.items()
    ]


def variant_json(usual: Rulebook, chosen: Rulebook, game: Path, deck: Path | None) -> Json:
    """A rule file with these house rules. It goes in the same folder as any file that it names."""

    def quoted(text: str) -> str:
        return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'

    def named(path: Path, among: dict[str, Path]) -> str:
        return path.stem.replace("-", "_") if path in among.values() else quoted(path.name)

    title = quoted(f"Our {usual.program.title}")
    lines = ["language 1", f"game {title} extends {named(game, bundled.games())}", ""]
    lines += [f"replace deck {named(deck, bundled.decks())}"] if deck else []
    lines += [
        f"replace option {name} = {written(value)}"
        for name, value in chosen.options.items()
        if value != usual.options[name]
    ]
    stem = re.sub(r"[^\w-]+", "-", game.name.partition(".")[0])
    return {"file": f"our-{stem}{bundled.SUFFIX}", "text": "\n".join(lines).rstrip() + "\n"}


def cover_svg(narrator: Narrator | None, name: str) -> str:
    """Three of a deck's cards in a fan. Each game's name picks its own three."""
    fan = []
    if narrator:
        faces, cards = Faces(narrator), narrator.code.deck_size
        picked = Random(name).sample(range(cards), min(cards, 3))
        fan = [faces.face(card) for card in picked] or [faces.back()] * 3
    places = [(-17, 3), (0, 0), (17, 3)][-len(fan) :] if len(fan) > 1 else [(0, 0)]
    drawn = [
        f'<g transform="rotate({turn} 120 250) translate(78 {18 + drop})" filter="url(#shadow)">'
        f'<svg width="84" height="117">{svg}</svg></g>'
        for svg, (turn, drop) in zip(fan, places, strict=False)
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 130"><filter id="shadow">'
        '<feDropShadow dx="-1" dy="1" stdDeviation="2" flood-opacity=".5"/></filter>'
        f"{''.join(drawn)}</svg>"
    )
