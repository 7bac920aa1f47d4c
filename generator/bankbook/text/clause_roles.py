"""The part that a Clause plays in its Record, which is stored for the portal's scripts."""

from bankbook.model.clauses import Clause
from bankbook.text.clause_marks import aside_of
from bankbook.text.languages import phrases
from bankbook.text.words import bare

_DECIDES = phrases("headings.decided")


def role_of(clause: Clause) -> str:
    """Its kind of aside, or "decision" for the heading under which a Decision decides. Most have none."""
    if aside := aside_of(clause):
        return aside
    return "decision" if clause.is_heading and bare(clause.text) in _DECIDES else ""
