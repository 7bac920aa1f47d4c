"""Spares MkDocs the work that generated pages don't need: YAML, Markdown, and holding all their HTML at once."""

from collections.abc import Mapping
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

from bankbook.outputs.portal import page_writer
from bankbook.outputs.portal.frames import HTML_GOES_HERE, Frames, without_layout
from bankbook.outputs.portal.page_files import is_page_file, meta_in, meta_of
from bankbook.settings.config_file import PLUGIN


class _UnwrittenFile(File):
    """A generated page that is not on disk. Its HTML is written just before MkDocs saves it."""

    def __init__(self, name: str, unwritten: page_writer.Page, config: MkDocsConfig) -> None:
        super().__init__(name, None, config.site_dir, use_directory_urls=True, inclusion=InclusionLevel.NOT_IN_NAV)
        self.unwritten, self.generated_by = unwritten, PLUGIN

    def is_modified(self) -> bool:
        """It is always to be built."""
        return True


class _FinishedPage(Page):
    def html(self) -> str:
        """The page without the theme."""
        file = self.file
        return file.unwritten.write() if isinstance(file, _UnwrittenFile) else meta_in(file.content_bytes)["html"]

    def read_source(self, config: MkDocsConfig) -> None:
        """Takes the page's metadata, with a placeholder for the HTML."""
        file = self.file
        meta = meta_of(file.unwritten) if isinstance(file, _UnwrittenFile) else meta_in(file.content_bytes)
        self.markdown, self.meta = "", {**meta, "html": HTML_GOES_HERE}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """Renders nothing, since the page is HTML already."""
        self.content, self.toc = "", TableOfContents([])


class FinishedPages(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """A MkDocs plugin that puts generated HTML straight into the theme."""

    def __init__(self, unwritten: Mapping[str, page_writer.Page] | None = None, *, shares_frames: bool = False) -> None:
        """`unwritten` has the generated pages that are not in docs_dir, by the names of their files."""
        self._unwritten, self.shares_frames = unwritten or {}, shares_frames
        self._frames: Frames | None = None
        self._context: Mapping[str, Any] = {}  # of the page that is being built

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Marks the generated pages in MkDocs' own way, so that other plugins don't look for their sources."""
        for file in files.documentation_pages():
            # The home page may have hand-written Markdown, and takes its title from the navigation.
            if file.src_uri.endswith("/index.md") and is_page_file(file.content_bytes):
                file.generated_by = PLUGIN
        for name, page in self._unwritten.items():
            files.append(_UnwrittenFile(name, page, config))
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

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> jinja2.Environment:
        """Has MkDocs render nothing for the pages that get a shared frame."""
        self._frames = Frames(env) if self.shares_frames else None
        nothing = env.from_string("")
        for file in files.documentation_pages() if self.shares_frames else ():
            page = file.page
            if isinstance(page, _FinishedPage) and not (page.parent or page.previous_page or page.next_page):
                page.meta["template"] = nothing
        return env

    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, nav: Navigation) -> Any:
        """Keeps what a frame may have to be rendered with."""
        self._context = context
        return context

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Puts a finished page's HTML into the theme."""
        if not isinstance(page, _FinishedPage):
            return output
        if self._frames and not output:
            return self._frames.around(page.html(), page, self._context)
        return without_layout(output).replace(HTML_GOES_HERE, page.html())
