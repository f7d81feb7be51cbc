"""Turns the text that `wasm.py` emits into WebAssembly's binary form, which is all a browser takes.

It knows only the instructions that are emitted, written as nested lists.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

_TYPES = {"i32": 0x7F, "i64": 0x7E}
_COMPARING = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
_ARITHMETIC = "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u"
_PLAIN = {"unreachable": 0x00, "nop": 0x01, "return": 0x0F, "drop": 0x1A, "select": 0x1B}
_PLAIN |= {"i32.wrap_i64": 0xA7, "i64.extend_i32_s": 0xAC, "i64.extend_i32_u": 0xAD}
_PLAIN |= {
    f"{kind}.{name}": opcode
    for kind, names, first in (
        *(("i32", _COMPARING, 0x45), ("i64", _COMPARING, 0x50)),
        *(("i32", _ARITHMETIC, 0x6A), ("i64", _ARITHMETIC, 0x7C)),
    )
    for opcode, name in enumerate(names.split(), first)
}
# Each with the power of 2 that is its size in bytes.
_ACCESSES = {"i32.load": (0x28, 2), "i64.load": (0x29, 3), "i64.load32_u": (0x35, 2)}
_ACCESSES |= {"i32.store": (0x36, 2), "i64.store": (0x37, 3)}
_BLOCKS = {"block": 0x02, "loop": 0x03, "if": 0x04}
_ELSE, _END, _NO_RESULT = b"\x05", b"\x0b", 0x40


def _parsed(text: str) -> list[Any]:
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token)
    return stack[0]


def _number(number: int) -> bytes:
    """Signed LEB128. For a number that is not negative, that is good unsigned LEB128 too."""
    found = bytearray()
    while not -64 <= number < 64:
        found.append(number & 127 | 128)
        number >>= 7
    return bytes([*found, number & 127])


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return _number(len(listed)) + b"".join(listed)


def _parts(node: list[Any], *heads: str) -> list[Any]:
    return [each for each in node if isinstance(each, list) and each[0] in heads]


def _signature(function: list[Any]) -> bytes:
    given = (x for part in _parts(function, "param") for x in part[1:] if x in _TYPES)
    return b"\x60" + _sized(bytes(map(_TYPES.__getitem__, given))) + b"\x01\x7e"


class _Body:
    def __init__(self, function: list[Any], functions: dict[str, int]) -> None:
        declared = _parts(function, "param", "local")
        self._names = functions | {name: n for n, (_, name, _) in enumerate(declared)}
        self._functions, self._labels = functions, list[str]()
        own = (bytes([1, _TYPES[kind]]) for _, _, kind in _parts(function, "local"))
        self.code = bytearray(_vector(own))
        self._emit(function[3 + len(declared) :])
        self.code += _END

    def _emit(self, nodes: list[Any]) -> None:
        for node in nodes:
            name, *rest = [node] if isinstance(node, str) else node
            if name in _BLOCKS:
                self._block(name, rest)
            elif name in _PLAIN:
                self._emit([each for each in rest if each[0] != "result"])
                self.code.append(_PLAIN[name])
            elif name in _ACCESSES:
                offset = int(rest.pop(0)[7:]) if str(rest[0]).startswith("offset=") else 0
                self._emit(rest)
                self.code += bytes(_ACCESSES[name]) + _number(offset)
            else:
                self._emit(rest[1:])
                self.code += self._with_operand(name, rest[0])

    def _with_operand(self, name: str, operand: str) -> bytes:
        if name.endswith(".const"):
            half = 2 ** (int(name[1:3]) - 1)
            return (b"\x41", b"\x42")[half > 2**31] + _number(
                (int(operand) + half) % (2 * half) - half
            )
        if name.startswith("br"):
            depth = int(operand) if operand.isdigit() else self._labels[::-1].index(operand)
            return {"br": b"\x0c", "br_if": b"\x0d"}[name] + _number(depth)
        if name == "call":
            return b"\x10" + _number(self._functions[operand])
        return {"local.get": b"\x20", "local.set": b"\x21"}[name] + _number(self._names[operand])

    def _block(self, name: str, rest: list[Any]) -> None:
        label = rest.pop(0) if str(rest[0]).startswith("$") else ""
        result = _TYPES[rest.pop(0)[1]] if rest[0][0] == "result" else _NO_RESULT
        ways = [way[1:] for way in _parts(rest, "then", "else")]
        self._emit(rest[: -len(ways)])
        self.code += bytes([_BLOCKS[name], result])
        self._labels.append(label)
        for number, way in enumerate(ways or [rest]):
            self.code += _ELSE * number
            self._emit(way)
        self._labels.pop()
        self.code += _END


def assemble(text: str) -> bytes:
    (module,) = _parsed(text)
    imports, own = _parts(module, "import"), _parts(module, "func")
    every = [each[3] for each in imports if each[3][0] == "func"] + own
    functions = {each[1]: number for number, each in enumerate(every)}
    types = {x: n for n, x in enumerate(dict.fromkeys(map(_signature, every)))}

    def type_of(function: list[Any]) -> bytes:
        return _number(types[_signature(function)])

    def imported(source: str, name: str, what: list[Any]) -> bytes:
        kinds = {"memory": b"\x02\x00\x01", "table": b"\x01\x70\x00\x01"}
        names = (_sized(each.strip('"').encode()) for each in (source, name))
        return b"".join(names) + (kinds.get(what[0]) or b"\x00" + type_of(what))

    ((_, (_, first), _, *entries),) = _parts(module, "elem")
    placed = _vector(_number(functions[name]) for name in entries)
    sections = {
        1: list(types),
        2: [imported(*each[1:]) for each in imports],
        3: list(map(type_of, own)),
        9: [b"\x00\x41" + _number(int(first)) + _END + placed],
        10: [_sized(bytes(_Body(each, functions).code)) for each in own],
    }
    packed = (bytes([number]) + _sized(_vector(items)) for number, items in sections.items())
    return b"\0asm\1\0\0\0" + b"".join(packed)
