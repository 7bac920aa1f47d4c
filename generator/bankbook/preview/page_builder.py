"""Runs MkDocs again and again on one staged folder, building only the pages that it has to."""

import datetime as dt
import shutil
from contextlib import suppress
from pathlib import Path

from bankbook.outputs.index.page_search import write_page_search
from bankbook.outputs.portal import engines
from bankbook.outputs.portal.page_files import file_name_of, meta_in
from bankbook.outputs.portal.page_writer import Page
from bankbook.outputs.portal.staging import Stage
from bankbook.system.files import write_tree


class PageBuilder:
    """Keeps the folder `out` built from the latest Stage. After a failure, its content is not to be trusted."""

    def __init__(self, scratch: Path) -> None:
        self.out = scratch / "built"
        self.warnings: list[str] = []  # MkDocs' own
        self._staged = scratch / "staged"
        self._files: dict[str, bytes] = {}  # what both folders were made from. Empty if that is not known
        self._docs = ""
        self._overrides: dict[str, bytes] = {}
        self._own_pages: object = None
        self._shared: object = None  # what every page in `out` was built with

    def patched(self, page: Page) -> bytes | None:
        """A built page with its content written anew, which takes no run of MkDocs. None if that changes nothing."""
        if not (staged := self._files.get(f"{self._docs}/{file_name_of(page.path)}")):
            return None
        old, new = meta_in(staged)["html"].encode(), page.write().encode()
        built = (self.out / page.path / "index.html").read_bytes()
        return built.replace(old, new, 1) if old != new and old in built else None  # a plugin may have rewritten it

    def build_own_pages(self, stage: Stage, config_file: Path, day: dt.date) -> bool:
        """Builds just the hand-written pages that changed, ahead of the full build that they need. Says if it did."""
        is_like_before = self._files and (self._docs, self._overrides) == (stage.docs, stage.own.overrides)
        if not is_like_before or self._own_pages == _own_pages(stage):
            return False
        self._shared = None
        return self._build_changed(stage, self._files | stage.files, config_file, day)

    def build(self, stage: Stage, config_file: Path, day: dt.date, engine_state: object) -> None:
        """Brings every page up to date. `engine_state` stands for the files that only MkDocs reads."""
        # One hand-written page may show on any other, by the navigation, a list of tags or a blog.
        files, shared = dict(stage.all_files()), (stage.config, _own_pages(stage), stage.own.overrides, engine_state)
        is_like_before = shared == self._shared and self._files.keys() == files.keys()
        if not (is_like_before and self._build_changed(stage, files, config_file, day)):
            self._files = {}
            shutil.rmtree(self._staged, ignore_errors=True)
            write_tree(self._staged, files)
            self.warnings = engines.run_mkdocs(stage, self._staged, self.out, config_file, day)
            write_page_search(self.out, stage.generated_paths)  # any change to a hand-written page leads here
            self._files, self._shared = files, shared
            self._docs, self._overrides, self._own_pages = stage.docs, stage.own.overrides, _own_pages(stage)

    def _build_changed(self, stage: Stage, files: dict[str, bytes], config_file: Path, day: dt.date) -> bool:
        before, self._files = self._files, {}
        write_tree(self._staged, {name: data for name, data in files.items() if before.get(name) != data})
        # Not every plugin can build part of a site. The full build that follows a failure reports any true fault.
        with suppress(Exception):
            warnings = engines.run_mkdocs(stage, self._staged, self.out, config_file, day, only_changed=True)
            self._files, self.warnings = files, list(dict.fromkeys([*self.warnings, *warnings]))
        return bool(self._files)


def _own_pages(stage: Stage) -> object:
    return stage.own.files, stage.own.introduction
