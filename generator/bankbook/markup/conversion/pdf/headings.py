"""Tells headings from other paragraphs, by the file's outline and by their type, and finds the title."""

from collections.abc import Iterator
from typing import NamedTuple

from bankbook.markup.conversion.pdf.layout import TypeStyle
from bankbook.markup.conversion.pdf.lines import BULLET
from bankbook.markup.conversion.pdf.paragraphs import PdfParagraph
from bankbook.markup.conversion.titles import (
    KIND_OF_DOCUMENT,
    may_be_a_title,
    names_a_kind,
    names_a_section,
    states_a_fact,
)
from bankbook.text.languages import phrases
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_LONGEST = 150  # characters
_LARGER = 1.12
_NUMBERED = lazy_pattern(r"(\d{1,2}(?:\.\d{1,2})*)\.? ")
_LABELLED = lazy_pattern(r"[^:]{1,40}: \S")


class OutlineEntry(NamedTuple):
    """One of the bookmarks that a viewer lists beside the pages."""

    words: str  # bare
    level: int  # from 0


def mark_headings(paragraphs: list[PdfParagraph], body: TypeStyle, outline: list[OutlineEntry], named: str) -> None:
    """Gives the title and each heading its level. `named` is the title in the file's properties, a mere hint."""
    levels = {entry.words: entry.level for entry in reversed(outline) if entry.words}
    listed = {one: levels[bare(one.text)] for one in paragraphs if bare(one.text) in levels and _is_listed(one, body)}
    headings = [one for one in paragraphs if one in listed or _looks_like_a_heading(one, body)]
    title = _title(paragraphs, set(headings), body, bare(named))
    if title:
        cover = paragraphs[: paragraphs.index(title[-1]) + 1]
        headings = [one for one in headings if one not in cover]
    for part in title:
        part.level = 1
    open_depths: list[tuple[int, int]] = []
    for heading, depth in zip(headings, _depths(headings, listed), strict=True):
        open_depths = [*(one for one in open_depths if one < depth), depth]
        heading.level = min(6, 1 + len(open_depths))


def _depths(headings: list[PdfParagraph], listed: dict[PdfParagraph, int]) -> Iterator[tuple[int, int]]:
    """The outline ranks the styles that it knows. Any other comes below the nearest of those that stands out more."""
    ranks = sorted(set(map(_prominence, headings)))
    known = {_prominence(one): listed[one] for one in headings if one in listed}
    for heading in headings:
        own = _prominence(heading)
        if own in known:
            yield listed.get(heading, known[own]), 0
        else:
            yield max((level for other, level in known.items() if other < own), default=-1), ranks.index(own)


def _is_listed(paragraph: PdfParagraph, body: TypeStyle) -> bool:
    """Authors give whole clauses a heading's style, for its numbers, and a plain item may repeat a heading's words."""
    is_plain = paragraph.style == body and (paragraph.text.endswith(".") or BULLET.fullmatch(paragraph.marker))
    return len(paragraph.text) <= _LONGEST and not is_plain


def _looks_like_a_heading(paragraph: PdfParagraph, body: TypeStyle) -> bool:
    text, style = paragraph.text, paragraph.style
    if len(text) > _LONGEST or len(bare(text)) < 2 or BULLET.fullmatch(paragraph.marker) or paragraph.lines[0].is_note:
        return False
    if states_a_fact(text):
        return False
    if style.size >= _LARGER * body.size and (not text.endswith(".") or style.size > 1.5 * body.size):
        return not (_LABELLED.match(text) and len({word.style.is_bold for word in paragraph.words}) > 1)
    if text.endswith((".", ",", ";")) or style.size < 0.9 * body.size or paragraph.is_code:
        return False
    words = [word for word in paragraph.words if any(map(str.isalpha, word.text))]
    is_bold = not body.is_bold and all(word.style.is_bold for word in words)
    is_coloured = all(_differ(word.style.colour, body.colour) and not word.href for word in words)
    is_numbered_capitals = text.isupper() and bool(_NUMBERED.match(text))
    is_labelled = bool(_LABELLED.match(text)) and not _NUMBERED.match(text)
    return (is_bold or is_coloured or is_numbered_capitals) and not is_labelled and len(paragraph.lines) <= 2


def _differ(colour: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return max(abs(ours - theirs) for ours, theirs in zip(colour, other, strict=True)) > 70


def _prominence(heading: PdfParagraph) -> tuple[int, int, bool]:
    """Sorts the styles of headings, from the highest level."""
    number = _NUMBERED.match(heading.text)
    depth = number[1].removesuffix(".0").count(".") if number else 0
    return -round(heading.style.size), depth, not heading.style.is_bold


def _title(
    paragraphs: list[PdfParagraph], headings: set[PdfParagraph], body: TypeStyle, named: str
) -> list[PdfParagraph]:
    """The likeliest of the lines that open the first page, above its first section. It may be in two parts."""
    opening = [one for one in paragraphs if one.lines[0].page == paragraphs[0].lines[0].page]
    candidates = _candidates(opening, headings, body, named)
    if not candidates:
        return []
    # A cover may give the company's name first, or in larger type. Any other page has its sections' headings too.
    is_a_cover = not any(len(one.text) > _LONGEST or one.text.endswith(".") for one in opening)
    later = {one.style for one in headings if one not in candidates}
    first, *others = candidates
    rivals = [first, *(one for one in others if is_a_cover or not _may_head_a_section(one, first, later))]
    title = max(rivals, key=lambda one: (names_a_kind(one.text), one.style.size))
    place = opening.index(title)
    is_only_a_kind = not KIND_OF_DOCUMENT.sub("", bare(title.text)).replace(" and ", "").strip()
    if is_only_a_kind and place and opening[place - 1] in candidates:
        return opening[place - 1 : place + 1]
    return [title]


def _candidates(
    opening: list[PdfParagraph], headings: set[PdfParagraph], body: TypeStyle, named: str
) -> list[PdfParagraph]:
    candidates: list[PdfParagraph] = []
    least = 0.0
    for paragraph in opening:
        text, words = paragraph.text, bare(paragraph.text)
        is_like_a_section = words in phrases("headings.first") or paragraph.marker or _NUMBERED.match(text)
        rest = [body.size, *(one.style.size for one in headings if one is not paragraph)]
        if is_like_a_section and paragraph in headings and paragraph.style.size <= max(rest):
            break
        if len(text) > _LONGEST / 2 and paragraph.style == body:
            if candidates:
                break
            least = _LARGER**2 * body.size  # below a notice, bold type is not enough
        is_named = words == named or (paragraph is opening[0] and _is_a_plain_title(paragraph))
        if (paragraph in headings or is_named) and paragraph.style.size >= least and may_be_a_title(text):
            candidates.append(paragraph)
    return candidates


def _may_head_a_section(heading: PdfParagraph, first: PdfParagraph, later: set[TypeStyle]) -> bool:
    if names_a_section(heading.text):
        return True
    ends_as_a_title = heading.style == first.style and KIND_OF_DOCUMENT.fullmatch(bare(heading.text).split()[-1])
    return heading.style in later and not ends_as_a_title


def _is_a_plain_title(paragraph: PdfParagraph) -> bool:
    return len(paragraph.lines) == 1 and not paragraph.text.endswith(".") and names_a_kind(paragraph.text)
