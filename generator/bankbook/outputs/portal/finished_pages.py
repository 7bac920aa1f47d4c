"""Spares MkDocs its YAML and Markdown passes over generated pages, and from holding all their HTML at once."""

import re

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

from bankbook.outputs.portal.staging import GENERATED_START, PAGE_DATA
from bankbook.settings.config_file import PLUGIN

_HTML_GOES_HERE = "\x02"
# The theme's templates leave several kilobytes of these on each page.
_BLANK_LINES = re.compile(r"\n\s*\n[ \t]*")


class _FinishedPage(Page):
    def staged(self) -> dict[str, str]:
        """Reads the page's data, which is the JSON on the second line of its file."""
        return PAGE_DATA.validate_json(self.file.content_bytes.split(b"\n", 2)[1])

    def read_source(self, config: MkDocsConfig) -> None:
        """Takes the page's data as its metadata, with a placeholder for the HTML."""
        self.markdown, self.meta = "", {**self.staged(), "html": _HTML_GOES_HERE}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """Renders nothing, since the page is HTML already."""
        self.content, self.toc = "", TableOfContents([])


class FinishedPages(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """A MkDocs plugin that puts generated HTML straight into the theme."""

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Marks the generated pages in MkDocs' own way, so that other plugins don't look for their sources."""
        for file in files.documentation_pages():
            # The home page may have hand-written Markdown, and takes its title from the navigation.
            if file.src_uri.endswith("/index.md") and file.content_bytes.startswith(GENERATED_START.encode()):
                file.generated_by = PLUGIN
        return files

    @event_priority(-200)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        """Makes each generated page a finished one. Done any earlier, it would lose its title in the navigation."""
        for file in files.documentation_pages():
            if file.generated_by == PLUGIN and type(file.page) is Page:
                file.page.__class__ = _FinishedPage
        for page in nav.pages:
            if not page.file.is_modified():  # a build of only what changed would leave it without a title
                page.read_source(config)
        return nav

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Replaces a finished page's placeholder with its HTML."""
        if not isinstance(page, _FinishedPage):
            return output
        return _BLANK_LINES.sub("\n", output).replace(_HTML_GOES_HERE, page.staged()["html"])
