"""A site's own settings, with all that the portal adds to them, as a site engine is given them."""

import html
from collections.abc import Iterable, Set
from typing import Any

from bankbook.outputs.portal.engine_markdown import without_appended_snippets
from bankbook.outputs.portal.navigation import header_links
from bankbook.outputs.portal.other_plugins import exclude_from_git_plugins, nav_plugins, other_plugins, patterns_for
from bankbook.outputs.portal.own_files import EXCLUDING_KEYS
from bankbook.outputs.portal.own_pages import HOME, OwnPages
from bankbook.outputs.portal.page_writer import Portal
from bankbook.settings.config_file import PLUGIN
from bankbook.settings.project import Project

ASSETS = "assets/bankbook"
HEADER_SCRIPT = f"{ASSETS}/header.js"
# Instant navigation swaps pages without starting their scripts. Sticky tabs belong to a header that ours replaces.
_UNWORKABLE_FEATURES = ("navigation.instant", "navigation.tabs.sticky")
_SCHEMES = (
    ("default", "light", "material/weather-night", "Switch to dark mode"),
    ("slate", "dark", "material/white-balance-sunny", "Switch to light mode"),
)


def engine_settings(
    portal: Portal,
    project: Project,
    own: OwnPages,
    generated: Set[str],
    sections: list[tuple[str, str]],
    nav: list[Any],
) -> dict[str, Any]:
    """Gives mkdocs.yml without its folders. `generated` names the portal's files, and `sections` its header's links."""
    settings = _with_the_theme(portal, project, [*sections, *header_links(nav, own.files)])
    return settings | _exclusions(project, own, generated) | _nav_and_plugins(project, own, generated, nav)


def as_header_links(links: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    """Titles and paths, as the header's template takes them. The theme doesn't escape them."""
    return [{"title": html.escape(title), "path": html.escape(path)} for title, path in links]


def _exclusions(project: Project, own: OwnPages, generated: Set[str]) -> dict[str, str]:
    """The site's own patterns, which are about its own files and so must spare the generated ones."""
    patterns = {key: project.mkdocs[key] for key in EXCLUDING_KEYS if project.mkdocs.get(key)}
    spared = sorted(f"!/{name}" for name in generated if own.exclusions.covers(name)) if patterns else []
    return {key: "\n".join([lines, *spared]) for key, lines in patterns.items()}


def _nav_and_plugins(project: Project, own: OwnPages, generated: Set[str], nav: list[Any]) -> dict[str, Any]:
    """The settings that keep generated pages out of the navigation, and away from plugins that ask git."""
    given, patterns = project.mkdocs, patterns_for(generated, own.files)
    not_in_git = patterns if own.home == HOME else [*patterns, HOME]
    settings = {"plugins": exclude_from_git_plugins(other_plugins(given), not_in_git), "nav": [{"Home": HOME}, *nav]}
    if not nav_plugins(given):
        return settings | {"not_in_nav": "/*"}
    # The plugin lists each page that is not ruled out, and a `nav` that the site didn't write would overrule it.
    not_in_nav = "\n".join([str(given.get("not_in_nav") or ""), *(f"/{pattern}" for pattern in patterns)])
    return (settings if given.get("nav") else {"plugins": settings["plugins"]}) | {"not_in_nav": not_in_nav}


def _with_the_theme(portal: Portal, project: Project, links: list[tuple[str, str]]) -> dict[str, Any]:
    given, site = project.mkdocs, portal.edition.site
    facts = {
        "day": str(portal.day),
        "mermaid_url": html.escape(project.settings.mermaid_url),
        "links": as_header_links(links),
        "header_script": HEADER_SCRIPT,
    }
    validation = dict(given.get("validation") or {})
    return {
        **{key: value for key, value in given.items() if key not in ("docs_dir", "site_dir", "strict", "site_url")},
        **{key: without_appended_snippets(given[key]) for key in ("markdown_extensions",) if key in given},
        **({"site_url": site.url} if site.url else {}),
        "site_name": html.escape(site.name),  # the theme doesn't escape it
        "use_directory_urls": True,
        "validation": validation,
        "theme": _theme(given.get("theme")),
        "extra": {**(given.get("extra") or {}), PLUGIN: facts},
        "extra_css": [f"{ASSETS}/portal.css", f"{ASSETS}/search.css", *(given.get("extra_css") or ())],
        "extra_javascript": [{"path": f"{ASSETS}/main.js", "type": "module"}, *(given.get("extra_javascript") or ())],
    }


def features_left_out(theme: Any) -> list[str]:
    """Gives those of the theme's features that the portal can't work with."""
    features = theme.get("features") if isinstance(theme, dict) else None
    return [one for one in features if str(one).startswith(_UNWORKABLE_FEATURES)] if isinstance(features, list) else []


def _theme(given: Any) -> dict[str, Any]:
    own = {key: value for key, value in given.items() if key != "custom_dir"} if isinstance(given, dict) else {}
    palette = own.get("palette") or {}
    if isinstance(palette, dict):  # colours alone keep both schemes
        palette = [
            {"primary": "custom", "accent": "custom", **palette}
            | {"scheme": scheme, "media": f"(prefers-color-scheme: {light})", "toggle": {"icon": icon, "name": name}}
            for scheme, light, icon, name in _SCHEMES
        ]
    logo = {} if "logo" in (own.get("icon") or {}) else {"logo": f"{ASSETS}/logo.svg"}
    if left_out := features_left_out(given):
        own["features"] = [feature for feature in own["features"] if feature not in left_out]
    own["static_templates"] = [*(own.get("static_templates") or ()), HEADER_SCRIPT]
    # Material's default fonts come from a third party.
    return {"font": False, "favicon": f"{ASSETS}/logo.svg", **logo, **own, "name": "material", "palette": palette}
