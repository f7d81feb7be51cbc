"""Writes the files that a command was asked for."""

from __future__ import annotations

import os
from collections.abc import Iterable

import click

from cardrules.base.problems import printable
from cardrules_cli.reports.files import write_bytes


def write_page(
    name: str, flag: str, pieces: Iterable[str], inputs: Iterable[os.PathLike[str]]
) -> None:
    if name.lower().endswith(".pdf"):
        why = "this is a web page: call it .html, and print it to PDF from a browser"
        raise click.BadParameter(printable(f"cannot write {name}: {why}"), param_hint=flag)
    write_file(name, flag, map(str.encode, pieces), inputs)


def write_file(
    name: str,
    flag: str,
    pieces: Iterable[bytes],
    inputs: Iterable[os.PathLike[str]],
    makes_folder: bool = False,
) -> None:
    """Never over one of the `inputs`, from which it was made."""
    try:
        if os.path.exists(name) and os.path.realpath(name) in map(os.path.realpath, inputs):
            why = "it is one of the files that are being read"
        else:
            if makes_folder:
                os.makedirs(os.path.dirname(name), exist_ok=True)
            write_bytes(name, pieces)
            return
    except FileNotFoundError:
        why = "there is no such folder"
    except OSError as error:
        why = (error.strerror or str(error)).lower()
    raise click.BadParameter(printable(f"cannot write {name}: {why}"), param_hint=flag)
