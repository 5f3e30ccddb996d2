import shutil
from pathlib import Path

import pytest


@pytest.fixture
def raids(tmp_path, monkeypatch, sharing):
    """A copy of the small game, in the current folder."""
    shutil.copytree(Path(__file__).parent / "raids", tmp_path / "raids")
    monkeypatch.chdir(tmp_path)
    return Path("raids")


@pytest.fixture
def edit(raids):
    def replace(old, new, file="pack.yaml"):
        text = (raids / file).read_text("utf-8")
        assert old in text
        (raids / file).write_text(text.replace(old, new, 1), "utf-8")

    return replace


@pytest.fixture
def mod(raids):
    def write(text, name="mod.yaml", requires="raids"):
        Path(name).write_text(f"requires: [{requires}]\n{text}\n", "utf-8")
        return name

    return write
