"""Draws a completion for an editor."""

from __future__ import annotations

from lsprotocol import types as lsp

from cardrules.editing.completion import Completion

Icon = lsp.CompletionItemKind
_ICONS = {
    "action": Icon.Method,
    "built-in": Icon.Constant,
    "built-in move": Icon.Method,
    "card field": Icon.Field,
    "choice": Icon.Method,
    "deck column": Icon.Field,
    "define": Icon.Function,
    "file": Icon.Module,
    "function": Icon.Function,
    "keyword": Icon.Keyword,
    "option": Icon.Constant,
    "phase": Icon.Method,
    "word": Icon.EnumMember,
    "zone": Icon.Struct,
}


def completion_item(completion: Completion) -> lsp.CompletionItem:
    item = lsp.CompletionItem(
        completion.label,
        kind=_ICONS.get(completion.kind, Icon.Variable),
        detail=completion.detail or None,
        documentation=completion.about or None,
    )
    if completion.insertion:
        line, text = completion.insertion
        top = lsp.Position(line - 1, 0)
        item.additional_text_edits = [lsp.TextEdit(lsp.Range(top, top), text)]
    return item
