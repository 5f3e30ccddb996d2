from functools import cache
from pathlib import Path

import pytest

import melthoen

GAMES = Path(__file__).parent / "games"


@pytest.fixture(scope="session")
def path_of():
    return lambda name: str(GAMES / f"{name}.yaml")


@pytest.fixture(scope="session")
def load(path_of):
    return cache(lambda name, *settings: melthoen.load(path_of(name), settings=settings))
