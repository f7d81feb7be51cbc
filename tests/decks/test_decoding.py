import codecs
import os

import pytest

from cardrules.base.problems import RulesError, Source
from cardrules.loading.decoding import decoded, read_source

TEXT = "name,sgôr\nSiôn’s,1\n"


def read(tmp_path, data, most=1_000):
    (tmp_path / "file").write_bytes(data)
    return read_source(tmp_path / "file", "mine.csv", most)


def refused(read, *arguments):
    with pytest.raises(RulesError) as caught:
        read(*arguments)
    (problem,) = caught.value.problems
    return problem


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8 * 2, "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(tmp_path, mark, encoding, line_end):
    source = read(tmp_path, mark + TEXT.replace("\n", line_end).encode(encoding))
    assert (source.name, source.text) == ("mine.csv", TEXT)


def test_an_empty_file_is_empty_text(tmp_path):
    assert read(tmp_path, b"").text == ""


def test_the_size_limit_is_exact(tmp_path):
    assert read(tmp_path, b"x" * 10, 10).text == "x" * 10
    assert refused(read, tmp_path, b"x" * 11, 10).code == "limit"


@pytest.mark.parametrize(
    "data",
    [
        b"PK\x03\x04" + b"x" * 2_000,
        b"\xd0\xcf\x11\xe0\xa1\xb1",
        b"{\\rtf1 game}",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ],
)
def test_a_document_or_binary_file_is_told_how_to_be_saved(tmp_path, data):
    problem = refused(read, tmp_path, data)
    assert (problem.code, problem.file, problem.line) == ("unreadable-file", "mine.csv", 1)
    assert "Save as" in problem.help


@pytest.mark.parametrize("name", ["missing", "nul\0", "x" * 5_000, "."])
def test_a_path_that_is_no_file_is_reported_where_it_was_named(tmp_path, name):
    named_at = Source("game.cardrules", "\n\ndeck").at(3)
    problem = refused(read_source, tmp_path / name, name, 100, named_at)
    assert (problem.code, problem.span) == ("unreadable-file", named_at)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "a pipe" in refused(read_source, tmp_path / "pipe", "pipe", 100).message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name,Speed\nCŵn Annwn,5\nTŷ,7\n", "iso8859-14"),
        ("Name,Speed\nTwm Siôn Cati,3\nCrëyr,4\nBrân,2", "cp1252"),
        ("Name,Cost\nOx,£3\n", "cp1252"),
        ("Имя,Сила\nДракон,3\nВолк,2", "cp1251"),
        ("Nazwa,Siła\nŁoś,3\nŻubr,4", "cp1250"),
        ("Name,Speed\nPokémon,1\nCafé,2", "mac-roman"),
    ],
)
def test_another_encoding_is_read_and_named(text, encoding):
    source, [note] = decoded(text.encode(encoding), "mine.csv", 100, Source("mine.csv", "").at())
    assert (source.text, note.code) == (text, "encoding")
    assert text.encode(note.message.split()[-1]) == text.encode(encoding)
