"""Markdown's blocks with their text as written, for readers that take a file apart. comrak gives only HTML."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


def block_tokens(markdown: str) -> "list[Token]":
    return _parser().parse(markdown)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # a Bank is read without it

    parser = MarkdownIt("commonmark", {"tasklists": True, "alerts": True, "maxNesting": 100})
    return parser.enable("table").disable(["inline", "text_join"])
