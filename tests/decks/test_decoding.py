import codecs
import os

import pytest

from cardrules.base.problems import RulesError, Source
from cardrules.loading.decoding import read_source, read_with_notes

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
        codecs.BOM_UTF16_LE + b"a\0b",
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
    ("data", "word", "severity"),
    [
        ("Дракон".encode("cp1251"), "Äðàêîí", "warning"),
        ("Łoś".encode("cp1250"), "£oœ", "warning"),
        ("Siân".encode("mac-roman"), "Si‰n", "warning"),
        ("Siân".encode("cp1252"), "Siân", "note"),
    ],
)
def test_a_guess_at_the_code_page_is_told(tmp_path, data, word, severity):
    (tmp_path / "file").write_bytes(b"name,a\r\n" + data + b",1")
    _, (note,) = read_with_notes(tmp_path / "file", "mine.csv", 100)
    assert (note.code, note.severity, note.line, note.span.text) == ("encoding", severity, 2, word)


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_a_stray_byte_spoils_no_other_letter(tmp_path, mark):
    (tmp_path / "file").write_bytes(mark + "name\nGlyndŵr\n".encode() + b"Si\xe2n")
    source, (note,) = read_with_notes(tmp_path / "file", "mine.csv", 100)
    assert (source.text, note.severity, note.line) == ("name\nGlyndŵr\nSiân", "warning", 3)
