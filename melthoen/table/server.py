"""The web server of a table. It has its pages and their commands, and serves no file."""

import json
import socket
import threading
from functools import partial

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from melthoen.core.api import MelthoenError
from melthoen.pages.rendering import render
from melthoen.saves import document
from melthoen.table.requests import COMMANDS, BadRequest, carry_out
from melthoen.table.session import Table
from melthoen.table.start_screen import START_COMMANDS, StartScreen

ADDRESS = "127.0.0.1"
USUAL_PORTS = range(8765, 8785)
REQUEST_BYTES = 100_000
SAVE_BYTES = document.BYTES * 3 // 2
"""A save grows a little when it is sent as a string."""

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, reason: str) -> Response:
    return PlainTextResponse(f"{reason}\n", status, _HEADERS)


class OwnPageOnly:
    """Refuses a request that was meant for another name, or that another site's page has made."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        names = (ADDRESS, "localhost")
        self.app = app
        self.hosts = {f"{name}:{port}" for name in names} | set(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            hosts = [host.lower() for host in headers.getlist("host")]
            if len(hosts) != 1 or hosts[0] not in self.hosts:
                app = _refusal(403, f"this table answers only at {ADDRESS} and localhost")
            elif any(origin != f"http://{hosts[0]}" for origin in headers.getlist("origin")):
                app = _refusal(403, "this table answers only its own page")
        await app(scope, receive, send)


def application(served: Table | StartScreen, port: int) -> Starlette:
    """A start screen stands at /, and the table that it opens at /table."""
    lock = threading.Lock()
    start = served if isinstance(served, StartScreen) else None
    page = partial(render, title="Melthoen", served=True)
    table_page = page(
        "table.html",
        styles=["game.css", "table.css"],
        script="served-table.js",
        board="",
        has_start_screen=bool(start),
    )

    async def show_table(request: Request) -> Response:
        if start and not start.table:
            return RedirectResponse("/", headers=_HEADERS)
        return HTMLResponse(table_page, headers=_HEADERS)

    async def show_start(request: Request) -> Response:
        text = page("start.html", styles=["game.css", "start.css"], script="start.js")
        return HTMLResponse(text, headers=_HEADERS)

    respond = served.carry_out if isinstance(served, StartScreen) else partial(carry_out, served)

    def answer(command: str, body: bytes) -> Response:
        try:
            asked = json.loads(body)
        except (ValueError, RecursionError):
            asked = None
        if not isinstance(asked, dict):
            return _refusal(400, "the request must be a JSON object")
        try:
            with lock:
                text = json.dumps(respond(command, asked))
        except BadRequest as error:
            return _refusal(400, str(error))
        return Response(text, headers=_HEADERS, media_type="application/json")

    async def take_command(request: Request) -> Response:
        command = request.path_params["command"]
        if command not in (*COMMANDS, *(START_COMMANDS if start else ())):
            return _refusal(404, "there is no such command")
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "the request must be JSON")
        most, body = SAVE_BYTES if command == "load" else REQUEST_BYTES, bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    return _refusal(413, f"the request is over {most:,} bytes, which is the limit")
        except ClientDisconnect:
            return _refusal(400, "the request was cut short")
        return await run_in_threadpool(answer, command, bytes(body))

    pages = {"/": show_start, "/table": show_table} if start else {"/": show_table}
    routes = [Route(path, show) for path, show in pages.items()]
    routes.append(Route("/api/{command}", take_command, methods=["POST"]))
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly, port=port)])


def listen(port: int | None) -> socket.socket:
    """On the port given, where 0 is any free one, or else on the first usual one that is free."""
    for candidate in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            listener = socket.create_server((ADDRESS, candidate))
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0].lower()
        else:
            # Connections inherit this. Without it, an answer's body waits 40 ms behind its head.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise MelthoenError(f"port {port} cannot be used: {cause}; give another with --port")


def server(served: Table | StartScreen, listener: socket.socket) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    app = application(served, listener.getsockname()[1])
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
