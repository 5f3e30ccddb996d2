"""A copy of the engine without the expansion's folders."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

import melthoen

pytestmark = pytest.mark.slow

# An editable install would find the deleted folders in the original.
COMMANDS = """
import contextlib, io, json, sys
sys.meta_path[:] = [f for f in sys.meta_path if "editable" not in repr(f).lower()]
from melthoen import cli
results = []
for arguments in json.loads(sys.argv[1]):
    err = io.StringIO()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(err):
        try:
            cli.main(arguments)
        except SystemExit as exit:
            results.append([exit.code or 0, err.getvalue()])
        else:
            results.append([0, err.getvalue()])
print(json.dumps([cli.__file__, results]))
"""


@pytest.mark.parametrize("leftovers", [False, True])
def test_the_other_scenarios_play_and_stream_says_what_is_missing(tmp_path, leftovers):
    copy = shutil.copytree(Path(melthoen.__file__).parent, tmp_path / "melthoen")
    for name in ("core", "grammar", "plugins", "rules", "scenarios"):
        shutil.copytree(str(files(f"melthoen.{name}")), copy / name, dirs_exist_ok=True)
    for name in ("magic", "fantasy"):
        shutil.rmtree(copy / "plugins" / name)
        if leftovers:
            (copy / "plugins" / name / "__pycache__").mkdir(parents=True)
    others = ["tithe"] if leftovers else [p.stem for p in (copy / "scenarios").glob("*.yaml")]
    plays = [
        ["run", id, "--bots", "random", "--until-turn", "3"] for id in others if id != "stream"
    ]
    commands = [["run", "stream"], ["list"], *plays]
    run = [sys.executable, "-c", COMMANDS, json.dumps(commands)]
    done = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    ran, ((status, error), *rest) = json.loads(done.stdout)
    assert Path(ran).is_relative_to(tmp_path)
    assert status == 1
    assert "stream.yaml:" in error
    assert (
        'the plugin "fantasy" is needed, but its module melthoen.plugins.fantasy is missing'
        in error
    )
    assert [status for status, _ in rest] == [0] * (1 + len(plays)), rest
