"""Joins lines into paragraphs and list items, across columns and pages."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from bankbook.markup.conversion.pdf.layout import PdfLine, TypeStyle, Word, text_of_lines, usual_style
from bankbook.markup.conversion.pdf.lines import BULLET, NUMBER
from bankbook.markup.conversion.titles import COMPANY, DISPLAY_SIZE
from bankbook.text.patterns import lazy_pattern

_ENDS_A_SENTENCE = lazy_pattern(r"(?:[.:;!?。：]|[;,] (?:and|or))[\"'”’)\]]*$")
_LABELLED = lazy_pattern(r"[A-Z][^\s:]*(?: [^\s:]+){0,3}:(?: |$)")
_USUAL_LEADING, _DOUBLE_LEADING = 1.2, 2.4
_SHORT = 45  # characters


@dataclass(eq=False)
class PdfParagraph:
    """A paragraph, a heading or a list's item."""

    lines: list[PdfLine]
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
        return all(map(_is_code, self.lines))


def marker_of(line: PdfLine) -> str:
    """The bullet or number that opens a line."""
    first, *others = line.text.split(" ", 1)
    return first if others and (BULLET.fullmatch(first) or NUMBER.fullmatch(first)) else ""


def usual_leading(lines: list[PdfLine], body: TypeStyle) -> float:
    """The distance from one line of a paragraph to the next, in the type's size."""
    steps: Counter[float] = Counter()
    for above, line in pairwise(lines):
        step = (line.box.bottom - above.box.bottom) / max(1, line.style.size)
        if line.text[0].islower() and abs(line.style.size - body.size) < 1 and 0.8 < step < 3:
            steps[round(step, 1)] += 1
    return max(steps, key=steps.__getitem__, default=_USUAL_LEADING)


def paragraphs_of(lines: list[PdfLine], leading: float, neighbours: dict[int, list[PdfLine]]) -> list[PdfParagraph]:
    """Joins lines that follow each other. Their `neighbours`, by page, show how far they could run."""
    paragraphs: list[PdfParagraph] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1], line, leading, neighbours):
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(PdfParagraph([line]))
    return paragraphs


def _continues(paragraph: PdfParagraph, line: PdfLine, leading: float, neighbours: dict[int, list[PdfLine]]) -> bool:
    last, size = paragraph.lines[-1], max(1, line.style.size)
    if last.is_note or line.is_note or not _are_of_one_size(last, line):
        return False
    if len(paragraph.lines) == 1 and COMPANY.search(last.text) and len(last.text) < _SHORT:  # above a title
        return False
    step = (line.box.bottom - last.box.bottom) / size
    is_in_next_column = line.page != last.page or step < -1
    if _is_code(line) and paragraph.is_code:
        return is_in_next_column or step < 3 * leading
    if size >= DISPLAY_SIZE and last.style == line.style and 0 < step < 1.7 and not marker_of(line):
        return True
    is_open = not _ENDS_A_SENTENCE.search(last.text[-20:])
    is_full = _is_full(last, line, neighbours)
    marker = marker_of(line)
    runs_on = is_open and line.text[0].islower() and not marker and (is_full or len(last.text) > _SHORT / 2)
    widest_step = _widest_step(paragraph, leading, is_wrapped=is_open and is_full, runs_on=runs_on)
    if not is_in_next_column and (line.has_rule_above or not 0.5 < step <= widest_step):
        return False
    if marker:
        return is_open and is_full and _wraps_before_marker(paragraph, line)
    if runs_on:
        return True
    if _changes_style(last, line) or (is_in_next_column and not is_open and not _hangs(paragraph, line)):
        return False
    if _LABELLED.match(line.text) and (_LABELLED.match(last.text) or not is_open):
        return False
    is_indented = line.box.left > _text_left(last) + size and not is_open and not paragraph.marker
    return is_full and not is_indented


def _wraps_before_marker(paragraph: PdfParagraph, line: PdfLine) -> bool:
    """Whether a line that starts with "2.1" or a dash stands where the rest of a sentence would."""
    is_hanging = not paragraph.marker or line.box.left > paragraph.lines[0].box.left + line.style.size / 2
    is_aligned = abs(line.box.left - _text_left(paragraph.lines[-1])) < 2
    return is_hanging and is_aligned and marker_of(line).isascii()


def _widest_step(paragraph: PdfParagraph, leading: float, *, is_wrapped: bool, runs_on: bool) -> float:
    """How far below its last line a paragraph may go on. The clearer its words make that, the further."""
    if runs_on:
        return max(leading, _DOUBLE_LEADING) + 0.3
    *others, last = paragraph.lines[-2:]
    if others and others[0].page == last.page:
        leading = max(leading, (last.box.bottom - others[0].box.bottom) / max(1, last.style.size))
    return leading + (0.6 if is_wrapped and len(last.text) > _SHORT and not last.style.is_bold else 0.22)


def _are_of_one_size(last: PdfLine, line: PdfLine) -> bool:
    """Words of code in a sentence are often smaller."""
    is_mixed = last.style.is_monospaced != line.style.is_monospaced
    return abs(last.style.size - line.style.size) <= (0.35 if is_mixed else 0.16) * line.style.size


def _hangs(paragraph: PdfParagraph, line: PdfLine) -> bool:
    """Whether a line starts under the words of an item, and not under its marker."""
    return bool(paragraph.marker) and abs(line.box.left - _text_left(paragraph.lines[0])) < 2


def _is_code(line: PdfLine) -> bool:
    return all(word.style.is_monospaced for word in line.words)


def _changes_style(last: PdfLine, line: PdfLine) -> bool:
    """Whether one line is all in a style that the other doesn't meet it with, as a heading is."""
    ours, theirs = last.words[-1].style, line.words[0].style
    is_whole = all(word.style == ours for word in last.words) or all(word.style == theirs for word in line.words)
    if ours.is_monospaced != theirs.is_monospaced:
        return _is_code(line) and len(line.words) > 2
    return is_whole and (ours.is_bold != theirs.is_bold or abs(last.style.size - line.style.size) > 0.5)


def _text_left(line: PdfLine) -> float:
    return next((word for word in line.words[1:] if word.follows_space and marker_of(line)), line.words[0]).box.left


def _is_full(last: PdfLine, line: PdfLine, neighbours: dict[int, list[PdfLine]]) -> bool:
    """Whether the next line's first word would not have fitted."""
    boxes = [one.box for one in neighbours[last.page]]
    near = [box for box in boxes if box.shared_height(last.box) > -2 * last.box.height]
    # Beside another column, a line across both says nothing.
    next_column = min((box.left for box in near if box.left > last.box.right + last.box.height), default=inf)
    column = (box.right for box in boxes if box.shared_width(last.box) > 0 and box.right < next_column)
    right = max(column, default=last.box.right)
    first = line.words[0].box
    for word in line.words[1:]:
        if word.follows_space:
            break
        first = first._replace(right=word.box.right)
    return last.box.right + first.width + 1.5 * line.style.size > right
