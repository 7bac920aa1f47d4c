"""GitHub's Markdown as tokens, and the outline that checks need."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from bankbook.model import limits
from bankbook.model.body import Outline, Reference
from bankbook.model.finding import Problem, error

CODE_BLOCKS = ("fence", "code_block")
# Word processors export their pictures this way.
EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_AUTOLINK_HINT = re.compile(r"www\.|(?<!\()https?://|\w@\w")
_HTML_REFERENCE = re.compile(
    r"""<(?:a|img)\s[^<>]{0,2000}?(?<![\w-])(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE
)
_CONTAINER_TAG = re.compile(
    r"<(/?)(?:b|i|u|s|q|em|strong|div|span|blockquote|details|table|[oud]l|su[bp]|code|kbd|small|section|figure)[\s>]",
    re.IGNORECASE,
)


class TooComplexError(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message

    def problem(self, first_line: int) -> Problem:
        return error(first_line + self.line, "limit", self.message)


@cache
def _parser(*, autolinks: bool = False, inline: bool = True) -> MarkdownIt:
    options = {"tasklists": True, "alerts": True, "strikethrough_single_tilde": True, "maxNesting": 100}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).use(footnote_plugin, inline=False)
    if autolinks:
        parser.use(gfm_autolink_plugin)
    return parser if inline else parser.disable(["inline", "text_join", "footnote_tail"])


def to_html(markdown: str) -> str:
    """Not yet safe: see `sanitise`."""
    # The autolink rules stop at every "w", so they run only where they can match.
    return str(_parser(autolinks=bool(_AUTOLINK_HINT.search(markdown))).render(markdown))


def block_tokens(markdown: str, env: dict[str, Any] | None = None) -> list[Token]:
    """Inline content is left unparsed, which is several times faster."""
    return _parser(inline=False).parse(markdown, env)


def inline_tokens(text: str, env: dict[str, Any] | None = None) -> list[Token]:
    return _parser().parseInline(text, env)[0].children or []


def plain(inline_markdown: str) -> str:
    """The words of one line or paragraph, without their markup."""
    words = (
        token.content if token.type in ("text", "code_inline") else " " * _is_break(token)
        for token in inline_tokens(inline_markdown)
    )
    return " ".join("".join(words).split())


def _is_break(token: Token) -> bool:
    return token.type.endswith("break") or (token.type == "html_inline" and token.content.lower().startswith("<br"))


def code_lines(markdown: str) -> set[int]:
    """The lines, from 0, that belong to code blocks."""
    blocks = (token.map for token in block_tokens(markdown) if token.type in CODE_BLOCKS and token.map)
    return {line for start, end in blocks for line in range(start, end)}


def check_line_lengths(text: str) -> None:
    if len(text) > limits.LINE_CHARACTERS:
        for number, line in enumerate(text.split("\n")):
            if len(line) > limits.LINE_CHARACTERS and len(EMBEDDED_IMAGE.sub("", line)) > limits.LINE_CHARACTERS:
                raise TooComplexError(
                    number,
                    f"this line is over {limits.LINE_CHARACTERS:,} characters; break it, or move the data to a file",
                )


def outline(markdown: str) -> Outline:
    """Headings, and links with their lines from 0. Raises TooComplexError for nesting past the limit."""
    env: dict[str, Any] = {}
    tokens = block_tokens(markdown, env)
    headings: list[str] = []
    references: list[Reference] = []
    line = open_tags = 0
    for position, token in enumerate(tokens):
        line = token.map[0] if token.map else line
        if token.level + open_tags > limits.MARKDOWN_NESTING:
            raise _too_deep(line)
        if token.type == "heading_open":
            headings.append(tokens[position + 1].content)
        elif token.type == "html_block":
            open_tags = _count_open_tags(token.content, open_tags, line)
            references += _html_references(token.content, line)
        elif token.type == "inline" and ("[" in token.content or "<" in token.content):
            children = inline_tokens(token.content, env)
            raw_html = "".join(child.content for child in children if child.type == "html_inline")
            open_tags = _count_open_tags(raw_html, open_tags, line)
            references += _inline_references(children, line)
    return Outline(tuple(headings), tuple(references))


def _count_open_tags(raw_html: str, open_tags: int, line: int) -> int:
    for tag in _CONTAINER_TAG.finditer(raw_html):
        open_tags = max(0, open_tags - 1) if tag[1] else open_tags + 1
        if open_tags > limits.MARKDOWN_NESTING:
            raise _too_deep(line)
    return open_tags


def _too_deep(line: int) -> TooComplexError:
    return TooComplexError(
        line, f"lists, quotes or tags are nested over {limits.MARKDOWN_NESTING} deep; flatten them, or close the tags"
    )


def _inline_references(tokens: list[Token], line: int) -> Iterator[Reference]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            line += 1
        elif token.type in ("link_open", "image"):
            yield Reference(str(token.attrs.get("href", token.attrs.get("src"))), line)
        elif token.type == "html_inline":
            yield from _html_references(token.content, line)
            line += token.content.count("\n")


def _html_references(raw_html: str, line: int) -> Iterator[Reference]:
    visible = re.sub(r"<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), raw_html, flags=re.DOTALL)
    counted_to = 0
    for found in _HTML_REFERENCE.finditer(visible):
        line += visible.count("\n", counted_to, found.start())
        counted_to = found.start()
        yield Reference(html.unescape(found[1] or found[2] or found[3] or "").strip(), line)
