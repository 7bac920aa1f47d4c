"""Puts a page's words into lines, and its lines in order."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import pairwise

from bankbook.markup.conversion.pdf.glyphs import UNKNOWN
from bankbook.markup.conversion.pdf.layout import Box, PdfLine, Word, text_of_words
from bankbook.markup.conversion.pdf.pixels import Pixels
from bankbook.text.list_markers import MARKER
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

BULLET = lazy_pattern(rf"[-–—*•◦▪▫■□●○‣⁃·∙◆◇❖➢➤►▶→✓✔§Øü\ue000-\uf8ff{UNKNOWN}o]")
NUMBER = lazy_pattern(rf"{MARKER}|[A-Z]?\d{{1,3}}(?:\.\d{{1,3}}){{1,5}}\.?|[A-Z](?:\.\d{{1,3}})+\.?")
# Gaps between words, in the type's size.
_WIDE, _AFTER_MARKER, _STRETCHED = 1.1, 5, 3
_FEW_LINES = 4
_SHORT_ROW = 9  # words


def lines_of_words(words: list[Word], page: int, ground: Pixels) -> list[PdfLine]:
    """Parts the words where they move to another height, or leave a wide gap. `ground` is the page without text."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and _is_on_one_row(rows[-1][-1], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    starts = [_starts_of_cells(row, ground) for row in rows]
    lines: list[PdfLine] = []
    for place, row in enumerate(rows):
        edges = {0, *starts[place], len(row)}
        if not _has_rule_before(row[0].box, ground):  # rules have parted those cells already
            edges.update(_starts_of_tight_cells(place, rows, starts))
        lines += (PdfLine(row[start:end], page) for start, end in pairwise(sorted(edges)))
    for line in lines:
        _add_surroundings(line, ground)
    return lines


def _is_on_one_row(last: Word, word: Word) -> bool:
    if last.style.angle != word.style.angle:
        return False
    if word.style.angle % 180:
        return last.box.shared_width(word.box) > 0
    return last.box.is_level_with(word.box) and max(last.box.height, word.box.height) < 3 * _size(last, word)


def _size(one: Word, other: Word) -> float:
    return max(1, min(one.style.size, other.style.size))


def _starts_of_cells(row: list[Word], ground: Pixels) -> list[int]:
    """The places of the words that follow a wide gap or a rule."""
    gaps = [-last.box.shared_width(word.box) for last, word in pairwise(row)]
    spaces = sorted(gap for gap, word in zip(gaps, row[1:], strict=True) if word.follows_space)
    starts = [0]
    for place, gap in enumerate(gaps, 1):
        word = row[place]
        size, box = _size(row[place - 1], word), word.box
        if place - starts[-1] <= 2 and _is_marker(text_of_words(row[starts[-1] : place])):
            widest = _AFTER_MARKER * size
        elif word.style.is_monospaced or (len(spaces) > 2 and gap < 1.5 * spaces[0]):  # justified
            widest = _STRETCHED * size
        else:
            widest = _WIDE * size
        is_ruled = gap > 0.45 * size and ground.has_upright_rule(box.left - gap + 1, box.left - 1, box.top, box.bottom)
        is_covered = word.is_hidden or row[place - 1].is_hidden  # a black box has edges too
        if gap > widest or (is_ruled and not is_covered):
            starts.append(place)
        word.follows_space |= gap > 0.5 * size and word.text[0].isascii()
    if len(starts) > 1 and row[0].text[-1].isdigit() and gaps[0] > _WIDE * row[0].style.size:
        starts.append(1)  # in a table, "1.0" is a version and no marker
    return starts[1:]


def _starts_of_tight_cells(place: int, rows: list[list[Word]], starts: list[list[int]]) -> Iterator[int]:
    """The places of the words in a row that follow a narrow gap, and yet line up with cells in the rows nearby."""
    row, near = rows[place], range(max(0, place - _FEW_LINES), min(len(rows), place + _FEW_LINES))
    stops = [rows[other][at].box.left for other in near for at in starts[other]]
    for at, (last, word) in enumerate(pairwise(row), 1):
        is_spaced = word.box.left - last.box.right > 0.6 * word.style.size and not word.style.is_monospaced
        is_at_a_stop = any(abs(stop - word.box.left) < 1.5 for stop in stops)
        is_only_move = word.start and sum(bool(one.start) for one in row) == 1 and len(row) < _SHORT_ROW
        if (is_spaced or is_only_move) and is_at_a_stop and not _is_item(last):
            yield at
    # A browser leaves hardly any gap, and centres the head, which then lines up with nothing.
    neighbours = [(other, other + 1) for other in (place - 1, place, place + 1) if 0 <= other < len(rows) - 1]
    for above, below in neighbours:
        if (place in (above, below) or row[0].style.is_bold) and _line_up(rows[above], rows[below]):
            yield from (at for at, word in enumerate(row) if word.start and not _is_item(row[at - 1]))


def _line_up(row: list[Word], other: list[Word]) -> bool:
    """Whether the file moves to just the same places in two rows, though their words differ."""
    ours, theirs = ([(round(word.start, 1), at) for at, word in enumerate(one) if word.start] for one in (row, other))
    if len(ours) < 2 or [start for start, _ in ours] != [start for start, _ in theirs]:
        return False
    return bare(text_of_words(row[: ours[-1][1]])) != bare(text_of_words(other[: theirs[-1][1]]))


def _has_rule_before(box: Box, ground: Pixels) -> bool:
    return ground.has_upright_rule(box.left - 1.2 * box.height, box.left - 1, box.top, box.bottom)


def _is_item(word: Word) -> bool:
    return _is_marker(word.text) and not word.text[-1].isdigit()


def _is_marker(text: str) -> bool:
    return bool(BULLET.fullmatch(text) or NUMBER.fullmatch(text))


def _add_surroundings(line: PdfLine, ground: Pixels) -> None:
    box, size = line.box, line.style.size
    line.words[0].follows_space = True
    baseline = max(word.box.bottom for word in line.words)
    for word in line.words[1:]:
        word.is_raised = word.style.size < 0.85 * size and word.box.bottom < baseline - 0.3 * size
    # It must reach past the line's start, which an underline in the line above does not.
    line.has_rule_above = ground.has_level_rule(box.left - 2, box.right, box.top - 0.9 * size, box.top)
    line.has_rule_before = _has_rule_before(box, ground)
    bullet = ground.bullet_before(box)
    if bullet is not None:
        line.words.insert(0, Word("•", box._replace(left=bullet, right=bullet + 1), line.style))
        line.box = box._replace(left=bullet)


def in_reading_order(lines: list[PdfLine]) -> list[PdfLine]:
    """The file's order, except that a line waits for any that stands above it. Columns and cells stay as they are."""
    below: list[list[int]] = []
    waits = [0] * len(lines)
    for place, line in enumerate(lines):
        lower = [other for other, one in enumerate(lines) if one.box.top > line.box.middle]
        under = [other for other in lower if lines[other].box.shared_width(line.box) > 0]
        # A title in a text box is drawn after the page's text, and heads all of it.
        is_late = sum(other < place for other in under) > _FEW_LINES
        is_alone = is_late and sum(one.box.shared_height(line.box) > 0 for one in lines) == 1
        below.append(lower if is_alone else under)
        for other in below[place]:
            waits[other] += 1
    ready = [place for place, count in enumerate(waits) if not count]
    ordered = []
    while ready:
        place = heappop(ready)
        ordered.append(lines[place])
        for other in below[place]:
            waits[other] -= 1
            if not waits[other]:
                heappush(ready, other)
    return ordered
