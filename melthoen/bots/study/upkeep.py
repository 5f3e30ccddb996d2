"""What becomes of a piece as a turn goes by: poison, healing, a trench that is finished."""

from functools import cache
from math import fsum

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.duels import Duels, Price
from melthoen.bots.study.idling import run_round
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.stage import Ground, Scene, Settings, Sort


class Upkeep:
    def __init__(self, duels: Duels, notes: Notes, health: list[str], price: Price) -> None:
        self.duels, self.stage, self.notes, self._price = duels, duels.stage, notes, price
        drill, reading = duels.drill, duels.stage.reading
        self.matters = bool(reading.moments.writes & {*health, "unit.status"})
        """Whether any rule can heal or harm a piece as phases pass."""
        changing = reading.moments.writes & reading.portable - drill.passing - {*health}
        self._states = owned_by("unit", changing)
        self.change, self.ripened = cache(self._change), cache(self._ripened)
        self.beset = cache(self._beset)

    def _scene(self, sort: Sort) -> Scene | None:
        return next(iter(self.stage.bench(sort).values()), None)

    def _change(self, sort: Sort, ground: Ground | None, leader: tuple[Sort, int] | None) -> float:
        """What a piece gains in worth in a turn, on some ground and with a leader so far away."""

        def measure() -> float:
            piece, lane, both = self.stage.specimen, self.stage.lane, []
            if scene := self._scene(sort):
                with scene.trying():
                    if ground:
                        self.stage.lay(scene, lane[0], ground)
                    if leader:
                        scene.add(leader[0], lane[leader[1]])
                    before = self.duels.left_of(scene, piece)
                    run_round(scene.ahead)
                    is_gone = scene.ahead.statuses[piece].id == "eliminated"
                    both = [before, None if is_gone else self.duels.left_of(scene, piece)]
            return round(self._price(both[1]) - self._price(both[0]), 6) if both else 0.0

        company = leader and (self.stage.name(leader[0]), leader[1])
        key = f"upkeep {self.stage.name(sort)} {ground!r} {company}"
        return self.notes.get(key, measure) if self.matters else 0.0

    def _beset(self, sort: Sort) -> float:
        """What a piece loses in a turn by merely having an enemy beside it, as by giving up."""

        def measure() -> float:
            scene, foe, dice = (
                self._scene(sort),
                self.stage.usual_target(sort.side),
                EvenDice(3, 10),
            )
            piece, ends = self.stage.specimen, list[Sort | None]()
            for run in range(dice.runs) if scene and foe else ():
                assert scene and foe
                with scene.trying():
                    dice.begin(run)
                    scene.add(foe, self.stage.lane[1])
                    before = self.duels.left_of(scene, piece)
                    run_round(scene.ahead, dice.choose)
                    stays = (
                        scene.ahead.hex_of(piece) is not None
                        and scene.ahead.sides[piece] == sort.side
                    )
                    ends.append(self.duels.left_of(scene, piece) if stays else None)
            if not ends:
                return 0.0
            usual = self._price(before) + self.change(sort, None, None)
            return round(max(0.0, usual - fsum(map(self._price, ends)) / len(ends)), 6)

        return self.notes.get(f"beset {self.stage.name(sort)}", measure) if self.matters else 0.0

    def _ripened(self, sort: Sort) -> Settings:
        """The variables that differ from a fresh piece's once a turn has gone by."""
        found: list[Settings] = []
        for one in (sort, sort.fresh):
            if scene := self._scene(one):
                with scene.trying():
                    run_round(scene.ahead)
                    read, piece = scene.ahead.read, self.stage.specimen
                    found.append(tuple((name, read(name, piece)) for name in self._states))
        return tuple(pair for pair in found[0] if pair not in found[1]) if len(found) == 2 else ()
