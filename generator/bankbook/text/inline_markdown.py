"""Users' text on one line of Markdown that both agents and people read.

An agent reads the source, so only what would act is escaped, and a name such as snake_case stays as it is.
"""

import re
from urllib.parse import quote

from bankbook.text.printable import one_line

# Claude Code imports the file that follows an @, and GitHub notifies the person. Neither looks inside code.
_MENTION = re.compile(r"((?<![^\W_])@[^\s`]*[^\s`.,;:)])")
_MARK = re.compile(r"[\\`*]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|&(?=#?\w+;)|~(?=\S)|^(?:[-+#>=]|\[(?=.\]))")
_NUMBERED = re.compile(r"^(\d+)(?=[.)](?: |$))")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")


def as_text(text: str) -> str:
    """Text that stays text, wherever in a line it is put."""
    pieces = _MENTION.split(one_line(text))
    marked = (as_code(piece) if place % 2 else _escaped(piece) for place, piece in enumerate(pieces))
    return _NUMBERED.sub(r"\1\\", "".join(marked))


def _escaped(text: str) -> str:
    return _TAG.sub("&lt;", _MARK.sub(r"\\\g<0>", text))


def as_code(text: str) -> str:
    """Text as inline code, between more backticks than it holds in a row."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    gap = " " if "`" in text else ""
    return f"{fence}{gap}{one_line(text)}{gap}{fence}"


def as_link(address: str) -> str:
    """An address that can be followed, or a page's path as code if the site has no address."""
    return (
        f"<{quote(address, safe='%:/?#=&@+~,;')}>" if address.startswith(("http://", "https://")) else as_code(address)
    )
