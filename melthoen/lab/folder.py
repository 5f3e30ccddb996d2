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
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

from melthoen import output_kinds as kinds
from melthoen.core.api import VERSION, MelthoenError, Sources, command_line, listing
from melthoen.core.api.files import shown
from melthoen.lab import FORMAT, Row, Summary
from melthoen.lab.plan import Plan, Setup, fingerprints
from melthoen.lab.rows import check_format, csv_heading, csv_row, fits, is_row
from melthoen.output_files import Outputs, check_writable, write_file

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
    settles: bool


def count_games(folder: Path) -> int:
    """How many rows it holds, without reading them."""
    if not (folder / ROWS).exists():
        return 0
    with _reporting(folder), (folder / ROWS).open("rb") as file:
        return sum(line.rstrip().endswith(b"}") for line in file)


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
    bots, settles = tuple(data["bots"]), data.get("settle") is True
    return Stored(data["release"], setup, bots, data["seed"], data["games"], sources, settles)


def check_free(folder: Path, outputs: Outputs, kind: str, *others: str) -> None:
    """Refuse a folder in which a comparison or a sweep would write over something else."""
    if read_summary(folder).get("kind") != kind:
        _refuse_strangers(folder, outputs, BATCH, SUMMARY, *others)


def read_summary(folder: Path) -> Summary:
    """Empty if there is none, or it is damaged."""
    with _reporting(folder):
        found = _parsed((folder / SUMMARY).read_bytes()) if (folder / SUMMARY).exists() else None
    return found if isinstance(found, dict) else {}


def write_summary(folder: Path, outputs: Outputs, summary: Summary) -> None:
    outputs.write(folder / SUMMARY, kinds.SUMMARY, json.dumps(summary, indent=2) + "\n")


def has_summary(folder: Path, summary: Summary) -> bool:
    """Whether it has one of as many games. Only opening a folder must not change it."""
    return bool(read_summary(folder).get("games") == summary["games"])


class Folder:
    """Open while a batch is played. With no game left to play, no row in it is touched."""

    def __init__(self, path: Path, plan: Plan, closing: ExitStack, outputs: Outputs) -> None:
        """It only looks. Writing starts with `begin`."""
        self.path, self.plan, self._closing, self._outputs = path, plan, closing, outputs
        self.kept = self._length = 0
        """How many games were here already."""
        self.release = VERSION
        """The one that played them."""
        self.has_older_rules = False
        """Whether the plan has this release's shipped packs, and the games had another's."""
        self._confirmed: str | None = None
        with _reporting(path):
            self._stored = self._look()
            if self._stored and (self.lacks_games or self.has_older_rules):
                self._check_derived()

    @property
    def lacks_games(self) -> bool:
        return self.kept < len(self.plan.seeds)

    def confirm(self, again: Iterable[Row]) -> None:
        """Take the stored games as this release's, if it has played each to the same position."""
        lines = []
        for old, new in zip(self.rows(), again, strict=True):
            if old.get("hash") != new.get("hash"):
                raise MelthoenError(
                    f"{_name(self.path)} holds games of release {self.release}, and {VERSION} plays"
                    f" that of seed {old['seed']} otherwise, so none can be added. A corrected"
                    f" result (see docs/upgrading.md) or a changed bot may be the cause;"
                    f" {_ELSEWHERE}, or read these with: melthoen simulate"
                    f" {command_line(_name(self.path))} --games {self.kept}"
                )
            lines.append(_line(new))
        self._check_derived()
        self._confirmed = "".join(lines)

    def begin(self) -> None:
        if self.lacks_games or self._confirmed is not None:
            with _reporting(self.path):
                self._lock()
                self._carry_on(self._stored or self._look())

    def rows(self) -> Iterator[Row]:
        """The games that were here already."""
        return (row for row, _ in self._lines())

    def add(self, row: Row) -> None:
        with _reporting(self.path):
            _append(self._rows, _line(row))
            _append(self._table, csv_row(row, self.plan.game.sides))

    def finish(self, summary: Summary) -> None:
        """A summary of only the first games would not describe the rows, and is not written."""
        if summary["games"] < self.kept:
            return
        if self.lacks_games and self.plan.settles:
            with _reporting(self.path):
                self._write_batch(summary["games"])
        if summary["games"] == self.kept:
            if has_summary(self.path, summary) and (self.path / TABLE).exists():
                return
            with _reporting(self.path):
                self._check_derived()
                self._lock()
                self._open_table()
        write_summary(self.path, self._outputs, summary)

    def _look(self) -> Stored | None:
        if not holds_batch(self.path) or (self._outputs.force and self._has_strange_batch()):
            _refuse_strangers(self.path, self._outputs, BATCH, ROWS, TABLE, SUMMARY)
            return None
        stored = read_batch(self.path)
        if difference := self._difference(stored):
            raise MelthoenError(f"{_name(self.path)} holds games {difference}; {_ELSEWHERE}")
        self._count()
        if self.kept:
            self.release = stored.release
        return stored

    def _has_strange_batch(self) -> bool:
        return not fits(_parsed((self.path / BATCH).read_bytes()), {"format": int, "release": str})

    def _check_derived(self) -> None:
        """The two files that are made afresh from the rows may have become the user's."""
        table = kinds.Kind("the table of these games", self._is_own_table)
        for name, kind in ((TABLE, table), (SUMMARY, kinds.SUMMARY)):
            self._outputs.check(self.path / name, kind, "move it away")

    def _is_own_table(self, data: bytes) -> bool:
        """A batch that was killed may have left fewer lines than there are rows, or more."""
        sides = self.plan.game.sides
        whole = csv_heading(sides) + "".join(csv_row(row, sides) for row in self.rows())
        ours, found = (text.replace(b"\r", b"") for text in (whole.encode(), data))
        if not found.startswith(ours):
            return ours.startswith(found)
        more = enumerate(found[len(ours) :].splitlines(), self.plan.seeds.start + self.kept)
        return all(line.startswith(f"{FORMAT},{seed},".encode()) for seed, line in more)

    def _count(self) -> None:
        self.kept = self._length = 0
        for _, self._length in self._lines():  # noqa: B020
            self.kept += 1

    def _difference(self, stored: Stored) -> str:
        matchup, seed = self.plan.matchup, self.plan.seeds.start
        old, new = fingerprints(stored.sources), fingerprints(matchup.game.sources)
        is_upgrade = stored.release != VERSION and (
            _own_packs(stored.sources) == _own_packs(matchup.game.sources)
        )
        self.has_older_rules = old != new
        if old != new and not is_upgrade:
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
        check_writable(self.path / ".lock")  # it names the cause better than mkdir would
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
        if stored:
            confirmed = self.kept
            self._count()  # again, now that no other batch can add to it
            if self._confirmed is not None and self.kept == confirmed:
                write_file(self.path / ROWS, self._confirmed)
                self._count()
        self._write_batch(max(len(self.plan.seeds), self.kept))
        (self.path / SUMMARY).unlink(missing_ok=True)
        self._rows = self._closing.enter_context((self.path / ROWS).open("a+b", buffering=0))
        self._rows.truncate(self._length)
        self._rows.seek(max(0, self._length - 1))
        if self._rows.read(1) not in (b"", b"\n"):
            _append(self._rows, "\n")
        self._open_table()

    def _write_batch(self, games: int) -> None:
        plan = self.plan
        batch = {
            "format": FORMAT,
            "release": VERSION,
            "setup": asdict(plan.setup),
            "bots": plan.matchup.bots,
            "seed": plan.seeds.start,
            "games": games,
            "settle": plan.settles,
            "sources": plan.game.sources.to_json(),
        }
        write_file(self.path / BATCH, json.dumps(batch, indent=1) + "\n")

    def _open_table(self) -> None:
        sides = self.plan.game.sides
        self._table = self._closing.enter_context((self.path / TABLE).open("wb", buffering=0))
        _append(self._table, csv_heading(sides))
        for row in self.rows():
            _append(self._table, csv_row(row, sides))


def _line(row: Row) -> str:
    return json.dumps(row, separators=(",", ":")) + "\n"


def _own_packs(sources: Sources) -> list[tuple[str, str]]:
    """The fingerprints, with those of the packs that come with a release left blank."""
    shipped = {pack.id for pack in sources.packs if pack.shipped}
    return [(name, "" if name in shipped else text) for name, text in fingerprints(sources)]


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


def _refuse_strangers(folder: Path, outputs: Outputs, *names: str) -> None:
    for place in (folder, *folder.parents):
        if place.exists() and not place.is_dir():
            raise MelthoenError(f"{_name(place)} is a file; give --out a folder")
    for name in names:
        outputs.check_unused(folder / name)
        if (folder / name).exists() and not outputs.force:
            hint = f"{_ELSEWHERE}, or add --force to replace it"
            raise MelthoenError(f"{_name(folder / name)} belongs to something else; {hint}")


@contextmanager
def _reporting(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise MelthoenError(f"{shown(str(error.filename or folder))}: {cause}") from error
