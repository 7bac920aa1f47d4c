"""Recognises the files among policies that lay nothing down: stubs, change logs, forms and lists of links."""

import re
from typing import NamedTuple

from bankbook.model.formats import stem_of
from bankbook.sources.adr.header.fields.naming import TEMPLATE_TAG, own_name
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import Section
from bankbook.text.languages import any_word, one_of, phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, fold

_LOGS = phrases("names.log")
_CONTENTS = phrases("headings.contents", "names.links")
_DETAILS = phrases("headings.control", "headings.log")
_DUTY = lazy_pattern(rf"{any_word('grammar.duty')}|{one_of('unspaced.duty')}")
_STUB = lazy_pattern(rf"^todo\b|{any_word('placeholders.stubs')}|{one_of('unspaced.stubs')}")
_FORM_NAME = lazy_pattern(rf".*\b{one_of('names.form')}|{one_of('names.form_of')} .*")
_DECLARATION = lazy_pattern(rf"{one_of('placeholders.declarations')}\b")
_LINK = lazy_pattern(r"!?\[(?:[^\[\]]|\[[^\[\]]*\])*+\](?:\([^()]*\)|\[[^\[\]]*\])|<a\s.*?</a>|<?https?://\S+")
_OPENS_WITH_A_LINK = lazy_pattern(rf"(?:[^|\[]{{0,30}}\|)?[^\w\[<]*(?:\d+[.)] *)?(?:{_LINK.pattern})")
_LINE_TO_FILL = lazy_pattern(r"(?:\\?_){4,}|\.{6,}+(?! ?\d)|…{2,}+(?! ?\d)")
_IN_BRACKETS = r"(?<!\w)\\?\[(?![ xX^!])[^\[\]]{3,}\](?![(\[:])"
_PROMPT = lazy_pattern(rf"{_IN_BRACKETS}|<[A-Za-z][\w ,.'-]{{2,}}>|Click (?:or tap )?here to")
_LABELLED = lazy_pattern(r"[^:|]{5,30}(?::[*_]* | \| )")
_THIS = lazy_pattern(any_word("grammar.this"))
_RELATED = lazy_pattern(any_word("headings.links"))
_TAG = lazy_pattern(r"</?[A-Za-z][^<>]*>")
_WORD = lazy_pattern(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_LONGEST_READ = 30_000  # characters; nobody writes a stub, a form or a list this long
_SHORT = 40  # words of prose that can only introduce something


class _Matter(NamedTuple):
    """A document's text, less its title and what it states about itself."""

    lines: list[str]  # with each row of a table as one
    headings: list[str]
    blank_cells: int
    states_a_duty: bool


def why_not_a_rule(layout: Layout, title: str) -> str:
    """Says what a file is if it lays nothing down, and otherwise gives nothing."""
    names = {bare(title), bare(own_name(layout.path))}
    if names & _LOGS:
        return "It is a change log"
    if len(layout.document.body) > _LONGEST_READ:
        return ""
    matter = _matter_of(layout)
    if _is_stub(matter, layout):
        return "It has no content yet"
    if _is_form(matter, layout, title):
        return "It is a form or a template"
    if bare(title) in _CONTENTS and not matter.states_a_duty:
        return "It is a list of contents or links"
    if _is_list_of_links(matter, layout):
        return "It is a list of links"
    return ""


def _matter_of(layout: Layout) -> _Matter:
    stated = {span.start for one in layout.statements for span in one.body_spans if span}
    if layout.title_line:
        stated.add(layout.title_line.span.start)
    sections = [one for one in layout.sections if one in layout.opening_sections or not _holds_details(one)]
    lines, blank_cells = [], 0
    for section in sections:
        lines += [line.text for line in section.lines if line.span.start not in stated]
        for rows, span in section.tables:
            if span.start not in stated:
                lines += [" | ".join(row) for row in rows]
                blank_cells += sum(1 for row in rows[1:] if row and not any(row[1:]))
    headings = [one.heading for one in sections if one not in layout.opening_sections]
    return _Matter(lines, headings, blank_cells, bool(_DUTY.search(fold("\n".join([*lines, *headings])))))


def _holds_details(section: Section) -> bool:
    """Whether a section is one such as "Document control", with labelled values and no prose."""
    return section.name.removeprefix("document ") in _DETAILS and not any(
        line.text.endswith(".") for line in section.lines
    )


def _is_stub(matter: _Matter, layout: Layout) -> bool:
    """Whether it has only headings, or little besides words such as "Coming soon"."""
    stubs = [text for text in (*matter.lines, *matter.headings) if _says_it_is_a_stub(text)]
    others = "\n".join(line for line in matter.lines if line not in stubs)
    if stubs:
        return _count_words(others) < _SHORT / 2 and not _DUTY.search(fold(others))
    if _count_words(others) or matter.states_a_duty or layout.stated("status"):
        return False
    return not any(node.kind in ("CodeBlock", "Image") for node in layout.document.tree.root.walk())


def _says_it_is_a_stub(text: str) -> bool:
    """Whether a short line opens with such words, or says them of the page. "Owner: TBD" leaves only a detail open."""
    if len(text) > 300 or not _STUB.search(bare(text)):
        return False
    if _LABELLED.match(text) and not _STUB.match(bare(text)) and not bare(text).startswith("note"):
        return False
    for sentence in map(bare, re.split(r"[.!] ", text)):
        stub = _STUB.search(sentence)
        if stub and stub.start() == 0:
            return True
        if stub and (stub.end() == len(sentence) or _THIS.search(sentence) or not stub[0].isascii()):
            return not _DUTY.search(sentence)
    return False


def _is_form(matter: _Matter, layout: Layout, title: str) -> bool:
    """Whether it is mostly for filling in. A policy may have a few blanks, or a form after its rules."""
    text = "\n".join(matter.lines)
    words = _count_words(text)
    defined = re.findall(r"(?m)^ {0,3}(\[[^\[\]]+\]):", layout.document.body)
    prompts = [prompt for prompt in _PROMPT.findall(_LINK.sub(" ", text)) if prompt not in defined]
    # The same one again and again, such as [Company], is a name to be put into a finished text.
    prompted_words = sum(len(_WORD.findall(prompt)) for prompt in set(prompts))
    if len(set(prompts)) >= 3 and prompted_words > words / 3:
        return True
    blanks = len(_LINE_TO_FILL.findall(layout.document.body)) + matter.blank_cells
    blanks += sum(1 for line in matter.lines if line.rstrip("*_ ").endswith(":") and _count_words(line) <= 4)
    if _FORM_NAME.fullmatch(bare(title)):
        return bool(blanks or prompts) or not matter.states_a_duty
    if blanks >= 2 and matter.lines and _DECLARATION.match(bare(matter.lines[0])):
        return True
    fields = len(_LINE_TO_FILL.findall(text)) + matter.blank_cells + len(set(prompts))
    return fields >= 3 and words < fields * 8 and not matter.states_a_duty


def _is_list_of_links(matter: _Matter, layout: Layout) -> bool:
    """Whether it has lines that open with a link, with at most some words to introduce them."""
    links = [line for line in matter.lines if _OPENS_WITH_A_LINK.match(line) and not line.startswith(("!", "[!"))]
    prose = "\n".join(line for line in matter.lines if line not in links)
    related = [line.text for one in layout.content if _RELATED.match(one.name) for line in one.lines]
    is_index = own_name(layout.path) != stem_of(layout.path).rpartition("/")[2]
    if prose and not is_index:  # a short policy may end with a long "See also"
        links = [line for line in links if line not in related]
    if len(links) < (1 if is_index else 3) or _DUTY.search(fold(_LINK.sub(" ", "\n".join(matter.lines)))):
        return False
    remarks = sum(_count_words(_LINK.sub(" ", line)) for line in links)
    return _count_words(prose) <= _SHORT + len(links) and remarks <= len(links) * 15


def _count_words(markdown: str) -> int:
    """Counts the words, less those in tags and addresses."""
    text = re.sub(r"\]\([^()]*\)", "]", TEMPLATE_TAG.sub(" ", markdown))
    return len(_WORD.findall(_TAG.sub(" ", text)))
