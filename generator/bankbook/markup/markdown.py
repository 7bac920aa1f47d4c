"""Markdown as GitHub reads it, by comrak, a port of GitHub's parser."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import comrak

from bankbook.model import limits
from bankbook.model.body import Outline, Reference
from bankbook.model.finding import BankbookError, Problem, error
from bankbook.text.printable import one_line

# Markdown in, HTML out.
Renderer = Callable[[str], str]

# Word processors export their pictures this way.
EMBEDDED_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_GITHUB = comrak.ExtensionOptions()
_GITHUB.table = _GITHUB.strikethrough = _GITHUB.autolink = _GITHUB.tasklist = _GITHUB.footnotes = _GITHUB.alerts = True
_EMOJI = comrak.ExtensionOptions()
_EMOJI.shortcodes = True
SHORTCODE = re.compile(r":(?<![\w:]:)[a-z0-9_+-]{1,40}:(?![\w:])")
_TABLE_RULE = re.compile(r"^[ \t>]*+(?=.*\|)[|:-][ \t|:-]*$(?P<rows>(?:\n(?![ \t>]*$).*)*)", re.MULTILINE)
_DEEP_QUOTE = re.compile(rf"^(?:[ \t*+.)\d-]*+>){{{limits.MARKDOWN_NESTING + 1}}}", re.MULTILINE)
_POSITION = ' data-sourcepos="'
_LINE = re.compile(rf"{_POSITION}(\d{{1,9}}):")
_CODE_BLOCK = re.compile(rf"<pre{_POSITION}(\d{{1,9}}):\d+-(\d{{1,9}}):(\d+)")
_HEADING = re.compile(rf'<h[1-6]{_POSITION}[^"]*">(.{{0,1000}}?)</h[1-6]>')
_REFERENCE = re.compile(
    r"""<(?:a|img)\s[^<>]{0,2000}?(?<![\w-])(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE
)
_CONTAINER_TAG = re.compile(
    r"<(/?)([biusq]|em|strong|del|div|span|blockquote|details|table|[oud]l|su[bp]|code|kbd|small|section|figure)[\s>]",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKUP = re.compile(r"[*_`\[<~&\\]")
_INLINE_TAG = re.compile(
    r"<(?:(br)|/?(?:[abiusp]|em|strong|del|ins|code|kbd|mark|span|div|small|su[bp]|font|img))\b[^<>]*>", re.IGNORECASE
)
# One word to any parser or highlighter.
_MARKER = "bankbookmark{}x"
_MARKED = re.compile(_MARKER.format(r"(\d{1,9})"))
_CODE = re.compile(r"(<pre\b[^<>]*>(?:<span></span>)?)?(<code\b[^<>]*>)((?:[^<]++|<(?!/?code\b))*+)</code>")
_TOO_DEEP = f"lists, quotes or tags are nested over {limits.MARKDOWN_NESTING} deep; flatten them, or close the tags"
_TOO_MANY = f"it has over {limits.MARKDOWN_ELEMENTS:,} cells, items and marks; split it"


class TooComplexError(BankbookError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line, self.message = line, message

    def problem(self, first_line: int) -> Problem:
        return error(first_line + self.line, "limit", self.message)


def to_html(markdown: str, *, with_lines: bool = False) -> str:
    """Not yet safe: see `sanitise`."""
    check_limits(markdown)
    return unchecked_html(markdown, with_lines=with_lines)


def unchecked_html(markdown: str, *, with_lines: bool = False) -> str:
    """For text that has passed `check_limits`, and has since grown by markers of our own."""
    options = comrak.RenderOptions()
    options.unsafe_, options.sourcepos = True, with_lines
    return comrak.render_markdown(markdown, extension_options=_GITHUB, render_options=options)


def plain(inline_markdown: str) -> str:
    """The words of one line or paragraph, without their markup."""
    text = " ".join(inline_markdown.split())[: limits.LINE_CHARACTERS - 2]
    if not _MARKUP.search(text):
        return text
    # Something goes first, so that "1. Title" isn't read as a list.
    return _words(to_html(f". {text}"))[1:].strip()


def _words(inline_html: str) -> str:
    bare = _INLINE_TAG.sub(lambda tag: " " * bool(tag[1]), without_comments(inline_html))
    return one_line(html.unescape(bare))  # an entity can name a control character


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def comments_blanked(text: str) -> str:
    """Their line ends stay, so that lines keep their numbers."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def heading_anchors(headings: Iterable[str]) -> Iterator[str]:
    """GitHub's anchors, so that links written for it keep working."""
    used: Counter[str] = Counter()
    for text in headings:
        name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-").lstrip("_") or "section"
        yield f"{name}-{used[name]}" if used[name] else name
        used[name] += 1


def with_emoji(text: str) -> str:
    """Only a shortcode that stands alone: `arn:aws:cloud:1` has none."""
    return SHORTCODE.sub(lambda code: _emoji(code[0]), text)


@lru_cache(maxsize=1000)
def _emoji(code: str) -> str:
    shown = comrak.render_markdown(code, extension_options=_EMOJI).strip().removeprefix("<p>").removesuffix("</p>")
    return code if ":" in shown else shown


def code_lines(markdown: str) -> set[int]:
    """The lines, from 0, that belong to code blocks."""
    count = markdown.count("\n") + 1
    blocks = _CODE_BLOCK.findall(to_html(markdown, with_lines=True))
    spans = (range(int(first) - 1, min(count, int(last) - (column == "0"))) for first, last, column in blocks)
    return {line for span in spans for line in span}


def code_around(markdown: str, spans: Sequence[tuple[int, int]], render: Renderer) -> list[str | None]:
    """For each span, the code that it is a part of: None if it is not in code, and empty if it is all of that code.

    Each span is swapped for a marker before rendering, so that it can't change the structure around it.
    """
    edges = [0, *(edge for span in spans for edge in span), len(markdown)]
    between = (_MARKED.sub("x", markdown[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    marked = "".join(text + _MARKER.format(number) for number, text in enumerate(between))
    around: dict[int, str] = {}
    for block, opening, inner in _CODE.findall(render(marked.removesuffix(_MARKER.format(len(spans))))):
        code = re.sub("<[^<>]*>", "", inner).strip()
        if "mermaid" not in block + opening:  # a diagram is drawn, not quoted
            around |= dict.fromkeys(map(int, _MARKED.findall(code)), "" if _MARKED.fullmatch(code) else code)
    return [around.get(number) for number in range(len(spans))]


def check_limits(text: str) -> None:
    """Refuses, before it is parsed, what would take the parser too much time or memory."""
    if len(text) > limits.LINE_CHARACTERS:
        for number, line in enumerate(text.split("\n")):
            if len(line) > limits.LINE_CHARACTERS and len(EMBEDDED_IMAGE.sub("", line)) > limits.LINE_CHARACTERS:
                message = f"this line is over {limits.LINE_CHARACTERS:,} characters; break it, or move the data out"
                raise TooComplexError(number, message)
    if text.count(">") > limits.MARKDOWN_NESTING and (quote := _DEEP_QUOTE.search(text)):
        raise TooComplexError(text.count("\n", 0, quote.start()), _TOO_DEEP)
    # A short row is padded to the table's width, so a small file can hold a vast table.
    cells = 0
    for table in _TABLE_RULE.finditer(text) if "|" in text else ():
        cells += max(line.count("|") + 1 for line in table[0].split("\n")) * (table["rows"].count("\n") + 1)
        if cells > limits.MARKDOWN_ELEMENTS:
            raise TooComplexError(text.count("\n", 0, table.start()), _TOO_MANY)


def outline(markdown: str) -> Outline:
    """Headings, and links with their lines from 0. Raises TooComplexError past the limits."""
    page = comments_blanked(to_html(markdown, with_lines=True))
    if page.count("<") > 2 * limits.MARKDOWN_ELEMENTS:
        raise TooComplexError(0, _TOO_MANY)
    opened: list[str] = []
    for tag in _CONTAINER_TAG.finditer(page):
        if not tag[1]:
            opened.append(tag[2].lower())
        elif tag[2].lower() in opened:
            del opened[-1 - opened[::-1].index(tag[2].lower()) :]
        if len(opened) > limits.MARKDOWN_NESTING:
            raise TooComplexError(_Lines(page, markdown).at(tag.start()), _TOO_DEEP)
    lines = _Lines(page, markdown)
    references = (
        Reference(href, lines.at(found.start(), href), _link_words(page, found.end()))
        for found in _REFERENCE.finditer(page)
        if (href := html.unescape(found[1] or found[2] or found[3] or "").strip()) and not href.startswith("#fn")
    )
    return Outline(tuple(map(_words, _HEADING.findall(page))), tuple(references))


def _link_words(page: str, place: int) -> str:
    words, closing, _ = page[place : place + 1000].partition(">")[2].partition("</a>")
    return _words(words) if closing and "<a " not in words else ""


class _Lines:
    """The line of the Markdown that a place in its HTML came from. Places are asked for in order."""

    def __init__(self, page: str, markdown: str) -> None:
        self._page, self._source = page, markdown.split("\n")
        self._place = self._line = 0

    def at(self, place: int, href: str = "") -> int:
        block = self._page.rfind(_POSITION, self._place, place + len("<img") + len(_POSITION))
        if block >= 0 and (stated := _LINE.match(self._page, block)):
            self._place, self._line = block, int(stated[1]) - 1
        if block > place:
            return self._line
        start = self._line
        self._line += self._page.count("\n", self._place, place)
        self._place = max(self._place, place)
        # Raw HTML has no position of its own, so the count is only near: the link's own text settles it.
        near = (self._line, *range(start, self._line + 20)) if href else ()
        found = (line for line in near if 0 <= line < len(self._source) and href[:200] in self._source[line])
        return next(found, max(0, min(self._line, len(self._source) - 1)))
