"""What can be done now, in words: the legal orders, and where a piece can move."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from melthoen.core.api import State, listed, tr, trn
from melthoen.terminal.text import WIDTH, number, wrapped

_IN_FULL = 4
"""Orders that begin alike are summed up when there are more than this."""


def order_lines(state: State, words: Sequence[str] = (), width: int = WIDTH) -> Iterator[str]:
    """A summary of them all or, given some words, every order that holds those."""
    wanted = {word.casefold() for word in words}
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for order in map(str, state.legal_actions()):
        if wanted <= set(order.casefold().split()):
            verb, first, rest = [*order.split(" ", 2), "", ""][:3]
            groups[verb][first].append(rest)
    if not groups:
        yield tr("No legal order holds {words}.", words=listed(words or [""]))
    for verb, firsts in groups.items():
        if sum(map(len, firsts.values())) <= _IN_FULL:
            pairs = ((first, rest) for first, rests in firsts.items() for rest in rests)
            yield from (f"  {verb} {first} {rest}".rstrip() for first, rest in pairs)
        elif words and any(map(any, firsts.values())):
            for first, rests in firsts.items():
                yield from wrapped(
                    [r or tr("(alone)") for r in rests], f"  {verb} {first}  ", width, ", "
                )
        else:
            yield from wrapped(map(_summed_up, firsts.items()), f"  {verb}  ", width, ", ")


def _summed_up(group: tuple[str, list[str]]) -> str:
    first, rests = group
    ways = rests[0] if len(rests) == 1 else trn("({n} way)", "({n} ways)", len(rests))
    return f"{first} {ways}".strip() if len(rests) == 1 else f"{first} {ways}"


def move_lines(
    state: State, id: str, found: Mapping[str, Any], width: int = WIDTH
) -> Iterator[str]:
    """The hexes in `found`, by their cost."""
    piece = state.piece(id)
    name = state.words.piece(piece.index)
    at = ""
    if piece.hex is not None:
        at = " " + tr("in {hex}", hex=state.game.content.map.grid.label(piece.hex))
    if not found and at:
        yield tr("{piece}{where} has no move", piece=name, where=at)
    elif not found:
        status = state.words.record("statuses", piece.status)
        yield tr("{piece} is {status}, and has no move", piece=name, status=status)
    else:
        yield trn(
            "{piece}{where} can end a move in {n} hex, by cost:",
            "{piece}{where} can end a move in {n} hexes, by cost:",
            len(found),
            piece=name,
            where=at,
        )
    by_cost = defaultdict(list)
    for label, cost in found.items():
        by_cost[cost].append(label)
    for cost in sorted(by_cost, key=lambda cost: (isinstance(cost, str), cost)):
        yield from wrapped(by_cost[cost], f"{number(cost):>5}  ", width)
