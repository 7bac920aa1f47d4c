"""Finds the newest entry in a document's own table or list of versions, wherever that is and in either order."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import FRONT_MATTER, Section, TextLine, unwrapped
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary
from bankbook.text.dates import split_at_dates
from bankbook.text.languages import any_word, one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

LOG_HEADING = lazy_pattern(
    rf"(?:(?:appendix|annex) \w )?(?:{DOCUMENTS} )?{one_of('headings.log')}(?: (?:and|table).*)?"
)
_VERSION_COLUMN = lazy_pattern(any_word("versions.version"))
_DATE_COLUMN = lazy_pattern(any_word("versions.date"))
_LATER_COLUMN = lazy_pattern(any_word("policy_labels.review_by", "policy_labels.effective_to") + r"|\b(?:eol|end of)\b")
_LOG_COLUMN = lazy_pattern(any_word("versions.columns", "policy_labels.approvers"))
_APPROVER_COLUMN = lazy_pattern(one_of("policy_labels.approvers"))
_VERSION = lazy_pattern(
    r"(?i)\W*(?:(?:v|ver|version|rev|revision|issue|draft|第)\.? ?)?(\d{1,3}(?:\.\d{1,4})*)(?![\d/.-]*\d)"
)
# What comes before the words in "v3.0 (2025-01-05): Withdrawn".
_STAMP_OF_AN_ENTRY = lazy_pattern(r"(?i)^(?:[\W\d_]|\b(?:v|version|rev)(?![a-z]))*")
_YEAR = lazy_pattern(r"\b((?:19|20)\d\d)(?:-(0[1-9]|1[0-2]))?\b")
_MOST_HEADINGS = 500


class VersionEntry(NamedTuple):
    """One row or item of a document's log of versions."""

    number: tuple[int, ...]  # (1, 10) for "v1.10"; empty if it has none
    day: dt.date  # good enough to sort by; the earliest of all if it has none
    date: str  # as written
    status: str  # from a column of that name
    approver: str
    cells: Sequence[str]  # inline Markdown
    span: range


def newest_versions(layout: Layout) -> list[VersionEntry]:
    """The entries that may be the newest of each log."""
    return [entry for log in logs_of(layout) for entry in _newest(log)]


@lru_cache(maxsize=1)
def logs_of(layout: Layout) -> list[list[VersionEntry]]:
    """The document's own tables and lists of versions, with those in its front matter."""
    return [log for log in _logs(layout) if log]


def newest_row(rows: list[list[str]], words: Vocabulary) -> Sequence[str]:
    """The cells of the newest row in a table of versions."""
    return _newest(_entries_in(rows, FRONT_MATTER, words))[0].cells


def version_number(text: str) -> tuple[int, ...]:
    """The parts of a version such as "v1.10", which sort as versions do. A date has none."""
    found = _VERSION.match(text[:40])
    parts = [int(part) for part in found[1].split(".")] if found else []
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    return tuple(parts)


def _newest(log: list[VersionEntry]) -> list[VersionEntry]:
    """The highest version, and the newest entry too if that has no number, as a withdrawal often hasn't."""
    numbers = [entry.number for entry in log if entry.number]
    days = [entry.day for entry in log if entry.day > dt.date.min]
    if not (numbers or days):  # nothing tells which way it runs
        return log[:1] + log[1:][-1:]
    runs_backwards = (numbers[:1], days[:1]) > (numbers[-1:], days[-1:])
    newest_first = log if runs_backwards else log[::-1]
    highest = max(newest_first, key=lambda entry: (entry.number, entry.day))
    first = newest_first[0]
    if numbers and not first.number:
        return [highest, first]
    return [highest]


def _logs(layout: Layout) -> Iterator[list[VersionEntry]]:
    words = layout.words
    for field in layout.document.fields:
        if field.item_sizes and LOG_HEADING.fullmatch(bare(spaced(field.key))):
            values = iter(field.values)
            items = [dict(pair.partition(": ")[::2] for pair in islice(values, size)) for size in field.item_sizes]
            head = list(dict.fromkeys(key for item in items for key in item))[:20]
            rows = [[item.get(key, "") for key in head] for item in items]
            yield _entries_in([head, *rows], FRONT_MATTER, words)
    for place, section in enumerate(layout.sections):
        is_log = bool(LOG_HEADING.fullmatch(section.name))
        is_opening = section in layout.opening_sections
        for rows, span in section.tables:
            if len(rows) < 2:
                continue
            caption = [bare(line.text[:80]) for line in section.lines if line.span.stop <= span.start][-1:]
            is_named = is_log or any(map(LOG_HEADING.fullmatch, caption))
            is_dated = is_named and _DATE_COLUMN.search(bare(" ".join(rows[0]))) and _YEAR.search(" ".join(rows[1]))
            if is_dated or is_table_of_versions(rows, words, is_in_its_place=is_named or is_opening):
                yield _entries_in(rows, span, words)
        if is_log:
            yield _listed_entries([*unwrapped(section.lines, words), *_headed_entries(layout.sections, place)], words)


def is_table_of_versions(rows: list[list[str]], words: Vocabulary, *, is_in_its_place: bool) -> bool:
    """Whether a table lists this document's versions, and not those of some software."""
    head = [bare(cell[:80]) for cell in rows[0]]
    version = _column(head, _VERSION_COLUMN)
    has_date = _column(head, _DATE_COLUMN) is not None
    has_notes = _column(head, _LOG_COLUMN) is not None
    has_status = "status" in map(words.labels.get, head)
    if version is None:
        return is_in_its_place and head[0] != "" and bool(_DATE_COLUMN.search(head[0])) and (has_notes or has_status)
    if is_in_its_place and has_date and has_notes:
        return True
    if not any(version_number(row[version]) or len(row[version]) == 1 for row in rows[1:] if len(row) > version):
        return False
    if is_in_its_place:
        return has_date or has_notes or has_status
    return has_date and (has_notes or (has_status and words.label(head[version + 1 - len(head)]) is not None))


def _column(head: list[str], name: re.Pattern[str]) -> int | None:
    return next(
        (place for place, cell in enumerate(head) if name.search(cell) and not _LATER_COLUMN.search(cell)), None
    )


def _entries_in(rows: list[list[str]], span: range, words: Vocabulary) -> list[VersionEntry]:
    head = [bare(cell[:80]) for cell in rows[0]]
    columns = [_column(head, name) for name in (_VERSION_COLUMN, _DATE_COLUMN, _APPROVER_COLUMN)]
    columns.append(next((place for place, cell in enumerate(head) if words.label(cell) == "status"), None))
    entries = []
    for row in filter(any, rows[1:]):
        cells = dict[int | None, str](enumerate(row))
        version, date, approver, status = (cells.get(place, "") for place in columns)
        entries.append(VersionEntry(version_number(version), _day_in(date, words), date, status, approver, row, span))
    return entries


def _headed_entries(sections: list[Section], place: int) -> Iterator[TextLine]:
    """Yields each dated heading within the log at that place, with its first line."""
    for section in sections[place + 1 : place + _MOST_HEADINGS]:
        if section.level <= sections[place].level:
            return
        if _YEAR.search(section.heading):  # "Change control" may be a subject, with numbered sections
            yield TextLine(" - ".join([section.heading, *(line.text for line in section.lines[:1])]), section.span)


def _listed_entries(lines: list[TextLine], words: Vocabulary) -> list[VersionEntry]:
    """Reads lines such as "v3.0 (2025-01-05): Withdrawn". One with no number and no day is no entry."""
    entries = []
    for line in lines:
        parts, dates = split_at_dates(plain(line.text), words.months)
        text = " ".join(parts)
        if version_number(text) or dates:
            cells = re.split(r" [-–—|] ", _STAMP_OF_AN_ENTRY.sub("", text))
            day = _day_in(line.text, words)
            entries.append(VersionEntry(version_number(text), day, line.text[:40], "", "", cells, line.span))
    return entries


def _day_in(text: str, words: Vocabulary) -> dt.date:
    """The first whole date. Failing that, the start of the first year or month."""
    for day in split_at_dates(text, words.months).dates:
        if isinstance(day, dt.date):
            return day
    year = _YEAR.search(text)
    return dt.date(int(year[1]), int(year[2] or 1), 1) if year else dt.date.min
