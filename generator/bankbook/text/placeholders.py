"""Recognises what people write where they have nothing to say yet."""

import re

from bankbook.text.languages import phrases
from bankbook.text.words import fold, words_only

_FORM_FIELD = re.compile(r"<[^<>]*>|\{+[^{}:]*\}+")  # as in <name> or {{approver}}
_WHOLE = phrases("placeholders.whole")
_OPENINGS = phrases("placeholders.openings")
_NOBODY = phrases("placeholders.nobody")
_LONGEST_REMARK = 3  # in words, after an opening


def is_placeholder(text: str) -> bool:
    """Whether a text is blank, only punctuation, a form's unfilled field, or words such as TBC."""
    words = _words(text)
    if not words or words in _WHOLE or _FORM_FIELD.fullmatch(text.strip()):
        return True
    remarks = (words.removeprefix(opening) for opening in _OPENINGS if f"{words} ".startswith(f"{opening} "))
    return any(len(remark.split()) <= _LONGEST_REMARK for remark in remarks)


def names_nobody(text: str) -> bool:
    """Whether a text that should name a person or a team doesn't."""
    return is_placeholder(text) or _words(text) in _NOBODY


def _words(text: str) -> str:
    return words_only(fold(text[:200]))
