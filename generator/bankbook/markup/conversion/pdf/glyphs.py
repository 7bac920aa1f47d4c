"""A page's glyphs, in runs that have one style and no space."""

import ctypes
import math
import unicodedata
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bankbook.markup.conversion.pdf.canvas import Canvas, address_of, fill_colour
from bankbook.markup.conversion.pdf.layout import Box, TypeStyle
from bankbook.text.list_markers import read_marker
from bankbook.text.patterns import lazy_pattern

UNKNOWN = "\ufffd"
_BOLD = lazy_pattern(r"(?i)bold|black|heavy|demi|-medi(?:ital)?$|^(?:cm|ec|sf)(?:ss)?[bs]x")
_MONOSPACED = lazy_pattern(r"(?i)mono(?!type)|courier|consol|menlo|monaco|code|^(?:cm|ec|sf)tt")
_SPACE = 0.2  # of the type's size
_LIGATURES = range(0xFB00, 0xFB07)
_HYPHENS = (0x2, 0xAD, 0xFFFE)  # pdfium gives the first or last for one at the end of a line


class Glyph(NamedTuple):
    """One character as it is drawn."""

    text: str
    box: Box  # of its ink
    owner: int  # the address of its text object


@dataclass(eq=False, slots=True)
class GlyphRun:
    """The glyphs of a word, or of the part of one that has one style."""

    style: TypeStyle
    box: Box  # as high as its type, whatever its letters
    follows_space: bool
    start: float | None  # as for a Word
    glyphs: list[Glyph] = field(default_factory=list)


def usual_turn(text_page: pdfium.PdfTextPage) -> int:
    """The rotation of a page, in degrees, that makes most of its text upright."""
    count = text_page.count_chars()
    drawn = (at for at in range(0, count, 1 + count // 50) if not raw.FPDFText_IsGenerated(text_page, at))
    angles = [round(math.degrees(-raw.FPDFText_GetCharAngle(text_page, at))) % 360 for at in drawn]
    return max((0, 90, 180, 270), key=angles.count)


class GlyphReader:
    """Reads one page's glyphs in the file's order, which is nearly always the author's."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._text_page = canvas, canvas.page.get_textpage()
        self._text = self._text_page.raw
        self._styles: dict[int, TypeStyle] = {}  # by a text object's address
        self._fonts: dict[int, tuple[bool, bool]] = {}
        self._doubles = [ctypes.c_double() for _ in range(4)]

    def runs(self) -> list[GlyphRun]:
        """All the page's runs, whether or not they can be seen."""
        runs: list[GlyphRun] = []
        follows_space = follows_typed_space = True
        for at in range(raw.FPDFText_CountChars(self._text)):
            text = self._character(at)
            handle = raw.FPDFText_GetTextObject(self._text, at)
            owner = address_of(handle)
            if text.isspace() or not owner:
                follows_space = True
                follows_typed_space |= not raw.FPDFText_IsGenerated(self._text, at)
                continue
            if not text:
                continue
            if owner not in self._styles:
                self._styles[owner] = self._style(at, handle)
            style, ink = self._styles[owner], self._ink(at)
            follows_space = follows_space or self._leaves_a_space(at, runs[-1], ink) or _is_tab(runs[-1], owner, text)
            is_moved = not follows_typed_space and text.isalnum() and _starts_apart(runs[-1], owner, ink)
            if follows_space or is_moved or not _continues(runs[-1], style, ink):
                box = self._start(at, style)
                runs.append(GlyphRun(style, box, follows_space, box.left if is_moved else None))
            runs[-1].glyphs.append(Glyph(text, ink, owner))
            follows_space = follows_typed_space = False
        for run in runs:
            ink = Box.around(glyph.box for glyph in run.glyphs)
            run.box = ink if run.style.angle else Box(ink.left, run.box.top, ink.right, run.box.bottom)
        return runs

    def _leaves_a_space(self, at: int, run: GlyphRun, ink: Box) -> bool:
        """Whether a gap stands for a space that the file lacks. In letters that are all set wide it doesn't."""
        boxes, size = [glyph.box for glyph in run.glyphs[-2:]], run.style.size
        if ink.left - boxes[-1].right < _SPACE * size or run.style.angle or len(boxes) < 2:
            return False
        if boxes[1].left - boxes[0].right >= _SPACE * size:
            return False
        before, own = raw.FS_RECTF(), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._text, at - 1, before)
        raw.FPDFText_GetLooseCharBox(self._text, at, own)
        ours, theirs = (self._canvas.placed(one.left, one.bottom, one.right, one.top) for one in (own, before))
        return bool(ours.left - theirs.right > 0.75 * _SPACE * size)

    def _character(self, at: int) -> str:
        code = raw.FPDFText_GetUnicode(self._text, at)
        if code > 0x10FFFF or raw.FPDFText_HasUnicodeMapError(self._text, at) == 1:
            return " " if code == ord(" ") else UNKNOWN
        text = chr(code)
        if " " <= text <= "~" or text.isspace():
            return text
        if code in _HYPHENS:
            return "-"
        if code in _LIGATURES:
            return unicodedata.normalize("NFKC", text)
        return {"Cc": UNKNOWN, "Cf": ""}.get(unicodedata.category(text), text)

    def _ink(self, at: int) -> Box:
        left, right, bottom, top = self._doubles
        raw.FPDFText_GetCharBox(self._text, at, left, right, bottom, top)
        return self._canvas.placed(left.value, bottom.value, right.value, top.value)

    def _start(self, at: int, style: TypeStyle) -> Box:
        x, y, *_ = self._doubles
        raw.FPDFText_GetCharOrigin(self._text, at, x, y)
        left, baseline, *_ = self._canvas.placed(x.value, y.value, x.value, y.value)
        return Box(left, baseline - 0.8 * style.size, left, baseline + 0.2 * style.size)

    def _style(self, at: int, handle: Any) -> TypeStyle:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text, at, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._text, at)) * math.hypot(matrix.c, matrix.d)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a))) - self._canvas.turn
        font = raw.FPDFTextObj_GetFont(handle)
        if address_of(font) not in self._fonts:
            self._fonts[address_of(font)] = _bold_and_monospaced(font)
        is_bold, is_monospaced = self._fonts[address_of(font)]
        is_thickened = raw.FPDFTextObj_GetTextRenderMode(handle) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        angle = 0 if (angle + 3) % 360 <= 6 else angle % 360
        return TypeStyle(round(size, 1), is_bold or is_thickened, is_monospaced, fill_colour(handle), angle)


def _is_tab(run: GlyphRun, owner: int, text: str) -> bool:
    """Whether an item's words start here, after a marker such as "vii." that fills all its room."""
    if owner == run.glyphs[-1].owner or not text.isupper() or len(run.glyphs) < 3:
        return False
    return bool(read_marker("".join(glyph.text for glyph in run.glyphs)))


def _starts_apart(run: GlyphRun, owner: int, ink: Box) -> bool:
    """Whether a new text object starts after a gap. Some files have an object for each letter, which says nothing."""
    owners = {glyph.owner for glyph in run.glyphs[-2:]}
    is_apart = ink.left - run.glyphs[-1].box.right > 0.15 * run.style.size
    return is_apart and len(run.glyphs) > 1 and len(owners) == 1 and owner not in owners


def _continues(run: GlyphRun, style: TypeStyle, ink: Box) -> bool:
    is_on_the_line = ink.top < run.box.bottom and ink.bottom > run.box.top
    is_near = is_on_the_line and -ink.shared_width(run.glyphs[-1].box) < style.size
    return style == run.style and (is_near or bool(style.angle))


def _bold_and_monospaced(font: Any) -> tuple[bool, bool]:
    buffer = ctypes.create_string_buffer(200)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    return bool(_BOLD.search(name)), bool(_MONOSPACED.search(name))
