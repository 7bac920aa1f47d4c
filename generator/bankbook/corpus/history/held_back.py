"""Applies what is held back today to a row's columns and to the log of reviews, and says what `exclude` leaves out."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from bankbook.corpus.history.record_histories import RecordHistory, VersionState
from bankbook.corpus.load import Corpus
from bankbook.corpus.review_log import read_review_log
from bankbook.model.body import Body, packed
from bankbook.model.catalog import Catalog
from bankbook.model.edition import Edition
from bankbook.model.history import Gap
from bankbook.model.record import APPROVED_BY, Record, minding_lost_checks
from bankbook.model.reviews import Review
from bankbook.model.standing import ONE_DAY, Period, binding_period
from bankbook.model.timeline import joined
from bankbook.settings.project import Project

NOT_PUBLISHED = "This wording of the Record is not published. Its owners can say what it required."
_EXCLUDED = "A Record that was in force on that day is left out, since `exclude` names its file."


def without_columns(record: Record, body: Body, hidden: Sequence[str]) -> tuple[Record, Body]:
    """An earlier version of a row, less the columns that its register hides today."""
    if "title" in hidden:
        record = replace(record, title=" ".join(["Exception", *record.aliases]))
    if "owners" in hidden:
        record = replace(record, owners=())
    if "approved_by" in hidden:
        record = replace(record, extra={key: values for key, values in record.extra.items() if key != APPROVED_BY})
    if "paths" in hidden:
        record = minding_lost_checks(replace(record, paths=()), record)
    if "checks" in hidden:
        record = minding_lost_checks(replace(record, checks=()), record)
    if "reason" in hidden:
        record = replace(record, summary="")
    if "reason" in hidden or "conditions" in hidden:
        body = Body(packed(f"<p>{NOT_PUBLISHED}</p>\n"))
    return record, body


def published_reviews(
    project: Project, corpus: Corpus, edition: Edition, removed: Sequence[Record], forgotten: Mapping[str, dt.date]
) -> dict[str, list[Review]]:
    """The logged reviews of each Record that is published whole today, or was when it was removed.

    `forgotten` has, by id, the day before which a Record's past is dropped.
    """
    logged = corpus.reviews
    if removed:
        catalog = Catalog([*corpus.catalog.records, *removed], corpus.catalog.sources.values())
        logged = read_review_log(project, catalog).reviews | logged
    published = {}
    for record in (*edition.catalog.records, *removed):
        if record.id in logged and not record.withheld:
            # Today's page shows the latest review, whatever is forgotten.
            first_day = min(forgotten.get(record.id, dt.date.min), record.last_confirmed or dt.date.max)
            published[record.id] = [_unnamed(one) if one.day < first_day else one for one in logged[record.id]]
    return published


def _unnamed(review: Review) -> Review:
    """A review without its reviewers. Its day stays, or the Record would seem to have missed it."""
    return replace(review, reviewers=())


def excluded_gaps(excluded: Iterable[RecordHistory]) -> Iterator[Gap]:
    """The days on which Records were in force whose files have since been moved to where `exclude` names them."""
    periods = []
    for history in excluded:
        # Each is gone, so its last version is not a sound one.
        for version, following in pairwise(history.versions):
            period, first, end = binding_period(version.entry.record), version.commit.day, following.commit.day
            if period and version.state is VersionState.SOUND and first < end:
                periods.append(period.within(Period(first, end - ONE_DAY)))
    for days in joined(filter(None, periods)):
        yield Gap(_EXCLUDED, days.first, days.last)
