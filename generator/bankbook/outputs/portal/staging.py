"""A plain docs folder, a theme folder and settings, which MkDocs Material or Zensical can build."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import partial
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import jinja2

from bankbook.markup import frontmatter
from bankbook.model.finding import BankbookError
from bankbook.outputs.notices.feeds import site_feed
from bankbook.outputs.notices.file_names import FEED_FILE, overridable_paths
from bankbook.outputs.portal.engine_settings import ASSETS, engine_settings
from bankbook.outputs.portal.git_view import git_view
from bankbook.outputs.portal.nav_files import nav_files
from bankbook.outputs.portal.nav_targets import NavTargets
from bankbook.outputs.portal.navigation import navigation, page_path
from bankbook.outputs.portal.other_plugins import nav_plugins, other_plugins
from bankbook.outputs.portal.override_errors import override_error
from bankbook.outputs.portal.own_files import is_page
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import HOME, OwnPages
from bankbook.outputs.portal.page_files import as_file, file_name_of
from bankbook.outputs.portal.page_writer import OVERRIDES_FOLDER, Page, Portal
from bankbook.outputs.portal.pages import all_pages, memories
from bankbook.outputs.portal.pages.register import CSV_FILE, register_csv
from bankbook.outputs.portal.pages.upkeep import CONCERNS_FILE, concerns_table
from bankbook.settings.project import Project
from bankbook.system.files import relative_name, shown, walk

THEME = "theme"
# The generated files that are not pages, with the title that each has in a navigation.
_OTHER_FILES = {FEED_FILE: "Feed", CSV_FILE: "Register", CONCERNS_FILE: "Health"}
_RESERVED = ("api/", "digest/", "files/", "records/", "llms.txt", *_OTHER_FILES)
_LINKS = (
    ("What applies", "applies/"),
    ("Browse", "browse/"),
    ("Exceptions", "exceptions/"),
    ("Changes", "changes/"),
    ("Memories", memories.SECTION),
    ("Health", "health/"),
    ("Digest", "digest/"),
)
# What a template may use to differ from page to page.
_MAY_TELL_PAGES_APART = re.compile(rb"\b(?:page|nav|include|import)\b")


@dataclass(frozen=True)
class Stage:
    """All that a site engine needs."""

    files: dict[str, bytes]  # the home page is among them
    pages: dict[str, Page]  # the other generated pages, by the names of their files in `docs`. They are not yet written
    docs: str  # the folder of the pages, and of the files beside them; the theme's are under THEME
    config: dict[str, Any]  # mkdocs.yml, without its folders
    generated_paths: Set[str]
    own: OwnPages
    portal_links: list[tuple[str, str]]  # the header's links, but for those to hand-written pages
    has_nav_plugin: bool
    has_plugins: bool  # or hooks

    @property
    def page_count(self) -> int:
        """How many pages are generated."""
        return len(self.generated_paths)

    @property
    def shares_frames(self) -> bool:
        """Whether the theme must look the same around all pages of one depth and section."""
        templates = (data for name, data in self.own.overrides.items() if _is_of_the_theme(name) and ".html" in name)
        return not self.has_plugins and not any(map(_MAY_TELL_PAGES_APART.search, templates))

    def all_files(self) -> Iterator[tuple[str, bytes]]:
        """Yields every file of the staged folder with its name, and writes each page only when its turn comes."""
        yield from self.files.items()
        yield from ((f"{self.docs}/{name}", as_file(page)) for name, page in self.pages.items())


def stage(portal: Portal, project: Project, own: OwnPages, links: OwnLinks) -> Stage:
    """Gathers the pages, the theme and the settings."""
    pages = {
        file_name_of(page.path): page._replace(write=partial(_written, page.write, own)) for page in all_pages(portal)
    }
    paths, notices = {page.path for page in pages.values()}, overridable_paths(portal.catalog)
    generated = {name: page.title for name, page in pages.items()} | _OTHER_FILES | notices
    targets = NavTargets(project, own, links, generated)
    # Feeds and calendars are written later. Empty ones let the engine find the targets of links to them.
    docs = dict.fromkeys(notices, b"") | _beside_the_portal(own, paths, notices.keys()) | nav_files(targets)
    docs |= {
        HOME: as_file(pages.pop(HOME), frontmatter.split(own.introduction.decode()).body),
        FEED_FILE: site_feed(portal.edition),
        CSV_FILE: register_csv(portal),
        CONCERNS_FILE: concerns_table(portal),
    }
    theme = _built_in_theme() | {name: data for name, data in own.overrides.items() if _is_of_the_theme(name)}
    has_plugins = bool(other_plugins(project.mkdocs) or project.mkdocs.get("hooks"))
    view = git_view((own.folder or project.root) if has_plugins else None)
    folders = ((view.docs, docs), (THEME, theme))
    staged = view.files | {f"{folder}/{name}": data for folder, files in folders for name, data in files.items()}
    nav = navigation(targets)
    sections = [(title, path) for title, path in _LINKS if path != memories.SECTION or memories.has_section(portal)]
    config = engine_settings(portal, project, own, generated.keys(), sections, nav)
    return Stage(staged, pages, view.docs, config, paths, own, sections, bool(nav_plugins(project.mkdocs)), has_plugins)


def _is_of_the_theme(override: str) -> bool:
    return not override.startswith(f"{OVERRIDES_FOLDER}/")


def _written(write: Callable[[], str], own: OwnPages) -> str:
    """Writes a page, and traces a failure to the site's own override."""
    try:
        return write()
    except Exception as cause:  # an override may raise anything
        if error := override_error(cause, own, own.overrides_folder):
            raise error from cause
        if own.overrides_folder and isinstance(cause, jinja2.TemplateError):
            folder = shown(own.overrides_folder / OVERRIDES_FOLDER)
            message = f"{folder}: an override here lacks what another template needs ({cause.message}); add that"
            raise BankbookError(message) from cause
        raise


def _beside_the_portal(own: OwnPages, paths: Set[str], yielding: Set[str]) -> dict[str, bytes]:
    """The hand-written files to publish. One may take a generated file's place only at a path in `yielding`."""
    clashes = {name for name in own.files if name.startswith(_RESERVED) or (is_page(name) and page_path(name) in paths)}
    clashes |= set(filter(own.exclusions.covers, own.files.keys() & yielding))
    if published := [name for name in clashes if not own.exclusions.covers(name)]:
        raise BankbookError(
            f"the hand-written {min(published)} would replace a part of the portal; give it another name"
        )
    return {name: data for name, data in own.files.items() if name not in clashes}


def _built_in_theme() -> dict[str, bytes]:
    folder = Path(__file__).with_name("theme")
    lunr = package_files("mkdocs").joinpath("contrib/search/templates/search/lunr.js")
    theme = {relative_name(path, folder): path.read_bytes() for path, _ in walk(folder)}
    return theme | {f"{ASSETS}/lunr.js": lunr.read_bytes()}
