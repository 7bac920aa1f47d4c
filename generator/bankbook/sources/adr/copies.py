"""Finds the documents that repeat another in a second format, under another name or in another folder."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bankbook.markup.outline import elements_of
from bankbook.model.catalog import grouped
from bankbook.model.source import SourceRecord
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.sources.adr.listing import rank_of
from bankbook.text.words import bare

# By Dice's measure over pairs of words. An export differs in its cover, its tables and the addresses of its links.
_LEAST_LIKENESS = 0.8


def copies_among(entries: Sequence[SourceRecord]) -> Iterator[tuple[SourceRecord, SourceRecord]]:
    """Each copy with its original, which has the same title or name, nearly the same words, and a better format."""
    namesakes = grouped(entries, _names_of)
    for entry in entries:
        candidates = [other for name in _names_of(entry) for other in namesakes[name]]
        for other in sorted(candidates, key=lambda one: rank_of(one.file)):
            if rank_of(other.file) < rank_of(entry.file) and _likeness(entry, other) >= _LEAST_LIKENESS:
                yield entry, other
                break


def _names_of(entry: SourceRecord) -> list[str]:
    return list(dict.fromkeys([bare(entry.record.title), bare(own_name(entry.record.path))]))


def _likeness(first: SourceRecord, second: SourceRecord) -> float:
    ours, theirs = _word_pairs(first), _word_pairs(second)
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))


def _word_pairs(entry: SourceRecord) -> set[tuple[str, str]]:
    text = " ".join(elements_of(entry.body.html).itertext())
    return set(pairwise(bare(text).split()))
