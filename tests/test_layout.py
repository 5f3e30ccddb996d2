"""A clone works where it lies, on a system with no symbolic links."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = "melthoen", "core", "grammar", "plugins", "rules", "scenarios"


def test_the_source_holds_no_symbolic_link():
    assert [p for name in FOLDERS for p in (ROOT / name).rglob("*") if p.is_symlink()] == []


@pytest.mark.slow
def test_the_root_of_a_clone_runs_its_own_engine_whatever_is_installed(tmp_path):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "core/__init__.py").write_text('VERSION = "99.1"', "utf-8")
    shutil.copy(ROOT / "scenarios/tithe.yaml", tmp_path / "scenarios/only_here.yaml")

    def melthoen(*arguments):
        command = [sys.executable, "-m", "melthoen", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    assert "99.1" in melthoen("--version")
    assert "only_here" in melthoen("list")
