import pytest

from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_packs

DUEL = """
scenario: duel
turns: 2
map:
  rows: [". . w w .", "= = = = =", ". f . h ."]
  edges: {stream: [[A1-B3, A1-B4]], bridge: [[A2-B3, A2-B4]]}
  buildings: {A3-B5: mill}
sides:
  red: {units: [{id: r1, type: archers, at: A2-B2}, {id: r2, type: commander, at: A2-B2}]}
  blue: {units: [{id: b1, type: pikemen, at: A2-B3, state: panicked}, {id: b2, type: rabble}]}
"""


@pytest.fixture
def duel(tmp_path):
    """Load a small scenario, with the text of a mod."""

    def duel(mod="pack: mod"):
        (tmp_path / "duel.yaml").write_text(DUEL)
        (tmp_path / "mod.yaml").write_text(mod + "\nrequires: [duel]", "utf-8")
        content = load_content(read_packs(tmp_path / "duel.yaml", [tmp_path / "mod.yaml"]))
        assert not [str(problem) for problem in content.problems if problem.severity == "error"]
        return content

    return duel
