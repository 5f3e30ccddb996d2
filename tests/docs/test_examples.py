"""Every example in the README and the manual runs, and every link between pages resolves.

Each page is followed from top to bottom in a scratch folder that already holds `duel.yaml`.

- A block whose first line is a comment holding only a file name is written to that file.
- `yaml` and `rules` blocks must load, alone or on top of the page's earlier ones, and any rule
  tests in them must pass. A page's plain `rules` blocks are compiled together, as one mod.
- `python` blocks run in one namespace. `json` blocks must parse.
- `sh` blocks hold commands that must succeed. In `console` blocks a command follows `$ `, and the
  lines under it are compared with its output, where `...` stands for any text.
- Batches and games of the search bot are cut short, and their output is not compared. Servers are
  started and stopped. Commands of other programs are passed over.
- A comment on the line before a block qualifies it: `<!-- test: fails -->`,
  `<!-- test: with PACK ... -->` or `<!-- test: skip, because ... -->`.
"""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent, indent

import pytest
from shared_games import shared_games
from support import command, rules

from melthoen import MelthoenError
from melthoen.core.packs.pack_reader import read_packs
from melthoen.core.play.compiled_game import Checked

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FIRST_READ = ("README", "tutorial")
FENCE = re.compile(
    r"^(?: *<!-- test: (?P<note>[^\n]*?) -->\n+)?"
    r"(?P<fence> *```+)(?P<language>\w*)[^\n]*\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
FILE_NAME = re.compile(r"# ([\w./-]+\.\w+)\n")
BATCHES = ("simulate", "compare", "sweep")


@dataclass
class Block:
    line: int
    language: str
    text: str
    note: str

    @property
    def fails(self):
        return self.note.startswith("fails")

    @property
    def mods(self):
        return self.note.split()[1:] if self.note.startswith("with ") else []


def blocks_of(page):
    for found in FENCE.finditer(page):
        line = page.count("\n", 0, found.start("fence")) + 1
        yield Block(line, found["language"], dedent(found["text"]), found["note"] or "")


class Broken(Exception):
    """An example does not do what its page says."""


def need(condition, message):
    if not condition:
        raise Broken(message)


def matches(shown, printed):
    def tidy(text):
        return "\n".join(line.rstrip() for line in text.strip().splitlines() if line.strip())

    parts = re.split(r"\s*\.\.\.\s*", tidy(shown))
    return re.fullmatch(".*".join(map(re.escape, parts)), tidy(printed), re.DOTALL)


def with_option(words, option, value):
    """The words with an option given this value, in place of any other."""
    at = words.index(option) if option in words else len(words)
    return [*words[:at], option, value, *words[at + 2 :]]


def shortened(words):
    if words[0] in BATCHES and "--help" not in words:
        if "--scheduler" in words:
            del words[words.index("--scheduler") : words.index("--scheduler") + 2]
        words = with_option(with_option(words, "--games", "2"), "--workers", "1")
        if "--bots" not in words and not Path(words[1], "batch.json").exists():
            words = [*words, "--bots", "random"]  # the default bots study each variant for seconds
        return [*words, "--set", "turns=1"]
    if words[0] == "run" and any("search" in word for word in words):
        return [*words, "--set", "turns=1"]
    return words


def serve(words):
    """Start the play table on a free port, fetch its page and stop it."""
    if "--host" in words:
        words = with_option(words, "--host", "127.0.0.1")
    line = [sys.executable, "-m", "melthoen", *with_option(words, "--port", "0")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(line, env=os.environ | {"BROWSER": "true"}, **pipes) as server:
        try:
            said = server.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+\S*", said)
            need(address, f"it gave no address: {said}")
            opener = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            need(b"<html" in opener.open(address[0], timeout=30).read(), "it served no page")
        finally:
            server.terminate()


def greet_language_server(words):
    asked = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    texts = [json.dumps({"jsonrpc": "2.0", **message}) for message in asked]
    sent = "".join(f"Content-Length: {len(text)}\r\n\r\n{text}" for text in texts).encode()
    line = [sys.executable, "-m", "melthoen", *words]
    done = subprocess.run(line, input=sent, capture_output=True, timeout=60, check=False)
    need(b"capabilities" in done.stdout, f"it did not answer: {done.stderr.decode()}")


@shared_games()
def errors_in(*packs):
    try:
        checked = Checked(read_packs(None, packs))
    except MelthoenError as error:
        return str(error)
    return "\n".join(map(str, checked.problems)) if checked.errors else ""


class Reader:
    """Does what a page says, in the current folder."""

    def __init__(self):
        self.names = {"__name__": "__main__"}
        self.earlier = []
        self.unchecked = {}
        self.rules = []
        self.faults = []
        scenarios = (ROOT / "docs" / "scenarios.md").read_text("utf-8")
        Path("duel.yaml").write_text(next(blocks_of(scenarios)).text, "utf-8")

    def follow(self, page):
        for block in blocks_of(page):
            if block.language in ("sh", "bash", "console", "python"):
                self.check_packs()
            self.attempt(block, self.read, block)
        self.check_packs()
        if self.rules:
            whole = replace(self.rules[0], text="\n".join(block.text for block in self.rules))
            self.take_pack(whole, self.as_file(whole))
        return self.faults

    def attempt(self, block, step, *arguments):
        try:
            step(*arguments)
        except Exception as error:
            kind = "" if isinstance(error, Broken) else f"{type(error).__name__}: "
            self.faults.append(f"line {block.line}: {kind}{error}")

    def read(self, block):
        if block.note.startswith("skip"):
            need("because" in block.note, "say why it is skipped")
            return
        named = FILE_NAME.match(block.text)
        if named:
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(block.text, "utf-8")
        if block.language == "rules" and not (named or block.note):
            self.rules.append(block)
        elif block.language in ("yaml", "rules"):
            self.take_pack(block, Path(named[1]).resolve() if named else self.as_file(block))
        elif block.language == "python":
            self.run_python(block)
        elif block.language == "json":
            json.loads(block.text)
        elif block.language in ("sh", "bash"):
            for line in block.text.replace("\\\n", "").splitlines():
                self.attempt(block, self.run, block, line, "")
        elif block.language == "console":
            for entry in re.split(r"^\$ ", block.text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                self.attempt(block, self.run, block, *entry.split("\n", 1))

    def as_file(self, block):
        """A block with no name becomes a one-file pack, or the test file of an empty one."""
        folder = Path(f"example_{block.line}").resolve()
        path = folder.with_suffix(".yaml")
        if block.language == "yaml" and re.search(r"^(setup|\w+ [^:\n]+):$", block.text, re.M):
            path = folder / "tests" / "example.yaml"
            path.parent.mkdir(parents=True)
            (folder / "pack.yaml").write_text(f"requires: [{', '.join(['melthoen', *block.mods])}]")
        path.write_text(rules(block.text) if block.language == "rules" else block.text, "utf-8")
        return path

    def take_pack(self, block, path):
        """A folder may take several blocks to write, so it is checked before the next command."""
        pack = next((folder for folder in path.parents if (folder / "pack.yaml").exists()), path)
        self.unchecked[pack] = block
        if pack == path:
            self.check_packs()

    def check_packs(self):
        while self.unchecked:
            pack = next(iter(self.unchecked))
            block = self.unchecked.pop(pack)
            self.attempt(block, self.check_pack, block, pack)

    def check_pack(self, block, pack):
        if re.search(r"^(rows|from):", block.text, re.MULTILINE):
            self.run(block, f"melthoen map {shlex.quote(str(pack))}", "")
            return
        errors = errors_in(*block.mods, pack)
        if errors and not block.fails:
            others = [other for other in self.earlier if other != pack]
            beneath = (["duel.yaml"], others, ["duel.yaml", *others])
            errors = errors if all(errors_in(*block.mods, *b, pack) for b in beneath) else ""
        tested = (pack / "tests").is_dir() or re.search(r"^tests:", block.text, re.MULTILINE)
        if tested and not errors:
            result = command("test", pack, "--workers", 1)
            errors = result.err if result.status else ""
        need(bool(errors) == block.fails, errors or "it is meant to fail, and does not")
        if not errors and not re.search(r"^scenario:", block.text, re.MULTILINE):
            self.earlier += [pack] * (pack not in self.earlier)

    def run_python(self, block):
        if not block.text.startswith(">>>"):
            exec(compile(block.text, f"<line {block.line}>", "exec"), self.names)
            return
        test = doctest.DocTestParser().get_doctest(block.text, self.names, "page", None, 0)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
        runner.run(test, out=report.append, clear_globs=False)
        self.names |= test.globs
        need(not runner.failures, "".join(report))

    def run(self, block, line, shown):
        for part in line.split(" && "):
            words = shlex.split(part, comments=True)
            if words[:2] == ["python", "-m"]:
                words = words[2:]
            if words[:1] == ["cd"] and Path(words[1]).is_dir():
                os.chdir(words[1])
            elif words[:1] == ["mkdir"]:
                Path(words[-1]).mkdir(parents=True, exist_ok=True)
            elif words and Path(words[0]).name == "melthoen":
                self.run_melthoen(block, [word for word in words[1:] if word != "--watch"], shown)

    def run_melthoen(self, block, words, shown):
        if words[0] in ("serve", "lsp"):
            (serve if words[0] == "serve" else greet_language_server)(words)
            return
        end = next((at for at, word in enumerate(words) if word in (">", "|")), len(words))
        given = shortened(words[:end])
        result = command(*given)
        printed = result.err + result.out
        said = f"melthoen {shlex.join(given)} exits with {result.status}, and prints:\n{printed}"
        if words[end : end + 1] == [">"]:
            Path(words[end + 1]).write_text(result.out, "utf-8")
        if shown.strip() and given == words:
            need(matches(shown, printed) or matches(shown, result.out + result.err), said)
        else:
            need(result.status == block.fails, said)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Reader()


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [pytest.param(p, marks=[pytest.mark.windows] * (p.stem in FIRST_READ)) for p in PAGES],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, reader):
    if faults := reader.follow(page.read_text("utf-8")):
        pytest.fail("\n\n".join(f"{page.name}, {fault}" for fault in faults), pytrace=False)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


@pytest.mark.slow
def test_the_recipes_do_what_the_cookbook_says(tmp_path):
    tests = Path(__file__).with_name("recipes.yaml").read_text("utf-8")
    for block in blocks_of((ROOT / "docs" / "cookbook.md").read_text("utf-8")):
        if named := FILE_NAME.match(block.text):
            assert named[1] in tests
            (tmp_path / named[1]).write_text(block.text, "utf-8")
    (tmp_path / "recipes.yaml").write_text(f"tests:\n{indent(tests, '  ')}", "utf-8")
    result = command("test", tmp_path / "recipes.yaml", "--workers", 1)
    assert result.status == 0, result.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "example",
    [
        "```yaml\nunits: {pikemen: {strenght: 3}}\n```",
        "```rules\nrule x:\n    add 1 to defense\n```",
        "```yaml\nA wrong test:\n  expect: {turn: 2}\n```",
        "<!-- test: fails -->\n```yaml\nunits: {pikemen: {strength: 3}}\n```",
        "```python\n>>> 1 + 1\n3\n```",
        "```python\nimport melthoen\nmelthoen.load('nowhere')\n```",
        "```sh\nmelthoen run nowhere\n```",
        "```console\n$ melthoen --version\nmelthoen ... and more\n```",
    ],
)
def test_a_wrong_example_is_caught(reader, example):
    assert len(reader.follow(example)) == 1


def test_a_wrong_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `good` one\n[a](#a-good-one) [b](#bad) [c](page.md) [d](other.md)")
    assert list(broken_links(page)) == ["#bad", "other.md"]
