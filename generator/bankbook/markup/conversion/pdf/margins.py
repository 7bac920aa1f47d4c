"""Takes running headers, footers and page numbers off the pages."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bankbook.markup.conversion.pdf.layout import PdfLine, PdfPage, TypeStyle, in_rows, text_of_lines
from bankbook.markup.scrubbing.private_spans import has_private_tag
from bankbook.text.patterns import lazy_pattern

# Shares of a page's height, from its top or its bottom.
_RUNNING_BAND, _ARTIFACT_BAND, _OUTER_BAND = 0.22, 0.14, 0.075
_STAMP_SIZE = 2.5  # times the body's
_SAME_PLACE = 4  # points
_PAGE_NUMBER = lazy_pattern(
    r"(?i)[-–—|\[ ]*(?:(?:p ?a ?g ?e|p\.|seite|p[aá]gina|pagina):? ?)?(?:\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:/|of|von|de|sur|van|di) ?\d{1,3})?[-–—|\] ]*(?:p ?a ?g ?e)?"
)


def take_margins(pages: list[PdfPage], body: TypeStyle) -> list[list[PdfLine]]:
    """Removes the rows of the pages' margins, and gives them."""
    places: dict[tuple[str, int], list[tuple[int, float]]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            for key in _keys(line, body):
                places[key].append((page.number, _depth(line, page)))

    def is_repeated(line: PdfLine, page: PdfPage) -> bool:
        depth = _depth(line, page)
        for key in _keys(line, body):
            numbers = {number for number, other in places[key] if abs(other - depth) < _SAME_PLACE}
            # A cover may have none, and left and right pages may each have their own.
            is_alternate = len({number % 2 for number in numbers}) == 1
            if len(numbers) >= max(2, (len(pages) - 2) * (0.4 if is_alternate else 0.6)):
                return True
        return False

    taken: list[list[PdfLine]] = []
    for page in pages:
        rows = in_rows(sorted(page.lines, key=lambda line: line.box.middle))
        repeated = {line for line in page.lines if _may_run(line, page, body) and is_repeated(line, page)}
        header = _margin(rows, page, repeated, body, is_top=True)
        footer = _margin(rows[len(header) :][::-1], page, repeated, body, is_top=False)
        stamps = [[line] for line in repeated if line.style.size > _STAMP_SIZE * body.size and len(pages) > 2]
        own = [*header, *reversed(footer), *sorted(stamps, key=lambda row: row[0].box)]
        gone = {line for row in own for line in row}
        page.lines = [line for line in page.lines if line not in gone]
        taken += [sorted(row, key=lambda line: line.box.left) for row in own]
    return taken


def _may_run(line: PdfLine, page: PdfPage, body: TypeStyle) -> bool:
    return abs(_depth(line, page)) <= _RUNNING_BAND * page.box.height or line.style.size > _STAMP_SIZE * body.size


def _keys(line: PdfLine, body: TypeStyle) -> Iterator[tuple[str, int]]:
    """What is the same on each page that has this line: its text, or that around a number that counts pages."""
    text = "".join(line.text.split())
    yield text, 0
    if line.style.size <= 1.15 * body.size and len(text) < 200:
        for number in re.finditer(r"\d{1,4}", text):
            yield f"{text[: number.start()]}\0{text[number.end() :]}", int(number[0]) - line.page


def _depth(line: PdfLine, page: PdfPage) -> float:
    """How far a line is from the page's top, or from its bottom as a negative number."""
    middle = line.box.middle
    return middle if middle < page.box.middle else middle - page.box.bottom


def _outer_rows(
    rows: list[list[PdfLine]], page: PdfPage, repeated: set[PdfLine], body: TypeStyle, *, is_top: bool
) -> Iterator[list[PdfLine]]:
    """The rows of one margin, from the page's edge inwards."""
    for place, row in enumerate(rows):
        depth = _depth(row[0], page) / page.box.height
        if (depth > 0) != is_top or abs(depth) > _RUNNING_BAND:
            return
        if any(has_private_tag(line.text) and line not in repeated for line in row):  # the scrubber must see it
            return
        inner = rows[place + 1 : place + 2]
        gap = -row[0].box.shared_height(inner[0][0].box) if inner else page.box.height
        is_apart = gap > body.size
        is_small = all(line.style.size < body.size or line.style == body for line in row)
        is_outer = abs(depth) < _OUTER_BAND
        is_running = all(line in repeated for line in row)
        is_artifact = (is_outer or is_small) and abs(depth) < _ARTIFACT_BAND and all(line.is_artifact for line in row)
        is_page_number = is_apart and bool(_PAGE_NUMBER.fullmatch(text_of_lines(row)))
        has_page_number = is_outer and is_apart and any(_PAGE_NUMBER.fullmatch(line.text) for line in (row[0], row[-1]))
        # With one page, nothing repeats.
        is_lone = is_outer and gap > 1.5 * body.size and is_small and page.is_alone
        if not (is_running or is_artifact or is_page_number or has_page_number or is_lone):
            return
        yield row


def _margin(
    rows: list[list[PdfLine]], page: PdfPage, repeated: set[PdfLine], body: TypeStyle, *, is_top: bool
) -> list[list[PdfLine]]:
    """The outer rows, less a table's head or a stock sentence. Those repeat too, but with no gap beside them."""
    outer = list(_outer_rows(rows, page, repeated, body, is_top=is_top))
    start = len(outer)
    while 0 < start < len(rows) and -rows[start - 1][0].box.shared_height(rows[start][0].box) < 1.6 * body.size:
        start -= 1
    close = [line for row in outer[start:] for line in row]
    is_inside = all(abs(_depth(line, page)) - line.box.height / 2 > _OUTER_BAND * page.box.height for line in close)
    is_a_head = is_top and len(close) > len(outer) - start
    is_text = all(line.style == body and not line.is_artifact for line in close)
    return outer[:start] if is_inside and (is_a_head or is_text) else outer
