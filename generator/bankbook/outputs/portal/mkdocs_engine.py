"""Builds a staged site with MkDocs. The plugin for `mkdocs build` uses the same theme and hooks."""

import copy
import datetime as dt
import html
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.commands.build import build
from mkdocs.config import config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.engine_settings import as_header_links
from bankbook.outputs.portal.engines import pinned_environment
from bankbook.outputs.portal.frames import Frame, fill_frames
from bankbook.outputs.portal.navigation import header_links
from bankbook.outputs.portal.own_pages import HOME
from bankbook.outputs.portal.site_errors import override_error, plugin_failure, unknown_icon
from bankbook.outputs.portal.staging import THEME, Stage
from bankbook.outputs.portal.template_cache import with_cache
from bankbook.settings.config_file import PLUGIN
from bankbook.system.files import shown

_log = logging.getLogger("mkdocs")
_LEFT_OUT = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
# Material's own search, which the portal's header lacks, and the maps for debugging its scripts: 2 MB in all.
_UNUSED_FOLDERS = ("assets/javascripts/lunr/", "assets/javascripts/workers/")
_UNUSED_SUFFIXES = (".min.js.map", ".min.css.map")


def run_mkdocs(
    stage: Stage, staged: Path, out: Path, config_file: Path, day: dt.date, changed: Set[str] | None = None
) -> list[str]:
    """Builds the staged folder into `out`, and gives MkDocs' warnings about hand-written pages and settings.

    With `changed`, the paths of the generated pages to write again, it builds only what differs from the last build.
    """
    only_changed = changed is not None
    options = copy.deepcopy(stage.config) | {"docs_dir": str(staged / stage.docs), "site_dir": str(out)}
    with pinned_environment(day), _collected_log() as messages:
        try:
            config = _load_config(options, config_file)
            config.theme = PortalTheme(stage, staged)
            config.plugins["bankbook/pages"] = PortalHooks(stage, changed)
            config.plugins.on_startup(command="build", dirty=only_changed)
            try:
                build(config, dirty=only_changed)
            finally:
                config.plugins.on_shutdown()
        except BankbookError:  # from writing a page
            raise
        except Exception as cause:
            if error := override_error(cause, stage.own, staged / THEME):
                raise error from cause
            lead = unknown_icon(cause, config_file) or plugin_failure(cause, stage.config, config_file.parent)
            if not (lead or isinstance(cause, MkDocsException | jinja2.TemplateError)):
                raise
            lead = lead or f"MkDocs can't build the portal: {cause}"
            raise BankbookError(_with_real_paths("\n".join([lead, *messages]), stage, staged)) from cause
    return [_with_real_paths(message, stage, staged) for message in messages if "'dirty' build" not in message]


def _load_config(options: dict[str, Any], config_file: Path) -> MkDocsConfig:
    """Checks the settings, and loads the plugins and hooks that they name."""
    schema = MkDocsConfig
    if options["plugins"] or options.get("hooks"):
        # These two options keep what they have loaded, so with MkDocs' own a preview would miss an edit to a hook.
        class ReloadingConfig(MkDocsConfig):  # type: ignore[no-untyped-call]
            plugins = config_options.Plugins(theme_key="theme")
            hooks = config_options.Hooks("plugins")

        schema = ReloadingConfig
    config = schema(config_file_path=str(config_file))
    config.load_dict({key: value for key, value in options.items() if value is not None})
    # Python trusts its compiled copy of a hook that is saved twice in one second with the same size.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        errors, warnings = config.validate()
    finally:
        sys.dont_write_bytecode = before
    for key, problem in (*warnings, *errors):
        _log.warning(f"Config value '{key}': {problem}")
    if errors:
        raise Abort("Aborted with a configuration error!")
    return config


def _with_real_paths(message: str, stage: Stage, staged: Path) -> str:
    """A plugin's message, naming the site's docs_dir in place of the staged copy."""
    docs = staged / stage.docs
    spellings = [str(docs)]
    if docs.anchor == Path.cwd().anchor:
        spellings.append(os.path.relpath(docs))
    for spelling in sorted(spellings, key=len, reverse=True):  # one may hold the other
        message = message.replace(spelling, shown(stage.own.folder) if stage.own.folder else "docs")
    return message


@contextmanager
def _collected_log() -> Iterator[list[str]]:
    """Gives a list that takes the warnings and errors of MkDocs and its plugins, until the block ends."""
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    collector = Collector(logging.WARNING)
    _log.addHandler(collector)
    try:
        yield messages
    finally:
        _log.removeHandler(collector)


class PortalTheme(Theme):
    """Material under the staged theme folder, with only the files that a page can load."""

    def __init__(self, stage: Stage, staged: Path) -> None:
        super().__init__(**stage.config["theme"], custom_dir=str(staged / THEME))
        self._stage = stage

    def get_env(self) -> jinja2.Environment:
        """Gives the theme's templates. MkDocs copies the files that their loader lists."""
        return with_cache(super().get_env(), _ThemeLoader(self.dirs, self._stage))


class _ThemeLoader(jinja2.FileSystemLoader):
    def __init__(self, folders: list[str], stage: Stage) -> None:
        super().__init__(folders)
        self._stage = stage

    def list_templates(self) -> list[str]:
        names: set[str] = set()
        for top in self.searchpath:
            for folder, subfolders, files in os.walk(top):
                # MkDocs copies nothing from a hidden folder, and Material's has 14,000 icons.
                subfolders[:] = [one for one in subfolders if not one.startswith(".")]
                prefix = "".join(f"{step}/" for step in Path(folder).relative_to(top).parts)
                names.update(prefix + name for name in files)
        return sorted(filter(self._may_be_used, names))

    def _may_be_used(self, name: str) -> bool:
        if name in self._stage.own.overrides or not self._stage.shares_frames:  # a plugin or an override may use any
            return True
        return not name.startswith(_UNUSED_FOLDERS) and not name.endswith(_UNUSED_SUFFIXES)


class _LinkTarget(File):
    """A page in a shared frame. MkDocs needs to know of it only to resolve the links that lead there."""

    def is_documentation_page(self) -> bool:
        return False

    def copy_file(self, dirty: bool = False) -> None:
        """Copies nothing, since the page is written once MkDocs has built its frame."""


class PortalHooks(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """Tells MkDocs of the generated pages, and fills the frames that it builds for them."""

    def __init__(self, stage: Stage | None = None, changed: Set[str] | None = None) -> None:
        self._stage, self._changed = stage, changed

    @property
    def stage(self) -> Stage:
        """What is being built."""
        assert self._stage
        return self._stage

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Marks the generated pages in MkDocs' own way, so that other plugins don't look for their sources."""
        may_have_links = self.stage.own.files or self.stage.own.introduction
        for name, page in self.stage.pages.items():
            file = files.get_file_from_path(name)
            if file is None and may_have_links:
                file = _LinkTarget(name, None, config.site_dir, use_directory_urls=True)
                file.dest_uri, file.inclusion = f"{page.path}index.html", InclusionLevel.NOT_IN_NAV
                files.append(file)
            if file and name != HOME:  # which may have hand-written Markdown
                file.generated_by = PLUGIN
        return files

    @event_priority(-200)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> Navigation:
        """Takes the header's links from the navigation, if a plugin has made that."""
        if self.stage.has_nav_plugin:
            own_links = header_links(_as_settings(nav.items), self.stage.own.files)
            config.extra[PLUGIN]["links"] = as_header_links([*self.stage.portal_links, *own_links])
        for page in nav.pages:
            if not page.file.is_modified():  # a build of only what changed would leave it without a title
                page.read_source(config)
        return nav

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        """Keeps MkDocs from looking in an empty frame for the anchors that links name."""
        if page.file.generated_by == PLUGIN:
            page.present_anchor_ids = None
        return html

    @event_priority(100)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        """Fills a frame before the site's other plugins and hooks get the page."""
        generated = self.stage.pages.get(page.file.src_uri)
        if generated and self.stage.has_plugins:
            return Frame(output, generated.path).fill(generated)
        return output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Fills the frames, if no plugin or hook needed that sooner."""
        if self.stage.has_plugins:
            return
        pages = [page for page in self.stage.pages.values() if self._changed is None or page.path in self._changed]
        fill_frames(Path(config.site_dir), self.stage.frame_paths, pages)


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
