import os

import pytest

from cardrules.decks import limits
from cardrules.decks.pictures import read_picture
from sheets import read_file

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "deck" / "art").mkdir(parents=True)
    (tmp_path / "outside.png").write_bytes(PNG)
    return tmp_path / "deck"


def warnings(folder, *pictures):
    text = "Name,Picture\n" + "".join(f"c{n},{cell}\n" for n, cell in enumerate(pictures))
    (folder / "deck.csv").write_text(text)
    deck = read_file(folder / "deck.csv")
    assert ([card.picture for card in deck.cards], deck.fields) == (list(pictures), {})
    return [note.message for note in deck.notes if note.severity == "warning"]


@pytest.mark.parametrize(
    ("data", "media_type"),
    [
        (PNG, "image/png"),
        (b"\xff\xd8\xff\xe0", "image/jpeg"),
        (b"RIFF\n\0\0\0WEBPVP8 ", "image/webp"),
        (b'<?xml version="1.0"?>\n<!-- Mine -->\n<svg xmlns=""/>', "image/svg+xml"),
    ],
)
def test_a_picture_is_known_by_what_it_holds(folder, data, media_type):
    (folder / "art" / "a.png").write_bytes(data)
    assert read_picture(folder, "art\\a.png") == (data, media_type)
    assert warnings(folder, "art/a.png", "") == []


def test_no_path_or_link_leads_outside_the_folder(folder):
    os.symlink(folder.parent / "outside.png", folder / "link.png")
    os.symlink(folder.parent, folder / "up")
    paths = ["../outside.png", "link.png", "up/outside.png", str(folder.parent / "outside.png")]
    assert ["is outside" in message for message in warnings(folder, *paths)] == [True] * 4


def test_a_picture_that_cannot_be_used_is_a_warning(folder):
    (folder / "page.png").write_text("<html><svg></svg>")
    (folder / "big.png").write_bytes(PNG.ljust(limits.PICTURE_BYTES + 1))
    cells = ["gone.png", "page.png", "big.png", "https://example.invalid/a.png", *"abc"]
    reasons = ["is missing", "is not a PNG", "is larger", "nothing is fetched", "2 more"]
    for message, reason in zip(warnings(folder, *cells), reasons, strict=True):
        assert reason in message
