"""Answers an editor's messages."""

from __future__ import annotations

import asyncio
import gc
import os
import re
from functools import partial
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path, uri_scheme

from cardrules.base.problems import Problem, RulesError, Span
from cardrules.editing import meanings
from cardrules.editing.completion import completions
from cardrules.editing.draft import Draft
from cardrules.editing.hover import described, described_plainly
from cardrules.syntax.formatting import formatted
from cardrules_cli.lsp.completion import completion_item
from cardrules_cli.lsp.diagnostics import diagnostics, quick_fix
from cardrules_cli.lsp.outline import flattened, outline
from cardrules_cli.lsp.places import Places

# Long enough for edits that have queued up to be read, so that only the last is checked.
PAUSE_SECONDS = 0.002
# A full garbage collection takes longer than a check, so it waits until the typing stops.
IDLE_SECONDS = 2


class Server(LanguageServer):
    def __init__(self) -> None:
        # With whole texts, no edit depends on how pygls splits lines.
        whole = lsp.TextDocumentSyncKind.Full
        super().__init__("cardrules", version("cardrules"), text_document_sync_kind=whole)
        self.drafts: dict[str, Draft] = {}
        # Open files to be checked again, the most urgent last.
        self.stale: dict[str, None] = {}
        self._sweep: asyncio.TimerHandle | None = None

    @property
    def places(self) -> Places:
        return Places(self.workspace.position_codec)

    @property
    def texts(self) -> dict[str, str]:
        """Each open file's text, by its URI as the editor spells it, which pygls's keys are not."""
        documents = self.workspace.text_documents.values()
        return {each.uri: each.source.removeprefix("\ufeff") for each in documents}

    def open_paths(self) -> dict[Path, str]:
        return {path_of(uri): uri for uri in self.texts}

    def draft(self, uri: str) -> Draft:
        """The file as it is now. If that takes a new check, its problems are sent too."""
        document, texts = self.workspace.get_text_document(uri), self.texts
        earlier = self.drafts.get(uri)
        if earlier and earlier.typed == texts.get(uri) and uri not in self.stale:
            return earlier
        self.stale.pop(uri, None)
        # One file can be open under two names. Each is checked as its own tab shows it.
        unsaved = {path_of(each): texts[each] for each in sorted(texts, key=uri.__eq__)}
        draft = Draft(path_of(uri), unsaved, earlier)
        if uri in texts:
            self.drafts[uri] = draft
            shown = [diagnostic for _, diagnostic in self.diagnostics(draft)]
            self.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(uri, shown, document.version)
            )
        return draft

    def diagnostics(self, draft: Draft) -> list[tuple[Problem, lsp.Diagnostic]]:
        return list(diagnostics(draft, self.places, partial(self.locate, draft)))

    def locate(self, draft: Draft, span: Span) -> lsp.Location:
        path = draft.path_of(span.source)
        return lsp.Location(self.open_paths().get(path) or path.as_uri(), self.places.range(span))

    def at(self, uri: str, position: lsp.Position) -> tuple[Draft, Span]:
        draft = self.draft(uri)
        return draft, self.places.cursor(draft.source, position)

    async def changed(self, *uris: str) -> None:
        """Checks these files again, if they are open, and then every open one that reads them."""
        for uri in uris:
            path = path_of(uri)
            self.stale |= {each: None for each, draft in self.drafts.items() if draft.reads(path)}
            if uri in self.texts:
                self.stale.pop(uri, None)
                self.stale[uri] = None
        while self.stale:
            await asyncio.sleep(PAUSE_SECONDS)
            if self.stale:
                self.draft(next(reversed(self.stale)))
        if self._sweep:
            self._sweep.cancel()
        self._sweep = asyncio.get_running_loop().call_later(IDLE_SECONDS, gc.collect)


def path_of(uri: str) -> Path:
    """A file that has never been saved is given a name in the current folder."""
    # pygls would take `localhost` for a folder.
    local = re.sub("(?i)^file://localhost/", "file:///", uri)
    path = to_fs_path(local) if uri_scheme(uri) == "file" else None
    return Path(os.path.realpath(path or quote(uri, safe="")))


server = Server()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
async def opened(params: lsp.DidOpenTextDocumentParams) -> None:
    await server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
async def edited(params: lsp.DidChangeTextDocumentParams) -> None:
    await server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
async def saved(params: lsp.DidSaveTextDocumentParams) -> None:
    # Where the editor does not watch files, this is when a changed deck is noticed.
    await server.changed(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
async def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.drafts.pop(uri, None)
    server.stale.pop(uri, None)
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
    await server.changed(uri)


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
async def changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
    await server.changed(*(change.uri for change in params.changes))


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    found = completions(*server.at(params.text_document.uri, params.position))
    return list(map(completion_item, found))


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    found = meanings.under(*server.at(params.text_document.uri, params.position))
    if found is None:
        return None
    span, meaning = found
    can = server.client_capabilities.text_document
    formats = can.hover.content_format if can and can.hover else None
    if lsp.MarkupKind.Markdown in (formats or ()):
        text = lsp.MarkupContent(lsp.MarkupKind.Markdown, described(meaning))
    else:
        text = lsp.MarkupContent(lsp.MarkupKind.PlainText, described_plainly(meaning))
    return lsp.Hover(text, server.places.range(span))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    draft, cursor = server.at(params.text_document.uri, params.position)
    span = meanings.origin(draft, cursor)
    return span and server.locate(draft, span)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def symbols(
    params: lsp.DocumentSymbolParams,
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    uri = params.text_document.uri
    found = outline(server.draft(uri).tree, server.places)
    can = server.client_capabilities.text_document
    if can and can.document_symbol and can.document_symbol.hierarchical_document_symbol_support:
        return found
    return flattened(found, uri)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
def quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, asked = params.text_document.uri, params.range
    draft = server.draft(uri)
    return [
        quick_fix(uri, problem, shown)
        for problem, shown in server.diagnostics(draft)
        if problem.fix is not None
        and problem.span.source is draft.source
        and shown.range.start.line <= asked.end.line
        and shown.range.end.line >= asked.start.line
    ]


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    source = server.draft(params.text_document.uri).source
    try:
        text = formatted(source)
    except RulesError:
        return []
    whole = Span(source, 1, 1, len(source.lines), len(source.lines[-1]) + 1)
    return [] if text == source.text else [lsp.TextEdit(server.places.range(whole), text)]


def serve() -> None:
    gc.freeze()
    # Small, frequent collections keep every edit quick. Full ones still come unasked, after about
    # a thousand edits with no rest.
    gc.set_threshold(700, 10, 5_000)
    server.start_io()
