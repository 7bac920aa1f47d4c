"""Chooses which versions of each file a question needs, so that no others are parsed.

Every arrival, move and deletion is replayed, since ids depend on them. An edit that is not needed is passed over, and
a file arrives under each name with the content of the next version that is needed there, or else with a placeholder.
"""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bankbook.corpus.history.supersession_candidates import clues_in_claims, clues_of
from bankbook.markup.scrubbing.scrub import may_hold_secrets
from bankbook.model.catalog import in_batches
from bankbook.model.formats import MARKDOWN, format_of
from bankbook.model.history import HistoryRequest
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.header.fields.naming import only_gains_a_number, split_number, why_doubtful
from bankbook.sources.adr.unread import possible_claims
from bankbook.system.files import UnreadableError, read_bytes
from bankbook.system.git_log import FileChange, MainLine, read_blobs
from bankbook.system.workers import Workers
from bankbook.text.printable import printable

Changes = Mapping[int, list[FileChange]]  # by a commit's number
PLACEHOLDER_BLOB = "placeholder"
PLACEHOLDER = b"# Title\n\n## Decision\n"  # enough to be a Record, and so to have the id that its name gives
_STATED_ID = re.compile(rb"^[\"']?id[\"']? *:.*", re.MULTILINE)
_FILES_AT_ONCE = 200  # all their versions are then in memory


class Selection(NamedTuple):
    """What a replay must parse."""

    request: HistoryRequest
    # Today's files of Records that have nothing to hold back, and whose Revisions are not asked for. If words are to
    # be shown, every version of any other file is needed.
    ordinary_files: frozenset[Path]
    subject: SourceRecord | None = None  # the Record whose Revisions are asked for
    indexes: frozenset[Path] = frozenset()  # each Source's own README
    skims_removed: bool = False  # whether a removed Record's id is all that is needed of it


class _FileVersion(NamedTuple):
    number: int  # of its commit
    path: str
    blob: str


@dataclass
class FileHistory:
    """One file from its arrival on, through its moves."""

    versions: list[_FileVersion] = field(default_factory=list)
    may_state_id: bool = False  # as a Bank's Record may. An ADR's id comes from its path
    deleted_on: dt.date | None = None
    needed: set[_FileVersion] = field(default_factory=set)

    @property
    def path(self) -> str:
        """Its last name."""
        return self.versions[-1].path

    def need_all(self) -> None:
        """Has every version parsed."""
        self.needed.update(self.versions)


def needed_changes(
    line: MainLine, changes: Changes, files: Sequence[FileHistory], selection: Selection, workers: Workers
) -> dict[int, list[FileChange]]:
    """A repository's changes, less the edits to these files that are not needed."""
    needs_words = selection.request.needs_words
    for file in files:
        _need_by_the_log(file, line, selection)
    undecided = [
        file for file in files if len(file.needed) < len(file.versions) and not _is_an_index(file, line, selection)
    ]
    to_search = [file for file in undecided if needs_words or file.may_state_id]
    for batch in in_batches(to_search, _FILES_AT_ONCE):
        blobs = read_blobs(line.root, [version.blob for file in batch for version in file.versions])
        contents = [list(islice(blobs, len(file.versions))) for file in batch]
        for file, versions in zip(batch, contents, strict=True):
            if file.may_state_id:
                _need_changes_of_id(file, versions, needs_words)
        if needs_words:
            _need_by_earlier_text(batch, contents, line.root, selection.subject, workers)
    return _with_only_needed(changes, files)


def file_histories(
    line: MainLine, changes: Changes, is_followed: Callable[[str], bool], may_state_id: Callable[[str], bool]
) -> list[FileHistory]:
    """Follows files through a repository's changes. The two tests are given a file's path."""
    files: list[FileHistory] = []
    present: dict[str, FileHistory] = {}
    for number, of_commit in changes.items():
        # All leave before any arrives, since two files may swap names.
        leaving = [one.moved_from or one.path for one in of_commit]
        left = {path: present.pop(path) for path in leaving if path in present}
        for change in of_commit:
            if change.blob and is_followed(change.path):
                file = left.pop(change.moved_from or change.path, None)
                if file is None:
                    file = FileHistory()
                    files.append(file)
                file.versions.append(_FileVersion(number, change.path, change.blob))
                file.may_state_id |= may_state_id(change.path)
                present[change.path] = file
        for file in left.values():
            file.deleted_on = line.commits[number].day
    return files


def _need_by_the_log(file: FileHistory, line: MainLine, selection: Selection) -> None:
    """Needs the versions that stood on the days asked for, and those without which an id can't be known."""
    request = selection.request
    is_ordinary = file.deleted_on is None and line.root / file.path in selection.ordinary_files
    is_renumbered = False
    for place, (version, following) in enumerate(zip_longest(file.versions, file.versions[1:])):
        first_day = line.commits[version.number].day
        end = line.commits[following.number].day if following else file.deleted_on or dt.date.max
        if (request.day and first_day <= request.day < end) or (request.since and request.since <= end):
            file.needed.add(version)
        if following and version.path == following.path:
            continue
        # This is its last version under one name.
        if following and _is_renumbered(version, following):
            file.needed.update((version, following))  # their titles say whether it is still the same Record
            if request.needs_words:
                file.needed.update(file.versions[:place])  # if it is not, those are a removed one's
            is_renumbered = True
        has_number = bool(split_number(version.path).number)
        is_surely_a_record = (is_ordinary and not is_renumbered) or (selection.skims_removed and has_number)
        is_markdown = format_of(version.path) is MARKDOWN
        is_current = following is None and file.deleted_on is None
        if is_current or file.may_state_id or why_doubtful(version.path) or not (is_markdown and is_surely_a_record):
            file.needed.add(version)
    # Only a parser can find a secret in Word, HTML or PDF.
    is_plain_text = not any((format_of(version.path) or MARKDOWN).setting for version in file.versions)
    if request.needs_words and not ((is_ordinary and is_plain_text) or _is_an_index(file, line, selection)):
        file.need_all()


def _is_an_index(file: FileHistory, line: MainLine, selection: Selection) -> bool:
    """Whether a file has always been its Source's README, which is never read, and often changes with every Record."""
    return line.root / file.path in selection.indexes and all(one.path == file.path for one in file.versions)


def _is_renumbered(old: _FileVersion, new: _FileVersion) -> bool:
    if old.path == new.path or only_gains_a_number(old.path, new.path):
        return False
    old_numbers, new_numbers = (re.findall(r"[1-9]\d*", PurePosixPath(one.path).name) for one in (old, new))
    return old_numbers != new_numbers


def _need_changes_of_id(file: FileHistory, contents: Sequence[bytes], needs_words: bool) -> None:
    """A file that states another id may hold another Record, and the one before it is then a removed one."""
    ids = [_STATED_ID.findall(content)[:1] for content in contents]
    for pair, (old_id, new_id) in zip(pairwise(file.versions), pairwise(ids), strict=True):
        if old_id != new_id:
            file.needed.update(file.versions if needs_words else pair)


def _need_by_earlier_text(
    files: Sequence[FileHistory],
    contents: Sequence[list[bytes]],
    root: Path,
    subject: SourceRecord | None,
    workers: Workers,
) -> None:
    """Needs every version of a file that once had something to redact, or may once have named the subject."""
    texts = [_earlier_text(versions, root / file.path) for file, versions in zip(files, contents, strict=True)]
    others = []
    for file, text, is_private in zip(files, texts, workers.cached_map(_may_be_private, texts), strict=True):
        if is_private:
            file.need_all()
        else:
            others.append((file, text))
    if not subject:
        return
    all_clues = workers.cached_map(_clues_in_text, [text for _, text in others])
    for (file, text), clues in zip(others, all_clues, strict=True):
        if _names_outright(text, subject) or not clues.isdisjoint(clues_of(subject)):
            file.need_all()


def _earlier_text(versions: Sequence[bytes], todays_file: Path) -> bytes:
    """The paragraphs that a file has had and lacks today, each between its neighbours, which may say what it is."""
    try:
        seen = set(_paragraph_pairs(read_bytes(todays_file)))
    except UnreadableError:
        seen = set()
    paragraphs: list[bytes] = []
    for content in versions:
        for pair in _paragraph_pairs(content):
            if pair not in seen:
                seen.add(pair)
                paragraphs += pair[1:] if paragraphs and paragraphs[-1] == pair[0] else pair
    return b"\n\n".join(paragraphs)


def _paragraph_pairs(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    return pairwise([b"", *content.split(b"\r\n\r\n" if b"\r" in content else b"\n\n")])


def _may_be_private(text: bytes) -> bool:
    """Whether some text may have a secret. Only a parser can tell for another encoding."""
    try:
        return b"\0" in text or may_hold_secrets(printable(text.decode()))
    except UnicodeDecodeError:
        return True


def _clues_in_text(text: bytes) -> set[str]:
    """The clues to each Record that some text may claim to supersede."""
    return clues_in_claims(possible_claims(text))


def _names_outright(text: bytes, subject: SourceRecord) -> bool:
    return subject.record.id.encode() in text or subject.file.name.encode(errors="replace") in text


def _with_only_needed(changes: Changes, files: Sequence[FileHistory]) -> dict[int, list[FileChange]]:
    instead: dict[tuple[int, str], str | None] = {}  # the blob to take for a version, or None to pass it over
    for file in files:
        next_needed = None
        for place, version in reversed(list(enumerate(file.versions))):
            if version in file.needed:
                next_needed = version
            elif place and file.versions[place - 1].path == version.path:
                instead[version.number, version.path] = None
            elif next_needed and next_needed.path == version.path:
                instead[version.number, version.path] = next_needed.blob
            else:
                instead[version.number, version.path] = PLACEHOLDER_BLOB
    needed: dict[int, list[FileChange]] = {}
    for number, of_commit in changes.items():
        needed[number] = []
        for change in of_commit:
            if (number, change.path) not in instead:
                needed[number].append(change)
            elif instead[number, change.path]:
                needed[number].append(change._replace(blob=instead[number, change.path]))
    return needed
