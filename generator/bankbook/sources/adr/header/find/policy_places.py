"""Tells the places where a policy speaks of itself from its matter, which may be about statuses and endings too."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from bankbook.model.record import RETIRED
from bankbook.sources.adr.header.layout import Layout, Statement
from bankbook.sources.adr.header.read.clauses import ticked_only
from bankbook.sources.adr.header.read.status import opens_with_status
from bankbook.sources.adr.header.read.status_rules import NAMES_SUCCESSOR
from bankbook.sources.adr.header.sections import (
    Paragraph,
    Section,
    TextLine,
    label_of,
    lines_of,
    searchable,
    unwrapped,
)
from bankbook.sources.adr.words.vocabulary import DOCUMENTS, OWN_NAME, Label, Vocabulary
from bankbook.text.languages import any_word, keywords, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.placeholders import is_placeholder
from bankbook.text.words import bare

GLOSSARIES = phrases("headings.glossary")
_OWN_WORDS = one_of("headings.control", "headings.log", "headings.news", "headings.news_of_itself", "headings.sign_off")
_OWN_HEADING = lazy_pattern(rf"(?:(?:{DOCUMENTS}|{_OWN_WORDS}|of|this)(?: |$))+")
_ONLY_A_KIND = lazy_pattern(rf"(?:the )?{DOCUMENTS}|implementation|changes?|important")
_A_DOCUMENTS_STATUS = lazy_pattern("(?:document|policy) status|status of this")
_NAMES_ITSELF = lazy_pattern(OWN_NAME)
_RELATED = lazy_pattern(any_word("headings.links"))
_SUCCEEDED = keywords("supersession.superseded_by")
_DUTY = lazy_pattern(any_word("grammar.duty"))
_TERM = lazy_pattern(r"[^:：(–—]*?(?=[:：(–—]| - |$)")
_YEAR = lazy_pattern(r"\d{4}|\d/\d")
_MOST_BANNER_LINES = 20
_MOST_COVER_SECTIONS = 4
_MOST_WORDS_ON_A_COVER = 50
_SENTENCE = 8  # words
_Text = TypeVar("_Text", TextLine, Paragraph)


def banners_of(layout: Layout) -> list[TextLine]:
    """The lines in which a word such as "Withdrawn" is said of the policy.

    They are those at the top, the first in a section such as "Document control", and the last of all.
    """
    words = layout.words
    banners = list(islice(_without_lists(layout.preamble, words), _MOST_BANNER_LINES))
    cover = cover_sections(layout)
    for section in cover:
        lines = unwrapped(section.lines[:4], words)
        banners += (line for line in lines if not (line.depth or _is_sentence(line) or _is_status_line(line, words)))
    for section in (*layout.opening_sections, *cover):
        banners += _boxes(section)
    for section in layout.content:
        if is_own_section(section, words):
            banners += (line for line in unwrapped(section.lines[:3], words)[:1] if not line.depth)
    banners += _footer(layout.sections[-1], words)
    stated = {line.span for statement in layout.statements for line in statement.lines}
    banners = [line for line in dict.fromkeys(banners) if line in layout.preamble or line.span not in stated]
    return without_legend(banners, words)


def without_legend(lines: list[_Text], words: Vocabulary) -> list[_Text]:
    """Leaves out lines such as "Retired: no longer used", if there are several and they tell of no event."""
    terms = {line for line in lines if ":" in line.text[:40] and _status_defined(line.text, words)}
    if len(terms) < 3:
        return lines
    return [line for line in lines if line not in terms or _YEAR.search(line.text) or " was " in line.text]


@lru_cache(maxsize=1)
def status_lines(layout: Layout) -> list[TextLine]:
    """The lines such as "Status: Withdrawn" that are below the opening, and not among the policy's matter."""
    sections = [one for one in layout.content if ":" in one.folded or not _SUCCEEDED.isdisjoint(one.word_set)]
    found = [(one, line) for one in sections for line in one.lines if _is_status_line(line, layout.words)]
    cover = cover_sections(layout)
    on_the_cover = [line for section, line in found if section in cover]
    lines = []
    for section, line in found:
        if section.name in GLOSSARIES or len(layout.words.statuses_in(bare(line.text))) > 1:
            continue
        is_only_one = len(found) == 1 and (section.level <= 2 or section is layout.sections[-1])
        is_prominent = not line.depth and (is_only_one or on_the_cover == [line])
        is_in_its_place = is_own_section(section, layout.words) or _RELATED.match(section.name)
        if is_prominent or is_in_its_place or _A_DOCUMENTS_STATUS.match(bare(line.text[:80])):
            lines.append(line)
    return lines


def cover_sections(layout: Layout) -> list[Section]:
    """The sections of content up to the first that has prose, as on a cover page with several headings."""
    if sum(len(line.text.split()) for line in layout.preamble if _is_sentence(line)) > _MOST_WORDS_ON_A_COVER:
        return []
    endings = {one.name for one in layout.content if layout.words.statuses.get(one.name) in RETIRED and one.lines}
    sections: list[Section] = []
    for section in layout.content[:_MOST_COVER_SECTIONS]:
        is_a_banner = section.name in endings and not (sections or layout.preamble)
        if len(endings) > 1 and section.name in layout.words.statuses and not is_a_banner:  # a section for each
            break
        sections.append(section)
        if any(_is_sentence(line) or line.text.endswith(".") for line in section.lines):
            break
    return sections


def is_own_section(section: Section, words: Vocabulary) -> bool:
    """Whether a heading is one such as "Document control" or "Recent updates", and not "Security updates"."""
    if section.label in ("status", "history", "metadata"):
        return not is_matter(section, section.label, words)
    return bool(_OWN_HEADING.fullmatch(section.name[:80])) and not _ONLY_A_KIND.fullmatch(section.name)


def is_matter(section: Section, label: Label | None, words: Vocabulary) -> bool:
    """Whether a section such as "Status", "Tags" or "Expiry" lays down rules on that subject, and states no fact."""
    if label in ("status", "history"):
        return _explains_statuses(section, words)
    if label in ("supersedes", "superseded_by", "metadata") or not section.lines:
        return False
    first = section.lines[0].text
    if label in ("title", "tags", "deciders"):
        return len(first.split()) >= _SENTENCE or first.endswith((".", ":")) or bool(section.tables)
    return not (_YEAR.search(first) or is_placeholder(first))


def is_in_a_list_of_fields(statement: Statement, layout: Layout) -> bool:
    """Whether a line such as "Status: open or closed" is an item under a sentence such as "Each ticket records:"."""
    if statement.label != "status" or not statement.lines or not statement.lines[0].depth:
        return False
    above = [line for line in layout.preamble if not line.depth and line.span.start < statement.span.start]
    is_one_status = bare(statement.text) in layout.words.statuses
    return bool(above) and _is_lead_in(above[-1]) and not is_one_status and not _names_itself(above[-1].text)


def _explains_statuses(section: Section, words: Vocabulary) -> bool:
    """Whether a section lists the statuses that other things may have, or gives a rule about them."""
    lines = unwrapped(section.lines[:60], words)
    texts = [line.text for line in lines] + [": ".join(row) for rows, _ in section.tables for row in rows[:60]]
    terms = [text for text in texts if _status_defined(text, words)]
    is_history = any(_YEAR.search(text) or ticked_only(text) != [text] for text in terms)
    if is_history or not texts or (_names_itself(texts[0]) and not texts[0].endswith(":")):
        return False
    explained = [text for text in terms if bare(text) not in words.statuses]
    if lines and opens_with_status(texts[0], words):
        return len(explained) > 2
    if any(map(_is_lead_in, lines)) and len(words.statuses_in(bare(section.folded))) > 1:
        return True
    is_a_rule = _DUTY.search(bare(texts[0])) and "not be" not in texts[0]
    return bool(len(explained) > 1 or is_a_rule or ("state" in section.name and lines and _is_sentence(lines[0])))


def _status_defined(text: str, words: Vocabulary) -> str:
    """The status that a line such as "Retired: no longer used" opens with, if any."""
    term = _TERM.match(text[:80])
    name = bare(term[0]) if term else ""
    return name if name in words.statuses else ""


def _without_lists(lines: Iterable[TextLine], words: Vocabulary) -> Iterator[TextLine]:
    """Yields whole sentences up to a long lead-in, less a table of contents and any list with a short one."""
    is_led_in = False
    for line in unwrapped(lines, words):
        if not line.depth:
            is_led_in = _is_lead_in(line)
        if is_led_in and _is_sentence(line) and not line.depth:
            return
        if not (line.is_contents_entry or (is_led_in and line.depth)):
            yield line


def _footer(section: Section, words: Vocabulary) -> list[TextLine]:
    """The last line, if it stands apart from the matter above it."""
    if len(section.lines) < 2:
        return []
    above, line = section.lines[-2:]
    goes_on = line.depth or not line.starts_block or _is_lead_in(above) or _status_defined(above.text, words)
    return [] if goes_on or _is_sentence(line) or _is_status_line(line, words) else [line]


def _boxes(section: Section) -> Iterator[TextLine]:
    """Yields each table of one cell, which is how a word processor frames a banner."""
    for rows, span in section.tables:
        cells = [cell for row in rows for cell in row if cell]
        if len(cells) == 1:
            yield from lines_of(cells[0], span[:1])


def _is_status_line(line: TextLine, words: Vocabulary) -> bool:
    label = label_of(line.text[:80])
    if label == line.text[:80]:
        return bool(NAMES_SUCCESSOR.match(bare(label[:30])))
    return words.label(label) in ("status", "superseded_by")


def _is_lead_in(line: TextLine) -> bool:
    return line.text.rstrip("*_ ").endswith((":", "：")) and len(line.text.split()) > 2


def _is_sentence(line: TextLine) -> bool:
    """Whether a line is ordinary prose, and not a label, a stamp or a stressed notice."""
    return len(line.text.split()) >= _SENTENCE and not line.text.startswith(("*", "_")) and not line.text[:5].isupper()


def _names_itself(text: str) -> bool:
    return bool(_NAMES_ITSELF.search(searchable(text)))
