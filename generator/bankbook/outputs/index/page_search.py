"""The search index of a site's hand-written pages, which only the portal's search box reads.

It is made from the finished HTML, since plugins may move a page, add to it or hide its text. It stands apart from the
index of Records, so that no assistant can take such a page for a rule.
"""

import io
import os
import shutil
from collections.abc import Iterator, Set
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import lxml.html
from pydantic_core import to_json

from bankbook.markup.blocks import HEADINGS, Outliner
from bankbook.markup.clauses import cut
from bankbook.model.body import BlockKind
from bankbook.model.catalog import in_batches
from bankbook.model.clauses import Clause
from bankbook.model.stored_clauses import clauses_json
from bankbook.outputs.index import file_names
from bankbook.outputs.index.search_index import SearchIndex, SearchText, analyse
from bankbook.outputs.index.shards import search_files
from bankbook.outputs.index.writer import build_hash
from bankbook.system.files import write_tree
from bankbook.text.words import shorten

_SUMMARY_LENGTH = 200
_PORTALS_OWN_FOLDERS = ("api", "digest", "files", "records")
# A blog's lists of posts have no such article, and on the home page only a part is hand-written.
_CONTENT = "//article[contains(@class, 'md-content__inner')]"
_HOME_CONTENT = "//*[@data-bb-introduction]"
_IS_EXCLUDED = "//*[@data-bb-search-exclude]"
_NOT_TEXT = (
    ".//script | .//style | .//svg | .//nav | .//form | .//comment() | .//*[@hidden or @data-search-exclude]"
    " | .//*[@class='headerlink' or @class='md-source-file' or @class='linenos']"
)
_UTF_8 = lxml.html.HTMLParser(encoding="utf-8")


class _Page(NamedTuple):
    address: str
    title: str
    clauses: list[Clause]  # only a heading has an id, which is its anchor


def write_page_search(site: Path, generated: Set[str]) -> None:
    """Indexes the pages of a finished site, but for those at the `generated` paths."""
    pages = list(filter(None, (_read_page(site, name) for name in _html_files(site, generated))))
    files = {file_names.clauses_file(position): clauses_json(page.clauses) for position, page in enumerate(pages)}
    for number, batch in enumerate(in_batches(pages, file_names.CARDS_PER_FILE)):
        files[file_names.cards_file(number)] = to_json([_card(page) for page in batch])
    texts = [SearchText(page.title, "\n".join(block.text for block in page.clauses)) for page in pages]
    if pages:
        files |= search_files(file_names.PAGES, SearchIndex([analyse(text) for text in texts]))
    build = f"{file_names.PAGES}/{build_hash(files)}"
    manifest = {
        "build": build,
        "pages": len(pages),
        "cards_per_file": file_names.CARDS_PER_FILE,
    }
    shutil.rmtree(site / file_names.in_build(file_names.PAGES, ""), ignore_errors=True)
    write_tree(site, {file_names.in_build(build, name): data for name, data in files.items()})
    write_tree(site, {file_names.PAGES_FILE: to_json(manifest)})


def _html_files(site: Path, generated: Set[str]) -> Iterator[str]:
    """The home page, and each HTML file that Bankbook didn't write, in a fixed order."""
    for folder, subfolders, names in os.walk(site):
        subfolders[:] = sorted(set(subfolders).difference(_PORTALS_OWN_FOLDERS if folder == str(site) else ()))
        for name in sorted(Path(folder, name).relative_to(site).as_posix() for name in names if name.endswith(".html")):
            if name == "index.html" or (name != "404.html" and name.removesuffix("index.html") not in generated):
                yield name


def _read_page(site: Path, name: str) -> _Page | None:
    """Gives None for a page that asks not to be found, or is not in the theme, such as a redirect."""
    document = lxml.html.parse(io.BytesIO((site / name).read_bytes()), _UTF_8).getroot()
    if document is None:
        return None
    is_home = name == "index.html"
    found = document.xpath(_HOME_CONTENT if is_home else _CONTENT)
    if not found or document.xpath(_IS_EXCLUDED):
        return None
    content = found[0]
    _remove_excluded_sections(content)
    for element in content.xpath(_NOT_TEXT):
        element.drop_tree()
    title = "Home" if is_home else document.findtext("head/title", "")
    heading = content.find(".//h1")
    if heading is not None and heading.text_content().strip():
        title = heading.text_content()
        heading.drop_tree()
    if content.xpath(".//*[@data-bb-not-in-force]"):  # a hit shows only one passage, which may not be the banner
        title += " (quotes a Record that is not in force)"
    outliner = Outliner()
    clauses = cut(outliner.outline(content), outliner.footnotes)
    for clause, holder in zip(clauses, outliner.holders, strict=True):
        clause.id = holder.get("id", "") if clause.is_heading else ""
    address = quote(os.fsencode(name.removesuffix("index.html")))
    return _Page(address, " ".join(title.split()), clauses)


def _remove_excluded_sections(content: lxml.html.HtmlElement) -> None:
    """As in Material's own search, a heading with `data-search-exclude` takes its whole section out."""
    for heading in content.xpath(".//*[@data-search-exclude]"):
        if heading.tag in HEADINGS:
            for later in list(heading.itersiblings()):
                if later.tag in HEADINGS and later.tag <= heading.tag:
                    break
                later.drop_tree()


def _card(page: _Page) -> dict[str, object]:
    opening = next((block.text for block in page.clauses if block.kind is BlockKind.PARAGRAPH), "")
    summary = shorten(opening, _SUMMARY_LENGTH)
    return {"page": page.address, "title": page.title, "summary": summary}
