"""Fixtures for the whole suite."""

import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from shared_games import shared_games

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


# Collecting looks for installed packs, and must not see the user's own.
_EMPTY_HOME = tempfile.TemporaryDirectory()
os.environ["MELTHOEN_HOME"] = _EMPTY_HOME.name

SLOW_FIXTURES = {"browser", "firefox", "launch", "machines"}


def pytest_configure():
    if sys.platform == "win32" and not sys.flags.utf8_mode:
        raise pytest.UsageError("the tests write their files as UTF-8: first, set PYTHONUTF8=1")


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def rare_collections():
    """Compiling makes many objects, and by default spends a third of its time scanning them."""
    gc.set_threshold(500_000)  # for each test, since the command line sets its own


@pytest.fixture(autouse=True)
def home(monkeypatch):
    """Where this test's mods are installed. The folder is made by the first of them."""
    folder = Path(_EMPTY_HOME.name, os.urandom(8).hex())
    monkeypatch.setenv("MELTHOEN_HOME", str(folder))
    return folder


@pytest.fixture
def sharing():
    """For tests that load the same packs many times, other than through `support.command`."""
    with shared_games():
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of third-party samples that MELTHOEN_REFERENCE names. Skips without one."""
    folder = os.environ.get("MELTHOEN_REFERENCE")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MELTHOEN_REFERENCE does not name a folder of outside samples")
    return Path(folder)
