"""What the portal's scripts load instead of index.json, worked out so that they only compare dates and join lists.

A Record or a Memory is named by its position in the Catalog.
"""

import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.changes import Change
from bankbook.model.edition import Edition
from bankbook.model.record import Record, RecordType
from bankbook.model.scope import ORG_WIDE, in_scope
from bankbook.model.standing import Period, binding_period, standing
from bankbook.text.words import shorten

Item = TypeVar("Item")
_LONGEST_FILTER_VALUE = 100


def binding_days(record: Record) -> list[str]:
    """A standing that no date can change, or else the first and last day in force, either of which may be empty."""
    period = binding_period(record)
    if period is None:
        return [standing(record, dt.date.min).value]
    return ["" if day == open_end else str(day) for day, open_end in zip(period, Period(), strict=True)]


def card(record: Record, catalog: Catalog) -> dict[str, Any]:
    """What a script needs to show one Record in a list."""
    is_exception = record.type is RecordType.EXCEPTION
    return {
        **({"rules": [binding_days(rule) for rule in catalog.rules_of(record)]} if is_exception else {}),
        "title": shorten(record.title, 300),
        "summary": shorten(record.summary, 300),
        "status": record.status or record.status_text,
        "scope": record.applies_to,
        "date": str(record.date or ""),
    }


def for_browser(catalog: Catalog) -> dict[str, Any]:
    """The tables, by the names of their files."""
    records, memories = catalog.records, catalog.memories
    position = {record.id: place for place, record in enumerate(records)}
    extra_keys = sorted({key for record in records for key in record.extra})
    return {
        "records.json": [
            [record.id, record.type, binding_days(record), record.number, end and position[end.id], *record.aliases]
            for record in records
            for end in [catalog.chain_end(record)]
        ],
        "scope.json": {
            "facets": _positions(records, lambda record: record.applies_to),
            "orgWide": [place for place, record in enumerate(records) if in_scope(record, frozenset())],
            "repos": list(catalog.consumers.items()),
            "exceptions": [
                [place, [position[exception.id] for exception in exceptions]]
                for place, record in enumerate(records)
                if (exceptions := catalog.exceptions_to(record.id))
            ],
        },
        "labels.json": {
            "owner": _positions(records, lambda record: record.owners),
            "tag": _positions(records, lambda record: record.tags),
            "source": _positions(records, lambda record: [record.source]),
            "extra": [[key, _positions(records, _values_under(key))] for key in extra_keys[:50]],
            "newest": [position[record.id] for record in newest_first(records)],
        },
        "memory-labels.json": {
            "project": _positions(memories, lambda memory: filter(None, memory.projects)),
            "kind": _positions(memories, lambda memory: [memory.kind]),
            "tag": _positions(memories, lambda memory: memory.tags),
            "file": _positions(memories, lambda memory: memory.files),
            "importance": [memory.importance for memory in memories],
        },
        "memory-ids.json": [[memory.id, *memory.aliases] for memory in memories],
    }


def of_changes(edition: Edition) -> dict[str, Any]:
    """The changes so far, newest first, with the positions that each filter of the Changes page keeps."""
    catalog, changes = edition.catalog, edition.past_changes
    position = {record.id: place for place, record in enumerate(catalog.records)}
    repos_with = grouped(edition.facets_ever, edition.facets_ever.__getitem__)

    def repos_of(change: Change) -> Iterable[str]:
        if not change.scopes:
            return [repo for repo in catalog.consumers if repo.casefold() == change.subject.casefold()]
        return (
            () if ORG_WIDE in change.scopes else (repo for facet in change.scopes for repo in repos_with.get(facet, ()))
        )

    def owners_of(change: Change) -> Iterable[str]:
        now = catalog.by_id[change.subject].owners if change.subject in position else ()
        # An earlier owner's name is an old word, unless some Record has it today.
        return (one for one in (*change.owners, *now) if edition.history or one in catalog.by_owner)

    def row(change: Change) -> list[Any]:
        subject = position.get(change.subject) if change.scopes else None
        return [
            str(change.day),
            change.what,
            change.is_stated,
            edition.page_of(change),
            edition.name_of(change) if subject is None else subject,
        ]

    by_repo = dict(_positions(changes, repos_of))
    return {
        "rows": list(map(row, changes)),
        "orgWide": [place for place, change in enumerate(changes) if ORG_WIDE in change.scopes],
        "repo": [(repo, by_repo.get(repo, [])) for repo in catalog.consumers],
        "owner": _positions(changes, owners_of),
        "kind": _positions(changes, lambda change: change.kinds),
    }


def newest_first(records: Iterable[Record]) -> list[Record]:
    """By date, and then by an ADR's number."""
    return sorted(records, key=lambda record: (record.date or dt.date.min, record.number.zfill(12)), reverse=True)


def _values_under(key: str) -> Callable[[Record], Iterable[str]]:
    return lambda record: (value for value in record.extra.get(key, ()) if len(value) <= _LONGEST_FILTER_VALUE)


def _positions(items: Sequence[Item], values: Callable[[Item], Iterable[str]]) -> list[tuple[str, list[int]]]:
    """Pairs, not an object: a value may be `__proto__`."""
    return list(grouped(range(len(items)), lambda place: values(items[place])).items())
