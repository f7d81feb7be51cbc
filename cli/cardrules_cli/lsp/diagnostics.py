"""Draws problems, and their fixes, for an editor."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from lsprotocol import types as lsp

from cardrules.base.problems import Problem, Span, printable
from cardrules.editing.draft import Draft
from cardrules.editing.problem_places import shown_problems
from cardrules_cli.lsp.places import Places

_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}


def diagnostics(
    draft: Draft, places: Places, locate: Callable[[Span], lsp.Location]
) -> Iterator[tuple[Problem, lsp.Diagnostic]]:
    for problem, span, message, labels in shown_problems(draft):
        yield (
            problem,
            lsp.Diagnostic(
                places.range(span),
                f"{message}\nhelp: {printable(problem.help)}",
                _SEVERITIES[problem.severity],
                problem.code,
                source="cardrules",
                related_information=[
                    lsp.DiagnosticRelatedInformation(locate(label.span), printable(label.message))
                    for label in labels
                ],
            ),
        )


def quick_fix(uri: str, problem: Problem, diagnostic: lsp.Diagnostic) -> lsp.CodeAction:
    assert problem.fix is not None
    title = f"Change to `{problem.fix}`" if problem.fix else f"Delete `{problem.span.text}`"
    return lsp.CodeAction(
        printable(title),
        lsp.CodeActionKind.QuickFix,
        [diagnostic],
        is_preferred=True,
        edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(diagnostic.range, problem.fix)]}),
    )
