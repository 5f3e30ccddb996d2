"""The files that are open, and what the checker last found in the packs that they belong to."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from melthoen.core.api import PackError, Problem, Source
from melthoen.core.api.catalogue import Catalogue
from melthoen.core.api.files import is_rules, is_yaml, parse_yaml
from melthoen.core.api.finding import pack_around, whole_pack
from melthoen.core.api.formulas import rules_parse
from melthoen.core.api.installed import engine_files
from melthoen.core.api.packs import DEFAULT_PACK, Checked, map_schema, pack_schema
from melthoen.core.api.vocabulary import Vocabulary
from melthoen.modding.checks import Findings, examine

_COMMON_KEYS = frozenset(
    """after author description format from language licence name rules source start
    tables tests title variables version""".split()  # noqa: SIM905
)
"""Keys of a pack that other tools' YAML has too."""


@dataclass(frozen=True)
class View:
    """One set of packs, checked, with the real path of each file by its name in messages."""

    checked: Checked
    paths: dict[str, str]

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(Catalogue(self.checked))

    def path_of(self, source: Source) -> str | None:
        return self.paths.get(source.name)


@dataclass
class Result:
    problems: tuple[Problem, ...]
    paths: dict[str, str]
    views: list[View]

    @classmethod
    def of(cls, findings: Findings) -> "Result":
        views = [View(one, engine_files() | dict(one.sources.paths)) for one in findings.loaded]
        return cls(findings.problems, findings.paths, views)

    def view(self, path: str) -> View | None:
        """The first set that holds a file. A test file is in none, and goes by its pack's."""
        holding = [view for view in self.views if path in view.paths.values()]
        return next(iter(holding or self.views), None)


@cache
def _default() -> Result:
    return Result.of(examine([DEFAULT_PACK], deep=False))


@cache
def _top_keys() -> frozenset[str]:
    content = _default().views[0].checked.content
    return frozenset([*pack_schema(content)["properties"], *map_schema(content)["properties"]])


def is_ours(path: str, text: str) -> bool:
    """Editors hand over every YAML file, and most have nothing to do with a game."""
    if not is_yaml(path):
        return is_rules(path)
    if os.path.basename(path).lower() in ("pack.yaml", "pack.yml"):
        return True
    if pack := pack_around(path):
        return not any(part.startswith(".") for part in Path(path).relative_to(pack).parts)
    keys = set(re.findall(r"^(\w[\w-]*) *:", text, re.MULTILINE))
    if keys & {"pack", "scenario"} or re.search(r"^rules: *\|", text, re.MULTILINE):
        return True
    known = keys & _top_keys()
    return bool(known - _COMMON_KEYS) and 2 * len(known) >= len(keys)


def _reads(path: str, text: str) -> bool:
    with suppress(PackError):
        return not is_yaml(path) or parse_yaml(Source(path, text)).root.is_mapping
    return False


def _parses(view: View) -> bool:
    return all(pack.shipped or rules_parse(pack) for pack in view.checked.content.packs)


@dataclass
class Workspace:
    texts: dict[str, str] = field(default_factory=dict)
    """The text of each open file of ours, by real path."""
    results: dict[str, Result] = field(default_factory=dict)
    """What is up to date, by subject: the pack, scenario or map that `check` would be given."""
    loaded: dict[str, Result] = field(default_factory=dict)
    """The last result of each subject whose YAML could be read."""
    parsed: dict[str, Result] = field(default_factory=dict)
    """The last result of each subject whose rules all parsed as well."""
    deep: set[str] = field(default_factory=set)
    """The files that were opened or saved, and wait for the slow part of `check`."""

    def subject(self, path: str) -> str:
        return DEFAULT_PACK if path in engine_files().values() else whole_pack(path, self.texts)

    def edit(self, path: str, text: str) -> None:
        if path in self.texts or is_ours(path, text):
            self.texts[path] = re.sub(r"\r\n?", "\n", text)
            self.deep.discard(path)
            self._forget(path)

    def saved(self, path: str) -> None:
        if path in self.texts:
            self.deep.add(path)
        self._forget(path)

    def close(self, path: str) -> None:
        if self.texts.pop(path, None) is not None:
            self.deep.discard(path)
            self._forget(path)

    def _forget(self, path: str) -> None:
        """Drop each result that a file bears on, or might: it may be what one could not find."""
        around = {path, pack_around(path)}
        for subject, result in list(self.results.items()):
            if subject in around or path in result.paths.values() or not result.views:
                del self.results[subject]

    def result(self, path: str) -> Result:
        subject = self.subject(path)
        if subject not in self.results:
            result = Result.of(examine([subject], overlay=self.texts, deep=False))
            self.results[subject] = result
            if result.views and (subject not in self.loaded or _reads(path, self.texts[path])):
                self.loaded[subject] = result
                if _parses(result.views[0]):
                    self.parsed[subject] = result
        return self.results[subject]

    def slow_check(self) -> Callable[[], None] | None:
        """The next full check that is due, for another thread to run, since it may take seconds.

        It completes the result that stands now, so it has no effect once a file has changed.
        """
        if not self.deep:
            return None
        path = min(self.deep)
        subject, result, texts = self.subject(path), self.result(path), dict(self.texts)
        self.deep = {other for other in self.deep if self.subject(other) != subject}

        def run() -> None:
            result.problems = examine([subject], overlay=texts).problems

        return run

    def last_parsed(self, path: str) -> View:
        return self.parsed.get(self.subject(path), _default()).view(path) or _default().views[0]

    def last_loaded(self, path: str) -> View:
        """The newest that is known without checking again, unless nothing ever was."""
        if self.subject(path) not in self.loaded:
            self.result(path)
        return self.loaded.get(self.subject(path), _default()).view(path) or _default().views[0]

    def view(self, path: str) -> View:
        """What is known now or, if that does not load, what was last known."""
        self.result(path)
        return self.last_loaded(path)

    def try_out(self, path: str, text: str) -> None:
        """Check a file as if it held another text, and keep nothing."""
        examine([self.subject(path)], overlay=self.texts | {path: text}, deep=False)

    def problems(self) -> dict[str, list[tuple[Problem, bool]]]:
        """Every problem by real path, and whether it stands in that file.

        One in no file on disk, such as in a zip, goes to the open file that led to it.
        """
        found: dict[str, dict[tuple[int, int, str], tuple[Problem, bool]]] = {}
        subjects = {self.subject(path): path for path in self.texts}
        for path in subjects.values():
            result = self.result(path)
            for problem in result.problems:
                span = problem.span
                real = result.paths.get(span.source.name) or os.path.realpath(span.source.name)
                placed = real in self.texts or os.path.isfile(real)
                key = span.line, span.column, problem.message
                found.setdefault(real if placed else path, {})[key] = problem, placed
        for kept in (self.results, self.loaded, self.parsed):
            for subject in kept.keys() - subjects.keys():
                del kept[subject]
        return {path: list(problems.values()) for path, problems in found.items()}
