"""What a body says, apart from how it is laid out."""

import re
from html import unescape

from bankbook.markup.html_writer import LINE
from bankbook.model.source import CONVERTED_SUFFIXES, MARKDOWN_SUFFIXES

_LINE_NUMBER = re.compile(rf' {LINE}="\d+"')
# Of all markup, only this changes what a text means: a strike-through, a tick, a picture's words, a web address.
_MEANINGFUL = re.compile(
    r'<(/?)(?:del|s|strike)>|<input[^>]* (checked)|<img[^>]* alt="([^"]*)"|<a[^>]* href="((?:https?:|mailto:)[^"]*)"'
)
_FILE_NAME = re.compile(r'<(?:a|img)\b[^>]* (?:href|src)="(?:[^"#?]*/)?([^"#?/]+\.\w+)["#?]')
# A link to a Record is compared by that Record's id instead, since its file may be renamed.
_DOCUMENTS = (*MARKDOWN_SUFFIXES, *CONVERTED_SUFFIXES, ".html")
_WITHIN_WORDS = re.compile(r"</?(?:a|b|i|em|strong|span|code|kbd|mark|ins|u)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def without_line_numbers(html: str) -> str:
    """A body's HTML without the lines of its links, which a longer header would shift."""
    return _LINE_NUMBER.sub("", html)


def wording_of(html: str) -> str:
    """The words of sanitised HTML, and the names of its pictures and attachments.

    They are the same however its source was wrapped, indented or emphasised.
    """
    marks = [f"{found.lastindex}:{found[found.lastindex or 0]}" for found in _MEANINGFUL.finditer(html)]
    marks += (name for name in _FILE_NAME.findall(html) if not name.lower().endswith(_DOCUMENTS))
    text = _TAG.sub(" ", _WITHIN_WORDS.sub("", html).replace("<del>", "~").replace("</del>", "~"))
    return " ".join([*unescape(text).translate(_QUOTES).split(), *marks])
