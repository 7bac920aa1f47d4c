"""An ADR's body as sections of lines and tables, with their text as written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from bankbook.markup.document import Document
from bankbook.markup.markdown import comments_blanked, without_comments
from bankbook.markup.structure import block_tokens
from bankbook.sources.adr.vocabulary import Vocabulary
from bankbook.text.words import bare

if TYPE_CHECKING:
    from markdown_it.token import Token

FRONT_MATTER = range(0)
_TAG = re.compile(r"</?(?:b|strong|em|i|p|div|span|sub|sup|small|font|center|mark|code)\b[^<>]*>", re.IGNORECASE)
_LABEL = re.compile(r"[\W_]*+\w[\w -]{0,30}[*_]*:(?!//)")
_UNFINISHED = re.compile(r"(?:,|\b(?:is|are|was|were|be|been|has|have|not|now|the|an?|and|or|by|of|that|which))$")
_ALERT = re.compile(r"^\[![A-Za-z]+\]")
_HTML_TITLE = re.compile(r"<h1\b[^<>]*>(.*)</h1>", re.IGNORECASE)
_HTML_ROW = re.compile(r"<tr\b.*?(?:</tr>|\Z)", re.DOTALL | re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[hd]\b[^<>]*>(.*?)(?=</?t[hdr]\b|\Z)", re.DOTALL | re.IGNORECASE)


class Line(NamedTuple):
    text: str  # inline Markdown
    span: range  # the body's lines, from 0
    starts_block: bool = True


@dataclass
class Section:
    heading: str
    level: int
    span: range
    lines: list[Line] = field(default_factory=list)
    tables: list[tuple[list[list[str]], range]] = field(default_factory=list)
    paragraphs: list[tuple[str, bool]] = field(default_factory=list)  # each with whether it is a list item


def sections_of(document: Document, words: Vocabulary) -> Iterator[Section]:
    """Code is no part of any section, so nothing in a sample is ever read as a statement."""
    tokens = block_tokens(document.body)
    section = Section("", 0, FRONT_MATTER)
    depth = 0
    for place, token in enumerate(tokens):
        span = range(*token.map) if token.map else FRONT_MATTER
        depth += token.nesting * token.type.startswith("list_item")
        if token.type == "heading_open" and _is_heading(token, tokens[place + 1], words):
            yield section
            section = Section(without_comments(tokens[place + 1].content).strip(), int(token.tag[1]), span)
        elif token.type in ("paragraph_open", "heading_open"):
            section.lines += lines_of(tokens[place + 1].content, span)
            section.paragraphs.append((tokens[place + 1].content, depth > 0))
            if depth and (box := tokens[place - 1].meta.get("checked")) is not None:
                first = len(section.lines) - len(list(lines_of(tokens[place + 1].content, span)))
                section.lines[first:] = [_ticked(line, box) for line in section.lines[first:]]
        elif token.type == "table_open":
            section.tables.append((_rows(tokens, place), span))
        elif token.type == "html_block" and (title := _HTML_TITLE.fullmatch(token.content.strip())):
            yield section
            section = Section(title[1].strip(), 1, span)
        elif token.type == "html_block":
            _read_html(comments_blanked(token.content), span, section)
    yield section


def _is_heading(opening: "Token", inline: "Token", words: Vocabulary) -> bool:
    """A rule under `Status: accepted` makes it a heading by accident."""
    labels = (line.partition(":")[0] for line in inline.content.split("\n") if ":" in line)
    return opening.markup != "-" or not any(map(words.label, labels))


def _ticked(line: Line, is_ticked: bool) -> Line:
    return line._replace(text=f"[{'x' if is_ticked else ' '}] {line.text}") if line.starts_block else line


def lines_of(content: str, span: range) -> Iterator[Line]:
    content = comments_blanked(content)
    for offset, written in enumerate(content.split("\n")):
        for part in re.split(r"<br\s*/?>", _TAG.sub("", written), flags=re.IGNORECASE):
            if text := _ALERT.sub("", part).strip().removesuffix("\\").strip():
                yield Line(text, span[offset : offset + 1], offset == 0)


def unwrapped(lines: Iterable[Line], words: Vocabulary) -> list[Line]:
    """Joins the lines of a sentence that was wrapped, so that the start of a line isn't taken for a statement."""
    joined: list[Line] = []
    for line in lines:
        if (
            joined
            and not line.starts_block
            and len(joined[-1].text) < 2000
            and _goes_on(joined[-1].text, line.text, words)
        ):
            last = joined[-1]
            joined[-1] = last._replace(text=f"{last.text} {line.text}", span=range(last.span.start, line.span.stop))
        else:
            joined.append(line)
    return joined


def _goes_on(previous: str, line: str, words: Vocabulary) -> bool:
    if _LABEL.match(line) and words.label(line.partition(":")[0]):
        return False
    if _UNFINISHED.search(previous[-20:]) or line.startswith(("and ", "or ")):
        return True
    # "Accepted" or "Date: …" is whole without a full stop.
    last_sentence = previous.rpartition(". ")[2]
    is_entry = (_LABEL.match(last_sentence) and len(last_sentence) < 50) or words.status_pattern.match(
        bare(last_sentence)
    )
    return not (
        is_entry or line[0].isupper() or line[0].isdigit() or _LABEL.match(line) or previous.endswith((".", "!", "?"))
    )


def _rows(tokens: "list[Token]", start: int) -> list[list[str]]:
    rows: list[list[str]] = []
    for place in range(start, len(tokens)):
        if tokens[place].type == "table_close":
            break
        if tokens[place].type == "tr_open":
            rows.append([])
        elif tokens[place].type == "inline":
            rows[-1].append(_TAG.sub("", without_comments(tokens[place].content)).strip())
    return rows


def _read_html(html: str, span: range, section: Section) -> None:
    if rows := [[_TAG.sub("", cell).strip() for cell in _HTML_CELL.findall(row)] for row in _HTML_ROW.findall(html)]:
        section.tables.append(([row for row in rows if row], span))
    elif not re.search(r"<(?:pre|code|script|style)\b", html, re.IGNORECASE):
        section.lines += lines_of(html, span)
