"""The built-in plugin that reads Tiled's maps. The reader is imported only when one is met."""

from collections.abc import Callable

from melthoen.core.api import MelthoenError, hookimpl

_NOT_MAPS = {
    "tsx": "a Tiled tileset",
    "tsj": "a Tiled tileset",
    "tx": "a Tiled object template",
    "tj": "a Tiled object template",
    "world": "a Tiled world",
    "tiled-project": "a Tiled project",
}


@hookimpl
def melthoen_read_map(path: str, read: Callable[[str], bytes], layer: str | None) -> str | None:
    ending = path.lower().rpartition(".")[2]
    if ending in _NOT_MAPS:
        raise MelthoenError(f"this is {_NOT_MAPS[ending]}, not a map; give a .tmx or .tmj file")
    if ending not in ("tmx", "tmj", "json"):
        return None
    from melthoen.tiled.from_tiled import convert

    return convert(path, read, layer)
