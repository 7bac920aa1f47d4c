"""A block of `Key: value` lines that opens a document, as in a mail, a PEP or a BIP."""

import re

from bankbook.markup.tree import Node, Tree
from bankbook.sources.adr.words.vocabulary import Vocabulary
from bankbook.text.patterns import lazy_pattern
from bankbook.text.words import bare

_FIELD = lazy_pattern(r"\s*(?P<key>[^\W\d_][\w -]{0,30}):(?: +(?P<value>.*)|$)")
_FENCE = lazy_pattern(r"\s*(?:```+|~~~+|</?pre>)\s*(?:text|txt|plain|plaintext|none|yaml|yml)?\s*", re.IGNORECASE)
_FEWEST_FIELDS = 3


def mail_header(tree: Tree, words: Vocabulary) -> tuple[Node | None, list[list[str]]]:
    """Finds the block, and its keys with their values. It may be set as code so that its lines stay apart.

    Only a title and a heading such as Preamble may come before it, and it must give a status and a title or a date.
    Any other code is a sample.
    """
    blocks = tree.root.children
    is_titled = bool(blocks) and blocks[0].kind == "Heading" and blocks[0].value["level"] == "H1"
    node = next((block for block in blocks[is_titled : is_titled + 2] if not _announces_it(block, tree, words)), None)
    if node is None or node.kind not in ("CodeBlock", "HtmlBlock", "Paragraph"):
        return None, []
    if is_titled and words.label(tree.written(blocks[0])):
        return None, []  # the heading of a section
    fields = _fields(tree.source[node.start : node.end].decode())
    labels = {words.label(key) for key, _ in fields}
    # Plain labelled lines are read one by one, unless they stand in for the title too.
    is_whole_header = node.kind != "Paragraph" or ("title" in labels and not is_titled)
    is_of_a_document = "status" in labels and not labels.isdisjoint(("title", "date", "other_date", "deciders"))
    return (node, fields) if len(fields) >= _FEWEST_FIELDS and is_of_a_document and is_whole_header else (None, [])


def _announces_it(block: Node, tree: Tree, words: Vocabulary) -> bool:
    """Whether a block is a heading, such as Preamble, that may stand above the header."""
    heading = tree.written(block) if block.kind == "Heading" else ""
    return bare(heading) == "preamble" or words.label(heading) == "metadata"


def _fields(block: str) -> list[list[str]]:
    """The block's keys with their values. It is empty unless each line is a field, or continues the one above."""
    fields: list[list[str]] = []
    lines = [line for line in block.split("\n") if line.strip() and not _FENCE.fullmatch(line)]
    # The parser leaves out the first line's indent.
    margin = min(map(_indent, lines[1:]), default=0)
    for line in lines:
        field = _FIELD.fullmatch(line.rstrip().removesuffix("\\"))
        # A conversion from reStructuredText drops the indent, so an unfinished value goes on without one.
        if fields and (_indent(line) > margin or (not field and fields[-1][1][-1:] in ("", ","))):
            fields[-1][1] = f"{fields[-1][1]} {line.strip()}".strip()
        elif field:
            fields.append([field["key"], (field["value"] or "").strip()])
        else:
            return []
    return fields


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
