"""Fixtures for the whole suite."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference():
    """The folder of third-party samples that MELTHOEN_REFERENCE names. Skips without one."""
    folder = os.environ.get("MELTHOEN_REFERENCE")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MELTHOEN_REFERENCE does not name a folder of outside samples")
    return Path(folder)
