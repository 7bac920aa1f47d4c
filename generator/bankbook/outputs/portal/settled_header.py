"""Takes the header's links from the navigation that a plugin has made, which is known only once MkDocs runs."""

import html
from collections.abc import Iterable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page

from bankbook.outputs.portal.engine_settings import as_header_links
from bankbook.outputs.portal.navigation import header_links
from bankbook.outputs.portal.own_pages import HOME
from bankbook.outputs.portal.staging import Stage
from bankbook.settings.config_file import PLUGIN

_LEFT_OUT = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)


class SettledHeader(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """A MkDocs plugin that replaces the header's links to hand-written pages."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    @event_priority(-100)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        """Adds a link for each top entry, after the portal's own."""
        if self._stage.has_nav_plugin:
            own_links = header_links(_as_settings(nav.items), self._stage.own.files)
            config.extra[PLUGIN]["links"] = as_header_links([*self._stage.portal_links, *own_links])
        return nav


def _as_settings(items: Iterable[StructureItem]) -> list[Any]:
    """The navigation as `nav` would give it, without the home page, to which the site's name leads."""
    entries: list[Any] = []
    for item in items:
        title = html.unescape(item.title or "")  # MkDocs holds it as HTML
        if isinstance(item, Page) and item.file.src_uri != HOME and item.file.inclusion not in _LEFT_OUT:
            entries.append({title: item.file.src_uri} if title else item.file.src_uri)
        elif isinstance(item, Section):
            entries.append({title: _as_settings(item.children)})
        elif isinstance(item, Link):
            entries.append({title: item.url})
    return entries
