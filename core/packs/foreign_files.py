"""Telling another program's YAML file, in a pack's folder, from one of the pack's own."""

import posixpath
import re
from functools import cached_property

from melthoen.core.diagnostics.errors import PackError
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import did_you_mean
from melthoen.core.packs import manifest
from melthoen.core.packs.files import is_yaml
from melthoen.core.packs.missing_packs import installed_sections
from melthoen.core.packs.sources import PackSource
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.grammar.positions import Source, Span

_WELL_KNOWN = re.compile(
    r"(_config|_quarto|_toc|appspec|appveyor|azure-pipelines|bitbucket-pipelines|buildspec"
    r"|cloudbuild|codecov|codemagic|crowdin|dependabot|docker-compose|lefthook|mkdocs|netlify"
    r"|openapi|pnpm|pubspec|readthedocs|serverless|snapcraft|taskfile)([._-].*)?\.ya?ml",
    re.IGNORECASE,
)


class ForeignFiles:
    """Judges the files of one pack, which is laid over `below`."""

    def __init__(self, pack: PackSource, below: Node, top_keys: tuple[str, ...]) -> None:
        self.pack, self.below = pack, below
        self.top_keys = set(top_keys).difference(manifest.KEYS)

    @cached_property
    def kinds(self) -> list[tuple[str, Node]]:
        files = (file for file in self.pack.files if is_yaml(file.name) and "kinds" in file.text)
        roots = [self.below, *filter(None, map(self._root, files))]
        return [pair for root in roots for pair in root.part("kinds").entries.items()]

    @cached_property
    def sections(self) -> set[str]:
        return self.top_keys.union(name for name, _ in self.kinds)

    def passes_over(self, file: Source, log: Log) -> bool:
        """Whether a file is not the pack's. Unless its name says whose it is, that is a warning."""
        if self.pack.shipped or file is self.pack.files[0]:
            return False
        root = self._root(file)
        if _WELL_KNOWN.fullmatch(posixpath.basename(file.name)):
            return root is None or root.is_list or not root.entries.keys() <= self.sections
        if root is None or root.is_scalar or not root.value or self._is_meant_for_us(root):
            return False
        message = "this file is passed over, since it has none of a pack's sections"
        hint = 'if it is yours, put its entries under a section, or declare one under "kinds"'
        log.warning(Span(file), message, hint)
        return True

    def _root(self, file: Source) -> Node | None:
        try:
            return parse(file, self.pack.id).root
        except PackError:
            return None

    def _is_meant_for_us(self, root: Node) -> bool:
        """Whether it has a section, or is mostly misspelt sections and records that lack one."""
        if root.is_list:
            return any(item.get("id") or self._is_record(item) for item in root.items)
        if root.entries.keys() & self.sections or root.get("pack") or root.get("scenario"):
            return True
        others = root.without(*manifest.KEYS).entries
        slips = sum(
            bool(did_you_mean(key, self.sections))
            or self._is_record(node)
            or key in installed_sections()
            for key, node in list(others.items())[:100]
        )
        return 2 * slips >= min(len(others), 100)

    def _is_record(self, node: Node) -> bool:
        fields = {field for _, kind in self.kinds for field in kind.part("fields").entries}
        return not node.entries.keys().isdisjoint({"extends", "look", *fields})
