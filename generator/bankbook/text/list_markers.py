"""The markers of ordered lists, such as `3.`, `(b)` and `iv)`.

A list's style is written as its first marker: `1.`, `(a)`, `I.` and so on.
"""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

from bankbook.text.patterns import lazy_pattern

DECIMAL = "1."
STYLES = frozenset(form.format(first) for form in ("{}.", "{})", "({})") for first in "1aAiI")
LIST_STYLE = "data-style"  # the attribute of an `ol` that has its style
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l")
_NUMERALS = [tens + units for tens in _TENS for units in _UNITS]  # each at the place of its value
_ORDINAL = r"(?:\d{1,9}|[a-zA-Z]|[ivxl]{2,7}|[IVXL]{2,7})"
MARKER = rf"(?:\({_ORDINAL}\)|{_ORDINAL}[.)])"
_MARKER = lazy_pattern(MARKER)


class ListMarker(NamedTuple):
    """An item's number, and how it is written."""

    style: str
    number: int

    def __str__(self) -> str:
        first = self.style.strip("().")
        ordinal = str(self.number)
        if first in ("a", "A") and 0 < self.number <= len(ascii_lowercase):
            ordinal = ascii_lowercase[self.number - 1]
        elif first in ("i", "I") and 0 < self.number < len(_NUMERALS):
            ordinal = _NUMERALS[self.number]
        return self.style.replace(first, ordinal.upper() if first.isupper() else ordinal)


def read_marker(written: str, before: ListMarker | None = None) -> ListMarker | None:
    """Reads a marker, or gives None if it is not one. The marker `before` tells whether `i.` or `v.` is a letter."""
    if not _MARKER.fullmatch(written):
        return None
    ordinal = written.strip("().")
    if ordinal.isdecimal():
        return ListMarker(written.replace(ordinal, "1"), int(ordinal))
    if before and written == str(following := before._replace(number=before.number + 1)):
        return following
    lower = ordinal.lower()
    if lower == "i" or len(lower) > 1:
        first, number = "i", _NUMERALS.index(lower) if lower in _NUMERALS else 0
    else:
        first, number = "a", ascii_lowercase.index(lower) + 1
    style = written.replace(ordinal, first.upper() if ordinal.isupper() else first)
    return ListMarker(style, number) if number else None


def style_of(attributes: Mapping[str, str]) -> str:
    """The style of an `ol` with these attributes."""
    style = attributes.get(LIST_STYLE) or f"{attributes.get('type')}."
    return style if style in STYLES else DECIMAL
