"""What Bankbook has to know about a site's other MkDocs plugins and Markdown extensions."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bankbook.settings.config_file import PLUGIN, plugin_table
from bankbook.system import git
from bankbook.system.files import relative_name

DOCS = "docs"
SNIPPETS = "pymdownx.snippets"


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
    found = []
    for name, options in other_plugins(mkdocs).items():
        if name in _NAV_PLUGINS and isinstance(options, dict) and options.get("enabled", True):
            plugin = _NAV_PLUGINS[name]
            if plugin.file_name and "filename" in options:
                plugin = plugin._replace(file_name=str(options["filename"]))
            found.append(plugin)
    return found


def exclude_from_git_plugins(plugins: Mapping[str, Any], patterns: Sequence[str]) -> dict[str, Any]:
    """The plugins' options, with those that ask git told to skip the pages that match these patterns."""
    plugins = dict(plugins)
    for name in GIT_PLUGINS:
        options = plugins.get(name)
        if isinstance(options, dict) and isinstance(options.get("exclude", []), list):
            plugins[name] = options | {"exclude": [*options.get("exclude", []), *patterns]}
    return plugins


def without_appended_snippets(extensions: Any) -> Any:
    """Turns off the snippets' `auto_append` in `markdown_extensions`, since staged pages have their snippets."""
    if isinstance(extensions, list):
        return list(map(without_appended_snippets, extensions))
    if not isinstance(extensions, dict):
        return extensions
    changed = dict(extensions)
    for name, options in extensions.items():
        if str(name).startswith(SNIPPETS) and isinstance(options, dict):
            changed[name] = options | {"auto_append": []}
    return changed


def patterns_for(generated: Collection[str], own: Collection[str]) -> list[str]:
    """Few patterns that match the generated files in folders and no hand-written one, as globs or as in .gitignore."""
    shared_folders = {name.partition("/")[0] for name in own}
    patterns = set()
    for name in generated:
        folder, slash, _ = name.partition("/")
        if slash:
            patterns.add(name if folder in shared_folders else f"{folder}/**")
    return sorted(patterns)


def staged_work_tree(pages_folder: Path) -> tuple[str, dict[str, bytes]]:
    """Where to stage the pages so that a plugin can ask git about them, and the files that lead git to the repository.

    A plugin must never get the real file, which is not scrubbed. Instead the staged copies lie at their paths in the
    repository, in a folder that git takes for one more work tree. It has its own HEAD and no index, and the repository
    isn't told of it, so nothing there changes.
    """
    answer = git.ask(pages_folder, "rev-parse", "--absolute-git-dir", "--git-common-dir", "--show-toplevel")
    if not answer:
        return DOCS, {}
    git_dir, shared_dir, top = ((pages_folder / line).resolve() for line in answer.split("\n"))
    if not (git_dir.is_dir() and pages_folder.is_relative_to(top)):  # git spells a name otherwise than the system does
        return DOCS, {}
    files = {f"{DOCS}/.git": b"gitdir: ../git\n", "git/commondir": os.fsencode(shared_dir) + b"\n"}
    for file in (git_dir / "HEAD", *git_dir.glob("reftable/*")):  # newer repositories keep HEAD in a table
        files[f"git/{relative_name(file, git_dir)}"] = file.read_bytes()
    return Path(DOCS, pages_folder.relative_to(top)).as_posix(), files
