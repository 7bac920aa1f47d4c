"""Finds "Label: value" pairs that share one cell of a table, as on a cover page that was made in Word."""

from collections import Counter
from collections.abc import Iterator

from bankbook.markup.markdown import plain
from bankbook.sources.adr.header.sections import TextLine, lines_of
from bankbook.text.patterns import lazy_pattern

_LABEL = lazy_pattern(r"[^:：]{1,40}(?=[:：])")
_IN_BOLD = lazy_pattern(r"\*\*[^*]{1,40}\*\*")
_MOST_VALUES = 2


def labelled_lines_in_cells(rows: list[list[str]], span: range) -> list[TextLine]:
    """A table's labelled lines. They cover none of the body's lines, so the table stays whole on the page.

    A label with many values is about other things, as in a list of documents, and is passed over.
    """
    cells = (cell for row in rows for cell in row if ":" in cell or "：" in cell or "<" in cell)
    texts = dict.fromkeys(text for cell in cells for text in _pairs_in(cell))
    labels = Counter(_label_of(text) for text in texts)
    return [TextLine(text, span[:0]) for text in texts if labels[_label_of(text)] <= _MOST_VALUES]


def _pairs_in(cell: str) -> Iterator[str]:
    """A label may have its value on the line below."""
    lines = [line.text for line in lines_of(cell, range(0))]
    for text, below in zip(lines, [*lines[1:], ""], strict=False):
        words = plain(text)
        is_alone = words.endswith((":", "：")) or (bool(_IN_BOLD.fullmatch(text)) and not _label_of(text))
        if is_alone and below and not _label_of(below):
            yield f"{words.rstrip(':： ')}: {below}"
        elif _label_of(text) and not is_alone:
            yield text


def _label_of(text: str) -> str:
    found = _LABEL.match(plain(text[:200]))
    return found[0].strip().lower() if found else ""
