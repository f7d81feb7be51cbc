import re
from xml.etree import ElementTree

import pytest

import cardrules
from cardrules.api.match import state_of
from cardrules.faces import Faces
from cardrules.faces.lettering import fitted, width_of
from cardrules.wording.narration import Narrator

SVG = "{http://www.w3.org/2000/svg}"


def faces_of(game, deck=None, language="en"):
    match = cardrules.load(game, deck=deck).start(seed=1)
    return Faces(Narrator(state_of(match).code, language))


def faces_from(tmp_path, text):
    (tmp_path / "deck.csv").write_text(text, "utf-8")
    return faces_of("trumps", tmp_path / "deck.csv")


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(SVG + "text")]


def test_a_standard_card_has_as_many_pips_as_its_number():
    faces = faces_of("gin")
    for number, card in enumerate(faces.deck.cards):
        face, rank, suit = faces.face(number), card.values["rank"], card.values["suit"]
        assert words(face) == [rank, rank]
        if card.values["number"] <= 10:
            pips = re.findall(r'<path [^>]*class="suit (\w+)"', face)
            # Two more are in the corners.
            assert pips == [suit] * (card.values["number"] + 2)


def test_a_face_has_all_that_the_sheet_says(tmp_path):
    sheet = "Name,Type,Mass (kg ↓),Seen,Story\nOtter,River,9,500 BC,It swims.\nOwl,Wood,,1066,"
    faces = faces_from(tmp_path, sheet)
    assert words(faces.face(0)) == [
        *("Otter", "O", "River", "It swims."),
        *("Mass", "9", "kg", "lowest wins", "Seen", "500 BC"),
    ]
    assert faces.spoken(1) == "Owl: Wood, Mass no score (lowest wins), Seen 1066"
    for small in (False, True):
        assert re.findall('data-category="(.*?)"', faces.face(0, small=small)) == ["mass", "seen"]


LISTED = """language 1
game "Court"
players 2
option fine = 2
deck:
    2 Town_Guard: value 1, kind soldier
    Countess: value 7, kind noble
zone stock: hidden, starts full
play:
    shuffle stock
ending over:
    winners players
text en:
    about Town_Guard "Pay {fine}."
text cy:
    Town_Guard "Gwarchodwr"
    about Town_Guard "Talwch {fine}."
"""


def test_a_card_listed_in_a_rule_file_has_its_name_numbers_and_text(tmp_path):
    (tmp_path / "court.cardrules").write_text(LISTED)
    english, welsh = (faces_of(tmp_path / "court.cardrules", None, code) for code in ("en", "cy"))
    assert words(english.face(1)) == ["T", "Soldier", "Pay 2.", "Town Guard", "1", "Value"]
    assert {"Gwarchodwr", "Talwch 2."} <= set(words(welsh.face(1)))


def test_faces_speak_welsh():
    assert faces_of("gin", language="cy").spoken(37) == "Brenhines calonnau"
    assert "Y cawr o frenin" in " ".join(words(faces_of("trumps", language="cy").face(0)))


def test_text_stays_text_and_nothing_needs_a_looser_content_policy(tmp_path):
    sheet = 'Name,<i>A (<b>),About\n<script>x</script>,1,"&amp; ""/><a>"\nB,2,'
    faces, plain = faces_from(tmp_path, sheet), faces_of("gin")
    assert {"<script>x</script>", '&amp; "/><a>', "<b>"} <= set(words(faces.face(0)))
    for svg in (faces.face(0), faces.face(0, 'a" onload="x'), faces.back(), plain.face(12)):
        for element in ElementTree.fromstring(svg).iter():
            assert element.tag.removeprefix(SVG) in [
                "svg",
                "g",
                "rect",
                "circle",
                "path",
                "text",
                "image",
            ]
            assert not {"style", "id", "onload"} & set(element.attrib)


@pytest.mark.parametrize("text", ["W" * 80, "a few words " * 9, "龍" * 40, "word " * 400, ""])
def test_text_fits_its_box_and_is_whole_unless_it_says_not(text):
    block = fitted(text, 500, 100, 50, 17)
    assert block.height <= 100.01
    assert all(width_of(line, block.size) <= 500.01 for line in block.lines)
    assert ("".join(block.lines).replace(" ", "") != text.replace(" ", "")) == block.is_cut
    assert block.is_cut == (len(text) > 1_000)
