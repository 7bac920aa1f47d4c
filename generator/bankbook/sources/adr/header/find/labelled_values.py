"""Finds the values that a document gives about itself under labels such as "Policy owner"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.find.labelled_cells import labelled_lines_in_cells
from bankbook.sources.adr.header.find.labelled_lines import HEADER_LABELS
from bankbook.sources.adr.header.find.versions import newest_row
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.clauses import STRUCK
from bankbook.sources.adr.header.sections import Section, pairs_in_rows
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.languages import meanings, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

DateKey = Literal["review_by", "last_confirmed", "effective_from", "effective_to"]
Key = Literal["id", "type", "version", "owners", "approvers", "applies_to", "period", "implementation", DateKey]

# "Policy owner" and "Document owner" are both "owner".
_ABOUT_ITSELF = lazy_pattern(r"^(?:policy|document|doc|standard|procedure|adr|decision|record) ")
_KEY_OF = cast(dict[str, Key], meanings("policy_labels"))
_OWN_DETAILS = phrases("headings.control")
_COLUMNS_OF_OTHER_THINGS = {"requirement", "control", "statement", "rule", "task", "action", "role", "risk"}
_LABELLED = lazy_pattern(r"(?:^|(?<=[|·•;]))\s*(?P<label>[^:|·•;]{1,40}):(?P<value>.*?)(?=[|·•;][^:|·•;]{1,40}:|$)")
_ITSELF = r"(?i)\bthis (?:policy|standard|document|procedure|rule) (?:shall |will )?"
_HOLDS = r"(?:applies|apply|(?:is|be|becomes?|remains?) (?:effective|valid|in force|in effect))"
_STARTS = rf"(?:takes? effect|comes? into (?:force|effect)|{_HOLDS}) (?:on|from|as of)"
_STARTS_LATER = r"(?:does |is )?not [a-z ]{1,20} until"
_ENDS = rf"(?:expires?|lapses?) on|{_HOLDS}(?: from [^.]{{1,30}}?)? until"
_YEAR = lazy_pattern(r"20\d\d")
_UP_TO_A_YEAR = r"(?P<value>(?:[\w,/.-]+ ){0,4}?[\w/.-]*\b20\d\d\b[\d/-]*)"
_SENTENCES: dict[Key, re.Pattern[str]] = {
    "effective_from": lazy_pattern(rf"{_ITSELF}(?:{_STARTS}|{_STARTS_LATER}) {_UP_TO_A_YEAR}"),
    "effective_to": lazy_pattern(rf"{_ITSELF}(?:{_ENDS}) {_UP_TO_A_YEAR}"),
}


class LabelledValue(NamedTuple):
    """One value that a document gives, as plain words."""

    key: Key
    text: str
    file_line: int


@lru_cache(maxsize=1000)
def key_of(label: str) -> Key | None:
    """What a label or a heading announces, if it is one of ours."""
    words = bare(spaced(label[:80]))
    return _KEY_OF.get(words) or _KEY_OF.get(_ABOUT_ITSELF.sub("", words))


def stated_values(layout: Layout) -> Iterator[LabelledValue]:
    """Looks in the front matter, the opening and sections such as "Document control", and then in sentences."""
    for label, value, file_line in labelled_pairs(layout):
        key = key_of(label)
        if key:
            yield LabelledValue(key, value.strip(), file_line)
    for section in layout.sections:
        for paragraph, _ in section.paragraphs:
            if "his " not in paragraph or not _YEAR.search(paragraph):
                continue
            text = plain_words(paragraph)
            for key, sentence in _SENTENCES.items():
                found = sentence.search(text)
                if found:
                    yield LabelledValue(key, found["value"], layout.file_line(section.span))


@lru_cache(maxsize=1000)
def plain_words(markdown: str) -> str:
    """The opening words of some inline Markdown, less those that are struck out."""
    return plain(STRUCK.sub(" ", markdown[:1000]))


@lru_cache(maxsize=1)
def labelled_pairs(layout: Layout) -> tuple[tuple[str, str, int], ...]:
    """Each label with its value and its line in the file. All statements must have been found."""
    return tuple(_labelled_pairs(layout))


def _labelled_pairs(layout: Layout) -> Iterator[tuple[str, str, int]]:
    for statement in layout.statements:
        yield from ((statement.key, plain_words(line.text), statement.file_line) for line in statement.lines)
    for section in layout.opening_sections:
        yield from _pairs_in(section, layout)
    for section in layout.main_sections:
        if _ABOUT_ITSELF.sub("", section.name) in _OWN_DETAILS:
            yield from _pairs_in(section, layout)
        elif len(section.lines) == 1 and not section.lines[0].text.endswith("."):  # "Owner", and a name below it
            yield section.heading, plain_words(section.lines[0].text), layout.file_line(section.span)


def _pairs_in(section: Section, layout: Layout) -> Iterator[tuple[str, str, int]]:
    in_cells = (line for table in section.tables for line in labelled_lines_in_cells(*table))
    for line in (*section.lines, *in_cells):
        if ":" in line.text[:60]:
            for found in _LABELLED.finditer(plain_words(line.text)):
                yield found["label"], found["value"], layout.file_line(line.span)
    for rows, span in section.tables:
        yield from ((label, plain_words(value), layout.file_line(span)) for label, value in _cells(rows, layout.words))


def _cells(rows: list[list[str]], words: Vocabulary) -> list[tuple[str, str]]:
    """A table's labels with their values. Its labels run down it, or else head its columns."""
    if not rows or len(rows[0]) <= 2 or any(map(str.isdigit, rows[0][1])) or _has_pairs_side_by_side(rows, words):
        return pairs_in_rows(rows)
    head, *body = rows
    keys = list(map(key_of, head))
    filled = [row for row in body if len(row) == len(head) and any(row)]
    if "version" in keys and filled:
        return list(zip(head, newest_row([head, *filled], words), strict=True))
    is_about_itself = len(filled) == 1 and _COLUMNS_OF_OTHER_THINGS.isdisjoint(map(bare, head))
    return list(zip(head, filled[0], strict=True)) if is_about_itself else []


def _has_pairs_side_by_side(rows: list[list[str]], words: Vocabulary) -> bool:
    """Whether a label stands below the first one, as under "Owner | Head of IT | Version | 3.0"."""
    return sum(1 for row in rows for cell in row[:1] if key_of(cell) or words.label(cell) in HEADER_LABELS) > 1
