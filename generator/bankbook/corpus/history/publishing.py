"""Adds to an Edition as much of the past as a site may hold."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bankbook.corpus.history.history_filter import history_of, past_of
from bankbook.corpus.load import Corpus
from bankbook.corpus.rendering import prose_of, render_all
from bankbook.markup.render import Rendered
from bankbook.model.changes import changes
from bankbook.model.edition import Edition
from bankbook.model.history import TODAYS_WORDING
from bankbook.model.secret import Secret
from bankbook.settings.project import Project
from bankbook.system.workers import Workers


class WithThePast(NamedTuple):
    """An Edition with its changes. The rest is empty but under `history: true`."""

    edition: Edition
    rendered: Mapping[str, Rendered]  # by a Revision's `wording`
    secrets: list[Secret]  # of earlier commits, for the finished site to be searched for


def with_the_past(
    edition: Edition, project: Project, corpus: Corpus, rendered: Mapping[str, Rendered], workers: Workers
) -> WithThePast:
    """Adds what changed, and under `history: true` the Revisions too. `rendered` has today's bodies, by id."""
    past, with_words, catalog = past_of(project, corpus, workers), project.settings.history, edition.catalog
    history = history_of(past, project, corpus, edition, with_words=with_words)
    listings = {repo.casefold(): [facets or () for _, facets in found] for repo, found in history.repos.items()}
    edition = replace(
        edition,
        changes=changes(catalog, history, with_words=with_words),
        earlier_ids={old: new for old, new in history.earlier_ids.items() if with_words or new in catalog.by_id},
        facets_ever={
            repo: set(now).union(*listings.get(repo.casefold(), ())) for repo, now in catalog.consumers.items()
        },
    )
    if not with_words:
        return WithThePast(edition, {}, [])
    old = {key: body for key, body in history.bodies.items() if not key.startswith(TODAYS_WORDING)}
    every = render_all(old, workers, "history") | {TODAYS_WORDING + key: one for key, one in rendered.items()}
    history = replace(history, prose=prose_of(every), bodies={})
    return WithThePast(replace(edition, history=history), every, list(past.secrets.get(None, {}).values()))
