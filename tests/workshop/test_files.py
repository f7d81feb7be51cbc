"""The workshop loses nothing, and writes only in its own folder."""

import io
import zipfile
from base64 import b64decode, b64encode

import pytest

import cardrules
from cardrules.gallery.gallery import Gallery
from cardrules.gallery.requests import Requests
from cardrules.table.hosting.requests import Device, Refusal
from cardrules.workshop import limits, sharing
from cardrules.workshop.requests import add_routes

GAME = 'language 1\ngame "Ours" extends gin\n'


def packed(files):
    return b64encode(sharing.zipped({x: text.encode() for x, text in files.items()})).decode()


def test_a_new_game_is_an_ordinary_variant_and_never_replaces_another(shop):
    names = [shop.new("crazy-eights", title) for title in ('Nia\'s "8"s', "nias 8 s", "CON", "!")]
    assert names == [f"{x}.cardrules" for x in ("nias-8-s", "nias-8-s-2", "my-con", "my-game")]
    assert cardrules.load(shop.folder / names[0]).options == cardrules.load("crazy-eights").options


def test_only_the_host_may_ask(tmp_path):
    requests = Requests(Gallery(tmp_path, str), is_open=True)
    add_routes(requests, None)
    names = [name for name in requests.routes if name.startswith("workshop-")]
    assert len(names) > 20
    for name in names:
        with pytest.raises(Refusal, match="Only the host"):
            requests.answer(name, {"game": "gin", "title": "Mine"}, Device("guest", False, "en"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "name",
    [
        *("../out.cardrules", "/out.cardrules", "a/../../out.cardrules", "a\\b.cardrules", ""),
        *("C:out.cardrules", ".git/x.cardrules", "x.py", "x.xlsx", "a/b/c/d/e.cardrules"),
        *("link/out.cardrules", "nul.cardrules", "a\0.cardrules", "x" * 300 + ".csv"),
    ],
)
def test_nothing_is_written_elsewhere(shop, tmp_path, name):
    (shop.folder / "link").symlink_to(tmp_path)
    before = set(tmp_path.glob("*"))
    with pytest.raises(shop.Refused, match="not in the workshop"):
        shop.ask("save", file=name, text=GAME, version="")
    assert set(tmp_path.glob("*")) == before
    assert [path.name for path in shop.folder.iterdir()] == ["link"]


def test_a_second_tab_loses_neither_text(shop):
    file = shop.new("gin")
    version = shop.ask("open", file=file)["version"]
    assert shop.ask("save", file=file, text=GAME + "# one", version=version)["saved"]
    second = shop.ask("save", file=file, text=GAME + "# two", version=version)
    assert (second["saved"], second["text"]) == (False, GAME + "# one")
    assert set(shop.versions(file)) == {GAME, GAME + "# one", GAME + "# two"}


def test_what_an_outside_edit_replaced_can_be_had_back(shop):
    file = shop.new("gin")
    shop.save(file, GAME + "# typed")
    (shop.folder / file).write_bytes((GAME + "# tŷ\n").replace("\n", "\r\n").encode("utf-16"))
    shop.save(file, GAME + "# later")
    assert shop.versions(file) == [GAME + "# later", GAME + "# tŷ\n", GAME + "# typed", GAME]


def test_typing_makes_one_version_and_old_ones_are_dropped(shop, monkeypatch):
    file = shop.new("gin")
    for letters in range(1, 6):
        shop.save(file, GAME + "#" * letters)
    assert shop.versions(file) == [GAME + "#####", GAME]
    monkeypatch.setattr(limits, "VERSIONS", 3)
    for number in range(5):
        shop.save(file, f"{GAME}#{number}", typed=False)
    assert shop.versions(file) == [f"{GAME}#{number}" for number in (4, 3, 2)]


def test_a_failed_write_leaves_the_file_whole_and_says_why(shop, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    file = shop.new("gin")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(shop.Refused, match="No space"):
        shop.save(file, GAME + "# more")
    assert (shop.folder / file).read_text() == GAME
    assert list(shop.folder.rglob("*.tmp")) == []


def test_a_full_folder_takes_no_more(shop, monkeypatch):
    monkeypatch.setattr(limits, "FOLDER_FILES", 2)
    shop.new("gin"), shop.new("gin")
    with pytest.raises(shop.Refused, match="full"):
        shop.new("gin")


def test_a_link_holds_a_game_but_not_its_private_notes_and_replaces_nothing(shop):
    file = shop.new("trumps")
    sheet = "Name,Speed,Notes (as notes)\nCat,3,too good\nDog,2,ask Huw\n"
    shop.change(file, "own-sheet", name="Pets.csv", content=b64encode(sheet.encode()).decode())
    link = shop.ask("pack", file=file)["link"]
    assert b"Huw" not in b"".join(sharing.from_link(link).values())
    assert shop.ask("unpack", link=link, look=True) == {"title": "Ours"}
    assert not (shop.folder / "ours-2").exists()
    assert shop.ask("unpack", link=link)["file"] == "ours-2/ours.cardrules"
    assert (shop.folder / "pets.csv").read_text() == sheet
    assert list(cardrules.load(shop.folder / "ours-2/ours.cardrules").cards) == ["cat", "dog"]
    with pytest.raises(shop.Refused, match="cut short"):
        shop.ask("unpack", link=link[:-30])


def test_all_the_work_goes_into_one_zip_and_comes_back(shop):
    file = shop.new("trumps")
    shop.change(file, "own-sheet", fresh=True)
    content = shop.ask("pack")["zip"]
    names = zipfile.ZipFile(io.BytesIO(b64decode(content))).namelist()
    assert names == ["ours.cardrules", "ours.csv"]
    before = [(shop.folder / name).read_bytes() for name in names]
    (shop.folder / "ours.csv").unlink()
    assert shop.ask("unpack", name="all.zip", content=content)["file"] == file
    assert [(shop.folder / name).read_bytes() for name in names] == before


def test_a_hostile_zip_is_refused_whole(shop, monkeypatch):
    with pytest.raises(shop.Refused, match="not in the workshop"):
        shop.ask("unpack", name="a.zip", content=packed({"a.cardrules": "", "/b.cardrules": ""}))
    monkeypatch.setattr(limits, "ZIP_BYTES", 1000)
    with pytest.raises(shop.Refused, match="too large"):
        shop.ask("unpack", name="a.zip", content=packed({"a.cardrules": " " * 1001}))
    with pytest.raises(shop.Refused, match="no game"):
        shop.ask("unpack", name="a.zip", content=packed({"../a.cardrules": "", "b.py": ""}))
    assert list(shop.folder.iterdir()) == []
