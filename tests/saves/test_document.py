"""Saves as editors, mail and strangers leave them."""

import copy
import json
import random
from functools import cache

import pytest
from fixtures.ferry import FERRY, SURE_BLOWS, midgame, rounds

import melthoen
from melthoen.saves import Match, SaveError, document, is_save
from melthoen.saves import match as match_module


@pytest.fixture(scope="module")
def text():
    return midgame().dumps()


@pytest.fixture
def opened(tmp_path):
    def open_(content):
        path = tmp_path / "game.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert is_save(path)
        return Match.open(path)

    return open_


def resealed(data):
    return json.dumps(document.sealed({k: v for k, v in data.items() if k != "checksums"}))


def in_unicode(text, **options):
    return json.dumps(json.loads(text), ensure_ascii=False, **options)


EDITORS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "one line": lambda text: in_unicode(text, separators=(",", ":")),
    "tabs, keys sorted": lambda text: in_unicode(text, indent="\t", sort_keys=True),
    "blank lines": lambda text: f"\n\n{text}\n\n",
}


@pytest.mark.parametrize("editor", EDITORS)
def test_a_save_from_an_editor_is_the_same_save(text, opened, editor):
    assert text.isascii()
    assert opened(EDITORS[editor](text)).dumps() == text


def test_a_save_cut_anywhere_is_refused_as_truncated(text):
    for end in (*range(1, 400), *range(400, len(text) - 1, 37), len(text) - 2):
        with pytest.raises(SaveError, match=r"the save:\d+:\d+: error: the save is truncated"):
            Match.loads(text[:end])


def test_a_stray_character_is_placed(text):
    with pytest.raises(SaveError, match=r"the save:5:\d+: error: the save is damaged"):
        Match.loads(text.replace('"seed": 1', '"seed": ?'))


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ('"strength": 4', '"strength": 40', "state"),
        ('"seed": 1', '"seed": 2', "seed"),
        ("march w1 0202", "march w1 0201", "orders"),
        ("strength: 6", "strength: 9", "rules"),
        ('"random",', '"greedy",', "bots"),
        (' "mail": false,', "", "mail"),
        ('"mail": false', '"mail": false, "note": 1', "note"),
    ],
)
def test_an_edit_is_refused_with_its_part(text, opened, old, new, part):
    assert old in text
    with pytest.raises(SaveError, match=rf'game.json:1:1: error: .* edited: .*"{part}"'):
        opened(text.replace(old, new))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("[1, 2]", "not a save"),
        ('Your turn!\n{"melthoen_save": 1}', "does not start with"),
        ('{"name": "other"}', "not a save"),
        (b"\x89PNG\0\xff\xfe\x80", "not a text file"),
        ('{"melthoen_save": 2, "engine": "3.1"}', "newer save, of format 2 from melthoen 3.1"),
        ('{"melthoen_save": "1"}', "not a format version"),
        ('{"melthoen_save": 1}', '"checksums" is missing'),
        ('{"melthoen_save": 1, "a": ' + "[" * 200_000, "nested more than 60"),
        ('{"melthoen_save": 1, "a": ' + "[" * 70 + "]" * 70 + "}", "nested more than 60"),
        ('{"melthoen_save": 1, "a": [' + "[]," * 1_600_000, "more than 3,000,000 values"),
        ('{"melthoen_save": 1, "seed": ' + "9" * 9_000 + "}", "thousands of digits"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_what_is_no_save_is_refused_with_the_cause(opened, content, cause):
    with pytest.raises(SaveError, match=cause):
        opened(content)


@pytest.mark.parametrize(
    "swollen",
    [
        lambda data: dict.fromkeys(map(str, range(200)), 0),
        lambda data: {"state": data["state"] | {"winners": []}},
        lambda data: {"state": data["state"] | {"faces": [1] * 200_001}},
        lambda data: {"state": data["state"] | {"effects": data["state"]["effects"] * 10_001}},
        lambda data: {"state": data["state"] | {"windows": data["state"]["windows"] * 1_001}},
    ],
)
def test_a_save_cannot_hold_what_play_cannot_make(text, swollen):
    data = json.loads(text)
    with pytest.raises(SaveError, match="damaged"):
        Match.loads(resealed(data | swollen(data)))


def test_a_position_with_no_legal_order_is_refused(text):
    data = json.loads(text.replace("optional window", "window"))
    data["state"]["pieces"][0]["hex"], data["state"]["pieces"][1]["hex"] = "0102", "0101"
    with pytest.raises(SaveError, match="no order can be given"):
        Match.loads(resealed(data))


def test_an_oversized_file_is_refused(tmp_path):
    with open(path := tmp_path / "huge.json", "wb") as file:
        file.truncate(document.BYTES + 1)
    with pytest.raises(SaveError, match="over 40 MB"):
        Match.open(path)


def test_a_save_that_could_not_be_opened_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(document, "ORDERS", 3)
    with pytest.raises(melthoen.MelthoenError, match="past the limits"):
        midgame().save(tmp_path / "game.json")
    assert list(tmp_path.iterdir()) == []


def test_a_missing_plugin_is_refused_by_name(text, opened):
    data = json.loads(text)
    data["rules"][0]["plugins"] = ["os"]
    with pytest.raises(SaveError, match='the plugin "os" is needed, but is not installed'):
        opened(resealed(data))


@pytest.mark.parametrize("key", ["format", "language"])
def test_newer_packs_in_a_save_are_refused_by_name(text, opened, key):
    with pytest.raises(SaveError, match=rf"(?s)cannot be loaded.*ferry.yaml:\d+.*{key}"):
        opened(resealed(json.loads(text.replace(f"{key}: 1", f"{key}: 2"))))


def test_a_save_reads_no_file_that_its_packs_name(text, opened, tmp_path):
    (tmp_path / "secret.yaml").write_text('rows: [". ."]\nname: Hidden words')
    data = json.loads(text)
    pack = {"id": "spy", "role": "pack", "shipped": True, "requires": ["ferry"], "maps": []}
    files = [{"name": "spy.yaml", "text": f"map: {tmp_path / 'secret.yaml'}"}]
    data["rules"][0]["packs"].append(pack | {"files": files})
    try:
        told = opened(resealed(data)).game.content.map.name
    except SaveError as error:
        told = str(error)
    assert "Hidden words" not in told


def test_a_scenario_is_not_taken_for_a_save(tmp_path):
    (tmp_path / "flow.yaml").write_text('{"scenario": "duel"}')
    assert not any(map(is_save, [FERRY, "tithe", tmp_path, tmp_path / "flow.yaml", "no\0such"]))


ODD = [
    None,
    True,
    -1,
    0,
    3,
    10**30,
    1.5,
    "",
    "x",
    "w1",
    "0101",
    "1/0",
    "\x1b[2J\ud800",
    [],
    {},
    [[]],
]


def places(data):
    for key, part in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(part, dict | list):
            yield from places(part)


@pytest.mark.slow
def test_fuzzed_saves_open_or_are_refused(monkeypatch):
    """Each has true checksums, as one from a stranger may."""
    monkeypatch.setattr(match_module, "Game", cache(melthoen.Game))
    match = midgame()
    match.change(melthoen.load(FERRY, [SURE_BLOWS]), seed=2, position=match.state.to_json())
    whole, chance, fates = match.to_json(), random.Random(6), []
    del whole["checksums"]
    for _ in range(rounds(400)):
        data = copy.deepcopy(whole)
        holder, key = chance.choice(list(places(data)))
        if chance.random() < 0.2:
            del holder[key]
        else:
            others = [copy.deepcopy(other[name]) for other, name in list(places(holder))[:20]]
            holder[key] = chance.choice(ODD if chance.random() < 0.7 else others)
        try:
            found = Match.loads(resealed(data))
            fates.append("opened")
            found.state.position()
            for _ in range(6):
                found.apply(found.choose("random"))
            found.dumps()
            list(found.retrace(check=False))
        except melthoen.MelthoenError:
            fates.append("refused")
    assert set(fates) == {"opened", "refused"}
