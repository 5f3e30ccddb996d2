"""What roads, links and hexsides share: joining links into runs, and painting along them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from melthoen.pictures.colours import lighter
from melthoen.pictures.looks import Look
from melthoen.pictures.svg import Point, path, xy


def chains(links: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    """Links joined into runs, each from one end or fork to the next, or all the way round."""
    left: dict[int, list[int]] = {}
    for a, b in links:
        left.setdefault(a, []).append(b)
        left.setdefault(b, []).append(a)
    stops = {node for node, others in left.items() if len(others) != 2}
    for start in sorted(left, key=lambda node: (node not in stops, node)):
        while left[start]:
            run = [start]
            while left[run[-1]] and (len(run) == 1 or run[-1] not in stops):
                step = left[run[-1]].pop()
                left[step].remove(run[-1])
                run.append(step)
            yield run


def joined(sides: Iterable[tuple[Point, Point]]) -> Iterator[list[Point]]:
    """Hexsides, each a pair of corners, joined into runs. Corners in one pixel are the same."""
    numbers: dict[tuple[int, int], int] = {}
    corners: dict[int, Point] = {}

    def number(corner: Point) -> int:
        key = round(corner.real + 0.0137), round(corner.imag + 0.0137)  # none is then on a half
        corners[numbers.setdefault(key, len(numbers))] = corner
        return numbers[key]

    for run in chains([(number(a), number(b)) for a, b in sides]):
        yield [corners[node] for node in run]


def cased(look: Look, course: str, width: float) -> str:
    casing = path(course, stroke=look.ink, width=width + 2)
    return casing + path(course, stroke=look.colour, width=width)


def water(look: Look, course: str, width: float) -> str:
    glint = path(course, stroke=lighter(look.colour, 0.5), width=1.3, stroke_dasharray="14 11 5 11")
    banks = path(course, stroke=look.ink, width=width + 8, opacity=0.13)
    return banks + cased(look, course, width) + glint


def through(points: list[Point]) -> str:
    """A smooth curve through every point."""
    spans = zip([points[0], *points[:-1]], [*points[1:], points[-1]], strict=True)
    ways = [(after - before) / (abs(after - before) or 1) for before, after in spans]
    data = f"M{xy(points[0])}"
    for (a, way_a), (b, way_b) in pairwise(zip(points, ways, strict=True)):
        pull = abs(b - a) / 3
        data += f"C{xy(a + way_a * pull, b - way_b * pull, b)}"
    return data
