"""Nothing that a player can be shown lacks its Polish, and the Polish has no faults."""

import re
import shutil
import subprocess

import pytest
from polish import FILES, ROOT, catalogue

from melthoen.core.api.originals import find_translatable, po_files, texts_of, wrong_gaps
from melthoen.core.translation.gaps import gaps_in
from melthoen.modding.own_sentences import own_catalogue, own_sentences
from melthoen.modding.translation_checks import translation_problems

PACKS = ["engine", "melthoen", "magic", "fantasy", "fog", "crown_and_valley"]
PACKS += sorted(path.stem for path in (ROOT / "scenarios").glob("*.yaml"))


def advice(pack):
    return f"run `melthoen translate {pack} --lang pl`, and fill in the empty and fuzzy entries"


def done_in(path):
    return {entry[:2]: entry for entry in catalogue(path).entries if entry.is_done}


def test_each_of_the_programs_sentences_has_polish():
    sentences, done = own_sentences(), done_in(own_catalogue("pl"))
    assert sentences.keys() == done.keys(), advice("engine")
    assert list(wrong_gaps(catalogue(own_catalogue("pl")))) == []
    for key, sentence in sentences.items():
        files = {sentence.span.source.name, *sentence.other_files}
        if any(file.endswith(".js") for file in files):
            assert any(file.endswith(".js") for file in done[key].files), advice("engine")
            assert not re.search(r"\{\w+:", " ".join(done[key].forms)), "a script has no cases"
        names = {gap.name for form in done[key].forms for gap in gaps_in(form)}
        assert names == {gap.name for gap in gaps_in(sentence.text)}, sentence.text


@pytest.mark.slow
@pytest.mark.parametrize("id", PACKS)
def test_each_text_of_a_shipped_pack_has_polish(id):
    pack = find_translatable(id)
    (file,) = (ROOT / file.real_path for file, code in po_files(pack) if code == "pl")
    assert texts_of(pack).own.keys() - done_in(file).keys() == set(), advice(id)
    assert list(map(str, translation_problems(pack, [], []))) == []


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext_accepts_every_file(tmp_path):
    assert len(FILES) > len(PACKS)
    for path in FILES:
        done = subprocess.run(["msgfmt", "-c", "-o", tmp_path / "pl.mo", path], capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
