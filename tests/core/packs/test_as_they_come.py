"""Zips, folders and letters as other programs write them."""

import io
import os
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest

from melthoen.modding.checks import check

GAME = """\
scenario: meadow
requires: []
turns: 1
terrain: {field: {symbol: .}}
kinds: {units: {fields: {pace: {type: number, default: 1}}}}
units: {runner: {}}
phases: [chase]
sides:
  red: {units: [{id: r1, type: runner, at: 0101}]}
  blue: {units: [{id: b1, type: runner, at: 0301}]}
"""
ROWS = 'rows: [". . ."]\n'


def apart(text):
    return unicodedata.normalize("NFD", text)


def unflagged_zip(folder, stored, named):
    """Its map's name is the bytes `stored`, with nothing to say how they are encoded."""
    stand_in, buffer = "@" * len(stored), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("pack.yaml", f"{GAME}map: {named}\n")
        archive.writestr(f"maps/{stand_in}.yaml", ROWS)
    (folder / "a.zip").write_bytes(buffer.getvalue().replace(stand_in.encode(), stored))
    return folder / "a.zip"


def errors(path):
    return [problem for problem in check([path]) if problem.severity == "error"]


@pytest.mark.parametrize("reference", ["maps/{}.yaml", "{}"])
@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("łąka", "łąka".encode("cp852")),
        ("łąka", "łąka".encode()),
        ("łąka", apart("łąka").encode()),
        ("rivière", "rivière".encode("cp850")),
        ("поляна", "поляна".encode("cp866")),
        ("草地", "草地".encode("gbk")),
        ("地図表", "地図表".encode("cp932")),  # its last byte is a backslash
    ],
)
def test_a_name_in_a_zip_from_windows_or_macos(tmp_path, name, stored, reference):
    assert not errors(unflagged_zip(tmp_path, stored, reference.format(name)))


def test_a_name_in_an_unknown_code_page_gets_its_cause(tmp_path):
    [problem] = errors(unflagged_zip(tmp_path, "λιβάδι".encode("cp737"), "maps/λιβάδι.yaml"))
    assert "encoded" in problem.hint


def with_file(folder, name, text):
    (folder / "pack.yaml").write_text(f"{GAME}map:\n  {ROWS}")
    (folder / name).write_text(text)
    return [problem for problem in check([folder]) if problem.span.source.name.endswith(name)]


@pytest.mark.parametrize(
    ("name", "text", "severities"),
    [
        ("buildspec.yml", "version: 0.2\nphases:\n  build: {commands: [make]}", []),
        ("mkdocs.yml", "site_name: A\nemoji: !!python/name:a.b\nnav: [index.md]", []),
        ("azure-pipelines.yml", "trigger: [main]\nvariables: {a: 1}", []),
        ("environment.yml", "name: a\ndependencies: [python]", ["warning"]),
        ("compose.yaml", "version: '3'\nservices: {web: {image: a}}", ["warning"]),
        ("playbook.yml", "- hosts: all\n  tasks: []", ["warning"]),
        ("more.yaml", "unist: {walker: {}}", ["error"]),
        ("more.yaml", "walker: {pace: 2}", ["error"]),
        ("more.yaml", "spells: {zap: {}}", ["error"]),
        ("more.yaml", "version: 2\nunits: {walker: {}}", ["error"]),
        ("more.yaml", "units: {walker: {}}\nfrobs: 1", ["error"]),
        ("buildspec.yml", "units: {walker: {pace: quick}}", ["error"]),
    ],
)
def test_only_another_programs_yaml_is_passed_over(tmp_path, name, text, severities):
    assert [problem.severity for problem in with_file(tmp_path, name, text)] == severities


SAYING = 'rule greeting:\n    on start of game:\n        say "Zażółć gęślą jaźń {tunr}"\n'


@pytest.mark.parametrize(
    ("name", "text", "marked"),
    [
        ("a.rules", SAYING, "tunr"),
        ("a.yaml", "rules: |\n  " + SAYING.replace("\n", "\n  "), "tunr"),
        ("a.yaml", "units: {żółw: {name: Żółw, pace: źle}}", "źle"),
        ("a.yaml", 'terrain: {łąka: {symbol: ą}}\nmap: {rows: ["ą ą X"]}', "X"),
        ("a.yaml", 'terrain: {łąka: {symbol: ą}}\nmap:\n  rows:\n  - "ą ą ń"', "ń"),
    ],
)
def test_decomposed_letters_shift_neither_caret_nor_column(tmp_path, name, text, marked):
    told = []
    (tmp_path / "pack.yaml").write_text(GAME + f"map:\n  {ROWS}" * ("rows" not in text))
    for spell in (str, apart):
        (tmp_path / name).write_text(spell(text), "utf-8")
        [problem] = errors(tmp_path)
        span = problem.span
        assert span.line_text[span.column - 1 :][: span.length] == spell(marked)
        told.append(str(problem).splitlines()[1:3])
    assert told[0] == told[1]


@pytest.mark.slow
def test_a_chinese_name_is_packed_and_installed_in_an_ascii_locale(tmp_path):
    (tmp_path / "模组/maps").mkdir(parents=True)
    pack = f"{GAME.replace('meadow', '草地')}map: maps/地图.yaml"
    (tmp_path / "模组/pack.yaml").write_text(pack, "utf-8")
    (tmp_path / "模组/maps/地图.yaml").write_text(ROWS)
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for words in ("pack 模组", "install 草地.zip", "eval 草地 turn", "uninstall 草地"):
        line = [sys.executable, "-m", "melthoen", *words.split()]
        done = subprocess.run(line, cwd=tmp_path, env=plain, capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr
    assert "草地/maps/地图.yaml" in zipfile.ZipFile(Path(tmp_path, "草地.zip")).namelist()
