"""Reads as much of a Corpus's past from git as a question needs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bankbook.corpus.history.plan import ReplayPlan
from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.replay import replay
from bankbook.corpus.history.restrictions import refuses_history
from bankbook.corpus.history.selection import Selection
from bankbook.corpus.load import Corpus
from bankbook.model.finding import DEBUG_VARIABLE, BankbookError, unexpected
from bankbook.model.history import ALL_HISTORY, HistoryRequest
from bankbook.model.record import Record
from bankbook.model.source import SourceRecord, alone_in_their_files
from bankbook.settings.project import Project
from bankbook.sources.backstage.patterns import files_of
from bankbook.system import git
from bankbook.system.files import UnreadableError, fingerprint
from bankbook.system.git import GitError
from bankbook.system.workers import WORTH_SHARING, Workers


def past_of(project: Project, corpus: Corpus, request: HistoryRequest, workers: Workers) -> RawHistory:
    """What git knows of a Corpus's Sources. The workers keep it until a commit is made or the settings change."""
    selection = _selection_for(request, project, corpus)
    with git.assuming_no_change():
        state = _state_of(project, corpus)
        job = partial(_read, project, corpus, request, selection, state, workers)
        past = workers.memoize_last(f"past, with words: {request.needs_words}", (state, request, selection), job)
    past.request = request
    return past


@contextmanager
def planning_meanwhile(project: Project, workers: Workers) -> Iterator[None]:
    """Has another core go through git's log while the block runs. In a large repository, that takes a second."""
    is_in_git = any(git.repository_root(spec.path) for spec in project.specs)
    with workers.alongside(partial(ReplayPlan, project), WORTH_SHARING if is_in_git else 0) as wait_for_plan:
        workers.memoize_last("way to plan", project, lambda: wait_for_plan)  # for `_plan_for` to find
        yield


def _plan_for(project: Project, workers: Workers) -> ReplayPlan:
    make_plan = workers.memoize_last("way to plan", project, lambda: partial(ReplayPlan, project))
    return make_plan()


def _state_of(project: Project, corpus: Corpus) -> object:
    """A value that changes whenever the history of these Sources may."""
    places = [*(spec.path for spec in corpus.specs.values()), *files_of(corpus.catalogue_patterns)]
    roots = {place: git.repository_root(place) for place in (*places, project.root)}
    heads = {root: git.ask(root, "rev-parse", "HEAD", "--is-shallow-repository") for root in roots.values() if root}
    outside_git = fingerprint(place for place in places if not roots[place]) if heads else None
    return heads, outside_git, corpus.specs, project.settings, project.catalogues


def _selection_for(request: HistoryRequest, project: Project, corpus: Corpus) -> Selection | None:
    """What must be parsed for a request. None says that it is everything."""
    if request == ALL_HISTORY or any(portal.settings.forget_before for portal in project.portals):
        return None  # `forget_before` may name a Record by an alias that only one version had
    files = alone_in_their_files(corpus.entries.values())
    if not request.needs_words:
        # Whether a removed Record was a draft, or is the one that `withhold` names, shows only in its file.
        needs_removed = corpus.restrictions.accepted_only_sources or corpus.restrictions.unmatched
        return Selection(request, frozenset(files), skims_removed=not needs_removed)
    # What these hold back of one version depends on all the others.
    if corpus.restrictions.accepted_only_sources or any(refuses_history(one, project) for one in project.portals):
        return None
    subject = corpus.entries.get(request.record_id or "")
    if request.record_id and not (subject and subject.file in files):
        return None  # a register's row may name any Record, and a removed Record has no file to follow
    with_secrets = {secret.file for secret in corpus.secrets}
    withheld = corpus.restrictions.withheld_ids
    ordinary = [
        file
        for file, entry in files.items()
        if entry is not subject and entry.shown not in with_secrets and entry.record.id not in withheld
    ]
    readmes = {spec.path / "README.md" for spec in corpus.specs.values() if not spec.settings.type}
    indexes = readmes & corpus.skipped.keys()
    return Selection(request, frozenset(ordinary), subject, frozenset(indexes))


def _read(
    project: Project,
    corpus: Corpus,
    request: HistoryRequest,
    selection: Selection | None,
    state: object,
    workers: Workers,
) -> RawHistory:
    since = request.detail_since
    try:
        plan = workers.memoize_last("plan", state, partial(_plan_for, project, workers))
        plan.complete(corpus)
        past = replay(plan, project, selection, since, workers)
        if selection and selection.subject:
            related = selection.ordinary_files & _files_related_to(selection.subject, past)
            if related:
                selection = selection._replace(ordinary_files=selection.ordinary_files - related)
                past = replay(plan, project, selection, since, workers)
    except GitError as cause:
        return RawHistory.unknown(
            "git can't read the history; make a full clone, with no --filter.", f"git said: {cause}"
        )
    except (OSError, UnreadableError) as cause:  # such as a name that this system can't hold
        return RawHistory.unknown("The files of earlier commits can't be copied to a temporary folder.", str(cause))
    except Exception as failure:  # nobody can mend a past commit, so none may stop today's files from building
        if isinstance(failure, BankbookError | MemoryError) or os.environ.get(DEBUG_VARIABLE):
            raise
        return RawHistory.unknown("Bankbook failed on an earlier commit.", unexpected(failure))
    return past


def _files_related_to(subject: SourceRecord, past: RawHistory) -> set[Path]:
    """Today's files of the Records that ever named a Record or were named by it. Its standing may depend on theirs."""
    own = [history for history in past.histories if past.real_path(history.file) == subject.file]
    own += past.named(subject.record.id, subject.file.parent)
    own_records = [version.entry.record for history in own for version in history.versions]
    own_ids = {record.id for record in own_records}
    named_ids: set[str] = set().union(*map(_ids_named_by, own_records))
    files = set()
    for history in past.histories:
        records = [version.entry.record for version in history.versions]
        if history in own or any(one.id in named_ids or own_ids & _ids_named_by(one) for one in records):
            files.add(past.real_path(history.file))
    return files


def _ids_named_by(record: Record) -> set[str]:
    return {*record.supersedes, *record.successors, *(link.target for link in record.related)}
