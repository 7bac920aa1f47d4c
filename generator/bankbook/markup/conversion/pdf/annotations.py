"""What is laid over a page: links, stamps, comments, form fields and marks for redaction."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bankbook.text.words import spaced

Rectangle = tuple[float, float, float, float]  # left, bottom, right and top, in the file's own coordinates
_STAMPS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
_WITH_TEXT = (*_STAMPS, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET)


@dataclass
class Annotations:
    """Those of one page."""

    links: list[tuple[Rectangle, str]] = field(default_factory=list)
    fields: list[Rectangle] = field(default_factory=list)
    redactions: list[Rectangle] = field(default_factory=list)  # marked, and never applied
    stamps: list[str] = field(default_factory=list)  # by name, since most are pictures
    has_comments: bool = False
    draw_text: bool = False


def annotations_of(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> Annotations:
    """Reads a page's annotations."""
    found = Annotations()
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, place)
        kind, rectangle = raw.FPDFAnnot_GetSubtype(annotation), _rectangle(annotation)
        found.draw_text |= kind in _WITH_TEXT
        if kind == raw.FPDF_ANNOT_LINK:
            found.links.append((rectangle, _address(document, raw.FPDFAnnot_GetLink(annotation))))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            found.fields.append(rectangle)
        elif kind == raw.FPDF_ANNOT_REDACT:
            found.redactions.append(rectangle)
        elif kind in _STAMPS:
            name = _value(annotation, "Name").removeprefix("SB")  # as Acrobat's standard business stamps start
            found.stamps += [spaced(name), _value(annotation, "Subj"), _value(annotation, "Contents")]
        elif _value(annotation, "Contents") or kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            found.has_comments = True
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _rectangle(annotation: Any) -> Rectangle:
    edges = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, edges)
    (left, right), (bottom, top) = sorted((edges.left, edges.right)), sorted((edges.bottom, edges.top))
    return left, bottom, right, top


def _value(annotation: Any, key: str) -> str:
    length = raw.FPDFAnnot_GetStringValue(annotation, key.encode(), None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key.encode(), buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _address(document: pdfium.PdfDocument, link: Any) -> str:
    """Where a link leads, unless that is within the file or on its author's disk."""
    action = raw.FPDFLink_GetAction(link)
    buffer = ctypes.create_string_buffer(4_000)
    if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI:
        raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    elif action:
        raw.FPDFAction_GetFilePath(action, buffer, len(buffer))
    address = buffer.value.decode(errors="replace").strip()
    is_on_a_disk = address.lower().startswith(("file:", "about:", "/", "\\")) or address[1:2] == ":"
    return "" if is_on_a_disk else address
