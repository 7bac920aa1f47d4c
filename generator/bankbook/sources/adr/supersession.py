"""Links both sides of each supersession that an ADR or a Bank's Record states."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bankbook.model.catalog import grouped
from bankbook.model.finding import Finding, warning
from bankbook.model.record import RETIRED, Record, Relation, Status
from bankbook.model.source import Document, Source, SourceKind
from bankbook.sources.adr.claims import Claim
from bankbook.sources.locator import Locator


class _Linker:
    def __init__(self, documents: list[Document], sources: list[Source]) -> None:
        self.locator = Locator(documents, sources)
        self.records = {document.record.id: document.record for document in documents}
        self.shown = {document.record.id: document.shown for document in documents}
        self.adrs = [one for one in documents if self.locator.sources[one.record.source].kind is SourceKind.ADR]
        self.by_number = grouped(self.adrs, lambda one: [f"{one.record.source}\0{one.record.number.lstrip('0')}"])
        self.findings: list[Finding] = []

    def find(self, document: Document, claim: Claim) -> Document | None:
        if claim.href:
            found = self.locator.exactly(document, claim.href)
            if found or "://" in claim.href:
                return found
        number = re.search(r"\d+", claim.name) or re.search(r"\d+", claim.href.rpartition("/")[2])
        same = self.by_number.get(f"{document.record.source}\0{number[0].lstrip('0')}", []) if number else []
        same = [other for other in same if other is not document]
        near = [other for other in same if other.file.parent == document.file.parent]
        if len(near) == 1 and not claim.href and re.fullmatch(r"(?i)(?:adr)?[ _#-]*\d+", claim.name):
            return near[0]  # a bare number means this folder's, however another folder names its files
        named = self.locator.by_name(document, claim.href or claim.name.replace(" ", "-"))
        return named or next((group[0] for group in (near, same) if len(group) == 1), None)

    def change(self, record_id: str, **changes: object) -> None:
        self.records[record_id] = replace(self.records[record_id], **changes)  # type: ignore[arg-type]

    def check_fork(self, old_id: str, accepted: list[Record]) -> None:
        """An ADR may be split into several. But a promoted copy would keep alive what another ADR has replaced."""
        copy = next((new for new in accepted if new.promoted_from), None)
        rival = next((new for new in accepted if not new.promoted_from), None)
        if copy and rival:
            message = (
                f"its ADR, {self.shown[old_id]}, is also superseded by {self.shown[rival.id]}; "
                "retire this Record if that is the later decision"
            )
            self.findings.append(warning(1, "supersession-fork", message).at(self.shown[copy.id]))

    def unsettle(self, record: Record, words: str) -> None:
        if record.status is Status.ACCEPTED:
            self.change(record.id, status=None, status_text=f"{record.status_text or 'Accepted'}; {words}")


def link_supersessions(
    documents: list[Document], sources: list[Source], claims: dict[str, tuple[Claim, ...]]
) -> tuple[list[Document], list[Finding]]:
    linker = _Linker(documents, sources)
    pairs = {**dict.fromkeys(_stated_pairs(linker, claims)), **dict.fromkeys(_pairs_with_banks(linker, documents))}
    adr_ids = {document.record.id for document in linker.adrs}
    for new_id, olds in grouped(pairs, lambda pair: [pair[1]]).items():
        linker.change(
            new_id, supersedes=tuple(dict.fromkeys((*linker.records[new_id].supersedes, *(p[0] for p in olds))))
        )
    # Judged by the statuses as written, so that the order of files doesn't matter.
    written = dict(linker.records)
    for old_id, news in grouped(pairs, lambda pair: [pair[0]]).items():
        old, successors = written[old_id], [written[new_id] for _, new_id in news]
        settled = [new for new in successors if new.status in (Status.ACCEPTED, Status.SUPERSEDED)]
        if old_id in adr_ids:
            linker.check_fork(old_id, [new for new in settled if new.status is Status.ACCEPTED])
        if old_id in adr_ids and (settled or old.status in RETIRED):
            status = old.status if old.status in RETIRED else Status.SUPERSEDED
            linker.change(old_id, status=status, status_text="", superseded_by=(settled or successors)[-1].id)
    for old_id, new_id in pairs:
        says_so = any(claim.is_replaced and not claim.is_partial for claim in claims.get(old_id, ()))
        # Retiring a successor doesn't bring back what it replaced.
        if written[new_id].status is Status.DEPRECATED or (says_so and written[new_id].status is None):
            linker.unsettle(linker.records[old_id], "superseded by a Record that is not accepted")
    return [replace(one, record=linker.records[one.record.id]) for one in documents], linker.findings


def _stated_pairs(linker: _Linker, claims: dict[str, tuple[Claim, ...]]) -> Iterator[tuple[str, str]]:
    """Each whole supersession, as the old id and the new."""
    for document in linker.adrs:
        own = document.record.id
        for claim in claims.get(own, ()):
            other = linker.find(document, claim)
            if other is None:
                if claim.is_replaced:
                    linker.unsettle(linker.records[own], f"superseded by {claim.name or claim.href}")
                if "://" not in claim.href:
                    message = f"no single ADR matches {claim.href or claim.name}; link to its file to join the two"
                    linker.findings.append(
                        warning(claim.line, "supersession-missing-target", message).at(document.shown)
                    )
            elif other is not document:
                old, new = (own, other.record.id) if claim.is_replaced else (other.record.id, own)
                if not claim.is_partial:
                    yield old, new
                    continue
                if claim.is_replaced:
                    linker.unsettle(linker.records[own], f"partly superseded by {claim.name or claim.href}")
                if (link := Relation("partly_supersedes", old)) not in linker.records[new].related:
                    linker.change(new, related=(*linker.records[new].related, link))


def _pairs_with_banks(linker: _Linker, documents: list[Document]) -> Iterator[tuple[str, str]]:
    """An ADR can't hold a Bank's ids, so the Bank's side is enough. Promotion is such a statement."""
    sources = linker.locator.sources
    by_reference = grouped(linker.adrs, lambda one: [sources[one.record.source].reference(one.record.path).lower()])
    adr_ids = {document.record.id for document in linker.adrs}
    for record in (document.record for document in documents if document.record.id not in adr_ids):
        origins = by_reference.get((record.promoted_from or "").lower(), [])
        if len(origins) == 1 and record.status is not Status.REJECTED:
            yield origins[0].record.id, record.id
        yield from ((old, record.id) for old in record.supersedes if old in adr_ids)
        if record.superseded_by in adr_ids:
            yield record.id, record.superseded_by
