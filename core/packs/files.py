"""Reading the files of a folder or a zip, the same on every system and never outside it."""

import json
import os
import posixpath
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from melthoen.core.diagnostics.errors import PackError, Problem, refuse
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits
from melthoen.core.packs.encoding import decode_text, tidy_text
from melthoen.core.packs.zip_names import names_in
from melthoen.grammar.positions import Source, Span

if TYPE_CHECKING:
    from zipfile import ZipInfo

YAML = (".yaml", ".yml")
MANIFESTS = ("pack.yaml", "pack.yml")
_TILESETS = (".tsx", ".tsj", ".tx", ".tj", ".json")
_JUNK = re.compile(r"^[.#~]|~$|^__(macosx|pycache__)$|\.schema\.json$", re.IGNORECASE)

Overlay = Mapping[str, str]
"""Unsaved text, by real path."""


def fold(name: str) -> str:
    return composed(name).casefold()


def composed(name: str) -> str:
    """A file's name as a pack's text would have it. macOS keeps accents apart from letters."""
    return unicodedata.normalize("NFC", shown(name))


def is_yaml(name: str) -> bool:
    return name.lower().endswith(YAML)


def is_rules(name: str) -> bool:
    return name.lower().endswith(".rules")


def stem(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0]


def opening_comment(text: str) -> str:
    """What the comment at the top of a file says, on one line."""
    comment = re.match(r"(?:#.*\n)*", text)
    return " ".join(line.lstrip("# ") for line in (comment[0] if comment else "").splitlines())


def shown(path: str) -> str:
    """A path as text that any output can carry, whatever the locale made of its bytes."""
    try:
        return os.fsencode(path).decode("utf-8", "replace")
    except UnicodeEncodeError:  # part of it is real text, which the locale has no bytes for
        return path.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


class Store(ABC):
    """Files under one root. Paths within it use "/", and messages put `prefix` before them."""

    prefix: str
    odd_names = ""
    """Why a file may not be found under its name."""

    @abstractmethod
    def _names(self, folder: str) -> Mapping[str, bool]:
        """What a folder holds, and whether each is a folder."""

    @abstractmethod
    def _read(self, path: str, most: int) -> bytes: ...

    def real(self, path: str) -> str | None:
        return None

    def on_disk(self, path: str) -> str | None:
        """The real path of the file, or of the zip that holds it."""
        return self.real(path)

    def unsaved(self, path: str) -> str | None:
        return None

    def name(self, path: str) -> str:
        return shown(self.prefix + path)

    def names(self, folder: str = "") -> dict[str, bool]:
        """The same, in a fixed order and without hidden files and editors' leavings."""
        found = self._names(folder)
        kept = [name for name in found if not _JUNK.search(name)]
        return {name: found[name] for name in sorted(kept, key=lambda name: (fold(name), name))}

    def find(self, path: str) -> str | None:
        """The path of a file or folder as it is really spelt, in whatever letter case."""
        at = ""
        for part in path.split("/"):
            names = self._names(at)
            if part not in names:
                wanted = fold(part)
                part = min((name for name in names if fold(name) == wanted), default="")
                if not part:
                    return None
            at = posixpath.join(at, part)
        return at

    def follow(self, folder: str, reference: str, where: Span | str) -> str:
        """The file that a pack names, starting from one of its folders."""
        path = posixpath.normpath(posixpath.join(folder, reference.replace("\\", "/")))
        if re.match(r"/|\.\.(/|$)", path) or re.match("[A-Za-z]:", reference):
            hint = "copy the file into the pack's folder, and give its path from there"
            refuse(where, f"{quoted(reference)} is outside the pack", hint)
        if (found := self.find(path)) is None:
            parent = self.find(posixpath.dirname(path)) or ""
            hint = nearest(posixpath.basename(path), self.names(parent))
            if twin := self._elsewhere(posixpath.basename(path)):
                hint = f"did you mean {quoted(posixpath.relpath('/' + twin, '/' + folder))}?"
            hint = self.odd_names * (not path.isascii()) or hint * hint.startswith("did")
            refuse(where, f"there is no file {quoted(reference)}", hint)
        return found

    def _elsewhere(self, name: str) -> str | None:
        """A file of that name in one of a pack's usual folders."""
        folders = ("scenarios", "scenarios/mods", "maps")
        return next(filter(None, (self.find(f"{folder}/{name}") for folder in folders)), None)

    def walk(self, skip: tuple[str, ...] = ()) -> Iterator[str]:
        """Every YAML and rules file, less the top folders in `skip`."""
        waiting, count = [""], 0
        while waiting:
            folder = waiting.pop()
            seen: dict[str, str] = {}
            for name, is_folder in self.names(folder).items():
                path, count = posixpath.join(folder, name), count + 1
                if count > limits.FILES or path.count("/") > limits.NESTING:
                    message = f"a pack may hold {limits.FILES:,} files, {limits.NESTING} deep"
                    refuse(self.name(path), message)
                if not (is_folder or is_yaml(name) or is_rules(name)) or fold(path) in skip:
                    continue
                if (twin := seen.setdefault(fold(name), name)) != name:
                    raise PackError([self._twins(path, twin)])
                if is_folder:
                    waiting.append(path)
                else:
                    yield path

    def case_twins(self) -> Iterator[Problem]:
        """Names of any sort that would be one name on Windows or macOS."""
        folders = [""]
        for folder in islice(folders, limits.FILES):
            seen: dict[str, str] = {}
            with suppress(PackError):  # one that cannot be read is reported if it is needed
                for name, is_folder in self.names(folder).items():
                    path = posixpath.join(folder, name)
                    folders += [path] * is_folder
                    if (twin := seen.setdefault(fold(name), name)) != name:
                        yield self._twins(path, twin)

    def _twins(self, path: str, twin: str) -> Problem:
        other = self.name(posixpath.join(posixpath.dirname(path), twin))
        message = f'this name and "{other}" differ only in letter case'
        hint = "Windows and macOS cannot hold both: rename one"
        return Problem(Span(Source(self.name(path), "")), message, hint)

    def read(self, path: str, most: int = limits.FILE_BYTES) -> bytes:
        text = self.unsaved(path)
        data = self._read(path, most + 1) if text is None else text.encode("utf-8", "replace")
        if len(data) > most:
            refuse(self.name(path), f"the file is over {most // 1_000_000} MB, which is the limit")
        return data

    def read_tileset(self, folder: str, reference: str) -> bytes | None:
        """A tileset or template outside the store, which only a map in no pack may name."""
        root, relative = self.real(folder), reference.replace("\\", "/")
        if not root or os.path.isabs(relative) or not relative.lower().endswith(_TILESETS):
            return None
        path = existing(os.path.normpath(os.path.join(root, relative)), {})
        if path is None or Path(path).is_relative_to(root):
            return None
        outer, name = os.path.split(path)
        prefix = posixpath.dirname(self.name(posixpath.join(folder, relative))) + "/"
        return Folder(outer, prefix).read(name, limits.FOREIGN_MAP_BYTES)

    def source(self, path: str) -> Source:
        name = self.name(path)
        return Source(name, decode_text(self.read(path), name))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """The listing tells, except of a link. Asking the disk again is slow on Windows."""
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


class Folder(Store):
    def __init__(self, root: str | Path, prefix: str, overlay: Overlay | None = None) -> None:
        self.root, self.prefix = os.path.realpath(root), prefix
        self.overlay = overlay or {}
        self.trusted: set[str] = set()
        """Files that the user named, which may be links to anywhere."""
        self._listed: dict[str, dict[str, bool]] = {}

    def real(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.root, path))

    def unsaved(self, path: str) -> str | None:
        return self.overlay.get(self.real(path)) if self.overlay else None

    def _inside(self, path: str) -> str:
        real = self.real(path)
        if path not in self.trusted and not Path(real).is_relative_to(self.root):
            message = "this is a link to something outside the pack"
            refuse(self.name(path), message, "put a copy in its place")
        return real

    def _names(self, folder: str) -> Mapping[str, bool]:
        if folder not in self._listed:
            real = self._inside(folder)
            try:
                with os.scandir(real) as entries:
                    names = {entry.name: _is_folder(entry) for entry in entries}
            except (NotADirectoryError, FileNotFoundError):
                names = {}
            except OSError as error:
                refuse(self.name(folder), f"the folder cannot be read: {error.strerror}")
            unsaved = (os.path.split(path) for path in self.overlay)
            self._listed[folder] = {name: False for at, name in unsaved if at == real} | names
        return self._listed[folder]

    def _read(self, path: str, most: int) -> bytes:
        real = self._inside(path)
        if not os.path.isfile(real):
            refuse(self.name(path), "this is not an ordinary file")
        try:
            with open(real, "rb") as file:
                return file.read(most)
        except OSError as error:
            refuse(self.name(path), f"the file cannot be read: {error.strerror}")


class Archive(Store):
    """A zip, read in memory. Outer folders that hold nothing but the pack are passed over."""

    def __init__(self, data: bytes, name: str, real: str | None = None) -> None:
        import io
        import zipfile

        self._real = real
        if data.count(b"PK\1\2") > 4 * limits.FILES:
            refuse(name, f"a zip may hold {limits.FILES:,} files")
        try:
            self.zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception:  # zipfile has no one error for a damaged archive
            refuse(name, "this is not a zip file, or it is damaged", "download or zip it again")
        self.files: dict[str, zipfile.ZipInfo] = {}
        self.folders: dict[str, dict[str, bool]] = {}
        if len(self.zip.infolist()) > limits.FILES:
            refuse(name, f"a zip may hold {limits.FILES:,} files")
        self.prefix = name + "/"
        paths, in_code_page = names_in(self.zip.infolist(), self._text_inside)
        if in_code_page:
            self.odd_names = (
                "this zip does not say how the letters of its file names are encoded; "
                "make it with: melthoen pack"
            )
        for entry, path in zip(self.zip.infolist(), paths, strict=True):
            parts = [part for part in path.split("/") if part not in ("", ".")]
            if ".." in parts or re.match("/|[A-Za-z]:", path) or len(parts) > limits.NESTING:
                refuse(name, f"the zip's entry {quoted(path)} leads outside it or too deep")
            if parts and not path.endswith("/"):
                if self.files.setdefault("/".join(parts), entry) is not entry:
                    refuse(name, f"the zip holds {quoted(path)} twice")
                for depth, part in enumerate(parts):
                    folder = self.folders.setdefault("/".join(parts[:depth]), {})
                    folder[part] = depth < len(parts) - 1
        self.outer = ""
        while True:
            names = self.names()
            folders = [name for name in names if names[name]]
            if len(folders) != 1 or any(map(is_yaml, names)):
                break
            self.outer += folders[0] + "/"
        self.prefix = f"{name}/{self.outer}"

    def _text_inside(self) -> str:
        texts, room = [], limits.TOTAL_BYTES
        for entry in self.zip.infolist():
            if room > 0 and entry.filename.lower().endswith((*YAML, ".tmx", ".tmj")):
                with suppress(PackError):
                    room -= len(data := self._unzip(entry, entry.filename, room))
                    texts.append(decode_text(data, ""))
        return "\n".join(texts)

    def on_disk(self, path: str) -> str | None:
        return self._real

    def _names(self, folder: str) -> Mapping[str, bool]:
        return self.folders.get((self.outer + folder).rstrip("/"), {})

    def _read(self, path: str, most: int) -> bytes:
        return self._unzip(self.files.get(self.outer + path), path, most)

    def _unzip(self, entry: "ZipInfo | None", path: str, most: int) -> bytes:
        if entry is None or entry.external_attr >> 28 == 0o12:
            refuse(self.name(path), "this is a folder or a link, not an ordinary file")
        if entry.flag_bits & 1:
            refuse(self.name(path), "the zip needs a password", "zip it again without one")
        if entry.compress_type not in (0, 8):  # the others unpack without bound in one step
            hint = 'zip it again with the ordinary method, "deflate"'
            refuse(self.name(path), "the zip uses an unusual compression", hint)
        try:
            with self.zip.open(entry) as file:
                return file.read(most)
        except Exception:
            refuse(self.name(path), "the zip is damaged here", "download or zip it again")


@dataclass(frozen=True)
class Place:
    """A pack, scenario or map: one file of a store or, with no `path`, the whole of it."""

    store: Store
    path: str = ""
    shipped: bool = False

    @property
    def name(self) -> str:
        return self.store.name(self.path).rstrip("/") or "."

    @property
    def manifest(self) -> str | None:
        """The path of the `pack.yaml` of the pack that it is or lies in."""
        return next(filter(None, map(self.store.find, MANIFESTS)), None)

    def members(self, folder: str) -> "dict[str, Place]":
        """The scenarios or maps that a whole pack carries, by id."""
        found = None if self.path else self.store.find(folder)
        if found is None:
            return {}
        return {
            composed(stem(name)): Place(self.store, f"{found}/{name}", self.shipped)
            for name, is_folder in self.store.names(found).items()
            if not is_folder
            and (is_yaml(name) or (folder == "maps" and self._is_drawn_map(f"{found}/{name}")))
        }

    def _is_drawn_map(self, path: str) -> bool:
        """A `.json` may be a tileset, a template or another program's. A damaged one is a map."""
        if not path.lower().endswith(".json"):
            return is_foreign_map(path)
        try:
            top = json.loads(decode_text(self.store.read(path, limits.FOREIGN_MAP_BYTES), path))
        except (PackError, ValueError, RecursionError):
            return True
        return isinstance(top, dict) and (top.get("type") == "map" or "layers" in top)


def is_foreign_map(name: str) -> bool:
    return name.lower().endswith((".tmx", ".tmj", ".json"))


def has_manifest(folder: str | Path) -> bool:
    try:
        return any(fold(name) in MANIFESTS for name in os.listdir(folder))
    except OSError:
        return False


def existing(path: str, overlay: Overlay) -> str | None:
    """A path that the user typed, if it leads anywhere in some letter case."""
    if not path or "\0" in path:
        return None
    if os.path.exists(path) or os.path.realpath(path) in overlay:
        return path
    folder, name = os.path.split(path.rstrip("/"))
    if not name or (folder and not (folder := existing(folder, overlay) or "")):
        return None
    try:
        names = [found for found in os.listdir(folder or ".") if fold(found) == fold(name)]
    except OSError:
        return None
    return os.path.join(folder, min(names)) if names else None


def place_of(path: str, overlay: Overlay, label: str | None = None) -> Place:
    """What a path leads to. Messages name an installed thing from its `label` on."""
    shipped = label is not None
    typed = (path if label is None else label).replace(os.sep, "/")
    if os.path.isdir(path):
        return Place(Folder(path, typed.rstrip("/") + "/", overlay), "", shipped)
    folder, name = os.path.split(os.path.abspath(path))
    prefix = typed.removesuffix(name)
    if fold(name) in MANIFESTS:
        return Place(Folder(folder, prefix, overlay), "", shipped)
    outer, inner = os.path.split(folder)
    if fold(inner) in ("scenarios", "maps") and has_manifest(outer):
        folder, name = outer, f"{inner}/{name}"
        prefix = typed.removesuffix(name) if typed.endswith(name) else prefix + "../"
    store = Folder(folder, prefix, overlay)
    store.trusted.add(name)
    if name.lower().endswith(".zip"):
        archive = Archive(store.read(name, limits.ZIP_BYTES), shown(typed), store.real(name))
        return Place(archive, "", shipped)
    return Place(store, name, shipped)


def text_source(name: str, text: str) -> Source:
    """A file that exists only in memory."""
    if len(text) > limits.FILE_BYTES:
        refuse(name, f"the text is over {limits.FILE_BYTES // 1_000_000} MB, which is the limit")
    return Source(name, tidy_text(text, name))
