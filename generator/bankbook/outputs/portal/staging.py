"""A docs folder, a theme folder and settings, from which MkDocs Material or Zensical builds a site's frames."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import partial
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import jinja2

from bankbook.markup import frontmatter
from bankbook.model.finding import BankbookError
from bankbook.outputs.notices.file_names import FEED_FILE, overridable_paths
from bankbook.outputs.portal import frames
from bankbook.outputs.portal.engine_settings import ASSETS, STYLESHEET, engine_settings
from bankbook.outputs.portal.nav_files import nav_files
from bankbook.outputs.portal.nav_targets import NavTargets, name_of
from bankbook.outputs.portal.navigation import navigation, page_path, targets_in
from bankbook.outputs.portal.other_plugins import DOCS, nav_plugins, other_plugins, staged_work_tree
from bankbook.outputs.portal.own_files import is_page
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import HOME, OwnPages
from bankbook.outputs.portal.page_writer import CONTROLS_PATH, CONTROLS_PATH_IF_TAKEN, Page, Portal
from bankbook.outputs.portal.pages import all_pages
from bankbook.outputs.portal.pages.register import CSV_FILE
from bankbook.outputs.portal.pages.upkeep import CONCERNS_FILE
from bankbook.outputs.portal.site_errors import override_error
from bankbook.outputs.portal.template_cache import OVERRIDES_FOLDER
from bankbook.settings.project import Project
from bankbook.system.files import relative_name, shown, walk

THEME = "theme"
# The generated files that are not pages, with the title that each has in a navigation.
_OTHER_FILES = {FEED_FILE: "Feed", CSV_FILE: "Register", CONCERNS_FILE: "Health"}
_RESERVED = ("api/", "digest/", "files/", "records/", "llms.txt", frames.SHARED_PREFIX, *_OTHER_FILES)
_LINKS = (
    ("What applies", "applies/"),
    ("Browse", "browse/"),
    ("Exceptions", "exceptions/"),
    ("Controls", CONTROLS_PATH),
    ("Coverage", CONTROLS_PATH_IF_TAKEN),
    ("Changes", "changes/"),
    ("Memories", "memories/"),
    ("Health", "health/"),
    ("Digest", "digest/"),
)


@dataclass(frozen=True)
class Stage:
    """All that a site engine needs, and the pages to put into the frames that it builds."""

    files: dict[str, bytes]  # of the staged folder
    docs: str  # the folder of the pages, and of the files beside them; the theme's are under THEME
    config: dict[str, Any]  # mkdocs.yml, without its folders
    pages: dict[str, Page]  # the generated ones, by the names that links give them, such as browse/index.md
    frame_paths: dict[str, str]  # by a page's path
    own: OwnPages
    portal_links: list[tuple[str, str]]  # the header's links, but for those to hand-written pages
    has_nav_plugin: bool
    has_plugins: bool  # or hooks
    shares_frames: bool


def has_own_controls_page(own: OwnPages) -> bool:
    """Whether a hand-written file is published at the address of the portal's list of Controls."""
    published = [name for name in own.files if not own.exclusions.covers(name)]
    return f"{CONTROLS_PATH}index.html" in published or CONTROLS_PATH in map(page_path, filter(is_page, published))


def stage(portal: Portal, project: Project, own: OwnPages, links: OwnLinks) -> Stage:
    """Gathers the hand-written files, the frames' sources, the theme and the settings."""
    pages = {}
    for page in all_pages(portal):
        pages[f"{page.path}index.md"] = page._replace(write=partial(_written, page.write, own))
    paths = {page.path for page in pages.values()}
    overridable = overridable_paths(portal.catalog)
    titles = {name: page.title for name, page in pages.items()} | _OTHER_FILES | overridable
    targets = NavTargets(project, own, links, titles)
    nav = navigation(targets)

    overrides = {name: data for name, data in own.overrides.items() if not name.startswith(f"{OVERRIDES_FOLDER}/")}
    has_plugins = bool(other_plugins(project.mkdocs) or project.mkdocs.get("hooks"))
    shares_frames = not has_plugins and _treats_pages_alike(project, overrides)
    # A page in the navigation has its neighbours and its place there.
    in_nav = {page_path(name_of(target).lstrip("/")) for target in (HOME, *targets_in(nav))}
    frame_paths = frames.assign_frames(pages.values(), in_nav if shares_frames else paths)
    sources = {}
    for page in pages.values():
        name = f"{frame_paths[page.path]}index.md"
        if name not in sources:
            sources[name] = frames.frame_source(page, is_shared=name not in pages)
    sources[HOME] += frontmatter.split(own.introduction.decode()).body.encode()

    # These are written later. Empty ones let the engine find the targets of links to them.
    docs = dict.fromkeys([*overridable, *_OTHER_FILES], b"")
    docs |= _beside_the_portal(own, paths, overridable.keys()) | nav_files(targets) | sources
    docs_folder, files = staged_work_tree(own.folder or project.root) if has_plugins else (DOCS, {})
    files |= {f"{docs_folder}/{name}": data for name, data in docs.items()}
    files |= {f"{THEME}/{name}": data for name, data in _theme_with(overrides).items()}

    sections = [(title, path) for title, path in _LINKS if path in paths]
    config = engine_settings(portal, project, own, titles.keys() | sources.keys(), sections, nav)
    has_nav_plugin = bool(nav_plugins(project.mkdocs))
    return Stage(
        files, docs_folder, config, pages, frame_paths, own, sections, has_nav_plugin, has_plugins, shares_frames
    )


def _treats_pages_alike(project: Project, overrides: dict[str, bytes]) -> bool:
    """Whether none of the site's own templates can list its pages, or tell one from another."""
    theme = project.mkdocs.get("theme")
    if project.mkdocs.get("extra_templates") or (isinstance(theme, dict) and theme.get("static_templates")):
        return False
    templates = (data for name, data in overrides.items() if name.endswith((".html", ".xml")))
    return all(map(frames.is_same_on_every_page, templates))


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


def _beside_the_portal(own: OwnPages, paths: Set[str], overridable: Set[str]) -> dict[str, bytes]:
    """The hand-written files to publish. One may take a generated file's place only at a path in `overridable`."""
    clashes = {name for name in own.files if name.startswith(_RESERVED) or (is_page(name) and page_path(name) in paths)}
    clashes |= set(filter(own.exclusions.covers, own.files.keys() & overridable))
    if published := [name for name in clashes if not own.exclusions.covers(name)]:
        raise BankbookError(
            f"the hand-written {min(published)} would replace a part of the portal; give it another name"
        )
    return {name: data for name, data in own.files.items() if name not in clashes}


def _theme_with(overrides: dict[str, bytes]) -> dict[str, bytes]:
    """The portal's theme files by their names, with the site's overrides in place of any of the same name."""
    folder = Path(__file__).with_name("theme")
    lunr = package_files("mkdocs").joinpath("contrib/search/templates/search/lunr.js")
    theme = {relative_name(path, folder): path.read_bytes() for path, _, _ in walk(folder)}
    theme |= {f"{ASSETS}/lunr.js": lunr.read_bytes()} | overrides
    for name in ("search.css", "print.css"):  # joined, so that a page waits for one request instead of three
        theme[STYLESHEET] += b"\n" + theme.pop(f"{ASSETS}/{name}")
    return theme
