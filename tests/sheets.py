"""Reads a deck from text, as a game would."""

from cardrules.base.stores import Memory
from cardrules.loading.files import Files


def read(text, name="deck.csv", wanted=()):
    files = Files(Memory({name: text}))
    return files.deck(files.given(name, "deck"), wanted)


def read_file(path, wanted=()):
    files = Files()
    return files.deck(files.given(path, "deck"), wanted)
