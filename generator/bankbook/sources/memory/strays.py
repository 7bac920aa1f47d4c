"""Finds files of memory stores that lie among other files."""

import re
from contextlib import suppress
from pathlib import Path

from bankbook.sources.memory import basic_memory, claude_code
from bankbook.sources.memory.database import is_sqlite, start_of
from bankbook.sources.memory.systems import marks_notes, read_contents
from bankbook.sources.snapshot import SNAPSHOT_KEY
from bankbook.system.files import UnreadableError

_DATABASE_SIDE_FILES = ("-wal", "-shm", "-journal")
_SAMPLED_BYTES = 20_000
# What shows in a store that no reader takes: one that is cut off, or saved as lines, as a table or as SQL.
_SIGN_OF_A_STORE = re.compile(
    rb'(?=[{\[]).*?"(?:' + SNAPSHOT_KEY.encode() + rb'|exportedAtEpoch|prompt_text)"\s*:'
    rb'|(?=[{\[])(?=.*"memory"\s*:\s*").*"(?:user_id|hash)"\s*:'
    rb'|"?id"?,"?memory"?,|(?:PRAGMA|BEGIN|CREATE|INSERT|--).*INSERT INTO "?(?:user_prompts|sdk_sessions)\b',
    re.DOTALL,
)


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
        or _is_memory_file(file)
    }


def _is_memory_file(file: Path) -> bool:
    """Whether a file is from a memory store, judged by its content and not by its name."""
    if file.suffix.lower() == ".md":
        return basic_memory.is_typed_note(file)
    start = start_of(file, _SAMPLED_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if _SIGN_OF_A_STORE.match(start):
        return True
    if start.startswith((b"{", b"[")) or is_sqlite(file):
        with suppress(UnreadableError, OSError):
            _, taken = read_contents(file)
            return bool(taken.drafts or taken.withheld or taken.persona)
    return False
