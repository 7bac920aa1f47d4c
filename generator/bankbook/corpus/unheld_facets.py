"""Finds the Records whose Facets no known repo has, and the Facet that each may have meant."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from bankbook.model.catalog import Catalog, grouped
from bankbook.model.record import REPO_FACET_PREFIX, Record
from bankbook.text.words import fold, nearest

_MOST_COMPARED = 10


class HeldFacets:
    """The Facets that the known repos have."""

    def __init__(self, catalog: Catalog) -> None:
        self._held = {facet for facets in catalog.consumers.values() for facet in facets}
        self._is_listed = any(not facet.startswith(REPO_FACET_PREFIX) for facet in self._held)
        self._by_trigram = grouped(sorted(self._held), _trigrams)
        self._candidates = cache(self._sharing_letters)

    def bind_nobody(self, record: Record) -> bool:
        """Whether it has Facets and no repo has one. Until someone lists a repo's Facets, that says nothing."""
        can_tell = self._is_listed or (
            self._held and all(one.startswith(REPO_FACET_PREFIX) for one in record.applies_to)
        )
        return bool(can_tell and record.applies_to) and self._held.isdisjoint(record.applies_to)

    def nearest_to(self, record: Record) -> list[str]:
        """The held Facet that is most like each of a Record's own."""
        return list(dict.fromkeys(nearest(one, self._candidates(one), 1, cutoff=0)[0] for one in record.applies_to))

    def _sharing_letters(self, facet: str) -> list[str]:
        """A short list to compare closely, since a catalogue can hold thousands."""
        shared: Counter[str] = Counter()
        for trigram in _trigrams(facet):
            shared.update(self._by_trigram.get(trigram, ()))
        return [one for one, _ in shared.most_common(_MOST_COMPARED)] or [min(self._held)]


def _trigrams(facet: str) -> Iterator[str]:
    """The prefix, and each run of three letters in the value."""
    prefix, _, value = fold(facet).partition(":")
    padded = f" {value} "
    yield f"{prefix}:"
    yield from (padded[start : start + 3] for start in range(len(value)))
