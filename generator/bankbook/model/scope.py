"""Whom a Record binds, and who is relieved of what."""

import datetime as dt
from collections.abc import Iterable, Set
from dataclasses import dataclass

from bankbook.model.catalog import Catalog, digest_order, grouped
from bankbook.model.record import NamedClause, Record
from bankbook.model.standing import Standing, in_force, standing

ORG_WIDE = "org-wide"
_MOST_NAMED = 5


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

    rule: Record
    yours: list[Record]
    others: list[Record]

    @property
    def by_clause(self) -> dict[str, list[Record]]:
        """Those of the reader's own that are limited to some Clauses, under the id of each."""
        return grouped(self.yours, lambda exception: clause_ids(exception, self.rule))


def relief(catalog: Catalog, rule: Record, facets: Set[str], day: dt.date) -> Relief:
    """Sorts a rule's Exceptions into those that relieve a reader with these Facets, and the rest."""
    return Reliefs(catalog, day).of(rule, facets)


class Reliefs:
    """Gives `relief` for many readers on one day, without judging each of a rule's Exceptions anew for each."""

    def __init__(self, catalog: Catalog, day: dt.date) -> None:
        self._catalog, self._day = catalog, day
        self._granted: dict[str, tuple[list[Record], dict[str, list[Record]]]] = {}

    def of(self, rule: Record, facets: Set[str]) -> Relief:
        """Sorts a rule's Exceptions into those that relieve a reader with these Facets, and the rest."""
        if rule.id not in self._granted:
            granted = exceptions_in_force(self._catalog, rule, self._day)
            self._granted[rule.id] = granted, by_scope(granted)
        granted, for_scope = self._granted[rule.id]
        scopes = scopes_reaching(facets) if in_scope(rule, facets) else ()
        yours = {one.id: one for scope in scopes for one in for_scope.get(scope, ())}
        others = [one for one in granted if one.id not in yours]
        return Relief(rule, sorted(yours.values(), key=digest_order), others)


def exceptions_in_force(catalog: Catalog, rule: Record, day: dt.date) -> list[Record]:
    """The Exceptions that give relief from a rule on a day. A rule that is not in force has none."""
    if not in_force(rule, day):
        return []
    return [one for one in catalog.exceptions_to(rule.id) if in_force(one, day) and reaches(one, rule)]


def reaches(exception: Record, rule: Record) -> bool:
    """Whether an Exception covers any of a rule that it names. A Clause that can't be found never means the whole."""
    return not exception.clauses or any(named.rule_id == rule.id for named in exception.clauses)


def rules_relieved(catalog: Catalog, exception: Record) -> list[Record]:
    """Those of an Exception's rules of which it covers all or a part, whatever their standing."""
    return [rule for rule in catalog.rules_of(exception) if reaches(exception, rule)]


def clause_ids(exception: Record, rule: Record | None = None) -> list[str]:
    """The ids of the Clauses that a limited Exception covers, in one rule or in any."""
    return list(dict.fromkeys(one for named in _found_in(rule, exception) for one in named.ids))


def extent_of(exception: Record, rule: Record | None = None, most: int = _MOST_NAMED) -> str:
    """What a limited Exception covers, in one rule or in any, as words. Nothing if it is for the whole rule."""
    if not exception.clauses:
        return ""
    words = list(dict.fromkeys(named.words for named in _found_in(rule, exception)))
    more = f"; and {len(words) - most:,} more" if len(words) > most else ""
    return "; ".join(words[:most]) + more or "a Clause that is not in the rule"


def may_excuse_more(new: Record, old: Record) -> bool:
    """Whether an Exception's `paths` and `checks` may cover a finding that an earlier one's did not."""
    if new.checks_left_out or old.checks_left_out:
        return not new.checks_left_out
    if old.clauses and new.checks and not old.checks:  # it excused none
        return True
    for now, before in ((new.paths, old.paths), (new.checks, old.checks)):
        wanted_now, wanted_before = ({one for one in values if not one.startswith("!")} for values in (now, before))
        is_within = not wanted_before or (wanted_now and wanted_now <= wanted_before)
        if not is_within or set(before) - wanted_before - set(now):
            return True
    return False


def unfound_names(exception: Record) -> list[str]:
    """The names of an Exception that fit no Clause, or several. In an Edition, each is empty."""
    return list(dict.fromkeys(named.name for named in exception.clauses if not named.rule_id))


def _found_in(rule: Record | None, exception: Record) -> list[NamedClause]:
    return [named for named in exception.clauses if named.rule_id and (rule is None or named.rule_id == rule.id)]


def relieves_nothing(catalog: Catalog, exception: Record, day: dt.date) -> bool:
    """Whether an Exception covers nothing of any rule in force."""
    return not any(in_force(rule, day) for rule in rules_relieved(catalog, exception))


def why_no_relief(catalog: Catalog, exception: Record, otherwise: str = "its PolicyRule is not in force") -> str:
    """Why an Exception relieves nothing, as words that can follow "because"."""
    if catalog.rules_of(exception) and not rules_relieved(catalog, exception):
        return "its rule has no Clause that fits what it names"
    return otherwise


def binds(record: Record, facets: Set[str], day: dt.date) -> bool:
    """Whether a Record binds a reader with these Facets on a day."""
    return in_scope(record, facets) and in_force(record, day)


def binding(catalog: Catalog, facets: Set[str], day: dt.date) -> list[Record]:
    """All that binds a reader with these Facets on a day."""
    return [record for record in catalog.records if binds(record, facets, day)]


def unknown_in_scope(catalog: Catalog, facets: Set[str], day: dt.date) -> int:
    """How many Records might bind this reader, if their status were known."""
    without_a_status = (record for record in catalog.records if not record.status)  # few, so this spares most the rest
    return sum(standing(one, day) is Standing.UNKNOWN and in_scope(one, facets) for one in without_a_status)
