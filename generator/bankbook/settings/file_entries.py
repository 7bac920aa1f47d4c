"""Works out what a Source's `files` and `statuses` say about one document."""

from typing import Any, NamedTuple

from bankbook.settings.schema import FileSettings, SourceSettings
from bankbook.text.globs import Globs


class FileFacts(NamedTuple):
    """All that the settings say about one file."""

    given: dict[str, Any]  # by a key of FileSettings
    is_named: bool = False  # by its own path, and not only by a glob
    is_status_named: bool = False  # its status was given for this very file


def matches(pattern: str, name: str) -> bool:
    """Whether a key under `files` means the file at this path within the Source."""
    return _is_its_path(pattern, name) or bool(Globs.of([pattern], None).matching([name]))


def facts_about(name: str, settings: SourceSettings) -> FileFacts:
    """Merges the entries that match a file. A later one wins, and `statuses` has the last word."""
    entries = [(pattern, entry) for pattern, entry in settings.files.items() if matches(pattern, name)]
    if name in settings.statuses:
        entries.append((name, FileSettings(status=settings.statuses[name])))
    given: dict[str, Any] = {}
    is_named = is_status_named = False
    for pattern, entry in entries:
        given |= entry.model_dump(exclude_none=True)
        is_named |= _is_its_path(pattern, name)
        if entry.status:
            is_status_named = _is_its_path(pattern, name)
    return FileFacts(given, is_named, is_status_named)


def _is_its_path(pattern: str, name: str) -> bool:
    return pattern.replace("\\", "/").removeprefix("./") == name
