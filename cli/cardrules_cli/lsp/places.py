"""Between our places and an editor's, which count from 0, and usually in UTF-16.

pygls splits lines at form feeds and the like, where neither we nor editors do, so its own
conversions are not used.
"""

from __future__ import annotations

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from cardrules.base.problems import Source, Span


class Places:
    def __init__(self, codec: PositionCodec) -> None:
        self._units = codec.client_num_units

    def range(self, span: Span) -> lsp.Range:
        start = self._position(span.source, span.line, span.column)
        return lsp.Range(start, self._position(span.source, span.end_line, span.end_column))

    def _position(self, source: Source, line: int, column: int) -> lsp.Position:
        before = "".join(source.lines[line - 1 : line])[: column - 1]
        return lsp.Position(line - 1, self._units(before))

    def cursor(self, source: Source, position: lsp.Position) -> Span:
        """A span of no width. A position past the end of its line is at that end."""
        line = min(position.line, len(source.lines) - 1)
        column, left = 1, position.character
        for character in source.lines[line]:
            if left <= 0:
                break
            column, left = column + 1, left - self._units(character)
        return source.at(line + 1, column, 0)
