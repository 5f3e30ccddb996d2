"""The variables that let a piece act in a turn, such as being ordered or having action points."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from melthoen.bots.study.idling import middling, quiet_round, run_round
from melthoen.bots.study.reading import IDENTITY, owned_by
from melthoen.bots.study.stage import Own, Settings, Stage
from melthoen.core.api import ActionType, Record

_PLENTY = 9


def unlockings(stage: Stage, action: ActionType) -> Iterator[Settings]:
    """Ways to set what the action asks about, if some other rule can."""
    reading = stage.reading
    others = (does.writes for other, does in reading.does.items() if other is not action)
    asked = reading.needs[action].reads & reading.moments.writes.union(*others)
    yield from _grants(stage, action, asked)
    singles: list[tuple[str, Any]] = []
    for name in sorted(asked & reading.portable - {*reading.land}):
        type = reading.types[name]
        values: Sequence[Any] = [True, False] if type.name == "flag" else []
        if type.name == "number":
            values = [_PLENTY]
        if type.name == "record":
            values = list(reading.content.records[type.of].values())[:_PLENTY]
        singles += [(name, value) for value in values]
    yield from ((single,) for single in singles)
    plenty = [one for one in singles if one[1] == _PLENTY]
    yield from ((one, *plenty) for one in singles if plenty and isinstance(one[1], Record))
    yield from combinations([one for one in singles if one[1] in (True, _PLENTY)][:6], 2)


def _grants(stage: Stage, action: ActionType, asked: frozenset[str]) -> Iterator[Settings]:
    """What the orders that wake a piece give it, such as action points."""
    reading, piece = stage.reading, stage.specimen
    asked = asked.difference(owned_by("hex", asked))
    wanted = {v for v in asked - IDENTITY if reading.kind_of(v) in ("number", "unit")}
    for other, does in reading.does.items():
        is_apt = other is not action and other.starts_with_piece and does.writes & wanted
        if is_apt and stage.armies[0] and (ready := stage.ready(stage.armies[0][0], other)):
            ahead, given = ready[1].ahead, list[tuple[str, Any]]()
            with ready[1].trying():
                mark = ahead.mark()
                for order in ahead.orders_of(other, piece)[:1]:
                    ahead.apply_with(order, middling)
                for (name, of), old in ahead.changed_since(mark).items():
                    new, kind = ahead.read(name, of), reading.kind_of(name)
                    if name in asked and kind == "unit" and new == piece:
                        given.append((name, Own()))
                    elif name in asked and kind in ("number", "flag") and new > (old or 0):
                        given.append((name, new))
            if wanted.intersection(dict(given)):
                yield tuple(sorted(given))


def lasts(stage: Stage, key: tuple[str, Any]) -> bool:
    """Whether it is a state of the piece, such as being loaded, and not leave for one turn."""
    name, piece = key[0], stage.specimen
    is_given = any(name in does.writes for does in stage.reading.does.values())
    for scene in islice(stage.bench(stage.armies[0][0]).values(), name[:5] == "unit."):
        with scene.trying():
            had = scene.ahead.read(name, piece)
            run_round(scene.ahead)
            is_still = scene.ahead.read(name, piece) == had
            scene.dress(piece, (key,))
            run_round(scene.ahead)
            return is_given and is_still and scene.ahead.read(name, piece) == key[1]
    return False


def turn_markers(stage: Stage) -> set[str]:
    """The flags that come and go on most pieces in a turn with no orders, such as `done`."""
    scene, found = stage.opening.copy(), set[str]()
    ahead, pieces = scene.ahead, scene.pieces()
    flags = owned_by("unit", stage.reading.moments.writes & stage.reading.portable)
    start = {v: list(ahead.column(v)) for v in flags if stage.reading.kind_of(v) == "flag"}
    with scene.trying():
        for _ in quiet_round(ahead):
            for name, had in start.items():
                if 2 * sum(ahead.read(name, p) != had[p] for p in pieces) > len(pieces):
                    found.add(name)
        return {v for v in found if all(ahead.read(v, p) == start[v][p] for p in pieces)}
    return set()
