"""A game's set-up form: its options, how to play with them, and a variant that keeps them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from cardrules import RulesError
from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.check.options import has_decimals, option_text, read_option
from cardrules.gallery.gallery import Gallery, GameRequest, narrator_of
from cardrules.ir import types as t
from cardrules.ir.program import Setting
from cardrules.table.explanation import option_in_words
from cardrules.table.hosting.requests import Device, Json
from cardrules.table.hosting.texts import problem_json, rules_json
from cardrules.wording.narration import Narrator


def setup_json(gallery: Gallery, wish: GameRequest, players: int, device: Device) -> Json:
    """As much as can be told, and the problems that stop the rest.

    An option that is given a wrong value says so itself, and the rest is as if it were left alone.
    """
    language, decks = device.language, gallery.deck_listings()
    found: Json = {
        "title": gallery.listing(wish.game).title(language),
        "about": "",
        **{name: [] for name in ("options", "counts", "rules", "problems")},
        "decks": decks,
        "isHost": device.is_owner,
        "version": gallery.version(wish.game, wish.deck) if device.is_owner else None,
    }

    def describe(rulebook: Rulebook) -> None:
        narrator = narrator_of(rulebook, language, players)
        found["about"] = narrator.about("game") or ""
        found["options"] = options_json(usual, wish.options, narrator)
        found["counts"] = rulebook.player_counts
        found["rules"] = rules_json(rulebook, narrator)

    try:
        usual = gallery.rulebook(wish._replace(options={}))
        settings = usual.program.options
        sound = {n: v for n, v in wish.options.items() if n in settings and _allows(settings[n], v)}
        try:
            describe(gallery.rulebook(wish._replace(options=sound)) if sound else usual)
        except RulesError:
            describe(usual)
            raise
    except RulesError as error:
        found["problems"] = [problem_json(each, device.is_owner) for each in error.problems]
    return found


def _allows(option: Setting, given: str) -> bool:
    try:
        read_option(option, given)
    except ValueError:
        return False
    return True


def options_json(usual: Rulebook, given: Mapping[str, str], narrator: Narrator) -> list[Json]:
    return [
        {
            "name": name,
            "label": narrator.label(name),
            "about": narrator.about(name) or "",
            "usual": option_text(usual.options[name]),
            "asked": option.asked,
            "kind": "word" if option.words else "truth" if option.type == t.TRUTH else "number",
            "words": [{"value": word, "label": narrator.label(word)} for word in option.words],
            "mayBeOff": option.default == "off",
            "problem": advice(option, narrator)
            if name in given and not _allows(option, given[name])
            else "",
        }
        for name, option in usual.program.options.items()
    ]


def advice(option: Setting, narrator: Narrator) -> str:
    _ = narrator.gettext
    if option.words or option.type == t.TRUTH:
        return _("Choose again.")
    advice = [_("Give a number.") if has_decimals(option) else _("Give a whole number.")]
    low, high = option_text(option.low), option_text(option.high)
    advice += [_("The least is {low}.").format(low=low)] * (option.low is not None)
    advice += [_("The most is {high}.").format(high=high)] * (option.high is not None)
    return " ".join(advice)


def variant_json(gallery: Gallery, wish: GameRequest) -> Json:
    """A rule file with these house rules. It goes in the same folder as any file that it names."""

    def named(path: Path, among: dict[str, Path]) -> str:
        return path.stem.replace("-", "_") if path in among.values() else _quoted(path.name)

    usual, chosen = gallery.rulebook(wish._replace(options={})), gallery.rulebook(wish)
    game, deck = gallery.paths(wish.game, wish.deck)
    names = named(game, bundled.games()), named(deck, bundled.decks()) if deck else None
    stem = re.sub(r"[^\w-]+", "-", game.name.partition(".")[0])
    return {"file": f"our-{stem}{bundled.SUFFIX}", "text": variant_text(usual, chosen, *names)}


def variant_text(usual: Rulebook, chosen: Rulebook, base: str, deck: str | None) -> str:
    """`base` and `deck` are as a rule file names them."""
    lines = ["language 1", f"game {_quoted(f'Our {usual.program.title}')} extends {base}", ""]
    lines += [f"replace deck {deck}"] if deck else []
    lines += [
        f"replace option {name} = {option_text(value)}"
        for name, value in chosen.options.items()
        if value != usual.options[name]
    ]
    return "\n".join(lines).rstrip() + "\n"


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def renewed(
    gallery: Gallery, wish: GameRequest, dealt: Rulebook, language: str
) -> tuple[GameRequest, str]:
    """What to deal from the files as they are now, and a note of the house rules still in force.

    A house rule lapses if its option is gone, or if the file has changed that option since.
    """
    usual, before = gallery.rulebook(wish._replace(options={})), dealt.program.options
    kept = {
        name: wish.options[name]
        for name, option in usual.program.options.items()
        if name in wish.options and name in before
        if option.default == before[name].default and _allows(option, wish.options[name])
    }
    narrator = narrator_of(usual, language)
    rules = [
        f"{narrator.label(name)}: {option_in_words(read_option(before[name], value), narrator)}"
        for name, value in kept.items()
    ]
    note = narrator.gettext("Your house rules still apply. {rules}").format(rules="; ".join(rules))
    return wish._replace(options=kept), note if rules else ""
