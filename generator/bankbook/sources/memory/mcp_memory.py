"""MCP Memory Server. Its index.json keeps deleted memories, so only the files are read."""

import re

from bankbook.sources.memory.draft import Draft, StoreContents, number_of, time_of
from bankbook.sources.memory.notes import read_note
from bankbook.sources.memory.store import Store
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
            note = read_note(path, contents)
            fields, text = note.fields, note.texts
            contents.drafts.append(
                Draft(
                    key=text.get("id", path.stem),
                    parts=[_TITLES.sub("", note.body)],
                    title=text.get("title", ""),
                    kind=text.get("type", "concept"),
                    time=time_of(text.get("created")),
                    importance=number_of(text.get("importance"), "importance", 0.5),
                    tags=fields["tags"].values if "tags" in fields else (),
                    links=fields["related"].values if "related" in fields else (),
                )
            )
