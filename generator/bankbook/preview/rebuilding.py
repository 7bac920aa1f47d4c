"""Keeps a scratch site up to date, and the last good one while the files can't be built."""

import os
import threading
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bankbook.corpus.edition_filter import PrivateContent
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.reading_report import reading_report
from bankbook.model.finding import DEBUG_VARIABLE, BankbookError, InvalidSourcesError, Severity, unexpected
from bankbook.outputs.build import config_file_of
from bankbook.outputs.leaks import may_leak
from bankbook.outputs.portal.page_writer import Portal
from bankbook.outputs.portal.pages import pages_at
from bankbook.outputs.site import MadeSite, make_site
from bankbook.preview.inputs import Inputs
from bankbook.preview.notice import Notice
from bankbook.preview.page_builder import PageBuilder
from bankbook.preview.snapshots import Copies, Snapshot
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project, find_project
from bankbook.sources.kind import RawStores
from bankbook.system.clock import today
from bankbook.system.files import return_to
from bankbook.system.workers import Workers


class Showing(NamedTuple):
    """What a browser is given now."""

    site: Snapshot
    notice: Notice


class Preview:
    """A site in a scratch folder, and what is needed to build it again quickly."""

    def __init__(self, paths: Sequence[Path], scratch: Path, raw_stores: RawStores, say: Callable[[str], None]) -> None:
        find_project(paths)  # with nothing to read there is nothing to watch, so that ends the command
        self.showing = Showing(Snapshot(), Notice(has_site=False))
        self.open_pages: set[str] = set()  # by path; they are rebuilt first
        self.building = threading.Lock()  # held while the pages may be ahead of the index
        self.reading = threading.Lock()  # to be held while `showing` is read from, so that its files stay
        self._paths, self._raw_stores, self._say = paths, raw_stores, say
        self._workers = Workers(parallel=True)
        self._folder, self._data_folder = Path.cwd(), scratch / "data"
        self._inputs = Inputs(self._folder, (self._folder / name for name in CONFIG_NAMES))
        self._pages, self._copies = PageBuilder(scratch), Copies(scratch / "copies")
        self._last_good = self.showing
        self._data: dict[str, Path] = {}  # the copies of the last good index, Digest and bodies' files

    def wait_for_change(self) -> None:
        """Returns once the files or the day differ from those of the last build."""
        self._inputs.wait_for_change()

    def refresh(self, url: str) -> None:
        """Builds the site, or keeps the last good one and says what went wrong."""
        self._inputs.begin()
        try:
            return_to(self._folder)
            self._rebuild(find_project(self._paths).overridden(site_url=url))
        except Exception as trouble:  # whatever went wrong, the next edit may mend it
            is_expected = isinstance(trouble, BankbookError | OSError)
            self._keep_last_good(trouble, str(trouble) if is_expected else unexpected(trouble))
            if not is_expected and os.environ.get(DEBUG_VARIABLE):
                raise

    def _rebuild(self, project: Project) -> None:
        self._inputs.note_project(project)
        self._workers.forget_unused()
        corpus = open_corpus(project, self._workers, self._raw_stores)
        day, config_file = today(), config_file_of(project)
        self._inputs.note_corpus(corpus)  # before the check, so that mending a file is seen
        corpus.checked()

        def build_pages(site: MadeSite) -> None:
            stage = site.stage
            if is_watched and self._pages.build_own_pages(stage, config_file, day):
                site.check(self._pages.out)
                self.showing = Showing(Snapshot(self._copies.of(self._pages.out) | self._data), self._last_good.notice)
            self._pages.build(stage, config_file, day, self._inputs.engine_state())

        with self.building:
            open_pages, self.open_pages = self.open_pages, set()
            is_watched = bool(open_pages)
            site = make_site(
                project,
                corpus,
                day,
                self._workers,
                take_pages=build_pages,
                data_folder=self._data_folder,
                look_early=partial(self._show_early, open_pages),
                note_input=self._inputs.note_file,
            )
            page_warnings = (*site.stage.own.report.warnings, *self._pages.warnings)
            site.check(self._pages.out)
            site.check(self._data_folder)
            pages, self._data = self._copies.of(self._pages.out), self._copies.of(self._data_folder)
            notice = Notice(warnings=(*map(str, corpus.findings), *page_warnings))
            self._last_good = Showing(Snapshot(pages | self._data), notice)
            self._show(self._last_good)
        self._inputs.end()
        said = [*corpus.finding_lines, *page_warnings, *reading_report(corpus), *site.notes]
        self._say("\n".join([*map(str, said), f"Built {len(site.stage.pages):,} pages."]))

    def _show_early(self, paths: Set[str], portal: Portal, hidden: PrivateContent) -> None:
        """Shows the new content of the pages that are open, before the rest of the site is built."""
        site, notice = self._last_good
        early = {}
        with suppress(Exception):  # the full build that follows reports any fault
            for page in pages_at(portal, {path for path in paths if f"{path}index.html" in site.copies}):
                patched = self._pages.patched(page)
                if patched and not may_leak(patched, hidden.secrets):
                    early[f"{page.path}index.html"] = self._copies.add(patched)
        if early:
            self.showing = Showing(Snapshot({**site.copies, **early}), notice)

    def _keep_last_good(self, trouble: Exception, message: str) -> None:
        site, notice = self._last_good
        notice, lines = notice._replace(errors=(message,)), [message]
        if isinstance(trouble, InvalidSourcesError):
            errors = tuple(str(one) for one in trouble.findings if one.severity is Severity.ERROR)
            warnings = tuple(str(one) for one in trouble.findings if one.severity is Severity.WARNING)
            notice = notice._replace(errors=errors or (message,), warnings=warnings)
            lines = [*trouble.lines, message]
        self._show(Showing(site, notice))
        self._say("\n".join(lines))

    def _show(self, showing: Showing) -> None:
        with self.reading:
            self.showing = showing
        self._copies.keep_only(showing.site)
