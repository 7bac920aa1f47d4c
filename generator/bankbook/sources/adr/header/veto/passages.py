"""The places where an ADR speaks of itself, as passages for the veto to read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bankbook.model.record import RETIRED
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.sources.adr.header.find.policy_places import GLOSSARIES
from bankbook.sources.adr.header.find.versions import newest_row
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import STRUCK
from bankbook.sources.adr.header.read.status import lists_the_choices
from bankbook.sources.adr.header.sections import (
    FRONT_MATTER,
    Section,
    is_legend,
    label_of,
    searchable,
    with_their_labels,
)
from bankbook.sources.adr.words import cjk
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, THIS, Vocabulary
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, spaced

_TITLE_NOTE = lazy_pattern(
    r"^[\[(]([^\[\]()]{4,60})[\])]|[\[(]([^\[\]()]{4,60})[\])]$|^([A-Z]{7,12}):|[-–—:] ([A-Z]{7,12}|\w+ed by .*)$"
    r"|[\[(（【]([^\[\]()（）【】\x00-\u2fff]{2,20})[\])）】]"
)
_ENDINGS = "superseded|deprecated|obsolete|retired|rejected|withdrawn"
# 0007-queue-DEPRECATED, 0007-queue.deprecated or deprecated-0007-queue, and not 0007-mark-it-deprecated.
_NAME_NOTE = lazy_pattern(rf"[a-z][-_ ]({_ENDINGS.upper()})$|(?i:\.({_ENDINGS})$|^({_ENDINGS})[-_ ]\d)")
_NAME_BREAK = lazy_pattern(
    r" [-–—|] |,(?=[^(]*\))|[:()\[\]（）]|_|--|(?<=[A-Z]{7})[ -](?=[A-Z]?[a-z])|(?<=[a-z]) (?=[A-Z]{7})"
)
_ARCHIVED_COPY = phrases("names.old_copy")
_ARCHIVES = phrases("names.archive_folder")
_KIND_OF_FILES = lazy_pattern(r"\b(?:policies|standards|procedures|documents|docs)\b")
_NEWS = lazy_pattern(f"{any_word('headings.news')}|{one_of('unspaced.news_headings')}")
_LINKS = lazy_pattern(f"{any_word('headings.links')}|{one_of('unspaced.links_headings')}")
# "Security updates" and "Notice period" are subjects of a policy; "Recent updates" is news of it.
_SUBJECTS = "updates|lifecycle|validity|history|retirement|deprecation|notice"
_A_SUBJECT = lazy_pattern(
    rf"(?:(?!(?:{DOCUMENTS}|{one_of('headings.news_of_itself')}) )\w+ ){{1,2}}(?:{_SUBJECTS})(?: management)?"
    rf"|(?:{_SUBJECTS}|update) (?:periods?|process|management|requirements|rules)"
)
_DATED_OR_A_LOG = lazy_pattern(r"(?i)\d{4}|change ?log|revision history|amendment")
_TYPED_LINK = lazy_pattern(r"\w+: (\w+ed)[-_ ]?[Bb]y")  # as in links: [{type: superseded-by, target: …}]
_NAMES_ITSELF = lazy_pattern(rf"{THIS} (?:\w+ )?(?:{DOCUMENTS}|page)")
_ABOUT_OTHERS = ("title", "supersedes", "deciders", "other")


class VetoPassage(NamedTuple):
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
    for note in (_TITLE_NOTE.search(title), _NAME_NOTE.search(own_name(layout.path))):
        if note:
            yield from filter(None, note.groups())
    if layout.is_policy:
        folders = ("-".join(bare(spaced(folder)).split()) for folder in layout.folders)
        for name in (title, own_name(layout.path), *folders):
            yield from _statuses_at_the_ends(name, layout.words)
    yield from layout.folders


def _statuses_at_the_ends(name: str, words: Vocabulary) -> list[str]:
    """The status in a policy's name such as "Withdrawn - Passwords" or `passwords-withdrawn`."""
    first, *others = _NAME_BREAK.split(name)
    ends = [first] if others else []
    if " " in name:
        ends += [*filter(bare, others)][-1:]
    else:
        ends += bare(name).split()[1:][-1:]
    return [end.strip() for end in ends if words.statuses.get(bare(end)) in RETIRED or bare(end) in _ARCHIVED_COPY]


def why_set_aside(layout: Layout) -> str | None:
    """Says so if the title is struck out, or the file is in an archive folder."""
    if any(STRUCK.fullmatch(section.heading) for section in layout.titles):
        return "Its title is struck out"
    for folder in layout.folders:
        name = bare(spaced(folder))
        rest = _KIND_OF_FILES.sub("", name).strip()  # as in `archived-policies`
        if rest in _ARCHIVES or (rest != name and (rest == "old" or layout.words.statuses.get(rest) in RETIRED)):
            return f"It is in {folder}/"
    return None


def passages_of(layout: Layout) -> Iterator[VetoPassage]:
    """Yields the statements, the opening, and then whatever in the other sections may be about the document."""
    for statement in layout.statements:
        yield from stated_passages(statement, layout)
    for place, line in enumerate(layout.opening):
        yield VetoPassage(line.text, layout.file_line(line.span), is_notice=place < len(layout.notices))
    stated = {statement.span for statement in layout.statements}
    for section in layout.opening_sections:
        yield from _rows(section, stated, layout)
    for place, section in enumerate(layout.content):
        if section.span not in stated:
            yield from _section(section, stated, layout, is_first=place == 0)


def stated_passages(statement: Statement, layout: Layout) -> Iterator[VetoPassage]:
    """Yields a statement's value as passages, each with its label in front unless it is the status."""
    is_last_day = statement.label == "effective_to" and re.search(r"\d", statement.text)
    is_only_a_day = statement.label in ("date", "other_date") and not bare(statement.text)
    if statement.label in _ABOUT_OTHERS or is_last_day or is_only_a_day:
        return
    is_status = statement.label == "status"
    key = re.sub(r"[_-]+", " ", spaced(statement.key or statement.label or ""))
    for line in with_their_labels(statement.lines, layout.words):
        if is_status and lists_the_choices(line.text[:1000], layout.words):
            continue
        text = line.text if is_status else f"{key}: {line.text}"
        typed = _TYPED_LINK.fullmatch(line.text)
        if typed:
            text = f"{typed[1]} by another"
        number = statement.file_line if line.span is FRONT_MATTER else layout.file_line(line.span)
        yield VetoPassage(text, number, is_status=is_status)


def _section(section: Section, stated: set[range], layout: Layout, *, is_first: bool) -> Iterator[VetoPassage]:
    """Yields one section of content as passages, marked as notices where it gives news of the document."""
    is_update = _announces_news(section) or section.label in ("status", "history")
    # Each option may have a status or notes of its own, so a subsection counts only if it opens the file or is a log.
    is_own = section.level <= 2 or is_first or (is_update and bool(_DATED_OR_A_LOG.search(section.heading)))
    is_notice = is_own and (is_update or bool(_LINKS.match(section.name)))
    if is_first or (is_own and is_update):
        yield VetoPassage(section.heading, layout.file_line(section.span))
    may_speak = _may_speak_of_itself(section.folded)
    if not (is_notice or may_speak or (is_own and ":" in section.folded)):
        return
    for line in with_their_labels(section.lines, layout.words):
        label = label_of(line.text[:80])
        is_news = is_labelled = False
        if label != line.text[:80]:
            # In a list, "Deprecation notice:" is about the item.
            is_news = bool(_NEWS.match(bare(label))) and not (line.depth and bare(label).startswith("deprecation"))
            is_status = layout.words.label(label) in ("status", "superseded_by")
            is_labelled = is_own and is_status and section.name not in GLOSSARIES
        is_noticed = is_notice or is_labelled or (is_own and is_news)
        is_of_another_item = line.depth > 1 and searchable(line.text).startswith("superseded by")
        if is_noticed or (may_speak and not is_of_another_item and _may_speak_of_itself(searchable(line.text))):
            is_aside = not (is_update or is_news or is_labelled)
            number = layout.file_line(line.span)
            yield VetoPassage(line.text, number, is_noticed, is_update or is_news, is_aside=is_aside)
    if is_notice:
        yield from _rows(section, stated, layout)


def _may_speak_of_itself(folded: str) -> bool:
    """A quick test. Outside a notice, a sign needs the document's own name, or its successor's."""
    return bool(_NAMES_ITSELF.search(folded)) or "superseded by" in folded or cjk.has_cjk(folded)


def _announces_news(section: Section) -> bool:
    if not _NEWS.search(section.name):
        return False
    return not _A_SUBJECT.fullmatch(section.name) or bool(_DATED_OR_A_LOG.search(section.heading))


def _rows(section: Section, stated: set[range], layout: Layout) -> Iterator[VetoPassage]:
    """Yields the rows of the tables that weren't read as statements. In a dated row of a log, each cell counts."""
    for rows, span in section.tables:
        if span in stated or is_legend(rows):
            continue
        is_pairs = all(len(row) == 2 for row in rows) and not any(layout.words.label(row[1]) for row in rows[:1])
        separator = ": " if is_pairs else ", "
        for row in rows if is_pairs else _without_old_versions(rows, layout.words):
            is_log = any(re.fullmatch(r"[\d./-]{8,10}", cell) for cell in row[:2])
            yield VetoPassage(("; " if is_log else separator).join(row), layout.file_line(span))


def _without_old_versions(rows: list[list[str]], words: Vocabulary) -> list[list[str]]:
    """The rows below the head. Where each version has a status, only the highest one's is the document's."""
    if any(map(any, rows[1:])) and bare(rows[0][0]) == "version" and "status" in map(words.label, rows[0]):
        return [list(newest_row(rows, words))]
    return rows[1:]
