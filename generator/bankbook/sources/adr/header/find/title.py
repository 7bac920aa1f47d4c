"""Finds the heading, or else the line, that is a document's title."""

import re

from bankbook.markup.markdown import plain
from bankbook.model.record import RETIRED
from bankbook.sources.adr.header.fields.naming import own_name
from bankbook.sources.adr.header.find.labelled_lines import HEADER_LABELS, statement_in
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.read.status_rules import JOINER, NO_LONGER
from bankbook.sources.adr.header.sections import Section, TextLine, label_of
from bankbook.sources.adr.words.vocabulary import POLICIES, THIS
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_FIRST_SECTIONS = phrases("headings.first")
_USUAL_WORD = one_of("headings.first", "headings.usual", "grammar.and")
_USUAL_SECTION = lazy_pattern(rf"(?:[ivx]+ )?(?:{_USUAL_WORD}(?: |$)){{1,6}}")
_ONLY_ITS_KIND = lazy_pattern(rf"{POLICIES}(?: and {POLICIES})?")
_NEVER_TITLES = phrases("headings.purpose", "placeholders.stubs")
_FRONT_PAGES = phrases("headings.control", "headings.contents", "headings.log")
_KIND = rf"(?:{POLICIES}s?|{one_of('names.publication')}|{one_of('unspaced.policy')})"
_NAMES_A_POLICY = lazy_pattern(rf"{_KIND}(?: v| version)?$|^(?:{POLICIES}|code) {one_of('grammar.about')} ")
_MARKING = one_of("markings.Confidential", "markings.Restricted", "markings.Secret", "stamps.beside")
_STAMP = lazy_pattern(rf"{THIS} .*|(?:{_MARKING}(?: |$))+|{any_word('policy_labels.version')}")
_SECTION_NUMBER = lazy_pattern(r"\W*(?:(\d)(?:\.0)?[.)]?|(I{1,2})\.) ")
# Older renderers took `#Title` for a heading.
_STRESSED = lazy_pattern(r"(\*\*|__)(?:(?!\1).)+\1|#[^#\s].*")
_MOST_TITLE_WORDS = 14
_MOST_WORDS_ABOVE = 120  # room for a cover page or a banner


def title_sections(layout: Layout) -> list[Section]:
    """The section whose heading is the title, if any is. If an ADR's is only a number, the next one comes too."""
    if layout.is_policy:
        return _title_of_policy(layout)
    headed = layout.sections[1:]
    first = next((place for place, section in enumerate(headed[:3]) if not _is_label(section, layout)), None)
    if first is None or any(layout.words.label(label_of(one.heading)) not in HEADER_LABELS for one in headed[:first]):
        return []
    title = headed[first]
    after = headed[first + 1 : first + 2]
    is_alone = _is_alone(title, headed)
    if not is_alone and title.name in _FIRST_SECTIONS:  # as in Word, where the top heading is for sections
        return []
    if title.level > 1:
        has_statements = any(statement_in(line, layout) for line in title.lines[:3])
        has_header = has_statements or any(section.label == "status" for section in after)
        if first > 0 or not (is_alone or has_header or re.match(r"(?i)adr\b|\w+ ?\d*:", title.heading)):
            return []
    is_only_a_number = title.name in ("", "adr") and after and not _is_label(after[0], layout)
    return [title, *after] if is_only_a_number else [title]


def title_line(layout: Layout) -> TextLine | None:
    """A line at the top that stands for the title: one that names a policy, or else a bold first line."""
    top = layout.sections[0]
    if not top.lines and layout.sections[1:] and _ONLY_ITS_KIND.fullmatch(layout.sections[1].name):
        top = layout.sections[1]  # "Policy" in large type, and its name below
    lines = [line for line in top.lines[:4] if _may_be_a_title(line, top, layout)]
    for line in lines:
        if _names_the_document(bare(line.text), layout):
            return line
    if lines and lines[0] is top.lines[0] and _STRESSED.fullmatch(lines[0].text):
        return lines[0]
    return None


def _title_of_policy(layout: Layout) -> list[Section]:
    """Looks among the first headings, passing over a stamp, a table of contents and the like."""
    headed = layout.sections[1:]
    words_above = _count_words(layout.sections[0])
    for place, section in enumerate(headed[:4]):
        if words_above > _MOST_WORDS_ABOVE:
            break
        is_front_page = section.name.removeprefix("document ") in _FRONT_PAGES
        is_passed = _is_stamp(section.name, layout) or (is_front_page and not _is_alone(section, headed))
        if is_passed or not section.name:
            continue
        if _is_title_of_policy(section, headed[place:], layout):
            return _on_a_cover(headed[place : place + 2], layout)
        if not any(other.level < section.level for other in headed[place:4]):
            break
        words_above += _count_words(section)
    return []


def _is_title_of_policy(section: Section, headed: list[Section], layout: Layout) -> bool:
    """Whether the first of these headings is the title, and not the first section."""
    is_alone = _is_alone(section, headed)
    if section.name == bare(own_name(layout.path)):
        return True
    if _ONLY_ITS_KIND.fullmatch(section.name) or section.heading.rstrip("*").endswith(":"):
        return False
    if _USUAL_SECTION.fullmatch(section.name) or (section.label in HEADER_LABELS and section.level > 1):
        return is_alone and section.level == 1 and section.name not in _NEVER_TITLES
    if _is_numbered_with_others(section, headed):
        return False
    if _names_the_document(section.name, layout):
        return is_alone or not any(other.level < section.level for other in headed[1:4])
    has_another_title = layout.stated("title") or title_line(layout)
    return is_alone or (section.level == 1 and not has_another_title)


def _on_a_cover(headed: list[Section], layout: Layout) -> list[Section]:
    """The title among the first two headings. In capitals, the first is often the organisation's name."""
    first, second = headed[0], headed[-1]
    is_cover = first.heading.isupper() and second.heading.isupper() and _count_words(first) < _MOST_TITLE_WORDS
    if is_cover and _names_the_document(second.name, layout) and not _names_the_document(first.name, layout):
        return [second, first]
    return [first]


def _is_alone(section: Section, headed: list[Section]) -> bool:
    return sum(other.level <= section.level for other in headed) == 1


def _is_numbered_with_others(section: Section, headed: list[Section]) -> bool:
    """Whether a heading is the "1." of a series."""
    numbered = [other for other in headed if other.level == section.level and _SECTION_NUMBER.match(other.heading)]
    return len(numbered) > 1 and numbered[0] is section


def _names_the_document(name: str, layout: Layout) -> bool:
    """Whether folded words are the file's name, or a name such as "Password policy"."""
    in_file_name = bare(own_name(layout.path)).split()
    if name.split() == in_file_name or (len(in_file_name) > 1 and set(in_file_name) <= set(name.split())):
        return True
    return bool(_NAMES_A_POLICY.search(name)) and not _USUAL_SECTION.fullmatch(name)


def _may_be_a_title(line: TextLine, section: Section, layout: Layout) -> bool:
    text, name = plain(line.text), bare(line.text)
    if line.depth or not 0 < len(name.split()) <= _MOST_TITLE_WORDS or "](" in line.text:
        return False
    if text.endswith((".", ",", "!", "。")) or _is_stamp(name, layout) or _USUAL_SECTION.fullmatch(name):
        return False
    if _STRESSED.fullmatch(line.text):
        return not (text.endswith(":") or statement_in(line, layout))
    is_a_paragraph = any(paragraph.text == line.text for paragraph in section.paragraphs[:4])
    return is_a_paragraph and ":" not in text


def _is_stamp(name: str, layout: Layout) -> bool:
    """Whether folded words are a status, a marking or a sentence about the document."""
    status = layout.words.status_pattern.match(name)
    if status and layout.words.statuses[status[0]] in RETIRED and JOINER.match(name[status.end() + 1 :]):
        return True
    return name in layout.words.statuses or bool(_STAMP.fullmatch(name) or NO_LONGER.match(name))


def _count_words(section: Section) -> int:
    return sum(len(line.text.split()) for line in section.lines if not line.is_contents_entry)


def _is_label(section: Section, layout: Layout) -> bool:
    """Whether a heading is one such as "Status" or "Context", and so is not the title."""
    stated = statement_in(TextLine(section.heading, section.span), layout)
    # "State: use Redux" and "Decision: use Redux" are titles.
    if stated and (stated.label == "date" or layout.words.status_pattern.match(bare(stated.text))):
        return True
    if section.label is None:
        return False
    _, first, *others = layout.sections
    if section.label in HEADER_LABELS or section is not first:
        return True
    # A first heading that stands above all others, or has a status right below it, is a title, even "Decision 2".
    is_top = bool(others) and all(other.level > section.level for other in others)
    below = (statement_in(line, layout) for line in section.lines[:5])
    return not (is_top or any(one and one.label == "status" for one in below))
