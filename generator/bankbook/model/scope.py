"""Whom a Record binds."""

import datetime as dt
from collections.abc import Iterable, Set
from dataclasses import dataclass

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.record import Record
from bankbook.model.standing import Standing, in_force, standing

ORG_WIDE = "org-wide"


def scopes_of(record: Record) -> tuple[str, ...]:
    """The scopes that a Record is written for: its Facets, or else ORG_WIDE."""
    return record.applies_to or (ORG_WIDE,)


def scopes_reaching(facets: Iterable[str]) -> tuple[str, ...]:
    """The scopes whose Records bind a reader with these Facets."""
    return (*facets, ORG_WIDE)


def in_scope(record: Record, facets: Set[str]) -> bool:
    """Whether a Record is for a reader with these Facets."""
    scopes = scopes_of(record)
    return ORG_WIDE in scopes or not facets.isdisjoint(scopes)


def by_scope(records: Iterable[Record]) -> dict[str, list[Record]]:
    """The Records of each scope, for a caller that serves many readers and can't test every Record for each."""
    return grouped(records, scopes_of)


def scopes_are_apart(first: Record, second: Record) -> bool:
    """Whether neither is org-wide, and they share no Facet."""
    return bool(second.applies_to) and not in_scope(first, set(second.applies_to))


def scope_label(record: Record) -> str:
    """A Record's scopes as words."""
    return ", ".join(scopes_of(record))


@dataclass(frozen=True, slots=True)
class Relief:
    """A PolicyRule's Exceptions in force, as one reader sees them."""

    yours: list[Record]
    others: list[Record]


def relief(catalog: Catalog, rule: Record, facets: Set[str], day: dt.date) -> Relief:
    """Sorts a rule's Exceptions into those that relieve a reader with these Facets, and the rest."""
    found = Relief(yours=[], others=[])
    for exception in exceptions_in_force(catalog, rule, day):
        is_yours = in_scope(exception, facets) and in_scope(rule, facets)
        (found.yours if is_yours else found.others).append(exception)
    return found


def exceptions_in_force(catalog: Catalog, rule: Record, day: dt.date) -> list[Record]:
    """The Exceptions that give relief from a rule on a day. A rule that is not in force has none."""
    if not in_force(rule, day):
        return []
    return [exception for exception in catalog.exceptions_to(rule.id) if in_force(exception, day)]


def relieves_nothing(catalog: Catalog, exception: Record, day: dt.date) -> bool:
    """Whether none of an Exception's rules is in force."""
    return not any(in_force(rule, day) for rule in catalog.rules_of(exception))


def binds(record: Record, facets: Set[str], day: dt.date) -> bool:
    """Whether a Record binds a reader with these Facets on a day."""
    return in_scope(record, facets) and in_force(record, day)


def binding(catalog: Catalog, facets: Set[str], day: dt.date) -> list[Record]:
    """All that binds a reader with these Facets on a day."""
    return [record for record in catalog.records if binds(record, facets, day)]


def unknown_in_scope(catalog: Catalog, facets: Set[str], day: dt.date) -> int:
    """How many Records might bind this reader, if their status were known."""
    return sum(in_scope(record, facets) and standing(record, day) is Standing.UNKNOWN for record in catalog.records)
