"""Check that two systems play the same games, through the `melthoen` that is installed on each.

python .ci/same_games.py record FOLDER    on the one
python .ci/same_games.py compare FOLDER   on the other, which also resumes the first one's save
"""

import hashlib
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

MOD = "pack: laka\r\nunits:\r\n  pikemen: {strength: 10, name: Włócznicy}\r\n"
MOD_FILE = "moje mody/łąka.yaml"


def answer(*words: str) -> Any:
    program = Path(sysconfig.get_path("scripts"), "melthoen")
    printed = subprocess.check_output([program, *words, "--json"], stdin=subprocess.DEVNULL)
    return json.loads(printed)


def ending(*words: str) -> str:
    """The hash of the position that a command ends in."""
    return str(answer(*words)["hash"])


def batch() -> str:
    played = "uprising", "--mod", MOD_FILE, "--bots", "random", "--games", "6"
    answer("simulate", *played, "--workers", "2", "--out", "batch")
    return hashlib.sha256(Path("batch/games.jsonl").read_bytes()).hexdigest()


def play(first_save: Path) -> dict[str, str]:
    Path(MOD_FILE).parent.mkdir()
    Path(MOD_FILE).write_bytes(MOD.encode())
    at_random = "--seed", "2", "--bots", "random"
    stop = "--until-turn", "3", "--save", "half.json"
    return {
        "tithe, by the default bots": ending("run", "tithe", "--seed", "1"),
        "stream, with plugins": ending("run", "stream", *at_random, "--until-turn", "4"),
        "crossroads": ending("run", "crossroads", *at_random),
        "a batch on two workers": batch(),
        "a save": ending("run", "tithe", "--mod", MOD_FILE, *at_random, *stop),
        "that save, resumed": ending("resume", "half.json", "--save", "ended.json"),
        "the first system's save": ending("resume", str(first_save), "--save", "other.json"),
    }


def main(verb: str, name: str) -> int:
    folder = Path(name).resolve()
    record = folder / "hashes.json"
    if verb == "record":
        folder.mkdir()
    os.chdir(folder if verb == "record" else tempfile.mkdtemp(dir=folder))
    found = play(folder / "half.json")
    if verb == "record":
        record.write_text(json.dumps(found), "utf-8")
        return 0
    expected = json.loads(record.read_text("utf-8"))
    for game, hash in found.items():
        verdict = "same" if hash == expected[game] else f"DIFFERS from {expected[game][:12]}"
        print(f"{game:28} {hash[:12]} {verdict}")
    return int(found != expected)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
