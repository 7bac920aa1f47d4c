"""A document's summary: the first of its own words that say something, from the decision itself where it has one."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile, zip_longest

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.find.labelled_values import key_of
from bankbook.sources.adr.header.layout import Layout
from bankbook.sources.adr.header.sections import LINK_TO_A_SECTION, Paragraph, Section
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare, shorten

# A paragraph that its author numbered by hand, as "(a)", "b)" or "4.2".
_LETTERED = lazy_pattern(r"(?:\(?(?:[a-zA-Z]|[ivx]{1,5}|\d{1,2})\)|[a-z]\.|\d{1,2}(?:\.\d{1,2})+\.?) ")
_SHORTEST, _LONGEST = 12, 240
_FIELD = lazy_pattern(r"[*_]*\w[\w ()-]{0,24}[*_]*:[*_]* +\S+(?: \S+){0,5}(?<![.!?])")  # such as "Authors: Ana and Bo"
_FIRST_SENTENCES = lazy_pattern(r".{40,}?(?<!\be\.g)(?<!\bi\.e)[.!?。](?=\s+[^a-z]|$)")
_FOOTNOTE_MARK = lazy_pattern(r"\[\^[\w-]+\]")
_NOTICE = lazy_pattern(r"(?i)^\W*(?:©|copyright \W*\d)|all rights reserved|uncontrolled (?:when|if) printed")
_NEUTRAL_WORDS = phrases("headings.neutral")
_PURPOSE = phrases("headings.purpose")


def summary_of(layout: Layout) -> str:
    """Takes the first sentence or two of the stated summary, or else of the decision, the context or any text."""
    return shorten(next(filter(_says_something, map(_first_sentences, _candidates(layout))), ""), _LONGEST)


def _current_words(markdown: str, layout: Layout) -> str:
    """Plain words without those that are struck out, which in a summary would read as if they still held."""
    return plain(markdown, keep_struck=False, within=layout.document.tree)


def _first_sentences(text: str) -> str:
    text = _FOOTNOTE_MARK.sub("", text)
    sentences = _FIRST_SENTENCES.match(text)
    return sentences[0] if sentences else text


def _says_something(text: str) -> bool:
    """Whether a text can be a summary. A lead-in such as "Our policy requires that:" can't."""
    return len(text) >= _SHORTEST and not text.endswith((":", "：")) and bool(bare(text[:_LONGEST]))


def _candidates(layout: Layout) -> Iterator[str]:
    """Yields the texts that could be the summary, the best first."""
    yield from (
        _current_words(statement.text, layout) for statement in layout.statements if statement.label == "summary"
    )
    for wanted in ("decision", "summary", "purpose", "context"):
        yield from _openings_of_sections(layout, wanted)
    introduction = _opening(_introduction(layout), layout)
    if introduction.endswith((".", "。")):  # a sentence, and not a line of names or links
        yield introduction
    yield from _openings_of_sections(layout, None)
    lines = (line.text for line in layout.preamble[:12] if not _FIELD.fullmatch(line.text))
    yield " ".join(_current_words(line, layout) for line in lines)


def _openings_of_sections(layout: Layout, wanted: str | None) -> Iterator[str]:
    for section, following in zip_longest(layout.content, layout.content[1:]):
        if _label_of(section) != wanted:
            continue
        opening = _opening(section.paragraphs, layout) if wanted else _opening_under_heading(section, layout)
        yield opening
        cell = _first_row(section, layout)
        if opening.endswith(":") and len(cell.split()) > 3:
            yield f"{opening} {cell}"
        if following and following.level > section.level:
            heading = _current_words(following.heading, layout)
            if opening.endswith(":") and len(heading.split()) > 3:  # a run of headings, each a statement
                yield f"{opening} {heading}"
            below = _opening_under_heading(following, layout)
            is_neutral = wanted or _is_neutral(section)
            lead = _current_words(section.heading, layout).rstrip(":")
            yield below if is_neutral or not below else f"{lead}: {below}"


def _opening_under_heading(section: Section, layout: Layout) -> str:
    """A section's opening after its heading, which may be "Don't". Only a heading such as "Policy" is left off."""
    paragraphs = list(dropwhile(_is_not_prose, section.paragraphs[:60]))
    texts = list(_as_plain(paragraphs, layout))
    is_list = texts and texts[0].is_item and not texts[0].text.endswith((".", ":"))
    opening = _items(texts) if is_list else _opening(paragraphs, layout)
    heading = _current_words(section.heading, layout).rstrip(":")
    is_needless = not is_list and _is_neutral(section)
    return opening if is_needless or not _says_something(opening) else f"{heading}: {opening}"


def _is_neutral(section: Section) -> bool:
    return _NEUTRAL_WORDS.issuperset(section.name.split())


def _as_plain(paragraphs: list[Paragraph], layout: Layout) -> Iterator[Paragraph]:
    for markdown, is_item in paragraphs[:12]:
        text = _current_words(markdown, layout)
        if text:
            yield Paragraph(text, is_item)


def _label_of(section: Section) -> str | None:
    if section.name in _PURPOSE:
        return "purpose"
    return section.label or key_of(section.heading)


def _introduction(layout: Layout) -> list[Paragraph]:
    """The paragraphs before the first section, less those that hold a statement."""
    unlabelled = {line.text for line in layout.preamble}
    paragraphs = (one for section in layout.opening_sections for one in section.paragraphs)
    return [one for one in paragraphs if one.text.partition("\n")[0].strip() in unlabelled]


def _opening(paragraphs: list[Paragraph], layout: Layout) -> str:
    """The first paragraph, with what it leads into."""
    texts = _as_plain(list(dropwhile(_is_not_prose, paragraphs[:60])), layout)
    lead = next((one.text for one in texts), "")
    if not (lead.endswith((":", ",", "because")) or len(lead) < 30):
        return lead
    rest = list(texts)
    if lead.lower().startswith("in the context of") and lead.endswith(","):  # a Y-statement, a paragraph to each part
        chosen = next((text for text, _ in rest if text.lower().startswith("we decided")), lead)
        return chosen[0].upper() + chosen[1:].rstrip(",.") + "."
    items = _items(rest)
    if not items and lead.endswith(":") and rest and not rest[0].text.endswith(":"):
        items = rest[0].text
    return f"{lead} {items}" if items else lead


def _items(following: list[Paragraph]) -> str:
    """The list that comes next, on one line, with any words that end its sentence, such as "unless…"."""
    items = [one.text for one in takewhile(lambda one: one.is_item or _LETTERED.match(one.text), following)]
    if not items:
        return ""
    for text, _ in following[len(items) : len(items) + 1]:
        if text[0].islower() and text.endswith("."):
            items.append(text)
    return "; ".join(text.rstrip(".;:,") for text in items) + "."


def _first_row(section: Section, layout: Layout) -> str:
    """The longest cell in the first row of a section's first table, as in a table of statements."""
    cells = (cell for rows, _ in section.tables[:1] for row in rows[1:2] for cell in row)
    return _current_words(max(cells, key=len, default=""), layout)


def _is_not_prose(paragraph: Paragraph) -> bool:
    """Whether a paragraph is only a version, a notice, a line of contents, or lines such as "Owner: Ana"."""
    if _NOTICE.search(paragraph.text[:200]):
        return True
    lines = (line.strip(" \\") for line in paragraph.text.split("\n"))
    return all(_is_field(line) or LINK_TO_A_SECTION.fullmatch(line) or not bare(line) for line in lines)


def _is_field(line: str) -> bool:
    """Whether a line is one such as "Owner: Ana". "Chosen option: a queue" is not, since it is the decision."""
    return bool(_FIELD.fullmatch(line)) and not bare(line).startswith(("chosen", "decision", "option", "we "))
