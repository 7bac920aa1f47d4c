"""Traces a failure to the site's own override, hook or plugin, so that it isn't taken for a bug in Bankbook."""

import os
import re
import traceback
from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import jinja2

from bankbook.model.finding import BankbookError
from bankbook.outputs.portal.own_pages import OwnPages
from bankbook.settings.config_file import PLUGIN
from bankbook.system.files import relative_name, shown
from bankbook.text.printable import one_line

# Zensical gives a step for each template that led to the failure, as "reason (in name:line)".
_ZENSICAL_STEP = re.compile(r"(?:^RuntimeError|): (?P<reason>.+?) \(in (?P<name>[^()]+):(?P<line>\d+)\)", re.MULTILINE)


def override_error(cause: BaseException, own: OwnPages, loaded_from: Path | None) -> BankbookError | None:
    """The error to show if a failure arose in an override, which Jinja loaded from the given folder."""
    if not (own.overrides_folder and loaded_from):
        return None
    if isinstance(cause, UnicodeDecodeError):
        for name, data in own.overrides.items():
            if data == cause.object:
                return _error(own, name, data.count(b"\n", 0, cause.start) + 1, "it is not saved as UTF-8")
    for file, line in _innermost_first(cause):
        if file.is_relative_to(loaded_from) and (name := relative_name(file, loaded_from)) in own.overrides:
            return _error(own, name, line, _reason(cause))
    return None


def zensical_override_error(output: str, own: OwnPages) -> BankbookError | None:
    """The error to show if Zensical's output says that an override failed."""
    steps = list(_ZENSICAL_STEP.finditer(output))
    for step in reversed(steps):
        if step["name"] in own.overrides:
            return _error(own, step["name"], int(step["line"]), steps[-1]["reason"])
    return None


def plugin_failure(cause: Exception, mkdocs: Mapping[str, Any], root: Path) -> str | None:
    """What to say if the fault is a hook's, or a plugin's. Hooks' paths start at `root`."""
    reason = one_line(f"{type(cause).__name__}: {cause.msg if isinstance(cause, SyntaxError) else cause}")
    hooks = {os.path.normpath(root / str(hook)) for hook in mkdocs.get("hooks") or ()}
    for file, line in _innermost_first(cause):
        if os.path.normpath(file) in hooks:
            return f"{shown(file)}:{line}: this hook failed ({reason}); mend it, or take it out of hooks"
    modules = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(cause.__traceback__)}
    for plugin in entry_points(group="mkdocs.plugins"):
        if plugin.module in modules and plugin.name != PLUGIN:
            return f"the plugin {plugin.name} failed ({reason}); mend its options, or take it out of plugins"
    return None


def unknown_icon(cause: Exception, config_file: Path) -> str | None:
    """What to say if the settings name an icon that the theme lacks."""
    wanted = str(cause.name) if isinstance(cause, jinja2.TemplateNotFound) else ""
    if not wanted.startswith(".icons/"):
        return None
    name = wanted.removeprefix(".icons/").removesuffix(".svg")
    return (
        f"{shown(config_file)}: the theme has no icon {name}; name one of its own, such as material/bank. "
        "For a picture of yours, use theme.logo"
    )


def _innermost_first(cause: BaseException) -> Iterator[tuple[Path, int]]:
    """Each file and line that led to a failure. Jinja puts a template's own lines into the traceback."""
    if isinstance(cause, jinja2.TemplateSyntaxError | SyntaxError) and cause.filename:
        yield Path(cause.filename), cause.lineno or 1
    for frame, line in reversed(list(traceback.walk_tb(cause.__traceback__))):
        yield Path(frame.f_code.co_filename), line


def _reason(cause: BaseException) -> str:
    if isinstance(cause, jinja2.TemplateNotFound):  # its own message lists the scratch folders
        return f"there is no template {' or '.join(map(str, cause.templates))}"
    if isinstance(cause, jinja2.TemplateError):
        return str(cause.message)
    return f"{type(cause).__name__}: {cause}"


def _error(own: OwnPages, name: str, line: int, reason: str) -> BankbookError:
    place = f"{shown(Path(own.overrides_folder or '', name))}:{line}"
    return BankbookError(f"{place}: this override is broken ({one_line(reason).rstrip('.')}); mend it, or remove it")
