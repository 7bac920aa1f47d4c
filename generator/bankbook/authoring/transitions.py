"""What accept, reject, deprecate, confirm, supersede and renew do to a Bank's Records, and when they refuse."""

import datetime as dt
from collections.abc import Callable, Sequence

from bankbook.authoring.change_set import ChangeSet, RefusedError
from bankbook.authoring.review_entry import review_entry
from bankbook.corpus.clause_names import fault_in_names
from bankbook.corpus.drift import drifts
from bankbook.corpus.required import RENEWED_ON, required_by_settings, term_start
from bankbook.corpus.review_log import log_files
from bankbook.model.record import (
    APPROVED_BY,
    REJECTED_BY,
    REJECTED_ON,
    REJECTION_REASON,
    RENEWS,
    REQUESTED_BY,
    RETIRED,
    Record,
    RecordType,
    Relation,
    Status,
)
from bankbook.model.reviews import CONFIRMED_BY, Review, is_met_by, reviewed
from bankbook.model.scope import extent_of, may_excuse_more, relieves_nothing, why_no_relief
from bankbook.model.standing import Period, binding_period, why_not_in_force
from bankbook.sources.adr.originals import PROMOTED_HASH, fingerprint
from bankbook.text.placeholders import names_nobody
from bankbook.text.printable import one_line

_MOST_LISTED = 10


def accept(
    changes: ChangeSet,
    name: str,
    day: dt.date,
    approvers: Sequence[str] = (),
    *,
    org_wide: bool = False,
    permanent: bool = False,
) -> None:
    """Accepts a Proposal, and retires what it supersedes.

    `org_wide` and `permanent` say that an Exception is meant to have no scope, or no last day.
    """
    record = changes.find(name)
    if record.status in RETIRED:
        raise RefusedError(f"{_state(record)}, and only a Proposal can be accepted; write one with `bankbook new`")
    if record.status is Status.PROPOSED:
        if record.type is RecordType.EXCEPTION:
            _check_bounds(record, org_wide=org_wide, permanent=permanent)
            _check_clauses(changes, changes.corpus.catalog.by_id[record.id])
        changes.set(record, status=Status.ACCEPTED, date=day)
        # Without a last_confirmed, the date already says when it was last looked at.
        if record.last_confirmed:
            _set_confirmed(changes, record, day)
    _set_approvers(changes, record, approvers)
    record = changes.current(record.id)
    catalog = changes.corpus.catalog
    # The Catalog's list also holds the document that it was promoted from.
    rows = [link.target for link in record.related if link.name == RENEWS]
    for old in filter(None, map(catalog.by_id.get, (*catalog.by_id[record.id].supersedes, *rows))):
        if _is_retired_for(old, record):
            continue
        if catalog.traits_of(old).is_strict and old.id not in rows:
            _retire_for(changes, changes.current(old.id), record, day)
        elif old.type is RecordType.EXCEPTION:
            place = f"{changes.file_of(old)}:{changes.corpus.entries[old.id].first_line}"
            changes.notes.append(f"The row that it renews is not ended by this; close it at {place}.")
        elif old.status not in RETIRED:
            _check_no_gap(old, record, day)
            changes.notes.append(f"It supersedes {changes.file_of(old)}, which needs no edit.")
            _note_exceptions_without_rule(changes, old, day, copy=record if record.promoted_from else None)
    _note_standing(changes, record, day)


def reject(changes: ChangeSet, name: str, day: dt.date, reason: Callable[[], str], people: Sequence[str] = ()) -> None:
    """Rejects a Proposal, and leaves what it would supersede alone. `reason` is asked only if it is needed."""
    record = changes.find(name)
    if record.status is Status.REJECTED and record.rejection_reason:
        return
    if record.status not in (Status.PROPOSED, Status.REJECTED):
        fix = "; to end it, use `bankbook deprecate`" if record.status is Status.ACCEPTED else ""
        raise RefusedError(f"{_state(record)}, and only a Proposal can be rejected{fix}")
    names, why = _people(people, "--by"), one_line(reason())
    if not why:
        changes.notes.append("Nobody will know why; to keep a reason in it, run this again with --reason TEXT.")
    if record.status is Status.REJECTED:
        changes.set(record, **{REJECTION_REASON: why})
        return
    # ltm takes a link from anything but a Proposal for half of a supersession.
    related = (*record.related, *(Relation("would_supersede", old) for old in record.supersedes))
    changes.set(record, status=Status.REJECTED, supersedes=(), related=related, **{REJECTION_REASON: why})
    changes.set_if_room(record, **{REJECTED_BY: names, REJECTED_ON: day})
    if why and REJECTED_ON not in changes.values_of(record):
        changes.set(record, **{REJECTION_REASON: f"{why} ({', '.join([*names, str(day)])})"})


def deprecate(changes: ChangeSet, name: str, day: dt.date) -> None:
    """Retires an accepted Record that nothing replaces."""
    record = changes.find(name)
    if record.status is Status.PROPOSED:
        raise RefusedError(f"{record.id} is only proposed, so it binds nobody; run `bankbook reject {record.id}`")
    if record.status not in (Status.ACCEPTED, Status.DEPRECATED):
        raise RefusedError(f"{_state(record)}, so it is retired already")
    changes.set(record, status=Status.DEPRECATED)
    _note_exceptions_without_rule(changes, record, day)


def confirm(
    changes: ChangeSet, name: str, day: dt.date, review_by: dt.date | None = None, reviewers: Sequence[str] = ()
) -> None:
    """Records that a Record was checked today: in its file if that is in a local Bank, and otherwise in the log."""
    if review_by and review_by < day:
        raise RefusedError(f"{review_by} is past; give the day of the next review")
    review = Review(day, _people(reviewers, "--by"), review_by)
    record = changes.named(name)
    if changes.is_someone_elses(record):
        _log_review(changes, record, review)
    else:
        _confirm_in_bank(changes, _accepted(changes.find(name), "confirmed"), review)


def _log_review(changes: ChangeSet, record: Record, review: Review) -> None:
    if record.status not in (Status.ACCEPTED, None):
        raise RefusedError(f"{_state(record)}, so it can't be confirmed; change that in {changes.file_of(record)}")
    if review.next_review == review.day:
        raise RefusedError(f"{review.day} is today; give the day of the next review")
    files = log_files(changes.project)
    if not files:
        raise RefusedError("its review would be logged beside the settings, and there are none; run `bankbook init`")
    logged = changes.corpus.reviews.get(record.id, [])
    if review not in logged:
        changes.review_entries.append(review_entry(files[0], record, review))
    _note_next_review(changes, reviewed(record, [*logged, review], review.day), review.day)
    _note_standing(changes, record, review.day)


def _note_next_review(changes: ChangeSet, record: Record, day: dt.date) -> None:
    if record.review_by is None:
        changes.notes.append("It doesn't say how often it is reviewed; set the next review with --review-by DATE.")
    elif record.review_by < day:
        changes.notes.append(f"Its review was due by {record.review_by}; set the next one with --review-by DATE.")
    else:
        changes.notes.append(f"Its next review is due by {record.review_by}.")


def _set_confirmed(changes: ChangeSet, record: Record, day: dt.date, reviewers: tuple[str, ...] = ()) -> None:
    """Sets the day and the names together, so that nobody is credited with a later review than their own."""
    last = record.last_confirmed
    if last is None or last < day or (last == day and reviewers):
        changes.set(record, last_confirmed=day, **{CONFIRMED_BY: reviewers})


def _confirm_in_bank(changes: ChangeSet, record: Record, review: Review) -> None:
    """Writes a review into a Record's file. If it was promoted, it counts as checked against its original too."""
    day, due = review.day, record.review_by
    _set_confirmed(changes, record, day, review.reviewers)
    if review.next_review:
        changes.set(record, review_by=review.next_review)
    elif due and record.review_months and is_met_by(due, day):
        changes.set(record, review_by=reviewed(record, [review], day).review_by or due)
    elif record.review_months or (due and due < day):
        _note_next_review(changes, reviewed(changes.current(record.id), (), day), day)
    drift = next((one for one in drifts(changes.corpus) if one.copy.id == record.id), None)
    if drift and drift.original and drift.has_changed:
        changes.set(record, **{PROMOTED_HASH: fingerprint(drift.original)})
        changes.notes.append(f"Its original, {drift.original.shown}, had changed. That change now counts as seen.")
    _note_standing(changes, record, day)


def supersede(changes: ChangeSet, old_name: str, new_name: str, day: dt.date) -> None:
    """Retires one Record in favour of an accepted one, and writes that on both."""
    new, old = changes.find(new_name), changes.find(old_name)
    if old.id == new.id:
        raise RefusedError(f"{old.id} can't supersede itself; name the old Record, and then the new one")
    if not _is_retired_for(old, new):
        _check_successor(old, new)
        _retire_for(changes, old, new, day)
    changes.set(new, supersedes=tuple(dict.fromkeys((*new.supersedes, old.id))))


def renew(changes: ChangeSet, name: str, until: dt.date, day: dt.date, approvers: Sequence[str] = ()) -> None:
    """Moves an accepted Record's last day later. If `require` limits the term, a new one may start today."""
    record = _accepted(changes.find(name), "renewed")
    last = record.effective_to
    if last is None and record.type is not RecordType.EXCEPTION:
        raise RefusedError(f"{record.id} has no last day, so it needs no renewal; `bankbook confirm` records a review")
    if until < day:
        raise RefusedError(f"{until} is past; give a last day from {day} on")
    if last and until < last:
        raise RefusedError(
            f"{record.id} runs until {last} already; give a later day, or end it now with `bankbook deprecate`"
        )
    if last and until > last and record.approvers and not approvers:
        raise RefusedError(
            f"{', '.join(record.approvers)} approved {record.id} only through {last}; "
            "say who approved the new term, with --approved-by NAME"
        )
    changes.set(record, effective_to=until)
    _set_approvers(changes, record, approvers)
    required = required_by_settings(changes.project).get(record.type)
    start = term_start(record)
    longest = required.max_days if required else None
    if longest and start and start < day and Period(start, until).length > longest:
        changes.set(record, **{RENEWED_ON: day})
    if changes.edits and (record.last_confirmed or dt.date.min) < day:
        changes.set_if_room(record, last_confirmed=day, **{CONFIRMED_BY: ()})
    if last and (day - last).days > 1:
        changes.notes.append(f"It had expired after {last}. The days between stay a lapse.")
    _note_standing(changes, changes.current(record.id), day)


def _state(record: Record) -> str:
    return f"{record.id} is {record.status}" + (f" by {record.superseded_by}" if record.superseded_by else "")


def _accepted(record: Record, done: str) -> Record:
    if record.status is Status.PROPOSED:
        raise RefusedError(f"{record.id} is only proposed, so it can't be {done}; run `bankbook accept {record.id}`")
    if record.status in RETIRED:
        raise RefusedError(f"{_state(record)}, so it can't be {done}; write a new Record with `bankbook new`")
    return record


def _check_bounds(exception: Record, *, org_wide: bool, permanent: bool) -> None:
    """Refuses an Exception without a scope or a last day, unless that is said to be meant."""
    faults = []
    if not (exception.applies_to or org_wide):
        faults.append("it has no applies_to, so it would relieve the whole organisation; add one, or give --org-wide")
    if not (exception.effective_to or permanent):
        faults.append("it has no effective_to, so it would never end; add one, or give --permanent")
    if faults:
        raise RefusedError(f"{exception.id} is an Exception, and " + ". Also, ".join(faults))


def _check_clauses(changes: ChangeSet, exception: Record) -> None:
    rules = changes.corpus.clauses_for(exception) if exception.clauses else []
    if rules and (fault := fault_in_names(exception, rules)):
        raise RefusedError(f"in {changes.file_of(exception)}, {fault}")


def _set_approvers(changes: ChangeSet, record: Record, approvers: Sequence[str]) -> None:
    if approvers:
        changes.set(record, **{APPROVED_BY: _people(approvers, "--approved-by")})
    requesters = {name.casefold() for name in record.extra.get(REQUESTED_BY, ())}
    if any(name.casefold().removeprefix("@").removeprefix("person:") in requesters for name in approvers):
        changes.notes.append("Its approver is also the one who asked for it; have someone else approve it.")


def _people(names: Sequence[str], option: str) -> tuple[str, ...]:
    if any(map(names_nobody, names)):
        raise RefusedError(f"{option} names nobody; give a person or a team")
    return tuple(dict.fromkeys(map(one_line, names)))


def _is_retired_for(old: Record, new: Record) -> bool:
    return old.status is Status.SUPERSEDED and old.superseded_by == new.id


def _check_successor(old: Record, new: Record) -> None:
    if new.status is Status.PROPOSED:
        raise RefusedError(
            f"{new.id} is only proposed, so nothing would be in force; run `bankbook accept {new.id}` first"
        )
    if new.status in RETIRED:
        raise RefusedError(f"{_state(new)}, so it can't replace another Record; name one that is accepted")
    if old.source != new.source:
        raise RefusedError(
            f"{old.id} and {new.id} are in two Banks, and ltm reads each Bank alone; "
            f"run `bankbook deprecate {old.id}` instead"
        )


def _retire_for(changes: ChangeSet, old: Record, new: Record, day: dt.date) -> None:
    """Writes the old Record's side of a supersession. Shared Facets and loops are left to validation."""
    if old.superseded_by not in (None, new.id):
        raise RefusedError(f"{_state(old)} already; let {new.id} supersede that Record instead")
    if old.status in (Status.PROPOSED, Status.REJECTED):
        # `accepted_only` takes a superseded Record for one that was once accepted, and would publish it.
        raise RefusedError(f"{_state(old)} and never bound anyone, so {new.id} can't supersede it; leave the two apart")
    if (old.type is RecordType.EXCEPTION) != (new.type is RecordType.EXCEPTION):
        raise RefusedError(
            f"an Exception supersedes, and is superseded by, only another Exception, but the type of {old.id} is "
            f"{old.type} and that of {new.id} is {new.type}; to end {old.id}, use `bankbook deprecate`"
        )
    _check_no_gap(old, new, day)
    if old.status is Status.DEPRECATED:
        changes.notes.append(f"{old.id} had been deprecated. It is now superseded, and {new.id} takes its place.")
    changes.set(old, status=Status.SUPERSEDED, superseded_by=new.id)
    for record in (old, new):
        changes.set(record, id=record.id)  # one that is derived from its path would break the link when it moves
    lost = [one for one in old.applies_to or ["the rest"] if one not in new.applies_to]
    if new.applies_to and lost:
        changes.notes.append(f"{new.id} applies only to {', '.join(new.applies_to)}, and not to {', '.join(lost)}.")
    if old.clauses and not new.clauses:
        changes.notes.append(f"{old.id} was only for some Clauses, but {new.id} relieves of its whole rule.")
    if old.type is RecordType.EXCEPTION and may_excuse_more(new, old):
        changes.notes.append(f"{new.id} has other paths or checks than {old.id}, and may excuse more findings.")
    _note_exceptions_without_rule(changes, old, day)


def _check_no_gap(old: Record, new: Record, day: dt.date) -> None:
    """Refuses a successor that is not ready to take over, since a superseded Record stops binding at once."""
    period = binding_period(old)
    remaining = period.since(day) if period else None
    if remaining and new.effective_from and new.effective_from > remaining.first:
        raise RefusedError(
            f"{new.id} starts on {new.effective_from}, but {old.id} would stop binding today, and nothing would be in "
            f"force until then; run this again on that day, or move the effective_from of {new.id}"
        )
    if remaining and new.effective_to and new.effective_to < remaining.first:
        raise RefusedError(
            f"{new.id} ends on {new.effective_to}, so nothing would be in force in place of {old.id}; "
            f"give it a later last day, or end {old.id} with `bankbook deprecate`"
        )


def _note_exceptions_without_rule(changes: ChangeSet, rule: Record, day: dt.date, copy: Record | None = None) -> None:
    """Lists the Exceptions that lose their rule when it is retired. Moving one to a successor takes a new approval.

    A register's row finds its rule by name, so it does move to a promoted `copy` that has kept the name.
    """
    granted = changes.corpus.catalog.exceptions_to(rule.id)
    stranded = [one for one in granted if one.status not in RETIRED and (one.effective_to or day) >= day]
    rows = [one for one in stranded if not changes.corpus.catalog.traits_of(one).is_strict]
    if copy and rows:
        stranded = [one for one in stranded if one not in rows]
        changes.notes.append(
            f"A register's row that names {rule.id} by an alias or title that {copy.id} shares now relieves of "
            f"{copy.id} instead. One that names it in another way relieves nobody; `bankbook doctor` lists those."
        )
    if stranded:
        changes.notes += [
            f"These Exceptions name {rule.id}, which is retired, so they no longer relieve anyone of it. "
            "Deprecate each, or point it at a rule in force:",
            *(f"  {one.id}  {changes.file_of(one)}" for one in stranded[:_MOST_LISTED]),
        ]
    if len(stranded) > _MOST_LISTED:
        changes.notes.append(f"  and {len(stranded) - _MOST_LISTED:,} more, which `bankbook doctor` lists.")


def _note_standing(changes: ChangeSet, record: Record, day: dt.date) -> None:
    """Adds a note if an accepted Record is not in force, or is an Exception that relieves nobody or everybody."""
    if reason := why_not_in_force(record, day):
        changes.notes.append(f"It is not in force today: it {reason}.")
    catalog = changes.corpus.catalog
    found = catalog.by_id[record.id]  # with its Clauses
    if record.type is RecordType.EXCEPTION and relieves_nothing(catalog, found, day):
        changes.notes.append(f"It relieves nothing today, since {why_no_relief(catalog, found)}.")
    elif found.clauses:
        changes.notes.append(f"It is only for {extent_of(found)}.")
    if record.type is RecordType.EXCEPTION and not record.applies_to:
        changes.notes.append("It has no Facets, so it relieves the whole organisation.")
