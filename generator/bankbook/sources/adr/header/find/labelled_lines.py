"""Reads statements from lines such as "Status: accepted" and from tables. `statements.py` says where to look."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import get_args

from bankbook.markup.markdown import plain
from bankbook.model.record import Status
from bankbook.sources.adr.header.find.badges import status_line_of
from bankbook.sources.adr.header.find.labelled_cells import labelled_lines_in_cells
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.sections import NUMBER_OR_LINK, Section, TextLine, is_legend, lines_of, pairs_in_rows
from bankbook.sources.adr.words.vocabulary import Content, Label, Vocabulary
from bankbook.text.dates import is_date
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_LABELS, _CONTENT = set(get_args(Label)), set(get_args(Content))
HEADER_LABELS = _LABELS - _CONTENT  # those of what a document states about itself
_LISTED = ("deciders", "tags", "date")  # labels whose value may be a list below them
# The forms of a labelled line, in the order in which they are tried, and the labels that each may carry.
_LABELLED_LINES = {
    # Status: accepted
    lazy_pattern(r"(?P<label>[^:：\[\]<>]{1,50}?)[*_\s]*[:：](?!//)(?:[*_]{1,3}(?=\s|$))?(?P<value>.*)"): _LABELS,
    # 【ステータス】承認
    lazy_pattern(r"【(?P<label>[^【】]{1,20})】(?P<value>.*)"): _LABELS,
    # **Status** accepted
    lazy_pattern(r"[^\w*]*(\*\*|__)(?P<label>[^*_]{1,40})\1[\s–—-]*(?P<value>.*)"): _LABELS,
    # Status - accepted
    lazy_pattern(r"(?P<label>[^:\[\]<>]{1,30}?)(?: [-–—] |$)(?P<value>.*)"): {"status", "date"},
}
_STRESSED_WITH_ITS_VALUE = lazy_pattern(r"^(\*{1,3}|_{1,3})([^*_:]{1,50}: [^*]+?)\1(?!\w)")  # **Updated: 2021**
_NEXT_LABEL = lazy_pattern(
    r"(?:\s*[|｜·•;；]\s*|\s{2,}|\s+[-–—]\s+|[,.]\s+|\s+(?=\*\*)|(?<=\d{2}) (?=Status:))"
    r"(?=[*_]{0,2}(\w[\w ]{1,30}?)[*_ ]{0,3}[:：])"
)

_TICKS = {"✅", "✔", "✓", "☑", "☒", "x", "[x]", "yes", "done", ":white_check_mark:", ":heavy_check_mark:"}
_BLANKS = {"", "-", "–", "—", "[ ]", "☐", "⬜"}


def statement_in(line: TextLine, layout: Layout) -> Statement | None:
    """Reads a line such as "Status: accepted", or one that opens with a status badge. Any other gives None."""
    badge = status_line_of(line.text, layout.words)
    if badge:
        return _statement("status", "status", badge, line, layout)
    text = line.text
    if text.startswith(("*", "_")):
        text = _STRESSED_WITH_ITS_VALUE.sub(r"\2", text)
    for form, labels in _LABELLED_LINES.items():
        found = form.match(text)
        label = layout.words.label(found["label"]) if found else None
        if found and label in labels and not _is_about_data(found["label"], found["value"]):
            return _statement(label, plain(found["label"]).strip("*_ "), found["value"].strip(), line, layout)
    return None


def _is_about_data(label: str, value: str) -> bool:
    """Whether "Data" is the English word, as in "Data - Archive", and not the Portuguese for a date."""
    return bare(label) == "data" and not re.search(r"\d", value)


def _statement(label: Label | None, key: str, value: str, line: TextLine, layout: Layout) -> Statement:
    lines = (line._replace(text=value),) if value.strip("*_ ") else ()
    return Statement(label, key, lines, line.span, layout.file_line(line.span))


def side_by_side(section: Section, words: Vocabulary) -> Iterator[TextLine]:
    """Yields a section's lines, with one such as `Status: accepted | Date: 2026-01-05` cut in two."""
    for line in section.lines:
        if ":" not in line.text and "：" not in line.text:
            yield line
            continue
        start = 0
        for gap in _NEXT_LABEL.finditer(line.text[:1000]):
            if words.label(gap[1]):
                if gap.start() > start:  # a bullet such as • has nothing before it
                    yield line._replace(text=line.text[start : gap.start()])
                start = gap.end()
        yield line._replace(text=line.text[start:])


def add_labelled(section: Section, layout: Layout) -> list[TextLine]:
    """Adds a section's labelled lines and tables to the statements, and returns its other lines."""
    others, waiting = [], deque(side_by_side(section, layout.words))
    while waiting:
        line = waiting.popleft()
        statement = None
        if not line.is_contents_entry:
            statement = _without_colon(line, layout) or statement_in(line, layout)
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
        labelled = statements_in_table(rows, span, layout.file_line(span), layout.words)
        layout.statements += labelled or status_of_stages(rows, span, layout)
        in_cells = (statement_in(line, layout) for line in labelled_lines_in_cells(rows, span))
        layout.statements += (one for one in in_cells if one and one.label in HEADER_LABELS)
    return others


def _continues(statement: Statement, line: TextLine, layout: Layout) -> bool:
    """Whether a line is more of a value, which may be wrapped, start below its label, or be a list."""
    names_another = statement.label in ("supersedes", "superseded_by") and NUMBER_OR_LINK.search(line.text)
    if not (statement.label == "status" or names_another) or statement_in(line, layout):
        return False
    if not statement.lines:
        return True
    if line.span.start != statement.span.stop:
        return False
    is_wrapped = not line.starts_block and not set(":：") & set(line.text.partition("](")[0])
    is_list = statement.lines[0].span != statement.span[:1]
    return is_wrapped or (is_list and not re.match(r"[^\d:：\[]{1,30}[:：]", line.text))


def _is_item_of(statement: Statement, first: TextLine, line: TextLine, layout: Layout) -> bool:
    """Whether a line is in a list below a label such as "Deciders:", which is on the line `first`."""
    has_own_value = bool(statement.lines) and statement.lines[0].span == first.span
    is_below = line.depth > first.depth and line.span.start <= statement.span.stop + 1
    is_short = len(line.text) <= 200
    return statement.label in _LISTED and is_below and is_short and not (has_own_value or statement_in(line, layout))


def _without_colon(line: TextLine, layout: Layout) -> Statement | None:
    """Reads "Date 2024-07-15", "Status Accepted", or a date alone. The value must be all of the rest."""
    words, parts = layout.words, line.text.split()
    for length in range(min(len(parts), 4)):
        key, value = " ".join(parts[:length]), " ".join(parts[length:])
        label = words.label(key) if key else "date"
        is_day = label in ("date", "other_date") and is_date(value.strip("*_ ()"), words.months)
        is_status = label == "status" and key.isalpha() and value.lower() in words.statuses
        if (is_day or is_status) and ":" not in key:
            return _statement(label, key or "date", value, line, layout)
    return None


def statements_in_table(rows: list[list[str]], span: range, file_line: int, words: Vocabulary) -> list[Statement]:
    """Reads keys down the first column or along the first row, whichever holds more known labels."""

    def known(pairs: Iterable[tuple[str, str]]) -> int:
        return sum(words.label(key) in HEADER_LABELS for key, _ in pairs)

    down = pairs_in_rows(rows)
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


def status_of_stages(rows: list[list[str]], span: range, layout: Layout) -> list[Statement]:
    """Reads a table that ticks or dates a document's stages as a history, such as "Proposed → Approved".

    Any other table gives an empty list. So does one that may be a legend of symbols, or shows work that was done
    without its approval.
    """
    words = layout.words
    history = []
    missed: list[tuple[Status, str]] = []
    skipped = []  # those that were missed before the latest that was reached
    for name, written in _stages(rows, words):
        status, mark = words.statuses[bare(name[:80])], plain(written).replace("\ufe0f", "").lower()
        is_dated = is_date(mark, words.months)
        if is_dated or mark in _TICKS:
            history.append(f"{plain(name)} {mark}" if is_dated else plain(name))
            latest, skipped = status, missed.copy()
        elif status is Status.PROPOSED and mark not in _BLANKS:
            return []
        else:
            missed.append((status, mark))
    if not history or any(mark not in _BLANKS or status is latest is Status.ACCEPTED for status, mark in skipped):
        return []
    return [layout.status_left_in_body([" → ".join(history)], span)]


def _stages(rows: list[list[str]], words: Vocabulary) -> list[tuple[str, str]]:
    """Each stage with its mark. They run down the first column or along the first row, and each must be a status."""
    down = [(row[0], row[1]) for row in rows if len(row) > 1]
    across = list(zip(*rows, strict=False)) if len(rows) == 2 else []
    for pairs in (down, down[1:], across):
        if len(pairs) > 1 and all(bare(name[:80]) in words.statuses for name, _ in pairs):
            return pairs
    return []
