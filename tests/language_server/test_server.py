"""The server as an editor meets it: a real client, over stdio."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from support import DUEL, rules

from melthoen.language_server.meanings import COLOURS
from melthoen.modding.checks import check

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="module")]

CONFIG = ClientServerConfig(server_command=[sys.executable, "-m", "melthoen", "lsp"])
TAUNT = 'rule żółw:\n    after shoot:\n        say "Zażółć 🐢 gęślą {%s}"\n'


@pytest_lsp.fixture(config=CONFIG, scope="module", loop_scope="module")
async def client(lsp_client: LanguageClient):
    capabilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class File:
    """An open file. A `§` in its text marks the cursor."""

    def __init__(self, client, path, text, encoding="utf-16-le"):
        self.client, self.uri, self.encoding = client, path.as_uri(), encoding
        self.id, self.version = lsp.TextDocumentIdentifier(self.uri), 1
        item = lsp.TextDocumentItem(self.uri, "melthoen", 1, self._take(text))
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def _take(self, text):
        lines = text.partition("§")[0].split("\n")
        width = len(lines[-1].encode(self.encoding)) // len("a".encode(self.encoding))
        self.cursor, self.text = lsp.Position(len(lines) - 1, width), text.replace("§", "")
        self.client.diagnostics.pop(self.uri, None)
        return self.text

    def type(self, text):
        self.version += 1
        change = lsp.TextDocumentContentChangeWholeDocument(self._take(text))
        id = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(id, [change]))

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def problems(self):
        return await published(self.client, self.uri)

    async def completions(self):
        params = lsp.CompletionParams(self.id, self.cursor)
        return {i.label: i for i in await self.client.text_document_completion_async(params)}

    async def hover(self):
        return await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.cursor))

    async def definition(self):
        params = lsp.DefinitionParams(self.id, self.cursor)
        return await self.client.text_document_definition_async(params)

    async def colours(self):
        params = lsp.SemanticTokensParams(self.id)
        data = (await self.client.text_document_semantic_tokens_full_async(params)).data
        found, line, column = {}, 0, 0
        for at in range(0, len(data), 5):
            down, right, length, colour, _ = data[at : at + 5]
            line, column = line + down, right + (0 if down else column)
            units = self.text.split("\n")[line].encode(self.encoding)
            found[units[2 * column : 2 * (column + length)].decode(self.encoding)] = COLOURS[colour]
        return found


async def published(client, uri):
    async with asyncio.timeout(60):
        while uri not in client.diagnostics:
            await asyncio.sleep(0.02)
    return list(client.diagnostics.pop(uri))


@pytest.fixture
def mod(tmp_path):
    folder = tmp_path / "mój mod"
    folder.mkdir()
    (folder / "pack.yaml").write_text("pack: mine\nrequires: [melthoen]\n")
    return folder


@pytest.fixture
def edit(client, mod):
    opened = []

    def edit(name, text):
        opened.append(File(client, mod / name, text))
        return opened[-1]

    yield edit
    for file in opened:
        file.close()


async def test_a_problem_is_that_of_check_and_stands_after_polish_text(edit, mod):
    file = edit("a.rules", TAUNT % "target.§strenght")
    (found,) = await file.problems()
    (problem,) = check([mod], overlay={str(mod / "a.rules"): file.text})
    assert found.message == f'{problem.message}\ndid you mean "strength"?'
    assert found.range == lsp.Range(file.cursor, lsp.Position(2, file.cursor.character + 8))
    file.type((TAUNT % "target.strength").replace("\n", "\r\n"))
    assert await file.problems() == []


async def test_problems_come_and_go_in_a_file_that_is_not_open(client, edit, mod):
    other = mod / "b.rules"
    other.write_text("rule b:\n    add bonus to defence\n")
    file = edit("figures.yaml", "constants: {bonsu: 2}\n")
    assert '"bonus"' in (await published(client, other.as_uri()))[0].message
    file.type("constants: {bonus: 2}\n")
    assert await published(client, other.as_uri()) == []


async def test_a_half_typed_file_still_completes_explains_and_colours(edit):
    sound = "rule a:\n    add 1 to defence when unit is pikemen\n"
    file = edit("a.rules", sound)
    assert await file.problems() == []
    half = '    after shoot:\n        say "Żółć 🐢 {target.str§'
    file.type(f"# nowość\n{sound}{half}")
    assert (await file.problems())[0].range.start.line == 4
    item = (await file.completions())["strength"]
    assert item.text_edit.range == lsp.Range(
        lsp.Position(4, file.cursor.character - 3), file.cursor
    )
    file.type(f"# nowość\n{sound.replace('pikemen', 'pike§men')}{half}")
    assert "Pikinierzy" in (await file.hover()).contents.value
    assert (await file.colours())["pikemen"] == "enumMember"


async def test_hover_definition_and_colours_after_polish_text(edit):
    file = edit(
        "a.rules", TAUNT % "§nerve(target, 0) + target.strength" + "    add 1 to nerve # ó\n"
    )
    said = await file.hover()
    assert said.range.start == file.cursor
    assert "value nerve(unit: Unit" in said.contents.value
    assert "`żółw`: `add 1 to nerve`" in said.contents.value
    assert "/rules/melthoen/" in (await file.definition()).uri
    assert (await file.colours()).items() >= {
        "żółw": "class",
        "after": "keyword",
        "shoot": "method",
        '"Zażółć 🐢 gęślą {': "string",
        "nerve": "function",
        "target": "parameter",
        "strength": "property",
        "# ó": "comment",
    }.items()


async def test_a_one_file_mod(edit):
    text = 'units:\n  żuk: {name: "Żuk 🐞", extends: §archers}\n'
    file = edit("../beetles.yaml", text + "rules: |\n  rule a:\n    add 1 to defense\n")
    (problem,) = await file.problems()
    assert problem.range.start == lsp.Position(4, 13)
    assert (await file.definition()).uri.endswith("/rules/melthoen/units.yaml")
    assert (await file.colours())["add"] == "keyword"
    file.type(text.replace("§archers}\n", "§"))
    assert "pikemen" in await file.completions()


async def test_opening_a_scenario_also_starts_it(edit):
    file = edit("../duel.yaml", DUEL + rules('rule a:\n  on start of game: say "{1 / (turn - 1)}"'))
    problems = await file.problems() or await file.problems()  # the quick check comes first
    assert "zero" in problems[0].message


async def test_other_yaml_is_left_alone(client, edit):
    other = edit("../compose.yaml", "version: '3'\nservices:\n  §web: {}\n")
    await edit("a.rules", "").problems()
    assert other.uri not in client.diagnostics
    assert (await other.completions(), await other.hover()) == ({}, None)


@pytest_lsp.fixture(config=CONFIG, loop_scope="module")
async def counting_bytes(lsp_client: LanguageClient):
    general = lsp.GeneralClientCapabilities(position_encodings=["utf-8"])
    capabilities = lsp.ClientCapabilities(general=general)
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


async def test_an_editor_may_count_in_bytes(counting_bytes, mod):
    file = File(counting_bytes, mod / "a.rules", TAUNT % "§targte", "utf-8")
    assert (await file.problems())[0].range.start == file.cursor
    assert "target" in await file.completions()
