"""claude-mem: its database, and its export, which holds the same rows."""

import re
from collections.abc import Iterable
from typing import Any

from bankbook.sources.memory.draft import Draft, StoreContents, StoreRow, path_in_project, time_of
from bankbook.sources.memory.store import Store

_SHARED = "id memory_session_id sdk_session_id project merged_into_project created_at created_at_epoch files_read"
_OBSERVATION = f"{_SHARED} type title subtitle narrative text facts concepts files_modified"
_SUMMARY_PARTS = ("investigated", "learned", "completed", "next_steps", "notes")
_SUMMARY = f"{_SHARED} request files_edited {' '.join(_SUMMARY_PARTS)}"
_RESTRICTED = {"sensitive", "security_alert", "security_note"}
# claude-mem has no importance of its own.
_IMPORTANCE = {"decision": 0.8, "bugfix": 0.6, "summary": 0.4}


def recognises(store: Store) -> bool:
    """Whether the store is claude-mem's database or its JSON export."""
    if store.database:
        return {"sdk_sessions", "observations"} <= store.database.tables
    return (
        isinstance(store.json, dict) and "exportedAt" in store.json and isinstance(store.json.get("observations"), list)
    )


def read(store: Store, contents: StoreContents) -> None:
    """Takes observations and session summaries, and counts the prompts that it leaves."""
    if database := store.database:
        _read_rows(database.rows("observations", _OBSERVATION), database.rows("session_summaries", _SUMMARY), contents)
        contents.withhold("prompts", database.count("user_prompts"))
        contents.withhold("queued tool traffic", database.count("pending_messages"))
        return
    lists = {key: value for key, value in store.json.items() if isinstance(value, list)}
    _read_rows(lists["observations"], lists.get("summaries", []), contents)
    contents.withhold("prompts", len(lists.get("prompts", [])))
    if store.json.get("query"):
        contents.notes.append("This export is the result of a search, so it may hold only a part of the store.")


def _read_rows(observations: Iterable[Any], summaries: Iterable[Any], contents: StoreContents) -> None:
    for table, rows, read_row in (("observation", observations, _observation), ("summary", summaries, _summary)):
        for place, row in enumerate(rows, 1):
            with contents.row(f"{table} {row.get('id') if isinstance(row, dict) else f'number {place}'}"):
                if StoreRow(row).text("type").strip().lower() in _RESTRICTED:
                    contents.withhold("sensitive and security observations")
                else:
                    contents.drafts.append(read_row(StoreRow(row)))


def _observation(row: StoreRow) -> Draft:
    subtitle = row.text("subtitle")
    narrative = row.text("narrative") or row.text("text")
    facts = [f"- {fact}" for fact in _list_or_text(row, "facts", "\n")]
    parts = [narrative, "" if subtitle == "Manual memory" else subtitle, *facts]
    tags = _list_or_text(row, "concepts", ",")
    return _draft(row, row.required("type"), row.text("title"), parts, tags, "files_modified")


def _list_or_text(row: StoreRow, name: str, separator: str) -> list[str]:
    """Reads a JSON list, or else plain text cut at `separator`, since some rows have that in its place."""
    value = row.get(name)
    if not isinstance(value, str) or re.match(r'\s*(?:\[\s*["\]]|\[[^\]]*$|null\s*$)', value):
        return row.texts(name)
    items = (item.strip().removeprefix("- ") for item in row.text(name).split(separator))
    return [item for item in items if item]


def _summary(row: StoreRow) -> Draft:
    parts = [f"{name.replace('_', ' ').capitalize()}: {row.text(name)}" for name in _SUMMARY_PARTS if row.get(name)]
    return _draft(row, "summary", row.text("request"), parts, [], "files_edited")


def _draft(row: StoreRow, kind: str, title: str, parts: list[str], tags: list[str], changed: str) -> Draft:
    project = row.text("project")
    paths = [*row.texts(changed), *row.texts("files_read")]
    time = time_of(row.get("created_at") or row.get("created_at_epoch"))
    # Row ids are counted on each machine, so the session and the time keep two people's apart.
    session = row.text("memory_session_id") or row.text("sdk_session_id")
    return Draft(
        key=f"{changed} {session} {row.required('id')} {time}",
        parts=parts,
        title=title,
        kind=kind,
        project=project,
        other_projects=[row.text("merged_into_project")],
        time=time,
        importance=_IMPORTANCE.get(kind, 0.5),
        tags=tags,
        files=[inside for path in paths if (inside := path_in_project(path, project))],
    )
