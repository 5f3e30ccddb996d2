"""The hooks through which a plugin adds to the engine, in the order in which they are called.

A plugin is a module named by an entry point in the group `melthoen.plugins`. The entry's name is
the plugin's name and the id of its pack. It is imported only when a scenario, a `requires`, a
`--mod` or a save names it, or to be listed. It implements any of the hooks below, marked with
`hookimpl`::

    requires_engine = ">=1,<2"          # optional

    @hookimpl
    def melthoen_packs():
        return {"sieges": Path(__file__).parent / "pack"}

An implementation may leave out arguments that it does not need. Plugins are asked in order of
name, after the built-in ones, so no result depends on the order in which they were installed.
A plugin keeps no state of a game: all of that belongs in variables that its pack declares.
"""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

import pluggy

from melthoen.core.diagnostics.errors import Problem

ENTRY_POINT_GROUP = "melthoen.plugins"

hookspec = pluggy.HookspecMarker("melthoen")
hookimpl = pluggy.HookimplMarker("melthoen")


@hookspec
def melthoen_packs() -> Mapping[str, str | PathLike[str]] | None:
    """The packs that it supplies: the path of each folder, zip or YAML file, by id.

    The pack with the plugin's own name is loaded whenever the plugin is named. New kinds of record
    are declared in a pack, like any other data. The results are joined; the first to supply an id
    keeps it.
    """


@hookspec
def melthoen_scenarios() -> Mapping[str, str | PathLike[str]] | None:
    """The scenarios that it supplies, as for packs.

    Those in the `scenarios` folder of one of its packs are found without this hook.
    """


@hookspec
def melthoen_maps() -> Mapping[str, str | PathLike[str]] | None:
    """The map files that it supplies, as for packs.

    Those in the `maps` folder of one of its packs are found without this hook.
    """


@hookspec(firstresult=True)
def melthoen_read_map(path: str, read: Callable[[str], bytes], layer: str | None) -> str | None:
    """The YAML text of a map file in another format, or None if the format is not its own.

    `path` is the file's name. `read` gives the bytes of that file or of another, by its path from
    the map's folder, and refuses to leave the pack. `layer` is the `layer:` beside `from:`, if
    any. The first answer is used, and a save holds it in place of the file. Raise
    `MelthoenError` for a faulty file. A line `# warning: CAUSE; FIX` is shown as a warning.
    """


@hookspec
def melthoen_functions() -> Iterable[Any] | None:
    """`Function`s for the rules language. The results are joined; a name given twice is an error.

    Results are cached, so a function must give the same result for the same arguments.
    """


@hookspec
def melthoen_check(content: Any) -> Iterable[Problem] | None:
    """Faults in the `Content` that the declared fields cannot express. The results are joined.

    It is called only when loading found no error, so every field holds a value of its type.
    """


@hookspec
def melthoen_observers() -> Iterable[Callable[[Any], None]] | None:
    """Callables that are each given every `Event` of a game. The results are joined.

    It is called once for each `Game`. An observer sees the orders that are really given, and none
    that a bot or the odds only try. If it raises, the order is taken back.
    """


@hookspec
def melthoen_bots() -> Mapping[str, Callable[[int], Any]] | None:
    """Bots: for each name, a factory that makes a `Bot` from a seed.

    The results are joined; a name given twice is an error.
    """
