"""The snapshot format: a header line, then one Memory a line. An .exclude file beside it holds some of them back."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.scrubbing.scrub import scrub
from bankbook.model import limits
from bankbook.model.finding import Finding, Problem, error, warning
from bankbook.model.memory import Memory, StoreFacts
from bankbook.model.secret import Secret
from bankbook.model.source import Source
from bankbook.settings.schema import complaints
from bankbook.sources.memory.database import start_of
from bankbook.sources.memory.intake import Filters, ScrubbedStore, Scrubber, memory_id
from bankbook.sources.reading import Reading, decode_file
from bankbook.system.files import UnreadableError, read_bytes, shown
from bankbook.system.workers import Workers
from bankbook.text.printable import printable_name
from bankbook.text.words import shorten

SUFFIX = ".jsonl"
SNAPSHOT_KEY = "bankbook_snapshot"  # in the header; it tells a snapshot from any other file
_MEND = "restore the line from git, or run `bankbook import` again"
_MOST_ERRORS = 20
ID_PATTERN = "m-[A-Za-z0-9]{12}"


class SnapshotHeader(BaseModel):
    """A snapshot's first line."""

    model_config = ConfigDict(defer_build=True)

    bankbook_snapshot: Literal[1]
    system: str
    filters: Filters = Field(default_factory=Filters)
    facts: StoreFacts = StoreFacts()
    id_salt: str = ""  # the snapshot's first name, which keeps its ids apart from those of other people's stores


class SnapshotLine(BaseModel):
    """One Memory."""

    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)

    id: Annotated[str, Field(pattern=f"^{ID_PATTERN}$")]
    time: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")] | None = None
    project: str = ""
    other_projects: tuple[str, ...] = ()
    kind: str
    title: Annotated[str, Field(min_length=1)]
    text: str = ""
    importance: Annotated[float, Field(ge=0, le=1)] = 0.5
    tags: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    links: tuple[str, ...] = ()


def encode(store: ScrubbedStore, filters: Filters, id_salt: str) -> bytes:
    """The bytes of a snapshot that holds these Memories and remembers these filters."""
    system, facts = store.system, store.facts
    header = SnapshotHeader(bankbook_snapshot=1, system=system, filters=filters, facts=facts, id_salt=id_salt)
    lines = [header.model_dump(mode="json", exclude_defaults=True)]
    for memory in store.memories:
        values = asdict(memory)
        keys = [key for key in SnapshotLine.model_fields if values[key] or key in ("text", "importance")]
        lines.append({key: values[key] for key in keys})
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()


def is_snapshot(path: Path) -> bool:
    """Whether a file starts with a snapshot's header, whatever its name or encoding."""
    return SNAPSHOT_KEY.encode() in start_of(path, 400).replace(b"\0", b"")


def source_name(path: Path) -> str:
    """A snapshot's name as a Source, such as exports/ana."""
    return f"{printable_name(path.parent.name)}/{printable_name(path.stem)}"


class SnapshotOutline(NamedTuple):
    """A snapshot's header, and the ids of its Memories."""

    header: SnapshotHeader
    ids: set[str]


def read_outline(path: Path) -> SnapshotOutline:
    """Reads the header and the ids even where lines are broken, since importing again is how those are mended."""
    (_, first), *lines = _lines(path, read_bytes(path, limits.STORE_FILE_BYTES), [])
    ids = {found[1] for _, line in lines if (found := re.search(r'"id": ?"(m-\w+)"', line))}
    return SnapshotOutline(_header(path, first), ids)


def exclude_file_of(snapshot: Path) -> Path:
    """Where the file that lists a snapshot's excluded Memories would be."""
    return snapshot.with_suffix(".exclude")


def excluded_ids(snapshot: Path, findings: list[Finding]) -> set[str]:
    """The ids in NAME.exclude, bare or in links. A line without one is an error: it was meant to hide something."""
    file = exclude_file_of(snapshot)
    decoded = decode_file(file, read_bytes(file) if file.exists() else b"", "save it as UTF-8, with one id a line")
    findings += (problem.at(shown(file)) for problem in decoded.problems)
    listed: set[str] = set()
    for number, line in enumerate(decoded.text.split("\n"), 1):
        entry = re.sub(r"(?:^|\s)#.*", "", line).strip()
        found = re.findall(rf"(?<![\w-]){ID_PATTERN}(?!\w)", entry)
        if entry and not found:
            raise UnreadableError(
                file, f"line {number} holds no Memory's id; write one such as m-VymkAcy9JuyN, or start the line with #"
            )
        listed.update(found)
    return listed


def is_excluded(memory: Memory, source: str, excluded: set[str]) -> bool:
    """Whether a Memory is listed by its id, or by the id that the portal gives it when two snapshots share one."""
    return bool(excluded) and not excluded.isdisjoint((memory.id, memory_id(source, memory.id)))


class _ParsedSnapshot(NamedTuple):
    memories: list[Memory]
    facts: StoreFacts
    problems: list[Problem]
    secrets: list[Secret]


def read_snapshot(path: Path, source: Source, workers: Workers) -> Reading:
    """Reads a snapshot's Memories as those of `source`, without those that its .exclude file lists."""
    file = shown(path)
    findings: list[Finding] = []
    try:
        content = path, read_bytes(path, limits.STORE_FILE_BYTES), source.name
        (parsed,) = workers.cached_map(_parse_snapshot, [content], may_store=lambda result: not result.secrets)
        excluded = excluded_ids(path, findings)
    except UnreadableError as cause:
        return Reading(findings=[error(1, "snapshot", cause.reason).at(shown(cause.path))])
    return Reading(
        [replace(source, facts=parsed.facts)],
        memories=[one for one in parsed.memories if not is_excluded(one, source.name, excluded)],
        findings=[*(problem.at(file) for problem in parsed.problems), *findings],
        secrets=[secret.at(file) for secret in parsed.secrets],
    )


def _parse_snapshot(content: tuple[Path, bytes, str]) -> _ParsedSnapshot:
    """Takes a snapshot's path, its bytes and its name as a Source. Raises UnreadableError."""
    path, data, source_name = content
    problems: list[Problem] = []
    secrets: list[Secret] = []
    (_, first), *lines = _lines(path, data, problems)
    header, scrubber = _header(path, first), Scrubber()
    found = _memories(lines, scrubber.label(header.system), problems, secrets)
    memories = [replace(memory, sources=(source_name,)) for memory in found]
    return _ParsedSnapshot(memories, scrubber.facts(header.facts), problems, secrets)


def _lines(path: Path, data: bytes, problems: list[Problem]) -> list[tuple[int, str]]:
    decoded = decode_file(path, data, _MEND)
    problems += decoded.problems
    return [(number, line) for number, line in enumerate(decoded.text.split("\n"), 1) if line.strip()] or [(1, "")]


def _header(path: Path, line: str) -> SnapshotHeader:
    try:
        return SnapshotHeader.model_validate_json(line)
    except ValidationError as invalid:
        newer = re.search(rf'"{SNAPSHOT_KEY}"\s*:\s*([2-9]|\d\d+)', line)
        reason = f"its first line is not a snapshot's header; {_MEND}"
        if newer:
            reason = f"it is in snapshot format {newer[1]}; upgrade Bankbook to read it"
        raise UnreadableError(path, reason) from invalid


def _memories(
    lines: list[tuple[int, str]], system: str, problems: list[Problem], secrets: list[Secret]
) -> Iterator[Memory]:
    """Each line's Memory, scrubbed again, since people edit snapshots and the scrubber learns new shapes."""
    seen: dict[str, int] = {}
    errors = 0
    for number, text in lines:
        try:
            line = SnapshotLine.model_validate_json(text)
        except ValidationError as invalid:
            _, complaint = next(complaints(invalid, set()))
            problems.append(error(number, "snapshot", f"{complaint}; {_MEND}"))
            errors += 1
            if errors == _MOST_ERRORS:
                return
            continue
        if seen.setdefault(line.id, number) != number:
            problems.append(error(number, "snapshot", f"{line.id} is on line {seen[line.id]} too; delete one"))
            continue
        memory = Memory(system=system, **vars(line))
        # Nearly every line is clean already, and one pass over it all shows that.
        labels = (memory.kind, *memory.projects, *memory.tags, *memory.files)
        whole = "\n".join((memory.title, memory.text, *labels))
        has_control_escape = any(escape in text for escape in ("\\u", "\\r", "\\b", "\\f"))
        if has_control_escape or not "".join((memory.title, *labels)).isprintable() or scrub(whole).text != whole:
            scrubber = Scrubber()
            memory = _scrubbed(memory, scrubber)
            secrets += (secret._replace(line=number) for secret in scrubber.secrets)
            problems += [warning(number, "credential", message) for message in scrubber.take_warnings(memory.id)]
        yield replace(memory, text=shorten(memory.text, limits.MEMORY_CHARACTERS))


def _scrubbed(memory: Memory, scrubber: Scrubber) -> Memory:
    return replace(
        memory,
        title=scrubber.label(memory.title) or "Untitled",
        text=scrubber.text(memory.text),
        kind=scrubber.label(memory.kind) or "note",
        project=scrubber.label(memory.project),
        other_projects=scrubber.labels(memory.other_projects),
        tags=scrubber.labels(memory.tags),
        files=scrubber.labels(memory.files),
    )


def is_named_as_an_exclude_file(path: Path) -> bool:
    """Whether a name is like ana.exclude, or a slip for it such as ana.jsonl.exclude or ana.exclude.txt."""
    return bool(re.search(r"(?i)(?:^|[._-])exclu\w*(?:\.txt)?$", path.name))


def has_a_snapshot(exclude_file: Path) -> bool:
    """Whether an exclude file lies beside a snapshot of the same name."""
    siblings = (path for path in exclude_file.parent.iterdir() if path.suffix == SUFFIX or is_snapshot(path))
    return any(exclude_file_of(path).name == exclude_file.name != path.name for path in siblings)


def stray_exclude_file(path: Path) -> Finding:
    """The error for an exclude file that belongs to no snapshot."""
    message = (
        "it belongs to no snapshot, so it holds nothing back; put it beside its snapshot and name it as that is, "
        f"NAME.exclude for NAME{SUFFIX}, or delete it"
    )
    return error(1, "snapshot", message).at(shown(path))


def stray_exclude_files(folder: Path, *, but_for: Path | None = None) -> Iterator[Finding]:
    """An error for each exclude file in a folder that lists a Memory but belongs to no snapshot.

    Such a file holds nothing back, though its author thinks it does.
    """
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if is_named_as_an_exclude_file(path) and path != but_for and path.is_file() and not has_a_snapshot(path):
            with suppress(UnreadableError, NotTextError):
                if re.search(ID_PATTERN, decode(read_bytes(path)).text):
                    yield stray_exclude_file(path)
