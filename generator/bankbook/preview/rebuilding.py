"""Keeps a scratch site up to date, redoing only what an edit changed."""

import os
import shutil
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bankbook.corpus.load import load
from bankbook.model.finding import DEBUG_VARIABLE, BankbookError, InvalidSourcesError, unexpected
from bankbook.outputs.index.live import Compiled, compile_edition
from bankbook.outputs.portal import engines
from bankbook.outputs.portal.staging import DOCS, Stage
from bankbook.outputs.site import config_file_of, own_folders, stage_portal, write_data
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project, find_project
from bankbook.sources.gather import RawStores, watched_paths
from bankbook.system.clock import today
from bankbook.system.files import fingerprint, return_to, write_tree
from bankbook.system.workers import Workers


class Preview:
    def __init__(self, paths: Sequence[Path], scratch: Path, raw_stores: RawStores, say: Callable[[str], None]) -> None:
        self.site = scratch / "site"
        self.open_pages: set[str] = set()  # by path; they are rebuilt first
        self.troubles: list[str] = []  # why the site is not that of the files as they are now
        # Apart, so that an edit is on screen while the index is still being written.
        self.pages_lock, self.data_lock = threading.Lock(), threading.Lock()
        self._paths, self._scratch, self._raw_stores, self._say = paths, scratch, raw_stores, say
        self._workers = Workers(parallel=True, remember=True)
        self._stage: Stage | None = None
        self._folder = Path.cwd()
        self._watched = self._inputs(find_project(paths))
        self._state: object = None

    def refresh(self, url: str) -> bool:
        """Rebuilds if anything changed, and says whether it did."""
        state = today(), fingerprint(self._watched)
        if state == self._state:
            return False
        self._state = state
        try:
            return_to(self._folder)
            self._rebuild(find_project(self._paths).overridden(site_url=url))
        except Exception as trouble:  # whatever went wrong, the next edit may mend it
            findings = trouble.findings if isinstance(trouble, InvalidSourcesError) else []
            is_expected = isinstance(trouble, BankbookError | OSError)
            self.troubles = [*map(str, findings), str(trouble) if is_expected else unexpected(trouble)]
            self._say("\n".join(self.troubles))
            if not is_expected and os.environ.get(DEBUG_VARIABLE):
                raise
        return True

    def _inputs(self, project: Project) -> list[Path]:
        settings = [*(self._folder / name for name in CONFIG_NAMES), *project.borrowed]
        return [*watched_paths(project), *own_folders(project), *settings]

    def _rebuild(self, project: Project) -> None:
        self._watched = self._inputs(project)
        loaded = load(project, self._workers, self._raw_stores).checked()
        compiled = compile_edition(loaded, self._workers, today())
        with self.data_lock:
            open_pages, self.open_pages = self.open_pages, set()
            if self._stage and open_pages:
                first = stage_portal(project, loaded, compiled, open_pages)
                self._update_pages(project, replace(first, files=self._stage.files | first.files), compiled)
            stage = stage_portal(project, loaded, compiled)
            warnings = self._update_pages(project, stage, compiled)
            for folder in ("api", "digest/parts", "files"):
                shutil.rmtree(self.site / folder, ignore_errors=True)
            write_data(compiled.edition, loaded.assets, self.site, self._workers)
        said = [*loaded.findings, *stage.own.report.warnings, *warnings, *loaded.notes, *stage.own.report.notes]
        self._say("\n".join([*map(str, said), f"Built {stage.page_count:,} pages."]))

    def _update_pages(self, project: Project, stage: Stage, compiled: Compiled) -> list[str]:
        with self.pages_lock:
            warnings = self._run_engine(project, stage, compiled)
            self.troubles = []
        return warnings

    def _run_engine(self, project: Project, stage: Stage, compiled: Compiled) -> list[str]:
        staged, before, self._stage = self._scratch / "staged", self._stage, None
        old = before.files if before else {}
        changed = {name: data for name, data in stage.files.items() if old.get(name) != data}
        gone = old.keys() - stage.files.keys()
        # A changed template or setting may show on every page.
        only_changed = bool(before and before.config == stage.config) and all(
            name.startswith(f"{DOCS}/") and (name in changed or name.endswith("/index.md"))
            for name in (*changed, *gone)
        )
        if not only_changed:
            shutil.rmtree(staged, ignore_errors=True)
        for name in gone if only_changed else ():
            (staged / name).unlink()
            (self.site / name.removeprefix(f"{DOCS}/")).with_suffix(".html").unlink(missing_ok=True)
        write_tree(staged, changed if only_changed else stage.files)
        warnings = engines.run_mkdocs(
            stage.config, staged, self.site, config_file_of(project), compiled.edition.day, only_changed=only_changed
        )
        self._stage = stage
        return warnings
