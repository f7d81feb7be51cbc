"""The base of both trees: the one that is parsed, and the checked one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, Self, dataclass_transform

from cardrules.base.problems import Span


@dataclass_transform(frozen_default=True)
class Node:
    """A frozen record whose first field is its span, which equality ignores.

    It stands in for `dataclass`, which would spend a fifth of the start-up time on these classes.
    """

    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        own = tuple(name for name in cls.__annotations__ if name not in cls.__match_args__)
        cls.__match_args__ += own  # type: ignore[misc]

    def __init__(self, *values: Any) -> None:
        self.__dict__.update(zip(self.__match_args__, values, strict=True))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node cannot be changed")

    def _values(self) -> list[Any]:
        return [self.__dict__[name] for name in self.__match_args__[1:]]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash((type(self), *self._values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._values()))})"

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(*(changes.get(name, self.__dict__[name]) for name in self.__match_args__))

    def children(self) -> list[Placed]:
        """Found once, since many passes walk one tree. The list is shared: do not change it."""
        found: list[Placed] | None = self.__dict__.get("_children")
        if found is None:
            found = []
            for value in self._values():
                if isinstance(value, Placed):
                    found.append(value)
                elif type(value) is tuple:
                    found += [item for item in value if isinstance(item, Placed)]
            self.__dict__["_children"] = found
        return found


class Placed(Node):
    span: Span


def walk(*roots: Placed) -> Iterator[Placed]:
    """Each node before its children, in the order they are written."""
    waiting = list(reversed(roots))
    while waiting:
        node = waiting.pop()
        yield node
        # Most nodes are walked many times, so the method is called only the first.
        children = node.__dict__.get("_children")
        if children or (children is None and (children := node.children())):
            waiting += children[::-1]
