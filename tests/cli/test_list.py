from support import DUEL, command


def test_what_ships_is_listed_with_what_plugins_bring():
    found = command("list", "--json").json
    assert {"melthoen", "magic", "fantasy"} <= set(found["packs"])
    assert {"tithe", "stream"} <= set(found["scenarios"])
    assert {"random", "greedy", "search"} <= set(found["bots"])
    assert "The Tithe" in command("list").out


def test_a_broken_plugin_or_pack_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "wrecked_plugin.py").write_text("raise SystemExit('no good')")
    (tmp_path / "duel.yaml").write_text(DUEL)
    (tmp_path / "torn.yaml").write_text('title: "unclosed')
    (info := tmp_path / "wreck-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: wreck\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[melthoen.plugins]\na_wreck = wrecked_plugin\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MELTHOEN_PATH", str(tmp_path))
    result = command("list", "--json")
    assert result.status == 0 and 'warning: the plugin "a_wreck" failed to import' in result.err
    assert list(result.json["broken"]) == ["a_wreck"]
    assert {"duel", "tithe", "stream"} <= set(result.json["scenarios"])
    rows = [row.split(None, 1) for row in command("list").out.splitlines()]
    assert ["a_wreck", "cannot be loaded"] in rows
    assert ["torn", "cannot be read; `melthoen check` says why"] in rows
