"""What a reviewer must know of each Exception that a change proposes, accepts, widens or extends."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from bankbook.corpus.edition_filter import edition_of
from bankbook.corpus.history.aspects import has_same_words
from bankbook.corpus.load import Corpus
from bankbook.model.catalog import Catalog, grouped
from bankbook.model.edition import Edition
from bankbook.model.history import History
from bankbook.model.record import Record, RecordType, Status
from bankbook.model.scope import clause_ids, extent_of, in_scope, may_excuse_more, scopes_are_apart, scopes_of
from bankbook.model.standing import Period, binding_period, why_not_in_force
from bankbook.model.terms import Term, terms_of
from bankbook.model.timeline import Timeline, joined
from bankbook.text.clause_text import words_of
from bankbook.text.exception_terms import EXCUSES_NO_FINDING, limits_of
from bankbook.text.reasons import reason_of
from bankbook.text.words import bare, counted, first_few, shorten

_MOST_LISTED, _LONGEST_TEXT = 15, 1_000


@dataclass(frozen=True)
class EarlierTerm:
    """A Term of the same rule for an overlapping scope, through today at most."""

    id: str
    first_day: dt.date
    last_day: dt.date
    days: int
    ended_by: str | None
    approved_by: tuple[str, ...]


@dataclass(frozen=True)
class Grant:
    """One Exception to review, as `diff --format json` gives it."""

    change: str
    id: str
    title: str
    rules: list[dict[str, Sequence[str]]]  # each with its id, title and owners
    extent: str
    clauses: list[str]
    limits: list[str]
    facets: tuple[str, ...]
    org_wide: bool
    repos: list[str]
    first_day: dt.date | None
    last_day: dt.date | None
    days_to_come: int | None
    permanent: bool
    reason: str
    way_back: str
    notes: list[str]  # on what it ends, and on why it may relieve nobody
    earlier_terms: list[EarlierTerm]
    earlier_days: int


def grants(before: Corpus, after: Corpus, starting: Set[str], day: dt.date, past: Callable[[], History]) -> list[Grant]:
    """Describes them, with the widest first. `starting` has the ids of those that reach more readers or days."""
    exceptions = (one for one in after.catalog.records if one.type is RecordType.EXCEPTION)
    changes = {one.id: change for one in exceptions if (change := _change(one, before, after, starting, day))}
    if not changes:
        return []
    # Under `accepted_only` no portal has a Proposal, but its reviewer must see it.
    restrictions = replace(after.restrictions, unpublished_ids=after.restrictions.unpublished_ids - changes.keys())
    edition, history = edition_of(replace(after, restrictions=restrictions), day), past()
    timeline = Timeline(history)
    terms = (term for one in history.revisions for term in terms_of(timeline, one) if term.days.first <= day)
    # A row that has since been deleted may have been all that gave its repo a Facet.
    held = [(term, _repos_of(term.approval.record, history.consumers_on(term.days.first))) for term in terms]
    by_rule = grouped(sorted(held, key=lambda pair: pair[0].days), lambda pair: pair[0].approval.record.rule_ids)
    found = []
    for record in (edition.catalog.by_id[one] for one in changes):
        repos = _repos_of(record, edition.catalog.consumers)
        earlier = [
            _earlier_term(term, day, restrictions.withheld_ids)
            for rule_id in record.rule_ids
            for term, its_repos in by_rule.get(rule_id, ())
            if its_repos & repos or not scopes_are_apart(record, term.approval.record)
        ]
        found.append(_grant(changes[record.id], record, list(dict.fromkeys(earlier)), before.catalog, edition))
    return sorted(found, key=lambda one: (not one.org_wide, not one.permanent))


def _change(now: Record, before: Corpus, after: Corpus, starting: Set[str], day: dt.date) -> str | None:
    was, period = before.catalog.by_id.get(now.id), binding_period(now)
    if now.status is Status.PROPOSED:
        return None if was == now and has_same_words(before.bodies[now.id], after.bodies[now.id]) else "proposes"
    if not (period and period.since(day)):
        return None
    if not was or was.status is not Status.ACCEPTED:
        return "accepts"
    if period.last > (was.effective_to or dt.date.max):
        return "extends"
    has_more_clauses = was.clauses and not (now.clauses and set(clause_ids(now)) <= set(clause_ids(was)))
    has_more_rules = set(now.rule_ids) - set(was.rule_ids)
    return "widens" if now.id in starting or has_more_clauses or has_more_rules or may_excuse_more(now, was) else None


def _repos_of(record: Record, consumers: Mapping[str, Sequence[str]]) -> set[str]:
    return {repo for repo, facets in consumers.items() if in_scope(record, set(facets))}


def _grant(change: str, record: Record, terms: list[EarlierTerm], before: Catalog, edition: Edition) -> Grant:
    rules, own = edition.catalog.rules_of(record), edition.clauses[record.id]
    covered = (one for rule in rules for one in edition.clauses[rule.id] if one.id in clause_ids(record, rule))
    left = Period(record.effective_from or edition.day, record.effective_to or dt.date.max).since(edition.day)
    keys = [f"{key} {', '.join(values)}" for key in ("paths", "checks") if (values := getattr(record, key))]
    if record.checks_left_out:
        keys.append(EXCUSES_NO_FINDING)
    return Grant(
        change=change,
        id=record.id,
        title=record.title,
        rules=[{"id": rule.id, "title": rule.title, "owners": rule.owners} for rule in rules],
        extent=extent_of(record) or "the whole rule",
        clauses=list(map(words_of, covered)),
        limits=[*keys, *limits_of(record, edition)],
        facets=scopes_of(record),
        org_wide=not record.applies_to,
        repos=sorted(_repos_of(record, edition.catalog.consumers)),
        first_day=record.effective_from,
        last_day=record.effective_to,
        days_to_come=(left.length if left else 0) if record.effective_to else None,
        permanent=not record.effective_to,
        reason=reason_of(record, own),
        way_back=" ".join(words_of(one) for one in own if any(bare(above.text) == "way back" for above in one.above)),
        notes=list(_notes(record, before, edition)),
        earlier_terms=terms,
        earlier_days=sum(run.length for run in joined([Period(one.first_day, one.last_day) for one in terms])),
    )


def _notes(record: Record, before: Catalog, edition: Edition) -> Iterator[str]:
    catalog = edition.catalog
    repos = _repos_of(record, catalog.consumers)
    for old in filter(None, map(catalog.by_id.get, record.renewed_ids)):
        state = why_not_in_force(replace(old, status=before.by_id.get(old.id, old).status), edition.day)
        verb = "Ends" if catalog.traits_of(old).is_strict else "Renews a row, which only its register can close"
        yield f"{verb}: {old.title} ({first_few(old.aliases, 1) or old.id}), which {state or 'is in force'}"
        if old.withheld:
            yield f"WARNING: {old.id} is withheld, so any paths, checks and conditions of it were not carried over"
    for rule in catalog.rules_of(record):
        if state := why_not_in_force(rule, edition.day):
            yield f"WARNING: the rule {rule.id} is not in force: it {state}"
        if scopes_are_apart(record, rule) and repos.isdisjoint(_repos_of(rule, catalog.consumers)):
            yield f"WARNING: the rule {rule.id} doesn't bind this scope, but only {first_few(rule.applies_to, 5)}"


def _earlier_term(term: Term, day: dt.date, withheld: Set[str]) -> EarlierTerm:
    record, run = term.approval.record, Period(term.days.first, min(day, term.days.last))
    approvers = () if record.id in withheld else record.approvers
    return EarlierTerm(record.id, run.first, run.last, run.length, term.ending_by(day), approvers)


def grant_lines(grant: Grant, escaped: Callable[[str], str]) -> Iterator[str]:
    """A Grant as a nested list of a bounded size. Every line starts with our own words, so that none is markup."""

    def line(depth: int, text: str) -> str:
        return f"{'  ' * depth}- {escaped(shorten(' '.join(text.split()), _LONGEST_TEXT))}"

    yield line(0, f"{grant.change.capitalize()} {grant.id}: {grant.title}")
    for rule in grant.rules[:_MOST_LISTED]:
        yield line(1, f"Rule: {rule['title']} ({rule['id']}), owned by {', '.join(rule['owners']) or 'nobody named'}")
    yield from (line(1, note) for note in grant.notes[:_MOST_LISTED])
    yield line(1, f"Relieves of: {grant.extent if grant.rules else 'nothing, since it names no published rule'}")
    yield from (line(2, f"“{words}”") for words in grant.clauses[:_MOST_LISTED])
    if grant.clauses[_MOST_LISTED:]:
        yield line(2, f"and {counted(len(grant.clauses) - _MOST_LISTED, 'more Clause')}")
    yield from (line(1, f"Limit: {limit}") for limit in grant.limits[:_MOST_LISTED])
    scope = "ORG-WIDE, THE WHOLE ORGANISATION" if grant.org_wide else first_few(grant.facets, _MOST_LISTED)
    yield line(1, f"For: {scope}, which reaches {first_few(grant.repos, _MOST_LISTED) or 'no listed repo'}")
    end = "PERMANENT, WITH NO LAST DAY"
    if grant.days_to_come is not None:
        end = f"through {grant.last_day}, {counted(grant.days_to_come, 'day')} to come"
    yield line(1, f"Days: from {grant.first_day or 'its acceptance'}, {end}")
    yield line(1, f"Reason: {grant.reason or 'none is given, or it is withheld'}")
    yield line(1, f"Way back: {grant.way_back or 'none is given, or it is withheld'}")
    terms = grant.earlier_terms
    total = f"{len(terms):,}, {counted(grant.earlier_days, 'day')} in all" if terms else "none found"
    yield line(1, f"Earlier Terms: {total}" + (f"; the last {_MOST_LISTED} follow" if terms[_MOST_LISTED:] else ""))
    for term in terms[-_MOST_LISTED:]:
        days = f"{term.first_day} through {term.last_day} ({counted(term.days, 'day')}), {term.id}"
        ending = f"ended by {term.ended_by}" if term.ended_by else "still running"
        yield line(2, f"{days}; approved by {', '.join(term.approved_by) or 'nobody named'}; {ending}")
