"""Tells a title from the other prominent lines that open a document."""

from collections.abc import Iterable
from typing import NamedTuple

from bankbook.markup.markings import markings_in_line
from bankbook.text.languages import any_word, meanings, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

COMPANY = lazy_pattern(r"(?i) (?:ltd|limited|inc|llc|llp|plc|gmbh|corp|corporation)\.?$")  # a cover names it first
KIND_OF_DOCUMENT = lazy_pattern(any_word("pdf.documents"))
DISPLAY_SIZE = 16  # points
_LONGEST_TITLE = 120
_LABELLED_OR_ONE_WORD = lazy_pattern(r"[^\d:]*:|\S*$")
_STATED = lazy_pattern(r"(?i)(?:(?:policy|document) )?([^:\d]{1,40})(?:: ?\S|\d[\d./-]*$)")
_LABELS = phrases("labels.status", "labels.date", "labels.other_date", "stamps.labels") | set(meanings("policy_labels"))


class OpeningLine(NamedTuple):
    """A paragraph above a document's first heading."""

    text: str
    is_bold: bool
    size: float  # in points, or 0 if it has none of its own


def place_of_title(lines: Iterable[OpeningLine]) -> int | None:
    """Which line is the title, among the large ones and the bold ones at the very top."""
    ranks = {}
    is_at_the_top = True
    for place, (text, is_bold, size) in enumerate(lines):
        is_large = size >= DISPLAY_SIZE
        is_at_the_top &= is_bold or is_large
        if len(text) > _LONGEST_TITLE or (text.endswith(".") and not is_at_the_top):
            break
        stands_out = is_large or (is_at_the_top and not _LABELLED_OR_ONE_WORD.match(text))
        if stands_out and may_be_a_title(text) and not names_a_section(text):
            ranks[place] = (names_a_kind(text), size)  # a cover may give the company's name first, or larger
    return max(ranks, key=ranks.__getitem__, default=None)


def may_be_a_title(text: str) -> bool:
    """Whether a line is more than a stamp, a date, a company's name or a labelled value."""
    words = bare(text).split()
    is_stamp = len(words) < 4 and any(markings_in_line(text, 1))
    is_status_or_date = all(word in meanings("status") or word in meanings("months") for word in words)
    is_a_label = len(words) < 5 and text.endswith(":")
    is_a_company = len(words) < 7 and COMPANY.search(text)
    return not (is_stamp or is_status_or_date or is_a_company or states_a_fact(text) or is_a_label)


def states_a_fact(text: str) -> bool:
    """Whether a line is such as "Status: Draft" or "Version 2", which the header's reader must see as text."""
    stated = _STATED.match(text)
    return stated is not None and bare(stated[1]) in _LABELS


def names_a_kind(text: str) -> bool:
    """Whether a line has a word such as "policy" or "standard"."""
    return bool(KIND_OF_DOCUMENT.search(bare(text)))


def names_a_section(text: str) -> bool:
    """Whether a line is such as "Policy statement" or "Purpose of this policy"."""
    return phrases("headings.neutral", "headings.first", "headings.purpose").issuperset(
        bare(text).replace("this ", "").split()
    )
