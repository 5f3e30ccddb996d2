"""Finding plugins and calling their hooks, so that any failure names the plugin."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

import pluggy

from melthoen.core import hooks
from melthoen.core.errors import MelthoenError, Problem, printable, suggest
from melthoen.core.packs import shipped
from melthoen.core.packs.content import Content, Function

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_HOOKS = [name for name in vars(hooks) if name.startswith("melthoen_")]


class PluginError(MelthoenError):
    """A plugin is missing or faulty."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class Plugin:
    """One plugin, with a manager of its own, which is how a fault is traced to it."""

    def __init__(self, name: str, implementation: object) -> None:
        self.name = name
        self._manager = pluggy.PluginManager("melthoen")
        self._manager.add_hookspecs(hooks)
        self._check_engine(getattr(implementation, "requires_engine", None))
        for member in dir(implementation):
            marked = self._manager.parse_hookimpl_opts(implementation, member)
            hook = (marked and marked.get("specname")) or member
            looks_like_one = member.startswith("melthoen_") and callable(
                getattr(implementation, member)
            )
            if (marked is not None or looks_like_one) and hook not in _HOOKS:
                raise self.error(f'has an unknown hook "{hook}"; {suggest(hook, _HOOKS)}')
            if looks_like_one and marked is None:
                raise self.error(f"does not mark {member} with @hookimpl")
        try:
            self._manager.register(implementation, name)
        except pluggy.PluginValidationError as error:
            raise self.error(f"has a faulty hook: {' '.join(str(error).split())}") from error

    def _check_engine(self, wanted: object) -> None:
        if wanted is None:
            return
        from importlib.metadata import version

        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        ours = version("melthoen")
        try:
            fits = SpecifierSet(str(wanted)).contains(ours, prereleases=True)
        except InvalidSpecifier:
            raise self.error(f'has requires_engine = {wanted!r}; write it like ">=1,<2"') from None
        if not fits:
            raise self.error(f"needs engine version {wanted}, and this is {ours}")

    def error(self, cause: str) -> PluginError:
        return PluginError(f'the plugin "{self.name}" {cause}')

    def failure(self, during: str, error: BaseException) -> PluginError:
        return self.error(f"failed {during}: {type(error).__name__}: {error}")

    def items(self, hook: str, kind: Callable[[Any], bool], **arguments: Any) -> list[Any]:
        """All that a hook gives, each being of the right `kind`. A mapping gives its pairs."""
        found: list[Any] = []
        try:
            for result in getattr(self._manager.hook, hook)(**arguments):
                found += result.items() if isinstance(result, Mapping) else result
        except (Exception, SystemExit) as error:
            raise self.failure(f"in {hook}", error) from error
        for item in found:
            if not kind(item):
                raise self.error(f"gave {item!r} from {hook}, which is not what that hook gives")
        return found

    def paths(self, hook: str) -> dict[str, str]:
        pairs = self.items(hook, _named(lambda path: isinstance(path, str | os.PathLike)))
        for _, path in pairs:
            if not os.path.exists(path):
                raise self.error(f"gave {os.fspath(path)} from {hook}, which does not exist")
        return {id: os.fspath(path) for id, path in pairs}

    def read_map(self, path: str, read: Callable[[str], bytes], layer: str | None) -> str | None:
        try:
            text = self._manager.hook.melthoen_read_map(path=path, read=read, layer=layer)
        except MelthoenError:
            raise
        except (Exception, SystemExit) as error:
            raise self.failure("in melthoen_read_map", error) from error
        if not isinstance(text, str | None):
            raise self.error("gave something other than text from melthoen_read_map")
        return text


def _named(kind: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda pair: (
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str) and kind(pair[1])
    )


_built_in: dict[str, Plugin] = {"shipped": Plugin("shipped", shipped)}


def register_builtin(name: str, implementation: object) -> None:
    """Add a plugin that is always active and that no save needs to name."""
    _built_in[name] = Plugin(name, implementation)


def entry_points() -> "dict[str, EntryPoint]":
    """The installed plugins, none of which this imports."""
    from importlib import metadata

    found = metadata.entry_points(group=hooks.ENTRY_POINT_GROUP)
    return {entry.name: entry for entry in sorted(found, key=lambda entry: entry.name)}


@cache
def load_plugin(name: str) -> Plugin:
    entry = entry_points().get(name)
    if entry is None:
        raise PluginError(f'the plugin "{name}" is needed, but is not installed')
    try:
        implementation = entry.load()
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{entry.module}.".startswith(f"{missing}."):
            cause = f"is needed, but its module {entry.module} is missing; install it again"
        else:
            cause = f"failed to import: {type(error).__name__}: {error}"
        raise PluginError(f'the plugin "{name}" {cause}') from error
    plugin = Plugin(name, implementation)
    if not any(hasattr(implementation, hook) for hook in _HOOKS):
        raise plugin.error(f"is needed, but {entry.module} has no hooks; install it again")
    return plugin


def active(names: Iterable[str] = ()) -> list[Plugin]:
    """The built-in plugins, and then the named ones."""
    return [*_built_in.values(), *map(load_plugin, sorted(names))]


def functions(names: Iterable[str]) -> Iterator[tuple[str, Function]]:
    for plugin in active(names):
        for function in plugin.items("melthoen_functions", lambda f: isinstance(f, Function)):
            yield plugin.name, function


def checks(names: Iterable[str], content: Content) -> Iterator[Problem]:
    for plugin in active(names):
        yield from plugin.items("melthoen_check", lambda p: isinstance(p, Problem), content=content)


def observers(names: Iterable[str]) -> tuple[Callable[[Any], None], ...]:
    """Every observer, wrapped so that one which raises is reported as its plugin's fault."""

    def guarded(plugin: Plugin, observer: Callable[[Any], None]) -> Callable[[Any], None]:
        def observe(event: Any) -> None:
            try:
                observer(event)
            except Exception as error:
                raise plugin.failure("in an observer", error) from error

        return observe

    return tuple(
        guarded(plugin, observer)
        for plugin in active(names)
        for observer in plugin.items("melthoen_observers", callable)
    )


def bots(names: Iterable[str]) -> dict[str, Callable[..., Any]]:
    found: dict[str, Callable[..., Any]] = {}
    owners: dict[str, str] = {}
    for plugin in active(names):
        for name, factory in plugin.items("melthoen_bots", _named(callable)):
            if name in found:
                raise plugin.error(f'supplies the bot "{name}", as "{owners[name]}" does')
            found[name], owners[name] = factory, plugin.name
    return found
