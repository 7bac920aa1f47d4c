"""Blocks as a Word file with real headings, lists and links, and no tables.

The package is written directly, since python-docx's object API is far too slow. The tests read it back with that.
"""

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from bankbook.model.body import LIST_ITEMS, Added, Block, BlockKind, Removed, Span
from bankbook.system.archive import Archive
from bankbook.text.comparison import bracketed
from bankbook.text.list_markers import DECIMAL, ListMarker
from bankbook.text.printable import printable

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FORMATS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_FORMATS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_FORMATS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
_BULLETS, _NUMBERS = 1, 2  # the ids of their definitions in numbering.xml
_LIST_INDENT = 400  # in twentieths of a point
_DEEPEST_LIST = 8
_OPEN_ID = "\x00"  # no printable text holds it
_LINK = f'<Relationship Id="{{}}" Type="{_RELATIONS}/hyperlink" Target="{{}}" TargetMode="External"/>'
_LINK_LOOK = '<w:rPr><w:rStyle w:val="Hyperlink"/></w:rPr>'
_LINE_BREAK = '</w:t><w:br/><w:t xml:space="preserve">'
_MARKS = {Removed: '<w:strike/><w:color w:val="A52F28"/>', Added: '<w:color w:val="17683F"/><w:u w:val="single"/>'}
# Word calls the whole file corrupt if one link isn't a well-formed address.
_SOUND_ADDRESS = re.compile(r"https?://[A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,4})?(?:[/?#].*)?|mailto:[\w.+-]+@[\w.-]+")


# What needs an id within a file: a link's address, or the depth and the number of an item in a numbered list.
IdTarget = str | tuple[int, int]
# XML that fits into any Word file, since it has _OPEN_ID in the place of each target's id.
Paragraphs = tuple[str, Sequence[IdTarget]]


def to_word(blocks: Iterable[Block], title: str) -> bytes:
    """Writes blocks as the bytes of a .docx file."""
    return word_file(map(paragraph_of, blocks), title)


def word_file(paragraphs: Iterable[Paragraphs], title: str) -> bytes:
    """Gives the bytes of a .docx file. Paragraphs are compressed as they come, so only the result is ever held."""
    buffer = io.BytesIO()
    ids = _Ids()
    title = escape(printable(title[:250]), quote=False)
    with Archive(buffer) as archive:
        archive.add("[Content_Types].xml", _template("content_types.xml").encode())
        archive.add("_rels/.rels", _template("package_relations.xml").encode())
        archive.add("docProps/core.xml", _template("core.xml").format(title=title).encode())
        with archive.member("word/document.xml") as document:
            document.write(f"{_XML}<w:document {_NAMESPACES}><w:body>".encode())
            document.writelines(ids.filled_in(xml, targets).encode() for xml, targets in paragraphs)
            document.write(b"<w:sectPr/></w:body></w:document>")
        links = "".join(_LINK.format(key, escape(address)) for address, key in ids.links.items())
        archive.add("word/_rels/document.xml.rels", _template("document_relations.xml").format(links=links).encode())
        archive.add("word/styles.xml", _template("styles.xml").encode())
        archive.add("word/numbering.xml", _template("numbering.xml").format(lists="".join(ids.lists)).encode())
    return buffer.getvalue()


@cache
def _template(name: str) -> str:
    """A part of the package, from word_parts/. Its line breaks there are only for reading."""
    return _XML + (Path(__file__).with_name("word_parts") / name).read_text("utf-8").replace("\n", "")


class _Ids:
    """The links and numbered lists of one file."""

    def __init__(self) -> None:
        self.links: dict[str, str] = {}  # the id of each address
        self.lists: list[str] = []
        self._open_lists: dict[int, tuple[int, int]] = {}  # by depth: the list's id and its last number

    def filled_in(self, xml: str, targets: Sequence[IdTarget]) -> str:
        """Gives XML with the ids that its targets have in this file."""
        first, *rest = xml.split(_OPEN_ID)
        pieces = [first]
        for target, after in zip(targets, rest, strict=True):
            if isinstance(target, str):
                pieces.append(self.links.setdefault(target, f"link{len(self.links)}"))
            else:
                pieces.append(str(self._list(*target)))
            pieces.append(after)
        return "".join(pieces)

    def _list(self, depth: int, number: int) -> int:
        """Gives the id of an item's list, starting a new list where Word's own count would be wrong."""
        list_id, last = self._open_lists.get(depth, (0, -2))
        if number != last + 1:
            list_id = len(self.lists) + 2  # the bullets' list is the first
            self.lists.append(
                f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{_NUMBERS}"/>'
                f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{number}"/></w:lvlOverride></w:num>'
            )
        self._open_lists[depth] = list_id, number
        return list_id


def paragraph_of(block: Block) -> Paragraphs:
    """Writes one block as XML."""
    kind, spans, level, number, style = block.kind, block.spans, block.level, block.number, block.style
    properties = _properties(kind, level)
    targets: list[IdTarget] = []
    if style != DECIMAL:  # written out, so that a tool that takes only the text can follow "see 3(b)"
        spans = (Span(f"{ListMarker(style, number)} "), *spans)
        properties = f'<w:pPr><w:ind w:left="{_LIST_INDENT * (level + 1)}" w:hanging="{_LIST_INDENT}"/></w:pPr>'
    elif kind is BlockKind.NUMBERED:
        targets.append((min(level, _DEEPEST_LIST), number))
    runs = ""
    for span in spans:
        if type(span) is not Span:
            runs += f"<w:r><w:rPr>{_MARKS[type(span)]}</w:rPr>{_text(bracketed(span))}</w:r>"
        elif span.href and _SOUND_ADDRESS.fullmatch(span.href):
            targets.append(quote(span.href, safe="%/:?#@!$&'()*+,;=~"))
            runs += f'<w:hyperlink r:id="{_OPEN_ID}"><w:r>{_LINK_LOOK}{_text(span.text)}</w:r></w:hyperlink>'
        else:
            runs += f"<w:r>{_text(span.text)}</w:r>"
    return f"<w:p>{properties}{runs}</w:p>", targets


def _text(text: str) -> str:
    if not text.isprintable() or "&" in text or "<" in text or ">" in text:  # most text needs no work
        text = escape(printable(text), quote=False).replace("\n", _LINE_BREAK)
    return f'<w:t xml:space="preserve">{text}</w:t>'


@cache
def _properties(kind: BlockKind, level: int) -> str:
    numbering = ""
    if kind is BlockKind.PARAGRAPH:
        return ""
    if kind is BlockKind.HEADING:
        style = f"Heading{level}" if level else "Title"
    elif kind in LIST_ITEMS:
        style, list_id = ("ListNumber", _OPEN_ID) if kind is BlockKind.NUMBERED else ("ListBullet", _BULLETS)
        numbering = f'<w:numPr><w:ilvl w:val="{min(level, _DEEPEST_LIST)}"/><w:numId w:val="{list_id}"/></w:numPr>'
    else:
        style = kind.capitalize()
    return f'<w:pPr><w:pStyle w:val="{style}"/>{numbering}</w:pPr>'
