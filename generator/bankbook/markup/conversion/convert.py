"""One document in another format to Markdown."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from bankbook.markup.complexity import TooComplexError, check_line_lengths
from bankbook.markup.conversion.asciidoc import prepare_asciidoc
from bankbook.markup.conversion.blocks import BlockWriter
from bankbook.markup.conversion.element_text import scrub_elements, text_of
from bankbook.markup.conversion.elements import pandoc_blocks
from bankbook.markup.conversion.flat_lists import nest_flat_lists
from bankbook.markup.conversion.lines import report_losses
from bankbook.markup.conversion.prepared import REDACTION, ConversionError, Prepared
from bankbook.markup.conversion.references import MARK, CrossReference, Place
from bankbook.markup.conversion.rst import prepare_rst
from bankbook.markup.conversion.word import prepare_word
from bankbook.markup.decoding import NotTextError, decode
from bankbook.markup.scrubbing.credentials import REDACTED
from bankbook.text.patterns import lazy_pattern
from bankbook.text.printable import printable

# Takes a document and the name of pandoc's reader for it, and gives pandoc's tree as JSON.
Pandoc = Callable[[bytes, str], bytes]
READERS = {".adoc": "asciidoc", ".asciidoc": "asciidoc", ".rst": "rst", ".docx": "docx"}
_MARKED = lazy_pattern(rf"{MARK}(\d+){MARK}")


class Converted(NamedTuple):
    """A document as Markdown whose references are still to be resolved."""

    marked: str  # with a mark in the place of each reference
    references: list[CrossReference]
    places: dict[str, Place]  # by `label_key`
    title: str  # Markdown
    prepared: Prepared

    def markdown(self, written: Callable[[CrossReference], str]) -> str:
        """The finished Markdown, given how to write each reference."""

        def resolved(marked: str) -> str:  # a link's words may hold an image's mark
            return _MARKED.sub(lambda mark: resolved(written(self.references[int(mark[1])])), marked)

        return printable(_front_matter(self.prepared.fields) + resolved(self.marked)).replace(REDACTION, REDACTED)


def convert(data: bytes, suffix: str, pandoc: Pandoc) -> Converted:
    """Converts a file's content. Raises ConversionError, and whatever `pandoc` raises."""
    reader = READERS[suffix]
    prepared = prepare_word(data) if reader == "docx" else _prepare_text(data, reader)
    with _nesting_refused():
        tree = json.loads(pandoc(prepared.data, reader).decode().replace(MARK, ""))
        converted = _written(tree, prepared, shift=_shift_of_word_headings(tree["blocks"]) if reader == "docx" else 0)
    if reader != "docx":
        report_losses(prepared, " ".join([converted.marked, *(one.words for one in converted.references)]))
    return converted


def convert_tree(root: HtmlElement, prepared: Prepared) -> Converted:
    """Scrubs and converts a tree of HTML elements, without pandoc. An h1 before any other heading is its title."""
    prepared.text = prepared.text or text_of(root)
    with _nesting_refused():
        scrub_elements(root, prepared)
        nest_flat_lists(root)
        converted = _written({"meta": {}, "blocks": pandoc_blocks(root)}, prepared, shift=0)
    prepared.drop_lines()
    return converted


def _written(tree: dict[str, Any], prepared: Prepared, shift: int) -> Converted:
    writer = BlockWriter(shift=shift)
    marked = writer.document(tree)
    title = next((heading.markdown for heading in writer.headings if heading.is_title), "")
    return Converted(marked, writer.inlines.references, writer.places(), title, prepared)


@contextmanager
def _nesting_refused() -> Iterator[None]:
    try:
        yield
    except RecursionError as cause:
        raise ConversionError("its lists, quotations or tables are nested too deeply; flatten them") from cause


def _prepare_text(data: bytes, reader: str) -> Prepared:
    try:
        decoded = decode(data)
        check_line_lengths(decoded.text)
    except NotTextError as cause:
        raise ConversionError(f"{cause}; save it as UTF-8") from cause
    except TooComplexError as complexity:
        raise ConversionError(complexity.message) from complexity
    prepared = prepare_rst(decoded.text) if reader == "rst" else prepare_asciidoc(decoded.text)
    prepared.text = decoded.text
    prepared.problems += decoded.problems
    return prepared


def _shift_of_word_headings(blocks: list[Any]) -> int:
    """In Word the top heading is for sections, so one that follows other text is no title, and moves down."""
    if not blocks or blocks[0]["t"] == "Header":
        return 0
    return 1 if sum(block["t"] == "Header" and block["c"][0] == 1 for block in blocks) > 1 else 0


def _front_matter(fields: dict[str, list[str]]) -> str:
    lines = []
    for key, values in fields.items():
        value = values[0] if len(values) == 1 else values
        lines.append(f"{key}: {json.dumps(value, ensure_ascii=False)}\n")
    return f"---\n{''.join(lines)}---\n\n" if lines else ""
