"""The start screen: what its page may ask, and the table that it opens."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from melthoen.bots import BUILT_IN
from melthoen.core.api import MelthoenError, PackError, Problem, Sources, quoted, suggest
from melthoen.core.api.campaigns import Campaign, games_of, playable
from melthoen.core.api.finding import read_together
from melthoen.core.api.installed import inventory
from melthoen.modding.idle_mods import idle_mods
from melthoen.modding.scenario_checks import start_errors
from melthoen.pages.scenes import SceneBuilder
from melthoen.saves import HUMAN
from melthoen.saves.interludes import prologue
from melthoen.table.campaign import table_for
from melthoen.table.offers import Offers, offers, title_of
from melthoen.table.reloading import Files
from melthoen.table.requests import BadRequest, Json, carry_out, new_seed
from melthoen.table.session import Table

START_COMMANDS = ("offers", "preview", "begin")
_PREVIEWED = ("title", "story", "sides", "board", "size")


@dataclass
class StartScreen:
    """It is given the options of the command line. Its `mods` are offered too, and ticked."""

    mods: Sequence[str] = ()
    settings: Sequence[str] = ()
    players: Sequence[str] = ()
    seed: int | None = None
    reveal: bool = False
    table: Table | None = field(default=None, init=False)
    _offers: Offers | None = field(default=None, init=False)
    _last: Json | None = field(default=None, init=False)
    """What was chosen for the table."""

    def __post_init__(self) -> None:
        """A mod or a bot that is not there is reported at once."""
        read_together(self.mods)
        added = [bot for plugin in inventory().plugins.values() for bot in plugin.bots]
        for name in self.players:
            if name not in (known := [HUMAN, *BUILT_IN, *added]):
                raise MelthoenError(f"there is no bot {quoted(name)}; {suggest(name, known)}")

    def carry_out(self, command: str, request: Json) -> Json:
        """Any command that is not its own goes to the table."""
        if command not in START_COMMANDS:
            if self.table is None:
                raise BadRequest("no game has been chosen")
            return carry_out(self.table, command, request)
        try:
            if command == "offers":
                return self._offer()
            return self._preview(request) if command == "preview" else self._begin(request)
        except MelthoenError as error:
            return {"error": str(error)}

    def _offer(self) -> Json:
        """Read afresh, so that a mod which has just been installed is there."""
        self._offers = offers(self.mods)
        chosen = self._last or {"game": None, "mods": self.mods, "players": self.players}
        in_play = self.table and self.table.now.match.game.content.title
        return asdict(self._offers) | {"chosen": chosen, "in_play": in_play}

    def _files(self, request: Json) -> Files:
        """A request can name only what is offered, so it leads to no other file."""
        game, mods = str(request.get("game")), _names(request, "mods")
        offered = self._offers = self._offers or offers(self.mods)
        for names, among in (([game], offered.games), (mods, offered.mods)):
            if not {offer.name for offer in among}.issuperset(names):
                raise BadRequest("that is not on offer; reload the page")
        return Files(game, mods, self.settings)

    def _preview(self, request: Json) -> Json:
        sources = Sources()
        try:
            sources = self._files(request).read()
            played = playable(sources)
            game = games_of(played)[0]
            game.check_playable()
        except PackError as error:
            return {"problems": _told(error.problems, sources), "error": str(error)}
        setting = SceneBuilder(game, hides=not self.reveal).setting()
        if isinstance(played, Campaign):
            setting |= _of_campaign(played, setting["sides"])
        notes = idle_mods(game) if played is game else []
        return {
            **{key: setting[key] for key in _PREVIEWED},
            "bots": [HUMAN, *BUILT_IN, *game.sources.bots()],
            "problems": _told([*start_errors(game), *played.warnings, *notes], sources),
        }

    def _begin(self, request: Json) -> Json:
        files, players = self._files(request), _names(request, "players")
        if self.table and self.table.unsaved() and not request.get("sure"):
            return {"unsaved": True}
        seed = new_seed() if self.seed is None else self.seed
        self.table = table_for(files, playable(files.read()), seed, players, reveal=self.reveal)
        self._last = {"game": files.scenario, "mods": files.mods, "players": players}
        return {}


def _of_campaign(campaign: Campaign, sides: list[Json]) -> Json:
    """Its own words, and its sides with the flags that they have in its first battle."""
    battle, game = next(iter(campaign.games.items()))
    flags = {own: sides[game.sides.index(id)] for own, id in campaign.sides_in(battle).items()}
    plain = {"colour": "#999", "band": ""}
    return {
        "title": campaign.title,
        "story": " ".join(prologue(campaign).paragraphs),
        "sides": [
            flags.get(id, plain) | {"name": name} for id, name in campaign.side_names.items()
        ],
    }


def _names(request: Json, key: str) -> list[str]:
    if not isinstance(names := request.get(key), list):
        raise BadRequest(f'"{key}" must be a list')
    return list(map(str, names))


def _told(problems: Sequence[Problem], sources: Sources) -> list[Json]:
    """Each with the title of the pack in which it stands, if that is known."""
    titles = {file.name: title_of(pack) for pack in sources.packs for file in pack.files}
    return [one.as_json() | {"pack": titles.get(one.span.source.name)} for one in problems]
