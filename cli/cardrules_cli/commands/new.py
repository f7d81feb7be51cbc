"""`cardrules new`"""

from __future__ import annotations

import os
from pathlib import Path
from string import Template
from textwrap import wrap

import click

from cardrules.api.rulebook import Rulebook
from cardrules.base import bundled
from cardrules.base.problems import printable
from cardrules.check.checked import Checked
from cardrules.check.merging import kind_of
from cardrules.check.options import allowed, option_text
from cardrules.ir.program import own_name
from cardrules.loading.files import Files
from cardrules_cli.game_list import find_game
from cardrules_cli.shell import command_line

_STARTERS = Path(__file__).parent.parent / "starters"
_COMMENT_WIDTH = 96


@click.command("new")
@click.argument("name")
@click.option("--from", "base", metavar="GAME", help="Start a variant of this game.")
def command(name: str, base: str | None) -> None:
    """Start a rule file of your own.

    It writes NAME.cardrules, which already plays and has comments that say what to change. It
    never overwrites a file.

    \b
    Example:
      cardrules new my-game
      cardrules new house-rules --from GAME
    """
    stem = name.removesuffix(bundled.SUFFIX)
    title = " ".join(os.path.basename(stem).replace("-", " ").replace("_", " ").split())
    if not title.strip(".") or printable(name) != name:
        raise click.BadParameter("give a plain name, such as my-game", param_hint="NAME")
    path = Path(stem + bundled.SUFFIX)
    fields = {"title": _escaped(" ".join(word[0].upper() + word[1:] for word in title.split()))}
    if base is not None:
        fields |= _about_base(find_game(base), path)
    starter = _STARTERS / ("game.cardrules" if base is None else "variant.cardrules")
    _write(path, Template(starter.read_text(encoding="utf-8")).substitute(fields))
    click.echo(f"Wrote {path}. Open it in any text editor, then:")
    for step in ("check", "play"):
        click.echo(f"  {command_line('cardrules', step, str(path))}")
    if base is not None:
        click.echo(f"To see what each part of its base does, read {printable(fields['where'])}")


def _write(path: Path, text: str) -> None:
    try:
        with open(path, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise click.ClickException(f"{path} is already there; choose another name") from None
    except FileNotFoundError:
        raise click.ClickException(f"there is no folder {path.parent}; make it first") from None


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _about_base(base: str, variant: Path) -> dict[str, str]:
    files = Files()
    source = files.given(base, "game")
    program = Rulebook.read(files, source, None, {}).program
    if not os.path.isfile(base):
        reference = files.paths[source].stem.replace("-", "_")
    elif base.lower().endswith(bundled.SUFFIX):
        reference = f'"{_escaped(_way_to(files.paths[source], variant.parent))}"'
    else:
        raise click.BadParameter(f"its name must end in {bundled.SUFFIX}", param_hint="--from")
    return {
        "where": str(files.paths[source]),
        "base": reference,
        "options": _options(program),
        "parts": _parts(program),
    }


def _way_to(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, os.path.realpath(folder))).as_posix()
    except ValueError:
        # On Windows there is no relative path from one drive to another.
        return path.as_posix()


def _options(program: Checked) -> str:
    lines = [
        "",
        "# To change an option, delete the `# ` before its `replace` and give a new value.",
    ]
    for name, option in program.options.items():
        if name != own_name(name):
            continue
        text = program.wordings[""].about.get(name)
        about = f"{text.original} " if text else ""
        lines += ["", *_comment(f"{about}It can be {allowed(option)}.")]
        lines += [f"# replace option {name} = {option_text(option.default)}"]
    return "\n".join([*lines, ""]) if program.options else ""


def _parts(program: Checked) -> str:
    names: dict[str, list[str]] = {}
    for name, part in program.rules.parts.items():
        # A part that a later file hides has a longer key, and a variant cannot name it.
        if name not in program.options and name == part.name.text:
            names.setdefault(kind_of(part), []).append(name)
    lists = [f"{kind}: {', '.join(each)}" for kind, each in names.items()]
    return "\n".join(line for text in lists for line in _comment(text, "#   ", "#       "))


def _comment(text: str, first: str = "# ", later: str = "# ") -> list[str]:
    return wrap(text, _COMMENT_WIDTH, initial_indent=first, subsequent_indent=later)
