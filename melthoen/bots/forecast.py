"""What the rest of this turn and the enemy's next are likely to bring, in a whole position."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.offensive import Job, Part, press_into_service, share_out
from melthoen.bots.outlook import Outlook, Threat
from melthoen.bots.study.drill import Weapon
from melthoen.bots.targets import Force, Target
from melthoen.core.api import area_of, hexes_of
from melthoen.core.api.lookahead import Cell

_MELEES = 5
_SHOTS = 3
_HINDERED = 0.7
"""How much of work beside a place can be done while an enemy is in it."""


class Forecast:
    """It holds for the position in which it was made."""

    def __init__(self, outlook: Outlook, claims: Claims, cast: Sequence[int]) -> None:
        """`cast` are the pieces that it takes into account."""
        self.outlook, self.claims, self.cast = outlook, claims, cast
        self.study, self.ahead, self.grid = outlook.study, outlook.ahead, outlook.grid
        forces, sides = outlook.forces(cast), self.ahead.sides
        self.friends = [force for force in forces if sides[force.piece] not in claims.enemies]
        self.foes = [force for force in forces if sides[force.piece] in claims.enemies]
        self._holders = self._find_holders()
        """For each place, what each side gains that has a piece there and no enemy with it."""

    def after(self, changed: Collection[Cell]) -> "Forecast":
        """One for the position as it now is."""
        cast = self.cast
        if shifted := {of for name, of in changed if name == "unit.status"}:
            cast = [p for p in sorted({*cast, *shifted}) if self.ahead.hex_of(p) is not None]
        return Forecast(self.outlook.after(changed), self.claims.after(changed), cast)

    @cached_property
    def targets(self) -> dict[int, Target]:
        return self.outlook.targets(self.foes)

    def _find_holders(self) -> list[dict[int, float]]:
        ahead, claims, found = self.ahead, self.claims, []
        ours, theirs = (
            area_of([ahead.last_hexes[force.piece] for force in camp])
            for camp in (self.friends, self.foes)
        )
        for claim in claims.places:
            held: dict[int, float] = {}
            for hex in hexes_of(area) if (area := claim.site.stands & (ours ^ theirs)) else ():
                for piece in ahead.pieces_at[hex]:
                    side = ahead.sides[piece]
                    if prize := claim.every.get(side, {}).get(claims.kind(piece)):
                        held[side] = claims.total(prize)
            found.append(held)
        return found

    @cached_property
    def posts(self) -> dict[int, float]:
        """For each place that has a piece in it, what its side would lose if an enemy had it."""
        found, ahead = {}, self.ahead
        for claim, held in zip(self.claims.places, self._holders, strict=True):
            if claim.site.is_plain and (pieces := ahead.pieces_at[claim.site.hex]):
                side = ahead.sides[pieces[0]]
                theirs = claim.ours if side in self.claims.enemies else claim.theirs
                found[claim.site.hex] = held.get(side, 0.0) + theirs
        return found

    def tenure(self) -> float:
        """What the places that are held will pay, as far as that does not show yet."""
        claims, total = self.claims, self.claims.rents()
        for claim, held in zip(claims.places, self._holders, strict=True):
            for side, whole in held.items():
                seen = max(prize.seen for prize in claim.every[side].values())
                gain = (whole - seen) * (1 if claim.site.is_plain else weights.WORK)
                total += -gain if side in claims.enemies else gain
        return total

    def plan(self, coming: Mapping[int, int], only: Collection[int] | None = None) -> list[Job]:
        """The joint attacks and captures that the side can still make in this turn.

        `coming` has the hexes to which each piece that has yet to move can go.
        """
        outlook, hexes, side = self.outlook, self.ahead.last_hexes, self.claims.side
        stacks = self.study.stacks[side]
        free = -1 if stacks else ~area_of([hexes[force.piece] for force in self.friends])
        own = [force for force in self.friends if self.ahead.sides[force.piece] == side]
        reaches = {
            piece: coming[piece] & free | 1 << hexes[piece]
            for piece, _ in own
            if piece in coming and not self.study.stakes.is_key(piece)
        }
        threats = [
            outlook.threat(force, arm, reaches.get(force.piece) or 1 << hexes[force.piece])
            for force in own
            if only is None or force.piece in only
            for arm in force.profile.arms
            if arm.weapon.joint and outlook.is_ready(force, arm)
        ]
        jobs = self._attacks(threats, self.foes, weights.HOPE, reaches)
        jobs += self._captures(reaches, self.foes, weights.HOPE)
        share_out(jobs, 1 + stacks)
        bound = [t.force.piece for t in threats if t.arm.weapon in self.study.compulsory]
        press_into_service(jobs, [piece for piece in bound if piece not in reaches])
        return jobs

    def danger(self) -> tuple[float, float]:
        """The harm that the enemy can do in his next turn, and the ground that he can win."""
        outlook, claims, study = self.outlook, self.claims, self.study
        foes = [f for f in self.foes if claims.clock.moves[f.profile.fresh.side]]
        if not foes:
            return 0.0, 0.0
        threats = outlook.threats_of(foes)
        reaches = {threat.force.piece: threat.reach for threat in threats}
        for force in foes if claims.places else ():
            if force.piece not in reaches:
                reaches[force.piece] = outlook.reach(force)
        jobs = self._attacks(threats, self.friends, 1.0, reaches)
        jobs += self._captures(reaches, self.friends, 1.0)
        keenness = weights.SHORT_OF_ORDERS if study.rations.are_short else weights.KEENNESS
        harm, ground = share_out(jobs, 1 + study.stacks[claims.enemies[0]], keenness)
        share = 2 / (1 + len(claims.enemies))
        return share * harm, share * ground

    def _attacks(
        self,
        threats: Sequence[Threat],
        on: list[Force],
        hope: float,
        movers: Collection[int],
    ) -> list[Job]:
        """One that must move first counts for `hope`."""
        outlook, hexes, within = self.outlook, self.ahead.last_hexes, self.grid.within
        area = area_of([hexes[force.piece] for force in on if force.profile.fights])
        aims: dict[int, list[Threat]] = {}
        for threat in threats:
            for hex in self._nearest(threat, area):
                aims.setdefault(hex, []).append(threat)
        jobs, posts = [], self.posts
        for hex, target in outlook.targets(on, area_of(aims)).items():
            pools: dict[Weapon | None, dict[int, Part]] = {}
            for threat in aims[hex]:
                (piece, profile), arm, reach, _, _ = threat
                here, near = hexes[piece], within(hex, arm.far) & reach
                share, price = 1.0, 0.0
                if not near >> here & 1:
                    share, price = hope, weights.GARRISON * posts.get(here, 0.0)
                weapon = arm.weapon if arm.weapon.joint else None
                if weapon:
                    amount = arm.power * (arm.far != 1 or outlook.crossing(weapon, target, near))
                else:
                    amount, suffered = outlook.shot_at(threat, target, len(aims[hex]))
                    price += suffered
                pool = pools.setdefault(weapon, {})
                rival = pool.get(piece)
                if share * amount > (rival.amount - rival.price + price if rival else 0):
                    ways = near if arm.far == 1 and piece in movers else 0
                    wage = self.claims.wage(profile)
                    pool[piece] = Part(piece, share * amount, price, ways, wage)
            for weapon, pool in pools.items():
                gains = partial(target.stormed, weapon) if weapon else target.pelted
                jobs.append(job := Job(hex, weapon, partial(gains, posts.get(hex, 0.0))))
                job.pool = sorted(pool.values(), key=lambda p: (p.price / p.amount, -p.amount))
        return jobs

    def _nearest(self, threat: Threat, area: int) -> Sequence[int]:
        """Of the hexes that a threat could be used on, the few nearest and any as near."""
        area &= threat.zone
        most = _MELEES if threat.arm.far == 1 else _SHOTS
        if area.bit_count() > most:
            here, radius = self.ahead.last_hexes[threat.force.piece], threat.arm.near
            while (self.grid.within(here, radius) & area).bit_count() < most:
                radius += 1
            area &= self.grid.within(here, radius)
        return hexes_of(area) if area else ()

    def _captures(self, reaches: Mapping[int, int], rivals: list[Force], hope: float) -> list[Job]:
        ahead, claims, jobs, open_ground = self.ahead, self.claims, [], 0
        for reach in reaches.values():
            open_ground |= reach
        barred = area_of([ahead.last_hexes[f.piece] for f in rivals if f.profile.fights])
        for claim, held in zip(claims.places, self._holders, strict=True):
            site = claim.site
            if not (ways := site.stands & open_ground & ~barred):
                continue
            share = hope * (1 if site.is_plain else weights.WORK)
            share *= _HINDERED if barred >> site.hex & 1 else 1
            pool = []
            for piece, reach in reaches.items():
                side = ahead.sides[piece]
                is_free = reach & ways and side not in held
                if is_free and (prize := claim.every[side].get(claims.kind(piece))):
                    price = weights.GARRISON * self.posts.get(ahead.last_hexes[piece], 0.0)
                    wage = claims.wage(self.outlook.forces([piece])[0].profile)
                    pool.append(Part(piece, share * claims.total(prize), price, 1, wage))
            if pool:
                pool.sort(key=lambda part: (part.price - part.amount, part.wage))
                jobs.append(job := Job(site.hex, None, partial(_walked_in, pool[0].amount)))
                job.pool = pool
        return jobs


def _walked_in(most: float, amount: float) -> tuple[float, float]:
    return 0.0, min(most, amount)
