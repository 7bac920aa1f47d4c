"""Accounts for what a PDF shows or holds that is not published: scans, hidden text, margins and stamps."""

from collections.abc import Iterator

from bankbook.markup.conversion.pdf.glyphs import UNKNOWN
from bankbook.markup.conversion.pdf.layout import PdfLine, PdfPage, TypeStyle, Word, text_of_lines
from bankbook.markup.conversion.pdf.lines import BULLET
from bankbook.markup.conversion.pdf.paragraphs import PdfParagraph, marker_of
from bankbook.markup.conversion.prepared import GAP, ConversionError, Prepared
from bankbook.markup.scrubbing.scrub import may_hold_secrets
from bankbook.model.finding import warning
from bankbook.text.languages import phrases
from bankbook.text.words import bare, first_few

_EXPORT = "export it from the program that it was written in"
_MOST_UNKNOWN = 0.05  # of its characters
_MOST_NAMED = 5
_FACTS = ("version", "owners", "approvers", "review_by", "last_confirmed", "effective_from", "effective_to")


def check_pages(pages: list[PdfPage], prepared: Prepared) -> None:
    """Reports what can't be read or can't be seen. Raises ConversionError if that is most of the file."""
    scanned = [page for page in pages if page.is_scanned]
    written = [page for page in pages if not page.is_scanned and any(map(_is_text, page.lines))]
    if len(scanned) > len(written):
        raise ConversionError(f"it is a scan, or its text is drawn as pictures; {_EXPORT}, or type its text out")
    if not written:
        raise ConversionError(f"it has no text that can be seen; {_EXPORT}")
    if scanned:
        message = f"the text is scanned or drawn on {_named(scanned)}, and is left out; {_EXPORT}"
        prepared.problems.append(warning(1, "conversion", message))
        prepared.lacks_pages = True
    for page in scanned:
        page.lines = [PdfLine([Word(GAP, page.box, TypeStyle(0))], page.number, is_note=True)]
    if watermarked := [page for page in written if page.has_drawn_watermark]:
        message = f"a watermark on {_named(watermarked)} is a drawing, and may say anything; export it without one"
        prepared.problems.append(warning(1, "conversion", message))
        prepared.lacks_pages = prepared.has_unread_watermark = True
    _check_characters(written, prepared)
    hiding = [page for page in written if page.hidden]
    if hiding:
        message = f"white, covered or tiny text is left out of {_named(hiding)}"
        prepared.problems.append(
            warning(1, "invisible-text", f"{message}; delete it, or make it readable to publish it")
        )
    prepared.unpublished += (text for page in pages for text in page.hidden)
    prepared.hides_text |= any(page.hidden or page.has_comments for page in pages)


def _is_text(line: PdfLine) -> bool:
    return not (line.is_note or all(word.is_hidden for word in line.words))


def _check_characters(pages: list[PdfPage], prepared: Prepared) -> None:
    texts = ["".join(map(_without_bullet, page.lines)) for page in pages]
    advice = f"{_EXPORT}, as PDF/A or with tags for accessibility"
    whole = "".join(texts)
    if whole.count(UNKNOWN) > _MOST_UNKNOWN * len(whole):
        raise ConversionError(f"its fonts don't say which letters they draw; {advice}")
    unclear = [page for page, text in zip(pages, texts, strict=True) if UNKNOWN in text]
    if unclear:
        message = f"a font doesn't say which letters it draws on {_named(unclear)}, so {UNKNOWN} stands for them"
        prepared.problems.append(warning(1, "encoding", f"{message}; {advice}"))


def _without_bullet(line: PdfLine) -> str:
    return line.text[1:] if BULLET.fullmatch(marker_of(line) or line.text) else line.text


def _named(pages: list[PdfPage]) -> str:
    return f"{'page' if len(pages) == 1 else 'pages'} {first_few((page.number for page in pages), _MOST_NAMED)}"


def note_margins(rows: list[list[PdfLine]], pages: list[PdfPage], prepared: Prepared) -> list[PdfParagraph]:
    """Keeps the margins and stamps for their markings. Gives any facts in them, such as a date, to publish once."""
    texts = [*(line.text for row in rows for line in row), *(stamp for page in pages for stamp in page.stamps)]
    prepared.add_margins(list(dict.fromkeys(filter(None, texts))))
    if may_hold_secrets(" ".join(prepared.margins)):
        return []
    facts = {text_of_lines(lines): lines for row in rows for lines in _facts_in(row)}
    return list(map(PdfParagraph, facts.values()))


def _facts_in(row: list[PdfLine]) -> Iterator[list[PdfLine]]:
    labels = phrases("labels.status", *(f"policy_labels.{name}" for name in _FACTS))
    for place, line in enumerate(row):
        label, colon, value = line.text.partition(":")
        if bare(label) not in labels:
            continue
        if value:
            yield [line]
        elif place + 1 < len(row) and not any(map(str.isdigit, label)):
            line.words[-1].text += "" if colon else ":"
            yield row[place : place + 2]
