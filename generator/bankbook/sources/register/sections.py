"""What a heading such as "Expired exceptions" says of the rows below it."""

from collections.abc import Iterable

from bankbook.model.record import Status
from bankbook.sources.register.grid import RowNotice
from bankbook.text.languages import meanings, phrases, whole_words
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, shorten

_ENDED = phrases("register_sections.ended")
_FILLER = phrases("register_sections.filler")
_EXAMPLE = phrases("register_sections.example")
_STATUSES = meanings("register_status") | dict.fromkeys(_ENDED, Status.DEPRECATED.value)
_STATUS_WORD = lazy_pattern(whole_words(_STATUSES.keys() - _FILLER))
_PARTS = lazy_pattern(r"[():–—]| - ")


def is_about_examples(heading: str) -> bool:
    """Whether a heading is one such as "Template" or "Example entry"."""
    words = set(bare(_PARTS.split(heading)[0]).split())
    return bool(words & _EXAMPLE) and words <= _EXAMPLE | _FILLER


def notice_in(heading: str, *, may_be_unclear: bool) -> RowNotice | None:
    """Why the rows under a heading don't bind, if it says so.

    "Deprecated APIs" may or may not say so. With `may_be_unclear`, that gives a notice without a status.
    """
    statuses = _statuses_in(bare(heading))
    if not statuses or Status.ACCEPTED in statuses:
        return None
    cause = f"it stands under “{shorten(heading, 60)}”"
    for part in map(bare, _PARTS.split(heading)):
        stated = _statuses_in(part)
        if stated and set(_STATUS_WORD.sub(" ", part).split()) <= _FILLER:
            return RowNotice(stated[0], cause)
    return RowNotice(None, cause) if may_be_unclear else None


def strongest(notices: Iterable[RowNotice | None]) -> RowNotice | None:
    """The innermost notice that has a status, or else the innermost."""
    found = list(filter(None, notices))
    return max(reversed(found), key=lambda one: one.status is not None, default=None)


def _statuses_in(words: str) -> list[Status]:
    return [Status(_STATUSES[word]) for word in _STATUS_WORD.findall(words)]
