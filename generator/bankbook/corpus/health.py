"""What a Bank's keepers should look at. None of it stops a build."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bankbook.corpus.duplicates import near_duplicates
from bankbook.model.body import Prose
from bankbook.model.catalog import Catalog
from bankbook.model.record import RETIRED, UNPUBLISHED, Record, RecordType, Status
from bankbook.model.source import Thresholds
from bankbook.model.standing import ENDS_SOON_DAYS, Standing, standing
from bankbook.text.words import counted


class Concern(NamedTuple):
    """One thing to look at in a Record."""

    record: Record
    rule: str
    key: str  # the front matter key to look at
    message: str


class _Bank(NamedTuple):
    catalog: Catalog
    day: dt.date
    depths: dict[str, int]

    def thresholds(self, record: Record) -> Thresholds:
        return self.catalog.sources[record.source].thresholds

    def age(self, since: dt.date | None) -> int:
        return (self.day - since).days if since else 0


def _stale_confirmed(record: Record, bank: _Bank) -> Iterator[Concern]:
    age = bank.age(record.last_confirmed or record.date)
    # A withheld Record's stub doesn't say when it was confirmed, or what its text links to.
    if record.status is Status.ACCEPTED and not record.withheld and age > bank.thresholds(record).stale_confirmed_days:
        message = f"nobody has confirmed it for {counted(age, 'day')}; check it and set last_confirmed"
        yield Concern(record, "stale-confirmed", "last_confirmed" if record.last_confirmed else "date", message)


def _review_due(record: Record, bank: _Bank) -> Iterator[Concern]:
    if record.status not in RETIRED and bank.age(record.review_by) > 0:
        message = f"its review was due by {record.review_by}; review it and set a new review_by"
        yield Concern(record, "review-due", "review_by", message)


def _stale_proposal(record: Record, bank: _Bank) -> Iterator[Concern]:
    age = bank.age(record.date)
    if record.status is Status.PROPOSED and age > bank.thresholds(record).proposal_age_days:
        yield Concern(
            record, "stale-proposal", "date", f"it was proposed {counted(age, 'day')} ago; accept or reject it"
        )


def _long_chain(record: Record, bank: _Bank) -> Iterator[Concern]:
    length = bank.depths.get(record.id, 1)
    if not record.superseded_by and length > bank.thresholds(record).max_chain_length:
        message = f"it ends a chain of {length:,} Records; check that it can be understood without the others"
        yield Concern(record, "long-chain", "supersedes", message)


def _orphan(record: Record, bank: _Bank) -> Iterator[Concern]:
    catalog = bank.catalog
    links_out = (
        record.withheld
        or record.related
        or record.supersedes
        or record.superseded_by
        or catalog.mentions.get(record.id)
    )
    links_in = catalog.backlinks(record.id) or catalog.proposed_successors(record)
    is_old = bank.age(record.date) > bank.thresholds(record).orphan_days
    if record.status not in RETIRED and is_old and not links_out and not links_in:
        yield Concern(record, "orphan", "title", "no Record links to it, and it links to none; relate it to one")


def _broken_related(record: Record, bank: _Bank) -> Iterator[Concern]:
    for link in record.related:
        if link.target not in bank.catalog.by_id and link.target != UNPUBLISHED:
            message = f"related names {link.target}, and no Record has that id; correct or remove it"
            yield Concern(record, "broken-related", "related", message)


def _no_shared_facet(record: Record, bank: _Bank) -> Iterator[Concern]:
    for old in bank.catalog.predecessors(record):
        if bool(old.applies_to) != bool(record.applies_to):
            message = f"it supersedes {old.id}, and only one of them is org-wide; check that the new scope is meant"
            yield Concern(record, "supersession-no-shared-facet", "supersedes", message)


def _uncovered_days(record: Record, bank: _Bank) -> Iterator[Concern]:
    """A superseded Record stops binding at once, whatever its dates say."""
    successor = bank.catalog.successor(record)
    if not successor:
        return
    start, key, rule = successor.effective_from, "superseded_by", "supersession-gap"
    if start and standing(successor, bank.day) is Standing.UPCOMING:
        message = (
            f"nothing covers the {counted((start - bank.day).days, 'day')} until {successor.id} starts on {start}; "
            "start that one now, or keep this one accepted, with an effective_to, until then"
        )
        yield Concern(record, rule, key, message)
    elif successor.status in (Status.PROPOSED, Status.REJECTED):
        yield Concern(
            record, rule, key, f"its successor {successor.id} is {successor.status}, so neither binds; settle it"
        )
    elif start and record.effective_to and (gap := (start - record.effective_to).days - 1) > 0:
        message = f"nothing covers the {counted(gap, 'day')} between its last day and the start of {successor.id}"
        yield Concern(record, rule, key, f"{message}; check both dates")


def _exception_dates(record: Record, bank: _Bank) -> Iterator[Concern]:
    if record.type is not RecordType.EXCEPTION or record.status is not Status.ACCEPTED:
        return
    last = record.effective_to
    if last is None:
        yield Concern(record, "exception-never-ends", "status", "it has no last day; set effective_to")
    elif last < bank.day:
        yield Concern(record, "expired-exception", "effective_to", f"it ended on {last}; renew or deprecate it")
    elif (last - bank.day).days <= ENDS_SOON_DAYS:
        message = f"its last day is {last}; meet the rule by then, or ask to renew it"
        yield Concern(record, "exception-ends-soon", "effective_to", message)


def _exception_rule(record: Record, bank: _Bank) -> Iterator[Concern]:
    for rule in bank.catalog.rules_of(record) if record.status is Status.ACCEPTED else ():
        if (state := standing(rule, bank.day)) not in (Standing.IN_FORCE, Standing.UPCOMING):
            words = "expired" if state is Standing.EXPIRED else rule.status
            message = f"its PolicyRule {rule.id} is {words}, so it relieves nothing; deprecate it, or name another rule"
            yield Concern(record, "exception-rule-not-accepted", "related", message)


_CHECKS: tuple[Callable[[Record, _Bank], Iterable[Concern]], ...] = (
    _exception_dates,
    _exception_rule,
    _uncovered_days,
    _review_due,
    _broken_related,
    _stale_proposal,
    _stale_confirmed,
    _no_shared_facet,
    _long_chain,
    _orphan,
)


def examine(catalog: Catalog, prose: Prose, day: dt.date) -> list[Concern]:
    """Every concern on a day. In a Source without upkeep, such as ADRs, only gaps and unknown statuses count."""
    bank = _Bank(catalog, day, _chain_depths(catalog))
    kept = [record for record in catalog.records if catalog.traits_of(record).has_upkeep]
    concerns = [concern for check in _CHECKS for record in kept for concern in check(record, bank)]
    others = (record for record in catalog.records if not catalog.traits_of(record).has_upkeep)
    concerns += [concern for record in others for concern in _uncovered_days(record, bank)]
    for record, other in near_duplicates(catalog, kept, prose):
        message = f"it says nearly the same as {other.id}; merge them, or let one supersede the other"
        concerns.append(Concern(record, "near-duplicate", "title", message))
    message = "its status is unknown, so it binds nobody; state one in the file, or under statuses in the settings"
    return concerns + [Concern(one, "unknown-status", "status", message) for one in catalog.records if not one.status]


def _chain_depths(catalog: Catalog) -> dict[str, int]:
    """For the newest Record of each chain, how many Records its longest path holds."""
    depths = {}
    for record in catalog.records:
        if not record.superseded_by:
            depth, generation, seen = 0, [record], {record.id}
            while generation:
                depth += 1
                older = {old.id: old for one in generation for old in catalog.predecessors(one) if old.id not in seen}
                generation = list(older.values())
                seen.update(older)
            depths[record.id] = depth
    return depths
