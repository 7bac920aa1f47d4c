"""The Clauses of a Record that an agent may be given, each with the terms by which it is found."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bankbook.model.body import LIST_ITEMS, BlockKind
from bankbook.model.clauses import Clause
from bankbook.model.record import Record, RecordType
from bankbook.text.analyser import stem, words
from bankbook.text.clause_marks import aside_of, strength_of
from bankbook.text.languages import phrases
from bankbook.text.words import bare

_DECIDED, _BACKGROUND = phrases("headings.decided"), phrases("headings.background")
_PREAMBLE = _BACKGROUND | phrases("headings.first", "headings.purpose", "headings.links", "headings.glossary")
_WITH_A_MODAL_WORD, _WHAT_IS_DECIDED, _IN_A_PREAMBLE = 1.2, 1.3, 0.75


class Duty(NamedTuple):
    """A Clause that is no aside, and that says something by itself."""

    clause: Clause
    terms: Counter[str]  # with those of its Record's title, its headings and its lead-ins
    weight: float
    is_decided: bool  # whether it stands right under a heading such as "Decision"


def duties_in(record: Record, clauses: Sequence[Clause]) -> list[Duty]:
    """A Record's duties, in their own order. Whether a sentence has "must" only changes its weight."""
    if record.type not in (RecordType.POLICY_RULE, RecordType.DECISION):
        return []
    parents = {clause.parent.id for clause in clauses if clause.parent}
    decided = {one.id for one in clauses if one.is_heading and bare(one.text) in _DECIDED}
    # Where a Decision says what it decides, its background tells of what was given up.
    passed_over = {one.id for one in clauses if decided and one.is_heading and bare(one.text) in _BACKGROUND}
    terms = {"": list(map(stem, words(record.title)))}
    duties = []
    for clause in clauses:
        parent_id = clause.parent.id if clause.parent else ""
        terms[clause.id] = [*terms[parent_id], *map(stem, words(clause.text))]
        if parent_id in passed_over:
            passed_over.add(clause.id)
        if clause.id in passed_over or aside_of(clause) or not _stands_alone(clause, has_parts=clause.id in parents):
            continue
        is_decided = parent_id in decided
        if is_decided and not clause.is_heading:
            decided.add(clause.id)
        weight = _WHAT_IS_DECIDED if is_decided else 1
        if strength_of(clause):
            weight *= _WITH_A_MODAL_WORD
        elif clause.parent and clause.parent.is_heading and bare(clause.parent.text) in _PREAMBLE:
            weight *= _IN_A_PREAMBLE
        duties.append(Duty(clause, Counter(terms[clause.id]), weight, is_decided))
    return duties


def _stands_alone(clause: Clause, *, has_parts: bool) -> bool:
    """A heading or a lead-in is given with what stands under it, and code only with words that lead into it."""
    if clause.kind is BlockKind.CODE:
        return clause.parent is not None and clause.parent.text.endswith(":")
    if clause.text.startswith("[Image") and clause.text.endswith("]"):
        return False
    if clause.is_heading:
        return not has_parts and len(clause.text.split()) > 3
    is_sentence = clause.text.endswith((".", "。")) or ". " in clause.text
    return not has_parts or (is_sentence and clause.kind not in LIST_ITEMS) or len(clause.text) > 300
