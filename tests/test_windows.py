"""Where Windows differs. Each test runs on every system that can show the difference."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fixtures.ferry import FERRY
from support import command

from melthoen import MelthoenError
from melthoen.cli.wildcards import expanded
from melthoen.core.api import command_line
from melthoen.output_files import check_writable, write_file

pytestmark = pytest.mark.windows
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

MELTHOEN = [sys.executable, "-m", "melthoen"]
AWKWARD = [
    *("my mod", "Bob's", "R&D", "a^b", "(new)", "a|b", "1<2", "x=1;2", "", "C:\\my mods\\"),
    *('name="Big Bertha" & co', 'a\\"b', "50%", "żółw"),
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def old_locale(monkeypatch):
    """Processes start in ASCII or, on Windows, in its code page."""
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("mods\\łąka.yaml", "mods\\łąka.yaml"),
        ("random,greedy", "random,greedy"),
        ("Bob's mod", '"Bob\'s mod"'),
        ("R&D", '"R&D"'),
        ("my mods\\", '"my mods\\\\"'),
        ('name="A"', '"name=""A"""'),
        ("50%", '"50%"'),
        ("a%PATH%b", '"a"%"PATH"%"b"'),
    ],
)
def test_a_word_is_quoted_for_cmd(word, typed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        found = command_line("melthoen", word)
    assert found == f"melthoen {typed}"


@pytest.mark.slow
@pytest.mark.parametrize("words", [AWKWARD, ["a %PATH% b"]])
def test_the_systems_own_shell_hands_on_the_very_words(words):
    Path("echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))", "utf-8")
    line = command_line(sys.executable, "echo.py", *words)
    assert json.loads(subprocess.check_output(line, shell=True)) == words


@pytest.mark.slow
def test_a_suggested_command_can_be_pasted():
    save = os.path.join("R&D games", "Bob's.json")
    said = command("run", FERRY, "--bots", "random", "--until-turn", 1, "--save", save).out
    line = command_line(*MELTHOEN) + said.rpartition("melthoen")[2].rstrip()
    assert subprocess.run(line, shell=True, capture_output=True).returncode == 0


@pytest.mark.parametrize("write", [check_writable, lambda path: write_file(path, "")])
def test_the_search_for_a_folder_ends_at_the_root(write, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(MelthoenError, match="there is no drive"):
        patch.setattr(os.path, "exists", lambda path: False)
        write("a/b.json")


@on_windows
@pytest.mark.parametrize(
    "arguments",
    [
        ("run", FERRY, "--save", "{}\\a\\b.json"),
        ("run", FERRY, "--html", "{}b.html"),
        ("simulate", FERRY, "--bots", "random", "--workers", 1, "--out", "{}\\batch"),
        ("map", FERRY, "--out", "{}\\a.svg"),
        ("docs", FERRY, "--out", "{}\\a.md"),
        ("schema", "--out", "{}\\schemas"),
        ("new", "mod", "{}\\mine"),
    ],
)
def test_a_drive_that_is_not_there(arguments):
    drive = next(f"{letter}:" for letter in "QRSTUVW" if not os.path.exists(f"{letter}:\\"))
    result = command(*arguments[:-1], arguments[-1].format(drive))
    assert result.status == 1
    assert f"there is no drive {drive}" in result.err


@pytest.mark.slow
def test_what_is_redirected_is_utf_8(old_locale):
    Path("a.yaml").write_text("units: {pikemen: {name: Żółw 龟}}", "utf-8")
    Path("b.yaml").write_text("units: {pikemen: {żółw龟: 1}}", "utf-8")
    out = subprocess.check_output([*MELTHOEN, "show", "units.pikemen.name", "--mod", "a.yaml"])
    assert "Żółw 龟".encode() in out
    done = subprocess.run([*MELTHOEN, "check", "b.yaml"], capture_output=True)
    assert "żółw龟".encode() in done.stderr


@pytest.mark.slow
def test_so_are_orders_from_a_pipe(old_locale):
    run = [*MELTHOEN, "run", FERRY, "--bots", "human,random"]
    done = subprocess.run(run, input="żółw 龟\n".encode("utf-8-sig"), capture_output=True)
    assert "> żółw 龟".encode() in done.stdout


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("check *.yaml --strict", "check a.yaml b[1].yaml --strict"),
        ("check ?.yaml", "check a.yaml"),
        ("check b[1].*", "check b[1].yaml"),
        ("check [a].yaml $HOME %PATH%", "check [a].yaml $HOME %PATH%"),
        ("check *.zip", "check *.zip"),
        ("eval tithe 2*3", "eval tithe 2*3"),
    ],
)
def test_wildcards(typed, meant):
    for name in ("b[1].yaml", "a.yaml", ".hidden.yaml", "2023"):
        Path(name).touch()
    assert expanded(typed.split()) == meant.split()


@pytest.mark.slow
def test_a_wildcard_typed_in_the_systems_own_shell():
    Path("mods").mkdir()
    for name in "ab":
        Path(f"mods/{name}.yaml").write_text(f"units: {{pikemen: {{{name}{name}: 1}}}}", "utf-8")
    line = f"{command_line(*MELTHOEN)} check {os.path.join('mods', '*.yaml')}"
    errors = subprocess.run(line, shell=True, capture_output=True).stderr
    assert b"a.yaml:1:" in errors and b"b.yaml:1:" in errors


def lacks_encoding(call):
    """ruff's rule sees these only where it can tell that the object is a path."""
    place = {"read_text": 0, "write_text": 1}.get(getattr(call.func, "attr", None))
    named = {keyword.arg for keyword in call.keywords}
    return "encoding" not in named and place == len(call.args)


def test_no_text_file_is_left_to_the_code_page():
    assert lacks_encoding(ast.parse("(a / b).write_text(c)", mode="eval").body)
    assert [
        f"{path}:{node.lineno}"
        for folder in ("melthoen", "core", "grammar", "plugins", "examples")
        for path in (Path(__file__).parents[1] / folder).rglob("*.py")
        if b"_text(" in (code := path.read_bytes())
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Call) and lacks_encoding(node)
    ] == []
