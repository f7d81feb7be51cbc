"""`cardrules fmt`"""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from cardrules.base import limits
from cardrules.base.problems import RulesError, counted, printable, refusal
from cardrules.loading.decoding import HOW_TO_SAVE, other_encoding, read_source
from cardrules.syntax.formatting import formatted
from cardrules_cli.problem_text import as_text
from cardrules_cli.rule_files import rule_files


@click.command("fmt")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file would change.")
def command(paths: tuple[str, ...], check: bool) -> None:
    """Tidy the layout of rule files.

    Each PATH is a rule file or a folder of them. Comments and line breaks are kept, and a file
    that cannot be read as rules is left as it is.

    \b
    Example:
      cardrules fmt my-game.cardrules
    """
    names, problems = rule_files(paths)
    changed = tidy = 0
    for name in names:
        try:
            layout = _new_layout(name)
            if layout is None:
                tidy += 1
                continue
            if not check:
                _rewrite(Path(os.path.realpath(name)), layout)
            changed += 1
            click.echo(printable(f"{'Would tidy' if check else 'Tidied'} {name}"))
        except RulesError as error:
            problems += error.problems
        except OSError as error:
            reason = (error.strerror or "no reason given").lower()
            advice = "check that you may change it and its folder, and that the disk has room"
            click.echo(
                printable(f"error: `{name}` cannot be changed: {reason}; {advice}"), err=True
            )
    if problems:
        click.echo(as_text(problems), err=True)
    failed = len(names) - changed - tidy
    summary = f"{counted(changed, 'file')} {'to tidy' if check else 'tidied'}, {tidy} already tidy"
    click.echo(summary + (f", {failed} left untouched." if failed else "."))
    raise SystemExit(1 if problems or failed or (check and changed) else 0)


def _new_layout(name: str) -> bytes | None:
    """What the file should hold, unless it already does."""
    source = read_source(Path(name), name, limits.RULE_FILE_BYTES)
    text, old = formatted(source), Path(name).read_bytes()
    # Git for Windows checks files out with CRLF, and they are no less tidy for that.
    if 0 < old.count(b"\r\n") == old.count(b"\n"):
        text = text.replace("\n", "\r\n")
    encoding = other_encoding(old) or "utf-8"
    if old.decode(encoding, "ignore") != old.decode(encoding, "replace"):
        message = f"`{name}` has bytes that cannot be read, and tidying would lose them"
        raise refusal("unreadable-file", message, source.at(), HOW_TO_SAVE)
    # An older encoding is only a guess. Writing the file back in it keeps each character's bytes,
    # even if the guess was wrong.
    new = text.encode("utf-8" if encoding.lower().startswith("utf") else encoding)
    if len(new) > limits.RULE_FILE_BYTES:
        message = f"tidied, this file would pass the limit of {limits.RULE_FILE_BYTES:,} bytes"
        raise refusal("limit", message, source.at(), "move some of its parts to a library")
    return None if new == old else new


def _rewrite(path: Path, data: bytes) -> None:
    # Opening it first honours a file that is read-only, which a rename would not.
    with path.open("r+b") as old:
        status = os.fstat(old.fileno())
        # A rename would part the file from its other names.
        if status.st_nlink > 1:
            old.write(data)
            old.truncate()
            return
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".cardrules-")
    try:
        with open(handle, "wb") as new:
            new.write(data)
            new.flush()
            os.fsync(handle)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
