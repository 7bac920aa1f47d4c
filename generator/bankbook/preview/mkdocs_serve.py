"""Makes `mkdocs serve` watch, warn and recover as `bankbook serve` does."""

import shutil
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.exceptions import Abort, BuildError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.engines import collected_log
from bankbook.preview.inputs import Inputs
from bankbook.preview.notice import Notice, with_addition
from bankbook.settings.project import project_of

log = get_plugin_logger(__name__)


class MkDocsServe:
    """Takes over a server whose first build is done. The last good site is kept in the folder `spare`."""

    def __init__(self, server: LiveReloadServer, config_file: Path, inputs: Inputs, spare: Path) -> None:
        self._server, self._config_file, self._inputs, self._spare = server, config_file, inputs, spare
        self._build = server.builder
        self._built = threading.Event()
        self._notice = Notice()

    def start(self, warnings: Sequence[str]) -> None:
        """Starts to watch, and to show these warnings of the first build."""
        self._note_good_site(warnings)
        self._server.builder = self._build_or_keep_last_good
        self._server.set_app(self._answer_with_notice)
        threading.Thread(target=self._ask_for_a_build_at_each_change, daemon=True).start()

    def _ask_for_a_build_at_each_change(self) -> None:
        # MkDocs can watch only what exists when it starts, and has no public way to ask for a build.
        while True:
            self._inputs.wait_for_change()
            self._built.clear()
            with self._server._rebuild_cond:
                self._server._want_rebuild = True
                self._server._rebuild_cond.notify_all()
            self._built.wait()

    def _build_or_keep_last_good(self) -> None:
        """After a failure, MkDocs by itself leaves half a site, and answers no request until the next build."""
        self._inputs.begin()
        with suppress(BankbookError):  # MkDocs stops at a missing folder before the plugin can learn its name
            self._inputs.note_project(project_of(self._config_file))
        try:
            with collected_log() as logged:
                self._build()
        except Exception as trouble:  # whatever went wrong, the next edit may mend it
            self._keep_last_good(trouble, logged)
        else:
            self._note_good_site(logged)
        finally:
            self._built.set()

    def _note_good_site(self, warnings: Sequence[str]) -> None:
        self._inputs.end()
        self._notice = Notice(warnings=tuple(warnings))
        _copy_over(Path(self._server.root), self._spare)

    def _keep_last_good(self, trouble: Exception, logged: list[str]) -> None:
        if isinstance(trouble, Abort) and isinstance(trouble.__context__, BuildError):  # which MkDocs has logged
            errors = [str(trouble.__context__)]
        else:
            log.error(trouble, exc_info=not isinstance(trouble, Abort | BuildError))
            errors = [str(trouble)] if isinstance(trouble, BuildError) else [*logged, str(trouble)]
        self._notice = self._notice._replace(errors=tuple(errors))
        _copy_over(self._spare, Path(self._server.root))

    def _answer_with_notice(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        started: list[Any] = []
        body = self._server.serve_request(environ, lambda *status_and_headers: started.extend(status_and_headers))
        status, headers = started[0], dict(started[1])
        if headers.get("Content-Type") == "text/html":
            body = [page := with_addition(b"".join(body), self._notice.as_html())]
            headers["Content-Length"] = str(len(page))
        start_response(status, list(headers.items()))
        return body


def _copy_over(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, dirs_exist_ok=True)
