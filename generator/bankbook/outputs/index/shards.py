"""A search index as files, so that a query loads only its own terms. The portal's shards.js reads them too.

Each shard holds a run of terms in alphabetical order, so the completions of a half-typed word lie together.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property
from itertools import accumulate
from operator import sub
from typing import Any

from pydantic_core import to_json

from bankbook.model.catalog import grouped
from bankbook.outputs.index.file_names import BOUNDARIES, TITLE_WORDS, VOCABULARY, search_file
from bankbook.outputs.index.search_index import SearchIndex, TitleWord, Weights, term_order

_POSTINGS_PER_SHARD = 3_000  # about 10 KB gzipped

# A term's documents: the gap from the last position, then the weight, and so on.
Postings = list[int]
# Reads a JSON file of a build by its name, and converts it with the function that it is given.
Load = Callable[[str, Callable[[Any], Any]], Any]


def search_files(collection: str, index: SearchIndex) -> dict[str, bytes]:
    """The files of a collection's search index, by name. A term's labels are in the same shard as the term."""
    files = {}
    boundaries: list[str] = []  # the first term of each shard but the first
    shard: list[tuple[str, Postings]] = []
    size = 0
    for term, by_label in index.all_weights():
        own_size = sum(map(len, by_label.values()))
        if shard and size + own_size > _POSTINGS_PER_SHARD:
            files[search_file(collection, len(boundaries))] = to_json(shard)
            boundaries.append(term)
            shard, size = [], 0
        for label, weights in by_label.items():
            shard.append((_key(term, label), _as_postings(weights)))
        size += own_size
    files[search_file(collection, len(boundaries))] = to_json(shard)
    files[search_file(collection, BOUNDARIES)] = to_json(boundaries)
    files[search_file(collection, VOCABULARY)] = to_json(index.vocabulary())
    files[search_file(collection, TITLE_WORDS)] = to_json(index.title_words)
    return files


class StoredTerms:
    """A collection's Terms in a site's files, each of which is read when it is first needed."""

    def __init__(self, collection: str, load: Load) -> None:
        self._list = cache(lambda part: load(search_file(collection, part), list))
        self._shard = cache(lambda number: load(search_file(collection, number), dict))

    def weights(self, term: str, label: str = "") -> Weights:
        """A term's weight in each document that has it, or only the part that one folded label gave."""
        boundaries = self._list(BOUNDARIES)
        shard = self._shard(bisect_right(boundaries, term_order(term), key=term_order))
        postings = shard.get(_key(term, label), [])
        return dict(zip(accumulate(postings[::2]), postings[1::2], strict=True))

    def vocabulary(self, start: str = "") -> list[str]:
        """The words that may complete or correct a query's and that have this start, commonest first."""
        candidates = self._by_start.get(start[:2], []) if len(start) > 1 else self._list(VOCABULARY)
        return [word for word in candidates if word.startswith(start)]

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        return grouped(self._list(VOCABULARY), lambda word: [word[:2]])

    @property
    def title_words(self) -> list[TitleWord]:
        """Every word of the titles."""
        found: list[TitleWord] = self._list(TITLE_WORDS)
        return found


def _key(term: str, label: str) -> str:
    return f"{term} {label}" if label else term


def _as_postings(weights: Weights) -> Postings:
    postings = [0, 0] * len(weights)
    postings[::2] = map(sub, weights, [0, *weights])
    postings[1::2] = weights.values()
    return postings
