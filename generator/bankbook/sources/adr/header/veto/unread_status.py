"""Looks for a status in places that aren't read. A document that has one there must not get `default_status`."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from bankbook.model.record import Status
from bankbook.sources.adr.header.find.policy_places import GLOSSARIES, is_own_section, status_lines
from bankbook.sources.adr.header.find.versions import is_table_of_versions
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.status import opens_with_status, speaks_of_status
from bankbook.sources.adr.header.sections import Section, label_of
from bankbook.sources.adr.header.settle.ruling import read_status
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary
from bankbook.sources.rule_keys import control_label
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

# The first column of a table of sign-offs or of versions.
_OWN_COLUMNS = ("approver", "reviewer", "name", "role", "version", "revision", "date")
_WORD = lazy_pattern(r"[^\W\d_]+")
_A_RULE = lazy_pattern(r"(?i)\b(?:must|shall|should)\b")
_LINKING = lazy_pattern(rf"(?i)^[\W_]*(?:of (?:this|the) {DOCUMENTS}\b)?[\W_]*(?:is\b)?")


def unread_status(layout: Layout) -> str:
    """A status in a place that isn't read, if any. A policy's matter is not searched, and its approval is no bar."""
    own = (one for one in layout.statements if not control_label(one.key))  # a Control has a status of its own
    values = [_status_in(line.text, layout.words) for statement in own for line in statement.lines]
    for section in _own_sections(layout) if layout.is_policy else layout.sections:
        values += _statuses_in(section, layout)
        if layout.is_policy and section.label == "status" and section.tables:
            values.append("A table of statuses, with none reached")
    if layout.is_policy:
        values += (_status_in(line.text, layout.words) for line in (*layout.notices, *status_lines(layout)))
        values = [one for one in values if one and read_status([one], layout.words).status is not Status.ACCEPTED]
    return next(filter(None, values), "")


def _own_sections(layout: Layout) -> list[Section]:
    return [*layout.opening_sections, *(one for one in layout.content if is_own_section(one, layout.words))]


def _statuses_in(section: Section, layout: Layout) -> Iterator[str]:
    """Yields each value that may be a status. Some are empty."""
    if section.name in GLOSSARIES:
        return
    words = layout.words
    is_read_elsewhere = layout.is_policy and section in layout.opening_sections
    texts = [] if is_read_elsewhere else [line.text for line in section.lines]
    yield from (_status_in(text, words) for text in (section.heading, *texts))
    if section.label == "status":
        cells = (cell for rows, _ in section.tables for row in rows for cell in row)
        yield from (text for text in (*texts, *cells) if speaks_of_status(text, words))
    elif _names_status(section.heading, words):  # "Review status", but also "Ticket status" above a list of them
        statuses = [text for text in texts if opens_with_status(label_of(text), words)]
        yield from statuses if len(statuses) == 1 else ()
    for rows, _ in section.tables:
        if not (layout.is_policy and _lists_versions(rows, words)):
            yield from _statuses_in_table(rows, words)


def _lists_versions(rows: list[list[str]], words: Vocabulary) -> bool:
    """Whether a table lists versions. Only the newest of its own counts, and that is read elsewhere."""
    if len(rows) < 2:
        return False
    return [bare(cell) for cell in rows[0][:2]] == ["version", "status"] or is_table_of_versions(
        rows, words, is_in_its_place=True
    )


def _statuses_in_table(rows: list[list[str]], words: Vocabulary) -> Iterator[str]:
    """Yields a status beside its label, or below it unless the table lists other things."""
    for row in rows:
        for key, value in pairwise(row):
            if _names_status(key, words) and opens_with_status(value, words):
                yield value
    if len(rows) == 2 or (rows and bare(rows[0][0]) in _OWN_COLUMNS):
        for head, *cells in zip(*rows, strict=False):
            if _names_status(head, words):
                yield from (cell for cell in cells if speaks_of_status(cell, words))


def _names_status(label: str, words: Vocabulary) -> bool:
    return _has_status_label(label, words) and len(bare(label[:80]).split()) <= 4


def _has_status_label(text: str, words: Vocabulary) -> bool:
    """Whether a word such as "status" is near the start of a text."""
    parts = bare(text[:80]).split()
    return "status" in map(words.labels.get, parts)


def _status_in(text: str, words: Vocabulary) -> str:
    """The value in a line such as "Review status: pending" or "Status is draft". A rule about statuses has none."""
    if not _has_status_label(text, words):
        return ""
    label = label_of(text)
    value = text[len(label) + 1 : 1000]
    if value and bare(label[:80]) == "status":
        return value if not _A_RULE.search(value) or opens_with_status(value, words) else ""
    if value and _names_status(label, words):  # "Ticket status: open, accepted or rejected" lists another thing's
        is_own = words.label(label) == "status"
        return value if speaks_of_status(value, words) and (is_own or _is_one_status(value, words)) else ""
    for word in islice(_WORD.finditer(text, 0, 80), 3):
        if words.label(word[0]) == "status":
            value = _LINKING.sub("", text[word.end() :])
            if opens_with_status(value, words):
                return value
    return ""


def _is_one_status(text: str, words: Vocabulary) -> bool:
    return opens_with_status(text, words) and not re.search(r" or |[|/]", text)
