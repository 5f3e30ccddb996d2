"""The sentences that the program's own Python, templates and scripts mark for translation."""

import ast
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path

from jinja2 import Environment
from jinja2.ext import extract_from_ast

from melthoen.core.api import Source, Span
from melthoen.core.api.originals import FOLDER, Original, Originals

_MARKERS = ("tr", "trn", "trc", "marked")
_TEXT = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_IN_SCRIPT = re.compile(rf"\b(tr[nc]?)\(\s*{_TEXT}(?:,\s*{_TEXT})?")
"""Babel's own extractors miss a call that stands among another's arguments."""

Call = tuple[str, Sequence[str | None]]


def own_catalogue(language: str) -> Path:
    return _folder("melthoen") / FOLDER / f"{language}.po"


def _folder(package: str) -> Path:
    return Path(str(resources.files(package)))


def own_sentences() -> Originals:
    """They are placed by file alone, so that the catalogue changes only when they do."""
    found: Originals = {}
    for name, path in _source_files():
        for marker, texts in _calls(path):
            context, text, plural = (*[""] * (marker != "trc"), *texts, None, None)[:3]
            if context is None or not text:
                continue
            many = (plural or "") if marker == "trn" else ""
            place = Span(Source(name, ""), 0)
            first = found.setdefault((context, text), Original(context, text, place, ""))
            others = {*first.other_files, name} - {first.span.source.name}
            found[context, text] = first._replace(
                is_plural=first.is_plural or bool(many),
                plural=first.plural or many,
                other_files=tuple(sorted(others)),
            )
    return found


def _source_files() -> list[tuple[str, Path]]:
    found: dict[str, Path] = {}
    for prefix, root in (("core", _folder("melthoen.core")), ("melthoen", _folder("melthoen"))):
        for path in root.rglob("*"):
            if path.suffix in (".py", ".html", ".js") and path not in found.values():
                found[f"{prefix}/{path.relative_to(root).as_posix()}"] = path
    return sorted(found.items())


def _calls(path: Path) -> Iterator[Call]:
    code = path.read_text("utf-8")
    if path.suffix == ".js":
        for marker, *texts in _IN_SCRIPT.findall(re.sub(r"(?m)^\s*(/\*\*|\*|//).*", "", code)):
            yield marker, [ast.literal_eval(text) for text in texts if text]
    elif path.suffix == ".html":
        for _, marker, given in extract_from_ast(Environment().parse(code), _MARKERS):
            yield marker, given if isinstance(given, tuple) else [given]
    elif any(f"{marker}(" in code for marker in _MARKERS):
        calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            if isinstance(call.func, ast.Name) and call.func.id in _MARKERS:
                yield call.func.id, [_constant(argument) for argument in call.args]


def _constant(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
