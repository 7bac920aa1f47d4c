"""Finds the mistakes in a site's look that the engine passes over in silence: missing files and unknown colours."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from bankbook.outputs.portal.engine_settings import ASSETS
from bankbook.outputs.portal.own_pages import OwnPages, docs_dir
from bankbook.settings.project import Project
from bankbook.sources.locator import SCHEME
from bankbook.system.files import shown
from bankbook.text.words import did_you_mean

_ACCENTS = (
    *("red", "pink", "purple", "deep-purple", "indigo", "blue", "light-blue", "cyan"),
    *("teal", "green", "light-green", "lime", "yellow", "amber", "orange", "deep-orange"),
)
COLOURS = {"primary": (*_ACCENTS, "brown", "grey", "blue-grey", "black", "white"), "accent": _ACCENTS}
# Where the engine's and the portal's own files are, and whatever else the host has.
_NOT_THE_SITES_OWN = ("assets/images/favicon.png", f"{ASSETS}/", "/")


def theme_mistakes(project: Project, own: OwnPages) -> Iterator[str]:
    """Yields a sentence for each, with its cause and its fix."""
    if not project.config_file:
        return
    theme = project.mkdocs.get("theme")
    theme = theme if isinstance(theme, dict) else {}
    for mistake in (*_missing_files(project, theme, own), *_unknown_colours(theme, own)):
        yield f"{shown(project.config_file)}: {mistake}"


def _named_files(project: Project, theme: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each setting that names a file, and the name."""
    yield from ((f"theme.{key}", str(theme[key])) for key in ("logo", "favicon") if theme.get(key))
    for key in ("extra_css", "extra_javascript"):
        for one in project.mkdocs.get(key) or ():
            yield key, str(one.get("path") if isinstance(one, dict) else one)


def _missing_files(project: Project, theme: Mapping[str, Any], own: OwnPages) -> Iterator[str]:
    folder = shown(docs_dir(project))
    published = [*(name for name in own.files if not own.exclusions.covers(name)), *own.overrides]
    for key, written in _named_files(project, theme):
        name = posixpath.normpath(unquote(written.partition("?")[0].partition("#")[0]))
        if name in published or SCHEME.match(written) or written.startswith(_NOT_THE_SITES_OWN):
            continue
        elsewhere = [one for one in published if posixpath.basename(one) == posixpath.basename(name)]
        hint = f" Did you mean {elsewhere[0]}?" if elsewhere else did_you_mean(name, published)
        yield (
            f"{key} names {written}, but {folder}/ has no such file to publish, so no page can load it. "
            f"Put the file in that folder, and give its path from there.{hint}"
        )


def _unknown_colours(theme: Mapping[str, Any], own: OwnPages) -> Iterator[str]:
    given = theme.get("palette")
    palettes = [one for one in (given if isinstance(given, list) else [given]) if isinstance(one, dict)]
    styles = b"".join(data for name, data in (own.files | own.overrides).items() if name.endswith(".css"))
    for key, names in COLOURS.items():
        for written in dict.fromkeys(str(one[key] or "") for one in palettes if key in one):
            name = written.replace(" ", "-")
            is_in_own_styles = f"data-md-color-{key}".encode() in styles and name.encode() in styles
            if name in (*names, "custom") or (name[:1].isalpha() and is_in_own_styles):
                continue
            cause = f"is {written}, which the theme has no colour for" if written else "is empty (# starts a comment)"
            yield (
                f"theme.palette.{key} {cause}, so it is ignored.{did_you_mean(name.lower(), names)} "
                f"Use one of {', '.join(names)}. For any other colour, write `{key}: custom`, and put "
                f"`[data-md-color-{key}=custom] {{ --md-{key}-fg-color: #123456; }}` in a file that extra_css names."
            )
