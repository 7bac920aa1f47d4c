"""Sources to a Catalog and its findings, the same for every command."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bankbook.checks.links import LinkResolver
from bankbook.checks.validation import validate
from bankbook.model.body import Body, TargetKind
from bankbook.model.catalog import Catalog
from bankbook.model.edition import Site, as_folder_url
from bankbook.model.finding import Finding, InvalidSourcesError, blocks, error
from bankbook.model.publication import publishable
from bankbook.model.source import Document, Source, SourceKind
from bankbook.settings.project import Project
from bankbook.sources.gather import RawStores, gather
from bankbook.system.files import shown
from bankbook.system.workers import Workers
from bankbook.text.decoding import one_line
from bankbook.text.words import did_you_mean


@dataclass(frozen=True)
class Loaded:
    catalog: Catalog
    bodies: dict[str, Body]
    assets: dict[str, Path]  # by their path in the site
    hidden_assets: set[Path]  # those that only withheld or unpublished Records use
    site: Site
    documents: dict[str, Document]  # as they were read, before anything was withheld
    findings: list[Finding]
    notes: list[str]

    def checked(self, *, strict: bool = False) -> "Loaded":
        if blocks(self.findings, strict=strict):
            raise InvalidSourcesError(self.findings)
        return self


def load(project: Project, workers: Workers | None = None, raw_stores: RawStores = RawStores.REFUSE) -> Loaded:
    reading = gather(project, workers or Workers(), raw_stores)
    documents, settings = reading.documents, project.settings
    links = LinkResolver(documents, reading.sources)
    bodies = {document.record.id: links.body(document) for document in documents}
    withheld = {name: _named(name, project, documents) for name in settings.withhold}
    findings = [*reading.findings, *validate(documents, reading.sources), *links.findings]
    findings += _unmatched(withheld, project, documents)

    records, bodies = publishable(
        documents,
        bodies,
        accepted_only=settings.accepted_only,
        withhold={record_id for ids in withheld.values() for record_id in ids},
    )
    sources = [one for one in reading.sources if not (settings.accepted_only and one.kind is SourceKind.SNAPSHOT)]
    mentions = {record_id: _targets(body, TargetKind.RECORD) for record_id, body in bodies.items()}
    assets = {name: links.assets[name] for body in bodies.values() for name in _targets(body, TargetKind.ASSET)}
    return Loaded(
        Catalog(records, sources, () if settings.accepted_only else reading.memories, mentions),
        bodies,
        assets,
        {path for path, name in links.asset_names.items() if name not in assets},
        _site(project, sources),
        {document.record.id: document for document in documents},
        sorted(set(findings)),
        [*reading.notes, *(f"What {shown(file)} says of its Sources was applied." for file in project.borrowed)],
    )


def _targets(body: Body, kind: TargetKind) -> tuple[str, ...]:
    return tuple(dict.fromkeys(target.value for _, target in body.targets if target.kind is kind))


def _named(name: str, project: Project, documents: list[Document]) -> list[str]:
    file = Path(os.path.normpath(project.root / name))
    return [
        one.record.id for one in documents if name in (one.record.id, one.record.path, one.shown) or one.file == file
    ]


def _unmatched(withheld: dict[str, list[str]], project: Project, documents: list[Document]) -> Iterator[Finding]:
    """A mistyped name would publish the very Record that was meant to be held back."""
    for name, ids in withheld.items():
        if not ids and project.config_file and not (project.unread or project.borrowed):
            hint = did_you_mean(name, (document.record.id for document in documents))
            message = f"withhold names {name}, and no Record has that id or path; correct it, in quotes, or remove it."
            yield error(1, "settings", message + hint).at(shown(project.config_file))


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
