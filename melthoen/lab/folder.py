"""The folder of one batch.

    batch.json    the rules, the bots and the first seed: all that settles the games
    games.jsonl   a row for each game, in order of seed, each written as soon as its turn comes
    games.csv     made from games.jsonl, and made afresh whenever the batch is carried on
    summary.json  there only once the batch is done

So wherever a batch is killed, the whole lines of games.jsonl say where it goes on.
"""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from melthoen.core.api import MelthoenError, Sources, listing
from melthoen.core.api.files import shown
from melthoen.lab import FORMAT, Row, Summary
from melthoen.lab.plan import Plan, Setup, fingerprints
from melthoen.lab.rows import check_format, csv_heading, csv_row, fits, is_row
from melthoen.output_files import write_file

BATCH, ROWS, TABLE, SUMMARY = "batch.json", "games.jsonl", "games.csv", "summary.json"
_SHAPE = {
    "format": int,
    "release": str,
    "setup": {"scenario": str, "mods": [str], "settings": [str]},
    "bots": [str],
    "seed": int,
    "games": int,
    "sources": dict,
}
_ELSEWHERE = "give --out another folder"


@dataclass(frozen=True)
class Stored:
    """What batch.json says."""

    release: str
    setup: Setup
    bots: tuple[str, ...]
    seed: int
    games: int
    sources: Sources


def holds_batch(path: str | Path) -> bool:
    return os.path.isfile(os.path.join(path, BATCH))


def read_batch(folder: Path) -> Stored:
    path = folder / BATCH
    with _reporting(folder):
        data = _parsed(path.read_bytes())
    check_format(data, _name(path))
    if not fits(data, _SHAPE) or data["games"] < 1:
        raise MelthoenError(f"{_name(path)} is damaged, or not melthoen's; {_ELSEWHERE}")
    named = data["setup"]
    setup = Setup(named["scenario"], tuple(named["mods"]), tuple(named["settings"]))
    sources = Sources.from_json(data["sources"])
    return Stored(data["release"], setup, tuple(data["bots"]), data["seed"], data["games"], sources)


def check_free(folder: Path, kind: str, *others: str) -> None:
    """Refuse a folder in which a comparison or a sweep would write over something else."""
    if read_summary(folder).get("kind") != kind:
        _refuse_strangers(folder, BATCH, SUMMARY, *others)


def read_summary(folder: Path) -> Summary:
    """Empty if there is none, or it is damaged."""
    with _reporting(folder):
        found = _parsed((folder / SUMMARY).read_bytes()) if (folder / SUMMARY).exists() else None
    return found if isinstance(found, dict) else {}


def write_summary(folder: Path, summary: Summary) -> None:
    write_file(folder / SUMMARY, json.dumps(summary, indent=2) + "\n")


def has_summary(folder: Path, summary: Summary) -> bool:
    """Whether it has one of as many games. Only opening a folder must not change it."""
    return bool(read_summary(folder).get("games") == summary["games"])


class Folder:
    """Open while a batch is played. With no game left to play, no row in it is touched."""

    def __init__(self, path: Path, plan: Plan, closing: ExitStack) -> None:
        self.path, self.plan, self._closing = path, plan, closing
        self.kept = 0
        """How many games were here already."""
        with _reporting(path):
            stored = self._look()
            if self.kept < len(plan.seeds):
                self._lock()
                self._carry_on(stored or self._look())

    def rows(self) -> Iterator[Row]:
        """The games that were here already."""
        return (row for row, _ in self._lines())

    def add(self, row: Row) -> None:
        with _reporting(self.path):
            _append(self._rows, json.dumps(row, separators=(",", ":")) + "\n")
            _append(self._table, csv_row(row, self.plan.game.sides))

    def finish(self, summary: Summary) -> None:
        """A summary of only the first games would not describe the rows, and is not written."""
        if summary["games"] < self.kept:
            return
        if summary["games"] == self.kept:
            if has_summary(self.path, summary) and (self.path / TABLE).exists():
                return
            with _reporting(self.path):
                self._lock()
                self._open_table()
        write_summary(self.path, summary)

    def _look(self) -> Stored | None:
        if not holds_batch(self.path):
            _refuse_strangers(self.path, ROWS, TABLE, SUMMARY)
            return None
        stored = read_batch(self.path)
        if difference := self._difference(stored):
            raise MelthoenError(f"{_name(self.path)} holds games {difference}; {_ELSEWHERE}")
        self._count()
        return stored

    def _count(self) -> None:
        self.kept = self._length = 0
        for _, self._length in self._lines():  # noqa: B020
            self.kept += 1

    def _difference(self, stored: Stored) -> str:
        matchup, seed = self.plan.matchup, self.plan.seeds.start
        old, new = fingerprints(stored.sources), fingerprints(matchup.game.sources)
        if old != new:
            names = sorted({name for name, _ in set(old) ^ set(new)})
            what = f"differ in {listing(names)}" if names else "load in another order"
            return f"played under other rules, which {what}"
        if stored.bots != matchup.bots:
            return f"of --bots {','.join(stored.bots)}, not {','.join(matchup.bots)}"
        return f"from --seed {stored.seed}, not {seed}" if stored.seed != seed else ""

    def _lines(self) -> Iterator[tuple[Row, int]]:
        """Each row, and where its line ends. A last line that was cut short is passed over."""
        path, seed, end = self.path / ROWS, self.plan.seeds.start, 0
        if not path.exists():
            return
        with _reporting(self.path), path.open("rb") as file:
            for number, line in enumerate(file, 1):
                end, row = end + len(line), _parsed(line)
                if row is None and not (line.endswith(b"\n") and line.strip()):
                    continue
                place = f"{_name(path)}:{number}"
                check_format(row, place)
                if not is_row(row) or row["seed"] != seed:
                    fix = "delete this line and all below it, and those games are played again"
                    raise MelthoenError(f"{place}: this is not the row of seed {seed}; {fix}")
                seed += 1
                yield row, end

    def _lock(self) -> None:
        """The lock goes with the process that holds it, however that ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        file = self._closing.enter_context((self.path / ".lock").open("ab"))
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EAGAIN):
                cause = f"another batch is writing to {_name(self.path)}"
                raise MelthoenError(f"{cause}; let it end, or {_ELSEWHERE}") from None

    def _carry_on(self, stored: Stored | None) -> None:
        plan, release = self.plan, version("melthoen")
        self._count()  # again, now that no other batch can add to it
        if stored and self.kept and stored.release != release:
            raise MelthoenError(
                f"{_name(self.path)} holds games of release {stored.release}, whose bots may play"
                f" otherwise than those of {release}; read them with --games {self.kept},"
                f" or {_ELSEWHERE}"
            )
        batch = {
            "format": FORMAT,
            "release": release,
            "setup": asdict(plan.setup),
            "bots": plan.matchup.bots,
            "seed": plan.seeds.start,
            "games": len(plan.seeds),
            "sources": plan.game.sources.to_json(),
        }
        write_file(self.path / BATCH, json.dumps(batch, indent=1) + "\n")
        (self.path / SUMMARY).unlink(missing_ok=True)
        self._rows = self._closing.enter_context((self.path / ROWS).open("a+b", buffering=0))
        self._rows.truncate(self._length)
        self._rows.seek(max(0, self._length - 1))
        if self._rows.read(1) not in (b"", b"\n"):
            _append(self._rows, "\n")
        self._open_table()

    def _open_table(self) -> None:
        sides = self.plan.game.sides
        self._table = self._closing.enter_context((self.path / TABLE).open("wb", buffering=0))
        _append(self._table, csv_heading(sides))
        for row in self.rows():
            _append(self._table, csv_row(row, sides))


def _append(file: IO[bytes], text: str) -> None:
    data = text.encode()
    while data:
        data = data[file.write(data) :]


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _name(path: Path) -> str:
    return shown(str(path))


def _refuse_strangers(folder: Path, *names: str) -> None:
    if folder.exists() and not folder.is_dir():
        raise MelthoenError(f"{_name(folder)} is a file; give --out a folder")
    for name in names:
        if (folder / name).exists():
            raise MelthoenError(f"{_name(folder / name)} belongs to something else; {_ELSEWHERE}")


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise MelthoenError(f"{shown(str(error.filename or folder))}: {cause}") from error
