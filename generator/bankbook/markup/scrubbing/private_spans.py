"""Finds the text between <private> and </private>. Where the tags don't pair up, more is hidden rather than less."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import lxml.html

from bankbook.markup.html_writer import to_html
from bankbook.markup.markdown import parse
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import within_edits

_PRIVATE = "private"
# Agents' harnesses wrap injected prompts and tool output in these.
_HARNESS = "claude-mem-context|system-reminder|system[_-]instruction|persisted-output"
_TAG = r"< ?(?P<closing>/ ?)?(?P<name>{})(?P<attributes>\s[^<>]{{0,500}})?/?>"
_MEMORY_TAG = lazy_pattern(_TAG.format(f"{_PRIVATE}|{_HARNESS}"), re.IGNORECASE)
_ANY_TAG = lazy_pattern(_TAG.format("[a-z]{5,9}"), re.IGNORECASE)

# Markdown in, HTML out.
Renderer = Callable[[str], str]
# One word to any parser or highlighter.
_MARKER = "bankbookmark{}x"
_MARKED = lazy_pattern(_MARKER.format(r"(\d{1,9})"))


class SpanFlaw(Enum):
    """Why the author should hear of a span."""

    IN_CODE = auto()
    UNCLOSED = auto()
    UNOPENED = auto()
    HALF_IN_CODE = auto()  # one tag among other code. It hides nothing


class PrivateSpan(NamedTuple):
    """The place of private text, with its tags."""

    start: int
    end: int
    flaw: SpanFlaw | None = None


class _Role(Enum):
    """What a tag in a Record is taken for."""

    TAG = auto()
    MENTION = auto()  # quoted alone, as in "wrap it in `<private>`"
    IN_CODE = auto()
    PLACEHOLDER = auto()  # such as <private IP>. It opens a span only if a closing tag needs it
    MISSPELT = auto()


class _Tag(NamedTuple):
    found: re.Match[str]
    role: _Role


def spans_in_memory(text: str) -> list[PrivateSpan]:
    """The private spans of a Memory. There, a tag inside code still marks private text."""
    spans: list[PrivateSpan] = []
    start, depth, name = 0, 0, ""
    for tag in _MEMORY_TAG.finditer(text):
        if depth and tag["name"].lower() != name:
            continue
        if not tag["closing"]:
            if not depth:
                start, name = tag.start(), tag["name"].lower()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append(PrivateSpan(start, tag.end()))
        elif tag["name"].lower() == _PRIVATE:
            spans = [PrivateSpan(0, tag.end(), SpanFlaw.UNOPENED)]  # it was opened in an earlier field
    if depth:
        spans.append(PrivateSpan(start, len(text), SpanFlaw.UNCLOSED))
    return spans


def has_private_tag(text: str) -> bool:
    """Whether a text has a tag that may open or close a private span, in code or not."""
    return bool(private_tags_in(text))


def private_tags_in(text: str) -> list[re.Match[str]]:
    """Every such tag. A reader that leaves text out must keep these, since they may hide other text."""
    return [tag for tag in _ANY_TAG.finditer(text) if tag["name"].lower() == _PRIVATE]


def spans_in_record(text: str, render: Renderer) -> Iterator[PrivateSpan]:
    """The private spans of a Record or a page. `render` makes its HTML, and so says what is code. Spans may nest."""
    start = depth = last_end = 0
    doubtful: list[_Tag] = []  # openings that count only once a closing tag is left over for them
    for tag, role in _tags(text, render):
        if role is _Role.TAG and not tag["closing"]:
            if not depth:
                start = tag.start()
            depth += 1
        elif depth and role is _Role.TAG:
            depth -= 1
            if not depth:
                yield PrivateSpan(start, tag.end())
                last_end = tag.end()
        elif depth or role is _Role.MENTION:
            continue
        elif not tag["closing"]:
            doubtful.append(_Tag(tag, role))
        elif doubtful:
            yield _closed_by(tag, role, doubtful)
            last_end = tag.end()
        elif role is _Role.IN_CODE:
            yield PrivateSpan(tag.start(), tag.start(), SpanFlaw.HALF_IN_CODE)
        else:
            yield PrivateSpan(last_end, tag.end(), SpanFlaw.UNOPENED)
            last_end = tag.end()
    for tag, role in doubtful:
        if role is _Role.IN_CODE:
            yield PrivateSpan(tag.start(), tag.start(), SpanFlaw.HALF_IN_CODE)
    if depth:
        yield PrivateSpan(start, len(text), SpanFlaw.UNCLOSED)


def _closed_by(closing: re.Match[str], closing_role: _Role, doubtful: list[_Tag]) -> PrivateSpan:
    """Takes the opening that this closing tag most likely belongs to off the list."""
    opening, role = doubtful.pop()
    flaw = None
    if _Role.IN_CODE in (role, closing_role):
        flaw = SpanFlaw.IN_CODE
    elif role is _Role.MISSPELT:
        flaw = SpanFlaw.UNOPENED
    while role is _Role.PLACEHOLDER and doubtful and doubtful[-1].role is _Role.PLACEHOLDER:
        opening, flaw = doubtful.pop().found, SpanFlaw.UNOPENED
    return PrivateSpan(opening.start(), closing.end(), flaw)


def _tags(text: str, render: Renderer) -> Iterator[_Tag]:
    tags = [tag for tag in _ANY_TAG.finditer(text) if within_edits(tag["name"].lower(), _PRIVATE, 2)]
    if not any(tag["name"].lower() == _PRIVATE for tag in tags):
        return
    for tag, code in zip(tags, code_around(text, [tag.span() for tag in tags], render), strict=True):
        words = (tag["attributes"] or "").strip(" \t\n/")
        if code == "":
            yield _Tag(tag, _Role.MENTION)
        elif tag["name"].lower() != _PRIVATE:
            yield _Tag(tag, _Role.MENTION if tag["closing"] else _Role.MISSPELT)
        elif words and "=" not in words and not tag["closing"]:
            yield _Tag(tag, _Role.PLACEHOLDER)
        else:
            yield _Tag(tag, _Role.TAG if code is None else _Role.IN_CODE)


def as_a_record(markdown: str) -> str:
    """Renders Markdown as a Record's body. A hand-written page is rendered by the site engine instead."""
    return to_html(parse(markdown))


def code_around(markdown: str, spans: Sequence[tuple[int, int]], render: Renderer) -> list[str | None]:
    """For each span, the code that it is a part of: None if it is not in code, and empty if it is all of that code.

    Each span is swapped for a marker before rendering, so that it can't change the structure around it.
    """
    edges = [0, *(edge for span in spans for edge in span), len(markdown)]
    between = (_MARKED.sub("x", markdown[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    marked = "".join(text + _MARKER.format(number) for number, text in enumerate(between))
    around: dict[int, str] = {}
    html = render(marked.removesuffix(_MARKER.format(len(spans))))
    for element in lxml.html.document_fromstring(f"<div>{html}</div>").iter("code"):
        code = element.text_content().strip()
        classes = [one.get("class", "") for one in (element, *element.iterancestors("pre"))]
        if "mermaid" not in " ".join(classes):  # a diagram is drawn, not quoted
            around |= dict.fromkeys(map(int, _MARKED.findall(code)), "" if _MARKED.fullmatch(code) else code)
    return [around.get(number) for number in range(len(spans))]
