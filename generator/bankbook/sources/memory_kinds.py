"""The Sources that hold Memories: reviewed snapshots, and raw stores, which can only be previewed."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from bankbook.model.finding import error, warning
from bankbook.model.formats import MARKDOWN, format_of
from bankbook.model.record import derive_id
from bankbook.model.source import Source, Traits
from bankbook.settings.source_specs import BANK_FILE, bank_around
from bankbook.sources import snapshot
from bankbook.sources.kind import RawStores, SourceKind
from bankbook.sources.memory.intake import RAW_TEXT, read_store
from bankbook.sources.memory.systems import is_store_folder, read_contents, store_around
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.reading import Reading
from bankbook.system.files import SourceFile, UnreadableError, shown, walk
from bankbook.text.words import counted

EXPORTS = "exports"  # a Bank's folder of snapshots


class Snapshots(SourceKind):
    """One snapshot, or a folder of them. Each file is a Source of its own."""

    name = "snapshot"
    traits = Traits(holds_records=False)

    @staticmethod
    def recognises(path: Path) -> bool:
        """Whether a path is a snapshot or a folder with one, judged by the file's first line."""
        return any(map(snapshot.is_snapshot, path.glob(f"*{snapshot.SUFFIX}") if path.is_dir() else [path]))

    @staticmethod
    def inputs(path: Path) -> list[Path]:
        """A snapshot, and the .exclude file beside it."""
        return [path, snapshot.exclude_file_of(path)] if snapshot.is_snapshot(path) else []

    def list_files(self, reading: Reading) -> list[SourceFile]:
        """Lists the files, and reports an .exclude file beside a single one that holds nothing back."""
        path = self.spec.path
        if path.is_file():
            reading.findings += snapshot.stray_exclude_files(path.parent)
        return list(walk(path, passed_over=reading.skipped)) if path.exists() else []

    def parse(self, files: Sequence[SourceFile], reading: Reading) -> None:
        """Reads each snapshot as a Source of its own."""
        for file, trouble, _ in files:
            if trouble:
                reading.findings.append(error(1, "walk", trouble).at(shown(file)))
            elif snapshot.is_snapshot(file) or (file.suffix == snapshot.SUFFIX and not _is_store(file)):
                name = _unused_name(snapshot.source_name(file), [*self.run.reading.sources, *reading.sources])
                reading.add(snapshot.read_snapshot(file, Source(name, self.name, self.traits), self.run.workers))
            elif snapshot.is_named_as_an_exclude_file(file):
                if not snapshot.has_a_snapshot(file):
                    reading.findings.append(snapshot.stray_exclude_file(file))
            elif _is_store(file):
                reading.add(_read_raw_store(file, RawStores.REFUSE, file.parent))
            elif file.name.startswith(".") or file.name == "README.md":
                reading.skip(file, "not a snapshot")
            else:
                message = "it is not a snapshot, so it is not read; if it is from a memory store, keep it out of git"
                reading.findings.append(warning(1, "walk", message).at(shown(file)))


class RawStore(SourceKind):
    """An agent's own store. It is never published: a run either refuses it or previews what an import would take."""

    name = "store"
    traits = Snapshots.traits

    @staticmethod
    def recognises(path: Path) -> bool:
        """A store's folder, or any file but a document, so that reading it can say why it is no store."""
        if not path.is_dir():
            return format_of(path.name) is not MARKDOWN or path.name == DECISION_LOG
        if is_store_folder(path):
            return True
        if store := store_around(path):
            advice = f"import {shown(store)}"
            raise UnreadableError(path, f"it is part of a memory store, which is never published; {advice}")
        return False

    @staticmethod
    def inputs(path: Path) -> list[Path]:
        """A store's file, and the log beside it in which SQLite keeps its latest rows."""
        return [] if path.is_dir() else [path, path.with_name(f"{path.name}-wal")]

    def list_files(self, reading: Reading) -> list[SourceFile]:
        """A store is read as one, even if it is a folder."""
        return [SourceFile(self.spec.path)]

    def parse(self, files: Sequence[SourceFile], reading: Reading) -> None:
        """Adds the store's Memories for a preview, or else an error that says how to import it."""
        project = self.run.project
        banks = (one.path for one in (*project.specs, *project.unread) if (one.path / BANK_FILE).is_file())
        bank = next(banks, None) or bank_around(Path.cwd()) or Path("bank").resolve()
        reading.add(_read_raw_store(self.spec.path, self.run.raw_stores, bank / EXPORTS))


def _unused_name(name: str, sources: list[Source]) -> str:
    taken = {source.name for source in sources}
    return name if name not in taken else next(f"{name}-{n}" for n in count(2) if f"{name}-{n}" not in taken)


def _is_store(path: Path) -> bool:
    try:
        return bool(read_contents(path))
    except UnreadableError:
        return False


def _read_raw_store(path: Path, raw_stores: RawStores, exports: Path) -> Reading:
    # Not the folder's own name, which for some systems holds the user's.
    file, name = shown(path), derive_id(str(path), length=4)
    try:
        store = read_store(path, allow_raw_text=raw_stores is RawStores.PREVIEW_RAW_TEXT)
    except UnreadableError as cause:
        return Reading(findings=[error(1, "source", cause.reason).at(file)])
    if raw_stores is RawStores.REFUSE:
        out = exports / f"{store.system}{snapshot.SUFFIX}"
        message = (
            f"this is a raw {store.system} store, which holds private material and is never published. Keep it out "
            f"of git, and run: bankbook import {shlex.quote(file)} --out {shlex.quote(shown(out))}"
        )
        return Reading(findings=[error(1, "raw-store", message).at(file)])
    source = Source(f"{store.system}/{name}", RawStore.name, RawStore.traits, facts=store.facts)
    notes = [f"{file}: {counted(len(store.memories), 'Memory', 'Memories')} could be published."]
    if store.withheld[RAW_TEXT]:
        notes.append(f"  withheld {store.withheld[RAW_TEXT]:,}: {RAW_TEXT}")
    return Reading(
        [source],
        memories=[replace(memory, sources=(source.name,)) for memory in store.memories],
        findings=[warning(1, "memory", message).at(file) for message in store.warnings],
        notes=notes + store.notes,
    )
