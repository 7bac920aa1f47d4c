"""A generated page as a file that a site engine can build: Markdown with all its HTML in the front matter.

There, no Markdown extension, snippet or macro can touch it.
"""

import html

from pydantic import TypeAdapter

from bankbook.outputs.portal.page_writer import Page

TEMPLATE = "bankbook.html"
_START = f'---\n{{"template":"{TEMPLATE}"'.encode()
# The front matter is JSON. pydantic reads and writes long texts much faster than `json` does.
_FRONT_MATTER = TypeAdapter(dict[str, str])
# MkDocs silently blanks a page whose front matter holds one of these unescaped.
_UNSAFE_IN_YAML = (*map(chr, range(0x7F, 0xA0)), *"\u2028\u2029\ufeff\ufffe\uffff")


def file_name_of(path: str) -> str:
    """Names the file of the page at a path."""
    return f"{path}index.md"


def meta_of(page: Page) -> dict[str, str]:
    """All that the theme's template is told of a page, but for its HTML."""
    head = {"head": page.head} if page.head else {}
    return {"template": TEMPLATE, "title": html.escape(page.title), "section": page.section, **head}


def as_file(page: Page, markdown: str = "") -> bytes:
    """Writes a page, and gives its file."""
    line = _FRONT_MATTER.dump_json(meta_of(page) | {"html": page.write()}).decode()
    for character in _UNSAFE_IN_YAML:
        if character in line:
            line = line.replace(character, f"\\u{ord(character):04x}")
    return f"---\n{line}\n---\n{markdown}".encode()


def is_page_file(data: bytes) -> bool:
    """Whether `as_file` made this."""
    return data.startswith(_START)


def meta_in(data: bytes) -> dict[str, str]:
    """Reads a page's file back, with its HTML. The JSON is its second line."""
    return _FRONT_MATTER.validate_json(data.split(b"\n", 2)[1])
