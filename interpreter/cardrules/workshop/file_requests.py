"""Requests that start, open, save, pack and unpack the workshop's files."""

from __future__ import annotations

import os
from base64 import b64decode, b64encode
from pathlib import Path

from cardrules.base import bundled
from cardrules.base.languages import catalogue, translatable
from cardrules.base.problems import Source
from cardrules.editing.reparsing import reparse
from cardrules.syntax import nodes
from cardrules.syntax.parser import keywords
from cardrules.table.hosting.requests import MALFORMED, Device, Json, Refusal, field
from cardrules.workshop import limits, sharing, sheets
from cardrules.workshop.bench import Bench, as_text
from cardrules.workshop.folder import GONE, digest, stem_for
from cardrules.workshop.rule_text import quoted

NO_NAME = translatable("Give it a name.")


def given_bytes(request: Json) -> bytes:
    try:
        return b64decode(field(request, "content", str), validate=True)
    except ValueError:
        raise Refusal(MALFORMED) from None


def answer_new(bench: Bench, request: Json, device: Device) -> Json:
    """A variant of a game in the gallery. With no title, it only says what to call one."""
    key = field(request, "game", str)
    base, _ = bench.gallery.paths(key, None)
    if "title" not in request:
        title = bench.gallery.listing(key).title(device.language)
        own = bench.folder.name_of(base) if bench.gallery.is_own(key) else None
        return {
            "base": title,
            "title": catalogue(device.language).gettext("Our {game}").format(game=title),
            "file": own if own and own.lower().endswith(bundled.SUFFIX) else None,
        }
    title = " ".join(field(request, "title", str).split())[: limits.NAME_LENGTH]
    if not title:
        raise Refusal(NO_NAME)
    if bench.gallery.is_own(key):
        reference = quoted(Path(os.path.relpath(base.resolve(), bench.folder.root)).as_posix())
    else:
        reference = base.stem.replace("-", "_")
    text = f"language 1\ngame {quoted(title)} extends {reference}\n"
    return {"file": bench.folder.create(stem_for(title), bundled.SUFFIX, text.encode())}


def answer_open(bench: Bench, request: Json, device: Device) -> Json:
    words = sorted(word for phrase in keywords() for word in phrase.split() if word.isalpha())
    key = bench.key(bench.game(request))
    return answer_read(bench, request, device) | {"key": key, "keywords": words}


def answer_read(bench: Bench, request: Json, _device: Device) -> Json:
    """The file as it is, or one of its earlier versions."""
    name = field(request, "file", str)
    if earlier := field(request, "earlier", str, ""):
        paths = [each.path for each in bench.folder.versions(name) if each.path.name == earlier]
        if not paths:
            raise Refusal(GONE, 404)
        content = paths[0].read_bytes()
    else:
        content = bench.folder.read(name)
    return {"text": as_text(content, name), "version": digest(content)}


def answer_save(bench: Bench, request: Json, device: Device) -> Json:
    """If the file has changed since the page read it, the answer has its text."""
    name, text = field(request, "file", str), field(request, "text", str)
    # Without the mark, Excel would misread a sheet's accents.
    is_marked = name.lower().endswith(".csv") and not text.isascii()
    content = text.encode("utf-8-sig" if is_marked else "utf-8", "replace")
    based_on, is_typed = field(request, "version", str), field(request, "typed", bool, True)
    if bench.folder.save(name, content, based_on, is_typed):
        return {"saved": True, "version": digest(content)}
    return {"saved": False} | answer_read(bench, {"file": name}, device)


def answer_versions(bench: Bench, request: Json, _device: Device) -> Json:
    name = field(request, "file", str)
    bench.folder.keep(name, bench.folder.read(name))
    versions = bench.folder.versions(name)
    return {"versions": [{"id": each.path.name, "seconds": each.seconds} for each in versions]}


def answer_pack(bench: Bench, request: Json, _device: Device) -> Json:
    """One game as a link and a zip, or with no file, the whole folder as a zip."""
    folder = bench.folder
    if "file" not in request:
        files = {name: folder.read(name) for name in folder.names()}
        return {"zip": b64encode(sharing.zipped(files)).decode()}
    name = bench.game(request)
    rulebook = bench.rulebook(name)
    names = dict.fromkeys([name, *sharing.files_of(folder, rulebook)])
    files = {each: folder.read(each) for each in names}
    link = sharing.as_link(files | sheets.without_notes(folder, rulebook))
    return {"zip": b64encode(sharing.zipped(files)).decode(), "link": link}


def answer_unpack(bench: Bench, request: Json, _device: Device) -> Json:
    """Takes in a zip, a rule file or a link. With `look`, it only says what that holds."""
    if "link" in request:
        files = sharing.from_link(field(request, "link", str))
    elif (name := field(request, "name", str)).lower().endswith(bundled.RULE_SUFFIXES):
        files = {stem_for(name.partition(".")[0]) + bundled.SUFFIX: given_bytes(request)}
    else:
        files = sharing.unzipped(given_bytes(request))
    first = sharing.games_among(files)[0]
    if request.get("look"):
        lines = reparse(Source("", as_text(files[first], first)))[0].declarations
        titles = (line.title.text for line in lines if isinstance(line, nodes.Title))
        return {"title": next(titles, first)}
    games = sharing.games_among(sharing.take_in(bench.folder, files))
    return {"file": games[0], "key": bench.key(games[0]), "games": len(games)}
