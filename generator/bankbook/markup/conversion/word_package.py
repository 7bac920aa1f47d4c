"""Opens a Word file, scrubs its text across Word's runs, and packs a new one of only its text, styles and links."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree
from lxml.etree import _Element as Element

from bankbook.markup.conversion.prepared import ConversionError, Prepared, cuts_in, pieces_without
from bankbook.model import limits

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_MAIN_PART = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
# Comments, properties, pictures and embedded files are in other parts, which are never unzipped.
_KEPT_PARTS = ("styles", "numbering", "footnotes", "endnotes")
_SAVE_AGAIN = "open it in Word, and save it as a Word Document (.docx)"

_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_TEXTS = (f"{W}t", f"{W}delText", _MATH_TEXT)
# What else a run may hold, with the text that stands for it. A footnote in a private span goes with the span.
_OTHERS = {
    **{f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"},
    **{W + name: "" for name in ("footnoteReference", "endnoteReference", "sym", "drawing", "pict", "object")},
}
KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


@dataclass
class WordPackage:
    """The parts of a Word file that matter here."""

    parts: dict[str, Element]  # "document", and those of the kept parts that it has
    links: dict[str, list[Element]]  # by part: its relationships that are hyperlinks
    margins: list[Element]  # the headers and footers of its pages

    def packed(self) -> bytes:
        """A Word file of the parts and links alone. The same parts give the same bytes."""
        main = etree.Element("Relationship", Id="main", Type=_MAIN_PART, Target="word/document.xml")
        files = {
            "_rels/.rels": _relationships([main]),
            **{f"word/{name}.xml": part for name, part in self.parts.items()},
            **{f"word/_rels/{name}.xml.rels": _relationships(links) for name, links in self.links.items()},
        }
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, root in files.items():
                archive.writestr(zipfile.ZipInfo(name), etree.tostring(root, encoding="utf-8"))
        return stream.getvalue()


def open_word_file(data: bytes) -> WordPackage:
    """Raises ConversionError if it is no Word file, or is past the limit."""
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise ConversionError("it has a password, or is in Word's old format; save it as .docx without a password")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Opener(archive).package()
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, KeyError, EOFError, RuntimeError) as cause:
        raise ConversionError(f"it is damaged, or is not a Word file; {_SAVE_AGAIN}") from cause


class _Opener:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.unzipped = archive, 0

    def package(self) -> WordPackage:
        main = dict(self._related(""))["officeDocument"]
        related = self._related(main)
        names = {"document": main, **{kind: name for kind, name in related if kind in _KEPT_PARTS}}
        parts = {kind: self._part(name) for kind, name in names.items()}
        if parts["document"].tag != f"{W}document":
            raise ConversionError(f"it is in the Strict Open XML format, or is not a Word file; {_SAVE_AGAIN}")
        links = {
            kind: [one for one in self._relationships_of(name) if _kind_of(one) == "hyperlink"]
            for kind, name in names.items()
        }
        return WordPackage(parts, links, [self._part(name) for kind, name in related if kind in ("header", "footer")])

    def _part(self, name: str) -> Element:
        # zipfile never gives more than the size that an entry declares, and reading just that much bounds its work.
        size = self.archive.getinfo(name).file_size
        self.unzipped += size
        if self.unzipped > limits.WORD_UNZIPPED_BYTES:
            limit = limits.WORD_UNZIPPED_BYTES // limits.MEGABYTE
            raise ConversionError(f"its text is over the limit of {limit} MB once unzipped; split it")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        with self.archive.open(name) as stream:
            root = etree.fromstring(stream.read(size), parser)
        etree.strip_elements(root, etree.Entity, with_tail=False)
        return root

    def _relationships_of(self, part: str) -> list[Element]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return list(self._part(listing)) if listing in self.archive.namelist() else []

    def _related(self, part: str) -> list[tuple[str, str]]:
        """The kind and the name of each part of the file that a part refers to."""
        folder = f"/{posixpath.dirname(part)}"
        return [
            (_kind_of(one), posixpath.normpath(posixpath.join(folder, one.get("Target", ""))).lstrip("/"))
            for one in self._relationships_of(part)
            if one.get("TargetMode") != "External"
        ]


def _kind_of(relationship: Element) -> str:
    return relationship.get("Type", "").rpartition("/")[2]


def _relationships(entries: list[Element]) -> Element:
    root = etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS})
    for entry in entries:
        etree.SubElement(root, f"{{{_RELATIONSHIPS}}}Relationship", dict(entry.items()))
    return root


def new_run(text: str) -> Element:
    """A run of plain text."""
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}t", KEEP_SPACES).text = text
    return run


def new_element(name: str, /, *children: Element, **attributes: str) -> Element:
    """An element in Word's namespace."""
    element = etree.Element(W + name, {W + key: value for key, value in attributes.items()})
    element.extend(children)
    return element


def remove(element: Element) -> None:
    """Takes an element out of its parent."""
    parent = element.getparent()
    if parent is not None:
        parent.remove(element)


def value_at(element: Element | None, *path: str) -> str | None:
    """The value of a property such as ("pPr", "pStyle"): None if it is absent, and empty if it is only named."""
    found = None if element is None else element.find("/".join(W + step for step in path))
    return None if found is None else found.get(f"{W}val", "")


def text_of(root: Element) -> str:
    """All the text in an element, with a line for each paragraph."""
    return "".join(text for _, text in _pieces(root))


def scrub_in_place(root: Element, prepared: Prepared) -> None:
    """Takes private spans, credentials and home folders out of an element."""
    pieces = list(_pieces(root))
    texts = [text for _, text in pieces]
    for place, rest in pieces_without(cuts_in("".join(texts), prepared), texts):
        element = pieces[place][0]
        if element.tag in _TEXTS:
            element.text = rest
            element.attrib.update(KEEP_SPACES)
        elif element.tag in _OTHERS:
            remove(element)


def _pieces(root: Element) -> Iterator[tuple[Element, str]]:
    for _, element in etree.iterwalk(root, events=("end",), tag=(*_TEXTS, *_OTHERS, f"{W}p")):
        if element.tag in _TEXTS:
            yield element, element.text or ""
        else:
            yield element, _OTHERS.get(str(element.tag), "\n") if element.get(f"{W}pos") is None else ""  # a tab stop
