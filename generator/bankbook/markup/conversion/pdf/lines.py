"""Puts a page's words into lines, and its lines in order."""

from heapq import heappop, heappush
from itertools import pairwise

from bankbook.markup.conversion.pdf.glyphs import UNKNOWN
from bankbook.markup.conversion.pdf.layout import Box, Line, Word, text_of_words
from bankbook.markup.conversion.pdf.pixels import Pixels
from bankbook.text.list_markers import MARKER
from bankbook.text.patterns import lazy_pattern

BULLET = lazy_pattern(rf"[-–—*•◦▪▫■□●○‣⁃·∙◆◇❖➢➤►▶→✓✔§Øü\ue000-\uf8ff{UNKNOWN}o]")
NUMBER = lazy_pattern(rf"{MARKER}|[A-Z]?\d{{1,3}}(?:\.\d{{1,3}}){{1,5}}\.?|[A-Z](?:\.\d{{1,3}})+\.?")
# Gaps between words, in the type's size.
_WIDE, _AFTER_MARKER, _STRETCHED = 1.1, 5, 3


def lines_of_words(words: list[Word], page: int, ground: Pixels) -> list[Line]:
    """Parts the words where they move to another height, or leave a wide gap. `ground` is the page without text."""
    rows: list[list[Word]] = []
    for word in words:
        if rows and _is_on_one_row(rows[-1][-1], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    lines = [Line(part, page) for row in rows for part in _parts(row, ground)]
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


def _parts(row: list[Word], ground: Pixels) -> list[list[Word]]:
    gaps = [-last.box.shared_width(word.box) for last, word in pairwise(row)]
    spaces = sorted(gap for gap, word in zip(gaps, row[1:], strict=True) if word.follows_space)
    parts = [[row[0]]]
    for gap, last, word in zip(gaps, row, row[1:], strict=False):
        size = _size(last, word)
        if len(parts[-1]) <= 2 and _is_marker(text_of_words(parts[-1])):
            widest = _AFTER_MARKER * size
        elif word.style.is_monospaced or (len(spaces) > 2 and gap < 1.5 * spaces[0]):  # justified
            widest = _STRETCHED * size
        else:
            widest = _WIDE * size
        box = word.box
        is_ruled = gap > 0.45 * size and ground.has_upright_rule(box.left - gap + 1, box.left - 1, box.top, box.bottom)
        if gap > widest or is_ruled:
            parts.append([word])
        else:
            word.follows_space |= gap > 0.5 * size and word.text[0].isascii()
            parts[-1].append(word)
    return parts


def _is_marker(text: str) -> bool:
    return bool(BULLET.fullmatch(text) or NUMBER.fullmatch(text))


def _add_surroundings(line: Line, ground: Pixels) -> None:
    box, size = line.box, line.style.size
    line.words[0].follows_space = True
    baseline = max(word.box.bottom for word in line.words)
    for word in line.words[1:]:
        word.is_raised = word.style.size < 0.85 * size and word.box.bottom < baseline - 0.3 * size
    # It must reach past the line's start, which an underline in the line above does not.
    line.has_rule_above = ground.has_level_rule(box.left - 2, box.right, box.top - 0.9 * size, box.top)
    line.has_rule_before = ground.has_upright_rule(box.left - 1.2 * size, box.left - 1, box.top, box.bottom)
    bullet = ground.bullet_before(box)
    if bullet is not None:
        line.words.insert(0, Word("•", box._replace(left=bullet, right=bullet + 1), line.style))
        line.box = box._replace(left=bullet)


def in_reading_order(lines: list[Line], page: Box) -> list[Line]:
    """The file's order, except that a line waits for any that stands above it. Columns and cells stay as they are."""
    below: list[list[int]] = [[] for _ in lines]
    waits = [0] * len(lines)
    for place, line in enumerate(lines):
        box = line.box
        is_central = box.left < page.width / 2 < box.right
        heads_the_page = is_central and sum(one.box.shared_height(box) > 0 for one in lines) == 1
        for other, one in enumerate(lines):
            if one.box.top > box.middle and (heads_the_page or one.box.shared_width(box) > 0):
                below[place].append(other)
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
