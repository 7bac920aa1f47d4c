"""One page in pdfium: its places, its objects, and its rendering with any choice of its text."""

import ctypes
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bankbook.markup.conversion.pdf.layout import Box
from bankbook.markup.conversion.pdf.pixels import Pixels

_SCALE = 1.5
_LONGEST_STAND_IN = 14  # bytes of UTF-16
_MOST_PIXELS_A_SIDE = 3_000


class PageObject(NamedTuple):
    """A run of text, a picture or a shape."""

    handle: Any
    kind: int
    outermost: int  # the place on the page of the form that holds it, or its own
    matrix: pdfium.PdfMatrix  # from that form's space to the page's
    is_artifact: bool


def address_of(handle: Any) -> int:
    """What tells one of pdfium's objects from another. It is 0 for none."""
    return int.from_bytes(bytes(handle), "little")


def fill_colour(handle: Any) -> tuple[int, ...]:
    """An object's red, green and blue."""
    parts = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(handle, *parts)
    return tuple(part.value for part in parts[:3])


class Canvas:
    """A page, as it is turned now."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.box = Box(0, 0, *page.get_size())
        self.turn, self._edges = page.get_rotation(), page.get_bbox()
        self.objects: list[PageObject] = []
        for place in range(raw.FPDFPage_CountObjects(page)):
            self.objects += _within(raw.FPDFPage_GetObject(page, place), place, pdfium.PdfMatrix(), False)
        self.texts = {address_of(one.handle): one for one in self.objects if one.kind == raw.FPDF_PAGEOBJ_TEXT}

    def placed(self, left: float, bottom: float, right: float, top: float) -> Box:
        """A rectangle in the file's own coordinates, as a reader sees it."""
        west, south, east, north = self._edges
        if self.turn == 0:
            return Box(left - west, north - top, right - west, north - bottom)
        if self.turn == 90:
            return Box(bottom - south, left - west, top - south, right - west)
        if self.turn == 180:
            return Box(east - right, bottom - south, east - left, top - south)
        return Box(north - top, east - right, north - bottom, east - left)

    def box_of(self, one: PageObject) -> Box:
        """Where an object is."""
        edges = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(one.handle, *edges)
        return self.placed(*one.matrix.on_rect(*(edge.value for edge in edges)))

    def render(self, shown_texts: Collection[int]) -> Pixels:
        """The page with only these of its text objects, which are given by their addresses."""
        for address, text in self.texts.items():
            raw.FPDFPageObj_SetIsActive(text.handle, address in shown_texts)
        scale = min(_SCALE, _MOST_PIXELS_A_SIDE / max(self.box))
        bitmap = self.page.render(scale=scale, grayscale=True, force_bitmap_format=raw.FPDFBitmap_Gray)
        return Pixels(bytes(bitmap.buffer), bitmap.stride, bitmap.height / self.box.height)


def _within(handle: Any, outermost: int, matrix: pdfium.PdfMatrix, is_artifact: bool) -> Iterator[PageObject]:
    kind = raw.FPDFPageObj_GetType(handle)
    is_artifact = _read_marks(handle) or is_artifact
    if kind != raw.FPDF_PAGEOBJ_FORM:
        yield PageObject(handle, kind, outermost, matrix, is_artifact)
        return
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, own)
    matrix = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
    for place in range(raw.FPDFFormObj_CountObjects(handle)):
        yield from _within(raw.FPDFFormObj_GetObject(handle, place), outermost, matrix, is_artifact)


def _read_marks(handle: Any) -> bool:
    """Gives whether an object is marked as an artifact, and takes off any text that would stand in for its glyphs.

    Nobody sees such text. A few characters of it stay, since that is how some files spell a ligature.
    """
    is_artifact = False
    name, length = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
    for place in range(raw.FPDFPageObj_CountMarks(handle)):
        mark = raw.FPDFPageObj_GetMark(handle, place)
        raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), length)
        is_artifact |= bytes(name).startswith("Artifact\0".encode("utf-16-le"))
        has_stand_in = raw.FPDFPageObjMark_GetParamStringValue(mark, b"ActualText", None, 0, length)
        if has_stand_in and length.value > _LONGEST_STAND_IN:
            raw.FPDFPageObjMark_RemoveParam(handle, mark, b"ActualText")
    return is_artifact
