"""A user's files: their names, their text, and YAML that remembers where each value stands."""

from collections.abc import Collection

from melthoen.core.diagnostics.errors import Problem
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs import files, limits
from melthoen.core.packs.encoding import decode_text
from melthoen.core.packs.files import (
    fold,
    has_manifest,
    is_rules,
    is_yaml,
    opening_comment,
    shown,
    stem,
)
from melthoen.core.packs.keys import check_keys
from melthoen.core.packs.map_rows import HOLE
from melthoen.core.packs.yaml_nodes import Document, Node
from melthoen.core.packs.yaml_nodes import parse as parse_yaml
from melthoen.grammar.positions import Span

__all__ = [
    "HOLE",
    "Document",
    "Node",
    "ProblemList",
    "decode_text",
    "existing_path",
    "fold",
    "has_manifest",
    "is_rules",
    "is_yaml",
    "limits",
    "opening_comment",
    "parse_yaml",
    "shown",
    "stem",
]


def existing_path(typed: str) -> str | None:
    """A path that the user typed, as it is really spelt, if it is there in some letter case."""
    return files.existing(typed, {})


class ProblemList:
    """The faults that a tool finds in a file, each once. Too many raise `PackError`."""

    def __init__(self) -> None:
        self._log = Log()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """By file and line."""
        return self._log.problems

    @property
    def errors(self) -> int:
        return self._log.errors

    def add(self, problem: Problem) -> None:
        self._log.add(problem)

    def error(self, span: Span, message: str, hint: str = "") -> None:
        self._log.error(span, message, hint)

    def check_keys(self, node: Node, known: Collection[str], owner: str) -> None:
        """Report each key of a mapping that is not known, as in: a step has no key "x"."""
        check_keys(self._log, node, known, owner)
