"""`install` and `uninstall`. The `home` fixture keeps each test's mods apart."""

import io
import os
import signal
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from support import command

from melthoen.core.packs import home as homes
from melthoen.core.packs import limits

GAME = """\
pack: tag
version: "{version}"
requires: []
constants: {{reach: {reach}}}
terrain: {{field: {{symbol: .}}}}
units: {{runner: {{}}}}
phases: [chase]
rules: |
  rule tell:
      on start of game:
          say "The reach is {{reach}}."
"""
YARD = """\
scenario: yard
turns: 2
map: {rows: [". . ."]}
sides:
  red: {units: [{id: r1, type: runner, at: 0101}]}
  blue: {units: [{id: b1, type: runner, at: 0301}]}
"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def tag(version="1.0", reach=1, **more):
    pack = GAME.format(version=version, reach=reach)
    return zipped({"tag/pack.yaml": pack, "tag/scenarios/yard.yaml": YARD} | more)


def install(data, *flags, name="given.zip"):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return command("install", name, *flags)


def reach(*flags):
    return command("eval", "yard", "reach", *flags).out.strip()


def contents(home):
    return {path.name: path.read_bytes() for path in home.rglob("*.zip")}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site(monkeypatch):
    """`site(body)` gives an address on this machine that answers with it."""
    answer = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            moved = self.path == "/latest"
            self.send_response(302 if moved else answer["status"])
            self.send_header("Location", "/tag.zip")
            if answer["length"] and not moved:
                self.send_header("Content-Length", str(answer["length"]))
            self.end_headers()
            self.wfile.write(b"" if moved else answer["body"])

        def log_message(self, *_):
            pass

    def serve(body, status=200, length=None, path="tag.zip"):
        answer.update(body=body, status=status, length=length)
        return f"http://127.0.0.1:{server.server_port}/{path}"

    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield serve
        server.shutdown()


def test_an_installed_mod_is_known_by_its_id_until_it_is_uninstalled(home):
    assert install(tag()).out == "Installed tag 1.0.\nTo play: melthoen run yard\n"
    os.unlink("given.zip")
    assert command("list", "--json").json["installed"] == {"tag": "1.0"}
    assert command("run", "yard", "--bots", "idle", "--save", "a.json").status == 0
    assert home.name not in Path("a.json").read_text()
    assert command("uninstall", "tag").out == "Uninstalled tag 1.0.\n"
    assert "there is no scenario" in command("run", "yard").err
    assert command("replay", "a.json").status == 0


def test_the_data_folder_is_the_users_unless_one_is_set(monkeypatch):
    monkeypatch.delenv("MELTHOEN_HOME")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name, appauthor: f"data-{name}")
    assert homes.mods_folder() == os.path.join("data-melthoen", "mods")


def test_a_folder_is_copied_without_its_code_and_keeps_its_name_as_its_id(home):
    install(tag())
    Path("long-1.5").mkdir()
    Path("long-1.5/pack.yaml").write_text("requires: [tag]\nconstants: {reach: 5}\n")
    Path("long-1.5/setup.py").write_text("open('ran', 'w')")
    assert "left out setup.py" in command("install", "long-1.5").err
    os.rename("long-1.5", "elsewhere")
    assert reach("--mod", "long-1.5") == "5"
    assert zipfile.ZipFile(home / "mods/long-1.5.zip").namelist() == ["long-1.5/pack.yaml"]
    assert not Path("ran").exists()


def test_an_upgrade_says_what_changed():
    install(tag(**{"tag/README.md": "Old."}))
    told = install(tag("1.1", reach=2)).out
    assert "Installed tag 1.1 in place of 1.0.\n  ~ constants.reach: 1 -> 2" in told
    assert "Files changed: pack.yaml\nFiles removed: README.md" in told
    assert reach() == "2"
    assert "nothing has changed" in install(tag("1.1", reach=2)).out


def test_every_missing_dependency_is_named(home):
    result = install('requires: [tag, "moats >= 2"]', name="far.yaml")
    assert result.status == 1 and not home.exists()
    assert 'far.yaml:1:12: error: this needs the pack "tag", which is not' in result.err
    assert '"moats >= 2"' in result.err


def test_a_mod_that_another_needs_is_neither_broken_nor_removed_unless_forced():
    install(tag())
    install('requires: ["tag < 2"]\nconstants: {reach: 5}', name="far.yaml")
    assert 'breaks the installed mod "far"' in install(tag("2.0", 2)).err
    assert '"tag" is required by "far"' in command("uninstall", "tag").err
    assert reach() == "1"
    assert "warning: this version breaks" in install(tag("2.0", 2), "--force").err
    assert reach() == "2"
    assert command("uninstall", "tag", "far", "--json").json == {"uninstalled": ["tag", "far"]}


def test_ids_that_would_be_hidden_are_refused_or_warned_of():
    assert 'the id "magic" is taken' in install("pack: magic", name="a.yaml").err
    result = install(tag(**{"tag/scenarios/tithe.yaml": YARD.replace("yard", "tithe")}))
    assert result.status == 0 and "melthoen run tithe --mod tag" in result.err
    assert "letter case" in install("pack: Tag\nrequires: []", name="a.yaml").err


def test_uninstall_says_why_it_cannot():
    install(tag())
    for id, cause in {
        "tagg": 'did you mean "tag"',
        "yard": 'a scenario of the mod "tag"',
        "tithe": "comes with Melthoen",
        "../mods/tag": "no mod",
    }.items():
        result = command("uninstall", "tag", id)
        assert result.status == 1 and cause in result.err
    assert reach() == "1"


def test_a_damaged_copy_is_reported_and_can_be_replaced_or_removed(home):
    for mend in (lambda: install(tag()), lambda: command("uninstall", "tag")):
        install(tag())
        (home / "mods/tag.zip").write_bytes(b"PK")
        assert "damaged" in command("check", "tag").err
        assert mend().status == 0


def flipped(data):
    at = data.index(b"tag/art.png") + 20
    return data[:at] + bytes([data[at] ^ 255]) + data[at + 1 :]


NOISE = bytes(range(256)) * 4
BROKEN = {
    "not a zip file": lambda: tag("2")[:-40],
    "damaged here": lambda: flipped(tag("2", **{"tag/art.png": NOISE})),
    "leads outside": lambda: tag("2", **{"../evil.yaml": "units:"}),
    "no pack.yaml": lambda: zipped({"notes.txt": "Hello."}),
    "has no section": lambda: tag("2", **{"tag/more.yaml": "unist: {walker: {}}"}),
    "the file is over": lambda: tag("2") + bytes(2_000_000),
    "unzipped is over": lambda: tag("2", **{f"tag/{n}.png": bytes(900_000) for n in range(3)}),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_or_oversized_zip_changes_nothing(cause, home, monkeypatch):
    install(tag())
    before = contents(home)
    monkeypatch.setattr(limits, "ZIP_BYTES", 2_000_000)
    result = install(BROKEN[cause]())
    assert result.status == 1 and cause in result.err
    assert contents(home) == before and os.listdir(home / "mods") == ["tag.zip"]


@pytest.mark.parametrize("path", ["tag.zip?dl=1", "latest", "gra w łapki.zip"])
def test_a_zip_is_downloaded(site, path):
    assert command("install", site(tag(), path=path)).status == 0
    assert reach() == "1"


def test_a_failed_download_changes_nothing(site, home, monkeypatch):
    install(tag())
    before, new = contents(home), tag("2", 2)
    monkeypatch.setattr(limits, "ZIP_BYTES", 10_000)
    for cause, answer in {
        "answered 404": (b"", 404),
        "broke off after": (new, 200, len(new) + 1),
        "is a web page": (b"\n<!doctype html>",),
        "which is the limit": (bytes(10_001),),
        "it is over": (b"", 200, 10**9),
        "/tag.zip/tag/pack.yaml:4:": (tag("2", "*x"),),
    }.items():
        result = command("install", address := site(*answer))
        assert result.status == 1 and cause in result.err and address in result.err.split("\n")[1]
    assert (
        "must start with https://" in command("install", Path("given.zip").resolve().as_uri()).err
    )
    assert contents(home) == before


KILLED = """
import os, signal, sys
from melthoen.cli import main
os.{step} = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(["install", "new.zip"])
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL")
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_in_mid_install_changes_nothing(step, home):
    install(tag())
    before = contents(home)
    Path("new.zip").write_bytes(tag("2", 2))
    done = subprocess.run([sys.executable, "-c", KILLED.format(step=step)], timeout=120)
    assert done.returncode == -signal.SIGKILL and len(os.listdir(home / "mods")) == 2
    assert contents(home) == before and reach() == "1"
    assert command("install", "new.zip").status == 0 and reach() == "2"


@pytest.fixture
def saved():
    install(tag())
    Path("far.yaml").write_text("requires: [tag]\nconstants: {reach: 5}")
    Path("farther.yaml").write_text("requires: [far]\nconstants: {reach: 6}")
    mods = ("--mod", "far.yaml", "--mod", "farther.yaml", "--set", "turns=3")
    command("run", "yard", *mods, "--bots", "idle", "--until-turn", 2, "--save", "a.json")


def resumed(*flags):
    from melthoen.saves import Match

    result = command("resume", "a.json", *flags, "--save", "b.json")
    assert result.status == 0, result.err
    assert command("replay", "b.json").status == 0
    match = Match.open("b.json")
    return [pack.id for pack in match.game.sources.packs], match.state.evaluate("reach")


def test_resume_drops_saved_packs_and_settings(saved):
    assert resumed("--drop", "farther") == (["tag", "yard", "far", "--set 1"], 5)
    assert resumed("--drop", "far", "--drop", "farther", "--drop", "turns") == (["tag", "yard"], 1)


def test_a_renamed_pack_is_replaced_by_the_mod_of_its_new_id(saved):
    Path("wide.yaml").write_text("requires: [tag]\nconstants: {reach: 7}")
    packs = ["tag", "yard", "wide", "farther", "--set 1"]
    assert resumed("--rename", "far=wide") == (packs, 6)
    assert resumed("--rename", "far=wide", "--mod", "wide.yaml", "--drop", "farther")[1] == 7


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--drop far", 'required by "farther"'),
        ("--drop fra", 'did you mean "far"'),
        ("--drop yard", "is the scenario"),
        ("--rename far=tag", '"tag" already'),
        ("--rename far=a/b", "cannot be an id"),
        ("--rename far", "OLD=NEW"),
    ],
)
def test_a_wrong_drop_or_rename_is_refused(saved, flags, cause):
    result = command("resume", "a.json", *flags.split())
    assert result.status and cause in result.err
