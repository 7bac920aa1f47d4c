"""A page as it is drawn, in shades of grey. Asking the pixels works however the file chose to draw a thing."""

from dataclasses import dataclass
from itertools import groupby
from operator import sub

from bankbook.markup.conversion.pdf.layout import Box

_FAINT = 20  # of 255: the least difference in shade that is taken for a mark
_STRONG = 60
_DARK = bytes(shade < 160 for shade in range(256))  # a table for `bytes.translate`
_STROKES_IN_A_LINE = 40
_HEIGHT_OF_WRITING = 12  # in points: that of the small letters in two or three lines


@dataclass(frozen=True)
class Pixels:
    """One rendering of a page."""

    shades: bytes  # row by row
    stride: int
    scale: float  # pixels to a point

    def differs_in(self, other: "Pixels", box: Box) -> bool:
        """Whether two renderings differ in both halves of a glyph's box. A tail below a cover is too little."""
        top, bottom = max(0, int(box.top * self.scale)), int(box.bottom * self.scale)
        left = max(0, int(box.left * self.scale - 0.5))  # pdfium moves a glyph by a part of a pixel
        right = min(int(box.right * self.scale) + 1, self.stride)
        middle = (top + bottom) // 2
        for rows in (range(middle, top - 1, -1), range(middle, bottom + 1)):
            for row in rows:
                span = slice(row * self.stride + left, row * self.stride + right)
                ours, theirs = self.shades[span], other.shades[span]
                if ours != theirs and max(map(abs, map(sub, ours, theirs))) >= _FAINT:
                    break
            else:
                return bottom - top <= 3 and self._differs_near(other, left, right, middle)
        return True

    def _differs_near(self, other: "Pixels", left: int, right: int, middle: int) -> bool:
        """A dash or a full stop is so thin that rounding may move it out of its box."""
        for row in range(max(0, middle - 1), middle + 3):
            span = slice(row * self.stride + left, row * self.stride + right)
            if max(map(abs, map(sub, self.shades[span], other.shades[span])), default=0) >= _FAINT:
                return True
        return False

    def has_upright_rule(self, left: float, right: float, top: float, bottom: float) -> bool:
        """Whether a line or an edge runs down through a gap."""
        return _share_an_edge([self._across(y, left, right) for y in (top, (top + bottom) / 2, bottom)], _FAINT)

    def has_level_rule(self, left: float, right: float, top: float, bottom: float) -> bool:
        """Whether a line or an edge runs across a gap."""
        return _share_an_edge([self._down(x, top, bottom) for x in (left, (left + right) / 2, right)], _FAINT)

    def is_struck_through(self, box: Box) -> bool:
        """Whether a thin line runs through the middle of a word."""
        top, bottom = box.top + 0.25 * box.height, box.top + 0.78 * box.height
        for share in (0.5, 0.1, 0.3, 0.7, 0.9):
            shades = self._down(box.left + share * box.width, top, bottom)
            if not shades or min(shades[0], shades[-1]) - min(shades) < _STRONG:
                return False
        return True

    def bullet_before(self, box: Box) -> float | None:
        """Where a small shape starts that stands alone before a line. Browsers draw their bullets so."""
        size = box.height
        start = max(0.0, box.left - 2 * size)
        shades = self._across(box.top + 0.52 * size, start, box.left - 1)
        inked = [place for place, shade in enumerate(shades) if abs(shade - shades[0]) >= _STRONG]
        if not inked or not 0.15 * size <= (inked[-1] - inked[0] + 1) / self.scale <= 0.6 * size:
            return None
        left = start + inked[0] / self.scale
        centre = start + (inked[0] + inked[-1] + 1) / 2 / self.scale
        column = self._down(centre, box.top, box.bottom)
        is_small = max(abs(column[0] - shades[0]), abs(column[-1] - shades[0])) < _FAINT
        return left if is_small else None

    def looks_like_writing(self) -> bool:
        """Whether rows that cross many thin strokes on a light ground alternate with rows that cross few."""
        rows = (self.shades[start : start + self.stride] for start in range(0, len(self.shades), self.stride))
        dark_rows = (row.translate(_DARK) for row in rows)
        crossings = (row.count(b"\0\1") >= _STROKES_IN_A_LINE and row.count(1) < len(row) / 2 for row in dark_rows)
        bands = [len(list(band)) / self.scale for is_crossing, band in groupby(crossings) if is_crossing]
        return sum(height for height in bands if height < _HEIGHT_OF_WRITING) >= _HEIGHT_OF_WRITING

    def _across(self, y: float, left: float, right: float) -> bytes:
        start = max(0, int(y * self.scale)) * self.stride
        return self.shades[start + self._column(left) : start + self._column(right) + 1]

    def _down(self, x: float, top: float, bottom: float) -> bytes:
        first, last = (max(0, int(y * self.scale)) * self.stride + self._column(x) for y in (top, bottom))
        return self.shades[first : last + 1 : self.stride]

    def _column(self, x: float) -> int:
        return min(max(0, int(x * self.scale)), self.stride - 1)


def _share_an_edge(probes: list[bytes], step: int) -> bool:
    """Whether the shade changes at the same place along each of some parallel probes."""
    if any(not probe or max(probe) - min(probe) < step for probe in probes):
        return False
    edges = [{at for at in range(1, len(one)) if abs(one[at] - one[at - 1]) >= step / 2} for one in probes]
    return bool(set.intersection(*edges))
