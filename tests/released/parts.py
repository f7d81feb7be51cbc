"""Reads the declarations of rule files as text, so that the guard needs nothing of the checker."""

import re

_KINDS = "option|require|card|meld|zone|track|define|ranking|action|choice|phase|ending|status"
_PART = re.compile(
    rf"(?:replace )?(?P<kind>{_KINDS}) (?P<name>\w+)(?P<more>(?:, \w+)*(?=:))?"
    r"(?P<row>\[.*?\])?(?:\((?P<parameters>.*?)\)(?=:| =| per ))?(?P<owner> per \w+)?"
)
_BROUGHT = re.compile(r'^(use|game ".*" extends) (\w+)', re.MULTILINE)


def rule_files(rules):
    """By the name that `load`, `extends` or `use` knows each by."""
    return {path.stem: path for path in sorted(rules.rglob("*.cardrules"))}


def is_library(path):
    return path.parent.name == "lib"


def declarations(path):
    """Each line that starts in the margin, with the indented lines below it."""
    return re.findall(r"^\w.*\n(?:(?:[ #].*)?\n)*", path.read_text(encoding="utf-8"), re.MULTILINE)


def _headings(declaration):
    if part := _PART.match(declaration):
        kind, listed = part["kind"], part["parameters"] or ""
        count = listed.count(" from ") if kind == "action" else len(re.findall(r"\w+", listed))
        shape = "[]" * bool(part["row"]) + f"({count})" * bool(count) + (part["owner"] or "")
        more = re.findall(r"\w+", part["more"] or "") if kind == "card" else []
        for name in (part["name"], *more):
            yield name, f"{kind} {name}{shape}"


def headings(name, files):
    """Every part that a variant of this game can name, such as `define points(1) per player`."""
    found = {}
    for _, brought in _BROUGHT.findall(files[name].read_text(encoding="utf-8")):
        found |= headings(brought.replace("_", "-"), files)
    for declaration in declarations(files[name]):
        if removed := re.match(r"remove (\w+) *(#.*)?\n", declaration):
            found.pop(removed[1], None)
        found |= _headings(declaration)
    return found


def _built_on(path):
    """The first lines of a file that is built on today's bundled file of this name."""
    name = path.stem.replace("-", "_")
    if not is_library(path):
        return f'language 1\ngame "Built On" extends {name}\n'
    own = [line for line in declarations(path) if line.startswith(("players ", "deck "))]
    return f'language 1\nlibrary "Built On"\nuse {name}\n' + "".join(own)


def restated(path):
    """A variant of today's game that `replace`s each part by its text in `path`.

    The checker refuses it if a part has changed its kind or type. A card's fields are left as
    they are today, since `replace` may change their type: the old parts use them instead.
    """
    parts = (line for line in declarations(path) if _PART.match(line))
    parts = (line.removeprefix("replace ") for line in parts)
    return _built_on(path) + "".join(f"replace {p}" for p in parts if not p.startswith("card "))


def self_contained(path, files):
    """The text of a file, naming its base and libraries in `files` in place of today's."""

    def by_path(brought):
        return f'{brought[1]} "{files[brought[2].replace("_", "-")].as_posix()}"'

    return _BROUGHT.sub(by_path, path.read_text(encoding="utf-8"))
