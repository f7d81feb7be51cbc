"""Asks Git which files it tracks, so that `check --tracked` sees what a commit will hold."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import click

from cardrules.base import bundled
from cardrules.base.problems import Problem, printable
from cardrules.loading.files import Files


def tracked_files() -> set[Path]:
    """Those in or under the current folder, with links resolved. Staged files count."""
    try:
        listing = subprocess.run(
            ["git", "ls-files", "-z", "--recurse-submodules"], capture_output=True, check=True
        )
    except FileNotFoundError:
        raise click.UsageError("--tracked needs Git, which is not installed") from None
    except subprocess.CalledProcessError as error:
        reason = " ".join(error.stderr.decode(errors="replace").split())
        raise click.UsageError(printable(f"--tracked needs a Git repository: {reason}")) from None
    return {Path(os.path.realpath(os.fsdecode(name))) for name in listing.stdout.split(b"\0")[:-1]}


def forgotten(files: Files, tracked: set[Path]) -> Iterator[Problem]:
    """A problem for each base, library or deck of a game that the commit would leave behind."""
    here = Path.cwd().resolve()
    for source, path in files.paths.items():
        is_ours = path.is_relative_to(here) and not path.is_relative_to(bundled.ROOT.resolve())
        if is_ours and path not in tracked:
            message = f"`{files.sources[0].name}` needs `{source.name}`, which is not in Git"
            yield Problem("unreadable-file", message, files.sources[0].at(), "`git add` it")
