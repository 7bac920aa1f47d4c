"""The one way to make a page: the engine renders the theme around a blank, and we fill that frame with the page.

So no Markdown extension, snippet or macro can touch a page's HTML. Pages of one depth and section share a frame, unless
something in the site could tell them apart.
"""

import gzip
import html
import json
import re
import shutil
from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from urllib.parse import quote

import jinja2
import jinja2.meta

from bankbook.outputs.portal.page_writer import Page
from bankbook.system.files import write_tree

SHARED_PREFIX = "bankbook-frame-"
# The blanks are control characters, which no page's text holds.
_HTML, _TITLE, _HEAD, _PATH = "\x02", "\x03", "\x04", "\x05"
_BLANKS = re.compile(f"([{_HTML}{_TITLE}{_HEAD}{_PATH}])")
# The theme's templates leave several kilobytes of indents and empty lines on each page.
_INDENTS = re.compile(r"\n\s*\n[ \t]*|\n[ \t]+(?=<)")
# MkDocs silently blanks a page whose front matter holds one of these unescaped.
_UNSAFE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_SITEMAP_ENTRY = re.compile(r"\s*<url>.*?</url>", re.DOTALL)
_SITE_WIDE_NAMES = {"config", "base_url", "super"}


def is_same_on_every_page(template: bytes) -> bool:
    """Whether a template reads nothing but the site's settings, and uses no other template but to extend the theme."""
    try:
        # Only parsed, so the filters need not work.
        environment = jinja2.Environment()
        environment.filters.update(url=str, script_tag=str)
        tree = environment.parse(template.decode())
        names = jinja2.meta.find_undeclared_variables(tree)
    except (jinja2.TemplateError, UnicodeDecodeError):  # the engine will report it
        return False
    templates = set(jinja2.meta.find_referenced_templates(tree))
    return names <= _SITE_WIDE_NAMES and templates <= {"base.html", "main.html"}


def assign_frames(pages: Iterable[Page], unshared: Set[str]) -> dict[str, str]:
    """Gives the path of each page's frame, by the page's path. A page in `unshared` has a frame at its own path."""
    numbers: dict[tuple[int, str], int] = {}
    frames = {}
    for page in pages:
        if page.path in unshared:
            frames[page.path] = page.path
            continue
        depth = page.path.count("/")
        number = numbers.setdefault((depth, page.section), len(numbers))
        # No link leads into this folder, so the engine makes every link go by way of the site's root.
        frames[page.path] = f"{SHARED_PREFIX}{number}/" + "-/" * (depth - 1)
    return frames


def frame_source(page: Page, *, is_shared: bool) -> bytes:
    """The Markdown file from which an engine builds a page's frame."""
    meta = {"template": "bankbook.html", "section": page.section, "html": _HTML}
    if is_shared:
        meta.update(title=_TITLE, head=_HEAD)
    else:  # the navigation, a plugin or an override may use them
        meta.update(title=html.escape(page.title), head=page.head)
    line = json.dumps(meta, ensure_ascii=False)
    line = _UNSAFE_IN_YAML.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", line)
    return f"---\n{line}\n---\n".encode()


class Frame:
    """What the engine built at `path`, cut at its blanks."""

    def __init__(self, built: str, path: str) -> None:
        if path.startswith(SHARED_PREFIX):
            built = built.replace(path, _PATH)
        if path:  # the home page has hand-written text, whose indents may matter
            built = _INDENTS.sub("\n", built)
        self._pieces = _BLANKS.split(built)

    def fill(self, page: Page) -> str:
        """The page's whole HTML: this frame, with the page's content, title, head and path in its blanks."""
        values = {_HTML: page.write(), _TITLE: html.escape(page.title), _HEAD: page.head, _PATH: quote(page.path)}
        return "".join([values.get(piece, piece) for piece in self._pieces])


def fill_frames(site: Path, frame_paths: Mapping[str, str], pages: Iterable[Page]) -> None:
    """Writes `pages` into a site that an engine has just built, and removes the shared frames from it."""
    shared = {path: _read_frame(site, path) for path in set(frame_paths.values()) if path.startswith(SHARED_PREFIX)}
    for path in shared:
        shutil.rmtree(site / path.partition("/")[0])

    def filled(page: Page) -> tuple[str, bytes]:
        frame = shared.get(frame_paths[page.path]) or _read_frame(site, page.path)
        return f"{page.path}index.html", frame.fill(page).encode(errors="xmlcharrefreplace")

    write_tree(site, map(filled, pages))
    if shared:
        _list_in_sitemap(site / "sitemap.xml", frame_paths)


def _read_frame(site: Path, path: str) -> Frame:
    return Frame((site / path / "index.html").read_bytes().decode(), path)


def _list_in_sitemap(file: Path, frame_paths: Mapping[str, str]) -> None:
    """Replaces the entry of each shared frame by an entry for each of its pages."""
    sitemap = file.read_bytes().decode() if file.exists() else ""
    entries = [entry for entry in _SITEMAP_ENTRY.findall(sitemap) if SHARED_PREFIX in entry]
    if not entries:  # there are none without site_url
        return
    for entry in entries:
        sitemap = sitemap.replace(entry, "")
    before, after = re.split(f"{SHARED_PREFIX}[^<]*", entries[0])
    added = [before + quote(path) + after for path, frame in frame_paths.items() if frame != path]
    end = len(sitemap.rpartition("</urlset>")[0].rstrip())
    data = "".join([sitemap[:end], *added, sitemap[end:]]).encode()
    file.write_bytes(data)
    compressed = file.with_suffix(".xml.gz")
    if compressed.exists():
        compressed.write_bytes(gzip.compress(data, mtime=0))
