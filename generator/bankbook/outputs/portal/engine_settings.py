"""A site's own settings, with all that the portal adds to them, as a site engine is given them."""

import html
from collections.abc import Iterable, Mapping, Set
from typing import Any

from bankbook.outputs.portal.navigation import header_links
from bankbook.outputs.portal.other_plugins import (
    exclude_from_git_plugins,
    nav_plugins,
    other_plugins,
    patterns_for,
    without_appended_snippets,
)
from bankbook.outputs.portal.own_files import EXCLUDING_KEYS
from bankbook.outputs.portal.own_pages import HOME, OwnPages
from bankbook.outputs.portal.page_writer import Portal
from bankbook.settings.config_file import PLUGIN
from bankbook.settings.project import Project

ASSETS = "assets/bankbook"
HEADER_SCRIPT = f"{ASSETS}/header.js"
STYLESHEET = f"{ASSETS}/portal.css"
# Instant navigation swaps pages without starting their scripts. Sticky tabs belong to a header that ours replaces.
_UNWORKABLE_FEATURES = ("navigation.instant", "navigation.tabs.sticky")
_LOGO = f"{ASSETS}/logo.svg"
_SCHEMES = (
    {
        "scheme": "default",
        "media": "(prefers-color-scheme: light)",
        "toggle": {"icon": "material/weather-night", "name": "Switch to dark mode"},
    },
    {
        "scheme": "slate",
        "media": "(prefers-color-scheme: dark)",
        "toggle": {"icon": "material/white-balance-sunny", "name": "Switch to light mode"},
    },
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
    given, site = project.mkdocs, portal.edition.site
    settings = {key: value for key, value in given.items() if key not in ("docs_dir", "site_dir", "strict", "site_url")}
    if site.url:
        settings["site_url"] = site.url
    if "markdown_extensions" in given:
        settings["markdown_extensions"] = without_appended_snippets(given["markdown_extensions"])
    for key in filter(given.get, EXCLUDING_KEYS):  # the site's patterns are not about the generated files
        taken_back = sorted(f"!/{name}" for name in generated if own.exclusions.covers(name))
        settings[key] = "\n".join([given[key], *taken_back])
    facts = {
        "day": str(portal.day),
        "mermaid_url": html.escape(project.settings.mermaid_url),
        "links": as_header_links([*sections, *header_links(nav, own.files)]),
        "header_script": HEADER_SCRIPT,
    }
    settings |= {
        "site_name": html.escape(site.name),  # the theme doesn't escape it
        "use_directory_urls": True,
        "validation": dict(given.get("validation") or {}),
        "theme": _theme(given.get("theme")),
        "extra": {**(given.get("extra") or {}), PLUGIN: facts},
        "extra_css": [STYLESHEET, *(given.get("extra_css") or ())],
        "extra_javascript": [{"path": f"{ASSETS}/main.js", "type": "module"}, *(given.get("extra_javascript") or ())],
    }
    return settings | _nav_and_plugins(given, own, generated, nav)


def as_header_links(links: Iterable[tuple[str, str]]) -> list[dict[str, str]]:
    """Titles and paths, as the header's template takes them. The theme doesn't escape them."""
    return [{"title": html.escape(title), "path": html.escape(path)} for title, path in links]


def _nav_and_plugins(given: Mapping[str, Any], own: OwnPages, generated: Set[str], nav: list[Any]) -> dict[str, Any]:
    """The settings that keep generated pages out of the navigation, and away from plugins that ask git."""
    patterns = patterns_for(generated, own.files)
    not_in_git = patterns if own.home == HOME else [*patterns, HOME]
    settings = {
        "plugins": exclude_from_git_plugins(other_plugins(given), not_in_git),
        "nav": [{"Home": HOME}, *nav],
        "not_in_nav": "/*",
    }
    if nav_plugins(given):
        # The plugin lists each page that is not ruled out, and a `nav` that the site didn't write would overrule it.
        settings["not_in_nav"] = "\n".join([str(given.get("not_in_nav") or ""), *(f"/{one}" for one in patterns)])
        if not given.get("nav"):
            del settings["nav"]
    return settings


def features_left_out(theme: Any) -> list[str]:
    """Gives those of the theme's features that the portal can't work with."""
    if not isinstance(theme, dict) or not isinstance(theme.get("features"), list):
        return []
    return [feature for feature in theme["features"] if str(feature).startswith(_UNWORKABLE_FEATURES)]


def _theme(given: Any) -> dict[str, Any]:
    own = given if isinstance(given, dict) else {}
    theme: dict[str, Any] = {"font": False, "favicon": _LOGO}  # Material's default fonts come from a third party
    if "logo" not in (own.get("icon") or {}):
        theme["logo"] = _LOGO
    theme |= own
    theme.pop("custom_dir", None)
    theme["name"] = "material"
    theme["static_templates"] = [*(own.get("static_templates") or ()), HEADER_SCRIPT]
    if left_out := features_left_out(own):
        theme["features"] = [feature for feature in own["features"] if feature not in left_out]
    palette = own.get("palette") or {}
    if isinstance(palette, dict):  # colours alone keep both schemes
        theme["palette"] = [{"primary": "custom", "accent": "custom"} | palette | scheme for scheme in _SCHEMES]
    return theme
