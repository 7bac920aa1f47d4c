"""Adds to an Edition as much of the past as a site may hold."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bankbook.corpus.history.history_filter import history_of
from bankbook.corpus.history.identities import past_ids_of
from bankbook.corpus.history.raw_history import RawHistory
from bankbook.corpus.history.reading import past_of
from bankbook.corpus.load import Corpus
from bankbook.corpus.rendering import FinishedBody, clauses_of, render_all
from bankbook.model.changes import changes
from bankbook.model.edition import Edition
from bankbook.model.history import ALL_HISTORY, IDS_ONLY, TODAYS_WORDING, HistoryRequest
from bankbook.model.record import RecordType
from bankbook.model.secret import Secret
from bankbook.model.terms import summary_of
from bankbook.model.timeline import Timeline
from bankbook.settings.project import Project
from bankbook.system import git
from bankbook.system.workers import Workers

DAYS_OF_DETAIL = 90  # without `history: true`, older Revisions are not parsed
_MOST_NAMED = 3


class EditionWithHistory(NamedTuple):
    """An Edition with its changes. Without `history: true`, `rendered` and `secrets` are empty."""

    edition: Edition
    notes: list[str]  # for the person who runs the build
    rendered: Mapping[str, FinishedBody]  # by a Revision's `wording`
    secrets: list[Secret]  # of earlier commits, for the finished site to be searched for


def with_the_past(
    edition: Edition, project: Project, corpus: Corpus, rendered: Mapping[str, FinishedBody], workers: Workers
) -> EditionWithHistory:
    """Adds what changed, and under `history: true` the Revisions too. `rendered` has today's bodies, by id."""
    with_words, catalog = project.settings.history, edition.catalog
    since = dt.date.fromordinal(max(1, edition.day.toordinal() - DAYS_OF_DETAIL))
    past = past_of(project, corpus, ALL_HISTORY if with_words else HistoryRequest(since=since), workers)
    history = history_of(past, project, corpus, edition, workers)
    is_cut_short = any(revisions[0].day < history.detail_since for revisions in history.revisions.values())
    listings = {repo.casefold(): found for repo, found in history.repos.items()}
    timeline = Timeline(history)
    exceptions = (record.id for record in catalog.records if record.type is RecordType.EXCEPTION)
    edition = replace(
        edition,
        changes=changes(catalog, history, with_words=with_words),
        terms={one: summary_of(timeline, one) for one in exceptions if one in history.revisions},
        lasting_ids=history.lasting_ids,
        detail_since=since if is_cut_short else None,
        commit_time=_latest_commit_time(project),
        listings={repo: listings.get(repo.casefold(), ()) for repo in catalog.consumers},
    )
    with_pages = {*catalog.by_id, *(history.revisions if with_words else edition.absent_ids)}
    edition = replace(edition, earlier_ids={old: new for old, new in history.earlier_ids.items() if new in with_pages})
    notes = _notes(past, is_published=with_words)
    if not with_words:
        return EditionWithHistory(edition, notes, {}, [])
    old = {key: body for key, body in history.bodies.items() if not key.startswith(TODAYS_WORDING)}
    every = render_all(old, workers) | {TODAYS_WORDING + key: one for key, one in rendered.items()}
    history = replace(history, clauses=clauses_of(every), bodies={})
    return EditionWithHistory(
        replace(edition, history=history), notes, every, list(past.secrets.get(None, {}).values())
    )


def with_lasting_ids(edition: Edition, project: Project, corpus: Corpus, workers: Workers) -> Edition:
    """Adds only the ids by which Records are known after their files move, which is all that `notify` needs of git."""
    past_ids = past_ids_of(past_of(project, corpus, IDS_ONLY, workers), corpus, workers)
    return replace(edition, lasting_ids=past_ids.lasting_ids)


def _latest_commit_time(project: Project) -> int:
    roots = {git.repository_root(path) for path in (project.root, *(spec.path for spec in project.specs))}
    return max((git.commit_time(root) for root in roots if root), default=0)


def _notes(past: RawHistory, *, is_published: bool) -> list[str]:
    """Says where history is missing. Unless it was asked for, a Source that is simply not in git is no surprise."""
    missing = [gap for gap in past.gaps if gap.is_fatal and (is_published or past.has_failed or gap.last < dt.date.max)]
    lead = "Where git has no history, the Changes page gives the dates that Records state"
    lead += ", and past days have no answer:" if is_published else ":"
    more = [f"  and {len(missing) - _MOST_NAMED:,} more"] if len(missing) > _MOST_NAMED else []
    return [lead, *(f"  {gap}" for gap in missing[:_MOST_NAMED]), *more] if missing else []
