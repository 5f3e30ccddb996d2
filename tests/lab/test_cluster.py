"""A real Dask scheduler and real workers, all on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from melthoen.core import VERSION
from melthoen.lab import cluster
from melthoen.lab.matchup import Matchup
from melthoen.lab.plan import Setup
from melthoen.output_files import write_file

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Machines:
    """They run in a folder that has none of the user's files."""

    def __init__(self, here, until):
        self.folder, self.until, self.processes = here / "far", until, []
        self.folder.mkdir()
        self.launcher = here / "launcher.py"

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *map(str, arguments), *LOCAL],
            cwd=self.folder,
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(self.folder)} | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def scheduler(self, **environment):
        card = self.folder / "scheduler.json"
        process = self.start("scheduler", "--port", 0, "--scheduler-file", card, **environment)
        self.until(lambda: card.exists() and card.read_text().rstrip().endswith("\n}"))
        self.address = json.loads(card.read_text())["address"]
        return process

    def workers(self, count, nanny="--no-nanny"):
        options = (nanny, "--nthreads", 2, "--preload", self.launcher)
        started = [self.start("worker", self.address, *options) for _ in range(count)]
        with distributed.Client(self.address) as client:
            client.wait_for_workers(count, timeout=120)
        return started


@pytest.fixture
def machines(here, until):
    running = Machines(here, until)
    yield running
    for process in running.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_the_life_of_a_cluster(machines, lab, launch, mod, results, under_way, monkeypatch):
    scheduler = machines.scheduler()
    there = ("--scheduler", machines.address)

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_POLL_SECONDS", 0.1)
        patch.setattr(cluster, "WORKERLESS_SECONDS", 0.1)
        lonely = lab("simulate", "--games", 2, *there)
    assert "Waiting for workers" in lonely.err
    assert "had no worker" in lonely.err

    doomed, _ = machines.workers(2)
    batch = ("--games", 150, "--bots", "slow", "--mod", mod("constants: {recoil: 1}"))
    far, near = launch(*batch, *there, "--out", "dask"), launch(*batch, "--out", "pool")
    under_way("dask")
    doomed.kill()
    assert Path("dask/games.jsonl").read_bytes().count(b"\n") < 150
    assert (far.communicate(), far.returncode) == (near.communicate(), 0)
    assert results("dask") == results("pool")

    for study in (("compare", "--mod", "mod.yaml"), ("sweep", "--set", "turns=1..2")):
        arguments = (*study, "--games", 12, "--json")
        assert lab(*arguments, *there).json == lab(*arguments).json

    orphan = launch("--games", 10**6, "--bots", "slow", *there, "--out", "orphan")
    under_way("orphan")
    scheduler.kill()
    _, err = orphan.communicate(timeout=120)
    assert orphan.returncode == 1
    assert err == f'error: the cluster at "{machines.address}" stopped answering\n'


def test_a_game_that_kills_workers_fails_alone(machines, launch):
    machines.scheduler(DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0")
    machines.workers(1, "--nanny")
    process = launch("--games", 70, "--bots", "fatal", "--scheduler", machines.address, "--json")
    summary = json.loads(process.communicate(timeout=180)[0])
    assert summary["games"] == 70
    assert [(f["seed"], f["error"]) for f in summary["failures"]] == [
        (7, "workers died in this game")
    ]


# As in release 1.0, whose errors lived in a module that is gone.
OLD_RELEASE = {
    "__init__.py": "from melthoen.gone import MelthoenError",
    "gone.py": "class MelthoenError(Exception): pass",
    "lab/__init__.py": "",
    "lab/cluster.py": """
import json, zlib
from melthoen import MelthoenError
def play_lot(parcel, lot):
    release, _ = json.loads(zlib.decompress(parcel))
    raise MelthoenError(f"a worker has melthoen 1.0.0, and this is {release}")
""",
}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (OLD_RELEASE, f"a worker has melthoen 1.0.0, and this is {VERSION}"),
        (
            {"__init__.py": "raise ImportError('none')"},
            f"a worker cannot run melthoen (none); install {VERSION} on every machine",
        ),
    ],
)
def test_machines_with_another_release_or_with_none(machines, lab, files, cause):
    for name, text in files.items():
        write_file(machines.folder / "melthoen" / name, text)  # found before the installed one
    machines.launcher.write_text("", "utf-8")
    machines.scheduler()
    machines.workers(1)
    result = lab("simulate", "--games", 4, "--scheduler", machines.address)
    assert (result.status, result.err) == (1, f"error: {cause}\n")


def test_a_worker_compiles_once_and_refuses_another_release(monkeypatch):
    matchup = Matchup(Setup("brawl.yaml").load(), ("random", "random"))
    parcel, compiled, game = cluster._parcel([matchup]), [], cluster.playable
    monkeypatch.setattr(cluster, "playable", lambda sources: compiled.append(1) or game(sources))
    assert [cluster.play_lot(parcel, [(0, seed)]) for seed in (1, 2)] == [
        [matchup.play(1)],
        [matchup.play(2)],
    ]
    assert compiled == [1]
    cluster._unpacked.cache_clear()
    monkeypatch.setattr(cluster, "VERSION", "0.1")
    with pytest.raises(RuntimeError, match=r"a worker has melthoen 0\.1"):
        cluster.play_lot(parcel, [(0, 1)])


def test_a_scheduler_that_does_not_answer(lab, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        result = lab("simulate", "--scheduler", address, "--out", "out")
    assert result.status == 1
    assert f'no Dask scheduler answers at "{address}"' in result.err
    assert not Path("out").exists()


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "tpc://127.0.0.1:1"])
def test_an_address_that_is_none(lab, address):
    result = lab("simulate", "--scheduler", address)
    assert result.status == 1
    assert "write it like tcp://HOST:8786" in result.err
    assert ("its port is not a number" in result.err) == address.endswith("port")


def test_without_the_extra(lab, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = lab("simulate", "--scheduler", "tcp://127.0.0.1:1")
    assert result.status == 1
    assert 'pip install "melthoen[cluster]"' in result.err
