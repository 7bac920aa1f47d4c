"""A Memory, an ADR, a policy or one entry of a decision log, as a Proposal. What it came from is never changed."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.new import TEMPLATES, Proposal, blank, proposal, template
from bankbook.corpus.demands import LONGEST_TERM, REQUIRED_KEY
from bankbook.corpus.drift import PROMOTED_HASH
from bankbook.corpus.load import Corpus, load
from bankbook.corpus.wording import fingerprint
from bankbook.markup.markdown import plain
from bankbook.markup.outline import parse_body
from bankbook.model.catalog import Catalog
from bankbook.model.finding import BankbookError, UsageError
from bankbook.model.memory import Memory
from bankbook.model.record import APPROVED_BY, Record, RecordType, Status
from bankbook.model.source import WORD_SUFFIX, SourceRecord, alone_in_their_files
from bankbook.outputs.index.discovery import bank_records, citations, names_of
from bankbook.outputs.index.queries import find
from bankbook.outputs.index.reader import in_memory
from bankbook.settings.project import Project, SourceSpec
from bankbook.settings.schema import SourceSettings
from bankbook.sources.bank.header import ALIASES
from bankbook.sources.locator import SCHEME, linked_path
from bankbook.sources.memory.intake import read_store
from bankbook.sources.memory.merging import story
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.memory_kinds import EXPORTS, RawStore
from bankbook.sources.path_keys import PATHS
from bankbook.system.files import relative_name, shown
from bankbook.text.printable import printable_name
from bankbook.text.words import fold, shorten, slug

_LABEL = re.compile(r"(?m)^\*\*(Context|Decision|Alternatives considered|Source|Why|How to apply):\*\*\s*")


class _Origin(NamedTuple):
    title: str
    summary: str
    body: str
    references: tuple[str, ...]  # the first is for promoted_from
    names: Sequence[str]  # by which a Record may cite it already
    tags: tuple[str, ...] = ()
    adr: Record | None = None


def promote(
    project: Project,
    bank: LocalBank,
    what: str,
    record_type: RecordType | None,
    facets: Sequence[str],
    owners: Sequence[str],
    day: dt.date,
) -> Proposal:
    """Makes a Proposal of `what`, which is an id, an ADR's file or an entry of a decision log. Nothing is written."""
    path, _, entry = what.partition("#")
    file = Path(path).resolve()
    # The Bank may be new and empty, which is an error only in one that the settings list.
    own = replace(bank.spec, configured=False)
    specs = [own if spec == bank.spec else spec for spec in project.specs]
    specs += [] if own in specs else [own]
    is_loose_adr = (
        file.is_file()
        and file.name != DECISION_LOG
        and not any(file.is_relative_to(spec.path) for spec in specs if spec != own)
    )
    specs += [_folder_of(file, record_type)] if is_loose_adr else []
    corpus = load(replace(project, specs=tuple(specs)))
    # A document may be promoted just so that it can be given what `require` asks.
    replace(corpus, findings=[one for one in corpus.findings if one.rule not in (REQUIRED_KEY, LONGEST_TERM)]).checked()
    origin = (
        _from_log(file, entry, corpus.catalog) if file.name == DECISION_LOG else _from_catalog(what, file, corpus, bank)
    )
    cited = citations(bank_records(corpus.catalog))
    if earlier := next((cited[name.lower()] for name in origin.names if name.lower() in cited), None):
        raise BankbookError(
            f"it is promoted already: {corpus.entries[earlier.id].shown} cites it. Edit that Record instead"
        )
    scope, notes = (tuple(facets), []) if facets else _same_scope(origin.adr, corpus.catalog, bank)
    if origin.adr and origin.adr.status is not Status.ACCEPTED:
        notes.append(f"The original's status is {origin.adr.status or 'unknown'}; check that it still holds.")
    record_type = record_type or (origin.adr.type if origin.adr else RecordType.DECISION)
    record = replace(
        blank(record_type, origin.title, day),
        summary=origin.summary,
        applies_to=scope,
        owners=tuple(owners),
        tags=origin.tags,
        promoted_from=origin.references[0],
        source_refs=origin.references,
    )
    if origin.adr:
        record = _with_particulars(record, corpus.entries[origin.adr.id], bank)
        if origin.adr.owners and not record.owners:
            notes.append(f"Its owner, {', '.join(origin.adr.owners)}, is no Facet of this Bank; add one under owners.")
    return proposal(bank, record, _with_sections(origin.body, record_type))._replace(notes=tuple(notes))


def _folder_of(file: Path, record_type: RecordType | None) -> SourceSpec:
    """A Source for a document that is in none. A Word file that is named outright is meant to be read."""
    is_policy = record_type in (RecordType.POLICY_RULE, RecordType.CONTEXT)
    settings = {
        "path": ".",
        "word_files": file.suffix.lower() == WORD_SUFFIX,
        "type": record_type if is_policy else None,
    }
    return SourceSpec(file.parent, SourceSettings.model_validate(settings))


def _with_particulars(record: Record, document: SourceRecord, bank: LocalBank) -> Record:
    """The Record with what its document states of itself, and the fingerprint by which `doctor` sees that change."""
    original = document.record
    others = {
        ALIASES: original.aliases,
        PATHS: original.paths,
        APPROVED_BY: original.approvers,
        PROMOTED_HASH: (fingerprint(document),),
    }
    return replace(
        record,
        owners=record.owners or _declared(original.owners, bank),
        effective_from=original.effective_from,
        effective_to=original.effective_to,
        review_by=original.review_by,
        extra={key: values for key, values in others.items() if values},
    )


def _declared(facets: Sequence[str], bank: LocalBank) -> tuple[str, ...]:
    prefixes = tuple(f"{prefix}:" for prefix in bank.config.facet_prefixes)
    return tuple(facet for facet in facets if facet.startswith(prefixes))


def _same_scope(adr: Record | None, catalog: Catalog, bank: LocalBank) -> tuple[tuple[str, ...], list[str]]:
    """The Bank's nearest Facets to an ADR's own, and a note if they bind more repos than the ADR did."""

    def bound_by(facet: str) -> list[str]:
        return sorted(repo for repo, facets in catalog.consumers.items() if facet in facets)

    if adr is None or _declared(adr.applies_to, bank):
        return _declared(adr.applies_to if adr else (), bank), []
    if adr.type is RecordType.POLICY_RULE and not adr.applies_to:
        return (), []  # a policy for everyone is not narrowed to the repo that happens to hold it
    repo = catalog.sources[adr.source].repo or ""
    held = _declared(catalog.facets_of(repo) or (), bank)
    narrowest = min(held, key=lambda facet: len(bound_by(facet)), default=None)
    if narrowest is None:
        return (), []
    others = [other for other in bound_by(narrowest) if other.casefold() != repo.casefold()]
    return (narrowest,), [f"Its Facet, {narrowest}, also binds {', '.join(others)}."] if others else []


def _from_catalog(what: str, file: Path, corpus: Corpus, bank: LocalBank) -> _Origin:
    catalog = corpus.catalog
    if file.is_file():
        entry = alone_in_their_files(corpus.entries.values()).get(file)
        if entry is None:
            raise BankbookError(f"{shown(file)} is not read as one ADR; give an ADR, an id or {DECISION_LOG}#ENTRY")
        item: Record | Memory = entry.record
    else:
        item = find(in_memory(catalog, {}, corpus.site, list), what)
    if isinstance(item, Memory):
        snapshot = f"{EXPORTS}/{item.sources[0].rpartition('/')[2]}.jsonl"
        reference = f"{catalog.sources[bank.rules.name].reference(snapshot)}#{item.id}"
        return _from_memory(item, (reference,), names_of(item, catalog))
    source = catalog.sources[item.source]
    if item.id in corpus.restrictions.withheld_ids:
        raise BankbookError(f"{item.id} is withheld, so it can't be promoted")
    if not source.traits.can_be_promoted:
        what_it_is = "a Record in a Bank already" if source.traits.is_strict else "a row of a register"
        raise BankbookError(f"{item.id} is {what_it_is}, so it can't be promoted")
    body = _with_addresses(corpus.entries[item.id], catalog)
    return _Origin(
        item.title, item.summary, body, (source.reference(item.path),), names_of(item, catalog), item.tags, item
    )


def _from_log(file: Path, wanted: str, catalog: Catalog) -> _Origin:
    entries = [memory for memory in read_store(file).memories if memory.kind == "decision"]
    anchors = {slug(f"{(entry.time or '')[:10]} {entry.title}", 200): entry for entry in entries}
    matches = [anchor for anchor in anchors if anchor == slug(wanted, 200)] or [
        anchor
        for anchor, entry in anchors.items()
        if wanted and (fold(wanted) in fold(entry.title) or (slug(wanted) or "?") in anchor)
    ]
    if len(matches) != 1:
        choices = "".join(f"\n  {shown(file)}#{anchor}" for anchor in matches or anchors)
        raise UsageError(f"name one entry, by its date or by words of its title:{choices or ' this log has none'}")
    source = RawStore.describe(SourceSpec(file.parent), printable_name(file.parent.parent.name))
    entry = anchors[matches[0]]
    references = (f"{source.reference(file.name)}#{matches[0]}", f"memory:{entry.id}")
    # Another repo's entry of the same day and title has the same id, so the id counts only with the same text.
    is_imported = any(entry.id in (one.id, *one.aliases) and story(one) == story(entry) for one in catalog.memories)
    return _from_memory(entry, references, [references[0], entry.id] if is_imported else references[:1])


def _from_memory(memory: Memory, references: tuple[str, ...], names: Sequence[str]) -> _Origin:
    body = _LABEL.sub(r"\n## \1\n\n", memory.text)
    if "## Decision\n" not in body:
        body = f"## Decision\n\n{body}"
    decision = body.partition("## Decision\n")[2].strip().partition("\n\n")[0]
    return _Origin(
        memory.title, shorten(plain(decision), 240), re.sub(r"\n{3,}", "\n\n", body), references, names, memory.tags
    )


def _with_addresses(entry: SourceRecord, catalog: Catalog) -> str:
    """A relative link would break in the Bank, so it points at the ADR's repository instead."""
    source, body = catalog.sources[entry.record.source], entry.body.markdown
    for href in {href for href, _, _ in entry.body.references if not SCHEME.match(href) and not href.startswith("#")}:
        path = linked_path(entry, href)
        if path.is_relative_to(entry.boundary) and (address := source.web_url(relative_name(path, entry.boundary))):
            body = body.replace(f"]({href}", f"]({address}").replace(f'="{href}"', f'="{address}"')
    return body


def _with_sections(body: str, record_type: RecordType) -> str:
    if record_type is not RecordType.DECISION:
        return body
    headings = {fold(heading) for heading in parse_body(body).headings}
    present = frozenset(
        name
        for name in TEMPLATES[record_type]
        if headings & {name.lower(), f"{name.lower()} outcome", f"{name.lower()} and problem statement"}
    )
    opening = template(record_type, present | {"Decision", "Consequences"})
    return f"{opening}\n{body.strip()}\n\n{template(record_type, present | {'Context'})}"
