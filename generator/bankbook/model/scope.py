"""Whom a Record binds."""

import datetime as dt
from collections.abc import Set
from dataclasses import dataclass

from bankbook.model.catalog import Catalog
from bankbook.model.record import Record
from bankbook.model.standing import Standing, in_force, standing

ORG_WIDE = "org-wide"


def in_scope(record: Record, facets: Set[str]) -> bool:
    return not record.applies_to or not facets.isdisjoint(record.applies_to)


def scopes_are_apart(first: Record, second: Record) -> bool:
    """Neither is org-wide, and they share no Facet."""
    return bool(second.applies_to) and not in_scope(first, set(second.applies_to))


def scope_label(record: Record) -> str:
    return ", ".join(record.applies_to) or ORG_WIDE


@dataclass(frozen=True, slots=True)
class Relief:
    """A PolicyRule's Exceptions in force, as one reader sees them."""

    yours: list[Record]
    others: list[Record]


def relief(catalog: Catalog, rule: Record, facets: Set[str], day: dt.date) -> Relief:
    granted = exceptions_in_force(catalog, rule, day)
    return Relief(
        yours=[exception for exception in granted if in_scope(exception, facets)],
        others=[exception for exception in granted if not in_scope(exception, facets)],
    )


def exceptions_in_force(catalog: Catalog, rule: Record, day: dt.date) -> list[Record]:
    if not in_force(rule, day):
        return []
    return [exception for exception in catalog.exceptions_to(rule.id) if in_force(exception, day)]


def relieves_nothing(catalog: Catalog, exception: Record, day: dt.date) -> bool:
    return not any(in_force(rule, day) for rule in catalog.rules_of(exception))


def binding(catalog: Catalog, facets: Set[str], day: dt.date) -> list[Record]:
    return [record for record in catalog.records if in_scope(record, facets) and in_force(record, day)]


def unknown_in_scope(catalog: Catalog, facets: Set[str], day: dt.date) -> int:
    return sum(in_scope(record, facets) and standing(record, day) is Standing.UNKNOWN for record in catalog.records)
