"""From start to exit, as editors go about it."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.windows]

FAULTY = "rule a:\n    add 1 to defence when unit is pikemen and tunr > 1\n"
IN_NEOVIM = """
local function ask(method, character)
  local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 1, character = character } }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, place, 60000))).result
end
vim.cmd.edit("b.yaml")
vim.cmd.edit("a.rules")
vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
local clients = vim.lsp.get_clients and vim.lsp.get_clients() or vim.lsp.get_active_clients()
local found = { problem = vim.diagnostic.get(0)[1], clients = #clients, completions = #ask("completion", 13) }
found.hover, found.definition = ask("hover", 36).contents.value, ask("definition", 36).uri
vim.fn.writefile({ vim.json.encode(found) }, "found.json")
"""  # noqa: E501


@pytest.fixture
def mod(tmp_path):
    (tmp_path / "pack.yaml").write_text("pack: mine\nrequires: [melthoen]\n", "utf-8")
    (tmp_path / "a.rules").write_text(FAULTY, "utf-8")
    return tmp_path


class Editor:
    def __init__(self, process):
        self.process = process

    def send(self, method, params=None, **more):
        more |= {} if params is None else {"params": params}
        body = json.dumps({"jsonrpc": "2.0", "method": method, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def hear(self):
        head = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
        return json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", head)[1])))


@pytest.mark.parametrize(
    ("ending", "status"), [(["shutdown", "exit"], 0), (["exit"], 1), (["hang up"], 0)]
)
def test_it_ends_in_silence_with_the_status_that_the_protocol_asks(mod, ending, status):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "melthoen", "lsp", "--stdio"], **pipes) as server:
        editor = Editor(server)
        editor.send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=1)
        assert "capabilities" in editor.hear()["result"]
        editor.send("initialized", {})
        file = {"uri": (mod / "a.rules").as_uri(), "languageId": "melthoen", "version": 1}
        editor.send("textDocument/didOpen", {"textDocument": file | {"text": FAULTY}})
        told = editor.hear()["params"]
        assert told["uri"] == file["uri"] and "tunr" in told["diagnostics"][0]["message"]
        if "shutdown" in ending:
            editor.send("shutdown", id=2)
            while editor.hear().get("id") != 2:
                pass
        if "exit" in ending:
            editor.send("exit")  # and the editor leaves its end of the pipe open
        else:
            server.stdin.close()
        assert (server.wait(60), server.stderr.read()) == (status, b"")


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.9 or later")
def test_the_manuals_set_up_in_neovim(mod, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/editors.md").read_text("utf-8")
    (mod / "init.lua").write_text(re.search(r"(?s)```lua\n(.*?)```", page)[1], "utf-8")
    (mod / "try.lua").write_text(IN_NEOVIM, "utf-8")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=":")
    monkeypatch.setenv("XDG_STATE_HOME", str(mod / ".state"))
    run = ["nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", "try.lua", "+qa!"]
    done = subprocess.run(run, cwd=mod, capture_output=True, timeout=200, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, b"")  # where it would tell of a deprecated call
    found = json.loads((mod / "found.json").read_text("utf-8"))
    assert (found["clients"], found["problem"]["col"]) == (1, FAULTY.split("\n")[1].index("tunr"))
    assert found["completions"] > 0
    assert "Pikinierzy" in found["hover"]
    assert found["definition"].endswith("/units.yaml")
