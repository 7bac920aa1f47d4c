"""A Record's body: as Markdown with resolved links, and as prose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

# Marks a link to a Record in prose, where its wording depends on the day.
RECORD_SCHEME = "record:"


class Reference(NamedTuple):
    """A link or an image, as written."""

    href: str
    line: int
    words: str = ""


class Outline(NamedTuple):
    headings: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()


class TargetKind(StrEnum):
    RECORD = "record"  # the value is an id
    ASSET = "asset"  # a path in the site
    WEB = "web"  # an address
    HIDDEN = "hidden"  # the words that replace the link


class Target(NamedTuple):
    kind: TargetKind
    value: str
    anchor: str = ""


@dataclass(frozen=True, slots=True)
class Body:
    markdown: str
    targets: tuple[tuple[str, Target], ...] = ()  # by href


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    FACT = "fact"  # a labelled line of our own
    BULLET = "bullet"
    NUMBERED = "numbered"
    CODE = "code"


class Span(NamedTuple):
    text: str
    href: str = ""


class Block(NamedTuple):
    """One piece of prose. The Digest, search and MCP are all written from these, never from raw Markdown."""

    kind: BlockKind
    spans: tuple[Span, ...]
    level: int = 0  # a heading's rank, or a list item's depth
    number: int = 0

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


Prose = Mapping[str, Sequence[Block]]


def text_block(kind: BlockKind, text: str, level: int = 0) -> Block:
    return Block(kind, (Span(text),), level)
