"""Holds a message to its type in the page's wire.d.ts, of which it reads just enough."""

import re
from functools import cache
from itertools import takewhile
from pathlib import Path

import cardrules_cli

WIRE = Path(cardrules_cli.__file__).parent / "web" / "static" / "wire.d.ts"
SIMPLE = {"string": (str,), "number": (int, float), "boolean": (bool,), "null": (type(None),)}


class Reader:
    """A type is read as (kind, parts)."""

    def __init__(self, text):
        self.words = re.findall(r'"[^"]*"|\w+|\S', re.sub(r"//.*", "", text))[::-1]

    def takes(self, word):
        return bool(self.words) and self.words[-1] == word and bool(self.words.pop())

    def declarations(self):
        while self.words:
            _, name = self.words.pop(), self.words.pop()
            self.takes("=")
            yield name, self.union()
            self.takes(";")

    def union(self):
        self.takes("|")
        options = [self.listed()]
        while self.takes("|"):
            options.append(self.listed())
        return ("union", options) if options[1:] else options[0]

    def listed(self):
        found = self.single()
        while self.takes("[") and self.takes("]"):
            found = "list", found
        return found

    def single(self):
        word = self.words.pop()
        if word == "{":
            fields = {}
            while not self.takes("}"):
                name, is_optional, _ = self.words.pop(), self.takes("?"), self.takes(":")
                fields[name] = self.union(), is_optional
                self.takes(";")
            return "object", fields
        if word in ("(", "[") or (word == "Record" and self.takes("<")):
            parts = [self.union()]
            while self.words.pop() == ",":
                parts.append(self.union())
            return {"(": parts[0], "[": ("tuple", parts), "Record": ("record", parts[-1])}[word]
        return ("text", word[1:-1]) if word[0] == '"' else ("name", word)


@cache
def types():
    return dict(Reader(WIRE.read_text(encoding="utf-8")).declarations())


def misfit(value, wanted):
    """Where the value does not fit, or None."""
    match wanted, value:
        case ("name", name), _ if name in SIMPLE:
            return None if type(value) in SIMPLE[name] else f": {value!r} is no {name}"
        case ("name", name), _:
            return misfit(value, types()[name])
        case ("union", options), _:
            misfits = list(takewhile(bool, (misfit(value, option) for option in options)))
            is_a_misfit = len(misfits) == len(options)
            return max(misfits, key=lambda x: x[:3] != ".is" and len(x)) if is_a_misfit else None
        case ("text", text), _ if value == text:
            return None
        case ("list", item), list():
            parts = [(at, each, item) for at, each in enumerate(value)]
        case ("tuple", items), list() if len(value) == len(items):
            parts = [(at, *pair) for at, pair in enumerate(zip(value, items, strict=True))]
        case ("record", item), dict():
            parts = [(key, each, item) for key, each in value.items()]
        case ("object", fields), dict():
            parts = [(key, value[key], type) for key, (type, _) in fields.items() if key in value]
            needed = {key for key, (_, is_optional) in fields.items() if not is_optional}
            if strays := (needed - set(value)) | (set(value) - set(fields)):
                return first_misfit(parts) or f": {sorted(strays)} missing or extra"
        case _:
            return f": {str(value)[:40]} is no {wanted[0]}"
    return first_misfit(parts)


def first_misfit(parts):
    return next((f".{key}{why}" for key, *pair in parts if (why := misfit(*pair))), None)


def check(value, name):
    why = misfit(value, ("name", name))
    assert why is None, f"{name}{why}"
