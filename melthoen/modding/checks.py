"""Every fault in some packs, found by reading them and, if asked, by playing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePosixPath

from melthoen.core.api import Game, MelthoenError, PackError, Problem, Source, Sources, Span
from melthoen.core.api.campaigns import Campaign, campaigns_in_pack, names_a_campaign, read_campaign
from melthoen.core.api.files import shown
from melthoen.core.api.finding import Found, Reader, whole_pack
from melthoen.core.api.installed import installed
from melthoen.core.api.packs import DEFAULT_PACK, Checked, PathOrId, Unsaved, manifest_of
from melthoen.modding.campaign_checks import campaign_play_problems, campaign_problems
from melthoen.modding.play_checks import Setup, play_problems
from melthoen.modding.translation_checks import translation_problems

_MOST_BORROWED = 5
"""How many scenarios that are not its own a mod is played in."""


def check(
    targets: Iterable[PathOrId],
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    overlay: Unsaved = None,
) -> tuple[Problem, ...]:
    """The faults in packs, scenarios and maps. It never raises for a fault in them."""
    return examine(targets, mods, settings, overlay).problems


@dataclass
class Findings:
    problems: tuple[Problem, ...] = ()
    paths: dict[str, str] = field(default_factory=dict)
    """The real path of each file that was loaded, by its name in messages."""
    loaded: list[Checked] = field(default_factory=list)
    """Each set of packs that was checked together."""
    tests: int = 0
    games: int | None = None
    """How many were played, if it came to that."""


def examine(
    targets: Iterable[PathOrId],
    mods: Iterable[PathOrId] = (),
    settings: Iterable[str] = (),
    overlay: Unsaved = None,
    *,
    deep: bool = True,
    play: bool = False,
) -> Findings:
    """Like `check`, with what was loaded. Only if `deep` are scenarios started and tests set up.

    A file inside a pack stands for that pack. Packs of one game are checked together, and with
    each scenario of that game.
    """
    examiner = _Examiner([os.fspath(mod) for mod in mods], tuple(settings), overlay, deep)
    examiner.run(list(dict.fromkeys(whole_pack(os.fspath(t), overlay) for t in targets)))
    if play and not examiner.has_errors:
        examiner.play()
    return examiner.findings


@dataclass(frozen=True, eq=False)
class _Target:
    name: str
    place: Found | None
    game: frozenset[str] = frozenset()
    """The packs under it that require nothing."""
    scenario: str = ""


class _Examiner:
    def __init__(
        self, mods: list[str], settings: tuple[str, ...], overlay: Unsaved, deep: bool
    ) -> None:
        self.mods, self.settings, self.overlay, self.deep = mods, settings, overlay, deep
        self.findings = Findings()
        self.found: dict[tuple[Span, str], Problem] = {}
        self.given: list[_Target] = []
        self.setups: list[Setup] = []
        self.without_scenario: list[list[_Target]] = []
        self.campaigns: dict[str, tuple[Campaign, tuple[str, ...]] | None] = {}
        """By id, with what the `campaign` command must be given to load the same."""

    @property
    def has_errors(self) -> bool:
        return any(problem.severity == "error" for problem in self.found.values())

    def add(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.found.setdefault((problem.span, problem.message), problem)

    @contextmanager
    def guard(self, name: str) -> Iterator[None]:
        try:
            yield
        except PackError as error:
            self.add(error.problems)
        except MelthoenError as error:
            self.add([Problem(Span(Source(shown(name), "")), str(error))])

    def run(self, targets: list[str]) -> None:
        maps, finder = [], Reader(self.overlay).meet(self.mods)
        for name in dict.fromkeys([*targets, *self.mods]):
            with self.guard(name):
                if name in targets and self.is_campaigns_id(finder, name):
                    self.campaign(name, self.mods)
                    continue
                place = finder.find(name)
                if place and name in targets and place.is_map:
                    maps.append(place)
                    continue
                finder.note(place)
                self.given.append(_Target(name, place))
        sound = list(filter(None, map(self.studied, self.given)))
        strays = self.names(self.strays([one for one in sound if one.name not in self.mods]))
        self.mods, targets = [*strays, *self.mods], [name for name in targets if name not in strays]
        mods = [target for target in sound if target.name in self.mods]
        groups = _groups([target for target in sound if target not in mods])
        for group in groups:
            self.together([*group, *mods])
        if mods and not (groups or maps):
            self.together(mods)
        for place in maps:
            self.together(mods, place)
        for target in sound:
            if target.name in targets or not targets:
                self.inside(target, [mod for mod in mods if mod is not target])
        for target in sound:
            for id in campaigns_in_pack(target.place, self.names(sound)) if target.place else ():
                with self.guard(target.name):
                    self.campaign(id, self.names(sound))
        self.findings.problems = tuple(filter(self.stands, self.found.values()))

    def names(self, targets: Iterable[_Target]) -> list[str]:
        return [target.name for target in targets]

    def strays(self, targets: list[_Target]) -> list[_Target]:
        """Mods with no `requires` that fit the default game ill, and are named with one other."""
        unsaid = [
            target
            for target in targets
            if target.place and not (target.place.shipped or target.scenario)
            if (manifest := target.place.manifest) and manifest.requires is None
        ]
        games = {target.game for target in targets if target not in unsaid}
        if len(games) != 1 or DEFAULT_PACK in games.pop():
            return []
        return [target for target in unsaid if not self.loads_alone(target)]

    def loads_alone(self, target: _Target) -> bool:
        with suppress(MelthoenError):
            reader = self.reader([target])
            reader.take_all([target.place])
            return not Checked(reader.finish(())).errors
        return False

    def is_campaigns_id(self, finder: Reader, name: str) -> bool:
        """One that is no pack's id as well."""
        try:
            finder.find(name)
        except PackError:
            return names_a_campaign(name, self.mods)
        return False

    def campaign(self, id: str, packs: list[str]) -> None:
        """With those of the packs that can go with it."""
        if id not in self.campaigns:
            self.campaigns[id] = None
            sources = read_campaign(id, packs, self.settings, overlay=self.overlay)
            self.findings.paths |= sources.paths
            campaign = Campaign(sources, spare_mods=set(packs) != set(self.mods))
            self.add(campaign_problems(campaign, deep=self.deep))
            words = [id, *(word for pack in packs if pack != id for word in ("--mod", pack))]
            words += [word for setting in self.settings for word in ("--set", setting)]
            self.campaigns[id] = campaign, tuple(map(shown, words))

    def reader(self, targets: Iterable[_Target]) -> Reader:
        """One that can find any pack that was given, and knows the plugins among the targets."""
        reader = Reader(self.overlay).meet(self.mods)
        for target in targets:
            reader.find(target.name)
        for target in self.given:
            reader.note(target.place)
        return reader

    def studied(self, target: _Target) -> _Target | None:
        with self.guard(target.name):
            reader = self.reader([target])
            reader.take_all([target.place])
            packs = reader.finish(()).packs
            scenario = next((p.id for p in reversed(packs) if manifest_of(p).is_scenario), "")
            game = frozenset(pack.id for pack in packs if not pack.requires)
            return _Target(target.name, target.place, game, scenario)
        return None

    def together(
        self, targets: list[_Target], map: Found | None = None, scenario: Found | None = None
    ) -> None:
        with self.guard(targets[0].name if targets else ""):
            reader = self.reader(targets)
            if map:
                reader.take_map(map)
            if scenario:
                reader.take_all([scenario])
            reader.take_all(target.place for target in targets)
            if game := self.load(reader.finish(self.settings)):
                from melthoen.modding.scenario_checks import start_problems

                arguments = self.arguments(targets, scenario)
                self.add(start_problems(game, arguments))
                self.setups.append(Setup(game, arguments, share=3))
            elif not map:
                self.without_scenario.append(targets)

    def arguments(self, targets: list[_Target], scenario: Found | str | None) -> tuple[str, ...]:
        """What `run` must be given, to load the same."""
        names = [target.name for target in sorted(targets, key=lambda t: not t.scenario)]
        if isinstance(scenario, Found):
            scenario = (
                scenario.name if scenario.real_path and not scenario.shipped else _id(scenario)
            )
        words = [scenario or names.pop(0)]
        for flag, values in (("--mod", names), ("--set", self.settings)):
            words += [word for value in values for word in (flag, value)]
        return tuple(map(shown, words))

    def load(self, sources: Sources) -> Game | None:
        """Gives the game, if there is a scenario to start."""
        self.findings.paths |= sources.paths
        is_installed = any(target.place and target.place.shipped for target in self.given)
        checked = Checked(sources, thorough=is_installed)
        self.findings.loaded.append(checked)
        self.add(checked.problems)
        is_playable = self.deep and checked.content.scenario and not checked.errors
        return Game(checked) if is_playable else None

    def play(self) -> None:
        borrowed = (setup for group in self.without_scenario for setup in self.borrowed(group))
        played = play_problems([*self.setups, *islice(borrowed, _MOST_BORROWED)])
        self.findings.problems += tuple(played.problems)
        self.findings.games = played.games
        for campaign, arguments in filter(None, self.campaigns.values()):
            played = campaign_play_problems(campaign, arguments)
            known = {(problem.span, problem.message) for problem in self.findings.problems}
            new = (one for one in played.problems if (one.span, one.message) not in known)
            self.findings.problems += tuple(new)
            self.findings.games += played.games

    def borrowed(self, mods: list[_Target]) -> Iterator[Setup]:
        """The scenarios that load with some mods: first those of the packs that they build on."""
        finder = self.reader(mods)
        finder.take_all(mod.place for mod in mods)
        scenarios: dict[str, Found | None] = {}
        for pack in reversed(finder.finish().packs):
            with suppress(MelthoenError):
                place = finder.locate(pack.id, ("packs",))
                scenarios |= place.scenarios if place else {}
        played = {setup.game.content.scenario for setup in self.setups}
        for id in dict.fromkeys([*scenarios, *installed().scenarios]):
            with suppress(MelthoenError):
                reader = self.reader(mods)
                reader.take_all([scenarios.get(id) or reader.locate(id, ("scenarios",))])
                game = frozenset(pack.id for pack in reader.finish().packs if not pack.requires)
                if id not in played and all(mod.game <= game for mod in mods):
                    reader.take_all(mod.place for mod in mods)
                    yield Setup(Game(reader.finish(self.settings)), self.arguments(mods, id))

    def inside(self, target: _Target, mods: list[_Target]) -> None:
        """A pack's own scenarios, maps and tests."""
        from melthoen.ruletests.lint import faults_of
        from melthoen.ruletests.loader import find_tests

        with self.guard(target.name):
            if place := target.place:
                self.add(replace(twin, severity="warning") for twin in place.case_twins())
                for member in place.scenarios.values():
                    self.together([target, *mods], scenario=member)
                packs = (pack for one in self.findings.loaded for pack in one.sources.packs)
                used = {map.file.name for pack in packs for map in pack.maps}
                for member in place.maps.values():
                    if member.name not in used and not target.scenario:
                        self.together([target], member)
            sound = not self.has_errors
            others = [other.name for other in mods]
            if sound and self.deep and place and not place.shipped and "/" not in place.path:
                loaded = (one.sources for one in self.findings.loaded if len(self.given) > 1)
                given = [other.name for other in self.given]
                for problem in translation_problems(place, given, loaded):
                    self.found[problem.span, problem.message] = problem  # a load only warns
            suite = find_tests(target.name, others, self.settings, self.overlay)
            self.findings.tests += len(suite.tests)
            self.findings.paths |= suite.paths
            self.add(suite.problems)
            for test in suite.tests:
                self.add(test.faults)
                if sound and self.deep and not test.faults and not (place and place.shipped):
                    self.add(faults_of(test, self.overlay, [t.place for t in self.given]))

    def stands(self, problem: Problem) -> bool:
        """Something that one of a pack's scenarios uses is not unused."""
        if problem.severity == "error" or "is never used" not in problem.message:
            return True
        return all(
            problem in checked.problems or checked.errors
            for checked in self.findings.loaded
            if any(problem.span.source in pack.files for pack in checked.sources.packs)
        )


def _id(scenario: Found) -> str:
    return PurePosixPath(scenario.path).stem


def _groups(targets: list[_Target]) -> list[list[_Target]]:
    """Each scenario with the mods of it and of its game, and the packs of each other game."""
    groups: dict[tuple[frozenset[str], str], list[_Target]] = {}
    for target in targets:
        if target.scenario:
            groups.setdefault((target.game, target.scenario), []).append(target)
    for target in targets:
        if not target.scenario:
            fitting = [group for (game, _), group in groups.items() if game & target.game]
            for group in fitting or [groups.setdefault((target.game, ""), [])]:
                group.append(target)
    return list(groups.values())
