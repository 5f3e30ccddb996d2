"""The protocol: messages in and out, and columns in the units that the editor counts."""

import asyncio
import os
import sys
import threading
from bisect import bisect_right
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from melthoen.core.api import VERSION, Problem, Span
from melthoen.language_server.completion import complete
from melthoen.language_server.file_parts import line_starts
from melthoen.language_server.hover import hover
from melthoen.language_server.meanings import COLOURS, Meanings, Word, colour_of, definition
from melthoen.language_server.workspace import Workspace

PAUSE = 0.25
"""Seconds without typing before the packs are checked."""

_ICONS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "class": lsp.CompletionItemKind.Class,
    "function": lsp.CompletionItemKind.Function,
    "method": lsp.CompletionItemKind.Method,
    "event": lsp.CompletionItemKind.Event,
    "type": lsp.CompletionItemKind.Struct,
    "property": lsp.CompletionItemKind.Field,
    "variable": lsp.CompletionItemKind.Constant,
    "parameter": lsp.CompletionItemKind.Variable,
    "namespace": lsp.CompletionItemKind.Module,
}
_FEATURES: list[tuple[str, Any, Callable[..., Any]]] = []


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls would apply an edit by Python's line ends, which are not an editor's.
        super().__init__("melthoen", VERSION, lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self.uris: dict[str, str] = {}
        """How the editor spells each real path that it has opened."""
        self.published: dict[str, list[lsp.Diagnostic]] = {}
        self.edited: set[str] = set()
        self.checking = False
        self.is_shut_down = False
        self.status = 0
        self.timer: asyncio.TimerHandle | None = None
        for method, options, handler in _FEATURES:
            self.feature(method, options)(handler)

    def uri(self, path: str) -> str:
        return self.uris.get(path) or from_fs_path(path) or path

    def units(self, text: str) -> int:
        return int(self.workspace.position_codec.client_num_units(text))

    def stretch(self, text: str, line: int, start: int, end: int) -> lsp.Range:
        """Part of a line whose text is given. All count from 0."""
        return lsp.Range(*(lsp.Position(line, self.units(text[:at])) for at in (start, end)))

    def range(self, span: Span) -> lsp.Range:
        start = max(0, span.column - 1)
        return self.stretch(span.line_text, max(0, span.line - 1), start, start + span.length)

    def cursor(self, uri: str, position: lsp.Position) -> tuple[str, int] | None:
        """The file and the offset in it, if the file is one of ours."""
        text = self.files.texts.get(path := _path(uri))
        if text is None or position.line >= len(starts := line_starts(text)):
            return None
        at, left = starts[position.line], position.character
        while left > 0 and text[at : at + 1] not in ("", "\n"):
            at, left = at + 1, left - self.units(text[at])
        return path, at

    def word(self, uri: str, position: lsp.Position) -> Word | None:
        found = self.cursor(uri, position)
        return Meanings(self.files, found[0]).at(found[1]) if found else None

    def between(self, path: str, line: int, start: int, end: int) -> lsp.Range:
        """Part of a line, given by offsets in the file."""
        text = self.files.texts[path]
        margin = text.rfind("\n", 0, start) + 1
        return self.stretch(text[margin:end], line, start - margin, end - margin)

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
        if self.is_shut_down:
            return
        now = {
            self.uri(path): [self.diagnostic(*each) for each in problems]
            for path, problems in self.files.problems().items()
        }
        for uri in sorted({*self.published, *now, *self.edited}):
            if uri in self.edited or now.get(uri) != self.published.get(uri):
                found = lsp.PublishDiagnosticsParams(uri, now.get(uri, []))
                self.text_document_publish_diagnostics(found)
        self.published, self.edited = now, set()
        if not self.checking and (check := self.files.slow_check()):
            self.checking, loop = True, asyncio.get_running_loop()
            threading.Thread(target=self._run_aside, args=(check, loop), daemon=True).start()

    def _run_aside(self, check: Callable[[], None], loop: asyncio.AbstractEventLoop) -> None:
        try:
            check()
        finally:
            self.checking = False
            with suppress(RuntimeError):  # the editor has gone
                loop.call_soon_threadsafe(self.check_soon)

    def diagnostic(self, problem: Problem, placed: bool) -> lsp.Diagnostic:
        message = "\n".join(filter(None, [problem.message, problem.hint]))
        return lsp.Diagnostic(
            range=self.range(problem.span) if placed else self.stretch("", 0, 0, 0),
            message=message if placed else f"{problem.span}: {message}",
            severity=lsp.DiagnosticSeverity[problem.severity.title()],
            source="melthoen",
        )


def serve() -> int:
    """Gives the exit status."""
    if sys.stdin.isatty():
        keys = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        print(f"This waits for an editor: see docs/editors.md. {keys} ends it.", file=sys.stderr)
    server = Server()
    with (
        suppress(OSError),  # the editor has gone
        open(sys.stdout.fileno(), "wb", closefd=False) as wire,  # pygls closes what it is given
        redirect_stdout(sys.stderr),  # a plugin that prints would garble the messages
    ):
        server.start_io(sys.stdin.buffer, wire)
    return server.status


def _path(uri: str) -> str:
    """The real path, or "" for a text that is no file."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else ""


def _on(method: str, options: Any = None) -> Callable[[Callable[..., Any]], None]:
    return lambda handler: _FEATURES.append((method, options, handler))


@_on(lsp.SHUTDOWN)
def _shut_down(ls: Server, params: None) -> None:
    ls.is_shut_down = True


@_on(lsp.EXIT)
def _exit(ls: Server, params: None) -> None:
    ls.status = 0 if ls.is_shut_down else 1  # as the protocol asks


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


@_on(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    if not (found := ls.cursor(params.text_document.uri, params.position)):
        return []
    path, at = found
    start, names = complete(ls.files, path, at)
    typed = ls.between(path, params.position.line, start, at)
    vocabulary = ls.files.last_loaded(path).vocabulary
    return [
        lsp.CompletionItem(
            label=name.text,
            kind=_ICONS.get(colour_of(name), lsp.CompletionItemKind.EnumMember),
            detail=vocabulary.summary(name),
            documentation=name.description or None,
            sort_text=f"{place:05}",
            text_edit=lsp.TextEdit(typed, name.text),
        )
        for place, name in enumerate(names)
    ]


@_on(lsp.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    uri, line = params.text_document.uri, params.position.line
    if not (word := ls.word(uri, params.position)):
        return None
    place = ls.between(_path(uri), line, word.start, word.start + len(word.text))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, hover(word)), place)


@_on(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    uri, line = params.text_document.uri, params.position.line
    word = ls.word(uri, params.position)
    found = definition(word, _path(uri), line + 1) if word else None
    return lsp.Location(ls.uri(found[0]), ls.range(found[1])) if found else None


@_on(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend([*COLOURS], []))
def _colours(ls: Server, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    path = _path(params.text_document.uri)
    if path not in ls.files.texts:
        return lsp.SemanticTokens([])
    text, data = ls.files.texts[path], []
    starts, last_line, last_column = line_starts(text), 0, 0
    for word in Meanings(ls.files, path).words():
        if word.scalar and word.name.kind in ("key", "keyword"):
            continue  # these are plain YAML, which the editor colours
        line = bisect_right(starts, word.start) - 1
        column = ls.units(text[starts[line] : word.start])
        step = column - last_column if line == last_line else column
        colour = COLOURS.index(colour_of(word.name))
        data += [line - last_line, step, ls.units(word.text), colour, 0]
        last_line, last_column = line, column
    return lsp.SemanticTokens(data)
