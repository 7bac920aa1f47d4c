"""Finds the places where a document shows that it is a draft without stating a status."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath

from bankbook.sources.adr.header.find.labelled_values import LabelledValue, plain_words
from bankbook.sources.adr.header.find.status_hints import LOG_HEADING
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK, without_links
from bankbook.sources.adr.header.sections import Section, label_of
from bankbook.sources.adr.header.settle.ruling import Doubt
from bankbook.sources.adr.words.vocabulary import DOCUMENTS
from bankbook.text.languages import one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold, shorten

# These match folded words with single spaces between.
_DRAFT = one_of("drafts.draft", "drafts.unfinished")
_APPROVED = one_of("drafts.approved")
_AWAITS = r"(?:awaiting|pending|for) (?:\w+ )?(?:approval|sign off|ratification|consultation)"
_SAID_OF_ITSELF = lazy_pattern(
    rf"(?:\w+ )?this (?:(?:\w+ )?(?:{DOCUMENTS}|page|version) )?(?:"
    rf"(?:is|remains) (?:still |currently |only )?(?:an? |in )?(?:early |working )?"
    rf"(?:(?:draft|work in progress)(?: {DOCUMENTS})?(?=$| (?:and|for|of|only|that|which)\b)|{_AWAITS}"
    rf"|proposed {DOCUMENTS})"
    rf"|(?:is (?:\w+ ){{1,3}}and )?(?:is|has) not (?:yet )?(?:been )?{_APPROVED})"
)
_MARK = lazy_pattern(
    rf"(?:(?:note|warning|important|version|revision|rev|v|early|first|initial|working|final|consultation|confidential"
    rf"|internal) )*(?:{_DRAFT}|{_AWAITS}|under (?:review|construction|development)|not (?:yet )?{_APPROVED})"
    rf"(?: (?:{DOCUMENTS}|v|version|only|(?:for|by|not|do not|pending|subject to) [\w ]+))?"
)
_AT_EITHER_END = lazy_pattern(
    r"(?:draft|unapproved|not (?:yet )?approved|for (?:review|approval|consultation|comment)|work in progress)\b.*"
    r"|.* (?:draft|unapproved|not (?:yet )?approved)(?: v| version)?"
)
_AWAITED = lazy_pattern(r"pending|awaiting|not yet")
_UNSIGNED = lazy_pattern(rf"(?:{_AWAITED.pattern}|tb[acd]|to be \w+|not approved)\b")

# As in "Passwords (draft)", and not "Draft contracts".
_IN_A_NAME = lazy_pattern(rf"(?i)^\W*{_DRAFT}\s*[:\])–—]|[-_.:(\[–—] ?{_DRAFT}[\])]?$|(?-i:\b(?:DRAFT|WIP)\b)")
_SENTENCE_END = lazy_pattern(r"[.!;](?: |$)| [-–—] ")
_FOLDERS = phrases("names.draft_folder")
_APPROVAL_LABELS = phrases("drafts.approval_labels")
_SWITCHES = {"wip": "true", "is draft": "true", "published": "false", "approved": "false"}


def draft_mark(layout: Layout, title: str) -> Doubt | None:
    """The first words that mark a draft. If a status is stated, only the names, opening and version are searched."""
    hints = () if _has_labelled_status(layout) else _hints(layout)
    return _first(chain(_stamps(layout, title), hints))


def _first(marks: Iterator[Doubt]) -> Doubt | None:
    mark = next(marks, None)
    return mark and mark._replace(words=shorten(plain_words(mark.words), 80))


def policy_draft_mark(layout: Layout, title: str, stated: list[LabelledValue]) -> Doubt | None:
    """The first of the looser marks, which count only in a policy. An ADR called "Draft contracts" is no draft."""
    return _first(_marks_of_policies(layout, title, stated))


def calls_itself_a_draft(text: str) -> bool:
    """Whether a paragraph is only "Draft", or has a sentence such as "This policy has not yet been approved"."""
    folded = fold(text)
    if "draft" not in folded and "this" not in folded:
        return False
    sentences = list(_sentences(text))
    return sentences in (["draft"], ["draft true"]) or any(map(_SAID_OF_ITSELF.match, sentences))


def _is_draft_mark(text: str) -> bool:
    """Whether a line opens with nothing but a mark such as "Draft for comment" or "Version 0.3 (draft)"."""
    return bool(_MARK.fullmatch(next(filter(None, _sentences(text)), "")))


def _may_name_a_draft(name: str) -> bool:
    """Whether a name starts or ends with such a word, as "Draft Keys Policy" does, and "Draft contracts" too."""
    return bool(_AT_EITHER_END.fullmatch(bare(name[:200])))


def _sentences(text: str) -> Iterator[str]:
    return map(bare, _SENTENCE_END.split(without_links(STRUCK.sub(" ", text[:2000]))))


def _stamps(layout: Layout, title: str) -> Iterator[Doubt]:
    """Finds the marks of a draft in a document's names, its opening and its version."""
    yield from (Doubt(name, 1) for name in _names(layout, title) if _IN_A_NAME.search(name[:300]))
    for line in layout.notices:
        if _is_draft_mark(line.text) or calls_itself_a_draft(line.text):
            yield Doubt(line.text, layout.file_line(line.span))
    for key, value, mark in _labelled(layout):
        if key in ("version", "revision") and _is_draft_mark(value):
            yield mark


def _hints(layout: Layout) -> Iterator[Doubt]:
    """Finds weaker signs: its folder, a switch, an awaited approval, later words, or its table of versions."""
    yield from (Doubt(f"{folder}/", 1) for folder in layout.folders if bare(folder) in _FOLDERS)
    for key, value, mark in _labelled(layout):
        if _SWITCHES.get(key) == value or (key in _APPROVAL_LABELS and _AWAITED.match(value)):
            yield mark
    for section in layout.content[:1]:
        if _is_draft_mark(section.heading):
            yield Doubt(section.heading, layout.file_line(section.span))
    for section in layout.sections:
        for text, is_item in section.paragraphs:
            if not is_item and calls_itself_a_draft(text):
                yield Doubt(text, layout.file_line(section.span))
        if LOG_HEADING.fullmatch(section.name) and _logs_only_drafts(section):
            yield Doubt(f"{section.heading}: Draft", layout.file_line(section.span))


def _marks_of_policies(layout: Layout, title: str, stated: list[LabelledValue]) -> Iterator[Doubt]:
    """Finds the looser marks: a name or a short line with such a word, a version, or a missing approver."""
    yield from (Doubt(name, 1) for name in _names(layout, title) if _may_name_a_draft(name))
    for line in layout.notices:
        text = plain_words(line.text)
        is_stamp = len(bare(text).split()) <= 10 and (text.startswith("DRAFT") or not text.endswith("."))
        if is_stamp and _may_name_a_draft(text):
            yield Doubt(line.text, layout.file_line(line.span))
    for key, text, file_line in stated:
        if key == "version" and (_may_name_a_draft(text) or _is_draft_mark(text)):
            yield Doubt(f"Version: {text}", file_line)
        # Beside a stated status, a blank in the form says little.
        if key == "approvers" and _UNSIGNED.match(bare(text)) and not _has_labelled_status(layout):
            yield Doubt(f"Approved by: {text}", file_line)


def _has_labelled_status(layout: Layout) -> bool:
    return bool(layout.stated("status")) and not layout.is_status_hinted


def _names(layout: Layout, title: str) -> list[str]:
    headings = (plain_words(section.heading) for section in layout.titles)
    return [title, *headings, PurePosixPath(layout.path).stem]


def _labelled(layout: Layout) -> Iterator[tuple[str, str, Doubt]]:
    """Each label in the header with its value, both folded, and the two as written."""
    pairs = [(one.key, one.text, one.file_line) for one in layout.statements]
    pairs += ((label_of(one.text), one.text.partition(":")[2], layout.file_line(one.span)) for one in layout.notices)
    for key, value, line in pairs:
        yield bare(key[:80]), bare(value[:200]), Doubt(f"{key}: {value.strip()}", line)


def _logs_only_drafts(section: Section) -> bool:
    """Whether a table of versions has never reached 1.0, and calls each of them a draft."""
    versions = [row for rows, _ in section.tables for row in rows[1:] if row]
    return bool(versions) and all(re.match(r"v?0\.", row[0]) and any(map(_is_draft_mark, row)) for row in versions)
