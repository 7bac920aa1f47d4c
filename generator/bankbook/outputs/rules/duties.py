"""The Clauses of a Record that an agent may be given, each with the terms by which it is found."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bankbook.model.body import LIST_ITEMS, BlockKind
from bankbook.model.clauses import Clause, ClauseRole
from bankbook.model.record import Record, RecordType
from bankbook.text.analyser import stem, words
from bankbook.text.strength import strength_of

_WITH_A_MODAL_WORD, _WHAT_IS_DECIDED, _IN_A_PREAMBLE = 1.2, 1.3, 0.75
_MOST_INHERITED = 200  # terms
_LONGEST_MERE_LEAD_IN = 300  # characters


class Duty(NamedTuple):
    """A Clause that is no aside, and that says something by itself."""

    clause: Clause
    terms: Counter[str]  # with those of its Record's title, its headings and its lead-ins
    weight: float


def duties_in(record: Record, clauses: Sequence[Clause]) -> list[Duty]:
    """A Record's duties, in their own order. Whether a sentence has "must" only changes its weight."""
    if record.type not in (RecordType.POLICY_RULE, RecordType.DECISION):
        return []
    parents = {clause.parent.id for clause in clauses if clause.parent}
    # Where a Decision says what it decides, its preamble tells of what was given up.
    skips_preamble = record.type is RecordType.DECISION and any(one.role is ClauseRole.DECISION for one in clauses)
    terms = {"": list(map(stem, words(record.title)))}
    duties = []
    for clause in clauses:
        if clause.aside or (skips_preamble and clause.role is ClauseRole.PREAMBLE and not clause.is_heading):
            continue
        above = terms.get(clause.parent.id if clause.parent else "", terms[""])
        terms[clause.id] = [*above[-_MOST_INHERITED:], *map(stem, words(clause.text))]
        if _stands_alone(clause, has_parts=clause.id in parents):
            duties.append(Duty(clause, Counter(terms[clause.id]), _weight_of(clause)))
    return duties


def _weight_of(clause: Clause) -> float:
    if clause.role is ClauseRole.DECISION:
        return _WHAT_IS_DECIDED
    if strength_of(clause):
        return _WITH_A_MODAL_WORD
    return _IN_A_PREAMBLE if clause.role is ClauseRole.PREAMBLE else 1


def _stands_alone(clause: Clause, *, has_parts: bool) -> bool:
    """A heading or a lead-in is given with what stands under it, and code only with words that lead into it."""
    if clause.kind is BlockKind.CODE:
        return clause.parent is not None and clause.parent.text.endswith(":")
    if clause.is_a_picture:
        return False
    if clause.is_heading:
        return not has_parts and len(clause.text.split()) > 2
    is_sentence = clause.text.endswith((".", "。")) or ". " in clause.text
    return not has_parts or (is_sentence and clause.kind not in LIST_ITEMS) or len(clause.text) > _LONGEST_MERE_LEAD_IN
