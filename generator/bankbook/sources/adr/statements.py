"""Finds where an ADR states things about itself: front matter, sections, labelled lines and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import plain
from bankbook.sources.adr.sections import FRONT_MATTER, Line, Section, lines_of, sections_of
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.text.dates import DateError, parse_date
from bankbook.text.words import bare

_FACTS = {"date", "other_date", "deciders", "tags", "supersedes", "effective_from", "effective_to"}
_OWN_SECTIONS = {"status", "history", "superseded_by", "title", *_FACTS}
_NESTING_KEYS = ("params", "extra", "metadata")
_DASHED = re.compile(r"(?P<label>[^:\[\]<>]{1,30}?)(?: [-–—] |$)(?P<value>.*)")
_LABELLED = re.compile(r"(?P<label>[^:：\[\]<>]{1,50}?)[*_\s]*[:：](?!//)(?:[*_]{1,3}(?=\s|$))?(?P<value>.*)")
_BOLD_LABEL = re.compile(r"[^\w*]*(\*\*|__)(?P<label>[^*_]{1,40})\1[\s–—-]*(?P<value>.*)")
_STATUS_BADGE = re.compile(r"\[?!\[[^\[\]]*\]\([^()]*/status-", re.IGNORECASE)
_NEXT_LABEL = re.compile(
    r"(?:\s*[|·•;]\s*|\s{2,}|\s+[-–—]\s+|[,.]\s+|\s+(?=\*\*))(?=[*_]{0,2}(\w[\w ]{1,30}?)[*_ ]{0,3}:)"
)


class Statement(NamedTuple):
    label: str | None  # None for a key of the author's own
    key: str
    lines: tuple[Line, ...]
    span: range
    file_line: int

    @property
    def text(self) -> str:
        return ", ".join(line.text for line in self.lines)


@dataclass
class Layout:
    sections: list[Section]
    titles: list[Section]  # two, where the first heading is only a number
    statements: list[Statement]
    preamble: list[Line]  # what stands before the first section of content, statements aside


def lay_out(file: Document, words: Vocabulary) -> Layout:
    sections = list(sections_of(file, words))
    titles = _title_sections(sections, file, words)
    layout = Layout(sections, titles, list(_from_front_matter(file, words)), [])
    others = [section for section in sections[1:] if all(section is not title for title in titles)]
    top_level = min((section.level for section in others), default=0)
    for section in (sections[0], *titles):
        _read_preamble(section, layout, file, words)
    in_preamble = True
    for section, following in zip(others, [*others[1:], None], strict=False):
        heading = _labelled(Line(section.heading, section.span), file, words)
        label = heading.label if heading else words.label(section.heading)
        # Among sections of content, "State" is more likely about software.
        is_placed = in_preamble or (section.level <= top_level and bare(section.heading) != "state")
        if label in _OWN_SECTIONS and is_placed:
            if following and following.level > section.level and not section.lines and label == "status":
                section.lines.append(Line(following.heading, following.span))
            _read_own_section(section, heading, str(label), layout, file, words)
        elif label == "metadata" and section.level <= top_level:
            _read_preamble(section, layout, file, words)
        elif in_preamble and (label == "summary" or bare(section.heading) == "overview"):
            # Some templates put the status in an opening summary.
            _read_preamble(section, Layout(sections, titles, layout.statements, []), file, words)
        elif section.level <= top_level:
            in_preamble = False

    return layout


def _title_sections(sections: list[Section], file: Document, words: Vocabulary) -> list[Section]:
    def is_label(section: Section) -> bool:
        stated = _labelled(Line(section.heading, section.span), file, words)
        # "State: use Redux" and "Decision: use Redux" are titles.
        is_value = stated and (words.status_pattern.match(bare(stated.text)) or stated.label == "date")
        return bool(is_value or words.label(section.heading))

    headed = sections[1:]
    first = next((place for place, section in enumerate(headed[:3]) if not is_label(section)), None)
    if first is None or any(words.label(one.heading.partition(":")[0]) not in _OWN_SECTIONS for one in headed[:first]):
        return []
    title, after = headed[first], headed[first + 1 : first + 2]
    has_header = any(_labelled(line, file, words) for line in title.lines[:3]) or any(
        words.label(section.heading) == "status" for section in after
    )
    is_alone = sum(other.level <= title.level for other in headed) == 1
    if title.level > 1 and (first or not (is_alone or has_header or re.match(r"(?i)adr\b|\w+ ?\d*:", title.heading))):
        return []
    is_only_a_number = bare(title.heading) in ("", "adr") and after and not is_label(after[0])
    return [title, *after] if is_only_a_number else [title]


def _from_front_matter(file: Document, words: Vocabulary) -> Iterator[Statement]:
    for written in file.fields:
        label = words.label(written.name)
        if written.name in _NESTING_KEYS:
            for key, _, value in (pair.partition(": ") for pair in written.values):
                yield Statement(words.label(key), key, (Line(value, FRONT_MATTER),), FRONT_MATTER, written.line)
            continue
        # `[ADR-5](0005-x.md)` and `a | b` are YAML by accident, so the words are taken as written.
        is_choice = label == "status" and len(written.values) > 1 and written.line == written.last_line
        values = (written.raw,) if is_choice else written.values
        if written.nested and len(values) > 1:  # a form with a line for each status, of which some are blank
            values = tuple(value for value in values if ": " in value)
        yield Statement(
            label, written.key, tuple(Line(one, FRONT_MATTER) for one in values), FRONT_MATTER, written.line
        )


def _labelled(line: Line, file: Document, words: Vocabulary) -> Statement | None:
    if _STATUS_BADGE.match(line.text):
        return Statement("status", "status", (line,), line.span, _line_number(line.span, file))
    for pattern in (_LABELLED, _BOLD_LABEL, _DASHED):
        found = pattern.match(line.text)
        label = words.label(found["label"]) if found else None
        if found and label and (pattern is not _DASHED or label in ("status", "date")):
            value = (line._replace(text=found["value"].strip()),) if found["value"].strip("*_ ") else ()
            return Statement(label, plain(found["label"]).strip("*_ "), value, line.span, _line_number(line.span, file))
    return None


def _line_number(span: range, file: Document) -> int:
    return file.line_in_file(span.start)


def _side_by_side(line: Line, words: Vocabulary) -> Iterator[Line]:
    """`Status: accepted | Date: 2026-01-05` is two statements."""
    start = 0
    for gap in _NEXT_LABEL.finditer(line.text[:1000]):
        if words.label(gap[1]):
            if gap.start() > start:  # a bullet such as • has nothing before it
                yield line._replace(text=line.text[start : gap.start()])
            start = gap.end()
    yield line._replace(text=line.text[start:])


def _read_preamble(section: Section, layout: Layout, file: Document, words: Vocabulary) -> None:
    waiting = [part for line in section.lines for part in _side_by_side(line, words)][::-1]
    while waiting:
        line = waiting.pop()
        statement = _labelled(line, file, words) or _bare_date(line, file, words)
        if statement is None or statement.label in ("context", "decision", "summary", "metadata", "other"):
            layout.preamble.append(line)
            continue
        # The value may be on the next line, or a list of ticks or dated entries.
        while (
            statement.label in ("status", "supersedes", "superseded_by")
            and waiting
            and _continues(statement, waiting[-1], file, words)
        ):
            more = waiting.pop()
            statement = statement._replace(lines=(*statement.lines, more), span=range(line.span.start, more.span.stop))
        layout.statements.append(statement)
    for rows, span in section.tables:
        layout.statements += _from_table(rows, span, _line_number(span, file), words)


def _continues(status: Statement, line: Line, file: Document, words: Vocabulary) -> bool:
    if _labelled(line, file, words) or (status.label != "status" and not re.search(r"\d|\]\(", line.text)):
        return False
    is_list = not status.lines or status.lines[0].span != status.span[:1]
    is_next = line.span.start == status.span.stop
    is_wrapped = is_next and not line.starts_block and ":" not in line.text.partition("](")[0]
    return not status.lines or is_wrapped or (is_list and is_next and not re.match(r"[^\d:\[]{1,30}:", line.text))


def _bare_date(line: Line, file: Document, words: Vocabulary) -> Statement | None:
    try:
        parse_date(line.text.strip("*_ ()"), words.months, dots_are_day_first=True)
    except DateError:
        return None
    return Statement("date", "date", (line,), line.span, _line_number(line.span, file))


def _from_table(rows: list[list[str]], span: range, file_line: int, words: Vocabulary) -> list[Statement]:
    """Keys run down the first column or along the first row, whichever holds more known labels."""

    def known(pairs: list[tuple[str, str]]) -> int:
        return sum(words.label(key) in _OWN_SECTIONS for key, _ in pairs)

    down = [(row[at], row[at + 1]) for row in rows for at in range(0, len(row) - 1, 2)] if rows else []
    across = list(zip(rows[0], rows[1], strict=False)) if len(rows) == 2 else []
    is_list_of_others = len(rows) > 2 and known([(cell, "") for cell in rows[0]]) > (
        words.label(rows[0][0]) is not None
    )
    pairs = across if known(across) > known(down) else down
    is_sign_off = pairs is across and any(bare(key) in ("reviewer", "approver", "name") for key, _ in pairs)
    if is_list_of_others or is_sign_off or not known(pairs):
        return []
    if pairs is down and words.label(pairs[0][0]) is None:
        pairs = pairs[1:] if not re.search(r"[\d\[]", pairs[0][1]) else pairs  # a head such as Field | Value
    return [
        Statement(words.label(key), plain(key).strip(": "), tuple(lines_of(value, span[:1])), span, file_line)
        for key, value in pairs
        if key
    ]


def _read_own_section(
    section: Section, heading: Statement | None, label: str, layout: Layout, file: Document, words: Vocabulary
) -> None:
    lines = list(heading.lines if heading else ())
    file_line = _line_number(section.span, file)
    for line in (part for whole in section.lines for part in _side_by_side(whole, words)):
        inner = _labelled(line, file, words)
        # On its own, "Superseded by: …" is the status; after another line it is one more fact.
        if inner and bare(inner.key) in words.statuses and label in ("status", "history"):  # "Decided: 2026-01-05"
            lines.append(line)
        elif inner and inner.lines and (inner.label in _FACTS or (inner.label == "superseded_by" and lines)):
            layout.statements.append(inner)
        elif inner and inner.label in ("supersedes", "superseded_by") and not inner.lines:
            layout.statements.append(inner._replace(lines=tuple(_items_after(line, section))))
            lines += [line] if inner.label == "superseded_by" else []
        else:
            lines += inner.lines if inner and inner.label == label else [line]
    for rows, span in section.tables:
        is_history = bool(rows) and any(words.label(name) == "date" for name in rows[0])
        if not (lines and label == "status") and (stated := _from_table(rows, span, file_line, words)):
            layout.statements += stated
        elif is_history:  # and not a table of sign-offs
            lines += [Line(" ".join(_without_names(row, rows[0], words)), span) for row in rows[1:]]
    layout.statements.append(
        Statement("status" if label == "history" else label, "", tuple(lines), section.span, file_line)
    )


def _items_after(label: Line, section: Section) -> Iterator[Line]:
    following = (line for line in section.lines if line.span.start > label.span.start)
    return takewhile(lambda line: re.match(r"(?i)\[|adr|\d|[a-z]+-\d", line.text), following)


def _without_names(row: list[str], head: list[str], words: Vocabulary) -> list[str]:
    """A row of a history table, as its date and status."""
    wanted = [cell for cell, name in zip(row, head, strict=False) if words.label(name) in ("date", "status")]
    return wanted if any(words.label(name) == "status" for name in head) else row
