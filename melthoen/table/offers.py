"""What the start screen offers: the installed games, and the mods that go with each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from melthoen.core.api import MelthoenError, Sources, tr
from melthoen.core.api.campaigns import pack_of_campaign, read_campaign
from melthoen.core.api.finding import read_together
from melthoen.core.api.installed import inventory
from melthoen.core.api.packs import PackSource, manifest_of, read_scenario
from melthoen.core.api.translation import load_phrasebook
from melthoen.pages.descriptions import heading


@dataclass(frozen=True)
class Offer:
    name: str
    """As it would be typed in a command."""
    title: str
    id: str = ""
    about: str = ""
    family: str = ""
    """The title of the game on which it builds."""
    packs: list[str] = field(default_factory=list)
    """The ids of all that are loaded with it."""
    needs: list[str] = field(default_factory=list)
    """Those of them that a game must have already: the base game, and any scenario."""
    fault: str = ""
    """Why it cannot be read."""


@dataclass(frozen=True)
class Offers:
    games: list[Offer]
    mods: list[Offer]


def offers(given: Sequence[str] = ()) -> Offers:
    """`given` are further mods, by path or id, which may require each other."""
    installed = inventory().titles
    games = [_game(id) for id in installed["scenarios"]]
    mods: dict[str, Offer] = {}
    for mod in [*(_mod(name, given) for name in given), *map(_mod, installed["packs"])]:
        mods.setdefault(mod.id or mod.name, mod)
    bases = {game.needs[0] for game in games if game.needs}
    campaigns = [_campaign(id, title) for id, title in installed["campaigns"].items()]
    campaigns = [one for one in campaigns if one.name not in installed["scenarios"]]
    bases.update(one.id for one in campaigns if one.id)
    kept = [mod for mod in mods.values() if mod.id not in bases or mod.name in given]
    sizes = Counter(game.family for game in games if not game.fault)
    games.sort(key=lambda game: (-sizes[game.family], game.family))
    return Offers([*games, *campaigns], kept)


def _campaign(name: str, title: str | None) -> Offer:
    try:
        sources = read_campaign(name)
    except MelthoenError as error:
        return Offer(name, name, fault=str(error))
    own, packs = pack_of_campaign(sources), [pack.id for pack in sources.packs]
    told = load_phrasebook(sources).value
    about = told(manifest_of(own).description)
    return Offer(name, told(title or heading(name)), own.id, about, tr("Campaigns"), packs)


def _game(name: str) -> Offer:
    try:
        sources = read_scenario(name)
        return _described(name, sources.packs[-1].id, sources)
    except MelthoenError as error:
        return Offer(name, name, fault=str(error))


def _mod(name: str, company: Sequence[str] = ()) -> Offer:
    names = list(company or [name])
    try:
        sources, ids = read_together(names)
        return _described(name, ids[names.index(name)], sources)
    except MelthoenError as error:
        return Offer(name, name, fault=str(error))


def _described(name: str, id: str, sources: Sources) -> Offer:
    wanted, packs = {id}, []
    for pack in reversed(sources.packs):
        if pack.id in wanted:
            wanted.update(pack.requires)
            packs.append(pack)
    own, *beneath = packs
    needs = [p.id for p in beneath[::-1] if not p.requires or manifest_of(p).is_scenario]
    told = load_phrasebook(sources).text
    title, about, family = map(
        told, (title_of(own), manifest_of(own).description, title_of(packs[-1]))
    )
    return Offer(name, title, id, about, family, sorted(wanted), needs)


def title_of(pack: PackSource) -> str:
    return manifest_of(pack).title or heading(pack.id)
