"""Installing a plugin for the length of one test."""

import sys
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest

from melthoen.core.packs import plugins

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture
def announce(tmp_path, monkeypatch):
    """Write what `pip install` would to say that a package has a plugin."""
    site = tmp_path / "site"
    site.mkdir()

    def write(package, entry):
        info = site / f"{package}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[melthoen.plugins]\n{entry}\n")
        monkeypatch.syspath_prepend(site)
        return site

    before = plugins._manager.get_plugins()
    yield write
    for plugin in plugins._manager.get_plugins() - before:
        plugins._manager.unregister(plugin)
    for module in [name for name in sys.modules if name.startswith("trial_")]:
        del sys.modules[module]


@pytest.fixture
def install(announce):
    """Install a plugin of one module, which starts by importing all of the public API."""

    def write(name, source, module=None):
        module = module or f"trial_{name}"
        file = announce(module, f"{name} = {module}") / f"{module}.py"
        file.write_text("from melthoen import *\n" + dedent(source).lstrip("\n"))
        return file

    return write


@pytest.fixture
def siege(announce, monkeypatch):
    """The example package, under the entry point that its pyproject.toml declares."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((name, module),) = project["entry-points"]["melthoen.plugins"].items()
    announce("melthoen_siege", f"{name} = {module}")
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.delenv("SIEGE_LOG", raising=False)
