"""A Clause in words, as it is quoted apart from its page."""

from collections.abc import Sequence
from functools import lru_cache

from bankbook.model.body import BlockKind
from bankbook.model.clauses import Clause
from bankbook.text.list_markers import ListMarker
from bankbook.text.strength import LONGEST_SENTENCE, sentences_of, strength_in

_LONGEST_LEAD_IN = 400


def listed(clauses: Sequence[Clause]) -> list[Clause]:
    """A body's Clauses, less the headings that do no more than head others."""
    parents = {clause.parent.id for clause in clauses if clause.parent}
    return [one for one in clauses if not one.is_heading or one.id not in parents or strength_in(one.text)]


def words_of(clause: Clause) -> str:
    """A Clause's own words, after any number or letter that its list gives it."""
    if clause.kind is BlockKind.NUMBERED:
        return f"{ListMarker(clause.style, clause.number)} {clause.text}"
    return clause.text


def section_of(clause: Clause) -> str:
    """A Clause's headings and lead-ins, as one text."""
    return " › ".join(map(as_lead_in, clause.above))


def as_lead_in(clause: Clause) -> str:
    """The words of a heading or a lead-in. Of a long one, the last sentence, and the first that has a modal word."""
    words = words_of(clause)
    return words if len(words) <= _LONGEST_LEAD_IN else _shortened(words)


@lru_cache(maxsize=100)  # it is asked again for each Clause below
def _shortened(words: str) -> str:
    *earlier, last = sentences_of(words)
    stating = [] if strength_in(last) else [one for one in earlier if strength_in(one)][:1]
    short = " … ".join([*(one[:LONGEST_SENTENCE] for one in stating or [""]), last[-LONGEST_SENTENCE:]]).lstrip()
    return short if len(short) < len(words) else words


def ends_a_list(clause: Clause) -> bool:
    """Whether it ends a sentence that began before a list, as "unless the board agrees." does."""
    has_lead_in = clause.parent is not None and not clause.parent.is_heading
    return has_lead_in and clause.kind is BlockKind.PARAGRAPH and clause.text[:1].islower()
