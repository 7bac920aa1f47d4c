"""The memory systems, in the order that they are tried. A new one is one file and one row."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bankbook.sources.memory import (
    basic_memory,
    claude_code,
    claude_mem,
    knowledge_graph,
    ltm_cline,
    lucid,
    mcp_memory,
    mem0,
    working_memory_kit,
)
from bankbook.sources.memory.database import is_sqlite
from bankbook.sources.memory.draft import StoreContents
from bankbook.sources.memory.store import Store
from bankbook.system.files import UnreadableError

_NOTE_FOLDER_MARKS = (claude_code.INDEX, working_memory_kit.DECISION_LOG, "activeContext.md")
NOTE_MARKS = (*_NOTE_FOLDER_MARKS, mcp_memory.MARKER)  # every name for which `marks_notes` may hold


class System(NamedTuple):
    """One memory system: how to recognise its store, and how to read it."""

    name: str
    recognises: Callable[[Store], bool]
    read: Callable[[Store, StoreContents], None]


SYSTEMS = (
    System("claude-mem", claude_mem.recognises, claude_mem.read),
    System("lucid-memory", lucid.recognises, lucid.read),
    System("ltm-cline", ltm_cline.recognises, ltm_cline.read),
    System("mcp-memory", mcp_memory.recognises, mcp_memory.read),
    System("mem0", mem0.recognises, mem0.read),
    System("knowledge-graph", knowledge_graph.recognises, knowledge_graph.read),
    System("claude-code", claude_code.recognises, claude_code.read),
    System("working-memory-kit", working_memory_kit.recognises, working_memory_kit.read),
    System("basic-memory", basic_memory.recognises, basic_memory.read),
)


def marks_notes(file: Path) -> bool:
    """Whether a file marks its folder as one of private notes, whose Markdown no other reader may take."""
    if file.name == mcp_memory.MARKER:
        return mcp_memory.recognises(Store(file.parent))
    return file.name in _NOTE_FOLDER_MARKS


def store_around(path: Path) -> Path | None:
    """The store that holds a path. Only a store's own folder counts: a repository's root may have a MEMORY.md too."""
    for folder in path.parents:
        is_named = folder.name in ("memory", "_working-memory")
        marks = (mcp_memory.MARKER, *(_NOTE_FOLDER_MARKS if is_named else ()))
        if any((folder / name).is_file() and marks_notes(folder / name) for name in marks):
            return folder
    return None


def is_store_folder(path: Path) -> bool:
    """Whether a folder is a memory store, or holds just one and no Markdown."""
    with Store(path) as store:
        if any(system.recognises(store) for system in SYSTEMS):
            return True
        return not store.markdown_files() and _only_store_in(path) is not None


def read_contents(path: Path) -> tuple[str, StoreContents]:
    """The system's name, and what its reader took. Raises UnreadableError."""
    try:
        with Store(path) as store:
            for system in SYSTEMS:
                if system.recognises(store):
                    taken = StoreContents(warnings=[problem.message for problem in store.problems])
                    system.read(store, taken)
                    return system.name, taken
            reason = _why_unknown(store)
    except sqlite3.Error as cause:
        advice = "copy it again from the machine that wrote it, with its -wal file if it has one"
        raise UnreadableError(path, f"the database is corrupt or cut off ({cause}); {advice}") from cause
    if inner := _only_store_in(path):
        return read_contents(inner)
    raise UnreadableError(path, reason)


def _only_store_in(folder: Path) -> Path | None:
    files = [file for file in folder.iterdir() if file.is_file()] if folder.is_dir() else []
    exports = [file for file in files if file.suffix in (".json", ".jsonl")]
    stores = list(filter(is_sqlite, files)) or exports
    return stores[0] if len(stores) == 1 else None


def _why_unknown(store: Store) -> str:
    if not store.path.exists():
        return "there is no such file or folder; check the path"
    if store.text.lstrip().startswith(("{", "[")) and store.json is None:
        return "it starts as JSON but is cut off or corrupt; export it again"
    known = ", ".join(system.name for system in SYSTEMS)
    return f"it is not a memory store that Bankbook knows; give the store of one of: {known}"
