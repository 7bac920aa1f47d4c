"""claude-mem: its database, and its export, which holds the same rows."""

import re
from collections.abc import Iterable
from typing import Any

from bankbook.sources.memory.draft import (
    Draft,
    StoreContents,
    object_of,
    path_in_project,
    required,
    text_of,
    texts_of,
    time_of,
)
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
                if text_of(object_of(row).get("type"), "type").strip().lower() in _RESTRICTED:
                    contents.withhold("sensitive and security observations")
                else:
                    contents.drafts.append(read_row(row))


def _observation(row: dict[str, Any]) -> Draft:
    subtitle = text_of(row.get("subtitle"), "subtitle")
    identifying_words = text_of(row.get("narrative") or row.get("text"), "narrative")
    parts = [
        identifying_words,
        "" if subtitle == "Manual memory" else subtitle,
        *(f"- {fact}" for fact in _list_or_text(row.get("facts"), "facts", "\n")),
    ]
    title = text_of(row.get("title"), "title")
    kind = required(row.get("type"), "type")
    return _draft(row, kind, title, parts, _list_or_text(row.get("concepts"), "concepts", ","), "files_modified")


def _list_or_text(value: Any, name: str, separator: str) -> list[str]:
    """Reads a JSON list, or else plain text cut at `separator`, since some rows have that in its place."""
    if not isinstance(value, str) or re.match(r'\s*(?:\[\s*["\]]|\[[^\]]*$|null\s*$)', value):
        return texts_of(value, name)
    items = (item.strip().removeprefix("- ") for item in text_of(value, name).split(separator))
    return [item for item in items if item]


def _summary(row: dict[str, Any]) -> Draft:
    parts = [
        f"{name.replace('_', ' ').capitalize()}: {text_of(row[name], name)}" for name in _SUMMARY_PARTS if row.get(name)
    ]
    return _draft(row, "summary", text_of(row.get("request"), "request"), parts, [], "files_edited")


def _draft(row: dict[str, Any], kind: str, title: str, parts: list[str], tags: list[str], changed: str) -> Draft:
    project = text_of(row.get("project"), "project")
    paths = [*texts_of(row.get(changed), changed), *texts_of(row.get("files_read"), "files_read")]
    time = time_of(row.get("created_at") or row.get("created_at_epoch"))
    # Row ids are counted on each machine, so the session and the time keep two people's apart.
    session = text_of(row.get("memory_session_id") or row.get("sdk_session_id"), "session")
    return Draft(
        key=f"{changed} {session} {required(row.get('id'), 'id')} {time}",
        parts=parts,
        title=title,
        kind=kind,
        project=project,
        other_projects=[text_of(row.get("merged_into_project"), "merged_into_project")],
        time=time,
        importance=_IMPORTANCE.get(kind, 0.5),
        tags=tags,
        files=[inside for path in paths if (inside := path_in_project(path, project))],
    )
