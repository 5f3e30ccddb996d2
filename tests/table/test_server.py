"""Every request here goes to the test's own server. A foreign name is only ever in a header."""

import json
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from serving import served, table_of
from support import command

from melthoen.table.server import REQUEST_BYTES, listen


@pytest.fixture(scope="module")
def table():
    return table_of("crossroads")


@pytest.fixture(scope="module")
def client(table):
    with served(table) as address, httpx.Client(base_url=address, trust_env=False) as client:
        yield client


def test_it_listens_on_this_machine_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_an_answer_is_not_held_back_to_fill_a_packet():
    with listen(0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_page_allows_only_its_own_code(client):
    page = client.get("/")
    assert "default-src &#39;none&#39;" in page.text
    assert "unsafe" not in page.text
    assert page.headers["content-security-policy"] == "frame-ancestors 'none'"


def test_localhost_is_its_name_too(client):
    host = f"localhost:{client.base_url.port}"
    found = client.post("/api/look", json={}, headers={"Host": host, "Origin": f"http://{host}"})
    assert found.json()["view"]["setting"]["sides"]


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "other.example:{port}"),
        ("Host", "127.0.0.1.other.example:{port}"),
        ("Host", "127.0.0.1"),
        ("Origin", "http://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, table, header, value):
    headers = {header: value.format(port=client.base_url.port)}
    order = {"version": table.version, "order": "end"}
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/order", json=order, headers=headers).status_code == 403
    assert table.now.match.orders == []


@pytest.mark.parametrize(
    "path", ["/pyproject.toml", "/static/table.js", "/%2e%2e/pyproject.toml", "/api/..%2fserver.py"]
)
def test_it_serves_no_file(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("order", b"{", 400),
        ("order", b"[]", 400),
        ("order", b"\xff", 400),
        ("order", b"[" * 50_000, 400),
        ("order", b" " * (REQUEST_BYTES + 1), 413),
        ("order", iter([b" " * REQUEST_BYTES] * 2), 413),
        ("explode", b"{}", 404),
    ],
    ids=["cut", "list", "not text", "deep", "large", "large in chunks", "unknown"],
)
def test_a_misshapen_request_is_refused(client, name, body, status):
    found = client.post(f"/api/{name}", content=body, headers={"Content-Type": "application/json"})
    assert found.status_code == status


@pytest.mark.parametrize("name", ["order", "draft", "odds", "seat", "load", "edit", "play"])
@pytest.mark.parametrize("junk", [None, 7, [7], {"a": []}, "\ud800"])
def test_values_of_the_wrong_type_are_refused(client, table, name, junk):
    keys = ("order", "piece", "action", "given", "via", "players", "name", "text", "edit", "keep")
    request = json.dumps({"version": table.version, **dict.fromkeys(keys, junk)})
    found = client.post(
        f"/api/{name}", content=request, headers={"Content-Type": "application/json"}
    )
    assert found.status_code == 400 or found.json()["error"]


def test_a_form_is_no_command(client):
    assert client.post("/api/restart", data={"version": "1"}).status_code == 415
    assert client.get("/api/restart").status_code == 405


def test_a_port_that_is_taken_is_named(client):
    result = command("serve", "crossroads", "--port", client.base_url.port)
    assert result.status == 1
    assert f"port {client.base_url.port} cannot be used" in result.err


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = command("serve", "tithe")
    assert result.status == 1
    assert 'pip install ".[web]"' in result.err


def test_an_unknown_bot_is_named():
    assert 'did you mean "greedy"' in command("serve", "crossroads", "--bots", "greddy").err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_command_serves_until_it_is_interrupted():
    arguments = [sys.executable, "-m", "melthoen", "serve", "crossroads", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def heed():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a job in the background ignores it

    with subprocess.Popen(arguments, preexec_fn=heed, **pipes) as process:
        try:
            address = next(w for w in process.stdout.readline().split() if w.startswith("http"))
            view = httpx.post(f"{address}api/look", json={}, trust_env=False, timeout=60).json()
            assert view["view"]["players"] == ["human", "greedy", "greedy"]
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stderr.read()) == (0, "")
        finally:
            process.kill()
