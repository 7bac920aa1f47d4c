"""What the portal's scripts load instead of index.json, worked out so that they only compare dates and join lists.

A Record or a Memory is named by its position in the Catalog.
"""

import datetime as dt
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.changes import Change, first_and_last_days
from bankbook.model.edition import Edition
from bankbook.model.facet_scopes import facet_scope
from bankbook.model.record import Record, derive_id
from bankbook.model.scope import ORG_WIDE, in_scope, reaches
from bankbook.model.standing import Period, binding_period, standing
from bankbook.outputs.index.control_search import control_rows, why_partial

Item = TypeVar("Item")
_LONGEST_FILTER_VALUE = 100
EVENTS_AT_HOME = 6  # in each of the home page's lists


def binding_days(record: Record) -> list[str]:
    """A standing that no date can change, or else the first and last day in force, either of which may be empty."""
    period = binding_period(record)
    if period is None:
        return [standing(record, dt.date.min).value]
    return ["" if day == open_end else str(day) for day, open_end in zip(period, Period(), strict=True)]


def for_browser(catalog: Catalog) -> dict[str, Any]:
    """The tables, by the names of their files."""
    records, memories = catalog.records, catalog.memories
    position = {record.id: place for place, record in enumerate(records)}
    rows = []
    exceptions = []
    for place, record in enumerate(records):
        ends = [position[end.id] for end in catalog.chain_ends(record)]
        rows.append([record.id, record.type, binding_days(record), record.number, ends, *record.aliases])
        if granted := [one for one in catalog.exceptions_to(record.id) if reaches(one, record)]:
            exceptions.append([place, [position[one.id] for one in granted]])
    org_wide = [place for place, record in enumerate(records) if in_scope(record, frozenset())]
    return {
        "records.json": rows,
        "scope.json": {
            "facets": _positions(records, lambda record: record.applies_to),
            "orgWide": org_wide,
            "repos": list(catalog.consumers.items()),
            "facetScopes": [_facet_scope_row(catalog, facet) for facet in catalog.facets],
            "exceptions": exceptions,
        },
        "labels.json": {
            "owner": _positions(records, lambda record: record.owners),
            "tag": _positions_in_any_case(records, lambda record: record.tags),
            "source": _positions(records, lambda record: [record.source]),
            "key": _positions(records, _other_keys),
            "newest": [position[record.id] for record in newest_first(records)],
        },
        # A hash of the titles makes the build's name change with them, so that open pages reload.
        "controls.json": {
            "rows": control_rows(catalog),
            "caveat": why_partial(catalog),
            "titles": derive_id(*(one.title for one in catalog.controls.all)),
        },
        "memory-labels.json": {
            "project": _positions(memories, lambda memory: filter(None, memory.projects)),
            "kind": _positions(memories, lambda memory: memory.kinds),
            "tag": _positions_in_any_case(memories, lambda memory: memory.tags),
            "file": _positions(memories, lambda memory: memory.files),
            "importance": [memory.importance for memory in memories],
        },
        "memory-ids.json": [[memory.id, *memory.aliases] for memory in memories],
    }


def _facet_scope_row(catalog: Catalog, facet: str) -> list[Any]:
    scope = facet_scope(catalog, facet)
    return [facet, scope.others, scope.is_whole]


def of_edition(edition: Edition) -> dict[str, Any]:
    """The tables that need more than the Catalog. Each has the days to come too, for a page that is opened later."""
    position = {record.id: place for place, record in enumerate(edition.catalog.records)}

    def row(change: Change) -> list[Any]:
        is_published = change.scopes and change.subject in position
        subject = position[change.subject] if is_published else edition.name_of(change)
        return [str(change.day), change.what, change.is_stated, edition.page_of(change), subject]

    changes = edition.changes[::-1]
    rows = list(map(row, changes))
    still_to_come = sum(change.day > edition.day for change in changes)
    return {
        "changes.json": {"rows": rows, "names": _names_of_removed(edition), **_filters_of_changes(edition, changes)},
        "home.json": {
            "changes": rows[: still_to_come + EVENTS_AT_HOME],
            "coming": [row(one) for one in first_and_last_days(edition.catalog) if one.day >= edition.day],
        },
    }


def _names_of_removed(edition: Edition) -> list[tuple[int, str]]:
    """The id and aliases of the subject of each change that is known by its last title, which takes `history: true`."""
    if not edition.history:
        return []
    names = []
    for place, change in enumerate(reversed(edition.changes)):
        if change.scopes and change.subject not in edition.catalog.by_id:
            last = edition.history.revisions[change.subject][-1].record
            names.append((place, " ".join([last.id, *last.aliases])))
    return names


def _filters_of_changes(edition: Edition, changes: Sequence[Change]) -> dict[str, Any]:
    """The positions that each filter of the Changes page keeps."""
    catalog = edition.catalog
    repos_with = grouped(catalog.consumers, edition.facets_ever)

    def repos_of(change: Change) -> Iterable[str]:
        if not change.scopes:
            return [repo for repo in catalog.consumers if repo.casefold() == change.subject.casefold()]
        if ORG_WIDE in change.scopes:
            return ()
        return [
            repo
            for facet in change.scopes
            for repo in repos_with.get(facet, ())
            if facet in edition.facets_on(repo, change.day)
        ]

    by_facet = dict(_positions(changes, lambda change: change.scopes))
    by_repo = dict(_positions(changes, repos_of))

    def of_scope(facet: str) -> list[int]:
        """History knows only a repo's earlier Facets, so a scope that is all of its repos follows those."""
        scope = facet_scope(catalog, facet)
        of_repos = {place for repo in scope.repos for place in by_repo.get(repo, ())}
        if scope.repos and all(set(catalog.consumers[repo]) <= set(scope.facets) for repo in scope.repos):
            return sorted(of_repos.union(by_facet.get(facet, ())))
        moves = {place for place in of_repos if not changes[place].scopes}
        return sorted(moves.union(*(by_facet.get(one, ()) for one in scope.facets)))

    return {
        "orgWide": [place for place, change in enumerate(changes) if ORG_WIDE in change.scopes],
        "repo": [(repo, by_repo.get(repo, [])) for repo in catalog.consumers],
        "facet": [(facet, of_scope(facet)) for facet in catalog.facets],  # an earlier one is an old word
        "owner": _positions(changes, edition.owners_concerned),
        "kind": _positions(changes, lambda change: change.kinds),
    }


def newest_first(records: Iterable[Record]) -> list[Record]:
    """By date, and then by an ADR's number."""
    return sorted(records, key=lambda record: (record.date or dt.date.min, record.number.zfill(12)), reverse=True)


def _other_keys(record: Record) -> Iterable[str]:
    pairs = ((key, value) for key, values in record.extra.items() for value in values)
    return (f"{key}: {value}" for key, value in pairs if len(value) <= _LONGEST_FILTER_VALUE)


def _positions_in_any_case(
    items: Sequence[Item], values: Callable[[Item], Iterable[str]]
) -> list[tuple[str, list[int]]]:
    """Counts Security and security as one value, which is spelled as the first item has it."""
    spellings = {value.lower(): value for item in reversed(items) for value in values(item)}
    return [(spellings[value], held) for value, held in _positions(items, lambda item: map(str.lower, values(item)))]


def _positions(items: Sequence[Item], values: Callable[[Item], Iterable[str]]) -> list[tuple[str, list[int]]]:
    """Pairs, not an object: a value may be `__proto__`."""
    return list(grouped(range(len(items)), lambda place: values(items[place])).items())
