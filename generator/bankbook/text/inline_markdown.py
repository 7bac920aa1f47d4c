"""Users' text on one line of Markdown that both agents and people read.

An agent reads the source, and might copy a backslash that escapes a name such as __init__.py. So a word that Markdown
would act on is made code instead.
"""

import re
from urllib.parse import quote

from bankbook.text.printable import one_line

_WORD = re.compile(r"\S*[^\s.,;:]")
# Claude Code imports the file that follows an @, and GitHub notifies the person. Neither looks inside code.
_WOULD_ACT = re.compile(r"[\\`*]|(?<![^\W_])[_@]|_(?![^\W_])|\][(\[:]|&#?\w+$|~\S|<[A-Za-z/!?]")
_STARTS_A_BLOCK = re.compile(r"^(?:(?=[-+#>=]|\[[ xX]\]|\[[^\]]*\]:)|\d+(?=[.)](?: |$)))")


def as_text(text: str) -> str:
    """Text that stays text, wherever in a line it is put."""
    marked = _WORD.sub(lambda word: as_code(word[0]) if _WOULD_ACT.search(word[0]) else word[0], one_line(text))
    return _STARTS_A_BLOCK.sub(r"\g<0>\\", marked)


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
