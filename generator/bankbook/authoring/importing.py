"""A memory store to a snapshot that a person can review."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.model.finding import BankbookError, Finding, UsageError
from bankbook.model.memory import Memory
from bankbook.model.source import Source
from bankbook.settings.project import find_project
from bankbook.settings.source_specs import BANK_FILE
from bankbook.sources import snapshot
from bankbook.sources.memory.intake import Filters, ScrubbedStore, memory_id, read_store
from bankbook.sources.memory.merging import identifying_words, with_own_ids
from bankbook.sources.memory_kinds import EXPORTS
from bankbook.sources.snapshot import stray_exclude_files
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.printable import printable_name
from bankbook.text.words import did_you_mean


class Import(NamedTuple):
    """A snapshot that is ready to write, and how many Memories it gains and loses."""

    contents: ScrubbedStore
    filters: Filters
    data: bytes
    added: int
    removed: int


def prepare(
    store: Path,
    out: Path,
    given: Mapping[str, Any],
    choose_projects: Callable[[Mapping[str, int]], tuple[str, ...]],
    *,
    allow_raw_text: bool = False,
    forget: bool = False,
) -> Import:
    """Reads a store and makes the snapshot for `out`, without writing it.

    `given` holds the filters on the command line. Each replaces the one that the snapshot remembers.
    """
    if out.suffix != snapshot.SUFFIX:
        raise UsageError(f"--out must end in {snapshot.SUFFIX}, such as bank/exports/NAME{snapshot.SUFFIX}")
    if snapshot.is_snapshot(store):
        raise BankbookError(f"{shown(store)} is a snapshot already; put it in the Bank's exports folder as it is")
    if stray := next(stray_exclude_files(out.parent, but_for=out.with_suffix(".exclude")), None):
        raise BankbookError(f"{stray.file}: {stray.message}")
    contents = read_store(store.resolve(), allow_raw_text=allow_raw_text)
    header, before = _earlier(out, contents.system)
    filters = (Filters() if forget else header.filters).model_copy(update=given)
    if contents.projects or len(filters.projects) > 1:
        _check_projects(given.get("projects", ()), contents, store)
    if not filters.projects and len(contents.projects) > 1:
        filters = filters.model_copy(update={"projects": choose_projects(dict(sorted(contents.projects.items())))})
    findings: list[Finding] = []
    listed = snapshot.excluded_ids(out, findings)
    name = snapshot.source_name(out.resolve())
    contents.notes += map(str, findings)
    in_store = {memory.id for memory in contents.memories}
    if header.id_salt:
        contents.memories = [with_own_ids(memory, header.id_salt, in_store) for memory in contents.memories]
        # An id that a preview of the store showed counts too.
        listed = {memory_id(header.id_salt, one) if one in in_store else one for one in listed}
    excluded = {memory.id for memory in contents.memories if snapshot.is_excluded(memory, name, listed)}
    contents.notes += _copies_elsewhere([memory for memory in contents.memories if memory.id in excluded], out)
    contents.notes += [
        f"warning: {shown(out.with_suffix('.exclude'))} lists {unused}, which is not in this store; check the id"
        for unused in sorted(listed - excluded - {memory_id(name, one) for one in excluded})
    ]
    if not _is_read(out.resolve()):
        contents.notes.append(
            f"No Source here holds {shown(out)}. To publish it, put it in a Bank's {EXPORTS} folder, "
            "or list it under `sources`."
        )
    contents = contents.narrowed(filters, excluded)
    after = {memory.id for memory in contents.memories}
    return Import(
        contents, filters, snapshot.encode(contents, filters, header.id_salt), len(after - before), len(before - after)
    )


def _check_projects(asked: Iterable[str], contents: ScrubbedStore, store: Path) -> None:
    for project in asked:
        if project not in contents.projects:
            hint = did_you_mean(project, contents.projects)
            raise BankbookError(
                f"{shown(store)} has no project {project}; it has {', '.join(contents.projects) or 'none'}.{hint}"
            )


def _is_read(out: Path) -> bool:
    """Whether a build here would read a snapshot at this path."""
    if any(folder.name == EXPORTS and (folder.parent / BANK_FILE).is_file() for folder in out.parents):
        return True
    try:
        paths = [spec.path for spec in find_project([]).specs]
    except BankbookError:
        return False
    return any(out.is_relative_to(path) and not (path / BANK_FILE).is_file() for path in paths)


def _memories_in(path: Path) -> list[Memory]:
    source = Source(snapshot.source_name(path.resolve()), "snapshot")
    return snapshot.read_snapshot(path, source, Workers()).memories


def _copies_elsewhere(excluded: list[Memory], out: Path) -> list[str]:
    """Warns of other snapshots' copies of an excluded Memory, which the portal would still show."""
    excluded_words = set(map(identifying_words, excluded))
    warnings = []
    for path in sorted(out.parent.glob(f"*{snapshot.SUFFIX}")):
        if path == out or not excluded:
            continue
        for memory in _memories_in(path):
            if identifying_words(memory) in excluded_words:
                advice = f"add {memory.id} to its .exclude file"
                warnings.append(f"warning: {shown(path)} still publishes a copy of an excluded Memory; {advice}")
    return warnings


def _earlier(out: Path, system: str) -> snapshot.SnapshotOutline:
    """The header and the Memories' ids of the snapshot that is about to be replaced, or those of a new one."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        header = snapshot.SnapshotHeader(bankbook_snapshot=1, system=system, id_salt=printable_name(out.stem))
        return snapshot.SnapshotOutline(header, set())
    if not snapshot.is_snapshot(out):
        raise BankbookError(f"{shown(out)} exists and is not a snapshot, so it is left alone; choose another --out")
    header, ids = snapshot.read_outline(out)
    if header.system != system:
        raise BankbookError(f"{shown(out)} holds Memories from {header.system}, not {system}; choose another --out")
    return snapshot.SnapshotOutline(header, ids)
