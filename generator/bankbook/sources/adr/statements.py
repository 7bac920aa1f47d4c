"""Step 1, find: where an ADR states things about itself: front matter, sections, labelled lines and tables."""

import re
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple, get_args

from bankbook.markup.document import Document
from bankbook.markup.frontmatter import Shape
from bankbook.markup.markdown import plain
from bankbook.sources.adr.badges import status_badges_in, status_line_of
from bankbook.sources.adr.sections import (
    FRONT_MATTER,
    Line,
    Section,
    is_legend,
    label_of,
    lines_of,
    sections_of,
    unwrapped,
)
from bankbook.sources.adr.stages import stages_reached
from bankbook.sources.adr.status import opens_with_status, speaks_of_status
from bankbook.sources.adr.status_hints import status_hinted
from bankbook.sources.adr.vocabulary import DOCUMENTS, POLICIES, Content, Fact, Label, Vocabulary
from bankbook.text.dates import is_date
from bankbook.text.words import bare

_LABELS, _FACTS, _CONTENT = (set(get_args(kind)) for kind in (Label, Fact, Content))
_OWN_SECTIONS = _LABELS - _CONTENT
_NESTING_KEYS = ("params", "extra", "metadata")
# Under such a heading a document may describe itself, or its subject: "Policy details", "Version control".
_DETAILS = re.compile(
    rf"(?:(?:{DOCUMENTS}|about|this|the|and|general|key|version|header|preamble|metadata|details|information|info"
    r"|properties|control|attributes|administration|governance|summary|overview|ownership)(?: |$))+"
)
# Below sections of content, "Details" or "Design" is content too.
_NAMES_ITSELF = re.compile(rf"\b(?:(?:document|adr|rfc|record|version|{POLICIES}) \w|this|metadata)")
_OF_A_SUBJECT = re.compile("current state|(?:design|spec|specification|standard) status")
_FIRST_SECTIONS = ("purpose", "scope", "purpose and scope", "introduction", "overview", "background", "contents")
_LISTED = ("deciders", "tags", "date")  # labels whose value may be a list below them
# The forms of a labelled line, in the order in which they are tried, and the labels that each may carry.
_LABELLED_LINES = {
    # Status: accepted
    re.compile(r"(?P<label>[^:：\[\]<>]{1,50}?)[*_\s]*[:：](?!//)(?:[*_]{1,3}(?=\s|$))?(?P<value>.*)"): _LABELS,
    # 【ステータス】承認
    re.compile(r"【(?P<label>[^【】]{1,20})】(?P<value>.*)"): _LABELS,
    # **Status** accepted
    re.compile(r"[^\w*]*(\*\*|__)(?P<label>[^*_]{1,40})\1[\s–—-]*(?P<value>.*)"): _LABELS,
    # Status - accepted
    re.compile(r"(?P<label>[^:\[\]<>]{1,30}?)(?: [-–—] |$)(?P<value>.*)"): {"status", "date"},
}
# These keys give a status only where nothing else does, since beside one they tell how far the work has come.
_STAGE_KEYS = ("stage", "lifecycle", "maturity")
_NEXT_LABEL = re.compile(
    r"(?:\s*[|｜·•;；]\s*|\s{2,}|\s+[-–—]\s+|[,.]\s+|\s+(?=\*\*)|(?<=\d{2}) (?=Status:))"
    r"(?=[*_]{0,2}(\w[\w ]{1,30}?)[*_ ]{0,3}[:：])"
)


class Statement(NamedTuple):
    """One thing that an ADR states about itself: a label, and the lines of its value."""

    label: Label | None  # None for a key of the author's own
    key: str  # the label as written, or nothing for a section
    lines: tuple[Line, ...]
    span: range
    file_line: int
    in_table: bool = False
    is_list: bool = False  # a list in the front matter

    @property
    def text(self) -> str:
        """The value on one line."""
        return ", ".join(line.text for line in self.lines)

    @property
    def body_spans(self) -> list[range]:
        """The runs of the body's lines, from 0, that hold the label and the value. A table's rows share one."""
        return [self.span, *(line.span for line in self.lines)]

    def sentences(self, words: Vocabulary) -> list[str]:
        """The value's lines, with those of a wrapped sentence joined."""
        return [line.text for line in unwrapped(self.lines, words)]


@dataclass
class Layout:
    """One ADR, with all that was found in it."""

    document: Document
    path: str
    words: Vocabulary
    sections: list[Section]
    titles: list[Section] = field(default_factory=list)  # two, where the first heading is only a number
    statements: list[Statement] = field(default_factory=list)
    preamble: list[Line] = field(default_factory=list)  # what is before the first section of content, statements aside
    is_status_hinted: bool = False  # its only status is in a place that has no label for one

    @property
    def content(self) -> list[Section]:
        """The sections that have a heading other than the title."""
        return [section for section in self.sections[1:] if section not in self.titles]

    @property
    def main_sections(self) -> list[Section]:
        """The sections of content whose headings are of the highest level."""
        content = self.content
        top_level = min((section.level for section in content), default=0)
        return [section for section in content if section.level == top_level]

    def stated(self, label: Label) -> list[Statement]:
        """Lists the statements with that label that have a value."""
        return [one for one in self.statements if one.label == label and one.lines]

    def file_line(self, span: range) -> int:
        """Gives the line of the file at which some lines of the body start."""
        return self.document.line_in_file(span.start)


def find_statements(document: Document, path: str, words: Vocabulary) -> Layout:
    """Looks in the front matter, then in the opening, and then in sections such as Status."""
    layout = Layout(document, path, words, list(sections_of(document, words)))
    layout.titles = _title_sections(layout)
    layout.statements += _from_front_matter(layout)
    for section in (layout.sections[0], *layout.titles):
        layout.preamble += _find_labelled(section, layout)
        if badge := status_badges_in(section.heading, words):
            layout.statements.append(_status_shown(badge, section.span, layout))
    _find_in_sections(layout)
    if not any(one.label == "status" for one in layout.statements):
        layout.statements = [_stage_as_status(one, words) for one in layout.statements]
    if not any(one.label == "status" for one in layout.statements) and (hint := status_hinted(layout)):
        lines = tuple(Line(text, hint.span[:0]) for text in hint.entries)
        layout.statements.append(_status_shown("", hint.span, layout)._replace(lines=lines))
        layout.is_status_hinted = True
    return layout


def _stage_as_status(statement: Statement, words: Vocabulary) -> Statement:
    is_status = bare(statement.key) in _STAGE_KEYS and bare(statement.text) in words.statuses
    return statement._replace(label="status") if is_status else statement


def _find_in_sections(layout: Layout) -> None:
    content, in_preamble = layout.content, True
    top_level = min((section.level for section in content), default=0)
    for section, following in zip(content, [*content[1:], None], strict=False):
        heading = _labelled(Line(section.heading, section.span), layout)
        label = heading.label if heading else layout.words.label(section.heading)
        # Among sections of content, "State" is more likely about software.
        is_placed = in_preamble or (section.level <= top_level and bare(section.heading) != "state")
        if label in _OWN_SECTIONS and is_placed and not _describes_its_subject(section, layout.words):
            is_value_below = following and following.level > section.level and not layout.words.label(following.heading)
            if following and is_value_below and not section.lines and label == "status":
                section.lines.append(Line(following.heading, following.span))
            _find_in_own_section(section, heading, label, layout)
        elif label == "metadata" and section.level <= top_level:
            layout.preamble += _find_labelled(section, layout)
        elif in_preamble and (label == "summary" or bare(section.heading) == "overview"):
            _find_labelled(section, layout)  # some templates put the status in an opening summary
        elif is_placed and (in_preamble or _NAMES_ITSELF.search(bare(section.heading))) and _is_header(section, layout):
            _find_in_header(section, layout)
        elif section.level <= top_level:
            in_preamble = False


def _is_header(section: Section, layout: Layout) -> bool:
    """Whether a section such as "Document details" is about the document, which its giving a status shows."""
    if not _DETAILS.fullmatch(bare(section.heading[:80])):
        return False
    trial = replace(layout, statements=[])
    _find_labelled(section, trial)
    texts = [one.text for one in trial.stated("status") if bare(one.key) != "state"]
    if any(len(layout.words.statuses_in(bare(text))) > 2 for text in texts):
        return False  # it explains the header of other documents
    return (len(texts) == 1 and opens_with_status(texts[0], layout.words)) or bool(trial.stated("superseded_by"))


def _describes_its_subject(section: Section, words: Vocabulary) -> bool:
    """Whether a section such as "Current state" is prose about the software, and no status."""
    opening = section.lines[0].text if section.lines else ""
    is_prose = len(opening.split()) > 3 and not (opens_with_status(opening, words) or words.label(label_of(opening)))
    return is_prose and bool(_OF_A_SUBJECT.fullmatch(bare(section.heading)))


def _find_in_header(section: Section, layout: Layout) -> None:
    """A date such as "March 2024" is kept as the author's own key, so that it stops no strict build."""
    found = replace(layout, statements=[])
    layout.preamble += _find_labelled(section, found)
    for one in found.statements:
        is_unclear = one.label in ("date", "other_date") and not is_date(plain(one.text), layout.words.months)
        layout.statements.append(one._replace(label="other") if is_unclear else one)


def _title_sections(layout: Layout) -> list[Section]:
    words, headed = layout.words, layout.sections[1:]

    def is_label(section: Section) -> bool:
        stated = _labelled(Line(section.heading, section.span), layout)
        # "State: use Redux" and "Decision: use Redux" are titles.
        is_value = stated and (words.status_pattern.match(bare(stated.text)) or stated.label == "date")
        return bool(is_value or words.label(section.heading))

    first = next((place for place, section in enumerate(headed[:3]) if not is_label(section)), None)
    if first is None or any(words.label(label_of(one.heading)) not in _OWN_SECTIONS for one in headed[:first]):
        return []
    title, after = headed[first], headed[first + 1 : first + 2]
    has_header = any(_labelled(line, layout) for line in title.lines[:3]) or any(
        words.label(section.heading) == "status" for section in after
    )
    is_alone = sum(other.level <= title.level for other in headed) == 1
    if not is_alone and bare(title.heading) in _FIRST_SECTIONS:  # as in Word, where the top heading is for sections
        return []
    if title.level > 1 and (first or not (is_alone or has_header or re.match(r"(?i)adr\b|\w+ ?\d*:", title.heading))):
        return []
    is_only_a_number = bare(title.heading) in ("", "adr") and after and not is_label(after[0])
    return [title, *after] if is_only_a_number else [title]


def _from_front_matter(layout: Layout) -> Iterator[Statement]:
    for written in layout.document.fields:
        label = layout.words.label(written.name)
        if written.name in _NESTING_KEYS:
            for key, _, value in (pair.partition(": ") for pair in written.values):
                yield Statement(layout.words.label(key), key, (Line(value, FRONT_MATTER),), FRONT_MATTER, written.line)
            continue
        # `[ADR-5](0005-x.md)` and `a | b` are YAML by accident, so the words are taken as written.
        is_choice = label == "status" and len(written.values) > 1 and written.line == written.last_line
        values = (written.raw,) if is_choice else written.values
        if written.nested and len(values) > 1:  # a form with a line for each status, of which some are blank
            values = tuple(value for value in values if ": " in value)
        lines = tuple(Line(one, FRONT_MATTER) for one in values)
        yield Statement(label, written.key, lines, FRONT_MATTER, written.line, is_list=written.shape is Shape.LIST)


def _labelled(line: Line, layout: Layout) -> Statement | None:
    if badge := status_line_of(line.text, layout.words):
        return Statement("status", "status", (line._replace(text=badge),), line.span, layout.file_line(line.span))
    for form, labels in _LABELLED_LINES.items():
        if (found := form.match(line.text)) and (label := layout.words.label(found["label"])) in labels:
            value = (line._replace(text=found["value"].strip()),) if found["value"].strip("*_ ") else ()
            return Statement(label, plain(found["label"]).strip("*_ "), value, line.span, layout.file_line(line.span))
    return None


def _side_by_side(section: Section, words: Vocabulary) -> Iterator[Line]:
    """Yields a section's lines, with one such as `Status: accepted | Date: 2026-01-05` cut in two."""
    for line in section.lines:
        start = 0
        for gap in _NEXT_LABEL.finditer(line.text[:1000]):
            if words.label(gap[1]):
                if gap.start() > start:  # a bullet such as • has nothing before it
                    yield line._replace(text=line.text[start : gap.start()])
                start = gap.end()
        yield line._replace(text=line.text[start:])


def _find_labelled(section: Section, layout: Layout) -> list[Line]:
    """Adds a section's labelled lines and tables to the statements, and returns its other lines."""
    others, waiting = [], deque(_side_by_side(section, layout.words))
    while waiting:
        line = waiting.popleft()
        statement = _without_colon(line, layout) or _labelled(line, layout)
        if statement is None or statement.label in _CONTENT:
            others.append(line)
            continue
        lines = list(statement.lines)
        while waiting and (
            _continues(statement, waiting[0], layout) or _is_item_of(statement, line, waiting[0], layout)
        ):
            lines.append(waiting.popleft())
            # Both tests look only at the value's first line, and copying them all each time would be quadratic.
            statement = statement._replace(lines=(lines[0],), span=range(line.span.start, lines[-1].span.stop))
        layout.statements.append(statement._replace(lines=tuple(lines)))
    for rows, span in section.tables:
        layout.statements += _from_table(rows, span, layout.file_line(span), layout.words) or _from_stages(
            rows, span, layout
        )
    return others


def _continues(statement: Statement, line: Line, layout: Layout) -> bool:
    """Whether a line is more of a value, which may be wrapped, start below its label, or be a list."""
    names_another = statement.label in ("supersedes", "superseded_by") and re.search(r"\d|\]\(", line.text)
    if not (statement.label == "status" or names_another) or _labelled(line, layout):
        return False
    is_list = not statement.lines or statement.lines[0].span != statement.span[:1]
    is_next = line.span.start == statement.span.stop
    is_wrapped = is_next and not line.starts_block and not set(":：") & set(line.text.partition("](")[0])
    return (
        not statement.lines or is_wrapped or (is_list and is_next and not re.match(r"[^\d:：\[]{1,30}[:：]", line.text))
    )


def _is_item_of(statement: Statement, first: Line, line: Line, layout: Layout) -> bool:
    """Whether a line is in a list below a label such as "Deciders:", which is on the line `first`."""
    has_own_value = bool(statement.lines) and statement.lines[0].span == first.span
    is_below = line.depth > first.depth and line.span.start <= statement.span.stop + 1
    is_short = len(line.text) <= 200
    return statement.label in _LISTED and is_below and is_short and not (has_own_value or _labelled(line, layout))


def _without_colon(line: Line, layout: Layout) -> Statement | None:
    """Reads "Date 2024-07-15", "Status Accepted", or a date alone. The value must be all of the rest."""
    words, parts = layout.words, line.text.split()
    for length in range(min(len(parts), 4)):
        key, value = " ".join(parts[:length]), " ".join(parts[length:])
        label = words.label(key) if key else "date"
        is_day = label in ("date", "other_date") and is_date(value.strip("*_ ()"), words.months)
        is_status = label == "status" and key.isalpha() and value.lower() in words.statuses
        if (is_day or is_status) and ":" not in key:
            return Statement(label, key or "date", (line._replace(text=value),), line.span, layout.file_line(line.span))
    return None


def _from_table(rows: list[list[str]], span: range, file_line: int, words: Vocabulary) -> list[Statement]:
    """Reads keys down the first column or along the first row, whichever holds more known labels."""

    def known(pairs: Iterable[tuple[str, str]]) -> int:
        return sum(words.label(key) in _OWN_SECTIONS for key, _ in pairs)

    down = [(row[at], row[at + 1]) for row in rows for at in range(0, len(row) - 1, 2)]
    across = list(zip(rows[0], rows[1], strict=False)) if len(rows) == 2 else []
    is_all_labels = bool(across) and all(map(words.label, rows[0]))  # | Status | Owner |
    pairs = across if is_all_labels and known(across) >= known(down) else max(down, across, key=known)
    is_list_of_others = len(rows) > 2 and known((cell, "") for cell in rows[0]) > (1 if words.label(rows[0][0]) else 0)
    is_sign_off = pairs is across and any(bare(key) in ("reviewer", "approver", "name") for key, _ in pairs)
    if is_list_of_others or is_sign_off or is_legend(rows) or not known(pairs):
        return []
    first_key, first_value = pairs[0]
    if pairs is down and not words.label(first_key) and not re.search(r"[\d\[]", first_value):
        del pairs[0]  # a head such as Field | Value
    return [
        Statement(words.label(key), plain(key).strip(": "), tuple(lines_of(value, span[:1])), span, file_line, True)
        for key, value in pairs
        if key
    ]


def _from_stages(rows: list[list[str]], span: range, layout: Layout) -> list[Statement]:
    reached = stages_reached(rows, layout.words)
    return [_status_shown(reached, span, layout)] if reached else []


def _status_shown(text: str, span: range, layout: Layout) -> Statement:
    """A status from a table or a heading that says more besides. It takes no lines, so that they stay in the body."""
    return Statement("status", "status", (Line(text, span[:0]),), span[:0], layout.file_line(span))


def _find_in_own_section(section: Section, heading: Statement | None, label: Label | None, layout: Layout) -> None:
    """Adds a section such as Status to the statements, and any other fact that is labelled inside it."""
    words, file_line = layout.words, layout.file_line(section.span)
    lines = list(heading.lines if heading else ())
    for line in _side_by_side(section, words):
        inner = _labelled(line, layout)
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
            lines += [line] if inner.label == "superseded_by" else []
        else:
            lines += inner.lines if inner.label == label else [line]
    stages = []
    for rows, span in section.tables:
        if label in ("status", "history") and (reached := _from_stages(rows, span, layout)):
            stages += reached
        elif not (lines and label == "status") and (stated := _from_table(rows, span, file_line, words)):
            layout.statements += stated
        elif rows and "date" in map(words.label, rows[0]):  # a history, and not a table of sign-offs
            lines += [Line(" ".join(_without_names(row, rows[0], words)), span) for row in rows[1:]]
    label = "status" if label == "history" else label
    layout.statements += [Statement(label, "", tuple(lines), section.span, file_line), *stages]


def _is_a_step(inner: Statement, earlier: list[Line], words: Vocabulary) -> bool:
    """Whether a line under Status gives it with another label: "Decision: Accepted", or "Accepted on: …"."""
    if inner.label == "decision":
        return not earlier and bare(inner.text) in words.statuses
    # After "Draft", the day of an approval may be that of an earlier version.
    follows_proposal = earlier and all(bare(line.text).startswith(("proposed by", "proposed on")) for line in earlier)
    is_dated = is_date(plain(inner.text), words.months)
    return bool(follows_proposal) and is_dated and bare(inner.key) in ("accepted on", "approved on")


def _items_after(label: Line, section: Section) -> Iterator[Line]:
    first = bisect(section.lines, label.span.start, key=lambda line: line.span.start)
    following = (section.lines[place] for place in range(first, len(section.lines)))
    return takewhile(lambda line: re.match(r"(?i)\[|adr|\d|[a-z]+-\d", line.text) or "](" in line.text, following)


def _without_names(row: list[str], head: list[str], words: Vocabulary) -> list[str]:
    """Keeps only the date and the status in a row of a history table."""
    wanted = [cell for cell, name in zip(row, head, strict=False) if words.label(name) in ("date", "status")]
    return wanted if any(words.label(name) == "status" for name in head) else row
