"""The files of a navigation plugin, such as .nav.yml, without their entries for what is not published."""

import html
import posixpath
from dataclasses import dataclass
from typing import Any

import yaml

from bankbook.markup.decoding import NotTextError, decode
from bankbook.outputs.portal.nav_targets import NavTargets, name_of
from bankbook.outputs.portal.navigation import page_path
from bankbook.outputs.portal.other_plugins import NavPlugin, nav_plugins
from bankbook.outputs.portal.own_files import is_page
from bankbook.outputs.portal.own_pages import HOME
from bankbook.system.files import UnreadableError

_THE_REST = "..."  # in awesome-pages, the pages that no other entry names


def nav_files(targets: NavTargets) -> dict[str, bytes]:
    """What to stage for each such file, by its name. Its text has been scrubbed already."""
    return {
        name: _NavFile(name, plugin, targets).filtered(data)
        for plugin in nav_plugins(targets.project.mkdocs)
        for name, data in targets.own.files.items()
        if posixpath.basename(name) == plugin.file_name
    }


@dataclass(frozen=True)
class _NavFile:
    name: str
    plugin: NavPlugin
    targets: NavTargets

    def filtered(self, data: bytes) -> bytes:
        keys = self._parsed(data)
        if isinstance(keys, dict) and isinstance(keys.get("nav"), list):
            keys["nav"] = self._entries(keys["nav"])
        return yaml.safe_dump(keys, sort_keys=False, allow_unicode=True).encode()

    def _parsed(self, data: bytes) -> Any:
        # The plugin would carry on without the file, and list the pages that it hides.
        try:
            return yaml.safe_load(decode(data).text) or {}
        except yaml.MarkedYAMLError as cause:
            line = f" at line {cause.problem_mark.line + 1}" if cause.problem_mark else ""
            reason = f"not valid YAML{line} ({cause.problem}); mend it"
            raise UnreadableError(self.targets.folder / self.name, reason) from cause
        except (yaml.YAMLError, NotTextError, ValueError) as cause:
            raise UnreadableError(self.targets.folder / self.name, f"not valid YAML ({cause}); mend it") from cause

    def _entries(self, entries: list[Any]) -> list[Any]:
        return [entry for entry in map(self._entry, entries) if entry is not None]

    def _entry(self, entry: Any) -> Any:
        if isinstance(entry, str):
            return entry if entry.startswith(_THE_REST) else self._link(None, entry)
        if not isinstance(entry, dict):
            return entry
        if isinstance(entry.get("glob"), str):
            return entry if self.targets.is_published(entry["glob"], posixpath.dirname(self.name)) else None
        kept: dict[Any, Any] = {}
        for title, inner in entry.items():
            if isinstance(inner, str):
                link = self._link(str(title), inner)
                if isinstance(link, str):  # its title was dropped
                    return link
                kept.update(link or {})
            elif not isinstance(inner, list):
                kept[title] = inner
            elif entries := self._entries(inner):
                kept[title] = entries
        return kept or None

    def _link(self, title: str | None, target: str) -> Any:
        below = posixpath.dirname(self.name)
        generated = self.targets.generated_file(target, below)
        if name_of(target, below) == self.targets.own.home or generated == HOME:
            if self.targets.own.home is None and (self.targets.folder / HOME).exists():  # it is excluded
                title = None
            target = HOME
        elif generated:
            # Patterns don't match generated pages, so only an entry with a title reaches one.
            title = title or html.escape(self.targets.generated[generated])
            target = page_path(generated) if is_page(generated) and not self.plugin.takes_any_page else generated
        elif not self.targets.is_published(target, below):
            return None
        return target if title is None else {title: target}
