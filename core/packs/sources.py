"""The text of a set of packs: all that loading needs, and what a save carries."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from melthoen.core.diagnostics.errors import MelthoenError, Problem
from melthoen.core.packs import limits, plugins
from melthoen.grammar.positions import Source

ENGINE = "engine"
"""The id of the engine's own pack."""

NAMESAKE = ".scenario"
"""What follows the id of a scenario, among packs, when a pack that it requires has that id too."""

Role = Literal["pack", "map", "setting", "campaign"]


@dataclass(frozen=True)
class MapSource:
    """A map file as YAML. `converted` says that it was in another format."""

    file: Source
    converted: bool = False
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """What the conversion could not use. A save leaves these out."""


@dataclass(frozen=True)
class TranslationFile:
    language: str
    source: Source
    faults: tuple[Problem, ...] = ()
    """Why it could not be read."""


@dataclass(frozen=True)
class PackSource:
    """One pack. So are a lone map, a `--set` and a campaign's index, each with its `role`."""

    id: str
    files: tuple[Source, ...]
    """The one that names the pack, and then the others in order of name."""
    requires: tuple[str, ...] = ()
    """The ids of all that it needs, whether it says so, its map does or that is the default."""
    maps: tuple[MapSource, ...] = ()
    """The map file that it names, then the one which that is `from`, and so on."""
    shipped: bool = False
    role: Role = "pack"
    translations: tuple[TranslationFile, ...] = field(default=(), compare=False, repr=False)
    """Its `.po` files, which are no part of what makes two packs the same. Those of a shipped
    pack are found by its id when they are wanted, unless they reword it in English."""

    def all_files(self) -> Iterator[Source]:
        yield from self.files
        yield from (map.file for map in self.maps)


@dataclass(frozen=True)
class Sources:
    """Packs in load order, without the engine's own, and the names of the plugins they need."""

    packs: tuple[PackSource, ...] = ()
    plugins: tuple[str, ...] = ()
    paths: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The real path of each file on disk, by its name in messages. A save leaves this out."""
    files_read: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """Those paths, and those of the zips, Tiled maps and tilesets that were read."""

    def observers(self) -> tuple[Callable[[Any], None], ...]:
        """What the active plugins want to be given each event."""
        return plugins.observers(self.plugins)

    def bots(self) -> dict[str, Callable[..., Any]]:
        """The bot factories of the active plugins, by name."""
        return plugins.bots(self.plugins)

    def to_json(self) -> dict[str, Any]:
        def file(source: Source) -> dict[str, Any]:
            return {"name": source.name, "text": source.text}

        packs = [
            {
                "id": pack.id,
                "role": pack.role,
                "shipped": pack.shipped,
                "requires": list(pack.requires),
                "files": [file(source) for source in pack.files],
                "maps": [file(map.file) | {"converted": map.converted} for map in pack.maps],
            }
            for pack in self.packs
        ]
        return {"packs": packs, "plugins": list(self.plugins)}

    @classmethod
    def from_json(cls, data: object) -> "Sources":
        """The reverse of `to_json`. Raises `MelthoenError` for anything else."""
        packs = tuple(map(_pack, _member(data, "packs", list, limits.PACKS)))
        ids = [ENGINE, *(pack.id for pack in packs)]
        if len(set(ids)) < len(ids):
            raise _damaged("two packs have the same id")
        if sum(len(file.text) for pack in packs for file in pack.all_files()) > limits.TOTAL_BYTES:
            raise _damaged(f"they are over {limits.TOTAL_BYTES // 1_000_000} MB, the limit")
        return cls(packs, _names(data, "plugins"))

    def translations_as_json(self) -> dict[str, Any]:
        """By pack. They are kept apart from `to_json`, by which packs are matched."""
        return {
            pack.id: [
                {"language": file.language, "name": file.source.name, "text": file.source.text}
                for file in pack.translations
            ]
            for pack in self.packs
            if pack.translations
        }

    def with_translations(self, data: object) -> "Sources":
        """The reverse of `translations_as_json`. With `{}`, the packs have none."""

        def files(id: str) -> Iterator[TranslationFile]:
            if isinstance(data, dict) and id not in data:
                return
            for file in _member(data, id, list, limits.FILES):
                yield TranslationFile(_member(file, "language", str, 20), _file(file))

        packs = (replace(pack, translations=tuple(files(pack.id))) for pack in self.packs)
        return replace(self, packs=tuple(packs))


def _damaged(cause: str) -> MelthoenError:
    return MelthoenError(f"the saved packs are damaged: {cause}")


def _member(data: object, key: str, kind: type, most: int = 0) -> Any:
    value: Any = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, kind):
        raise _damaged(f'"{key}" is missing or of the wrong type')
    if most and len(value) > most:  # type: ignore[arg-type]
        raise _damaged(f'"{key}" is longer than {most:,}, which is the limit')
    if isinstance(value, str) and value.encode("utf-8", "replace").decode() != value:
        raise _damaged(f'"{key}" is not valid text')
    return value


def _names(data: object, key: str) -> tuple[str, ...]:
    names = _member(data, key, list, limits.PACKS)
    return tuple(dict.fromkeys(_member({key: name}, key, str, 1000) for name in names))


def _file(data: object) -> Source:
    return Source(_member(data, "name", str, 5000), _member(data, "text", str, limits.FILE_BYTES))


def _pack(data: object) -> PackSource:
    role = _member(data, "role", str)
    files = tuple(map(_file, _member(data, "files", list, limits.FILES)))
    maps = tuple(
        MapSource(_file(map), _member(map, "converted", bool))
        for map in _member(data, "maps", list, limits.EXTENDS)
    )
    if role not in get_args(Role) or not (maps if role == "map" else files):
        raise _damaged("a pack has an unknown role, or no files")
    id, shipped = _member(data, "id", str, 1000), _member(data, "shipped", bool)
    return PackSource(id, files, _names(data, "requires"), maps, shipped, role)
