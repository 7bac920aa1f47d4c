"""Turns a coding task into search terms.

A task names tools and chores, such as Terraform, while a rule names its subject, such as infrastructure. So each word
also stands, at a lower weight, for the subjects that it belongs to.
"""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from pathlib import Path
from typing import Any

from bankbook.model.catalog import grouped
from bankbook.outputs.index.meanings import IN_FULL, Meaning
from bankbook.outputs.index.search_index import Terms
from bankbook.text.analyser import STOP_WORDS, parts_of_names, query_words, stem, term_of, words

_AS_A_LONGER_WORD = 5  # in tenths, as IN_FULL
_FILE_NAME_WEIGHT, _SUBJECT_ALONE, _SUBJECT_BESIDE_TOPICS = 0.5, 0.9, 0.4
_SHORTEST_LENGTHENED = 5  # "postgres" finds PostgreSQL, but "car" must not find cargo
_MOST_WORDS, _MOST_LONGER_WORDS = 100, 5
_CONTRACTION = re.compile(r"(?<=\w)['’](?:re|ve|ll|d|m|s)\b|\b\w+n['’]t\b")


def task_words(task: str, topics: Sequence[str], paths: Sequence[str], terms: Terms) -> list[tuple[Meaning, float]]:
    """The meanings of a task, its topics and its files' names, each with its weight. No word is taken for a typo."""
    said = _subject_words(_words_of(task, terms))
    in_topics = _subject_words(_words_of("; ".join(topics), terms))
    in_paths = _subject_words(words(" ".join(paths[:_MOST_WORDS])))
    named = {term: word for term, word in in_paths.items() if term not in said and term not in in_topics}
    # A caller's topics do the table's job, and do it better.
    of_a_subject = _SUBJECT_BESIDE_TOPICS if in_topics else _SUBJECT_ALONE
    repeats = Counter(term for text in (task, *topics) for term in terms_in(text))
    return [
        *((one, math.sqrt(repeats[stem(one.word)] or 1)) for one in _meanings(said | in_topics, terms)),
        *((one, of_a_subject) for one in _subjects(said, said.keys() | in_topics.keys())),
        *((one, _FILE_NAME_WEIGHT) for one in _meanings(named, terms)),
        *((one, _FILE_NAME_WEIGHT * of_a_subject) for one in _subjects(named, named.keys())),
    ]


def terms_in(text: str) -> set[str]:
    """The search terms of some text."""
    return set(map(stem, words(text)))


def _words_of(task: str, terms: Terms) -> Iterator[str]:
    """A name such as MySQL stays whole if some Record has it. Any other, such as retryPolicy, gives its parts too."""
    parts = parts_of_names(task)
    for word in query_words(_CONTRACTION.sub("", task)):
        yield word
        if word in parts and not terms.weights(stem(word)):
            yield from parts[word]


def _subject_words(written: Iterable[str]) -> dict[str, str]:
    """The first words that may name a subject, by their terms. Stop words, chores and numbers are left out."""
    chores, _ = _word_lists()
    found: dict[str, str] = {}
    for word in written:
        is_significant = not (word in STOP_WORDS or stem(word) in chores or word.isdigit())
        if is_significant and len(found) < _MOST_WORDS:
            found.setdefault(stem(word), word)
    return found


def _meanings(written: dict[str, str], terms: Terms) -> Iterator[Meaning]:
    """A meaning for each word, which also stands for a few longer ones."""
    for term, word in written.items():
        can_grow = len(word) >= _SHORTEST_LENGTHENED
        longer = terms.vocabulary(word) if can_grow else []
        shares = dict.fromkeys(map(term_of, longer[:_MOST_LONGER_WORDS]), _AS_A_LONGER_WORD) | {term: IN_FULL}
        yield Meaning(word, shares)


def _subjects(written: dict[str, str], counted_already: Set[str]) -> Iterator[Meaning]:
    """A meaning for each subject that any of the words belongs to."""
    _, subjects_by_term = _word_lists()
    subjects: dict[str, str] = {}
    for term, word in written.items():
        for subject in subjects_by_term.get(term, ()):
            subjects.setdefault(subject, word)
    for subject, word in subjects.items():
        if shares := dict.fromkeys(sorted(terms_in(subject) - counted_already), IN_FULL):
            yield Meaning(f"{word} (as {subject.split()[0]})", shares)


@cache
def terms_of_code() -> frozenset[str]:
    """The terms that show a rule to be about software."""
    return frozenset(terms_in(_table()["code"]))


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def _word_lists() -> tuple[set[str], dict[str, list[str]]]:
    """From task_words.toml: the terms of chores, and the subjects that each term belongs to."""
    lists = _table()
    return terms_in(lists["chores"]), grouped(lists["subjects"], lambda subject: terms_in(lists["subjects"][subject]))
