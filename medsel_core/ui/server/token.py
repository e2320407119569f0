"""The access token of a shared server. Pages, the WebSocket, uploads and downloads all need it."""

import hashlib
import os
import secrets
from html import escape

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from medsel_core.errors import InputError

_VARIABLE = "MEDSEL_TOKEN"
_COOKIE = "medsel_access"
_FORM = """<!doctype html><html lang="en"><title>medsel</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<style>input, button {{ font: inherit; padding: 0.5em }}</style>
<main style="font-family: sans-serif; max-width: 28em; margin: 4em auto; padding: 0 1em"><h1>medsel</h1>
<p role="alert">{sentence} Ask the person who started it for the link.</p>
<form>{kept}<label>Token <input name="token" type="password" autofocus></label> <button>Enter</button></form>
</main></html>"""


def access_token(required: bool = False) -> str | None:
    """The operator's own, or else a new one if it is `required`. The server finds it in the environment."""
    if required and not os.environ.get(_VARIABLE):
        os.environ[_VARIABLE] = secrets.token_urlsafe(24)
    token = os.environ.get(_VARIABLE)
    if token and len(token) < 16:
        raise InputError(f"{_VARIABLE} is too easy to guess; give it at least 16 characters, or unset it.")
    return token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _form(request: HTTPConnection) -> str:
    """It sends the rest of the address again, so that a link to a lesson still opens that lesson."""
    rest = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
    kept = "".join(f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">' for name, value in rest)
    was_tried = "token" in request.query_params
    sentence = "That is not this server's token." if was_tried else "This server needs its access token."
    return _FORM.format(sentence=sentence, kept=kept)


class TokenGate:
    """A right `?token=` becomes a cookie, and leaves the address bar."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self._key = app, _digest(token.strip())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await answer(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        is_http = request.scope["type"] == "http"
        if is_http and secrets.compare_digest(_digest(request.query_params.get("token", "").strip()), self._key):
            rest = request.url.remove_query_params("token")
            path = "/" + rest.path.lstrip("/\\")  # two slashes would name another site
            response = RedirectResponse(path + (f"?{rest.query}" if rest.query else ""), 303)
            response.set_cookie(_COOKIE, self._key, httponly=True, secure=request.url.is_secure)
            return response
        if secrets.compare_digest(request.cookies.get(_COOKIE, "").encode(), self._key.encode()):
            return self.app
        return HTMLResponse(_form(request), 403) if is_http else WebSocketClose(1008)
