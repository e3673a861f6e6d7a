"""Serves the built widget, from memory."""

import gzip
import hashlib
from importlib.resources import files

from fastapi import FastAPI, Request, Response

_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
# Not `mimetypes`: on Windows it follows the registry, which may call a script plain text.
_TYPES = {"html": "text/html", "js": "text/javascript", "svg": "image/svg+xml", "txt": "text/plain"}
_PATHS = {"index.html": "/", "widget.js": "/widget.js"}


def add_page(app: FastAPI) -> None:
    for file in (files("bot") / "page").iterdir():
        if media_type := _TYPES.get(file.name.rpartition(".")[2]):
            _add_file(app, _PATHS.get(file.name, f"/page/{file.name}"), file.read_bytes(), media_type)


def _add_file(app: FastAPI, path: str, content: bytes, media_type: str) -> None:
    packed = gzip.compress(content, mtime=0)
    headers = _HEADERS | {"ETag": f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'}

    async def send(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(packed, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
        return Response(content, headers=headers, media_type=media_type)

    app.add_route(path, send, include_in_schema=False)
