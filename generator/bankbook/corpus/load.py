"""Sources to a Catalog and its findings, the same for every command."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bankbook.corpus.assets import ASSET_SUFFIXES
from bankbook.corpus.edition_filter import publishable
from bankbook.corpus.links import LinkResolver
from bankbook.corpus.validation import validate
from bankbook.corpus.withholding import find_withheld
from bankbook.model.body import Body, TargetKind
from bankbook.model.catalog import Catalog
from bankbook.model.edition import Site, as_folder_url
from bankbook.model.finding import Finding, InvalidSourcesError, blocks
from bankbook.model.secret import Secret, SecretKind
from bankbook.model.source import Source, SourceKind, SourceRecord
from bankbook.settings.project import Project
from bankbook.sources.gather import RawStores, gather
from bankbook.sources.locator import Locator
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.printable import one_line


@dataclass(frozen=True)
class Loaded:
    catalog: Catalog
    bodies: dict[str, Body]
    assets: dict[str, Path]  # by their path in the site
    hidden_assets: set[Path]  # those that only withheld or unpublished Records use
    site: Site
    documents: dict[str, SourceRecord]  # as they were read, before anything was withheld
    findings: list[Finding]
    notes: list[str]
    withheld: list[SourceRecord]  # in Sources that were not read, too
    secrets: list[Secret]  # for the last check of the site

    def checked(self, *, strict: bool = False) -> "Loaded":
        if blocks(self.findings, strict=strict):
            raise InvalidSourcesError(self.findings)
        return self


def load(project: Project, workers: Workers | None = None, raw_stores: RawStores = RawStores.REFUSE) -> Loaded:
    workers = workers or Workers()
    reading = gather(project, workers, raw_stores)
    documents, settings = reading.documents, project.settings
    links = LinkResolver(documents, reading.sources)
    bodies = {document.record.id: links.body(document) for document in documents}
    withheld = find_withheld(project, documents, workers)
    findings = [*reading.findings, *validate(documents, reading.sources), *links.findings, *withheld.findings]

    strict_sources = [spec.path for spec in project.specs if settings.accepted_only or spec.accepted_only]
    accepted_only = {one.record.id for one in documents if any(map(one.file.is_relative_to, strict_sources))}
    records, bodies = publishable(
        documents, bodies, accepted_only=accepted_only, withhold=withheld.ids_among(documents)
    )
    sources = [one for one in reading.sources if not (settings.accepted_only and one.kind is SourceKind.SNAPSHOT)]
    mentions = {record_id: _targets(body, TargetKind.RECORD) for record_id, body in bodies.items()}
    assets = {name: links.assets[name] for body in bodies.values() for name in _targets(body, TargetKind.ASSET)}
    linked = {path for one in withheld.documents for path in _files_it_links_to(one, links.locator)}
    published = {path for path, name in links.asset_names.items() if name in assets}
    titles = (
        Secret(SecretKind.WITHHELD_TITLE, one.record.title, one.line_of("title"), one.shown)
        for one in withheld.documents
    )
    return Loaded(
        Catalog(records, sources, () if settings.accepted_only else reading.memories, mentions),
        bodies,
        assets,
        {*links.asset_names, *linked} - published,
        _site(project, sources),
        {document.record.id: document for document in documents},
        sorted(set(findings)),
        [*reading.notes, *(f"What {shown(file)} says of its Sources was applied." for file in project.borrowed)],
        withheld.documents,
        [*reading.secrets, *titles],
    )


def _targets(body: Body, kind: TargetKind) -> tuple[str, ...]:
    return tuple(dict.fromkeys(target.value for _, target in body.targets if target.kind is kind))


def _files_it_links_to(document: SourceRecord, locator: Locator) -> Iterator[Path]:
    paths = (locator.local_path(document, href) for href, _, _ in document.outline.references)
    return (path for path in paths if path.suffix.lower() in ASSET_SUFFIXES)


def _site(project: Project, sources: list[Source]) -> Site:
    names = [
        source.name if source.kind is SourceKind.BANK else source.repo or "Decision records"
        for source in sources
        if source.kind is not SourceKind.SNAPSHOT
    ]
    return Site(
        one_line(str(project.mkdocs.get("site_name") or (names[0] if len(names) == 1 else "Bankbook"))),
        as_folder_url(project.mkdocs.get("site_url")),
        as_folder_url(project.settings.digest_link_url),
    )
