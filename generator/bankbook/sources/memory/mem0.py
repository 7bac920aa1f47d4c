"""mem0: a saved `get_all` result."""

from typing import Any

from bankbook.sources.memory.draft import Draft, StoreContents, StoreRow, as_printable, time_of
from bankbook.sources.memory.store import Store
from bankbook.text.words import counted

_DEFAULT_PAGE = 20


def _items(store: Store) -> list[Any]:
    items = store.json.get("results") if isinstance(store.json, dict) else store.json
    return items if isinstance(items, list) else []


def recognises(store: Store) -> bool:
    """Whether the store is a JSON list of mem0's items."""
    is_empty = isinstance(store.json, dict) and store.json.get("results") == []
    return is_empty or any(isinstance(item, dict) and {"id", "memory"} <= item.keys() for item in _items(store))


def read(store: Store, contents: StoreContents) -> None:
    """Takes each item as a draft, except prompts and replaced items."""
    items = _items(store)
    replies = 0
    for place, written in enumerate(items, 1):
        with contents.row(f"item {place}"):
            item = StoreRow(written)
            metadata = StoreRow(item.get("metadata") or {})
            role = (item.text("role") or metadata.text("role")).lower()
            if role == "user":
                contents.withhold("prompts")
                continue
            if item.get("replaced_by") or metadata.get("replaced_by"):
                contents.withhold("items that another has replaced")
                continue
            # The metadata is free-form, so only three labels are taken from it.
            texts = {name: value for name, value in metadata.items() if isinstance(value, str)}
            kind, project = texts.get("category", ""), texts.get("project", "")
            lists = (value for value in (item.get("categories"), metadata.get("tags")) if isinstance(value, list))
            tags = [as_printable(tag, "tags") for value in lists for tag in value]
            key, text, time = item.required("id"), item.required("memory"), time_of(item.get("created_at"))
            contents.drafts.append(Draft(key, [text], "", kind, project, time=time, tags=tags))
            replies += role == "assistant"
    if replies:
        contents.notes.append(
            f"{counted(replies, 'item')} may be an assistant's replies word for word; read them closely."
        )
    if (isinstance(store.json, dict) and store.json.get("next")) or len(items) == _DEFAULT_PAGE:
        contents.notes.append("This looks like one page of several. Save all the pages, or raise get_all's top_k.")
