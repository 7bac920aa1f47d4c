"""The formats in which a folder's documents may be written, and how a file's name shows its format."""

import posixpath
from functools import lru_cache
from typing import NamedTuple

from bankbook.model import limits


class DocumentFormat(NamedTuple):
    """One format of document."""

    name: str
    suffixes: tuple[str, ...]
    setting: str = ""  # the key of a Source without which such files are not read
    needs_pandoc: bool = False
    most_bytes: int = limits.FILE_BYTES


MARKDOWN = DocumentFormat("Markdown", (".md", ".markdown", ".mdx", ".qmd"))
ASCIIDOC = DocumentFormat("AsciiDoc", (".adoc", ".asciidoc"), needs_pandoc=True)
RST = DocumentFormat("reStructuredText", (".rst",), needs_pandoc=True)
WORD = DocumentFormat("Word", (".docx",), "word_files", needs_pandoc=True, most_bytes=limits.WORD_FILE_BYTES)
HTML = DocumentFormat("HTML", (".html", ".htm", ".xhtml", ".aspx"), "html_files", most_bytes=limits.HTML_FILE_BYTES)
PDF = DocumentFormat("PDF", (".pdf",), "pdf_files", most_bytes=limits.PDF_FILE_BYTES)
# Where one document is there in several formats, the first of these is read.
FORMATS = (MARKDOWN, ASCIIDOC, RST, WORD, HTML, PDF)

_BY_SUFFIX = {suffix: one for one in FORMATS for suffix in one.suffixes}
# Site generators put one of these after `.md`.
_TEMPLATE_SUFFIXES = frozenset(
    [
        ".erb",
        ".tmpl",
        ".tpl",
        ".template",
        ".j2",
        ".jinja",
        ".jinja2",
        ".njk",
        ".liquid",
        ".hbs",
        ".handlebars",
        ".mustache",
        ".ejs",
        ".gotmpl",
        ".in",
    ]
)


def format_of(name: str) -> DocumentFormat | None:
    """The format that a file's name or path shows."""
    return _split(name)[1]


def stem_of(name: str) -> str:
    """A file's name or path without its ending, which may have several parts, as in `backups.html.md.erb`."""
    return _split(name)[0]


def is_an_index(name: str) -> bool:
    """Whether a file is named as the one that stands for its folder."""
    return stem_of(name).rpartition("/")[2].lower() in ("readme", "index", "_index")


@lru_cache(maxsize=20_000)  # history asks about the same names at every commit
def _split(name: str) -> tuple[str, DocumentFormat | None]:
    stem, suffix = posixpath.splitext(name)
    found = _BY_SUFFIX.get(suffix.lower())
    if suffix.lower() in _TEMPLATE_SUFFIXES and format_of(stem) is MARKDOWN:
        return _split(stem)
    if found is MARKDOWN:
        stem = stem.removesuffix(".html")  # the format of the page that a generator would make of it
    return stem, found
