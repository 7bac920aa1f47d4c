"""Builds the search index of a collection of documents, such as the Records or the Memories.

The weights are BM25's, summed over three fields. They are whole thousandths, so that Python and a browser agree.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from bankbook.model.body import Prose
from bankbook.model.memory import Memory
from bankbook.model.record import Record
from bankbook.model.stored_prose import StoredProse, texts_in
from bankbook.text.analyser import is_completable, stem, stop_words_in, words
from bankbook.text.words import fold

if TYPE_CHECKING:
    from bankbook.system.workers import Workers

FIELD_WEIGHTS = {"title": 0.5, "lead": 0.5, "body": 1.0}
_K1, _B = 1.2, 0.75
_LEAD_TERMS = 120
_WHOLE = 1000

# A term's documents: the gap from the last position, then the weight, and so on.
Postings = list[int]
# A word of some titles, its term, and the positions of the documents that have those titles.
TitleWord = tuple[str, str, list[int]]


class SearchText(NamedTuple):
    """The text by which a document is found."""

    title: str
    body: str
    labels: tuple[str, ...] = ()  # those that a reader can filter by


class _RecordText(NamedTuple):
    """The text by which a Record is found. Its body stays as it is stored, so that all need not be unpacked at once."""

    title: str
    summary: str
    prose: bytes
    aliases: tuple[str, ...]
    labels: tuple[str, ...]


class Analysed(NamedTuple):
    """One document, cut into terms. It has tuples of shared strings, since dictionaries take five times the memory."""

    terms: tuple[str, ...]  # each once, in the order in which they first appear
    # For each of FIELD_WEIGHTS, how often it has each term. Every field starts where the text does, so its terms are
    # the first so many of `terms`.
    counts: tuple[tuple[int, ...], ...]
    words: tuple[str, ...]  # as written, each once
    title_words: tuple[str, ...]  # stop words too
    labels: dict[str, list[str]]  # under each term, the labels that have it


class SearchIndex(NamedTuple):
    """All that a search of one collection reads."""

    postings: dict[str, Postings]  # by term, and by `label_key`
    vocabulary: list[str]  # words as written, commonest first
    title_words: list[TitleWord]


class Terms(NamedTuple):
    """A SearchIndex, which may be in memory or in files that are read as they are needed."""

    # Takes a key, and the word that the key's term completes, if any. The word says which shard may have a copy.
    postings: Callable[[str, str], Postings]
    vocabulary: Callable[[], list[str]]
    title_words: Callable[[], list[TitleWord]]


def analyse_records(records: Sequence[Record], prose: Prose, workers: "Workers | None" = None) -> list[Analysed]:
    """Each Record's search terms."""
    stored = StoredProse.of(prose).as_json
    texts = [_record_text(record, stored[record.id]) for record in records]
    return workers.map(_analyse_record, texts) if workers else list(map(_analyse_record, texts))


def _record_text(record: Record, prose: bytes) -> _RecordText:
    return _RecordText(
        record.title, record.summary, prose, record.aliases, (*record.tags, *record.applies_to, *record.owners)
    )


def _analyse_record(text: _RecordText) -> Analysed:
    return analyse(SearchText(text.title, "\n".join((text.summary, *texts_in(text.prose), *text.aliases)), text.labels))


def memory_text(memory: Memory) -> SearchText:
    """Gives the text by which a Memory is found: its title, text, kind, projects, tags and files."""
    return SearchText(
        memory.title, "\n".join((memory.text, *memory.kinds, *memory.projects, *memory.tags, *memory.files))
    )


def analyse(text: SearchText) -> Analysed:
    """Cuts a text into stemmed terms, and counts them in each field."""
    title = words(text.title)
    written = title + words(text.body)
    terms = list(map(stem, written))
    fields = Counter(terms[: len(title)]), Counter(terms[: len(title) + _LEAD_TERMS]), Counter(terms)
    labels: dict[str, list[str]] = {}
    for label in text.labels:
        written += (its_words := words(label))
        for term in map(stem, its_words):
            if fold(label) not in labels.setdefault(term, []):
                labels[term].append(fold(label))
    title_words = tuple(dict.fromkeys(title + stop_words_in(text.title)))
    counts = tuple(tuple(field.values()) for field in fields)
    return Analysed(tuple(fields[-1]), counts, tuple(map(sys.intern, dict.fromkeys(written))), title_words, labels)


def label_key(term: str, label: str) -> str:
    """Names the postings that say how much of a term's weight comes from one label."""
    return f"{term} {fold(label)}"


def term_of(key: str) -> str:
    """Gives the term in a key of the postings."""
    return key.partition(" ")[0]


def weights_by_position(postings: Postings) -> dict[int, int]:
    """Unpacks postings."""
    return dict(zip(accumulate(postings[::2]), postings[1::2], strict=True))


def build_index(documents: Sequence[Analysed]) -> SearchIndex:
    """Builds the index of a collection. It names each document by its position."""
    documents_with: Counter[str] = Counter()
    titles_with: defaultdict[str, list[int]] = defaultdict(list)
    for position, document in enumerate(documents):
        documents_with.update(document.words)
        for word in document.title_words:
            titles_with[word].append(position)
    vocabulary = sorted(sorted(filter(is_completable, documents_with)), key=documents_with.__getitem__, reverse=True)
    title_words = [(word.lower(), stem(word), positions) for word, positions in sorted(titles_with.items())]
    return SearchIndex(_postings(documents), vocabulary, title_words)


def terms_of(documents: Sequence[Analysed]) -> Terms:
    """Builds a search index in memory."""
    index = build_index(documents)
    return Terms(lambda key, _: index.postings.get(key, []), lambda: index.vocabulary, lambda: index.title_words)


def _rarity_of_terms(documents: Sequence[Analysed]) -> dict[str, float]:
    """Gives each term's inverse document frequency. A document counts once, however many fields have the term."""
    spread: Counter[str] = Counter()
    for document in documents:
        spread.update(document.terms)
        spread.update(document.labels.keys() - document.terms)
    return {term: math.log(1 + (len(documents) - count + 0.5) / (count + 0.5)) for term, count in spread.items()}


def _postings(documents: Sequence[Analysed]) -> dict[str, Postings]:
    rarity = _rarity_of_terms(documents)
    by_field = zip(*(document.counts for document in documents), strict=True)
    averages = [sum(map(sum, field)) / len(documents) or 1 for field in by_field]
    postings: defaultdict[str, Postings] = defaultdict(list)
    last_position: dict[str, int] = {}
    shared: dict[int, int] = {}  # one object for each weight, since there are millions of them
    for position, document in enumerate(documents):
        for key, weight in _weights(document, averages, rarity).items():
            postings[key] += (position - last_position.get(key, 0), shared.setdefault(weight, weight))
            last_position[key] = position
    return dict(postings)


def _weights(document: Analysed, average_lengths: list[float], rarity: dict[str, float]) -> dict[str, int]:
    """Gives the weight of each term in one document, and the part of it that each label gave."""
    *short_fields, weights = (
        _field_weights(document.terms, counts, boost, average, rarity)
        for counts, boost, average in zip(document.counts, FIELD_WEIGHTS.values(), average_lengths, strict=True)
    )
    for field_weights in short_fields:
        for term, weight in field_weights.items():
            weights[term] += weight  # the body has every term
    for term, labels in document.labels.items():
        # Together they weigh as one mention in a body of average length, or ten Facets would make "service" a subject.
        part = math.ceil(_WHOLE * rarity[term] / len(labels))
        weights[term] = weights.get(term, 0) + part * len(labels)
        weights.update((label_key(term, label), part) for label in labels)
    return weights


def _field_weights(
    terms: Sequence[str], counts: Sequence[int], boost: float, average: float, rarity: dict[str, float]
) -> dict[str, int]:
    """Gives the BM25 weight of each term in one field. A term that nearly all documents have still weighs 1."""
    damping = _K1 * (1 - _B + _B * sum(counts) / average)
    scale = _WHOLE * boost * (_K1 + 1)
    pairs = zip(terms, counts, strict=False)
    return {term: int(rarity[term] * scale * count / (damping + count)) + 1 for term, count in pairs}
