"""Loads a project for a command. Only a name under `withhold` that fits no Record makes it ask git for the past."""

from dataclasses import replace

from bankbook.corpus.load import Corpus, load
from bankbook.model.history import IDS_ONLY
from bankbook.settings.project import Project
from bankbook.sources.kind import RawStores
from bankbook.system.workers import Workers


def open_corpus(project: Project, workers: Workers | None = None, raw_stores: RawStores = RawStores.REFUSE) -> Corpus:
    """Loads the Corpus. Under `history: true` a deleted Record is still published, so `withhold` may name it."""
    workers = workers or Workers(parallel=True)
    corpus = load(project, workers, raw_stores)
    unmatched = [one for one in corpus.restrictions.unmatched if one.portal.settings.history]
    if not unmatched:
        return corpus
    # Imported here, so that a question about today starts without history's modules.
    from bankbook.corpus.history.reading import past_of
    from bankbook.corpus.history.restrictions import names_only_removed_records

    past = past_of(project, corpus, IDS_ONLY, workers)
    excused = [one.error for one in unmatched if names_only_removed_records(one, past, corpus)]
    return replace(corpus, findings=[one for one in corpus.findings if one not in excused])
