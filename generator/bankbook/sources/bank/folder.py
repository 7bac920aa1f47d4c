"""Walks a Bank."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bankbook.model.finding import Finding, blocks, error, warning
from bankbook.model.record import RecordType
from bankbook.model.source import SourceKind, SourceRecord
from bankbook.settings.project import BANK_FILE, SourceSpec
from bankbook.sources.bank.config import BankConfig, read_config
from bankbook.sources.bank.header import BankRules
from bankbook.sources.bank.record_file import RecordFile, parse_record
from bankbook.sources.reading import Reading, describe
from bankbook.system.files import UnreadableError, passes_through_link, read_bytes, relative_name, shown, walk
from bankbook.system.workers import Workers

_MISNAMED = (".markdown", ".mdown", ".mdx", ".txt")


def read_bank(spec: SourceSpec, workers: Workers) -> Reading:
    root = spec.path
    config, problems = read_config(root)
    reading = Reading(findings=[problem.at(shown(root / BANK_FILE)) for problem in problems])
    if config is None:
        return reading
    rules = rules_of(spec, config)
    source, boundary = describe(spec, rules.name, SourceKind.BANK)
    consumers = {repo: facets or () for repo, facets in config.consumers.items()}
    reading.sources.append(
        replace(
            source,
            consumers=consumers,
            query_org_wide=config.query.org_wide == "include",
            thresholds=config.thresholds,
            heading_aliases={str(section): names for section, names in config.heading_aliases.items()},
        )
    )
    files = dict(record_files(root, config, rules, reading.findings))
    for path, parsed in zip(files, workers.map(parse_record, list(files.values()), source.name), strict=True):
        name = shown(path)
        reading.findings += [problem.at(name) for problem in parsed.problems]
        reading.secrets += [secret.at(name) for secret in parsed.secrets]
        if parsed.record:
            record = replace(parsed.record, owners=spec.settings.owners) if not parsed.record.owners else parsed.record
            lines, is_sound = dict(parsed.key_lines), not blocks(parsed.problems)
            reading.documents.append(
                SourceRecord(record, path, name, boundary, parsed.markdown, parsed.outline, lines, is_sound)
            )
    return reading


def rules_of(spec: SourceSpec, config: BankConfig) -> BankRules:
    return BankRules(spec.settings.name or config.name, config.facet_prefixes, config.custom_key_names)


def record_folders(root: Path, config: BankConfig) -> dict[Path, RecordType]:
    return {root / folder: record_type for record_type, folder in config.type_folders.items()}


def record_files(
    root: Path, config: BankConfig, rules: BankRules, findings: list[Finding]
) -> Iterator[tuple[Path, RecordFile]]:
    owners = record_folders(root, config)
    # `_memory` is walked whole, so that a Record in a misspelt folder doesn't vanish.
    tops = {*owners, *(folder.parent for folder in owners if folder.parent == root / "_memory")}
    for top in sorted(top for top in tops if tops.isdisjoint(top.parents)):
        if passes_through_link(top, root):
            findings.append(error(1, "walk", "it is behind a symbolic link; put the real folder here").at(shown(top)))
            continue
        for path, trouble in walk(top) if top.exists() else ():
            record_type = next((owners[folder] for folder in path.parents if folder in owners), None)
            try:
                if trouble:
                    raise UnreadableError(path, trouble)
                if record_type and path.suffix.lower() == ".md":
                    yield path, RecordFile(read_bytes(path), relative_name(path, root), record_type, rules)
                elif reason := _why_unread(path, record_type, config):
                    findings.append(warning(1, "walk", reason).at(shown(path)))
            except UnreadableError as cause:
                findings.append(error(1, cause.rule, cause.reason).at(shown(path)))


def _why_unread(path: Path, record_type: RecordType | None, config: BankConfig) -> str | None:
    if record_type and path.suffix.lower() in _MISNAMED:
        return "it is not read, since a Record's name ends in .md; rename it if it is one"
    if path.suffix.lower() == ".md" and path.stem.lower() not in ("readme", "index"):
        folders = ", ".join(config.type_folders.values())
        return f"it is not read, since it is in no type's folder; move it to one of {folders}"
    return None
