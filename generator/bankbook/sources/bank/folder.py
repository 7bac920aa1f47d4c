"""The Bank as a kind of Source, and the walk over its folders."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.finding import blocks, error, warning
from bankbook.model.record import RecordType
from bankbook.model.source import Source, SourceRecord, Traits
from bankbook.settings.source_specs import BANK_FILE, SourceSpec, bank_around, overlap
from bankbook.sources.bank.config import BankConfig, read_config
from bankbook.sources.bank.header import BankRules
from bankbook.sources.bank.record_file import RecordFile, parse_records
from bankbook.sources.kind import Run, SourceKind
from bankbook.sources.memory_kinds import EXPORTS, Snapshots
from bankbook.sources.reading import Reading, boundary_of
from bankbook.sources.stray_excludes import stray_exclude_files
from bankbook.system.files import (
    UnreadableError,
    is_passed_over,
    passes_through_link,
    read_bytes,
    relative_name,
    shown,
    walk,
)

_MISNAMED = (".markdown", ".mdown", ".mdx", ".txt")


class _Layout(NamedTuple):
    """What a Bank's settings say about reading its files."""

    root: Path
    boundary: Path
    folders: dict[Path, RecordType]
    rules: BankRules

    def record_file(self, path: Path, data: bytes | None) -> RecordFile | None:
        """The file as a Record's, if that is what its place and name make it."""
        record_type = _type_at(path, self.folders)
        if data is None or record_type is None or path.suffix.lower() != ".md":
            return None
        return RecordFile(data, relative_name(path, self.root), record_type, self.rules)


class Bank(SourceKind):
    """A folder with a memory-bank.yaml, its Records, and the snapshots in its exports folder."""

    traits = Traits(is_strict=True, has_upkeep=True, names_the_site=True)
    name = "bank"

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._layouts: dict[Path, _Layout] = {}  # by each Bank's root

    @staticmethod
    def recognises(path: Path) -> bool:
        """By its memory-bank.yaml. A part of a Bank is refused, or it would be read as ADRs."""
        if (path / BANK_FILE).exists():
            return True
        if bank := bank_holding(path):
            raise UnreadableError(path, f"it is part of a Bank, whose Records are read together; name {shown(bank)}")
        if (path / "_memory").is_dir():
            raise UnreadableError(path, f"it has a Bank's folders but no {BANK_FILE}; `bankbook init` writes one")
        return False

    @staticmethod
    def inputs(path: Path) -> list[Path]:
        """A Bank's root may be a whole repository, so only its own parts count."""
        if not (path / BANK_FILE).is_file():
            return []
        config = read_config(path).config
        return [path / BANK_FILE, path / EXPORTS, *(record_folders(path, config) if config else ())]

    def may_be_empty(self, spec: SourceSpec) -> bool:
        """A new Bank may, unless the settings list it beside other Sources or it was fetched."""
        return (len(self.run.project.specs) == 1 or not spec.configured) and not spec.settings.git

    def read(self, spec: SourceSpec) -> Reading:
        """Reads the Records, unless memory-bank.yaml is too broken to say where they are, and the snapshots."""
        config, problems = read_config(spec.path)
        reading = Reading(findings=[problem.at(shown(spec.path / BANK_FILE)) for problem in problems])
        if spec.settings.facets or spec.settings.default_status or spec.settings.statuses:
            message = "facets, default_status and statuses are for ADR folders; a Bank's Records state their own"
            reading.findings.append(error(1, "source", message).at(shown(spec.path)))
        if config:
            reading.sources.append(self._source(spec, config))
            layout = _Layout(spec.path, boundary_of(spec), record_folders(spec.path, config), rules_of(spec, config))
            self._layouts[spec.path] = layout
            self._read_records(spec, dict(record_files(spec.path, config, layout.rules, reading)), reading)
        reading.add(Snapshots(self.run).read_at(spec.path / EXPORTS))
        reading.findings += stray_exclude_files(spec.path)
        return reading

    @staticmethod
    def may_read(name: str) -> bool:
        """Only Markdown and the Bank's settings."""
        return name == BANK_FILE or name.lower().endswith(".md")

    def parse_ahead(self, spec: SourceSpec, files: Iterable[tuple[Path, bytes]]) -> None:
        """Parses those that are Records under the Bank's present settings."""
        if layout := self._layouts.get(spec.path):
            records = filter(None, starmap(layout.record_file, files))
            self.run.workers.map_batches(parse_records, list(records), layout.rules.name)

    def read_again(self, spec: SourceSpec, path: Path, data: bytes | None) -> Reading | None:
        """A Record's file depends on nothing but memory-bank.yaml."""
        layout, reading = self._layouts.get(spec.path), Reading()
        if layout is None or path == spec.path / BANK_FILE:
            return None
        if (file := layout.record_file(path, data)) and _is_walked(path, layout.folders):
            if len(file.data) > limits.FILE_BYTES:
                return None
            self._read_records(spec, {path: file}, reading)
        return reading

    def forget(self, spec: SourceSpec) -> None:
        """Drops the Bank's settings."""
        self._layouts.pop(spec.path, None)

    def _source(self, spec: SourceSpec, config: BankConfig) -> Source:
        return replace(
            self.describe(spec, rules_of(spec, config).name),
            consumers={repo: facets or () for repo, facets in config.consumers.items()},
            query_org_wide=config.query.org_wide == "include",
            thresholds=config.thresholds,
            heading_aliases={str(section): names for section, names in config.heading_aliases.items()},
        )

    def _read_records(self, spec: SourceSpec, files: dict[Path, RecordFile], reading: Reading) -> None:
        _, boundary, _, rules = self._layouts[spec.path]
        results = self.run.workers.map_batches(parse_records, list(files.values()), rules.name)
        for path, parsed in zip(files, results, strict=True):
            name = shown(path)
            reading.findings += [problem.at(name) for problem in parsed.problems]
            reading.secrets += [secret.at(name) for secret in parsed.secrets]
            if record := parsed.record:
                record = record if record.owners else replace(record, owners=spec.settings.owners)
                lines, is_sound = dict(parsed.key_lines), not blocks(parsed.problems)
                reading.records.append(
                    SourceRecord(record, path, name, boundary, parsed.body, lines, is_sound, markings=parsed.markings)
                )


def bank_holding(path: Path) -> Path | None:
    """The Bank among whose Records a path lies."""
    bank = bank_around(path)
    config = read_config(bank).config if bank and bank != path else None
    folders = record_folders(bank, config) if bank and config else {}
    return bank if any(overlap(path, folder) for folder in folders) else None


def rules_of(spec: SourceSpec, config: BankConfig) -> BankRules:
    """What reading one of the Bank's Records needs to know."""
    return BankRules(spec.settings.name or config.name, config.facet_prefixes, config.custom_key_names)


def record_folders(root: Path, config: BankConfig) -> dict[Path, RecordType]:
    """The type of the Records in each of the Bank's folders."""
    return {root / folder: record_type for record_type, folder in config.type_folders.items()}


def record_files(
    root: Path, config: BankConfig, rules: BankRules, reading: Reading
) -> Iterator[tuple[Path, RecordFile]]:
    """Each Record's file. Every other file becomes a finding of `reading`, or is noted there as skipped."""
    owners, findings = record_folders(root, config), reading.findings
    # `_memory` is walked whole, so that a Record in a misspelt folder doesn't vanish.
    tops = {*owners, *(folder.parent for folder in owners if folder.parent == root / "_memory")}
    for top in sorted(top for top in tops if tops.isdisjoint(top.parents)):
        if passes_through_link(top, root):
            findings.append(error(1, "walk", "it is behind a symbolic link; put the real folder here").at(shown(top)))
            continue
        for path, trouble in walk(top, passed_over=reading.skipped) if top.exists() else ():
            record_type = _type_at(path, owners)
            try:
                if trouble:
                    raise UnreadableError(path, trouble)
                if record_type and path.suffix.lower() == ".md":
                    yield path, RecordFile(read_bytes(path), relative_name(path, root), record_type, rules)
                elif reason := _why_unread(path, record_type, config):
                    findings.append(warning(1, "walk", reason).at(shown(path)))
                else:
                    reading.skip(path, "a README or an index" if path.suffix.lower() == ".md" else "not Markdown")
            except UnreadableError as cause:
                findings.append(error(1, cause.rule, cause.reason).at(shown(path)))


def _type_at(path: Path, folders: dict[Path, RecordType]) -> RecordType | None:
    return next((folders[folder] for folder in path.parents if folder in folders), None)


def _is_walked(path: Path, folders: dict[Path, RecordType]) -> bool:
    return not is_passed_over(path, next(folder for folder in path.parents if folder in folders))


def _why_unread(path: Path, record_type: RecordType | None, config: BankConfig) -> str | None:
    if record_type and path.suffix.lower() in _MISNAMED:
        return "it is not read, since a Record's name ends in .md; rename it if it is one"
    if path.suffix.lower() == ".md" and path.stem.lower() not in ("readme", "index"):
        folders = ", ".join(config.type_folders.values())
        return f"it is not read, since it is in no type's folder; move it to one of {folders}"
    return None
