"""Reads an ADR's header in four steps: find the statements, read each, settle them, and then the veto."""

from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import plain
from bankbook.markup.markings import (
    markings_in_line,
    markings_in_sentences,
    markings_in_title,
    markings_in_value,
    may_be_marked,
)
from bankbook.model.finding import Problem
from bankbook.model.record import Record, RecordType, Status, derive_id
from bankbook.model.source import Claim, Marking
from bankbook.sources.adr.header.fields import record_fields
from bankbook.sources.adr.header.fields.controls import controls_of
from bankbook.sources.adr.header.fields.particulars import Particulars, particulars_of
from bankbook.sources.adr.header.fields.summary import summary_of
from bankbook.sources.adr.header.find.labelled_values import labelled_pairs
from bankbook.sources.adr.header.find.statements import find_statements
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.not_a_rule import why_not_a_rule
from bankbook.sources.adr.header.read.claims import claims_in
from bankbook.sources.adr.header.read.status import read_history
from bankbook.sources.adr.header.settle.ruling import Ruling, Verdict, settle_history, settle_statements
from bankbook.sources.adr.header.veto.doubts import quoted, veto
from bankbook.sources.adr.header.veto.drafts import draft_mark
from bankbook.sources.adr.header.veto.unread_status import unread_status
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.sources.path_keys import archgate_paths_in, paths_in
from bankbook.sources.rule_keys import are_checks_left_out, checks_in, is_for_agents
from bankbook.text.languages import meanings, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_TYPES = meanings("types")
_TYPE_LINE = lazy_pattern(r"(?im)^[-*| ]{0,6}(?:document[ _]|memory_)?type[* ]{0,9}[:=|]([^|\n]{1,40})")
_PROPOSAL_HEADINGS = phrases("headings.proposal")


class AdrHeader(NamedTuple):
    """What one ADR says about itself."""

    record: Record
    problems: list[Problem]
    taken_lines: frozenset[int]  # the body's lines, from 0, that the header now holds
    claims: tuple[Claim, ...]
    status_line: int
    states_status: bool
    may_state_status: bool
    draft_words: str  # where it states no status, the words that show it to be a draft, or may
    has_sections: bool  # whether it has an ADR's headings, or is a Y-statement
    has_title: bool
    serials: tuple[str, ...]  # what it calls itself, such as POL-18
    particulars: Particulars
    markings: tuple[Marking, ...]
    is_policy: bool = False
    not_a_rule: str = ""  # why a policy can't bind, as in "It is a list of links"


def read_header(document: Document, source: str, path: str, words: Vocabulary, is_policy: bool = False) -> AdrHeader:
    """Reads the ADR at `path` within the Source of that name. `is_policy` is what the settings say of it."""
    # 1. Find the statements.
    layout = find_statements(document, path, words, _is_policy(document, is_policy))
    words = layout.words
    stated = layout.stated("status")
    # 2. Read each.
    histories = {one: read_history(one.sentences(words), words) for one in stated}
    title = record_fields.title_of(layout)
    start, end = record_fields.date_of(layout, "effective_from"), record_fields.date_of(layout, "effective_to")
    # 3. Settle them.
    verdicts = {one: settle_history(history) for one, history in histories.items()}
    ruling = settle_statements(verdicts, words)
    # 4. The veto.
    draft = draft_mark(layout, title.text)
    ruling = veto(ruling, layout, title.text, draft)
    not_a_rule = why_not_a_rule(layout, title.text) if layout.is_policy else ""
    if not_a_rule and ruling.verdict.status is Status.ACCEPTED:
        ruling = Ruling(Verdict(None), not_a_rule)

    verdict = ruling.verdict
    date = record_fields.decision_date(layout, verdict)
    key_problems: list[Problem] = []
    record = Record(
        id=derive_id(source, path),
        type=RecordType.DECISION,
        title=title.text,
        status=verdict.status,
        source=source,
        path=path,
        summary=summary_of(layout),
        status_text="" if verdict.status else ruling.words,
        number=title.number,
        date=date.day,
        effective_from=start.day or verdict.first_day,
        effective_to=end.day or verdict.last_day,
        paths=paths_in(document.fields) or archgate_paths_in(document.fields),
        controls=controls_of(layout, key_problems),
        checks=checks_in(document.fields),
        checks_left_out=are_checks_left_out(document.fields),
        for_agents=is_for_agents(document.fields, key_problems),
        tags=record_fields.names_of(layout, "tags"),
        extra=record_fields.extra_of(layout, title.text),
    )
    date_problems = [one.problem for one in (start, end, date) if one.problem]
    draft_words = draft.words if draft and not stated else ""
    unread = "" if stated or draft else unread_status(layout)
    if unread and layout.is_policy:
        draft_words = quoted(unread)
    return AdrHeader(
        record,
        [*ruling.problems, *date_problems, *key_problems],
        record_fields.taken_lines(layout, title, (start, end, date), verdicts),
        claims_in(layout),
        stated[0].file_line if stated else 1,
        states_status=bool(stated or record.status or record.status_text),
        may_state_status=bool(draft_words or unread),
        draft_words=draft_words,
        has_sections=_has_sections(layout),
        has_title=title.is_written,
        serials=record_fields.serials_of(layout),
        particulars=particulars_of(layout, title.text, draft, verdict),
        markings=tuple(_markings(layout)),
        is_policy=layout.is_policy,
        not_a_rule=not_a_rule,
    )


def _is_policy(document: Document, by_the_settings: bool) -> bool:
    """Whether to read a document as a policy. The type that it gives itself goes before its folder's."""
    stated = _TYPE_LINE.search(f"{document.split.header or ''}\n{document.body[:1000]}")
    own_type = _TYPES.get(bare(stated[1])) if stated else None
    if own_type == RecordType.DECISION:
        return False
    return by_the_settings or own_type == RecordType.POLICY_RULE


def _has_sections(layout: Layout) -> bool:
    """Whether a document has the headings of an ADR or a proposal, or is a Y-statement."""
    if any(section.label in ("decision", "context") for section in layout.sections):
        return True
    headings = {section.name for section in layout.sections}
    return len(headings & _PROPOSAL_HEADINGS) > 1 or "we decided" in layout.document.body.lower()


def _markings(layout: Layout) -> Iterator[Marking]:
    """Looks in the labelled values, the headings and lines at the top, the last line, and sentences about itself."""
    document = layout.document
    if not may_be_marked(f"{document.split.header or ''}\n{document.body}"):
        return
    for label, value, file_line in labelled_pairs(layout):
        yield from markings_in_value(label, value, file_line)
    titles = [plain(one.text) for one in layout.stated("title")] + [one.heading for one in layout.sections[:3]]
    for title in titles:
        yield from markings_in_title(plain(title), 1)
    for line in (*layout.preamble, *layout.sections[-1].lines[-1:]):
        if not line.depth or ":" in line.text:  # a list may name the levels
            yield from markings_in_line(plain(line.text), layout.file_line(line.span))
    for section in layout.sections:
        for paragraph, _ in section.paragraphs:
            if "this" in paragraph.lower() and may_be_marked(paragraph):
                yield from markings_in_sentences(plain(paragraph), layout.file_line(section.span))
