"""The `list` command."""

from melthoen.bots import BUILT_IN
from melthoen.cli.common import AsJson, note, say, say_json
from melthoen.core.api.installed import installed_mods, inventory
from melthoen.saves import HUMAN

_WIDTH = 100
_UNREADABLE = "cannot be read; `melthoen check` says why"


def list_installed(as_json: AsJson = False) -> None:
    """List the installed scenarios, campaigns, packs, maps, plugins and bots."""
    found, bots = inventory(), dict.fromkeys(BUILT_IN, "")
    for name, plugin in found.plugins.items():
        bots = dict.fromkeys(plugin.bots, f"with the plugin {name}") | bots
    broken = {name: plugin.fault for name, plugin in found.plugins.items() if plugin.fault}
    for fault in broken.values():
        note(f"warning: {fault}")
    mods = {id: mod.version for id, mod in installed_mods().items()}
    if as_json:
        ids = {shelf: list(titles) for shelf, titles in found.titles.items()}
        say_json(
            ids
            | {"installed": mods}
            | {"plugins": list(found.plugins), "bots": sorted(bots), "broken": broken}
        )
        return
    sections = {
        shelf: {id: _UNREADABLE if title is None else title for id, title in titles.items()}
        for shelf, titles in found.titles.items()
    }
    sections["installed by you"] = mods
    sections["plugins"] = {name: "cannot be loaded" * (name in broken) for name in found.plugins}
    sections["bots"] = dict(sorted(bots.items())) | {HUMAN: "you, at the terminal"}
    room = max(len(id) for section in sections.values() for id in section)
    blocks = (
        "\n".join([heading.capitalize(), *(_row(*pair, room) for pair in section.items())])
        for heading, section in sections.items()
        if section
    )
    say("\n\n".join(blocks))


def _row(id: str, about: str, room: int) -> str:
    row = f"  {id:<{room}}  {' '.join(about.split())}".rstrip()
    return f"{row[: _WIDTH - 3]}..." if len(row) > _WIDTH and about else row
