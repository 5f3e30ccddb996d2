"""`--profile`: which lines of the rules take the time. A thread looks in at short intervals."""

import sys
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from types import FrameType
from typing import Annotated

import typer

from melthoen.cli.common import note
from melthoen.core.api.profiling import Line, is_compiling, is_own, line_to_blame

Profile = Annotated[
    bool, typer.Option("--profile", help="Afterwards, name the lines of rules that took longest.")
]

_INTERVAL = 0.001
_SHOWN = 10
_FEW_LOOKS = 200
_SMALLEST_SHARE = 0.005
_WIDTH = 90
_STUDY = "the bots' study of the rules, which is done once"
_OTHER_WORK = {
    "melthoen.bots.study": _STUDY,
    "melthoen.bots": "the bots' own thinking",
    "melthoen.pages": "making the page",
}
"""By the first of these packages that is running."""


@contextmanager
def profiled(is_wanted: bool) -> Iterator[None]:
    """The profile is told even if play fails or is interrupted."""
    if not is_wanted:
        yield
        return
    sampler, usual = _Sampler(threading.get_ident()), sys.getswitchinterval()
    sys.setswitchinterval(_INTERVAL / 4)
    sampler.start()
    try:
        yield
    finally:
        sampler.is_done.set()
        sampler.join()
        sys.setswitchinterval(usual)
        note("\n".join(sampler.report()))


class _Sampler(threading.Thread):
    def __init__(self, watched: int) -> None:
        super().__init__(daemon=True)
        self._watched, self._looks, self.is_done = watched, 0, threading.Event()
        self._by_line: dict[tuple[str, int], float] = defaultdict(float)
        self._lines: dict[tuple[str, int], Line] = {}
        self._other: dict[str, float] = defaultdict(float)

    def run(self) -> None:
        """Each look stands for the CPU time since the last, so waiting for a person is none."""
        last = time.process_time()
        while not self.is_done.wait(_INTERVAL):
            top = sys._current_frames()[self._watched]  # noqa: SLF001 (documented)
            self._add([frame for frame, _ in traceback.walk_stack(top)], time.process_time() - last)
            last = time.process_time()

    def _add(self, frames: list[FrameType], seconds: float) -> None:
        self._looks += 1
        modules = {frame.f_globals.get("__name__", "") for frame in frames}
        running = (w for name, w in _OTHER_WORK.items() if any(m.startswith(name) for m in modules))
        work = next(running, "the engine's and the command's own work")
        if any(map(is_compiling, frames)):
            self._other["compiling the rules, which is done once"] += seconds
        elif (line := line_to_blame(frames)) and (work != _STUDY or is_own(line)):
            place = line.span.source.name, line.span.line
            self._lines[place] = line
            self._by_line[place] += seconds
        else:
            self._other[work] += seconds

    def report(self) -> Iterator[str]:
        """The costliest lines, and the costliest of the user's own."""
        by_line = self._by_line
        total = sum(by_line.values()) + sum(self._other.values())
        yield f"\nWhere {total:.1f} s of CPU time went:"
        places = [place for place in by_line if by_line[place] > total * _SMALLEST_SHARE]
        places.sort(key=by_line.__getitem__, reverse=True)
        own = [place for place in places if is_own(self._lines[place])]
        shown = [place for place in places if place in (*places[:_SHOWN], *own[:_SHOWN])]
        for place in shown:
            span, owner = self._lines[place]
            within, text = f"  {owner.kind} {owner.name}" if owner else "", span.line_text.strip()
            yield f"{by_line[place] / total:6.1%}  {place[0]}:{place[1]}{within}"
            yield f"{'':10}{text if len(text) <= _WIDTH else text[: _WIDTH - 3] + '...'}"
        rest = sum(seconds for place, seconds in by_line.items() if place not in shown)
        others = sorted(self._other.items(), key=itemgetter(1), reverse=True)
        for work, seconds in [("other lines of the rules", rest), *others]:
            if seconds:
                yield f"{seconds / total:6.1%}  {work}"
        if self._looks < _FEW_LOOKS:
            yield "That was too short for the shares to be sure. Play more games, with simulate."
