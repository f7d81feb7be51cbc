"""Packs games into a zip or a link, and unpacks them. What is unpacked is untrusted."""

from __future__ import annotations

import io
import zipfile
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Mapping

from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.languages import translatable
from cardrules.table.hosting.requests import Refusal
from cardrules.workshop import limits
from cardrules.workshop.folder import SUFFIXES, TOO_LARGE, Folder, stem_for

_ELSEWHERE = translatable("This game uses a file from outside the workshop's folder.")
DAMAGED = translatable("That is damaged, or has been cut short. Ask for it again.")
_NO_GAME = translatable("There is no game in that.")


def files_of(folder: Folder, rulebook: Rulebook) -> list[str]:
    """The game's rule files, decks and pictures, but for those that come with cardrules."""
    ours = {*bundled.games().values(), *bundled.libraries().values(), *bundled.decks().values()}
    paths = set(rulebook.files.paths.values()) - {path.resolve() for path in ours}
    deck = rulebook.program.deck
    if deck.folder:
        pictures = (deck.folder / card.picture for card in deck.cards if card.picture)
        paths |= {path for path in pictures if folder.name_of(path) and path.is_file()}
    names = [folder.name_of(path) for path in paths]
    if None in names:
        raise Refusal(_ELSEWHERE)
    return sorted(filter(None, names))


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_link(files: Mapping[str, bytes]) -> str | None:
    """The part of a link after its route, or None if the game is too large for one."""
    text = urlsafe_b64encode(zipped(files)).decode().rstrip("=")
    return text if len(text) <= limits.LINK_LENGTH else None


def from_link(text: str) -> dict[str, bytes]:
    if len(text) > limits.LINK_LENGTH:
        raise Refusal(TOO_LARGE)
    try:
        return unzipped(urlsafe_b64decode(text + "=="))
    except ValueError:
        raise Refusal(DAMAGED) from None


def unzipped(packed: bytes) -> dict[str, bytes]:
    """Its rule files, decks and pictures. Others, such as a Mac's hidden ones, are left out."""
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            entries = [each for each in archive.infolist() if _is_wanted(each.filename)]
            size = sum(each.file_size for each in entries)
            if len(entries) > limits.ZIP_FILES or size > limits.ZIP_BYTES:
                raise Refusal(TOO_LARGE)
            # Asking for the stated size keeps a false one from filling the memory.
            files = {each.filename: archive.open(each).read(each.file_size) for each in entries}
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise Refusal(DAMAGED) from None
    if not games_among(files):
        raise Refusal(_NO_GAME)
    return files


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and "/." not in f"/{name}"


def games_among(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.lower().endswith(bundled.SUFFIX)]


def take_in(folder: Folder, files: Mapping[str, bytes]) -> list[str]:
    """Writes the files, and gives their names. If one is in the way, all go in a new folder.

    They keep their places beside each other, since they name each other.
    """

    def clashes(prefix: str) -> bool:
        paths = {folder.path(prefix + name): content for name, content in files.items()}
        return any(
            path.exists() and (not path.is_file() or path.read_bytes() != content)
            for path, content in paths.items()
        )

    stem = stem_for(games_among(files)[0].rpartition("/")[2].removesuffix(bundled.SUFFIX))
    prefixes = ("" if n == 1 else f"{stem}-{n}/" for n in range(1, limits.FOLDER_FILES))
    prefix = next(each for each in prefixes if not clashes(each))
    folder.make_room(len(files), sum(map(len, files.values())))
    for name, content in files.items():
        folder.add(prefix + name, content)
    return [prefix + name for name in files]
