"""Tells a title from the other lines in bold that a cover page has."""

from bankbook.text.patterns import lazy_pattern

_LONGEST_TITLE = 120
_LABELLED = lazy_pattern(r"[^\d:]*:|\S*$")  # such as "Status: draft", or "DRAFT" alone
COMPANY = lazy_pattern(r"(?i) (?:ltd|limited|inc|llc|llp|plc|gmbh|corp|corporation)\.?$")  # a cover names it first


def may_be_a_title(line: str) -> bool:
    """Whether an opening line in bold may be the document's title."""
    return len(line) <= _LONGEST_TITLE and not (_LABELLED.match(line) or COMPANY.search(line))
