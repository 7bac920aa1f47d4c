"""Which local files a body may bring into the site."""

import hashlib
import re
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path

from bankbook.model import limits
from bankbook.model.formats import PDF, format_of
from bankbook.settings.source_specs import SourceSpec
from bankbook.system.files import UnreadableError, read_bytes, relative_name
from bankbook.text.printable import printable_name
from bankbook.text.words import slug

ASSET_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg", ".pdf")
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftypavi|BM|\0\0\x01\0|%PDF-", re.DOTALL)
_ACTIVE_ELEMENTS = {"script", "iframe", "frame", "embed", "object", "applet", "handler", "listener", "meta", "base"}
_ACTIVE_VALUE = re.compile(r"(?:java|vb)script:|^data:(?!image/(?:png|jpe?g|gif|webp)|(?:application/)?(?:x-)?font)")


def is_a_sources_document(path: Path, specs: Iterable[SourceSpec]) -> bool:
    """Whether a file is a PDF that a Source reads or excludes. A link must not publish what that Source holds back."""
    if format_of(path.name) is not PDF:
        return False
    for spec in specs:
        if path.is_relative_to(spec.path):
            name = relative_name(path, spec.path)
            if spec.settings.pdf_files or any(fnmatch(name, pattern) for pattern in spec.settings.exclude):
                return True
    return False


def asset_name(path: Path) -> str:
    """A file's path in the site, from its content. Raises UnreadableError if it may not be published."""
    data = read_bytes(path, limits.ASSET_BYTES)
    suffix = path.suffix.lower()
    if suffix == ".svg":
        if reason := _why_svg_is_unsafe(data):
            raise UnreadableError(path, f"{reason}; export it again as a plain SVG or a PNG")
    elif not _SIGNATURE.match(data):
        raise UnreadableError(path, "its content is not an image or a PDF; if it is in Git LFS, check it out")
    return f"files/{hashlib.sha256(data).hexdigest()[:12]}-{slug(printable_name(path.stem), 40) or 'file'}{suffix}"


def _why_svg_is_unsafe(data: bytes) -> str | None:
    from lxml import etree  # most runs meet no SVG

    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=False))
    except etree.XMLSyntaxError:
        return "it is not well-formed SVG"
    # A DTD of its own can hide markup in entities and default attributes; a stylesheet can be a program.
    prolog = etree.tostring(root.getroottree(), encoding="unicode").partition(f"<{root.prefix or 'svg'}")[0]
    if root.getroottree().xpath("//processing-instruction('xml-stylesheet')") or re.search(r"<!DOCTYPE[^>]*\[", prolog):
        return "it has its own DTD or stylesheet, which can hide script"
    if _local(root.tag) != "svg":
        return "it is not SVG"
    for element in root.iter(etree.Element):
        if _local(element.tag) in _ACTIVE_ELEMENTS:
            return "it holds script"
        for name, value in element.items():
            packed = re.sub(r"[\s\x00-\x1f]", "", value).lower()
            animates_handler = _local(name) == "attributename" and packed.startswith("on")
            is_picture = _local(element.tag) == "image" and packed.startswith("data:image/")
            if _local(name).startswith("on") or animates_handler or (_ACTIVE_VALUE.search(packed) and not is_picture):
                return "it holds script"
    return None


def _local(name: object) -> str:
    return str(name).rpartition("}")[2].lower()
