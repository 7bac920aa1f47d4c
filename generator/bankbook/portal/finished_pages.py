"""Spares MkDocs its YAML and Markdown passes over generated pages, which have neither to parse."""

import json

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents

from bankbook.portal.staging import GENERATED_START


class _FinishedPage(Page):
    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown, self.meta = "", json.loads(self.file.content_string.split("\n")[1])

    def render(self, config: MkDocsConfig, files: Files) -> None:
        self.content, self.toc = "", TableOfContents([])


class FinishedPages(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        for file in files.documentation_pages():
            # The home page may have hand-written Markdown, and takes its title from the navigation.
            if file.src_uri.endswith("/index.md") and file.content_string.startswith(GENERATED_START):
                _FinishedPage(None, file, config)
        return files
