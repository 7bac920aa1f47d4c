"""Runs MkDocs again and again on one staged folder, building only the pages that it has to."""

import datetime as dt
import shutil
from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from bankbook.outputs.index.page_search import write_page_search
from bankbook.outputs.portal.mkdocs_engine import run_mkdocs
from bankbook.outputs.portal.page_writer import Page
from bankbook.outputs.portal.staging import Stage
from bankbook.system.files import write_tree


class PageBuilder:
    """Keeps the folder `out` built from the latest Stage. After a failure, its content is not to be trusted."""

    def __init__(self, scratch: Path) -> None:
        self.out = scratch / "built"
        self.warnings: list[str] = []  # MkDocs' own
        self._staged = scratch / "staged"
        self._files: dict[str, bytes] = {}  # what the staged folder holds. Empty if `out` may not match it
        self._contents: dict[str, tuple[str, str, str]] = {}  # each built page's title, head and HTML, by its path
        self._theme: object = None
        self._own_pages: object = None
        self._shared: object = None  # what every page in `out` was built with

    def patched(self, page: Page) -> bytes | None:
        """A built page with its content written anew, which takes no run of MkDocs. None if that changes nothing."""
        if not self._files or page.path not in self._contents:
            return None
        old, new = self._contents[page.path][-1].encode(), page.write().encode()
        built = (self.out / page.path / "index.html").read_bytes()
        if old == new or old not in built:  # a plugin may have rewritten it
            return None
        return built.replace(old, new, 1)

    def build_own_pages(self, stage: Stage, config_file: Path, day: dt.date) -> bool:
        """Builds just the hand-written pages that changed, ahead of the full build that they need. Says if it did."""
        if self._theme != _theme_of(stage) or self._own_pages == _own_pages_of(stage):
            return False
        self._shared = None
        return self._build_changed(stage, set(), config_file, day)

    def build(self, stage: Stage, config_file: Path, day: dt.date, engine_state: object) -> None:
        """Brings every page up to date. `engine_state` stands for the files that only MkDocs reads."""
        pages = {name: page._replace(write=cache(page.write)) for name, page in stage.pages.items()}
        stage = replace(stage, pages=pages)
        contents = {page.path: (page.title, page.head, page.write()) for page in pages.values()}
        changed = {path for path, content in contents.items() if content != self._contents.get(path)}
        # One hand-written page may show on any other, by the navigation, a list of tags or a blog.
        shared = (stage.config, _own_pages_of(stage), _theme_of(stage), engine_state, set(stage.files), set(pages))
        if shared != self._shared or not self._build_changed(stage, changed, config_file, day):
            self._files = {}
            shutil.rmtree(self._staged, ignore_errors=True)
            write_tree(self._staged, stage.files)
            self.warnings = run_mkdocs(stage, self._staged, self.out, config_file, day)
            write_page_search(self.out, contents.keys())  # any change to a hand-written page leads here
        self._files, self._contents, self._shared = stage.files, contents, shared
        self._theme, self._own_pages = _theme_of(stage), _own_pages_of(stage)

    def _build_changed(self, stage: Stage, changed: Set[str], config_file: Path, day: dt.date) -> bool:
        if not self._files:
            return False
        before, self._files = self._files, {}
        files = {name: data for name, data in stage.files.items() if before.get(name) != data}
        write_tree(self._staged, files)
        # MkDocs builds the frame of each page whose staged file is new, or whose built file is missing.
        changed = {*changed, *(page.path for name, page in stage.pages.items() if f"{stage.docs}/{name}" in files)}
        for path in changed:
            (self.out / path / "index.html").unlink(missing_ok=True)
        # Not every plugin can build part of a site. The full build that follows a failure reports any true fault.
        with suppress(Exception):
            warnings = run_mkdocs(stage, self._staged, self.out, config_file, day, changed)
            self._files, self.warnings = stage.files, list(dict.fromkeys([*self.warnings, *warnings]))
        return bool(self._files)


def _theme_of(stage: Stage) -> object:
    return stage.docs, stage.own.overrides, stage.has_plugins


def _own_pages_of(stage: Stage) -> object:
    return stage.own.files, stage.own.introduction
