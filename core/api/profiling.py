"""What the engine was doing for the rules at the moment that a Python frame was caught."""

from itertools import chain
from types import FrameType

from melthoen.core.language import first_call
from melthoen.core.language.lines import Line, running_lines
from melthoen.core.packs.sources import ENGINE
from melthoen.core.runtime.routes import Pathfinder

__all__ = ["Line", "is_compiling", "is_own", "line_to_blame"]


def line_to_blame(frames: list[FrameType]) -> Line | None:
    """Of a stack, the innermost first: the innermost line of the user's own that is running, or
    else that of a shipped pack. A search for routes that a line has made slow is that line's.
    """
    for frame in frames:
        is_search = frame.f_code is Pathfinder._search.__code__
        if is_search and (line := frame.f_locals["self"].slow_line):
            return line  # type: ignore[no-any-return]
    lines = [line for line in running_lines(frames[0]) if line.owner]
    lines = [line for line in lines if line.owner and line.owner.pack.id != ENGINE] or lines
    return next(chain(filter(is_own, lines), lines), None)


def is_own(line: Line) -> bool:
    return bool(line.owner and not line.owner.pack.shipped)


def is_compiling(frame: FrameType) -> bool:
    return frame.f_globals is vars(first_call) and frame.f_code.co_name != "_waiting"
