"""The gettext catalogues."""

import ast
import ctypes
import locale
import re
import sys
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

import cardrules
import cardrules_cli
from cardrules.api.match import state_of
from cardrules.base import languages
from cardrules.decks.standard import RANKS, WORDS
from cardrules.wording.narration import Narrator
from cardrules.workshop.reference import phrase_book
from cardrules_cli.table.requests import REQUESTS

MARKERS = {"_", "gettext", "ngettext", "translatable"}
# `Narrator.label` looks these up by name. The ranks are signs, the same in every language.
LABELS = {*WORDS, *(word for words in WORDS.values() for word in words)} - set(RANKS)
KINDS = {"card", "player", "team", "number", "category"}


def messages():
    yield from (said for said, _ in phrase_book())
    for package in (cardrules, cardrules_cli):
        for path in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                called = getattr(node, "func", None)
                name = getattr(called, "id", None) or getattr(called, "attr", None)
                if name in MARKERS and isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value
    for path in Path(cardrules_cli.__file__).parent.rglob("*.js"):
        yield from re.findall(r'\bt\(\s*"([^"]+)"', path.read_text(encoding="utf-8"))


def holes(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", languages.available()[1:])
def test_a_catalogue_has_just_the_programs_messages_with_their_holes(language):
    forms = languages.catalogue(language).forms
    assert set(forms) == {*messages(), *LABELS, *KINDS}
    for message, translations in forms.items():
        assert [holes(form) for form in translations] == [holes(message)] * len(translations)
    words = [forms[name][0] for name in REQUESTS]
    assert len(set(words)) == len(words) and not any(" " in word for word in words)


def test_cards_are_counted_with_the_right_mutation():
    code = state_of(cardrules.load("gin").start(seed=1)).code
    assert ", ".join(map(Narrator(code, "cy").count, range(12))) == (
        "0 cerdyn, 1 cerdyn, 2 gerdyn, 3 cherdyn, 4 cerdyn, 5 cerdyn, 6 cherdyn, 7 cerdyn, "
        "8 cerdyn, 9 cerdyn, 10 cerdyn, 11 cerdyn"
    )
    assert list(map(Narrator(code).count, range(3))) == ["0 cards", "1 card", "2 cards"]


def test_a_new_language_is_one_file_and_what_it_lacks_stays_in_english():
    words = languages.Catalogue(
        'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n > 1;\\n"\n\n'
        '# A comment\nmsgid "yes"\nmsgstr ""\n"\\"o"\n"ui\\""\n\n'
        '#, fuzzy\nmsgid "no"\nmsgstr "peut-être"\n\n'
        'msgid "off"\nmsgstr ""\n\n'
        'msgctxt "menu"\nmsgid "yes"\nmsgstr "si"\n\n'
        'msgid "card"\nmsgid_plural "cards"\nmsgstr[0] "carte"\nmsgstr[1] "cartes"\n'
    )
    assert list(map(words.gettext, ["yes", "no", "off", ""])) == ['"oui"', "no", "off", ""]
    assert [words.ngettext("card", "cards", n) for n in range(3)] == ["carte", "carte", "cartes"]
    assert words.ngettext("move", "moves", 2) == "moves"


@pytest.mark.parametrize(
    ("menus", "region", "first"),
    [
        (0x0452, "English_United Kingdom.1252", "cy"),
        (0x0809, "Welsh_United Kingdom.1252", "cy"),
        (0x0809, "English_United Kingdom.1252", "en"),
        (0x040C, "Welsh_United Kingdom.1252", "fr"),
    ],
)
def test_windows_says_its_language_in_its_own_way(menus, region, first, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: menus)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(locale, "setlocale", lambda category: region)
    monkeypatch.setattr(sys, "platform", "win32")
    assert languages.preferred()[0] == first
