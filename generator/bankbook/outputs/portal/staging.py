"""A plain docs folder, a theme folder and settings, which MkDocs Material or Zensical can build."""

import html
from collections.abc import Set
from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import jinja2
from pydantic import TypeAdapter

from bankbook.markup import frontmatter
from bankbook.model.finding import BankbookError
from bankbook.model.standing import valid_through
from bankbook.outputs.portal.engine_markdown import without_appended_snippets
from bankbook.outputs.portal.feed import FEED_FILE, feed
from bankbook.outputs.portal.navigation import header_links, navigation, page_path
from bankbook.outputs.portal.own_files import EXCLUDING_KEYS, is_page
from bankbook.outputs.portal.own_links import OwnLinks
from bankbook.outputs.portal.own_pages import HOME, OwnPages
from bankbook.outputs.portal.page_writer import OVERRIDES_FOLDER, Page, Portal
from bankbook.outputs.portal.pages import all_pages, memories
from bankbook.outputs.portal.pages.register import CSV_FILE, register_csv
from bankbook.settings.config_file import PLUGIN, plugin_table
from bankbook.settings.project import Project
from bankbook.system.files import relative_name, walk

DOCS, THEME = "docs", "theme"
_ASSETS = "assets/bankbook"
_RESERVED = ("api/", "digest/", "files/", "records/", "llms.txt", FEED_FILE, CSV_FILE)
_LINKS = (
    ("What applies", "applies/"),
    ("Browse", "browse/"),
    ("Exceptions", "exceptions/"),
    ("Changes", "changes/"),
    ("Memories", memories.SECTION),
    ("Health", "health/"),
    ("Digest", "digest/"),
)
# MkDocs silently blanks a page whose front matter holds one of these unescaped.
_UNSAFE_IN_YAML = (*map(chr, range(0x7F, 0xA0)), *"\u2028\u2029\ufeff\ufffe\uffff")
GENERATED_START = '---\n{"template":"bankbook.html"'
# A generated page's front matter, as JSON. pydantic reads and writes long texts much faster than `json` does.
PAGE_DATA = TypeAdapter(dict[str, str])
_SCHEMES = (
    ("default", "light", "material/weather-night", "Switch to dark mode"),
    ("slate", "dark", "material/white-balance-sunny", "Switch to light mode"),
)


@dataclass(frozen=True)
class Stage:
    """All that a site engine needs."""

    files: dict[str, bytes]  # under DOCS and THEME
    config: dict[str, Any]  # mkdocs.yml, without its folders
    page_count: int
    own: OwnPages
    is_whole: bool  # False if it holds only some of the generated pages


def stage(portal: Portal, project: Project, own: OwnPages, links: OwnLinks, only: Set[str] | None = None) -> Stage:
    """Gathers the pages, the theme and the settings. `only` leaves out the generated pages at other paths."""
    introduction = frontmatter.split(own.introduction.decode()).body
    paths, pages = set(), {}
    try:
        for page in all_pages(portal):
            paths.add(page.path)
            if only is None or page.path in only:
                pages[f"{page.path}index.md"] = _as_source(page, "" if page.path else introduction)
    except jinja2.TemplateError as cause:
        place = f"{cause.filename}:{cause.lineno}" if isinstance(cause, jinja2.TemplateSyntaxError) else "a template"
        raise BankbookError(f"{place}: {cause.message}; mend it under {OVERRIDES_FOLDER}/ in custom_dir") from cause
    docs = _beside_the_portal(own, paths) | pages | {FEED_FILE: feed(portal), CSV_FILE: register_csv(portal)}
    theme = _built_in_theme()
    theme |= {name: data for name, data in own.overrides.items() if not name.startswith(f"{OVERRIDES_FOLDER}/")}
    staged = {
        f"{folder}/{name}": data for folder, files in ((DOCS, docs), (THEME, theme)) for name, data in files.items()
    }
    generated = {*(f"{path}index.md" for path in paths), FEED_FILE, CSV_FILE}
    config = _config(portal, project, own.files, navigation(project, own, links, generated))
    return Stage(staged, config | _exclusions(project, own, generated), len(pages), own, only is None)


def _beside_the_portal(own: OwnPages, paths: Set[str]) -> dict[str, bytes]:
    """The hand-written files, none of which may take the place of a generated one."""
    clashes = {name for name in own.files if name.startswith(_RESERVED) or (is_page(name) and page_path(name) in paths)}
    if published := [name for name in clashes if not own.exclusions.covers(name)]:
        raise BankbookError(
            f"the hand-written {min(published)} would replace a part of the portal; give it another name"
        )
    return {name: data for name, data in own.files.items() if name not in clashes}


def _exclusions(project: Project, own: OwnPages, generated: Set[str]) -> dict[str, str]:
    """The site's own patterns, which are about its own files and so must spare the generated ones."""
    patterns = {key: project.mkdocs[key] for key in EXCLUDING_KEYS if project.mkdocs.get(key)}
    spared = sorted(f"!/{name}" for name in generated if own.exclusions.covers(name)) if patterns else []
    return {key: "\n".join([lines, *spared]) for key, lines in patterns.items()}


def _built_in_theme() -> dict[str, bytes]:
    folder = Path(__file__).with_name("theme")
    lunr = package_files("mkdocs").joinpath("contrib/search/templates/search/lunr.js")
    theme = {relative_name(path, folder): path.read_bytes() for path, _ in walk(folder)}
    return theme | {f"{_ASSETS}/lunr.js": lunr.read_bytes()}


def _as_source(page: Page, markdown: str) -> bytes:
    """The HTML rides in the front matter, where no Markdown extension, snippet or macro can touch it."""
    meta = {
        "template": "bankbook.html",
        "title": html.escape(page.title),
        "section": page.section,
        **({"head": page.head} if page.head else {}),
        "html": page.write(),
    }
    line = PAGE_DATA.dump_json(meta).decode()
    for character in _UNSAFE_IN_YAML:
        if character in line:
            line = line.replace(character, f"\\u{ord(character):04x}")
    return f"---\n{line}\n---\n{markdown}".encode()


def _config(portal: Portal, project: Project, own: dict[str, bytes], nav: list[Any]) -> dict[str, Any]:
    given, site = project.mkdocs, portal.edition.site
    links = [(title, path) for title, path in _LINKS if path != memories.SECTION or memories.has_section(portal)]
    facts = {
        "day": str(portal.day),
        "valid_through": str(valid_through(portal.catalog.records, portal.day) or ""),
        "mermaid_url": html.escape(project.settings.mermaid_url),
        "links": [
            {"title": html.escape(title), "path": html.escape(path)}
            for title, path in (*links, *header_links(nav, own))
        ],
    }
    plugins = {name: options for name, options in plugin_table(given).items() if name not in (PLUGIN, "search")}
    validation = dict(given.get("validation") or {})
    return {
        **{key: value for key, value in given.items() if key not in ("docs_dir", "site_dir", "strict", "site_url")},
        **{key: without_appended_snippets(given[key]) for key in ("markdown_extensions",) if key in given},
        **({"site_url": site.url} if site.url else {}),
        "site_name": html.escape(site.name),  # the theme doesn't escape it
        "use_directory_urls": True,
        "nav": [{"Home": HOME}, *nav],
        "not_in_nav": "/*",
        "validation": validation,
        "plugins": plugins,
        "theme": _theme(given.get("theme")),
        "extra": {**(given.get("extra") or {}), PLUGIN: facts},
        "extra_css": [f"{_ASSETS}/portal.css", f"{_ASSETS}/search.css", *(given.get("extra_css") or ())],
        "extra_javascript": [{"path": f"{_ASSETS}/main.js", "type": "module"}, *(given.get("extra_javascript") or ())],
    }


def _theme(given: Any) -> dict[str, Any]:
    own = {key: value for key, value in given.items() if key != "custom_dir"} if isinstance(given, dict) else {}
    palette = own.get("palette") or {}
    if isinstance(palette, dict):  # colours alone keep both schemes
        palette = [
            {"primary": "custom", "accent": "custom", **palette}
            | {"scheme": scheme, "media": f"(prefers-color-scheme: {light})", "toggle": {"icon": icon, "name": name}}
            for scheme, light, icon, name in _SCHEMES
        ]
    logo = {} if "logo" in (own.get("icon") or {}) else {"logo": f"{_ASSETS}/logo.svg"}
    # Material's default fonts come from a third party.
    return {"font": False, "favicon": f"{_ASSETS}/logo.svg", **logo, **own, "name": "material", "palette": palette}
