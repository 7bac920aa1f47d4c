"""Joins lines into paragraphs and list items, across columns and pages."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from bankbook.markup.conversion.pdf.layout import Line, TypeStyle, Word, text_of_lines, usual_style
from bankbook.markup.conversion.pdf.lines import BULLET, NUMBER
from bankbook.text.patterns import lazy_pattern

_ENDS_A_SENTENCE = lazy_pattern(r"(?:[.:;!?。：]|[;,] (?:and|or))[\"'”’)\]]*$")
_LABELLED = lazy_pattern(r"[A-Z][^\s:]*(?: [^\s:]+){0,3}:(?: |$)")
_USUAL_LEADING = 1.2


@dataclass(eq=False)
class PdfParagraph:
    """A paragraph, a heading or a list's item."""

    lines: list[Line]
    level: int = 0  # of a heading, where the title's is 1

    @property
    def words(self) -> list[Word]:
        """Its words, with any marker."""
        return [word for line in self.lines for word in line.words]

    @property
    def text(self) -> str:
        """Its text, with any marker."""
        return text_of_lines(self.lines)

    @property
    def marker(self) -> str:
        """The bullet or number that opens it."""
        return marker_of(self.lines[0])

    @property
    def style(self) -> TypeStyle:
        """The style of most of it."""
        return usual_style(self.words)

    @property
    def is_code(self) -> bool:
        """Whether it is all in typewriter type."""
        return all(word.style.is_monospaced for word in self.words)


def marker_of(line: Line) -> str:
    """The bullet or number that opens a line."""
    first, *others = line.text.split(" ", 1)
    return first if others and (BULLET.fullmatch(first) or NUMBER.fullmatch(first)) else ""


def usual_leading(lines: list[Line], body: TypeStyle) -> float:
    """The distance from one line of a paragraph to the next, in the type's size."""
    steps: Counter[float] = Counter()
    for above, line in pairwise(lines):
        step = (line.box.bottom - above.box.bottom) / max(1, line.style.size)
        if line.text[0].islower() and line.style.size == body.size and 0.8 < step < 3:
            steps[round(step, 1)] += 1
    return max(steps, key=steps.__getitem__, default=_USUAL_LEADING)


def paragraphs_of(lines: list[Line], leading: float, neighbours: dict[int, list[Line]]) -> list[PdfParagraph]:
    """Joins lines that follow each other. Their `neighbours`, by page, show how far they could run."""
    paragraphs: list[PdfParagraph] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1], line, leading, neighbours):
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(PdfParagraph([line]))
    return paragraphs


def _continues(paragraph: PdfParagraph, line: Line, leading: float, neighbours: dict[int, list[Line]]) -> bool:
    last, size = paragraph.lines[-1], line.style.size
    if last.is_note or line.is_note or abs(last.style.size - size) > 0.16 * size:
        return False
    step = line.box.bottom - last.box.bottom
    is_in_next_column = line.page != last.page or step < -size
    if _is_code(line) and paragraph.is_code:
        return is_in_next_column or step < 3 * leading * size
    if not is_in_next_column and (step > (leading + 0.22) * size or line.has_rule_above or step < size / 2):
        return False
    is_open = not _ENDS_A_SENTENCE.search(last.text[-20:])
    is_full = _is_full(last, line, neighbours)
    if marker := marker_of(line):
        # A sentence may wrap just before "2.1" or a dash.
        is_hanging = not paragraph.marker or line.box.left > paragraph.lines[0].box.left + size / 2
        is_aligned = abs(line.box.left - _text_left(last)) < 2
        return is_open and is_full and is_hanging and is_aligned and marker.isascii() and not _has_tab(line)
    if is_open and line.text[0].islower() and (is_full or len(last.text) > 30):
        return True
    if _changes_style(last, line) or (is_in_next_column and not is_open):
        return False
    if _LABELLED.match(line.text) and (_LABELLED.match(last.text) or not is_open):
        return False
    is_indented = line.box.left > _text_left(last) + size and not is_open and not paragraph.marker
    return is_full and not is_indented


def _is_code(line: Line) -> bool:
    return all(word.style.is_monospaced for word in line.words)


def _changes_style(last: Line, line: Line) -> bool:
    """Whether one line is all in a style that the other doesn't meet it with, as a heading is."""
    ours, theirs = last.words[-1].style, line.words[0].style
    is_whole = all(word.style == ours for word in last.words) or all(word.style == theirs for word in line.words)
    return is_whole and (ours.is_bold != theirs.is_bold or abs(last.style.size - line.style.size) > 0.5)


def _text_left(line: Line) -> float:
    return line.words[1 if marker_of(line) and len(line.words) > 1 else 0].box.left


def _has_tab(line: Line) -> bool:
    return len(line.words) > 1 and line.words[1].box.left - line.words[0].box.right > 0.55 * line.style.size


def _is_full(last: Line, line: Line, neighbours: dict[int, list[Line]]) -> bool:
    """Whether the next line's first word would not have fitted."""
    column = [one.box for one in neighbours[last.page] if one.box.shared_width(last.box) > 0]
    # Beside another column, a heading across both says nothing.
    right = max((box.right for box in column), default=last.box.right)
    beside = [one.box.left for one in neighbours[last.page] if one.box.is_level_with(last.box)]
    next_column = min((left for left in beside if left > last.box.right), default=None)
    if next_column is not None:
        right = max((box.right for box in column if box.right < next_column), default=right)
    first = line.words[0].box
    for word in line.words[1:]:
        if word.follows_space:
            break
        first = first._replace(right=word.box.right)
    return last.box.right + first.width + 1.5 * line.style.size > right
