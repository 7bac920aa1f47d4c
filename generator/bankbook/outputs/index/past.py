"""The index of a past day, and a Record's history, from an index that has one."""

import datetime as dt
from functools import partial
from typing import Any

from bankbook.model.changes import described
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.history import ALL_HISTORY, History, HistoryRequest, Revision
from bankbook.model.record import Record, alias_key
from bankbook.outputs.index.queries import find
from bankbook.outputs.index.reader import Index, in_memory
from bankbook.outputs.index.search_index import analyse_records


def index_at(index: Index, day: dt.date, today: dt.date) -> Index:
    """The Records as git had them at the end of a day. Raises BankbookError if history doesn't reach it."""
    if day > today:
        raise UsageError(f"{day} has not come yet, so it has no history; judge today's Records on it with --as-of")
    history = index.history(HistoryRequest(day=day))
    if index.latest_past is None or index.latest_past[:2] != (day, history):
        catalog, clauses = history.on(day)
        past = in_memory(catalog, clauses, index.site, partial(analyse_records, catalog.records, clauses))
        past.built_for, past.past_notes = index.built_for, history.notes_on(day)
        past.explain_absence = partial(_explain_absence, index, history, day)
        if index.built_for and index.built_for <= str(day):
            past.past_notes.append(f"The site was built for {index.built_for}, and knows of no later commit.")
        index.latest_past = day, history, past
    return index.latest_past[2]


def history_of_record(index: Index, wanted: str) -> tuple[str, History]:
    """The id of the Record that has a name or once had it, and a History with its Revisions. Raises BankbookError."""
    try:
        request = HistoryRequest(record_id=find(index, wanted).id)
    except BankbookError:
        request = ALL_HISTORY
    history = index.history(request)
    return _id_in(index, history, wanted), history


def revision_as_json(revision: Revision, before: Revision | None) -> dict[str, Any]:
    """Gives a Revision as `history --json` prints it."""
    record = revision.record
    return {
        "id": record.id,
        "day": str(revision.day),
        "commit": revision.commit,
        "committer": revision.committer or None,
        "path": record.path,
        "file": revision.file,
        "status": record.status and record.status.value,
        "title": record.title,
        "applies_to": list(record.applies_to),
        "effective_from": record.effective_from and str(record.effective_from),
        "effective_to": record.effective_to and str(record.effective_to),
        "changes": [aspect.value for aspect in revision.changes],
        "what": described(before, revision),
    }


def _id_in(index: Index, history: History, wanted: str) -> str:
    name = wanted.strip()
    if name in history.revisions:
        return name
    try:
        found = find(index, wanted)
    except BankbookError:
        # An id or an alias that only a removed Record had.
        had_alias = (one.record for all_its in history.revisions.values() for one in all_its)
        ids = {one.id for one in had_alias if alias_key(name) in map(alias_key, one.aliases)}
        if record_id := history.earlier_ids.get(name) or (ids.pop() if len(ids) == 1 else None):
            return record_id
        raise
    if not isinstance(found, Record):
        raise BankbookError(f"{found.id} is a Memory, and only Records have a history")
    return found.id


def _explain_absence(index: Index, history: History, day: dt.date, wanted: str) -> str:
    """Today's id of what a past day's Records don't know by that name. Raises BankbookError if it wasn't there."""
    record_id = _id_in(index, history, wanted)
    revision = history.revision_on(record_id, day)
    if revision and revision.is_present:
        return record_id
    why = f"on {revision.day}: {described(None, revision).lower()}" if revision else "it was not in git yet"
    raise BankbookError(
        f"there was no Record {record_id} on {day} ({why}); `bankbook history {record_id}` lists its days"
    )
