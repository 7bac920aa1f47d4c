"""A page's bytes to the tree that a browser would build, as lxml's elements."""

import html
import re
from contextlib import suppress
from typing import cast

import webencodings
from lxml import etree
from lxml.html import HtmlElement, html_parser
from selectolax.lexbor import LexborHTMLParser, LexborNode

from bankbook.markup.conversion.prepared import ConversionError, Prepared
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.sanitise import names
from bankbook.model import limits
from bankbook.text.printable import printable

_CHARSET = re.compile(rb"""<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_PRIVATE_TAG = re.compile(r"<(?= ?/? ?private\b)", re.IGNORECASE)
_ESCAPED_PRIVATE_TAG = re.compile(r"&lt; ?/? ?private\b[^<>&]*(?:>|&gt;)", re.IGNORECASE)
_SERVER_CODE = re.compile(r"<%--.*?(?:--%>|\Z)|<%.*?(?:%>|\Z)|<\?php.*?(?:\?>|\Z)", re.DOTALL)
# A page that is downloaded from SharePoint has no body. Its text is a property, in a comment.
_SHAREPOINT_TEXT = re.compile(r"<mso:(CanvasContent1|WikiField|PublishingPageContent)\b[^<>]*>([^\0]*?)(?:</mso:|\Z)")
_TITLE = re.compile(r"<title>[^<>]*</title>", re.IGNORECASE)
_NAME = re.compile(r"[a-z][a-z0-9:_-]*")
_NEVER_SHOWN = names("script template noscript noembed noframes svg canvas audio video datalist select textarea xml")


def parse_page(data: bytes, prepared: Prepared) -> HtmlElement:
    """The `html` element, without comments and scripts. Private tags become text, which no other tag can close."""
    text = _decoded(data, prepared)
    if text.count("<") > 2 * limits.HTML_ELEMENTS:
        raise ConversionError(f"it has over {limits.HTML_ELEMENTS:,} elements; split it")
    if stored := _SHAREPOINT_TEXT.findall(text):
        text = "".join([*_TITLE.findall(text)[:1], *(html.unescape(value) for _, value in stored)])
    text = _SERVER_CODE.sub("", _PRIVATE_TAG.sub("&lt;", text))
    builder = etree.TreeBuilder(parser=html_parser)
    _copy(cast(LexborNode, LexborHTMLParser(text).root), builder, 1)
    return cast(HtmlElement, builder.close())


def _decoded(data: bytes, prepared: Prepared) -> str:
    """A declared encoding counts unless the bytes are UTF-8, since an editor may have saved the page again."""
    if b"\0" not in data and b"\x1b" not in data:
        with suppress(UnicodeDecodeError):
            return printable(data.decode())
    declared = _CHARSET.search(data)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    if encoding and not encoding.name.startswith("utf-"):
        with suppress(UnicodeDecodeError):
            return printable(webencodings.decode(data, encoding, errors="strict")[0])
    try:
        decoded = decode(data)
    except NotTextError as cause:
        raise ConversionError(f"{cause}; save it as UTF-8") from cause
    if not decoded.codec:
        prepared.problems += decoded.problems
    return decoded.text


def _copy(node: LexborNode, builder: etree.TreeBuilder, depth: int) -> None:
    if depth > limits.HTML_DEPTH:
        raise ConversionError(f"its elements are nested over {limits.HTML_DEPTH} deep; close its tags")
    tag = node.tag if node.tag and _NAME.fullmatch(node.tag) else "span"
    attributes = {name: printable(value or "") for name, value in node.attributes.items() if _NAME.fullmatch(name)}
    builder.start(tag, attributes)
    for child in node.iter(include_text=True):
        if child.is_text_node:
            builder.data(printable(child.text_content or ""))
        elif child.is_comment_node:
            builder.data(html.unescape("".join(_ESCAPED_PRIVATE_TAG.findall(child.html or ""))))
        elif child.is_element_node and child.tag not in _NEVER_SHOWN:
            _copy(child, builder, depth + 1)
    builder.end(tag)
