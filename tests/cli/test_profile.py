"""`--profile`. Only which line is blamed is tested, and never how long anything takes."""

import json
import re
import sys
import threading
import traceback
from pathlib import Path

import pytest
from support import DUEL, command, game_of, rules

from melthoen.core.api.profiling import line_to_blame

BUSY = rules("""
    rule idle_thought:
        on start of turn: say "nothing"
    rule long_thought:
        on start of turn:
            say "{sum((sum((a * b for b in numbers(1, 250))) for a in numbers(1, 250)))}"
""")
WARY = rules("""
    rule wary:
        add 1 to step_cost when any(
            enemy_units(unit.side) where distance(it, hex) < distance(it, origin))
""")
SHARE = re.compile(r"^ *([\d.]+)%  (.*)", re.MULTILINE)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.yaml").write_text(DUEL)
    Path("busy.yaml").write_text(BUSY)


@pytest.mark.parametrize(
    "words",
    [
        ["run"],
        ["simulate", "--games", "2"],
        ["compare", "--games", "4"],
        ["sweep", "--games", "2", "--set", "units.pikemen.strength=8,9"],
    ],
    ids=lambda words: words[0],
)
def test_the_costly_line_is_named_and_the_output_is_the_same(words):
    asked = *words, "duel.yaml", "--mod", "busy.yaml", "--bots", "idle", "--json"
    threads, interval = set(threading.enumerate()), sys.getswitchinterval()
    result = command(*asked, "--profile")
    assert (set(threading.enumerate()) - threads, sys.getswitchinterval()) == (set(), interval)
    shares = SHARE.findall(result.err)
    line = next(at for at, text in enumerate(BUSY.splitlines(), 1) if "a * b" in text)
    assert (result.status, shares[0][1]) == (0, f"busy.yaml:{line}  rule long_thought")
    assert sum(float(share) for share, _ in shares) == pytest.approx(100, abs=1)
    plain = command(*asked, *["--workers", "1"] * (words[0] != "run"))
    assert json.loads(result.out) == json.loads(plain.out)


@pytest.mark.parametrize("study", ["simulate", "compare", "sweep"])
def test_a_batch_in_other_processes_cannot_be_profiled(study):
    result = command(study, "duel.yaml", "--profile", "--workers", "2")
    assert result.status == 2
    assert "one process" in result.err


def test_a_search_for_routes_is_blamed_on_the_line_that_made_it_slow():
    state = game_of(DUEL, WARY, "start: {phase: movement_1}").start()
    blamed = set()

    def look(frame, event, _):
        if event == "call" and "networkx" in frame.f_code.co_filename:
            line = line_to_blame([each for each, _ in traceback.walk_stack(frame)])
            blamed.add(line.owner.name)

    sys.setprofile(look)
    try:
        state.legal_actions()
    finally:
        sys.setprofile(None)
    assert blamed == {"wary"}
