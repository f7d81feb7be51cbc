"""A game's explanation as a rulebook, for players who have paper cards and no computer."""

from __future__ import annotations

from typing import NamedTuple

from cardrules.api.rulebook import Rulebook
from cardrules.base.problems import printable
from cardrules.faces import Faces
from cardrules.printing.sheets import Side, sides_of
from cardrules.table.explanation import Section, explanation, option_in_words

# What to do comes first, and what to look up after it.
ORDER = ("base", "play", "moves", "endings", "differences", "categories", "zones", "options")
# Characters past which the type is made smaller, to keep to two pages.
LONG_RULES = 5_500
# Each card says what it does, so a list of them is printed only if it is short.
MOST_CARDS_LISTED = 20


class Entry(NamedTuple):
    term: str
    words: str
    # Lines of a rule file, whose indents matter.
    code: str = ""
    # An option's, to stand at the right.
    value: str = ""


class PrintedRules(NamedTuple):
    title: str
    facts: str
    paragraphs: list[str]
    # Each with its heading.
    sections: list[tuple[str, list[Entry]]]
    # A few cards, to be fanned beside the title.
    hand: list[Side]
    is_long: bool


def printed_rules(rulebook: Rulebook, faces: Faces) -> PrintedRules:
    narrator = faces.narrator
    told = explanation(rulebook, narrator, is_typed=False)
    options = [
        Entry("", printable(about), value=printable(option_in_words(value, narrator)))
        for name, value in rulebook.options.items()
        for about in [narrator.about(name) or _capital(narrator.label(name))]
    ]
    order = {key: place for place, key in enumerate(ORDER)}
    sections = [
        (printable(section.heading), options if section.key == "options" else _entries(section))
        for section in sorted(told.sections, key=lambda section: order.get(section.key, len(ORDER)))
        if section.key != "cards" or len(section.entries) <= MOST_CARDS_LISTED
    ]
    firsts = list(dict.fromkeys(face for face, _ in sides_of(faces)))
    hand = dict.fromkeys(firsts[(len(firsts) - 1) * part // 4] for part in (1, 2, 4) if firsts)
    texts = [*told.paragraphs, *("".join(each) for _, entries in sections for each in entries)]
    # A paragraph's last line is half empty.
    is_long = sum(len(text) + 25 for text in texts) > LONG_RULES
    title, facts, *paragraphs = map(printable, (told.title, told.facts, *told.paragraphs))
    return PrintedRules(title, facts, paragraphs, sections, list(hand), is_long)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _entries(section: Section) -> list[Entry]:
    entries, stop = [], ":" if section.key == "differences" else "."
    for term, text in section.entries:
        words, *code = map(printable, text.split("\n"))
        named = printable(_capital(term)) + stop * bool(term and text)
        entries.append(Entry(named, words, "\n".join(code)))
    return entries
