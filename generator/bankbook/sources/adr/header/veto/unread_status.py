"""Looks for a status in places that aren't read. A document that has one there must not get `default_status`."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.status import opens_with_status, speaks_of_status
from bankbook.sources.adr.header.sections import Section, label_of
from bankbook.sources.adr.header.veto.passages import GLOSSARIES
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

# The first column of a table of sign-offs or of versions.
_OWN_COLUMNS = ("approver", "reviewer", "name", "role", "version", "revision", "date")
_WORD = lazy_pattern(r"[^\W\d_]+")
_A_RULE = lazy_pattern(r"(?i)\b(?:must|shall|should)\b")
_LINKING = lazy_pattern(rf"(?i)^[\W_]*(?:of (?:this|the) {DOCUMENTS}\b)?[\W_]*(?:is\b)?")


def may_state_status(layout: Layout) -> bool:
    """Looks for a status in a place that isn't read."""
    values = (line.text for statement in layout.statements for line in statement.lines)
    if any(_gives_status(text, layout.words) for text in values):
        return True
    return any(any(_statuses_in(section, layout.words)) for section in layout.sections)


def _statuses_in(section: Section, words: Vocabulary) -> Iterator[object]:
    if section.name in GLOSSARIES:
        return
    texts = [line.text for line in section.lines]
    yield from (_gives_status(text, words) for text in (section.heading, *texts))
    if section.label == "status":
        cells = (cell for rows, _ in section.tables for row in rows for cell in row)
        yield from (speaks_of_status(text, words) for text in (*texts, *cells))
    elif _names_status(section.heading, words):  # "Review status", but also "Ticket status" above a list of them
        yield sum(opens_with_status(label_of(text), words) for text in texts) == 1
    for rows, _ in section.tables:
        yield from _statuses_in_table(rows, words)


def _statuses_in_table(rows: list[list[str]], words: Vocabulary) -> Iterator[bool]:
    """Yields true for a status beside its label, or below it unless the table lists other things."""
    for row in rows:
        yield from (_names_status(key, words) and opens_with_status(value, words) for key, value in pairwise(row))
    if len(rows) == 2 or (rows and bare(rows[0][0]) in _OWN_COLUMNS):
        for head, *cells in zip(*rows, strict=False):
            yield _names_status(head, words) and any(speaks_of_status(cell, words) for cell in cells)


def _names_status(label: str, words: Vocabulary) -> bool:
    return _has_status_label(label, words) and len(bare(label[:80]).split()) <= 4


def _has_status_label(text: str, words: Vocabulary) -> bool:
    """Whether a word such as "status" is near the start of a text."""
    parts = bare(text[:80]).split()
    return "status" in map(words.labels.get, parts)


def _gives_status(text: str, words: Vocabulary) -> bool:
    """Whether a line is one such as "Review status: pending" or "Status is draft", and not a rule about statuses."""
    if not _has_status_label(text, words):
        return False
    label = label_of(text)
    value = text[len(label) + 1 : 1000]
    if value and bare(label[:80]) == "status":
        return not _A_RULE.search(value) or opens_with_status(value, words)
    if value and _names_status(label, words):  # "Ticket status: open, accepted or rejected" lists another thing's
        is_own = words.label(label) == "status"
        return speaks_of_status(value, words) and (is_own or _is_one_status(value, words))
    for word in islice(_WORD.finditer(text, 0, 80), 3):
        if words.label(word[0]) == "status" and opens_with_status(_LINKING.sub("", text[word.end() :]), words):
            return True
    return False


def _is_one_status(text: str, words: Vocabulary) -> bool:
    return opens_with_status(text, words) and not re.search(r" or |[|/]", text)
