"""Serves a Preview, with a script that reloads the page and a notice of what is broken."""

import html
import mimetypes
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bankbook.preview.rebuilding import Preview

LOOPBACK = "127.0.0.1"
_VERSION_QUERY = "bankbook-version"
_DATA = ("/api/", "/digest/", "/files/", "/llms.txt")
_MOST_TROUBLES = 50
_RELOADER = """<script>setInterval(() => fetch(location.pathname + "?{query}").then((reply) => reply.text())
.then((now) => now === "{version}" || location.reload(), () => {{}}), 250)</script>"""
_NOTICE = """<div role="alert" data-bb-findings style="position:fixed;inset:auto 0 0;z-index:9;max-height:45vh;
overflow:auto;padding:14px 20px;background:#6d1a15;color:#fff;font:14px/1.5 system-ui">
<strong>The last edit can’t be built, so this is the last good site.</strong>
<div style="white-space:pre-wrap;font-family:monospace">{troubles}</div></div>"""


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
        is_data = path.startswith(_DATA) and not path.endswith("/")
        with preview.data_lock if is_data else preview.pages_lock:
            file = (preview.site / unquote(path).replace("\0", "").lstrip("/")).resolve()
            if file.is_dir() and not path.endswith("/"):
                location = f"/{path.strip('/')}/" + (f"?{query}" if query else "")
                return self._send(HTTPStatus.FOUND, b"", location=location)
            file = file / "index.html" if file.is_dir() else file
            is_found = file.is_file() and file.is_relative_to(preview.site.resolve())
            file = file if is_found else preview.site / "404.html"
            if file.suffix == ".html":
                preview.open_pages.add(unquote(path).lstrip("/"))
            if query == _VERSION_QUERY:
                return self._send(HTTPStatus.OK, self._version(file).encode())
            return self._send_file(file, is_found)

    def _version(self, file: Path) -> str:
        return str(hash((file.exists() and file.stat().st_mtime_ns, *self.server.preview.troubles)))

    def _send_file(self, file: Path, is_found: bool) -> None:
        preview = self.server.preview
        data = file.read_bytes() if file.exists() else b"<!doctype html><title>Bankbook</title><body></body>"
        if file.suffix == ".html":
            added = _RELOADER.format(query=_VERSION_QUERY, version=self._version(file))
            if preview.troubles:
                added += _NOTICE.format(troubles=html.escape("\n".join(preview.troubles[-_MOST_TROUBLES:])))
            data = data.replace(b"</body>", f"{added}</body>".encode())
        kind, _ = mimetypes.guess_type(file.name)
        if file.suffix in (".js", ".mjs"):  # a machine's own table may give a type that browsers won't run
            kind = "text/javascript"
        self._send(HTTPStatus.OK if is_found else HTTPStatus.NOT_FOUND, data, kind or "application/octet-stream")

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
