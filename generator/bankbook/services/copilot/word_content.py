"""Tells SharePoint's own rewrite of a Word file from a person's edit.

SharePoint adds the library's properties to a Word file, at its upload or some time later. The file then has other
bytes and another tag, and Graph doesn't say why. What it says is still the same.
"""

import io
import re
import zipfile
import zlib
from xml.etree import ElementTree

from bankbook.model.limits import WORD_UNZIPPED_BYTES

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT_FILE = re.compile(r"word/(?:document|comments|footnotes|endnotes|header|footer)\d*\.xml")
_LINKS_FILE = "word/_rels/document.xml.rels"
_ENCRYPTED = bytes.fromhex("d0cf11e0a1b11ae1")  # Office wraps an encrypted file in its older container


def is_encrypted(data: bytes) -> bool:
    """Whether a Word file is encrypted, as a library's sensitivity label may do after an upload."""
    return data.startswith(_ENCRYPTED)


def say_the_same(sent: bytes, stored: bytes) -> bool:
    """Whether two Word files have the same paragraphs and links. One that can't be read is like no other."""
    try:
        return _content(sent) == _content(stored)
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, LookupError, RuntimeError, ValueError):
        return False


def _content(data: bytes) -> tuple[list[str], set[str]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(file.file_size for file in archive.infolist()) > WORD_UNZIPPED_BYTES:
            raise ValueError("far larger than any part")
        names = sorted(filter(_TEXT_FILE.fullmatch, archive.namelist()))
        texts = [ElementTree.fromstring(archive.read(name)) for name in names]
        links = ElementTree.fromstring(archive.read(_LINKS_FILE))
    paragraphs = (
        "".join(run.text or "" for run in paragraph.iter(f"{_WORD}t"))
        for text in texts
        for paragraph in text.iter(f"{_WORD}p")
    )
    addresses = {link.get("Target", "") for link in links if link.get("Type", "").endswith("/hyperlink")}
    return list(filter(None, paragraphs)), addresses
