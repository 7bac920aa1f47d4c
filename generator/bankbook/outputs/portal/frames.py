"""Renders the theme once for all the pages that it looks the same around: their frame."""

import re
from collections.abc import Mapping
from typing import Any

import jinja2
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page

from bankbook.outputs.portal.page_files import TEMPLATE

# No text holds these.
HTML_GOES_HERE, _TITLE, _HEAD, _ADDRESS = "\x02", "\x03", "\x04", "\x05"
_BLANKS = re.compile(f"([{HTML_GOES_HERE}{_TITLE}{_HEAD}{_ADDRESS}])")
# The theme's templates leave several kilobytes of indents and empty lines on each page.
_LAYOUT = re.compile(r"\n\s*\n[ \t]*|\n[ \t]+(?=<)")


def without_layout(frame: str) -> str:
    """The theme's part of a page, less the white space that shows nowhere."""
    return _LAYOUT.sub("\n", frame)


class Frames:
    """The frames of one build. They suit only pages outside the navigation, where nothing else changes the theme."""

    def __init__(self, templates: jinja2.Environment) -> None:
        self._template = templates.get_template(TEMPLATE)
        self._frames: dict[tuple[int, str], list[str]] = {}  # by depth and section, and cut at the blanks

    def around(self, html: str, page: Page, context: Mapping[str, Any]) -> str:
        """Gives a whole page. `context` is what MkDocs would render the theme with."""
        depth, section = page.url.count("/"), page.meta["section"]
        if (depth, section) not in self._frames:
            frame = self._template.render(context, page=_stand_in(page, context))
            self._frames[depth, section] = _BLANKS.split(without_layout(frame))
        values = {
            HTML_GOES_HERE: html,
            _TITLE: page.meta["title"],
            _HEAD: page.meta.get("head", ""),
            _ADDRESS: page.canonical_url or "",
        }
        return "".join([values.get(piece, piece) for piece in self._frames[depth, section]])


def _stand_in(page: Page, context: Mapping[str, Any]) -> Page:
    """A page with blanks for all that differs. No link leads into its folder, so all go by way of the site's root."""
    config = context["config"]
    file = File("-/" * page.url.count("/") + "index.md", None, config.site_dir, use_directory_urls=True)
    file.generated_by = page.file.generated_by
    stand_in = Page(None, file, config)
    stand_in.meta = {**page.meta, "title": _TITLE, "head": _HEAD}
    stand_in.canonical_url = page.canonical_url and _ADDRESS
    return stand_in
