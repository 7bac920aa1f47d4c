"""The places where an ADR speaks of itself, as passages for the veto to read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.document import Document
from bankbook.sources.adr.sections import FRONT_MATTER, Line, Section, unwrapped
from bankbook.sources.adr.statements import Layout, Statement
from bankbook.sources.adr.status import STRUCK, speaks_of_status
from bankbook.sources.adr.vocabulary import Vocabulary, any_of
from bankbook.text.words import bare

_TITLE_NOTE = re.compile(
    r"^[\[(]([^\[\]()]{4,60})[\])]|[\[(]([^\[\]()]{4,60})[\])]$|^([A-Z]{7,12}):|[-–—:] ([A-Z]{7,12}|\w+ed by .*)$"
)
_ARCHIVES = ("archive", "archives", "archiv", "archivo", "arquivo")
_UPDATE_WORDS = """update, updates, updated, edit, amendment, amendments, addendum, addenda, postscript, epilogue,
    errata, retrospective, follow up, afterword, changelog, change log, history, revision, revisions, notice, warning,
    deprecation, retirement, supersession, superseded, obsolete, lifecycle, current status, current state, validity,
    mise a jour, historique, nachtrag, aktualisierung, actualizacion, historial, atualizacao, historico"""
_LINK_WORDS = """link, links, related, relations, relationships, references, see also, more information, note, notes,
    further reading, liens, verweise, enlaces, referencias"""
_UPDATE, _LINKS = re.compile(any_of(_UPDATE_WORDS)), re.compile(any_of(_LINK_WORDS))
_DATED_OR_A_LOG = re.compile(r"(?i)\d{4}|change ?log|revision history|amendment")
_TYPED_LINK = re.compile(r"\w+: (\w+ed)[-_ ]?[Bb]y")  # as in links: [{type: superseded-by, target: …}]
_ABOUT_OTHERS = ("title", "supersedes", "deciders", "other")
# An ADR without headings is all opening, so only its start counts as a notice.
_OPENING_LINES = 12


class Passage(NamedTuple):
    text: str  # inline Markdown
    line: int  # in the file
    # In a notice, "Deprecated" alone is said of the document. Among its content, it may be said of an option.
    is_notice: bool = True
    is_update: bool = False
    is_status: bool = False
    is_aside: bool = False  # among links or notes, which are mostly about other things


def marks_of(layout: Layout, title: str, path: str) -> Iterator[str]:
    """Flags, a note in the title and the names of folders: a word or two that label the whole file."""
    yield from (one.key for one in layout.statements if one.text.lower() in ("true", "yes"))
    yield from filter(None, note.groups()) if (note := _TITLE_NOTE.search(title)) else ()
    yield from path.split("/")[:-1]


def why_set_aside(layout: Layout, path: str) -> str | None:
    """A sign that needs no words."""
    if any(STRUCK.fullmatch(section.heading) for section in layout.titles):
        return "Its title is struck out"
    return next((f"It is in {name}/" for name in path.split("/")[:-1] if bare(name) in _ARCHIVES), None)


def passages_of(layout: Layout, file: Document, words: Vocabulary) -> Iterator[Passage]:
    """Front matter keys, labelled lines, the status, the opening, and then the rest, section by section."""
    for statement in layout.statements:
        yield from _stated(statement, file, words)
    for place, line in enumerate(_with_their_values(layout.preamble, words)):
        yield Passage(line.text, file.line_in_file(line.span.start), is_notice=place < _OPENING_LINES)
    stated = {statement.span for statement in layout.statements}
    content = [section for section in layout.sections[1:] if not any(section is title for title in layout.titles)]
    for section in (layout.sections[0], *layout.titles):
        yield from _rows(section, stated, file, words)
    for place, section in enumerate(content):
        if section.span not in stated:
            yield from _section(section, stated, file, words, is_first=place == 0)


def _stated(statement: Statement, file: Document, words: Vocabulary) -> Iterator[Passage]:
    is_last_day = statement.label == "effective_to" and re.search(r"\d", statement.text)
    if statement.label in _ABOUT_OTHERS or is_last_day:
        return
    is_status = statement.label == "status"
    key = re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", statement.key or statement.label or "")
    for line in _with_their_values(statement.lines, words):
        number = statement.file_line if line.span is FRONT_MATTER else file.line_in_file(line.span.start)
        typed = _TYPED_LINK.fullmatch(line.text)
        text = f"{typed[1]} by another" if typed else line.text if is_status else f"{key}: {line.text}"
        yield Passage(text, number, is_status=is_status)


def _section(
    section: Section, stated: set[range], file: Document, words: Vocabulary, *, is_first: bool
) -> Iterator[Passage]:
    heading = bare(section.heading)
    is_update = bool(_UPDATE.search(heading)) or words.label(heading) in ("status", "history")
    # Each option may have a status or notes of its own, so a subsection counts only if it opens the file or is a log.
    is_own = section.level <= 2 or is_first or (is_update and bool(_DATED_OR_A_LOG.search(section.heading)))
    is_notice = is_own and (is_update or bool(_LINKS.match(heading)))
    if is_first or (is_own and is_update):
        yield Passage(section.heading, file.line_in_file(section.span.start))
    for line in _with_their_values(section.lines, words):
        label, colon, _ = line.text[:80].partition(":")
        is_news = bool(colon and _UPDATE.match(bare(label)))
        is_labelled = is_own and (words.label(label) in ("status", "superseded_by") if colon else False)
        number = file.line_in_file(line.span.start)
        yield Passage(
            line.text,
            number,
            is_notice or is_labelled or (is_own and is_news),
            is_update or is_news,
            is_aside=not (is_update or is_news or is_labelled),
        )
    yield from _rows(section, stated, file, words) if is_notice else ()


def _rows(section: Section, stated: set[range], file: Document, words: Vocabulary) -> Iterator[Passage]:
    """The tables that weren't read as statements. A row that starts with a date is a log's, and each cell counts."""
    for rows, span in (table for table in section.tables if table[1] not in stated):
        is_pairs = all(len(row) == 2 for row in rows) and not any(words.label(row[1]) for row in rows[:1])
        for row in rows if is_pairs else rows[1:]:
            is_log = any(re.fullmatch(r"[\d./-]{8,10}", cell) for cell in row[:2])
            yield Passage(("; " if is_log else ": " if is_pairs else ", ").join(row), file.line_in_file(span.start))


def _with_their_values(lines: list[Line] | tuple[Line, ...], words: Vocabulary) -> Iterator[Line]:
    """Whole paragraphs, with a label that stands alone put before each item of the list below it."""
    label = ""
    for line in unwrapped(lines, words):
        is_labelled = bool(re.match(r"[\W_]*+[^\W\d][\w ]{0,30}[*_]*:(?!//)", line.text))
        label = "" if is_labelled else label
        yield line._replace(text=f"{label} {line.text}") if label else line
        is_item = bool(re.search(r"\d|\]\(", line.text))
        label = line.text if is_labelled and line.text.rstrip("*_ ").endswith(":") else label if is_item else ""


def may_state_status(layout: Layout, words: Vocabulary) -> bool:
    """Whether a status seems to be written somewhere that isn't read, so that no default may stand in for it."""

    def names_status(text: str) -> bool:
        return any(words.label(word) == "status" for word in bare(text[:40]).split()[:3])

    for section in layout.sections:
        rows = [" ".join(row) for table, _ in section.tables for row in table]
        texts = [*(line.text for line in section.lines), *rows]
        is_headed = names_status(section.heading) or any(map(names_status, rows))
        if any(speaks_of_status(text, words) for text in (section.heading, *texts) if is_headed or names_status(text)):
            return True
    return any(names_status(line.text) for statement in layout.statements for line in statement.lines)
