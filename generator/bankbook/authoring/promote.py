"""A Memory, an ADR, a policy or one entry of a decision log, as a Proposal. What it came from is never changed."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bankbook.authoring.bank import LocalBank
from bankbook.authoring.names import NameReader
from bankbook.authoring.new import with_scope
from bankbook.authoring.origins import origin_of
from bankbook.authoring.proposal import TEMPLATES, Faults, Proposal, blank, proposal, template
from bankbook.corpus.load import Corpus
from bankbook.corpus.opening import open_corpus
from bankbook.corpus.required import LONGEST_TERM, REQUIRED_KEY
from bankbook.markup.outline import parse_body
from bankbook.model.catalog import Catalog
from bankbook.model.finding import BankbookError
from bankbook.model.formats import format_of
from bankbook.model.record import APPROVED_BY, Record, RecordType, Status
from bankbook.model.reviews import REVIEW_FREQUENCY, reviewed
from bankbook.model.source import SourceRecord
from bankbook.outputs.index.discovery import bank_records, citations
from bankbook.settings.project import Project
from bankbook.settings.schema import SourceSettings
from bankbook.settings.source_specs import SourceSpec
from bankbook.sources.adr.originals import PROMOTED_HASH, fingerprint
from bankbook.sources.bank.header import ALIASES
from bankbook.sources.memory.working_memory_kit import DECISION_LOG
from bankbook.sources.path_keys import PATHS
from bankbook.sources.rule_keys import CHECKS_LEFT_OUT
from bankbook.text.words import counted, fold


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
    corpus = _corpus_holding(Path(what.partition("#")[0]).resolve(), project, bank, record_type)
    origin = origin_of(what, corpus, bank)
    cited = citations(bank_records(corpus.catalog))
    if earlier := next((cited[name.lower()] for name in origin.names if name.lower() in cited), None):
        raise BankbookError(
            f"it is promoted already: {corpus.entries[earlier.id].shown} cites it. Edit that Record instead"
        )
    scope, notes = ((), []) if facets else _same_scope(origin.document, corpus.catalog, bank)
    if origin.document and origin.document.status is not Status.ACCEPTED:
        notes.append(f"The original's status is {origin.document.status or 'unknown'}; check that it still holds.")
    record_type = record_type or (origin.document.type if origin.document else RecordType.DECISION)
    record = replace(
        blank(record_type, origin.title, day),
        summary=origin.summary,
        tags=origin.tags,
        promoted_from=origin.references[0],
        source_refs=origin.references,
    )
    names, faults = NameReader(corpus), Faults(list)
    record, bank = with_scope(record, bank, names, facets, owners, faults)
    record = replace(record, applies_to=record.applies_to or scope)
    if origin.document:
        record = _with_particulars(record, corpus.entries[origin.document.id], bank)
        logged = corpus.reviews.get(origin.document.id, ())
        record = replace(record, review_by=reviewed(origin.document, logged, day).review_by)
        if origin.document.owners and not record.owners:
            notes.append(
                f"Its owner, {', '.join(origin.document.owners)}, is no Facet of this Bank; add one under owners."
            )
    made = proposal(bank, record, _with_sections(origin.body, record_type), faults)
    return made._replace(notes=(*notes, *made.notes, *names.notes))


def _corpus_holding(file: Path, project: Project, bank: LocalBank, record_type: RecordType | None) -> Corpus:
    """Reads the project's Sources and the Bank, and the folder of `file` too if it is a document in none of them."""
    # The Bank may be new and empty, which is an error only in one that the settings list.
    own = replace(bank.spec, configured=False)
    specs = [own if spec == bank.spec else spec for spec in project.specs]
    if own not in specs:
        specs.append(own)
    is_loose_adr = (
        file.is_file()
        and file.name != DECISION_LOG
        and not any(file.is_relative_to(spec.path) for spec in specs if spec != own)
    )
    if is_loose_adr:
        specs.append(_folder_of(file, record_type))
    corpus = open_corpus(replace(project, specs=tuple(specs)))
    # A document may be promoted just so that it can be given what `require` asks.
    replace(corpus, findings=[one for one in corpus.findings if one.rule not in (REQUIRED_KEY, LONGEST_TERM)]).checked()
    return corpus


def _folder_of(file: Path, record_type: RecordType | None) -> SourceSpec:
    """A Source for a document that is in none. A file that is named outright is meant to be read, in any format."""
    is_policy = record_type in (RecordType.POLICY_RULE, RecordType.CONTEXT)
    settings: dict[str, object] = {"path": ".", "type": record_type if is_policy else None}
    document_format = format_of(file.name)
    if document_format and document_format.setting:
        settings[document_format.setting] = True
    return SourceSpec(file.parent, SourceSettings.model_validate(settings))


def _with_particulars(record: Record, document: SourceRecord, bank: LocalBank) -> Record:
    """The Record with what its document states of itself, and the fingerprint by which `doctor` sees that change."""
    original = document.record
    others = {
        ALIASES: original.aliases,
        PATHS: original.paths,
        "controls": original.controls,
        "checks": original.checks,
        CHECKS_LEFT_OUT: ("true",) if original.checks_left_out else (),
        "for_agents": () if original.for_agents else ("false",),
        REVIEW_FREQUENCY: (counted(original.review_months, "month"),) if original.review_months else (),
        APPROVED_BY: original.approvers,
        PROMOTED_HASH: (fingerprint(document),),
    }
    return replace(
        record,
        owners=record.owners or _declared(original.owners, bank),
        effective_from=original.effective_from,
        effective_to=original.effective_to,
        extra={key: values for key, values in others.items() if values},
    )


def _declared(facets: Sequence[str], bank: LocalBank) -> tuple[str, ...]:
    """Those of some Facets whose prefixes the Bank declares."""
    prefixes = tuple(f"{prefix}:" for prefix in bank.config.facet_prefixes)
    return tuple(facet for facet in facets if facet.startswith(prefixes))


def _same_scope(document: Record | None, catalog: Catalog, bank: LocalBank) -> tuple[tuple[str, ...], list[str]]:
    """The Bank's nearest Facets to an ADR's own, and a note if they bind more repos than the ADR did."""

    def bound_by(facet: str) -> list[str]:
        return sorted(repo for repo, facets in catalog.consumers.items() if facet in facets)

    if document is None or _declared(document.applies_to, bank):
        return _declared(document.applies_to if document else (), bank), []
    if document.type is RecordType.POLICY_RULE and not document.applies_to:
        return (), []  # a policy for everyone is not narrowed to the repo that happens to hold it
    repo = catalog.sources[document.source].repo or ""
    held = _declared(catalog.facets_of(repo) or (), bank)
    narrowest = min(held, key=lambda facet: len(bound_by(facet)), default=None)
    if narrowest is None:
        return (), []
    others = [other for other in bound_by(narrowest) if other.casefold() != repo.casefold()]
    return (narrowest,), [f"Its Facet, {narrowest}, also binds {', '.join(others)}."] if others else []


def _with_sections(body: str, record_type: RecordType) -> str:
    """A body with any of a Decision's three sections that it lacks, as headings to fill in."""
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
