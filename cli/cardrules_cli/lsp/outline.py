"""A file's declarations, for an editor's outline."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types as lsp

from cardrules.base.problems import Span
from cardrules.check.merging import kind_of
from cardrules.syntax import nodes
from cardrules_cli.lsp.places import Places

Icon = lsp.SymbolKind
_ICONS = {
    "action": Icon.Method,
    "after": Icon.Event,
    "before": Icon.Event,
    "card field": Icon.Field,
    "choice": Icon.Enum,
    "define": Icon.Function,
    "effect": Icon.Event,
    "ending": Icon.Event,
    "example": Icon.Object,
    "examples": Icon.Object,
    "game": Icon.Module,
    "library": Icon.Module,
    "option": Icon.Constant,
    "phase": Icon.Function,
    "play": Icon.Function,
    "text": Icon.String,
    "table": Icon.Namespace,
    "tip": Icon.String,
    "track": Icon.Variable,
    "zone": Icon.Struct,
}


def outline(tree: nodes.RuleFile, places: Places) -> list[lsp.DocumentSymbol]:
    return [
        lsp.DocumentSymbol(
            # An editor refuses a whole outline that has one blank name.
            name.strip() or kind,
            _ICONS.get(kind, Icon.Property),
            places.range(line.span),
            places.range(span),
            kind,
        )
        for line in tree.declarations
        for name, kind, span in _entries(line)
    ]


def flattened(symbols: list[lsp.DocumentSymbol], uri: str) -> list[lsp.SymbolInformation]:
    """The protocol's older form, for an editor that has not asked for the newer."""
    return [
        lsp.SymbolInformation(lsp.Location(uri, symbol.range), symbol.name, symbol.kind)
        for symbol in symbols
    ]


def _entries(line: nodes.Declaration) -> Iterator[tuple[str, str, Span]]:
    match line:
        case nodes.Replace():
            yield from _entries(line.part)
        case nodes.CardFields():
            for field in line.fields:
                yield from _entries(field)
        case nodes.Part():
            yield line.name.text, kind_of(line), line.name.span
        case nodes.Hook():
            yield f"{line.moment} {line.name.text}", line.moment, line.name.span
        case nodes.Title():
            yield line.title.text, "library" if line.library else "game", line.title.span
        case nodes.Texts():
            yield line.language.text, "text", line.language.span
        case nodes.Tip():
            yield f"tip {line.action.text}", "tip", line.action.span
        case nodes.Table():
            yield "table", "table", line.span.source.at(line.span.line, 1, len("table"))
        case nodes.ExampleTable():
            yield "examples", "examples", line.span.source.at(line.span.line, 1, len("examples"))
        case nodes.Example():
            yield line.title.text, "example", line.title.span
