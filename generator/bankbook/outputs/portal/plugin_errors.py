"""Tells a failure in a site's own hook or plugin from a bug in Bankbook."""

import os
import traceback
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from bankbook.settings.config_file import PLUGIN
from bankbook.system.files import shown
from bankbook.text.printable import one_line


def plugin_failure(cause: Exception, mkdocs: Mapping[str, Any], root: Path) -> str | None:
    """What to say if the fault is a hook's, or a plugin's. Hooks' paths start at `root`."""
    reason = one_line(f"{type(cause).__name__}: {cause.msg if isinstance(cause, SyntaxError) else cause}")
    hooks = {os.path.normpath(root / str(hook)) for hook in mkdocs.get("hooks") or ()}
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(cause.__traceback__)]
    if isinstance(cause, SyntaxError) and cause.filename:
        places.append((cause.filename, cause.lineno))
    for file, line in reversed(places):
        if os.path.normpath(file) in hooks:
            return f"{shown(Path(file))}:{line}: this hook failed ({reason}); mend it, or take it out of hooks"
    modules = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(cause.__traceback__)}
    for plugin in entry_points(group="mkdocs.plugins"):
        if plugin.module in modules and plugin.name != PLUGIN:
            return f"the plugin {plugin.name} failed ({reason}); mend its options, or take it out of plugins"
    return None
