"""Colours blocks of code."""

from functools import cache, lru_cache
from html import escape
from itertools import starmap
from typing import Any

from lxml.html import HtmlElement
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from bankbook.markup.outline import elements_of

# Some lexers are quadratic, and nobody reads colours in a dump.
_LONGEST_HIGHLIGHTED = 20_000


def highlight(block: HtmlElement, code: HtmlElement) -> None:
    """Colours the code in a <pre> if it names its language, or marks it as a diagram."""
    language = code.get("class", "").removeprefix("language-").lower()
    source = code.text_content()
    if language == "mermaid":
        block.set("data-bb-diagram", "")
    elif language and len(source) <= _LONGEST_HIGHLIGHTED and (lexer := _lexer(language)):
        block.replace(code, elements_of(f"<code>{_coloured(source, lexer)}</code>")[0])
        block.set("class", "highlight")


def _coloured(source: str, lexer: Lexer) -> str:
    """As Pygments' own formatter, less the spans that the theme gives no colour: they are most of them."""
    return "".join(starmap(_token_as_html, lexer.get_tokens(source)))


@lru_cache(maxsize=2_000)  # most tokens are spaces, signs and keywords
def _token_as_html(kind: Any, text: str) -> str:
    name = STANDARD_TYPES.get(kind) or STANDARD_TYPES.get(kind.parent or kind, "")
    return escape(text) if name in ("", "w", "n", "nx", "p") else f'<span class="{name}">{escape(text)}</span>'


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
