"""Reads one page: the lines that can be seen, and what is hidden on it or laid over it."""

import ctypes
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from bankbook.markup.conversion.pdf.annotations import Annotations, annotations_of
from bankbook.markup.conversion.pdf.canvas import Canvas, fill_colour
from bankbook.markup.conversion.pdf.glyphs import GlyphReader, usual_turn
from bankbook.markup.conversion.pdf.layout import Box, PdfLine, PdfPage, TypeStyle, Word, text_of_words, usual_style
from bankbook.markup.conversion.pdf.lines import lines_of_words
from bankbook.markup.conversion.pdf.pixels import Pixels
from bankbook.markup.conversion.pdf.visibility import words_of_runs
from bankbook.markup.conversion.prepared import DISGUISED, PICTURE
from bankbook.markup.scrubbing.private_spans import private_tags_in

_PALE, _LARGE_LETTER = 160, 40  # of 255, and in points
_ROUNDED_BOX = 12
_FEW_WORDS = 40  # a scanner or a signing service may add as many to a picture of a page
_SCAN_SHARE = 0.6  # of the page's area
_PICTURE_SHARE = 0.05  # a smaller one is a logo or an icon


def read_page(document: pdfium.PdfDocument, number: int) -> PdfPage:
    """Reads a page, which is numbered from 1."""
    page = document[number - 1]
    annotations = annotations_of(document, page)
    own_objects = raw.FPDFPage_CountObjects(page)
    if annotations.draw_text:
        page = _flattened(document, page, number)
    page.set_rotation(usual_turn(page.get_textpage()))
    canvas = Canvas(page)
    result = PdfPage(number, canvas.box, [], annotations.stamps, is_alone=len(document) == 1)
    result.has_comments = annotations.has_comments
    runs = GlyphReader(canvas).runs()
    ground = canvas.render(())
    covers = [canvas.placed(*one) for one in annotations.redactions]
    fields = [canvas.placed(*one) for one in annotations.fields]
    words, overlaid, artifacts = [], [], set()
    for run, parts in zip(runs, words_of_runs(runs, canvas, ground, covers), strict=True):
        owner = canvas.texts[run.glyphs[0].owner]
        is_in_a_field = any(one.holds_centre_of(run.box) for one in fields)
        is_annotation = owner.outermost >= own_objects and not is_in_a_field
        is_slanted = run.style.angle % 90 != 0
        if is_annotation or is_slanted:
            overlaid += parts
        else:
            words += parts
        if owner.is_artifact:
            artifacts.add(run.box)
    result.stamps += [text_of_words(same) for _, same in groupby(overlaid, key=lambda word: word.style)]
    result.is_scanned = _is_scanned(words, canvas, ground)
    words = list(_without_hidden(words, result))
    _add_links_and_strikes(words, annotations, canvas, ground)
    lines = lines_of_words(words, number, ground)
    if len(artifacts) < 0.8 * len(runs):  # some files mark a whole page so
        for line in lines:
            line.is_artifact = all(word.box in artifacts for word in line.words)
    lines = _without_watermarks(lines, result)
    result.has_drawn_watermark = _has_drawn_watermark(canvas, lines)
    result.lines = [*lines, *_pictures(canvas, lines, number)]
    page.close()
    return result


def _flattened(document: pdfium.PdfDocument, page: pdfium.PdfPage, number: int) -> pdfium.PdfPage:
    """The page with its annotations drawn into it, after its own objects. Only so does pdfium give their text."""
    page.render(scale=10 / max(page.get_size()))  # which draws those that come without an appearance
    edges = page.get_bbox()
    page.set_mediabox(*edges)  # flattening forgets an inherited size
    page.set_cropbox(*edges)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return document[number - 1]


def _is_scanned(words: list[Word], canvas: Canvas, ground: Pixels) -> bool:
    """Whether the page's writing is a picture, or shapes, and not text."""
    if sum(not word.is_hidden for word in words) >= _FEW_WORDS:
        return False
    pictures = [_share(box, canvas.box) for box in _picture_boxes(canvas)]
    if _PICTURE_SHARE <= sum(pictures) < _SCAN_SHARE and not all(word.is_hidden for word in words):
        return False  # a diagram with its caption
    has_recognised_text = sum(pictures) >= _SCAN_SHARE and any(word.is_hidden for word in words)
    return has_recognised_text or ground.looks_like_writing()


def _without_hidden(words: list[Word], page: PdfPage) -> Iterator[Word]:
    """Marks the place of hidden words. A private tag among them stays, since it may be all that hides others."""
    seen = [word for word in words if not word.is_hidden]
    for is_hidden, group in groupby(words, key=lambda word: word.is_hidden):
        same = list(group)
        if not is_hidden:
            yield from same
            continue
        text = text_of_words(same)
        if not any(map(str.isalnum, text)) and len(text) < 3:  # such as a bullet
            continue
        page.hidden.append(text)
        tags = "".join(tag[0] for tag in private_tags_in(text))
        beside = next((word for word in seen if word.box.is_level_with(same[0].box)), None)
        level = [word.box for word in same if word.box.is_level_with(same[0].box) and word.box.left > same[0].box.left]
        box = Box.around([same[0].box, *filter(page.box.holds_centre_of, level)])
        if tags or page.box.holds_centre_of(box):
            style = beside.style if beside else same[0].style._replace(colour=(0, 0, 0), is_bold=False)
            yield Word(DISGUISED + tags, box, style, same[0].follows_space, is_hidden=True)


def _add_links_and_strikes(words: list[Word], annotations: Annotations, canvas: Canvas, ground: Pixels) -> None:
    for word in words:
        word.is_struck_out = len(word.text) > 1 and not word.is_hidden and ground.is_struck_through(word.box)
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        word.is_struck_out |= len(word.text) == 1 and before.is_struck_out and after.is_struck_out
    for rectangle, address in annotations.links:
        box = canvas.placed(*rectangle)
        linked = [word for word in words if box.holds_centre_of(word.box)]
        if not any(word.is_hidden for word in linked):  # where a link's words are private, so is where it leads
            for word in linked:
                word.href = address


def _without_watermarks(lines: list[PdfLine], page: PdfPage) -> list[PdfLine]:
    """Takes out large words that lie across others, and any that run up or down the page's edge."""
    if not lines:
        return lines
    usual = usual_style(word for line in lines for word in line.words)
    kept = []
    for line in lines:
        box = line.box
        if line.style.angle:
            is_stamp = box.right < 0.12 * page.box.width or box.left > 0.88 * page.box.width
        else:
            others = (one.box for one in lines if one.style.size < line.style.size / 2)
            is_large = line.style.size > 2 * usual.size and len(line.text) > 2
            is_stamp = is_large and (line.is_artifact or any(map(box.holds_centre_of, others)))
        # One large word in capitals may be a stamp or a title, so it is taken for both.
        if is_stamp or (line.style.size > 2 * usual.size and line.text.isupper() and " " not in line.text):
            page.stamps.append(line.text)
        if not is_stamp:
            kept.append(line)
    return kept


def _has_drawn_watermark(canvas: Canvas, lines: list[PdfLine]) -> bool:
    """Whether a large drawing is at the page's centre, pale or under text. Word processors draw their watermarks so."""
    parts = []
    for one in canvas.objects:
        is_shape = one.kind == raw.FPDF_PAGEOBJ_PATH and _is_lettering(one.handle)
        if not (is_shape or one.kind == raw.FPDF_PAGEOBJ_IMAGE):
            continue
        box = canvas.box_of(one)
        is_pale = is_shape and _PALE <= min(fill_colour(one.handle)) < 250
        is_under_text = sum(box.holds_centre_of(line.box) for line in lines) > 1
        is_large = min(box.width, box.height) > _LARGE_LETTER and _share(box, canvas.box) < _SCAN_SHARE
        if is_large and (is_pale or is_under_text):
            parts.append(box)
    if not parts:
        return False
    whole, page = Box.around(parts), canvas.box
    is_central = abs(whole.left + whole.right - page.width) < page.width / 6
    return is_central and abs(whole.middle - page.middle) < page.height / 10 and whole.width > page.width / 3


def _is_lettering(path: Any) -> bool:
    """Whether a path has more slanting steps than a rounded box."""
    x, y, points = ctypes.c_float(), ctypes.c_float(), []
    for place in range(raw.FPDFPath_CountSegments(path)):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, place), x, y)
        points.append((x.value, y.value))
    return sum(one[0] != other[0] and one[1] != other[1] for one, other in pairwise(points)) > _ROUNDED_BOX


def _pictures(canvas: Canvas, lines: list[PdfLine], number: int) -> Iterator[PdfLine]:
    """A note for each picture that is neither small nor a background."""
    for box in _picture_boxes(canvas):
        if _share(box, canvas.box) >= _PICTURE_SHARE and not any(box.holds_centre_of(line.box) for line in lines):
            yield PdfLine([Word(PICTURE, box, TypeStyle(0))], number, is_note=True)


def _picture_boxes(canvas: Canvas) -> list[Box]:
    return [canvas.box_of(one) for one in canvas.objects if one.kind == raw.FPDF_PAGEOBJ_IMAGE]


def _share(box: Box, page: Box) -> float:
    return max(0, box.shared_width(page)) * max(0, box.shared_height(page)) / (page.width * page.height)
