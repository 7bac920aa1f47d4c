"""What each word of a query may mean: itself, a word that it begins, or a word that it misspells.

Its twin is the portal's meanings.js.
"""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from bankbook.model import limits
from bankbook.model.finding import UsageError
from bankbook.outputs.index.search_index import Terms
from bankbook.text.analyser import STOP_WORDS, is_correctable, parts_of_names, query_words, stem, term_of
from bankbook.text.words import within_edits

# How much of a term's weight counts, in tenths. A word that stands as it was typed is more likely meant than its
# completions, and a short one such as "go" or "for" far more likely.
IN_FULL, _AS_COMPLETION, _AS_UNLIKELY_COMPLETION = 10, 5, 2
_START_LETTERS = 4  # from this many letters on, a half-typed word stands for every word that it begins
_MOST_QUERY_WORDS = 40
_MOST_GUESSES = 5  # at the completions of a very short word, or of a misspelt one
_MOST_CORRECTIONS = 2
_SHORTEST_CORRECTED = 4
_ENDINGS = ("ing", "ation", "ion", "ment", "ness", "able", "ability", "ity", "ies", "ed", "er", "ly")


class Meaning(NamedTuple):
    """The terms that one word of a query stands for."""

    word: str
    shares: dict[str, int]  # how much of each term's weight counts
    whole_terms: frozenset[str] = frozenset()  # those that it is, rather than begins
    starts: tuple[str, ...] = ()  # a title's word that has one of these starts is likely to be meant
    corrected_to: str = ""  # the likeliest word, if this one is taken for a typo


def meanings_of(text: str, terms: Terms) -> list[Meaning]:
    """Gives the meaning of each word of a query. The last is always also taken as the start of a word."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise UsageError(f"the query is over {limits.QUERY_CHARACTERS:,} characters; search for its key words")
    asked = query_words(text)[:_MOST_QUERY_WORDS]
    parts = parts_of_names(text)
    meanings: dict[str, Meaning] = {}  # by term, so that a repeated word counts once
    for place, word in enumerate(asked, 1):
        is_last = place == len(asked)
        if meaning := _as_spelt(word, terms, is_last=is_last, is_alone=len(asked) == 1):
            meanings[stem(word)] = meaning
        elif of_parts := _as_name(parts.get(word, []), terms, is_last):
            meanings |= {stem(one.word): one for one in of_parts}
        else:
            meanings[stem(word)] = _as_typo(word, terms, is_last)
    return list(meanings.values())


def _as_spelt(word: str, terms: Terms, *, is_last: bool = False, is_alone: bool = False) -> Meaning | None:
    """Takes a word to be spelt right. Gives None if no document has it, or a word that it begins."""
    lower = word.lower()
    whole = _whole_terms(word, terms, is_alone)
    is_a_word = bool(whole) or lower in STOP_WORDS
    if not is_last:
        return _meaning(lower, whole) if is_a_word else None
    completions = terms.vocabulary(lower)
    if len(lower) < _START_LETTERS:
        completions = completions[:_MOST_GUESSES]
        if is_a_word:
            return _meaning(lower, whole, completions, _AS_UNLIKELY_COMPLETION, starts=() if whole else (lower,))
    if is_a_word:
        return _meaning(lower, whole, completions, _AS_COMPLETION, starts=(lower,))
    if completions or any(known.startswith(lower) for known, _, _ in terms.title_words):
        return _meaning(lower, (), completions, starts=(lower,))
    inflected = _with_ending_finished(lower, terms)
    return _meaning(lower, inflected) if inflected else None


def _whole_terms(word: str, terms: Terms, is_alone: bool) -> list[str]:
    """The terms that a word is, if a document has one. An acronym that no document has is the plain word."""
    lower = word.lower()
    if word.isupper() and terms.weights(word):
        return [word]
    if lower in STOP_WORDS and not is_alone:
        return []
    spellings = list(dict.fromkeys((term_of(lower), stem(lower))))  # alone, "who" can only mean WHO
    return spellings if any(map(terms.weights, spellings)) else []


def _as_name(parts: list[str], terms: Terms, is_last: bool) -> list[Meaning]:
    """Takes a name in camel case for its parts, if documents have all but the last.

    SnapshotWriter is no word of any document, but its parts are those of LedgerSnapshotWriter.
    """
    known = [_as_spelt(part, terms) for part in parts[:-1]]
    if not known or None in known:
        return []
    last = _as_spelt(parts[-1], terms, is_last=is_last) or _as_typo(parts[-1], terms, is_last)
    return [*filter(None, known), last]


def _meaning(
    word: str, whole: Iterable[str], completions: Iterable[str] = (), share: int = IN_FULL, starts: tuple[str, ...] = ()
) -> Meaning:
    whole_terms = dict.fromkeys(whole, IN_FULL)
    return Meaning(word, dict.fromkeys(map(term_of, completions), share) | whole_terms, frozenset(whole_terms), starts)


def _with_ending_finished(word: str, terms: Terms) -> list[str]:
    """Gives the terms of a word that stops within its ending: "deployin", where documents say only "deploy"."""
    if len(word) <= _START_LETTERS:
        return []
    finished = []
    for ending in _ENDINGS:
        finished += [word + ending[cut:] for cut in range(1, len(ending)) if word.endswith(ending[:cut])]
    known = set(map(term_of, terms.vocabulary(word[:_START_LETTERS])))
    return [term for term in map(stem, finished) if term in known]


def _as_typo(word: str, terms: Terms, is_last: bool) -> Meaning:
    """Takes a word to be one edit from a known word or, if it is the last, from the start of one."""
    if not is_correctable(word) or len(word) < _SHORTEST_CORRECTED:
        return Meaning(word, {})
    # One edit leaves one half of a word as it was, bar a swap across the middle; testing that first is far quicker.
    head = word[: (len(word) - 1) // 2]
    tail = word[len(word) // 2 + 1 :]
    close = [known for known in terms.vocabulary() if known.startswith(head) or tail in known]
    corrections = list(islice((known for known in close if within_edits(word, known, 1)), _MOST_CORRECTIONS))
    begun = (known for known in close if is_last and _begins_with_one_edit(word, known))
    completions = list(islice(begun, _MOST_GUESSES))
    share = _AS_COMPLETION if corrections else IN_FULL
    meaning = _meaning(word, map(term_of, corrections), completions, share, starts=tuple(completions))
    return meaning._replace(corrected_to=next(iter(corrections + completions), ""))


def _begins_with_one_edit(word: str, known: str) -> bool:
    # A start of three letters would fit too many words.
    lengths = range(max(len(word) - 1, _START_LETTERS), len(word) + 2)
    return any(within_edits(word, known[:length], 1) for length in lengths if length <= len(known))
