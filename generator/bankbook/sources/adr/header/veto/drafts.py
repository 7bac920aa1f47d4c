"""Finds the places where a document shows that it is a draft without stating a status."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from bankbook.sources.adr.header.find.labelled_values import Stated, plain_words
from bankbook.sources.adr.header.find.status_hints import LOG_HEADING
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import Section, label_of
from bankbook.sources.adr.header.veto.passages import Passage, opening_of
from bankbook.sources.adr.words.draft_words import (
    calls_itself_a_draft,
    is_draft_mark,
    is_named_a_draft,
    may_name_a_draft,
)
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, shorten

_FOLDERS = ("draft", "drafts", "proposed", "wip", "pending", "in review", "old")
_SWITCHES = {"wip": "true", "is draft": "true", "published": "false", "approved": "false"}
_APPROVAL_LABELS = ("approved by", "approver", "approval", "approved", "approval date", "date approved")
_AWAITED = lazy_pattern(r"pending|awaiting|not yet")
_UNSIGNED = lazy_pattern(rf"(?:{_AWAITED.pattern}|tb[acd]|to be \w+|not approved)\b")


class DraftMark(NamedTuple):
    """The words that show a document to be a draft."""

    words: str
    file_line: int


def draft_mark(layout: Layout, title: str) -> DraftMark | None:
    """The first words that mark a draft. If a status is stated, only the names, opening and version are searched."""
    hints = () if _has_labelled_status(layout) else _hints(layout)
    return _first(chain(_stamps(layout, title), hints))


def policy_draft_mark(layout: Layout, title: str, stated: list[Stated]) -> DraftMark | None:
    """The first of the looser marks, which count only in a policy. An ADR called "Draft contracts" is no draft."""
    return _first(_marks_of_policies(layout, title, stated))


def _first(marks: Iterator[DraftMark]) -> DraftMark | None:
    return next((mark._replace(words=shorten(plain_words(mark.words), 80)) for mark in marks), None)


def _stamps(layout: Layout, title: str) -> Iterator[DraftMark]:
    """Finds the marks of a draft in a document's names, its opening and its version."""
    yield from (DraftMark(name, 1) for name in _names(layout, title) if is_named_a_draft(name))
    for passage in _notices(layout):
        if is_draft_mark(passage.text) or calls_itself_a_draft(passage.text):
            yield DraftMark(passage.text, passage.line)
    for key, value, mark in _labelled(layout):
        if key in ("version", "revision") and is_draft_mark(value):
            yield mark


def _hints(layout: Layout) -> Iterator[DraftMark]:
    """Finds weaker signs: its folder, a switch, an awaited approval, later words, or its table of versions."""
    folders = PurePosixPath(layout.path).parts[:-1]
    yield from (DraftMark(f"{folder}/", 1) for folder in folders if bare(folder) in _FOLDERS)
    for key, value, mark in _labelled(layout):
        if _SWITCHES.get(key) == value or (key in _APPROVAL_LABELS and _AWAITED.match(value)):
            yield mark
    for section in layout.content[:1]:
        if is_draft_mark(section.heading):
            yield DraftMark(section.heading, layout.file_line(section.span))
    for section in layout.sections:
        line = layout.file_line(section.span)
        prose = (paragraph.text for paragraph in section.paragraphs if not paragraph.is_item)
        yield from (DraftMark(text, line) for text in prose if calls_itself_a_draft(text))
        if LOG_HEADING.fullmatch(bare(section.heading)) and _logs_only_drafts(section):
            yield DraftMark(f"{section.heading}: Draft", line)


def _marks_of_policies(layout: Layout, title: str, stated: list[Stated]) -> Iterator[DraftMark]:
    """Finds the looser marks: a name or a short line with such a word, a version, or a missing approver."""
    yield from (DraftMark(name, 1) for name in _names(layout, title) if may_name_a_draft(name))
    for passage in _notices(layout):
        text = plain_words(passage.text)
        is_stamp = len(bare(text).split()) <= 10 and (text.startswith("DRAFT") or not text.endswith("."))
        if is_stamp and may_name_a_draft(text):
            yield DraftMark(passage.text, passage.line)
    for key, text, file_line in stated:
        if key == "version" and (may_name_a_draft(text) or is_draft_mark(text)):
            yield DraftMark(f"Version: {text}", file_line)
        # Beside a stated status, a blank in the form says little.
        if key == "approvers" and _UNSIGNED.match(bare(text)) and not _has_labelled_status(layout):
            yield DraftMark(f"Approved by: {text}", file_line)


def _has_labelled_status(layout: Layout) -> bool:
    return bool(layout.stated("status")) and not layout.is_status_hinted


def _names(layout: Layout, title: str) -> list[str]:
    headings = (plain_words(section.heading) for section in layout.titles)
    return [title, *headings, PurePosixPath(layout.path).stem]


def _notices(layout: Layout) -> list[Passage]:
    return [passage for passage in opening_of(layout) if passage.is_notice]


def _labelled(layout: Layout) -> Iterator[tuple[str, str, DraftMark]]:
    """Each label in the header with its value, both folded, and the two as written."""
    pairs = [(one.key, one.text, one.file_line) for one in layout.statements]
    pairs += ((label_of(one.text), one.text.partition(":")[2], one.line) for one in _notices(layout))
    for key, value, line in pairs:
        yield bare(key[:80]), bare(value[:200]), DraftMark(f"{key}: {value.strip()}", line)


def _logs_only_drafts(section: Section) -> bool:
    """Whether a table of versions has never reached 1.0, and calls each of them a draft."""
    versions = [row for rows, _ in section.tables for row in rows[1:] if row]
    return bool(versions) and all(re.match(r"v?0\.", row[0]) and any(map(is_draft_mark, row)) for row in versions)
