"""Looks for what an ADR states about itself, in its front matter, its opening and its sections."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile, zip_longest
from typing import get_args

from bankbook.markup.document import Document
from bankbook.markup.frontmatter import Shape
from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.find.badges import status_badges_in
from bankbook.sources.adr.header.find.labelled_lines import (
    HEADER_LABELS,
    add_labelled,
    side_by_side,
    statement_in,
    statements_in_table,
    status_of_stages,
)
from bankbook.sources.adr.header.find.policy_places import banners_of, is_in_a_list_of_fields, is_matter
from bankbook.sources.adr.header.find.status_hints import status_hinted
from bankbook.sources.adr.header.find.title import title_line, title_sections
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.status import opens_with_status, speaks_of_status
from bankbook.sources.adr.header.sections import FRONT_MATTER, Section, TextLine, label_of, sections_of
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, POLICIES, Fact, Label, Vocabulary
from bankbook.text.dates import is_date
from bankbook.text.languages import one_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_FACTS = set(get_args(Fact))
_NESTING_KEYS = ("params", "extra", "metadata")
# Under such a heading a document may describe itself, or its subject: "Policy details", "Version control".
_DETAILS = lazy_pattern(rf"(?:(?:{DOCUMENTS}|{one_of('headings.details')})(?: |$))+")
# Below sections of content, "Details" or "Design" is content too.
_NAMES_ITSELF = lazy_pattern(rf"\b(?:(?:document|adr|rfc|record|version|{POLICIES}) \w|this|metadata)")
_OF_A_SUBJECT = lazy_pattern("current state|(?:design|spec|specification|standard) status")
# These keys give a status only where nothing else does, since beside one they tell how far the work has come.
_STAGE_KEYS = ("stage", "lifecycle", "maturity")
# An ADR without headings is all opening, so only its start counts as a notice.
_NOTICE_LINES = 12


def find_statements(document: Document, path: str, words: Vocabulary, is_policy: bool) -> Layout:
    """Looks in the front matter, then in the opening, and then in sections such as Status."""
    if is_policy:
        words = words.for_policies
    layout = Layout(document, path, words, sections_of(document.tree, words), is_policy)
    layout.statements += _from_front_matter(layout)
    layout.titles = title_sections(layout)
    if is_policy and not layout.titles:
        layout.title_line = title_line(layout)
    for section in layout.opening_sections:
        layout.preamble += add_labelled(section, layout)
        badge = status_badges_in(section.heading, words)
        if badge:
            layout.statements.append(layout.status_left_in_body([badge], section.span))
    _find_in_sections(layout)
    if is_policy:
        layout.statements = [one for one in layout.statements if not is_in_a_list_of_fields(one, layout)]
        layout.notices = banners_of(layout)
    else:
        layout.notices = layout.opening[:_NOTICE_LINES]
    if not _has_status(layout):
        layout.statements = [_stage_as_status(one, words) for one in layout.statements]
    hint = None if _has_status(layout) else status_hinted(layout)
    if hint:
        layout.statements.append(hint)
        layout.is_status_hinted = True
    return layout


def _has_status(layout: Layout) -> bool:
    return any(one.label == "status" for one in layout.statements)


def _stage_as_status(statement: Statement, words: Vocabulary) -> Statement:
    """Turns a statement such as "Stage: accepted" into a status, and leaves any other as it is."""
    is_status = bare(statement.key) in _STAGE_KEYS and bare(statement.text) in words.statuses
    return statement._replace(label="status") if is_status else statement


def _find_in_sections(layout: Layout) -> None:
    """Adds the statements in sections that are about the document: Status, Metadata, "Document details"."""
    in_preamble = True
    for section, following in zip_longest(layout.content, layout.content[1:]):
        is_main = section.level <= layout.top_level
        if not (in_preamble or is_main):
            continue
        heading = statement_in(TextLine(section.heading, section.span), layout)
        label = heading.label if heading else section.label
        heading_has_value = bool(heading and heading.lines)
        if section.name == "state" and not in_preamble:
            continue  # among sections of content, it is more likely about software
        if (
            layout.is_policy
            and label in HEADER_LABELS
            and not heading_has_value
            and is_matter(section, label, layout.words)
        ):
            in_preamble = False
        elif label in HEADER_LABELS and not _describes_its_subject(section, layout.words):
            is_value_below = following and following.level > section.level and not following.label
            if is_value_below and not section.lines and label == "status":
                section.lines.append(TextLine(following.heading, following.span))
            _find_in_own_section(section, heading, label, layout)
        elif label == "metadata" and is_main:
            layout.preamble += add_labelled(section, layout)
        elif in_preamble and (label == "summary" or section.name == "overview"):
            add_labelled(section, layout)  # some templates put the status in an opening summary
        elif (in_preamble or _NAMES_ITSELF.search(section.name)) and _is_header(section, layout):
            _find_in_header(section, layout)
        elif is_main:
            in_preamble = False


def _is_header(section: Section, layout: Layout) -> bool:
    """Whether a section such as "Document details" is about the document. It is if it gives one status."""
    if not _DETAILS.fullmatch(section.name[:80]):
        return False
    trial = replace(layout, statements=[])
    add_labelled(section, trial)
    texts = [one.text for one in trial.stated("status") if bare(one.key) != "state"]
    if any(len(layout.words.statuses_in(bare(text))) > 2 for text in texts):
        return False  # it explains the header of other documents
    return (len(texts) == 1 and opens_with_status(texts[0], layout.words)) or bool(trial.stated("superseded_by"))


def _describes_its_subject(section: Section, words: Vocabulary) -> bool:
    """Whether a section such as "Current state" is prose about the software, and no status."""
    opening = section.lines[0].text if section.lines else ""
    is_prose = len(opening.split()) > 3 and not (opens_with_status(opening, words) or words.label(label_of(opening)))
    return is_prose and bool(_OF_A_SUBJECT.fullmatch(section.name))


def _find_in_header(section: Section, layout: Layout) -> None:
    """Adds the statements of a section that `_is_header` accepts.

    A date such as "March 2024" is kept as the author's own key, so that it stops no strict build.
    """
    found = replace(layout, statements=[])
    layout.preamble += add_labelled(section, found)
    for one in found.statements:
        is_unclear = one.label in ("date", "other_date") and not is_date(plain(one.text), layout.words.months)
        layout.statements.append(one._replace(label="other") if is_unclear else one)


def _from_front_matter(layout: Layout) -> Iterator[Statement]:
    has_title = any(layout.words.label(one.name) == "title" for one in layout.document.fields)
    for written in layout.document.fields:
        label = layout.words.label(written.name)
        if written.name == "name" and written.shape is Shape.SCALAR and not has_title:
            label = "title"
        if layout.is_policy and written.name == "status" and tuple(written.values) == ("new",):
            continue  # MkDocs Material's mark for a page that was added lately
        if written.name in _NESTING_KEYS:
            for key, _, value in (pair.partition(": ") for pair in written.values):
                line = TextLine(value, FRONT_MATTER)
                yield Statement(layout.words.label(key), key, (line,), FRONT_MATTER, written.line)
            continue
        # `[ADR-5](0005-x.md)` and `a | b` are YAML by accident, so the words are taken as written.
        is_choice = label == "status" and len(written.values) > 1 and written.line == written.last_line
        values = (written.raw,) if is_choice else written.values
        if written.nested and len(values) > 1:  # a form with a line for each status, of which some are blank
            values = tuple(value for value in values if ": " in value)
        lines = tuple(TextLine(one, FRONT_MATTER) for one in values)
        yield Statement(label, written.key, lines, FRONT_MATTER, written.line, is_list=written.shape is Shape.LIST)


def _find_in_own_section(section: Section, heading: Statement | None, label: Label | None, layout: Layout) -> None:
    """Adds a section such as Status to the statements, and any other fact that is labelled inside it."""
    words, file_line = layout.words, layout.file_line(section.span)
    lines = list(heading.lines if heading else ())
    for line in side_by_side(section, words):
        inner = statement_in(line, layout)
        if inner is None or (bare(inner.key) in words.statuses and label in ("status", "history")):
            lines.append(line)  # "Decided: 2026-01-05" is an entry of a status
        elif label == "status" and _is_a_step(inner, lines, words):
            lines += inner.lines if inner.label == "decision" else [line]
        elif label == "status" and inner.label == "other" and not (lines or speaks_of_status(inner.text, words)):
            layout.statements.append(inner)  # "Owner: Ana", above the status
        # On its own, "Superseded by: …" is the status; after another line it is one more fact.
        elif inner.lines and (inner.label in _FACTS or (inner.label == "superseded_by" and lines)):
            layout.statements.append(inner)
        elif inner.label in ("supersedes", "superseded_by") and not inner.lines:
            layout.statements.append(inner._replace(lines=tuple(_items_after(line, section))))
            if inner.label == "superseded_by":
                lines.append(line)
        else:
            lines += inner.lines if inner.label == label else [line]
    stages = []
    for rows, span in section.tables:
        reached = status_of_stages(rows, span, layout)
        stated = statements_in_table(rows, span, file_line, words)
        if reached and label in ("status", "history"):
            stages += reached
        elif stated and not (lines and label == "status"):
            layout.statements += stated
        elif rows and "date" in map(words.label, rows[0]):  # a history, and not a table of sign-offs
            lines += [TextLine(" ".join(_date_and_status(row, rows[0], words)), span) for row in rows[1:]]
    label = "status" if label == "history" else label
    layout.statements += [Statement(label, "", tuple(lines), section.span, file_line), *stages]


def _is_a_step(inner: Statement, earlier: list[TextLine], words: Vocabulary) -> bool:
    """Whether a line under Status gives it with another label: "Decision: Accepted", or "Accepted on: …"."""
    if inner.label == "decision":
        return not earlier and bare(inner.text) in words.statuses
    # After "Draft", the day of an approval may be that of an earlier version.
    follows_proposal = earlier and all(bare(line.text).startswith(("proposed by", "proposed on")) for line in earlier)
    is_dated = is_date(plain(inner.text), words.months)
    return bool(follows_proposal) and is_dated and bare(inner.key) in ("accepted on", "approved on")


def _items_after(label: TextLine, section: Section) -> Iterator[TextLine]:
    """The lines below a label such as "Supersedes:" that look like names of other ADRs."""
    first = bisect(section.lines, label.span.start, key=lambda line: line.span.start)
    following = (section.lines[place] for place in range(first, len(section.lines)))
    return takewhile(lambda line: re.match(r"(?i)\[|adr|\d|[a-z]+-\d", line.text) or "](" in line.text, following)


def _date_and_status(row: list[str], head: list[str], words: Vocabulary) -> list[str]:
    """Keeps only the date and the status in a row of a history table."""
    wanted = [cell for cell, name in zip(row, head, strict=False) if words.label(name) in ("date", "status")]
    return wanted if any(words.label(name) == "status" for name in head) else row
