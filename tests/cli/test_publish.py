"""`cardrules publish`, with a stand-in for Pyodide. web/test_published.py runs the real one."""

import gzip
import json
import re
import zlib
from hashlib import sha256

import pytest
from click.testing import CliRunner

import cardrules
from cardrules.decks.pictures import Picture
from cardrules.faces.photographs import aspect_of
from cardrules.standalone import Standalone
from cardrules_cli.main import cardrules as program
from cardrules_cli.publishing import games, runtime, site
from cardrules_cli.publishing.folder import LIST
from cardrules_cli.publishing.metadata import without_metadata
from web_host import PYODIDE, hosting

PETS = 'language 1\ngame "Our <Pets>" extends "../base.cardrules"\nreplace deck "pets.xlsx"\n'
BASE = 'language 1\ngame "Base" extends trumps\nreplace option round_limit = 3\n'


def segment(kind, content):
    return bytes([0xFF, kind]) + (len(content) + 2).to_bytes(2) + content


TURNED = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0"
FRAME = (
    segment(0xC0, b"\x08\0\x64\0\xc8\x01\x01\x11\0") + segment(0xDA, b"\1") + b"a\xff\0b\xff\xd9"
)
PHOTOGRAPH = b"\xff\xd8" + segment(0xE1, TURNED + b"SECRET place") + FRAME + b"SECRET film"


@pytest.fixture
def here(tmp_path, monkeypatch):
    """A folder to work in, with a made-up runtime. The library is left out, to save time."""
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "runtime").mkdir()
    for name in runtime.DIGESTS:
        (tmp_path / "runtime" / name).write_text(name)
    digests = {name: sha256(name.encode()).hexdigest() for name in runtime.DIGESTS}
    monkeypatch.setattr(runtime, "DIGESTS", digests)
    monkeypatch.setattr(site.packs, "modules", lambda *names: {})
    return tmp_path


@pytest.fixture
def pets(here):
    import openpyxl

    folder = here / "games" / "year 4"
    folder.mkdir(parents=True)
    (folder / "pets.cardrules").write_text(PETS)
    (folder.parent / "base.cardrules").write_text(BASE)
    (folder / "shared.cardrules").write_text('language 1\nlibrary "Shared"\n')
    (folder / "marks.csv").write_text("name,mark\nSECRET pupil,3\n")
    (folder / "SECRET name.jpg").write_bytes(PHOTOGRAPH)
    book = openpyxl.Workbook()
    book.active.title = "Cards"
    book.active.append(["Name", "Speed", "Picture", "Notes"])
    for speed, name in enumerate(["Cat", "Dog", "Emu", "Fox"]):
        book.active.append([name, speed, "SECRET name.jpg", f"SECRET note of {name}"])
    book.create_sheet("Marks").append(["SECRET sheet"])
    book.save(folder / "pets.xlsx")
    return folder


def publish(*words, given=("--runtime", "runtime")):
    return CliRunner().invoke(program, ["publish", *words, "--out", "site", *given])


def contents(folder):
    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return b"".join(gzip.decompress(x) if p.suffix == ".bin" else x for p, x in files.items())


def test_a_folder_is_published_with_nothing_private(pets, here):
    result = publish("games")
    assert result.exit_code == 0 and "with 2 games" in result.output
    published = contents(here / "site")
    assert b"Emu" in published and FRAME in published
    assert b"SECRET" not in published and str(here).encode() not in published
    home = json.loads((here / "site/gallery-cy.json").read_text())
    assert [game["key"] for game in home["games"]] == ["base", "pets"] and not home["isHost"]
    assert home["games"][1]["about"].startswith("Enillwch") and home["games"][1]["age"] == 5


def test_a_hidden_column_that_the_rules_read_is_kept_and_named(here):
    (here / "odd.csv").write_text("Name,Size,Luck (hidden),Notes\nA,1,71,SECRET\nB,2,72,SECRET\n")
    rules = (
        'replace deck "odd.csv"\ncard luck: number\nreplace ranking battle: higher top(shown).luck'
    )
    (here / "odd.cardrules").write_text(BASE + rules)
    assert "`luck` of odd.csv is public" in publish("odd").output
    assert b"[71, 1]" in contents(here / "site") and b"SECRET" not in contents(here / "site")


def test_the_page_names_only_its_own_files_by_relative_paths(pets, here):
    assert publish(str(pets / "pets.cardrules")).exit_code == 0
    page = (here / "site/index.html").read_text()
    assert "<title>Our &lt;Pets&gt;</title>" in page and "default-src 'none'" in page
    kept = json.loads(re.match("self.site = (.*);", (here / "site/offline.js").read_text())[1])
    named = re.findall(r'(?:href|src)="([^"]*)"', page)
    assert len(named) > 5 and set(named) <= set(kept["files"])
    written = set((here / "site" / LIST).read_text().split())
    assert written - set(kept["files"]) == {"offline.js", ".nojekyll"}
    assert all((here / "site" / name).is_file() for name in kept["files"])


def test_a_published_game_is_played_with_its_pictures_and_downloads_for_resume(pets, here):
    for name, data in games.stored_games([str(pets / "pets.cardrules")]).items():
        (here / "stored" / name).parent.mkdir(parents=True, exist_ok=True)
        (here / "stored" / name).write_bytes(data)
    visit = Standalone(here / "stored", here / "data")

    def ask(name, **request):
        answer = json.loads(visit.call(json.dumps(["request", name, json.dumps(request)])))
        return json.loads(answer["text"]) if answer["status"] == 200 else answer["text"]

    assert "is not here" in ask("start", game="gin")
    assert "Only the host" in ask("changes", game="pets", version="")
    table = ask("start", game="pets")["table"]
    assert "data:image/jpeg;base64," in visit.call(json.dumps(["connect", 1, table, "{}"]))
    assert cardrules.restore(json.loads(ask("save", table=table)["text"])).to_move == 0
    assert ask("forget", table=table) == {} and not list((here / "data").rglob("*.json"))


def test_a_game_with_a_mistake_stops_it_before_anything_is_written(pets, here):
    (pets / "pets.cardrules").write_text(PETS + "replace option rond_limit = 2\n")
    for published, said in (("games", "pets.cardrules:4"), ("gim", "gin"), ("runtime", "no rule")):
        result = publish(published)
        assert result.exit_code == 1 and said in result.output
    assert not (here / "site").exists()


def test_it_replaces_its_own_earlier_site_and_no_other_file(here):
    (here / "site").mkdir()
    (here / "site/index.html").write_text("mine")
    assert "index.html was not published by cardrules" in publish("pig").output
    (here / "site/index.html").rename(here / "site/CNAME")
    assert publish("pig").exit_code == 0
    with open(here / "site" / LIST, "a") as listed:
        listed.write("\n../runtime/pyodide.mjs")
    assert publish("war").exit_code == 0
    assert [path.name for path in (here / "site/covers").iterdir()] == ["war.svg"]
    assert (here / "site/CNAME").read_text() == "mine" and (here / "runtime/pyodide.mjs").exists()


def test_pyodide_is_fetched_once_and_only_used_if_it_has_its_digest(here, monkeypatch):
    with hosting(here / "runtime") as (url, asked):
        monkeypatch.setattr(runtime, "ADDRESS", f"{url}/")
        sound = (here / "runtime/python_stdlib.zip").read_text()
        (here / "runtime/python_stdlib.zip").write_text("changed")
        assert "is not Pyodide" in publish("pig", given=()).output
        assert "another version, or is damaged" in publish("pig").output
        (here / "runtime/python_stdlib.zip").unlink()
        assert "cannot fetch python_stdlib.zip" in publish("pig", given=()).output
        assert not (here / "site").exists()
        (here / "runtime/python_stdlib.zip").write_text(sound)
        asked.clear()
        assert [publish("pig", given=()).exit_code for _ in range(2)] == [0, 0]
        assert asked == [("/python_stdlib.zip", 200)]


def test_the_digests_are_those_of_the_npm_package():
    if not PYODIDE.exists():
        pytest.skip("run `npm install` for Pyodide")
    assert set(runtime.runtime_files(PYODIDE)) == set(runtime.DIGESTS)


def test_a_picture_loses_its_metadata_and_stays_the_same_way_up():
    clean = without_metadata(Picture(PHOTOGRAPH, "image/jpeg"))
    assert b"SECRET" not in clean and clean.endswith(FRAME)
    assert aspect_of(Picture(clean, "image/jpeg")) == 0.5

    def chunk(kind, data):
        return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    start, end = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", bytes(13)), chunk(b"IEND", b"")
    drawn = Picture(start + chunk(b"eXIf", b"SECRET") + end, "image/png")
    assert without_metadata(drawn) == start + end
    webp = b"RIFF\x1c\0\0\0WEBPVP8 \1\0\0\0a\0EXIF\6\0\0\0"
    assert without_metadata(Picture(webp + b"SECRET", "image/webp")) == webp + bytes(6)
