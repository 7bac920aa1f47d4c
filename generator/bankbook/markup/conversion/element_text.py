"""The text of a tree of HTML elements, and its scrubbing across the elements' edges."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from bankbook.markup.conversion.prepared import Prepared, cuts_in, pieces_without
from bankbook.markup.sanitise import names

BLOCK_TAGS = names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tbody td "
    "tfoot th thead title tr ul"
)
_SHOWN_ATTRIBUTES = ("href", "src", "alt")


class _Piece(NamedTuple):
    element: HtmlElement
    part: str  # "text" or "tail", or "start" or "end" for what stands for a tag
    text: str


def text_of(root: HtmlElement) -> str:
    """The text in an element, with a line for each block."""
    lines = (" ".join(line.split()) for line in "".join(_shown(one) for one in _pieces(root)).split("\n"))
    return "\n".join(filter(None, lines))


def _shown(piece: _Piece) -> str:
    return piece.text.replace("\n", " ") if piece.part in ("text", "tail") else piece.text.strip("`")


def scrub_elements(root: HtmlElement, prepared: Prepared) -> None:
    """Takes private spans, credentials and home folders out of a tree. Links and images in a span go with it."""
    pieces = list(_pieces(root))
    texts = [piece.text for piece in pieces]
    cuts = cuts_in("".join(texts), prepared)
    for place, rest in pieces_without(cuts, texts):
        element, part, _ = pieces[place]
        if part in ("text", "tail"):
            setattr(element, part, rest)
        elif part == "start":
            for name in (*_SHOWN_ATTRIBUTES, "id", "name"):
                element.attrib.pop(name, None)
    for element in root.iter("a", "img"):
        for name in _SHOWN_ATTRIBUTES:
            if any(not cut.is_home_folder for cut in cuts_in(element.get(name, ""), prepared)):
                del element.attrib[name]


def _pieces(root: HtmlElement) -> Iterator[_Piece]:
    for event, element in etree.iterwalk(root, events=("start", "end")):
        # The scrubber passes over a private tag that is quoted alone in backticks.
        edge = "`" if element.tag == "code" else ""
        if element.tag in BLOCK_TAGS or element.tag == "br":
            edge = "\n"
        yield _Piece(element, event, edge)
        if event == "start" and element.text:
            yield _Piece(element, "text", element.text)
        elif event == "end" and element.tail and element is not root:
            yield _Piece(element, "tail", element.tail)
