"""Rewrites the AsciiDoc that pandoc reads otherwise than Asciidoctor does, where words or a block would be lost."""

import re

from bankbook.markup.markdown import without_comments
from bankbook.text.patterns import lazy_pattern

DELIMITER = lazy_pattern(r"--|([-.+=*_])\1{3,}|[|,:!]={3,}")
_ADMONITION_STYLE = lazy_pattern(r"\[(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]")
_DIAGRAM_STYLE = lazy_pattern(r"\[(mermaid|plantuml|graphviz|ditaa)(?:,.*)?\]")
_BELONGS_TO_A_BLOCK = lazy_pattern(r"\[.*\]|\.[^.\s].*")  # its attributes, or its title
_CODE_OR_PASSTHROUGH = lazy_pattern(
    r"""(?<![\w`"'])`(?P<code>[^`*_\s][^`]*)`(?![\w`"'])|\+\+\+(?P<html>.+?)\+\+\+|pass:[a-z,]*\[(?P<passed>[^\]]*)\]"""
    r"|\bC\+\+(?!\+)"
)
# pandoc takes `* [words]` for an empty item with attributes.
_BRACKET_AFTER_A_MARKER = lazy_pattern(r"^(\s*(?:[-*.]+|\d+\.) +)(?=\[[^\[\]]{2,}\]$)")
_LIST_ITEM = lazy_pattern(r"(?:[-*.]|1\.) ")
_MEDIA = lazy_pattern(r"^(?:video|audio)::([^\[]+)\[.*\]$")


def add_mended(line: str, kept: list[str], open_blocks: list[str]) -> None:
    """Adds a line that is not in a block of code to those above it. `open_blocks` has their unclosed delimiters."""
    above = kept[-1] if kept else ""
    if open_blocks[-1:] == [line]:
        while not kept[-1]:  # pandoc doesn't find the end of a block below an empty line
            kept.pop()
        kept.append(open_blocks.pop())
    elif DELIMITER.fullmatch(line):
        add_opening(line, kept)
        open_blocks.append(line)
    elif diagram := _DIAGRAM_STYLE.fullmatch(line):
        kept.append(f"[source,{diagram[1]}]")
    elif (style := _ADMONITION_STYLE.fullmatch(above)) and line and not _BELONGS_TO_A_BLOCK.fullmatch(line):
        kept[-1] = f"{style[1]}: {mended_words(line)}"
    else:
        if above.endswith(":") and _LIST_ITEM.match(line):  # or the list would run on in the paragraph
            kept.append("")
        kept.append(mended_words(_MEDIA.sub(r"\1", _BRACKET_AFTER_A_MARKER.sub(r"\1{empty}", line))))


def add_opening(delimiter: str, kept: list[str]) -> None:
    """Adds the line that opens a block. It ends a paragraph by itself, but pandoc needs an empty line for that."""
    at = len(kept)
    while at and _BELONGS_TO_A_BLOCK.fullmatch(kept[at - 1]):
        at -= 1
    if at and kept[at - 1] not in ("", "+") and not DELIMITER.fullmatch(kept[at - 1]):
        kept.insert(at, "")
    kept.append(delimiter)


def mended_words(text: str) -> str:
    """The text with its code kept from typographic changes, and without the comments in its passthroughs."""
    return _CODE_OR_PASSTHROUGH.sub(_mended_span, text)


def _mended_span(found: re.Match[str]) -> str:
    code = found["code"]
    if code:
        if "<<" in code or "xref:" in code:
            return found[0]
        joined = code.replace(" ", "\N{NO-BREAK SPACE}")  # or pandoc makes separate code of each word
        return f"`{joined}`" if "+" in code else f"`+{joined}+`"
    if found[0] == "C++":  # two of them would make a passthrough
        return "{cpp}"
    words = re.sub(
        r"</?(?:u|b|i|em|strong|span|br|sup|sub)\b[^<>]*>", "", without_comments(found["html"] or found["passed"])
    )
    return f"++{words}++" if words else ""
