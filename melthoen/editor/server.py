"""The protocol: messages in and out, and columns in the units that the editor counts."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.metadata import version
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from melthoen.core.errors import Problem
from melthoen.editor.workspace import Workspace
from melthoen.grammar.positions import Span

PAUSE = 0.25
"""Seconds without typing before the packs are checked."""

_FEATURES: list[tuple[str, Any, Callable[..., Any]]] = []


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls would apply an edit by Python's line ends, which are not an editor's.
        super().__init__("melthoen", version("melthoen"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self.uris: dict[str, str] = {}
        """How the editor spells each real path that it has opened."""
        self.published: dict[str, list[lsp.Diagnostic]] = {}
        self.edited: set[str] = set()
        self.timer: asyncio.TimerHandle | None = None
        for method, options, handler in _FEATURES:
            self.feature(method, options)(handler)

    def uri(self, path: str) -> str:
        return self.uris.get(path) or from_fs_path(path) or path

    def units(self, text: str) -> int:
        return self.workspace.position_codec.client_num_units(text)

    def stretch(self, text: str, line: int, start: int, end: int) -> lsp.Range:
        """Part of a line whose text is given. All count from 0."""
        return lsp.Range(*(lsp.Position(line, self.units(text[:at])) for at in (start, end)))

    def range(self, span: Span) -> lsp.Range:
        start = max(0, span.column - 1)
        return self.stretch(span.line_text, max(0, span.line - 1), start, start + span.length)

    def take(self, uri: str, text: str) -> str:
        if path := _path(uri):
            self.uris[path] = uri
            self.files.edit(path, text)
            if path in self.files.texts:
                self.edited.add(uri)
                self.check_soon()
        return path

    def check_soon(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_later(PAUSE, self.publish)

    def publish(self) -> None:
        now = {
            self.uri(path): [self.diagnostic(*each) for each in problems]
            for path, problems in self.files.problems().items()
        }
        for uri in sorted({*self.published, *now, *self.edited}):
            if uri in self.edited or now.get(uri) != self.published.get(uri):
                found = lsp.PublishDiagnosticsParams(uri, now.get(uri, []))
                self.text_document_publish_diagnostics(found)
        self.published, self.edited = now, set()

    def diagnostic(self, problem: Problem, placed: bool) -> lsp.Diagnostic:
        message = "\n".join(filter(None, [problem.message, problem.hint]))
        return lsp.Diagnostic(
            range=self.range(problem.span) if placed else self.stretch("", 0, 0, 0),
            message=message if placed else f"{problem.span}: {message}",
            severity=lsp.DiagnosticSeverity[problem.severity.title()],
            source="melthoen",
        )


def serve() -> None:
    if sys.stdin.isatty():
        print("This waits for an editor: see docs/editors.md. Ctrl+D ends it.", file=sys.stderr)
    wire = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # a plugin that prints would garble the messages
        Server().start_io(sys.stdin.buffer, wire)


def _path(uri: str) -> str:
    """The real path, or "" for a text that is no file."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else ""


def _on(method: str, options: Any = None) -> Callable[[Callable[..., Any]], None]:
    return lambda handler: _FEATURES.append((method, options, handler))


@_on(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    if path := ls.take(params.text_document.uri, params.text_document.text):
        ls.files.saved(path)


@_on(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.take(uri, ls.workspace.get_text_document(uri).source)


@_on(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    if path := _path(params.text_document.uri):
        ls.files.results.clear()  # not every editor tells of changes that others made on disk
        ls.files.saved(path)
        ls.check_soon()


@_on(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.files.close(_path(params.text_document.uri))
    ls.check_soon()


@_on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    for path in filter(None, (_path(change.uri) for change in params.changes)):
        ls.files.saved(path)
    ls.check_soon()
