import pytest
from serving import FIELD, PIKES, table_of, write


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch, sharing):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def field(tmp_path):
    return write(tmp_path, "field.yaml", FIELD)


@pytest.fixture
def mod(tmp_path):
    return write(tmp_path, "pikes.yaml", PIKES)


@pytest.fixture
def table(field, mod):
    """Two people at one screen, in the first side's magic phase."""
    return table_of(field, mod)
