"""The one function that makes a site's files, for `bankbook build`, `bankbook serve` and the MkDocs plugin."""

import datetime as dt
import shutil
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bankbook.corpus.edition_filter import PrivateContent, edition_of, private_content
from bankbook.corpus.health import examine_edition
from bankbook.corpus.history.publishing import with_the_past
from bankbook.corpus.load import Corpus, without_credentials
from bankbook.corpus.rendering import FinishedBody, clauses_of, render_all
from bankbook.corpus.repeated_credentials import RepeatedCredentials
from bankbook.model.edition import Edition
from bankbook.model.limits import MEGABYTE
from bankbook.outputs.digest.files import write_digest
from bankbook.outputs.index.search_index import SearchIndex, analyse_records
from bankbook.outputs.index.writer import index_files
from bankbook.outputs.last_check import check_site
from bankbook.outputs.notices.calendars import calendars
from bankbook.outputs.notices.feeds import readers_feeds, site_feed
from bankbook.outputs.notices.file_names import FEED_FILE, overridable_paths
from bankbook.outputs.portal.engine_settings import features_left_out
from bankbook.outputs.portal.list_rows import row_files
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import overrides_folder, read_own_pages
from bankbook.outputs.portal.page_writer import CONTROLS_PATH, CONTROLS_PATH_IF_TAKEN, Portal
from bankbook.outputs.portal.pages.register import CSV_FILE, register_csv
from bankbook.outputs.portal.pages.upkeep import CONCERNS_FILE, concerns_table
from bankbook.outputs.portal.staging import Stage, has_own_controls_page, stage
from bankbook.outputs.portal.theme_mistakes import theme_mistakes
from bankbook.settings.project import Project
from bankbook.sources.gather import inputs_of
from bankbook.system.files import write_tree
from bankbook.system.workers import Workers

_TOO_LARGE_FOR_THREE_PROCESSES = 20 * MEGABYTE  # of text; each process takes its own memory


@dataclass(frozen=True)
class MadeSite:
    """What a site was made from."""

    edition: Edition
    stage: Stage
    held_back: PrivateContent
    notes: list[str]  # for the person who runs the build

    def check(self, folder: Path, workers: Workers | None = None) -> None:
        """Searches the finished site for what was held back. Raises LeakError if any of it is there."""
        check_site(folder, self.held_back.secrets, self.edition, self.stage.own, workers or Workers())


class _Jobs(ExitStack):
    """Work that runs in other processes if there are workers, and otherwise at the end."""

    def __init__(self, workers: Workers | None) -> None:
        super().__init__()
        self._workers = workers
        self._largest = 0
        self._unfinished: list[Callable[[], None]] = []  # each runs a job, or waits for its process

    def start(self, job: Callable[[], None], size: int) -> None:
        """Starts a job that must work through `size` bytes, unless a large one has taken the memory for that."""
        if self._workers and self._largest < _TOO_LARGE_FOR_THREE_PROCESSES:
            job = self.enter_context(self._workers.alongside(job, size))
            self._largest = max(self._largest, size)
        self._unfinished.append(job)

    def cancel(self) -> None:
        self.close()
        self._unfinished, self._largest = [], 0

    def finish(self) -> None:
        while self._unfinished:
            self._unfinished.pop()()


def make_site(
    project: Project,
    corpus: Corpus,
    day: dt.date,
    workers: Workers,
    *,
    take_pages: Callable[[MadeSite], None],
    data_folder: Path,
    look_early: Callable[[Portal, PrivateContent], None] = lambda portal, hidden: None,
    data_beside_pages: bool = False,
    note_input: Callable[[Path], None] = lambda path: None,
) -> MadeSite:
    """Filters the Corpus into an Edition, and makes every file of the site from that.

    `take_pages` is given the site, whose pages an engine must wrap in the theme. `look_early` is called before that,
    as soon as any page can be written, so that a preview can show those that are open. The files that need no engine,
    such as the index, go to `data_folder`: after the pages, or in another process meanwhile if `data_beside_pages`.
    `note_input` is told of the files that hand-written pages include, so that a preview can watch them.
    """
    with _Jobs(workers if data_beside_pages else None) as jobs:
        portal, hidden, notes = _portal_of(project, corpus, day, workers, jobs, data_folder)
        look_early(portal, hidden)
        unread = inputs_of(project.unread)
        links = OwnLinks(hidden.known, portal.catalog, [*inputs_of(project.specs), *unread], unread, day)
        own = read_own_pages(project, links, list(hidden.assets), note_input)
        # Only now are the credentials of hand-written pages and of earlier commits known, and a Record may repeat one.
        secrets = [*hidden.secrets, *own.report.secrets]
        credentials = RepeatedCredentials(secrets)
        has_new_ones = bool(RepeatedCredentials(set(secrets) - set(corpus.secrets)))  # `load` redacted the rest
        redacted = without_credentials(corpus, credentials, workers) if has_new_ones else corpus
        if redacted is not corpus:
            jobs.cancel()
            portal, hidden, notes = _portal_of(project, redacted, day, workers, jobs, data_folder)
        own.redact(credentials)
        edition = portal.edition
        overridden = own.files.keys() & overridable_paths(edition.catalog)
        taken = {name for name in overridden if not own.exclusions.covers(name)}
        notes = [*own.report.notes, *notes, *_notes_on_settings(project, taken), *theme_mistakes(project, own)]
        if edition.catalog.controls.all and has_own_controls_page(own):
            portal.controls_path = CONTROLS_PATH_IF_TAKEN
            notes.append(f"A hand-written page has {CONTROLS_PATH}, so the Controls are at {portal.controls_path}.")
        if data_beside_pages:
            workers.forget()  # such a site is made only once
        inputs = replace(edition, bodies={}), own.overrides_folder, taken
        size = _size_of(portal.rendered) + sum(len(memory.text) for memory in edition.catalog.memories)
        jobs.start(partial(_write_index, *inputs, data_folder, workers), size)
        site = MadeSite(edition, stage(portal, project, own, links), hidden, notes)
        take_pages(site)
        write_tree(data_folder, {CSV_FILE: register_csv(portal), CONCERNS_FILE: concerns_table(portal)})
        jobs.finish()
    return site


def _size_of(rendered: Mapping[str, FinishedBody]) -> int:
    return sum(len(body.clauses) for body in rendered.values())


def _notes_on_settings(project: Project, taken: Set[str]) -> Iterator[str]:
    if features := features_left_out(project.mkdocs.get("theme")):
        yield f"The portal can't work with these features of the theme, so they are off: {', '.join(features)}."
    for name in sorted(taken):
        yield f"The hand-written {name} takes the place of the portal's. To have both, rename it."


def _write_index(
    edition: Edition,
    overrides: Path | None,
    taken: Set[str],
    folder: Path,
    workers: Workers,
) -> None:
    """Writes the index, and the feeds and calendars that are not `taken`."""
    # It may run in another process, so it makes its own Portal.
    rows = row_files(Portal(edition, {}, list, overrides))
    search = SearchIndex(analyse_records(edition.catalog.records, edition.clauses, workers))
    write_tree(folder, index_files(edition, search, rows))
    notices = {FEED_FILE: site_feed(edition)} | readers_feeds(edition) | calendars(edition)
    write_tree(folder, {name: data for name, data in notices.items() if name not in taken})


def _write_digest(edition: Edition, folder: Path) -> None:
    """Writes the Digest, and copies the bodies' files."""
    write_digest(edition, folder)
    for name, path in edition.assets.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)


def _portal_of(
    project: Project, corpus: Corpus, day: dt.date, workers: Workers, jobs: _Jobs, data_folder: Path
) -> tuple[Portal, PrivateContent, list[str]]:
    """What the generated pages are written from, what they must not hold, and notes on the history."""
    edition = edition_of(corpus, day)
    rendered = render_all(edition.bodies, workers)
    edition, hidden = replace(edition, clauses=clauses_of(rendered)), private_content(corpus, edition)
    shutil.rmtree(data_folder, ignore_errors=True)
    # The Digest has no history in it, so it is written while that is read.
    jobs.start(partial(_write_digest, replace(edition, bodies={}), data_folder), _size_of(rendered))
    edition, notes, old_rendered, old_secrets = with_the_past(edition, project, corpus, rendered, workers)
    hidden.secrets.extend(old_secrets)
    find_concerns = partial(examine_edition, corpus, edition)
    return Portal(edition, rendered, find_concerns, overrides_folder(project), old_rendered), hidden, notes
