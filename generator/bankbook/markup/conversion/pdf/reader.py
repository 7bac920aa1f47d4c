"""A PDF to a tree of HTML elements.

Each page gives its glyphs, then the words that can be seen, then lines. Margins and contents are taken out of those,
and the rest become tables, paragraphs and headings.
"""

from collections.abc import Iterator
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from lxml.html import Element, HtmlElement

from bankbook.markup.conversion.pdf.contents import without_contents
from bankbook.markup.conversion.pdf.elements import ElementWriter
from bankbook.markup.conversion.pdf.headings import OutlineEntry, mark_headings
from bankbook.markup.conversion.pdf.layout import PdfLine, PdfPage, TypeStyle, usual_style
from bankbook.markup.conversion.pdf.left_out import check_pages, note_margins
from bankbook.markup.conversion.pdf.lines import in_reading_order
from bankbook.markup.conversion.pdf.margins import take_margins
from bankbook.markup.conversion.pdf.page import read_page
from bankbook.markup.conversion.pdf.paragraphs import PdfParagraph, paragraphs_of, usual_leading
from bankbook.markup.conversion.pdf.tables import PdfTable, with_tables
from bankbook.markup.conversion.pdf.wrapping import Hyphenation, rejoin_secrets
from bankbook.markup.conversion.prepared import ConversionError, Prepared
from bankbook.markup.scrubbing.private_spans import has_private_tag
from bankbook.markup.scrubbing.scrub import may_hold_secrets
from bankbook.model import limits
from bankbook.text.words import bare

_BROKEN = "it is damaged, or is not a PDF; export it again"
_LOCKED = "it is locked with a password; save a copy without one"
_TAIL = 10_000  # bytes
_Rows = list[list[list[PdfParagraph]]]


def read_pdf(data: bytes) -> tuple[HtmlElement, Prepared]:
    """The text that a reader of the file can see. It is not yet scrubbed. Raises ConversionError."""
    prepared = Prepared()
    if b"%%EOF" not in data.rstrip(b"\0")[-_TAIL:]:  # pdfium would read what is left of a file that was cut short
        raise ConversionError(_BROKEN)
    try:
        with pdfium.PdfDocument(data) as document:
            pages = _pages(document)
            outline = [OutlineEntry(bare(entry.get_title()), entry.level) for entry in document.get_toc()]
            properties = document.get_metadata_dict()
            prepared.hides_text = bool(document.count_attachments()) or may_hold_secrets("\n".join(properties.values()))
    except pdfium.PdfiumError as cause:
        is_locked = getattr(cause, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise ConversionError(_LOCKED if is_locked else _BROKEN) from cause
    check_pages(pages, prepared)
    body = usual_style(word for page in pages for line in page.lines if not line.is_note for word in line.words)
    facts = note_margins(take_margins(pages, body), pages, prepared)
    lines = without_contents([line for page in pages for line in in_reading_order(page.lines)])
    if all(line.is_note for line in lines):
        raise ConversionError("it has no text but headers and footers; export it again with its text")
    prepared.pictures = sum(line.is_note for line in lines) - sum(page.is_scanned for page in pages)
    blocks = list(_blocks(lines, body))
    mark_headings([block for block in blocks if isinstance(block, PdfParagraph)], body, outline, properties["Title"])
    return _tree(blocks, facts, body), prepared


def _pages(document: pdfium.PdfDocument) -> list[PdfPage]:
    if len(document) > limits.PDF_PAGES:
        raise ConversionError(f"it has {len(document)} pages, and the limit is {limits.PDF_PAGES}; split it")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise ConversionError("it is an XFA form, whose pages hold none of its text; print it to a new PDF")
    return [read_page(document, number) for number in range(1, len(document) + 1)]


def _blocks(lines: list[PdfLine], body: TypeStyle) -> Iterator[PdfParagraph | _Rows]:
    leading, hyphenation = usual_leading(lines, body), Hyphenation(lines)
    on_page = {page: list(same) for page, same in groupby(lines, key=lambda line: line.page)}

    def joined(own: list[PdfLine], neighbours: dict[int, list[PdfLine]]) -> list[PdfParagraph]:
        paragraphs = paragraphs_of(rejoin_secrets(own), leading, neighbours)
        for paragraph in paragraphs:
            if body.is_monospaced or not paragraph.is_code:
                hyphenation.join(paragraph.lines)
        return paragraphs

    for _, items in groupby(with_tables(lines), key=type):
        same = list(items)
        yield from joined([item for item in same if isinstance(item, PdfLine)], on_page)
        for table in (item for item in same if isinstance(item, PdfTable)):
            yield [[joined(cell, {line.page: cell for line in cell}) for cell in row] for row in table.grid()]


def _tree(blocks: list[PdfParagraph | _Rows], facts: list[PdfParagraph], body: TypeStyle) -> HtmlElement:
    root, writer = Element("div"), ElementWriter(has_code=not body.is_monospaced)
    root.extend(map(writer.paragraph, facts))
    for block in blocks:
        root.append(writer.paragraph(block) if isinstance(block, PdfParagraph) else writer.table(block))
    titles = root.findall("h1")
    # Moving a title must not take it out of a private span.
    if titles and not has_private_tag(" ".join(one.text_content() for one in root[: root.index(titles[-1])])):
        titles[0].text = " ".join(part.text_content() for part in titles)
        root[:] = [titles[0], *(element for element in root if element.tag != "h1")]
    return root
