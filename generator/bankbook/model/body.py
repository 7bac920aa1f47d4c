"""A Record's body: as it was parsed, with its links resolved, and as blocks of text."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, NewType

# Long text that is kept compressed. Bodies are most of a build's memory, and each is read only once or twice.
PackedText = NewType("PackedText", bytes)  # equal texts give equal bytes
# Marks a link to a Record in a block, where its wording depends on the day.
RECORD_SCHEME = "record:"


def packed(text: str) -> PackedText:
    """Compresses text, to about a third of the memory."""
    return PackedText(zlib.compress(text.encode(errors="surrogatepass"), level=1))


def unpacked(text: PackedText) -> str:
    """Gives the text back."""
    return zlib.decompress(text).decode(errors="surrogatepass")


class Reference(NamedTuple):
    """A link or an image, as written."""

    href: str
    line: int
    words: str = ""


class ParsedBody(NamedTuple):
    """A body as its author wrote it, less what the scrubber took out."""

    packed_markdown: PackedText = packed("")
    packed_html: PackedText = packed("")
    headings: tuple[str, ...] = ()
    anchors: tuple[str, ...] = ()  # all that may follow the # in a link to its page
    references: tuple[Reference, ...] = ()
    header_anchors: tuple[str, ...] = ()  # those of headings, such as the title, that the page's header has replaced

    @property
    def markdown(self) -> str:
        """Its Markdown."""
        return unpacked(self.packed_markdown)

    @property
    def html(self) -> str:
        """Its sanitised HTML. A tree of elements would take many times the memory, and can't pass between processes."""
        return unpacked(self.packed_html)


class TargetKind(StrEnum):
    """What a link leads to."""

    RECORD = "record"  # the value is an id
    ASSET = "asset"  # a path in the site
    WEB = "web"  # an address, which is empty for the same page
    HIDDEN = "hidden"  # the words that replace the link


class Target(NamedTuple):
    """Where a link leads."""

    kind: TargetKind
    value: str
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Body:
    """A body's safe HTML, with where each of its links leads."""

    packed_html: PackedText
    targets: tuple[tuple[str, Target], ...] = ()  # by href
    original: str = ""  # the path in the site of the file that it was read from, if that is offered

    @property
    def html(self) -> str:
        """Its HTML."""
        return unpacked(self.packed_html)

    def targets_of(self, kind: TargetKind) -> tuple[str, ...]:
        """The value of each target of one kind, once."""
        return tuple(dict.fromkeys(target.value for _, target in self.targets if target.kind is kind))

    def with_links_hidden(self, words: Mapping[str, str]) -> "Body":
        """The body with other words in the place of each link to one of these Records, which are given by id."""

        def shown(target: Target) -> Target:
            if target.kind is TargetKind.RECORD and target.value in words:
                return Target(TargetKind.HIDDEN, words[target.value])
            return target

        targets = tuple((href, shown(target)) for href, target in self.targets)
        # The original would still have the words of those links.
        return self if targets == self.targets else replace(self, targets=targets, original="")


class BlockKind(StrEnum):
    """The kinds of block."""

    HEADING = "heading"
    PARAGRAPH = "paragraph"
    FACT = "fact"  # a labelled line of our own, or the names of a table's columns
    BULLET = "bullet"
    NUMBERED = "numbered"
    CODE = "code"
    ROW = "row"  # of a table, with its columns' names
    SECTION_LINK = "section_link"  # an item that is just a link to one of the body's own sections


BOLD = "**"  # the style of a paragraph that is set off as a heading is
BULLETED = frozenset((BlockKind.BULLET, BlockKind.ROW, BlockKind.SECTION_LINK))  # all are written as bullets
LIST_ITEMS = BULLETED | {BlockKind.NUMBERED}


class Span(NamedTuple):
    """A run of words, which may be a link."""

    text: str
    href: str = ""


class Removed(Span):
    """In a comparison, words that only the earlier text has."""


class Added(Span):
    """In a comparison, words that only the later text has."""


@dataclass(slots=True, unsafe_hash=True)  # not frozen, which would take three times as long to make
class Block:
    """One piece of text with its form. The Digest and comparisons are lists of these, and a Clause is one too."""

    kind: BlockKind
    spans: tuple[Span, ...]
    level: int = 0  # a heading's rank, or a list item's depth
    number: int = 0  # a numbered item's
    style: str = "1."  # the first marker of a numbered item's list, such as "(a)"; or BOLD

    @property
    def text(self) -> str:
        """Its words alone."""
        spans = self.spans
        return spans[0].text if len(spans) == 1 else "".join([span.text for span in spans])

    @property
    def is_a_picture(self) -> bool:
        """Whether it only stands for a picture."""
        return self.text.startswith("[Image") and self.text.endswith("]")


def text_block(kind: BlockKind, text: str, level: int = 0) -> Block:
    """A block without links."""
    return Block(kind, (Span(text),), level)
