"""Writes the one file that a command was asked for."""

from __future__ import annotations

import os
from collections.abc import Iterable

import click

from cardrules.base.problems import printable
from cardrules_cli.reports.files import write


def write_page(
    name: str, flag: str, pieces: Iterable[str], inputs: Iterable[os.PathLike[str]]
) -> None:
    """Never over one of the `inputs`, from which it was made."""
    try:
        if os.path.realpath(name) in map(os.path.realpath, inputs):
            why = "it is one of the files that are being read"
        elif name.lower().endswith(".pdf"):
            why = "this is a web page: call it .html, and print it to PDF from a browser"
        else:
            write(name, pieces)
            return
    except FileNotFoundError:
        why = "there is no such folder"
    except OSError as error:
        why = (error.strerror or str(error)).lower()
    raise click.BadParameter(printable(f"cannot write {name}: {why}"), param_hint=flag)
