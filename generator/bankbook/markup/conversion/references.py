"""Cross-references and images, which can be resolved only once a folder's other documents are known."""

import re
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

# A character for private use, on either side of a reference's place in the list.
MARK = "\U0010fffc"


class TargetType(StrEnum):
    """What a reference names."""

    LABEL = "label"  # a place in this document or, for Sphinx, in any
    PAGE = "page"  # a document, as Antora or Sphinx names one
    FILE = "file"
    IMAGE = "image"


class CrossReference(NamedTuple):
    """A link or an image whose target is not an address."""

    kind: TargetType
    target: str
    words: str  # Markdown; empty where the target's title should be shown


class Place(NamedTuple):
    """The heading at or above a label."""

    anchor: str  # empty for the top of the page
    title: str  # Markdown


def label_key(label: str) -> str:
    """What all spellings of a label share. `_next_steps` is AsciiDoc's id for the heading "Next steps"."""
    return "".join(re.findall(r"[^\W_]", label.casefold()))


def link(words: str, href: str) -> str:
    """A Markdown link."""
    return f"[{words}]({quote(href, safe=';/?:@&=+$,#%!*~')})"
