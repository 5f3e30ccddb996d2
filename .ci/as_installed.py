"""Run a command on a copy of the source in which `core/` is `melthoen/core/`, as once installed.

mypy and import-linter take a module's name from its path, so they need this:

    python .ci/as_installed.py mypy
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USERS = "benchmarks", "examples"  # of the package, and checked against it


def main(command: list[str]) -> int:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = project["tool"]["setuptools"]["package-dir"]
    places = {name.replace(".", "/"): folder for name, folder in packages.items()}
    with tempfile.TemporaryDirectory() as copy:
        shutil.copy(ROOT / "pyproject.toml", copy)
        for place, folder in (places | {name: name for name in USERS}).items():
            shutil.copytree(
                ROOT / folder, Path(copy, place), ignore=shutil.ignore_patterns("__pycache__")
            )
        tools = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        done = subprocess.run(
            [shutil.which(command[0], path=tools) or command[0], *command[1:]],
            cwd=copy,
            env={"MYPY_CACHE_DIR": str(ROOT / ".mypy_cache"), **os.environ, "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )
    # Messages name the real files.
    moved = "|".join(folder for place, folder in places.items() if place != folder)
    print(re.sub(rf"(?m)^melthoen[/\\](?=({moved})[/\\])", "", done.stdout), end="")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
