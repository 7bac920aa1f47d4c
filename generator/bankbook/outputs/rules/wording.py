"""What a Record asks, in its author's words."""

from collections.abc import Sequence

from bankbook.model.clauses import Clause
from bankbook.model.record import Record
from bankbook.text.clause_marks import aside_of
from bankbook.text.clause_text import listed, section_of, words_of


def requirements_of(record: Record, clauses: Sequence[Clause]) -> list[str]:
    """A Record's Clauses, but for its asides, each on one line."""
    duties = (one for one in listed(clauses) if not aside_of(one))
    return [" › ".join(filter(None, (section_of(one), words_of(one)))) for one in duties]
