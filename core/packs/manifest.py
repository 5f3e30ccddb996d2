"""The keys by which a pack names itself and says what it needs."""

import re
from dataclasses import dataclass

from melthoen.core.diagnostics.errors import refuse
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.packs import limits
from melthoen.core.packs.sources import PackSource
from melthoen.core.packs.yaml_nodes import Node, parse
from melthoen.grammar.positions import Source, Span

TEXTS = ("pack", "scenario", "version", "title", "description", "author", "licence")
KEYS = (*TEXTS, "language", "format", "requires", "after", "conflicts")


@dataclass(frozen=True)
class Need:
    """An entry of `requires`, `after` or `conflicts`."""

    id: str
    span: Span
    versions: str = ""

    def admits(self, version: str) -> bool:
        if not self.versions:
            return True
        from packaging.specifiers import InvalidSpecifier, SpecifierSet
        from packaging.version import InvalidVersion, Version

        try:
            return SpecifierSet(self.versions).contains(Version(version), prereleases=True)
        except InvalidSpecifier:
            hint = f'write it like "{self.id} >= 1.0" or "{self.id} >= 1.0, < 2"'
            refuse(self.span, f"{quoted(self.versions)} is not a range of versions", hint)
        except InvalidVersion:
            return False


@dataclass(frozen=True)
class Manifest:
    id: str
    span: Span
    is_scenario: bool = False
    version: str = ""
    language: int = 1
    requires: tuple[Need, ...] | None = None
    after: tuple[Need, ...] = ()
    conflicts: tuple[Need, ...] = ()
    title: str = ""
    description: str = ""
    author: str = ""
    licence: str = ""


def top_of(source: Source, what: str, example: str) -> Node:
    """The mapping that a file holds."""
    root = parse(source).root
    if root.is_null:
        refuse(Span(source), "the file is empty", f'{what} starts with a line such as "{example}"')
    if not root.is_mapping:
        hint = f'{what} is made of lines such as "{example}", with a space after the colon'
        refuse(root.span, f"this is not {what}", hint)
    return root


def is_id(text: str) -> bool:
    return bool(re.fullmatch(rf"\w[\w.-]{{0,{limits.ID_LENGTH - 1}}}", text))


def read_manifest(source: Source, default_id: str) -> Manifest:
    """Raises `PackError` for a fault, since what else to load then cannot be known."""
    root = top_of(source, "a pack", "pack: my_mod")
    check_version(root, "format", limits.FORMAT, "pack format")
    language = check_version(root, "language", limits.LANGUAGE, "rules language")
    for key in TEXTS:
        if (node := root.get(key)) and not node.is_scalar:
            refuse(node.key, f'"{key}" must be text', "put it in quotes")
    named = root.get("scenario") or root.get("pack")
    if named and root.get("scenario") and root.get("pack"):
        refuse(named.key, 'give "pack" or "scenario", not both', "a scenario is itself a pack")
    if named and not is_id(named.text):
        hint = 'use letters, digits and "_"; a longer name goes under "title"'
        refuse(named.span, f"{quoted(named.text)} cannot be the id of a pack", hint)
    return Manifest(
        named.text if named else default_id,
        named.span if named else root.span,
        "scenario" in root.entries,
        root.part("version").text,
        language,
        needs(root, "requires"),
        needs(root, "after") or (),
        needs(root, "conflicts") or (),
        *(root.part(key).text.strip() for key in ("title", "description", "author", "licence")),
    )


def manifest_of(pack: PackSource) -> Manifest:
    if pack.role == "pack":
        return read_manifest(pack.files[0], pack.id)
    return Manifest(pack.id, Span(next(pack.all_files())))


def check_version(root: Node, key: str, newest: int, what: str) -> int:
    node = root.get(key)
    if node is None:
        return 1
    if not re.fullmatch(r"0*[1-9][0-9]{0,5}(\.0)?", node.text[:20]):
        hint = f"it is the version of the {what}: write {key}: {newest}"
        refuse(node.span, f'"{key}" must be a whole number from 1', hint)
    version = int(node.text[:20].removesuffix(".0"))
    if version > newest:
        message = f"this needs version {version} of the {what}, and this engine reads {newest}"
        refuse(node.span, message, "install a newer Melthoen")
    return version


def needs(root: Node, key: str) -> tuple[Need, ...] | None:
    node = root.get(key)
    if node is None:
        return None
    found: list[Need] = []
    if len(node.items) > limits.PACKS:
        refuse(node.key, f"at most {limits.PACKS} packs can be loaded")
    for item in node.items:
        text = item.text.strip()
        id, versions = re.split(r"(?=[\s<>=!~,])|$", text, maxsplit=1)
        versions = re.sub(r"^(?=\d)|^=(?!=)", "==", versions.strip())
        if not text or len(text) > 200 or not (id or found):
            hint = f'write it like {key}: [first, "second >= 1.0"]'
            refuse(item.span, f'"{key}" must be a list of the ids of packs', hint)
        if not id:  # an unquoted "x >= 1, < 2" in brackets arrives in two pieces
            last = found.pop()
            found.append(Need(last.id, last.span, f"{last.versions},{versions}"))
        else:
            found.append(Need(id, item.span, versions))
    return tuple(found)
