"""What happened on which day: by git's Revisions, and where git has nothing, by the dates that Records state."""

import datetime as dt
from collections.abc import Iterator, Sequence, Set
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.history import Aspect, History, Revision
from bankbook.model.record import ONCE_ACCEPTED, RETIRED, Record, Status
from bankbook.model.scope import binds, scope_label, scopes_of
from bankbook.model.standing import ONE_DAY, Period, binding_period
from bankbook.model.timeline import joined

# Only a Revision with one of these can make a Record start or stop binding.
_TURNING = {Aspect.ADDED, Aspect.STATUS, Aspect.DATES, Aspect.REMOVED}


class Kind(StrEnum):
    """What the Changes page can be filtered by. A change may be of several kinds."""

    ADDED = "added"
    ACCEPTED = "accepted"
    STARTED = "started binding"
    REWORDED = "reworded"
    EDITED = "edited"
    RESCOPED = "rescoped"
    DATES = "dates moved"
    OWNERS = "owners changed"
    RETIRED = "retired"
    STOPPED = "stopped binding"
    MOVED = "moved"
    REMOVED = "removed"
    OTHER = "other"


class Change(NamedTuple):
    """One dated event in the life of a Record, or of a Consumer repo."""

    day: dt.date
    what: str
    kinds: tuple[Kind, ...]
    subject: str  # a Record's id, or a repo's name
    scopes: tuple[str, ...] = ()  # the Record's, before and after. Empty for a repo
    owners: tuple[str, ...] = ()
    commit: str = ""  # empty if a date brought it about
    order: int = 0  # of its commit
    has_wording: bool = False  # whether its commit left the Record there to be read
    is_logged: bool = False  # whether it is known only from git's log
    is_stated: bool = False  # whether its day is only the Record's own word
    # The scopes that the Record bound, or was going to bind, just before and just after. A Proposal has none.
    bound_before: tuple[str, ...] = ()
    bound_after: tuple[str, ...] = ()
    # If it changed hands, in small letters. Like `owners`, they may be old words.
    new_owners: frozenset[str] = frozenset()
    former_owners: frozenset[str] = frozenset()
    # For a repo: the ids of the Records that started and stopped binding it, as its Facets changed.
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()


def changes(catalog: Catalog, history: History, *, with_words: bool) -> list[Change]:
    """Every event, past and future, oldest first. Without `with_words`, none quotes an earlier Facet."""
    found = [change for record_id in history.revisions for change in changes_of(record_id, history, with_words)]
    for record in catalog.records:
        found += _stated_where_git_is_silent(record, catalog, history)
    found += (
        one for one in repo_changes(history, with_words) if with_words or catalog.facets_of(one.subject) is not None
    )
    return sorted(found, key=lambda change: (change.day, change.order))


def _stated_where_git_is_silent(record: Record, catalog: Catalog, history: History) -> list[Change]:
    """A Record's own dates, for the time before its first Revision or before the detail starts."""
    revisions = history.revisions.get(record.id)
    if not revisions:
        return list(_stated(record, catalog))
    found = []
    if Aspect.EARLIEST in revisions[0].changes:
        found += [one for one in _stated(record, catalog) if one.day <= revisions[0].day]
    if revisions[0].day < history.detail_since:
        found += [one for one in _bounds(record) if _first_day_of_effect(one) < history.detail_since]
    return list(dict.fromkeys(found))


def _first_day_of_effect(bound: Change) -> dt.date:
    is_a_last_day = Kind.STOPPED in bound.kinds and bound.day < dt.date.max
    return bound.day + ONE_DAY if is_a_last_day else bound.day


def first_and_last_days(catalog: Catalog) -> list[Change]:
    """The first and last days that accepted Records state, oldest first."""
    return sorted((one for record in catalog.records for one in _bounds(record)), key=lambda change: change.day)


def changes_of(record_id: str, history: History, with_words: bool = True) -> list[Change]:
    """One Record's events by git, oldest first: each Revision, and each day on which a date started or ended it."""
    revisions = history.revisions[record_id]
    turns = {day: turn for day, turn in _turns(record_id, history) if day >= history.detail_since}
    last_of_day = {one.day: one for one in revisions if not _TURNING.isdisjoint(one.changes)}
    found = []
    for before, revision in pairwise([revisions[0], *revisions]):
        if revision.day >= history.detail_since:
            parts = list(_parts(before.record, revision, with_words and not before.is_dropped))
        elif Aspect.UNSOUND in revision.changes:
            continue
        else:
            parts = [_PLAIN[aspect] for aspect in revision.changes]
        if last_of_day.get(revision.day) is revision and (turn := turns.pop(revision.day, None)):
            parts.append((turn, turn.value))
        if not revision.is_dropped and Aspect.EARLIEST not in revision.changes:
            what, kinds = _sentence(parts), tuple(dict.fromkeys(kind for kind, _ in parts))
            scopes, owners = _concerned(before.record, revision.record)
            has = _owners_of(revision)
            had = _owners_of(before) if Kind.OWNERS in kinds and not before.is_dropped else has
            found.append(
                Change(
                    revision.day,
                    what,
                    kinds,
                    record_id,
                    scopes,
                    owners,
                    revision.commit,
                    revision.order,
                    revision.is_present,
                    bound_before=() if Aspect.ADDED in revision.changes else _bound(before, revision.day),
                    bound_after=_bound(revision, revision.day),
                    new_owners=has - had,
                    former_owners=had - has,
                    is_logged=revision.day < history.detail_since,
                )
            )
    for day, turn in turns.items():
        standing = history.revision_on(record_id, day)
        if standing and not (standing.day == day and Aspect.EARLIEST in standing.changes):
            reason = "on its first day" if turn is Kind.STARTED else "after its last day"
            what, (scopes, owners) = _sentence([(turn, f"{turn} {reason}")]), _concerned(standing.record)
            found.append(Change(day, what, (turn,), record_id, scopes, owners, bound_before=scopes, bound_after=scopes))
    return sorted(found, key=lambda change: (change.day, change.order))


def described(before: Revision | None, revision: Revision) -> str:
    """What a Revision did, in a few words."""
    return _sentence(list(_parts((before or revision).record, revision, with_words=True)))


def repo_changes(history: History, with_words: bool = True) -> Iterator[Change]:
    """Each change to a Consumer repo's Facets, which alters what binds it though no Record changes."""
    ids_by_facet = grouped(
        history.revisions, lambda one: (facet for kept in history.revisions[one] for facet in kept.record.applies_to)
    )

    def binding_only(facets: Set[str], others: Set[str], day: dt.date) -> tuple[str, ...]:
        """The Records that bound one set of Facets on a day, and not the other."""
        ids = sorted({record_id for facet in facets - others for record_id in ids_by_facet.get(facet, ())})
        records = (one.record for record_id in ids if (one := history.revision_on(record_id, day)) and one.is_present)
        return tuple(one.id for one in records if binds(one, facets, day) and not binds(one, others, day))

    for repo, listings in history.repos.items():
        for (_, old), (day, new) in pairwise(listings):
            had, has = set(old or ()), set(new or ())
            sides = (("gained", has - had), ("lost", had - has))
            detail = " and ".join(f"{verb} {', '.join(sorted(facets))}" for verb, facets in sides if facets)
            what = "Listed again" if old is None else "Its scope changed"
            if new is None:
                what = "No longer listed"
            if with_words and detail:
                what += f": it {detail}"
            gained, lost = binding_only(has, had, day), binding_only(had, has, day)
            yield Change(day, what, (Kind.RESCOPED,), repo, gained=gained, lost=lost)


def _bound(revision: Revision, day: dt.date) -> tuple[str, ...]:
    """A Revision's scopes, if it bound them up to a day or was still to do so."""
    period = None if Aspect.REMOVED in revision.changes else binding_period(revision.record)
    return scopes_of(revision.record) if period and (day - period.last).days <= 1 else ()


def _owners_of(revision: Revision) -> frozenset[str]:
    return frozenset(map(str.casefold, revision.record.owners))


def _concerned(*records: Record) -> tuple[tuple[str, ...], tuple[str, ...]]:
    scopes = dict.fromkeys(scope for record in records for scope in scopes_of(record))
    return tuple(scopes), tuple(dict.fromkeys(owner for record in records for owner in record.owners))


def _sentence(parts: Sequence[tuple[Kind, str]]) -> str:
    words = "; ".join(words for _, words in parts)
    return words[:1].upper() + words[1:]


def _turns(record_id: str, history: History) -> Iterator[tuple[dt.date, Kind]]:
    """The days on which a Record started or stopped binding. Days when its file had errors count as the day before."""
    periods = []
    for revision, first, last in history.stays(record_id):
        period = None if Aspect.REMOVED in revision.changes else binding_period(revision.record)
        periods.append(period and period.within(Period(first, last)))
    for run in joined(filter(None, periods)):
        yield run.first, Kind.STARTED
        if run.last < dt.date.max:
            yield run.last + ONE_DAY, Kind.STOPPED


def _parts(old: Record, revision: Revision, with_words: bool) -> Iterator[tuple[Kind, str]]:
    new = revision.record
    for aspect in revision.changes:
        match aspect:
            case Aspect.ADDED:
                yield Kind.ADDED, "added" if new.status is not Status.PROPOSED else "added as a Proposal"
                if new.status is Status.ACCEPTED:
                    yield Kind.ACCEPTED, "accepted"
            case Aspect.STATUS:
                yield _KIND_OF_STATUS.get(new.status, Kind.OTHER), new.status or "its status became unclear"
            case Aspect.SCOPE if set(old.applies_to) == set(new.applies_to):
                other = "another part of its rule" if set(old.rule_ids) == set(new.rule_ids) else "another rule"
                yield Kind.RESCOPED, f"rescoped to {other if new.clauses or not old.clauses else 'a whole rule'}"
            case Aspect.SCOPE if with_words:
                yield Kind.RESCOPED, f"rescoped from {scope_label(old)} to {scope_label(new)}"
            case Aspect.DATES:
                yield from _moved_day("first day", old.effective_from, new.effective_from)
                yield from _moved_day("last day", old.effective_to, new.effective_to)
            case Aspect.DETAILS if new.last_confirmed and new.last_confirmed != old.last_confirmed:
                yield Kind.OTHER, "confirmed"
            case _:
                yield _PLAIN[aspect]


_KIND_OF_STATUS: dict[Status | None, Kind] = {Status.ACCEPTED: Kind.ACCEPTED, **dict.fromkeys(RETIRED, Kind.RETIRED)}
_PLAIN = {
    Aspect.ADDED: (Kind.ADDED, "added"),
    Aspect.EARLIEST: (Kind.OTHER, "the earliest that this clone has"),
    Aspect.SCOPE: (Kind.RESCOPED, "rescoped"),
    Aspect.TEXT: (Kind.REWORDED, "reworded"),
    Aspect.EDITED: (Kind.EDITED, "edited"),
    Aspect.OWNERS: (Kind.OWNERS, "owners changed"),
    Aspect.MOVED: (Kind.MOVED, "file moved"),
    Aspect.DETAILS: (Kind.OTHER, "details changed"),
    Aspect.UNSOUND: (Kind.OTHER, "couldn't be read, for errors"),
    Aspect.MENDED: (Kind.OTHER, "errors mended"),
    Aspect.REMOVED: (Kind.REMOVED, "removed"),
}


def _moved_day(name: str, old: dt.date | None, new: dt.date | None) -> Iterator[tuple[Kind, str]]:
    if old and new and old != new:
        yield Kind.DATES, f"{name} moved from {old} to {new}"
    elif old != new:
        yield Kind.DATES, f"{name} set to {new}" if new else f"{name} of {old} dropped"


def _stated_change(record: Record, day: dt.date, what: str, kind: Kind) -> Change:
    scopes, owners = _concerned(record)
    bound = scopes if kind is not Kind.ADDED and record.status in ONCE_ACCEPTED else ()
    return Change(day, what, (kind,), record.id, scopes, owners, is_stated=True, bound_before=bound, bound_after=bound)


def _bounds(record: Record) -> Iterator[Change]:
    if record.status is Status.ACCEPTED and record.effective_from:
        yield _stated_change(record, record.effective_from, "First day", Kind.STARTED)
    if record.status is Status.ACCEPTED and record.effective_to:
        yield _stated_change(record, record.effective_to, "Last day", Kind.STOPPED)


def _stated(record: Record, catalog: Catalog) -> Iterator[Change]:
    if record.date and record.status is Status.ACCEPTED:
        yield _stated_change(record, record.date, "Accepted", Kind.ACCEPTED)
    elif record.date:
        what = "Proposed" if record.status is Status.PROPOSED else "Written"
        yield _stated_change(record, record.date, what, Kind.ADDED)
    yield from _bounds(record)
    if record.status is Status.SUPERSEDED and (successor := catalog.successor(record)) and successor.date:
        yield _stated_change(record, successor.date, "Superseded", Kind.RETIRED)
    elif record.status in RETIRED and (days := list(filter(None, (record.date, record.last_confirmed)))):
        # No key holds the day on which a Record was retired, so its latest date is only a bound.
        yield _stated_change(record, max(days), f"{record.status.capitalize()} on or after this day", Kind.RETIRED)
