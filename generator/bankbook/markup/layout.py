"""Takes out of a body's HTML what is surely mere layout, so that two bodies can be compared."""

import re
from collections.abc import Mapping
from html import unescape

from bankbook.markup.html_writer import LINE

_LINE_NUMBER = re.compile(rf' {LINE}="\d+"')
_CODE = re.compile(r"(<pre\b.*?</pre>|<code\b.*?</code>)", re.DOTALL)
_SPACES = re.compile("  +")
_HREF = re.compile(r' href="(?P<href>[^"#]*(?P<anchor>#[^"]*)?)"')


def without_line_numbers(html: str) -> str:
    """A body's HTML without the lines of its links, which a longer header would shift."""
    return _LINE_NUMBER.sub("", html)


def without_layout(html: str, record_ids: Mapping[str, str]) -> str:
    """Sanitised HTML that is the same however its source was wrapped. Every tag stays, since any may carry meaning.

    `record_ids` has the id of each linked Record by its href. The id stands in for the href, as a file may be renamed.
    """

    def by_id(link: re.Match[str]) -> str:
        record_id = record_ids.get(unescape(link["href"]).strip())
        return f' record="{record_id}{link["anchor"] or ""}"' if record_id else link[0]

    html = _HREF.sub(by_id, without_line_numbers(html))
    pieces = _CODE.split(html)  # every second one is code
    pieces[::2] = [_SPACES.sub(" ", piece.replace("\n", " ").replace("\t", " ")) for piece in pieces[::2]]
    return "".join(pieces).strip()
