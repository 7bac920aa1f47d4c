"""Keeps a scratch site up to date, redoing only what an edit changed."""

import datetime as dt
import os
import shutil
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bankbook.corpus.account import account_of
from bankbook.corpus.load import load
from bankbook.model.finding import DEBUG_VARIABLE, BankbookError, InvalidSourcesError, unexpected
from bankbook.outputs.build import config_file_of, own_folders
from bankbook.outputs.portal import engines
from bankbook.outputs.portal.staging import DOCS, Stage
from bankbook.outputs.site import make_site
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project, find_project
from bankbook.sources.backstage.patterns import files_of, patterns_of, places_to_watch
from bankbook.sources.gather import inputs_of
from bankbook.sources.kind import RawStores
from bankbook.system.clock import today
from bankbook.system.files import fingerprint, return_to, write_tree
from bankbook.system.watcher import wait_until
from bankbook.system.workers import Workers


class Preview:
    """A site in a scratch folder, and what is needed to build it again quickly."""

    def __init__(self, paths: Sequence[Path], scratch: Path, raw_stores: RawStores, say: Callable[[str], None]) -> None:
        self.site = scratch / "site"
        self.open_pages: set[str] = set()  # by path; they are rebuilt first
        self.troubles: list[str] = []  # why the site is not that of the files as they are now
        # Two locks, so that an edit is on screen while the index is still being written.
        self.pages_lock, self.data_lock = threading.Lock(), threading.Lock()
        self._paths, self._scratch, self._raw_stores, self._say = paths, scratch, raw_stores, say
        self._workers = Workers(parallel=True, remember=True)
        self._stage: Stage | None = None
        self._folder = Path.cwd()
        project = find_project(paths)
        self._watched, self._catalogue = self._inputs(project), patterns_of(project.catalogues)
        self._built_from: object = None

    def wait_for_change(self) -> None:
        """Returns once the files or the day differ from those of the last build."""
        places = [*self._watched, *places_to_watch(self._catalogue, self._folder)]
        wait_until(lambda: self._state() != self._built_from, places)

    def refresh(self, url: str) -> None:
        """Builds the site, or keeps the last good one and says what went wrong."""
        self._built_from = self._state()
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

    def _state(self) -> object:
        return today(), fingerprint([*self._watched, *files_of(self._catalogue)])

    def _inputs(self, project: Project) -> list[Path]:
        settings = [*(self._folder / name for name in CONFIG_NAMES), *project.borrowed]
        return [*inputs_of(project.specs), *own_folders(project), *settings]

    def _rebuild(self, project: Project) -> None:
        self._watched = self._inputs(project)
        corpus, day = load(project, self._workers, self._raw_stores), today()
        self._catalogue = corpus.catalogue_patterns  # before the check, so that mending a file is seen
        corpus.checked()
        warnings: list[str] = []

        def update_pages(stage: Stage) -> None:
            if self._stage and not stage.is_whole:
                stage = replace(stage, files=self._stage.files | stage.files)
            with self.pages_lock:
                warnings[:] = self._run_engine(project, stage, day)
                self.troubles = []

        with self.data_lock:
            first, self.open_pages = self.open_pages if self._stage else set(), set()
            site = make_site(
                project, corpus, day, self._workers, take_pages=update_pages, data_folder=self.site, first_pages=first
            )
        said = [*corpus.findings, *site.stage.own.report.warnings, *warnings, *account_of(corpus), *site.notes]
        self._say("\n".join([*map(str, said), f"Built {site.stage.page_count:,} pages."]))

    def _run_engine(self, project: Project, stage: Stage, day: dt.date) -> list[str]:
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
            stage.config, staged, self.site, config_file_of(project), day, only_changed=only_changed
        )
        self._stage = stage
        return warnings
