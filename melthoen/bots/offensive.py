"""Sharing out a side's pieces among the attacks and captures that they could make in a turn."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from melthoen.bots.study.drill import Weapon

Gains = Callable[[float], tuple[float, float]]
"""By the total amount that is brought to a job, the harm done and the worth of the ground won."""


class Part(NamedTuple):
    """What one piece can bring to one job."""

    piece: int
    amount: float
    """Its power in a joint attack, or else what it gains."""
    price: float
    """What it suffers by that, or gives up."""
    ways: int
    """The hexes from which it could take part, or none if it needs no room."""
    wage: float
    """How much of its side's army it is, in usual pieces."""


class Job:
    """An attack on a hex, or walking into a place. `weapon` is that of a joint attack."""

    def __init__(self, hex: int, weapon: Weapon | None, gains: Gains) -> None:
        self.hex, self.weapon, self.gains = hex, weapon, gains
        self.pool: list[Part] = []
        """Those that could take part, the best first."""
        self.team: list[Part] = []
        self.amount = self.price = self.harm = self.ground = 0.0
        self._room = self._seated = 0

    def best_offer(self, busy: set[int], abreast: int) -> tuple[float, list[Part]]:
        """The further pieces that add most for their wages, and what they add for each."""
        amount, room, seated = self.amount, self._room, self._seated
        had, wages, best, size = self.harm + self.ground, 0.0, 0.0, 0
        more: list[Part] = []
        for part in self.pool:
            if part.piece in busy:
                continue
            if part.ways:
                if (room | part.ways).bit_count() * abreast <= seated:
                    continue
                room, seated = room | part.ways, seated + 1
            more.append(part)
            amount, had, wages = amount + part.amount, had + part.price, wages + part.wage
            harm, ground = self.gains(amount)
            if (rate := (harm + ground - had) / wages) > best:
                best, size = rate, len(more)
        return best, more[:size]

    def take(self, parts: Sequence[Part]) -> None:
        for part in parts:
            self.amount += part.amount
            self.price += part.price
            self._room |= part.ways
            self._seated += bool(part.ways)
        self.team += parts
        self.harm, self.ground = self.gains(self.amount)

    def change_by(self, amount: float) -> float:
        """How much more it would gain with so much more, or less."""
        harm, ground = self.gains(self.amount + amount) if self.amount + amount > 1e-9 else (0, 0)
        return harm + ground - self.harm - self.ground


def share_out(jobs: Sequence[Job], abreast: int, keenness: float = 1) -> tuple[float, float]:
    """Man the jobs, the best bargain first, and give the harm and the ground in all.

    `abreast` pieces fit in a hex. Each piece counts `keenness` times as much as the one before.
    """
    busy: set[int] = set()
    offers = {job: job.best_offer(busy, abreast) for job in jobs}
    harm, ground, share = 0.0, 0.0, 1.0
    while offers := {job: offer for job, offer in offers.items() if offer[1]}:
        best = max(offers, key=lambda job: offers[job][0])
        parts = offers[best][1]
        harm, ground = harm - share * (best.harm - best.price), ground - share * best.ground
        best.take(parts)
        harm, ground = harm + share * (best.harm - best.price), ground + share * best.ground
        for part in parts:
            busy.add(part.piece)
            share *= keenness
        for job, (_, wanted) in offers.items():
            if any(part.piece in busy for part in wanted):
                offers[job] = job.best_offer(busy, abreast)
    return harm, ground


def press_into_service(jobs: Sequence[Job], pieces: Collection[int]) -> None:
    """Give a job to each of these pieces that has none and could have one."""
    busy = {part.piece for job in jobs for part in job.team}
    for piece in (piece for piece in pieces if piece not in busy):
        offers = [(job, p) for job in jobs if job.weapon for p in job.pool if p.piece == piece]
        if offers:
            job, part = max(offers, key=lambda offer: offer[0].change_by(offer[1].amount))
            job.take([part])
