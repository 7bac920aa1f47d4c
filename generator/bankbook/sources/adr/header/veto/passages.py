"""The places where an ADR speaks of itself, as passages for the veto to read."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import STRUCK
from bankbook.sources.adr.header.read.status import lists_the_choices
from bankbook.sources.adr.header.sections import (
    FRONT_MATTER,
    LINK_TO_A_SECTION,
    Line,
    Section,
    is_legend,
    label_of,
    unwrapped,
    version_in,
)
from bankbook.sources.adr.words.cjk_words import LINKS_HEADING, UPDATE_HEADING
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, Vocabulary, any_of
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

_TITLE_NOTE = lazy_pattern(
    r"^[\[(]([^\[\]()]{4,60})[\])]|[\[(]([^\[\]()]{4,60})[\])]$|^([A-Z]{7,12}):|[-–—:] ([A-Z]{7,12}|\w+ed by .*)$"
    r"|[\[(（【]([^\[\]()（）【】\x00-\u2fff]{2,20})[\])）】]"
)
_ENDINGS = "superseded|deprecated|obsolete|retired|rejected|withdrawn"
# 0007-queue-DEPRECATED, 0007-queue.deprecated or deprecated-0007-queue, and not 0007-mark-it-deprecated.
_NAME_NOTE = lazy_pattern(rf"[a-z][-_ ]({_ENDINGS.upper()})$|(?i:\.({_ENDINGS})$|^({_ENDINGS})[-_ ]\d)")
_ARCHIVES = ("archive", "archives", "archiv", "archivo", "arquivo")
_UPDATE_WORDS = """update, updates, updated, edit, amendment, amendments, addendum, addenda, postscript, epilogue,
    errata, retrospective, follow up, afterword, changelog, change log, history, revision, revisions, notice, warning,
    deprecation, retirement, supersession, superseded, obsolete, lifecycle, current status, current state, validity,
    mise a jour, historique, nachtrag, aktualisierung, actualizacion, historial, atualizacao, historico"""
_LINK_WORDS = """link, links, related, relations, relationships, references, see also, more information, note, notes,
    further reading, liens, verweise, enlaces, referencias"""
_UPDATE, _LINKS = lazy_pattern(any_of(_UPDATE_WORDS)), lazy_pattern(any_of(_LINK_WORDS))
# "Security updates" and "Notice period" are subjects of a policy; "Recent updates" is news of it.
_SUBJECTS = "updates|lifecycle|validity|history|retirement|deprecation|notice"
_OF_ITSELF = f"""{DOCUMENTS}|status|version|revision|review|change|changes|amendment|approval|edit|update|deprecation
    |retirement|supersession|implementation|important|recent|later|latest|subsequent|further|post|and|the"""
_A_SUBJECT = lazy_pattern(
    rf"(?x)(?:(?!(?:{_OF_ITSELF})\ )\w+\ ){{1,2}}(?:{_SUBJECTS})(?:\ management)?"
    rf"|(?:{_SUBJECTS}|update)\ (?:periods?|process|management|requirements|rules)"
)
_DATED_OR_A_LOG = lazy_pattern(r"(?i)\d{4}|change ?log|revision history|amendment")
_TYPED_LINK = lazy_pattern(r"\w+: (\w+ed)[-_ ]?[Bb]y")  # as in links: [{type: superseded-by, target: …}]
GLOSSARIES = ("definitions", "glossary", "terms", "terminology", "terms and definitions")
_ABOUT_OTHERS = ("title", "supersedes", "deciders", "other")
# An ADR without headings is all opening, so only its start counts as a notice.
_OPENING_LINES = 12


class Passage(NamedTuple):
    """A paragraph, a value or a row of a table, and the kind of place in which it stands."""

    text: str  # inline Markdown
    line: int  # in the file
    # In a notice, "Deprecated" alone is said of the document. Among its content, it may be said of an option.
    is_notice: bool = True
    is_update: bool = False
    is_status: bool = False
    is_aside: bool = False  # among links or notes, which are mostly about other things


def marks_of(layout: Layout, title: str) -> Iterator[str]:
    """Yields the words that label the whole file: keys that are true, a note in the title or name, and folders."""
    yield from (one.key for one in layout.statements if one.text.lower() in ("true", "yes"))
    yield from filter(None, note.groups()) if (note := _TITLE_NOTE.search(title)) else ()
    yield from filter(None, note.groups()) if (note := _NAME_NOTE.search(PurePosixPath(layout.path).stem)) else ()
    yield from layout.path.split("/")[:-1]


def why_set_aside(layout: Layout) -> str | None:
    """Says so if the title is struck out, or the file is in an archive folder."""
    if any(STRUCK.fullmatch(section.heading) for section in layout.titles):
        return "Its title is struck out"
    return next((f"It is in {name}/" for name in layout.path.split("/")[:-1] if bare(name) in _ARCHIVES), None)


def passages_of(layout: Layout) -> Iterator[Passage]:
    """Yields the statements, the opening, and then the rest, section by section."""
    for statement in layout.statements:
        yield from _stated(statement, layout)
    yield from opening_of(layout)
    stated = {statement.span for statement in layout.statements}
    for section in layout.opening_sections:
        yield from _rows(section, stated, layout)
    for place, section in enumerate(layout.content):
        if section.span not in stated:
            yield from _section(section, stated, layout, is_first=place == 0)


def opening_of(layout: Layout) -> Iterator[Passage]:
    """Yields what comes before the first section of content, less its statements and any table of contents."""
    lines = (line for line in layout.preamble if not (line.depth and LINK_TO_A_SECTION.fullmatch(line.text)))
    for place, line in enumerate(_with_their_values(lines, layout.words)):
        yield Passage(line.text, layout.file_line(line.span), is_notice=place < _OPENING_LINES)


def _stated(statement: Statement, layout: Layout) -> Iterator[Passage]:
    """Yields a statement's value as passages, each with its label in front unless it is the status."""
    is_last_day = statement.label == "effective_to" and re.search(r"\d", statement.text)
    if statement.label in _ABOUT_OTHERS or is_last_day:
        return
    is_status = statement.label == "status"
    key = re.sub(r"[_-]+", " ", spaced(statement.key or statement.label or ""))
    for line in _with_their_values(statement.lines, layout.words):
        if is_status and lists_the_choices(line.text[:1000], layout.words):
            continue
        number = statement.file_line if line.span is FRONT_MATTER else layout.file_line(line.span)
        typed = _TYPED_LINK.fullmatch(line.text)
        text = f"{typed[1]} by another" if typed else line.text if is_status else f"{key}: {line.text}"
        yield Passage(text, number, is_status=is_status)


def _section(section: Section, stated: set[range], layout: Layout, *, is_first: bool) -> Iterator[Passage]:
    """Yields one section of content as passages, marked as notices where it gives news of the document."""
    words, heading = layout.words, bare(section.heading)
    is_update = _announces_news(section.heading) or words.label(heading) in ("status", "history")
    # Each option may have a status or notes of its own, so a subsection counts only if it opens the file or is a log.
    is_own = section.level <= 2 or is_first or (is_update and bool(_DATED_OR_A_LOG.search(section.heading)))
    is_notice = is_own and (is_update or bool(_LINKS.match(heading) or LINKS_HEADING.match(heading)))
    if is_first or (is_own and is_update):
        yield Passage(section.heading, layout.file_line(section.span))
    for line in _with_their_values(section.lines, words):
        label = label_of(line.text[:80])
        has_colon = label != line.text[:80]
        is_news = has_colon and bool(_UPDATE.match(bare(label)) or UPDATE_HEADING.match(bare(label)))
        is_labelled = is_own and has_colon and words.label(label) in ("status", "superseded_by")
        is_labelled = is_labelled and heading not in GLOSSARIES
        is_noticed = is_notice or is_labelled or (is_own and is_news)
        is_aside = not (is_update or is_news or is_labelled)
        yield Passage(line.text, layout.file_line(line.span), is_noticed, is_update or is_news, is_aside=is_aside)
    yield from _rows(section, stated, layout) if is_notice else ()


def _announces_news(heading: str) -> bool:
    said = bare(heading)
    is_subject = _A_SUBJECT.fullmatch(said) and not _DATED_OR_A_LOG.search(heading)
    return bool(_UPDATE.search(said) or UPDATE_HEADING.search(said)) and not is_subject


def _rows(section: Section, stated: set[range], layout: Layout) -> Iterator[Passage]:
    """Yields the rows of the tables that weren't read as statements. In a dated row of a log, each cell counts."""
    for rows, span in section.tables:
        if span in stated or is_legend(rows):
            continue
        is_pairs = all(len(row) == 2 for row in rows) and not any(layout.words.label(row[1]) for row in rows[:1])
        for row in rows if is_pairs else _without_old_versions(rows, layout.words):
            is_log = any(re.fullmatch(r"[\d./-]{8,10}", cell) for cell in row[:2])
            yield Passage(("; " if is_log else ": " if is_pairs else ", ").join(row), layout.file_line(span))


def _without_old_versions(rows: list[list[str]], words: Vocabulary) -> list[list[str]]:
    """The rows below the head. Where each version has a status, only the highest one's is the document's."""
    versions = [version_in(row[0]) for row in rows[1:]]
    if not (versions and all(versions) and bare(rows[0][0]) == "version" and "status" in map(words.label, rows[0])):
        return rows[1:]
    highest = max(versions)
    return [row for row, version in zip(rows[1:], versions, strict=True) if version == highest]


def _with_their_values(lines: Iterable[Line], words: Vocabulary) -> Iterator[Line]:
    """Yields whole paragraphs. A label that stands alone is put before each item of the list below it."""
    label = ""
    for line in unwrapped(lines, words):
        is_labelled = bool(re.match(r"[\W_]*+[^\W\d][\w ]{0,30}[*_]*[:：](?!//)", line.text))
        label = "" if is_labelled else label
        yield line._replace(text=f"{label} {line.text}") if label else line
        is_item = bool(re.search(r"\d|\]\(", line.text))
        label = line.text if is_labelled and line.text.rstrip("*_ ").endswith((":", "：")) else label if is_item else ""
