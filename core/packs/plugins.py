"""Finding plugins and calling their hooks, so that any failure names the plugin."""

import os
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import pluggy

from melthoen.core import VERSION, hooks
from melthoen.core.diagnostics.errors import IllegalAction, MelthoenError, Problem, RuleError
from melthoen.core.diagnostics.phrases import printable
from melthoen.core.diagnostics.suggestions import suggest
from melthoen.core.packs import shipped
from melthoen.core.packs.content import Content, Function
from melthoen.grammar.positions import Span

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_HOOKS = [name for name in vars(hooks) if name.startswith("melthoen_")]
_GIVES = {
    "melthoen_packs": "a dict of paths by id",
    "melthoen_scenarios": "a dict of paths by id",
    "melthoen_maps": "a dict of paths by id",
    "melthoen_functions": "a list of Function(signature, call)",
    "melthoen_check": "a list of Problem(span, message), with a span such as a record's",
    "melthoen_observers": "a list of functions that take an event",
    "melthoen_bots": "a dict of factories by name",
}
_NOT_THEIRS = ("melthoen.core.", "pluggy.", "importlib.", "contextlib.")

_manager = pluggy.PluginManager("melthoen")
_manager.add_hookspecs(hooks)
_lock = threading.RLock()
_BUILT_IN = "built-in "
"""What starts the name of a built-in plugin in the manager, so that no installed one has it."""


class PluginError(MelthoenError):
    """A plugin is missing or faulty."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def _described(error: BaseException) -> str:
    """An exception in one line, with the last place in it that is not the engine's or Python's."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg} ({error.filename}:{error.lineno})"
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        module, file = str(frame.f_globals.get("__name__")), frame.f_code.co_filename
        if not f"{module}.".startswith(_NOT_THEIRS) and not file.startswith("<"):
            place = f" ({file}:{line})"
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


class Plugin:
    """One plugin's hooks. The manager holds every plugin that any game has asked for.

    A game calls only its own plugins, one at a time, which is how a fault is traced to one.
    """

    def __init__(self, name: str, implementation: object) -> None:
        self.name, self.has_hooks = name, False
        self._check_engine(getattr(implementation, "requires_engine", None))
        for member in dir(implementation):
            marked = _manager.parse_hookimpl_opts(implementation, member)
            hook = (marked and marked.get("specname")) or member
            looks_like_one = member.startswith("melthoen_") and callable(
                getattr(implementation, member)
            )
            if (marked is not None or looks_like_one) and hook not in _HOOKS:
                raise self.error(f'has an unknown hook "{hook}"; {suggest(hook, _HOOKS)}')
            if looks_like_one and marked is None:
                raise self.error(f"does not mark {member} with @hookimpl")
            if marked is not None:
                setattr(self, member, getattr(implementation, member))
                self.has_hooks = True

    def register(self, key: str) -> None:
        try:
            _manager.register(self, key)
        except pluggy.PluginValidationError as error:
            _manager.unregister(name=key, plugin=self)
            raise self.error(f"has a faulty hook: {' '.join(str(error).split())}") from error

    def _call(self, hook: str, **arguments: Any) -> Any:
        with _lock:
            return _manager.subset_hook_caller(hook, _manager.get_plugins() - {self})(**arguments)

    def _check_engine(self, wanted: object) -> None:
        if wanted is None:
            return
        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        try:
            fits = SpecifierSet(str(wanted)).contains(VERSION, prereleases=True)
        except InvalidSpecifier:
            raise self.error(f'has requires_engine = {wanted!r}; write it like ">=1,<2"') from None
        if not fits:
            raise self.error(f"needs engine version {wanted}, and this is {VERSION}")

    def error(self, cause: str) -> PluginError:
        return PluginError(f'the plugin "{self.name}" {cause}')

    @contextmanager
    def blamed(self, during: str, *passing: type[Exception]) -> Iterator[None]:
        """Report whatever is raised as this plugin's fault, except the `passing` errors."""
        try:
            yield
        except passing:
            raise
        except (Exception, SystemExit) as error:
            raise self.error(f"failed {during}: {_described(error)}") from error

    def items(self, hook: str, kind: Callable[[Any], bool], **arguments: Any) -> list[Any]:
        """All that a hook gives, each being of the right `kind`. A mapping gives its pairs."""
        found: list[Any] = []
        with self.blamed(f"in {hook}"):
            for result in self._call(hook, **arguments):
                if isinstance(result, Mapping):
                    result = result.items()
                lone = isinstance(result, str) or not isinstance(result, Iterable)
                found += [result] if lone else result
        for item in found:
            if not kind(item):
                raise self.error(f"gave {item!r:.80} from {hook}, which must give {_GIVES[hook]}")
        return found

    def paths(self, hook: str) -> dict[str, str]:
        pairs = self.items(hook, _named(lambda path: isinstance(path, str | os.PathLike)))
        for _, path in pairs:
            if not os.path.exists(path):
                raise self.error(f"gave {os.fspath(path)} from {hook}, which does not exist")
        return {id: os.fspath(path) for id, path in pairs}

    def read_map(self, path: str, read: Callable[[str], bytes], layer: str | None) -> str | None:
        with self.blamed("in melthoen_read_map", MelthoenError):
            text = self._call("melthoen_read_map", path=path, read=read, layer=layer)
        if not isinstance(text, str | None):
            raise self.error("gave something other than text from melthoen_read_map")
        return text


def _named(kind: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda pair: (
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str) and kind(pair[1])
    )


def _is_function(item: object) -> bool:
    return isinstance(item, Function) and isinstance(item.signature, str) and callable(item.call)


def _is_problem(item: object) -> bool:
    return (
        isinstance(item, Problem)
        and isinstance(item.span, Span)
        and isinstance(item.message, str)
        and isinstance(item.hint, str)
        and item.severity in ("error", "warning")
    )


def register_builtin(name: str, implementation: object) -> None:
    """Add a plugin that is always active and that no save needs to name."""
    Plugin(name, implementation).register(_BUILT_IN + name)


register_builtin("shipped", shipped)


def _installed() -> "list[EntryPoint]":
    from importlib import metadata

    found: list[EntryPoint] = []
    for distribution in metadata.distributions():
        with suppress(TypeError, ValueError):  # one package's damaged list must not hide the rest
            found += distribution.entry_points.select(group=hooks.ENTRY_POINT_GROUP)
    return found


def entry_points() -> "dict[str, EntryPoint]":
    """The installed plugins, none of which this imports."""
    return {entry.name: entry for entry in sorted(_installed(), key=lambda entry: entry.name)}


def load_plugin(name: str) -> Plugin:
    """An installed plugin, which is imported and registered when it is first asked for."""
    with _lock:
        return _manager.get_plugin(name) or _import_plugin(name)


def _import_plugin(name: str) -> Plugin:
    entries = {entry.value: entry for entry in _installed() if entry.name == name}
    if not entries:
        raise PluginError(f'the plugin "{name}" is needed, but is not installed')
    if len(entries) > 1:
        rivals = " and ".join(sorted(entries))
        raise PluginError(f'the plugin "{name}" is installed twice, as {rivals}; uninstall one')
    (entry,) = entries.values()
    try:
        implementation = entry.load()
    except (Exception, SystemExit) as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and f"{entry.module}.".startswith(f"{missing}."):
            cause = f"is needed, but its module {entry.module} is missing; install it again"
        else:
            cause = f"failed to import: {_described(error)}"
        raise PluginError(f'the plugin "{name}" {cause}') from error
    plugin = Plugin(name, implementation)
    if not plugin.has_hooks:
        gone = getattr(implementation, "__file__", "") is None  # a folder with no code left in it
        cause = "is missing; install it again" if gone else "has no function marked @hookimpl"
        raise plugin.error(f"is needed, but its module {entry.module} {cause}")
    plugin.register(name)
    return plugin


def active(names: Iterable[str] = ()) -> list[Plugin]:
    """The built-in plugins, and then the named ones."""
    built_in = [plugin for key, plugin in _manager.list_name_plugin() if key.startswith(_BUILT_IN)]
    return [*cast(list[Plugin], built_in), *map(load_plugin, sorted(names))]


def functions(names: Iterable[str]) -> Iterator[tuple[str, Function]]:
    for plugin in active(names):
        for function in plugin.items("melthoen_functions", _is_function):
            yield plugin.name, function


def checks(names: Iterable[str], content: Content) -> Iterator[Problem]:
    for plugin in active(names):
        yield from plugin.items("melthoen_check", _is_problem, content=content)


def observers(names: Iterable[str]) -> tuple[Callable[[Any], None], ...]:
    """Every observer, wrapped so that one which raises is reported as its plugin's fault."""

    def observe(plugin: Plugin, observer: Callable[[Any], None], event: Any) -> None:
        with plugin.blamed("in an observer"):
            observer(event)

    return tuple(
        partial(observe, plugin, observer)
        for plugin in active(names)
        for observer in plugin.items("melthoen_observers", callable)
    )


class _GuardedBot:
    """A plugin's bot, whose crash or illegal order is reported as that plugin's fault."""

    def __init__(self, plugin: Plugin, name: str, factory: Callable[..., Any], seed: int) -> None:
        self._plugin, self._name = plugin, name
        with plugin.blamed(f'to make its bot "{name}"'):
            self._choose = factory(seed).choose

    def choose(self, view: Any) -> Any:
        untouched = view.copy()
        with self._plugin.blamed(f'in its bot "{self._name}"', RuleError):
            order = self._choose(view)
        try:
            untouched.apply(str(order))
        except IllegalAction as error:
            cause = f'has a bot "{self._name}" that gave the illegal order "{order!s:.80}": {error}'
            raise self._plugin.error(cause) from error
        except RuleError:
            pass  # the view's dice are not the game's, where the rule may not fail
        return order


def bots(names: Iterable[str]) -> dict[str, Callable[..., Any]]:
    found: dict[str, Callable[..., Any]] = {}
    owners: dict[str, str] = {}
    for plugin in active(names):
        for name, factory in plugin.items("melthoen_bots", _named(callable)):
            if name in found:
                raise plugin.error(f'supplies the bot "{name}", as "{owners[name]}" does')
            found[name], owners[name] = partial(_GuardedBot, plugin, name, factory), plugin.name
    return found
