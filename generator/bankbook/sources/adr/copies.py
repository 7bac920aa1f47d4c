"""Keeps one Record of a document that is there in several formats, since a copy would outlive its original."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from bankbook.markup.outline import elements_of
from bankbook.model.catalog import grouped
from bankbook.model.finding import warning
from bankbook.model.record import RETIRED, Status
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.sources.adr.listing import rank_of
from bankbook.sources.reading import Reading
from bankbook.text.words import bare

# By Dice's measure over pairs of words. An export differs in its cover, its tables and the addresses of its links.
_LEAST_LIKENESS = 0.8


def drop_copies(reading: Reading, namesakes: Mapping[Path, Path | None], kept: set[Path]) -> None:
    """Takes the copies out of a folder's Records.

    `namesakes` has each file's twin of the same name, if any. The files in `kept` are never copies.
    """
    entries = {entry.file: entry for entry in reading.records}
    for copy, found in _copies_among(reading.records, namesakes):
        if copy.file in kept:
            continue
        original = entries[found.file]
        reading.findings = [finding for finding in reading.findings if finding.file != copy.shown]
        if difference := _difference(copy, original):
            message = (
                f"it repeats {original.record.path} with {difference}, and only that one is read; "
                "delete whichever is out of date, or name this one under `files` to have both read"
            )
            reading.findings.append(warning(1, "document-copy", message).at(copy.shown))
        entries[found.file] = _with_cautions_of(copy, original, has_its_name=namesakes[copy.file] == found.file)
        reading.skip(copy.file, f"another form of {original.record.path}")
        reading.twins[copy.file] = original.file
    reading.records = [entry for file, entry in entries.items() if file not in reading.twins]


def _copies_among(
    entries: Sequence[SourceRecord], namesakes: Mapping[Path, Path | None]
) -> Iterator[tuple[SourceRecord, SourceRecord]]:
    """Each copy with its original, which has a better format. Of several copies, the worst format comes first."""
    by_file = {entry.file: entry for entry in entries}
    by_name = grouped(entries, _names_of)
    for entry in sorted(entries, key=lambda one: -rank_of(one.file)):
        twin = namesakes[entry.file]
        if twin in by_file:
            yield entry, by_file[twin]
            continue
        candidates = [other for name in _names_of(entry) for other in by_name[name]]
        for other in sorted(candidates, key=lambda one: rank_of(one.file)):
            if rank_of(other.file) < rank_of(entry.file) and _is_alike(entry, other):
                yield entry, other
                break


def _difference(copy: SourceRecord, original: SourceRecord) -> str:
    if (copy.record.status, copy.record.applies_to) != (original.record.status, original.record.applies_to):
        return "another status or scope"
    if not _is_alike(copy, original):
        return "other words"
    # A period or a limit is what most often changes between two editions.
    if not set(re.findall(r"\d+", _text_of(original))) <= set(re.findall(r"\d+", _text_of(copy))):
        return "other numbers"
    return ""


def _with_cautions_of(copy: SourceRecord, original: SourceRecord, *, has_its_name: bool) -> SourceRecord:
    """The original with its copy's markings. A copy of another name may be an earlier edition, and so can't end it."""
    record = original.record
    if has_its_name and copy.record.status in RETIRED and record.status is Status.ACCEPTED:
        record = replace(record, status=None, status_text=f"{copy.file.name} says that it is {copy.record.status}")
    return replace(original, record=record, markings=(*original.markings, *copy.markings))


def _names_of(entry: SourceRecord) -> list[str]:
    return list(dict.fromkeys([bare(entry.record.title), bare(own_name(entry.record.path))]))


def _is_alike(first: SourceRecord, second: SourceRecord) -> bool:
    ours, theirs = (set(pairwise(bare(_text_of(one)).split())) for one in (first, second))
    return 2 * len(ours & theirs) >= _LEAST_LIKENESS * (len(ours) + len(theirs))


def _text_of(entry: SourceRecord) -> str:
    return " ".join(elements_of(entry.body.html).itertext())
