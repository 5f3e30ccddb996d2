import json
from pathlib import Path

import pytest
from serving import FIELD, write
from support import command

from melthoen.core.api.translation import ENGLISH, speaking


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch, sharing):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "field.yaml", FIELD)
    with speaking(ENGLISH):
        yield


@pytest.fixture
def no_study(monkeypatch):
    monkeypatch.setattr("melthoen.publishing.site.study_of", lambda game: {})


@pytest.fixture
def publish():
    """Publishes to www/games/mine, and gives that folder."""

    def publish(*arguments):
        done = command("publish", *arguments, "--out", "www/games/mine", "--json")
        assert done.status == 0, done.err
        return Path(json.loads(done.out)["page"]).parent

    return publish
