"""Reads an ADR's header in four steps: find the statements, read each, settle them, and then the veto."""

from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.model.finding import Problem
from bankbook.model.record import Record, RecordType, derive_id
from bankbook.sources.adr import fields
from bankbook.sources.adr.claims import Claim, claims_in
from bankbook.sources.adr.drafts import draft_mark
from bankbook.sources.adr.layout import Layout
from bankbook.sources.adr.particulars import Particulars, particulars_of
from bankbook.sources.adr.settle import settle_history, settle_statements
from bankbook.sources.adr.statements import find_statements
from bankbook.sources.adr.status import read_history
from bankbook.sources.adr.summary import summary_of
from bankbook.sources.adr.unread_status import may_state_status
from bankbook.sources.adr.veto import veto
from bankbook.sources.adr.vocabulary import Vocabulary, phrases
from bankbook.sources.path_keys import paths_in
from bankbook.text.words import bare

# Other documents have these headings too, so it takes two to show a proposal.
_PROPOSAL_HEADINGS = phrases(
    """abstract, proposal, proposed solution, proposed change, proposed changes, solution, rationale, goals, non goals,
    alternatives, alternatives considered, considered options, options considered, detailed design, drawbacks"""
)


class AdrHeader(NamedTuple):
    """What one ADR says about itself."""

    record: Record
    problems: list[Problem]
    taken_lines: frozenset[int]  # the body's lines, from 0, that the header now holds
    claims: tuple[Claim, ...]
    status_line: int
    states_status: bool
    may_state_status: bool
    draft_words: str  # where it states no status, the words that show it to be a draft
    has_sections: bool  # whether it has an ADR's headings, or is a Y-statement
    has_title: bool
    serials: tuple[str, ...]  # what it calls itself, such as POL-18
    particulars: Particulars


def read_header(document: Document, source: str, path: str, words: Vocabulary) -> AdrHeader:
    """Reads the ADR at `path` within the Source of that name."""
    # 1. Find the statements.
    layout = find_statements(document, path, words)
    stated = layout.stated("status")
    # 2. Read each.
    histories = {one: read_history(one.sentences(words), words) for one in stated}
    title = fields.title_of(layout)
    start, end = fields.date_of(layout, "effective_from"), fields.date_of(layout, "effective_to")
    # 3. Settle them.
    verdicts = {one: settle_history(history) for one, history in histories.items()}
    ruling = settle_statements(verdicts, words)
    # 4. The veto.
    ruling = veto(ruling, layout, title.text)

    verdict, date = ruling.verdict, fields.decision_date(layout, ruling.verdict)
    draft = draft_mark(layout, title.text)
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
        paths=paths_in(document.fields),
        tags=fields.names_of(layout, "tags"),
        extra=fields.extra_of(layout, title.text),
    )
    return AdrHeader(
        record,
        [*ruling.problems, *(one.problem for one in (start, end, date) if one.problem)],
        fields.taken_lines(layout, title, (start, end, date), verdicts),
        claims_in(layout),
        stated[0].file_line if stated else 1,
        states_status=bool(stated or record.status or record.status_text),
        may_state_status=not stated and bool(draft or may_state_status(layout)),
        draft_words=draft.words if draft and not stated else "",
        has_sections=_has_sections(layout),
        has_title=title.is_written,
        serials=fields.serials_of(layout),
        particulars=particulars_of(layout, title.text, draft),
    )


def _has_sections(layout: Layout) -> bool:
    """Whether a document has the headings of an ADR or a proposal, or is a Y-statement."""
    headings = {bare(section.heading) for section in layout.sections}
    return (
        any(layout.words.label(heading) in ("decision", "context") for heading in headings)
        or len(headings.intersection(_PROPOSAL_HEADINGS)) > 1
        or "we decided" in layout.document.body.lower()
    )
