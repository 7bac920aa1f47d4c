"""A server remembers how Revisions differ, and must still give what a fresh start gives."""

import datetime as dt
from unittest.mock import patch

import pytest

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.history import history_filter
from bankbook.corpus.history.identities import PastIds
from bankbook.corpus.history.reading import past_of
from bankbook.corpus.load import load
from bankbook.model.history import ALL_HISTORY, HistoryRequest
from bankbook.settings.project import find_project
from bankbook.system.clock import today
from bankbook.system.workers import Workers
from support.banks import configure, id_of
from support.history import commit_on


def revisions(workers, *, with_words=False):
    request = ALL_HISTORY if with_words else HistoryRequest(since=dt.date.min)
    corpus = load(project := find_project([]), workers)
    past, edition = past_of(project, corpus, request, workers), edition_of(corpus, today())
    return history_filter.history_of(past, project, corpus, edition, workers).revisions


@pytest.fixture
def bank(bank):
    for month, (status, body) in enumerate([("proposed", "One."), ("accepted", "One."), ("accepted", "Two.")], 1):
        bank.add("a", status=status, body=body)
        commit_on(f"2026-{month:02}-10")
    return bank


CHANGES = {
    "a commit": lambda bank: (bank.add("a", body="Three."), commit_on("2026-04-10")),
    "a new id": lambda bank: bank.add("a", body="Two.", id=id_of("other")),
    "withhold": lambda bank: configure(withhold=[id_of("a")]),
    "accepted_only": lambda bank: configure(accepted_only=True),
}


@pytest.mark.parametrize("with_words", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_revisions_follow_a_change(bank, change, with_words):
    workers = Workers()
    before = revisions(workers, with_words=with_words)
    CHANGES[change](bank)
    assert before != revisions(workers, with_words=with_words) == revisions(Workers(), with_words=with_words)


def test_an_edit_that_is_not_committed_makes_no_past_body_again(bank):
    workers = Workers()
    with patch.object(PastIds, "body", autospec=True, side_effect=PastIds.body) as body:
        before = revisions(workers)
        assert body.call_count == 3
        bank.add("a", body="Three.")
        assert revisions(workers) == before
        assert body.call_count == 3
