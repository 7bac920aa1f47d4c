"""Links both sides of each supersession that an ADR or a Bank's Record states."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.model.finding import Finding, warning
from bankbook.model.record import RETIRED, Record, Relation, Status
from bankbook.model.source import Source, SourceRecord, UnreadFile
from bankbook.sources.adr.finder import AdrFinder
from bankbook.sources.adr.originals import Originals
from bankbook.sources.locator import Locator


class _Pair(NamedTuple):
    """A whole supersession, by ids."""

    old: str
    new: str


class _Linker:
    """Holds the Records while they are being linked, and collects the findings."""

    def __init__(self, entries: list[SourceRecord], sources: list[Source]) -> None:
        self.locator = Locator(entries, sources)
        self.records = {entry.record.id: entry.record for entry in entries}
        self.shown = {entry.record.id: entry.shown for entry in entries}
        self.adrs = [one for one in entries if self.locator.sources[one.record.source].traits.can_be_promoted]
        self.adr_ids = {entry.record.id for entry in self.adrs}
        self.finder = AdrFinder(self.adrs, self.locator)
        self.findings: list[Finding] = []

    def change(self, record_id: str, **changes: object) -> None:
        """Replaces some of a Record's fields."""
        self.records[record_id] = replace(self.records[record_id], **changes)  # type: ignore[arg-type]

    def linked(self, entry: SourceRecord) -> SourceRecord:
        """An entry with its Record as it is now."""
        record = self.records[entry.record.id]
        return entry if record is entry.record else replace(entry, record=record)

    def check_fork(self, old_id: str, accepted: list[Record]) -> None:
        """Warns if an ADR is superseded both by its promoted copy and by another ADR.

        An ADR may be split into several. But the copy would keep alive what the other ADR has replaced.
        """
        copy = next((new for new in accepted if new.promoted_from), None)
        rival = next((new for new in accepted if not new.promoted_from), None)
        if copy and rival:
            message = (
                f"its ADR, {self.shown[old_id]}, is also superseded by {self.shown[rival.id]}; "
                "retire this Record if that is the later decision"
            )
            self.findings.append(warning(1, "supersession-fork", message).at(self.shown[copy.id]))

    def unsettle(self, record: Record, words: str) -> None:
        """Makes an accepted Record's status unknown, with these words as the reason."""
        if record.status is Status.ACCEPTED:
            self.change(record.id, status=None, status_text=f"{record.status_text or 'Accepted'}; {words}")


def link_supersessions(
    entries: list[SourceRecord], sources: list[Source], unread_files: list[UnreadFile]
) -> tuple[list[SourceRecord], list[Finding]]:
    """The Records with both sides of each supersession filled in, and the ADRs that were replaced retired."""
    linker = _Linker(entries, sources)
    pairs = {**dict.fromkeys(_stated_pairs(linker)), **dict.fromkeys(_pairs_with_banks(linker, entries))}
    for new_id, olds in grouped(pairs, lambda pair: [pair.new]).items():
        supersedes = (*linker.records[new_id].supersedes, *(pair.old for pair in olds))
        linker.change(new_id, supersedes=tuple(dict.fromkeys(supersedes)))
    # Judged by the statuses as written, so that the order of files doesn't matter.
    written = dict(linker.records)
    for old_id, news in grouped(pairs, lambda pair: [pair.old]).items():
        old, successors = written[old_id], [written[new_id] for _, new_id in news]
        settled = [new for new in successors if new.status in (Status.ACCEPTED, Status.SUPERSEDED)]
        if old_id in linker.adr_ids:
            linker.check_fork(old_id, [new for new in settled if new.status is Status.ACCEPTED])
        if old_id in linker.adr_ids and (settled or old.status in RETIRED):
            status = old.status if old.status in RETIRED else Status.SUPERSEDED
            *others, last = (new.id for new in settled or successors)
            linker.change(old_id, status=status, status_text="", superseded_by=last, also_superseded_by=tuple(others))
    for old_id, new_id in pairs:
        # Retiring a successor, or doubting it, doesn't bring back what it replaced.
        if written[new_id].status in (Status.DEPRECATED, None):
            linker.unsettle(linker.records[old_id], "superseded by a Record that is not accepted")
    for unread in unread_files:
        _doubt_what_it_may_supersede(linker, unread)
    return list(map(linker.linked, entries)), linker.findings


def _doubt_what_it_may_supersede(linker: _Linker, unread: UnreadFile) -> None:
    """Makes unknown each accepted ADR that an unreadable file names.

    If nothing of the file could be read, that is each ADR with a lower number in its folder.
    """
    own = unread.entry
    if unread.claims is None:
        beside = (one for one in linker.adrs if one.file.parent == own.file.parent)
        place = own.record.number.zfill(12) if own.record.number else "~"
        suspects = [one for one in beside if one.record.number.zfill(12) < place]
    else:
        named = (linker.finder.find(own, claim) for claim in unread.claims)
        suspects = [one for one in named if one and one.file != own.file]
    for suspect in suspects:
        if (record := linker.records[suspect.record.id]).status is Status.ACCEPTED:
            linker.unsettle(record, "it may be superseded by a file that can't be read")
            message = f"{own.shown} may supersede it and can't be read whole, so its status is unknown; mend that file"
            linker.findings.append(warning(suspect.line_of("status"), "adr-status", message).at(suspect.shown))


def _stated_pairs(linker: _Linker) -> Iterator[_Pair]:
    """Yields each whole supersession that an ADR claims. Partial and unmatched claims are dealt with here."""
    for entry in linker.adrs:
        own = entry.record.id
        found = [(claim, linker.finder.find(entry, claim)) for claim in entry.claims]
        in_part = {other.record.id for claim, other in found if other and claim.says_in_part and not claim.is_replaced}
        for claim, other in found:
            if other is None:
                if claim.is_replaced:
                    linker.unsettle(linker.records[own], f"superseded by {claim.name or claim.href}")
                if not (claim.is_loose or linker.finder.is_outside(entry, claim)):
                    message = f"no single ADR matches {claim.href or claim.name}; link to its file to join the two"
                    linker.findings.append(warning(claim.line, "supersession-missing-target", message).at(entry.shown))
            elif other is not entry:
                old, new = (own, other.record.id) if claim.is_replaced else (other.record.id, own)
                if not claim.is_partial and old not in in_part:
                    yield _Pair(old, new)
                    continue
                # A key such as `supersedes` can't say "in part". If the text beside it does, either may be right.
                if claim.is_replaced or not claim.is_partial:
                    linker.unsettle(linker.records[old], "partly superseded")
                if (link := Relation("partly_supersedes", old)) not in linker.records[new].related:
                    linker.change(new, related=(*linker.records[new].related, link))


def _pairs_with_banks(linker: _Linker, entries: list[SourceRecord]) -> Iterator[_Pair]:
    """Yields the supersessions between ADRs and a Bank's Records, of which promotion is one.

    An ADR can't hold a Bank's ids, so it is enough that the Bank's Record says so.
    """
    originals = Originals(entries, linker.locator.sources)
    for record in (entry.record for entry in entries if entry.record.id not in linker.adr_ids):
        is_a_copy = record.promoted_from and record.status is not Status.REJECTED
        original = originals.original_of(record) if is_a_copy else None
        if original:
            yield _Pair(original.record.id, record.id)
            if place := originals.new_place(record, original):
                message = (
                    f"its original seems to have moved, so it replaces {original.shown}; "
                    f"set promoted_from to {place}, or remove that key if this is another document"
                )
                linker.findings.append(warning(1, "original-moved", message).at(linker.shown[record.id]))
        yield from (_Pair(old, record.id) for old in record.supersedes if old in linker.adr_ids)
        if record.superseded_by in linker.adr_ids:
            yield _Pair(record.id, record.superseded_by)
