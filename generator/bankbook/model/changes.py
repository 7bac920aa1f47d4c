"""What happened on which day, by the Records' own dates. Git's dates would differ between clones."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.model.catalog import Catalog
from bankbook.model.record import Record, Status


class Change(NamedTuple):
    """One dated event in a Record's life."""

    day: dt.date
    what: str
    record: Record


def changes(catalog: Catalog) -> list[Change]:
    """Every Record's events, past and future, oldest first."""
    found = [change for record in catalog.records for change in _changes_of(record, catalog)]
    return sorted(found, key=lambda change: change.day)


def _changes_of(record: Record, catalog: Catalog) -> Iterator[Change]:
    if record.date:
        is_current = record.status in (Status.ACCEPTED, Status.PROPOSED)
        yield Change(record.date, str(record.status).capitalize() if is_current else "Written", record)
    if record.status is Status.ACCEPTED:
        if record.effective_from:
            yield Change(record.effective_from, "First day", record)
        if record.effective_to:
            yield Change(record.effective_to, "Last day", record)
    if record.status is Status.SUPERSEDED and (successor := catalog.successor(record)) and successor.date:
        yield Change(successor.date, "Superseded", record)
