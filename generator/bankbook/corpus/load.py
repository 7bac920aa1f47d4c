"""Sources to a Corpus, the same for every command."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from bankbook.corpus.clause_names import RuleClauses, with_clauses_found
from bankbook.corpus.links import LinkResolver
from bankbook.corpus.repeated_credentials import RepeatedCredentials
from bankbook.corpus.request_form import request_template
from bankbook.corpus.review_log import read_review_log
from bankbook.corpus.validation import validate
from bankbook.corpus.withholding import Restrictions, find_restrictions, link_words
from bankbook.model.body import Body, TargetKind
from bankbook.model.catalog import Catalog
from bankbook.model.controls import Framework
from bankbook.model.edition import Site, as_folder_url
from bankbook.model.finding import Finding, InvalidSourcesError, blocks, grouped_by_rule
from bankbook.model.memory import Memory
from bankbook.model.record import RETIRED, Record
from bankbook.model.reviews import Review
from bankbook.model.scope import unfound_names
from bankbook.model.secret import Secret
from bankbook.model.source import Source, SourceRecord
from bankbook.settings.project import Project
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.backstage.patterns import FilePattern
from bankbook.sources.frameworks import read_frameworks
from bankbook.sources.gather import gather
from bankbook.sources.kind import RawStores
from bankbook.sources.memory.merging import merge
from bankbook.sources.rule_keys import CLAUSES
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.printable import one_line


@dataclass(frozen=True)
class Corpus:
    """Everything that was read, linked and checked. It is private: only `edition_of` may choose what is published."""

    catalog: Catalog
    entries: dict[str, SourceRecord]  # by id: each Record's file, lines and Markdown
    bodies: dict[str, Body]  # by id
    assets: dict[Path, str]  # the files that bodies link to, with their paths in a site
    memories: list[Memory]  # as each Source has them; the Catalog's are merged
    site: Site
    restrictions: Restrictions
    findings: list[Finding]
    skipped: dict[Path, str]  # the files that nothing read, with the reason
    notes: list[str]
    secrets: list[Secret]  # what the scrubber took out
    remarks: dict[str, list[str]]  # notes that are lists, by heading
    catalogue_patterns: list[FilePattern]  # for a preview to watch
    specs: dict[str, SourceSpec]  # by a Source's name
    validate_command: str | None  # what a user types to see every finding
    reviews: dict[str, list[Review]]  # from the log, by id. The Catalog's Records are as their files state them

    @property
    def finding_lines(self) -> list[str]:
        """The findings as a command prints them in passing: every error, and a few warnings of each rule."""
        return grouped_by_rule(self.findings, self.validate_command)

    def clauses_for(self, exception: Record) -> list[RuleClauses]:
        """The Clauses of each rule that an Exception names."""
        return [self._rule_clauses(rule.id) for rule in self.catalog.rules_of(exception)]

    @cached_property
    def _rule_clauses(self) -> Callable[[str], RuleClauses]:
        words = link_words(self.restrictions.withheld_ids, self.restrictions.unpublished_ids)
        rules, bodies = self.catalog.by_id, self.bodies
        return cache(lambda one: RuleClauses(rules[one], bodies[one].with_links_hidden(words), bodies[one]))

    def checked(self, *, strict: bool = False) -> "Corpus":
        """Returns this Corpus, or raises InvalidSourcesError if it has errors. With `strict`, warnings count too."""
        if blocks(self.findings, strict=strict):
            raise InvalidSourcesError(self.findings, self.validate_command)
        return self


def load(project: Project, workers: Workers | None = None, raw_stores: RawStores = RawStores.REFUSE) -> Corpus:
    """Reads the project's Sources, resolves their links and checks them. What is wrong is among the findings."""
    workers = workers or Workers()
    reading = gather(project, workers, raw_stores)
    entries, sources = _with_one_spelling_of_owners(reading.records), reading.sources
    links = LinkResolver(entries, reading, project, workers)
    bodies = links.bodies()
    restrictions = find_restrictions(project, reading, workers)
    frameworks, framework_findings = read_frameworks(project, workers)
    catalog = catalog_of((entry.record for entry in entries), sources, merge(reading.memories), bodies, frameworks)
    log = read_review_log(project, catalog)
    request_url = project.settings.request_url or request_template(project, reading)
    findings = {
        *project.findings,
        *reading.findings,
        *validate(entries, sources, project),
        *links.findings,
        *restrictions.findings,
        *framework_findings,
        *log.findings,
    }
    corpus = Corpus(
        catalog,
        {entry.record.id: entry for entry in entries},
        bodies,
        links.assets,
        reading.memories,
        _site(project, sources, request_url),
        restrictions,
        sorted(findings),
        {path: reason for path, reason in sorted(reading.skipped.items()) if path not in links.assets},
        [
            *reading.notes,
            *log.notes,
            *(f"What {shown(file)} says of its Sources was applied." for file in project.borrowed),
        ],
        reading.secrets,
        reading.remarks,
        reading.catalogue_patterns,
        reading.specs,
        _validate_command(project, raw_stores),
        log.reviews,
    )
    return without_credentials(_with_clauses_found(corpus), RepeatedCredentials(corpus.secrets), workers)


def _with_clauses_found(corpus: Corpus) -> Corpus:
    limited = [entry for entry in corpus.entries.values() if entry.record.clauses]
    if not limited:
        return corpus
    entries, lost = dict(corpus.entries), []
    for entry in limited:
        record = with_clauses_found(entry.record, corpus.clauses_for(entry.record))
        entries[record.id] = replace(entry, record=record)
        if record.status not in RETIRED and corpus.catalog.rules_of(record) and unfound_names(record):
            lost.append(f"{entry.shown}:{entry.line_of(CLAUSES)}")
    old = corpus.catalog
    records = (entry.record for entry in entries.values())
    catalog = Catalog(records, old.sources.values(), old.memories, old.mentions, old.frameworks)
    # Not a warning, with which `--strict` would let an Exception hold up a change to its rule.
    heading = "These Exceptions name something that fits no Clause of their rule, or several, and so gives no relief"
    remarks = corpus.remarks | {heading: lost} if lost else corpus.remarks
    return replace(corpus, catalog=catalog, entries=entries, remarks=remarks)


def without_credentials(corpus: Corpus, credentials: RepeatedCredentials, workers: Workers) -> Corpus:
    """The Corpus with these redacted wherever it repeats them, and a finding for each place. Itself if it has none."""
    if not credentials:
        return corpus
    entries, bodies = {}, {}
    for record, body in credentials.in_records(corpus.entries.values(), corpus.bodies, workers):
        entries[record.id] = replace(corpus.entries[record.id], record=record)
        bodies[record.id] = body
    memories = list(map(credentials.in_memory, corpus.memories))
    if not credentials.findings:
        return corpus
    records = (entry.record for entry in entries.values())
    redacted = replace(
        corpus,
        catalog=catalog_of(
            records, corpus.catalog.sources.values(), merge(memories), bodies, corpus.catalog.frameworks
        ),
        entries=entries,
        bodies=bodies,
        memories=memories,
        findings=sorted({*corpus.findings, *credentials.findings}),
    )
    return _with_clauses_found(redacted)  # again, since what they are called quotes the rules


def _with_one_spelling_of_owners(entries: list[SourceRecord]) -> list[SourceRecord]:
    """Owners that differ only in case are one, spelled with small letters where any Record has those."""
    spellings = {one.casefold(): one for one in sorted({one for entry in entries for one in entry.record.owners})}

    def respelled(entry: SourceRecord) -> SourceRecord:
        owners = tuple(dict.fromkeys(spellings[one.casefold()] for one in entry.record.owners))
        return entry if owners == entry.record.owners else replace(entry, record=replace(entry.record, owners=owners))

    return list(map(respelled, entries))


def _validate_command(project: Project, raw_stores: RawStores) -> str | None:
    if project.validate_command and raw_stores is RawStores.PREVIEW_RAW_TEXT:
        return f"{project.validate_command} --allow-raw-text"
    return project.validate_command


def catalog_of(
    records: Iterable[Record],
    sources: Iterable[Source],
    memories: Iterable[Memory],
    bodies: Mapping[str, Body],
    frameworks: Iterable[Framework],
) -> Catalog:
    """A Catalog in which a link in a body counts as a mention of its target."""
    mentions = {record_id: body.targets_of(TargetKind.RECORD) for record_id, body in bodies.items()}
    return Catalog(records, sources, memories, mentions, frameworks)


def _site(project: Project, sources: list[Source], request_url: str | None) -> Site:
    names = [
        source.name if source.traits.names_the_site else source.repo or "Decision records"
        for source in sources
        if source.traits.holds_records
    ]
    return Site(
        one_line(str(project.mkdocs.get("site_name") or (names[0] if len(names) == 1 else "Bankbook"))),
        as_folder_url(project.mkdocs.get("site_url")),
        as_folder_url(project.settings.digest_link_url),
        request_url,
    )
