"""Small packs, loaded as a modder's would be."""

import textwrap
from types import SimpleNamespace

import pytest
import support

from melthoen.core.diagnostics.errors import PackError
from melthoen.core.packs import plugins
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import add_mods, add_text, read_packs

DUEL = support.DUEL.lstrip().replace("start:", "  regions: {road: [A2-B1 to A2-B5]}\nstart:")


@pytest.fixture
def duel():
    return DUEL


@pytest.fixture(scope="session")
def base():
    return read_packs(None)


@pytest.fixture(scope="session")
def attempt(base):
    """Load mods a.yaml, b.yaml..., none of which knows of the others, over a scenario."""

    def attempt(*mods, scenario=DUEL, settings=()):
        sources = add_text(base, scenario, "duel.yaml") if scenario else base
        for name, text in zip("abcd", mods, strict=False):
            text = textwrap.dedent(text).lstrip("\n")
            text += "" if "requires" in text else "\nrequires: [melthoen]\n"
            sources = add_text(sources, text, f"{name}.yaml")
        return load_content(add_mods(sources, settings=settings) if settings else sources)

    return attempt


@pytest.fixture(scope="session")
def load(attempt):
    """The same, for packs that must give no problem at all."""

    def load(*mods, **options):
        content = attempt(*mods, **options)
        assert [str(problem) for problem in content.problems] == []
        return content

    return load


@pytest.fixture(scope="session")
def faults(attempt):
    """The text of each problem, whether or not loading could go on."""

    def faults(*mods, **options):
        try:
            return [str(problem) for problem in attempt(*mods, **options).problems]
        except PackError as error:
            return [str(problem) for problem in error.problems]

    return faults


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write files into an empty folder, which is the current one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MELTHOEN_PATH", raising=False)

    def write(files):
        for name, data in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)

    return write


@pytest.fixture
def plug_in():
    """Make these hooks those of a built-in plugin "p", for one test."""
    yield lambda **hooks: plugins.register_builtin("p", SimpleNamespace(**hooks))
    plugins._manager.unregister(name="built-in p")
