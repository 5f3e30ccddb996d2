"""A tiny game in the working folder, and ways to play batches of it."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import command

DATA = Path(__file__).parent / "data"

# The command line with three more bots. Each plays as `random` does, but for its one vice.
LAUNCHER = """
import os, sys, time
from melthoen import bots
from melthoen.core.runtime.chance import seed_of

class Slow(bots.RandomBot):
    def choose(self, view):
        time.sleep(0.002)
        return super().choose(view)

class Fatal(bots.RandomBot):
    def choose(self, view):
        if self.seed == seed_of("bot", 7, "red") and not os.path.exists("spared"):
            if os.path.exists("once"):
                os.rename("once", "spared")
            os._exit(9)
        return super().choose(view)

class Faulty(bots.RandomBot):
    def choose(self, view):
        return 1 / 0 if self.seed == seed_of("bot", 2, "red") else super().choose(view)

bots.BUILT_IN.update(slow=Slow, fatal=Fatal, faulty=Faulty)
if __name__ == "__main__":
    from melthoen.cli import main
    main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DATA / "brawl.yaml", tmp_path)
    (tmp_path / "launcher.py").write_text(LAUNCHER)
    return tmp_path


@pytest.fixture
def lab():
    """Run a command on the tiny game: by default with random bots, in this process."""

    def run(name, *arguments):
        defaults = {"--bots": "random", "--workers": 1}
        given = {*arguments, *(["--workers"] if "--scheduler" in arguments else [])}
        more = [word for pair in defaults.items() if pair[0] not in given for word in pair]
        return command(name, "brawl.yaml", *arguments, *more)

    return run


@pytest.fixture
def mod(here):
    def write(text, name="mod.yaml"):
        (here / name).write_text(f"requires: [brawl]\n{text}", encoding="utf-8")
        return name

    return write


@pytest.fixture
def rows():
    return lambda folder: list(
        map(json.loads, Path(folder, "games.jsonl").read_text().splitlines())
    )


@pytest.fixture
def results():
    """The bytes of the files in which a batch's results are."""
    names = ("games.jsonl", "games.csv", "summary.json")
    return lambda folder: {name: Path(folder, name).read_bytes() for name in names}


@pytest.fixture
def launch():
    """Start `simulate` on the tiny game as a process, in a group of its own."""
    started = []

    def start(*arguments, **options):
        words = [sys.executable, "launcher.py", "simulate", "brawl.yaml", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        started.append(subprocess.Popen(words, text=True, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    return wait


@pytest.fixture
def under_way(until):
    """Wait for some rows to be in a folder."""

    def wait(folder, count=5):
        path = Path(folder, "games.jsonl")
        until(lambda: path.exists() and path.read_bytes().count(b"\n") >= count)

    return wait
