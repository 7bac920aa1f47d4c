"""An index made in memory from the Sources, for questions asked without a built site."""

from functools import partial

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.load import load
from bankbook.corpus.rendering import prose_of, render_all
from bankbook.model.edition import Edition
from bankbook.model.finding import BankbookError
from bankbook.model.history import History
from bankbook.outputs.index.reader import Index, in_memory
from bankbook.outputs.index.search_index import Analysed, analyse_records
from bankbook.settings.project import Project
from bankbook.system.clock import today
from bankbook.system.workers import Workers


def index_of(edition: Edition, workers: Workers) -> Index:
    """An index of an Edition. Its bodies are rendered only once a question needs them."""

    def analysed() -> list[Analysed]:
        return analyse_records(edition.catalog.records, prose_of(render_all(edition.bodies, workers)), workers)

    return in_memory(edition.catalog, edition.prose, edition.site, analysed)


def read_sources(project: Project, workers: Workers, *, is_shared: bool) -> tuple[Edition, Index]:
    """Reads the Sources as they are now. Raises BankbookError if they have errors.

    `is_shared` says that answers go to people who may not be able to read the repositories.
    """
    corpus = load(project, workers).checked()
    edition = edition_of(corpus, today())
    index = index_of(edition, workers)

    def history(*, with_words: bool) -> History:
        """Reads git's history when a question first needs it, and again after a commit."""
        from bankbook.corpus.history.history_filter import history_of, past_of

        if with_words and is_shared and not project.settings.history:
            raise BankbookError(
                "earlier wording is private, so this server answers for past days only under `history: true`"
            )
        past = past_of(project, corpus, workers)
        job = partial(history_of, past, project, corpus, edition, workers, with_words=with_words)
        return workers.unless_done(f"history, with words: {with_words}", (past, history), job)

    index.history = partial(history, with_words=True)
    index.earlier_ids = lambda: history(with_words=False).earlier_ids
    return edition, index
