"""Blocks as a Word file with real headings, lists and links, and no tables.

The package is written directly, since python-docx's object API is far too slow. The tests read it back with that.
"""

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from urllib.parse import quote

from bankbook.model.body import LIST_ITEMS, Added, Block, BlockKind, Removed, Span
from bankbook.system.archive import Archive
from bankbook.text.comparison import bracketed
from bankbook.text.printable import printable

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FORMATS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_FORMATS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_FORMATS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_BULLETS, _NUMBERS = 1, 2
_DEEPEST_LIST = 8
_OPEN_ID = "\x00"  # no printable text holds it
_LINK_LOOK = '<w:rPr><w:rStyle w:val="Hyperlink"/></w:rPr>'
_LINE_BREAK = '</w:t><w:br/><w:t xml:space="preserve">'
_MARKS = {Removed: '<w:strike/><w:color w:val="A52F28"/>', Added: '<w:color w:val="17683F"/><w:u w:val="single"/>'}
# Word calls the whole file corrupt if one link isn't a well-formed address.
_SOUND_ADDRESS = re.compile(r"https?://[A-Za-z0-9][A-Za-z0-9.-]*(?::\d{1,4})?(?:[/?#].*)?|mailto:[\w.+-]+@[\w.-]+")


def _style(name: str, paragraph: str = "", run: str = "") -> str:
    return (
        f'<w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr></w:style>'
    )


def _heading_style(level: int, half_points: int) -> str:
    spacing = f'<w:keepNext/><w:spacing w:before="{360 if level < 3 else 200}" w:after="80"/>'
    look = f'<w:b/><w:color w:val="1F3A5F"/><w:sz w:val="{half_points}"/>'
    return _style(f"heading {level}", f'{spacing}<w:outlineLvl w:val="{level - 1}"/>', look)


def _list_definition(number: int, form: str) -> str:
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{"•" if form == "bullet" else f"%{level + 1}."}"/>'
        f'<w:pPr><w:ind w:left="{400 * (level + 1)}" w:hanging="320"/></w:pPr></w:lvl>'
        for level in range(_DEEPEST_LIST + 1)
    )
    return f'<w:abstractNum w:abstractNumId="{number}">{levels}</w:abstractNum>'


_STYLES = "".join(
    (
        f"{_XML}<w:styles {_NAMESPACES}><w:docDefaults><w:rPrDefault><w:rPr>",
        '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/><w:sz w:val="22"/></w:rPr></w:rPrDefault>',
        '<w:pPrDefault><w:pPr><w:spacing w:before="100" w:after="100"/></w:pPr></w:pPrDefault></w:docDefaults>',
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>',
        _style("Title", run='<w:b/><w:color w:val="1F3A5F"/><w:sz w:val="48"/>'),
        *(_heading_style(level, size) for level, size in enumerate((36, 28, 24, 22, 22, 22), 1)),
        _style("Fact", '<w:spacing w:before="0" w:after="0"/>', '<w:color w:val="404040"/><w:sz w:val="20"/>'),
        _style("List Bullet", '<w:spacing w:before="20" w:after="20"/>'),
        _style("List Number", '<w:spacing w:before="20" w:after="20"/>'),
        _style("Code", '<w:ind w:left="400"/>', '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="18"/>'),
        '<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/>',
        '<w:rPr><w:color w:val="0B5CAD"/><w:u w:val="single"/></w:rPr></w:style></w:styles>',
    )
)
_LIST_DEFINITIONS = _list_definition(_BULLETS, "bullet") + _list_definition(_NUMBERS, "decimal")
_CONTENT_TYPES = (
    f'{_XML}<Types xmlns="{_FORMATS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
    f'<Override PartName="/word/styles.xml" ContentType="{_WORD_TYPE}.styles+xml"/>'
    f'<Override PartName="/word/numbering.xml" ContentType="{_WORD_TYPE}.numbering+xml"/>'
    '<Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>'
    "</Types>"
)
# Each has an id, a type and a target.
_PACKAGE_RELATIONS = (
    ("document", f"{_RELATIONS}/officeDocument", "word/document.xml"),
    ("core", f"{_FORMATS}/package/2006/relationships/metadata/core-properties", "docProps/core.xml"),
)
_DOCUMENT_RELATIONS = (
    ("styles", f"{_RELATIONS}/styles", "styles.xml"),
    ("numbering", f"{_RELATIONS}/numbering", "numbering.xml"),
)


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
    with Archive(buffer) as archive:
        archive.add("[Content_Types].xml", _CONTENT_TYPES.encode())
        archive.add("_rels/.rels", _relationships(_PACKAGE_RELATIONS))
        archive.add("docProps/core.xml", _properties_of_file(title))
        with archive.member("word/document.xml") as document:
            document.write(f"{_XML}<w:document {_NAMESPACES}><w:body>".encode())
            document.writelines(ids.filled_in(xml, targets).encode() for xml, targets in paragraphs)
            document.write(b"<w:sectPr/></w:body></w:document>")
        links = [(key, f"{_RELATIONS}/hyperlink", address) for address, key in ids.links.items()]
        archive.add("word/_rels/document.xml.rels", _relationships([*_DOCUMENT_RELATIONS, *links]))
        archive.add("word/styles.xml", _STYLES.encode())
        lists = _LIST_DEFINITIONS + "".join(ids.lists)
        archive.add("word/numbering.xml", f"{_XML}<w:numbering {_NAMESPACES}>{lists}</w:numbering>".encode())
    return buffer.getvalue()


def _properties_of_file(title: str) -> bytes:
    return (
        f'{_XML}<cp:coreProperties xmlns:cp="{_FORMATS}/package/2006/metadata/core-properties" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title>{escape(printable(title[:250]), quote=False)}</dc:title>"
        "<dc:creator>Bankbook</dc:creator></cp:coreProperties>"
    ).encode()


def _relationships(relationships: Iterable[tuple[str, str, str]]) -> bytes:
    items = []
    for key, kind, target in relationships:
        mode = ' TargetMode="External"' if kind.endswith("hyperlink") else ""
        items.append(f'<Relationship Id="{key}" Type="{kind}" Target="{escape(target)}"{mode}/>')
    opening = f'{_XML}<Relationships xmlns="{_FORMATS}/package/2006/relationships">'
    return f"{opening}{''.join(items)}</Relationships>".encode()


class _Ids:
    """The links and numbered lists of one file."""

    def __init__(self) -> None:
        self.links: dict[str, str] = {}  # the id of each address
        self.lists = [f'<w:num w:numId="{_BULLETS}"><w:abstractNumId w:val="{_BULLETS}"/></w:num>']
        self._open_lists: dict[int, tuple[int, int]] = {}  # by depth: the list's id and its last number

    def filled_in(self, xml: str, targets: Sequence[IdTarget]) -> str:
        """Gives XML with the ids that its targets have in this file."""
        first, *rest = xml.split(_OPEN_ID)
        pieces = [first]
        for target, after in zip(targets, rest, strict=True):
            pieces.append(self._link(target) if isinstance(target, str) else str(self._list(*target)))
            pieces.append(after)
        return "".join(pieces)

    def _link(self, address: str) -> str:
        return self.links.setdefault(address, f"link{len(self.links)}")

    def _list(self, depth: int, number: int) -> int:
        """Gives the id of an item's list, starting a new list where Word's own count would be wrong."""
        list_id, last = self._open_lists.get(depth, (0, -2))
        if number != last + 1:
            list_id = len(self.lists) + 1
            self.lists.append(
                f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{_NUMBERS}"/>'
                f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{number}"/></w:lvlOverride></w:num>'
            )
        self._open_lists[depth] = list_id, number
        return list_id


def paragraph_of(block: Block) -> Paragraphs:
    """Writes one block as XML."""
    kind, spans, level, number = block
    targets: list[IdTarget] = []
    if kind is BlockKind.NUMBERED:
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
    return f"<w:p>{_properties(kind, level)}{runs}</w:p>", targets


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
