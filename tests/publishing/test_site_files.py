"""What `publish` writes, and what it refuses."""

import json
import subprocess
import sys
import zipfile
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from serving import write
from support import command

from melthoen.core.packs import plugins
from melthoen.publishing import runtime

pytestmark = pytest.mark.usefixtures("no_study")
SITE = Path("www/games/mine")


@pytest.fixture
def no_python(monkeypatch):
    monkeypatch.setattr("melthoen.publishing.site.python_zip", lambda: b"zip")


@pytest.fixture
def pyodide(tmp_path):
    folder = tmp_path / "node_modules/pyodide"
    folder.mkdir(parents=True)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", *runtime.SIZES, "numpy.whl"):
        write(folder, name, name)
    return folder


def contents(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def refusal(*arguments):
    done = command("publish", *arguments, "--out", SITE)
    assert done.status == 1
    return done.err


def test_the_tests_use_the_pyodide_that_a_site_fetches():
    package = json.loads((Path(__file__).parents[2] / "package.json").read_bytes())
    assert package["devDependencies"]["pyodide"] == runtime.VERSION


def test_pyodide_is_fetched_unless_a_copy_is_bundled(publish, pyodide, no_python):
    assert runtime.ADDRESS in (publish("field.yaml") / "index.html").read_text("utf-8")
    site = publish("field.yaml", "--runtime", pyodide)
    assert runtime.ADDRESS not in (site / "index.html").read_text("utf-8")
    copied = {file.name for file in site.glob("parts/pyodide-*/*")}
    assert copied == {file.name for file in pyodide.iterdir()} - {"numpy.whl"}


def test_publishing_again_leaves_only_the_new_site_and_the_users_files(publish, pyodide, no_python):
    fresh = contents(publish("field.yaml", "--set", "turns=2"))
    publish("field.yaml", "--runtime", pyodide, "--lang", "pl")
    mine = {"CNAME": b"mine", str(Path("parts/notes-0123456789ab.txt")): b"mine"}
    for name, data in mine.items():
        (SITE / name).write_bytes(data)
    assert contents(publish("field.yaml", "--set", "turns=2")) == fresh | mine


def test_a_page_of_the_users_is_replaced_only_by_force(publish, no_python):
    SITE.mkdir(parents=True)
    write(SITE, "index.html", "<h1>My home page</h1>")
    assert "index.html is there already" in refusal("field.yaml")
    assert contents(SITE) == {"index.html": b"<h1>My home page</h1>"}
    assert b"A field" in contents(publish("field.yaml", "--force"))["index.html"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--runtime", "nowhere"], "nowhere is not a copy of Pyodide: it is no folder"),
        (["--runtime", "node_modules"], "did you mean node_modules"),
        (["--bots", "human,gredy"], 'there is no bot "gredy"'),
        (["--set", "units.pikemen.strength=ten"], "must be a whole number"),
    ],
)
def test_a_fault_is_reported_before_anything_is_written(pyodide, arguments, said):
    assert said in refusal("field.yaml", *arguments)
    assert not Path("www").exists()


def test_a_plugin_that_is_not_shipped_is_refused_by_name(tmp_path, monkeypatch):
    code = "from melthoen import hookimpl\n@hookimpl\ndef melthoen_bots(): return {}"
    monkeypatch.syspath_prepend(write(tmp_path, "homemade.py", code).parent)
    entries = [*plugins._installed(), EntryPoint("homemade", "homemade", "melthoen.plugins")]
    monkeypatch.setattr(plugins, "_installed", lambda: entries)
    said = refusal("field.yaml", "--mod", "homemade")
    assert 'the plugin "homemade" cannot be published; a site runs only fantasy and magic' in said


ALONE = """
import json, sys
sys.path.append("unzipped")
from melthoen.publishing.in_worker import open_table
published = sys.stdin.read()
table = open_table(published, "", lambda *_: None)
print(list(json.loads(table.answer("replay", json.dumps({"version": table.table.version})))))
print(open_table(published.replace("at: A1-B7}", "at: A1-B7, strength: -4}"), "", lambda *_: None))
"""


@pytest.mark.slow
def test_the_zip_alone_plays_and_validates_with_nothing_compiled(publish):
    site = publish("field.yaml", "--lang", "pl")
    with zipfile.ZipFile(next(site.glob("parts/python-*"))) as archive:
        archive.extractall("unzipped")
        assert not [name for name in archive.namelist() if name.endswith((".so", ".pyd", ".pyc"))]
        assert "licences/networkx/LICENSE.txt" in archive.namelist()
    told = subprocess.run(
        [sys.executable, "-I", "-S", "-X", "utf8", "-c", ALONE],
        input=next(site.glob("parts/game-*")).read_text("utf-8"),
        capture_output=True,
        encoding="utf-8",
    )
    assert told.stdout.startswith("['name', 'text']\n"), told.stderr
    assert '"strength" must be at least' in told.stdout
