"""Sharing out a side's pieces among the joint attacks that they could make in this turn."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.outlook import Force, Outlook, Target
from melthoen.bots.study.drill import Weapon
from melthoen.bots.study.threats import Arm


class Member(NamedTuple):
    piece: int
    power: float
    ways: int
    """The hexes from which it could join in, or none if it is in range where it stands."""


def plan(
    outlook: Outlook,
    weapon: Weapon,
    friends: Sequence[Force],
    targets: Mapping[int, Target],
    coming: Mapping[int, int],
    is_ready: Callable[[Force, Arm], bool],
) -> dict[int, list[Member]]:
    """By the target's hex, who attacks it. The attack that gains most picks its pieces first."""
    grid, hexes = outlook.grid, outlook.ahead.last_hexes
    arms = [(f, arm) for f in friends for arm in f.profile.arms if arm.weapon is weapon]
    pools: dict[int, list[Member]] = {}
    for force, arm in (pair for pair in arms if is_ready(*pair)):
        here, ways = 1 << hexes[force.piece], coming.get(force.piece, 0)
        for hex in targets:
            near = grid.within(hex, arm.far)
            if near & (here | ways):
                member = Member(force.piece, arm.power, 0 if near & here else near & ways)
                pools.setdefault(hex, []).append(member)
    for pool in pools.values():
        pool.sort(key=lambda member: (bool(member.ways), -member.power))
    abreast = 1 + bool(friends and outlook.study.stacks[friends[0].profile.fresh.side])
    found: dict[int, list[Member]] = {}
    busy: set[int] = set()
    while pools:
        teams = {
            hex: _team(
                outlook, weapon, targets[hex], [m for m in pool if m.piece not in busy], abreast
            )
            for hex, pool in pools.items()
        }
        best = max(teams, key=lambda hex: teams[hex][0])
        if teams[best][0] <= 0:
            break
        found[best] = teams[best][1]
        busy.update(member.piece for member in found[best])
        pools = {hex: pool for hex, pool in pools.items() if hex != best and teams[hex][0] > 0}
    return found


def _team(
    outlook: Outlook, weapon: Weapon, target: Target, pool: list[Member], abreast: int
) -> tuple[float, list[Member]]:
    """As many as have room, and gain more than they would be worth elsewhere."""
    wage = weights.WAGE * outlook.study.worth.piece
    team: list[Member] = []
    best, size, power, room, movers = 0.0, 0, 0.0, 0, 0
    for member in pool:
        if member.ways:
            if (room | member.ways).bit_count() * abreast <= movers:
                continue
            room, movers = room | member.ways, movers + 1
        team.append(member)
        power += member.power
        if (surplus := outlook.together(weapon, power, target) - wage * power) > best:
            best, size = surplus, len(team)
    return best, team[:size]
