"""An index made in memory from the Sources, for questions asked without a built site."""

from functools import partial
from pathlib import Path

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import Corpus, load
from bankbook.corpus.rendering import prose_of, render_all
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.model.history import History
from bankbook.outputs.index.reader import Index, in_memory, last_good_copy
from bankbook.outputs.index.search_index import Analysed, analyse_records
from bankbook.settings.config_file import CONFIG_NAMES
from bankbook.settings.project import Project, find_project
from bankbook.sources.backstage.patterns import files_of, patterns_of
from bankbook.sources.gather import inputs_of
from bankbook.system.clock import today
from bankbook.system.files import fingerprint, return_to
from bankbook.system.workers import Workers


def index_of(edition: Edition, workers: Workers) -> Index:
    """An index of an Edition. Its bodies are rendered only once a question needs them."""

    def analysed() -> list[Analysed]:
        return analyse_records(edition.catalog.records, prose_of(render_all(edition.bodies, workers)), workers)

    return in_memory(edition.catalog, edition.prose, edition.site, analysed)


class LiveSources:
    """The Sources around the working folder, compiled again when they change."""

    def __init__(self, workers: Workers, *, is_shared: bool = False) -> None:
        """`is_shared` says that answers go to people who may not be able to read the repositories."""
        self._workers, self._is_shared = workers, is_shared
        self._folder = Path.cwd()
        self.project: Project = find_project()
        self._watched = inputs_of(self.project.specs)
        self._catalogue = patterns_of(self.project.catalogues)
        self._state: object = None
        self._index: Index | None = None
        self.edition: Edition | None = None  # that of the last good index
        self.warning: str | None = None

    def current(self, *, recheck: bool = False) -> Index:
        """The index of the files as they are now, or the last good one if they have errors."""
        state = self._fingerprint()
        if self._index is None or state != self._state:
            try:
                return_to(self._folder)
                self.project = find_project()
                self._watched = inputs_of(self.project.specs)
                state = self._fingerprint()
                corpus = load(self.project, self._workers)
                self._catalogue = corpus.catalogue_patterns  # before the check, so that mending a file is seen
                self.edition = edition = edition_of(corpus.checked(), today())
                self._index, self.warning = index_of(edition, self._workers), None
                self._add_history(self._index, corpus, edition)
            except (BankbookError, OSError) as trouble:
                if self._index is None:
                    raise
                self.warning = last_good_copy(trouble)
            self._state = state
        return self._index

    def _add_history(self, index: Index, corpus: Corpus, edition: Edition) -> None:
        """Lets an index read git's history when a question first needs it, and again after a commit."""
        project = self.project

        def read(*, with_words: bool) -> History:
            from bankbook.corpus.history.history_filter import history_of, past_of

            if with_words and self._is_shared and not project.settings.history:
                raise BankbookError(
                    "earlier wording is private, so this server answers for past days only under `history: true`"
                )
            past = past_of(project, corpus, self._workers)
            job = partial(history_of, past, project, corpus, edition, self._workers, with_words=with_words)
            return self._workers.unless_done(f"history, with words: {with_words}", (past, self._state), job)

        index.history = partial(read, with_words=True)
        index.earlier_ids = lambda: read(with_words=False).earlier_ids

    def _fingerprint(self) -> object:
        settings = [*(self._folder / name for name in CONFIG_NAMES), *self.project.borrowed]
        return fingerprint([*self._watched, *files_of(self._catalogue), *settings])
