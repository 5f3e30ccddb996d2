"""Real processes, which die, are killed and are interrupted."""

import json
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")


def unnamed(rows):
    return [row | {"bots": None} for row in rows]


@pytest.fixture
def expected(lab, rows):
    def play(games):
        lab("simulate", "--games", games, "--out", "expected")
        return unnamed(rows("expected"))

    return play


def test_a_pool_gives_the_bytes_that_one_process_gives(lab, launch, results):
    lab("simulate", "--games", 150, "--out", "one")
    assert launch("--games", 150, "--bots", "random", "--workers", 3, "--out", "pool").wait() == 0
    assert results("pool") == results("one")


@pytest.mark.slow
def test_so_do_workers_that_are_not_forked(lab, results):
    lab("simulate", "--games", 9, "--out", "one")
    thread = threading.Thread(
        target=lab, args=("simulate", "--games", 9, "--workers", 2, "--out", "pool")
    )
    thread.start()
    thread.join()
    assert results("pool") == results("one")


def test_a_dead_workers_game_is_played_again(launch, rows, expected):
    Path("once").touch()
    assert launch("--games", 20, "--bots", "fatal", "--workers", 2, "--out", "out").wait() == 0
    assert Path("spared").exists()
    assert unnamed(rows("out")) == expected(20)


def test_a_game_that_kills_every_worker_fails_alone(launch, rows, expected):
    process = launch("--games", 20, "--bots", "fatal", "--workers", 2, "--out", "out")
    _, err = process.communicate()
    assert process.returncode == 1
    assert (
        "The game of seed 7 failed:\ntwo workers died in this game, the last with status 9" in err
    )
    differing = [a for a, b in zip(unnamed(rows("out")), expected(20), strict=True) if a != b]
    assert [row["seed"] for row in differing] == [7]


def test_a_bots_own_fault_fails_only_its_game(launch):
    out, err = launch("--games", 4, "--bots", "faulty", "--workers", 2, "--json").communicate()
    assert [failure["seed"] for failure in json.loads(out)["failures"]] == [2]
    assert "ZeroDivisionError" in err
    assert "Traceback" not in err


def test_a_killed_batch_leaves_no_worker_and_resumes(launch, rows, expected, under_way):
    arguments = ("--bots", "slow", "--workers", 2, "--out", "out")
    process = launch("--games", 10**6, *arguments)
    under_way("out")
    rival = launch("--games", 10**6, *arguments)
    assert "another batch is writing to out" in rival.communicate()[1]
    process.kill()
    process.communicate(timeout=60)  # the workers hold its pipes open for as long as they live
    games = Path("out/games.jsonl").read_bytes().count(b"\n") + 10
    assert launch("--games", games, *arguments).wait() == 0
    assert unnamed(rows("out")) == expected(games)


@pytest.mark.parametrize(("workers", "name"), [(1, "SIGINT"), (2, "SIGINT"), (2, "SIGTERM")])
def test_a_stopped_batch_tells_of_the_games_so_far(launch, rows, under_way, workers, name):
    process = launch(
        *("--games", 10**6, "--bots", "slow", "--workers", workers, "--out", "out", "--json"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    under_way("out")
    os.killpg(process.pid, getattr(signal, name))
    out, err = process.communicate(timeout=60)
    summary = json.loads(out)
    assert process.returncode == 130
    assert not summary["complete"]
    assert 4 <= summary["games"] <= len(rows("out"))
    assert err.strip().startswith("Stopped after")
    assert err.strip().endswith("the same command carries on.")
    assert not Path("out/summary.json").exists()


def test_a_terminal_gets_a_progress_bar(launch):
    ours, theirs = os.openpty()
    terminal = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    process = launch("--games", 40, "--bots", "slow", "--json", stderr=theirs, env=terminal)
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while data := os.read(ours, 4096):
            shown += data
    os.close(ours)
    assert json.loads(process.communicate()[0])["games"] == 40
    assert b"of 40 games" in shown
    assert b"to go" in shown
