"""The routes, and the checks that every request passes first."""

from __future__ import annotations

import asyncio
import hmac
import re
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardrules.base.languages import translatable
from cardrules.table.hosting.requests import Refusal
from cardrules_cli.web import limits, page_files
from cardrules_cli.web.access import Site
from cardrules_cli.web.api import Api
from cardrules_cli.web.refusals import Rate
from cardrules_cli.web.room import Services, encoded
from cardrules_cli.web.rooms import Rooms
from cardrules_cli.web.sockets import Sockets, json_object

_PICTURE_POLICY = {"Content-Security-Policy": "sandbox; default-src 'none'"}
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    # A table's address is its invitation, so no other site may learn it.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Threads for tables' commands. Most of their time is spent waiting for the disk.
_THREADS = 16


class OwnPagesOnly:
    """Refuses what another site's page could make a browser send, and sets the content policy."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | _policy(scope)).items():
                    headers.setdefault(name, value)
            await send(message)

        reason = None if scope["type"] == "lifespan" else self._objection(scope)
        if reason and scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            app = PlainTextResponse(reason, 403) if reason else self._app
            await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._site.answers_to(host):
            return "This server does not go by that name. Start it with --url to give it one."
        only_reads = origin is None and scope.get("method") in ("GET", "HEAD")
        if not (only_reads or self._site.is_own_page(origin or "", host)):
            return "Only this server's own pages may ask that."
        return None


def _policy(scope: Scope) -> dict[str, str]:
    """Before version 16, Safari does not count a WebSocket to this server as `'self'`."""
    host = Headers(scope=scope).get("host", "")
    sockets = f" ws://{host} wss://{host}" if re.fullmatch(r"[\w.:-]+", host, re.ASCII) else ""
    # The pages to print have a policy of their own, in their file.
    rules = "" if scope["path"] == "/static/printed.html" else f"{page_files.POLICY}{sockets}; "
    return {"Content-Security-Policy": f"{rules}frame-ancestors 'self'"}


class Routes:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._site, self._api = rooms, rooms.services.site, Api(rooms)
        self._rate = Rate(*limits.REQUESTS)
        self.requests = self._api.requests
        self._files = page_files.page_files()

    def all(self) -> list[Route | WebSocketRoute]:
        return [
            Route("/api/{name}", self.api, methods=["POST"]),
            Route("/covers/{game}.svg", self.cover),
            Route("/pictures/{table}/{deal:int}-{card:int}-{signature}", self.picture),
            WebSocketRoute("/socket/{table}", Sockets(self._rooms).serve),
            Route("/{path:path}", self.file),
        ]

    async def file(self, request: Request) -> Response:
        """Any other path, such as /table/ID, goes to the page as a route."""
        path = request.path_params["path"] or "index.html"
        if path in self._files:
            return Response(self._files[path], media_type=page_files.media_type(path))
        if "." in path:
            return PlainTextResponse("Not Found", 404)
        return RedirectResponse(f"/?at=/{quote(path)}")

    async def api(self, request: Request) -> Response:
        address, language = request.client.host if request.client else "", "en"
        try:
            is_host = self._site.is_host_token(request.headers.get("cardrules-host", ""))
            most = limits.HOST_REQUEST_BYTES if is_host else limits.REQUEST_BYTES
            asked = json_object(await _body(request, most))
            device = self._site.device(asked)
            language = device.language
            if not device.is_owner:
                self._rate.spend(address)
            answer = await self._api.answer(request.path_params["name"], asked, device, address)
        except Refusal as refusal:
            return PlainTextResponse(
                refusal.text(language).encode(errors="replace"), refusal.status
            )
        except ClientDisconnect:
            return Response(status_code=400)
        return Response(encoded(answer), media_type="application/json")

    def cover(self, request: Request) -> Response:
        svg = self.requests.tiles.cover(request.path_params["game"])
        return Response(svg, media_type="image/svg+xml", headers=_PICTURE_POLICY)

    def picture(self, request: Request) -> Response:
        host, card = (
            self._rooms.find(request.path_params["table"]).host,
            request.path_params["card"],
        )
        signed = f"/{self._rooms.picture_url(host, card)}"
        is_signed = hmac.compare_digest(request.url.path.encode(), signed.encode())
        picture = host.views.picture(card) if is_signed and host.table.is_loaded else None
        if picture is None:
            return PlainTextResponse("Not Found", 404)
        headers = _PICTURE_POLICY | {"Cache-Control": "private, max-age=86400"}
        return Response(picture.data, media_type=picture.media_type, headers=headers)


async def _body(request: Request, most: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise Refusal(translatable("That request is too large."), 413)
    return bytes(body)


def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return PlainTextResponse(str(refusal), refusal.status)


def make_app(services: Services) -> Starlette:
    rooms = Rooms(services)
    routes = Routes(rooms)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        rounds = asyncio.create_task(rooms.look_after())
        try:
            yield
        finally:
            rounds.cancel()
            services.workers.stop()

    app = Starlette(
        routes=routes.all(),
        middleware=[
            Middleware(OwnPagesOnly, services.site),
            Middleware(GZipMiddleware, compresslevel=6),
        ],
        exception_handlers={Refusal: _refused},
        lifespan=lifespan,
    )
    app.state.rooms, app.state.requests = rooms, routes.requests
    return app
