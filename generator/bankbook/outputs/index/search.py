"""Ranks the documents of a collection for a query. Its twin is the portal's ranking.js.

A document's score is the sum, over the query's words, of its weight for the best term that the word may mean.
Documents whose titles have every word come before the rest.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bankbook.outputs.index.meanings import Meaning, meanings_of
from bankbook.outputs.index.search_index import Terms
from bankbook.text.analyser import STOP_WORDS
from bankbook.text.words import fold

# How well a title answers: it has every word, or it has the last only as the start of a word.
_HAS_THE_WORD, _HAS_ITS_START = 2, 1


class Ranking(NamedTuple):
    """What a search found."""

    positions: list[int]  # best first
    notes: list[str]
    controls_met: Mapping[int, list[str]] = {}  # by position, the ids of those in the query that a Record names
    by_title: int = 0  # how many of the leading positions are named, or have every word in their titles
    unknown_words: Sequence[str] = ()  # those that no document has as they were typed


def rank(
    text: str,
    terms: Terms,
    exact: Sequence[int] = (),
    filtered_by: Collection[str] = (),
    *,
    needs_every_word: bool = False,
) -> Ranking:
    """Ranks the matches of a query, with those in `exact` first. Ties keep the documents' own order.

    `filtered_by` has the labels that the reader has filtered by. Carrying one of those is no reason to rank.
    """
    meanings = meanings_of(text, terms)
    totals = scores(meanings, terms, filtered_by)
    titles = _title_fits(meanings, terms)
    named = set(exact)
    matching = {*totals, *titles}
    if needs_every_word:
        matching.intersection_update(*(scores([meaning], terms, filtered_by) for meaning in meanings))
    positions = sorted(
        matching | named, key=lambda one: (one not in named, -titles.get(one, 0), -totals.get(one, 0), one)
    )
    unknown = [] if named else list(filter(_is_unknown, meanings))
    typos = [meaning for meaning in unknown if meaning.corrected_to]
    notes = [f"No Record has “{one.word}”, so it was read as “{one.corrected_to}”." for one in typos]
    by_title = sum(one in named or one in titles for one in positions)
    return Ranking(positions, notes, by_title=by_title, unknown_words=[meaning.word for meaning in unknown])


def _is_unknown(meaning: Meaning) -> bool:
    return bool(meaning.corrected_to) or not (meaning.shares or meaning.starts or meaning.word in STOP_WORDS)


def scores(meanings: Sequence[Meaning], terms: Terms, filtered_by: Collection[str] = ()) -> dict[int, int]:
    """Gives the score of each document that matches, by its position."""
    labels = set(map(fold, filtered_by))
    totals: dict[int, int] = {}
    for meaning in meanings:
        best: dict[int, int] = {}
        for term, share in meaning.shares.items():
            for position, weight in _weights(term, terms, labels).items():
                if weight * share > best.get(position, 0):
                    best[position] = weight * share
        for position, score in best.items():
            totals[position] = totals.get(position, 0) + score
    return totals


def _weights(term: str, terms: Terms, without_labels: Collection[str]) -> dict[int, int]:
    weights = dict(terms.weights(term))
    for label in filter(None, without_labels):
        for position, part in terms.weights(term, label).items():
            weights[position] -= part
    return weights


def _title_fits(meanings: Sequence[Meaning], terms: Terms) -> dict[int, int]:
    """Gives the documents whose titles have every word, each with how well its title answers."""
    fits: dict[int, int] | None = None
    for meaning in meanings:
        own: dict[int, int] = {}
        for word, term, positions in terms.title_words:
            if term in meaning.whole_terms:
                own |= dict.fromkeys(positions, _HAS_THE_WORD)
            elif word.startswith(meaning.starts):
                own |= {position: own.get(position, _HAS_ITS_START) for position in positions}
        fits = own if fits is None else {one: min(fit, own[one]) for one, fit in fits.items() if one in own}
        if not fits:
            break
    return fits or {}
