"""What a Bank's keepers should look at. None of it stops a build.

No check is told what day it is. Each concern has the days on which it holds, so a page that is opened later can show
those of its own day.
"""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from bankbook.corpus.drift import Drift, drifts
from bankbook.corpus.duplicates import near_duplicates, shared_aliases
from bankbook.corpus.load import Corpus, catalog_of
from bankbook.corpus.published_warnings import CREDENTIAL, published_warnings
from bankbook.corpus.review_log import LOG_NAME
from bankbook.corpus.unheld_facets import HeldFacets
from bankbook.model.body import Block, BlockKind
from bankbook.model.catalog import Catalog
from bankbook.model.clauses import ClausesById
from bankbook.model.edition import Edition
from bankbook.model.record import RETIRED, UNPUBLISHED, Record, RecordType, Status
from bankbook.model.reviews import REVIEW_SOON_DAYS, reviewed
from bankbook.model.scope import rules_relieved, unfound_names
from bankbook.model.source import Thresholds
from bankbook.model.standing import ENDS_SOON_DAYS, Period, binding_period
from bankbook.model.stored_clauses import one_by_one
from bankbook.sources.adr.originals import PROMOTED_HASH
from bankbook.text.globs import flawed_globs
from bankbook.text.placeholders import is_placeholder
from bankbook.text.words import counted, shorten

_ALWAYS = Period()
# Our own hints are comments and ltm's template has none, but those of adr-tools are ordinary text.
_TEMPLATE_HINTS = (
    "The issue motivating this decision",
    "The change that we're proposing or have agreed to implement",
    "What becomes easier or more difficult to do",
)


class Concern(NamedTuple):
    """One thing to look at in a Record."""

    record: Record
    rule: str
    key: str  # the front matter key to look at
    message: str
    period: Period = _ALWAYS  # the days on which it holds


class _Context(NamedTuple):
    catalog: Catalog
    depths: dict[str, int]
    clauses: ClausesById
    held: HeldFacets

    def thresholds(self, record: Record) -> Thresholds:
        return self.catalog.sources[record.source].thresholds

    def command(self, record: Record, template: str) -> str:
        """Words that give the command for a fix, such as "renew {}". Only a Bank's Records have one."""
        return f" with `bankbook {template.format(record.id)}`" if self.catalog.traits_of(record).is_strict else ""


def _once_older_than(days: int, since: dt.date | None) -> Period | None:
    """The days on which a date is over `days` old. None without a date, or if the calendar ends first."""
    if since is None or (dt.date.max - since).days <= days:
        return None
    return Period(first=since + dt.timedelta(days=days + 1))


def _run_up_to(last: dt.date, days: int) -> Period:
    """A day, and so many days before it."""
    return Period(dt.date.fromordinal(max(1, last.toordinal() - days)), last)


def _until_it_ends(record: Record) -> Period | None:
    """The days on which a Record is neither retired nor expired."""
    return None if record.status in RETIRED else Period(last=(binding_period(record) or _ALWAYS).last)


def _stale_confirmed(record: Record, context: _Context) -> Iterator[Concern]:
    since = record.last_confirmed or record.date
    stale = _once_older_than(context.thresholds(record).stale_confirmed_days, since)
    # A withheld Record's stub doesn't say when it was confirmed, or what its text links to.
    if record.status is Status.ACCEPTED and not record.withheld and stale:
        message = (
            f"nobody has confirmed it since {since}; check it, and confirm it{context.command(record, 'confirm {}')}"
        )
        yield Concern(record, "stale-confirmed", "last_confirmed" if record.last_confirmed else "date", message, stale)


def _review_dates(record: Record, context: _Context) -> Iterator[Concern]:
    due = record.review_by
    if record.status in RETIRED or not due:
        return
    mend = "review it, and set the next review"
    if _can_be_confirmed(record, context) and record.review_months:
        mend = f"review it, and record that with `bankbook confirm {record.id} --by NAME`"
    elif _can_be_confirmed(record, context):
        mend += f" with `bankbook confirm {record.id} --review-by DATE`"
    soon = _run_up_to(due, REVIEW_SOON_DAYS)
    yield Concern(record, "review-soon", "review_by", f"its review is due by {due}; {mend}", soon)
    if overdue := _once_older_than(0, due):
        last = f", and the last was on {record.last_confirmed}" if record.last_confirmed else ""
        yield Concern(record, "review-due", "review_by", f"its review was due by {due}{last}; {mend}", overdue)


def _review_undated(record: Record, context: _Context) -> Iterator[Concern]:
    if record.review_months and not record.review_by and _can_be_confirmed(record, context):
        message = (
            f"it is to be reviewed every {counted(record.review_months, 'month')}, but gives no day to count from; "
            f"review it, and record that with `bankbook confirm {record.id} --by NAME`"
        )
        yield Concern(record, "review-undated", "review_by", message, _until_it_ends(record) or _ALWAYS)


def _can_be_confirmed(record: Record, context: _Context) -> bool:
    traits = context.catalog.traits_of(record)
    return record.status in (Status.ACCEPTED, None) and (traits.is_strict or traits.can_be_promoted)


def _stale_proposal(record: Record, context: _Context) -> Iterator[Concern]:
    stale = _once_older_than(context.thresholds(record).proposal_age_days, record.date)
    if record.status is Status.PROPOSED and stale:
        message = f"it has been a Proposal since {record.date}; reject it, or accept it"
        yield Concern(record, "stale-proposal", "date", message + context.command(record, "accept {}"), stale)


def _long_chain(record: Record, context: _Context) -> Iterator[Concern]:
    length = context.depths.get(record.id, 1)
    if not record.superseded_by and length > context.thresholds(record).max_chain_length:
        message = f"it ends a chain of {length:,} Records; check that it can be understood without the others"
        yield Concern(record, "long-chain", "supersedes", message)


def _orphan(record: Record, context: _Context) -> Iterator[Concern]:
    catalog = context.catalog
    links_out = (
        record.withheld
        or record.related
        or record.supersedes
        or record.superseded_by
        or catalog.mentions.get(record.id)
    )
    links_in = catalog.backlinks(record.id) or catalog.proposed_successors(record)
    old = _once_older_than(context.thresholds(record).orphan_days, record.date)
    if record.status not in RETIRED and old and not links_out and not links_in:
        yield Concern(record, "orphan", "title", "no Record links to it, and it links to none; relate it to one", old)


def _broken_related(record: Record, context: _Context) -> Iterator[Concern]:
    for link in record.related:
        if link.target not in context.catalog.by_id and link.target != UNPUBLISHED:
            message = f"related names {link.target}, and no Record has that id; correct or remove it"
            yield Concern(record, "broken-related", "related", message)


def _no_shared_facet(record: Record, context: _Context) -> Iterator[Concern]:
    for old in context.catalog.predecessors(record):
        if bool(old.applies_to) != bool(record.applies_to):
            message = f"it supersedes {old.id}, and only one of them is org-wide; check that the new scope is meant"
            yield Concern(record, "supersession-no-shared-facet", "supersedes", message)


def _uncovered_days(record: Record, context: _Context) -> Iterator[Concern]:
    """A superseded Record stops binding at once, whatever its dates say."""
    successor = context.catalog.successor(record)
    if not successor:
        return
    start, key, rule = successor.effective_from, "superseded_by", "supersession-gap"
    if successor.status in (Status.PROPOSED, Status.REJECTED):
        yield Concern(
            record, rule, key, f"its successor {successor.id} is {successor.status}, so neither binds; settle it"
        )
        return
    if not start:
        return
    afterwards = _ALWAYS
    if successor.status is Status.ACCEPTED and start > dt.date.min:
        message = (
            f"nothing covers the days until {successor.id} starts on {start}; "
            "start that one now, or keep this one accepted, with an effective_to, until then"
        )
        yield Concern(record, rule, key, message, Period(last=start - dt.timedelta(days=1)))
        afterwards = Period(first=start)
    if record.effective_to and (gap := (start - record.effective_to).days - 1) > 0:
        message = f"nothing covers the {counted(gap, 'day')} between its last day and the start of {successor.id}"
        yield Concern(record, rule, key, f"{message}; check both dates", afterwards)


def _exception_dates(record: Record, context: _Context) -> Iterator[Concern]:
    if record.type is not RecordType.EXCEPTION or record.status is not Status.ACCEPTED:
        return
    last, renewal = record.effective_to, context.command(record, "renew {} --until DATE")
    if last is None:
        yield Concern(record, "exception-never-ends", "status", f"it has no last day; give it one{renewal}")
        return
    message = f"its last day is {last}; meet the rule by then, or ask to renew it"
    yield Concern(record, "exception-ends-soon", "effective_to", message, _run_up_to(last, ENDS_SOON_DAYS))
    if ended := _once_older_than(0, last):
        message = f"it ended on {last}; deprecate it, or renew it{renewal}"
        yield Concern(record, "expired-exception", "effective_to", message, ended)


def _last_day(record: Record, context: _Context) -> Iterator[Concern]:
    last = record.effective_to
    if record.type is RecordType.EXCEPTION or record.status is not Status.ACCEPTED or last is None:
        return
    message = f"its last day is {last}; if it is still needed, move that day or have a successor in force by then"
    yield Concern(record, "ends-soon", "effective_to", message, _run_up_to(last, ENDS_SOON_DAYS))
    if ended := _once_older_than(0, last):
        message = f"it ended on {last}, and binds nobody; deprecate or supersede it, or move its last day"
        yield Concern(record, "expired", "effective_to", message, ended)


def _exception_rule(record: Record, context: _Context) -> Iterator[Concern]:
    for rule in context.catalog.rules_of(record) if record.status is Status.ACCEPTED else ():
        is_accepted = rule.status is Status.ACCEPTED
        if idle := _once_older_than(0, rule.effective_to) if is_accepted else _ALWAYS:
            words = "expired" if is_accepted else rule.status or "of unknown status"
            message = f"its rule {rule.id} is {words}, so it relieves nothing; deprecate it, or name another rule"
            yield Concern(record, "exception-rule-not-accepted", "related", message, idle)


def _exception_clause(record: Record, context: _Context) -> Iterator[Concern]:
    period, rules = _until_it_ends(record), context.catalog.rules_of(record)
    if not (period and rules):
        return
    for name in unfound_names(record):
        named = f"“{shorten(name, 80)}”, which" if name else "something that"
        effect = "that gives no relief" if rules_relieved(context.catalog, record) else "it relieves nothing"
        message = (
            f"it names {named} fits no Clause of its rule, or several, so {effect}; the rule may have been "
            f"reworded. Name one of those that `bankbook show {rules[0].id} --clauses` lists, or end the Exception"
        )
        yield Concern(record, "exception-clause", "clauses", message, period)


def _org_wide_exception(record: Record, context: _Context) -> Iterator[Concern]:
    if record.type is RecordType.EXCEPTION and not record.applies_to and (period := _until_it_ends(record)):
        message = "it has no Facets, so it is a waiver for everyone; name those that it is for, or change the rule"
        yield Concern(record, "org-wide-exception", "applies_to", message, period)


def _binds_no_repo(record: Record, context: _Context) -> Iterator[Concern]:
    if context.held.bind_nobody(record) and (period := _until_it_ends(record)):
        message = (
            f"it binds no known repo, since none has {' or '.join(record.applies_to)}; the nearest Facet is "
            f"{' or '.join(context.held.nearest_to(record))}. Correct it, or list its repos under consumers"
        )
        yield Concern(record, "binds-no-repo", "applies_to", message, period)


def _only_template(record: Record, context: _Context) -> Iterator[Concern]:
    period = _until_it_ends(record)
    if not period or not all(map(_is_template, one_by_one(context.clauses, record.id))):
        return
    # A register's row needs no text, and a summary may be all that a short Record has to say.
    if context.clauses[record.id] or (context.catalog.traits_of(record).is_strict and not record.summary):
        message = "its body is empty, or only a template; write what it says, or retire it"
        yield Concern(record, "only-template", "title", message, period)


def _flawed_globs(record: Record, context: _Context) -> Iterator[Concern]:
    if record.paths and (period := _until_it_ends(record)):
        for glob in flawed_globs(record.paths):
            yield Concern(record, "path-glob", "paths", f"the glob {shorten(glob.written, 80)} {glob.flaw}", period)


def _is_template(block: Block) -> bool:
    return block.kind is BlockKind.HEADING or block.text.startswith(_TEMPLATE_HINTS) or is_placeholder(block.text)


_Check = Callable[[Record, _Context], Iterable[Concern]]
# Most urgent first. Those in _FOR_EVERY_SOURCE also run on Sources without upkeep, such as ADR folders.
_CHECKS: tuple[_Check, ...] = (
    _exception_dates,
    _last_day,
    _exception_rule,
    _exception_clause,
    _org_wide_exception,
    _binds_no_repo,
    _only_template,
    _flawed_globs,
    _uncovered_days,
    _review_dates,
    _review_undated,
    _broken_related,
    _stale_proposal,
    _stale_confirmed,
    _no_shared_facet,
    _long_chain,
    _orphan,
)
# These ask for keys that only a Bank's Records have, and go by thresholds that only a Bank can set.
_FOR_BANKS_ONLY: frozenset[_Check] = frozenset({_stale_confirmed, _orphan})
_FOR_EVERY_SOURCE: frozenset[_Check] = frozenset(
    {
        _last_day,
        _exception_clause,
        _org_wide_exception,
        _binds_no_repo,
        _only_template,
        _flawed_globs,
        _uncovered_days,
        _review_dates,
        _review_undated,
    }
)


def examine_corpus(corpus: Corpus, clauses: ClausesById, day: dt.date) -> list[Concern]:
    """Every concern on a day, private ones included."""
    drifted = [concern for drift in drifts(corpus) for concern in _drifted(drift)]
    records = [reviewed(one, corpus.reviews.get(one.id, ()), day) for one in corpus.catalog.records]
    catalog = catalog_of(records, corpus.catalog.sources.values(), (), corpus.bodies, corpus.catalog.frameworks)
    return drifted + holding_on(day, examine(catalog, clauses))


def future_reviews(corpus: Corpus, today: dt.date) -> Iterator[Concern]:
    """A concern for each review whose day has not come, be it logged or stated."""
    for record in corpus.catalog.records:
        days = [("review-log", LOG_NAME, review.day) for review in corpus.reviews.get(record.id, ())]
        for rule, holder, day in (*days, ("review-ahead", "it", record.last_confirmed)):
            if day and day > today:
                message = f"{holder} has a review on {day}, which has not come and doesn't count; correct it"
                yield Concern(record, rule, "last_confirmed", message, Period(last=day - dt.timedelta(days=1)))


def examine_edition(corpus: Corpus, edition: Edition) -> list[Concern]:
    """The concerns that may be published, of the Edition's day and later ones. The build's warnings are among them.

    Drift counts only between Records that are both published whole.
    """
    whole = {record.id: record for record in edition.catalog.records if not record.withheld}
    published = (
        drift._replace(copy=whole[drift.copy.id])
        for drift in drifts(corpus)
        if drift.copy.id in whole and (drift.original is None or drift.original.record.id in whole)
    )
    concerns = [concern for drift in published for concern in _drifted(drift)]
    concerns += [one for one in examine(edition.catalog, edition.clauses) if one.period.since(edition.day)]
    ahead = (one for one in future_reviews(corpus, edition.day) if one.record.id in whole)
    concerns += [one._replace(record=whole[one.record.id]) for one in ahead]
    # A check that has the name of a warning says the same, and in more words.
    said = {(one.record.id, one.rule) for one in concerns}
    for record, rule, message in published_warnings(corpus, edition.catalog):
        if (record.id, rule) not in said:
            concerns.append(Concern(record, rule, "title", message))
    return sorted(concerns, key=lambda one: one.rule != CREDENTIAL)


def holding_on(day: dt.date, concerns: Iterable[Concern]) -> list[Concern]:
    """Keeps the concerns that hold on a day."""
    return [one for one in concerns if one.period.first <= day <= one.period.last]


def examine(catalog: Catalog, clauses: ClausesById) -> list[Concern]:
    """The concerns of all days that need no file, only the Records and their Clauses."""
    concerns = _run(_CHECKS, catalog, clauses)
    for shared in shared_aliases(catalog.records):
        message = shared.message(other.id for other in shared.others)
        concerns.append(Concern(shared.record, "shared-alias", "aliases", message))
    for record, other in near_duplicates(catalog, _with_upkeep(catalog), clauses):
        message = f"it says nearly the same as {other.id}; merge them, or let one supersede the other"
        concerns.append(Concern(record, "near-duplicate", "title", message))
    message = "its status is unknown, so it binds nobody; state one in the file, or under statuses in the settings"
    return concerns + [Concern(one, "unknown-status", "status", message) for one in catalog.records if not one.status]


def examine_dates(catalog: Catalog) -> list[Concern]:
    """The concerns of all days about last days, lost Clauses, reviews and old Proposals. No body is read."""
    return _run((_exception_dates, _exception_clause, _review_dates, _stale_proposal), catalog, {})


def _run(checks: Iterable[_Check], catalog: Catalog, clauses: ClausesById) -> list[Concern]:
    context, kept = _Context(catalog, _chain_depths(catalog), clauses, HeldFacets(catalog)), _with_upkeep(catalog)
    in_banks = [record for record in kept if catalog.traits_of(record).is_strict]
    checked = dict.fromkeys(_FOR_EVERY_SOURCE, catalog.records) | dict.fromkeys(_FOR_BANKS_ONLY, in_banks)
    return [concern for check in checks for one in checked.get(check, kept) for concern in check(one, context)]


def _with_upkeep(catalog: Catalog) -> list[Record]:
    return [record for record in catalog.records if catalog.traits_of(record).has_upkeep]


def _drifted(drift: Drift) -> Iterator[Concern]:
    copy, key = drift.copy, "promoted_from"
    if drift.original is None:
        message = "its original has moved or is gone; correct promoted_from, or remove it if the original was deleted"
        yield Concern(copy, "original-moved", key, message)
        return
    if drift.moved_to:
        message = f"its original has moved; set promoted_from to {drift.moved_to}"
        yield Concern(copy, "original-moved", key, message)
    if drift.has_changed:
        doubt = "" if PROMOTED_HASH in copy.extra else ", unless it is this copy that was reworded"
        steps = "run" if copy.status is Status.ACCEPTED else "accept it and run"
        message = (
            f"its original, {drift.original.record.path}, changed after it was promoted{doubt}; "
            f"bring this Record up to date, and then {steps} `bankbook confirm {copy.id}`"
        )
        yield Concern(copy, "original-changed", key, message)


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
