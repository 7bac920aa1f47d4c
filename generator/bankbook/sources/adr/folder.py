"""Walks an ADR folder, and applies its settings."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from bankbook.model.body import Outline
from bankbook.model.finding import error, warning
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import Source, SourceKind, SourceRecord
from bankbook.settings.project import BANK_FILE, SourceSpec
from bankbook.settings.schema import Settings, SourceSettings
from bankbook.sources.adr import naming
from bankbook.sources.adr.adr_file import AdrFile, ParsedAdr, parse_adr
from bankbook.sources.adr.claims import Claim
from bankbook.sources.adr.supersession import Statements, Unread
from bankbook.sources.adr.unread import both_ends_of, possible_claims
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.sources.memory.systems import marks_notes
from bankbook.sources.reading import Reading, describe
from bankbook.system import git
from bankbook.system.files import UnreadableError, read_bytes, relative_name, shown, walk
from bankbook.system.workers import Workers
from bankbook.text.printable import printable_name
from bankbook.text.words import counted, did_you_mean

_MARKDOWN = (".md", ".markdown", ".mdx", ".qmd")
_OTHER_MARKUP = (".adoc", ".asciidoc", ".rst", ".txt", ".org", ".docx", ".pdf", "")
_MOST_LISTED = 12


def read_adr_folder(
    spec: SourceSpec, name: str, settings: Settings, workers: Workers, *, is_alone: bool
) -> tuple[Reading, Statements]:
    source, boundary = describe(spec, name, SourceKind.ADR)
    source, facets = _scoped(source, spec, is_alone)
    reading = Reading([source])
    skipped: dict[str, str] = {}
    unopened: list[Path] = []
    files = dict(_candidates(spec, name, Vocabulary.of(settings), reading, skipped, unopened))
    parsed = dict(zip(files, workers.map(parse_adr, list(files.values()), name), strict=True))
    has_clear_records = any(one.record and (one.record.number or one.states_status) for one in parsed.values())
    statements = Statements()

    def note_unread(path: Path, claims: tuple[Claim, ...] | None) -> None:
        relative = relative_name(path, spec.path)
        number = naming.split_number(relative)[0]
        stand_in = Record(derive_id(name, relative), RecordType.DECISION, "", None, name, relative, number=number)
        statements.unread.append(Unread(SourceRecord(stand_in, path, shown(path), boundary, "", Outline()), claims))

    for path in unopened:
        note_unread(path, None if (data := both_ends_of(path)) is None else possible_claims(data))
    for path, one in parsed.items():
        record = one.record
        doubt = naming.why_doubtful(files[path].path) if files[path].path not in spec.settings.statuses else None
        if doubt and not (record and record.status and one.has_sections and one.has_title):
            skipped[files[path].path] = doubt
            continue
        if record and has_clear_records and _is_supporting(record, one, spec.settings):
            skipped[record.path] = "no number, status or decision"
            continue
        is_settled = files[path].path in spec.settings.statuses
        problems = (problem for problem in one.problems if not (is_settled and problem.rule == "adr-status"))
        reading.findings += [problem.at(shown(path)) for problem in problems]
        reading.secrets += [secret.at(shown(path)) for secret in one.secrets]
        if one.possible_claims and not (record and record.status in (Status.PROPOSED, Status.REJECTED)):
            note_unread(path, one.possible_claims)
        if record is None:
            skipped[files[path].path] = "unreadable"
            continue
        record = replace(_settled(record, one, spec.settings), applies_to=facets, owners=spec.settings.owners)
        lines = {"status": one.status_line}
        reading.documents.append(SourceRecord(record, path, shown(path), boundary, one.markdown, one.outline, lines))
        statements.claims[record.id], statements.serials[record.id] = one.claims, one.serials
    _check_settings(spec, reading, skipped)
    reading.skipped = {f"{shown(spec.path)}/{path}": reason for path, reason in sorted(skipped.items())}
    return reading, statements


def _scoped(source: Source, spec: SourceSpec, is_alone: bool) -> tuple[Source, tuple[str, ...]]:
    """Among several Sources, one team's decisions must not bind everyone."""
    facets = spec.settings.facets
    if is_alone and not facets:
        return source, ()
    root = git.repository_root(spec.path)
    repo = source.repo or spec.checkout or (printable_name(root.name) if root else source.name)
    own = (f"repo:{repo}",) if facets is None else facets
    return replace(source, consumers={repo: own}), own


def _candidates(
    spec: SourceSpec, name: str, vocabulary: Vocabulary, reading: Reading, skipped: dict[str, str], unopened: list[Path]
) -> Iterator[tuple[Path, AdrFile]]:
    """The files to parse. The others are added to `skipped`, and also to `unopened` if they may be ADRs."""
    entries = list(walk(spec.path))
    foreign = {path.parent for path, _ in entries if path.name == BANK_FILE or marks_notes(path)}
    for path, trouble in entries:
        relative, suffix = relative_name(path, spec.path), path.suffix.lower()
        is_excluded = any(fnmatchcase(relative, pattern) for pattern in spec.settings.exclude)
        if not foreign.isdisjoint(path.parents):
            holder = next(folder for folder in path.parents if folder in foreign)
            skipped[relative_name(holder, spec.path)] = "a Bank or a memory store, which is a Source of its own"
        elif suffix in _OTHER_MARKUP and naming.split_number(relative)[0]:
            skipped[relative] = "not Markdown"
            unopened += [path] if path.is_file() and not (is_excluded or naming.why_not_a_record(relative)) else []
        elif not trouble and suffix not in _MARKDOWN:
            continue
        elif is_excluded:
            skipped[relative] = "excluded by the settings"
        elif relative not in spec.settings.statuses and not trouble and (reason := naming.why_not_a_record(relative)):
            skipped[relative] = reason
        else:
            try:
                if trouble:
                    raise UnreadableError(path, trouble)
                yield path, AdrFile(read_bytes(path), relative, name, vocabulary)
            except UnreadableError as cause:
                reading.findings.append(warning(1, cause.rule, cause.reason).at(shown(path)))
                skipped[relative] = "unreadable"
                unopened += [path] if suffix in _MARKDOWN and not naming.why_not_a_record(relative) else []


def _is_supporting(record: Record, parsed: ParsedAdr, settings: SourceSettings) -> bool:
    return not (record.number or parsed.states_status or parsed.has_sections or record.path in settings.statuses)


def _settled(record: Record, parsed: ParsedAdr, settings: SourceSettings) -> Record:
    if record.path in settings.statuses:
        return replace(record, status=settings.statuses[record.path], status_text="")
    return (
        record if parsed.states_status or parsed.may_state_status else replace(record, status=settings.default_status)
    )


def _check_settings(spec: SourceSpec, reading: Reading, skipped: dict[str, str]) -> None:
    paths = [document.record.path for document in reading.documents]
    for path in spec.settings.statuses if spec.checkout is None or spec.settings.git else ():
        if path not in paths and path not in skipped:
            message = f"the settings give a status to {path}, which is not in this folder; correct the path."
            reading.findings.append(error(1, "settings", message + did_you_mean(path, paths)).at(shown(spec.path)))


def summary(documents: list[SourceRecord], skipped: dict[str, str]) -> list[str]:
    unknown = [document for document in documents if document.record.status is None]
    read, passed = counted(len(documents), "ADR"), counted(len(skipped), "file")
    lines = [f"Read {read}, skipped {passed}, and couldn't classify {len(unknown):,}."]
    lines += [f"  skipped {path}: {reason}" for path, reason in skipped.items()]
    lines += [
        f"  unknown {one.shown}: {f'it says “{one.record.status_text}”' if one.record.status_text else 'no status'}"
        for one in unknown[:_MOST_LISTED]
    ]
    if len(unknown) > _MOST_LISTED:
        lines.append(f"  and {len(unknown) - _MOST_LISTED:,} more; `bankbook doctor` lists them all")
    if unknown:
        lines.append(
            "An ADR of unknown status binds nobody. State a status in the file, or in mkdocs.yml give its Source "
            "`default_status` for files that state none, or `statuses` for single files."
        )
    return lines
