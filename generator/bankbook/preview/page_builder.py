"""Runs MkDocs again and again on one staged folder, building only the pages that it has to."""

import datetime as dt
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bankbook.outputs.index.page_search import write_page_search
from bankbook.outputs.portal import engines
from bankbook.outputs.portal.staging import Stage
from bankbook.system.files import write_tree


class PageBuilder:
    """Keeps the folder `out` built from the latest Stage. After a failure, its content is not to be trusted."""

    def __init__(self, scratch: Path) -> None:
        self.out = scratch / "built"
        self.warnings: list[str] = []  # MkDocs' own
        self._staged = scratch / "staged"
        self._stage: Stage | None = None  # what both folders hold, if that is known
        self._shared: object = None  # what every page in `out` was built with

    def build_early(self, some: Stage, config_file: Path, day: dt.date) -> bool:
        """Builds those of a few pages that changed, and says whether it did."""
        if not (before := self._stage) or before.own.overrides != some.own.overrides or before.docs != some.docs:
            return False
        if _shared_by_pages(some) != _shared_by_pages(before):
            self._shared = None
        merged = replace(some, files=before.files | some.files)
        return merged.files != before.files and self._build_changed(merged, before, config_file, day)

    def build(self, whole: Stage, config_file: Path, day: dt.date, engine_state: object) -> None:
        """Brings every page up to date. `engine_state` stands for the files that only MkDocs reads."""
        before, shared = self._stage, (_shared_by_pages(whole), engine_state)
        is_like_before = before and shared == self._shared and before.files.keys() == whole.files.keys()
        if not (before and is_like_before and self._build_changed(whole, before, config_file, day)):
            self._stage = None
            shutil.rmtree(self._staged, ignore_errors=True)
            write_tree(self._staged, whole.files)
            self.warnings = engines.run_mkdocs(whole, self._staged, self.out, config_file, day)
            write_page_search(self.out, whole.generated_paths)  # any change to a hand-written page leads here
            self._stage, self._shared = whole, shared

    def _build_changed(self, stage: Stage, before: Stage, config_file: Path, day: dt.date) -> bool:
        self._stage = None
        write_tree(self._staged, {name: data for name, data in stage.files.items() if before.files.get(name) != data})
        # Not every plugin can build part of a site. The full build that follows a failure reports any true fault.
        with suppress(Exception):
            warnings = engines.run_mkdocs(stage, self._staged, self.out, config_file, day, only_changed=True)
            self._stage, self.warnings = stage, list(dict.fromkeys([*self.warnings, *warnings]))
        return self._stage is not None


def _shared_by_pages(stage: Stage) -> object:
    """What may show on any page. One hand-written page can, by the navigation, a list of tags or a blog."""
    return stage.config, stage.own.files, stage.own.introduction, stage.own.overrides
