"""Finding and reading files as people really save them."""

import io
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from melthoen.core.diagnostics.errors import MelthoenError, PackError, Problem
from melthoen.core.hooks import hookimpl
from melthoen.core.packs import limits, plugins
from melthoen.core.packs.content import Function
from melthoen.core.packs.installed import installed
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import add_mods, read_packs
from melthoen.core.packs.sources import Sources

MOD = "units:\n  pikemen:\n    strength: 10\n    polish: Żółć\n"


def report(target, mods=()):
    try:
        return "\n".join(map(str, load_content(read_packs(target, mods)).problems))
    except PackError as error:
        return str(error)


def pikemen(target, mods=()):
    content = load_content(read_packs(target, mods))
    assert content.problems == ()
    return content.records["units"]["pikemen"]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_the_form_of_an_error(write):
    units = "# Winter\nunits:\n  pikemen:\n    strenght: 7\n"
    write({"winter/pack.yaml": "pack: winter", "winter/units.yaml": units})
    assert report("winter") == (
        'winter/units.yaml:4:5: error: a unit has no field "strenght"\n'
        "  4 |     strenght: 7\n"
        "    |     ^^^^^^^^\n"
        '  did you mean "strength"?'
    )


@pytest.mark.parametrize(
    "data",
    [
        MOD.encode("utf-8-sig"),
        MOD.replace("\n", "\r\n").encode(),
        MOD.encode("utf-16"),
        MOD.encode("utf-16-be"),
        MOD.encode("utf-16-le"),
        MOD.encode("utf-32"),
        f"\ufeff{MOD}".encode("utf-16-be"),
        f"\ufeff{MOD}".encode("utf-32-be"),
        MOD.rstrip().encode(),
        f"---\n{MOD}...\n".encode(),
        MOD.replace("  ", "\xa0 ").encode(),
    ],
)
def test_however_a_file_is_saved(write, data):
    write({"mod.yaml": data})
    assert (pikemen("mod.yaml")["strength"], pikemen("mod.yaml")["polish"]) == (10, "Żółć")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"m/pack.yaml": MOD.encode("cp1250")}, "m/pack.yaml:4:13: error: the file is not UTF-8"),
        ({"m/pack.yaml": b"\xef\xbb\xbfa: 1\nb: \xff"}, "m/pack.yaml:2:4: error: the file is not"),
        ({"m/pack.yaml": "a: 1\nb: 2".encode("utf-16")[:-1]}, "2:4: error: the file is not UTF-16"),
        ({"m/pack.yaml": 'pack: m\ntitle: "Open\n'}, "m/pack.yaml:2:8: error: this quote is never"),
        ({"m/pack.yaml": "units:\n\tpikemen: {}"}, "m/pack.yaml:2:1: error: YAML does not allow"),
        ({"m/pack.yaml": ""}, "m/pack.yaml:1:1: error: the file is empty"),
        ({"m/pack.yaml": "pack: m", "m/a.yaml": ""}, "m/a.yaml:1:1: error: the file is empty"),
        ({"m/pack.yaml": "pack: m", "m/a.yaml": "version: 2"}, "belongs in pack.yaml"),
        ({"m/units.yaml": MOD}, "m:1:1: error: there is no pack.yaml here"),
        ({"m/pack.yaml.txt": MOD}, 'rename "pack.yaml.txt" to "pack.yaml"'),
        ({"m/pack.yaml": MOD, "m/b.yaml": MOD}, 'm/b.yaml:2:3: error: "pikemen" is given twice'),
        ({"m/pack.yaml": MOD, "m/b.yaml": MOD}, "here and at m/pack.yaml:2"),
        ({"m/pack.yaml": "format: 2"}, "needs version 2 of the pack format"),
        ({"m/pack.yaml": "language: 2"}, "needs version 2 of the rules language"),
        ({"m/pack.yaml": "requires: [melthon]"}, 'did you mean "melthoen"?'),
        ({"m/pack.yaml": "requires: [melthoen >= 2]"}, "needs melthoen >= 2, but that is version"),
        ({"m/pack.yaml": "conflicts: [melthoen]"}, 'cannot be loaded together with "melthoen"'),
        ({"m/pack.yaml": "map: ../x.yaml", "x.yaml": "rows: [w]"}, "is outside the pack"),
        ({"m/pack.yaml": "a: " + "[" * 100_000}, "nested more than 40 deep"),
        ({"m/pack.yaml": "#" * (limits.FILE_BYTES + 1)}, "over 4 MB"),
    ],
)
def test_a_faulty_pack_is_never_skipped(write, files, words):
    write(files)
    assert words in report("melthoen", ["m"])


def test_many_files_count_together(write, monkeypatch):
    monkeypatch.setattr(limits, "TOTAL_VALUES", 1000)
    write({"m/pack.yaml": "requires: []"} | {f"m/{n}.yaml": "a: [" + "1," * 400 for n in range(9)})
    with pytest.raises(PackError, match="more than 1,000 values"):
        read_packs("m")


def test_an_unreadable_file_causes_no_other_message(write):
    uses = "pack: m\nunits: {y: {extends: x}}"
    write({"m/pack.yaml": uses, "m/x.yaml": "units:\n  x: {extends: pikemen\n"})
    [problem] = load_content(read_packs("m")).problems
    assert str(problem.span) == "m/x.yaml:2"


def test_a_second_file_may_add_only_a_look(write):
    write({"m/pack.yaml": MOD, "m/looks.yaml": "units: {pikemen: {look: {letters: P}}}"})
    assert (pikemen("m")["strength"], pikemen("m")["look"]["letters"]) == (10, "P")


def test_rules_keep_their_places_and_tests_are_passed_over(write):
    files = {"m/pack.yaml": "tests: [1]\nrules: |\n\n    one\n      two\n", "m/b.rules": "three"}
    write(files | {"m/tests/t.yaml": "[", "m/maps/x.yaml": "[", "m/scenarios/x.yaml": "["})
    content = load_content(read_packs("m"))
    block, file = content.packs[-1].rules
    span = block.span(3, 3)
    assert (content.problems, span.line, span.column, file.text) == ((), 5, 7, "three")


def test_letter_case_and_the_leavings_in_a_zip_do_not_matter(write):
    files = {"M/Pack.YAML": "pack: m", "M/UNITS.YML": MOD, "M/units.yml~": "[", "M/.#u.yaml": "["}
    write(files | {"m.zip": zipped(files | {"__MACOSX/M/._Pack.YAML": b"\0\5"})})
    assert [pikemen(name)["strength"] for name in ("m.zip", "M.ZIP", "./m")] == [10, 10, 10]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"PK not a zip", "not a zip file"),
        (zipped({"pack.yaml": "pack: m", "../x.yaml": MOD}), "leads outside"),
        (zipped({"pack.yaml": "#" * 20_000_000}), "over 4 MB"),
        (zipped({"m/pack.yaml": "unit: {}"}), "m.zip/m/pack.yaml:1:1: error"),
    ],
    ids=["damaged", "outside", "huge", "slip"],
)
def test_a_faulty_zip(write, data, words):
    write({"m.zip": data})
    assert words in report("m.zip")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_cannot_lead_out_of_a_pack(write):
    write({"m/pack.yaml": "pack: m", "private.yaml": MOD})
    os.symlink("../private.yaml", "m/units.yaml")
    assert "a link to something outside the pack" in report("m")


def test_any_folder_name_in_any_locale(write):
    write({"我的 mod/pack.yaml": MOD})
    code = (
        "import sys; from melthoen.core.packs import loading, pack_reader;"
        "print(loading.load_content(pack_reader.read_packs(sys.argv[1])).records['units']"
        "['pikemen']['strength'])"
    )
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([sys.executable, "-c", code, "我的 mod"], env=env, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"10", b"")


def test_packs_load_by_dependency_and_then_as_given(write):
    write({"a.yaml": "after: [c]", "b.yaml": "version: 1.5", "c.yaml": "requires: [b >= 1, < 2]"})
    sources = read_packs(None, ["a.yaml", "c.yaml", "b.yaml"])
    assert [pack.id for pack in sources.packs] == ["melthoen", "b", "c", "a"]


def test_a_circle_of_packs_is_printed(write):
    write({"a.yaml": "requires: [b]", "b.yaml": "requires: [a]"})
    assert "a -> b -> a" in report(None, ["a.yaml", "b.yaml"])


def test_mods_are_found_by_id_on_the_path(write, monkeypatch):
    write({"mods/any name/pack.yaml": f"pack: strong\n{MOD}", "mods/bad.yaml": "["})
    monkeypatch.setenv("MELTHOEN_PATH", os.pathsep.join(["missing", "mods"]))
    assert pikemen("melthoen", ["strong"])["strength"] == 10
    assert "strong" in installed().packs


def test_sources_travel_as_json_and_take_a_changed_mod(write):
    write({"mod.yaml": MOD})
    saved = Sources.from_json(read_packs("mod.yaml").to_json())
    write({"mod.yaml": MOD.replace("10", "11")})
    contents = map(load_content, (saved, add_mods(saved, ["mod.yaml"])))
    assert [one.records["units"]["pikemen"]["strength"] for one in contents] == [10, 11]
    with pytest.raises(MelthoenError, match="damaged"):
        Sources.from_json({"packs": [{}]})


def test_a_plugin_adds_functions_and_checks(plug_in, attempt):
    function = Function("twice(n: Number) gives Number", lambda grid, n: 2 * n)

    @hookimpl
    def melthoen_check(content):
        units = content.records["units"].values()
        return [Problem(unit.span, "too fast") for unit in units if unit["movement"] > 50]

    plug_in(melthoen_check=melthoen_check, melthoen_functions=hookimpl(lambda: [function]))
    content = attempt("units: {rabble: {movement: 51}}")
    assert ("p", function) in content.functions
    assert [problem.message for problem in content.problems] == ["too fast"]


def test_a_misspelt_hook_is_refused():
    with pytest.raises(plugins.PluginError, match='did you mean "melthoen_packs"'):
        plugins.Plugin("p", SimpleNamespace(melthoen_pack=hookimpl(lambda: None)))
