"""Rewrites unwatched steps so that Python runs them faster. No result and no fuel changes.

new = +(value(2), 1)                                 value(2) = +(value(2), 1)
report noted(2, new, Constant)          becomes      ask(value(7), 3)
value(2) = new                                       return 0
return 4      # step 4: ask(value(7), 3); return 0
"""

from __future__ import annotations

from typing import Any

from cardrules.compiler import stepform as s

# Lowering sets each of these just before it reads it, and never reads it from another block.
_TEMPORARIES = frozenset({"new", "place", "target", "card", "item"})
# A step of no more lines than this is written out where it is jumped to, this many deep.
_SMALL_STEP, _JUMPS = 12, 2
# These read only the match's numbering or a constant, so they give the same at any later line.
_STEADY = ("zone", "+")


def tidied(lowered: s.Lowered) -> dict[str, s.Function]:
    functions = {name: f._replace(body=_block(f.body)) for name, f in lowered.functions.items()}
    bodies = [functions[name].body for name in lowered.steps]
    small = {n: body for n, body in enumerate(bodies) if n and _size(body) <= _SMALL_STEP}
    # A performer stays as it is, since bots run it alone to see what the move itself gains.
    for name in set(lowered.steps):
        functions[name] = functions[name]._replace(
            body=_joined(functions[name].body, small, _JUMPS)
        )
    return functions


def _block(body: s.Lines) -> s.Lines:
    """Drops the reports, and each temporary that is read once at most."""
    lines: s.Lines = []
    for line in reversed(body):
        if isinstance(line, s.Report):
            continue
        if isinstance(line, s.If):
            line = s.If(line.test, _block(line.then), _block(line.otherwise))
        elif isinstance(line, s.While | s.ForEach):
            line = line._replace(body=_block(line.body))
        elif isinstance(line, s.Set) and line.name in _TEMPORARIES and _folded(line, lines):
            continue
        lines.insert(0, line)
    return lines


def _folded(temporary: s.Set, later: s.Lines) -> bool:
    """Puts the temporary's value where it is read, if that does the same. Says whether it did."""
    name, value = temporary
    readers = []
    for place, line in enumerate(later):
        if isinstance(line, s.If | s.While | s.ForEach):
            if _reads(line, name):
                return False
        else:
            readers += [place] * _reads(line, name)
            if isinstance(line, s.Set) and line.name == name:
                break
    if isinstance(value, s.Var | s.Const) and not readers:
        return True
    is_next = readers == [0] and (isinstance(later[0], s.Store | s.Set) or _is_steady(value))
    is_near = isinstance(value, s.Var) or (len(readers) == 1 and _is_steady(value))
    if not readers or not (is_next or (is_near and _only_moves_cards(later[: readers[-1]]))):
        return False
    for place in readers:
        later[place] = _with(later[place], name, value)
    return True


def _only_moves_cards(lines: s.Lines) -> bool:
    return all(isinstance(line, s.Run) and isinstance(line.value, s.Prim) for line in lines)


def _is_steady(value: s.Expr) -> bool:
    if isinstance(value, s.Prim):
        return value.name in _STEADY and all(map(_is_steady, value.operands))
    return isinstance(value, s.Var | s.Const)


def _reads(node: Any, name: str) -> int:
    if isinstance(node, s.Var):
        return node.name == name
    if isinstance(node, s.Prim | s.Call):
        return sum(_reads(part, name) for part in node[1])
    if isinstance(node, s.Const) or not isinstance(node, tuple | list):
        return 0
    return sum(_reads(part, name) for part in (node[:1] if isinstance(node, s.Spend) else node))


def _with(node: Any, name: str, value: s.Expr) -> Any:
    if isinstance(node, s.Var):
        return value if node.name == name else node
    if isinstance(node, s.Prim | s.Call):
        return type(node)(node[0], tuple(_with(part, name, value) for part in node[1]), node[2])  # type: ignore[arg-type]
    if isinstance(node, s.Cond | s.Set | s.Store | s.Run | s.Return | s.Spend):
        return type(node)(*(_with(part, name, value) for part in node))
    return node


def _size(body: s.Lines) -> int:
    """A loop counts as too large, since Python nests only so many."""
    return sum(
        1 + _size(line.then) + _size(line.otherwise)
        if isinstance(line, s.If)
        else 1 + _SMALL_STEP * isinstance(line, s.While | s.ForEach)
        for line in body
    )


def _joined(body: s.Lines, small: dict[int, s.Lines], jumps: int) -> s.Lines:
    lines: s.Lines = []
    for line in body:
        match line:
            case s.Return(s.Const(step)) if jumps and step in small:
                lines += _joined(small[step], small, jumps - 1)
            case s.If():
                branches = (_joined(each, small, jumps) for each in (line.then, line.otherwise))
                lines.append(s.If(line.test, *branches))
            case _:
                lines.append(line)
    return lines
