from textwrap import dedent

import pytest
from support import DUEL


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an otherwise empty current folder that holds duel.yaml."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return name

    write("duel.yaml", DUEL)
    return write
