"""The search index of a collection of documents, such as the Records or the Memories.

`analyse` turns one document into plain data, and `SearchIndex` joins those. The weights are BM25's, summed over three
fields. They are whole thousandths, so that Python and a browser agree.
"""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Protocol

from bankbook.model.clauses import ClausesById
from bankbook.model.memory import Memory
from bankbook.model.record import Record
from bankbook.model.stored_clauses import StoredClauses, texts_in
from bankbook.text.analyser import is_completable, stem, stop_words_in, words
from bankbook.text.words import fold

if TYPE_CHECKING:
    from bankbook.system.workers import Workers

_FIELD_WEIGHTS = {"whole text": 1.0, "lead": 0.5, "title": 0.5}
_K1, _B = 1.2, 0.75
_LEAD_TERMS = 120
_WHOLE = 1000
_TERMS_CACHED = 200

Weights = Mapping[int, int]  # by a document's position, in order
# A word of some titles, its term, and the positions of the documents that have those titles.
TitleWord = tuple[str, str, list[int]]


class SearchText(NamedTuple):
    """The text by which a document is found."""

    title: str
    body: str
    labels: tuple[str, ...] = ()  # those that a reader can filter by


class RecordText(NamedTuple):
    """The text by which a Record is found. Its Clauses stay as JSON, so that all need not be unpacked at once."""

    title: str
    summary: str
    clauses: bytes
    aliases: tuple[str, ...]
    labels: tuple[str, ...]


class Analysed(NamedTuple):
    """One document, cut into terms.

    `terms` and `words` are strings with a space on both sides of each item. Those are far quicker than lists to load
    and to search, and take a tenth of the memory.
    """

    terms: str  # each once, in the order in which they first appear
    # For each field, how often it has each term. Every field starts where the text does, so its terms are the first
    # so many of `terms`.
    counts: list[list[int]]
    words: str  # in lower case but not stemmed, each once
    title_words: dict[str, str]  # stop words too, each with its term
    labels: dict[str, list[str]]  # under each term, the labels that have it


class Terms(Protocol):
    """What a search reads of a collection, whether that is in memory or in a site's files."""

    def weights(self, term: str, label: str = "") -> Weights:
        """A term's weight in each document that has it, or only the part that one folded label gave."""

    def vocabulary(self, start: str = "") -> list[str]:
        """The words that may complete or correct a query's and that have this start, commonest first."""

    @property
    def title_words(self) -> list[TitleWord]:
        """Every word of the titles."""


def analyse_records(
    records: Sequence[Record], clauses: ClausesById, workers: "Workers | None" = None
) -> list[Analysed]:
    """Each Record's search terms."""
    stored = StoredClauses.of(clauses).as_json
    texts = []
    for record in records:
        labels = (*record.tags, *record.applies_to, *record.owners)
        texts.append(RecordText(record.title, record.summary, stored[record.id], record.aliases, labels))
    if workers:
        return workers.cached_map(analyse_record, texts)
    return list(map(analyse_record, texts))


def analyse_record(text: RecordText) -> Analysed:
    """One Record's search terms. They depend on nothing but the argument."""
    body = "\n".join((text.summary, *texts_in(text.clauses), *text.aliases))
    return analyse(SearchText(text.title, body, text.labels))


def analyse_memory(memory: Memory) -> Analysed:
    """The search terms of a Memory's title, text, kind, projects, tags and files."""
    body = "\n".join((memory.text, *memory.kinds, *memory.projects, *memory.tags, *memory.files))
    return analyse(SearchText(memory.title, body))


def analyse(text: SearchText) -> Analysed:
    """Cuts a text into stemmed terms, and counts them in each field."""
    title = words(text.title)
    written = title + words(text.body)
    terms = list(map(stem, written))
    fields = Counter(terms), Counter(terms[: len(title) + _LEAD_TERMS]), Counter(terms[: len(title)])
    labels: dict[str, list[str]] = {}
    for label in dict.fromkeys(text.labels):
        label_words = _words_of_label(label)
        written += label_words
        for term in map(stem, label_words):
            if fold(label) not in labels.setdefault(term, []):
                labels[term].append(fold(label))
    return Analysed(
        terms=_spaced(fields[0]),
        counts=[list(field.values()) for field in fields],
        words=_spaced(dict.fromkeys(map(str.lower, dict.fromkeys(written)))),
        title_words={word: stem(word) for word in title + stop_words_in(text.title)},
        labels=labels,
    )


_words_of_label = lru_cache(1_000)(words)  # many documents have the same labels


def _spaced(items: Iterable[str]) -> str:
    return f" {' '.join(items)} "


class SearchIndex:
    """A collection's Terms in memory. A term is weighed only when it is asked for."""

    def __init__(self, documents: Sequence[Analysed]) -> None:
        self._documents = documents
        self._weights_of = lru_cache(_TERMS_CACHED)(self._look_up)

    def weights(self, term: str, label: str = "") -> Weights:
        """A term's weight in each document that has it, or only the part that one folded label gave."""
        return self._weights_of(term).get(label, {})

    def all_weights(self) -> Iterator[tuple[str, dict[str, dict[int, int]]]]:
        """Yields every term in order, with its weights under "" and each label's part of them under that label."""
        occurrences: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))  # lists take far more memory
        for position, document in enumerate(self._documents):
            for place, term in enumerate(document.terms.split()):
                occurrences[term].extend((position, place))
        for term in sorted({*occurrences, *self._labelled}, key=term_order):
            yield term, self._weigh(term, occurrences.pop(term, []))

    def vocabulary(self, start: str = "") -> list[str]:
        """The words that may complete or correct a query's and that have this start, commonest first."""
        if not start:
            return self._vocabulary
        return _commonest_first(re.findall(f" ({re.escape(start)}[^ ]*)", self._all_words))

    @cached_property
    def title_words(self) -> list[TitleWord]:
        """Every word of the titles."""
        titles_with: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for position, document in enumerate(self._documents):
            for word_and_term in document.title_words.items():
                titles_with[word_and_term].append(position)
        return [(word.lower(), term, positions) for (word, term), positions in sorted(titles_with.items())]

    @cached_property
    def _vocabulary(self) -> list[str]:
        return _commonest_first(chain.from_iterable(document.words.split() for document in self._documents))

    @cached_property
    def _all_words(self) -> str:
        return "".join(document.words for document in self._documents)

    @cached_property
    def _labelled(self) -> dict[str, list[int]]:
        """By term, the positions of the documents that have it in a label."""
        positions: dict[str, list[int]] = {}
        for position, document in enumerate(self._documents):
            for term in document.labels:
                positions.setdefault(term, []).append(position)
        return positions

    @cached_property
    def _fields(self) -> list[list[tuple[list[int], float, float]]]:
        """For each field of each document: its counts, and the scale and the damping of BM25's formula."""
        fields: list[list[tuple[list[int], float, float]]] = [[] for _ in self._documents]
        for number, boost in enumerate(_FIELD_WEIGHTS.values()):
            counts = [document.counts[number] for document in self._documents]
            lengths = list(map(sum, counts))
            average = sum(lengths) / len(lengths) if any(lengths) else 1
            scale = _WHOLE * boost * (_K1 + 1)
            for own, own_counts, length in zip(fields, counts, lengths, strict=True):
                own.append((own_counts, scale, damping_of(length, average)))
        return fields

    def _look_up(self, term: str) -> dict[str, dict[int, int]]:
        sought = f" {term} "
        occurrences: list[int] = []
        for position, document in enumerate(self._documents):
            start = document.terms.find(sought)
            if start >= 0:
                occurrences += position, document.terms.count(" ", 0, start)
        return self._weigh(term, occurrences)

    def _weigh(self, term: str, occurrences: Sequence[int]) -> dict[str, dict[int, int]]:
        """`occurrences` has the position of each document whose text has the term, and then the term's place in it."""
        positions, places = occurrences[::2], occurrences[1::2]
        labelled = self._labelled.get(term, ())
        # A document counts once, however many fields have the term.
        spread = len({*positions, *labelled}) if labelled else len(positions)
        rarity = rarity_of(spread, len(self._documents))
        fields = self._fields
        weights = {}
        for position, place in zip(positions, places, strict=True):
            weight = 0
            for counts, scale, damping in fields[position]:
                if place >= len(counts):
                    break
                count = counts[place]
                weight += int(rarity * scale * count / (damping + count)) + 1  # so that even a common term weighs 1
            weights[position] = weight
        if not labelled:
            return {"": weights}
        parts: dict[str, dict[int, int]] = {}
        for position in labelled:
            labels = self._documents[position].labels[term]
            # Together they weigh as one ordinary mention, or ten Facets would make "service" a subject.
            part = math.ceil(_WHOLE * rarity / len(labels))
            weights[position] = weights.get(position, 0) + part * len(labels)
            for label in labels:
                parts.setdefault(label, {})[position] = part
        return {"": dict(sorted(weights.items())), **parts}


def rarity_of(spread: int, total: int) -> float:
    """BM25's weight for a term that `spread` of `total` texts have."""
    return math.log(1 + (total - spread + 0.5) / (spread + 0.5))


def damping_of(length: int, average: float) -> float:
    """What BM25 adds to a term's count before it divides by it, so that repeats and long texts count less."""
    return _K1 * (1 - _B + _B * length / average)


def term_order(term: str) -> bytes:
    """The key that sorts terms as JavaScript compares them."""
    return term.encode("utf-16-be")


def _commonest_first(found: Iterable[str]) -> list[str]:
    counts = Counter(found)
    return sorted(sorted(filter(is_completable, counts)), key=counts.__getitem__, reverse=True)
