"""Serves a Preview, with a script that reloads the page and a notice of what is broken."""

import mimetypes
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from bankbook.preview.notice import with_addition
from bankbook.preview.rebuilding import Preview, Showing

LOOPBACK = "127.0.0.1"
_VERSION_QUERY = "bankbook-version"
_DATA = ("/api/", "/digest/", "/files/", "/llms.txt")
_NOT_FOUND = "404.html"
_BLANK_PAGE = b"<!doctype html><title>Bankbook</title><body></body>"  # until a build has gone well
_RELOADER = """<script>setInterval(() => fetch(location.pathname + "?{query}").then((reply) => reply.text())
.then((now) => now === "{version}" || location.reload(), () => {{}}), 100)</script>"""


class PreviewServer(ThreadingHTTPServer):
    """Serves a Preview on loopback; port 0 takes any free port."""

    request_queue_size = 64

    def __init__(self, preview: Preview, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.preview = preview
        self.url = f"http://{LOOPBACK}:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Says nothing, since browsers drop connections all the time."""


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        """Sends a file of the site, or its version if the reloading script asks."""
        preview, address = self.server.preview, urlsplit(self.path)
        path, query = address.path, address.query
        # A preview may hold an unreviewed store, and a web page can point its own name at loopback.
        if urlsplit(f"//{self.headers.get('Host', '')}").hostname not in (LOOPBACK, "localhost"):
            return self._send(HTTPStatus.MISDIRECTED_REQUEST, b"This preview answers on localhost only.")
        name = unquote(path).lstrip("/") + ("index.html" if path.endswith("/") else "")
        is_page = name.endswith(".html")
        if is_page:
            preview.open_pages.add(unquote(path).lstrip("/"))
        if query == _VERSION_QUERY:
            return self._send(HTTPStatus.OK, _version(preview.showing, name).encode())
        if name not in preview.showing.site.copies or (path.startswith(_DATA) and not is_page):
            with preview.building:  # a page that is shown early may need what is still being written
                pass
        if f"{name}/index.html" in preview.showing.site.copies:
            location = f"/{path.strip('/')}/" + (f"?{query}" if query else "")
            return self._send(HTTPStatus.FOUND, b"", location=location)
        return self._send_file(name)

    def _send_file(self, name: str) -> None:
        with self.server.preview.reading:
            showing = self.server.preview.showing
            sent = _file_for(showing, name)
            data = showing.site.copies[sent].read_bytes() if sent in showing.site.copies else _BLANK_PAGE
        if sent.endswith(".html"):
            reloader = _RELOADER.format(query=_VERSION_QUERY, version=_version(showing, name))
            data = with_addition(data, reloader + showing.notice.as_html())
        kind, _ = mimetypes.guess_type(sent)
        if sent.endswith((".js", ".mjs")):  # a machine's own table may give a type that browsers won't run
            kind = "text/javascript"
        status = HTTPStatus.OK if name in showing.site.copies else HTTPStatus.NOT_FOUND
        self._send(status, data, kind or "application/octet-stream")

    def _send(self, status: HTTPStatus, data: bytes, kind: str = "text/plain", location: str | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-store")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since the terminal is for findings."""


def _file_for(showing: Showing, name: str) -> str:
    return name if name in showing.site.copies else _NOT_FOUND


def _version(showing: Showing, name: str) -> str:
    return str(hash((showing.site.version_of(_file_for(showing, name)), showing.notice)))
