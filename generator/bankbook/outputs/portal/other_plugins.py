"""What Bankbook has to know about a site's other MkDocs plugins."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from bankbook.settings.config_file import PLUGIN, plugin_table


class NavPlugin(NamedTuple):
    """A plugin that makes the navigation from files among the pages."""

    file_name: str | None  # of its YAML files, unless its option `filename` gives another
    takes_any_page: bool = False  # whether an entry may name a page outside its own folder


_NAV_PLUGINS = {
    "awesome-nav": NavPlugin(".nav.yml", takes_any_page=True),
    "awesome-pages": NavPlugin(".pages"),
    "literate-nav": NavPlugin(None),  # its files are pages
}
# Each looks every page up in git, unless its option `exclude` lists the page.
GIT_PLUGINS = ("git-revision-date-localized", "git-authors")


def other_plugins(mkdocs: Mapping[str, Any]) -> dict[str, Any]:
    """Each one's options, by its name. The portal has a search of its own."""
    return {name: options for name, options in plugin_table(mkdocs).items() if name not in (PLUGIN, "search")}


def nav_plugins(mkdocs: Mapping[str, Any]) -> list[NavPlugin]:
    """Those of the site's plugins that make its navigation."""
    return [
        plugin._replace(file_name=plugin.file_name and str(options.get("filename", plugin.file_name)))
        for name, options in other_plugins(mkdocs).items()
        if (plugin := _NAV_PLUGINS.get(name)) and isinstance(options, dict) and options.get("enabled", True)
    ]


def exclude_from_git_plugins(plugins: Mapping[str, Any], patterns: Sequence[str]) -> dict[str, Any]:
    """The plugins' options, with those that ask git told to pass over the pages that match these patterns."""
    spared = {
        name: options | {"exclude": [*excluded, *patterns]}
        for name, options in plugins.items()
        if name in GIT_PLUGINS
        and isinstance(options, dict)
        and isinstance(excluded := options.get("exclude", []), list)
    }
    return {**plugins, **spared}


def patterns_for(generated: Collection[str], own: Collection[str]) -> list[str]:
    """Few patterns that match the generated files in folders and no hand-written one, as globs or as in .gitignore."""
    shared_folders = {name.partition("/")[0] for name in own}
    folders = {name: name.partition("/")[0] for name in generated if "/" in name}
    return sorted({name if folder in shared_folders else f"{folder}/**" for name, folder in folders.items()})
