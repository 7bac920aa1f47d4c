"""Recognises each Source by its content, and reads them all."""

import shlex
from collections import Counter
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from bankbook.model.finding import error, warning
from bankbook.model.record import derive_id
from bankbook.model.source import Source, SourceKind
from bankbook.settings.project import BANK_FILE, Project, SourceSpec, bank_around
from bankbook.sources import snapshot
from bankbook.sources.bank.config import read_config
from bankbook.sources.bank.folder import read_bank, record_folders
from bankbook.sources.memory.intake import RAW_TEXT, read_store
from bankbook.sources.memory.merging import merge
from bankbook.sources.memory.systems import harvest, is_store_folder, store_around
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.reading import Reading, folder_in_repo
from bankbook.system import git
from bankbook.system.files import UnreadableError, shown, walk
from bankbook.system.workers import Workers
from bankbook.text.printable import printable_name
from bankbook.text.words import counted

EXPORTS = "exports"


class RawStores(Enum):
    """What to do with a store that nobody has reviewed."""

    REFUSE = auto()
    PREVIEW = auto()
    PREVIEW_RAW_TEXT = auto()


class _Kind(Enum):
    BANK = auto()
    ADR = auto()
    SNAPSHOTS = auto()
    STORE = auto()


def gather(project: Project, workers: Workers, raw_stores: RawStores = RawStores.REFUSE) -> Reading:
    reading = Reading()
    kinds: list[tuple[SourceSpec, _Kind]] = []
    for spec in project.specs:
        try:
            kinds.append((spec, _recognise(spec)))
        except UnreadableError as cause:
            reading.findings.append(error(1, "source", cause.reason).at(shown(spec.path)))
    names = _adr_names([spec for spec, kind in kinds if kind is _Kind.ADR])
    if names:  # its patterns are slow to compile, and a Bank doesn't need them
        from bankbook.sources.adr import folder as adr
        from bankbook.sources.adr.supersession import Statements, link_supersessions

        statements = Statements()
    is_alone = sum(kind in (_Kind.BANK, _Kind.ADR) for _, kind in kinds) == 1
    for spec, kind in kinds:
        if kind is _Kind.BANK:
            read = read_bank(spec, workers)
            read.add(_read_snapshots(spec.path / EXPORTS, reading))
            read.findings += snapshot.stray_exclude_files(spec.path)
        elif kind is _Kind.ADR:
            read, stated = adr.read_adr_folder(spec, names[spec.path], project.settings, workers, is_alone=is_alone)
            statements.add(stated)
        elif kind is _Kind.SNAPSHOTS:
            read = _read_snapshots(spec.path, reading)
            read.findings += snapshot.stray_exclude_files(spec.path.parent) if spec.path.is_file() else ()
        else:
            read = _read_raw_store(spec.path, raw_stores, _exports_folder(project))
        _check_source(spec, kind, read, reading, is_only=len(project.specs) == 1)
        if spec.accepted_only:
            read.sources, read.memories = [one for one in read.sources if one.kind is not SourceKind.SNAPSHOT], []
        reading.add(read)
    if names:
        reading.documents, findings = link_supersessions(reading.documents, reading.sources, statements)
        reading.findings += findings
        reading.notes += adr.summary(
            [one for one in reading.documents if one.record.id in statements.claims], reading.skipped
        )
    reading.memories = merge(reading.memories)
    return reading


def watched_paths(project: Project, *, with_unread: bool = False) -> list[Path]:
    """What a reading depends on. A Bank's root may be a whole repository, so only its own parts count."""
    paths = []
    for path in (spec.path for spec in (*project.specs, *(project.unread if with_unread else ()))):
        if not (path / BANK_FILE).is_file():
            paths += [path, path.with_name(f"{path.name}-wal"), path.with_name(f"{path.stem}.exclude")]
        else:
            config, _ = read_config(path)
            paths += [path / BANK_FILE, path / EXPORTS, *(record_folders(path, config) if config else ())]
    return paths


def bank_holding(path: Path) -> Path | None:
    """The Bank among whose Records a path lies."""
    bank = bank_around(path)
    config = read_config(bank)[0] if bank and bank != path else None
    folders = record_folders(bank, config) if bank and config else {}
    return bank if any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in folders) else None


def _recognise(spec: SourceSpec) -> _Kind:
    path = spec.path
    if not path.exists():
        mend = "run `bankbook fetch`, or correct its path" if spec.settings.git else "check its path, and its checkout"
        raise UnreadableError(path, f"this Source is missing; {mend}")
    if (path / BANK_FILE).exists():
        return _Kind.BANK
    if bank := bank_holding(path):
        raise UnreadableError(path, f"it is part of a Bank, whose Records are read together; name {shown(bank)}")
    if not path.is_dir():
        if path.suffix.lower() == ".md" and path.name != DECISION_LOG:
            raise UnreadableError(path, "a Source is a folder, not one document; name the folder that holds it")
        return _Kind.SNAPSHOTS if snapshot.is_snapshot(path) else _Kind.STORE
    if (path / "_memory").is_dir():
        raise UnreadableError(path, f"it has a Bank's folders but no {BANK_FILE}; `bankbook init` writes one")
    if any(map(snapshot.is_snapshot, path.glob(f"*{snapshot.SUFFIX}"))):
        return _Kind.SNAPSHOTS
    if is_store_folder(path):
        return _Kind.STORE
    if store := store_around(path):
        raise UnreadableError(path, f"it is part of a memory store, which is never published; import {shown(store)}")
    return _Kind.ADR


def _adr_names(specs: list[SourceSpec]) -> dict[Path, str]:
    """Most repos keep theirs in docs/adr, so names that would clash are given their repo's."""

    def plain(spec: SourceSpec) -> str:
        if spec.checkout and not spec.settings.git:
            return "/".join(filter(None, (spec.settings.name, spec.checkout)))
        return spec.settings.name or spec.checkout or folder_in_repo(spec.path) or printable_name(spec.path.name)

    def qualified(spec: SourceSpec, depth: int) -> str:
        root = git.repository_root(spec.path)
        inside = len(spec.path.relative_to(root).parts) if root else 1
        return printable_name("/".join(spec.path.parts[1:][-inside - depth :]))

    names = {spec.path: plain(spec) for spec in specs}
    for depth in range(1, 10):
        uses = Counter(names.values())
        names |= {
            one.path: qualified(one, depth) for one in specs if uses[names[one.path]] > 1 and not one.settings.name
        }
    return names


def _check_source(spec: SourceSpec, kind: _Kind, read: Reading, before: Reading, *, is_only: bool) -> None:
    def refuse(message: str) -> None:
        read.findings.append(error(1, "source", message).at(shown(spec.path)))

    # One new Bank may be empty. Anything else that is empty is a failed checkout, or the wrong folder.
    may_be_empty = kind is _Kind.BANK and (is_only or not spec.configured) and not spec.settings.git
    if kind in (_Kind.BANK, _Kind.ADR) and read.sources and not read.documents and not may_be_empty:
        refuse("this Source holds no Records; check its path and its checkout, or remove it from the Sources")
    if kind is _Kind.BANK and (spec.settings.facets or spec.settings.default_status or spec.settings.statuses):
        refuse("facets, default_status and statuses are for ADR folders; a Bank's Records state their own")
    taken = {source.name for source in before.sources}
    for source in read.sources:
        if source.name in taken:
            refuse(f"two Sources are named {source.name}; give one a `name` of its own in mkdocs.yml")


def _read_snapshots(path: Path, before: Reading) -> Reading:
    reading = Reading()
    for file, trouble in walk(path) if path.is_dir() else [(path, None)] * path.is_file():
        if trouble:
            reading.findings.append(error(1, "walk", trouble).at(shown(file)))
        elif snapshot.is_snapshot(file) or (file.suffix == snapshot.SUFFIX and not _is_store(file)):
            taken = {source.name for source in (*before.sources, *reading.sources)}
            reading.add(snapshot.read_snapshot(file, _unused(snapshot.source_name(file), taken)))
        elif snapshot.is_named_as_an_exclude_file(file):
            reading.findings += [] if snapshot.has_a_snapshot(file) else [snapshot.stray_exclude_file(file)]
        elif _is_store(file):
            reading.add(_read_raw_store(file, RawStores.REFUSE, file.parent))
        elif not file.name.startswith(".") and file.name != "README.md":
            message = "it is not a snapshot, so it is not read; if it is from a memory store, keep it out of git"
            reading.findings.append(warning(1, "walk", message).at(shown(file)))
    return reading


def _unused(name: str, taken: set[str]) -> str:
    return next(one for number in range(1, len(taken) + 2) if (one := name + f"-{number}" * (number > 1)) not in taken)


def _is_store(path: Path) -> bool:
    try:
        return bool(harvest(path))
    except UnreadableError:
        return False


def _exports_folder(project: Project) -> Path:
    banks = (spec.path for spec in (*project.specs, *project.unread) if (spec.path / BANK_FILE).is_file())
    return (next(banks, None) or bank_around(Path.cwd()) or Path("bank").resolve()) / EXPORTS


def _read_raw_store(path: Path, raw_stores: RawStores, exports: Path) -> Reading:
    # Not the folder's own name, which for some systems holds the user's.
    file, name = shown(path), derive_id(str(path), length=4)
    try:
        intake = read_store(path, allow_raw_text=raw_stores is RawStores.PREVIEW_RAW_TEXT)
    except UnreadableError as cause:
        return Reading(findings=[error(1, "source", cause.reason).at(file)])
    if raw_stores is RawStores.REFUSE:
        out = exports / f"{intake.system}{snapshot.SUFFIX}"
        message = (
            f"this is a raw {intake.system} store, which holds private material and is never published. Keep it out "
            f"of git, and run: bankbook import {shlex.quote(file)} --out {shlex.quote(shown(out))}"
        )
        return Reading(findings=[error(1, "raw-store", message).at(file)])
    withheld = [f"  withheld {count:,}: {reason}" for reason, count in intake.withheld.items() if reason == RAW_TEXT]
    return Reading(
        [Source(f"{intake.system}/{name}", SourceKind.SNAPSHOT, facts=intake.facts)],
        memories=[replace(memory, sources=(f"{intake.system}/{name}",)) for memory in intake.memories],
        findings=[warning(1, "memory", message).at(file) for message in intake.warnings],
        notes=[
            f"{file}: {counted(len(intake.memories), 'Memory', 'Memories')} could be published.",
            *withheld,
            *intake.notes,
        ],
    )
