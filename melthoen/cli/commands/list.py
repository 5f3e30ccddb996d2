"""The `list` command."""

from contextlib import suppress

from melthoen.bots import BUILT_IN
from melthoen.cli.common import AsJson, note, say, say_json
from melthoen.core.api import MelthoenError
from melthoen.core.packs import plugins
from melthoen.core.packs.installed import Catalogue, main_file
from melthoen.core.packs.yaml_nodes import parse
from melthoen.saves import HUMAN

_WIDTH = 100


def list_installed(as_json: AsJson = False) -> None:
    """List the installed packs, scenarios, maps, plugins and bots."""
    catalogue, names = Catalogue({}), list(plugins.entry_points())
    bots, broken = dict.fromkeys(BUILT_IN, ""), {}
    for name in names:
        try:
            catalogue.add_plugin(plugins.load_plugin(name))
            bots = dict.fromkeys(plugins.bots([name]), f"with the plugin {name}") | bots
        except MelthoenError as error:
            broken[name] = str(error)
            note(f"warning: {error}")
    catalogue.add_path()
    ids = {shelf: sorted(catalogue.shelves[shelf]) for shelf in ("scenarios", "packs", "maps")}
    if as_json:
        say_json(ids | {"plugins": names, "bots": sorted(bots), "broken": broken})
        return
    sections = {shelf: {id: _about(catalogue, shelf, id) for id in ids[shelf]} for shelf in ids}
    sections["plugins"] = {name: "cannot be loaded" * (name in broken) for name in names}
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


def _about(catalogue: Catalogue, shelf: str, id: str) -> str:
    """What its first file says of it, without loading it."""
    with suppress(MelthoenError):
        place = catalogue.shelves[shelf][id]()
        main = main_file(place) or ""
        if not main.lower().endswith((".yaml", ".yml")):
            return ""
        root = parse(place.store.source(main)).root
        nodes = (root.get(key) for key in ("title", "name", "description"))
        return next((node.text for node in nodes if node and node.is_scalar), "")
    return "cannot be read; `melthoen check` says why"
