"""Cuts a search index into files, so that a query loads only its own terms. The portal's shards.js reads them too.

A hash scatters the terms. A half-typed word such as "cont" may have dozens of completions, which would cost a shard
each. So the rarer ones, whose postings are short, are also copied to the shard of their first four letters.
"""

from collections.abc import Callable, Iterator, Mapping

from bankbook.model.catalog import grouped
from bankbook.outputs.index.search_index import Postings, SearchIndex, term_of
from bankbook.text.analyser import stem

# From this many letters on, a half-typed word stands for every word that it begins.
START_LETTERS = 4
# About 10 KB gzipped.
_POSTINGS_PER_SHARD = 3_000
# The most shards that the completions of one start can cost, besides the one with the copies.
_TERMS_NOT_COPIED = 5

Shard = Mapping[str, Postings]


def shard_of(term: str, shards: int) -> int:
    """Gives the shard that holds a term, by FNV-1a over its code points."""
    value = 0x811C9DC5
    for character in term:
        value = (value ^ ord(character)) * 0x01000193 & 0xFFFFFFFF
    return value % shards


def in_shards(index: SearchIndex) -> list[Shard]:
    """Deals an index's postings into shards. A term's labels go wherever the term goes."""
    count = sum(map(len, index.postings.values())) // 2 // _POSTINGS_PER_SHARD + 1
    keys_of = grouped(index.postings, lambda key: [term_of(key)])
    shards: list[dict[str, Postings]] = [{} for _ in range(count)]
    for place, term in (*((term, term) for term in keys_of), *_copies(index)):
        shard = shards[shard_of(place, count)]
        for key in keys_of[term]:
            shard[key] = index.postings[key]
    return list(shards)


def postings_in(shard: Callable[[int], Shard], count: int, key: str, typed: str) -> Postings:
    """Looks a key up in `count` shards. `typed` is the word that its term completes, or is empty."""
    term = term_of(key)
    if len(typed) >= START_LETTERS and term in (copies := shard(shard_of(typed[:START_LETTERS], count))):
        return copies.get(key, [])
    return shard(shard_of(term, count)).get(key, [])


def _copies(index: SearchIndex) -> Iterator[tuple[str, str]]:
    """Yields each start of a word with each term that is to be copied to its shard."""
    for start, its_words in grouped(index.vocabulary, lambda word: [word[:START_LETTERS]]).items():
        terms = sorted(dict.fromkeys(map(stem, its_words)), key=lambda term: -len(index.postings[term]))
        yield from ((start, term) for term in terms[_TERMS_NOT_COPIED:])
