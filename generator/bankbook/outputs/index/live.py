"""An index made in memory from the Sources, for questions asked without a built site."""

from functools import partial
from pathlib import Path

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.rendering import clauses_of, render_all
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.model.history import IDS_ONLY, History, HistoryRequest
from bankbook.outputs.index.reader import Index, in_memory
from bankbook.outputs.index.search_index import Analysed, analyse_records
from bankbook.settings.ltm import project_for_questions
from bankbook.settings.project import Project
from bankbook.system.clock import today
from bankbook.system.files import return_to
from bankbook.system.memo import installation_digest
from bankbook.system.workers import Workers


class LiveSources:
    """Keeps the index of the Sources around the working folder current, by loading them for each question."""

    warning: str | None = None  # it never answers from an old copy, which may hold what is now withheld

    def __init__(self, *, is_shared: bool = False) -> None:
        """`is_shared` says that answers go to people who may not be able to read the repositories."""
        project_for_questions()  # so that a server with nothing to read says so as it starts
        installation_digest()  # now, since the files may be upgraded under a server that is running
        self._folder, self._is_shared = Path.cwd(), is_shared
        self._workers = Workers(parallel=True)

    def current(self, *, recheck: bool = False) -> Index:
        """The index of the files as they are now. Raises BankbookError if they have errors."""
        return_to(self._folder)
        project = project_for_questions()
        corpus = open_corpus(project, self._workers).checked()
        # An index works out its search terms only once, so it is kept for as long as the Sources give the same.
        loaded = corpus.entries, corpus.bodies, corpus.memories, corpus.secrets, corpus.restrictions, corpus.site
        inputs = (
            loaded,
            corpus.catalog.sources,
            corpus.catalog.frameworks,
            corpus.reviews,
            corpus.specs,
            project.settings,
            project.portals,
            today(),
        )
        return self._workers.memoize_last("index", inputs, partial(self._index_of, project, corpus))

    def _index_of(self, project: Project, corpus: Corpus) -> Index:
        self._workers.forget_unused()
        edition = edition_of(corpus, today())
        index = index_of(edition, self._workers)
        history = partial(self._history, project, corpus, edition)
        index.history = history
        index.earlier_ids = lambda: history(IDS_ONLY).earlier_ids
        return index

    def _history(self, project: Project, corpus: Corpus, edition: Edition, request: HistoryRequest) -> History:
        """Reads git's history when a question first needs it, and again after a commit."""
        from bankbook.corpus.history.history_filter import history_of  # most questions needn't import these
        from bankbook.corpus.history.reading import past_of

        if request.needs_words and self._is_shared and not project.settings.history:
            raise BankbookError(
                "earlier wording is private, so this server answers for past days only under `history: true`"
            )
        workers = self._workers
        past = past_of(project, corpus, request, workers)
        job = partial(history_of, past, project, corpus, edition, workers)
        return workers.memoize_last(f"history, with words: {request.needs_words}", (past, edition), job)


def index_of(edition: Edition, workers: Workers) -> Index:
    """An index of an Edition. Its bodies are rendered only once a question needs them."""

    def analysed() -> list[Analysed]:
        return analyse_records(edition.catalog.records, clauses_of(render_all(edition.bodies, workers)), workers)

    return in_memory(edition.catalog, edition.clauses, edition.site, analysed)
