"""The routes, and the checks that every request passes first."""

from __future__ import annotations

import asyncio
import hmac
import io
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardrules.base import languages
from cardrules.base.languages import translatable
from cardrules_cli.web import limits
from cardrules_cli.web.access import Site, language_for
from cardrules_cli.web.api import Api
from cardrules_cli.web.refusals import Rate, Refusal
from cardrules_cli.web.room import Services
from cardrules_cli.web.rooms import Rooms
from cardrules_cli.web.sockets import Sockets, json_object
from cardrules_cli.web.viewer import encoded

STATIC = Path(__file__).parent / "static"
# Named here because Windows can have `.js` registered as plain text, which no browser will run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PICTURE_POLICY = {"Content-Security-Policy": "sandbox; default-src 'none'"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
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
                for name, value in _HEADERS.items():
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


class Routes:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._site, self._api = rooms, rooms.services.site, Api(rooms)
        self._requests = Rate(*limits.REQUESTS)
        self._static = {path.name: path for path in STATIC.iterdir() if path.suffix in _TYPES}

    def all(self) -> list[Route | WebSocketRoute]:
        return [
            *(Route(path, self.page) for path in ("/", "/game/{game}", "/table/{table}")),
            Route("/static/{name}", self.static),
            Route("/api/words", self.words),
            Route("/api/{name}", self.api, methods=["POST"]),
            Route("/covers/{game}", self.cover),
            Route("/qr/{table}", self.qr),
            Route("/pictures/{table}/{deal:int}-{card:int}-{signature}", self.picture),
            WebSocketRoute("/socket/{table}", Sockets(self._rooms).serve),
        ]

    async def page(self, request: Request) -> Response:
        return Response((STATIC / "index.html").read_bytes(), media_type="text/html")

    async def static(self, request: Request) -> Response:
        if not (path := self._static.get(request.path_params["name"])):
            return PlainTextResponse("Not Found", 404)
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])

    async def words(self, request: Request) -> Response:
        language = language_for(request.query_params.get("wanted", ""))
        forms = getattr(languages.catalogue(language), "forms", {})
        words = {message: translations[0] for message, translations in forms.items()}
        return JSONResponse(
            {"language": language, "languages": languages.available(), "words": words}
        )

    async def api(self, request: Request) -> Response:
        address, language = request.client.host if request.client else "", "en"
        try:
            asked = json_object(await _body(request))
            device = self._site.device(asked)
            language = device.language
            if not device.is_owner:
                self._requests.spend(address)
            answer = await self._api.answer(request.path_params["name"], asked, device, address)
        except Refusal as refusal:
            return PlainTextResponse(
                refusal.text(language).encode(errors="replace"), refusal.status
            )
        except ClientDisconnect:
            return Response(status_code=400)
        return Response(encoded(answer), media_type="application/json")

    def cover(self, request: Request) -> Response:
        svg = self._api.cover(request.path_params["game"])
        return Response(svg, media_type="image/svg+xml", headers=_PICTURE_POLICY)

    def qr(self, request: Request) -> Response:
        import segno

        table = self._rooms.find(request.path_params["table"]).table
        svg = io.BytesIO()
        link = f"{self._site.url}/table/{table.booking.id}"
        segno.make_qr(link).save(svg, kind="svg", light="#fff", omitsize=True)
        return Response(svg.getvalue(), media_type="image/svg+xml", headers=_PICTURE_POLICY)

    def picture(self, request: Request) -> Response:
        table, card = (
            self._rooms.find(request.path_params["table"]).table,
            request.path_params["card"],
        )
        is_signed = hmac.compare_digest(request.url.path.encode(), table.picture_url(card).encode())
        picture = table.views.picture(card) if is_signed and table.is_loaded else None
        if picture is None:
            return PlainTextResponse("Not Found", 404)
        headers = _PICTURE_POLICY | {"Cache-Control": "private, max-age=86400"}
        return Response(picture.data, media_type=picture.media_type, headers=headers)


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            raise Refusal(translatable("That request is too large."), 413)
    return body


def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return PlainTextResponse(str(refusal), refusal.status)


def make_app(services: Services) -> Starlette:
    rooms = Rooms(services)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        unloading = asyncio.create_task(rooms.unload_unused())
        try:
            yield
        finally:
            unloading.cancel()
            services.workers.stop()

    app = Starlette(
        routes=Routes(rooms).all(),
        middleware=[
            Middleware(OwnPagesOnly, services.site),
            Middleware(GZipMiddleware, compresslevel=6),
        ],
        exception_handlers={Refusal: _refused},
        lifespan=lifespan,
    )
    app.state.rooms = rooms
    return app
