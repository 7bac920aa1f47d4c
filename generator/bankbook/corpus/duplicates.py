"""Finds Records that share an alias, or that say nearly the same."""

import math
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from bankbook.model.body import BlockKind
from bankbook.model.catalog import Catalog, grouped
from bankbook.model.clauses import ClausesById
from bankbook.model.record import Record, RecordType, Status, alias_key
from bankbook.model.scope import scopes_of

_MOST_NAMED = 3
# Enough to tell two Records apart, and it bounds the work for a long one.
_WORDS_COMPARED = 200
_MOST_CANDIDATES = 20
_PUNCTUATION = bytes.maketrans(b".,;:!?()[]\"'-", b" " * 13)


class SharedAlias(NamedTuple):
    """One Record's alias, with the others that answer to it."""

    record: Record
    alias: str
    others: list[Record]  # the first few

    def message(self, other_names: Iterable[str]) -> str:
        """What to tell the Record's keeper, given what to call the others."""
        return (
            f"its alias {self.alias} also names {', '.join(other_names)}, so that name can't be relied on; "
            "give each its own"
        )


def shared_aliases(records: list[Record]) -> Iterator[SharedAlias]:
    """Each alias that another of these Records has too, or has as its id."""
    by_id = {record.id: record for record in records}
    by_alias = grouped(records, lambda record: map(alias_key, record.aliases))
    for record in records:
        for alias in record.aliases:
            holders = [*filter(None, [by_id.get(alias)]), *by_alias[alias_key(alias)][: _MOST_NAMED + 2]]
            others = {one.id: one for one in holders if one.id != record.id and not _is_promotion(record, one)}
            if others:
                yield SharedAlias(record, alias, list(others.values())[:_MOST_NAMED])


def _is_promotion(first: Record, second: Record) -> bool:
    """Whether one is the other's promoted copy. A promoted copy is meant to keep its original's aliases."""
    return any(copy.promoted_from and old.id in copy.supersedes for copy, old in ((first, second), (second, first)))


def near_duplicates(catalog: Catalog, records: list[Record], clauses: ClausesById) -> Iterator[tuple[Record, Record]]:
    """Pairs of one type and a shared scope whose words and word pairs reach the threshold by Dice's measure.

    Two sets that alike must share one of their rarest members, so only those members are indexed.
    """
    accepted = [record for record in records if record.status is Status.ACCEPTED and not record.withheld]
    features = [array("q", _features(record, clauses)) for record in accepted]  # sets would take ten times the memory
    frequency = Counter(chain.from_iterable(features))
    repeated = {feature for feature, count in frequency.items() if count > 1}
    scopes = [frozenset(scopes_of(record)) for record in accepted]
    holders: dict[RecordType, dict[int, list[int]]] = {kind: defaultdict(list) for kind in RecordType}
    for place, (record, own) in enumerate(zip(accepted, features, strict=True)):
        threshold = catalog.sources[record.source].thresholds.near_duplicate_threshold
        rare_count = len(own) - math.ceil(len(own) * threshold / (2 - threshold)) + 1
        met: list[int] = []  # the earlier Records that have its rare features, once for each
        shared = repeated.intersection(own)
        rare_count -= len(own) - len(shared)  # what no other Record has is the rarest of all
        for feature in sorted(sorted(shared), key=frequency.__getitem__)[:rare_count] if rare_count > 0 else ():
            earlier = holders[record.type][feature]
            met += earlier[-_MOST_CANDIDATES:]
            earlier.append(place)
        ranked = (other for other, _ in Counter(met).most_common() if not scopes[place].isdisjoint(scopes[other]))
        for other in islice(ranked, _MOST_CANDIDATES):
            if 2 * len(shared.intersection(features[other])) >= threshold * (len(own) + len(features[other])):
                yield record, accepted[other]
                break


def _features(record: Record, clauses: ClausesById) -> set[int]:
    """A number for each word and each pair of words. Numbers take less memory, and are the same in every run."""
    body = " ".join([block.text for block in clauses[record.id] if block.kind is not BlockKind.HEADING])
    text = f"{record.title} {record.summary} {body}"[: _WORDS_COMPARED * 12]
    words = text.lower().replace("\xa0", " ").encode(errors="replace").translate(_PUNCTUATION).split()
    numbers = list(map(zlib.crc32, words[:_WORDS_COMPARED]))
    return {*numbers, *map(hash, pairwise(numbers))}
