"""What the server checks on every request, and what it tells every browser."""

import re
import secrets
import sys
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from medsel_core.ui.server.token import TokenGate, access_token

VISITOR_COOKIE = "medsel_visitor"
_VISITOR = re.compile(r"[\w-]{43}")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data: blob:; "
    "worker-src 'self' data: blob:; connect-src 'self' data: blob:; frame-ancestors 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def middleware() -> list[Middleware]:
    """With an access token, anyone who has it may enter; without one, only this machine may."""
    MultiPartParser.spool_max_size = sys.maxsize  # else an upload over 1 MB passes through a temporary file
    token = access_token()
    if token:
        return [Middleware(Guard, local_only=False), Middleware(TokenGate, token=token)]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return [hosts, Middleware(Guard, local_only=True)]


def visitor_of(cookies: Mapping[str, str]) -> str | None:
    value = cookies.get(VISITOR_COOKIE)
    return value if isinstance(value, str) and _VISITOR.fullmatch(value) else None


class Guard:
    """Refuses other sites' requests, forbids the page to reach outside, and gives each browser its own key."""

    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self.app, self.local_only = app, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        origin = request.headers.get("origin")
        is_foreign = origin is not None and urlsplit(origin).netloc != request.headers.get("host")
        if is_foreign or (self.local_only and not (request.client and ip_address(request.client.host).is_loopback)):
            refusal = WebSocketClose(1008) if scope["type"] == "websocket" else PlainTextResponse("Forbidden", 403)
            return await refusal(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if visitor_of(request.cookies) is None:
                    key, secure = secrets.token_urlsafe(32), "; Secure" if request.url.is_secure else ""
                    headers.append("Set-Cookie", f"{VISITOR_COOKIE}={key}; Path=/; HttpOnly; SameSite=Lax{secure}")
            await send(message)

        return await self.app(scope, receive, send_guarded)
