"""Finds files of memory stores that lie among other files."""

from contextlib import suppress
from pathlib import Path

from bankbook.sources.memory import basic_memory, claude_code
from bankbook.sources.memory.store import is_sqlite
from bankbook.sources.memory.systems import harvest, marks_notes
from bankbook.system.files import UnreadableError

SNAPSHOT_KEY = "bankbook_snapshot"
_DATABASE_SIDE_FILES = ("-wal", "-shm", "-journal")


def memory_files(files: list[Path], top: Path) -> set[Path]:
    """Those of `files`, all below `top`, that belong to a raw store or are snapshots."""
    marks = set(filter(marks_notes, files))
    folders = {mark.parent for mark in marks} - {top}
    transcripts = {mark.parent.parent for mark in marks if mark.name == claude_code.INDEX}
    return marks | {
        file
        for file in files
        if not folders.isdisjoint(file.parents)
        or (file.suffix == ".jsonl" and file.parent in transcripts)
        or file.name.endswith(_DATABASE_SIDE_FILES)
        or is_memory_file(file)
    }


def is_memory_file(file: Path) -> bool:
    """By its content, whatever its name."""
    if file.suffix.lower() == ".md":
        return basic_memory.is_typed_note(file)
    with suppress(OSError), file.open("rb") as stream:
        start = stream.read(400).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if start.startswith((b"{", b"[")) or is_sqlite(file):
            return SNAPSHOT_KEY.encode() in start or b'"exportedAtEpoch"' in start or _holds_memories(file)
    return False


def _holds_memories(file: Path) -> bool:
    try:
        _, taken = harvest(file)
    except UnreadableError:
        return False
    return bool(taken.drafts or taken.withheld or taken.persona)
