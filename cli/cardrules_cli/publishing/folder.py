"""Writes a site into a folder, in place of an earlier one. No other file is ever touched."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

import click

from cardrules.base.problems import printable

# Lists the files that were written, so that the next site can replace them.
LIST = ".cardrules-site"


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    try:
        earlier = _earlier_files(folder)
        for name in files:
            if name not in earlier and os.path.lexists(folder / name):
                raise _refused(folder, f"its {name} was not published by cardrules")
        folder.mkdir(parents=True, exist_ok=True)
        # If the writing is cut short, the list still has every file that is ours.
        (folder / LIST).write_text("\n".join(sorted({*earlier, *files})), encoding="utf-8")
        for name in earlier:
            (folder / name).unlink(missing_ok=True)
        for name, data in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)
        (folder / LIST).write_text("\n".join(sorted(files)), encoding="utf-8")
    except OSError as error:
        raise _refused(folder, (error.strerror or str(error)).lower()) from None


def _earlier_files(folder: Path) -> set[str]:
    if not (folder / LIST).is_file():
        return set()
    names = (folder / LIST).read_text(encoding="utf-8", errors="replace").replace("\0", "").split()
    return {name for name in names if (folder / name).resolve().is_relative_to(folder.resolve())}


def _refused(folder: Path, why: str) -> click.BadParameter:
    message = f"cannot write the site in {folder}: {why}. Name a new folder."
    return click.BadParameter(printable(message), param_hint="--out")
