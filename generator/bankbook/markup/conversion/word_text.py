"""A Word document's text as one string, so that it can be scrubbed however Word has split it into runs."""

from bisect import bisect_right
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from bankbook.markup.conversion.masking import cuts_in
from bankbook.markup.conversion.prepared import Prepared
from bankbook.markup.conversion.word_package import W, remove
from bankbook.markup.scrubbing.scrub import Cut

_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_TEXTS = (f"{W}t", f"{W}delText", _MATH_TEXT)
# What else a run may hold, with the text that stands for it. A footnote in a private span goes with the span.
_OTHERS = {
    **{f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"},
    **{W + name: "" for name in ("footnoteReference", "endnoteReference", "sym", "drawing", "pict", "object")},
}
KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def text_of(root: Element) -> str:
    """All the text in an element, with a line for each paragraph."""
    return "".join(text for _, text in _pieces(root))


def scrub_in_place(root: Element, prepared: Prepared) -> None:
    """Takes private spans, credentials and home folders out of an element."""
    pieces = list(_pieces(root))
    cuts = cuts_in("".join(text for _, text in pieces), prepared)
    ends, start = [cut.end for cut in cuts], 0
    for element, text in pieces:
        end, first = start + len(text), bisect_right(ends, start)
        overlapping = [cut for cut in cuts[first : bisect_right(ends, end) + 1] if cut.start < end]
        if overlapping and element.tag in _TEXTS:
            element.text = _without(overlapping, text, start)
            element.attrib.update(KEEP_SPACES)
        elif overlapping and element.tag in _OTHERS:
            remove(element)
        start = end


def _pieces(root: Element) -> Iterator[tuple[Element, str]]:
    for _, element in etree.iterwalk(root, events=("end",), tag=(*_TEXTS, *_OTHERS, f"{W}p")):
        if element.tag in _TEXTS:
            yield element, element.text or ""
        else:
            yield element, _OTHERS.get(str(element.tag), "\n") if element.get(f"{W}pos") is None else ""  # a tab stop


def _without(cuts: list[Cut], text: str, offset: int) -> str:
    """A piece of the text, which starts at `offset`. A cut's replacement goes into the piece where the cut starts."""
    for start, end, replacement, *_ in reversed(cuts):
        text = text[: max(start - offset, 0)] + (replacement if start >= offset else "") + text[end - offset :]
    return text
