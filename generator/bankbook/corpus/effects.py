"""What a change does to who is bound, from a day onwards."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from bankbook.corpus.load import Loaded
from bankbook.model.catalog import Catalog, digest_order
from bankbook.model.record import Record, Status
from bankbook.model.scope import ORG_WIDE, in_scope
from bankbook.model.source import SourceRecord

_ONE_DAY = dt.timedelta(days=1)


class Period(NamedTuple):
    first: dt.date
    last: dt.date  # date.max if it has no end


class Kind(StrEnum):
    STOPS = "stops"
    STARTS = "starts"
    LOSES_RULE = "loses_rule"
    REWORDED = "reworded"


@dataclass
class Effect:
    kind: Kind
    record: Record
    period: Period
    facets: list[str] = field(default_factory=list)
    except_facets: list[str] = field(default_factory=list)
    repos: list[str] = field(default_factory=list)


def effects(before: Loaded, after: Loaded, day: dt.date) -> list[Effect]:
    old, new = before.catalog, after.catalog
    repos = {
        repo: (set(old.facets_of(repo) or ()), set(new.facets_of(repo) or ())) for repo in old.consumers | new.consumers
    }
    moved = {repo: facets for repo, facets in repos.items() if facets[0] != facets[1]}
    found: list[Effect] = []
    for record_id in old.by_id | new.by_id:
        was, now = old.by_id.get(record_id), new.by_id.get(record_id)
        found += _shifts(was, now, moved if was == now else repos, day)
        if was and now:
            found += _lost_rules(was, now, old, new, day)
            is_reworded = _substance(before.documents[record_id]) != _substance(after.documents[record_id])
            if is_reworded and _period(was, day) and (period := _period(now, day)):
                found.append(_for_own_scope(Kind.REWORDED, now, period, new))
    return sorted(found, key=lambda effect: (list(Kind).index(effect.kind), effect.period, digest_order(effect.record)))


def _substance(document: SourceRecord) -> tuple[object, ...]:
    """As written, since a withheld Record's stub is the same whatever it says."""
    record = document.record
    return record.type, record.title, record.summary, record.rule_ids, document.markdown


def _period(record: Record | None, day: dt.date, facets: Set[str] | None = None) -> Period | None:
    if not record or record.status is not Status.ACCEPTED or (facets is not None and not in_scope(record, facets)):
        return None
    period = Period(max(day, record.effective_from or day), record.effective_to or dt.date.max)
    return period if period.first <= period.last else None


def _outside(period: Period | None, other: Period | None) -> list[Period]:
    if not period or not other or other.last < period.first or period.last < other.first:
        return [period] if period else []
    ahead = [Period(period.first, other.first - _ONE_DAY)] if period.first < other.first else []
    return ahead + ([Period(other.last + _ONE_DAY, period.last)] if other.last < period.last else [])


def _shifts(
    was: Record | None, now: Record | None, repos: dict[str, tuple[set[str], set[str]]], day: dt.date
) -> Iterator[Effect]:
    def shifts(then: set[str], later: set[str]) -> list[tuple[Kind, Period]]:
        old, new = _period(was, day, then), _period(now, day, later)
        return [(Kind.STOPS, one) for one in _outside(old, new)] + [(Kind.STARTS, one) for one in _outside(new, old)]

    record = now or was
    assert record
    named = sorted({facet for one in (was, now) if one for facet in one.applies_to})
    audiences: defaultdict[tuple[Kind, Period], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for facet in (ORG_WIDE, *named):
        for shift in shifts({facet}, {facet}):
            audiences[shift][0].append(facet)
    for repo, (then, later) in repos.items():
        for shift in shifts(then, later):
            audiences[shift][1].append(repo)
    for (kind, period), (facets, reached) in audiences.items():
        effect = Effect(kind, record, period, facets, repos=sorted(reached))
        spared = [facet for facet in named if facet not in facets]
        yield replace(effect, facets=[ORG_WIDE], except_facets=spared) if ORG_WIDE in facets else effect


def _lost_rules(was: Record, now: Record, old: Catalog, new: Catalog, day: dt.date) -> Iterator[Effect]:
    def without_rule(exception: Record, catalog: Catalog) -> list[Period]:
        periods = _outside(_period(now, day), None)
        for rule in catalog.rules_of(exception):
            periods = [rest for period in periods for rest in _outside(period, _period(rule, day))]
        return periods

    if set(was.rule_ids) - set(now.rule_ids) and (period := _period(was, day)):  # it names another rule now
        return iter([_for_own_scope(Kind.LOSES_RULE, replace(now, related=was.related), period, new)])
    lost = without_rule(now, new) if now.rule_ids else []
    for already in without_rule(was, old) if lost else ():
        lost = [rest for period in lost for rest in _outside(period, already)]
    return (_for_own_scope(Kind.LOSES_RULE, now, period, new) for period in lost)


def _for_own_scope(kind: Kind, record: Record, period: Period, catalog: Catalog) -> Effect:
    repos = [repo for repo, facets in catalog.consumers.items() if in_scope(record, set(facets))]
    return Effect(kind, record, period, list(record.applies_to) or [ORG_WIDE], repos=repos)
