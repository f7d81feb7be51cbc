"""Sets a game's explanation as a rulebook, for players who have paper cards and no computer."""

from __future__ import annotations

from html import escape
from itertools import takewhile

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import printable
from cardrules.faces import Faces
from cardrules.faces.svg import HEIGHT, WIDTH, tag
from cardrules.printing.sheets import face_again, first_copies
from cardrules.table.explanation import Section, explanation, option_in_words
from cardrules.wording.narration import Narrator

# What to do comes first, and what to look up after it.
ORDER = ("base", "play", "moves", "endings", "differences", "categories", "zones", "options")
# Characters past which the type is made smaller, to keep to two pages.
LONG_RULES = 6_000


def rulebook_page(rulebook: Rulebook, narrator: Narrator, faces: Faces) -> str:
    told = explanation(rulebook, narrator)
    order = {key: place for place, key in enumerate(ORDER)}
    # `discard CARD` is how a move is typed. On paper it is just `discard`.
    moves = (term for s in told.sections if s.key == "moves" for term, _ in s.entries)
    typed = {term: _without_picks(term) for term in sorted(moves, key=len, reverse=True)}
    sections = [
        tag("h2", _text(section.heading))
        + (_options(rulebook, narrator) if section.key == "options" else _entries(section, typed))
        for section in sorted(told.sections, key=lambda section: order.get(section.key, len(ORDER)))
    ]
    firsts = list(dict.fromkeys(first_copies(faces)))
    shown = dict.fromkeys(firsts[(len(firsts) - 1) * part // 4] for part in (1, 2, 4) if firsts)
    cards = (tag("svg", face_again(card), viewBox=f"0 0 {WIDTH} {HEIGHT}") for card in shown)
    hand = tag("div", "", *cards, class_="hand", aria_hidden="true")
    title = tag("div", tag("h1", _text(told.title)), tag("p", _text(told.facts)))
    body = [
        *(tag("p", _text(paragraph), class_="lead") for paragraph in told.paragraphs),
        tag("div", "", *sections, class_="columns"),
    ]
    is_long = sum(map(len, body)) > LONG_RULES
    return tag("article", tag("header", title, hand), *body, class_="rules" + " long" * is_long)


def _text(words: str) -> str:
    return escape(printable(words))


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _without_picks(move: str) -> str:
    first, *rest = move.split(" ")
    return " ".join([first, *takewhile(lambda word: not word.isupper(), rest)])


def _entries(section: Section, typed: dict[str, str]) -> str:
    paragraphs, stop = [], ":" if section.key == "differences" else "."
    for term, text in section.entries:
        if section.key == "moves":
            term = typed[term]
        for move, plain in typed.items() if section.key == "differences" else ():
            text = text.replace(move, plain)
        named = tag("b", _text(_capital(term) + stop * bool(text))) + " " if term else ""
        words, *rules = map(_text, text.split("\n"))
        paragraphs.append(tag("p", named + words) + tag("pre", "\n".join(rules)) * bool(rules))
    return "".join(paragraphs)


def _options(rulebook: Rulebook, narrator: Narrator) -> str:
    rows = (
        tag("td", _text(narrator.about(name) or _capital(narrator.label(name))))
        + tag("th", _text(option_in_words(value, narrator)))
        for name, value in rulebook.options.items()
    )
    return tag("table", "", *(tag("tr", row) for row in rows))
