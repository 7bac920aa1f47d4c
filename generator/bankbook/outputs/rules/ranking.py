"""Ranks Records' duties: for a task, by BM25; and for agents' files, by how much they bear on code."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from bankbook.model.catalog import grouped
from bankbook.model.clauses import Clause, ClauseRole
from bankbook.model.record import Record, RecordType
from bankbook.outputs.index.meanings import Meaning
from bankbook.outputs.index.search_index import damping_of, rarity_of
from bankbook.outputs.rules.audience import Audience
from bankbook.outputs.rules.duties import Duty
from bankbook.outputs.rules.task_words import terms_in, terms_of_code

# Each further Clause of a Record is worth a little less, so that one long policy doesn't take all the room.
_EACH_FURTHER, _EACH_FURTHER_IN_A_FILE = 0.98, 0.9
_MOST_FOR_A_FILE = 100  # Records of each type whose text is read. No file has room for more
_FOR_ANY_RULE, _FOR_A_DECISION, _FOR_THIS_REPO, _FOR_SOME_FILES = 0.1, 0.25, 0.5, 0.3
_TERMS_OF_A_SENTENCE = 15


class Offer(NamedTuple):
    """A Record with the Clauses that may be quoted from it."""

    record: Record
    worth: float  # of giving it at all
    ranked: Sequence[tuple[float, Clause]]  # best first, each with its worth
    why: str = ""


def offer_of(
    record: Record, duties: Sequence[Duty], scores: Sequence[float], each_further: float = _EACH_FURTHER
) -> Offer:
    """Ranks a Record's duties by score. What a Decision decides comes first, since the rest only qualifies it."""
    ranked = sorted(zip(scores, duties, strict=True), key=lambda one: -one[0] * one[1].weight)
    worths = [score * duty.weight * each_further**place for place, (score, duty) in enumerate(ranked)]
    opening = [duty.clause for duty in duties if duty.clause.role is ClauseRole.DECISION][:1]
    clauses = [*opening, *(duty.clause for _, duty in ranked if duty.clause not in opening)]
    return Offer(record, max(worths, default=0), list(zip(worths, clauses, strict=True)))


def scores_for_a_task(
    duties: Mapping[str, Sequence[Duty]], meanings: Sequence[tuple[Meaning, float]]
) -> dict[str, list[float]]:
    """The score of each duty, by its Record's id. A word counts by the best of the terms that it may mean."""
    means: dict[str, list[tuple[int, float]]] = {}
    for number, (meaning, weight) in enumerate(meanings):
        for term, share in meaning.shares.items():
            means.setdefault(term, []).append((number, share * weight))
    every = [duty for some in duties.values() for duty in some]
    hits = [duty.terms.keys() & means.keys() for duty in every]
    spreads = Counter(term for found in hits for term in found)
    rarity = {term: rarity_of(spread, len(every)) for term, spread in spreads.items()}
    lengths = [duty.terms.total() for duty in every]
    average = sum(lengths) / len(lengths) if any(lengths) else 1
    scores = []
    for duty, found, length in zip(every, hits, lengths, strict=True):
        damping = damping_of(length, average)
        best: dict[int, float] = {}
        for term in sorted(found):
            score = rarity[term] * duty.terms[term] / (duty.terms[term] + damping)
            for number, part in means[term]:
                best[number] = max(best.get(number, 0), score * part)
        scores.append(sum(best.values()))
    in_order = iter(scores)
    return {record_id: [next(in_order) for _ in some] for record_id, some in duties.items()}


def offers_for_code(audience: Audience, records: Sequence[Record]) -> list[Offer]:
    """Some Records, those that bear most on this repo's code first.

    No word is weighed by its rarity in the index, so a Record that doesn't bind this repo can't change its files.
    """

    def by_header(record: Record) -> float:
        for_its_scope = _FOR_THIS_REPO * bool(record.applies_to) + _FOR_SOME_FILES * bool(record.paths)
        about_code = _about_code(terms_in(f"{record.title} {record.summary}"))
        return for_its_scope + bool(audience.exceptions_to(record)) + about_code / 2

    by_type = grouped(sorted(records, key=by_header, reverse=True), lambda record: [record.type])
    offers = []
    for record in (one for same in by_type.values() for one in same[:_MOST_FOR_A_FILE]):
        duties = audience.duties_of(record)
        own = [_for_code(duty, record) for duty in duties]
        # An office's policy may mention software once, so its Record counts too.
        whole = by_header(record) + sum(own) / (len(own) or 1)
        offer = offer_of(record, duties, [one * (_FOR_ANY_RULE + whole) for one in own], _EACH_FURTHER_IN_A_FILE)
        offers.append(offer._replace(worth=max(offer.worth, whole / 2)))
    offers = _with_decisions_in_turn(sorted(offers, key=lambda one: -one.worth))
    return sorted(offers, key=lambda one: (not audience.exceptions_to(one.record), -one.worth))


def _with_decisions_in_turn(offers: list[Offer]) -> list[Offer]:
    """Makes the nth best Decision worth at least the nth best PolicyRule, so that many policies leave room for some."""
    of_rules = (one.worth for one in offers if one.record.type is RecordType.POLICY_RULE)
    others = [one for one in offers if one.record.type is not RecordType.DECISION]
    decisions = (one for one in offers if one.record.type is RecordType.DECISION)
    return others + [one._replace(worth=max(one.worth, next(of_rules, 0))) for one in decisions]


def _for_code(duty: Duty, record: Record) -> float:
    """Most Decisions are about code, whatever their words. But much of one only explains it."""
    about_code = _about_code(duty.terms.keys())
    if duty.clause.role is ClauseRole.DECISION:
        return _FOR_A_DECISION + about_code / 2
    is_an_explanation = record.type is RecordType.DECISION or duty.clause.role is ClauseRole.PREAMBLE
    return (_FOR_ANY_RULE + about_code) * duty.weight / (2 if is_an_explanation else 1)


def _about_code(terms: Set[str]) -> float:
    """From 0 towards 1, by how many of some terms are words of software."""
    count = len(terms & terms_of_code())
    return count / (count + 1 + len(terms) / _TERMS_OF_A_SENTENCE)
