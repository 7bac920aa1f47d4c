"""MCP Memory Server. Its index.json keeps deleted memories, so only the files are read."""

import re

from bankbook.sources.memory.draft import Draft, StoreContents, time_of
from bankbook.sources.memory.store import Store, read_note
from bankbook.system.files import relative_name

MARKER = "metadata.json"
_FOLDERS = ("entities", "concepts", "sessions")
# Each update adds another title, and earlier titles stay below it.
_TITLES = re.compile(r"\A(?:\s*^# .*$)+", re.MULTILINE)


def recognises(store: Store) -> bool:
    """Whether the store is a folder with this server's metadata.json."""
    marker = Store(store.path / MARKER).json
    return isinstance(marker, dict) and {"memoryCount", "indexVersion"} <= marker.keys()


def read(store: Store, contents: StoreContents) -> None:
    """Takes each entity, concept and session note as a draft."""
    for path in (file for folder in _FOLDERS for file in store.markdown_files(store.path / folder)):
        with contents.row(relative_name(path, store.path)):
            lists, texts, body = read_note(path, contents)
            contents.drafts.append(
                Draft(
                    key=texts.get("id", path.stem),
                    parts=[_TITLES.sub("", body)],
                    title=texts.get("title", ""),
                    kind=texts.get("type", "concept"),
                    time=time_of(texts.get("created")),
                    importance=texts.number("importance", 0.5),
                    tags=lists.get("tags", ()),
                    links=lists.get("related", ()),
                )
            )
